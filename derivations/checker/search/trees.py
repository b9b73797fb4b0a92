"""Questions about the tree of an expression, which need no hypotheses and prove nothing.

A node is *in sight* if it stands under no binder and in no branch. In x + Σ_i u_i, the sum is in sight and
u_i is not. What is in sight has one value at each point, so a lemma can speak of it.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeVar

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law

Node = TypeVar("Node", bound=t.Expr)
PLAIN = t.Number | t.Pi | t.Symbol | t.Add | t.Mul | t.Lambda | t.Sum | t.Expectation | t.Conditional
TOTAL_FUNCTIONS = t.Abs | t.Max | t.Exp | t.Sin | t.Cos | t.Applied | t.Determinant


def visible(*exprs: t.Expr) -> Iterator[t.Expr]:
    """The nodes that are in sight."""
    waiting = list(exprs)
    for expr in waiting:
        if not isinstance(expr, t.Lambda):
            yield expr
            waiting += expr.conditions if isinstance(expr, t.Cases) else expr.parts


def in_sight(kind: type[Node], *exprs: t.Expr) -> list[Node]:
    """The different nodes of one kind that are in sight."""
    return unique(each for each in visible(*exprs) if isinstance(each, kind))


def unique(exprs: Iterable[Node]) -> list[Node]:
    return list(dict.fromkeys(exprs))


def new_index() -> t.Symbol:
    return t.Symbol(t.fresh(""), (), True)


def is_made_up(name: str) -> bool:
    """Whether a rule or a `for` brought the name in, as with u#7. An index, such as #7, has no letter."""
    return name.find("#") > 0


def is_from_a_law(claim: Claim) -> bool:
    """Whether it is about an arbitrary point, as the comparison under an argmin is."""
    return any(map(is_made_up, claim.free))


def needs_a_law(law: Law) -> bool:
    """Whether another law is among its conditions, as where one argmax is said to be within another."""
    return any(isinstance(each, Law) for each in law.given)


def has_bound_index(expr: t.Expr) -> bool:
    return any(name.startswith("#") for name in expr.free)


def sizes(*exprs: t.Expr) -> list[t.Symbol]:
    """The whole-number variables that are free in the expressions."""
    symbols = (
        each
        for expr in exprs
        for each in t.walk(expr)
        if isinstance(each, t.Symbol) and each.name in expr.free
    )
    return [*dict.fromkeys(each for each in symbols if each.integer and not each.indices)]


def is_size(expr: t.Expr) -> bool:
    return isinstance(expr, t.Symbol) and expr.integer and not expr.indices


@lru_cache(maxsize=10_000)
def is_about_indices(expr: t.Expr) -> bool:
    return all(is_size(each) for each in t.walk(expr) if isinstance(each, t.Symbol | t.Applied))


@lru_cache(maxsize=10_000)
def value_names(claim: Claim) -> frozenset[str]:
    """The names in a claim other than sizes and indices."""
    named = (each for each in t.walk(claim.gap) if isinstance(each, t.Symbol | t.Applied))
    return claim.free.intersection(each.name for each in named if not is_size(each))


def subscripts(*exprs: t.Expr) -> list[t.Expr]:
    """The index values at which the expressions read an array, other than those that they bind."""
    return unique(index for expr in exprs for index in free_subscripts(expr))


@lru_cache(maxsize=10_000)
def free_subscripts(expr: t.Expr) -> list[t.Expr]:
    match expr:
        case t.Symbol(_, own):
            pass
        case t.Conditional(outcome=outcome):
            own = (outcome,)
        case t.Inverse(row=row, column=column):
            own = (row, column)
        case t.Applied(_, component, slopes, low, high):
            own = component + slopes * (low != high)
        case _:
            own = ()
    return [index for index in unique([*own, *subscripts(*expr.parts)]) if index.free <= expr.free]


@lru_cache(maxsize=10_000)
def free_entries(expr: t.Expr) -> list[t.Symbol]:
    """The variables and entries in an expression, other than those at an index that it binds."""
    own = [expr] if isinstance(expr, t.Symbol) else []
    inside = (each for part in expr.parts for each in free_entries(part))
    return [each for each in unique([*own, *inside]) if each.free <= expr.free]


def binds(expr: t.Expr, names: frozenset[str]) -> bool:
    return any(isinstance(each, t.Lambda) and not names.isdisjoint(each.names) for each in t.walk(expr))


def has(expr: t.Expr, *kinds: type[t.Expr]) -> bool:
    """Whether a node of one of these kinds is anywhere in it."""
    return not kinds_in(expr).isdisjoint(kinds)


@lru_cache(maxsize=10_000)
def kinds_in(expr: t.Expr) -> frozenset[type[t.Expr]]:
    return frozenset({type(expr)}).union(*map(kinds_in, expr.parts))


def replaced(expr: t.Expr, old: t.Expr, new: t.Expr) -> t.Expr:
    if not old.free <= expr.free:
        return expr
    return new if expr == old else expr.map(lambda part: replaced(part, old, new))


@lru_cache(maxsize=10_000)
def is_partial(claim: Claim) -> bool:
    """Whether anything in it could be undefined."""
    return not all(is_total(each) for side in (claim.left, claim.right) for each in t.walk(side))


@lru_cache(maxsize=10_000)
def has_conditions(claim: Claim) -> bool:
    """Whether it could be undefined for some reason other than an index out of range."""
    return not all(is_total(each) or isinstance(each, t.Within) for each in t.walk(claim.left + claim.right))


def is_total(node: t.Expr) -> bool:
    """Whether it is defined wherever its parts are."""
    if isinstance(node, t.Power):
        return node.exponent in (t.Number(2), t.Number(3))
    return isinstance(node, PLAIN | TOTAL_FUNCTIONS | t.Delta | t.Indicator)
