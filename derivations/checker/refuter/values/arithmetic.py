"""Everything but + and *, on each kind of value: signs, powers, and the table of elementary functions."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from derivations.checker.refuter.values import duals
from derivations.checker.refuter.values import numbers as n
from derivations.checker.refuter.values.bells import Bells
from derivations.checker.refuter.values.duals import Dual
from derivations.checker.refuter.values.numbers import (
    ACCEPTED,
    EXACT,
    Interval,
    UndefinedError,
    UnsureError,
    Value,
)
from derivations.checker.refuter.values.polynomials import Polynomial
from derivations.notation import tree as t
from derivations.notation.errors import MAX_BITS, Budget

ENCLOSING = 30  # steps of work for one irrational value
MAX_POWER = 60  # of a polynomial, or of bells


class Row(NamedTuple):
    """An elementary function.

    `facts` tells z3 what is true of its value y at x, and `pairs` how that compares with its value b at a.
    """

    name: str  # as mpmath's intervals have it
    exactly: Callable[[t.Rational], t.Rational | None]
    slope: Callable[["Arithmetic", Dual], Value]
    facts: str
    pairs: str = "true"
    needs_positive: bool = False
    most_bits: int | None = None  # in the size of an argument

    def where_defined(self, x: str, fact: str) -> str:
        return f"(or (<= {x} 0.0) {fact})" if self.needs_positive else fact


ELEMENTARY: dict[type[t.Elementary], Row] = {
    t.Exp: Row(
        "exp",
        {0: 1}.get,  # type: ignore[arg-type]
        lambda self, x: self.apply(t.Exp, x.value),
        "(and (> {y} 0) (or (= {x} 0) (> {y} (+ 1 {x}))) (= (< {x} 0) (< {y} 1)) (= (> {x} 0) (> {y} 1)))",
        "(and (ite (= {x} {a}) (= {y} {b})"
        " (and (> {y} (* {b} (+ 1 (- {x} {a})))) (> {b} (* {y} (+ 1 (- {a} {x}))))))"
        " (= (= {x} (- {a})) (= (* {y} {b}) 1)))",
        most_bits=40,
    ),
    t.Log: Row(
        "log",
        {1: 0}.get,  # type: ignore[arg-type]
        lambda self, x: self.reciprocal(x.value),
        "(and (or (= {x} 1) (< {y} (- {x} 1))) (= (> {x} 1) (> {y} 0)) (= (< {x} 1) (< {y} 0)))",
        "(or (<= {a} 0) (and (= (< {x} {a}) (< {y} {b})) (= (> {x} {a}) (> {y} {b}))"
        " (or (= {x} {a}) (< (* {a} (- {y} {b})) (- {x} {a}) (* {x} (- {y} {b}))))))",
        needs_positive=True,
    ),
    t.Sin: Row(
        "sin",
        {0: 0}.get,  # type: ignore[arg-type]
        lambda self, x: self.apply(t.Cos, x.value),
        "(<= (- 1) {y} 1)",
        most_bits=200,
    ),
    t.Cos: Row(
        "cos",
        {0: 1}.get,  # type: ignore[arg-type]
        lambda self, x: -self.apply(t.Sin, x.value),
        "(<= (- 1) {y} 1)",
        most_bits=200,
    ),
    t.Abs: Row(
        "abs",
        lambda x: max(x, -x),
        lambda self, x: 0 if n.is_zero(x.value) and n.is_zero(x.slope) else 2 * self.bracket(x, ">") - 1,
        "(= {y} (ite (< {x} 0) (- {x}) {x}))",
    ),
}


class Arithmetic:
    """The methods that end in `_of` take plain values. `formulas.py` widens them to polynomials."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def sign(self, x: Value) -> int:
        return x.sign() if type(x) is Bells else duals.sign(x)

    def pi(self) -> Value:
        return n.pi()

    def bracket(self, gap: Value, relation: str) -> Value:
        """1 if the gap has the relation to 0, and 0 if it has not."""
        if type(gap) is Interval and all(each in ACCEPTED[relation] for each in gap.signs):
            return 1
        return int(self.sign(gap) in ACCEPTED[relation])

    def require(self, value: Value, relation: str, otherwise: str) -> None:
        if not self.bracket(value, relation):
            raise UndefinedError(otherwise)

    def apply(self, function: type[t.Elementary], x: Value) -> Value:
        row = ELEMENTARY[function]
        if row.needs_positive:
            self.require(x, ">", f"it takes the {row.name} of a number that is not positive")
            if n.is_zero(duals.limit(x)):
                raise UnsureError  # defined after any step, but with no limit
        if isinstance(x, Dual):
            return x.chain(self.apply(function, x.value), row.slope(self, x))
        if type(x) is Bells:
            return self.apply_to_bells(function, x)
        if type(x) in EXACT and (value := row.exactly(x)) is not None:
            return value
        self.budget.spend(ENCLOSING)
        return self.function_of(row, x)

    def apply_to_bells(self, function: type[t.Elementary], x: Bells) -> Value:
        match function:
            case t.Exp:
                return x.exp()
            case t.Abs:
                return x * x.sign()
            case t.Log:
                multiple, exponent = x.as_exponential()
                return exponent + self.apply(t.Log, multiple)
        raise UnsureError

    def function_of(self, row: Row, x: Value) -> Value:
        if type(x) is Polynomial:
            raise UnsureError
        return image(row, n.wide(x).ends)

    def reciprocal(self, x: Value) -> Value:
        if isinstance(x, Dual):
            value = self.reciprocal(x.value)
            return x.chain(value, -(value * value))
        if type(x) is Bells:
            multiple, exponent = x.as_exponential()
            return self.apply(t.Exp, -exponent) * self.reciprocal(multiple)
        return self.reciprocal_of(x)

    def reciprocal_of(self, x: Value) -> Value:
        return n.reciprocal(x)

    def root(self, x: Value, degree: int) -> Value:
        try:
            self.require(x, "≥", "it takes the root of a negative number")
        except UndefinedError:
            if degree % 2:  # some books give -8 a cube root
                raise UnsureError from None
            raise
        if isinstance(x, duals.Bend) and degree == 2:
            return Dual(x.step, 0, self.root(x.bend, 2))
        if isinstance(x, Dual):
            value = self.root(x.value, degree)
            return x.chain(value, value * self.reciprocal(x.value) * Fraction(1, degree))
        self.budget.spend(ENCLOSING // 2)
        return self.root_of(x, degree)

    def root_of(self, x: Value, degree: int) -> Value:
        return n.root(x, degree)

    def whole_power(self, base: Value, exponent: int) -> Value:
        if exponent < 0:
            self.require(base, "≠", "it divides by 0")
            return self.whole_power(self.reciprocal(base), -exponent)
        if exponent < 2:
            return base if exponent else 1
        if isinstance(base, Dual):
            if exponent == 2:
                return base * base
            below = self.whole_power(base.value, exponent - 1)
            return base.chain(self.whole_power(base.value, exponent), exponent * below)
        if type(base) in n.REAL:
            return n.power(base, exponent)
        if exponent > MAX_POWER:
            raise UnsureError
        return self.kept(base * self.whole_power(base, exponent - 1))

    def power(self, base: Value, exponent: Value) -> Value:
        if type(exponent) in EXACT and exponent.denominator == 1:
            return self.whole_power(base, exponent.numerator)
        if n.is_zero(base):
            self.require(exponent, "≥", "it divides by 0")
            return self.bracket(exponent, "=")
        try:
            self.require(base, ">", "it raises a negative number to a power that is not whole")
        except UndefinedError:
            if self.sign(base) < 0 and takes_even_root(exponent):
                raise
            raise UnsureError from None
        if type(exponent) in EXACT and exponent.denominator < 10:
            return self.whole_power(self.root(base, exponent.denominator), exponent.numerator)
        return self.apply(t.Exp, exponent * self.apply(t.Log, base))

    def larger(self, a: Value, b: Value) -> Value:
        with suppress(UnsureError):
            return a if self.sign(a - b) >= 0 else b
        return (a + b + self.apply(t.Abs, a - b)) * Fraction(1, 2)

    def kept(self, value: Value) -> Value:
        """The same value, in a form that cannot grow without being paid for."""
        kind = type(value)
        if kind is int:
            return value if value.bit_length() < MAX_BITS else n.wide(value)
        if kind is Fraction:
            return n.tidy(value)
        if kind is Dual:
            return Dual(value.step, self.kept(value.value), self.kept(value.slope))
        self.budget.spend(len(value.terms) if kind in (Polynomial, Bells) else 3)
        return value


def takes_even_root(exponent: Value) -> bool:
    """Whether it is a fraction with an even denominator, or moves, and so passes through some."""
    if isinstance(exponent, Dual):
        return duals.sign(exponent - duals.limit(exponent)) != 0
    return type(exponent) in EXACT and exponent.denominator % 2 == 0


@lru_cache(maxsize=4096)
def image(row: Row, ends: object) -> Interval:
    x = Interval(ends)
    if row.most_bits and not x.is_below(row.most_bits):
        raise UnsureError
    return x.through(row.name)
