"""The order in which ways to prove a claim are tried, and how the work is shared among them.

A *way* is a `Prover`. Most take another one, `then`, for the claim that they reduce theirs to. The way that
suits a claim is nearly always quick, and one that does not suit it can spend any amount. So every way first
gets a little work, and a rarer one a mere glance before that. Only those that used up their turn get another,
at last with a share of what is left, and with the normal forms and side conditions that earlier turns found.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from derivations.checker.kernel import matrices, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import OPPOSITE, UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.cases import (
    MAX_CASES,
    branch_by_branch,
    by_induction,
    piece_by_piece,
    splitting,
)
from derivations.checker.search.direct import (
    as_written,
    at_the_greatest,
    by_algebra,
    by_equations,
    directly,
    surroundings,
)
from derivations.checker.search.equations import equations
from derivations.checker.search.guide import is_false, plain_bounds
from derivations.checker.search.laws.optima import (
    against_the_best,
    at_the_edges,
    by_same_order,
    by_uniqueness,
)
from derivations.checker.search.laws.saturation import by_every_instance
from derivations.checker.search.laws.squares import by_completing_the_square
from derivations.checker.search.laws.stationary import with_zero_slopes
from derivations.checker.search.laws.swaps import by_swapping
from derivations.checker.search.laws.totals import (
    by_adding_instances,
    with_implications,
    with_matrix_laws,
    with_totals,
)
from derivations.checker.search.matrices.proofs import by_matrices, concerns_matrices, is_written_out
from derivations.checker.search.rewriting import (
    cutting,
    cutting_at_the_index,
    substituting,
    telescoping,
    unrolling,
    with_values,
)
from derivations.checker.search.standard.angles import by_multiple_angles
from derivations.checker.search.standard.auxiliary import (
    at_the_start,
    by_contradiction,
    by_solving,
    by_squares,
    by_standard_lemmas,
    by_vanishing,
    geometric,
    sums_in_sight,
    through_a_hypothesis,
    with_lengths,
    with_positive_divisors,
    with_sums_of_powers,
)
from derivations.checker.search.standard.bounds import by_weighted_bounds
from derivations.checker.search.standard.chance import (
    by_cauchy_schwarz,
    by_markov,
    with_certainties,
    with_products_of_bounds,
)
from derivations.checker.search.standard.conditioning import (
    by_conditioning,
    conditions_in_sight,
    from_conditional_means,
    with_conditional_means,
    with_spreads,
)
from derivations.checker.search.standard.discrete import by_distribution, by_values
from derivations.checker.search.standard.integrals import by_parts, in_the_other_order, under_one_integral
from derivations.checker.search.standard.monotone import (
    by_equal_exponentials,
    by_exponentials,
    by_logarithms,
    by_squaring,
    from_logarithms,
)
from derivations.checker.search.standard.norms import by_norms, by_triangle
from derivations.checker.search.standard.numbers import by_numbers
from derivations.checker.search.standard.tangents import by_convexity, by_tangents, by_touching
from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.errors import LimitError

FALSE = Claim(t.ZERO, ">")
GLANCE, FIRST_TURN = 800, 4_000  # steps of work
LONG_TURN = 12_000  # for the ways that prove most claims
MAX_CONDITIONS = 4  # side conditions that get the whole search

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
    waiting = list[Prover]()
    for turns, later in (
        (common_ways(context, claim), unfinished),
        (((way, GLANCE) for way in rarer_ways(context, claim)), waiting),
        (((way, FIRST_TURN) for way in waiting), unfinished),
    ):
        for way, turn in turns:
            before, steps = budget.left, min(turn, budget.left // 4)
            if theorem := within(steps, way, context, claim):
                return theorem
            if before - budget.left > steps // 2:  # a way may hold some work back for its last attempt
                later.append(way)
    # z3 would use the cited inequality even where it need not, so it gets it only now.
    last_resort: Prover = partial(substituting, then=partial(directly, cite=True), always=True)
    unfinished.sort(key=lambda way: way in (flatly, directly))  # they do much as `briefly` does
    return lemmas.first_of(
        within(budget.left // 3, way, context, claim) for way in [*unfinished, last_resort]
    )


def within(steps: int, way: Prover, context: Context, claim: Claim) -> Theorem | None:
    with suppress(LimitError, UndefinedError), context.budget.share(steps):
        return way(context, claim)
    return None


def common_ways(context: Context, claim: Claim) -> Iterator[tuple[Prover, int]]:
    """Each with its first turn. Like the rarer ones, each gives up at once on a claim not of its kind."""
    yield as_a_side_condition, GLANCE
    if trees.is_from_a_law(claim):
        yield (of_two_points if claim.sign == "=" else completing), LONG_TURN
    yield partial(branch_by_branch, then=flatly), FIRST_TURN
    yield partial(piece_by_piece, then=from_hypotheses), FIRST_TURN
    yield partial(with_matrix_laws, then=on_whole_matrices), FIRST_TURN
    yield on_whole_matrices, LONG_TURN
    yield from ((way, FIRST_TURN) for way in special_ways(context, claim))
    yield briefly, LONG_TURN
    yield by_numbers, 3 * LONG_TURN


def rarer_ways(context: Context, claim: Claim) -> Iterator[Prover]:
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
    yield partial(with_lengths, then=on_whole_matrices)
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
        yield partial(with_certainties, then=flatly)
        yield partial(by_distribution, then=partial(by_moments, then=of_plain_sums))
    if trees.has(claim.gap, t.Expectation) and trees.has(claim.gap, t.Sum):
        yield partial(as_written, then=partial(cutting, then=flatly))
    yield with_power_sums
    if trees.has(claim.gap, t.Log):
        yield partial(as_written, then=by_tangents)
    if trees.has(claim.gap, t.Root):
        yield partial(as_written, then=by_norms)
    if trees.has(claim.gap, t.Root) and trees.has(claim.gap, t.Applied):
        yield partial(with_values, kind=t.Applied, then=by_norms)
    yield by_solving
    yield partial(through_a_hypothesis, then=citing)
    if context.laws:
        yield by_every_instance
    yield partial(by_weighted_bounds, then=plainly)
    yield partial(by_induction, then=thoroughly)
    yield by_geometric_induction
    yield partial(with_totals, then=briefly)
    yield partial(with_totals, then=partial(telescoping, then=flatly))
    if claim.sign in ">≥" and trees.has(claim.gap, t.Log, t.Exp):
        yield partial(by_induction, then=partial(thoroughly, then=citing))
    if claim.sign != "≥":
        yield partial(by_contradiction, then=on_whole_matrices)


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
    if has(t.Greatest) and has(t.Product):  # a product with a factor 0 is cut at that factor
        in_cases = partial(splitting, depth=1, then=rules.algebra, at_once=True)
        yield partial(
            as_written, then=partial(at_the_greatest, then=partial(cutting_at_the_index, then=in_cases))
        )
    if context.laws:
        yield partial(by_adding_instances, then=by_moments)
        yield partial(with_implications, then=by_moments)
        yield partial(with_values, kind=t.Applied, then=briefly)
        yield partial(with_zero_slopes, then=of_a_quadratic)
        yield partial(against_the_best, then=of_two_points)


def as_a_side_condition(context: Context, claim: Claim) -> Theorem | None:
    """Most of what a `use` owes is a bound on an index, or is a hypothesis here too."""
    form = context.simple(claim.gap)
    if trees.is_about_indices(form):
        return context.guide.side_condition(context, claim)
    return lemmas.by_one_of(context, claim, plain_bounds(context, form)) if claim.sign in ">≥" else None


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
        return completing(inner, claim) or by_touching(inner, claim)

    return by_the_gap(context, claim) or from_logarithms(context, claim, by_the_gap)


def from_hypotheses(context: Context, claim: Claim) -> Theorem | None:
    """First from those that are always defined, as they stand, which settles a case that they rule out."""
    if theorem := rules.algebra(context, claim):
        return theorem
    plain = lemmas.hypotheses(context, context.simple(claim.gap), lambda fact: not trees.is_partial(fact))
    return lemmas.by_arithmetic(context, claim, plain) or flatly(context, claim)


def completing(context: Context, claim: Claim) -> Theorem | None:
    return by_completing_the_square(context, claim, of_a_quadratic)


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
    theorem, _ = by_equations(context, claim, equations(context, claim.gap, flatly))
    if not theorem and concerns_matrices(context, claim):
        theorem = by_matrices(context, claim, then=flatly)
    return theorem or flatly(context, claim)


def with_closed_forms(context: Context, claim: Claim) -> Theorem | None:
    return by_standard_lemmas(context, claim, then=partial(by_induction, then=thoroughly))


def with_power_sums(context: Context, claim: Claim) -> Theorem | None:
    return with_sums_of_powers(context, claim, partial(by_induction, then=thoroughly))


def of_plain_sums(context: Context, claim: Claim) -> Theorem | None:
    """For what a distribution leaves: sums that stop at a threshold, which may lie outside their range."""
    in_cases = partial(splitting, depth=MAX_CASES, then=partial(thoroughly, then=flatly), at_once=True)
    return with_power_sums(context, claim) or in_cases(context, claim)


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
