"""The meaning of powers, inverses and transposes."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise, product

from derivations.notation import tree as t
from derivations.notation.meaning import arrays, broadcasting, functions, listings
from derivations.notation.meaning.arrays import Array, ShapeError, linear_algebra, scalar
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.names.dots.patterns import distance
from derivations.notation.meaning.scope import Value
from derivations.notation.meaning.scripts import looks_like_an_index
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import atom, plain, subscript, tight, written

HALVES = (t.Number(Fraction(1, 2)), t.ONE / 2)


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


def doubt_zero_term(context: Context, factors: Sequence[s.Node], values: Sequence[Array]) -> None:
    """Books take 0 log 0 to be 0, and so they do k a^{k - 1} at k = 0, even where a is 0 too."""
    for zero, factor in pairwise(factors):
        if is_log_of_zero(factor) and zero == s.Number(zero.place, "0"):
            context.trace.doubt(Form.ZERO_TERM, zero.place, "0", r"assume p > 0", is_about_a_gap=True)
    counts = [each for each, value in zip(factors, values, strict=True) if t.is_integer(value.entry)]
    for count, factor in product(counts, factors):
        if isinstance(factor, s.Power) and distance(factor.exponent, count) == 1 and s.variables_in(count):
            rewritings = rf"{plain(count)} \in 1..n", rf"assume {plain(factor.base)} \ne 0"
            context.trace.doubt(Form.ZERO_TERM, factor.place, *rewritings, is_about_a_gap=True)


def is_log_of_zero(syntax: s.Node) -> bool:
    return isinstance(syntax, s.Function) and syntax.name == "log" and plain(syntax.arguments[0]) == "0"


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
