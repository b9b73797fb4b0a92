"""Resolved syntax to arrays of tree nodes: shapes are checked, and definitions are unfolded."""

from fractions import Fraction
from itertools import pairwise
from typing import assert_never

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import (
    arrays,
    calls,
    conditions,
    derivatives,
    functions,
    linear_algebra,
    scripts,
    sums,
)
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.names.known import core
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import is_listed
from derivations.notation.syntax.writer import listed, tight, written


def lower(context: Context, syntax: s.Node) -> Array | t.Expr:
    match syntax:
        case s.Number(_, digits):
            value = Fraction(digits)
            return t.Number(value.numerator if value.denominator == 1 else value)
        case s.Variable():
            return scripts.variable(context, syntax)
        case s.Constant():
            return constant(syntax)
        case s.Brackets():
            return bracketed(context, syntax)
        case s.Matrix():
            return matrix(context, syntax)
        case s.Entry():
            return scripts.entry(context, syntax)
        case s.Power():
            return scripts.power(context, syntax)
        case s.Transposed():
            return scripts.transposed(context, syntax)
        case s.Terms():
            return added(context, syntax)
        case s.Negated(_, body):
            array = context.array(body)
            return array if array == arrays.ZERO else array.map(t.Expr.__neg__)
        case s.Factors():
            return multiplied(context, syntax)
        case s.Fraction(_, top, bottom):
            divisor = context.number(bottom)
            return context.array(top).map(lambda entry: entry / divisor)
        case s.Root(_, body, degree):
            return functions.each_entry(context, "sqrt", body, lambda entry: t.Root(entry, degree))
        case s.Factorial(_, body):
            return t.Factorial(context.integer(body))
        case s.Function():
            return functions.function(context, syntax)
        case s.Bars():
            return functions.bars(context, syntax)
        case s.Norm(_, body, which):
            return functions.norm(context.array(body), which)
        case s.Indicator(_, condition):
            return conditions.truth(context, condition)
        case s.Cases():
            return conditions.cases(context, syntax)
        case s.Call():
            return derivatives.slope(context, syntax) if syntax.slopes else calls.call(context, syntax)
        case s.Derivative():
            return derivatives.derivative(context, syntax)
        case s.Big():
            return sums.big(context, syntax)
        case s.Integral():
            return sums.integral(context, syntax)
        case s.Span():
            return conditions.span(context, syntax)
        case s.Relation() | s.Member() | s.Junction():
            raise ShapeError(
                rf"a relation is not a number: for 0 or 1, write `\mathbb{{1}}[{written(syntax)}]`"
            )
        case s.Passed():
            raise ShapeError(f"write `{syntax.text}` with its arguments")
        case s.Dots():
            raise ShapeError(r"dots stand only in a sum or a product, as in `u_1 + \cdots + u_d`")
        case s.Name() | s.Group() | s.Gradient() | s.Listing() | s.Drawn():
            raise AssertionError("the names are resolved first")
        case _:
            assert_never(syntax)


def constant(syntax: s.Constant) -> Array | t.Expr:
    match syntax.name:
        case "e":
            return t.Exp(t.ONE)
        case "pi":
            return t.Pi()
        case "zeros":
            return arrays.ZERO
        case "ones":
            return arrays.build("r", (arrays.UNSIZED,), lambda _: t.ONE)
        case "identity":
            return arrays.identity()
        case "delta":
            raise ShapeError(r"Kronecker's delta takes two indices, as in `\delta_{ij}`; or declare `\delta`")


def bracketed(context: Context, syntax: s.Brackets) -> Array:
    if len(syntax.parts) > 1 and is_listed(syntax):
        return conditions.listed(context, syntax)
    if len(syntax.parts) > 1:
        raise ShapeError(f"expected 1 expression in these brackets, not {len(syntax.parts)}")
    return context.array(syntax.parts[0])


def matrix(context: Context, syntax: s.Matrix) -> Array:
    """Two whole numbers, one above the other, print as a binomial coefficient does."""
    entries = [context.number(entry) for entry in syntax.entries]
    if (len(entries), syntax.columns) == (2, 1) and entries[0].free and all(map(t.is_integer, entries)):
        binomial = s.Function(syntax.place, "binom", syntax.entries)
        column = f"({listed(syntax.entries)})^T"
        context.trace.doubt(Form.BINOMIAL, syntax.place, column, written(binomial))
    return arrays.written_out(entries, syntax.columns)


def added(context: Context, syntax: s.Terms) -> Array:
    """Only a plain number is added to each entry: beside a column, a name is more often a slip."""
    terms = [context.array(term) for term in syntax.terms]
    spread = arrays.spread(terms, lambda number: not number.free and number != t.ZERO)
    if spread != terms:
        context.trace.note(Form.ENTRYWISE, f"in {written(syntax)}, the number goes with each entry")
    return arrays.entrywise(spread, "add", lambda *entries: t.Add(entries))


def multiplied(context: Context, syntax: s.Factors) -> Array:
    factors = [context.array(factor) for factor in syntax.factors]
    for factor, sign, part in zip(factors, syntax.signs, syntax.factors, strict=True):
        if sign == "/" and arrays.collapsed(factor).layout:
            raise NotationError(f"expected a number here, not {factor}", part.place)
    check_means(syntax, factors)
    if linear_algebra.dotted(factors, syntax.signs):
        context.trace.note(Form.DOT, f"{written(syntax)} is an inner product")
    try:
        return linear_algebra.product(factors, syntax.signs)
    except linear_algebra.OrderMattersError:
        cut = syntax.signs.index(linear_algebra.HADAMARD)
        texts = [*map(tight, syntax.factors)]
        left, right = texts[:cut], texts[cut:]
        apart = rf"({' '.join(left)}) \odot ({' '.join(right)})"
        close = " ".join([*left[:-1], rf"({left[-1]} \odot {right[0]})", *right[1:]])
        raise TwoReadingsError(Form.HADAMARD, syntax.place, apart, close) from None


def check_means(syntax: s.Factors, factors: list[Array]) -> None:
    r"""A mean may run on over a random factor, in `\mathbb{E} X \cdot Y` and `\mathbb{E}[X][Y]^T`."""
    for at, (mean, following) in enumerate(pairwise(syntax.factors), 1):
        if not isinstance(mean, s.Function) or mean.name != "E":
            continue
        is_paired = isinstance(brackets := core(following), s.Brackets) and brackets.opener != "("
        if (mean.is_bare or is_paired) and any(factor.is_random for factor in factors[at:]):
            rest = s.product([*mean.arguments, *syntax.factors[at:]], ["", *syntax.signs[at:]])
            long = written(s.Function(mean.place, "E", (rest,)))
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, mean.place, written(syntax), long)
