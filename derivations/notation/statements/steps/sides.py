"""Reads the sides of a chain, and says what each relation between two of them claims."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Range, Variable
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays, listings
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.names import dots
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form
from derivations.notation.statements import optima
from derivations.notation.statements.chains import Chain
from derivations.notation.statements.relations import compared, is_defined, related
from derivations.notation.statements.sets import region
from derivations.notation.statements.steps.proportion import parallel, proportional
from derivations.notation.statements.steps.rounding import rounds_to
from derivations.notation.statements.steps.updates import check_recalls
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import texts
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, latex, partner, split


class Condition(NamedTuple):
    """What a step needs besides its claims, and why. Where it fails, the step is not thereby false."""

    claim: Claim | Law
    why: str


class Side(NamedTuple):
    r"""An expression. It has no array if it is an `\arg\min`, or the set after an `\in`."""

    tokens: list[Token]
    array: Array | None
    syntax: list[s.Node]
    trace: Trace


class Said(NamedTuple):
    """Some claims, with the text that they were read from. Those of an implication suppose its left side."""

    claims: list[Claim | Law]
    text: str
    sides: list[Side]
    conditions: Sequence[Condition] = ()
    supposed: Sequence[Claim | Law] = ()
    caveats: Sequence[Caveat] = ()
    updates: str = ""  # the name to which it gives a new value

    def holds(self, point: Array) -> bool:
        return any(point.entry.free <= each.free for each in self.claims)


def read_sides(theory: Theory, chain: Chain, place: Place) -> list[Side]:
    """A bare `0` or `I` takes one shape, that of its neighbours."""
    sides: list[Side] = []
    for tokens, link in zip(chain.sides, [None, *chain.links], strict=True):
        is_a_set = optima.is_optimum(tokens) or (link and link.text == r"\in")
        is_a_point = is_a_list(tokens) and any(optima.is_over_several(theory, each) for each in chain.sides)
        if is_a_set or is_a_point or is_dots(tokens) or optima.is_extreme(theory, tokens):
            sides.append(Side(tokens, None, [], Trace()))
        else:
            sides.append(
                read_side(theory, tokens, link.place if link else place, sides[-1].array if sides else None)
            )
    for at in (at for at, side in enumerate(sides) if is_dots(side.tokens)):
        sides[at] = filled_in(theory, chain, sides, at)
    for at, (before, side) in enumerate(pairwise(sides), 1):
        is_loose = side.array and (not side.array.is_sized or side.array == arrays.ZERO)
        if is_loose and side.array and before.array and chain.links[at - 1].text == "=":
            sides[at] = side._replace(array=arrays.fit(side.array, before.array))
    return sides


def read_side(theory: Theory, tokens: list[Token], place: Place, like: Array | None = None) -> Side:
    trace = Trace()
    syntax = theory.resolved(tokens, place, trace)
    return Side(tokens, listings.like(theory.context(trace), syntax, like), [syntax], trace)


def is_a_list(tokens: list[Token]) -> bool:
    is_bracketed = texts(tokens[:1]) == ["("] and partner(tokens, 0) == len(tokens) - 1
    return is_bracketed and bool(split(tokens[1:-1], ",")[1])


def filled_in(theory: Theory, chain: Chain, sides: list[Side], at: int) -> Side:
    """Dots between two like relations, as the column of all that runs from one neighbour to the other."""
    tokens, trace = sides[at].tokens, sides[at].trace
    if len({*texts(chain.links[max(at - 1, 0) : at + 1])}) > 1:
        raise NotationError("dots stand between two relations of one kind", tokens[0].place)
    items = [
        side.syntax[0] if side.syntax else s.Dots(tokens[0].place) for side in sides[max(at - 1, 0) : at + 2]
    ]
    before = [side.syntax[0] for side in sides[: at - 1][-1:] if side.syntax]
    _, column, _ = dots.filled(theory.known(trace), before + items, len(before) + min(at, 1), "column")
    return Side(tokens, theory.context(trace).array(column), [column], trace)


def relations(theory: Theory, chain: Chain, sides: list[Side]) -> Iterator[Said]:
    for at, link in enumerate(chain.links):
        with at_link(link):
            yield said(theory, sides, at, link)


@contextmanager
def at_link(link: Token) -> Iterator[None]:
    try:
        yield
    except ShapeError as error:
        raise NotationError(str(error), link.place) from None


def said(theory: Theory, sides: list[Side], at: int, link: Token) -> Said:
    left, right = sides[at : at + 2]
    if any(optima.is_extreme(theory, side.tokens) for side in (left, right)):
        raise ShapeError(
            r"an extreme over the reals stands only in a plain `show`: name the best point, with `\arg\min`"
        )
    if link.text == v.PROPORTIONAL and left.array and right.array and left.array.layout == "r":
        claims = parallel(left.array, right.array)
    elif link.text == v.PROPORTIONAL and all(side.syntax for side in (sides[0], left, right)):
        right.trace.names |= left.trace.names
        claims = proportional(theory, sides[0].syntax[0], left.syntax + right.syntax, right.trace)
    elif link.text == v.NEARLY:
        claims = rounds_to(left.array, right.syntax, right.trace)
    elif is_dots(left.tokens) or is_dots(right.tokens):
        claims = [each_to_the_next(left.array if is_dots(left.tokens) else right.array, link.text)]
    else:
        claims = relation(theory, left, link, right)
    verb = v.RELATIONS.get(link.text, link.text)
    return Said(claims, f"{text_of(theory, left)} {verb} {text_of(theory, right)}", [left, right])


def is_dots(tokens: list[Token]) -> bool:
    return texts(tokens) == [v.DOTS]


def each_to_the_next(column: Array | None, relation: str) -> Claim:
    r"""What the dots of `u_1 \ge \cdots \ge u_n` claim."""
    assert column
    if relation not in v.RELATIONS or relation == "≠" or column.layout != "r":
        raise ShapeError("dots between relations stand for numbers that are equal, or in order")
    ((name, low, high),) = column.ranges()
    step = Range(name, low, high - 1)
    return Claim(column.entry(step.index), relation, column.entry(step.index + 1), (step,))


def text_of(theory: Theory, side: Side) -> str:
    if optima.is_optimum(side.tokens):
        return optima.optimum(theory, side.tokens, side.trace).text
    return plain(side.syntax[0]) if side.syntax else latex(side.tokens)


def relation(theory: Theory, left: Side, link: Token, right: Side) -> list[Claim | Law]:
    def best(side: Side) -> optima.Optimum:
        return optima.optimum(theory, side.tokens, side.trace)

    is_set = optima.is_optimum(left.tokens), optima.is_optimum(right.tokens)
    if left.array and right.array:
        if link.words in v.NAMINGS:
            check_recalls(theory, left.syntax[0], link, right.syntax[0], right.trace)
        if link.text == "≠" and (left.array.is_random or right.array.is_random):
            right.trace.doubt(Form.OUTCOMES, link.place, r"\Pr(X = Y) = 0", r"\Pr(X = Y) < 1")
        return [*related(left.array, link.text, right.array)]
    if link.text == r"\in" and is_set[1] and not is_set[0]:
        return optima.is_among(point_of(theory, left), best(right))
    if link.text == r"\in" and left.array:
        return member(theory, left.array, right, link)
    if link.text == "=" and all(is_set):
        forwards = optima.is_within(best(left), best(left), best(right))
        return forwards + optima.is_within(best(right), best(right), best(left))
    if link.text == "=" and any(is_set):
        best_side, point = (left, right) if is_set[0] else (right, left)
        return optima.is_the_only(point_of(theory, point), best(best_side))
    raise ShapeError(r"a set may only follow `\in`, or stand beside `=` if it is an `\arg\min`")


def point_of(theory: Theory, side: Side) -> optima.Point:
    if side.array:
        return [side.array]
    if not is_a_list(side.tokens):
        raise ShapeError("expected a point here")
    context, parts = theory.context(side.trace), split(side.tokens[1:-1], ",")[0]
    return [context.array(theory.resolved(part, side.tokens[0].place, side.trace)) for part in parts]


def member(theory: Theory, array: Array, side: Side, link: Token) -> list[Claim | Law]:
    where = region(theory, side.tokens, link.place)
    variable = Variable(t.fresh(""), where.layout, where.axes, where.domain)
    array = arrays.alike([array, arrays.variable(variable.name, variable.layout, variable.axes)], "compare")[
        0
    ]
    claims = [
        *(each.substitute({variable.name: array.entry}) for each in variable.claims()),
        *where.bounding(array),
    ]
    if where.domain.integer and not t.is_integer(array.entry):
        raise ShapeError("what kind of thing a name is goes in its `let`")
    return [*claims] or [is_defined(compared(array, array, "="))]
