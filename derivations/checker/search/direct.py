"""Proofs that keep the normal form: by equations, by z3, or term by term.

Nearly every other way ends here. First, multiples of the assumed equations are taken from the gap. Then z3
gets those multiples, the hypotheses and the signs of all that is in sight. To z3 a sum is just an unknown, so
last the gap is put under one sum, and its term is treated in the same way.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, islice

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import Poly, add, scale, term_of, tree_of, value_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import equations, lemmas, signs, sums, trees
from derivations.checker.search.cases import splitting
from derivations.checker.search.guide import guide_of, is_false
from derivations.checker.search.labels import vanishes
from derivations.checker.search.laws.instances import chained
from derivations.checker.search.rewriting import with_solved
from derivations.notation import tree as t
from derivations.notation.claims import Claim

MAX_OPENED = 3  # sums opened inside one another
MAX_GREATEST = 3  # maxima whose indices are named at once
MAX_LEMMAS = 12  # multiples of equations given to z3
FIRST_MULTIPLES = 4  # which z3 gets even if they cancel nothing
MANY = 4  # hypotheses that hold a sum


def by_algebra(context: Context, claim: Claim) -> Theorem | None:
    """Whether the two sides have one normal form. Raises UndefinedError if a side has none."""
    return lemmas.at_each_index(rules.algebra)(context, claim)


def directly(context: Context, claim: Claim, opened: int = MAX_OPENED, cite: bool = False) -> Theorem | None:
    """At most `opened` sums are opened inside one another. With `cite`, exp is known to be above 1 + x."""
    try:
        poly = context.normal(claim.gap)
    except UndefinedError:
        return None
    if theorem := rules.algebra(context, claim):
        return theorem
    if is_false(context, claim):
        return None
    expr = tree_of(poly)
    context.budget.spend(100 + expr.size)
    if theorem := by_a_hypothesis(context, claim, expr):
        return theorem
    if claim.sign == "=" and opened and (theorem := by_algebra_inside(context, claim, poly)):
        return theorem
    facts = equations.equations(context, expr, directly)
    theorem, multiples = by_equations(context, claim, facts)
    if theorem:
        return theorem
    known = [*equations.reduce(context, poly, multiples)[1], *multiples[:FIRST_MULTIPLES]][:MAX_LEMMAS]
    known += about_arguments(context, claim, facts)[:MAX_LEMMAS]
    if theorem := from_totals(context, claim, expr, known):
        return theorem
    known += surroundings(context, claim, expr, cite) + congruences(context, expr, facts)
    if theorem := from_lemmas(context, claim, known):
        return theorem
    if theorem := at_the_greatest(context, claim, partial(directly, opened=opened, cite=cite)):
        return theorem
    if not opened or claim.sign == "≠":
        return None
    multiples = multiples + equations.unit_multiples(context, facts, poly)
    for rest, taken in remainders(context, poly, multiples):
        if theorem := term_by_term(context, claim, rest, known + taken, opened, cite):
            return theorem
    return by_congruence(context, claim, known, opened)


def about_arguments(context: Context, claim: Claim, facts: list[Theorem]) -> list[Theorem]:
    """Multiples of the equations that bear on an exponent, or on what is under a root or below a line."""
    expr = context.simple(claim.gap)
    arguments = signs.exponents(context, [claim.gap, expr])
    arguments += [each.parts[0] for each in trees.visible(expr) if is_function(each)]
    return next(equations.multiples(context, facts, [context.normal(each) for each in arguments]), [])


def from_lemmas(context: Context, claim: Claim, known: list[Theorem]) -> Theorem | None:
    if theorem := lemmas.by_scaling(context, claim, known) or lemmas.by_arithmetic(context, claim, known):
        return theorem
    plain = [each for each in known if not each.given]  # z3 can get lost among the lemmas about exponentials
    return lemmas.by_arithmetic(context, claim, plain) if len(plain) < len(known) else None


def remainders(
    context: Context, poly: Poly, multiples: list[Theorem]
) -> Iterator[tuple[Poly, list[Theorem]]]:
    """The gap, and what the equations leave of it from either end. Each comes with what was taken.

    Last, its constant term is written as a multiple of a total that is known, such as Σ w = 1.
    """
    rests = [poly, *(equations.reduce(context, poly, multiples, pivot)[0] for pivot in (max, min))]
    totals = (own for each in multiples if () in poly and () in (own := lemmas.form(context, each)))
    rests += [add(poly, scale(own, -Fraction(poly[()]) / own[()])) for own in islice(totals, 1)]
    for rest in {tree_of(each): each for each in rests}.values():
        taken = context.normal(tree_of(poly) - tree_of(rest))
        yield rest, equations.reduce(context, taken, multiples)[1]


def by_a_hypothesis(context: Context, claim: Claim, expr: t.Expr) -> Theorem | None:
    """An inequality between sums may just restate what is known, and all else is then needlessly dear."""
    if claim.sign not in ">≥" or not trees.has(expr, t.Sum):
        return None
    bounds = (each for each in lemmas.hypotheses(context, expr) if each.claim.sign in ">≥")
    return lemmas.by_one_of(context, claim, bounds)


def from_totals(context: Context, claim: Claim, expr: t.Expr, known: list[Theorem]) -> Theorem | None:
    """Where many hypotheses hold sums, they are tried first as they stand: the sums' signs are dear."""
    facts = lemmas.relevant(context.facts, expr)
    if sum(trees.has(fact.claim.gap, t.Sum) for fact in facts) < MANY:
        return None
    return lemmas.by_arithmetic(context, claim, known + lemmas.hypotheses(context, expr))


