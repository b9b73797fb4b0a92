"""Swaps two sums, so that the one which a delta picks from is innermost.

The normal form works from the inside out. In Σ_k Σ_i [c_i = k] f(k), it has left the delta behind by the time
that it reaches k. So the swap is proved as a law about any table of numbers, and then taken at these terms.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.keys import flatten
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import equations, lemmas, sums, trees
from derivations.checker.search.direct import by_algebra
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Variable


class Table(NamedTuple):
    """The terms of a double sum."""

    axes: tuple[t.Axis, ...]
    entry: t.Lambda


def by_swapping(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    if claim.sign == "≠" or not trees.has(claim.gap, t.Delta, t.Indicator):
        return None
    attempts = ([*written_tables(claim.gap)], [*tables(context.simple(claim.gap))])
    return lemmas.first_of(swapped(context, claim, found, then) for found in attempts if found)


def swapped(context: Context, claim: Claim, found: list[Table], then: Prover) -> Theorem | None:
    table = Variable(t.fresh("A"), axes=found[0].axes)
    rows, columns = table.ranges()
    entry = table.entry(rows.index, columns.index)
    law = Law(
        (), (table,), (), Claim(sums.over([rows, columns], entry), "=", sums.over([columns, rows], entry))
    )

    def finish(inner: Context, _: Claim) -> Theorem | None:
        swaps: list[Theorem] = []
        for each in (each for each in found if each.axes == table.axes):
            with suppress(UndefinedError):
                swaps += filter(None, [laws.specialise(inner, law, {table.name: each.entry}, by_algebra)])
        poly = inner.normal(claim.gap)
        rest, used = equations.reduce(
            inner, poly, swaps + next(equations.multiples(inner, swaps, [poly]), [])
        )
        lemma = then(context, Claim(tree_of(rest), claim.sign)) if used else None
        return lemma and rules.algebra(inner, claim, [lemma, *used])

    return laws.with_law(context, claim, law, by_algebra, finish)


def written_tables(expr: t.Expr) -> Iterator[Table]:
    """Each sum over classes, as written, so that one swap does for all that its term multiplies out to."""
    for whole in trees.in_sight(t.Sum, expr):
        k, i = trees.new_index(), trees.new_index()
        for inner in trees.in_sight(t.Sum, whole.term(k)):
            axis, tests = (inner.low, inner.high), trees.in_sight(t.Indicator, inner.term(i))
            is_tied = any({k.name, i.name} <= each.free for each in tests)
            if is_tied and k.name not in (axis[0] + axis[1]).free:
                if term := sums.term_under(whole.term(k), axis, i):
                    yield Table(((whole.low, whole.high), axis), t.Lambda((k.name, i.name), term))
                break


def tables(expr: t.Expr) -> Iterator[Table]:
    """Each sum in sight with a delta that ties its index to that of a sum inside."""
    for whole in trees.unique(trees.visible(expr)):
        if not isinstance(whole, t.Sum) or not trees.has(whole, t.Delta):
            continue
        (first, *others), factors = flatten(whole)
        deltas = [each for each in factors if isinstance(each, t.Delta) and first.name in each.free]
        if second := next(
            (each for each in others if any(each.name in delta.free for delta in deltas)), None
        ):
            body = sums.over([each for each in others[::-1] if each != second], t.Mul(tuple(factors)))
            yield Table((first[1:], second[1:]), t.Lambda((first.name, second.name), body))
