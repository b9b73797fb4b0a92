"""The rules of inference about integrals: their signs, their order, and the fundamental theorem."""

from dataclasses import replace

from derivations.checker.kernel.calculus import expand
from derivations.checker.kernel.context import Context, Prover, Theorem, _conclude
from derivations.checker.kernel.normal.integrals import is_continuous
from derivations.checker.kernel.wellformed import expect
from derivations.notation import tree as t
from derivations.notation.claims import Claim


def pointwise(context: Context, whole: t.Integral, sign: str, prove: Prover) -> Theorem | None:
    """An integral has the sign of its term, if its limits are in order."""
    expect(isinstance(whole, t.Integral) and sign in ("=", "≥", ">"))
    context.admit(claim := Claim(whole, sign))
    context.normal(whole)
    if whole.low and whole.high and sign != "=" and not context.holds(whole.high, sign, whole.low):
        return None
    inner, x = context.across(whole)
    theorem = inner.attempt(prove, Claim(whole.at(x), sign))
    return theorem and _conclude(context, claim, theorem)


def fubini(context: Context, outer: t.Integral) -> Theorem | None:
    """Two integrals swap, if they hold declared functions and so are taken to converge absolutely."""
    expect(isinstance(outer, t.Integral))
    context.admit(Claim(outer, "="))
    x, y = t.Symbol(t.fresh("")), t.Symbol(t.fresh(""))
    inner = outer.at(y)
    if not isinstance(inner, t.Integral) or not t.is_presumed(outer) or not t.is_presumed(inner):
        return None
    inside = replace(outer, term=t.Lambda((y.name,), inner.at(x)))
    swapped = replace(inner, term=t.Lambda((x.name,), inside))
    if y.name in swapped.free:  # the inner limits move
        return None
    context.normal(outer - swapped)
    return _conclude(context, Claim(outer, "=", swapped))


def fundamental(context: Context, whole: t.Integral, primitive: t.Lambda, prove: Prover) -> Theorem | None:
    """∫ f is F(b) - F(a), if f and F are continuous from a to b, and F' = f between them."""
    expect(isinstance(whole, t.Integral) and isinstance(primitive, t.Lambda) and len(primitive.names) == 1)
    if not whole.low or not whole.high:
        return None
    rise = primitive(whole.high) - primitive(whole.low)
    of_primitive = replace(whole, term=primitive)
    context.admit(Claim(whole, "=", of_primitive))
    context.normal(rise)
    if not is_continuous(context, whole) or not is_continuous(context, of_primitive):
        return None
    inner, x = context.across(whole)
    slope = expand(t.Derivative(primitive, (), t.Lambda((), x)))
    theorem = inner.attempt(prove, Claim(slope, "=", whole.at(x)))
    return theorem and _conclude(context, Claim(whole, "=", rise), theorem)
