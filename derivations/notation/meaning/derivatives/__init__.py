"""The meaning of derivatives, gradients and Hessians. The variable is bound, apart from the point."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays, calls, linear_algebra
from derivations.notation.meaning.arrays import Array, ShapeError, build, within
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import BareGradient, Layout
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
    Partials,
    as_link,
    by_a_row,
    chain_at,
    chain_rule,
    laid_out,
)
from derivations.notation.meaning.derivatives.targets import (
    Target,
    is_across,
    is_indirect,
    moves,
    target_of,
    untransposed,
)
from derivations.notation.meaning.names.subjects import stem
from derivations.notation.meaning.scope import Arbitrary, Differentiation, Formula
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain, written


def derivative(context: Context, syntax: s.Derivative) -> Array:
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
    if others[:1] == [variable] and found.of in ("r", "c"):
        return found.as_a("rc")  # a Hessian is the same in every layout
    return laid_out(context, syntax, found, is_gradient=syntax.mark == r"\nabla_")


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


def at_an_iterate(context: Context, syntax: s.Derivative) -> Array | None:
    r"""In `\nabla_w J(x, w_t)`, of a J(x, w), the w below names the parameter. Nobody means 0."""
    variable, call = syntax.variables[0], syntax.body
    if syntax.mark in TOTAL or {*syntax.variables} != {variable} or not isinstance(variable, s.Variable):
        return None
    function = context.scope[call.name] if isinstance(call, s.Call) and not call.slopes else None
    if (
        not isinstance(call, s.Call)
        or not isinstance(function, Formula)
        or variable.name not in function.parameters
    ):
        return None
    position = function.parameters.index(variable.name)
    point = s.whole(call.arguments[position])
    is_namesake = isinstance(point, s.Variable) and stem(point.name) == stem(variable.name)
    plainly = (replace(each, rival=None) if isinstance(each, s.Variable) else each for each in call.arguments)
    if not is_namesake or any(variable.name in calls.reached(context, each) for each in plainly):
        return None
    context.trace.note(Form.AT_A_POINT, f"the gradient is taken at {plain(call.arguments[position])}")
    arguments = [*map(context.array, call.arguments)]
    return slope_at(context, replace(call, slopes=len(syntax.variables)), function, arguments, position)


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


def differentiate(array: Array, target: Target) -> Partials:
    _, symbol, whole, fixed, *_ = target
    layout, axes = whole.layout[len(fixed) :], whole.axes[len(fixed) :]
    layout = "r" if layout == "^" else layout
    array = arrays.collapsed(array) if layout else array
    bound = arrays.variable(name := t.fresh(symbol), whole.layout, whole.axes).entry

    def entry(*at: t.Expr) -> t.Expr:
        function = t.Lambda((name,), t.substitute(array.entry(*at[: len(array.axes)]), {symbol: bound}))
        return t.Derivative(function, (*fixed, *at[len(array.axes) :]), whole.entry)

    result = build(array.layout + layout, array.axes + axes, entry)
    for index, axis in zip(fixed, whole.axes, strict=False):
        result = within(result, index, axis)
    return Partials(array.layout, layout, result)


def slope(context: Context, syntax: s.Call) -> Array:
    """The derivative, gradient or Hessian of a function of one argument, at that argument."""
    function = context.scope[syntax.name]
    if not isinstance(function, Formula):
        return declared_slope(context, syntax)
    has_real_script = not all(t.is_integer(context.array(each).entry) for each in syntax.arguments[:-1])
    if function.signature.inside != 1 or (has_real_script and not syntax.by_primes):
        if not syntax.by_primes and (variable := usual_variable(context, syntax)):
            call = replace(syntax, slopes=0)
            return derivative(
                context, s.Derivative(call.place, r"\nabla_", (variable,) * syntax.slopes, call, False)
            )
        raise ShapeError(rf"say which variable is meant: write `\nabla_v {syntax.shown}(...)`")
    arguments = [context.array(each) for each in syntax.arguments]
    arguments[-1] = calls.shaped_zero(arguments[-1], function.parameters[-1], function)
    strict = replace(context, is_strict=True)
    try:
        return slope_at(strict, syntax, function, arguments)
    except (calls.CallError, ShapeError):
        of_numbers = partial(slope_at, strict, syntax, function)
        if syntax.by_primes and (found := calls.entry_by_entry(strict, syntax, arguments, of_numbers)):
            return found
        if context.is_strict:
            raise
    return slope_at(context, syntax, function, arguments)


def usual_variable(context: Context, syntax: s.Call) -> s.Variable | None:
    r"""The argument that a bare `\nabla` is by, if the block has named just one of them under a `\nabla`."""
    named = [
        each
        for each in syntax.arguments
        if isinstance(each, s.Variable) and each.name in context.conventions.gradients
    ]
    if len(named) != 1 or not context.conventions.answer(BareGradient):
        return None
    call = written(replace(syntax, slopes=0))
    context.trace.note(Form.AT_A_POINT, f"the gradient of {call} is by {named[0].name}")
    context.trace.doubt(
        Form.AT_A_POINT, syntax.place, rf"\nabla_{{{named[0].name}}} {call}", rf"\nabla_v {call}"
    )
    return named[0]


def declared_slope(context: Context, syntax: s.Call) -> Array:
    """That of a declared function from columns to columns is a Jacobian."""
    declared = context.scope[syntax.name]
    assert isinstance(declared, Arbitrary)
    if (
        not declared.function.outputs
        or len(declared.sizes) > 1
        or declared.takes_a_number
        or syntax.slopes > 1
    ):
        return calls.call(context, syntax)
    symbol = t.fresh("v")
    target = Target(symbol, symbol, arrays.variable(symbol, "r", (declared.function.inputs,)), [], context)
    point = arrays.alike([context.array(syntax.arguments[0]), target.whole], "match")[0]
    value = calls.applied(context, declared, replace(syntax, slopes=0), [target.whole])
    return laid_out(context, syntax, differentiate(value, target)).substitute({symbol: point.entry})


def slope_at(
    context: Context, syntax: s.Call, function: Formula, arguments: list[Array], position: int = -1
) -> Array:
    scripts = [*arguments]
    point, parameter = scripts.pop(position), function.parameters[position]
    if parameter in function.pinned:
        target = target_of(context, s.bare(syntax.arguments[position]))
        if target.definition or any(target.symbol in script.entry.free for script in scripts):
            whole = written(replace(syntax, slopes=0))
            rewritings = rf"\partial_{{{parameter}}} {whole}", f"define ...({parameter}) := ..."
            raise TwoReadingsError(Form.LATE_ARGUMENT, syntax.place, *rewritings)
    else:
        symbol = t.fresh("v")
        target = Target(symbol, symbol, arrays.variable(symbol, point.layout, point.axes), [], context)
    scripts.insert(position % len(arguments), point if parameter in function.pinned else target.whole)
    result = calls.unfold(context, syntax, scripts)
    check_arguments(syntax, target, result)
    if parameter in function.pinned:
        record = Differentiation(parameter, target.symbol, result.entry.free, syntax.place)
        context.trace.differentiations[record] = None
    for order in range(syntax.slopes):
        found = differentiate(result, target)
        if order and found.of == found.by == "r":
            result = found.as_a("rc")
        elif found.of and found.by and context.is_strict:
            raise ShapeError(f"a gradient is taken of a number, not {result}")
        else:
            result = laid_out(context, syntax, found, is_gradient=True)
    return result.substitute({target.symbol: point.entry})
