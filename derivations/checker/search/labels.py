"""Labels: variables, or a classifier's answers, that take their values from a finite set.

Any function of a label with two values is linear in it. For a bit m, both m² and [m = 1] are m, and e^(a m)
is 1 + (e^a - 1) m. The guide has every mean read so, which leaves nothing to know of a coin but its mean.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Guide, Theorem
from derivations.checker.search import lemmas, sums, trees
from derivations.notation import tree as t
from derivations.notation.claims import Claim

Substituting = Callable[[Sequence[Theorem]], Guide]  # makes a guide that does nothing but substitute these
Entry = t.Symbol | t.Applied
MAX_LABELS = 3  # in one term, each of which doubles the cases


class Label(NamedTuple):
    """An entry, its values, and the hypothesis that gives them."""

    entry: Entry
    values: list[t.Expr]
    fact: Theorem


def labels(context: Context, expr: t.Expr) -> Iterator[Label]:
    for fact in context.facts:
        found = list(members(fact.claim))
        for entry in entries(expr) if found else ():
            if values := [context.simple(member) for label, member in found if label.name == entry.name]:
                yield Label(entry, values, fact)


def entries(expr: t.Expr) -> list[Entry]:
    applied = trees.in_sight(t.Applied, expr) if trees.has(expr, t.Applied) else []
    return [*trees.free_entries(expr), *applied]


def members(claim: Claim) -> Iterator[tuple[Entry, t.Expr]]:
    """The entry and each value of a fact of the form (y - a)(y - b)... = 0."""
    waiting = [claim.left] if claim.relation == "=" and claim.right == t.ZERO else []
    for expr in waiting:
        match expr:
            case t.Mul(factors):
                waiting += factors
            case t.Add((t.Symbol() | t.Applied() as entry, opposite)) if not opposite.free:
                yield entry, -opposite


def made_linear(context: Context, whole: sums.Total | t.Conditional, guide: Substituting) -> Theorem | None:
    """That a total in normal form equals one that is linear in each label of two values, if it is not."""
    index = trees.new_index()
    term = whole.term(index)
    curved = [each for each in labels(context, term) if is_curved_in(term, each, index)][:MAX_LABELS]
    if not curved:
        return None
    line, names = reduce(line_through, curved, term), {each.entry.name for each in curved}

    def term_by_term(inner: Context, claim: Claim) -> Theorem | None:
        zero = vanishes(inner, replace(whole, term=t.Lambda((index.name,), term - line)), guide, names)
        return zero and rules.algebra(inner, claim, [zero])

    claim = Claim(whole, "=", replace(whole, term=t.Lambda((index.name,), line)))
    return rules.guided(context, claim, guide([]), term_by_term)


def line_through(term: t.Expr, label: Label) -> t.Expr:
    """What is linear in the label, and equals the term at both of its values."""
    a, b = label.values
    at_a, at_b = (trees.replaced(term, label.entry, value) for value in label.values)
    return at_a + (at_b - at_a) * (label.entry - a) / (b - a)


def vanishes(
    context: Context, whole: sums.Total | t.Conditional, guide: Substituting, names: Collection[str] = ()
) -> Theorem | None:
    """That a total is 0, since its term is, at both values of each label. `names` may pick those."""

    def at_one_term(inner: Context, claim: Claim) -> Theorem | None:
        if theorem := rules.algebra(inner, claim):
            return theorem
        index = inner.variable or t.ZERO
        own = (each for each in labels(inner, inner.simple(claim.gap)) if index.free <= each.entry.free)
        wanted = [each for each in own if len(each.values) == 2 and (not names or each.entry.name in names)]
        return at_each_value(inner, claim, wanted[:MAX_LABELS], guide)

    return rules.termwise(context, whole, "=", at_one_term)


def is_curved_in(term: t.Expr, label: Label, index: t.Symbol) -> bool:
    """Whether the label has two values, varies with the index, and is in the term other than as a factor."""
    if len(set(label.values)) != 2 or len(label.values) != 2 or index.name not in label.entry.free:
        return False
    factors = term.factors if isinstance(term, t.Mul) else (term,)
    return any(each != label.entry and label.entry in entries(each) for each in factors)


def at_each_value(
    context: Context, claim: Claim, waiting: list[Label], guide: Substituting, fixed: Sequence[Theorem] = ()
) -> Theorem | None:
    """By algebra, once enough labels are `fixed`. Until then, by cases on the next."""
    theorem = rules.guided(context, claim, guide(fixed), rules.algebra) if fixed else None
    if theorem or not waiting:
        return theorem
    label, *later = waiting
    first, second = (Claim(label.entry, "=", value) for value in label.values)

    def in_case(case: Context, _: Claim) -> Theorem | None:
        value: Theorem | None = case.facts[-1]
        if case.facts[-1].claim != first:
            known = lemmas.instances(case, label.fact, trees.subscripts(label.entry))
            value = lemmas.by_arithmetic(case, second, [case.facts[-1], *known])
        return value and at_each_value(case, claim, later, guide, [*fixed, value])

    return rules.cases(context, claim, first, in_case)
