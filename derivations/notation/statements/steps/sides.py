"""Reads the sides of a chain, and says what each relation between two of them claims."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Variable
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays, listings
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form
from derivations.notation.statements import optima
from derivations.notation.statements.chains import Chain
from derivations.notation.statements.relations import compared, is_defined, related
from derivations.notation.statements.sets import region
from derivations.notation.statements.steps.proportion import parallel, proportional
from derivations.notation.statements.steps.updates import check_recalls
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, latex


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
        trace = Trace()
        if optima.is_optimum(tokens) or (link and link.text == r"\in"):
            sides.append(Side(tokens, None, [], trace))
        else:
            syntax = theory.resolved(tokens, link.place if link else place, trace)
            array = listings.like(theory.context(trace), syntax, sides[-1].array if sides else None)
            sides.append(Side(tokens, array, [syntax], trace))
    for at, (before, side) in enumerate(pairwise(sides), 1):
        is_loose = side.array and (not side.array.is_sized or side.array == arrays.ZERO)
        if is_loose and side.array and before.array and chain.links[at - 1].text == "=":
            sides[at] = side._replace(array=arrays.fit(side.array, before.array))
    return sides


def relations(theory: Theory, chain: Chain, sides: list[Side]) -> Iterator[Said]:
    for (left, right), link in zip(pairwise(sides), chain.links, strict=True):
        try:
            if link.text == v.PROPORTIONAL and left.array and right.array and left.array.layout == "r":
                claims = parallel(left.array, right.array)
            elif link.text == v.PROPORTIONAL and all(side.syntax for side in (sides[0], left, right)):
                right.trace.names |= left.trace.names
                claims = proportional(theory, sides[0].syntax[0], left.syntax + right.syntax, right.trace)
            else:
                claims = relation(theory, left, link, right)
        except ShapeError as error:
            raise NotationError(str(error), link.place) from None
        verb = v.RELATIONS.get(link.text, link.text)
        yield Said(claims, f"{text_of(theory, left)} {verb} {text_of(theory, right)}", [left, right])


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
    if link.text == r"\in" and left.array:
        return (
            optima.is_among(left.array, best(right)) if is_set[1] else member(theory, left.array, right, link)
        )
    if link.text == "=" and all(is_set):
        forwards = optima.is_within(best(left), best(left), best(right))
        return forwards + optima.is_within(best(right), best(right), best(left))
    if link.text == "=" and any(is_set) and (point := left.array or right.array):
        return optima.is_the_only(point, best(left if is_set[0] else right))
    raise ShapeError(r"a set may only follow `\in`, or stand beside `=` if it is an `\arg\min`")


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
