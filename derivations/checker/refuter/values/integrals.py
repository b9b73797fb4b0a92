"""The integrals that can be enclosed.

Those of `Bells` have closed forms, stretch by stretch. Any other term that is smooth on a bounded interval is
enclosed by the midpoint rule, with its error bounded by the second derivative.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from derivations.checker.refuter.values import duals
from derivations.checker.refuter.values import numbers as n
from derivations.checker.refuter.values.arithmetic import Arithmetic
from derivations.checker.refuter.values.bells import Bells, Shape, Stretch, terms_on
from derivations.checker.refuter.values.duals import Dual
from derivations.checker.refuter.values.numbers import UndefinedError, UnsureError, Value
from derivations.notation import tree as t

HALF = Fraction(1, 2)
SERIES_TERMS, SERIES_REACH = 200, 6  # by that term each is under half the last, for an x within that reach
PIECES, WIDEST = 32, Fraction(1, 100)  # for the midpoint rule, and the error up to which it is of use
Height = Callable[[Value], Value]


def integral(height: Height, arithmetic: Arithmetic, low: Value = None, high: Value = None) -> Value:
    """A limit that is None is infinite."""
    if low is None or high is None:
        return in_closed_form(height, arithmetic, low, high)
    if (direction := arithmetic.sign(high - low)) <= 0:
        return direction and -integral(height, arithmetic, high, low)
    try:
        return in_closed_form(height, arithmetic, low, high)
    except UnsureError:
        return by_midpoints(height, low, high)


def over_space(height: Callable[[list[Value]], Value], count: int, arithmetic: Arithmetic) -> Value:
    """Over so many numbers, one after another."""
    if not count:
        return height([])
    return integral(lambda u: over_space(lambda rest: height([u, *rest]), count - 1, arithmetic), arithmetic)


def in_closed_form(height: Height, arithmetic: Arithmetic, low: Value, high: Value) -> Value:
    total, stretch = 0, Stretch(low, high)
    while True:
        total += under(height(stretch.variable()), stretch, arithmetic)
        if stretch.high is high:
            return total
        stretch = Stretch(stretch.high, high)


def under(value: Value, stretch: Stretch, arithmetic: Arithmetic) -> Value:
    """A dual comes from the solver of equations, and is integrated part by part."""
    if isinstance(value, Dual):
        if isinstance(stretch.low, Dual) or isinstance(stretch.high, Dual):
            raise UnsureError
        return Dual(value.step, *(under(part, stretch, arithmetic) for part in (value.value, value.slope)))
    terms = terms_on(stretch, value)
    arithmetic.budget.spend(10 * len(terms))
    return sum(multiple * area(shape, stretch, arithmetic) for shape, multiple in terms.items())


def by_midpoints(height: Height, low: Value, high: Value) -> Value:
    """On a piece of width h, the integral is h f(m) + h³ f''(ξ) / 24 for its middle m and some ξ in it."""

    def slope(function: Height, u: Value) -> Value:
        return duals.derivative(lambda by: function(u + by))

    if type(low) not in n.REAL or type(high) not in n.REAL:
        raise UnsureError
    total, width = 0, (high - low) * Fraction(1, PIECES)
    for at in range(PIECES):
        try:
            bend = slope(partial(slope, height), low + width * n.between(at, at + 1))
            total += width * (height(low + width * (at + HALF)) + width * width * bend * Fraction(1, 24))
        except UndefinedError:  # perhaps at one point only
            raise UnsureError from None
    least, most = n.bounds(total)
    if most - least > WIDEST * (1 + abs(most)):
        raise UnsureError
    return total


def gaussian_mean(term: Callable[[Bells], Value], arithmetic: Arithmetic) -> Value:
    """Of a function of one standard Gaussian."""
    weighted = integral(lambda u: (u * u * -HALF).exp() * term(u), arithmetic)
    return weighted * n.reciprocal(n.root(2 * n.pi(), 2))


def area(shape: Shape, stretch: Stretch, arithmetic: Arithmetic) -> Value:
    """Under u^k g(u), where g(u) = exp(c + b u + a u²). Integration by parts lowers k to 0."""
    c, b, a = shape.exponent
    sides = ((stretch.low, -1), (stretch.high, 1))

    def height(power: int, u: Value | None) -> Value:
        if u is None:
            return 0
        return arithmetic.whole_power(u, power) * arithmetic.apply(t.Exp, c + b * u + a * u * u)

    def rise(power: int) -> Value:
        return height(power, stretch.high) - height(power, stretch.low)

    if n.is_zero(a):
        if any(end is None and n.sign(b) != -side for end, side in sides):
            raise UnsureError
        if n.is_zero(b):
            return rise(shape.power + 1) * Fraction(1, shape.power + 1)
        last = 0
        for power in range(shape.power + 1):
            last = (rise(power) - power * last) * n.reciprocal(b)
        return last
    if n.sign(a) >= 0:
        raise UnsureError
    variance, steepness = n.reciprocal(-2 * a), n.root(-a, 2)
    centre = b * variance

    def from_centre(u: Value | None, side: int) -> Value:
        if u is None:
            return n.times_root_pi(side * HALF, 1)
        return area_from_zero((u - centre) * steepness, arithmetic)

    is_whole_line = stretch.low is None and stretch.high is None
    span = n.times_root_pi(1, 1) if is_whole_line else from_centre(*sides[1]) - from_centre(*sides[0])
    width = span * n.reciprocal(steepness)
    before, last = 0, height(0, centre) * width
    for power in range(shape.power):
        before, last = last, centre * last + variance * (power * before - rise(power))
    return last


def area_from_zero(x: Value, arithmetic: Arithmetic) -> Value:
    """Under exp(-u²), up to x. It is exp(-x²) times the sum of x (2x²)^j / (1·3···(2j + 1))."""
    if n.is_zero(x):
        return 0
    if max(map(abs, n.bounds(x))) > SERIES_REACH:
        raise UnsureError
    arithmetic.budget.spend(5 * SERIES_TERMS)
    total, term, square = 0, n.wide(x), x * x
    for j in range(SERIES_TERMS):
        total, term = total + term, term * square * Fraction(2, 2 * j + 3)
    rest = term * n.between(0, 2)
    return (total + rest) * arithmetic.apply(t.Exp, -square)
