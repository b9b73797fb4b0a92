"""Holds the prover to exact evaluation."""

from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import pytest
from hypothesis import given, settings

from derivations.checker.search import direct, prover
from derivations.checker.search.guide import Guide
from derivations.checker.verdicts.session import Session
from derivations.notation import find_blocks
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Link
from derivations.notation.errors import Place
from derivations.notation.printer import show_claim
from derivations.notation.text.lines import has_line
from tests.checker.expressions import SETTINGS, D, Generator, K, N, padded, session_of
from tests.checker.fuzzing import CASES, GIVE_UP, assert_true, blind, count_cases, randoms, tally

pytestmark = pytest.mark.usefixtures(count_cases.__name__)

CUTS = [t.ZERO, t.ONE, N - 1, K, K - 1, D - 1]


@settings(max_examples=CASES)
@given(randoms)
def test_a_normal_form_has_the_value_of_its_expression(random):
    session, samples = SETTINGS.draw(random)
    expr = Generator(random).expr(random.choice([1, 2, 2, 3, 3]), {})
    context, forms = session.context, []
    if random.random() < 0.1:
        context = context.suppose(guide=Guide(session.points, random.sample(CUTS, 2)))

    def record(inner, _):
        forms.append(inner.simple(expr))

    with suppress(*GIVE_UP):
        prover.by_moments(context, Claim(expr, "="), then=record)
    if forms:
        assert_true(session, Claim(expr, "=", forms[0]), samples[random.randrange(4) :: 4])


@settings(max_examples=max(150, CASES // 50))
@given(randoms)
def test_a_proved_sign_is_the_sign_at_every_point(random):
    session, samples = SETTINGS.draw(random)
    a, b = (Generator(random).expr(random.choice([1, 2]), {}) for _ in range(2))
    expr = random.choice([a, a**2 + b, t.Abs(a) - b, t.Exp(a) - a, t.Max(a, b) - a, a * b, a**2 + t.Abs(b)])
    claim, theorem = Claim(expr, random.choice("≥≥>≠")), None
    session.budget.refill(4_000)
    with suppress(*GIVE_UP):
        theorem = direct.directly(blind(session), claim, opened=1, cite=True)
    if theorem:
        assert_true(session, claim, samples)


@settings(max_examples=max(30, CASES // 200))
@given(randoms)
def test_a_series_or_an_integral_is_linear(random):
    session, samples = SETTINGS.draw(random)
    is_series = random.choice([True, False])
    a, x = t.Symbol("a"), t.Symbol("x#", (), is_series)
    if is_series:
        kind, term, total = partial(t.Series, t.ZERO), a**x / t.Factorial(x), t.Exp(a)
    else:
        kind, term, total = t.Integral, t.Exp(-((x - a) ** 2)), t.Root(t.Pi())
    cited = Claim(kind(t.Lambda((x.name,), term)), "=", total)
    factors = [Generator(random).expr(1, {}) for _ in range(2)]
    body = factors[0] * term + factors[1] * term * random.choice([1, 1, x, t.Exp(x)])
    kind = random.choice([kind, kind, kind, partial(t.Series, t.ONE)]) if is_series else kind
    expr = kind(t.Lambda((x.name,), body))
    with suppress(*GIVE_UP):
        form = session.context.suppose(cited, cited=True).simple(expr)
        assert_true(session, Claim(expr, "=", form), samples[:2], estimate=True)


@settings(max_examples=max(60, CASES // 20))
@given(randoms)
def test_the_normal_form_of_an_integral_has_its_value(random):
    session, samples = SETTINGS.draw(random)
    expr = Generator(random).integral(random.choice([1, 1, 2]), {})
    with suppress(*GIVE_UP):
        claim = Claim(expr, "=", blind(session).simple(expr))
        integrable = map(padded, session.refuter.integrable(claim, 3))
        assert_true(session, claim, [*samples[random.randrange(8) :: 8], *integrable])


@cache
def proved_steps():
    path = Path(__file__).parent / "claims" / "true.md"
    blocks = [b for b in find_blocks(path.read_text(), "") if not has_line(b, "use", "cite", "source")]
    read = (session_of(b.text) for b in blocks)
    return [(session, claim) for session, claims in read for claim in claims if isinstance(claim, Claim)]


def mutations(node):
    """A wrong sign, factor, bound, index or transpose."""
    if isinstance(node, t.Lambda | t.Within) or t.is_integer(node):
        return []
    found = [-node, node * 2]
    if isinstance(node, t.Sum | t.Product):
        found += [
            type(node)(node.low + 1, node.high, node.term),
            type(node)(node.low, node.high - 1, node.term),
        ] * 3
    if isinstance(node, t.Symbol) and node.indices:
        found += [t.Symbol(node.name, (t.ONE, *node.indices[1:])), t.Symbol(node.name, node.indices[::-1])]
    return found


def mutate(expr, random):
    places = [each for each in t.walk(expr) if mutations(each)]
    target = random.choice(places or [expr])
    changed = random.choice(mutations(target) or [target + 1])

    def visit(node):
        return changed if node == target else node.map(visit)

    return visit(expr)


@settings(max_examples=max(60, CASES // 200))
@given(randoms)
def test_a_false_mutant_of_a_proved_step_is_never_proved(random):
    tally["cases"] += 1
    session, claim = random.choice(proved_steps())
    if session.hypotheses and random.random() < 0.3:
        kept = random.sample(session.hypotheses, len(session.hypotheses) - 1)
        session = Session(session.declared, [Link(each, Place(1, 1)) for each in kept])
    else:
        side = random.choice(["left", "right"])
        claim = claim._replace(**{side: mutate(getattr(claim, side), random)})
    failure = session.refuter.glance(claim)
    # A mutation can move an entry out of its array without the guard that the parser would put on it.
    if failure and "out of range" not in failure.undefined:
        tally["held"] += 1
        session.budget.refill(6_000)
        with suppress(*GIVE_UP):
            assert not prover.prove(blind(session), claim), show_claim(claim, {})
