"""Finds the pattern that two terms share, and how far apart they stand in it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from derivations.notation.meaning.names.known import mentions
from derivations.notation.syntax import nodes as s

AN_END = s.Number | s.Variable | s.Terms | s.Factors | s.Power | s.Brackets


class Pattern(NamedTuple):
    """What two terms share, with a variable where one has `first` and the other `last`."""

    term: s.Node
    first: s.Node
    last: s.Node


def shared(left: s.Node, right: s.Node, index: str, *, has_first_powers: bool = False) -> Pattern | None:
    """Each place where they differ keeps in step with the first. The left may write a^1 as a."""
    differences: list[tuple[s.Node, s.Node]] = []
    offsets: list[int | None] = []

    def common(one: s.Node, other: s.Node) -> s.Node:
        if one == other:
            return one
        if has_first_powers and isinstance(other, s.Power) and one == other.base:
            return replace(other, exponent=common(s.Number(one.place, "1"), other.exponent))
        if outline(one) == outline(other):
            partners = s.parts(other)
            return s.rebuilt(one, lambda part: common(part, next(partners)))
        differences.append((one, other))
        first, last = map(distance, differences[0], (one, other))
        offsets.append(first if first == last else None)
        return plus(s.Variable(one.place, index), first or 0)

    term = common(left, right)
    return Pattern(term, *differences[0]) if differences and None not in offsets else None


def of_ends(left: s.Node, right: s.Node, index: str) -> Pattern | None:
    found = shared(left, right, index, has_first_powers=True)
    return found if found and isinstance(found.first, AN_END) and isinstance(found.last, AN_END) else None


def index_in(item: s.Node, term: s.Node, index: str) -> s.Node | None:
    """The one index at which an item holds the first array that a pattern runs along."""
    entry = next((each for each in s.walk(term) if isinstance(each, s.Entry) and mentions(each, index)), None)
    alike = (
        shared(entry, each, index)
        for each in s.walk(item)
        if entry and isinstance(each, s.Entry) and each.base == entry.base
    )
    ends = {each.last for each in alike if each and each.first == s.Variable(item.place, index)}
    return ends.pop() if len(ends) == 1 else None


def put_in(term: s.Node, values: Mapping[str, s.Node]) -> s.Node:
    if isinstance(term, s.Variable) and term.name in values:
        return values[term.name]
    return s.rebuilt(term, lambda part: put_in(part, values))


def first_power(term: s.Node, index: str) -> s.Node:
    """The term at 1, as it is written: a^1, a/1 and 1 a are all a, and a^{1 - 1} is 1."""
    if isinstance(term, s.Variable) and term.name == index:
        return s.Number(term.place, "1")
    if isinstance(term, s.Power) and term.exponent == s.Variable(term.place, index):
        return first_power(term.base, index)
    if isinstance(term, s.Power) and term.exponent == plus(s.Variable(term.place, index), -1):
        return s.Number(term.place, "1")
    match found := s.rebuilt(term, lambda part: first_power(part, index)):
        case s.Fraction(_, top, s.Number(_, "1")):
            return top
        case s.Factors(_, (s.Number(_, "1"), *others), signs) if not any(signs):
            return s.product(others)
    return found


def distance(one: s.Node, other: s.Node) -> int | None:
    """How far the second is past the first, if that is a whole number."""
    (base, start), (same, stop) = map(counted, (one, other))
    return stop - start if base == same else None


def counted(syntax: s.Node) -> tuple[s.Node | None, int]:
    """As something plus a whole number."""
    match s.bare(syntax):
        case s.Number(_, digits) if digits.isdigit():
            return None, int(digits)
        case s.Terms(_, (base, s.Number(_, digits))) if digits.isdigit():
            return base, int(digits)
        case s.Terms(_, (base, s.Negated(_, s.Number(_, digits)))) if digits.isdigit():
            return base, -int(digits)
    return s.bare(syntax), 0


def plus(syntax: s.Node, count: int) -> s.Node:
    number = s.Number(syntax.place, str(abs(count)))
    return (
        s.Terms(syntax.place, (syntax, number if count > 0 else s.Negated(syntax.place, number)))
        if count
        else syntax
    )


def outline(syntax: s.Node) -> s.Node:
    """The node with its parts left out."""
    return s.rebuilt(syntax, lambda part: s.Dots(part.place))


def is_next(one: s.Node, other: s.Node) -> bool:
    return distance(one, other) == 1
