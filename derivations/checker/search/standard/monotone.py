"""Proves an inequality after applying an increasing function to both sides: a square, a log or an exp."""

from contextlib import suppress
from functools import partial

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.direct import directly
from derivations.checker.search.laws.instances import at_indices
from derivations.notation import tree as t
from derivations.notation.claims import Claim

EXPONENTIALS = (t.Exp, t.Power, t.Product)
PRODUCTS = (t.Mul, t.Applied, *EXPONENTIALS)


def sides(context: Context, claim: Claim, kind: type[t.Expr]) -> tuple[t.Expr, t.Expr] | None:
    """The larger and the smaller side, with no minus sign in either, if a node of this kind is in sight."""
    poly = context.normal(claim.gap)
    if claim.sign not in ">≥" or not trees.in_sight(kind, tree_of(poly)):
        return None
    larger = tree_of({monomial: c for monomial, c in poly.items() if c > 0})
    return larger, context.simple(larger - claim.gap)


def by_squaring(context: Context, claim: Claim, times: int = 2) -> Theorem | None:
    """What is not negative and has the larger square is the larger."""
    if not (both := sides(context, claim, t.Root)):
        return None
    poly = context.normal(claim.gap)
    roots = tree_of({m: c for m, c in poly.items() if any(power.denominator > 1 for _, power in m)})
    for larger in trees.unique([both[0], roots]):
        squared = Claim(larger**2, claim.sign, (larger - claim.gap) ** 2)
        positive = directly(context, Claim(larger, "≥"))
        lemma = positive and (
            directly(context, squared) or (by_squaring(context, squared, 1) if times > 1 else None)
        )
        if positive and lemma:
            return rules.arithmetic(context, claim, [positive, lemma])
    return None


def products(context: Context, claim: Claim) -> tuple[t.Expr, t.Expr] | None:
    """The larger and the smaller side, if both are positive and one is a product.

    The sides as written come first, since a factor such as a + b is lost once they are multiplied out.
    """
    if claim.sign == "≠":
        return None
    written = (claim.left, claim.right) if claim.relation == claim.sign else (claim.right, claim.left)
    if all(isinstance(side, PRODUCTS) and context.holds(side, ">") for side in written):
        return written
    both = sides(context, claim, t.Exp)
    return None if not both or all(isinstance(side, t.Add) for side in both) else both


def by_logarithms(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Of two positive numbers, that with the larger log is the larger. A product then becomes a sum."""
    is_plain = claim.sign == "=" and not trees.has(claim.gap, t.Exp, t.Product)
    if is_plain or not (both := products(context, claim)):
        return None
    larger, smaller = both
    with suppress(UndefinedError):
        log = t.Log(larger) - t.Log(smaller)
        context.normal(log)
        if lemma := then(context, Claim(log, claim.sign)):
            above_one = Claim(t.Exp(log), claim.sign, t.ONE)
            ratio = rules.arithmetic(context, above_one, [lemma, *rules.growth(context, log)])
            return ratio and lemmas.scaled_to(context, claim, ratio, smaller)
    return None


def by_exponentials(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """That with the larger exp is the larger. The log of a sum then becomes the sum."""
    if not (both := sides(context, claim, t.Log)):
        return None
    larger, smaller = map(t.Exp, both)
    if trees.in_sight(t.Log, context.simple(larger - smaller)):
        return None
    lemma = then(context, Claim(larger, claim.sign, smaller))
    positive = lemma and context.guide.side_condition(context, Claim(smaller, ">"))
    if not lemma or not positive:
        return None
    return rules.arithmetic(context, claim, [lemma, positive, *rules.growth(context, claim.gap)])


def by_equal_exponentials(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """What has the exponential 1 is 0."""
    if claim.sign != "=" or not trees.in_sight(t.Log, claim.gap):
        return None
    lemma = then(context, Claim(t.Exp(claim.gap), "=", t.ONE))
    return lemma and rules.arithmetic(context, claim, [lemma, *rules.growth(context, claim.gap)])


def from_logarithms(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Takes the log of a hypothesis that compares two products, such as two likelihoods."""
    expr = context.simple(claim.gap)
    sources = (partial(lemmas.hypotheses, context, expr), partial(at_indices, context, [expr]))
    for fact in (each for source in sources for each in source()):  # the laws are dear, so only if need be
        with suppress(UndefinedError):
            compares = fact.claim.sign in ">≥" and trees.has(fact.claim.gap, *EXPONENTIALS)
            lemma = logarithm_of(context, fact) if compares else None
            if theorem := lemma and rules.with_lemma(context, claim, lemma, then):
                return theorem
    return None


def logarithm_of(context: Context, fact: Theorem) -> Theorem | None:
    if not (both := products(context, fact.claim)):
        return None
    larger, smaller = both
    log, sign = t.Log(larger) - t.Log(smaller), fact.claim.sign
    ratio = lemmas.scaled_to(context, Claim(t.Exp(log), sign, t.ONE), fact, smaller**-1)
    return ratio and rules.arithmetic(
        context, Claim(t.Log(larger), sign, t.Log(smaller)), [ratio, *rules.growth(context, log)]
    )
