"""An expectation is linear, is 1 on 1, and splits over independent factors. The space need not be finite.

What is left is an atom: the mean of a monomial in random variables, such as E[X_i² Y]. Sums move outside it.
Two members of an independent family are independent only if they differ, so the split carries a delta:

    E[X_i X_j] = δ_ij E[X_i²] + (1 - δ_ij) E[X_i] E[X_j]
"""

from contextlib import suppress
from itertools import combinations, product
from typing import NamedTuple

from derivations.checker.kernel.keys import key
from derivations.checker.kernel.normal.conditioning import Mean, apart, opened, tower
from derivations.checker.kernel.normal.conditions import complement
from derivations.checker.kernel.normal.forms import Forms
from derivations.checker.kernel.normal.independence import Member, member, members
from derivations.checker.kernel.polynomial import Monomial, Poly, add, less_one, term_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t
from derivations.notation.claims import Independent


class Block(NamedTuple):
    """Some factors of a monomial, and all the members that they read."""

    factors: Monomial
    members: tuple[Member, ...]


def expectation(forms: Forms, expr: t.Expectation | t.Conditional) -> Poly:
    forms.require(expr, expr.low, "≤", expr.high)
    inner, outcome = forms.under(expr.term, *t.OUTCOMES)
    mean, term = (
        opened(inner, outcome, expr)
        if isinstance(expr, t.Conditional)
        else (Mean(outcome), expr.term(outcome))
    )
    means = []
    for monomial, coefficient in inner.normal(term).items():
        random = tuple(pair for pair in monomial if outcome.name in pair[0].tree.free)
        fixed = {tuple(pair for pair in monomial if pair not in random): coefficient}
        means.append(forms.times(fixed, mean_of(forms, mean, random)) if random else fixed)
    return add(*means)


def mean_of(forms: Forms, mean: Mean, monomial: Monomial) -> Poly:
    """The mean of a monomial whose factors are all random."""
    with suppress(UndefinedError):
        if simpler := sum_outside(mean, monomial) or tower(forms, mean, monomial):
            return forms.normal(simpler)
        if mean.given and (factors := apart(forms, mean, monomial)):
            return forms.normal(factors)
        for group in () if mean.given else forms.independent:
            blocks = blocks_of(mean.outcome, monomial, group)
            if len(blocks) > 1:
                return split(forms, mean, group, blocks, frozenset())
            if blocks and (each_apart := product_outside(mean.outcome, monomial, group)):
                return forms.normal(each_apart)
    return forms.settled(mean.of(term_of(monomial)))


def sum_outside(mean: Mean, monomial: Monomial) -> t.Sum | None:
    """E[c Σ a_i] is Σ E[c a_i], if the range is not random."""
    index = t.Symbol(t.fresh(""), (), True)
    for base, power in monomial:
        whole = base.tree
        if (
            isinstance(whole, t.Sum)
            and power.denominator == 1
            and power > 0
            and is_fixed(whole, mean.outcome)
        ):
            term = term_of(less_one(monomial, base)) * whole.term(index)
            return t.Sum(whole.low, whole.high, t.Lambda((index.name,), mean.of(term)))
    return None


def is_fixed(whole: t.Sum | t.Product, outcome: t.Symbol) -> bool:
    return outcome.name not in whole.low.free | whole.high.free


def blocks_of(outcome: t.Symbol, monomial: Monomial, group: Independent) -> list[Block]:
    """The factors, gathered so that no two blocks plainly share a member. Empty, if the group lacks one."""
    blocks: list[Block] = []
    for pair in monomial:
        if (own := members(pair[0].tree, outcome, group)) is None:
            return []
        joined = Block((pair,), tuple(own))
        for block in [each for each in blocks if any(map(overlap, product(each.members, own)))]:
            blocks.remove(block)
            joined = Block(block.factors + joined.factors, block.members + joined.members)
        blocks.append(joined)
    return blocks


def overlap(pair: tuple[Member, Member]) -> bool:
    a, b = pair
    return a.name == b.name and (a.indices is None or b.indices is None or a.indices == b.indices)


def split(
    forms: Forms,
    mean: Mean,
    group: Independent,
    blocks: list[Block],
    unlike: frozenset[tuple[Member, Member]],
) -> Poly:
    """The mean of the product of the blocks, wherever the members of each pair in `unlike` differ."""
    pairs = (pair for a, b in combinations(blocks, 2) for pair in product(a.members, b.members))
    for a, b in pairs:
        if a.name != b.name or (a, b) in unlike:
            continue
        assert a.indices is not None and b.indices is not None
        if same := forms.normal(t.Mul(tuple(map(t.Delta, a.indices, b.indices)))):
            whole = term_of(pair for block in blocks for pair in block.factors)
            kept, dropped = sorted((a.indices, b.indices), key=lambda indices: [*map(key, indices)])
            if_same = forms.normal(mean.of(merged(whole, mean.outcome, group, Member(a.name, dropped), kept)))
            if_not = split(forms, mean, group, blocks, unlike | {(a, b)})
            return add(forms.times(same, if_same), forms.times(complement(same), if_not))
    return forms.normal(t.Mul(tuple(mean.of(term_of(block.factors)) for block in blocks)))


def merged(
    expr: t.Expr, outcome: t.Symbol, group: Independent, old: Member, new: tuple[t.Expr, ...]
) -> t.Expr:
    """The expression with one member read at other indices, which `substitute` keeps from being captured."""
    holes = tuple(t.Symbol(t.fresh(""), (), True) for _ in new)

    def visit(part: t.Expr) -> t.Expr:
        if outcome.name not in part.free:
            return part
        if isinstance(part, t.Symbol) and member(part, outcome, group) == old:
            return t.Symbol(part.name, (outcome, *holes, *part.indices[len(new) + 1 :]), part.integer)
        if isinstance(part, t.Conditional) and outcome.name in part.outcome.free:
            raise UndefinedError(part)  # it reads a member where this does not look
        return part.map(visit)

    return t.substitute(visit(expr), {hole.name: index for hole, index in zip(holes, new, strict=True)})


def product_outside(outcome: t.Symbol, monomial: Monomial, group: Independent) -> t.Product | None:
    """E[Π a_i] is Π E[a_i], if each a_i reads only members whose first index is i. So is E[exp Σ log a_i]."""
    index = t.Symbol(t.fresh(""), (), True)
    ranges, terms = set[t.Axis](), []
    for base, power in monomial:
        whole = as_product(base.tree, outcome)
        if not whole or not is_fixed(whole, outcome):
            return None
        ranges.add((whole.low, whole.high))
        terms.append(whole.term(index) ** power)
    term = t.Mul(tuple(terms))
    read = members(term, outcome, group)
    if len(ranges) > 1 or read is None or not all(each.indices and each.indices[0] == index for each in read):
        return None
    return t.Product(*ranges.pop(), t.Lambda((index.name,), Mean(outcome).of(term)))


def as_product(expr: t.Expr, outcome: t.Symbol) -> t.Product | None:
    """exp(c Σ a_i) is Π exp(c a_i)."""
    if not isinstance(expr, t.Exp):
        return expr if isinstance(expr, t.Product) else None
    factors = expr.body.factors if isinstance(expr.body, t.Mul) else (expr.body,)
    match [each for each in factors if outcome.name in each.free]:
        case [t.Sum(low, high, term)]:
            index = t.Symbol(t.fresh(""), (), True)
            fixed = (each for each in factors if outcome.name not in each.free)
            return t.Product(low, high, t.Lambda((index.name,), t.Exp(t.Mul((*fixed, term(index))))))
    return None