def by_algebra_inside(context: Context, claim: Claim, poly: Poly) -> Theorem | None:
    """Some terms cancel only under one sum: over a common denominator, or at each value of a label."""
    with suppress(UndefinedError):
        whole = next((whole for whole, is_all in islice(sums.regroupings(poly), 2) if is_all), None)
        if whole and (theorem := vanishes(context, whole, guide_of(context).substituting)):
            return rules.algebra(context, claim, [theorem])
    return None


def by_equations(
    context: Context, claim: Claim, facts: list[Theorem]
) -> tuple[Theorem | None, list[Theorem]]:
    """A proof from multiples of the equations if there is one, and else the multiples that were tried."""
    poly, tried = context.normal(claim.gap), list[Theorem]()
    below = [(base, -power) for base, power in context.factor(poly)[1].items() if power < 0]
    has_sum_below = claim.sign == "=" and any(isinstance(base.tree, t.Add) for base, _ in below)
    cleared = context.normal(tree_of(poly) * term_of(below)) if has_sum_below and facts else {}
    for tried in equations.multiples(context, facts, [poly, cleared]):
        rest, used = equations.reduce(context, poly, tried)
        if value_of(rest) is not None and (theorem := rules.algebra(context, claim, used)):
            return theorem, tried
        rest, used = equations.reduce(context, cleared, tried)
        if cleared and not context.factor(rest)[0]:
            used = [rules.multiple(context, each, term_of(below) ** -1) for each in used]
            if theorem := rules.algebra(context, claim, used):
                return theorem, tried
    return None, tried


def surroundings(context: Context, claim: Claim, expr: t.Expr, cite: bool) -> list[Theorem]:
    """Hypotheses, the signs of sums, and what is known of the exponentials and logarithms in sight."""
    side_condition = context.guide.side_condition
    ends = [limit for each in trees.visible(expr) if isinstance(each, t.Sum) for limit in each.parts[:2]]
    known = lemmas.hypotheses(context, expr + t.ZERO * t.Add(tuple(ends)))
    known += guide_of(context).settled_in(context, lemmas.relevant(context.facts, expr))
    if context.laws or any(
        trees.has(each, t.Greatest) for each in (expr, *(fact.claim.gap for fact in known))
    ):
        near = [expr, claim.gap, *lemmas.gaps(context, known)]
        points = [fact.claim.gap for fact in context.facts if is_about_a_point(fact.claim, expr)]
        known += chained(context, near + points) + signs.of_maxima(context, near, trees.subscripts(*near))
        wider = t.Add((expr, *lemmas.gaps(context, known)))
        known += [each for each in lemmas.hypotheses(context, wider) if each not in known]
    sight = [claim.gap, expr, *lemmas.gaps(context, known)]
    written = [each.claim.gap for each in known]
    known += signs.of_totals(context, sight + written, side_condition)
    known += signs.of_squares(context, [claim.gap])
    known += signs.of_single_terms(context, sight + written, side_condition)
    known += signs.of_exponentials(context, sight, cite)
    return known + [
        fact for fact in lemmas.hypotheses(context, t.Add(tuple(trees.sizes(*sight)))) if fact not in known
    ]


