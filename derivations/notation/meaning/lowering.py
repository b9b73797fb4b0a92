"""Resolved syntax to arrays of tree nodes: shapes are checked, and definitions are unfolded."""

from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import assert_never

from derivations.notation import tree as t
from derivations.notation.meaning import (
    arrays,
    broadcasting,
    conditions,
    derivatives,
    functions,
    integrals,
    listings,
    powers,
    scripts,
    sums,
)
from derivations.notation.meaning.arrays import Array, ShapeError, blocks, linear_algebra
from derivations.notation.meaning.calls.ladder import call
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Origin, Zeros
from derivations.notation.meaning.derivatives.points import evaluated
from derivations.notation.meaning.derivatives.slopes import slope
from derivations.notation.meaning.names.known import core
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import tight, written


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
            return listings.bracketed(context, syntax)
        case s.Matrix():
            return listings.matrix(context, syntax)
        case s.Entry():
            return scripts.entry(context, syntax)
        case s.Power():
            return powers.power(context, syntax)
        case s.Transposed():
            return powers.transposed(context, syntax)
        case s.Terms():
            return added(context, syntax)
        case s.Negated(_, body):
            array = context.array(body)
            return array if array == arrays.ZERO else array.map(t.Expr.__neg__)
        case s.Factors():
            return multiplied(context, syntax)
        case s.Fraction(_, top, bottom):
            divisor = context.array(bottom)
            return broadcasting.quotient(context, context.array(top), divisor, (top, bottom))
        case s.Root(_, body, degree):
            return functions.each_entry(context, "sqrt", body, lambda entry: t.Root(entry, degree))
        case s.Factorial(_, body):
            return t.Factorial(context.integer(body))
        case s.Function():
            return functions.function(context, syntax)
        case s.Bars():
            return functions.bars(context, syntax)
        case s.Norm():
            return functions.norm(context, syntax)
        case s.Indicator(_, condition):
            return conditions.truth(context, condition)
        case s.Cases():
            return conditions.cases(context, syntax)
        case s.Call():
            return slope(context, syntax) if syntax.slopes else call(context, syntax)
        case s.Derivative():
            return derivatives.derivative(context, syntax)
        case s.Evaluated():
            return evaluated(context, syntax)
        case s.Big(_, "column" | "row" as direction):
            array = sums.big(context, syntax)
            return listings.recounted(context, array, Origin.ONE, 0 if direction == "column" else -1)
        case s.Big():
            return sums.big(context, syntax)
        case s.Integral():
            return integrals.integral(context, syntax)
        case s.Span():
            return conditions.span(context, syntax)
        case s.Event():
            raise ShapeError(
                rf"an event is not a number: for 0 or 1, write `\mathbb{{1}}[{written(syntax)}]`"
            )
        case s.Relation() | s.Member() | s.Junction():
            raise ShapeError(
                rf"a relation is not a number: for 0 or 1, write `\mathbb{{1}}[{written(syntax)}]`"
            )
        case s.Passed():
            raise ShapeError(f"write `{syntax.text}` with its arguments")
        case s.Dots():
            raise ShapeError(r"dots stand only in a sum or a product, as in `u_1 + \cdots + u_d`")
        case s.Name() | s.Group() | s.Gradient() | s.Listing() | s.Drawn() | s.Operation():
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
        case "colon" | "dot":
            raise ShapeError("this stands only in a subscript of a matrix, as in `X_{i,:}`")
        case "delta":
            raise ShapeError(r"Kronecker's delta takes two indices, as in `\delta_{ij}`; or declare `\delta`")


def added(context: Context, syntax: s.Terms) -> Array:
    terms: list[Array] = []
    for term in syntax.terms:
        terms.append(listings.like(context, term, terms[0] if terms else None))
    others = (term for term, part in zip(terms, syntax.terms, strict=True) if not context.is_bold_zero(part))
    if not any(term.layout for term in terms) and any(term != arrays.ZERO for term in others):
        context.check_no_bold_zero(*syntax.terms)
    spread = arrays.spread(terms, lambda number: not number.free and number != t.ZERO)
    if spread != terms:
        context.trace.note(Form.ENTRYWISE, f"in {written(syntax)}, the number goes with each entry")
    fitted = broadcasting.stretched(context, spread, syntax.terms)
    return blocks.entrywise(fitted, "add", lambda *entries: t.Add(entries))


