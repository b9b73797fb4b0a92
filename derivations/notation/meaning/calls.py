"""The meaning of a call: a definition, unfolded for the shapes of its arguments, or a declared function."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.notation import tree as t
from derivations.notation.claims import Range
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError, scalar, within
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Conventions
from derivations.notation.meaning.functions import ACTIVATIONS
from derivations.notation.meaning.names.calls.subjects import stem, unstyled
from derivations.notation.meaning.names.known import mentions, reached_by
from derivations.notation.meaning.scope import Arbitrary, Formula, Signature, Trace, Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain

BY_ENTRY = (*ACTIVATIONS, "max", "min")
NOT_ALGEBRAIC = s.Function | s.Call | s.Cases | s.Indicator | s.Constant
CALL_COST = 40  # steps of work, beside the nodes that a call builds


class CallError(NotationError):
    """A definition does not fit its arguments. It points at the outermost call."""


def call(context: Context, syntax: s.Call) -> Array:
    if any(isinstance(each, s.Passed) for each in syntax.arguments):
        return call(*with_functions(context, syntax))
    function = context.scope[syntax.name]
    if isinstance(function, Arbitrary):
        return applied(context, function, syntax, [*map(context.array, syntax.arguments)])
    assert isinstance(function, Formula), "only a function's name is resolved to a call"
    pairs = zip(function.parameters, syntax.arguments, strict=True)
    arguments = [
        (context.family if name in function.pinned else context.array_or_set)(each) for name, each in pairs
    ]
    strict, arguments = replace(context, is_strict=True), with_shaped_zeros(context, syntax, arguments)
    try:
        return as_a_whole(strict, syntax, function, arguments)
    except CallError:
        trace = Trace()
        trial = replace(strict, trace=trace)
        if found := entry_by_entry(trial, syntax, arguments, partial(unfold, trial, syntax)):
            check_no_matrix_function(syntax, function, arguments[-1])
            if layout_at(context, syntax, arguments) != "":
                context.trace.absorb(trace)
                return found
            if not array_named(function, function.parameters[-1]):
                raise TwoReadingsError(Form.DOT, syntax.place, "u^T v", r"u \odot v") from None
        if context.is_strict:
            raise
    return unfold(context, syntax, arguments)


def check_no_matrix_function(call: s.Call, function: Formula, array: Array) -> None:
    """Of a square matrix, a polynomial or an F(A) may be built from its products, not its entries."""
    is_like_an_activation = any(isinstance(each, NOT_ALGEBRAIC) for each in s.walk(function.body))
    if array.is_square and (function.parameters[-1].isupper() or not is_like_an_activation):
        raise TwoReadingsError(Form.ENTRYWISE, call.place, f"{call.shown}(A_{{ij}})", "A^2 + I")


def layout_at(context: Context, syntax: s.Call, arguments: Sequence[Array]) -> str | None:
    """That of its value, if it has one under no convention. The trial leaves no record."""
    with suppress(NotationError, ShapeError):
        trial = replace(context, trace=Trace(), conventions=Conventions(), is_strict=False)
        return arrays.collapsed(unfold(trial, syntax, arguments)).layout
    return None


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


def with_functions(context: Context, syntax: s.Call) -> tuple[Context, s.Call]:
    """The call, once its formula has taken in each argument that is a function. A 0 holds its place."""
    formula = context.scope[syntax.name]
    assert isinstance(formula, Formula)
    functions, parameters, arguments = {}, [], []
    for parameter, each in zip(formula.parameters, syntax.arguments, strict=True):
        if isinstance(each, s.Passed):
            if parameter in formula.pinned:
                raise ShapeError(f"`{syntax.shown}` uses a name that depends on the outer `{parameter}`")
            head, held = Signature(inside=len(each.parameters)), reached(context, each)
            functions[parameter] = Formula(head, each.parameters, (), {}, each.body, context.scope, held)
            parameter, each = t.fresh(parameter), s.Number(each.place, "0")
        parameters.append(parameter)
        arguments.append(each)
    filled = replace(formula, parameters=tuple(parameters), scope={**formula.scope, **functions})
    shorter = replace(syntax, name=t.fresh(syntax.name), arguments=tuple(arguments))
    return context.inside({**context.scope, shorter.name: filled}), shorter


def as_a_whole(context: Context, syntax: s.Call, function: Formula, arguments: Sequence[Array]) -> Array:
    r"""With g(t) := t \cdot (1 - t), the g of a column could be an inner product or act on each entry."""
    trace = Trace()
    whole = unfold(replace(context, trace=trace), syntax, arguments)
    context.trace.absorb(trace)
    is_for_arrays = array_named(function, function.parameters[-1])
    is_size = Form.BARS in trace.choices.values() and function.parameters[-1].islower()  # as in |t|
    mixes_entries = Form.DOT in trace.choices.values() or (
        arguments[-1].is_square and (is_size or is_activation(function))
    )
    of_numbers = partial(unfold, context, syntax)
    if mixes_entries and not is_for_arrays and entry_by_entry(context, syntax, arguments, of_numbers):
        products = ("A B", r"A \odot B") if arguments[-1].is_square else ("u^T v", r"u \odot v")
        raise TwoReadingsError(Form.DOT, syntax.place, *products)
    is_constant = len(arguments) == 1 and not mentions(function.body, function.parameters[0])
    if is_constant and arguments[0].layout in ("r", "c") and not is_for_arrays and not whole.layout:
        rewritings = plain(function.body), rf"({plain(function.body)}) \mathbf{{1}}"
        raise TwoReadingsError(Form.ENTRYWISE, syntax.place, *rewritings)
    return whole


def is_activation(function: Formula) -> bool:
    r"""Whether it multiplies, or takes a power of, what it gets entry by entry, as `t \tanh(t)` does."""

    def holds_one(syntax: s.Node) -> bool:
        return any(isinstance(each, s.Function) and each.name in BY_ENTRY for each in s.walk(syntax))

    def varies(syntax: s.Node) -> bool:
        return mentions(syntax, function.parameters[-1])

    return any(
        isinstance(each, s.Power)
        or (isinstance(each, s.Factors) and sum(map(varies, each.factors)) > 1 and r"\odot" not in each.signs)
        for each in s.walk(function.body)
        if holds_one(each)
    )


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


def entry_by_entry(
    context: Context, syntax: s.Call, arguments: Sequence[Array], of_numbers: Callable[[list[Array]], Array]
) -> Array | None:
    """A function of one number, at each entry of an array that its formula cannot take whole."""
    *scripts, array = arguments
    if not array.layout or not array.is_sized or len(scripts) != sum(syntax.scripts):
        return None
    with suppress(CallError, ShapeError):
        found = array.map(lambda entry: of_numbers([*scripts, scalar(entry)]).scalar)
        context.trace.note(Form.ENTRYWISE, f"{syntax.shown} acts on each entry of its argument")
        return found
    return None


def unfold(context: Context, syntax: s.Call, arguments: Sequence[Array]) -> Array:
    """The body is read with stand-ins for the parameters, so that it can differentiate by them."""
    function = context.scope[syntax.name]
    assert isinstance(function, Formula)
    context.budget.spend(CALL_COST)
    context.trace.absorb(function.trace)
    inner = outer = context.inside(function.scope)
    passed, guards = {}, []
    for parameter, argument, written in zip(function.parameters, arguments, syntax.arguments, strict=True):
        if parameter in function.pinned:
            check_pinned(outer, syntax.shown, parameter, argument)
            continue
        symbol, integer = t.fresh(parameter), t.is_integer(argument.entry)
        if parameter in function.limits:
            if not integer:
                raise ShapeError(f"the index `{parameter}` of `{syntax.shown}` is a whole number")
            guards.append((argument.scalar, *map(outer.integer, function.limits[parameter])))
        random = argument.is_random
        stand_in = arrays.variable(symbol, argument.layout, argument.axes, integer=integer, random=random)
        inner = inner.binding(parameter, Value(stand_in, symbol))
        inner, passed[symbol] = (
            inner.passing(symbol, argument.entry.free | reached(context, written)),
            argument,
        )
    result = body_of(inner, function, syntax)
    check_expectations(syntax, result, {symbol for symbol, each in passed.items() if each.is_random})
    check_given(syntax, result, function, passed)
    for symbol in [symbol for symbol in passed if symbol not in result.entry.free]:
        check_no_namesake(function, symbol.partition("#")[0], syntax)
        result = needing(result, passed[symbol])
    for index, low, high in guards:
        result = within(result, index, (low, high))
    return result.substitute(
        {symbol: arrays.by_outcome(each) if each.is_random else each.entry for symbol, each in passed.items()}
    )


def check_expectations(call: s.Call, body: Array, random_arguments: set[str]) -> None:
    """With g(t) := E[t Y], the mean in g(X) may be over X too, or over Y alone."""
    for mean in t.walk(body.entry) if random_arguments else ():
        if isinstance(mean, t.Expectation | t.Conditional):
            outcome = (t.Symbol(mean.term.names[0], (), True),)
            given = t.Add(mean.given).free if isinstance(mean, t.Conditional) else frozenset()
            symbols = (each for each in t.walk(mean.term) if isinstance(each, t.Symbol))
            averaged = {each.name for each in symbols if each.indices[:1] == outcome} - given
            if averaged & random_arguments and (rest := ", ".join(sorted(averaged - random_arguments))):
                rewritings = (
                    rf"\mathbb{{E}}[...] \text{{ in place of }} {plain(call)}",
                    rf"define {call.shown}(...) := \mathbb{{E}}_{{{rest}}}[...]",
                )
                raise TwoReadingsError(Form.RANDOM_ARGUMENT, call.place, *rewritings)


def check_given(call: s.Call, body: Array, function: Formula, passed: Mapping[str, Array]) -> None:
    """With m(X) := E[Y | X] of a random X, m(Z) may be given Z, or be given that X has the value Z."""
    means = (each for each in t.walk(body.entry) if isinstance(each, t.Conditional)) if passed else ()
    for symbol in sorted(passed.keys() & {name for each in means for name in t.Add(each.given).free}):
        name, argument = symbol.partition("#")[0], passed[symbol]
        namesake = function.scope.get(name)
        if isinstance(namesake, Value) and namesake.array.is_random and argument != namesake.array:
            rewritings = (
                rf"\mathbb{{E}}[... \mid {plain(call.arguments[-1])}]",
                rf"\mathbb{{E}}[... \mid {name} = ...]",
            )
            raise TwoReadingsError(Form.RANDOM_ARGUMENT, call.place, *rewritings)


def reached(context: Context, syntax: s.Node) -> frozenset[str]:
    """The names in some syntax, and those that their definitions reach."""
    return frozenset(s.names_in(syntax) | reached_by(context.scope, syntax))


def needing(result: Array, ignored: Array) -> Array:
    """An argument must be defined even if the body ignores it."""
    if not ignored.is_sized or isinstance(ignored.entry.body, t.Symbol):
        return result
    return result.map(lambda entry: entry + t.ZERO * arrays.sum_of_entries(ignored))


def check_no_namesake(function: Formula, ignored: str, call: s.Call) -> None:
    """A J(θ) that holds only θ_0, or a J(θ_0) that holds only θ, would not move with its argument.

    Nor would a P(H) or an MSE(θ̂) that holds neither, where a reader takes the argument for a label.
    """
    namesakes = [name for name in function.reaches if stem(name) == stem(ignored)]
    takes_one_value = len(function.parameters) == 1 and not function.arities
    is_a_label = takes_one_value and (ignored.isupper() or ignored.startswith(r"\hat"))
    namesakes += [ignored] * is_a_label
    argument = dict(zip(function.parameters, map(plain, call.arguments), strict=True)).get(ignored, "")
    is_at_itself = unstyled(argument) == unstyled(ignored) and not call.slopes
    if (namesake := min(namesakes, default=None)) and not is_at_itself:
        rewritings = f"define {call.shown}({namesake}) := ... {namesake} ...", f"{call.shown}({ignored})"
        raise TwoReadingsError(Form.LABEL, call.place, *rewritings)


def check_pinned(outer: Context, name: str, parameter: str, argument: Array) -> None:
    is_value = isinstance(outer.scope[parameter], Value)
    if not is_value or argument.entry != outer.value(parameter).array.entry:
        raise ShapeError(
            f"`{name}` uses a name that depends on the outer `{parameter}`, so it takes only "
            f"`{parameter}` itself: give that name `{parameter}` as a parameter, or rename the parameter"
        )


def body_of(context: Context, function: Formula, call: s.Call) -> Array:
    try:
        ranges = [Range(t.fresh(name), *axis_of(context, function.limits[name])) for name in function.entries]
        for name, each in zip(function.entries, ranges, strict=True):
            context = context.binding(name, Value(scalar(each.index)))
        member = context.array_or_set(function.body)
        return arrays.gathered(scalar(member.scalar), (), ranges) if ranges else member
    except CallError as error:
        raise CallError(error.message, call.place) from None
    except NotationError as error:
        is_final = isinstance(error, TwoReadingsError) and error.form not in (Form.BARS, Form.ENTRYWISE)
        kind = NotationError if is_final else CallError
        raise kind(f"in `{call.shown}`, on line {error.line}: {error}", call.place) from None


def axis_of(context: Context, limits: tuple[s.Node, s.Node]) -> t.Axis:
    low, high = (arrays.tidy_size(context.integer(limit)) for limit in limits)
    return low, high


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
