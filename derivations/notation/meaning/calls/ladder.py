"""The readings of a call, in the order in which they are tried: whole, entry by entry, and broadcast."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.notation.meaning.arrays import Array, ShapeError, scalar
from derivations.notation.meaning.calls import CallError, tried, unfold, with_functions
from derivations.notation.meaning.calls.declared import applied
from derivations.notation.meaning.calls.zeros import array_named, with_shaped_zeros
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.functions import holds_an_activation
from derivations.notation.meaning.names.known import mentions
from derivations.notation.meaning.scope import Arbitrary, Formula, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain

Reader = Callable[[Context, s.Call, Sequence[Array]], Array]  # of a function's value, or of its slope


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
    return first_that_fits(context, syntax, arguments, unfold)


def first_that_fits(context: Context, syntax: s.Call, arguments: list[Array], read: Reader) -> Array:
    strict, arguments = replace(context, is_strict=True), with_shaped_zeros(context, syntax, arguments)
    try:
        return as_a_whole(strict, syntax, arguments, read)
    except CallError:
        trial = replace(strict, trace=Trace())
        if (found := entry_by_entry(trial, syntax, arguments, read)) and is_meant(context, syntax, arguments):
            context.trace.absorb(trial.trace)
            return found
        if context.is_strict:
            raise
    return read(context, syntax, arguments)


def as_a_whole(context: Context, syntax: s.Call, arguments: Sequence[Array], read: Reader) -> Array:
    r"""With g(t) := t \cdot (1 - t), the g of a column could be an inner product or act on each entry."""
    function, trace = context.formula(syntax.name), Trace()
    whole = read(replace(context, trace=trace), syntax, arguments)
    context.trace.absorb(trace)
    is_for_arrays = array_named(function, function.parameters[-1])
    is_size = Form.BARS in trace.choices.values() and function.parameters[-1].islower()  # as in |t|
    is_dotted = Form.DOT in trace.choices.values() and not syntax.slopes  # a total has its terms' slopes
    mixes_entries = is_dotted or (arguments[-1].is_square and (is_size or multiplies_an_activation(function)))
    if mixes_entries and not is_for_arrays and entry_by_entry(context, syntax, arguments, read):
        products = ("A B", r"A \odot B") if arguments[-1].is_square else ("u^T v", r"u \odot v")
        raise TwoReadingsError(Form.DOT, syntax.place, *products)
    is_constant = len(arguments) == 1 and not mentions(function.body, function.parameters[0])
    if is_constant and arguments[0].layout in ("r", "c") and not is_for_arrays and not whole.layout:
        rewritings = plain(function.body), rf"({plain(function.body)}) \mathbf{{1}}"
        raise TwoReadingsError(Form.ENTRYWISE, syntax.place, *rewritings)
    return whole


def multiplies_an_activation(function: Formula) -> bool:
    r"""Whether it multiplies, or takes a power of, what it gets entry by entry, as `t \tanh(t)` does."""

    def varies(syntax: s.Node) -> bool:
        return mentions(syntax, function.parameters[-1])

    return any(
        holds_an_activation(function.scope, each, function.parameters[-1])
        for each in s.walk(function.body)
        if isinstance(each, s.Power)
        or (isinstance(each, s.Factors) and sum(map(varies, each.factors)) > 1 and r"\odot" not in each.signs)
    )


def entry_by_entry(
    context: Context, syntax: s.Call, arguments: Sequence[Array], read: Reader
) -> Array | None:
    """A function of one number, at each entry of an array that its formula cannot take whole."""
    *scripts, array = arguments
    is_a_gradient = syntax.slopes and not syntax.by_primes
    if is_a_gradient or not array.layout or not array.is_sized or len(scripts) != sum(syntax.scripts):
        return None
    with suppress(CallError, ShapeError):
        found = array.map(lambda entry: read(context, syntax, [*scripts, scalar(entry)]).scalar)
        context.trace.note(Form.ENTRYWISE, f"{syntax.shown} acts on each entry of its argument")
        return found
    return None


def is_meant(context: Context, syntax: s.Call, arguments: Sequence[Array]) -> bool:
    """Whether a call that can be read entry by entry should be. If that is left open, it is refused."""
    function, array = context.formula(syntax.name), arguments[-1]
    parameter = function.parameters[-1]
    is_for_arrays = array_named(function, parameter)
    if array.is_square and (
        parameter.isupper() or not holds_an_activation(function.scope, function.body, parameter)
    ):  # a polynomial or an F(A) may be built from the products of the matrix
        raise TwoReadingsError(Form.ENTRYWISE, syntax.place, f"{syntax.shown}(A_{{ij}})", "A^2 + I")
    if is_for_arrays and any(holds_a_length(each, parameter) for each in s.walk(function.body)):
        raise TwoReadingsError(Form.BARS, syntax.place, rf"\|{parameter}\|", f"|{parameter}_i|")
    whole = tried(context, syntax, arguments)
    mixes_entries = whole.is_dotted or whole.layout not in (None, array.layout)
    if mixes_entries and not is_for_arrays and not syntax.slopes:
        raise TwoReadingsError(Form.DOT, syntax.place, "u^T v", r"u \odot v")
    return not (mixes_entries and is_for_arrays)


def holds_a_length(syntax: s.Node, parameter: str) -> bool:
    """Physicists write |w|^2 and w / |w| with the length of a column."""
    match syntax:
        case s.Power(_, s.Bars(_, inside), s.Number(_, "2")) | s.Fraction(_, _, s.Bars(_, inside)):
            return mentions(inside, parameter)
        case s.Factors(_, (*_, s.Bars(_, inside)), (*_, "/")):
            return mentions(inside, parameter)
    return False
