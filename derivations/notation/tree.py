"""The tree that the prover and the refuter share: expressions whose values are numbers.

Vectors and matrices are lowered to indexed sums before they get here. `Lambda` is the only node
that binds names, so `substitute` is the only place where a name could be captured.
Building a node never simplifies it: `a / a` stays as it was written.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, Self, dataclass_transform

from derivations.notation.errors import MAX_DEPTH, MAX_SIZE, LimitError

Rational = int | Fraction
Axis = tuple["Expr", "Expr"]  # the first and last values of an index
NO_NAMES = frozenset[str]()


class Expr:
    """An immutable node, which knows its `parts` and the names that are `free` in it."""

    fields: tuple[Any, ...]
    parts: tuple["Expr", ...]
    free: frozenset[str]
    size: int
    depth: int
    digest: int
    set_fields: Callable[..., None]

    def __new__(cls, *given: Any, **named: Any) -> Self:
        self = super().__new__(cls)
        self.set_fields(*given, **named)
        return self

    def __post_init__(self) -> None:
        fields = tuple(vars(self).values())
        parts: tuple[Expr, ...] = ()
        for field in fields:
            if isinstance(field, Expr):
                parts += (field,)
            elif holds_nodes(field):
                parts += field
        free, size, depth = NO_NAMES, 1, 1
        for part in parts:
            size += part.size
            if part.depth >= depth:
                depth = part.depth + 1
            if not part.free <= free:  # sets are large, so a node shares that of a part where it can
                free = part.free if free <= part.free else free | part.free
        if size > MAX_SIZE or depth > MAX_DEPTH:
            raise LimitError(f"an expression passes the limit of {MAX_SIZE:,} nodes or {MAX_DEPTH} levels")
        if isinstance(self, (Symbol, Applied)):
            free |= {self.name}
        elif isinstance(self, Lambda):
            free = free.difference(self.names)
        digest = hash((type(self), fields))
        vars(self).update(fields=fields, parts=parts, free=free, size=size, depth=depth, digest=digest)

    def __hash__(self) -> int:
        return self.digest

    def __eq__(self, other: Any) -> bool:
        return self is other or (
            type(other) is type(self) and self.digest == other.digest and self.fields == other.fields
        )

    def map(self, change: Callable[["Expr"], "Expr"]) -> Self:
        """The same node over changed parts."""
        fields = [
            change(each)
            if isinstance(each, Expr)
            else tuple(map(change, each))
            if holds_nodes(each)
            else each
            for each in self.fields
        ]
        return type(self)(*fields)

    def __add__(self, other: "Expr | Rational") -> "Expr":
        return Add((self, lift(other)))

    def __sub__(self, other: "Expr | Rational") -> "Expr":
        return Add((self, -lift(other)))

    def __neg__(self) -> "Expr":
        return Mul((MINUS_ONE, self))

    def __mul__(self, other: "Expr | Rational") -> "Expr":
        return Mul((self, lift(other)))

    def __truediv__(self, other: "Expr | Rational") -> "Expr":
        return Mul((self, lift(other) ** -1))

    def __pow__(self, other: "Expr | Rational") -> "Expr":
        return Power(self, lift(other))


def holds_nodes(field: Any) -> bool:
    return type(field) is tuple and bool(field) and isinstance(field[0], Expr)


# Equal nodes are usually one object, which makes them quick to build and to compare.
# A metaclass could see to that too, but it would slow every `isinstance` and `match`.
shared = lru_cache(maxsize=30_000, typed=True)(Expr.__new__)


@dataclass_transform(frozen_default=True, eq_default=False)
def node(cls: Any) -> Any:
    """A dataclass whose fields are set once, by `Expr.__new__`, and not again each time that it is shared."""
    cls.__new__ = staticmethod(shared)
    cls.set_fields = dataclass(frozen=True, eq=False)(cls).__init__
    del cls.__init__
    return cls


@node
class Lambda(Expr):
    """A body with bound names. Calling it substitutes for them."""

    names: tuple[str, ...]
    body: Expr

    @lru_cache(maxsize=10_000)  # noqa: B019
    def __call__(self, *values: Expr) -> Expr:
        return substitute(self.body, dict(zip(self.names, values, strict=True)))


@node
class Number(Expr):
    value: Rational


@node
class Pi(Expr):
    pass


@node
class Symbol(Expr):
    """A variable, an index, or an entry of an array."""

    name: str
    indices: tuple[Expr, ...] = ()
    integer: bool = False


@node
class Within(Expr):
    """The body's value, defined only where low <= index <= high."""

    index: Expr
    low: Expr
    high: Expr
    body: Expr


