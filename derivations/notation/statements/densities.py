r"""Means under a density. After `random X \sim p`, the mean of g(X) is the integral of g(x) p(x).

A step is rewritten so only if no X is then left in it. Otherwise it stays as it is, and must hold for any X.
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Independent, Law
from derivations.notation.statements.relations import mapped


class Support(NamedTuple):
    """A random variable's values: a range of whole numbers, an interval, or all the columns on an axis."""

    name: str
    is_whole: bool
    low: t.Expr | None
    high: t.Expr | None
    axis: tuple[t.Expr, ...] = ()

    def total(self, term: t.Expr) -> t.Expr:
        """The sum or the integral of a term, with a constant in place of the variable."""
        letter, outcome = t.fresh(self.name.lower()), t.fresh("")
        indices = (t.fresh(""),) * bool(self.axis)
        value = t.Symbol(letter, tuple(t.Symbol(each, (), True) for each in indices), self.is_whole)
        at_value = t.Lambda((letter,), t.substitute(term, {self.name: t.Lambda((outcome, *indices), value)}))
        if self.is_whole and self.low and self.high:
            return t.Sum(self.low, self.high, at_value)
        return t.Integral(at_value, self.low, self.high, self.axis)


class Density(NamedTuple):
    """`mass` is a function of the outcome, through these variables alone."""

    variables: tuple[Support, ...]
    mass: t.Lambda

    @property
    def names(self) -> frozenset[str]:
        return frozenset(each.name for each in self.variables)

    def mean(self, number: t.Expr) -> t.Expr:
        total = number * self.mass(t.ONE)  # any outcome will do, since none is left
        for each in reversed(self.variables):
            total = each.total(total)
        return total

    def settles(self, term: t.Lambda) -> bool:
        """Whether the outcome enters only through the variables, and they are read at no other."""
        outcome = t.Symbol(term.names[0], (), True)
        entries = [entry for name in self.names for entry in t.entries_of(name, term)]
        uses = sum(each == outcome for each in t.walk(term))
        return len(entries) == uses and all(entry.indices[0] == outcome for entry in entries)

    def is_parted_by(self, independence: Independent) -> bool:
        """Whether it sets some of these variables or their entries apart, which no integral would know."""
        members = [(name, count) for name, count in independence.members if name in self.names]
        return len({independence.leader(name) for name, _ in members}) > 1 or any(dict(members).values())

    def cut_off(self, expr: t.Expr) -> t.Expr:
        """With 0 for the mass outside the values of its variables, if that is a declared function."""
        mass = self.mass.body
        if not isinstance(mass, t.Applied) or mass.name not in expr.free:
            return expr
        expr = expr.map(self.cut_off)
        if not isinstance(expr, t.Applied) or expr.name != mass.name:
            return expr
        inside, index = list[t.Expr](), expr.low
        for each in self.variables:  # they are its first arguments, and all of them make one column
            ends = ((sign, end) for sign, end in (("≥", each.low), ("≤", each.high)) if end)
            inside += [t.Indicator(expr.argument(index), sign, end) for sign, end in ends]
            index += (each.axis[1] - each.axis[0] + 1) if each.axis else 1
        return t.Mul((expr, *inside)) if inside else expr


def unfolded(densities: Iterable[Density], proposition: Claim | Law) -> Claim | Law:
    for density in densities:
        changed = mapped(proposition, partial(in_expr, density))
        proposition = changed if density.names.isdisjoint(changed.free) else proposition
    return proposition


def in_expr(density: Density, expr: t.Expr) -> t.Expr:
    """From the inside out, so that a mean within a mean is a number by the time that the outer one is met."""
    if density.names.isdisjoint(expr.free):
        return expr
    expr = expr.map(lambda part: in_expr(density, part))
    if isinstance(expr, t.Expectation) and density.settles(expr.term):
        return density.mean(expr.term(t.ONE))
    return expr
