"""Gives random arguments to every rule of inference, and holds whatever it concludes to exact evaluation."""

import inspect
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings

from derivations.checker.kernel import integrals, laws, matrices, rules
from derivations.checker.kernel.context import Context
from derivations.checker.kernel.wellformed import RuleError
from derivations.checker.refuter.patterns import uses
from derivations.checker.search import prover
from derivations.checker.search.guide import Guide
from derivations.checker.search.samples import SamplePoints
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Range, Variable
from tests.checker.expressions import OUTCOME, RELATIONS, SETTINGS, Generator, K, N
from tests.checker.fuzzing import (
    CASES,
    GIVE_UP,
    assert_true,
    count_cases,
    randoms,
    unconditional,
)

RULES = [
    name
    for module in (rules, laws, matrices, integrals)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__ and "_conclude(" in inspect.getsource(function)
]
I, M = t.Symbol("i#", (), True), t.Symbol("m#", (), True)  # noqa: E741
U = t.Lambda((I.name,), t.Symbol("u", (I,)))


class Meddler:
    """Calls the kernel's rules with arguments that may be anything, and with searches that may cheat."""

    def __init__(self, random, context):
        self.pick, self.generator = random.choice, Generator(random)
        self.context, self.theorems = context, list(context.facts)

    def expr(self, bound=None):
        strays = [t.Symbol("a", (), True), t.Symbol("k"), t.Symbol("#v0", (), True), t.Exp(t.ZERO)]
        return self.pick([self.generator.expr(self.pick([0, 1, 1]), bound or {})] * 30 + strays)

    def signed(self, bound=None):
        expr = self.expr(bound)
        return self.pick([expr, expr**2, t.Exp(expr), -t.Exp(expr), t.Abs(expr), t.Exp(expr) / 4, expr * 0])

    def sign(self):
        return self.pick([*"≥≥≥>>", *RELATIONS, "", ">≥"])

    def index(self):
        return self.pick([K, K, N, t.ONE, t.ZERO, N + 1, self.expr()])

    def axis(self):
        return self.pick([(t.ONE, N)] * 4 + [(t.ONE, N - 1), (t.ONE, self.expr())])

    def over(self, *kinds):
        kind = self.pick([*kinds * 4, t.Sum, t.Product, t.Greatest, t.Expectation])
        if kind is t.Expectation:
            return kind(
                *t.OUTCOMES, t.Lambda(("ω#",), self.signed() * t.Symbol("Y", (OUTCOME,)) ** self.pick([1, 2]))
            )
        axis = self.axis()
        return kind(*axis, t.Lambda(("i#",), self.signed({"i#": axis})))

    def claim(self):
        known = self.theorem().claim
        return self.pick([Claim(self.signed(), self.sign()), known._replace(relation=self.sign()), known])

    def ranged(self):
        axis = self.axis()
        return Claim(self.signed({"i#": axis}), self.sign(), t.ZERO, (Range("i#", *axis),))

    def theorem(self):
        return self.pick(self.theorems[-3:] + self.theorems[-3:] + self.theorems)

    def lemmas(self):
        return [self.theorem() for _ in range(self.pick([0, 1, 1, 2]))]

    def prove(self, context, claim):
        """Keeps what was supposed for it, to offer where that is not supposed."""
        self.theorems += context.facts[-1:]
        if self.pick([False] * 7 + [True]):
            return self.theorem()
        return context.guide.side_condition(context, claim)

    def prove_fully(self, context, claim):
        return self.prove(context, claim) or prover.prove(context, claim)

    def pointwise(self):
        whole = self.generator.integral(1, {})
        squared = replace(whole, term=t.Lambda(whole.term.names, whole.term.body**2 + self.pick([0, 1])))
        return integrals.pointwise(self.context, self.pick([whole, squared]), self.sign(), self.prove)

    def fubini(self):
        s, z = t.Symbol("s"), t.Symbol("z#")
        g = t.Applied("g", (), (), t.ONE, t.ONE, t.Lambda(("m#",), s - z * 2))
        inner = t.Integral(t.Lambda(("s",), g * self.expr()), t.ZERO, self.pick([t.ONE, t.Symbol("a"), z]))
        return integrals.fubini(self.context, t.Integral(t.Lambda((z.name,), inner), -t.ONE, t.Symbol("b")))

    def fundamental(self):
        whole = self.generator.integral(1, {})
        slope = t.Lambda(("s",), t.Derivative(whole.term, (), t.Lambda((), t.Symbol("s"))))
        term = self.pick([slope, slope, slope, whole.term])
        return integrals.fundamental(self.context, replace(whole, term=term), whole.term, self.prove)

    def with_law(self):
        z = t.Symbol("z#")
        law = Law((), (Variable(z.name),), (Claim(z, self.sign()),), Claim(z * self.signed(), self.sign()))
        value = t.Lambda((), self.signed())

        def use(inner, _):
            return laws.specialise(inner, law, {z.name: value}, self.prove)

        return laws.with_law(self.context, law.claim.substitute({z.name: value}), law, self.prove, use)

    def instance(self):
        ranged = [each for each in self.theorems if each.claim.ranges]
        return rules.instance(self.context, self.pick([*ranged * 3, self.theorem()]), self.index())

    def multiple(self):
        zero = rules.algebra(self.context, Claim(self.expr() * 0, "="))
        return rules.multiple(self.context, self.pick([zero, self.theorem()]), self.expr())

    def algebra(self):
        lemmas = self.lemmas()
        near = t.Add(tuple(each.claim.gap for each in lemmas)) + self.pick([-1, 0, 0, 1])
        return rules.algebra(self.context, self.pick([Claim(near, self.sign()), self.claim()]), lemmas)

    def by_form(self):
        a, b = self.signed(), self.signed()
        expr = self.pick([a, a * b, a + b, a ** self.pick([2, 3, -1, -2, N]), t.Root(a)])
        return rules.by_form(self.context, expr, self.sign(), self.prove)

    def cases(self):
        a = self.expr()
        claim = self.pick([Claim(t.Abs(a), self.sign(), self.pick([a, t.ZERO])), self.claim()])
        split = self.pick([Claim(a, self.sign())] * 3 + [self.claim()])
        return rules.cases(self.context, claim, split, self.prove)

    def stationary(self):
        a, centre = t.Symbol("a"), self.pick([t.ZERO, t.ONE, t.Symbol("b")])
        gap = a - centre
        body = self.pick([gap**2, gap**2 * self.signed(), gap**2 - gap, t.Abs(gap), self.signed()])
        slope = t.Derivative(t.Lambda(("a",), body), (), t.Lambda((), centre))
        reach = self.pick([t.ONE, t.ONE, t.ZERO, self.expr()])
        return rules.stationary(self.context, slope, self.pick("≥≥≤="), reach, self.prove)

    def congruence(self):
        left = self.generator.applied(1, {})
        entry = self.pick([left.argument.body * 1, left.argument.body * 2, self.expr()])
        right = replace(left, argument=t.Lambda(left.argument.names, entry))
        return rules.congruence(
            self.context, left, self.pick([right, right, self.generator.applied(1, {})]), self.prove
        )

    def attained(self):
        top = self.over(t.Greatest)
        return rules.attained(
            self.context, Claim(top, self.sign(), self.pick([t.ZERO, top.term(K)])), top, self.prove
        )

    def summed(self):
        axis = self.pick([self.axis(), t.OUTCOMES])
        (inner, index), name = self.context.bind(*axis), "Y" if axis == t.OUTCOMES else "u"
        zero = rules.algebra(inner, Claim(t.Symbol(name, (index,)) * self.expr() * 0, "="))
        return rules.summed(self.context, *axis, self.pick([zero, self.theorem()]))

    def side(self):
        """Within the entries that the samples have, since a matrix here has no guard on its indices."""
        others = [(t.ONE, N - 1), (t.ZERO, N), (t.ONE, t.Number(2)), (t.ONE, N / 2)]
        return self.pick([(t.ONE, N)] * 6 + others)

    def matrix(self):
        """Symmetric, definite, singular, skew, or none of those."""
        a, transposed, outer = t.Symbol("A", (I, M)), t.Symbol("A", (M, I)), U(I) * U(M)
        unit, scale = t.Delta(I, M), self.signed()
        entries = [
            a,
            a,
            transposed,
            outer,
            a - transposed,
            unit * scale,
            unit + outer,
            unit * (U(I) ** 2 + 1),
        ]
        return t.Lambda((I.name, M.name), self.pick(entries) + self.pick([0, 0, 0, unit, a - transposed]))

    def square(self, kind):
        return self.pick([kind] * 9 + [t.Determinant])(*self.side(), self.matrix())

    def determinant_of_product(self):
        axis, k = self.side(), t.Symbol("k#", (), True)
        left, right = self.matrix(), self.matrix()
        product = t.Sum(*self.pick([axis] * 3 + [self.side()]), t.Lambda((k.name,), left(I, k) * right(k, M)))
        whole = t.Determinant(*axis, t.Lambda((I.name, M.name), product))
        right = self.pick([right, right, self.matrix()])
        return matrices.determinant_of_product(self.context, whole, left, right, self.prove_fully)

    def inverse(self):
        matrix = t.Inverse(*self.side(), self.matrix(), t.ONE, t.ONE)
        return matrices.inverse(self.context, matrix, self.prove_fully)

    def each_index(self):
        numbers = Range(I.name, t.Number(self.pick([0, 1])), self.pick([t.ZERO, t.ONE, t.Number(2), N]))
        claim = Claim(self.pick([I, I - 1, -I + 1, I * self.signed()]), self.sign(), t.ZERO, (numbers,))
        return matrices.each_index(self.context, claim, self.prove)

    def calls(self):
        context, prove = self.context, self.prove
        least = partial(self.square, t.LeastEigenvalue)
        return {
            "instance": self.instance,
            "for_all": lambda: rules.for_all(context, self.ranged(), prove),
            "multiple": self.multiple,
            "algebra": self.algebra,
            "arithmetic": lambda: rules.arithmetic(context, self.claim(), self.lemmas()),
            "termwise": lambda: rules.termwise(context, self.over(), self.sign(), prove),
            "by_form": self.by_form,
            "fubini": self.fubini,
            "pointwise": self.pointwise,
            "fundamental": self.fundamental,
            "summed": self.summed,
            "one_term": lambda: rules.one_term(context, self.over(t.Sum), self.index(), prove),
            "below_greatest": lambda: rules.below_greatest(context, self.over(t.Greatest)),
            "attained": self.attained,
            "congruence": self.congruence,
            "cases": self.cases,
            "with_lemma": lambda: rules.with_lemma(context, self.claim(), self.theorem(), prove),
            "guided": lambda: rules.guided(
                context, self.claim(), Guide(SamplePoints(), [self.index()]), prove
            ),
            "induction": lambda: rules.induction(
                context, self.claim(), self.pick([N, K, self.expr()]), self.index(), prove
            ),
            "stationary": self.stationary,
            "growth": lambda: rules.growth(context, self.expr()),
            "tangent": lambda: rules.tangent(context, self.expr()),
            "with_law": self.with_law,
            "specialise": self.with_law,
            "each_index": self.each_index,
            "inverse": self.inverse,
            "determinant_of_product": self.determinant_of_product,
            "sylvester": lambda: matrices.sylvester(
                context, self.matrix(), self.matrix(), self.side(), self.side()
            ),
            "rayleigh": lambda: matrices.rayleigh(
                context, least(), t.Lambda((I.name,), self.expr({I.name: (t.ONE, N)}))
            ),
            "least_eigenvalue": lambda: matrices.least_eigenvalue(
                context, least(), self.sign(), self.prove_fully
            ),
            "sign_of_determinant": lambda: matrices.sign_of_determinant(context, least(), self.prove_fully),
        }


