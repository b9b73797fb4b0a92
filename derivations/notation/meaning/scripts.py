"""The meaning of the indices below and above a name: entries, rows, and members of a family."""

from contextlib import suppress

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError, linear_algebra, pick
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Listed
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import listed, plain, subscript, written


def variable(context: Context, syntax: s.Variable) -> Array:
    if syntax.rival and has_a_value(context, syntax.rival):
        other = syntax.rival
        rewriting = f"({plain(other.base)}){subscript(other.below)}" if isinstance(other, s.Entry) else None
        raise TwoReadingsError(Form.LABEL, syntax.place, rewriting or written(other), "another name")
    return context.value(syntax.name).array


def has_a_value(context: Context, syntax: s.Node) -> bool:
    """Whether it is well formed, with no index below its range as that of u_0 is in a column from 1."""
    with suppress(NotationError):
        entry = context.array(syntax).entry.body
        return not (isinstance(entry, t.Within) and (entry.index, entry.low) == (t.ZERO, t.ONE))
    return False


def entry(context: Context, syntax: s.Entry) -> Array | t.Expr:
    if isinstance(syntax.base, s.Constant) and not syntax.above and (found := sized(context, syntax)):
        return found
    array = context.family(s.bare(syntax.base))
    if not syntax.above:
        return subscripted(context, by_its_lower_index(context, syntax.base, array), syntax)
    if "^" in array.layout:
        member = pick(array, indices(context, syntax.above, array.layout.count("^")))
        return subscripted(context, member, syntax)
    base, exponent = subscripted(context, array, syntax), s.bare(syntax.above[0])
    if len(syntax.above) > 1 or base.layout or looks_like_an_index(context, exponent):
        name, above = written(syntax.base), listed(syntax.above)
        family = rf"let {name}^{{(t)}} \in ... for t \in ..."
        raise TwoReadingsError(
            Form.ITERATE, syntax.place, f"{name}{subscript(syntax.below)}^{{{above}}}", family
        )
    context.trace.note(Form.ITERATE, f"{written(syntax)} is a power")
    return t.Power(base.scalar, context.number(exponent))


def by_its_lower_index(context: Context, name: s.Node, array: Array) -> Array:
    """Of numbers that were declared as x_i^{(j)}, x_i is a column over j."""
    if array.layout != "^r" or not isinstance(name, s.Variable) or not context.value(name.name).indices.below:
        return array
    return arrays.build("_r", array.axes[::-1], lambda i, j: array.entry(j, i))


def looks_like_an_index(context: Context, syntax: s.Node) -> bool:
    """A whole number as it might count the steps of a method: 2, t or t + 1, but not 1 - y."""
    first, *others = syntax.terms if isinstance(syntax, s.Terms) else (syntax,)
    is_plain = isinstance(first, s.Variable | s.Entry) or not any(isinstance(o, s.Negated) for o in others)
    return is_plain and not isinstance(first, s.Negated) and t.is_integer(context.number(syntax))


def sized(context: Context, syntax: s.Entry) -> Array | t.Expr | None:
    r"""Kronecker's delta, or a constant array whose subscript is its size."""
    assert isinstance(syntax.base, s.Constant)
    name, below = syntax.base.name, syntax.below
    if name == "delta" or (name == "identity" and are_indices(context, below)):
        return t.Delta(*indices(context, below, 2))
    if name in ("identity", "ones", "zeros") and (axes := shape_in(context, below)):
        if name == "identity" and axes[0] != axes[1]:
            raise ShapeError("an identity matrix is square")
        value = t.ONE if name == "ones" else t.ZERO
        return (
            arrays.identity(axes[0])
            if name == "identity"
            else arrays.squeezed(arrays.build("rc", axes, lambda *_: value))
        )
    if name in ("e", "pi") or len(below) > 1 or len(s.side_by_side(below[0])) > 1:
        return None
    axis = t.ONE, arrays.tidy_size(context.integer(below[0]))
    if name == "identity":
        return arrays.identity(axis)
    return arrays.build("r", (axis,), lambda _: t.ONE if name == "ones" else t.ZERO)


def are_indices(context: Context, below: tuple[s.Node, ...]) -> bool:
    """Whether they are two letters that run over ranges, as those of I_{jk} do, and are no sizes."""
    pieces = s.side_by_side(below[0]) if len(below) == 1 else below
    names = [each.name for each in pieces if isinstance(each, s.Variable)]
    values = map(context.value, names)
    return len(pieces) == len(names) == 2 and all(each.span or each.is_bound for each in values)


def shape_in(context: Context, below: tuple[s.Node, ...]) -> tuple[t.Axis, ...]:
    r"""The axes that a subscript `m \times n` gives."""
    match below:
        case (s.Brackets(_, parts),):
            return shape_in(context, parts)
        case (s.Factors(_, sizes, ("", r"\times")),):
            return tuple((t.ONE, arrays.tidy_size(context.integer(size))) for size in sizes)
    return ()


