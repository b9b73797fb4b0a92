"""The meaning of what stands below and above: entries, members of a family, powers and transposes."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays, broadcasting, functions, listings
from derivations.notation.meaning.arrays import Array, ShapeError, linear_algebra, pick, scalar
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Listed
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import atom, listed, plain, subscript, tight, written

HALVES = (t.Number(Fraction(1, 2)), t.ONE / 2)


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


def power(context: Context, syntax: s.Power) -> Array | t.Expr:
    if isinstance(syntax.base, s.Constant) and syntax.base.name == "e":
        return functions.each_entry(context, "exp", syntax.exponent, t.Exp)
    check_not_a_derivative(context, syntax)
    if isinstance(norm := s.bare(syntax.base), s.Norm):
        exponent = context.number(syntax.exponent)
        if norm.order == syntax.exponent:
            return functions.sum_of_powers(functions.as_an_array(context, norm.body), exponent)
        return power_of_number(functions.norm(context, norm, exponent == t.Number(2)), exponent)
    array, exponent = context.array(syntax.base), context.number(syntax.exponent)
    inverts = exponent in (t.Number(-1), -t.ONE)
    if not array.layout:
        if inverts:
            check_not_an_entry(context, syntax.base, syntax)
        elif exponent != t.Number(2):
            doubt_power_of_entry(context, syntax)
        return power_of_number(array.scalar, exponent)
    if array.layout != "rc" or (not array.is_square and array.is_sized):
        check_not_an_entry(context, syntax.base, syntax)
        return broadcasting.power(context, syntax, array, exponent)
    if inverts:
        return linear_algebra.inverse(array)
    match s.bare(syntax.exponent):
        case s.Negated(_, s.Number() as times):
            return linear_algebra.inverse(context.array(replace(syntax, exponent=times)))
    if not isinstance(exponent, t.Number) or exponent.value not in range(1, 9):
        return power_of_diagonal(array, exponent)
    check_not_by_entry(context, syntax)
    linear_algebra.square(array)
    return reduce(linear_algebra.multiply, [array] * int(exponent.value))


def power_of_diagonal(matrix: Array, exponent: t.Expr) -> Array:
    matrix.ranges()
    match matrix.entry:
        case t.Lambda(names, t.Mul((t.Delta(t.Symbol(i), t.Symbol(j)), _))) if (i, j) == names:
            return arrays.build(
                "rc", matrix.axes, lambda i, j: t.Delta(i, j) * power_of_number(matrix.entry(i, i), exponent)
            )
    raise ShapeError(
        "a power of a matrix is a number from 1 to 8, or from -8 to -1, unless it is of a "
        r"`\operatorname{diag}`. A root may be declared as a name, as in `let A^{1/2} \in ...`"
    )


def check_not_by_entry(context: Context, syntax: s.Power) -> None:
    """A power of what was made entry by entry may be taken so too, though the matrix is square."""
    base, factor = s.bare(syntax.base), written(syntax.base)
    rewritings = f"{factor} {factor}", rf"{factor} \odot {factor}"
    if isinstance(syntax.base, s.Function) and syntax.base.name in functions.ACTIVATIONS:
        raise TwoReadingsError(Form.DOT, syntax.place, *rewritings)
    if functions.is_an_activation(context.scope, base) and (
        not isinstance(base, s.Call)
        or any(not isinstance(each, s.Passed) and context.family(each).is_square for each in base.arguments)
    ):
        context.trace.doubt(Form.DOT, syntax.place, *rewritings)


def check_not_a_derivative(context: Context, syntax: s.Power) -> None:
    """The n of (f g)^{(n)} counts derivatives, but the n - k of (1 - p)^{(n - k)} is a power."""
    exponent = s.bare(syntax.exponent)
    is_bracketed = exponent is not syntax.exponent and bool(s.variables_in(syntax.base))
    if not is_bracketed or not looks_like_an_index(context, exponent):
        return
    rewritings = written(syntax), rf"\frac{{d^2}}{{d x^2}} {tight(syntax.base)}"
    if isinstance(exponent, s.Number | s.Variable):
        raise TwoReadingsError(Form.ITERATE, syntax.place, *rewritings)
    if any(isinstance(each, s.Call | s.Function) for each in s.walk(syntax.base)):
        context.trace.doubt(Form.ITERATE, syntax.place, *rewritings)


def power_of_number(base: t.Expr, exponent: t.Expr) -> t.Expr:
    """A half is a square root, which 0 has too."""
    if base == t.Exp(t.ONE):
        return t.Exp(exponent)
    return t.Root(base) if exponent in HALVES else t.Power(base, exponent)


def check_not_an_entry(context: Context, base: s.Node, whole: s.Power | s.Transposed) -> None:
    """Over the subscripts of a matrix, an inverse or a transpose could be the matrix's."""
    if not isinstance(base, s.Entry) or isinstance(base.base, s.Constant):
        return
    if context.family(base.base).layout.endswith("rc"):
        script = written(whole).removeprefix(atom(base))
        first = f"({tight(base.base)}{script}){subscript(base.below)}"
        raise TwoReadingsError(Form.SCRIPTED_ENTRY, whole.place, first, f"({written(base)}){script}")


