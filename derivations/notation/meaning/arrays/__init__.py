"""Vectors and matrices, lowered to their entries.

An array is one typical entry, written with an index for each axis. Its layout has a letter an axis:
`r` runs down rows, `c` across columns, and `^` and `_` number the members of a family, as in x^{(i)}.
A set of whole numbers has the one letter `s`, and each entry is 1 or 0.
An entry that is random holds the free index `OUTCOME`, until an expectation or a claim binds it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from derivations.notation import tree as t
from derivations.notation.claims import Range
from derivations.notation.printer import show

# A bare `I` or `\mathbf{1}` takes the size of whatever it meets. Only multiples of `I` have the first axis.
DIAGONAL: t.Axis = (t.Symbol("?I"), t.Symbol("?I"))
UNSIZED: t.Axis = (t.Symbol("?"), t.Symbol("?"))
UNIT: t.Axis = (t.ONE, t.ONE)
SET = "s"
OUTCOME = t.Symbol("ω", (), True)


class ShapeError(Exception):
    """The shapes do not fit. The caller adds the place."""


@dataclass(frozen=True)
class Array:
    layout: str
    axes: tuple[t.Axis, ...]
    entry: t.Lambda
    blocks: tuple[tuple["Array", ...], ...] = ()  # the same array, if it was written in blocks
    inverts: "Array | None" = None  # a matrix in blocks, if this is its inverse

    def __str__(self) -> str:
        if DIAGONAL in self.axes:
            return "an identity matrix"
        sizes = ["?" if axis == UNSIZED else size(axis) for axis in self.axes]
        kinds = {
            "": "a number",
            SET: "a set",
            "r": "a column of size {}",
            "c": "a row of size {}",
            "rc": "a matrix of size {} by {}",
        }
        return kinds.get(self.layout, "a family, which needs its index").format(*sizes)

    @property
    def scalar(self) -> t.Expr:
        if self.layout:
            raise ShapeError(f"expected a number here, not {self}")
        return self.entry.body

    @property
    def is_sized(self) -> bool:
        return DIAGONAL not in self.axes and UNSIZED not in self.axes

    @property
    def is_set(self) -> bool:
        return self.layout == SET

    @property
    def is_square(self) -> bool:
        return self.layout == "rc" and self.axes[0] == self.axes[1]

    @property
    def is_random(self) -> bool:
        return OUTCOME.name in self.entry.free

    def ranges(self) -> tuple[Range, ...]:
        """A fresh index for each axis."""
        if not self.is_sized:
            raise ShapeError(
                r"the size of `I` or `\mathbf{1}` is not clear here: write `I_n` or `\mathbf{1}_n`"
            )
        named = zip(self.entry.names, self.axes, strict=True)
        return tuple(Range(t.fresh(name), *axis) for name, axis in named)

    def map(self, change: Callable[[t.Expr], t.Expr]) -> "Array":
        changed = build(self.layout, self.axes, lambda *indices: change(self.entry(*indices)))
        return self.with_blocks(changed, lambda block: block.map(change))

    def substitute(self, values: Mapping[str, t.Expr]) -> "Array":
        axes = t.substitute_axes(self.axes, values)
        changed = build(self.layout, axes, lambda *indices: t.substitute(self.entry(*indices), values))
        return self.with_blocks(changed, lambda block: block.substitute(values))

    def with_blocks(self, changed: "Array", change: Callable[["Array"], "Array"]) -> "Array":
        """What this array was changed to, with the same change made to each of its blocks."""
        if not self.blocks:
            return changed
        return replace(changed, blocks=tuple(tuple(map(change, row)) for row in self.blocks))


def size(axis: t.Axis) -> str:
    low, high = axis
    return show(high) if low == t.ONE else f"{show(low)}..{show(high)}"


def tidy_size(size: t.Expr) -> t.Expr:
    """The size with its terms and factors in one order, so that n + 1 and 1 + n are the same."""
    if not isinstance(size, t.Add | t.Mul):
        return size
    parts: list[t.Expr] = []
    for part in map(tidy_size, size.parts):
        parts += part.parts if type(part) is type(size) else [part]
    parts.sort(key=lambda part: (not part.free, show(part).startswith("-"), show(part)))
    return parts[0] if len(parts) == 1 else type(size)(tuple(parts))


def coefficients(expr: t.Expr) -> dict[str | t.Expr, t.Rational]:
    """The expression as a sum of multiples. Its constant part is under the empty name."""
    match expr:
        case t.Number(value):
            return {"": value}
        case t.Mul((t.Number(factor), part) | (part, t.Number(factor))):
            return {term: factor * multiple for term, multiple in coefficients(part).items()}
        case t.Add(terms):
            parts = [*map(coefficients, terms)]
            return {term: sum(part.get(term, 0) for part in parts) for part in parts for term in part}
    return {expr: 1}


def scalar(expr: t.Expr) -> Array:
    return Array("", (), t.Lambda((), expr))


ZERO = scalar(t.ZERO)  # which fits any shape


def build(layout: str, axes: tuple[t.Axis, ...], entry: Callable[..., t.Expr]) -> Array:
    names = tuple(t.fresh("") for _ in axes)
    return Array(layout, axes, t.Lambda(names, entry(*(t.Symbol(name, (), True) for name in names))))


def variable(
    name: str, layout: str, axes: tuple[t.Axis, ...], *, integer: bool = False, random: bool = False
) -> Array:
    return build(layout, axes, lambda *indices: t.Symbol(name, (OUTCOME,) * random + indices, integer))


def by_outcome(array: Array) -> t.Lambda:
    """The entry as a function of the outcome too, so that it can be substituted for a random variable."""
    return t.Lambda((OUTCOME.name, *array.entry.names), array.entry.body)


def total(axis: t.Axis, term: Callable[[t.Expr], t.Expr]) -> t.Expr:
    name = t.fresh("")
    return t.Sum(*axis, t.Lambda((name,), term(t.Symbol(name, (), True))))


def pick(array: Array, indices: Sequence[t.Expr]) -> Array:
    """The part of an array at these first indices, defined only where they are in range."""
    array.ranges()
    rest = len(indices)
    part = build(array.layout[rest:], array.axes[rest:], lambda *at: array.entry(*indices, *at))
    for index, axis in zip(indices, array.axes, strict=False):
        part = within(part, index, axis)
    return part


def within(array: Array, index: t.Expr, axis: t.Axis) -> Array:
    return array.map(lambda entry: t.Within(index, *axis, entry))


def unguarded(entry: t.Expr) -> t.Expr:
    """The entry without the conditions that its indices are in range."""
    return unguarded(entry.body) if isinstance(entry, t.Within) else entry


def family_layout(above: int, below: int, member: str) -> str:
    """Numbers with one or two indices below make a column or a matrix. Anything else is a family."""
    return "^" * above + ("rc"[:below] if not member and below <= 2 else "_" * below) + member


def gathered(member: Array, above: Sequence[Range], below: Sequence[Range]) -> Array:
    """The array whose member, at these indices, is the one given."""
    outer = (*above, *below)
    if not outer:
        return member
    axes = (*(each[1:] for each in outer), *member.axes)
    if any(each.name in limit.free for each in outer for axis in axes for limit in axis):
        raise ShapeError("the members of a family must all have one shape")
    entry = t.Lambda((*(each.name for each in outer), *member.entry.names), member.entry.body)
    return Array(family_layout(len(above), len(below), member.layout), axes, entry)


def sum_of_entries(array: Array) -> t.Expr:
    if array.blocks:
        return t.Add(tuple(sum_of_entries(block) for row in array.blocks for block in row))
    ranges = array.ranges()
    expr = array.entry(*(each.index for each in ranges))
    for name, low, high in reversed(ranges):
        expr = t.Sum(low, high, t.Lambda((name,), expr))
    return expr


def identity(axis: t.Axis = DIAGONAL) -> Array:
    return build("rc", (axis, axis), t.Delta)


def zeros() -> Array:
    """A column of whatever size it meets."""
    return build("r", (UNSIZED,), lambda _: t.ZERO)


def filled(like: Array, value: t.Expr) -> Array:
    return build(like.layout, like.axes, lambda *_: value)


def column(entries: Sequence[t.Expr]) -> Array:
    return build("r", ((t.ONE, t.Number(len(entries))),), lambda index: chosen(index, entries))


def written_out(entries: Sequence[t.Expr], columns: int) -> Array:
    """The column, row or matrix that has these entries, row after row."""
    if columns in (1, len(entries)):
        return replace(column(entries), layout="r" if columns == 1 else "c")
    rows = [entries[start : start + columns] for start in range(0, len(entries), columns)]
    axes = (t.ONE, t.Number(len(rows))), (t.ONE, t.Number(columns))
    return build("rc", axes, lambda i, j: chosen(i, [chosen(j, row) for row in rows]))


def end_to_end(columns: Sequence[Array]) -> Array:
    """Columns that count from 1, each under the one before."""
    sizes = [each.axes[0][1] for each in columns]
    axis = t.ONE, tidy_size(t.Add(tuple(sizes)))
    return build("r", (axis,), lambda at: by_parts(at, sizes, lambda part, i: columns[part].entry(i)))


def flat_axis(axes: tuple[t.Axis, ...]) -> t.Axis:
    """That of the column which holds all the entries of a column or a matrix."""
    if len(axes) > 1 and any(low != t.ONE for low, _ in axes):
        raise ShapeError("a matrix that a function takes counts from 1")
    return (t.ONE, tidy_size(t.Mul(tuple(high for _, high in axes)))) if len(axes) > 1 else axes[0]


def flattened(matrix: Array) -> Array:
    """The column of its entries, row after row."""
    width = matrix.axes[1][1]

    def entry(at: t.Expr) -> t.Expr:
        return sum_of_entries(
            build("rc", matrix.axes, lambda i, j: t.Delta(at, (i - 1) * width + j) * matrix.entry(i, j))
        )

    return build("r", (flat_axis(matrix.axes),), entry)


def by_parts(at: t.Expr, sizes: Sequence[t.Expr], value: Callable[[int, t.Expr], t.Expr]) -> t.Expr:
    """With parts of these sizes, the value for the part that holds the index, at its place there."""
    ends = [*accumulate(sizes, t.Expr.__add__)]
    starts = [t.ZERO, *ends[:-1]]
    limits = zip(starts, ends, strict=True)
    inside = tuple(t.Indicator(at, ">", start) * t.Indicator(at, "≤", end) for start, end in limits)
    return t.Cases(inside, tuple(value(part, at - start) for part, start in enumerate(starts)))


def chosen(index: t.Expr, values: Sequence[t.Expr]) -> t.Expr:
    return t.Add(tuple(t.Delta(index, t.Number(place)) * value for place, value in enumerate(values, 1)))


def fit(array: Array, other: Array) -> Array:
    r"""A bare `0`, `I` or `\mathbf{1}` takes the shape of the other array."""
    if array == ZERO:
        return filled(other, t.ZERO)
    if array.layout != other.layout or (DIAGONAL in array.axes and not other.is_square):
        return array
    pairs = zip(array.axes, other.axes, strict=True)
    return replace(array, axes=tuple(theirs if own in (DIAGONAL, UNSIZED) else own for own, theirs in pairs))


def collapsed(array: Array) -> Array:
    """An array of size 1, or 1 by 1, as the number that it holds."""
    return scalar(array.entry(*[t.ONE] * len(array.axes))) if set(array.axes) == {UNIT} else array


def squeezed(array: Array) -> Array:
    """A matrix with one row as a row, and one with one column as a column."""
    if array.layout != "rc" or array.axes.count(UNIT) != 1:
        return collapsed(array)
    if array.axes[0] == UNIT:
        return build("c", array.axes[1:], lambda j: array.entry(t.ONE, j))
    return build("r", array.axes[:1], lambda i: array.entry(i, t.ONE))


def alike(arrays: Sequence[Array], verb: str) -> list[Array]:
    """The arrays, once they are known to have one shape."""
    if any(not array.layout and array != ZERO for array in arrays):
        arrays = [collapsed(array) for array in arrays]
    model = min(arrays, key=lambda array: (array == ZERO, DIAGONAL in array.axes, array.axes.count(UNSIZED)))
    fitted = [fit(array, model) for array in arrays]
    for array in fitted:
        if (array.layout, array.axes) != (model.layout, model.axes) or model.layout.strip("rc"):
            raise ShapeError(f"cannot {verb} {model} and {array}")
    return fitted


def spread(arrays: Sequence[Array], may_spread: Callable[[t.Expr], bool]) -> list[Array]:
    """Beside a column or a row, each number that may do so stands for one of the same size."""
    vectors = (array for array in map(collapsed, arrays) if array.layout in ("r", "c") and array.is_sized)
    model = next(vectors, None)
    return [
        filled(model, array.scalar) if model and not array.layout and may_spread(array.scalar) else array
        for array in arrays
    ]


def entrywise(arrays: Sequence[Array], verb: str, combine: Callable[..., t.Expr]) -> Array:
    arrays = alike(arrays, verb)
    return build(arrays[0].layout, arrays[0].axes, lambda *at: combine(*(each.entry(*at) for each in arrays)))