def subscripted(context: Context, array: Array, syntax: s.Entry) -> Array:
    below = syntax.below
    if not below:
        return array
    if (array.layout == "rc" or not isinstance(syntax.base, s.Variable)) and (
        axes := shape_in(context, below)
    ):
        return of_shape(array, arrays.variable("", "rc", axes))
    if not array.layout or (array.layout.startswith("^") and array.layout != "^"):
        raise ShapeError(f"a subscript does not fit {array}")
    if any(isinstance(each, s.Constant) and each.name in ("colon", "dot") for each in below):
        return row_or_column(context, array, syntax)
    check_is_an_index(array, syntax)
    doubt_entry_zero(context, syntax)
    members, everything = array.layout.count("_"), len(array.layout)
    if array.layout.endswith(arrays.SET):
        return pick(array, indices(context, below, members))
    pieces = s.run_of(below[0]) if len(below) == 1 else below
    if members == len(below) == 1 and len(pieces) == everything and could_be_one_index(pieces):
        if any(piece == s.Number(piece.place, "0") for piece in pieces):
            return pick(array, [context.integer(below[0])])
        name = written(syntax.base)
        rewritings = name + subscript(pieces), f"{name}_{{({written(below[0])})}}"
        raise TwoReadingsError(Form.INDEX_RUN, syntax.place, *rewritings)
    is_member = members and (len(pieces) <= members or (len(below) == 1 and could_be_one_index(pieces)))
    return pick(array, indices(context, below, members if is_member else everything))


def of_shape(array: Array, said: Array) -> Array:
    """An array with its shape written under it, which must be right."""
    model = said if array.layout == "rc" else arrays.squeezed(said)
    fitted = arrays.fit(array, model)
    if (fitted.layout, fitted.axes) != (model.layout, model.axes):
        raise ShapeError(f"this is {array}, and its subscript says {said}")
    return fitted


def row_or_column(context: Context, array: Array, syntax: s.Entry) -> Array:
    r"""X_{i,:} is a row and X_{:,j} a column. To a statistician, a dot there stands for a total."""
    if array.layout != "rc" or len(syntax.below) != 2:
        raise ShapeError(f"only a matrix has rows and columns, not {array}")
    is_a_column = isinstance(syntax.below[0], s.Constant)
    index, mark = syntax.below[:: -1 if is_a_column else 1]
    if mark == s.Constant(mark.place, "dot"):
        context.trace.doubt(Form.SLICE, syntax.place, "X_{i,:}", r"\sum_j X_{ij}")
    row = pick(linear_algebra.transpose(array) if is_a_column else array, [context.integer(index)])
    is_turned = is_a_column or context.conventions.answer(Listed) == Listed.COLUMN
    return linear_algebra.transpose(row) if is_turned else row


def check_is_an_index(array: Array, syntax: s.Entry) -> None:
    """x_{(i)} is the i-th smallest to a statistician, and x_{-i} is all of x but one entry."""
    match syntax.below:
        case (s.Brackets(_, (inside,)),) if len(s.run_of(inside)) == 1:
            raise ShapeError("an order statistic is out of the checker's reach: an index needs no brackets")
        case (s.Negated(),) if array.axes[0][0] in (t.ZERO, t.ONE):
            raise ShapeError("all but one entry is out of the checker's reach, and no index here is negative")


def doubt_entry_zero(context: Context, syntax: s.Entry) -> None:
    """A running index does not reach a w_0 that was introduced apart from w."""
    if isinstance(syntax.base, s.Variable) and (apart := f"{syntax.base.name}_0") in context.scope:
        rewritings = rf"let {syntax.base.name} \in \mathbb{{R}}^{{0..d}}", f"{apart} + ..."
        context.trace.doubt(Form.LABEL, syntax.place, *rewritings, is_about_a_gap=True)


def could_be_one_index(pieces: tuple[s.Node, ...]) -> bool:
    """As 12 and 2j could. Nobody writes a product as ij or 1j in a subscript."""
    first = pieces[0]
    is_numeral = all(isinstance(piece, s.Number) for piece in pieces)
    return len(pieces) == 1 or is_numeral or (isinstance(first, s.Number) and first.digits != "1")


def indices(context: Context, written: tuple[s.Node, ...], count: int) -> list[t.Expr]:
    if len(written) == 1 and (count > 1 or not could_be_one_index(s.run_of(written[0]))):
        written = s.run_of(written[0])
    if len(written) != count:
        raise ShapeError(f"expected {count} {'index' if count == 1 else 'indices'} here, not {len(written)}")
    return [context.integer(index) for index in written]
