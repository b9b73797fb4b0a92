"""Guesses at series and integrals. They are evidence and no more, so they only turn down a cited fact."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from math import sinh

from derivations.checker.refuter.evaluate import Bound, Evaluator
from derivations.checker.refuter.values import numbers as n
from derivations.checker.refuter.values.numbers import UnsureError, Value
from derivations.notation import tree as t

TOLERANCE = Fraction(1, 10**6)


class Estimator(Evaluator):
    has_guessed = False

    def series(self, expr: t.Series, bound: Bound) -> Value:
        self.has_guessed = True
        (name,), first = expr.term.names, self.whole(expr.low, bound)
        return estimate_series(lambda at: self.value(expr.term.body, {**bound, name: first + at}))

    def integral(self, expr: t.Integral, bound: Bound) -> Value:
        with suppress(UnsureError):
            return super().integral(expr, bound)
        if expr.parts != (expr.term,):  # only the whole line is guessed at
            raise UnsureError
        self.has_guessed = True
        return estimate_integral(lambda u: self.value(expr.term.body, {**bound, expr.term.names[0]: u}))


def estimate_series(term: Callable[[int], Value]) -> Value:
    """Offered only if the terms soon halve each time, and ever faster, as the exponential's do."""
    terms = [term(at) for at in range(80)]
    tail = [n.sign(each) * each for each in terms[-4:]]
    ratios = [n.middle(later * n.reciprocal(earlier)) for earlier, later in pairwise(tail)]
    if 2 * ratios[0] > 1 + TOLERANCE or any(b > a + TOLERANCE**3 for a, b in pairwise(ratios)):
        raise UnsureError
    return sum(terms) + tail[0] * n.between(-1, 1)


def estimate_integral(height: Callable[[Fraction], Value]) -> Value:
    """Offered only if the trapezoid rule, on nodes that spread out, gives the same at half of them."""
    nodes = [Fraction(round(sinh(at / 20) * 2**40), 2**40) for at in range(-111, 112)]
    heights = [n.middle(height(node)) for node in nodes]
    if max(map(abs, heights)) > 10**100:
        raise UnsureError
    terms = [float(y) * (1 + float(x) ** 2) ** 0.5 / 20 for x, y in zip(nodes, heights, strict=True)]
    total, error = sum(terms), TOLERANCE * sum(map(abs, terms))
    if error < 1e-30 or max(abs(total - 2 * sum(terms[::2])), abs(terms[0]), abs(terms[-1])) >= error:
        raise UnsureError
    return n.between(Fraction(total - 10 * error), Fraction(total + 10 * error))
