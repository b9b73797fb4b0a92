"""Numbers that are exact fractions wherever they can be, and else intervals that hold the true value.

Both kinds take +, - and *, with each other too. So do the duals, polynomials and bells that are built on
them, which is why one evaluator serves for values, derivatives, integrals and the problems that go to z3.
"""

from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from derivations.notation.errors import MAX_BITS
from derivations.notation.tree import Expr, Rational

Value = Any  # an int, a Fraction, an Interval, a Polynomial, Bells or a Dual
PRECISION = 450  # bits
EXACT = (int, Fraction)
ACCEPTED = {"=": (0,), "≠": (-1, 1), ">": (1,), "≥": (0, 1), "<": (-1,), "≤": (-1, 0)}  # signs


class UndefinedError(Exception):
    """The expression has no value at this point. The message says why."""


class UnsureError(Exception):
    """The value could not be found, or not closely enough to tell."""


@cache
def mp() -> Any:
    from mpmath import libmp  # slow to load, and most claims never need it

    return libmp


class Subtracts:
    """Gives - to a kind of value that has + and *."""

    __slots__ = ()

    def __neg__(self: Value) -> Value:
        return self * -1

    def __sub__(self: Value, other: Value) -> Value:
        return self + -other

    def __rsub__(self: Value, other: Value) -> Value:
        return -self + other


class Interval(Subtracts):
    """A real number that lies between two `ends`, which every operation rounds outwards.

    One that is known to be q √π^k has `in_pi` = (q, k), so that a density can have an integral of exactly 1.
    """

    __slots__ = ("ends", "formula", "in_pi")

    def __init__(self, ends: Any, formula: Expr | None = None) -> None:
        self.ends, self.formula = ends, formula  # a member of a set, such as π, knows what it is
        self.in_pi: tuple[Rational, int] | None = None

    def through(self, function: str, *others: Any) -> "Interval":
        """The image under one of mpmath's interval functions."""
        return Interval(getattr(mp(), f"mpi_{function}")(self.ends, *others, PRECISION))

    def __add__(self, other: Value) -> Value:
        if type(other) not in REAL:
            return NotImplemented
        if self.in_pi and type(other) is Interval and other.in_pi and self.in_pi[1] == other.in_pi[1]:
            return times_root_pi(self.in_pi[0] + other.in_pi[0], self.in_pi[1])
        return self if is_zero(other) else self.through("add", wide(other).ends)

    def __mul__(self, other: Value) -> Value:
        if type(other) not in REAL:
            return NotImplemented
        theirs = other.in_pi if type(other) is Interval else (other, 0)
        if self.in_pi and theirs:
            return times_root_pi(self.in_pi[0] * theirs[0], self.in_pi[1] + theirs[1])
        return 0 if is_zero(other) else self.through("mul", wide(other).ends)

    __radd__, __rmul__ = __add__, __mul__

    def __repr__(self) -> str:
        return mp().mpi_str(self.ends, 60)

    @property
    def signs(self) -> range:
        """Those that the number may have."""
        low, high = map(mp().mpf_sign, self.ends)
        return range(low, high + 1)

    def is_below(self, bits: int) -> bool:
        """Whether its size is less than 2^bits."""
        return mp().mpf_lt(self.through("abs").ends[1], mp().from_man_exp(1, bits))


REAL = (int, Fraction, Interval)


def is_zero(value: Value) -> bool:
    return type(value) in EXACT and not value


def wide(value: Value) -> Interval:
    return value if type(value) is Interval else enclosed(value.numerator, value.denominator)


@lru_cache(maxsize=1024)
def enclosed(top: int, bottom: int) -> Interval:
    return Interval(tuple(mp().from_rational(top, bottom, PRECISION, way) for way in "fc"))


def between(low: Rational, high: Rational) -> Interval:
    return Interval((wide(low).ends[0], wide(high).ends[1]))


def pi() -> Interval:
    return Interval(tuple(mp().mpf_pi(PRECISION, way) for way in "fc"))


@lru_cache(maxsize=1024)
def times_root_pi(multiple: Rational, power: int) -> Value:
    if not multiple or not power:
        return tidy(multiple)
    found = pi().through("sqrt").through("pow_int", power).through("mul", wide(multiple).ends)
    found.in_pi = (multiple, power) if bits(multiple) < MAX_BITS else None
    return found


def bits(value: Rational) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def tidy(value: Rational) -> Value:
    """A whole number as an int, which is quicker, and a very long one as an interval."""
    if bits(value) > MAX_BITS:
        return wide(value)
    return value.numerator if value.denominator == 1 else value


def reciprocal(value: Value) -> Value:
    if type(value) in EXACT and value:
        return tidy(Fraction(value.denominator, value.numerator))
    if type(value) is not Interval or may_be_zero(value):
        raise UnsureError
    return wide(1).through("div", value.ends)


def power(base: Value, exponent: int) -> Value:
    """For an exponent that is positive."""
    if type(base) in EXACT and (exponent * bits(base) <= MAX_BITS or base in (-1, 0, 1)):
        return base**exponent
    if exponent > 10**6:
        raise UnsureError
    return wide(base).through("pow_int", exponent)


def root(value: Value, degree: int) -> Value:
    """For a value that is not negative."""
    if type(value) not in REAL:
        raise UnsureError
    if type(value) in EXACT and bits(value) < 1000:
        guess = Fraction(*(round(part ** (1 / degree)) for part in (value.numerator, value.denominator)))
        if guess**degree == value:
            return tidy(guess)
    if degree == 2:
        return wide(value).through("sqrt")
    if may_be_zero(value):
        raise UnsureError
    return (wide(value).through("log") * Fraction(1, degree)).through("exp")


def sign(value: Value) -> int:
    if type(value) in EXACT:
        return (value.numerator > 0) - (value.numerator < 0)
    if type(value) is not Interval or len(value.signs) > 1:
        raise UnsureError
    return value.signs[0]


def may_be_zero(value: Value) -> bool:
    """Whether it is an interval that holds 0."""
    return type(value) is Interval and 0 in value.signs


def bounds(value: Value) -> tuple[Fraction, Fraction]:
    """Fractions on either side of the value."""
    if type(value) in EXACT:
        return Fraction(value), Fraction(value)
    if type(value) is not Interval or not value.is_below(2000):
        raise UnsureError
    low, high = (mp().to_int(mp().mpf_shift(end, PRECISION)) for end in value.ends)
    return Fraction(low - 1, 2**PRECISION), Fraction(high + 1, 2**PRECISION)


def middle(value: Value) -> Fraction:
    return Fraction(value) if type(value) in EXACT else sum(bounds(value), Fraction()) / 2
