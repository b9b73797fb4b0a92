"""Bounds each log by its tangent: w log r is at least w (1 - 1/r) for a weight w that is not negative.

Gibbs's and Jensen's inequalities follow, and so does the maximum of many a likelihood.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.polynomial import Atom, Monomial, Poly, scale, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import equations, lemmas, sums, trees
from derivations.checker.search.direct import directly
from derivations.notation import tree as t
from derivations.notation.claims import Claim

Weighted = tuple[t.Expr, t.Expr]  # a weight, and the log that it multiplies


def by_tangents(context: Context, claim: Claim) -> Theorem | None:
    poly = context.normal(claim.gap)
    if claim.sign != "≥" or not trees.has(tree_of(poly), t.Log):
        return None
    if base := next(bases(poly), None):
        in_nats = by_tangents(context, Claim(context.simple(claim.gap * base), "≥"))
        theorem = in_nats and lemmas.times(context, in_nats, base**-1, "≥", directly)
        return theorem and rules.algebra(context, claim, [theorem])
    for find in (plain_bounds, summed_bounds):
        with suppress(UndefinedError):
            for bounds in filter(None, find(context, poly)):
                if theorem := closed_by(context, claim, bounds):
                    return theorem
    return None


def bases(poly: Poly) -> Iterator[t.Expr]:
    """The logs of numbers that stand below the line, as log 2 does wherever information is in bits."""
    below = (base.tree for monomial in poly for base, power in monomial if power < 0)
    return (each for each in below if isinstance(each, t.Log) and not each.free)


def by_convexity(context: Context, claim: Claim) -> Theorem | None:
    """A weighted mean is at least the geometric one, m. So exp is convex, and Young's inequality holds.

    Each term is read as it was written, as a weight w times a value v, and is at least w m (1 + log(v / m)).
    """
    larger, mean = (claim.right, claim.left) if claim.relation == "≤" else (claim.left, claim.right)
    if claim.sign != "≥" or not trees.has(context.simple(claim.gap), t.Exp):
        return None
    with suppress(UndefinedError):
        bounds = above_the_mean(context, larger, mean)
        return closed_by(context, claim, bounds) if bounds else None
    return None


def above_the_mean(context: Context, larger: t.Expr, mean: t.Expr) -> list[Theorem]:
    def weighted(term: t.Expr) -> Weighted:
        return term / value_in(term) * mean, t.Log(mean) - t.Log(value_in(term))

    if isinstance(larger, t.Add):
        return bounded(context, [*map(weighted, larger.terms)])
    for whole in sums.as_written(larger):
        inner, index = sums.inside(context, whole)
        return added_up(context, whole, bounded(inner, [weighted(whole.term(index))]))
    return []


def value_in(term: t.Expr) -> t.Expr:
    """Its last factor that is not a divisor."""
    if not isinstance(term, t.Mul):
        return term
    above = (
        each for each in term.factors if not (isinstance(each, t.Power) and each.exponent == t.Number(-1))
    )
    return value_in([t.ONE, *above][-1])


def closed_by(context: Context, claim: Claim, bounds: list[Theorem]) -> Theorem | None:
    rest = claim.gap - t.Add(tuple(each.claim.gap for each in bounds))
    lemma = directly(context, Claim(rest, "≥"))
    return lemma and rules.algebra(context, claim, [*bounds, lemma])


def by_touching(context: Context, claim: Claim) -> Theorem | None:
    """A log meets its tangent only at 1. So a bound by tangents is strict elsewhere, and tight only there."""
    facts = [fact for fact in lemmas.relevant(context.facts, claim.gap) if not fact.claim.ranges]
    reversed_bounds = [-fact.claim.gap for fact in facts if fact.claim.sign == "≥"]
    for gap in [claim.gap] if claim.sign == ">" else reversed_bounds if claim.sign == "=" else []:
        with suppress(UndefinedError):
            for groups in filter(None, groupings(context, context.normal(gap))):
                if theorem := at_first_log(context, claim, gap, groups):
                    return theorem
    return None


def at_first_log(context: Context, claim: Claim, gap: t.Expr, groups: list[Weighted]) -> Theorem | None:
    """The gap is at least the slack of its first log. Splits on whether that log is 0."""
    bounds = bounded(context, groups)
    slack = t.Add(tuple(each.claim.gap for each in bounds))
    if not bounds or not (rest := directly(context, Claim(gap - slack, "≥"))):
        return None
    (weight, log), first = groups[0], bounds[0]
    at_least = rules.algebra(context, Claim(gap, "≥", first.claim.gap), [rest, *bounds[1:]])
    split = Claim(t.Exp(-log), "=", t.ONE)
    return at_least and rules.cases(context, claim, split, partial(touching, weight, log, at_least))


def touching(
    weight: t.Expr, log: t.Expr, at_least: Theorem, context: Context, claim: Claim
) -> Theorem | None:
    """Either the first log is 0, which says what its argument is, or its bound has room to spare."""
    case, known = context.facts[-1], lemmas.hypotheses(context, context.simple(claim.gap))
    if case.claim.sign == "=":
        plain = [each for each in known if not trees.has(each.claim.gap, t.Log)]
        plain += rules.growth(context, claim.gap) if trees.has(claim.gap, t.Log) else []
        return lemmas.by_arithmetic(context, claim, [case, *plain])

    def sign(_: Context, factor: Claim) -> Theorem | None:
        strict = [case, *rules.tangent(context, -log), *rules.growth(context, -log)]
        return (
            context.guide.side_condition(context, factor)
            if factor.left == weight
            else rules.arithmetic(context, factor, strict)
        )

    room = rules.by_form(context, weight * (log - 1 + t.Exp(-log)), ">", sign)
    return room and lemmas.by_arithmetic(context, claim, [room, at_least, *known])


def plain_bounds(context: Context, poly: Poly) -> Iterator[list[Theorem]]:
    return (bounded(context, groups) for groups in groupings(context, poly))


def groupings(context: Context, poly: Poly) -> Iterator[list[Weighted]]:
    """The logs with the one log of a sum shared among the others, and then as they stand."""
    groups = weighted_logs(context, poly)
    for weight, log in groups if len(groups) > 2 else ():
        others = [pair for pair in groups if pair != (weight, log)]
        share, powers = context.factor(context.normal(weight / t.Add(tuple(each for each, _ in others))))
        if not any(powers.values()):
            yield [(each, own + log * share) for each, own in others]
    yield groups


def summed_bounds(context: Context, poly: Poly) -> Iterator[list[Theorem]]:
    """Bounds for the terms of one sum. Weights that add up to 1 take an outside log into it."""
    facts = [fact for fact in lemmas.hypotheses(context, tree_of(poly)) if fact.claim.sign == "="]
    units = filter(None, (equations.unit_multiples(context, [fact], poly) for fact in facts))
    for form in (*(equations.reduce(context, poly, each, min)[0] for each in units), poly):
        yield from under_the_sum(context, form)


def under_the_sum(context: Context, poly: Poly) -> Iterator[list[Theorem]]:
    """The logs may stand under several sums, as those of a joint law do."""
    for whole in (whole for whole, is_all in sums.regroupings(poly) if is_all):
        inner, index = context.bind(whole.low, whole.high)
        groups = weighted_logs(inner, term := inner.normal(whole.term(index)))
        if len(groups) == 1 and trees.has(groups[0][1], t.Exp):
            groups = [(groups[0][0], whole.term(index) / groups[0][0])]  # x is the log of e^x
        for bounds in [bounded(inner, groups)] if groups else under_the_sum(inner, term):
            yield added_up(context, whole, bounds)


def added_up(context: Context, whole: sums.Total, bounds: list[Theorem]) -> list[Theorem]:
    """The total of bounds that were proved at the index of the whole."""
    if not bounds:
        return []
    _, index = sums.inside(context, whole)
    total = sums.total(whole.low, whole.high, index, t.Add(tuple(each.claim.gap for each in bounds)))
    return [*filter(None, [rules.termwise(context, total, "≥", partial(rules.algebra, lemmas=bounds))])]


def weighted_logs(context: Context, poly: Poly) -> list[Weighted]:
    """The logs in a polynomial, gathered by their weights. Beside log(1 + e^x), x is the log of e^x."""
    cofactors: dict[Atom, dict[Monomial, t.Rational]] = {}
    inside = (each for log in trees.in_sight(t.Log, tree_of(poly)) for each in t.walk(log))
    exponents = {each.body for each in inside if isinstance(each, t.Exp)}
    for monomial, coefficient in poly.items():
        plain = [base for base, power in monomial if power == 1]
        own = [base for base in plain if isinstance(base.tree, t.Log)]
        for log in (own or [base for base in plain if base.tree in exponents])[:1]:
            cofactors.setdefault(log, {})[tuple(pair for pair in monomial if pair[0] != log)] = coefficient
    groups: dict[t.Expr, dict[Monomial, t.Rational]] = {}
    for log, cofactor in cofactors.items():
        lead = Fraction(cofactor[max(cofactor)])
        groups.setdefault(tree_of(scale(cofactor, 1 / lead)), {})[((log, 1),)] = lead
    found = []
    for weight, logs in groups.items():
        unit = min(max(each, -each) for each in logs.values())
        unit = unit if context.holds(weight, "≥") else -unit
        found.append((weight * unit, tree_of(scale(logs, 1 / Fraction(unit)))))
    return found


def bounded(context: Context, groups: list[Weighted]) -> list[Theorem]:
    """For each group, that it is at least its tangent. None are given unless all are proved."""
    found = []
    for weight, log in groups:
        slack = log - 1 + t.Exp(-log)
        tangent = rules.tangent(context, -log)[0]

        def sign(_: Context, claim: Claim, tangent: Theorem = tangent) -> Theorem | None:
            theorem = rules.algebra(context, claim, [tangent]) or context.guide.side_condition(context, claim)
            return theorem or directly(context, claim)

        if not (theorem := rules.by_form(context, weight * slack, "≥", sign)):
            return []
        found.append(theorem)
    return found
