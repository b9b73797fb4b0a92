"""The shape of a zero that is passed to a defined function."""

from collections.abc import Iterator, Sequence

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import UNIT, Array
from derivations.notation.meaning.calls import tried
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.scope import Formula, Value
from derivations.notation.syntax import nodes as s

FOREIGN: t.Axis = (t.ONE, t.Symbol("?n", (), True))  # a size that nothing else has


def with_shaped_zeros(context: Context, syntax: s.Call, arguments: list[Array]) -> list[Array]:
    """A 0 is the zero of the array that its parameter is named after, unless it is the 0 of σ(0)."""
    shaped = [*shaped_by_name(context, syntax, arguments)]
    if any(map(context.is_bold_zero, syntax.arguments)):
        return shaped
    if shaped == arguments:
        return arguments if syntax.by_primes else shaped_by_use(context, syntax, arguments)
    if syntax.slopes and not syntax.by_primes:
        return shaped
    as_arrays, as_written = (tried(context, syntax, each).layout for each in (shaped, arguments))
    takes_a_number = as_written == "" and as_arrays != ""
    return arguments if takes_a_number or (as_arrays is None and as_written) else shaped


def array_named(function: Formula, parameter: str) -> Array | None:
    """The column or the matrix that has the parameter's name."""
    namesake = function.scope.get(parameter)
    return namesake.array if isinstance(namesake, Value) and namesake.array.layout else None


def shaped_by_name(context: Context, syntax: s.Call, arguments: Sequence[Array]) -> Iterator[Array]:
    """Where no array has its parameter's name, a bold zero is a column of whatever size it meets."""
    function = context.formula(syntax.name)
    for parameter, written, argument in zip(function.parameters, syntax.arguments, arguments, strict=True):
        namesake = array_named(function, parameter)
        if namesake and namesake.layout in ("r", "rc"):
            yield arrays.fit(argument, namesake)
        else:
            yield arrays.zeros() if context.is_bold_zero(written) else argument


def shaped_by_use(context: Context, syntax: s.Call, arguments: list[Array]) -> list[Array]:
    """In J(z) := z^T A z, a z that was never declared is a column of the one size that makes J a number."""
    function = context.formula(syntax.name)
    undeclared = (at for at, name in enumerate(function.parameters) if name not in function.scope)
    zeros = tuple(at for at in undeclared if arguments[at] == arrays.ZERO)
    held = (function.scope.get(name) for name in function.reaches)
    axes = {axis for each in held if isinstance(each, Value) for axis in each.array.axes} - {UNIT}

    def as_columns(positions: tuple[int, ...], axis: t.Axis) -> list[Array]:
        column = arrays.build("r", (axis,), lambda _: t.ZERO)
        return [column if at in positions else each for at, each in enumerate(arguments)]

    def fits(positions: tuple[int, ...], axis: t.Axis) -> bool:
        trial = tried(context, syntax, as_columns(positions, axis))
        return trial.layout == "" and not trial.is_dotted  # a dot may only scale

    for positions in dict.fromkeys([zeros, zeros[:1]]) if zeros else ():  # a later one may be a bias
        fitting = [axis for axis in axes if fits(positions, axis)]
        if len(fitting) == 1 and not fits(positions, FOREIGN):
            return as_columns(positions, *fitting)
    return arguments
