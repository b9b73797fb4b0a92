"""The meaning of sums, products and extremes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from derivations.notation import tree as t
from derivations.notation.meaning import arrays, conditions
from derivations.notation.meaning.arrays import Array, ShapeError, coefficients, scalar
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.names.known import INDEX_LETTERS, mentions
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


def big(context: Context, syntax: s.Big) -> Array:
    indices = {name: t.Symbol(t.fresh(name), (), True) for name in syntax.indices}
    inner = context
    for name, index in indices.items():
        inner = inner.binding(name, Value(scalar(index), span=declared_span(context, name)))
    terms = inner.array(syntax.body)
    if any(at.name in limit.free for at in indices.values() for axis in terms.axes for limit in axis):
        raise ShapeError("the terms must all have one shape")
    if syntax.operator not in ("sum", "column", "row"):
        terms = scalar(arrays.collapsed(terms).scalar)
    members = conditions.as_set(context, syntax.members) if syntax.members else None
    wanted = [conditions.truth(inner, syntax.condition)] if syntax.condition else []
    if members and members.entry.body != t.ONE:
        wanted += map(members.entry, indices.values())
    for condition in wanted:
        terms = only_where(condition, terms, syntax)
    typical = terms.entry.body
    context.trace.hidden |= {(name, typical.free): None for name in indices if name in context.scope}
    for name, index in reversed(indices.items()):
        axis = members.axes[0] if members else limits(context, syntax, name, index, typical)
        terms = closed(syntax, index, axis, terms)
    return terms


def only_where(condition: t.Expr, terms: Array, syntax: s.Big) -> Array:
    if syntax.operator == "set":
        return terms.map(lambda term: condition if term == t.ONE else condition * term)
    if syntax.operator not in ("sum", "prod"):
        raise ShapeError(rf"`\{syntax.operator}` under a condition is out of the checker's reach")
    neutral = t.ZERO if syntax.operator == "sum" else t.ONE
    return terms.map(lambda term: t.Cases((condition, t.ONE - condition), (term, neutral)))


def closed(syntax: s.Big, index: t.Symbol, axis: t.Axis, terms: Array) -> Array:
    def over(binder: Callable[[t.Expr, t.Expr, t.Lambda], t.Expr], sign: int = 1) -> Array:
        return terms.map(lambda entry: binder(*axis, t.Lambda((index.name,), entry if sign > 0 else -entry)))

    match syntax.operator:
        case "sum":
            return over(t.Sum)
        case "prod":
            return over(t.Product)
        case "series":
            return over(lambda low, _, term: t.Series(low, term))
        case "max":
            return over(t.Greatest)
        case "min":
            return over(t.Greatest, sign=-1).map(t.Expr.__neg__)
        case "set" | "column" | "row":
            return stacked(syntax.operator, index, axis, terms)


def stacked(kind: str, index: t.Symbol, axis: t.Axis, terms: Array) -> Array:
    """Numbers make a set, a column or a row. Rows down a column, or columns along a row, make a matrix."""
    axis, names = (axis[0], arrays.tidy_size(axis[1])), terms.entry.names
    match kind, terms.layout:
        case _, "":
            layout = {"set": arrays.SET, "column": "r", "row": "c"}[kind]
            return Array(layout, (axis,), t.Lambda((index.name,), terms.scalar))
        case "column", "c" if terms.is_sized:
            return Array("rc", (axis, *terms.axes), t.Lambda((index.name, *names), terms.entry.body))
        case "row", "r" if terms.is_sized:
            return Array("rc", (*terms.axes, axis), t.Lambda((*names, index.name), terms.entry.body))
    raise ShapeError(f"a {kind} of blocks, each {terms}, is out of the checker's reach")


def limits(context: Context, syntax: s.Big, name: str, index: t.Symbol, term: t.Expr) -> t.Axis:
    """Those that are written, or else those of whatever the index subscripts."""
    if syntax.low:
        low, high = context.integer(syntax.low), context.integer(syntax.high or syntax.low)
        is_down_to_one = low.free and high in (t.ZERO, t.ONE)
        if is_down_to_one or conditions.counts_down(context.scope, (low, high)):  # no reader finds it empty
            upwards = replace(syntax, low=syntax.high, high=syntax.low)
            raise TwoReadingsError(Form.IMPLIED_RANGE, syntax.place, written(upwards), "0")
        return low, high
    found = [*dict.fromkeys(subscripted_by(index, term))] or [*dict.fromkeys(equated(context, index, term))]
    own = declared_span(context, name)
    is_of_values = own and not syntax.high and name not in INDEX_LETTERS  # as a sum over a label z is
    found = [*dict.fromkeys([*found, own])] if is_of_values else found or [own]
    if syntax.high:
        found = [*dict.fromkeys(axis and (axis[0], context.integer(syntax.high)) for axis in found)]
    axes = [axis for axis in found if axis]
    command = r"\sum" if syntax.operator in ("row", "column") else f"\\{syntax.operator}"
    if syntax.operator == "set" and (len(axes) != 1 or len(found) != 1):
        raise ShapeError(rf"the range of `{name}` is not clear: write `\{{{name} \in 1..n : ...\}}`")
    if len(axes) > 1:
        first, second = (f"{command}_{{{name} \\in {span(axis)}}}" for axis in axes[:2])
        raise TwoReadingsError(Form.IMPLIED_RANGE, syntax.place, first, second)
    if len(axes) != len(found) or not axes:
        why = "is shifted in a subscript" if [*subscripted_by(index, term)] else "is the subscript of nothing"
        raise ShapeError(f"`{name}` {why}, so its range is not clear: write `{command}_{{{name}=1}}^{{n}}`")
    if hidden := next((size for size in axes[0][1].free if is_hidden(context, size)), None):
        rewritings = f"{command}_{{{name}=1}}^{{{hidden}}}", f"define ...({hidden}') := ..."
        raise TwoReadingsError(Form.IMPLIED_RANGE, syntax.place, *rewritings)
    check_within(context, syntax, name, axes[0])
    context.trace.note(Form.IMPLIED_RANGE, f"{name} runs over {span(axes[0])}")
    return axes[0]


def is_hidden(context: Context, size: str) -> bool:
    """Whether a parameter that is a whole number has taken the name of a size."""
    value = context.scope.get(size)
    return isinstance(value, Value) and value.symbol in context.passed and t.is_integer(value.array.entry)


def check_within(context: Context, syntax: s.Big, name: str, axis: t.Axis) -> None:
    r"""The bound of `\sum_{i \le n + 1}` must not pass the end of the range that the subscripts imply."""
    index, sizes = s.Variable(syntax.place, name), t.Add(axis).free
    for lower, upper, is_strict in orderings(syntax.condition):
        bound = upper if lower == index else lower
        if index not in (lower, upper) or any(mentions(bound, each) for each in syntax.indices):
            continue
        end = context.number(bound)
        excess = coefficients(end - axis[1] if lower == index else axis[0] - end)
        slopes = {term: slope for term, slope in excess.items() if slope and isinstance(term, t.Expr)}
        grows = all(slope > 0 and term.free <= sizes for term, slope in slopes.items())
        if grows and (slopes or excess.get("", 0) > is_strict):
            raise ShapeError(f"this passes the end of {span(axis)}, the range of `{name}`")


def orderings(condition: s.Node | None) -> Iterator[tuple[s.Node, s.Node, bool]]:
    """The lower and the upper side of each inequality that it requires, and whether that is strict."""
    match condition:
        case s.Junction(_, "and", parts):
            yield from chain.from_iterable(map(orderings, parts))
        case s.Relation(_, sides, signs):
            for (left, right), sign in zip(pairwise(sides), signs, strict=True):
                if sign in "<≤>≥":
                    yield (left, right, sign == "<") if sign in "<≤" else (right, left, sign == ">")


def span(axis: t.Axis) -> str:
    return ("1.." if axis[0] == t.ONE else "") + arrays.size(axis)


def subscripted_by(index: t.Symbol, expr: t.Expr) -> Iterator[t.Axis | None]:
    """The range of each subscript that is the index, and None for each that shifts it.

    What is inside an entry came from a definition, whose ranges the author of the sum does not see.
    """
    if index.name not in expr.free:
        return
    if isinstance(expr, t.Within) and expr.index == index:
        yield expr.low, expr.high
        yield from subscripted_by(index, expr.body) if isinstance(expr.body, t.Within) else ()
        return
    if isinstance(expr, t.Within) and isinstance(expr.index, t.Add | t.Mul) and index.name in expr.index.free:
        yield None
    for part in expr.parts:
        yield from subscripted_by(index, part)


def equated(context: Context, index: t.Symbol, expr: t.Expr) -> Iterator[t.Axis | None]:
    r"""The values of each name that is set equal to the index, as X is in `\sum_x x \Pr(X = x)`."""
    for each in t.walk(expr):
        if isinstance(each, t.Indicator) and each.relation == "=" and index in each.parts:
            other = arrays.unguarded(each.left if each.right == index else each.right)
            yield declared_span(context, other.name) if isinstance(other, t.Symbol) else None


def declared_span(context: Context, name: str) -> t.Axis | None:
    """That of a member such as z_n is its family's."""
    value = context.scope.get(name) or context.scope.get(re.split(r"[_^]", name)[0])
    return value.span if isinstance(value, Value) else None
