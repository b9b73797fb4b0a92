"""Changes the normal form: substitutes what hypotheses have solved for, and splits sums at their ends."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.normal.sums import UNROLL, solve
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.guide import Guide, guide_of
from derivations.checker.search.laws.matching import unguarded
from derivations.notation import tree as t
from derivations.notation.claims import Claim

MAX_CUTS = 8
MAX_WRITTEN = 500  # terms


def substituting(context: Context, claim: Claim, then: Prover, always: bool = False) -> Theorem | None:
    """Substitutes the hypotheses of the form `name = ...` everywhere, under sums and functions too."""
    guide = guide_of(context)
    solved = list(guide.solved)
    for fact in reversed(context.facts):
        theorem = solved_form(context, fact) if fact.claim.sign == "=" else None
        if theorem and is_new(theorem.claim, [each.claim for each in solved]):
            solved.append(theorem)
    if len(solved) == len(guide.solved):
        return then(context, claim) if always else None
    return rules.guided(context, claim, Guide(guide.points, guide.cuts, solved), then)


def with_solved(context: Context, claim: Claim, solved: list[Theorem], then: Prover) -> Theorem | None:
    guide = guide_of(context)
    return rules.guided(context, claim, Guide(guide.points, guide.cuts, [*guide.solved, *solved]), then)


def with_values(context: Context, claim: Claim, kind: type[t.Expr], then: Prover) -> Theorem | None:
    """Substitutes what is assumed of atoms of one kind: E[X] = μ and then E[X²] = σ² + μ², or ∇f(z) = 0."""
    solved: dict[str, Theorem] = {}
    for fact in lemmas.relevant(context.facts, claim.gap):
        if fact.claim.sign == "=" and trees.has(fact.claim.gap, kind):
            with suppress(UndefinedError):
                value = solved_for_largest(context, fact.claim, kind)
                if value and (theorem := restate(context, value, fact)):
                    solved.setdefault(key(value.left), theorem)
    return with_solved(context, claim, [*solved.values()], then) if solved else then(context, claim)


def solved_for_largest(context: Context, claim: Claim, kind: type[t.Expr]) -> Claim | None:
    """The equation with its largest atom of the kind alone on the left. What replaces that is smaller."""
    ranges, names = claim.ranges, dict[str, t.Expr]()
    for each in ranges:
        context, index = context.bind(*map(context.simple, claim.ranges[0][1:]))
        claim, names[index.name] = claim.at(index), each.index
    poly = context.normal(claim.gap)
    atoms = {base for monomial in poly for base, _ in monomial if trees.has(base.tree, kind)}
    top = max(atoms, key=lambda base: (len(base), base), default=None)
    if not top or not isinstance(top.tree, kind) or not names.keys() <= top.tree.free:
        return None
    holding = [monomial for monomial in poly if top in dict(monomial)]
    is_recurrence = ranges and any(
        len(each) == len(top) and each.tree.free == top.tree.free for each in atoms - {top}
    )
    if holding != [((top, 1),)] or is_recurrence:
        return None
    rest = context.simple(top.tree - claim.gap / poly[holding[0]])
    return Claim(t.substitute(top.tree, names), "=", t.substitute(rest, names), ranges)


def unrolling(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Substitutes one step of each recurrence, such as x_{t+1} = x_t - η g_t, at the last index in sight."""
    solved = []
    entries = [each for each in t.walk(context.simple(claim.gap)) if isinstance(each, t.Symbol)]
    for fact in context.facts:
        left = unguarded(fact.claim.left)
        if fact.claim.sign != "=" or not fact.claim.ranges or not isinstance(left, t.Symbol):
            continue
        index = fact.claim.ranges[0].index
        place = next((at for at, each in enumerate(left.indices) if index.name in each.free), None)
        if place is None or left.name not in fact.claim.right.free:
            continue
        times = trees.unique(each.indices[place] for each in entries if each.name == left.name)
        times = [each for each in times if each.free <= claim.free]
        for time in times:
            if all(context.holds(time, "≥", other) for other in times):
                offset = t.substitute(left.indices[place], {index.name: t.ZERO})
                if step := rules.instance(context, fact, context.simple(time - offset)):
                    entry = replace(left, indices=(*left.indices[:place], time, *left.indices[place + 1 :]))
                    solved.append(restate(context, step.claim._replace(left=entry), step))
    return with_solved(context, claim, [*filter(None, solved)], then) if any(solved) else None


def solved_form(context: Context, fact: Theorem) -> Theorem | None:
    """The fact with a bare entry on its left, if one of its sides is such an entry."""
    left, _, right, ranges = fact.claim
    for side, other in ((left, right), (right, left)):
        side = unguarded(side)
        is_bare = isinstance(side, t.Symbol) and all(each.index in side.indices for each in ranges)
        if is_bare and may_replace(side, other):
            with suppress(UndefinedError):
                return restate(context, Claim(side, "=", other, ranges), fact)
    return None


def may_replace(entry: t.Expr, value: t.Expr) -> bool:
    assert isinstance(entry, t.Symbol)
    if trees.is_size(entry) and trees.has(value, t.Sum):  # the sum might then be cut at that very size
        return False
    is_probability = isinstance(value, t.Expectation) and trees.has(value, t.Delta, t.Indicator)
    if is_probability:  # `with_values` goes the other way
        return False
    return entry.name not in value.free


