"""An integral is linear. What is left is an atom: the integral of one monomial, such as ∫ x p(x) dx.

A monomial has an integral if it is continuous on a bounded interval, or if a cited fact says so, or if it
holds a declared function of the variable. In that last case the result takes the integrals that it prints to
exist. The parts that linearity makes of them need not: a linear map on the functions that have integrals
extends to all functions, so an equation between the parts is true of whatever exists.
"""

from contextlib import suppress
from dataclasses import replace

from derivations.checker.kernel.normal.forms import Forms
from derivations.checker.kernel.normal.sums import infinite
from derivations.checker.kernel.polynomial import Monomial, Poly, add, less_one, scale, term_of, value_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t

# Where it is defined, an expression made of these is continuous.
CONTINUOUS = (
    *(t.Symbol, t.Lambda, t.Within, t.Add, t.Mul, t.Power, t.Root),
    *(t.Elementary, t.Max, t.Sum, t.Product, t.Applied),
)


def integral(forms: Forms, expr: t.Integral) -> Poly:
    low, high = (limit and forms.simple(limit) for limit in (expr.low, expr.high))
    expr = t.Integral(expr.term, low, high, tuple(map(forms.whole, expr.axis)))
    if low and low == high:
        return {}
    if not (low and high) and not t.is_presumed(expr):
        with suppress(UndefinedError):
            return infinite(forms, expr)
    if cut := corner(forms, expr):
        return forms.normal(replace(expr, high=cut) + replace(expr, low=cut))
    inner, x = forms.across(expr, closed=is_continuous(forms, expr))
    terms = inner.normal(expr.at(x))
    return add(*(scale(integral_of(forms, expr, x, monomial), c) for monomial, c in terms.items()))


def is_continuous(forms: Forms, expr: t.Integral) -> bool:
    """Whether the interval is bounded, and the term is continuous all over it, up to its ends."""
    if expr.low and expr.high:
        inner, x = forms.across(expr, closed=True)
        with suppress(UndefinedError):
            return all(isinstance(each, CONTINUOUS) for each in t.holding(x.name, inner.simple(expr.at(x))))
    return False


def corner(forms: Forms, expr: t.Integral) -> t.Expr | None:
    """A point of the interval at which an indicator, a maximum or an absolute value turns."""
    inner, x = forms.across(expr)
    term = expr.at(x)
    for each in () if expr.axis else t.holding(x.name, term):
        if isinstance(each, t.Indicator | t.Max | t.Abs) and each.free <= term.free:
            gap = each.body if isinstance(each, t.Abs) else each.left - each.right
            with suppress(UndefinedError):
                slope = inner.normal(t.substitute(gap, {x.name: x + 1}) - gap)
                if (steepness := value_of(slope)) and not inner.holds(gap, "≠"):
                    cut = inner.simple(x - gap / steepness)
                    ends = [(end, sign) for end, sign in ((expr.low, "≤"), (expr.high, "≥")) if end]
                    if x.name not in cut.free and all(is_beside(forms, cut, *each) for each in ends):
                        return cut
    return None


def is_beside(forms: Forms, cut: t.Expr, end: t.Expr, sign: str) -> bool:
    return bool(forms.normal(end - cut)) and forms.holds(end, sign, cut)


def integral_of(forms: Forms, expr: t.Integral, x: t.Symbol, monomial: Monomial) -> Poly:
    """What does not depend on the variable comes out. It must be defined even if the interval is empty."""
    inside = tuple(pair for pair in monomial if x.name in pair[0].tree.free)
    outside = forms.normal(term_of(pair for pair in monomial if pair not in inside))
    part = replace(expr, term=t.Lambda((x.name,), term_of(inside)))
    with suppress(UndefinedError):
        if whole := sum_outside(part, inside):
            return forms.times(outside, forms.normal(whole))
    return forms.times(outside, atom_of(forms, part))


def sum_outside(part: t.Integral, monomial: Monomial) -> t.Sum | None:
    """∫ c Σ a_i is Σ ∫ c a_i, if the range does not depend on the variable."""
    (name,), index = part.term.names, t.Symbol(t.fresh(""), (), True)
    for base, power in monomial:
        whole = base.tree
        if isinstance(whole, t.Sum) and name not in whole.low.free | whole.high.free and power in range(1, 5):
            term = t.Lambda((name,), term_of(less_one(monomial, base)) * whole.term(index))
            return t.Sum(whole.low, whole.high, t.Lambda((index.name,), replace(part, term=term)))
    return None


def atom_of(forms: Forms, part: t.Integral) -> Poly:
    if not t.is_presumed(part) and not is_continuous(forms, part):
        return infinite(forms, part)
    if equal := forms.rewritten(part):
        return forms.normal(equal)
    if part.low and t.is_presumed(part):  # from -∞ if possible, so that neighbouring intervals add up
        with suppress(UndefinedError):
            return forms.normal(replace(part, low=None) - replace(part, low=None, high=part.low))
    return forms.opaque(part)
