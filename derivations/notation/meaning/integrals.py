"""The meaning of an integral. That of an array is the array of the integrals of its entries."""

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s


def integral(context: Context, syntax: s.Integral) -> Array:
    name, (low, high, axes) = t.fresh(syntax.variable), region(context, syntax)
    variable = Value(arrays.variable(name, "r" * len(axes), axes), name)
    terms = context.binding(syntax.variable, variable).array(syntax.body)
    if any(name in limit.free for axis in terms.axes for limit in axis):
        raise ShapeError("the terms must all have one shape")
    if syntax.variable in context.scope:
        context.trace.hidden[syntax.variable, terms.entry.free] = None
    if syntax.over is not None:
        form = Form.INTEGRAND if syntax.over else Form.NO_LIMITS
        context.trace.note(form, f"the integral is over every {syntax.variable}")
    return terms.map(lambda term: t.Integral(t.Lambda((name,), term), low, high, sum(axes, ())))


def region(context: Context, syntax: s.Integral) -> tuple[t.Expr | None, t.Expr | None, tuple[t.Axis, ...]]:
    """The two limits, and the axis of the variable if it is a column."""
    if syntax.declared:
        return syntax.declared
    if syntax.size:
        return None, None, ((t.ONE, context.integer(syntax.size)),)
    low, high = (context.number(each) if each else None for each in (syntax.low, syntax.high))
    return low, high, ()
