"""Refuses a derivative that a reader could end sooner, take at a point, or take by something else."""

from dataclasses import replace

from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.derivatives.targets import Target, moves, untransposed
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.scope import Formula, Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain, written
from derivations.notation.text.vocabulary import DIFFERENTIAL

TOTAL = ("d", DIFFERENTIAL)  # the marks of a total derivative
PARAMETERS = (r"\sigma", r"\tau", r"\lambda", r"\phi", "p")  # of a law, which books often reparametrise


def operand(syntax: s.Derivative, target: Target) -> Array:
    """An open derivative takes the rest of its term, unless a reader might stop it sooner."""
    context, body = target.context, syntax.body
    if syntax.is_open and isinstance(body, s.Factors):
        factors, signs = list(body.factors), list(body.signs)
        for stop in range(1, len(factors)):
            is_dot = signs[stop] in (r"\cdot", r"\times", "*") and not target.is_array
            could_end = is_dot or (stop == 1 and looks_whole(context, syntax, body))
            ends_here = (could_end and moves(target, factors[stop:])) or is_derivative(factors[stop])
            if ends_here and moves(target, factors[:stop]):
                short = replace(syntax, body=s.product(factors[:stop], signs[:stop]))
                parted = s.product([short, *factors[stop:]], ["", *signs[stop:]])
                raise TwoReadingsError(Form.LONG_DERIVATIVE, syntax.place, written(parted), written(syntax))
        context.trace.note(Form.LONG_DERIVATIVE, f"the derivative is of all of {plain(body)}")
    return context.array(body)


def looks_whole(context: Context, syntax: s.Derivative, body: s.Factors) -> bool:
    r"""Whether a reader may take the first factor for all the operand, as in `\nabla_a f(a) (a - b)`."""
    first, second = body.factors[0], s.bare(body.factors[1])
    terms = second.terms if isinstance(second, s.Terms) else ()
    is_a_step = syntax.variables[0] in map(s.unsigned, terms)
    binds_tightly = syntax.mark.endswith("_") or body.signs[1] == "/"
    if binds_tightly and is_a_function(context, first):
        return True
    return isinstance(first, s.Brackets) or (is_a_step and isinstance(first, s.Call))


def is_a_function(context: Context, factor: s.Node) -> bool:
    """A call, a built-in function or a defined name, or an entry of one; or a squared norm."""
    if isinstance(factor, s.Power):
        return isinstance(factor.base, s.Norm)
    whole = s.whole(factor)
    is_defined = isinstance(whole, s.Variable) and bool(context.scope[whole.name].reaches)
    return is_defined or isinstance(whole, s.Call | s.Function)


def is_derivative(factor: s.Node) -> bool:
    return isinstance(s.bare(untransposed(s.bare(factor))), s.Derivative)


def check_no_power(context: Context, syntax: s.Derivative, target: Target) -> None:
    r"""In `\nabla^2_u J(u)^{-1}` and `\nabla_a J(a)^2`, the power may be that of the derivative."""
    power = syntax.body.factors[0] if isinstance(syntax.body, s.Factors) else syntax.body
    if not isinstance(power, s.Power):
        return
    is_inverted = isinstance(power.exponent, s.Negated) and is_a_function(context, power.base)
    if is_inverted or (isinstance(power.base, s.Call) and not target.is_array):
        of_the_base = replace(power, base=replace(syntax, body=power.base))
        rewritings = written(of_the_base), written(replace(syntax, body=power))
        raise TwoReadingsError(Form.LONG_DERIVATIVE, syntax.place, *rewritings)


def check_not_a_second(syntax: s.Derivative, root: s.Node) -> None:
    r"""In `\frac{\partial L^2}{\partial a^2}`, the upper 2 may only be out of its place."""
    match syntax.is_open, syntax.body:
        case False, s.Power(_, s.Variable() | s.Call() as base, s.Number(_, "2")) if base != root:
            second = replace(syntax, variables=(root, root), body=base)
            raise TwoReadingsError(Form.BY_A_SQUARE, syntax.place, written(second), written(syntax))


