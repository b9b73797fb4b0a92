"""The shape of a zero that is passed to a defined function."""

from collections.abc import Sequence

from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array
from derivations.notation.meaning.calls import layout_at
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.scope import Formula, Value
from derivations.notation.syntax import nodes as s


def array_named(function: Formula, parameter: str) -> Array | None:
    """The column or the matrix that has the parameter's name."""
    namesake = function.scope.get(parameter)
    return namesake.array if isinstance(namesake, Value) and namesake.array.layout else None


def with_shaped_zeros(context: Context, syntax: s.Call, arguments: list[Array]) -> list[Array]:
    """A 0 is the zero of the array that its parameter is named after, unless it is the 0 of σ(0)."""
    function = context.scope[syntax.name]
    assert isinstance(function, Formula)
    shaped = shaped_zeros(function, syntax, arguments)
    if shaped == arguments or any(map(is_bold_zero, syntax.arguments)):
        return shaped
    as_arrays, as_written = (layout_at(context, syntax, each) for each in (shaped, arguments))
    takes_a_number = as_written == "" and as_arrays != ""
    return arguments if takes_a_number or (as_arrays is None and as_written) else shaped


def shaped_zeros(function: Formula, syntax: s.Call, arguments: Sequence[Array]) -> list[Array]:
    """Where no array has its parameter's name, a bold zero is a column of whatever size it meets."""
    shaped = []
    for parameter, written, argument in zip(function.parameters, syntax.arguments, arguments, strict=True):
        namesake = array_named(function, parameter)
        if namesake and namesake.layout in ("r", "rc"):
            shaped.append(arrays.fit(argument, namesake))
        else:
            shaped.append(arrays.zeros() if is_bold_zero(written) else argument)
    return shaped


def is_bold_zero(syntax: s.Node) -> bool:
    return isinstance(syntax, s.Constant) and syntax.name == "zeros"