@node
class Add(Expr):
    terms: tuple[Expr, ...]


@node
class Mul(Expr):
    factors: tuple[Expr, ...]


@node
class Power(Expr):
    base: Expr
    exponent: Expr


@node
class Root(Expr):
    body: Expr
    degree: int = 2


@node
class Elementary(Expr):
    """A function of one number. Whatever reads the tree has a table with a row for each subclass."""

    body: Expr


class Exp(Elementary): ...


class Log(Elementary): ...


class Abs(Elementary): ...


class Sin(Elementary): ...


class Cos(Elementary): ...


@node
class Max(Expr):
    left: Expr
    right: Expr


@node
class Factorial(Expr):
    body: Expr


@node
class Delta(Expr):
    """Kronecker's delta: 1 where the two indices are equal, and 0 elsewhere."""

    left: Expr
    right: Expr


@node
class Indicator(Expr):
    """1 where the relation (= ≠ < ≤ > ≥) holds, and 0 where it does not. Both sides must be defined."""

    left: Expr
    relation: str
    right: Expr


@node
class Cases(Expr):
    """The value whose condition is 1. Each condition is defined, and is 0 or 1: an indicator, for instance.

    A value need be defined only under its own condition. Where no condition is 1, or two are and their
    values differ, the whole is undefined.
    """

    conditions: tuple[Expr, ...]
    values: tuple[Expr, ...]


@node
class Sum(Expr):
    low: Expr
    high: Expr
    term: Lambda


@node
class Product(Expr):
    low: Expr
    high: Expr
    term: Lambda


@node
class Greatest(Expr):
    """The greatest of the terms, defined only if there is one."""

    low: Expr
    high: Expr
    term: Lambda


@node
class Expectation(Expr):
    """The mean of the term, which is a function of the outcome and must be defined at each one.

    Its limits are always `OUTCOMES`. They let an outcome be bound as any index is, and say nothing else:
    the space need not be finite.
    """

    low: Expr
    high: Expr
    term: Lambda


@node
class Conditional(Expr):
    """The mean of the term, given that each function in `given` has the value that it has at `outcome`.

    The value of one is a number, or a Lambda that stands for all the entries of a variable: see `leading`.
    Where outcomes have no chance, this is fixed only up to a set of them with probability 0.
    """

    low: Expr
    high: Expr
    term: Lambda
    given: tuple[Lambda, ...]
    outcome: Expr

    @property
    def observed(self) -> tuple[Expr, ...]:
        return tuple(each(self.outcome) for each in self.given)


@node
class Series(Expr):
    """A sum from `low` to infinity."""

    low: Expr
    term: Lambda


@node
class Integral(Expr):
    """From `low` to `high`, which are infinite if None. With an `axis`, over all the columns that have it.

    The term must be defined everywhere between the limits.
    """

    term: Lambda
    low: Expr | None = None
    high: Expr | None = None
    axis: tuple[Expr, ...] = ()

    def at(self, variable: Symbol) -> Expr:
        """The term, where the number or the column has the name of this variable."""
        index = Symbol("#i", (), True)
        return self.term(Lambda((index.name,), Symbol(variable.name, (index,))) if self.axis else variable)


@node
class Determinant(Expr):
    """Of the matrix whose `entry` has both of its indices in low..high."""

    low: Expr
    high: Expr
    entry: Lambda


@node
class Inverse(Expr):
    """One entry of the inverse of such a matrix."""

    low: Expr
    high: Expr
    entry: Lambda
    row: Expr
    column: Expr


@node
class LeastEigenvalue(Expr):
    """The least value of v^T A v over unit vectors v. A symmetric A is positive definite if it is above 0."""

    low: Expr
    high: Expr
    entry: Lambda


@node
class Applied(Expr):
    """A declared function, or one of its partial derivatives, at the column `argument` over low..high.

    `component` holds the index of the output, if that is a column. `slopes` holds, for each derivative
    taken, the index of the input that it is by. A function of one number has the range 1..1.
    """

    name: str
    component: tuple[Expr, ...]
    slopes: tuple[Expr, ...]
    low: Expr
    high: Expr
    argument: Lambda