def check_dependence(syntax: s.Derivative, target: Target, body: Array) -> None:
    """A derivative that is 0 because its variable is absent was seldom meant."""
    context, inside, variable = target.context, s.bare(syntax.body), plain(syntax.variables[0])
    if syntax.mark == "d" and "d" in context.scope:
        context.trace.note(Form.DIFFERENTIAL, "d marks a derivative here, and is not the declared d")
    if isinstance(inside, s.Call) and could_name_a_parameter(syntax.mark, inside, target):
        in_all = rf"\frac{{d}}{{d {variable}}} {written(inside)}"
        raise TwoReadingsError(Form.AT_A_POINT, syntax.place, written(replace(inside, slopes=1)), in_all)
    if target.symbol in body.entry.free:
        return
    if target.definition:
        raise ShapeError(f"this does not reach `{target.name}` by name, so it has no derivative by it")
    if any(isinstance(each, s.Call | s.Evaluated) for each in s.walk(inside)):
        raise TwoReadingsError(Form.AT_A_POINT, syntax.place, r"\nabla J(a)", "0")
    if syntax.mark == "d" and "d" in context.scope:
        fraction = rf"\frac{{{plain(inside)}}}{{{variable}}}"
        raise TwoReadingsError(Form.DIFFERENTIAL, syntax.place, written(syntax), fraction)
    if syntax.mark in TOTAL and isinstance(inside, s.Variable) and not syntax.is_open:
        raise TwoReadingsError(Form.TIED_NAME, syntax.place, written(syntax), f"define {inside.name} := ...")


def could_name_a_parameter(mark: str, call: s.Call, target: Target) -> bool:
    r"""In `\nabla_u J(u - a g)` and `\partial_a h(a, a^2)`, the variable may only name a parameter."""
    function = target.context.scope[call.name]
    if mark in TOTAL or not isinstance(function, Formula) or target.name not in function.parameters:
        return False
    arguments = dict(zip(function.parameters, call.arguments, strict=True))
    own = s.bare(arguments.pop(target.name))
    is_moved = mark == r"\nabla_" and moves(target, [own]) and own != s.Variable(own.place, target.name)
    return is_moved or moves(target, [*arguments.values()])


def is_a_coordinate(target: Target) -> bool:
    """Whether a freed name stands in for its variables, as a variance, a precision and polar coordinates do.

    The output of a layer does not: a derivative by it holds the layer's weights fixed.
    """
    value = target.context.scope[target.name]
    if not isinstance(value, Value) or not value.definition or value.array.layout:
        return False
    parts = s.side_by_side(value.definition.body)
    is_polar = len(parts) == 2 and isinstance(parts[1], s.Function) and parts[1].name in ("sin", "cos")
    return is_polar or {*map(stem, value.reaches)} in ({letter} for letter in PARAMETERS)


def shares_a_variable(target: Target, body: Array) -> bool:
    """Whether the body also holds a real variable that the freed name's definition does."""
    scope = target.context.scope
    values = map(scope.get, scope[target.name].reaches)
    return any(isinstance(value, Value) and value.symbol in body.entry.free for value in values)


def check_arguments(syntax: s.Node, target: Target, body: Array) -> None:
    """An argument that is put in later would escape this derivative, though the page shows it inside."""
    passed = target.context.passed
    names = (
        {target.symbol} if target.symbol in passed and not target.definition else {target.symbol, target.name}
    )
    for stand_in in sorted(body.entry.free & passed.keys() - {target.symbol}):
        if names & passed[stand_in]:
            parameter = stand_in.partition("#")[0]
            rewritings = (
                written(syntax).replace(f"({parameter})", "(...)"),
                f"define {parameter} := ...",
            )
            raise TwoReadingsError(Form.LATE_ARGUMENT, syntax.place, *rewritings)
