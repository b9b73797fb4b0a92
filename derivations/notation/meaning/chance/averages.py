"""A mean over the outcomes, which may be given events and variables, and may hold some variables still."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Range
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import OUTCOME, Array, ShapeError, linear_algebra
from derivations.notation.meaning.conditions import may_be_undefined

MAX_LISTED = 12  # entries of a given column that is not a variable


class Average(NamedTuple):
    """Each of `events` is 1 or 0. The names in `held` are not averaged over."""

    events: tuple[t.Expr, ...] = ()
    given: tuple[Array, ...] = ()
    held: frozenset[str] = frozenset()

    def mean(self, array: Array) -> Array:
        """Given an event, it is a ratio, which is defined only if that event has a chance."""
        if not self.events:
            return array.map(self.of)
        return array.map(lambda entry: self.of(self.where_it_happens(entry)) / self.of(self.event))

    def where_it_happens(self, number: t.Expr) -> t.Expr:
        """And 0 elsewhere, where the number need not be defined."""
        if any(OUTCOME.name in each.free and may_be_undefined(each) for each in t.walk(number)):
            return t.Cases((self.event, t.ONE - self.event), (number, t.ZERO))
        return t.Mul((number, *self.events))

    @property
    def event(self) -> t.Expr:
        return t.Mul(self.events) if self.events[1:] else self.events[0]

    def covariance(self, first: Array, second: Array) -> Array:
        def centred(array: Array) -> Array:
            if array.layout not in ("", "r"):
                raise ShapeError(f"expected a number or a column here, not {array}")
            return arrays.entrywise([array, self.mean(array)], "subtract", t.Expr.__sub__)

        return self.mean(linear_algebra.multiply(centred(first), linear_algebra.transpose(centred(second))))

    def of(self, number: t.Expr) -> t.Expr:
        term = function_of_outcome(number, self.held)
        if not self.given:
            return t.Expectation(*t.OUTCOMES, term)
        parts, guards = zip(*map(observations, self.given), strict=True)
        given = tuple(function_of_outcome(each, frozenset()) for part in parts for each in part)
        found: t.Expr = t.Conditional(*t.OUTCOMES, term, given, OUTCOME)
        for guard in (each for own in guards for each in own):
            found = replace(guard, body=found)
        return found


def function_of_outcome(expr: t.Expr, held: frozenset[str]) -> t.Lambda:
    """What is held stays at the outcome outside."""
    outcome = t.Symbol(t.fresh(OUTCOME.name), (), True)

    def moved(part: t.Expr) -> t.Expr:
        if OUTCOME.name not in part.free or ((read := random_names(part)) and read <= held):
            return part
        if isinstance(part, t.Conditional) and held & random_names(t.Add(part.observed)):
            raise ShapeError("a mean over a part of what another is given is out of the checker's reach")
        if isinstance(part, t.Symbol) and part.name in held:
            return replace(part, indices=(part.indices[0], *map(moved, part.indices[1:])))
        return outcome if part == OUTCOME else part.map(moved)

    body = moved(expr) if held else t.rename(expr, {OUTCOME.name: outcome.name})
    return t.Lambda((outcome.name,), body)


def observations(array: Array) -> tuple[list[t.Expr], list[t.Within]]:
    """What a given array says, as `tree.Conditional` takes it, and the conditions that its indices exist."""
    if not array.layout:
        return [array.scalar], []
    ranges = array.ranges()
    entry, guards = array.entry(*(each.index for each in ranges)), []
    while isinstance(entry, t.Within) and (is_own(entry, ranges) or entry.index.free <= array.entry.free):
        guards += [] if is_own(entry, ranges) else [entry]
        entry = entry.body
    if t.leading(whole := t.Lambda(tuple(each.name for each in ranges), entry)):
        return [whole], guards
    match array.axes:
        case [(t.Number(int(low)), t.Number(int(high)))] if high - low < MAX_LISTED:
            return [array.entry(t.Number(at)) for at in range(low, high + 1)], []
    raise ShapeError(
        "a mean given an array that is not a whole random variable is out of the checker's reach"
    )


def is_own(guard: t.Within, ranges: tuple[Range, ...]) -> bool:
    """Whether it guards an index that runs over all of its values."""
    return any((guard.index, guard.low, guard.high) == (each.index, each.low, each.high) for each in ranges)


def random_names(expr: t.Expr) -> frozenset[str]:
    return frozenset(each.name for each in random_entries(expr))


def random_entries(expr: t.Expr) -> frozenset[t.Symbol]:
    """The entries of random variables on whose values it depends."""
    if OUTCOME.name not in expr.free:
        return frozenset()
    parts = (*expr.parts, *expr.observed) if isinstance(expr, t.Conditional) else expr.parts
    own = [expr] if isinstance(expr, t.Symbol) and expr.indices[:1] == (OUTCOME,) else []
    return frozenset(own).union(*map(random_entries, parts))


def covers(parts: Iterable[Array], entry: t.Symbol) -> bool:
    """Whether the entry is plainly one of these members of random variables, or part of one."""
    for part in (arrays.unguarded(each) for array in parts for each in observations(array)[0]):
        name, first = (part.name, part.indices) if isinstance(part, t.Symbol) else t.leading(part) or ("", ())
        if (name, first) == (entry.name, entry.indices[: len(first)]):
            return True
    return False
