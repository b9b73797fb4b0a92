"""A sum with weights that are not negative is bounded as its values are: Σ w_k λ_k is at most L Σ w_k.

The bound on each λ_k is a hypothesis, or is their maximum. The weights are read off the claim, so they may be
such as the squares in x^T Q diag(λ) Q^T x.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import Poly, term_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import equations, lemmas, sums, trees
from derivations.checker.search.cases import splitting
from derivations.checker.search.direct import at_the_greatest
from derivations.checker.search.guide import is_false
from derivations.checker.search.laws.totals import weighted_by
from derivations.notation import tree as t
from derivations.notation.claims import Claim


def by_weighted_bounds(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """`then` proves what is left. Failing that, it is tried under an outer sum, maximum or absolute value."""
    if claim.sign not in ">≥" or is_false(context, claim):
        return None
    for total in totals(context, claim.gap):
        rest = Claim(claim.gap - total.claim.gap, claim.sign)
        if not is_false(context, rest) and (lemma := then(context, rest)):
            return rules.algebra(context, claim, [total, lemma])
    if not trees.has(claim.gap, t.Greatest):
        return None
    again = partial(by_weighted_bounds, then=then)
    for whole in islice(sums.as_written(claim.gap), 1):
        if lemma := rules.termwise(context, whole, claim.sign, again):
            return rules.algebra(context, claim, [lemma])
    if trees.in_sight(t.Abs, context.simple(claim.gap)):
        return splitting(context, claim, 1, again)
    return at_the_greatest(context, claim, again)


def totals(context: Context, gap: t.Expr) -> Iterator[Theorem]:
    """Sums of a bound times a weight, each of which takes some term out of the gap."""
    poly = context.normal(gap)
    bounds = [rules.below_greatest(context, top) for top in trees.in_sight(t.Greatest, context.simple(gap))]
    for bound in bounds + [fact for fact in context.facts if is_bound(fact.claim, gap)]:
        low, high = map(context.simple, bound.claim.ranges[0][1:])
        inner, index = context.bind(low, high)
        with suppress(UndefinedError):
            for own in filter(None, without_bars(inner, index, rules.instance(inner, bound, index))):
                if weight := weight_of(inner, index, poly, lemmas.form(inner, own), (low, high)):
                    whole = sums.total(low, high, index, weight * own.claim.gap)
                    each = partial(weighted_by, weight, own)
                    yield from filter(None, [rules.termwise(context, whole, "≥", each)])


def without_bars(context: Context, index: t.Symbol, bound: Theorem | None) -> Iterator[Theorem | None]:
    """The bound, and from one on |x| those on x and on -x."""
    yield bound
    gap = context.simple(bound.claim.gap) if bound else t.ZERO
    for size in [each for each in trees.in_sight(t.Abs, gap) if index.name in each.free][:1]:
        for signed in (size.body, -size.body):
            weaker = Claim(trees.replaced(gap, size, signed), "≥")
            yield bound and lemmas.by_arithmetic(context, weaker, [bound])


def is_bound(fact: Claim, gap: t.Expr) -> bool:
    return fact.sign in ">≥" and len(fact.ranges) == 1 and not trees.value_names(fact).isdisjoint(gap.free)


def weight_of(inner: Context, index: t.Symbol, poly: Poly, bound: Poly, axis: t.Axis) -> t.Expr | None:
    """What multiplies the bound's largest term with the index, in the gap's sums over the axis."""
    varying = (monomial for monomial in bound if index.name in term_of(monomial).free)
    if not (lead := max(varying, key=equations.complexity, default=None)):
        return None
    found = []
    for monomial, coefficient in poly.items():
        opened = (each for each in sums.openings(monomial) if (each.low, each.high) == axis)
        terms = (pair for each in opened for pair in inner.normal(each.term(index) * coefficient).items())
        for term, times in islice((pair for pair in terms if set(lead) <= set(pair[0])), 1):
            found.append(term_of((pair for pair in term if pair not in lead), times) / bound[lead])
    return inner.simple(t.Add(tuple(found))) if found else None
