"""Block matrices and stacked vectors.

Such an array has a typical entry, as any does, which picks its block by cases. It keeps the blocks too, so
that sums, products and comparisons go block by block, and the prover meets only the author's own matrices.
A band is a row or a column of blocks. It is known by its axis, or by None if it is one number thick.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import DIAGONAL, UNSIZED, Array, ShapeError, build

Band = t.Axis | None
Grid = Sequence[Sequence[Array]]
ZEROS = build("rc", (UNSIZED, UNSIZED), lambda *_: t.ZERO)  # unlike a plain 0, it is no number by default


def band(array: Array, side: str) -> Band:
    """Its height for the side `r`, and its width for `c`."""
    return array.axes[array.layout.index(side)] if side in array.layout else None


def bands(array: Array, side: str) -> list[Band]:
    grid = array.blocks or [[array]]
    return [band(cell, side) for cell in ([row[0] for row in grid] if side == "r" else grid[0])]


def thickness(each: Band) -> t.Expr:
    return each[1] if each else t.ONE


def at(array: Array, row: t.Expr, column: t.Expr) -> t.Expr:
    return array.entry(*({"r": row, "c": column}[side] for side in array.layout))


def shaped(height: Band, width: Band, entry: Callable[[t.Expr, t.Expr], t.Expr]) -> Array:
    layout = "r" * bool(height) + "c" * bool(width)
    axes = tuple(filter(None, (height, width)))
    return build(layout, axes, lambda *its: entry(its[0] if height else t.ONE, its[-1] if width else t.ONE))


def written(grid: Grid, heights: Sequence[Band] = (), widths: Sequence[Band] = ()) -> Array:
    r"""The matrix with these blocks. A bare `0`, `I` or `\mathbf{1}` takes the size of its bands.

    A band that its own blocks leave open takes that of the neighbouring array, if the rest agree with it.
    """
    grid = [[*map(arrays.squeezed, row)] for row in grid]
    cells = {(("r", i), ("c", j)): cell for i, row in enumerate(grid) for j, cell in enumerate(row)}
    known: dict[tuple[str, int], Band] = {}
    for keys, cell in cells.items():
        for key in keys if cell != arrays.ZERO else ():
            own = band(cell, key[0])
            if own not in (DIAGONAL, UNSIZED) and known.setdefault(key, own) != own:
                raise ShapeError(f"{cell} does not fit the blocks beside it")
    for side, given, count in (("r", heights, len(grid)), ("c", widths, len(grid[0]))):
        theirs = {(side, place): each for place, each in enumerate(given)}
        if len(given) == count and all(known.get(key, each) == each for key, each in theirs.items()):
            known |= theirs
    identities = [keys for keys, cell in cells.items() if DIAGONAL in cell.axes]
    for keys in identities * len(identities):
        if sizes := [known[key] for key in keys if key in known]:
            known = dict.fromkeys(keys, sizes[0]) | known
    if any(cell is ZEROS and not known.keys() >= {*keys} for keys, cell in cells.items()):
        raise ShapeError(r"the size of this block of zeros is not clear: write `\mathbf{0}_{m \times n}`")
    found = [fitted(cell, *map(known.get, keys)) for keys, cell in cells.items()]
    return joined(in_rows(found, len(grid[0])))


def in_rows(cells: Sequence[Array], width: int) -> Grid:
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def fitted(cell: Array, height: Band, width: Band) -> Array:
    found = shaped(height, width, partial(at, cell))
    if cell is ZEROS or cell == arrays.ZERO:
        return found
    if cell.is_sized:
        return cell
    if found.layout != cell.layout or (DIAGONAL in cell.axes and height != width):
        raise ShapeError(r"this `I` or `\mathbf{1}` has no clear size: write `I_n` or `\mathbf{1}_n`")
    return found


def joined(grid: Grid) -> Array:
    """Of blocks that are known to fit."""
    cells = [*chain(*grid)]
    if len(cells) == 1:
        return cells[0]
    if not any(cell.layout for cell in cells):
        return arrays.written_out([cell.scalar for cell in cells], len(grid[0]))
    heights, widths = [band(row[0], "r") for row in grid], [band(cell, "c") for cell in grid[0]]

    def entry(row: t.Expr, column: t.Expr) -> t.Expr:
        def across(i: int, inside: t.Expr) -> t.Expr:
            return by_bands(column, widths, lambda j, along: at(grid[i][j], inside, along))

        return by_bands(row, heights, across)

    return replace(shaped(total(heights), total(widths), entry), blocks=tuple(map(tuple, grid)))


def by_bands(index: t.Expr, parts: list[Band], value: Callable[[int, t.Expr], t.Expr]) -> t.Expr:
    return arrays.by_parts(index, [*map(thickness, parts)], value) if len(parts) > 1 else value(0, index)


def total(parts: list[Band]) -> Band:
    """The axis of bands that lie side by side."""
    if len(parts) == 1:
        return parts[0]
    if any(each and each[0] != t.ONE for each in parts):
        raise ShapeError("the blocks of a matrix count from 1")
    return t.ONE, as_declared(t.Add(tuple(map(thickness, parts))))


def counted_from(first: t.Expr, array: Array, side: int) -> Array:
    """The same entries, with their indices on one axis moved to start there."""
    low, high = array.axes[side]
    axes = [*array.axes]
    axes[side] = first, as_declared(high + first - low)

    def entry(*at: t.Expr) -> t.Expr:
        indices = [*at]
        indices[side] += low - first
        return array.entry(*indices)

    return build(array.layout, tuple(axes), entry)


def from_one(array: Array) -> Array:
    for side, (low, _) in enumerate(array.axes):
        array = counted_from(t.ONE, array, side) if low == t.ZERO else array
    return array


def as_declared(size: t.Expr) -> t.Expr:
    """With its terms collected, as an author would write it."""
    terms = [multiple_of(term, times) for term, times in arrays.coefficients(size).items() if times]
    return arrays.tidy_size(t.Add(tuple(terms))) if terms else t.ZERO


def multiple_of(term: str | t.Expr, times: t.Rational) -> t.Expr:
    if times < 0:
        return -multiple_of(term, -times)
    if isinstance(term, str):
        return t.Number(times)
    return term if times == 1 else t.Number(times) * term


def cut(array: Array, heights: list[Band], widths: list[Band]) -> Grid:
    """The array as blocks in these bands, which must add up to its own shape."""
    if [heights, widths] == [bands(array, side) for side in "rc"]:
        return array.blocks or [[array]]

    def block(height: Band, top: t.Expr, width: Band, left: t.Expr) -> Array:
        return shaped(height, width, lambda i, j: at(array, after(top, i), after(left, j)))

    return [[block(*down, *across) for across in with_starts(widths)] for down in with_starts(heights)]


def with_starts(parts: list[Band]) -> list[tuple[Band, t.Expr]]:
    return [*zip(parts, [t.ZERO, *accumulate(map(thickness, parts), t.Expr.__add__)], strict=False)]


def after(start: t.Expr, index: t.Expr) -> t.Expr:
    return index if start == t.ZERO else start + index


def finest(*choices: list[Band]) -> list[Band]:
    return max(choices, key=len)


def aligned(operands: Sequence[Array]) -> list[list[tuple[Array, ...]]]:
    """For each place in a grid that they can share, the block there of each of some arrays of one shape."""
    heights, widths = (finest(*(bands(each, side) for each in operands)) for side in "rc")
    grids = [cut(each, heights, widths) for each in operands]
    return [[*zip(*rows, strict=True)] for rows in zip(*grids, strict=True)]


def entrywise(operands: Sequence[Array], verb: str, combine: Callable[..., t.Expr]) -> Array:
    if not any(each.blocks for each in operands):
        return arrays.entrywise(operands, verb, combine)
    grid = aligned(arrays.alike(operands, verb))
    return joined([[arrays.entrywise(cells, verb, combine) for cells in row] for row in grid])


def product(left: Array, right: Array, multiply: Callable[[Array, Array], Array]) -> Array:
    """Of two arrays whose shapes are known to fit."""
    inner = finest(bands(left, "c"), bands(right, "r"))
    rows, columns = (
        cut(left, bands(left, "r"), inner),
        zip(*cut(right, inner, bands(right, "c")), strict=True),
    )

    def block(row: Sequence[Array], column: Sequence[Array]) -> Array:
        return arrays.entrywise([*map(multiply, row, column)], "add", lambda *terms: t.Add(terms))

    return joined([*zip(*([block(row, column) for row in rows] for column in columns), strict=True)])
