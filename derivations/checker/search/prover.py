"""The order in which ways to prove a claim are tried, and how the work is shared among them.

A *way* is a `Prover`. Most take another one, `then`, for the claim that they reduce theirs to. The way that
suits a claim is nearly always quick, and one that does not suit it can spend any amount. So every way first
gets a little work. Only those that used it up get a second turn, each with a share of what is left, and with
the normal forms and side conditions that the first turn found.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from derivations.checker.kernel import matrices, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import OPPOSITE, UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.cases import MAX_CASES, branch_by_branch, piece_by_piece, splitting
from derivations.checker.search.direct import (
    as_written,
    by_algebra,
    directly,
    surroundings,
)
from derivations.checker.search.guide import is_false
from derivations.checker.search.laws.optima import (
    against_the_best,
    at_the_edges,
    by_same_order,
    by_uniqueness,
)
from derivations.checker.search.laws.saturation import by_every_instance
from derivations.checker.search.laws.squares import by_completing_the_square
from derivations.checker.search.laws.swaps import by_swapping
from derivations.checker.search.laws.totals import by_adding_instances, with_implications
from derivations.checker.search.matrices.proofs import by_matrices, concerns_matrices, is_written_out
from derivations.checker.search.rewriting import (
    cutting,
    substituting,
    unrolling,
    with_values,
)
from derivations.checker.search.standard.angles import by_multiple_angles
from derivations.checker.search.standard.auxiliary import (
    at_the_start,
    by_squares,
    by_standard_lemmas,
    by_vanishing,
    geometric,
    sums_in_sight,
    with_positive_divisors,
)
from derivations.checker.search.standard.bounds import by_weighted_bounds
from derivations.checker.search.standard.chance import by_cauchy_schwarz, by_markov, with_products_of_bounds
from derivations.checker.search.standard.conditioning import (
    by_conditioning,
    conditions_in_sight,
    from_conditional_means,
    with_conditional_means,
    with_spreads,
)
from derivations.checker.search.standard.discrete import by_values
from derivations.checker.search.standard.integrals import by_parts, in_the_other_order, under_one_integral
from derivations.checker.search.standard.monotone import (
    by_equal_exponentials,
    by_exponentials,
    by_logarithms,
    by_squaring,
    from_logarithms,
)
from derivations.checker.search.standard.norms import by_norms, by_triangle
from derivations.checker.search.standard.tangents import by_convexity, by_tangents, by_touching
from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.errors import LimitError

FALSE = Claim(t.ZERO, ">")
FIRST_TURN = 4_000  # steps of work
LONG_TURN = 12_000  # for the way that proves most claims
MAX_CONDITIONS = 4  # side conditions that get the whole search
MAX_INDUCTIONS = 3  # variables that are tried

flatly = partial(directly, opened=0)  # opens no sum
briefly = partial(directly, opened=1)


def prove(context: Context, claim: Claim) -> Theorem | None:
    """A proof by any means. Raises UndefinedError if a side was not proved defined."""
    if claim.ranges and is_written_out(claim):
        with suppress(LimitError), context.budget.share(context.budget.left // 2):
            if theorem := matrices.each_index(context, claim, prove):
                return theorem
    if claim.ranges:
        return rules.for_all(context, claim, prove)
    return with_conditions(context, claim, search)


def defined(context: Context, claim: Claim) -> Theorem | None:
    """As `by_algebra`, but a side condition that the guide misses gets the whole search."""
    return lemmas.at_each_index(partial(with_conditions, then=by_algebra))(context, claim)


def with_conditions(
    context: Context, claim: Claim, then: Prover, tries: int = MAX_CONDITIONS
) -> Theorem | None:
    try:
        context.normal(claim.gap)
    except UndefinedError as error:
        needs = error.needs
        if not tries or not needs or not needs.free <= claim.free or not (lemma := prove(context, needs)):
            raise
        return rules.with_lemma(context, claim, lemma, partial(with_conditions, then=then, tries=tries - 1))
    return then(context, claim)


def search(context: Context, claim: Claim) -> Theorem | None:
    if is_false(context, claim):
        return None
    budget, unfinished = context.budget, list[Prover]()
    if trees.is_from_a_law(claim):  # this soon ends by itself, so it need not take turns
        same_order = partial(by_uniqueness if claim.sign == "=" else by_same_order, then=on_whole_matrices)
        if theorem := within(budget.left // 2, same_order, context, claim):
            return theorem
    for way in ways(context, claim):
        before, steps = (
            budget.left,
            min(LONG_TURN if way is briefly else FIRST_TURN, budget.left // 4),
        )
        if theorem := within(steps, way, context, claim):
            return theorem
        if before - budget.left > steps // 2:  # a way may hold some work back for its last attempt
            unfinished.append(way)
    # z3 would use the cited inequality even where it need not, so it gets it only now.
    last_resort: Prover = partial(substituting, then=partial(directly, cite=True), always=True)
    return lemmas.first_of(
        within(budget.left // 3, way, context, claim) for way in [*unfinished, last_resort]
    )


def within(steps: int, way: Prover, context: Context, claim: Claim) -> Theorem | None:
    with suppress(LimitError, UndefinedError), context.budget.share(steps):
        return way(context, claim)
    return None


def ways(context: Context, claim: Claim) -> Iterator[Prover]:
    """The cheap and common ones come first. Each gives up at once on a claim that is not of its kind."""
    completing = partial(by_completing_the_square, then=of_a_quadratic)
    if trees.is_from_a_law(claim):
        yield of_two_points if claim.sign == "=" else completing
    yield partial(branch_by_branch, then=flatly)
    yield partial(piece_by_piece, then=from_hypotheses)
    yield on_whole_matrices
    yield from special_ways(context, claim)
    yield briefly
    yield by_norms
    yield partial(by_triangle, then=flatly)
    yield partial(by_swapping, then=directly)
    yield partial(substituting, then=directly)
    yield partial(cutting, then=directly)
    yield partial(substituting, then=on_whole_matrices)
    yield directly
    if not trees.is_from_a_law(claim):
        yield completing
    yield partial(by_logarithms, then=directly)
    yield partial(by_exponentials, then=directly)
    yield partial(by_equal_exponentials, then=directly)
    yield partial(from_logarithms, then=directly)
    yield partial(by_multiple_angles, then=directly)
    yield with_closed_forms
    yield partial(by_values, then=by_moments)
    yield by_vanishing
    yield partial(splitting, depth=MAX_CASES, then=thoroughly)
    yield by_squaring
    yield partial(as_written, then=directly)
    yield partial(at_the_start, then=from_signs)
    yield partial(with_positive_divisors, then=from_hypotheses)
    if trees.has(claim.gap, t.Log, t.Exp, t.Power):
        yield partial(substituting, then=by_a_tangent, always=True)
    if trees.is_from_a_law(claim):
        yield partial(at_the_edges, then=of_two_points if claim.sign == "=" else citing)
    if trees.has(claim.gap, t.Expectation):
        yield partial(with_products_of_bounds, then=by_moments)
    if trees.has(claim.gap, t.Log):
        yield partial(as_written, then=by_tangents)
    if context.laws:
        yield by_every_instance
    yield partial(by_weighted_bounds, then=plainly)
    yield by_induction
    yield by_geometric_induction
    if claim.sign in ">≥" and trees.has(claim.gap, t.Log, t.Exp):
        yield partial(by_induction, then=partial(thoroughly, then=citing))
    if claim.sign != "≥":
        yield by_contradiction


def special_ways(context: Context, claim: Claim) -> Iterator[Prover]:
    """Those that suit chance, maxima and arbitrary functions. Other claims do not pay for them."""
    has = partial(trees.has, claim.gap)
    if has(t.Expectation, t.Conditional) and conditions_in_sight(context, claim):
        moments = partial(by_moments, then=flatly)
        yield partial(with_conditional_means, then=moments)
        yield partial(substituting, then=partial(from_conditional_means, then=moments), always=True)
        yield partial(by_conditioning, then=moments)
    if has(t.Expectation):
        yield partial(by_moments, then=flatly)
        yield partial(with_spreads, then=from_hypotheses)
    if has(t.Integral):
        yield partial(with_values, kind=t.Integral, then=flatly)
        yield by_parts
        yield of_integrals
        yield partial(in_the_other_order, then=of_integrals)
    if has(t.Applied):
        yield partial(unrolling, then=briefly)
    if has(t.Expectation, t.Applied, t.Greatest, t.Indicator):
        yield flatly
        yield partial(as_written, then=briefly)
    if has(t.Expectation):
        yield by_moments
        yield partial(by_markov, then=by_moments)
        yield partial(by_cauchy_schwarz, then=directly)
    if context.laws:
        yield partial(by_adding_instances, then=by_moments)
        yield partial(with_implications, then=by_moments)
        yield partial(with_values, kind=t.Applied, then=briefly)
        yield partial(against_the_best, then=of_two_points)


def by_moments(context: Context, claim: Claim, then: Prover = directly) -> Theorem | None:
    return substituting(context, claim, partial(with_values, kind=t.Expectation, then=then), always=True)


def of_integrals(context: Context, claim: Claim) -> Theorem | None:
    return rules.algebra(context, claim) or under_one_integral(context, claim, of_an_integrand)


def of_an_integrand(context: Context, claim: Claim) -> Theorem | None:
    theorem = rules.algebra(context, claim) or context.guide.side_condition(context, claim)
    if not theorem and claim.sign != "=" and trees.has(claim.gap, t.Log):
        theorem = by_tangents(context, claim)
    return theorem or briefly(context, claim)


def of_two_points(context: Context, claim: Claim) -> Theorem | None:
    """Two points are equal, since one is supposed as good as the other, which is the only best."""

    def by_the_gap(inner: Context, _: Claim) -> Theorem | None:
        return by_completing_the_square(inner, claim, of_a_quadratic) or by_touching(inner, claim)

    return by_the_gap(context, claim) or from_logarithms(context, claim, by_the_gap)


def from_hypotheses(context: Context, claim: Claim) -> Theorem | None:
    """First from those that are always defined, as they stand, which settles a case that they rule out."""
    if theorem := rules.algebra(context, claim):
        return theorem
    plain = lemmas.hypotheses(context, context.simple(claim.gap), lambda fact: not trees.is_partial(fact))
    return lemmas.by_arithmetic(context, claim, plain) or flatly(context, claim)


def of_a_quadratic(context: Context, claim: Claim) -> Theorem | None:
    theorem = rules.algebra(context, claim) or on_whole_matrices(context, claim)
    theorem = theorem or substituting(context, claim, directly, always=True)
    return theorem or by_vanishing(context, claim)


def on_whole_matrices(context: Context, claim: Claim) -> Theorem | None:
    if not concerns_matrices(context, claim) or is_false(context, claim):
        return None
    return by_matrices(context, claim, then=on_entries)


def on_entries(context: Context, claim: Claim) -> Theorem | None:
    theorem = by_squares(context, claim) or by_standard_lemmas(context, claim, lambda *_: None)
    return theorem or by_weighted_bounds(context, claim, plainly)


def plainly(context: Context, claim: Claim) -> Theorem | None:
    """On whole matrices or not, but with no sum opened."""
    theorem = by_matrices(context, claim, then=flatly) if concerns_matrices(context, claim) else None
    return theorem or flatly(context, claim)


def with_closed_forms(context: Context, claim: Claim) -> Theorem | None:
    return by_standard_lemmas(context, claim, then=by_induction)


def from_signs(context: Context, claim: Claim) -> Theorem | None:
    return flatly(context, claim) or with_closed_forms(context, claim)


def by_a_tangent(context: Context, claim: Claim) -> Theorem | None:
    """The uses of the cited inequality that the form of a claim calls for."""
    return (
        by_tangents(context, claim)
        or by_touching(context, claim)
        or by_convexity(context, claim)
        or by_logarithms(context, claim, by_tangents)
    )


def citing(context: Context, claim: Claim) -> Theorem | None:
    return by_a_tangent(context, claim) or directly(context, claim, cite=True)


def by_geometric_induction(context: Context, claim: Claim) -> Theorem | None:
    """A recurrence that is unrolled to a sum of powers needs their closed form in each step."""
    if not any(geometric(context, sums_in_sight(context, context.simple(claim.gap)))):
        return None
    return by_induction(context, claim, from_signs)


def thoroughly(context: Context, claim: Claim, then: Prover = directly) -> Theorem | None:
    return (
        cutting(context, claim, flatly)
        or substituting(context, claim, then, always=True)
        or cutting(context, claim, then)
    )


def by_induction(context: Context, claim: Claim, then: Prover = thoroughly) -> Theorem | None:
    """On a size or an index that is a limit of a sum, an exponent, or the subscript of a sequence."""
    expr = context.simple(claim.gap)
    counted = [each.high for each in t.walk(expr) if isinstance(each, t.Sum | t.Product)]
    counted += [
        each.parts[-1] for each in trees.visible(expr) if isinstance(each, t.Power | t.Exp | t.Factorial)
    ]
    for top in trees.sizes(*counted, *trees.subscripts(expr))[:MAX_INDUCTIONS]:
        if top.name in claim.free and top != t.OUTCOMES[1]:
            low = t.ONE if context.holds(top, "≥", t.ONE) else t.ZERO
            each_case = partial(splitting, depth=1, then=then, at_once=True)
            if theorem := rules.induction(context, claim, top, low, each_case):
                return theorem
    return None


def by_contradiction(context: Context, claim: Claim) -> Theorem | None:
    """Were the claim false, so would be a hypothesis that something is not 0, such as an eigenvector."""

    def in_case(case: Context, _: Claim) -> Theorem | None:
        if case.facts[-1].claim == claim:
            return case.facts[-1]
        for fact in lemmas.relevant(context.facts, claim.gap):
            is_length = (
                fact.claim.sign in ">≠" and not fact.claim.ranges and isinstance(fact.claim.left, t.Sum)
            )
            if is_length and (zero := on_whole_matrices(case, fact.claim._replace(relation="="))):
                return lemmas.by_arithmetic(case, claim, [fact, zero])
        return None

    return rules.cases(context, claim, claim, in_case)


def absurd(context: Context, claim: Claim) -> Theorem | None:
    """Proves a false claim, from the hypotheses at their end indices, or by disproving one of them."""
    ends = trees.unique(limit for fact in context.facts for each in fact.claim.ranges for limit in each[1:])
    ends = [end for end in ends if not trees.has_bound_index(end)]
    everything = t.Add(tuple(t.Symbol(name) for fact in context.facts for name in sorted(fact.claim.free)))
    plain = [tree_of(lemmas.form(context, fact)) for fact in context.facts if not fact.claim.ranges]
    indices = trees.unique([*trees.subscripts(*plain), *ends])[: lemmas.MAX_INDICES]
    known = [
        each
        for fact in context.facts
        for each in lemmas.instances(context, fact, indices)
        if lemmas.form(context, each)
    ]
    known += surroundings(context, Claim(t.Add(tuple(plain)), "="), everything, cite=False)
    if theorem := lemmas.by_arithmetic(context, claim, known):
        return theorem
    for fact in context.facts:
        opposite = fact.claim._replace(relation=OPPOSITE[fact.claim.relation])
        if not opposite.ranges and lemmas.form(context, fact) and (theorem := directly(context, opposite)):
            return lemmas.by_arithmetic(context, claim, [fact, theorem])
    return None
