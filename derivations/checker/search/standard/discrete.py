"""Rewrites the sum or the mean of a function of a label, by the few values that the label can take."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.normal.sums import UNROLL
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import equations, lemmas, sums, trees
from derivations.checker.search.cases import MAX_CASES, splitting
from derivations.checker.search.direct import directly
from derivations.checker.search.guide import guide_of
from derivations.checker.search.labels import made_linear
from derivations.checker.search.trees import new_index
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range


class OverValues(NamedTuple):
    """A mean as Σ g(k) Pr(Z = k), and the sum of those probabilities, which is 1."""

    mean: t.Expr
    probability: t.Expr


def by_values(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    if claim.sign == "≠" or not (found := [*filter(None, rewritings(context, claim.gap))]):
        return None
    rest, used = equations.reduce(context, context.normal(claim.gap), found)
    sight = set(trees.visible(context.simple(claim.gap)))
    of_hypotheses = [each for each in found if each.claim.left not in sight]
    remainder = Claim(tree_of(rest), claim.sign)
    if used and (lemma := lemmas.supposing(context, remainder, of_hypotheses, directly)):
        return rules.algebra(context, claim, [lemma, *used])
    return lemmas.supposing(context, claim, found, then)


def by_distribution(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Writes each mean as a sum over the values. Once their probabilities are put in, no chance is left."""
    expr = spread = context.simple(claim.gap)
    certain = []
    for mean in trees.in_sight(t.Expectation, expr):
        if written := over_values(context, mean):
            spread = trees.replaced(spread, mean, written.mean)
            certain.append(rules.algebra(context, Claim(written.probability, "=", t.ONE)))
    if claim.sign == "≠" or spread == expr or context.normal(spread - expr):
        return None
    theorem = lemmas.supposing(context, Claim(spread, claim.sign), [*filter(None, certain)], then)
    return theorem and rules.algebra(context, claim, [theorem])


def rewritings(context: Context, gap: t.Expr) -> Iterator[Theorem | None]:
    expr = context.simple(gap)
    sight = [expr, *lemmas.gaps(context, lemmas.hypotheses(context, expr))]
    for whole in trees.in_sight(t.Sum, *sight):
        with suppress(UndefinedError):
            yield made_linear(context, whole, guide_of(context).substituting)
    for each in trees.unique(trees.visible(*sight)) if trees.has(expr, t.Indicator) else ():
        if isinstance(each, sums.Total):
            yield by_signs(context, each)
    if any(trees.has(each, t.Expectation) for each in trees.in_sight(t.Sum, expr)):
        sight.append(gap)  # as it was written, the mean may stand outside the sum
    for mean in trees.in_sight(t.Expectation, *sight):
        with suppress(UndefinedError):
            if written := over_values(context, mean):
                spread = written.mean
                yield rules.algebra(context, Claim(mean, "=", spread)) or by_each_value(context, mean, spread)
    for fact in lemmas.relevant(context.facts, expr):
        yield from probabilities(context, fact)


def by_signs(context: Context, whole: sums.Total) -> Theorem | None:
    """Writes |x| in a total as x (2 [x ≥ 0] - 1), so that it meets the indicators beside it."""
    index = new_index()
    term = whole.term(index)
    for size in trees.in_sight(t.Abs, term)[:1]:
        signed = trees.replaced(term, size, size.body * (t.Indicator(size.body, "≥", t.ZERO) * 2 - 1))
        return by_each_value(context, whole, sums.total(whole.low, whole.high, index, signed))
    return None


def by_each_value(context: Context, mean: sums.Total, spread: t.Expr) -> Theorem | None:
    """A sum over a few values, such as those of a die, is written out. Cases then find its term."""
    error = next(each for each in sums.as_written(mean - spread) if type(each) is type(mean))
    in_cases = partial(splitting, depth=MAX_CASES, then=partial(directly, opened=0), at_once=True)
    zero = rules.termwise(context, error, "=", in_cases)
    return zero and rules.algebra(context, Claim(mean, "=", spread), [zero])


def probabilities(context: Context, fact: Theorem) -> Iterator[Theorem]:
    """An equation about a mean for each of a few numbers, at each of them."""
    if fact.claim.sign == "=" and trees.has(fact.claim.gap, t.Expectation):
        match fact.claim.ranges:
            case [Range(_, t.Number(int(low)), t.Number(int(high)))] if high - low < UNROLL:
                yield from lemmas.instances(context, fact, [*map(t.Number, range(low, high + 1))])


def over_values(context: Context, mean: t.Expectation) -> OverValues | None:
    """E[g(Z)] over the values of Z, so that what is known of their probabilities can be put in."""
    k, outcome = new_index(), new_index()
    term = mean.term(outcome)
    for label in trees.free_entries(term):
        limits = {
            relation: right
            for left, relation, right, _ in (fact.claim for fact in context.facts)
            if isinstance(left, t.Symbol) and left.name == label.name
        }
        if label.integer and outcome in label.indices and limits.keys() >= {"≥", "≤"}:
            ranges = Range(k.name, limits["≥"], limits["≤"]), Range(outcome.name, *t.OUTCOMES)
            is_k = t.Delta(label, k)
            at_k = is_k * trees.replaced(term, label, k)
            return OverValues(sums.over(ranges, at_k), sums.over(ranges, is_k))
    return None
