"""Proof by cases and by induction, and the choice of what to split on."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import value_of
from derivations.checker.kernel.wellformed import OPPOSITE, UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.guide import guide_of, is_false
from derivations.checker.search.labels import labels
from derivations.checker.search.rewriting import substituting
from derivations.notation import tree as t
from derivations.notation.claims import Claim

MAX_CASES = 6  # splits inside one another
MAX_INDUCTIONS = 3  # variables that are tried
KINKS = (t.Abs, t.Indicator)
BEYOND_ARITHMETIC = (
    t.Sum,
    t.Product,
    t.Expectation,
    t.Cases,
    t.Applied,
    t.Factorial,
    t.Exp,
    t.Log,
    t.Sin,
    t.Cos,
)


def splitting(
    context: Context, claim: Claim, depth: int, then: Prover, at_once: bool = False
) -> Theorem | None:
    """By cases on a label, on whether two indices are equal, or on the sign under an absolute value."""
    if is_false(context, claim):
        return None
    if at_once and (theorem := then(context, claim) or substituting(context, claim, then)):
        return theorem
    with suppress(UndefinedError):
        done = [fact.claim for fact in context.facts]
        for split in splits(context, claim) if depth else ():
            if split not in done and split._replace(relation=OPPOSITE[split.relation]) not in done:
                return rules.cases(context, claim, split, partial(in_case, depth=depth - 1, then=then))
    return None


def in_case(case: Context, claim: Claim, depth: int, then: Prover) -> Theorem | None:
    """A case of an index that no sample point is in may be one that the hypotheses rule out."""
    supposed = case.facts[-1].claim.gap
    is_doubtful = trees.is_about_indices(supposed) and not guide_of(case).points.points(case)
    theorem = lemmas.by_arithmetic(case, claim, lemmas.hypotheses(case, supposed)) if is_doubtful else None
    return theorem or splitting(case, claim, depth, then, at_once=True)


def by_induction(context: Context, claim: Claim, then: Prover) -> Theorem | None:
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


def branch_by_branch(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Where cases stand inside one another, the gap is the sum of each condition times the gap in its branch.

    Nothing is supposed, so the normal forms are found once, however deep the cases go.
    """
    whole = next(iter(trees.in_sight(t.Cases, claim.gap)), None)
    if claim.sign != "≥" or not whole or not any(trees.has(value, t.Cases) for value in whole.values):
        return None

    def nested_or_plain(_: Context, factor: Claim) -> Theorem | None:
        return branch_by_branch(context, factor, then) or then(context, factor)

    found = []
    for condition, value in zip(whole.conditions, whole.values, strict=True):
        term = condition * trees.replaced(claim.gap, whole, value)
        if not (
            theorem := rules.by_form(context, term, "≥", nested_or_plain) or then(context, Claim(term, "≥"))
        ):
            return None
        found.append(theorem)
    return rules.algebra(context, claim, found)


def piece_by_piece(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Where kinks stand inside one another, as in a soft threshold, splits on each from the inside out."""
    if claim.sign == "≠" or not any(trees.has(each.parts[0], *KINKS) for each in kinks(context, claim)):
        return None
    return in_pieces(context, claim, MAX_CASES, then)


def in_pieces(context: Context, claim: Claim, depth: int, then: Prover) -> Theorem | None:
    """Each case starts from the normal form so far, whose side conditions are fewer than the claim's."""
    if is_false(context, claim):
        return None
    done = [fact.claim for fact in context.facts]
    turns = (Claim(each.parts[0], getattr(each, "relation", "≥")) for each in kinks(context, claim))
    if not depth or not (turn := next((each for each in turns if each not in done), None)):
        return then(context, claim)
    restated = Claim(context.simple(claim.gap), claim.sign)
    theorem = rules.cases(context, restated, turn, partial(in_pieces, depth=depth - 1, then=then))
    return theorem and rules.algebra(context, claim, [theorem])


def kinks(context: Context, claim: Claim) -> list[t.Expr]:
    """The absolute values and indicators in the claim and in the hypotheses about it, innermost first."""
    facts = (fact for fact in lemmas.relevant(context.facts, claim.gap) if not fact.claim.ranges)
    forms = [context.simple(claim.gap), *lemmas.gaps(context, facts)]
    found = trees.unique(each for each in trees.visible(*forms) if isinstance(each, KINKS))
    return sorted(
        found, key=lambda each: (trees.has(each.parts[0], *KINKS), isinstance(each, t.Abs), -each.size)
    )


def splits(context: Context, claim: Claim) -> Iterator[Claim]:
    """The conditions to split on, the likeliest first."""
    expr = context.simple(claim.gap)
    for delta in trees.in_sight(t.Delta, expr):
        yield solved_for_a_name(context, delta.left)
    for label in labels(context, expr):
        yield from (Claim(label.entry, "=", value) for value in label.values)
    if trees.has(expr, *BEYOND_ARITHMETIC):  # otherwise z3 makes these splits by itself
        yield from turning_points(context, expr)
    for index in trees.sizes(expr):
        yield from (Claim(index, "=", t.Number(value)) for value in first_values(context, index))


def turning_points(context: Context, expr: t.Expr) -> Iterator[Claim]:
    for each in in_reach(expr):
        match each:
            case t.Abs(body):
                yield Claim(body, "≥")
            case t.Indicator(left, "="):
                yield solved_for_a_name(context, left)
            case t.Indicator(left, relation):
                yield Claim(left, relation)


def first_values(context: Context, index: t.Symbol) -> range:
    """Of an index whose two limits are numbers."""
    bounds = (fact.claim for fact in context.facts if fact.claim.left == index)
    limits = [each.right for each in bounds if each.relation in "≤≥"]
    match [value_of(context.normal(limit)) for limit in limits]:
        case [int(low), int(high)]:
            return range(low, min(high, low + MAX_CASES) + 1)
    return range(0)


def in_reach(expr: t.Expr) -> Iterator[t.Expr]:
    """The nodes in sight, and those in the argument of a function of one number."""
    for each in trees.visible(expr):
        yield each
        if isinstance(each, t.Applied) and each.low == each.high:
            yield from in_reach(each.argument(each.low))


def solved_for_a_name(context: Context, zero: t.Expr) -> Claim:
    """That the expression is 0, as an equation that can be substituted if there is one."""
    names = [*reversed(trees.sizes(zero)), *trees.free_entries(zero)]
    for name in names:
        for other in map(context.simple, (name - zero, name + zero)):
            if name.name not in other.free:
                return Claim(name, "=", other)
    return Claim(zero, "=")
