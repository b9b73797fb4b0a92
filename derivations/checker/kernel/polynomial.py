"""Polynomials over atoms, with rational coefficients and rational exponents.

An atom has a negative exponent only where it was proved not to be 0, and a fractional one only where it was
proved not to be negative. So exponents add, and `a / a` is 1.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from types import MappingProxyType

from derivations.checker.kernel.keys import key
from derivations.notation import tree as t
from derivations.notation.errors import MAX_BITS, Budget, LimitError
from derivations.notation.tree import Rational

MAX_SPLITS = 10  # of one term into partial fractions
REDUCIBLE = {t.Number, t.Add, t.Abs, t.Sin, t.Delta, t.Indicator}  # atoms whose powers `Ring.term` rewrites


class Atom(str):
    """An expression that ring laws cannot open, compared by its key.

    `inside` is the argument of an exponential, the terms of a sum, or the square of a sine.
    The atom |a| keeps that of a.
    """

    tree: t.Expr
    inside: "Poly"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an atom cannot be altered")


Monomial = tuple[tuple[Atom, Rational], ...]
Poly = Mapping[Monomial, Rational]
Powers = dict[Atom, Rational]


def atom(tree: t.Expr, inside: Poly | None = None) -> Atom:
    made = Atom(key(tree))
    vars(made).update(tree=tree, inside=MappingProxyType(inside or {}))
    return made


def exact(value: Rational) -> Rational:
    if type(value) is int and value.bit_length() <= MAX_BITS:
        return value
    if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
        raise LimitError(f"a number passes the limit of {MAX_BITS:,} bits")
    return value.numerator if value.denominator == 1 else value


def raised(value: Rational, power: int) -> Rational:
    """Too large an exponent is cut to one that just passes the limit, for `exact` to report."""
    bits = max(value.numerator.bit_length(), value.denominator.bit_length()) - 1
    return exact(Fraction(value) ** (power if abs(power) * bits <= MAX_BITS else MAX_BITS // bits + 2))


def constant(value: Rational) -> Poly:
    return {(): exact(value)} if value else {}


def value_of(poly: Poly) -> Rational | None:
    """The number that a constant polynomial is."""
    return None if any(poly) else poly.get((), 0)


def add(*polys: Poly) -> Poly:
    total: dict[Monomial, Rational] = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: exact(coefficient) for monomial, coefficient in total.items() if coefficient}


def scale(poly: Poly, factor: Rational) -> Poly:
    return {monomial: exact(coefficient * factor) for monomial, coefficient in poly.items() if factor}


def merge(*groups: Iterable[tuple[Atom, Rational]]) -> Powers:
    """The powers in a product, with the exponents of each atom added up."""
    powers: Powers = {}
    for group in groups:
        for base, power in group:
            powers[base] = powers.get(base, 0) + power
    return powers


def less_one(monomial: Monomial, base: Atom) -> Monomial:
    """With one factor of this atom fewer."""
    return tuple((each, left) for each, power in monomial if (left := power - (each == base)))


def tree_of(poly: Poly) -> t.Expr:
    terms = tuple(term_of(monomial, poly[monomial]) for monomial in sorted(poly))
    return terms[0] if len(terms) == 1 else t.Add(terms) if terms else t.ZERO


def term_of(monomial: Iterable[tuple[Atom, Rational]], coefficient: Rational = 1) -> t.Expr:
    factors: list[t.Expr] = [t.Number(coefficient)] if coefficient != 1 else []
    for base, power in monomial:
        root = base.tree if power.denominator == 1 else t.Root(base.tree, power.denominator)
        factors.append(root if power.numerator == 1 else root**power.numerator)
    return factors[0] if len(factors) == 1 else t.Mul(tuple(factors)) if factors else t.ONE


class Ring:
    """The operations that can make a polynomial grow, and so are paid for."""

    budget: Budget

    def term(self, powers: Mapping[Atom, Rational], coefficient: Rational = 1) -> Poly:
        """A product of powers, with what they imply: √2² = 2, |a|² = a², δ² = δ, sin² = 1 - cos².

        A sum that was kept as one atom is multiplied out once its power is 1 or more.
        """
        for base, power in powers.items():
            if type(base.tree) not in REDUCIBLE:
                continue
            period = 2 if isinstance(base.tree, t.Abs | t.Sin) else 1
            whole = power // period * period  # the part of the power that can be written in another way
            if isinstance(base.tree, t.Delta | t.Indicator) and power not in (0, 1):
                return self.term({**powers, base: 1}, coefficient)
            if whole and isinstance(base.tree, t.Number):
                number = raised(base.tree.value, whole)
                return self.term({**powers, base: power - whole}, coefficient * number)
            if whole and isinstance(base.tree, t.Abs):
                body = atom(base.tree.body, base.inside)
                return self.term(merge({**powers, base: power - whole}.items(), [(body, whole)]), coefficient)
            if whole > 0 and isinstance(base.tree, t.Add | t.Sin):
                rest = self.term({**powers, base: power - whole}, coefficient)
                return self.times(rest, self.power(base.inside, whole // period))
            if power < 0 and power.denominator == 1 and (parts := partial_fractions(base, powers)):
                self.budget.spend()
                return add(*(self.term(merge(powers.items(), by), coefficient * c) for by, c in parts))
        monomial = tuple(sorted((base, exact(power)) for base, power in powers.items() if power))
        return {monomial: exact(coefficient)} if coefficient else {}

    def times(self, left: Poly, right: Poly) -> Poly:
        self.budget.spend(len(left) * len(right))
        if (number := value_of(left)) is not None:
            return scale(right, number)
        return add(*(self.term(merge(m, n), a * b) for m, a in left.items() for n, b in right.items()))

    def power(self, base: Poly, exponent: int) -> Poly:
        if exponent < 2:
            return base if exponent else constant(1)
        half = self.power(base, exponent // 2)
        return self.times(self.times(half, half), self.power(base, exponent % 2))

    def factor(self, poly: Poly) -> tuple[Rational, Powers]:
        """The polynomial as a number times powers of atoms. What has no common factor left is one atom."""
        powers: Powers = {}
        while poly:
            self.budget.spend(len(poly))
            terms = [dict(monomial) for monomial in poly]
            least = {base: min(term.get(base, 0) for term in terms) for base in merge(*poly)}
            if not any(least.values()):
                lead = poly[max(poly)]
                rest = scale(poly, 1 / Fraction(lead))
                return lead, merge(powers.items(), [(atom(tree_of(rest), rest), 1)] if any(rest) else [])
            powers = merge(powers.items(), least.items())
            inverse = [(base, -power) for base, power in least.items()]
            poly = add(*(self.term(merge(monomial, inverse), c) for monomial, c in poly.items()))
        return 0, {}


def partial_fractions(base: Atom, powers: Mapping[Atom, Rational]) -> list[tuple[Monomial, Rational]]:
    """Two terms that add up to 1, and so split E / (1 + E) into 1 - 1 / (1 + E), for exponentials E.

    With P = a A + b B, they are P / (a A) and -b B / (a A). Each lowers a power of A or of 1 / P.
    """
    terms = sorted(base.inside.items()) if isinstance(base.tree, t.Add) else []
    atoms = (each for monomial, _ in terms for each, _ in monomial)
    if len(terms) != 2 or not all(isinstance(each.tree, t.Exp) for each in atoms):
        return []
    leading, _ = terms[1]
    exponential, power_in_base = leading[0]
    splits = powers.get(exponential, 0) // power_in_base
    if not 0 < abs(splits) < MAX_SPLITS:
        return []
    (other, b), (own, a) = terms if splits > 0 else terms[::-1]
    over = tuple((each, -power) for each, power in own)
    return [((*over, (base, 1)), 1 / Fraction(a)), ((*over, *other), -Fraction(b) / a)]
