"""Which of some independent variables an expression reads, and so whether two expressions are independent."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from derivations.checker.kernel.normal.forms import Forms
from derivations.notation import tree as t
from derivations.notation.claims import Independent


class Member(NamedTuple):
    """One of some independent variables. With no `indices`, it stands for any member of its family."""

    name: str
    indices: tuple[t.Expr, ...] | None

    def as_seen_outside(self, varying: set[str]) -> "Member":
        """It may be any member, if its indices depend on a name that varies."""
        is_fixed = all(varying.isdisjoint(index.free) for index in self.indices or ())
        return self if is_fixed else Member(self.name, None)


def member(entry: t.Symbol, outcome: t.Symbol, group: Independent) -> Member | None:
    """The member that an entry is part of, if it is read at the outcome."""
    count = dict(group.members).get(entry.name)
    if count is None or len(entry.indices) <= count or entry.indices[0] != outcome:
        return None
    return Member(group.leader(entry.name), entry.indices[1 : 1 + count])


def members(expr: t.Expr, outcome: t.Symbol, group: Independent) -> list[Member] | None:
    """The members of which the expression is a function, or None if chance enters it in another way too."""
    if outcome.name not in expr.free:
        return []
    found, parts = [], expr.parts
    if isinstance(expr, t.Symbol):
        if not (own := member(expr, outcome, group)):
            return None
        found, parts = [own], parts[1:]
    elif isinstance(expr, t.Conditional):
        parts = (expr.term, *expr.given, *expr.observed)
    for part in parts:
        if (inside := members(part, outcome, group)) is None:
            return None
        found += inside
    varying = {outcome.name, *(expr.names if isinstance(expr, t.Lambda) else ())}
    return [each.as_seen_outside(varying) for each in dict.fromkeys(found)]


def are_independent(
    forms: Forms, outcome: t.Symbol, some: Sequence[t.Expr], others: Sequence[t.Expr]
) -> bool:
    """Whether all of `some` together are independent of all the `others` together."""
    sides = t.Add(tuple(some)), t.Add(tuple(others))
    if any(outcome.name not in side.free for side in sides):
        return True
    for group in forms.independent:
        ours, theirs = (members(side, outcome, group) for side in sides)
        if ours and theirs and all(differ(forms, a, b) for a, b in product(ours, theirs)):
            return True
    return False


def differ(forms: Forms, a: Member, b: Member) -> bool:
    if a.name != b.name or a.indices is None or b.indices is None:
        return a.name != b.name
    return not forms.normal(t.Mul(tuple(map(t.Delta, a.indices, b.indices))))