def restate(context: Context, claim: Claim, fact: Theorem) -> Theorem | None:
    """An equation that has the ranges of the fact, and its gap or the opposite one."""

    def at_the_index(inner: Context, part: Claim) -> Theorem | None:
        instance = rules.instance(inner, fact, inner.variable or t.ZERO)
        return instance and restate(inner, part, instance)

    if claim.ranges:
        return rules.for_all(context, claim, at_the_index)
    theorem = rules.algebra(context, claim, [fact])
    return theorem or rules.algebra(context, claim, [rules.multiple(context, fact, -t.ONE)])


def is_new(claim: Claim, solved: list[Claim]) -> bool:
    """Whether adding this substitution neither repeats another nor makes a cycle."""
    assert isinstance(claim.left, t.Symbol)
    reached = set(claim.right.free)
    for _ in solved:
        reached.update(*(each.right.free for each in solved if each.left.free & reached))
    return claim.left.name not in reached and all(each.left != claim.left for each in solved)


def cutting(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Splits all sums wherever one of them starts or ends, which peels off first and last terms."""
    if context.cuts:
        return None
    with suppress(UndefinedError):
        expr, outer = context.simple(claim.gap), guide_of(context)
        guide = Guide(outer.points, cuts_for(context, expr), outer.solved)
        # The normal form is cut, since the sums as written may yet be shifted. But a norm that is
        # multiplied out no longer shows that it is defined.
        has_norm = any(isinstance(each, t.Root) and trees.has(each, t.Sum) for each in t.walk(expr))
        restated = claim if claim.sign == "≠" or has_norm else Claim(expr, claim.sign)
        if not guide.cuts or context.suppose(guide=guide).simple(restated.gap) == expr:
            return None
        theorem = rules.guided(context, restated, guide, partial(substituting, then=then, always=True))
        return theorem and (theorem if restated == claim else rules.algebra(context, claim, [theorem]))
    return None


def telescoping(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """As `cutting`, where it is a hypothesis whose sums end at different places, and cancel in between."""
    uneven = [
        lemmas.in_normal_form(context, fact)
        for fact in lemmas.relevant(context.facts, claim.gap)
        if not fact.claim.ranges and len(ranges_in(tree_of(lemmas.form(context, fact)))) > 1
    ]
    if context.cuts or not uneven:
        return None
    outer, cuts = guide_of(context), cuts_for(context, t.Add(tuple(lemmas.gaps(context, uneven))))
    cut = partial(rules.guided, guide=Guide(outer.points, cuts, outer.solved), prove=then)
    return lemmas.supposing(context, claim, uneven, cut)


def ranges_in(expr: t.Expr) -> set[t.Axis]:
    return {(each.low, each.high) for each in trees.in_sight(t.Sum, expr)}


def cutting_at_the_index(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Takes out of every sum and product its term at the index that was named last."""
    *_, index = filter(None, (each.variable for each in context.lineage))
    outer = guide_of(context)
    return rules.guided(context, claim, Guide(outer.points, [index - 1, index], outer.solved), then)


def cuts_for(context: Context, expr: t.Expr) -> list[t.Expr]:
    """The indices on either side of each range and each subscript, here and in the relevant hypotheses."""
    facts = [fact.claim for fact in lemmas.relevant(context.facts, expr)]
    nodes = (each for part in (expr, *(fact.gap for fact in facts)) for each in t.walk(part))
    spans = [(each.low, each.high) for each in nodes if isinstance(each, t.Sum | t.Product)]
    if not spans:
        return []
    spans += [(low, high) for fact in facts for _, low, high in fact.ranges if (low, high) != t.OUTCOMES]
    points = [
        *(index for index in trees.subscripts(expr) if not trees.has_bound_index(index)),
        *thresholds(expr),
    ]
    if len({*spans}) + len(points) < 2:
        return short_pieces(*spans[0])
    spans += [(point, point) for point in points]
    ends = trees.unique(end for low, high in spans for end in (low - 1, high))
    free = expr.free.union(*(fact.free for fact in facts))
    usable = (end for end in ends if end.free <= free and not trees.binds(expr, end.free))
    return trees.unique(map(context.simple, usable))[:MAX_CUTS]


def short_pieces(low: t.Expr, high: t.Expr) -> list[t.Expr]:
    """Cuts that let a range between two numbers, such as 1..100, be written out."""
    match low, high:
        case t.Number(int(first)), t.Number(int(last)) if last - first < MAX_WRITTEN:
            return [*map(t.Number, range(first - 1 + UNROLL, last, UNROLL))]
    return []


def thresholds(expr: t.Expr) -> Iterator[t.Expr]:
    """The indices at which an indicator under a sum changes, as [j > k] does at k."""
    for whole in t.walk(expr) if trees.has(expr, t.Indicator) else ():
        if isinstance(whole, t.Sum | t.Product):
            steps = (each for each in trees.visible(whole.term.body) if isinstance(each, t.Indicator))
            roots = (solve(each.left, t.Symbol(whole.term.names[0], (), True)) for each in steps)
            yield from (root for _, root in filter(None, roots))
