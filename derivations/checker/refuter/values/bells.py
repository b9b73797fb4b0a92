"""Values that depend on one real number u, in the ways whose integrals over u are known.

Those are sums of terms c·u^k·exp(a quadratic in u): a Gaussian's density, times powers and exponentials.
An indicator or an absolute value is one of them only on each side of its corner. So the line is taken one
`Stretch` at a time, from the left, and asking for a sign ends the stretch where that sign would change.

In an integral inside another, the constants may themselves be bells of the outer variable.
"""

from collections.abc import Iterable, Mapping
from itertools import count, product
from operator import add
from typing import NamedTuple

from derivations.checker.refuter.values import numbers as n
from derivations.checker.refuter.values.numbers import UnsureError, Value
from derivations.checker.refuter.values.polynomials import Polynomial

MAX_PRODUCTS = 400
Quadratic = tuple[Value, ...]  # the multiples of 1, u and u²
FLAT: Quadratic = (0, 0, 0)
_depths = count()


class Stretch:
    """The u between `low` and `high`. An end that is None is infinite. A later one is further in."""

    def __init__(self, low: Value | None, high: Value | None) -> None:
        self.low, self.high, self.depth = low, high, next(_depths)

    def variable(self) -> "Bells":
        return Bells(self, {Shape(1, FLAT): 1})

    def reads(self, value: Value) -> bool:
        """Whether the value is bells of this variable, or a constant to it."""
        if type(value) is Bells:
            return value.stretch.depth <= self.depth
        return type(value) in (*n.REAL, Polynomial)

    def side_of(self, root: Value) -> int:
        """The sign of u - root, once the stretch has been shortened so that it has only one."""
        if self.low is not None and n.sign(self.low - root) >= 0:
            return 1
        if self.high is None or n.sign(self.high - root) > 0:
            self.high = root
        return -1


class Shape(NamedTuple):
    """u^power · exp(exponent)."""

    power: int
    exponent: Quadratic

    def times(self, other: "Shape") -> "Shape":
        return Shape(self.power + other.power, tuple(map(add, self.exponent, other.exponent)))


CONSTANT = Shape(0, FLAT)


class Bells(n.Subtracts):
    """A sum of multiples of shapes. It is never a constant: that is a plain number."""

    __slots__ = ("stretch", "terms")

    def __init__(self, stretch: Stretch, terms: Mapping[Shape, Value]) -> None:
        self.stretch, self.terms = stretch, terms

    def __add__(self, other: Value) -> Value:
        if not self.stretch.reads(other):
            return other.__add__(self) if type(other) is Bells else NotImplemented
        return self.collect([*self.terms.items(), *terms_on(self.stretch, other).items()])

    def __mul__(self, other: Value) -> Value:
        if not self.stretch.reads(other):
            return other.__mul__(self) if type(other) is Bells else NotImplemented
        theirs = terms_on(self.stretch, other)
        if len(self.terms) * len(theirs) > MAX_PRODUCTS:
            raise UnsureError
        pairs = product(self.terms.items(), theirs.items())
        return self.collect((first.times(second), a * b) for (first, a), (second, b) in pairs)

    __radd__, __rmul__ = __add__, __mul__

    def collect(self, terms: Iterable[tuple[Shape, Value]]) -> Value:
        totals: dict[Shape, Value] = {}
        for shape, multiple in terms:
            totals[shape] = totals.get(shape, 0) + multiple
        kept = {shape: total for shape, total in totals.items() if not n.is_zero(total)}
        return Bells(self.stretch, kept) if kept.keys() - {CONSTANT} else kept.get(CONSTANT, 0)

    def as_quadratic(self) -> Quadratic:
        shapes = [Shape(power, FLAT) for power in range(3)]
        if self.terms.keys() - shapes:
            raise UnsureError
        return tuple(self.terms.get(shape, 0) for shape in shapes)

    def as_exponential(self) -> tuple[Value, Value]:
        """The c and the q of c·exp(q)."""
        (shape, multiple), *others = self.terms.items()
        if others or shape.power:
            raise UnsureError
        return multiple, self.collect((Shape(power, FLAT), c) for power, c in enumerate(shape.exponent))

    def exp(self) -> "Bells":
        c, b, a = self.as_quadratic()
        return Bells(
            self.stretch, {Shape(0, (0, b, a)): c.exp()} if type(c) is Bells else {Shape(0, (c, b, a)): 1}
        )

    def sign(self) -> int:
        """Of a multiple of an exponential, or of a straight line."""
        if any(shape.exponent != FLAT for shape in self.terms):
            multiple, _ = self.as_exponential()
            return multiple.sign() if type(multiple) is Bells else n.sign(multiple)
        height, slope, bend = self.as_quadratic()
        if not n.is_zero(bend):
            raise UnsureError
        return n.sign(slope) * self.stretch.side_of(-height * n.reciprocal(slope))


def terms_on(stretch: Stretch, value: Value) -> Mapping[Shape, Value]:
    if not stretch.reads(value):
        raise UnsureError
    if type(value) is Bells and value.stretch is stretch:
        return value.terms
    return {} if n.is_zero(value) else {CONSTANT: value}
