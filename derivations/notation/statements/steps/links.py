"""What each relation between two sides of a chain claims."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Range, Variable
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError, blocks
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form
from derivations.notation.statements import optima
from derivations.notation.statements.chains import Chain
from derivations.notation.statements.relations import compared, is_defined, related
from derivations.notation.statements.sets import region
from derivations.notation.statements.steps.proportion import parallel, proportional
from derivations.notation.statements.steps.rounding import rounds_to
from derivations.notation.statements.steps.sides import Side, is_a_list, is_dots
from derivations.notation.statements.steps.updates import check_recalls
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, latex, split


class Condition(NamedTuple):
    """What a step needs besides its claims, and why. Where it fails, the step is not thereby false."""

    claim: Claim | Law
    why: str


class Said(NamedTuple):
    """Some claims, with the text that they were read from. Those of an implication suppose its left side."""

    claims: list[Claim | Law]
    text: str
    sides: list[Side]
    conditions: Sequence[Condition] = ()
    supposed: Sequence[Claim | Law] = ()
    caveats: Sequence[Caveat] = ()
    updates: str = ""  # the name to which it gives a new value
    if_empty: Claim | None = None  # what would be true if no point met its condition

    def holds(self, point: Array) -> bool:
        return any(point.entry.free <= each.free for each in self.claims)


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
    (left, right), own = sides[at : at + 2], Trace()  # a side's trace belongs to the next link too
    if left.is_event or right.is_event or link.text == r"\subseteq":
        return between_events(theory, left, link, right)
    if any(optima.is_extreme(theory, side.tokens) for side in (left, right)):
        raise ShapeError(
            r"an extreme over the reals stands only in a plain `show`: name the best point, with `\arg\min`"
        )
    if link.text == v.PROPORTIONAL and left.array and right.array and left.array.layout == "r":
        claims = parallel(left.array, right.array)
    elif link.text == v.PROPORTIONAL and all(side.syntax for side in (sides[0], left, right)):
        own.names = left.trace.names | right.trace.names
        claims = proportional(theory, sides[0].syntax[0], left.syntax + right.syntax, own)
        right.trace.choices |= own.choices
    elif link.text == v.NEARLY:
        claims = rounds_to(left.array, right.syntax, right.trace)
    elif is_dots(left.tokens) or is_dots(right.tokens):
        claims = [each_to_the_next(left.array if is_dots(left.tokens) else right.array, link.text)]
    else:
        claims = relation(theory, left, link, right)
    verb = v.RELATIONS.get(link.text, link.text)
    text = f"{text_of(theory, left)} {verb} {text_of(theory, right)}"
    return Said(claims, text, [left, right], caveats=[*own.caveats])


def each_to_the_next(column: Array | None, relation: str) -> Claim:
    r"""What the dots of `u_1 \ge \cdots \ge u_n` claim."""
    assert column
    if relation not in v.RELATIONS or relation == "≠" or column.layout != "r":
        raise ShapeError("dots between relations stand for numbers that are equal, or in order")
    ((name, low, high),) = column.ranges()
    step = Range(name, low, high - 1)
    return Claim(column.entry(step.index), relation, column.entry(step.index + 1), (step,))


def between_events(theory: Theory, left: Side, link: Token, right: Side) -> Said:
    if not (
        left.is_event and right.is_event and left.array and right.array and link.text in ("=", r"\subseteq")
    ):
        raise ShapeError(
            r"an event is compared only with another, by `=` or `\subseteq`, and no other sets are"
        )
    claims = related(left.array, "=" if link.text == "=" else "≤", right.array)
    return Said([*claims], f"{text_of(theory, left)} {link.text} {text_of(theory, right)}", [left, right])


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
        if link.text == "=" and (left.array.blocks or right.array.blocks):
            compared_as = "M^{-1} = N is M N = I, and " * bool(left.array.inverts or right.array.inverts)
            right.trace.note(Form.LIST, f"{compared_as}an entry is counted within its block")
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
    if (array.layout, array.axes) != (
        where.layout,
        where.axes,
    ):  # a shape says nothing of where indices start
        array = blocks.from_one(array)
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
