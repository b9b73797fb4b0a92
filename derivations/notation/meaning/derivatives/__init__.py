"""The meaning of derivatives, gradients and Hessians. The variable is bound, apart from the point."""

from contextlib import suppress
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays, calls, linear_algebra
from derivations.notation.meaning.arrays import Array, ShapeError, build, within
from derivations.notation.meaning.context import Context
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
from derivations.notation.meaning.derivatives.targets import (
    Target,
    is_across,
    is_indirect,
    moves,
    target_of,
    untransposed,
)
from derivations.notation.meaning.names.subjects import stem
from derivations.notation.meaning.scope import Differentiation, Formula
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
    if is_at_an_iterate(context, syntax) and isinstance(syntax.body, s.Call):
        context.trace.note(Form.AT_A_POINT, f"the gradient is taken at {plain(syntax.body.arguments[0])}")
        return slope(context, replace(syntax.body, slopes=len(syntax.variables)))
    target = target_of(context, variable)
    if syntax.mark == r"\nabla_":
        check_no_power(context, syntax, target)
    if target.is_array and syntax.is_open and (parted := first_factor_alone(context, syntax, target)):
        return parted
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
    result = differentiate(body, target, second=others[:1] == [variable])
    return result.substitute({target.symbol: target.definition.entry}) if target.definition else result


def is_at_an_iterate(context: Context, syntax: s.Derivative) -> bool:
    r"""In `\nabla_w J(w_t)`, of a J(w), the w below names the parameter. Nobody means 0."""
    match syntax.mark, syntax.variables[0], syntax.body:
        case r"\nabla_", s.Variable(_, name), s.Call(_, key, (point,), slopes=0):
            function, whole = context.scope[key], s.whole(point)
            is_namesake = isinstance(whole, s.Variable) and stem(whole.name) == stem(name)
            has_it_alone = isinstance(function, Formula) and function.parameters == (name,)
            return has_it_alone and is_namesake and name not in calls.reached(context, point)
    return False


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


def differentiate(array: Array, target: Target, second: bool = False) -> Array:
    _, symbol, whole, fixed, *_ = target
    layout, axes = whole.layout[len(fixed) :], whole.axes[len(fixed) :]
    layout = "r" if layout == "^" else layout
    array = arrays.collapsed(array) if layout else array
    if array.layout and layout and not (second and array.layout == layout == "r"):
        raise ShapeError(
            f"a gradient is taken of a number, not {array}: it takes the rest of its term, so add brackets"
        )
    bound = arrays.variable(name := t.fresh(symbol), whole.layout, whole.axes).entry

    def entry(*at: t.Expr) -> t.Expr:
        function = t.Lambda((name,), t.substitute(array.entry(*at[: len(array.axes)]), {symbol: bound}))
        return t.Derivative(function, (*fixed, *at[len(array.axes) :]), whole.entry)

    result = build("rc" if array.layout and layout else array.layout + layout, array.axes + axes, entry)
    for index, axis in zip(fixed, whole.axes, strict=False):
        result = within(result, index, axis)
    return result


def slope(context: Context, syntax: s.Call) -> Array:
    """The derivative, gradient or Hessian of a function of one argument, at that argument."""
    function = context.scope[syntax.name]
    if not isinstance(function, Formula):
        return calls.call(context, syntax)
    has_real_script = not all(t.is_integer(context.array(each).entry) for each in syntax.arguments[:-1])
    if function.signature.inside != 1 or (has_real_script and not syntax.by_primes):
        raise ShapeError(rf"say which variable is meant: write `\nabla_v {syntax.shown}(...)`")
    arguments = [context.array(each) for each in syntax.arguments]
    arguments[-1] = calls.shaped_zero(arguments[-1], function.parameters[-1], function)
    try:
        return slope_at(context, syntax, function, arguments)
    except (calls.CallError, ShapeError):
        if not syntax.by_primes:
            raise
        found = calls.entry_by_entry(
            context, syntax, arguments, lambda at: slope_at(context, syntax, function, at)
        )
        if not found:
            raise
        return found


def slope_at(context: Context, syntax: s.Call, function: Formula, arguments: list[Array]) -> Array:
    *scripts, point = arguments
    parameter = function.parameters[-1]
    if parameter in function.pinned:
        target = target_of(context, s.bare(syntax.arguments[-1]))
        if target.definition or any(target.symbol in script.entry.free for script in scripts):
            whole = written(replace(syntax, slopes=0))
            rewritings = rf"\partial_{{{parameter}}} {whole}", f"define ...({parameter}) := ..."
            raise TwoReadingsError(Form.LATE_ARGUMENT, syntax.place, *rewritings)
    else:
        symbol = t.fresh("v")
        target = Target(symbol, symbol, arrays.variable(symbol, point.layout, point.axes), [], context)
    result = calls.unfold(
        context, syntax, [*scripts, point if parameter in function.pinned else target.whole]
    )
    check_arguments(syntax, target, result)
    if parameter in function.pinned:
        record = Differentiation(parameter, target.symbol, result.entry.free, syntax.place)
        context.trace.differentiations[record] = None
    for order in range(syntax.slopes):
        result = differentiate(result, target, second=order > 0)
    return result.substitute({target.symbol: point.entry})
