"""Refuses what is not a proposition at all, before the kernel supposes it or concludes it.

A name has one sort: it is real or whole, and it takes one number of indices. The tree cannot see to that,
since each `Symbol` carries its own sort. So `signature` gathers the sorts of the free names, and a context
keeps them for good.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain, Independent, Law, Proposition, Range

OPPOSITE = {"=": "≠", "≠": "=", "<": "≥", "≥": "<", ">": "≤", "≤": ">"}  # each relation, and its denial


class RuleError(Exception):
    """A rule was misused. It is a fault in the search, never in the block."""


class UndefinedError(Exception):
    """No proof was found that `expr` is defined. It would be if `needs` held."""

    def __init__(self, expr: t.Expr, needs: Claim | None = None) -> None:
        self.expr, self.needs = expr, needs


def expect(condition: object) -> None:
    if not condition:
        raise RuleError("a rule of the checker was given what it cannot take")


class Sort(NamedTuple):
    name: str
    kind: str  # "real", "whole" or "function"
    indices: int


Signature = frozenset[Sort]


def signature(proposition: Proposition) -> Signature:
    """The sorts of the free names. Raises RuleError if the proposition is ill-formed."""
    match proposition:
        case Claim(left, relation, right, ranges):
            expect(relation in OPPOSITE)
            return under(ranges, sorts(left) | sorts(right))
        case Law(ranges, variables, tuple(given), Claim() as claim):
            expect(type(variables) is tuple and all(each.domain == Domain() for each in variables))
            expect(not any(isinstance(each, Independent) for each in given))
            names = bound_by(proposition)
            expect(len(set(names)) == len(names))
            inside = signature(claim).union(*map(signature, given))
            return under(ranges, without(inside, [Sort(v.name, "real", len(v.axes)) for v in variables]))
        case Independent(tuple(members), tuple(together)):
            counts = dict(members)
            expect(all(counts[name] == counts.get(proposition.leader(name)) for name in counts))
            expect(all(type(names) is tuple for names in together))
            expect(len(proposition.free) == len(members) and all(count >= 0 for _, count in members))
            return frozenset()
    raise RuleError("this is not a proposition")


def bound_by(law: Law) -> list[str]:
    return [each.name for each in law.ranges] + [each.name for each in law.variables]


def under(ranges: tuple[Range, ...], inside: Signature) -> Signature:
    """Each range binds its index in the later ones, whose names must be new."""
    expect(type(ranges) is tuple)
    names: set[str] = set()
    for name, low, high in reversed(ranges):
        expect(name not in names)
        names.add(name)
        expect(names.isdisjoint(low.free | high.free))
        inside = without(inside, [Sort(name, "whole", 0)]) | sorts(low) | sorts(high)
    return inside


def without(inside: Signature, bound: Iterable[Sort]) -> Signature:
    """The sorts that are left once some names are bound. Each must be used as it is bound."""
    own = {each.name: each for each in bound}
    expect(all(own.get(each.name, each) == each for each in inside))
    return inside.difference(own.values())


@lru_cache(maxsize=30_000)
def sorts(expr: t.Expr) -> Signature:
    expect(isinstance(expr, t.Expr) and is_sound_node(expr))
    if isinstance(expr, t.Derivative):
        return sorts_of_derivative(expr)
    if isinstance(expr, t.Conditional):
        return sorts_of_conditional(expr)
    count = 2 if isinstance(expr, t.Determinant | t.Inverse | t.LeastEigenvalue) else 1
    rank = int(isinstance(expr, t.Integral) and bool(expr.axis))
    found: Signature = frozenset()
    for part in expr.parts:
        found |= sorts_of_body(part, count, rank) if isinstance(part, t.Lambda) else sorts(part)
    match expr:
        case t.Symbol(name, indices, integer):
            return found | {Sort(name, "whole" if integer else "real", len(indices))}
        case t.Applied(name, component):
            return found | {Sort(name, "function", len(component))}
    return found


def sorts_of_derivative(expr: t.Derivative) -> Signature:
    axes = len(expr.component)
    inside = sorts_of_body(expr.function, 1, axes) | sorts_of_body(expr.point, axes, 0)
    return inside.union(*map(sorts, expr.component))


def sorts_of_conditional(expr: t.Conditional) -> Signature:
    found = sorts(t.Expectation(expr.low, expr.high, expr.term)) | sorts(expr.outcome)
    for each in expr.given:
        own, body = (each.body.names, each.body.body) if isinstance(each.body, t.Lambda) else ((), each.body)
        found |= sorts_of_body(t.Lambda(each.names + own, body), 1 + len(own), 0)
    return found


def sorts_of_body(function: t.Lambda, names: int, indices: int) -> Signature:
    """Of a Lambda that must bind so many names, each of which takes so many indices."""
    expect(len(set(function.names)) == len(function.names) == names)
    inside = sorts(function.body)
    bound = {each for each in inside if each.name in function.names}
    expect(all(each.indices == indices and each.kind != "function" for each in bound))
    return inside - bound


def is_sound_node(expr: t.Expr) -> bool:
    """Whether the fields that are not expressions make sense. A Lambda alone is not a number."""
    match expr:
        case t.Number(value):
            return isinstance(value, t.Rational)
        case t.Root(_, degree):
            return isinstance(degree, int) and degree > 0
        case t.Indicator(_, relation, _):
            return relation in OPPOSITE
        case t.Integral(_, low, high, axis):
            return not axis or (len(axis) == 2 and not low and not high)
        case t.Cases(conditions, values):
            return len(conditions) == len(values)
        case t.Expectation(low, high):
            return (low, high) == t.OUTCOMES
    return not isinstance(expr, t.Lambda)
