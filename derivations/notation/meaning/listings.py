"""Arrays that are written out: in a matrix, or as a list in brackets. What they list may be blocks."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays, conditions
from derivations.notation.meaning.arrays import Array, ShapeError, blocks, linear_algebra
from derivations.notation.meaning.arrays.blocks import Band
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Listed, Origin, TwoRows
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import is_listed
from derivations.notation.syntax.writer import listed, written


class Written(NamedTuple):
    """A matrix whose cells have been read, though the sizes of its bare `0` and `I` are still open."""

    syntax: s.Matrix
    cells: list[Array]

    def array(self, context: Context, heights: Sequence[Band] = (), widths: Sequence[Band] = ()) -> Array:
        """With the bands of its neighbours. One band alone says nothing, as it may be a number's."""
        syntax, cells = self
        if len(cells) == 1 and cells[0].layout:
            return cells[0]
        if not any(cell.layout for cell in cells):
            return of_numbers(context, syntax, [cell.scalar for cell in cells])
        zeros = s.Constant(syntax.place, "zeros")
        cells = [
            blocks.ZEROS if entry == zeros else cell
            for entry, cell in zip(syntax.entries, cells, strict=True)
        ]
        try:
            return blocks.written(
                blocks.in_rows(cells, syntax.columns),
                *(each if each[1:] else () for each in (heights, widths)),
            )
        except ShapeError as error:
            raise NotationError(str(error), syntax.place) from None


def with_cells(context: Context, syntax: s.Matrix) -> Written:
    cells = [arrays.collapsed(context.array(entry)) for entry in syntax.entries]
    check_not_nested(entry for entry, cell in zip(syntax.entries, cells, strict=True) if cell.layout == "r")
    return Written(syntax, cells)


def check_not_nested(entries: Iterable[s.Node]) -> None:
    """A list is a column, but most readers take each inner one of `[[a, b], [c, d]]` for a row."""
    for entry in entries:
        if (
            isinstance(entry, s.Brackets)
            and len(entry.parts) > 1
            and not entry.breaks
            and not has_a_run(entry)
        ):
            row = s.Matrix(entry.place, entry.parts, len(entry.parts))
            raise TwoReadingsError(Form.LIST, entry.place, written(row), f"{written(entry)}^T")


def matrix(context: Context, syntax: s.Matrix) -> Array:
    return with_cells(context, syntax).array(context)


def of_numbers(context: Context, syntax: s.Matrix, entries: list[t.Expr]) -> Array:
    """Two whole numbers, one above the other, print as a binomial coefficient does."""
    if (len(entries), syntax.columns) == (2, 1) and entries[0].free and all(map(t.is_integer, entries)):
        binomial = s.Function(syntax.place, "binom", syntax.entries)
        if answer := context.conventions.answer(TwoRows):
            context.trace.note(Form.BINOMIAL, answer.value)
            return context.array(binomial)
        column = f"({listed(syntax.entries)})^T"
        context.trace.doubt(Form.BINOMIAL, syntax.place, column, written(binomial))
    return arrays.written_out(entries, syntax.columns)


def written_matrix(syntax: s.Node) -> s.Matrix | None:
    return found if isinstance(found := s.bare(syntax), s.Matrix) else None


def like(context: Context, syntax: s.Node, other: Array | None) -> Array:
    """The value of a term, or a side of an equation. A block matrix may take its bands from the other."""
    found = written_matrix(s.unsigned(syntax))
    if not found or not other or not other.blocks:
        return context.array(syntax)
    array = with_cells(context, found).array(context, blocks.bands(other, "r"), blocks.bands(other, "c"))
    return array.map(t.Expr.__neg__) if isinstance(syntax, s.Negated) else array


def with_matrices(context: Context, parts: Sequence[s.Node], values: Sequence[Array | None]) -> list[Array]:
    """The factors of a product. Those that are written out take bands from the left, and then the right."""
    found = [None, *values, None]
    waiting = {
        at: with_cells(context, each) for at, part in enumerate(parts, 1) if (each := written_matrix(part))
    }

    def settle(at: int) -> None:
        left, right = found[at - 1], found[at + 1]
        found[at] = waiting[at].array(
            context, blocks.bands(left, "c") if left else (), blocks.bands(right, "r") if right else ()
        )

    for at in waiting:
        with suppress(NotationError):
            settle(at)
    for at in reversed(waiting):
        settle(at)
    return [each for each in found if each]


