"""The rules of differentiation, on the tree as written and with no hypothesis in sight.

Each derivative is written so that the function is differentiable wherever both are defined:
the derivative of |a| divides by |a|, for instance.
"""

from collections.abc import Callable
from dataclasses import replace

from derivations.checker.kernel.normal.elementary import ROWS
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t


def expand(derivative: t.Derivative) -> t.Expr:
    """An expression without the derivative sign, defined only where the derivative is."""
    (old,) = derivative.function.names
    name = t.fresh(old)
    body = t.rename(derivative.function.body, {old: name})
    guard = t.ZERO * body  # it is defined only where the function is
    return t.substitute(slope(body, name, derivative.component) + guard, {name: derivative.point})


def slope(expr: t.Expr, name: str, component: tuple[t.Expr, ...]) -> t.Expr:
    """The derivative of an expression by one entry of the variable `name`."""

    def d(part: t.Expr) -> t.Expr:
        return slope(part, name, component)

    def fixed(*parts: t.Expr) -> bool:
        return not any(name in part.free for part in parts)

    if name not in expr.free:
        return t.ZERO
    i, k = (t.Symbol(t.fresh(""), (), True) for _ in range(2))
    match expr:
        case t.Symbol(_, indices) if fixed(*indices):
            return t.Mul(tuple(map(t.Delta, indices, component)))
        case t.Within(index, low, high, body) if fixed(index, low, high):
            return t.Within(index, low, high, d(body))
        case t.Add(terms):
            return t.Add(tuple(d(term) for term in terms if name in term.free))
        case t.Mul(parts):
            moving = [at for at, part in enumerate(parts) if name in part.free]
            return t.Add(tuple(t.Mul((*parts[:at], d(parts[at]), *parts[at + 1 :])) for at in moving))
        # A kink at 0 is smoothed by a power of 2 or more.
        case t.Power(t.Abs(body) as base, t.Number(power)) if power >= 2:
            return lowered(base, power - 2) * body * d(body) * power
        case t.Power(t.Root(body, 2) as base, t.Number(power)) if power >= 2 and is_sum_of_squares(body):
            return lowered(base, power - 2) * d(body) * power / 2
        case t.Power(t.Max(t.Number(0), body) | t.Max(body, t.Number(0)), t.Number(power)) if power >= 2:
            return expr.base ** (power - 1) * d(body) * power
        case t.Power(base, t.Number(power)):
            return lowered(base, power - 1 if power else 0) * d(base) * power
        case t.Power(base, exponent) if fixed(exponent):
            return exponent * base ** (exponent - 1) * d(base)
        case t.Power(base, exponent):
            return expr * d(exponent * t.Log(base))
        case t.Root(body, degree):
            return expr / body * d(body) / degree
        case t.Elementary(body):
            return ROWS[type(expr)].slope(body) * d(body)
        case t.Max(left, right):
            above = t.Indicator(left, ">", right)
            return above * d(left) + (t.ONE - above) * d(right) + d(above)
        case t.Indicator(left, _, right) | t.Delta(left, right):  # 0, away from the boundary
            return t.ZERO * continuity(left - right, d) / (left - right)
        case t.Cases(conditions, values) if all(map(t.is_integer, conditions)):
            # No condition changes nearby. If two held, their values might part there, so only one may.
            count = t.Add(conditions)
            return t.Cases(conditions, tuple(map(d, values))) + t.ZERO * d(count) * t.Log(-count + 2)
        case t.Applied(_, output, slopes, low, high, argument) if fixed(*output, *slopes, low, high):
            return over(low, high, i, replace(expr, slopes=(*slopes, i)) * d(argument(i)))
        case t.Expectation(low, high, term) if separates(term(i), name, i.name) and fixed(high):
            return t.Expectation(low, high, t.Lambda((i.name,), d(term(i))))
        case t.Conditional(_, high, term, given, at) if separates(term(i), name, i.name) and fixed(
            high, at, *given
        ):
            return replace(expr, term=t.Lambda((i.name,), d(term(i))))
        case t.Integral(term, first_limit, last_limit, ()) if fixed(term):
            ends = [
                (end, sign) for end, sign in ((first_limit, -1), (last_limit, 1)) if end and not fixed(end)
            ]
            return t.Add(tuple(smoothly_at(term, end) * d(end) * sign for end, sign in ends))
        case t.Derivative():
            return d(expand(expr))
        case t.Sum() | t.Product() | t.Determinant() | t.Inverse() if not fixed(expr.low, expr.high):
            raise UndefinedError(expr)
        case t.Sum(low, high, term) if len(component) == 1 and has_kink_at_own_entry(term(i), name, i):
            own = t.Max(low, component[0]), -t.Max(-high, -component[0])  # one term, or none
            return over(*own, i, d(term(i)))
        case t.Sum(low, high, term):
            return over(low, high, i, d(term(i)))
        case t.Product(low, high, term):
            return expr * over(low, high, i, d(term(i)) / term(i))
        case t.Determinant(t.Number() as first, t.Number() as last, entry) if last.value < first.value + 3:
            # One row at a time, which needs no inverse.
            r = t.Symbol(t.fresh(""), (), True)
            row = entry(i, k) + t.Delta(i, r) * (d(entry(i, k)) - entry(i, k))
            return over(first, last, r, t.Determinant(first, last, t.Lambda((i.name, k.name), row)))
        case t.Determinant(low, high, entry):
            summand = t.Inverse(low, high, entry, k, i) * d(entry(i, k))
            return expr * over(low, high, i, over(low, high, k, summand))
        case t.Inverse(low, high, entry, row, column) if fixed(row, column):
            summand = replace(expr, column=i) * d(entry(i, k)) * replace(expr, row=k)
            return -over(low, high, i, over(low, high, k, summand))
    raise UndefinedError(expr)


