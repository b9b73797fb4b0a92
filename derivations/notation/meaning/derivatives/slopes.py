"""The derivative of a function, at a point that is given as its argument."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.meaning import arrays, calls
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.calls.declared import applied, one_point
from derivations.notation.meaning.calls.ladder import first_that_fits
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import BareGradient
from derivations.notation.meaning.derivatives.doubts import (
    TOTAL,
    check_arguments,
)
from derivations.notation.meaning.derivatives.jacobians import (
    differentiate,
    laid_out,
)
from derivations.notation.meaning.derivatives.targets import (
    Target,
    target_of,
)
from derivations.notation.meaning.names.calls.subjects import is_a_square, stem
from derivations.notation.meaning.scope import Arbitrary, Differentiation, Formula, Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain, written
from derivations.notation.text.vocabulary import COUNTERS


def slope(context: Context, syntax: s.Call) -> Array:
    """The derivative, gradient or Hessian of a function, at its arguments."""
    function, arguments = context.scope[syntax.name], [*map(context.array, syntax.arguments)]
    assert isinstance(function, Formula | Arbitrary), "only a function's name is resolved to a call"
    if isinstance(function, Formula) and any(map(is_a_square, function.arguments)):
        by_its_square = rf"\frac{{\partial}}{{\partial \sigma^2}} {syntax.shown}(...)"
        raise TwoReadingsError(Form.BY_A_SQUARE, syntax.place, by_its_square, r"\partial_\sigma ...")
    if len(arguments) == 1 and isinstance(point := syntax.arguments[0], s.Variable) and not syntax.by_primes:
        context.conventions.gradients.add(point.name)
    if (
        function.signature.inside > 1
        and not syntax.by_primes
        and (found := by_all(context, syntax, arguments))
    ):
        return found
    if isinstance(function, Arbitrary):
        return declared_slope(context, syntax, function, arguments)
    has_real_script = not all(t.is_integer(each.entry) for each in arguments[:-1])
    if function.signature.inside != 1 or (has_real_script and not syntax.by_primes):
        if not syntax.by_primes and (variable := usual_variable(context, syntax)):
            by, call = (variable,) * syntax.slopes, replace(syntax, slopes=0)
            return context.array(s.Derivative(call.place, r"\nabla_", by, call, is_open=False))
        raise ShapeError(rf"say which variable is meant: write `\nabla_v {syntax.shown}(...)`")
    return first_that_fits(context, syntax, arguments, slope_at)


def by_all(context: Context, syntax: s.Call, arguments: list[Array]) -> Array | None:
    r"""`\nabla f(a, b)`, of a function of several numbers, is by all of them."""
    function, call = context.scope[syntax.name], replace(syntax, slopes=0)
    assert isinstance(function, Formula | Arbitrary)
    if any(each.layout for each in arguments) or function.signature[:4] != (0, 0, len(arguments), ()):
        return None
    point = arrays.column([each.scalar for each in arguments])
    target = stand_in(context, point)
    numbers = [arrays.scalar(target.whole.entry(t.Number(at))) for at in range(1, len(arguments) + 1)]
    if isinstance(function, Arbitrary):
        value = applied(context, function, call, numbers)
    else:
        value = calls.unfold(context, call, numbers)
        kinds = {(name in COUNTERS, name.startswith("\\")) for name in function.parameters}
        if len(kinds) > 1:  # a count, or data beside a Greek parameter, may be held fixed
            context.trace.doubt(
                Form.AT_A_POINT, call.place, r"(\partial_a f, \partial_b f)^T", r"\partial_a f"
            )
    context.trace.note(Form.AT_A_POINT, f"the gradient of {written(call)} is by all its arguments")
    return slopes_of(context, syntax, value, target).substitute({target.symbol: point.entry})


def stand_in(context: Context, point: Array) -> Target:
    point.ranges()  # a bare I would make the variable a multiple of I
    symbol = t.fresh("v")
    return Target(symbol, symbol, arrays.variable(symbol, point.layout, point.axes), [], context)


def slopes_of(context: Context, syntax: s.Call, value: Array, target: Target) -> Array:
    """As many derivatives as the call has `slopes`. A Hessian is the same in every layout."""
    for order in range(syntax.slopes):
        found = differentiate(value, target)
        if order and found.of == found.by == "r":
            value = found.as_a("rc")
        elif found.of and found.by and context.is_strict:
            raise calls.CallError(f"a gradient is taken of a number, not {value}", syntax.place)
        else:
            value = laid_out(context, syntax, found, is_gradient=True)
    return value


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


def only_variable(context: Context, syntax: s.Derivative) -> s.Variable:
    r"""What a bare `\nabla` of an expression is by. A call in it at another point could mean that point."""
    values = {name: context.scope.get(name) for name in sorted(calls.reached(context, syntax.body))}
    names = [name for name, each in values.items() if isinstance(each, Value) and each.symbol]
    if len(names) > 1 and context.conventions.answer(BareGradient):
        names = [name for name in names if name in context.conventions.gradients]
        context.trace.doubt(Form.AT_A_POINT, syntax.place, rf"\nabla_{{{', '.join(names)}}}", r"\nabla_v")
    points = [
        s.bare(point) for each in s.walk(syntax.body) if isinstance(each, s.Call) for point in each.arguments
    ]
    moving = {point for point in points if calls.reached(context, point) & {*names}}
    if len(names) != 1 or moving - {s.Variable(syntax.place, names[0])}:
        raise ShapeError(
            r"say which variable is meant: write `\nabla_v f`, or `\nabla J(a)` for a function `J`"
        )
    context.trace.note(Form.AT_A_POINT, f"the gradient of {plain(syntax.body)} is by {names[0]}")
    return s.Variable(syntax.place, names[0])


def declared_slope(context: Context, syntax: s.Call, declared: Arbitrary, arguments: list[Array]) -> Array:
    """A Jacobian, or a gradient by a matrix, is taken as that of any expression is."""
    is_plain = declared.takes_a_number or not (declared.function.outputs or declared.matrices)
    if is_plain or len(declared.sizes) > 1:
        return applied(context, declared, syntax, arguments)
    target = stand_in(context, declared.takes(0))
    given = arguments[0] if len(arguments) == 1 else one_point(declared, arguments)
    point = arrays.alike([given, target.whole], "match")[0]
    value = applied(context, declared, replace(syntax, slopes=0), [target.whole])
    return slopes_of(context, syntax, value, target).substitute({target.symbol: point.entry})


def slope_at(context: Context, syntax: s.Call, arguments: Sequence[Array], position: int = -1) -> Array:
    function, scripts = context.formula(syntax.name), [*arguments]
    point, parameter = scripts.pop(position), function.parameters[position]
    if parameter in function.pinned:
        target = target_of(context, s.bare(syntax.arguments[position]))
        if target.definition or any(target.symbol in script.entry.free for script in scripts):
            whole = written(replace(syntax, slopes=0))
            rewritings = rf"\partial_{{{parameter}}} {whole}", f"define ...({parameter}) := ..."
            raise TwoReadingsError(Form.LATE_ARGUMENT, syntax.place, *rewritings)
    else:
        target = stand_in(context, point)
    scripts.insert(position % len(arguments), point if parameter in function.pinned else target.whole)
    result = calls.unfold(context, syntax, scripts)
    check_arguments(syntax, target, result)
    if parameter in function.pinned:
        record = Differentiation(parameter, target.symbol, result.entry.free, syntax.place)
        context.trace.differentiations[record] = None
    return slopes_of(context, syntax, result, target).substitute({target.symbol: point.entry})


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
    return slope_at(context, replace(call, slopes=len(syntax.variables)), arguments, position)
