"""Arrays as NumPy users print them: a smaller one is repeated to fit, and a quotient or a power is by entry.

Such text is as often a slip of shape, so a step that fails beside it is refused, and is not called false.
A square matrix takes no number or column, and divides nothing: that could be `A + c I`, or an inverse.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import UNIT, Array, ShapeError, build, linear_algebra
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Square
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain, tight, written

OFFSETS = ("b", r"\mu", r"\epsilon", r"\varepsilon")  # nobody adds one of these to an array by a slip


def stretched(context: Context, operands: Sequence[Array], parts: Sequence[s.Node]) -> list[Array]:
    """The operands, each repeated to the shape of the largest wherever that has one meaning."""
    sized = [each for each in operands if each.is_sized and arrays.collapsed(each).layout]
    if context.is_strict or not sized:
        return [*operands]
    model = max(sized, key=lambda each: len(each.axes) - each.axes.count(UNIT))
    found = []
    for operand, part in zip(operands, map(s.unsigned, parts), strict=True):
        is_a_name = isinstance(part, s.Variable)
        larger = repeated(operand, model) if is_a_name or not is_an_inner_product(operand) else None
        if larger:
            context.trace.note(Form.BROADCAST, f"{plain(part)} is repeated to make {model}")
            is_plain = stem(written(part)) in OFFSETS if is_a_name else not operand.entry.free
            if not is_plain:
                context.trace.doubt(
                    Form.BROADCAST, part.place, rf"{tight(part)} \mathbf{{1}}", f"{tight(part)} v"
                )
        found.append(larger or operand)
    return found


def is_an_inner_product(array: Array) -> bool:
    """Whether it is a number that was made from whole arrays. The reader's own sums have no named index."""
    sums = (each for each in t.walk(array.entry) if isinstance(each, t.Sum))
    return not array.layout and any(each.term.names[0].startswith("#") for each in sums)


def repeated(array: Array, model: Array) -> Array | None:
    """None if it fits as it is, or not at all."""
    if array == arrays.ZERO or not array.is_sized or array.axes == model.axes:
        return None
    if not arrays.collapsed(array).layout:
        return None if model.is_square else arrays.filled(model, arrays.collapsed(array).scalar)
    vector = arrays.squeezed(array)
    if model.layout != "rc" or vector.layout == "rc" or (array.layout == "r" and model.is_square):
        return None
    # To NumPy, a plain vector goes along each row.
    sides = [0, 1] if array.layout == "r" else ["rc".index(vector.layout)]
    side = next((each for each in sides if model.axes[each] == vector.axes[0]), None)
    return None if side is None else build("rc", model.axes, lambda *at: vector.entry(at[side]))


def quotient(context: Context, top: Array, bottom: Array, parts: tuple[s.Node, s.Node]) -> Array:
    divisor = arrays.collapsed(bottom)
    if not divisor.layout:
        return top.map(lambda entry: entry / divisor.scalar)
    if context.is_strict or bottom.is_square or not bottom.is_sized or len(top.axes) == 1 < len(bottom.axes):
        raise ShapeError(f"expected a number here, not {bottom}")
    context.trace.note(Form.ENTRYWISE, f"each entry of {plain(parts[1])} divides its own")
    return arrays.entrywise(stretched(context, [top, bottom], parts), "divide", t.Expr.__truediv__)


def power(context: Context, syntax: s.Power, array: Array, exponent: t.Expr) -> Array:
    """Of a vector, or of a matrix that is not square. With a name, a 0 or a 1 above, it may be an iterate."""
    advice = rf"{array} has no powers: write `\|v\|^2` for its squared length, or `v \odot v`"
    if context.is_strict or not array.is_sized or exponent.free or exponent in (t.ZERO, t.ONE):
        raise ShapeError(advice)
    if exponent != t.Number(2) or array.layout == "rc":
        if array.layout == "rc" and exponent != t.Number(2):
            raise ShapeError(f"expected a square matrix here, not {array}")
        context.trace.doubt(Form.BROADCAST, syntax.place, r"v \odot v", r"\|v\|^2")
    elif not isinstance(base := s.bare(syntax.base), s.Function) or base.name == "E":  # sin(u)^2 is no length
        square = context.conventions.require(Square, advice)
        context.trace.note(Form.BROADCAST, square.value)
        if square == Square.LENGTH:
            if isinstance(base, s.Call):
                context.trace.doubt(Form.BROADCAST, syntax.place, r"\|v\|^2", r"v \odot v")
            return arrays.scalar(linear_algebra.inner(array, array))
    return array.map(lambda entry: entry**exponent)


def plain_signs(context: Context, syntax: s.Factors, factors: Sequence[Array]) -> list[str]:
    r"""The signs, with `\circ` and `*` as `\odot`. Beside a number, `*` only multiplies."""
    signs = [*syntax.signs]
    cuts = [0, *(at for at, sign in enumerate(signs) if sign not in ("", "/")), len(signs)]
    for start, at, stop in zip(cuts, cuts[1:], cuts[2:], strict=False):
        if signs[at] not in ("*", r"\circ"):
            continue
        sides = [linear_algebra.chained(run) for run in (factors[start:at], factors[at:stop])]
        if signs[at] == "*" and not all(side.layout for side in sides):
            signs[at] = r"\times"
            continue
        place, is_square = syntax.factors[at].place, any(side.is_square for side in sides)
        if signs[at] == "*" and is_square:
            raise TwoReadingsError(Form.STAR, place, r"A \odot B", "A B")
        if signs[at] == "*" or is_square:
            context.trace.doubt(Form.STAR, place, r"u \odot v", "A B" if is_square else "u^T v")
        context.trace.note(Form.STAR, f"{signs[at]} multiplies entry by entry")
        signs[at] = linear_algebra.HADAMARD
    return signs


def with_entrywise_slopes(context: Context, syntax: s.Factors, factors: Sequence[Array]) -> s.Factors:
    r"""Backpropagation leaves the `\odot` out of `y (1 - y)` and `\delta g'(z)`, where no product fits."""
    signs, start = [*syntax.signs], 0
    for at, pair in enumerate(pairwise(syntax.factors), 1):
        if not signs[at] and any(map(is_a_slope, pair)) and not factors[at].is_square:
            before = linear_algebra.attempted(linear_algebra.chained, factors[start:at])
            if (
                before
                and before.layout
                and (before.layout, before.axes) == (factors[at].layout, factors[at].axes)
            ):
                signs[at] = linear_algebra.HADAMARD
        start = at if signs[at] == linear_algebra.HADAMARD else start
    as_written = partial(linear_algebra.product, signs=syntax.signs)
    if context.is_strict or signs == [*syntax.signs] or linear_algebra.attempted(as_written, factors):
        return syntax
    context.trace.note(Form.STAR, f"{written(syntax)} is taken entry by entry")
    return replace(syntax, signs=tuple(signs))


def is_a_slope(syntax: s.Node) -> bool:
    """Whether it is a function with a prime, or 1 less something, as the slope of an activation is."""
    match s.bare(syntax):
        case s.Call(by_primes=True) | s.Terms(_, (s.Number(_, "1"), s.Negated())):
            return True
    return False
