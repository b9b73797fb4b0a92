"""Standard lemmas about means and probabilities. Each is proved afresh where it is wanted."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, product

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, sums, trees
from derivations.checker.search.direct import as_written, directly
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range

MAX_MEANS = 6
MAX_BOUNDS = 4


def by_cauchy_schwarz(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """E[c]² is at most E[a] E[b] wherever c² = a b. With b = 1, that says a variance is not negative."""
    if claim.sign == "=":
        return None
    facts = [fact.claim.gap for fact in lemmas.relevant(context.facts, claim.gap) if not fact.claim.ranges]
    in_sight = trees.visible(claim.gap, context.simple(claim.gap), *facts)
    means = trees.unique(each for each in in_sight if isinstance(each, t.Expectation))[:MAX_MEANS]
    found = [*filter(None, (schwarz(context, *each) for each in triples(context, means)))]
    return lemmas.supposing(context, claim, found, then) if found else None


def triples(context: Context, means: list[t.Expectation]) -> Iterator[tuple[t.Expectation, ...]]:
    inner, outcome = context.bind(*t.OUTCOMES)
    means = [*means, t.Expectation(*t.OUTCOMES, t.Lambda((outcome.name,), t.ONE))]
    for middle in means:
        for first, second in combinations([each for each in means if each != middle], 2):
            if not inner.normal(first.term(outcome) * second.term(outcome) - middle.term(outcome) ** 2):
                yield middle, first, second


def schwarz(context: Context, *means: t.Expectation) -> Theorem | None:
    """At two outcomes x and y, a(x) b(y) + a(y) b(x) is at least 2 c(x) c(y). Take the mean over both."""
    c, a, b = (each.term for each in means)
    first, second = (Range(t.fresh(""), *t.OUTCOMES) for _ in range(2))
    x, y = first.index, second.index
    return sums.pair_by_pair(context, (a(x) * b(y) + a(y) * b(x)) / 2 - c(x) * c(y), first, second, directly)


def with_products_of_bounds(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """If a ≤ X ≤ b, then (X - a) (b - X) is not negative, and nor is its mean. That bounds a variance."""
    outcome = trees.new_index()
    facts = (fact.claim for fact in lemmas.relevant(context.facts, claim.gap) if fact.claim.sign in ">≥")
    bounds = [fact.at(outcome).gap for fact in facts if is_at_each_outcome(fact)]
    means = (sums.total(*t.OUTCOMES, outcome, a * b) for a, b in combinations(bounds[:MAX_BOUNDS], 2))
    found = [*filter(None, (context.guide.side_condition(context, Claim(each, "≥")) for each in means))]
    return lemmas.supposing(context, claim, found, then) if found else None


def with_certainties(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """What is 0 at every outcome has the mean 0 whatever multiplies it. So a partition splits any mean."""
    facts = (fact for fact in lemmas.relevant(context.facts, claim.gap) if is_at_each_outcome(fact.claim))
    certain = [fact for fact in facts if fact.claim.sign == "=" and trees.has(fact.claim.gap, t.Sum)]
    if not certain:
        return None
    expr = context.simple(claim.gap)
    means = trees.in_sight(t.Expectation, expr, *lemmas.gaps(context, lemmas.hypotheses(context, expr)))
    inner, outcome = context.bind(*t.OUTCOMES)
    found = []
    for fact, factor in product(certain, [t.ONE, *(each.term(outcome) for each in means[:MAX_MEANS])]):
        if zero := rules.instance(inner, fact, outcome):
            found.append(rules.summed(context, *t.OUTCOMES, rules.multiple(inner, zero, factor)))
    return lemmas.supposing(context, claim, found, then)


def is_at_each_outcome(fact: Claim) -> bool:
    return [each[1:] for each in fact.ranges] == [t.OUTCOMES]


def by_markov(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Pr(Z ≥ a) is at most E[exp(s (Z - a))] and E[Z²] / a², and E[Z] / a if Z is never negative."""
    if claim.sign not in ">≥":
        return None
    for probability in trees.in_sight(t.Expectation, claim.gap):
        for bound in markov_bounds(probability, rates(claim.gap)):
            with suppress(UndefinedError):
                lemma = as_written(context, Claim(bound, "≥", probability), directly)
                rest = lemma and then(context, Claim(claim.gap - lemma.claim.gap, claim.sign))
                if lemma and rest:
                    return rules.algebra(context, claim, [lemma, rest])
    return None


def rates(expr: t.Expr) -> list[t.Symbol]:
    """The real numbers that stand in an exponent."""
    inside = (part for each in t.walk(expr) if isinstance(each, t.Exp) for part in t.walk(each))
    names = (each for each in inside if isinstance(each, t.Symbol) and each.name in expr.free)
    return trees.unique(each for each in names if not each.indices and not each.integer)[:2]


def markov_bounds(probability: t.Expectation, rates: list[t.Symbol]) -> Iterator[t.Expr]:
    (outcome,), event = probability.term.names, probability.term.body
    if isinstance(event, t.Indicator) and event.relation in "<≤>≥":
        large, level = (event.left, event.right) if outcome in event.left.free else (event.right, event.left)
        if outcome not in level.free:
            for rate in rates:
                yield t.Expectation(*t.OUTCOMES, t.Lambda((outcome,), t.Exp(rate * (large - level))))
            for power in (2, 1):
                yield t.Expectation(*t.OUTCOMES, t.Lambda((outcome,), large**power)) / level**power
