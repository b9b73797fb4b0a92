"""The value of an expression at a point. A derivative in it is taken first, and then the point is put in."""

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.derivatives.doubts import check_arguments, shares_a_variable
from derivations.notation.meaning.derivatives.targets import Target, target_of
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


def evaluated(context: Context, syntax: s.Evaluated) -> Array:
    if len({*syntax.variables}) != len(syntax.values):
        raise ShapeError("write the point as `|_{x = a, y = b}`")
    inner, points, targets = context, {}, []
    for variable, given in zip(syntax.variables, syntax.values, strict=True):
        value = context.array(given)
        target = variable_for(inner, variable, value)
        if value.is_random:
            raise ShapeError("a random point is out of the checker's reach: define a function, and call it")
        whole = target.context.array(variable)
        if not whole.layout:
            context.check_no_bold_zero(given)
        point = arrays.fit(value, whole)
        if (point.layout, point.axes) != (whole.layout, whole.axes):
            raise ShapeError(f"`{target.name}` is {whole}, and not {value}")
        points[target.symbol] = point.entry
        inner = target.context
        targets.append(target)
    body = inner.array(syntax.body)
    for target in targets:
        check_moves(context, syntax, target, body)
    if syntax.may_reach_back:
        everything = r"\left. ... \right|_{...}"
        context.trace.doubt(Form.EVALUATION, syntax.place, written(syntax), everything)
    return body.substitute(points)


def variable_for(context: Context, variable: s.Node, value: Array) -> Target:
    """A name that was never declared has the shape of its value."""
    if not isinstance(variable, s.Variable):
        raise ShapeError("a point gives a value to a whole variable, as in `|_{x = a}`")
    if variable.name not in context.scope:
        value.ranges()  # a bare I would make the variable a multiple of I
        symbol = t.fresh(variable.name)
        context = context.binding(
            variable.name, Value(arrays.variable(symbol, value.layout, value.axes), symbol)
        )
    return target_of(context, variable)


def check_moves(context: Context, syntax: s.Evaluated, target: Target, body: Array) -> None:
    """Whatever a reader would take to move with the variable must do so."""
    if target.symbol not in body.entry.free:
        raise ShapeError(f"this does not depend on `{target.name}`: define the names in it that should")
    if target.definition and shares_a_variable(target, body):
        raise TwoReadingsError(Form.TIED_NAME, syntax.place, written(syntax), rf"let {target.name} \in ...")
    check_arguments(syntax, target, body)
    if target.name in context.scope:
        context.trace.hidden[target.name, body.entry.free] = None
