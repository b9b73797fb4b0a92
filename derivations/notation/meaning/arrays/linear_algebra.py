"""Products, transposes, determinants and inverses of arrays."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import DIAGONAL, UNSIZED, Array, ShapeError, blocks, build, scalar

HADAMARD = r"\odot"


class OrderMattersError(ShapeError):
    r"""A product with `\odot` in it fits its shapes in either order."""


def product(factors: Sequence[Array], signs: Sequence[str]) -> Array:
    """`signs` holds what is written before each factor."""
    factors = [reciprocal(each) if sign == "/" else each for each, sign in zip(factors, signs, strict=True)]
    if HADAMARD in signs:
        return hadamard(factors, signs)
    columns = dotted(factors, signs)
    return scalar(inner(*columns)) if columns else chained(factors)


def dotted(factors: Sequence[Array], signs: Sequence[str]) -> tuple[Array, Array] | None:
    """The two columns or rows that a dot stands between, if the product is an inner one."""
    for cut in (at for at, sign in enumerate(signs) if sign == r"\cdot"):
        left, right = attempted(chained, factors[:cut]), attempted(chained, factors[cut:])
        if left and right and left.layout == right.layout in ("r", "c"):
            return left, right
    return None


def attempted(combine: Callable[[Sequence[Array]], Array], factors: Sequence[Array]) -> Array | None:
    with suppress(ShapeError):
        return combine(factors) if any(factor.layout for factor in factors) else None
    return None


def reciprocal(array: Array) -> Array:
    return scalar(arrays.collapsed(array).scalar ** -1)


def chained(factors: Sequence[Array]) -> Array:
    # A row and what follows it make a number first, so that `x x^T y` and `v x^T y z` both fit.
    stack: list[Array] = []
    for factor in factors:
        is_after_row = stack and stack[-1].layout == "c" and factor.layout
        stack.append(multiply(stack.pop(), factor) if is_after_row else factor)
    numbers = tuple(factor.scalar for factor in stack if not factor.layout)
    others = [factor for factor in stack if factor.layout]
    return reduce(multiply, others + [scalar(t.Mul(numbers))] * bool(numbers))


def hadamard(factors: Sequence[Array], signs: Sequence[str]) -> Array:
    r"""`A u \odot v` is (A u) ⊙ v or A (u ⊙ v), whichever fits."""
    runs: list[list[Array]] = []
    for factor, sign in zip(factors, signs, strict=True):
        runs += [[]] * (sign == HADAMARD or not runs)
        runs[-1].append(factor)

    def products_first(_: Sequence[Array]) -> Array:
        return reduce(entry_product, map(chained, runs))

    def hadamard_first(_: Sequence[Array]) -> Array:
        merged = runs[0]
        for run in runs[1:]:
            *before, left = sorted(merged, key=lambda factor: bool(factor.layout))
            right, *after = sorted(run, key=lambda factor: not factor.layout)
            merged = [*before, entry_product(left, right), *after]
        return chained(merged)

    has_matrix_product = any(sum(bool(factor.layout) for factor in run) > 1 for run in runs)
    tighter = attempted(hadamard_first, factors) if has_matrix_product else None
    if tighter and attempted(products_first, factors):
        raise OrderMattersError
    return tighter or products_first(factors)


def entry_product(left: Array, right: Array) -> Array:
    return arrays.entrywise(
        [sized(left, right), sized(right, left)], "multiply entry by entry", t.Expr.__mul__
    )


def sized(array: Array, other: Array) -> Array:
    """The array, whose size must be clear from itself or from the other."""
    fitted = arrays.fit(array, other)
    fitted.ranges()
    return fitted


def inner(left: Array, right: Array) -> t.Expr:
    return arrays.sum_of_entries(blocks.entrywise([left, right], "take the inner product of", t.Expr.__mul__))


def multiply(left: Array, right: Array) -> Array:
    if (left.blocks and not right.layout) or (right.blocks and not left.layout):
        number, array = (right, left) if left.blocks else (left, right)
        return array.map(lambda entry: entry * number.scalar)
    if (
        (left.blocks or right.blocks)
        and (left.layout, right.layout) == ("r", "c")
        and left.is_sized
        and right.is_sized
    ):
        return blocks.product(left, right, multiply)
    if not left.layout or not right.layout or (left.layout, right.layout) == ("r", "c"):
        cut = len(left.axes)
        layout, axes = left.layout + right.layout, left.axes + right.axes
        return build(layout, axes, lambda *at: left.entry(*at[:cut]) * right.entry(*at[cut:]))
    if left.layout.endswith("c") and right.layout.startswith("r"):
        if DIAGONAL in left.axes + right.axes:
            scaling, other = (left, right) if DIAGONAL in left.axes else (right, left)
            return multiply(scalar(scaling.entry(t.ONE, t.ONE)), other)
        left, right = meeting(left, -1, right.axes[0]), meeting(right, 0, left.axes[-1])
        if left.axes[-1] == right.axes[0]:
            return (
                blocks.product(left, right, multiply)
                if left.blocks or right.blocks
                else contracted(left, right)
            )
    hint = ": for an inner product write `u^T v`" if left.layout == right.layout == "r" else ""
    raise ShapeError(f"cannot multiply {left} by {right}{hint}")


def meeting(array: Array, side: int, axis: t.Axis) -> Array:
    r"""An array made of bare `\mathbf{1}` takes the size that it meets, and is square if it is a matrix."""
    if array.axes[side] != UNSIZED:
        return array
    fitted = replace(array, axes=tuple(axis if own == UNSIZED else own for own in array.axes))
    fitted.ranges()
    return fitted


def contracted(left: Array, right: Array) -> Array:
    cut = len(left.axes) - 1

    def entry(*at: t.Expr) -> t.Expr:
        return arrays.total(right.axes[0], lambda k: left.entry(*at[:cut], k) * right.entry(k, *at[cut:]))

    return build(left.layout[:-1] + right.layout[1:], left.axes[:-1] + right.axes[1:], entry)


def transpose(array: Array) -> Array:
    layout = {"r": "c", "c": "r"}.get(array.layout, array.layout)
    turned = build(layout, array.axes[::-1], lambda *at: array.entry(*at[::-1]))
    return replace(
        turned, blocks=tuple(tuple(map(transpose, each)) for each in zip(*array.blocks, strict=True))
    )


def square(array: Array) -> t.Axis:
    """The axis of a square matrix."""
    if not array.is_square:
        raise ShapeError(f"expected a square matrix here, not {array}")
    return array.ranges()[0][1:]


def trace(array: Array) -> t.Expr:
    if array.blocks and blocks.bands(array, "r") == blocks.bands(array, "c"):
        return t.Add(tuple(trace(row[at]) for at, row in enumerate(array.blocks)))
    return arrays.total(square(array), lambda i: array.entry(i, i)) if array.layout else array.scalar


def determinant(array: Array) -> t.Expr:
    if DIAGONAL in array.axes and isinstance(array.entry.body, t.Delta):
        return t.ONE
    match array.blocks:
        case ((first, above), (below, last)) if blocks.bands(array, "r") == blocks.bands(array, "c"):
            if t.ZERO in (above.entry.body, below.entry.body):  # it is triangular
                diagonal = (determinant(each) if each.layout else each.scalar for each in (first, last))
                return t.Mul(tuple(diagonal)) + t.ZERO * arrays.sum_of_entries(array)
    return t.Determinant(*square(array), array.entry)


def inverse(array: Array) -> Array:
    if DIAGONAL in array.axes:
        return build("rc", array.axes, lambda i, j: t.Delta(i, j) / array.entry(t.ONE, t.ONE))
    low, high = square(array)
    found = build("rc", array.axes, lambda i, j: t.Inverse(low, high, array.entry, i, j))
    return replace(found, inverts=array) if array.blocks else found
