"""The value of an expression at a point, straight from the definitions.

A value is exact or enclosed. What has no value raises `UndefinedError`, and what cannot be told raises
`UnsureError`. A point maps each entry (name, indices) to a number. Three things are held otherwise:

- An array too long to list has one value for all of its entries, at (name, ()).
- A function has, at (name, ()), a Lambda over its argument, which is an array, and its output's index.
- Random variables are laid out by a `chance.Space`.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from math import factorial, prod
from typing import Any

from derivations.checker.refuter.chance import DRAWS, OUT_OF_RANGE, SPACE, Cell, Draws, Outcome, Space
from derivations.checker.refuter.means import mean
from derivations.checker.refuter.patterns import (
    is_sum_of_squares,
    listing,
    moves_an_integrand,
    subscripted,
    uses,
)
from derivations.checker.refuter.values import duals, integrals, matrices
from derivations.checker.refuter.values.arithmetic import ELEMENTARY, Arithmetic
from derivations.checker.refuter.values.numbers import (
    EXACT,
    UndefinedError,
    UnsureError,
    Value,
    times_root_pi,
)
from derivations.checker.refuter.values.polynomials import Polynomial
from derivations.notation import tree as t
from derivations.notation.errors import Budget

Point = dict[Cell, Any]
Entries = Callable[[tuple[int, ...]], Value]
Bound = Mapping[str, Any]  # an index's value, or the `Entries` of a variable that is bound
MAX_DIMENSIONS = 4  # of an integral
ROOT_PI = t.Root(t.Pi())
LONG = 20  # terms, past which it pays to ask whether they are all alike


class Evaluator(Arithmetic):
    def __init__(self, point: Point, budget: Budget) -> None:
        super().__init__(budget)
        self.point = point
        self.space: Space | None = point.get(SPACE)
        self.read: dict[Cell, None] = {}
        self.memo: dict[Any, Any] = {}

    def value(self, expr: t.Expr, bound: Bound) -> Value:
        self.budget.spend(expr.size)
        return RULES[type(expr)](self, expr, bound)

    def part(self, expr: t.Expr, bound: Bound) -> Value:
        """The value of what has been paid for already, as part of a larger expression."""
        return RULES[type(expr)](self, expr, bound)

    def whole(self, expr: t.Expr, bound: Bound) -> Any:
        """The value of an index: an int, or an `Outcome`."""
        if isinstance(expr, t.Symbol) and type(value := bound.get(expr.name)) is int:  # as most indices are
            return value
        value = RULES[type(expr)](self, expr, bound)
        if type(value) is int or type(value) is Outcome:
            return value
        if type(value) not in EXACT or value.denominator != 1:
            raise UnsureError
        return int(value)

    def span(self, low: t.Expr, high: t.Expr, bound: Bound, cost: int = 1) -> range:
        first, last = self.whole(low, bound), self.whole(high, bound)
        self.budget.spend(cost * max(0, last - first + 1))
        return range(first, last + 1)

    def ends_if_alike(
        self, exprs: Sequence[t.Expr], name: str, low: t.Expr, high: t.Expr, bound: Bound
    ) -> tuple[int, int] | None:
        """The ends of a long range, if its index only picks from arrays whose entries are all one value."""
        first, last = self.whole(low, bound), self.whole(high, bound)
        if last - first < LONG:
            return None
        for arrays in (subscripted(expr, name) for expr in exprs):
            if arrays is None or any((each, ()) not in self.point or each in bound for each in arrays):
                return None
        return first, last

    def remembered(self, expr: t.Expr, bound: Bound, compute: Callable[[Any, Bound], Any]) -> Any:
        """A sum inside another, or a matrix, is found once for each value of the indices in it."""
        question = (compute, expr, *map(bound.get, expr.free))
        if question not in self.memo:
            self.memo[question] = compute(expr, bound)
        return self.memo[question]

    # Variables and functions

    def entry(self, cell: Cell) -> Value:
        if cell not in self.point:
            cell = (cell[0], ())
            if cell not in self.point:
                raise UndefinedError(OUT_OF_RANGE)
        self.read[cell] = None
        return self.point[cell]

    def symbol(self, expr: t.Symbol, bound: Bound) -> Value:
        name = expr.name
        if not expr.indices:
            if name not in bound:
                return self.entry((name, ()))
            value = bound[name]
            return value(()) if callable(value) else value
        indices = tuple([self.whole(index, bound) for index in expr.indices])
        if name in bound:
            return bound[name](indices)
        if self.space and name in self.space.dice_of:
            return self.space.value((name, indices[1:]), indices[0], self.entry)
        return self.entry((name, indices))

    def within(self, expr: t.Within, bound: Bound) -> Value:
        index = self.whole(expr.index, bound)
        if type(index) is int and not self.whole(expr.low, bound) <= index <= self.whole(expr.high, bound):
            raise UndefinedError(OUT_OF_RANGE)
        return self.part(expr.body, bound)

    def applied(self, expr: t.Applied, bound: Bound) -> Value:
        formula, inputs = self.point[expr.name, ()], self.span(expr.low, expr.high, bound)
        output = self.whole(expr.component[0], bound) if expr.component else 1
        slopes = [self.whole(index, bound) for index in expr.slopes]
        if any(index not in inputs for index in slopes):
            raise UndefinedError(OUT_OF_RANGE)

        def at(column: dict[tuple[int, ...], Value], slopes: list[int]) -> Value:
            def entries(indices: tuple[int, ...]) -> Value:
                if indices not in column:  # the search for a proof has supposed another size
                    raise UnsureError
                return column[indices]

            if not slopes:
                return self.value(formula.body, dict(zip(formula.names, (entries, output), strict=True)))
            cell = (slopes[0],)
            return duals.derivative(lambda by: at(column | {cell: column[cell] + by}, slopes[1:]))

        (name,), body = expr.argument.names, expr.argument.body
        return at({(index,): self.value(body, {**bound, name: index}) for index in inputs}, slopes)

    def derivative(self, expr: t.Derivative, bound: Bound) -> Value:
        if moves_an_integrand(expr.function):
            raise UnsureError  # the derivative may not pass under it
        component = tuple(self.whole(index, bound) for index in expr.component)
        centre: dict[tuple[int, ...], Value] = {}

        def moved(by: Value) -> Value:
            def entries(indices: tuple[int, ...]) -> Value:
                if indices not in centre:
                    named = dict(zip(expr.point.names, indices, strict=True))
                    centre[indices] = self.value(expr.point.body, {**bound, **named})
                return centre[indices] + by if indices == component else centre[indices]

            return self.value(expr.function.body, {**bound, expr.function.names[0]: entries})

        return duals.derivative(moved)

    # Sums and their like

    def add(self, expr: t.Add, bound: Bound) -> Value:
        if len(expr.terms) > 3 and (listed := listing(expr)):
            entries = [self.remembered(each, bound, self.part) for each in listed.entries]  # all must exist
            return dict(enumerate(entries, 1)).get(self.whole(listed.position, bound), 0)
        values = [RULES[type(term)](self, term, bound) for term in expr.terms]
        return self.kept(sum(values[1:], values[0])) if values else 0

    def multiply(self, expr: t.Mul, bound: Bound) -> Value:
        total: Value = 1
        for factor in expr.factors:
            value = RULES[type(factor)](self, factor, bound)
            total = value if type(total) is int and total == 1 else value * total
        return self.kept(total)

    def raised(self, expr: t.Power, bound: Bound) -> Value:
        base, exponent = expr.base, self.part(expr.exponent, bound)
        if type(exponent) is not int:
            return self.power(self.part(base, bound), exponent)
        if isinstance(base, t.Root) and base.degree == 2:
            if base == ROOT_PI and abs(exponent) <= MAX_DIMENSIONS:
                return times_root_pi(1, exponent)
            if exponent % 2 == 0 and is_sum_of_squares(base.body):  # so the square of a norm stays exact
                base, exponent = base.body, exponent // 2
        return self.whole_power(self.part(base, bound), exponent)

    def rooted(self, expr: t.Root, bound: Bound) -> Value:
        value = self.part(expr.body, bound)
        if type(value) is Polynomial and is_sum_of_squares(expr.body):  # it cannot be negative
            return self.root_of(value, expr.degree)
        return self.root(value, expr.degree)

    def terms(self, expr: t.Sum | t.Product | t.Greatest, bound: Bound) -> list[tuple[Value, int]]:
        """Each term's value, and how often it occurs."""
        (name,), body = expr.term.names, expr.term.body
        if ends := self.ends_if_alike([body], name, expr.low, expr.high, bound):
            first, _ = (self.value(body, {**bound, name: end}) for end in ends)  # each must be in range
            return [(first, ends[1] - ends[0] + 1)]
        rule, indices = RULES[type(body)], self.span(expr.low, expr.high, bound, body.size)
        return [(rule(self, body, {**bound, name: index}), 1) for index in indices]

    def sum(self, expr: t.Sum, bound: Bound) -> Value:
        total = 0
        for term, times in self.terms(expr, bound):
            total = self.kept((term if times == 1 else term * times) + total)
        return total

    def product(self, expr: t.Product, bound: Bound) -> Value:
        total = 1
        for term, times in self.terms(expr, bound):
            total = self.kept(self.whole_power(term, times) * total)
        return total

    def greatest(self, expr: t.Greatest, bound: Bound) -> Value:
        if not (terms := self.terms(expr, bound)):
            raise UndefinedError("it takes the greatest or least of no terms")
        return reduce(self.larger, (term for term, _ in terms))

    def series(self, expr: t.Series, bound: Bound) -> Value:
        raise UnsureError

    def integral(self, expr: t.Integral, bound: Bound) -> Value:
        (name,), body = expr.term.names, expr.term.body
        if not expr.axis:
            low, high = (limit and self.part(limit, bound) for limit in (expr.low, expr.high))
            return integrals.integral(lambda u: self.value(body, {**bound, name: u}), self, low, high)
        indices = [(index,) for index in self.span(expr.axis[0], expr.axis[1], bound)]
        if len(indices) > MAX_DIMENSIONS:
            raise UnsureError

        def height(column: list[Value]) -> Value:
            return self.value(body, {**bound, name: dict(zip(indices, column, strict=True)).__getitem__})

        return integrals.over_space(height, len(indices), self)

    def factorial(self, expr: t.Factorial, bound: Bound) -> Value:
        if (count := self.whole(expr.body, bound)) < 0:
            raise UndefinedError("it takes the factorial of a negative number")
        if count > 1000:
            raise UnsureError
        return factorial(count)

    def branches(self, expr: t.Cases, bound: Bound) -> Value:
        pairs = zip(expr.conditions, expr.values, strict=True)
        chosen = dict.fromkeys(value for condition, value in pairs if self.sign(self.part(condition, bound)))
        if not chosen:
            raise UndefinedError("none of the cases applies")
        first, *others = (self.part(each, bound) for each in chosen)
        for other in others:
            self.require(other - first, "=", "two cases apply, and their values differ")
        return first

    # Matrices

    def matrix(self, expr: t.Determinant | t.LeastEigenvalue, bound: Bound) -> matrices.Matrix:
        (i, k), indices = expr.entry.names, self.span(expr.low, expr.high, bound)
        self.budget.spend(len(indices) ** 2 * min(expr.entry.size, 60))
        return [[self.part(expr.entry.body, {**bound, i: a, k: b}) for b in indices] for a in indices]

    def expansion(self, expr: t.Determinant | t.Inverse, bound: Bound) -> matrices.Expansion:
        """One serves for a determinant, and for each entry of the inverse."""
        return self.remembered(t.Determinant(expr.low, expr.high, expr.entry), bound, self.expand)

    def expand(self, expr: t.Determinant, bound: Bound) -> matrices.Expansion:
        return matrices.expand(self.matrix(expr, bound), self)

    def inverse(self, expr: t.Inverse, bound: Bound) -> Value:
        (*_, determinant), adjugate = self.expansion(expr, bound)
        first = self.whole(expr.low, bound)
        row, column = self.whole(expr.row, bound) - first, self.whole(expr.column, bound) - first
        if not 0 <= min(row, column) <= max(row, column) < len(adjugate):
            raise UndefinedError(OUT_OF_RANGE)
        self.require(determinant, "≠", "the matrix is singular")
        return self.kept(adjugate[row][column] * self.reciprocal(determinant))

    def least_eigenvalue(self, expr: t.LeastEigenvalue, bound: Bound) -> Value:
        return matrices.least_eigenvalue(self.matrix(expr, bound), self)

    # Chance

    def dice(self, space: Space, expr: t.Expr, outcome: str, bound: Bound) -> list[int]:
        """All the dice on which the expression may depend."""
        found, dice = uses(expr, outcome), set[int]()
        if found is None or any(name not in space.dice_of for name, _ in found):
            return list(range(len(space.faces)))
        for name, indices in found:
            own: Any = space.dice_of[name]
            if indices is not None:
                with suppress(UndefinedError, KeyError):
                    own = space.dice[name, tuple(self.whole(index, bound) for index in indices)]
            dice.update(own)
        return sorted(dice)

    def draws(self) -> Sequence[Draws]:
        """The values of the Gaussians at which to try a claim."""
        return DRAWS

    def expectation(self, expr: t.Expectation, bound: Bound) -> Value:
        (name,), body = expr.term.names, expr.term.body

        def term(outcome: int | Outcome) -> Value:
            return self.value(body, {**bound, name: outcome})

        if not self.space:
            raise UnsureError
        return self.kept(mean(term, self.space, self.dice(self.space, body, name, bound), self.entry, self))

    def conditional(self, expr: t.Conditional, bound: Bound) -> Value:
        """The mean over the outcomes at which what is given has the same values, if those have a chance."""
        space, at = self.space, t.Symbol(t.fresh(""), (), True)
        if not space or any(name in each.free for name, _ in space.normals for each in expr.given):
            raise UnsureError
        term, given = expr.term(at), [each(at) for each in expr.given]
        entries = [entry for each in given for entry in self.entries(space, each, bound)]

        def observed(outcome: int | Outcome) -> list[Value]:
            return [self.value(each, {**bound, at.name: outcome}) for each in entries]

        def is_alike(outcome: int | Outcome) -> Value:
            pairs = zip(observed(outcome), here, strict=True)
            return prod(self.bracket(a - b, "=") for a, b in pairs if a is not b)

        def weighted(outcome: int | Outcome) -> Value:
            return self.value(term, {**bound, at.name: outcome}) * is_alike(outcome)

        here = observed(self.whole(expr.outcome, bound))
        cell = here if all(type(each) in EXACT for each in here) else [object()]
        question = (expr.term, expr.given, *map(bound.get, t.Add((expr.term, *expr.given)).free), *cell)
        if question not in self.memo:
            dice = self.dice(space, t.Add((term, *entries)), at.name, bound)
            total, chance = (mean(each, space, dice, self.entry, self) for each in (weighted, is_alike))
            self.memo[question] = self.kept(total * self.reciprocal(chance))
        return self.memo[question]

    def entries(self, space: Space, given: t.Expr, bound: Bound) -> list[t.Expr]:
        """The numbers that make up something given."""
        if not isinstance(given, t.Lambda):
            return [given]
        name, leading = t.leading(given) or ("", ())
        if (
            name not in space.dice_of
            or name in bound
            or any(leading[0].free & each.free for each in leading[1:])
        ):
            raise UnsureError
        first = tuple(self.whole(index, bound) for index in leading[1:])
        own = (indices for each, indices in space.dice if each == name and indices[: len(first)] == first)
        return [given(*map(t.Number, indices[len(first) :])) for indices in own]


