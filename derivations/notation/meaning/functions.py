"""The meaning of the functions that are built in: elementary ones, those of matrices, and norms."""

from collections.abc import Callable
from functools import reduce

from derivations.notation import tree as t
from derivations.notation.meaning import arrays, chance
from derivations.notation.meaning.arrays import Array, ShapeError, linear_algebra
from derivations.notation.meaning.conditions import as_set
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.names.known import mentions
from derivations.notation.meaning.scope import Formula, Scope
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import is_listed
from derivations.notation.syntax.writer import plain, tight

# A function that can be written with the others is, so that the kernel has one less to know.
ELEMENTARY: dict[str, Callable[[t.Expr], t.Expr]] = {
    "exp": t.Exp,
    "log": t.Log,
    "sin": t.Sin,
    "cos": t.Cos,
    "tan": lambda x: t.Sin(x) / t.Cos(x),
    "sinh": lambda x: (t.Exp(x) - t.Exp(-x)) / 2,
    "cosh": lambda x: (t.Exp(x) + t.Exp(-x)) / 2,
    "tanh": lambda x: t.ONE - t.Number(2) / (t.Exp(x * 2) + 1),
    "sign": lambda x: t.Indicator(x, ">", t.ZERO) - t.Indicator(x, "<", t.ZERO),
}
ACTIVATIONS = ("tanh", "sign")  # of a square matrix, nobody in this subject means their power series


def function(context: Context, syntax: s.Function) -> Array | t.Expr:
    match syntax.name, syntax.arguments:
        case "log", (argument, base):
            divisor = t.Log(context.number(base))
            return each_entry(context, "log", argument, lambda entry: t.Log(entry) / divisor)
        case name, (argument,) if name in ELEMENTARY:
            value = each_entry(context, name, argument, ELEMENTARY[name])
            return value if syntax.power == 1 else value.map(lambda entry: entry**syntax.power)
        case "max" | "min", (_, _, *_):
            operands = arrays.spread([context.array(each) for each in syntax.arguments], lambda _: True)
            if not any(operand.layout for operand in operands):
                context.check_no_bold_zero(*syntax.arguments)
            if any(not operand.is_sized for operand in operands):
                raise ShapeError(r"write `I_n` or `\mathbf{1}_n` here, with its size")
            return arrays.entrywise(operands, "compare", greatest if syntax.name == "max" else least)
        case "max" | "min", _:
            raise ShapeError(
                rf"`\{syntax.name}` takes at least 2 expressions: or write `\{syntax.name}_k z_k`"
            )
        case "positive part", (argument,):
            if (array := context.array(argument)).layout not in ("", "r"):
                raise ShapeError("a pseudoinverse is out of the checker's reach")
            return array.map(lambda entry: t.Max(entry, t.ZERO))
        case "det", (argument,):
            return linear_algebra.determinant(context.array(argument))
        case "tr", (argument,):
            return linear_algebra.trace(as_an_array(context, argument))
        case "inner", (left, right):
            return linear_algebra.inner(as_an_array(context, left), as_an_array(context, right))
        case "diag", (argument,):
            return diagonal(context.array(argument))
        case "diag", entries:
            return diagonal(arrays.column([context.number(entry) for entry in entries]))
        case "binom", (top, bottom):
            return binomial(context.integer(top), context.integer(bottom))
        case "E" | "Pr" | "Var" | "Cov", _:
            return chance.statistic(context, syntax)
    raise ShapeError(f"{len(syntax.arguments)} is not the number of arguments that this function takes")


def each_entry(context: Context, name: str, argument: s.Node, change: Callable[[t.Expr], t.Expr]) -> Array:
    context.check_no_bold_zero(argument)
    array = arrays.collapsed(context.array(argument))
    array.ranges()
    if array.is_square and name not in ACTIVATIONS:
        of_entry = rf"\{name}{{({tight(argument)}_{{ij}})}}"
        raise TwoReadingsError(Form.ENTRYWISE, argument.place, of_entry, r"let B \in \mathbb{R}^{n \times n}")
    if array.layout:
        context.trace.note(Form.ENTRYWISE, f"{name} acts on each entry of {plain(argument)}")
    return array.map(change)


def holds_an_activation(scope: Scope, syntax: s.Node, parameter: str) -> bool:
    """Whether the parameter goes into something that is not algebraic, here or in a call."""
    return any(
        is_an_activation(scope, each, parameter) and mentions(each, parameter) for each in s.walk(syntax)
    )


def is_an_activation(scope: Scope, syntax: s.Node, parameter: str = "") -> bool:
    match syntax:
        case s.Function(_, name):
            return name in (*ELEMENTARY, "max", "min", "positive part")
        case s.Power(_, _, exponent):
            return mentions(exponent, parameter)
        case s.Call(_, name) if isinstance(called := scope.get(name), Formula):
            return holds_an_activation(called.scope, called.body, called.parameters[-1])
    return isinstance(syntax, s.Call | s.Cases | s.Indicator)


