"""The normal form of each kind of node."""

from fractions import Fraction

from derivations.checker.kernel.calculus import expand
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.normal import (
    conditions,
    determinants,
    elementary,
    expectations,
    integrals,
    powers,
    sums,
)
from derivations.checker.kernel.normal.forms import Forms
from derivations.checker.kernel.polynomial import Poly, add, constant
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t
from derivations.notation.claims import Claim


class Normaliser(Forms):
    def rewrite(self, expr: t.Expr) -> Poly:
        match expr:
            case t.Number(value):
                return constant(value)
            case t.Pi():
                return self.opaque(expr)
            case t.Symbol():
                return self.settled(expr.map(self.simple))
            case t.Within(index, low, high, body):
                self.require(expr, index, "≥", low)
                self.require(expr, index, "≤", high)
                return self.normal(body)
            case t.Add(terms):
                return add(*map(self.normal, terms))
            case t.Mul(factors):
                product = constant(1)
                for factor in factors:
                    product = self.times(product, self.normal(factor))
                return product
            case t.Power(base, exponent):
                return powers.general_power(self, expr, base, self.normal(exponent))
            case t.Root(body, degree):
                self.require(expr, body, "≥")
                return powers.magnitude(self, body, Fraction(1, degree))
            case t.Elementary(body):
                return elementary.ROWS[type(expr)].form(self, body)
            case t.Max(left, right):
                return self.normal((left + right + t.Abs(left - right)) / 2)
            case t.Factorial(body) if t.is_integer(body):
                self.require(expr, body, "≥")
                return powers.factorial(self, self.simple(body))
            case t.Delta(left, right):
                return conditions.delta(self, left, right)
            case t.Indicator(left, relation, right):
                return conditions.indicator(self, Claim(left, relation, right))
            case t.Cases():
                return conditions.cases(self, expr)
            case t.Sum(low, high, term):
                return sums.total(self, self.whole(low), self.whole(high), term, self.cuts)
            case t.Product(low, high, term):
                return sums.product(self, self.whole(low), self.whole(high), term, self.cuts)
            case t.Determinant() | t.Inverse() | t.LeastEigenvalue():
                return determinants.of_square(self, expr)
            case t.Derivative():
                return self.normal(expand(expr))
            case t.Series():
                return sums.infinite(self, expr)
            case t.Integral():
                return integrals.integral(self, expr)
            case t.Greatest():
                return sums.greatest(self, expr)
            case t.Expectation() | t.Conditional():
                return expectations.expectation(self, expr)
            case t.Applied():
                return self.applied(expr)
        raise UndefinedError(expr)

    def applied(self, expr: t.Applied) -> Poly:
        """A function's value is an atom. It is smooth, so the order of its partial derivatives is free."""
        low, high = self.whole(expr.low), self.whole(expr.high)
        inner, index = self.under(expr.argument, low, high)
        entry = self.simple(expr.argument(low)) if low == high else inner.simple(expr.argument(index))
        component = tuple(map(self.simple, expr.component))
        slopes = tuple(sorted(map(self.simple, expr.slopes), key=key))
        return self.settled(
            t.Applied(expr.name, component, slopes, low, high, t.Lambda((index.name,), entry))
        )
