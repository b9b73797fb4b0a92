"""No use of the kernel's public names yields a false theorem."""

import copy
import re
from fractions import Fraction
from pathlib import Path

import pytest

from derivations.checker.kernel import laws, matrices, rules
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.wellformed import RuleError, UndefinedError
from derivations.checker.search.guide import Guide
from derivations.checker.search.prover import prove
from derivations.checker.search.samples import SamplePoints
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Range, Variable
from derivations.notation.errors import Budget

X, WHOLE_X = t.Symbol("x"), t.Symbol("x", (), True)
N, I, K = (t.Symbol(name, (), True) for name in "nik")  # noqa: E741
HALF, TWO = t.Number(Fraction(1, 2)), t.Number(2)
TRUE = Claim(t.ONE, ">")


@pytest.fixture
def context():
    return Context(Guide(SamplePoints()), Budget(50_000, "a test")).suppose(Claim(N, "≥", t.ONE))


def over(kind, body, high=N):
    return kind(t.ONE, high, t.Lambda(("i",), body))


def captured_by_a_later_range(context):
    ranges = Range("i", t.ONE, N), Range("k", I, N)
    inner = context.suppose(Claim(K, "≥", I, ranges), Claim(K, "=", t.ONE))
    return rules.instance(inner, inner.facts[1], K)


def escapes_its_case(context):
    return rules.algebra(context, Claim(X, ">"), context.suppose(Claim(X, ">")).facts[-1:])


MISUSES = {
    "by_form below 0": lambda c: rules.by_form(c, t.Exp(t.ZERO), "<", prove),
    "termwise below 0": lambda c: rules.termwise(c, over(t.Product, -t.ONE), "<", prove),
    "termwise with two signs": lambda c: rules.termwise(c, over(t.Sum, t.ONE), "=≥", prove),
    "one_term of a product": lambda c: rules.one_term(c, over(t.Product, HALF), t.ONE, prove),
    "eigenvalue of no matrix": lambda c: matrices.least_eigenvalue(c, t.Exp(X), ">", prove),
    "no relation": lambda c: rules.algebra(c, Claim(t.ZERO, "")),
    "no relation supposed": lambda c: c.suppose(Claim(X, "<≤")),
    "no relation in an indicator": lambda c: c.suppose(Claim(t.Indicator(X, "~", X), "=")),
    "real and whole at once": lambda c: rules.algebra(c, Claim(X, "=", WHOLE_X)),
    "real and then whole": lambda c: rules.arithmetic(
        c.suppose(Claim(X, "=", HALF)), Claim(WHOLE_X, "≠", HALF), []
    ),
    "a number and an array": lambda c: c.suppose(Claim(X, "=", t.Symbol("x", (N,)))),
    "induction on a real": lambda c: rules.induction(c, Claim(X, "≠", HALF), WHOLE_X, t.ZERO, prove),
    "a root of no degree": lambda c: rules.algebra(c, Claim(t.Root(t.ZERO, -2), "=")),
    "a float": lambda c: c.suppose(Claim(X, "=", t.Number(0.1))),
    "an index bound twice": lambda c: rules.for_all(
        c, TRUE._replace(ranges=(Range("i", t.ONE, N),) * 2), prove
    ),
    "an index that is captured": captured_by_a_later_range,
    "a name that bind would take": lambda c: c.suppose(Claim(t.Symbol("#v0", (), True), "=")).bind(t.ONE, N),
    "a theorem outside its case": escapes_its_case,
    "a proof of something else": lambda c: rules.cases(c, Claim(X, ">"), TRUE, lambda i, _: i.facts[-1]),
    "a law that was not supposed": lambda c: laws.specialise(c, Law((), (), (), Claim(X, ">")), {}, prove),
    "a theorem by hand": lambda c: Theorem(c, Claim(t.ZERO, ">")),
    "a theorem altered": lambda c: setattr(c.facts[0], "claim", Claim(t.ZERO, ">")),
    "a theorem copied": lambda c: copy.copy(c.facts[0]),
    "facts altered": lambda c: setattr(c, "facts", ()),
    "a lineage altered": lambda c: setattr(c, "lineage", (*c.lineage, c.suppose(Claim(t.ZERO, ">")))),
    "a method replaced": lambda c: setattr(c, "holds", lambda *_: True),
}


@pytest.mark.parametrize("name", MISUSES)
def test_a_misuse_is_refused(context, name):
    with pytest.raises(RuleError):
        MISUSES[name](context)


def test_a_normal_form_cannot_be_altered(context):
    form = context.normal(t.Exp(X))
    ((((base, _),), _),) = form.items()
    with pytest.raises(TypeError):
        form[()] = 1
    with pytest.raises(TypeError):
        base.inside[()] = 1
    with pytest.raises(AttributeError):
        base.tree = t.ZERO


def test_a_name_cannot_pass_for_two(context):
    a, b, c = map(t.Symbol, "abc")
    assert context.normal(t.Exp(a * b * c) - t.Exp(t.Symbol("a[],b") * c))


@pytest.mark.parametrize("high", [HALF * 5, t.Factorial(-TWO)])
def test_a_range_ends_at_a_whole_number(context, high):
    with pytest.raises(UndefinedError):
        context.normal(over(t.Sum, t.ONE, high))
    with pytest.raises(UndefinedError):
        context.bind(t.ONE, high)


def test_a_law_holds_only_at_values_that_are_defined_and_meet_what_is_given(context):
    u = t.Symbol("u#")
    law = Law((), (Variable("u#"),), (Claim(u, ">"),), Claim(u * X, ">"))
    inner = context.suppose(law)

    def at(value):
        return laws.specialise(inner, law, {"u#": t.Lambda((), value)}, prove)

    assert at(TWO).claim == Claim(TWO * X, ">")
    assert at(-TWO) is None
    with pytest.raises(UndefinedError):
        at(t.Exp(X**-1))


def test_only_the_kernel_uses_its_private_names():
    kernel = Path(rules.__file__).parent
    private = re.compile(r"\b_conclude\b|\._(forms|sorts|bound)\b|object\.__new__")
    users = {path.parent for path in kernel.parents[1].rglob("*.py") if private.search(path.read_text())}
    assert all(each.is_relative_to(kernel) for each in users) and kernel in users