def multiplied(context: Context, syntax: s.Factors) -> Array:
    syntax, factors = lowered_factors(context, syntax)
    check_means(syntax, factors)
    doubt_operators(context, syntax)
    powers.doubt_zero_term(context, syntax.factors, factors)
    factors = with_zero_vectors(context, syntax, factors)
    syntax = replace(syntax, signs=tuple(broadcasting.plain_signs(context, syntax, factors)))
    return product(context, broadcasting.with_entrywise_slopes(context, syntax, factors), factors)


def lowered_factors(context: Context, syntax: s.Factors) -> tuple[s.Factors, list[Array]]:
    """The value of each factor, with the links of a chain rule as one."""
    parts, signs, values = [*syntax.factors], [*syntax.signs], list[Array | None]()
    context = replace(context, in_matrix_product={r"\odot", r"\circ", "*"}.isdisjoint(signs))
    while (at := len(values)) < len(parts):
        if chain := derivatives.chain(context, parts[at:], signs[at:]):
            value, stop = chain[0], at + chain[1]
            parts[at:stop] = [s.product(parts[at:stop], signs[at:stop])]
            del signs[at + 1 : stop]
            values.append(value)
        else:
            values.append(None if listings.written_matrix(parts[at]) else context.array(parts[at]))
    return s.Factors(syntax.place, tuple(parts), tuple(signs)), listings.with_matrices(context, parts, values)


def with_zero_vectors(context: Context, syntax: s.Factors, factors: list[Array]) -> list[Array]:
    r"""The bold zero of `\mathbf{0}^T u`, `A \mathbf{0}` or `\mathbf{0} \cdot u` is a vector."""
    found, zero, zeros = [*factors], s.Constant(syntax.place, "zeros"), arrays.zeros()
    for at, ((one, other), (left, right)) in enumerate(
        zip(pairwise(syntax.factors), pairwise(factors), strict=True)
    ):
        is_dot = syntax.signs[at + 1] == r"\cdot"
        if isinstance(one, s.Transposed) and one.base == zero and right.layout.startswith("r"):
            found[at] = linear_algebra.transpose(zeros)
        elif one == zero and is_dot and right.layout == "r":
            found[at] = zeros
        elif other == zero:
            is_acted_on = left.layout == "rc" and not context.conventions.answer(Zeros)
            if is_acted_on or left.layout == "c" or (is_dot and left.layout == "r"):
                found[at + 1] = zeros
    return found


def product(context: Context, syntax: s.Factors, factors: list[Array]) -> Array:
    parts, signs = [*syntax.factors], [*syntax.signs]
    for at, divisor in enumerate(factors):
        if signs[at] == "/" and arrays.collapsed(divisor).layout:
            before = s.Factors(syntax.place, tuple(parts[:at]), tuple(signs[:at]))
            top = product(context, before, factors[:at])
            value = broadcasting.quotient(
                context, top, divisor, (s.product(parts[:at], signs[:at]), parts[at])
            )
            rest = s.Factors(syntax.place, tuple(parts[at:]), ("", *signs[at + 1 :]))
            return product(context, rest, [value, *factors[at + 1 :]])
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


def doubt_operators(context: Context, syntax: s.Factors) -> None:
    r"""`(\partial_a - b (a + c)) f` may be one operator, which acts on f."""
    for factor in syntax.factors[:-1]:
        match s.bare(factor):
            case s.Derivative(body=s.Negated(), is_open=True) as inside if inside is not factor:
                context.trace.doubt(Form.LONG_DERIVATIVE, inside.place, written(inside), "f' - ... f")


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
