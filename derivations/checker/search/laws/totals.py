"""Adds up the instances of a law, one for each term of a sum or each outcome.

Jensen's inequality comes so: f(X) is above the tangent at E[X], at every outcome, and the mean of that
tangent is f(E[X]).
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import Atom, Poly, term_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, sums, trees
from derivations.checker.search.direct import directly
from derivations.checker.search.guide import is_false
from derivations.checker.search.laws.instances import (
    MAX_INSTANCES,
    all_values,
    at_indices,
    bears_on,
    law_instances,
)
from derivations.checker.search.matrices.proofs import has_square
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law


def by_adding_instances(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    if claim.sign not in ">≥" or not context.laws:
        return None
    for whole in sums.as_written(claim.gap):
        with suppress(UndefinedError):
            for bound in chain(totals(context, whole), at_random_points(context, whole)):
                if rest := then(context, Claim(claim.gap - bound.claim.gap, claim.sign)):
                    return rules.algebra(context, claim, [bound, rest])
    return None


def totals(context: Context, whole: sums.Total) -> Iterator[Theorem]:
    """Totals of instances, each weighted so that it has as much of some f(x_i) as the whole has."""
    inner, index = sums.inside(context, whole)
    term = inner.normal(whole.term(index))
    for instance in at_indices(inner, [whole.term(index)]):
        own = lemmas.form(inner, instance) if instance.claim.sign in ">≥" else {}
        for monomial, coefficient in own.items():
            match monomial:
                case ((base, 1),) if isinstance(base.tree, t.Applied) and index.name in base.tree.free:
                    weight = cofactor(term, base) / coefficient
                    each = partial(weighted_by, weight, instance)
                    total = sums.total(whole.low, whole.high, index, weight * instance.claim.gap)
                    yield from filter(None, [rules.termwise(context, total, "≥", each)])


def at_random_points(context: Context, whole: sums.Total) -> Iterator[Theorem]:
    """A bound on a mean for every b holds on average at a random b, such as one fitted to other data."""
    inner, outcome = sums.inside(context, whole)
    for law in context.laws if isinstance(whole, t.Expectation) and context.independent else ():
        is_wanted = (
            law.claim.sign in ">≥" and trees.has(law.claim.gap, t.Expectation) and not law.claim.ranges
        )
        for values in all_values(inner, law, whole.term(outcome))[:MAX_INSTANCES] if is_wanted else ():
            is_random = any(outcome.name in each.free for each in values.values())
            if is_random and (instance := laws.specialise(inner, law, values, inner.guide.side_condition)):
                mean = sums.total(*t.OUTCOMES, outcome, instance.claim.gap)
                bound = rules.termwise(
                    context, mean, law.claim.sign, partial(lemmas.by_one_of, known=[instance])
                )
                if bound and not is_false(context, Claim(whole, "≥", mean)):
                    yield bound


def cofactor(poly: Poly, base: Atom) -> t.Expr:
    holding = {monomial: c for monomial, c in poly.items() if (base, 1) in monomial}
    return t.Add(tuple(term_of([pair for pair in m if pair[0] != base], c) for m, c in holding.items()))


def weighted_by(weight: t.Expr, instance: Theorem, context: Context, claim: Claim) -> Theorem | None:
    theorem = lemmas.times(context, instance, weight, "≥", partial(directly, opened=0))
    return theorem and rules.algebra(context, claim, [theorem])


def with_totals(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Adds up each hypothesis over its range. So a Lagrange multiplier is found from Σ p = 1.

    That no term is above the greatest is added up too, so a maximum is at least the average.
    """
    facts = [fact for fact in lemmas.relevant(context.facts, claim.gap) if is_worth_adding(fact.claim)]
    tops = trees.in_sight(t.Greatest, context.simple(claim.gap))
    found = []
    for fact in facts + [rules.below_greatest(context, top) for top in tops]:
        whole = sums.over(fact.claim.ranges, fact.claim.gap)
        assert isinstance(whole, sums.Total)
        with suppress(UndefinedError):
            found.append(rules.termwise(context, whole, fact.claim.sign, partial(at_the_index, fact)))
    return lemmas.supposing(context, claim, [*filter(None, found)], then) if any(found) else None


def is_worth_adding(fact: Claim) -> bool:
    is_telling = fact.sign == "=" or (fact.sign != "≠" and len(trees.value_names(fact)) > 1)
    return len(fact.ranges) == 1 and is_telling


def at_the_index(fact: Theorem, context: Context, claim: Claim) -> Theorem | None:
    instance = rules.instance(context, fact, context.variable or t.ZERO)
    return instance and rules.algebra(context, claim, [instance])


def with_matrix_laws(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Supposes a law at the points in sight, if it is about a matrix or the step is, as Newton's is."""

    def is_wanted(law: Law, sight: t.Expr) -> bool:
        is_at_an_inverse = trees.has(sight, t.Inverse) and trees.has(law.claim.gap, t.Applied)
        return (has_square(law.claim.gap) or is_at_an_inverse) and bears_on(law, sight)

    found = law_instances(context, [claim.gap], is_wanted)
    return lemmas.supposing(context, claim, found, then) if found else None


def with_implications(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Restates "for all i and j, if i ≠ j then a = b" as [i ≠ j] (a - b) = 0, which can be summed."""
    found = []
    for law in context.laws if trees.has(context.simple(claim.gap), t.Sum) else ():
        given = [each for each in law.given if isinstance(each, Claim) and not each.ranges]
        if law.ranges and not law.variables and 0 < len(given) == len(law.given) and law.claim.sign != "≠":
            gap = t.Mul((*(t.Indicator(*each[:3]) for each in given), law.claim.gap))
            restated = Claim(
                gap, "=" if law.claim.sign == "=" else "≥", t.ZERO, law.ranges + law.claim.ranges
            )
            with suppress(UndefinedError):
                found.append(restate(law, {}, context, restated))
    return lemmas.supposing(context, claim, [*filter(None, found)], then) if any(found) else None


def restate(law: Law, indices: dict[str, t.Expr], context: Context, claim: Claim) -> Theorem | None:
    """Takes each index as arbitrary, and then splits on each condition of the law."""
    if claim.ranges:
        name = claim.ranges[0].name
        return rules.for_all(
            context,
            claim,
            lambda inner, rest: restate(law, {**indices, name: inner.variable or t.ZERO}, inner, rest),
        )
    if theorem := rules.algebra(context, claim):
        return theorem
    values = {each.name: indices[each.name] for each in law.ranges}
    for condition in (each.substitute(values) for each in law.given):
        if isinstance(condition, Claim) and not any(
            fact.claim[::2] == condition[::2] for fact in context.facts
        ):
            return rules.cases(context, claim, condition, partial(restate, law, indices))
    known = laws.specialise(context, law, values, context.guide.side_condition)
    for each in law.claim.ranges:
        known = known and rules.instance(context, known, indices[each.name])
    return lemmas.by_arithmetic(context, claim, [*filter(None, [known]), *context.facts[-len(law.given) :]])