def over(low: t.Expr, high: t.Expr, index: t.Symbol, term: t.Expr) -> t.Sum:
    return t.Sum(low, high, t.Lambda((index.name,), term))


def smoothly_at(function: t.Lambda, point: t.Expr) -> t.Expr:
    """Its value, defined only where it has a derivative, and so is continuous."""
    return function(point) + t.ZERO * t.Derivative(function, (), t.Lambda((), point))


def continuity(expr: t.Expr, d: Callable[[t.Expr], t.Expr]) -> t.Expr:
    """Something that is defined only where the expression is continuous: the slopes beneath its kinks."""
    if isinstance(expr, t.Add | t.Mul | t.Abs | t.Max):
        return t.Add(tuple(continuity(part, d) for part in expr.parts))
    return d(expr)


def separates(expr: t.Expr, name: str, outcome: str) -> bool:
    """Whether it is a finite sum of terms g(variable) h(outcome), each of whose means is g E[h]."""
    if name not in expr.free or outcome not in expr.free:
        return True
    match expr:
        case t.Add(parts) | t.Mul(parts):
            return all(separates(part, name, outcome) for part in parts)
        case t.Power(base, t.Number(power)) if power >= 0 and power.denominator == 1:
            return separates(base, name, outcome)
        case t.Within(_, _, _, body):
            return separates(body, name, outcome)
        case t.Sum(low, high, term) if outcome not in low.free | high.free:
            return separates(term.body, name, outcome)
    return False


def lowered(base: t.Expr, power: t.Rational) -> t.Expr:
    """A power of 0 is left out, so that a kink in its base cannot spoil the next derivative."""
    return base**power if power else t.ONE


def is_sum_of_squares(expr: t.Expr) -> bool:
    if isinstance(expr, t.Sum):
        return is_sum_of_squares(expr.term.body)
    return isinstance(expr, t.Power) and expr.exponent == t.Number(2)


def has_kink_at_own_entry(term: t.Expr, name: str, index: t.Symbol) -> bool:
    """Whether term i reads only entry i of the variable, so that other terms' kinks don't matter."""
    nodes = [each for each in t.walk(term) if name in each.free]
    own = all(each.indices == (index,) for each in nodes if isinstance(each, t.Symbol))
    return own and any(isinstance(each, t.Abs | t.Max | t.Indicator) for each in nodes)
