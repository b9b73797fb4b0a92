"""Best points. An objective keeps them when it is scaled or shifted, or its log is taken.

An argmax is read as laws: f(w) ≥ f(u) for every u, and perhaps that f(u) ≥ f(w) only if u = w. A step to
another objective g asks for the same of g. So each law is taken at the step's own u, and the two comparisons
are read both as differences and as differences of logs, until one is a positive multiple of the other.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, product

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.normal.conditions import factors_of
from derivations.checker.kernel.wellformed import UndefinedError, bound_by
from derivations.checker.search import lemmas, trees
from derivations.checker.search.cases import solved_for_a_name
from derivations.checker.search.laws.matching import arrays, unguarded
from derivations.checker.search.rewriting import substituting
from derivations.checker.search.standard.monotone import by_logarithms, logarithm_of
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law

MAX_POINTS = 4


def by_same_order(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """`then` is asked whether two gaps are equal, where their normal forms are not."""
    for known in comparisons(context, claim) if claim.sign in ">≥" else ():
        with suppress(UndefinedError):
            for reading in readings(context, known):
                scaled = partial(as_a_multiple, reading, then)
                if theorem := scaled(context, claim) or by_logarithms(context, claim, scaled):
                    return theorem
    return None


def readings(context: Context, known: Theorem) -> Iterator[Theorem]:
    yield known
    yield from filter(None, [logarithm_of(context, known)])


def as_a_multiple(known: Theorem, then: Prover, context: Context, claim: Claim) -> Theorem | None:
    if theorem := rules.algebra(context, claim, [known]) or lemmas.multiple_of(context, claim, known):
        return theorem
    written = constant_factor(claim) / constant_factor(known.claim)  # it may have several terms
    with suppress(UndefinedError):
        if theorem := lemmas.first_of(lemmas.scaled_to(context, claim, known, written * s) for s in (1, -1)):
            return theorem
    poly, own = context.normal(claim.gap), lemmas.form(context, known)
    ratios = {Fraction(poly[each]) / own[each] for each in poly if each in own}
    if not ratios or min(ratios) < 0:
        return None
    attempts = (lemmas.scaled_to(context, claim, known, t.Number(ratio), then) for ratio in sorted(ratios))
    return lemmas.first_of(attempts)


def constant_factor(claim: Claim) -> t.Expr:
    """The factors that both sides have, as written."""
    others = factors_of(claim.right)
    return t.Mul((t.ONE, *(each for each in factors_of(claim.left) if each in others)))


def comparisons(context: Context, claim: Claim) -> Iterator[Theorem]:
    """What is supposed last of an arbitrary point, and then each law at those of the claim."""
    facts = (each for each in context.facts if each.claim.sign in ">≥" and trees.is_from_a_law(each.claim))
    for fact in [each for each in facts if not trees.is_about_indices(each.claim.gap)][-1:]:
        found = lemmas.instances(context, fact, trees.subscripts(claim.gap))
        yield from (each for each in found if lemmas.form(context, each))
    for law in reversed(context.laws):
        if law.claim.sign in ">≥" and not law.claim.ranges:
            yield from at_arbitrary_points(context, law, claim, context.guide.side_condition)


def at_arbitrary_points(context: Context, law: Law, claim: Claim, prove: Prover) -> Iterator[Theorem]:
    """A law at each point that a rule brought into the claim. A point may be several names, as (μ, σ) is."""
    names = bound_by(law)
    sight = claim.gap if len(names) == 1 else t.Add((claim.gap, *(each.claim.gap for each in context.facts)))
    kinds: list[Iterable[t.Expr]] = [trees.sizes(sight) for _ in law.ranges]
    kinds += [arrays(sight, len(each.axes)) for each in law.variables]
    arbitrary = [namesakes_first(name, kind, law) for name, kind in zip(names, kinds, strict=True)]
    points = (each for each in product(*arbitrary) if len(set(each)) == len(each) > 0)
    for point in islice(points, MAX_POINTS):
        with suppress(UndefinedError):
            yield from filter(
                None, [laws.specialise(context, law, dict(zip(names, point, strict=True)), prove)]
            )


def namesakes_first(name: str, values: Iterable[t.Expr], law: Law) -> list[t.Expr]:
    """The values that a rule made up, other than the law's own best point."""
    made_up = (each for each in trees.unique(values) if all(map(trees.is_made_up, each.free)))
    new = (each for each in made_up if not each.free <= law.free)
    return sorted(new, key=lambda each: all(own.split("#")[0] != name.split("#")[0] for own in each.free))


def by_uniqueness(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """A point is the only best one of some objective, since it is as good by one in the same order."""

    def premise(inner: Context, need: Claim) -> Theorem | None:
        is_comparison = not isinstance(need.left, t.Symbol)
        theorem = by_same_order(inner, need, then) if is_comparison else None
        return theorem or inner.guide.side_condition(inner, need)

    for law in reversed(context.laws):
        is_uniqueness = law.claim.sign == "=" and law.given
        for same in at_arbitrary_points(context, law, claim, premise) if is_uniqueness else ():
            entries = lemmas.instances(context, same, trees.subscripts(claim.gap))
            if theorem := lemmas.by_one_of(context, claim, entries):
                return theorem
    return None


def at_the_edges(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """On [0, 1], p^k has no log. So the point where its base is 0 is a case apart."""

    def in_case(case: Context, _: Claim) -> Theorem | None:
        theorem = lemmas.by_arithmetic(case, claim, lemmas.hypotheses(case, claim.gap))
        return theorem or at_the_edges(case, claim, then) or then(case, claim)

    facts = (fact for fact in context.facts if not fact.claim.ranges)
    done = [fact.claim._replace(relation="=") for fact in context.facts if fact.claim.sign in "=≠"]
    for power in trees.in_sight(t.Power, context.simple(claim.gap), *lemmas.gaps(context, facts)):
        if power.exponent.free and any(map(trees.is_made_up, power.base.free)):
            edge = solved_for_a_name(context, power.base)
            if edge not in done and context.holds(power.base, "≥"):
                return rules.cases(context, claim, edge, partial(substituting, then=in_case, always=True))
    return None


def against_the_best(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """To show that a best point w equals a formula, supposes that w is at least as good as the formula."""
    if claim.sign != "=":
        return None
    for law in reversed(context.laws):
        is_comparison = law.claim.sign == "≥" and len(law.variables) == 1 and not law.ranges
        for value in formulas_for(law, claim) if is_comparison else ():
            with suppress(UndefinedError):
                values = {law.variables[0].name: value}
                known = laws.specialise(context, law, values, context.guide.side_condition)
                if theorem := known and rules.with_lemma(context, claim, known, then):
                    return theorem
    return None


def formulas_for(law: Law, claim: Claim) -> Iterator[t.Lambda]:
    """What the claim says that the law's best point is."""
    (variable,) = law.variables
    for best, formula in ((unguarded(claim.left), claim.right), (unguarded(claim.right), claim.left)):
        if isinstance(best, t.Symbol) and best.name in law.claim.left.free ^ law.claim.right.free:
            names = tuple(each.name for each in best.indices if isinstance(each, t.Symbol))
            if len(set(names)) == len(best.indices) == len(variable.axes) and best.name not in formula.free:
                yield t.Lambda(names, formula)
