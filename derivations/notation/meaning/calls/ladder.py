"""The readings of a call, in the order in which they are tried: whole, entry by entry, and broadcast."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from derivations.notation.meaning.arrays import Array, ShapeError, scalar
from derivations.notation.meaning.calls import CallError, layout_at, unfold, with_functions
from derivations.notation.meaning.calls.declared import applied
from derivations.notation.meaning.calls.zeros import array_named, with_shaped_zeros
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.functions import ACTIVATIONS
from derivations.notation.meaning.names.known import mentions
from derivations.notation.meaning.scope import Arbitrary, Formula, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain

BY_ENTRY = (*ACTIVATIONS, "max", "min")
NOT_ALGEBRAIC = s.Function | s.Call | s.Cases | s.Indicator | s.Constant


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
