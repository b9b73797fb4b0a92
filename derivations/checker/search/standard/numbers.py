"""Bounds the logs and exponentials of numbers, to some six decimals, as a worked example needs.

For a tiny h, e^h lies between 1 + h and 1 / (1 - h), and squaring again and again carries that to e^x.
A log lies between its tangents at a fraction close to it, and those hold only such exponentials.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.refuter.evaluate import Evaluator
from derivations.checker.refuter.values.numbers import UndefinedError, UnsureError, middle
from derivations.checker.search import lemmas, trees
from derivations.notation import tree as t
from derivations.notation.claims import Claim

SQUARINGS = 30
GRID = 2**64  # to which each bound is rounded outwards
MAX_EXPONENT = 30
E = t.Exp(t.ONE)


def by_numbers(context: Context, claim: Claim) -> Theorem | None:
    expr = context.simple(claim.gap)
    if expr.free or claim.sign == "=" or not trees.has(expr, t.Log, t.Exp):
        return None
    known = [bound for log in trees.in_sight(t.Log, expr) for bound in tangents(context, log)]
    sums = [each for each in trees.visible(expr, *lemmas.gaps(context, known)) if isinstance(each, t.Add)]
    pairs = (pair for each in (expr, *sums) for monomial in context.normal(each) for pair in monomial)
    for x in {
        Fraction(power) for base, power in pairs if base.tree == E and -MAX_EXPONENT < power < MAX_EXPONENT
    }:
        known += filter(None, (bound_on_exp(context, x, side) for side in (1, -1)))
    return lemmas.by_arithmetic(context, claim, known)


def tangents(context: Context, log: t.Log) -> Iterator[Theorem]:
    with suppress(UndefinedError, UnsureError):
        near = middle(Evaluator({}, context.budget).value(log, {})).limit_denominator(10**4)
        yield from (rules.tangent(context, (log - near) * side)[0] for side in (1, -1))


def bound_on_exp(context: Context, x: Fraction, side: int) -> Theorem | None:
    """That e^x is at least some fraction if `side` is 1, and at most one if it is -1."""
    h = x / 2**SQUARINGS
    bound = (1 + side * h) ** side
    factor = t.ONE if side == 1 else t.Exp(t.Number(h)) * bound
    theorem = lemmas.times(context, rules.tangent(context, t.Number(side * h))[0], factor, "≥", by_its_form)
    for _ in range(SQUARINGS):
        total = t.Exp(t.Number(h)) + bound  # a² - b² is a - b times this
        theorem = theorem and lemmas.times(context, theorem, total, "≥", by_its_form)
        h, bound = 2 * h, Fraction((floor if side == 1 else ceil)(bound**2 * GRID), GRID)
        theorem = theorem and rules.algebra(
            context, Claim((t.Exp(t.Number(h)) - bound) * side, "≥"), [theorem]
        )
    return theorem


def by_its_form(context: Context, claim: Claim) -> Theorem | None:
    return rules.algebra(context, claim) or rules.by_form(context, claim.left, claim.sign, by_its_form)
