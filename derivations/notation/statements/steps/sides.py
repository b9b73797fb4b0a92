"""Reads the sides of a chain."""

from itertools import pairwise
from typing import NamedTuple

from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays, listings
from derivations.notation.meaning.arrays import Array
from derivations.notation.meaning.names import dots
from derivations.notation.meaning.scope import Trace
from derivations.notation.statements import optima
from derivations.notation.statements.chains import Chain
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import texts
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, is_bracketed, split


class Side(NamedTuple):
    r"""An expression. It has no array if it is an `\arg\min`, or the set after an `\in`."""

    tokens: list[Token]
    array: Array | None
    syntax: list[s.Node]
    trace: Trace

    @property
    def is_event(self) -> bool:
        """If so, its array is the indicator."""
        return bool(self.array) and any(isinstance(s.bare(each), s.Condition) for each in self.syntax)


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
    number = s.Indicator(syntax.place, syntax) if isinstance(s.bare(syntax), s.Condition) else syntax
    return Side(tokens, listings.like(theory.context(trace), number, like), [syntax], trace)


def is_a_list(tokens: list[Token]) -> bool:
    return is_bracketed(tokens) and bool(split(tokens[1:-1], ",")[1])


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


def is_dots(tokens: list[Token]) -> bool:
    return texts(tokens) == [v.DOTS]
