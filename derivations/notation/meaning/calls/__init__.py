"""The value of a defined function: its definition, unfolded for the shapes of its arguments."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Range
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError, scalar, within
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Conventions
from derivations.notation.meaning.names.calls.subjects import stem, unstyled
from derivations.notation.meaning.names.known import reached_by
from derivations.notation.meaning.scope import Formula, Signature, Trace, Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain

CALL_COST = 40  # steps of work, beside the nodes that a call builds


class CallError(NotationError):
    """A definition does not fit its arguments. It points at the outermost call."""


class Trial(NamedTuple):
    """The layout of a call's value, if it has one, and whether a dot in it was read as an inner product."""

    layout: str | None
    is_dotted: bool


def with_functions(context: Context, syntax: s.Call) -> tuple[Context, s.Call]:
    """The call, once its formula has taken in each argument that is a function. A 0 holds its place."""
    formula = context.formula(syntax.name)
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


def unfold(context: Context, syntax: s.Call, arguments: Sequence[Array]) -> Array:
    """The body is read with stand-ins for the parameters, so that it can differentiate by them."""
    function = context.formula(syntax.name)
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


def tried(context: Context, syntax: s.Call, arguments: Sequence[Array]) -> Trial:
    """The call, read with broadcasting and under no convention. It leaves no record."""
    trial = replace(context, trace=Trace(), conventions=Conventions(), is_strict=False)
    with suppress(NotationError, ShapeError):
        layout = arrays.collapsed(unfold(trial, syntax, arguments)).layout
        return Trial(layout, Form.DOT in trial.trace.choices.values())
    return Trial(None, is_dotted=False)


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
