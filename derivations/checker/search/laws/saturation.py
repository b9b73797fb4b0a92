"""The last resort with laws: each is taken at every point that is spoken of, and z3 gets them all.

So a law is used at a point that only another law names, such as a best point. Where its condition is not
known to hold, as u ≤ v is not for an increasing function, the proof goes by cases on that.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.wellformed import OPPOSITE, UndefinedError
from derivations.checker.search import equations, lemmas, signs, trees
from derivations.checker.search.laws.instances import MAX_INSTANCES, Values, all_values, best_values
from derivations.checker.search.laws.matching import outermost
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law

MAX_APPLIED = 6  # values of functions that are compared in pairs
MAX_SPLITS = 2


def by_every_instance(context: Context, claim: Claim, splits: int = MAX_SPLITS) -> Theorem | None:
    prove = context.guide.side_condition
    sight = [claim.gap, *(side for law in context.laws for side in named_points(law))]
    known = lemmas.hypotheses(context, t.Add(tuple(sight)))
    same_arrays = [
        fact for fact in lemmas.relevant(context.facts, t.Add(tuple(sight))) if is_of_arrays(fact.claim)
    ]
    sight += [each.claim.gap for each in known]
    sight += [
        each for fact in same_arrays for each in outermost(fact.claim.gap) if each.free <= fact.claim.free
    ]
    chosen, found = list[tuple[Law, Values]](), list[Theorem]()
    for law in reversed(context.laws):  # what the later ones bring into sight is there for the earlier
        for values in choices(context, law, t.Add(tuple(sight))):
            chosen.append((law, values))
            with suppress(UndefinedError):
                found += filter(None, [laws.specialise(context, law, values, prove)])
        sight = trees.unique([*sight, *(each.claim.gap for each in found)])
    known += next(
        equations.multiples(context, same_arrays, [lemmas.form(context, each) for each in found]), []
    )
    known += lemmas.hypotheses(context, t.Add(tuple(sight)))
    known += found + signs.of_totals(context, lemmas.gaps(context, found), prove)
    if theorem := lemmas.by_arithmetic(context, claim, known):
        return theorem
    same = [*congruences(context, sight, known)]
    if same and (theorem := lemmas.by_arithmetic(context, claim, known + same)):
        return theorem
    conditions = (each for law, values in chosen for each in laws.at(law, values).given)
    split = next((each for each in conditions if is_open(context, each)), None) if splits else None
    if not isinstance(split, Claim):
        return None
    return rules.cases(context, claim, split, partial(by_every_instance, splits=splits - 1))


def is_of_arrays(fact: Claim) -> bool:
    return fact.sign == "=" and bool(fact.ranges)


def named_points(law: Law) -> Iterator[t.Expr]:
    """A side that has none of the law's own names, as f(w) has in f(w) ≤ f(u)."""
    return (side for side in (law.claim.left, law.claim.right) if side.free <= law.free)


def choices(context: Context, law: Law, sight: t.Expr) -> list[Values]:
    if law.claim.ranges or trees.needs_a_law(law):
        return []
    every = all_values(context, law, sight)
    return every if len(every) <= MAX_INSTANCES else best_values(context, law, sight)


def is_open(context: Context, condition: Claim | Law) -> bool:
    if isinstance(condition, Law) or condition.ranges:
        return False
    denial = condition._replace(relation=OPPOSITE[condition.relation])
    return not any(context.guide.side_condition(context, each) for each in (condition, denial))


def congruences(context: Context, sight: Sequence[t.Expr], known: list[Theorem]) -> Iterator[Theorem]:
    """That a function has equal values wherever what is known makes two of its arguments equal."""
    applied = trees.unique(each for expr in sight for each in outermost(expr) if isinstance(each, t.Applied))
    for a, b in combinations(applied[:MAX_APPLIED], 2):
        with suppress(UndefinedError):
            if b == replace(a, argument=b.argument) and context.normal(a - b):
                yield from filter(
                    None, [rules.congruence(context, a, b, partial(lemmas.by_arithmetic, known=known))]
                )
