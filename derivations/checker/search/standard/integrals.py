"""Proves a claim about integrals by putting it under one, and studying the term."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations

from derivations.checker.kernel import integrals, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, primitives, trees
from derivations.checker.search.direct import directly
from derivations.checker.search.rewriting import with_values
from derivations.notation import tree as t
from derivations.notation.claims import Claim

MAX_DENSITIES = 3


def under_one_integral(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """`then` is for the term, which may hold integrals of its own."""

    def inside(inner: Context, term: Claim) -> Theorem | None:
        own = inner.variable.free if inner.variable else frozenset()
        is_nested = any(own <= each.free for each in trees.in_sight(t.Integral, term.gap))
        return (under_one_integral(inner, term, then) if is_nested else None) or then(inner, term)

    if (plain := unguarded(claim.gap)) != claim.gap:
        lemma = under_one_integral(context, Claim(plain, claim.sign), then)
        same = lemma and with_values(context, Claim(claim.gap, "=", plain), t.Integral, rules.algebra)
        return lemma and same and lemmas.by_arithmetic(context, claim, [lemma, same])
    for whole in gatherings(context, claim) if claim.sign != "≠" else ():
        with suppress(UndefinedError):
            lemma = integrals.pointwise(context, whole, claim.sign, inside)
            if theorem := lemma and closed_by(context, claim, lemma):
                return theorem
    return None


def closed_by(context: Context, claim: Claim, lemma: Theorem) -> Theorem | None:
    """The two are usually the same, once each density's integral is put in."""
    theorem = with_values(context, claim, t.Integral, partial(rules.algebra, lemmas=[lemma]))
    return theorem or lemmas.supposing(context, claim, [lemma], directly)


def by_parts(context: Context, claim: Claim) -> Theorem | None:
    """Integrals over one interval may have a value together, though none has one alone."""
    name = t.fresh("")
    for region in trees.unique(map(region_of, trees.in_sight(t.Integral, claim.gap))):
        term, _ = parted(claim.gap, region, name)
        if lemma := primitives.evaluated(context, replace(region, term=t.Lambda((name,), term))):
            return lemmas.supposing(context, claim, [lemma], directly)
    return None


def in_the_other_order(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Swaps each integral that was written inside another, one at a time."""
    x, y = t.fresh(""), t.fresh("")
    for outer in trees.in_sight(t.Integral, claim.gap):
        term = outer.at(t.Symbol(y))
        for inner in (each for each in trees.in_sight(t.Integral, term) if y in each.free):
            with suppress(UndefinedError):
                inside, _ = parted(term, region_of(inner), x)
                double = replace(outer, term=t.Lambda((y,), replace(inner, term=t.Lambda((x,), inside))))
                lemma = None if context.normal(double - outer) else integrals.fubini(context, double)
                if lemma and (theorem := with_either(context, claim, outer, lemma, then)):
                    return theorem
    return None


def with_either(context: Context, claim: Claim, old: t.Expr, lemma: Theorem, then: Prover) -> Theorem | None:
    """From the same claim with the lemma's right side in place of `old`."""
    swapped = then(context, Claim(trees.replaced(claim.gap, old, lemma.claim.right), claim.sign))
    return swapped and lemmas.by_arithmetic(context, claim, [lemma, swapped])


def gatherings(context: Context, claim: Claim) -> Iterator[t.Integral]:
    """Integrals that should equal the gap.

    What stands under no integral is spread over a density. The difference of two densities may be added,
    since its integral is 0: that is the step from log t ≤ t - 1 to Gibbs's inequality and Jensen's.
    """
    name = t.fresh("")
    facts = [each.claim for each in lemmas.relevant(context.facts, claim.gap) if not each.claim.ranges]
    in_sight = trees.in_sight(t.Integral, claim.gap)
    logs = trees.in_sight(t.Log, context.simple(claim.gap))
    normalisers = trees.in_sight(t.Integral, *logs)
    for region in trees.unique(map(region_of, in_sight)):
        term, rest = parted(claim.gap, region, name)
        totals = [(fact.left, fact.right) for fact in facts if fact.sign == "=" and fact.right != t.ZERO]
        totals += [(each, each) for each in normalisers]
        densities = [
            whole.at(t.Symbol(name)) / total
            for whole, total in totals
            if isinstance(whole, t.Integral) and region_of(whole) == region
        ][:MAX_DENSITIES]
        terms = [term + rest * each for each in densities] if context.normal(rest) else [term]
        if claim.sign != "=" and trees.has(claim.gap, t.Log):
            terms[:0] = [each + a - b for each in terms for a, b in permutations(densities, 2)]
        yield from (replace(region, term=t.Lambda((name,), each)) for each in terms)


def unguarded(expr: t.Expr) -> t.Expr:
    """Without the condition that a mean under a density carries, that the density is one."""
    match expr:
        case t.Cases((_,), (value,)):
            return value
    return expr if isinstance(expr, t.Lambda) else expr.map(unguarded)


def region_of(whole: t.Integral) -> t.Integral:
    return replace(whole, term=t.Lambda(("",), t.ZERO))


def parted(expr: t.Expr, region: t.Integral, name: str) -> tuple[t.Expr, t.Expr]:
    """A term in the named variable, and what must be added to its integral to give the expression."""
    match expr:
        case t.Integral() if region_of(expr) == region:
            return expr.at(t.Symbol(name)), t.ZERO
        case t.Add(terms) if terms:
            inside, outside = zip(*(parted(each, region, name) for each in terms), strict=True)
            return t.Add(inside), t.Add(outside)
        case t.Mul(factors):
            for at, factor in enumerate(factors):
                term, rest = parted(factor, region, name)
                if name in term.free:
                    others = t.Mul(factors[:at] + factors[at + 1 :])
                    return others * term, others * rest
    return t.ZERO, expr