def greatest(*values: t.Expr) -> t.Expr:
    return reduce(t.Max, values)


def least(*values: t.Expr) -> t.Expr:
    return -greatest(*(-value for value in values))


def diagonal(vector: Array) -> Array:
    if vector.layout != "r":
        raise ShapeError(f"expected a column here, not {vector}")
    vector.ranges()
    return arrays.build("rc", vector.axes * 2, lambda i, j: t.Delta(i, j) * vector.entry(i))


def binomial(n: t.Expr, k: t.Expr) -> t.Expr:
    inside = t.Indicator(k, "≥", t.ZERO) * t.Indicator(k, "≤", n)
    ways = t.Cases((inside, t.ONE - inside), (t.ONE / t.Factorial(k) / t.Factorial(n - k), t.ZERO))
    return t.Factorial(n) * ways


def bars(context: Context, syntax: s.Bars) -> t.Expr:
    array = as_set(context, syntax.body) if is_listed(syntax.body) else context.array_or_set(syntax.body)
    inside = plain(syntax.body)
    if array.is_set:
        return arrays.sum_of_entries(array)
    array = arrays.collapsed(array)
    if array.layout == "rc":
        context.trace.note(Form.BARS, f"|{inside}| is a determinant")
        return linear_algebra.determinant(array)
    if array.layout:
        raise TwoReadingsError(Form.BARS, syntax.place, rf"\|{inside}\|", f"|({inside})_i|")
    return t.Abs(array.scalar)


def as_an_array(context: Context, syntax: s.Node) -> Array:
    """What stands in a norm, a trace or the like. A function that holds one takes no array entry by entry."""
    array = context.array(syntax)
    if context.is_strict and not array.layout and not array.entry.free.isdisjoint(context.passed):
        raise ShapeError("expected a column or a matrix here, not a number")
    return array


def norm(context: Context, syntax: s.Norm, is_squared: bool = False) -> t.Expr:
    array, which = as_an_array(context, syntax.body), syntax.which
    if syntax.order:
        return other_norm(context, array, syntax.order)
    if array.layout == "rc" and is_squared and not which:
        inside, which = plain(syntax.body), "F"
        context.trace.note(Form.NORM, f"the norm of {inside} is Frobenius's")
        context.trace.doubt(Form.NORM, syntax.place, rf"\|{inside}\|_F", r"\|A v\|")
    if (array.layout == "rc") != (which == "F"):
        raise ShapeError(r"the norm of a matrix is written `\|A\|_F`, and that of a vector `\|v\|`")
    if which == "1" or not array.layout:
        return arrays.sum_of_entries(array.map(t.Abs))
    if which == r"\infty":
        return t.Greatest(*array.ranges()[0][1:], array.map(t.Abs).entry)
    return t.Root(arrays.sum_of_entries(array.map(lambda entry: entry**2)))


def other_norm(context: Context, vector: Array, script: s.Node) -> t.Expr:
    """That of a power p, the count of entries that are not 0, or the one that a matrix gives."""
    order = context.array(script)
    if order.layout and vector.layout == "r":
        name = tight(script)
        is_a_covariance = stem(name) == r"\Sigma"  # which some books invert
        rewritings = rf"\sqrt{{v^T {name} v}}", rf"\sqrt{{v^T {name}^{{-1}} v}}"
        context.trace.note(Form.NORM, f"the norm of v by {name} is {rewritings[0]}")
        context.trace.doubt(Form.NORM, script.place, *rewritings, is_about_a_gap=not is_a_covariance)
        return t.Root(linear_algebra.inner(vector, linear_algebra.multiply(order, vector)))
    if not order.layout and order.scalar.free and vector.axes == ((t.ONE, order.scalar),):
        context.trace.doubt(Form.NORM, script.place, r"\|v\|_p", r"\|v\| / \sqrt{n}")  # as statisticians mean
    if order == arrays.ZERO and vector.layout != "rc":
        return arrays.sum_of_entries(vector.map(lambda entry: t.Indicator(entry, "≠", t.ZERO)))
    total = sum_of_powers(vector, order.scalar)
    match order.scalar:
        case t.Number(int(degree)) if degree < 100:
            return t.Root(total, degree)
    return t.Power(total, t.ONE / order.scalar)


def sum_of_powers(vector: Array, order: t.Expr) -> t.Expr:
    """The p-norm to the power p, which is defined only where p is positive."""
    if vector.layout == "rc":
        raise ShapeError(r"the norm of a matrix is written `\|A\|_F`")
    total = arrays.sum_of_entries(vector.map(lambda entry: t.Abs(entry) ** order))
    return total + t.ZERO * t.Log(order)
