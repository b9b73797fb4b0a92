"""How a step was read, in words: fully bracketed, with each name's shape and each choice that was made."""

from collections.abc import Sequence
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.meaning.arrays import Array, size
from derivations.notation.meaning.scope import Arbitrary, Differentiation, Formula, Trace, Value
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s

ONE_READING = s.Number | s.Variable | s.Constant | s.Terms | s.Negated | s.Fraction | s.Power | s.Root


class Reading(NamedTuple):
    """A plain one holds no form that is in the table of two readings."""

    formula: str
    shapes: tuple[str, ...]
    remarks: tuple[str, ...]
    is_plain: bool

    def __str__(self) -> str:
        return "\n".join([self.formula, *self.shapes, *self.remarks])


def reading(theory: Theory, formula: str, traces: Sequence[Trace], syntax: Sequence[s.Node]) -> Reading:
    names = dict.fromkeys(name for trace in traces for name in trace.names if name in theory.scope)
    choices = [choice for trace in traces for choice in trace.choices]
    held = [held_fixed(theory, each) for trace in traces for each in trace.differentiations]
    is_plain = not choices and all(has_one_reading(each) for side in syntax for each in s.walk(side))
    shapes = tuple(f"{name.partition('#')[0]} is {described(theory.scope[name])}" for name in names)
    return Reading(formula, shapes, tuple(dict.fromkeys([*held, *choices])), is_plain)


def has_one_reading(syntax: s.Node) -> bool:
    if isinstance(syntax, s.Factors):
        return "/" not in syntax.signs and not any(
            isinstance(each, s.Brackets) for each in syntax.factors[1:]
        )
    return isinstance(syntax, ONE_READING | s.Brackets)


def held_fixed(theory: Theory, derivative: Differentiation) -> str:
    reals = (each.name for each in theory.declared.variables if not each.domain.integer)
    others = [name for name in reals if name in derivative.body and name != derivative.symbol]
    return f"the derivative by {derivative.variable} holds {', '.join(others) or 'nothing else'} fixed"


def described(meaning: Value | Formula | Arbitrary) -> str:
    if isinstance(meaning, Formula):
        return f"a defined function of {', '.join(meaning.parameters)}"
    if isinstance(meaning, Arbitrary):
        takes, outputs = (
            (str(meaning.takes(at)) for at in range(len(meaning.sizes))),
            meaning.function.outputs,
        )
        gives = f"a column of size {size(outputs)}" if outputs else "a number"
        return f"any smooth function from {' and '.join(takes)} to {gives}"
    marks = ["random"] * meaning.array.is_random + ["by definition"] * bool(meaning.definition)
    return ", ".join([shape(meaning.array), *marks])


def shape(array: Array) -> str:
    member = array.layout.lstrip("^_")
    count = len(array.layout) - len(member)
    if count:
        sizes = " by ".join(map(size, array.axes[:count]))
        return f"a family of size {sizes}, each {shape(Array(member, array.axes[count:], array.entry))}"
    return "a whole number" if not member and t.is_integer(array.entry) else str(array)
