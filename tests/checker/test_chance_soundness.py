"""Means inside means, conditional or over some of the variables, held to the refuter's tables of outcomes."""

from contextlib import suppress

import pytest
from hypothesis import given, settings

from derivations.checker.refuter.points.spaces import OMEGA
from derivations.checker.search import prover
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range
from tests.checker.expressions import session_of
from tests.checker.fuzzing import CASES, GIVE_UP, Settings, assert_true, blind, count_cases, randoms

pytestmark = pytest.mark.usefixtures(count_cases.__name__)

DECLARATIONS = r"""
let n \in 1..2
let k, l \in 1..n
let a \in \mathbb{R}
random X_i, W_i \in \{-1, 2\} for i \in 1..n
random Y, Z \in 0..2
"""
HYPOTHESES = [
    "",
    "independent Y, Z",
    "independent X, Y, Z",
    "independent Z, (X, Y)",
    r"independent (X_i, W_i), Y for i \in 1..n",
    r"independent X_i, (Y, Z) for i \in 1..n" "\n" r"assume k \ne l",
    "independent X, Y\nindependent Y, Z\nindependent X, Z",
]
MAX_OUTCOMES = 16  # three means inside one another visit the cube of this
N, K, L, EACH, TOP = (t.Symbol(name, (), True) for name in ("n", "k", "l", "i#", "top#"))


def setting(which):
    session = session_of(DECLARATIONS + HYPOTHESES[which])[0]
    session.refuter.budget.refill(10**7)
    return session, [
        each for each in session.refuter.drawn(range(30)) if 1 < each.point[OMEGA] <= MAX_OUTCOMES
    ]


SETTINGS = Settings(setting, len(HYPOTHESES), work=20_000, lifetime=2000)


class Generator:
    """`outcomes` are those that are bound round an expression. It mostly reads the innermost."""

    def __init__(self, random):
        self.pick = random.choice

    def entry(self, outcome):
        name = self.pick("XWYYZZ")
        return t.Symbol(name, (outcome, self.pick([K, L, t.ONE])) if name in "XW" else (outcome,), True)

    def condition(self, outcome):
        whole = t.Lambda((EACH.name,), t.Symbol(self.pick("XW"), (outcome, EACH), True))
        first, second = self.entry(outcome), self.entry(outcome)
        return t.Lambda((outcome.name,), self.pick([first] * 6 + [whole, whole, first + second, first * K]))

    def mean(self, depth, outcomes):
        own = t.Symbol(self.pick(["o#", f"o#{depth}", f"o#{depth}"]), (), True)
        inside = [*(each for each in outcomes if each != own), own]
        term = t.Lambda((own.name,), self.expr(depth - 1, inside) * self.expr(depth - 1, inside))
        if self.pick([True, False, False]):
            return t.Expectation(*t.OUTCOMES, term)
        conditions = tuple(self.condition(own) for _ in range(self.pick([1, 1, 2])))
        return t.Conditional(*t.OUTCOMES, term, conditions, self.pick([*outcomes, *outcomes[-1:] * 4]))

    def expr(self, depth, outcomes):
        first, second = (self.entry(self.pick([*outcomes, *outcomes[-1:] * 4])) for _ in range(2))
        total = t.Sum(t.ONE, N, t.Lambda((EACH.name,), t.Symbol("X", (outcomes[-1], EACH), True)))
        leaf = self.pick([first, first, first, t.Abs(first - second), total, t.ONE, first + t.Symbol("a")])
        if depth <= 0 or self.pick([True, False]):
            return leaf
        mean = self.mean(depth, outcomes)
        return self.pick([mean, mean, mean, t.Abs(mean - leaf)])


def at_every_outcome(left, relation, right):
    return Claim(left, relation, right, (Range(TOP.name, *t.OUTCOMES),))


@settings(max_examples=max(100, CASES // 20))
@given(randoms)
def test_the_normal_form_of_a_mean_has_its_value(random):
    session, samples = SETTINGS.draw(random)
    expr = Generator(random).mean(2, [TOP])
    inner, outcome = session.context.bind(*t.OUTCOMES)
    with suppress(*GIVE_UP):
        form = t.substitute(inner.simple(t.substitute(expr, {TOP.name: outcome})), {outcome.name: TOP})
        assert_true(session, at_every_outcome(expr, "=", form), random.sample(samples, 2))


@settings(max_examples=max(20, CASES // 200))
@given(randoms)
def test_a_proved_sign_of_a_conditional_mean_is_its_sign(random):
    session, samples = SETTINGS.draw(random)
    mean = Generator(random).mean(1, [TOP])
    term = mean.term.body
    squared = type(mean)(
        *t.OUTCOMES, t.Lambda(mean.term.names, random.choice([term**2, t.Abs(term)])), *mean.fields[3:]
    )
    claim = at_every_outcome(squared, random.choice("≥≥≥≥≥>"), random.choice([t.ZERO] * 4 + [mean, mean**2]))
    session.budget.refill(6_000)
    with suppress(*GIVE_UP):
        if prover.prove(blind(session), claim):
            assert_true(session, claim, samples[:3])
