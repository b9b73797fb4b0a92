"""At a best point that is not on the edge of its set, the objective's derivative is 0."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial, reduce

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.laws.instances import Values, bears_on
from derivations.checker.search.laws.matching import guesses
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law


def with_zero_slopes(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    for law in reversed(context.laws) if claim.sign == "=" else ():
        with suppress(UndefinedError):
            found = [*filter(None, zero_slopes(context, law))] if bears_on(law, claim.gap) else []
            if found and (theorem := lemmas.supposing(context, claim, found, then)):
                return theorem
    return None


def zero_slopes(context: Context, law: Law) -> Iterator[Theorem | None]:
    """If the law compares f(w) with every f(u), that the derivative at w is 0, for each name in u."""
    at_best, relation, objective, ranges = law.claim
    axes = {each.name: len(each.axes) for each in law.variables}
    fitting = (each for each in guesses(objective, at_best, axes, {}) if len(each.ranges) == axes[each.name])
    best: Values = {each.name: each.value for each in fitting}
    if relation not in "≤≥" or ranges or law.ranges or len(best) < len(axes) or not at_best.free <= law.free:
        return
    for u in law.variables:
        own, point = u.ranges(), best[u.name]
        others = {name: value for name, value in best.items() if name != u.name}
        function = t.Lambda((u.name,), t.substitute(objective, others))
        assert isinstance(point, t.Lambda)
        slope = t.Derivative(function, tuple(each.index for each in own), point)
        yield at_each_entry(law, best, context, Claim(slope, "=", t.ZERO, own))


def at_each_entry(law: Law, best: Values, context: Context, claim: Claim) -> Theorem | None:
    if claim.ranges:
        return rules.for_all(context, claim, partial(at_each_entry, law, best))
    slope = claim.left
    assert isinstance(slope, t.Derivative)

    def after_a_step(near: Context, comparison: Claim) -> Theorem | None:
        step, indices = near.facts[-1].claim.left, [trees.new_index() for _ in slope.component]
        entry = slope.point(*indices) + step * t.Mul(tuple(map(t.Delta, indices, slope.component)))
        moved = {slope.function.names[0]: t.Lambda(tuple(each.name for each in indices), entry)}
        known = laws.specialise(near, law, best | moved, near.guide.side_condition)
        return known and rules.algebra(near, comparison, [known])

    sign = "≥" if law.claim.relation == "≤" else "≤"
    return rules.stationary(context, slope, sign, reach(law, best, slope.function.names[0]), after_a_step)


def reach(law: Law, best: Values, name: str) -> t.Expr:
    """How far the best point is from the nearest bound on it, if that is less than 1."""
    bounds = (each for each in law.given if isinstance(each, Claim) and name in each.free and not each.ranges)
    return -reduce(t.Max, (-each.substitute(best).gap for each in bounds), -t.ONE)