def is_about_a_point(fact: Claim, expr: t.Expr) -> bool:
    """Whether it gives a function's gradient at a point made of names in sight, as ∇f(z) = 0 does."""
    is_column = fact.sign == "=" and bool(fact.ranges)
    return is_column and trees.has(fact.gap, t.Applied) and fact.free <= expr.free


def congruences(context: Context, expr: t.Expr, equations: list[Theorem]) -> list[Theorem]:
    """That a function has the same value at two points in sight which the equations make equal."""
    applied = trees.in_sight(t.Applied, expr)
    pairs = [(a, b) for a, b in combinations(applied[:4], 2) if b == replace(a, argument=b.argument)]
    prove = partial(directly, opened=0) if equations else by_algebra
    with suppress(UndefinedError):
        return [*filter(None, (rules.congruence(context, a, b, prove) for a, b in pairs))]
    return []


def at_the_greatest(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Names the index at which a greatest term in sight is reached."""
    tops = trees.in_sight(t.Greatest, context.simple(claim.gap))
    named = [each for each in guide_of(context).solved if isinstance(each.claim.left, t.Greatest)]
    if not tops or len(named) >= MAX_GREATEST:
        return None

    def at_its_index(inner: Context, _: Claim) -> Theorem | None:
        return with_solved(inner, claim, [inner.facts[-1]], then)

    def attained(inner: Context, _: Claim) -> Theorem | None:
        return rules.attained(inner, claim, tops[0], at_its_index)

    return rules.with_lemma(context, claim, rules.below_greatest(context, tops[0]), attained)


def as_written(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Term by term, or outcome by outcome, with the terms that the author wrote."""
    if claim.sign == "≠" or is_false(context, claim):
        return None
    inside = partial(splitting, depth=4, then=then, at_once=True)
    for whole in sums.as_written(claim.gap, jointly=bool(context.independent)):
        with suppress(UndefinedError):
            theorem = rules.termwise(context, whole, claim.sign, inside)
            if theorem := theorem and rules.algebra(context, claim, [theorem]):
                return theorem
    return None


def term_by_term(
    context: Context, claim: Claim, poly: Poly, known: list[Theorem], opened: int, cite: bool
) -> Theorem | None:
    """Puts all or part of the gap under one sum, and shows that each term has the sign."""
    inside = partial(splitting, depth=4, then=partial(directly, opened=opened - 1, cite=cite), at_once=True)
    found: dict[t.Expr, Theorem] = {}
    for whole, is_all in sums.regroupings(poly):
        with suppress(UndefinedError):
            if (form := context.simple(whole)) in found:
                continue
            wanted = [claim.sign] if is_all or claim.sign != ">" else [">", "≥"]
            theorem = lemmas.first_of(rules.termwise(context, whole, sign, inside) for sign in wanted)
            if theorem:
                found[form] = theorem
                proof = rules.algebra(context, claim, [theorem])
                if proof := proof or lemmas.by_arithmetic(context, claim, [*known, *found.values()]):
                    return proof
    return None


def by_congruence(context: Context, claim: Claim, known: list[Theorem], opened: int) -> Theorem | None:
    """Compares the arguments of two functions term by term, as for log Σ a against log Σ b."""
    expr = context.simple(claim.gap)
    functions = trees.unique(
        each for each in trees.visible(expr) if is_function(each) or isinstance(each, t.Log)
    )
    arguments = [
        each.parts[0] for each in functions if any(isinstance(p, sums.Total) for p in trees.visible(each))
    ]
    pairs = [Claim(a, "≥", b) for a in arguments[:3] for b in arguments[:3] if a != b]
    found = [
        *filter(None, (directly(context, pair, min(opened, 1) - (pair.left.depth > 12)) for pair in pairs))
    ]
    return lemmas.by_arithmetic(context, claim, known + found) if found else None


def is_function(expr: t.Expr) -> bool:
    return isinstance(expr, t.Abs | t.Root) or (isinstance(expr, t.Power) and isinstance(expr.base, t.Add))