@node
class Derivative(Expr):
    """The partial derivative of a function of one array, along one component, at a point.

    The variable is bound, so no hypothesis about the point can reach it.
    """

    function: Lambda
    component: tuple[Expr, ...]
    point: Lambda


ZERO, ONE, MINUS_ONE = Number(0), Number(1), Number(-1)
OUTCOMES: Axis = (ONE, Symbol("Ω", (), True))  # the first `random` line declares Ω, as a size


def lift(value: Expr | Rational) -> Expr:
    return value if isinstance(value, Expr) else Number(value)


_serial = count()


def fresh(name: str) -> str:
    """A name that was never used before. What precedes the # is only for display."""
    return f"{name.partition('#')[0]}#{next(_serial)}"


def substitute(expr: Expr, values: Mapping[str, Expr]) -> Expr:
    """Replace free names, all at once. An array is replaced by a Lambda over its indices."""
    if expr.free.isdisjoint(values):
        return expr
    if isinstance(expr, Lambda):
        values = {name: value for name, value in values.items() if name in expr.free}
        captured = [name for name in expr.names if any(name in value.free for value in values.values())]
        renamed = {name: fresh(name) for name in captured}
        names = tuple(renamed.get(name, name) for name in expr.names)
        return Lambda(names, substitute(rename(expr.body, renamed), values))
    if expr.parts:
        expr = expr.map(lambda part: substitute(part, values))
    if isinstance(expr, Symbol) and expr.name in values:
        value = values[expr.name]
        return value(*expr.indices) if isinstance(value, Lambda) else value
    return expr


def substitute_axes(axes: tuple[Axis, ...], values: Mapping[str, Expr]) -> tuple[Axis, ...]:
    return tuple((substitute(low, values), substitute(high, values)) for low, high in axes)


def rename(expr: Expr, names: Mapping[str, str]) -> Expr:
    """Change free names to fresh ones."""
    if expr.free.isdisjoint(names):
        return expr
    names = {old: new for old, new in names.items() if old in expr.free}
    expr = expr.map(lambda part: rename(part, names))
    if isinstance(expr, Symbol | Applied) and expr.name in names:
        return replace(expr, name=names[expr.name])
    return expr


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, parents first."""
    stack = [expr]
    while stack:
        yield (top := stack.pop())
        stack += reversed(top.parts)


def holding(name: str, expr: Expr) -> Iterator[Expr]:
    """Every node in which the name is free, parents first."""
    if name in expr.free:
        yield expr
        for part in expr.parts:
            yield from holding(name, part)


def is_presumed(whole: Integral) -> bool:
    """Whether it holds a declared function of its variable, so that a result takes it to exist."""
    return any(isinstance(each, Applied) for each in holding(whole.term.names[0], whole.term.body))


@lru_cache(maxsize=1024)
def presumes(expr: Expr) -> bool:
    return any(isinstance(each, Integral) and is_presumed(each) for each in walk(expr))


def entries_of(name: str, expr: Expr) -> list[Symbol]:
    return [each for each in walk(expr) if isinstance(each, Symbol) and each.name == name]


def leading(array: Expr) -> tuple[str, tuple[Expr, ...]] | None:
    """The name and the first indices, if the array is a variable whose other indices take every value."""
    match array:
        case Lambda(names, Symbol(name, indices)) if names:
            first, last = indices[: -len(names)], indices[-len(names) :]
            is_fixed = all(each.free.isdisjoint(names) for each in first)
            if is_fixed and last == tuple(Symbol(each, (), True) for each in names):
                return name, first
    return None


def is_integer(expr: Expr) -> bool:
    """Whether its form alone shows that the value is a whole number."""
    match expr:
        case Number(value):
            return value.denominator == 1
        case Symbol(integer=integer):
            return integer
        case Power(base, Number(exponent)):
            return exponent >= 0 and exponent.denominator == 1 and is_integer(base)
        case Add() | Mul() | Abs() | Max() | Sum() | Product() | Greatest() | Lambda() | Within():
            return all(map(is_integer, expr.parts))
        case Cases(_, values):
            return all(map(is_integer, values))
    return isinstance(expr, Delta | Indicator | Factorial)