Rule = Callable[[Evaluator, Any, Bound], Value]
RULES: dict[type[t.Expr], Rule] = {
    t.Number: lambda self, e, bound: e.value,
    t.Pi: lambda self, e, bound: self.pi(),
    t.Symbol: Evaluator.symbol,
    t.Within: Evaluator.within,
    t.Add: Evaluator.add,
    t.Mul: Evaluator.multiply,
    t.Power: Evaluator.raised,
    t.Root: Evaluator.rooted,
    **dict.fromkeys(ELEMENTARY, lambda self, e, bound: self.apply(type(e), self.part(e.body, bound))),
    t.Max: lambda self, e, bound: self.larger(self.part(e.left, bound), self.part(e.right, bound)),
    t.Factorial: Evaluator.factorial,
    t.Delta: lambda self, e, bound: int(self.whole(e.left, bound) == self.whole(e.right, bound)),
    t.Indicator: lambda self, e, bound: self.bracket(
        self.part(e.left, bound) - self.part(e.right, bound), e.relation
    ),
    t.Cases: lambda self, e, bound: self.branches(e, bound),
    t.Sum: lambda self, e, bound: self.remembered(e, bound, self.sum),
    t.Product: Evaluator.product,
    t.Greatest: lambda self, e, bound: self.remembered(e, bound, self.greatest),
    t.Expectation: lambda self, e, bound: self.remembered(e, bound, self.expectation),
    t.Conditional: lambda self, e, bound: self.remembered(e, bound, self.conditional),
    t.Series: lambda self, e, bound: self.series(e, bound),
    t.Integral: lambda self, e, bound: self.remembered(e, bound, self.integral),
    t.Determinant: lambda self, e, bound: self.expansion(e, bound).minors[-1],
    t.Inverse: Evaluator.inverse,
    t.LeastEigenvalue: lambda self, e, bound: self.remembered(e, bound, self.least_eigenvalue),
    t.Applied: lambda self, e, bound: self.remembered(e, bound, self.applied),
    t.Derivative: lambda self, e, bound: self.remembered(e, bound, self.derivative),
}
