"""Puts conditional means to use. The normal form takes a tower of means down, and this builds one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, permutations, product

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, sums, trees
from derivations.checker.search.cases import splitting
from derivations.checker.search.direct import directly
from derivations.checker.search.rewriting import substituting, with_values
from derivations.notation import tree as t
from derivations.notation.claims import Claim

Mean = t.Expectation | t.Conditional
MAX_CONDITIONS = 3
MAX_MEANS = 6


def by_conditioning(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """A mean is the mean of a conditional one, of which more may be known at each outcome."""
    for model in conditions_in_sight(context, claim):
        inside = partial(with_conditional_means, then=then)
        for whole in islice(sums.as_written(claim.gap), 1 if claim.sign != "≠" else 0):
            if isinstance(whole, t.Expectation):
                theorem = rules.termwise(context, towered(whole, model), claim.sign, inside)
                if theorem := theorem and rules.algebra(context, claim, [theorem]):
                    return theorem
    return None


def conditions_in_sight(context: Context, claim: Claim) -> list[t.Conditional]:
    """A conditional mean for each thing that is given, in the claim or in a hypothesis that bears on it."""
    exprs = [claim.gap, *(fact.claim.gap for fact in lemmas.relevant(context.facts, claim.gap))]
    free = claim.free.union(*(fact.claim.free for fact in context.facts))
    found = (each for expr in exprs if trees.has(expr, t.Conditional) for each in t.walk(expr))
    means = (each for each in found if isinstance(each, t.Conditional) and t.Add(each.given).free <= free)
    return [*{key(t.Add(each.given)): each for each in means}.values()][:MAX_CONDITIONS]


def towered(mean: Mean, model: t.Conditional) -> Mean:
    """The mean of the conditional mean of its term, which is given what the model is."""
    outcome = trees.new_index()
    return replace(mean, term=t.Lambda((outcome.name,), replace(model, term=mean.term, outcome=outcome)))


def with_conditional_means(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Substitutes what is assumed of conditional means, and knows the signs of those that are left."""

    def with_signs(inner: Context, _: Claim) -> Theorem | None:
        means = trees.in_sight(t.Conditional, claim.gap, inner.simple(claim.gap))[:MAX_MEANS]
        bounds = conditional_bounds(inner, claim, means) if claim.sign != "=" else ()
        return rules.algebra(inner, claim) or lemmas.supposing(inner, claim, [*filter(None, bounds)], then)

    return substituting(
        context, claim, partial(with_values, kind=t.Conditional, then=with_signs), always=True
    )


def conditional_bounds(
    context: Context, claim: Claim, means: list[t.Conditional]
) -> Iterator[Theorem | None]:
    """Each has the sign of its term, and so has the gap if it is linear in them. No variance is negative."""
    outcome, sign = trees.new_index(), context.guide.side_condition
    for mean in means:
        spread = t.Lambda((outcome.name,), (mean.term(outcome) - mean) ** 2)
        yield rules.termwise(context, mean, "≥", sign)
        yield rules.termwise(context, replace(mean, term=spread), "≥", sign)
    for mean, other in permutations(means[:MAX_CONDITIONS], 2):
        if any(trees.has(each.term, t.Abs) for each in means) and key(t.Add(mean.given)) == key(
            t.Add(other.given)
        ):
            for term in (mean.term(outcome) + other.term(outcome), mean.term(outcome) - other.term(outcome)):
                yield rules.termwise(context, replace(mean, term=t.Lambda((outcome.name,), term)), "≥", sign)
    for mean in means[:1]:
        term = claim.gap
        for each in trees.in_sight(t.Conditional, claim.gap):
            term = trees.replaced(term, each, each.term(outcome))
        in_cases = partial(splitting, depth=4, then=directly, at_once=True)
        yield rules.termwise(
            context, replace(mean, term=t.Lambda((outcome.name,), term)), claim.sign, in_cases
        )


def with_spreads(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """If a mean holds one over fewer variables, the inner term's mean square about it is not negative."""
    if claim.sign not in ">≥":
        return None
    outcome = trees.new_index()
    terms = [each.term(outcome) for each in trees.in_sight(t.Expectation, context.simple(claim.gap))]
    inside = (each for each in trees.in_sight(t.Expectation, *terms) if outcome.name in each.free)
    spreads = (sums.total(*t.OUTCOMES, outcome, (each.term(outcome) - each) ** 2) for each in inside)
    found = [*filter(None, (context.guide.side_condition(context, Claim(each, "≥")) for each in spreads))]
    return lemmas.supposing(context, claim, found, then) if found else None


def from_conditional_means(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """After E[Y | X] = f(X), the mean of g(X) Y is that of g(X) f(X), and likewise given less than X."""
    facts = [fact.claim.gap for fact in lemmas.relevant(context.facts, claim.gap) if not fact.claim.ranges]
    in_sight = trees.visible(*map(context.simple, [claim.gap, *facts]))
    means = trees.unique(each for each in in_sight if isinstance(each, t.Expectation | t.Conditional))
    pairs = product(means, conditions_in_sight(context, claim))
    found = [*filter(None, (by_inner_mean(context, *each) for each in pairs))]
    return lemmas.supposing(context, claim, found, then) if found else None


def by_inner_mean(context: Context, mean: Mean, model: t.Conditional) -> Theorem | None:
    """That a mean equals the one of what the hypotheses make of its term's conditional mean."""
    inner, outcome = context.bind(*t.OUTCOMES)
    term, forms = towered(mean, model).term(outcome), list[t.Expr]()

    def record(solved: Context, _: Claim) -> None:
        forms.append(solved.simple(term))

    with suppress(UndefinedError):
        with_values(inner, Claim(term, "="), t.Conditional, record)
        if forms[0] != inner.simple(term):
            error, new = (
                replace(mean, term=t.Lambda((outcome.name,), each)) for each in (term - forms[0], forms[0])
            )
            zero = rules.termwise(
                context, error, "=", partial(with_values, kind=t.Conditional, then=rules.algebra)
            )
            return zero and rules.algebra(context, Claim(mean, "=", new), [zero])
    return None