def doubt_power_of_entry(context: Context, syntax: s.Power) -> None:
    """Most books mean the entry's square by A^2_{ij}, but some mean an entry of A^m by A^m_{ij}."""
    entry, whole = syntax.base, s.whole(syntax.base)
    if isinstance(entry, s.Entry) and not isinstance(whole, s.Constant) and context.family(whole).is_square:
        of_the_matrix = replace(entry, base=replace(syntax, base=entry.base))
        of_the_entry = f"({written(entry)})^{{{plain(syntax.exponent)}}}"
        if isinstance(syntax.exponent, s.Negated):
            raise TwoReadingsError(Form.SCRIPTED_ENTRY, syntax.place, of_the_entry, written(of_the_matrix))
        context.trace.doubt(Form.SCRIPTED_ENTRY, syntax.place, of_the_entry, written(of_the_matrix))


def transposed(context: Context, syntax: s.Transposed) -> Array | t.Expr:
    base = syntax.base
    if isinstance(base, s.Brackets) and listings.is_a_list(base) and not syntax.inverts:
        return listings.transposed(context, base)
    array, named_t = context.array(base), context.scope.get("T")
    has_t = syntax.is_letter and isinstance(named_t, Value) and not named_t.array.layout
    sign = "-" * syntax.inverts
    rewritings = rf"{atom(base)}^{{{sign}\top}}", rf"{atom(base)}^{{{sign}1 \cdot T}}"
    if array.layout:
        if has_t and array.is_square:
            raise TwoReadingsError(Form.TRANSPOSE, syntax.place, *rewritings)
        return linear_algebra.transpose(linear_algebra.inverse(array) if syntax.inverts else array)
    check_not_an_entry(context, base, syntax)
    could_be_transposed = not syntax.inverts and stands_for_an_array(context, base)
    if has_t and not could_be_transposed:
        context.trace.note(Form.TRANSPOSE, f"{written(syntax)} is a power")
        exponent = s.Variable(syntax.place, "T")
        return power(
            context, s.Power(syntax.place, base, s.Negated(base.place, exponent) if sign else exponent)
        )
    if has_t:
        raise TwoReadingsError(Form.TRANSPOSE, syntax.place, *rewritings)
    is_a_function = named_t and not isinstance(named_t, Value)
    if syntax.inverts or (syntax.is_letter and not could_be_transposed and not is_a_function):
        raise ShapeError(r"a number has no transpose: for a power, add `let T \in \mathbb{N}`")
    return scalar(functions.as_an_array(context, base).scalar)


def stands_for_an_array(context: Context, syntax: s.Node) -> bool:
    """Whether a number is one that people transpose: u^T v, or a parameter that may be a column too."""
    match s.bare(syntax):
        case s.Variable(_, name):
            return context.value(name).symbol in context.passed and "T" not in context.scope
        case s.Constant(_, name):
            return name == "zeros"
        case s.Factors() | s.Terms() as inside:
            return any(isinstance(each, s.Transposed) for each in s.walk(inside))
    return False
