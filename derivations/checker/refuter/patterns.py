"""Shapes of expression that let the evaluator take a short cut."""

from functools import lru_cache
from typing import NamedTuple

from derivations.notation import tree as t


def is_sum_of_squares(expr: t.Expr) -> bool:
    while isinstance(expr, t.Sum):
        expr = expr.term.body
    return isinstance(expr, t.Power) and expr.exponent == t.Number(2)


@lru_cache(maxsize=1024)
def moves_an_integrand(function: t.Lambda) -> bool:
    (name,) = function.names
    moving = t.holding(name, function.body)
    return any(isinstance(each, t.Integral) and name in each.term.free for each in moving)


@lru_cache(maxsize=1024)
def subscripted(expr: t.Expr, name: str) -> frozenset[str] | None:
    """The arrays that the index subscripts, or None if it does anything else but meet a range's guard."""
    if name not in expr.free:
        return frozenset()
    index = t.Symbol(name, (), True)
    arrays, parts = frozenset[str](), expr.parts
    if isinstance(expr, t.Symbol):
        if expr.name == name:
            return None
        arrays, parts = frozenset([expr.name]), tuple(each for each in parts if each != index)
    elif isinstance(expr, t.Within) and expr.index == index:
        parts = parts[1:]
    for part in parts:
        if (inside := subscripted(part, name)) is None:
            return None
        arrays |= inside
    return arrays


class Listing(NamedTuple):
    """A row or a column that is written out: the entry at `position`, counted from 1."""

    position: t.Expr
    entries: list[t.Expr]


@lru_cache(maxsize=256)
def listing(expr: t.Add) -> Listing | None:
    """The sum, if it only picks one of its entries by Kronecker's delta."""
    positions, entries = set(), []
    for place, term in enumerate(expr.terms, 1):
        match term:
            case t.Mul((t.Delta(position, t.Number(at)), entry)) if at == place:
                positions.add(position)
                entries.append(entry)
            case _:
                return None
    return Listing(positions.pop(), entries) if len(positions) == 1 else None


class Use(NamedTuple):
    """A random entry that is read at the outcome. `indices` is None if they vary inside the expression."""

    name: str
    indices: tuple[t.Expr, ...] | None


def as_read(expr: t.Expr) -> t.Expr:
    """At its outcome, a conditional mean reads what it is given."""
    parts = (expr.term, *expr.given, *expr.observed) if isinstance(expr, t.Conditional) else ()
    return (t.Add(parts) if parts else expr).map(as_read)


@lru_cache(maxsize=1024)
def uses(expr: t.Expr, outcome: str) -> tuple[Use, ...] | None:
    """None if the outcome is anywhere but the first index of an entry."""
    nodes = list(t.walk(as_read(expr)))
    inner = {name for each in nodes if isinstance(each, t.Lambda) for name in each.names}
    symbols = [each for each in nodes if isinstance(each, t.Symbol)]
    mentions = [each for each in symbols if each.name == outcome]
    entries = [each for each in symbols if each.indices and each.indices[0] in mentions[:1]]
    if len(entries) != len(mentions):
        return None
    varying = inner | {outcome}
    found = []
    for entry in entries:
        indices = entry.indices[1:]
        is_fixed = all(varying.isdisjoint(index.free) for index in indices)
        found.append(Use(entry.name, indices if is_fixed else None))
    return tuple(dict.fromkeys(found))
