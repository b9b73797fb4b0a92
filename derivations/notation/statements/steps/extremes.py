r"""`\min` and `\max` over the reals, as a whole side of a step. Each is taken to exist.

They unfold to claims about the points of their sets. Two of them are compared point by point, which is enough
but not necessary, so such a step can be proved and cannot be refuted.
"""

from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law
from derivations.notation.meaning.arrays import Array, ShapeError, collapsed, scalar
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form
from derivations.notation.statements import optima
from derivations.notation.statements.binders import REVERSED, Binder
from derivations.notation.statements.ranging import ranging
from derivations.notation.statements.steps.links import Condition, Said
from derivations.notation.statements.steps.sides import Side, read_side
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import check_takeover
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor, texts
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.braces import as_printed
from derivations.notation.text.tokens import Token, latex

POINT_BY_POINT = "two extremes are compared point by point"
REACHED = "the extreme must be reached at the point that the other side names"
ADVICE = r"write `\min_u f(u) = f(a)`"
NAME_IT = f"the extreme was looked for only at the vertex of a parabola ({ADVICE})"


class Quantifier(NamedTuple):
    r"""A `\min` or a `\max`, with its script. `is_best` relates its value to that of any point."""

    is_best: str
    script: list[Token]

    @property
    def text(self) -> list[str]:
        return [self.is_best, *texts(self.script)]


def parted(theory: Theory, tokens: list[Token]) -> tuple[list[Quantifier], list[Token]]:
    """The extremes that start a side, and what they are of."""
    quantifiers = []
    while optima.is_extreme(theory, tokens):
        cursor = Cursor(as_printed(optima.unabbreviated(theory, tokens)), tokens[0].place)
        command, (below, above) = cursor.take(), cursor.scripts()
        if above:
            cursor.fail("an extreme over the reals has its script below", above[0].place)
        quantifiers.append(Quantifier(optima.EXTREMES[command.text], below))
        tokens = cursor.tokens[cursor.position : -1]
    return quantifiers, tokens


def compared(theory: Theory, left: Side, link: Token, right: Side) -> Said:
    if link.text not in ("=", "≤", "≥") or not all(
        each.array or optima.is_extreme(theory, each.tokens) for each in (left, right)
    ):
        raise ShapeError(r"compare an extreme over the reals with a number, by `=`, `\le` or `\ge`")
    text = f"{latex(left.tokens)} {v.RELATIONS[link.text]} {latex(right.tokens)}"
    if right.array:
        return with_a_number(theory, left, link.text, right)._replace(text=text)
    if left.array:
        return with_a_number(theory, right, REVERSED.get(link.text, "="), left)._replace(text=text)
    (ours, first), (theirs, second) = (parted(theory, side.tokens) for side in (left, right))
    if [each.text for each in ours] != [each.text for each in theirs] and not may_swap(
        ours, link.text, theirs
    ):
        raise ShapeError("two extremes over the reals must be of one kind, and over one set")
    binders = nested(theory, ours, parse(theory.shortened(first), link.place), left.trace)
    sides = [read_side(binders[-1].theory, tokens, link.place) for tokens in (first, second)]
    for over in binders:
        check_takeover(theory, over.points, {name for side in sides for name in side.trace.names}, link.place)
    claim: Claim | Law = Claim(number(sides[0]), link.text, number(sides[1]))
    for over in reversed(binders):
        claim = over.around(claim)
    left.trace.note(Form.OPTIMUM, "each extreme is taken to exist")
    return Said([], text, [left, *sides], [Condition(claim, POINT_BY_POINT)])


def may_swap(ours: list[Quantifier], relation: str, theirs: list[Quantifier]) -> bool:
    """Two of one kind commute, and a maximum of minima is at most the minimum of maxima."""
    if len(ours) != 2 or [each.text for each in ours] != [each.text for each in theirs[::-1]]:
        return False
    outer, inner = ours
    letters = [{token.text for token in each.script if token.is_letter} for each in ours]
    return inner.is_best in (outer.is_best, relation) and not letters[0] & letters[1]


def nested(theory: Theory, quantifiers: list[Quantifier], body: s.Node, trace: Trace) -> list[Binder]:
    binders = []
    for each in quantifiers:
        binders.append(ranging(theory, each.script, body, trace))
        theory = binders[-1].theory
    return binders


def with_a_number(theory: Theory, extreme: Side, relation: str, value: Side) -> Said:
    """A bound must hold at every point. The other way round, one point must be as good."""
    best = optima.optimum(theory, optima.unabbreviated(theory, extreme.tokens), extreme.trace)
    bound = number(value)
    claims = [best.over.around(Claim(bound, best.is_best, best.objective))] * (relation != best.is_best)
    if relation == REVERSED[best.is_best]:
        return Said(claims, "", [extreme, value])
    named = named_point(theory, value, best)
    point, why = optima.fitted(named or vertex(best), best), REACHED if named else NAME_IT
    is_as_good = Claim(best.value_at(point), best.is_best, bound)
    return Said(
        claims, "", [extreme, value], [Condition(each, why) for each in (*best.holds(point), is_as_good)]
    )


def named_point(theory: Theory, value: Side, best: optima.Optimum) -> list[Array]:
    """The arguments of the other side, or else the last point that was assumed to be best."""
    context, shapes = theory.context(), [str(each) for each in best.point]
    call = value.syntax[0]
    written = call.arguments if isinstance(call, s.Call) else ()
    if isinstance(call, s.Call) and isinstance(best.syntax, s.Call) and best.syntax.name == call.name:
        given = dict(zip(map(plain, best.syntax.arguments), written, strict=True))
        written = tuple(given[name] for name in best.over.points if name in given)
    arguments = [*map(context.array, written)]
    assumed = sorted(
        {
            name
            for claim, _ in theory.best_points[-1:]
            if isinstance(claim, Claim)
            for name in claim.left.free & theory.scope.keys()
        }
    )
    points = arguments, [context.value(name).array for name in assumed]
    return next((point for point in points if [*map(str, point)] == shapes), [])


def vertex(best: optima.Optimum) -> list[Array]:
    """That of the parabola through the values at -1, 0 and 1. It is a guess, which the step must prove."""
    if [each.layout for each in best.point] != [""]:
        raise ShapeError(f"an extreme at no named point is out of the checker's reach: {ADVICE}")
    left, middle, right = best.around(t.ZERO, t.ONE)
    return [scalar((left - right) / ((left - middle * 2 + right) * 2))]


def number(side: Side) -> t.Expr:
    assert side.array
    return collapsed(side.array).scalar
