"""What a derivative is by.

A derivative by a defined name frees it: the body is read again with a new variable for that name, and the
definition is put back afterwards.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays, calls
from derivations.notation.meaning.arrays import Array
from derivations.notation.meaning.chance.averages import random_entries
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.scope import Value
from derivations.notation.syntax import nodes as s


class Target(NamedTuple):
    """What a derivative is by: the entries of the array `whole` whose first indices are `fixed`.

    The body is read in `context`. If a name was freed there, `definition` is what its `symbol` stands for.
    """

    name: str
    symbol: str
    whole: Array
    fixed: list[t.Expr]
    context: Context
    definition: Array | None = None

    @property
    def is_array(self) -> bool:
        return len(self.fixed) < len(self.whole.axes)


def target_of(context: Context, variable: s.Node) -> Target:
    base = s.whole(variable)
    value, definition = context.value(base.name) if isinstance(base, s.Variable) else None, None
    if isinstance(base, s.Variable) and value and not value.array.is_random:
        if value.definition and value.array.is_sized:
            context, definition = freeing(context, base), value.array
            value = context.value(base.name)
        array = context.array(variable)
        entry = arrays.unguarded(array.entry.body)
        if value.symbol and isinstance(entry, t.Symbol):
            fixed = list(entry.indices[: len(entry.indices) - len(array.axes)])
            if all(each.free.isdisjoint(array.entry.names) for each in fixed):  # not so in A_{:,1}
                return Target(base.name, value.symbol, value.array, fixed, context, definition)
    wanted = "a real variable or a defined name that is not random, or by an entry of one"
    raise NotationError(f"differentiate by {wanted}", variable.place)


def freeing(context: Context, variable: s.Variable) -> Context:
    named, array = context.scope[variable.name], context.value(variable.name).array
    assert isinstance(named, Value)
    symbol = t.fresh(variable.name)
    free = Value(arrays.variable(symbol, array.layout, array.axes), symbol)
    return replace(context, freed={**context.freed, named: free}).passing(
        symbol, array.entry.free | named.reaches
    )


def untransposed(variable: s.Node) -> s.Node:
    return variable.base if isinstance(variable, s.Transposed) and not variable.inverts else variable


def moves(target: Target, factors: Sequence[s.Node]) -> bool:
    return any(target.name in calls.reached(target.context, factor) for factor in factors)


def is_indirect(syntax: s.Node, target: Target) -> bool:
    """Whether the variable is reached through a defined name, or through two arguments of one call."""
    return any(
        (isinstance(each, s.Variable) and each.name != target.name and moves(target, [each]))
        or (isinstance(each, s.Call) and sum(moves(target, [part]) for part in each.arguments) > 1)
        for each in s.walk(syntax)
    )


def is_across(body: Array, target: Target) -> bool:
    entries = t.entries_of(target.symbol, body.entry)
    return bool(target.fixed) and any(each.indices[0] != target.fixed[0] for each in entries)


def observed_in(body: Array, target: Target) -> frozenset[str]:
    """The random names of a score, which shows its parameter and holds no mean.

    A real one must be in a log, or it might be reparametrised.
    """
    nodes = [*t.walk(body.entry)]
    has_a_mean = any(isinstance(each, t.Expectation | t.Conditional) for each in nodes)
    if has_a_mean or target.symbol not in body.entry.free:
        return frozenset()
    logs = t.Add(tuple(each for each in nodes if isinstance(each, t.Log)))
    return frozenset(
        each.name for each in random_entries(body.entry) if each.integer or each.name in logs.free
    )
