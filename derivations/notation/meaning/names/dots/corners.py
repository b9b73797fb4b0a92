"""Reads a matrix with dots in it: by the pattern of its rows, or else by its corners. Or by a typical entry.

A covariance, diagonal or triangular matrix has one pattern on its diagonal, one above it and one below. The
corners give all three, and every other entry that is written must then follow its own.
"""

from dataclasses import replace

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names import dots
from derivations.notation.meaning.names.dots.patterns import plus, put_in, shared
from derivations.notation.meaning.names.known import Known, mentions, pieces
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


def listing(known: Known, syntax: s.Listing) -> s.Node:
    if found := of_any_size(known, syntax):
        return found
    try:
        parts = dots.in_blocks(known, syntax.items, syntax.direction)
    except NotationError:
        if found := by_corners(known, syntax):
            return found
        raise
    if not any(isinstance(each, s.Dots) for each in syntax.items):
        raise NotationError("dots across the rows of a matrix need dots down it too", syntax.place)
    return s.Matrix(syntax.place, parts, len(parts) if syntax.direction == "row" else 1)


def of_any_size(known: Known, syntax: s.Listing) -> s.Node | None:
    """One number down the diagonal, with zeros round it, is a multiple of `I`."""
    place, zero = syntax.place, s.Number(syntax.place, "0")
    cells = written_cells(syntax)
    diagonal = [cell for (down, across), cell in cells.items() if down == across]
    others = {cell for (down, across), cell in cells.items() if down != across}
    if (
        len(diagonal) > 1
        and len({*diagonal}) == 1
        and others == {zero}
        and dots.is_a_number(known, diagonal[0])
    ):
        return s.Brackets(place, (s.product([known(diagonal[0]), s.Constant(place, "identity")]),))
    return None


def by_corners(known: Known, syntax: s.Listing) -> s.Node | None:
    cells = {at: dots.with_commas(known, known(cell)) for at, cell in written_cells(syntax).items()}
    place, last = syntax.place, len(syntax.items) - 1
    if not cells.keys() >= {(0, 0), (0, last), (last, 0), (last, last)}:
        return None
    i = dots.new_index(known, [*cells.values()])
    j = dots.new_index(known, [*cells.values(), s.Variable(place, i)])
    diagonal, one = shared(cells[0, 0], cells[last, last], i), s.Number(place, "1")
    if not diagonal or diagonal.first != one or not isinstance(size := diagonal.last, s.Variable):
        return None
    row, column = s.Variable(place, i), s.Variable(place, j)
    upper = typical(cells[0, last], {one: row, size: column})
    lower = typical(cells[last, 0], {size: row, one: column})
    if not upper or not lower:
        return None
    if any(mentions(each, size.name) for each in (upper, lower)) and not mentions(diagonal.term, size.name):
        return None  # as in a corner r^{n - 1}, which is no constant
    gaps = [at for at in range(last) if (at, at) not in cells]

    def index(at: int) -> s.Node:
        """Where the dots pass there is none, so only a constant can stand there."""
        if at < gaps[0]:
            return s.Number(place, str(at + 1))
        return plus(size, at - last) if at > gaps[-1] else s.Dots(place)

    for (down, across), cell in cells.items():
        pattern = diagonal.term if down == across else upper if down < across else lower
        if put_in(pattern, {i: index(down), j: index(across)}) != cell:
            return None
    on, above = (s.Relation(place, (row, column), (sign,)) for sign in "=<")
    entry = s.Cases(place, (diagonal.term, upper), (on,))
    if upper != lower:
        entry = replace(entry, values=(*entry.values, lower), conditions=(on, above))
    known.trace.note(Form.DOTS, f"the dots stand for the entries {written(entry)}")
    rows = s.Big(place, "column", (i,), one, size, None, s.Big(place, "row", (j,), one, size, None, entry))
    return s.Brackets(place, (rows,))


def written_cells(syntax: s.Listing) -> dict[tuple[int, int], s.Node]:
    """By row and column, if the matrix is written square, with dots on its diagonal."""
    cells: dict[tuple[int, int], s.Node] = {}
    for down, row in enumerate(syntax.items):
        items = row.items if isinstance(row, s.Listing) else row.entries if isinstance(row, s.Matrix) else ()
        if len(items) != len(syntax.items) and not isinstance(row, s.Dots):
            return {}
        cells |= {(down, across): cell for across, cell in enumerate(items) if not isinstance(cell, s.Dots)}
    return {} if all((at, at) in cells for at in range(len(syntax.items))) else cells


def typical(corner: s.Node, indices: dict[s.Node, s.Node]) -> s.Node | None:
    """The entry with these indices in its subscripts. It must hold each as often, or one is no index."""
    met: list[s.Node] = []

    def in_script(syntax: s.Node) -> s.Node:
        if syntax not in indices:
            return general(syntax)
        met.append(syntax)
        return indices[syntax]

    def general(syntax: s.Node) -> s.Node:
        if isinstance(syntax, s.Entry):
            below, above = (tuple(map(in_script, each)) for each in (syntax.below, syntax.above))
            return s.Entry(syntax.place, general(syntax.base), below, above)
        return s.rebuilt(syntax, general)

    found = general(corner)
    return found if len({met.count(each) for each in indices}) == 1 else None


def by_its_entry(known: Known, syntax: s.Entry) -> s.Node | None:
    r"""(x_i^T x_j)_{i,j} is the matrix of those entries, and so is (x_i^T x_j)_{m \times n}.

    If i and j have values already, only a matrix environment makes it more than an entry.
    """
    place, base = syntax.place, s.bare(syntax.base)
    entry = base.entries[0] if isinstance(base, s.Matrix) and len(base.entries) == 1 else base
    limits: list[tuple[s.Node | None, s.Node | None]] = [(None, None)] * 2
    match pieces(syntax.below):
        case [s.Name(_, i, (), None), s.Name(_, j, (), None)] if i != j:
            pass
        case [s.Factors(_, sizes, ("", r"\times"))] if "i" not in known and "j" not in known:
            i, j, limits = "i", "j", [(s.Number(place, "1"), size) for size in sizes]
        case _:
            return None
    if not {s.Name(place, i), s.Name(place, j)} <= {*s.walk(entry)}:
        return None
    is_taken = i in known or j in known
    if is_taken and (entry is base or not (known.is_index(i) and known.is_index(j))):
        return None
    across = s.Big(place, "row", (j,), *limits[1], None, entry)
    matrix = s.Big(place, "column", (i,), *limits[0], None, across)
    return s.Brackets(place, (known(matrix),))
