"""The value of a function that is only declared, and of its derivatives."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.scope import Arbitrary
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s


def applied(context: Context, declared: Arbitrary, syntax: s.Call, arguments: Sequence[Array]) -> Array:
    """A declared function, or as many derivatives of it as the call has `slopes`."""
    name, inputs, outputs = declared.function
    if len(declared.sizes) > 1 and syntax.slopes:
        raise ShapeError(rf"say which variable is meant: write `\nabla_v {name}(...)`")
    point = one_point(declared, arguments)

    def value(column: Array, slopes: tuple[t.Expr, ...], component: tuple[t.Expr, ...] = ()) -> t.Expr:
        return t.Applied(name, component, slopes, *inputs, column.entry)

    def of_number(number: t.Expr, *component: t.Expr) -> t.Expr:
        return value(arrays.build("r", (inputs,), lambda _: number), (t.ONE,) * syntax.slopes, component)

    if declared.takes_a_number:
        context.check_no_bold_zero(*syntax.arguments)
    if declared.takes_a_number and outputs:
        return arrays.build("r", (outputs,), lambda k: of_number(point.scalar, k))
    if declared.takes_a_number:
        if point.ranges():
            if not syntax.by_primes and syntax.slopes:
                raise ShapeError(f"`{name}` takes a number: for its slope at each entry, write `{name}'`")
            context.trace.note(Form.ENTRYWISE, f"{name} acts on each entry of its argument")
        return point.map(of_number)
    point = arrays.fit(point, arrays.variable(name, "r", (inputs,)))
    if (point.layout, point.axes) != ("r", (inputs,)):
        raise ShapeError(f"`{name}` takes a column of size {arrays.size(inputs)}, not {point}")
    if outputs:
        return arrays.build("r", (outputs,), lambda k: value(point, (), (k,)))
    if syntax.slopes > 2:
        raise ShapeError("a function of a column has a gradient and a Hessian, and no more")
    return arrays.build("rc"[: syntax.slopes], (inputs,) * syntax.slopes, lambda *at: value(point, at))


def one_point(declared: Arbitrary, arguments: Sequence[Array]) -> Array:
    """A function of several arguments is one of the column that holds them all, one under another."""
    if not declared.matrices and (len(declared.sizes) == 1 or not any(declared.sizes)):
        return arguments[0] if len(arguments) == 1 else arrays.column([each.scalar for each in arguments])
    columns = []
    if len(arguments) != len(declared.sizes):
        raise ShapeError(f"`{declared.function.name}` takes {declared.takes(0)}")
    for position, argument in enumerate(arguments):
        fitted = arrays.fit(argument, wanted := declared.takes(position))
        if (fitted.layout, fitted.axes) != (wanted.layout, wanted.axes):
            raise ShapeError(f"`{declared.function.name}` takes {wanted} here, not {argument}")
        flat = arrays.flattened(fitted) if fitted.layout == "rc" else fitted
        columns.append(flat if flat.layout else arrays.column([flat.scalar]))
    if len(columns) == 1:
        return columns[0]
    return replace(arrays.end_to_end(columns), axes=(declared.function.inputs,))
