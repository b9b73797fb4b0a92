"""Lemmas that need no hypothesis: the signs of the sums, squares, maxima and exponentials in sight."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import TypeVar

from derivations.checker.kernel import integrals, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import Monomial, Poly, term_of, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.notation import tree as t
from derivations.notation.claims import Claim

Total = TypeVar("Total", bound=t.Sum | t.Expectation)
MAX_EXPONENTS = 6


def of_totals(context: Context, exprs: Sequence[t.Expr], prove: Prover) -> list[Theorem]:
    """The signs of the sums and products in sight that have one term by term."""
    found = of_integrals(context, exprs, prove)
    for whole in trees.unique(
        each for each in trees.visible(*exprs) if isinstance(each, t.Sum | t.Product | t.Expectation)
    ):
        with suppress(UndefinedError):
            if weak := rules.termwise(context, whole, "≥", prove):
                found.append(rules.termwise(context, whole, ">", prove) or weak)
            elif isinstance(whole, t.Product):
                found += filter(None, [rules.termwise(context, whole, "≠", prove)])
            else:
                found += filter(None, [rules.termwise(context, negated(whole), "≥", prove)])
    found += filter(None, of_variances(context, exprs, prove))
    return [each for each in found if lemmas.form(context, each)]


def of_variances(context: Context, exprs: Sequence[t.Expr], prove: Prover) -> Iterator[Theorem | None]:
    """Wherever the square of a mean is in sight, that it is at most the mean of the square."""
    for power in trees.in_sight(t.Power, *(each for each in exprs if trees.has(each, t.Expectation))):
        if isinstance(mean := power.base, t.Expectation) and power.exponent == t.Number(2):
            outcome = trees.new_index()
            square = t.Lambda((outcome.name,), (mean.term(outcome) - mean) ** 2)
            with suppress(UndefinedError):
                yield rules.termwise(context, t.Expectation(mean.low, mean.high, square), "≥", prove)


def of_integrals(context: Context, exprs: Sequence[t.Expr], prove: Prover) -> list[Theorem]:
    found = []
    for whole in trees.in_sight(t.Integral, *exprs):
        with suppress(UndefinedError):
            if weak := integrals.pointwise(context, whole, "≥", prove):
                found.append(integrals.pointwise(context, whole, ">", prove) or weak)
    return found


def negated(whole: Total) -> Total:
    return type(whole)(whole.low, whole.high, t.Lambda(whole.term.names, -whole.term.body))


def of_squares(context: Context, exprs: Sequence[t.Expr]) -> list[Theorem]:
    """That each even power in sight is not negative, which is hard to see once it is multiplied out."""
    powers = trees.in_sight(t.Power, *exprs)
    even = (each for each in powers if isinstance(each.exponent, t.Number) and each.exponent.value % 2 == 0)
    return [*filter(None, (rules.by_form(context, each, "≥", context.guide.side_condition) for each in even))]


def of_single_terms(context: Context, exprs: Sequence[t.Expr], prove: Prover) -> list[Theorem]:
    """For each sum in sight whose terms have one sign, that it is as far from 0 as each term in sight."""
    found: list[Theorem] = []
    for whole in trees.in_sight(t.Sum, *exprs):
        for index in trees.subscripts(*exprs)[: lemmas.MAX_INDICES]:
            with suppress(UndefinedError):
                for each in (whole, negated(whole)):
                    if bound := rules.one_term(context, each, index, prove):
                        found += filter(None, [bound, prove(context, Claim(each.term(index), "≥"))])
                        break
    return [each for each in found if lemmas.form(context, each)]


def of_maxima(context: Context, exprs: Sequence[t.Expr], indices: Sequence[t.Expr]) -> list[Theorem]:
    """That each greatest term in sight is at least the terms at these indices."""
    found: list[Theorem] = []
    for top in trees.in_sight(t.Greatest, *exprs):
        with suppress(UndefinedError):
            found += lemmas.instances(
                context, rules.below_greatest(context, top), [*indices[: lemmas.MAX_INDICES], top.low]
            )
    return [each for each in found if lemmas.form(context, each)]


def of_exponentials(context: Context, exprs: Sequence[t.Expr], cite: bool) -> list[Theorem]:
    """That exp and log are increasing, and if `cite`, that they lie to one side of their tangents."""
    found = []
    with suppress(UndefinedError):
        for x in exponents(context, exprs):
            found += rules.growth(context, x)
            found += [*rules.tangent(context, x), *rules.tangent(context, -x)] if cite else []
    return found


def exponents(context: Context, exprs: Sequence[t.Expr]) -> list[t.Expr]:
    """The x for which e^x is worth comparing with 1: those in sight, and the differences of two."""
    found: list[t.Expr] = []
    for expr in trees.visible(*exprs):
        if isinstance(expr, t.Exp | t.Log):
            found.append(expr.body if isinstance(expr, t.Exp) else expr)
        elif isinstance(expr, t.Add | t.Mul):
            with suppress(UndefinedError):
                found[:0] = grouped_exponents(context.normal(expr))
    found = trees.unique(each for each in map(context.simple, found) if each != t.ZERO)[:MAX_EXPONENTS]
    pairs = [a - b for a, b in combinations(found[:4], 2)]
    return trees.unique(each for each in map(context.simple, found + pairs) if each != t.ZERO)


def grouped_exponents(poly: Poly) -> Iterator[t.Expr]:
    """The normal form scatters e^(a + b) and log(a b). This gathers them again."""
    logs: dict[t.Expr, dict[Monomial, t.Rational]] = {}
    for monomial, coefficient in poly.items():
        powers = [base.tree.body * power for base, power in monomial if isinstance(base.tree, t.Exp)]
        if len(powers) > 1:
            yield t.Add(tuple(powers))
        for pair in monomial:
            if isinstance(pair[0].tree, t.Log) and pair[1] == 1:
                cofactor = term_of(other for other in monomial if other != pair)
                logs.setdefault(cofactor, {})[(pair,)] = coefficient
    if t.ONE in logs and len(poly) > len(logs[t.ONE]):
        yield tree_of(poly)
    for group in logs.values():
        if len(group) > 1:
            yield tree_of(group) / min(max(each, -each) for each in group.values())