def with_known_vector(claim):
    """`least_eigenvalue` shows its search an arbitrary v. What is concluded of that must hold for u too."""
    return claim.substitute({name: U for name in claim.free if name.startswith("v#")})


def can_be_evaluated(claim):
    """The stray #v0 has no value at a point, and is no number where a mean binds it to an outcome."""
    terms = (each.term for each in t.walk(claim.gap) if isinstance(each, t.Expectation))
    return "#v0" not in claim.free and all(uses(term.body, *term.names) is not None for term in terms)


def context_of_its_own(session):
    """A name keeps the first sort that it is given, so a meddler must not share the session's context."""
    context = Context(Guide(SamplePoints()), session.budget)
    entries = (each.entry(*[t.ONE] * len(each.axes)) for each in session.declared.variables)
    context.admit(*(Claim(entry, "=", entry) for entry in entries))
    return context.suppose(*(fact.claim for fact in session.context.facts), *session.context.independent)


@pytest.mark.usefixtures(count_cases.__name__)
@settings(max_examples=max(60, CASES // 50))
@given(randoms)
def test_whatever_a_rule_is_given_what_it_concludes_is_true(random):
    session, samples = SETTINGS.draw(random)
    meddler = Meddler(random, context_of_its_own(session))
    for rule in random.choices(RULES, k=10):
        session.budget.refill(2_000)
        found = []
        with suppress(RuleError, *GIVE_UP):
            found = meddler.calls()[rule]()
        for theorem in filter(meddler.context.owns, found if isinstance(found, list) else [found]):
            meddler.theorems.append(theorem)
            if can_be_evaluated(claim := with_known_vector(unconditional(theorem))):
                assert_true(session, claim, samples[random.randrange(4) :: 4])


def test_each_rule_is_meddled_with_and_is_on_the_trust_page():
    meddler = Meddler(Random(0), Context(Guide(SamplePoints()), None))
    page = (Path(__file__).parents[2] / "docs/reference/trust.md").read_text(encoding="utf-8")
    section = page.partition("## The rules of inference")[2].partition("\n## ")[0]
    listed = [
        name for cell in re.findall(r"^\| (`.*?) \|", section, re.MULTILINE) for name in cell.split(", ")
    ]
    assert sorted(RULES) == sorted(meddler.calls()) == sorted(name.strip("`") for name in listed)
