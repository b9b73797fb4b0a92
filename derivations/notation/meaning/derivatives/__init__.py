"""The meaning of derivatives, gradients and Hessians. The variable is bound, apart from the point."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError, linear_algebra
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Layout
from derivations.notation.meaning.derivatives.doubts import (
    TOTAL,
    check_arguments,
    check_dependence,
    check_no_power,
    check_not_a_second,
    is_a_coordinate,
    operand,
    shares_a_variable,
)
from derivations.notation.meaning.derivatives.jacobians import (
    VECTORS,
    Partials,
    as_link,
    by_a_row,
    chain_at,
    chain_rule,
    differentiate,
    laid_out,
)
from derivations.notation.meaning.derivatives.slopes import at_an_iterate, only_variable
from derivations.notation.meaning.derivatives.targets import (
    Target,
    is_across,
    is_indirect,
    moves,
    observed_in,
    target_of,
    untransposed,
)
from derivations.notation.meaning.powers import check_not_an_entry
from derivations.notation.meaning.scope import Differentiation
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain, tight, written


def derivative(context: Context, syntax: s.Derivative) -> Array:
    if syntax.variables[0] == s.Constant(syntax.place, "dot"):
        syntax = replace(syntax, variables=(only_variable(context, syntax),) * len(syntax.variables))
    if syntax.is_a_prime and context.array(syntax.body).layout:
        raise TwoReadingsError(Form.AT_A_POINT, syntax.place, f"{tight(syntax.body)}^T", written(syntax))
    variable, *others = syntax.variables
    if others and untransposed(others[0]) == untransposed(variable):
        variable = others[0] = untransposed(variable)
    match variable:
        case s.Power(_, root, s.Number(_, "2")):
            check_not_a_second(syntax, root)
            context.trace.note(Form.BY_A_SQUARE, f"the derivative is by the square of {plain(root)}")
            twice = context.number(root) * 2
            by_root = replace(syntax, variables=(s.bare(root), *others))
            return derivative(context, by_root).map(lambda entry: entry / twice)
        case s.Power(_, root, s.Negated(_, s.Number(_, "1"))) if not others:
            check_not_an_entry(context, root, variable)
            return by_the_inverse(context, replace(syntax, variables=(s.bare(root),)))
    if found_there := at_an_iterate(context, syntax):
        return found_there
    if not others and untransposed(variable) is not variable:
        variable = untransposed(variable)
        return by_a_row(
            partials(context, replace(syntax, variables=(variable,)), target_of(context, variable))
        )
    target = target_of(context, variable)
    if syntax.mark == r"\nabla_":
        context.conventions.gradients.add(target.name)
        check_no_power(context, syntax, target)
    if target.is_array and syntax.is_open and (parted := first_factor_alone(context, syntax, target)):
        return parted
    if others and untransposed(others[0]) is not others[0]:
        raise ShapeError("differentiate by the column itself here, and not by its transpose")
    found = partials(context, replace(syntax, variables=(variable, *others)), target)
    if others[:1] == [variable] and found.of in VECTORS and found.by:
        return found.as_a("rc")  # a Hessian is the same in every layout
    return laid_out(context, syntax, found, is_gradient=syntax.mark == r"\nabla_")


def by_the_inverse(context: Context, syntax: s.Derivative) -> Array:
    """By the chain rule through A = P^{-1}, the derivative by P is -A^T G A^T, where G is that by A."""
    variable = context.array(syntax.variables[0])
    found = partials(context, syntax, target_of(context, syntax.variables[0]))
    if found.of or (variable.layout and not variable.is_square):
        raise ShapeError("only a number has a derivative by the inverse of a number or of a square matrix")
    turned, size = (
        linear_algebra.transpose(variable),
        linear_algebra.determinant(variable) if variable.layout else variable.scalar,
    )
    product = linear_algebra.chained([turned, found.as_a(found.by), turned])
    return product.map(lambda entry: t.ZERO / size - entry)


def partials(context: Context, syntax: s.Derivative, target: Target) -> Partials:
    variable, *others = syntax.variables
    if others:
        body = derivative(target.context, replace(syntax, variables=tuple(others)))
    else:
        body = operand(syntax, target)
        check_dependence(syntax, target, body)
    check_arguments(syntax, target, body)
    is_total = syntax.mark in TOTAL
    if target.definition and (is_total or is_a_coordinate(target)) and shares_a_variable(target, body):
        raise TwoReadingsError(Form.TIED_NAME, syntax.place, written(syntax), rf"let {target.name} \in ...")
    record = Differentiation(
        plain(variable),
        target.symbol,
        body.entry.free,
        syntax.place,
        is_total=is_total,
        is_indirect=is_indirect(syntax.body, target),
        through=target.definition.entry.free if target.definition else frozenset(),
        is_across=is_across(body, target),
        observed=frozenset() if is_total else observed_in(body, target),
    )
    context.trace.differentiations[record] = None
    found = differentiate(body, target)
    if target.definition:
        return found._replace(array=found.array.substitute({target.symbol: target.definition.entry}))
    return found


def chain(context: Context, factors: Sequence[s.Node], signs: Sequence[str]) -> tuple[Array, int] | None:
    """The value of the first factors and their number, if they are a chain rule through an array."""
    order = chain_at(context, factors, signs)
    links = [link for factor in factors[: len(order)] if (link := as_link(context, factor))]
    if len(links) < 2 or not all(isinstance(s.whole(link.variables[0]), s.Variable) for link in links):
        return None
    targets = [target_of(context, link.variables[0]) for link in links]
    if not any(target.is_array for target in targets) or not context.conventions.answer(Layout):
        return None
    found = [partials(context, link, target) for link, target in zip(links, targets, strict=True)]
    return chain_rule(context, factors[0], found, order), len(links)


def first_factor_alone(context: Context, syntax: s.Derivative, target: Target) -> Array | None:
    r"""`\nabla_u f(u)^T v` is the gradient, transposed, times v, since f(u)^T v could have no gradient."""
    body = syntax.body
    factors, signs = (body.factors, body.signs) if isinstance(body, s.Factors) else ((body,), ("",))
    first, *rest = factors
    function = untransposed(first)
    if (
        not moves(target, [first])
        or (function is first and not rest)
        or target.context.array(function).layout
    ):
        return None
    if function is first:
        with suppress(NotationError):
            if not arrays.collapsed(target.context.array(body)).layout:
                return None
        if not context.array(rest[0]).layout:
            return None
    gradient = derivative(context, replace(syntax, body=function))
    context.trace.note(Form.LONG_DERIVATIVE, f"the derivative is of {plain(function)} alone")
    leading = gradient if function is first else linear_algebra.transpose(gradient)
    return linear_algebra.product([leading, *map(context.array, rest)], signs)