def is_a_list(syntax: s.Brackets) -> bool:
    return not syntax.bars and (len(syntax.parts) > 1 or has_a_run(syntax))


def has_a_run(syntax: s.Brackets) -> bool:
    """Whether it had dots, which have become a row."""
    return any(isinstance(part, s.Big) and part.operator == "row" for part in syntax.parts)


def bracketed(context: Context, syntax: s.Brackets) -> Array:
    """A list is a column or a row, as the block needs. With dots, or of columns, it is first a row."""
    if len(syntax.parts) > 1 and is_listed(syntax):
        return conditions.listed(context, syntax)
    if len(syntax.parts) > 1 and (syntax.bars or syntax.opener not in "(["):
        raise ShapeError(f"expected 1 expression in these brackets, not {len(syntax.parts)}")
    if not is_a_list(syntax):
        return context.array(syntax.parts[0])
    if syntax.breaks and len(syntax.parts) > 1:
        return in_rows(context, syntax)
    cells = [*map(context.array, syntax.parts)]
    check_not_nested(syntax.parts)
    if has_a_run(syntax):
        row = recounted(context, blocks.written([cells]), Origin.ZERO, -1)
        is_turned = row.layout == "c" and context.conventions.answer(Listed) == Listed.COLUMN
        return linear_algebra.transpose(row) if is_turned else row
    check_not_a_product(context, syntax, cells)
    answer = context.conventions.answer(Listed)
    are_alike = all(cell.layout and cell.axes == cells[0].axes for cell in cells)  # the columns of a matrix
    is_a_row = any("c" in cell.layout for cell in cells) or (answer == Listed.ROW if answer else are_alike)
    found = blocks.written([cells] if is_a_row else [[cell] for cell in cells])
    context.trace.note(Form.LIST, f"{written(syntax)} is {found}")
    return found


def transposed(context: Context, syntax: s.Brackets) -> Array:
    """`(1, x^T)^T` is a column, and many leave out the inner transpose."""
    cells = [arrays.collapsed(context.array(part)) for part in syntax.parts]
    check_not_nested(syntax.parts)
    is_one_list = len(syntax.breaks) == len(cells) - 1 and not any(cell.layout for cell in cells)
    if syntax.breaks and len(cells) > 1 and not is_one_list:
        return linear_algebra.transpose(in_rows(context, syntax))
    if {cell.layout for cell in cells} == {"", "r"} and arrays.ZERO not in cells:
        return blocks.written([[cell] for cell in cells])
    row = blocks.written([cells])
    return linear_algebra.transpose(recounted(context, row, Origin.ZERO, -1) if has_a_run(syntax) else row)


def recounted(context: Context, array: Array, origin: Origin, side: int) -> Array:
    """A list with dots shows no origin, so it may take the one that the block needs."""
    first, other = (t.ONE, t.ZERO) if origin == Origin.ONE else (t.ZERO, t.ONE)
    if array.axes[side][0] != other or context.conventions.answer(Origin) != origin:
        return array
    context.trace.note(Form.DOTS, origin.value)
    return blocks.counted_from(first, array, side)


def in_rows(context: Context, syntax: s.Brackets) -> Array:
    """A semicolon ends a row, as in `[a, b; c, d]`."""
    widths = {stop - start for start, stop in pairwise([0, *syntax.breaks, len(syntax.parts)])}
    if len(widths) > 1:
        raise ShapeError("the rows of a matrix must all have one length")
    return matrix(context, s.Matrix(syntax.place, syntax.parts, *widths))


def check_not_a_product(context: Context, syntax: s.Brackets, cells: list[Array]) -> None:
    """`(u, v)` may be an inner product, `[A, B]` a commutator, and `(m, n)` a greatest common divisor."""
    if len(cells) != 2:
        return
    one, other = (arrays.fit(*pair) for pair in (cells, cells[::-1]))
    stacked, inner = s.Matrix(syntax.place, syntax.parts, 1), s.Function(syntax.place, "inner", syntax.parts)
    is_a_pair = one.layout and one.axes == other.axes
    if is_a_pair and arrays.ZERO not in cells and (syntax.opener == "(" or one.is_square):
        raise TwoReadingsError(Form.LIST, syntax.place, written(stacked), written(inner))
    if is_a_pair or all(cell.entry.free and t.is_integer(cell.entry) for cell in cells):
        context.trace.doubt(Form.LIST, syntax.place, written(stacked), written(inner))
