"""Takes partial derivatives, lays them out as an array, and multiplies those of a chain rule.

Books differ on where each partial derivative goes, so a Jacobian needs the block's `Layout`. Many also write
a chain rule as a product that only looks like one of matrices: it sums over the entries of the shared name.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError, build, linear_algebra, within
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Diagonal, Layout
from derivations.notation.meaning.derivatives.targets import Target
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s

VECTORS = ("r", "c")
NO_LAYOUT = "a Jacobian has two layouts, so it cannot stand in a set-up block: move it beside its `show`"


class Partials(NamedTuple):
    """Of each entry of an array with the layout `of`, by each of one with the layout `by`, in that order.

    They are diagonal if the two have one shape, and each entry of the one holds only its own of the other.
    Those of a square matrix, or of a variable by itself, are not, since books write `I` for them.
    """

    of: str
    by: str
    array: Array
    is_diagonal: bool = False

    def as_a(self, layout: str) -> Array:
        return replace(self.array, layout=layout)


def differentiate(array: Array, target: Target) -> Partials:
    _, symbol, whole, fixed, *_ = target
    layout, axes = whole.layout[len(fixed) :], whole.axes[len(fixed) :]
    layout = "r" if layout == "^" else layout
    array = arrays.collapsed(array) if layout else array
    bound = arrays.variable(name := t.fresh(symbol), whole.layout, whole.axes).entry

    def entry(*at: t.Expr) -> t.Expr:
        function = t.Lambda((name,), t.substitute(array.entry(*at[: len(array.axes)]), {symbol: bound}))
        return t.Derivative(function, (*fixed, *at[len(array.axes) :]), whole.entry)

    result = build(array.layout + layout, array.axes + axes, entry)
    for index, axis in zip(fixed, whole.axes, strict=False):
        result = within(result, index, axis)
    own = [t.Symbol(t.fresh(""), (), True) for _ in array.axes]
    read = (
        {each.indices for each in t.entries_of(symbol, array.entry(*own))}
        if axes and array.axes == axes
        else set()
    )
    is_itself = isinstance(arrays.unguarded(array.entry.body), t.Symbol) and not target.definition
    is_diagonal = read == {(*fixed, *own)} and not array.is_square and not is_itself
    return Partials(array.layout, layout, result, is_diagonal)


def laid_out(context: Context, syntax: s.Node, partials: Partials, is_gradient: bool = False) -> Array:
    r"""A gradient, with `\nabla`, has the shape of its variable in every layout."""
    of, by, array, _ = partials
    if not by or (not of and is_gradient):
        return partials.as_a(of + by)
    if not of and context.conventions.answer(Layout) != Layout.NUMERATOR:
        return partials.as_a(by)
    if not of:
        context.trace.note(Form.LAYOUT, Layout.NUMERATOR.value)
        if partials.as_a(by).is_square:  # a few books transpose this too
            context.trace.doubt(Form.LAYOUT, syntax.place, r"\nabla_W L", r"(\nabla_W L)^T")
        return partials.as_a("c" if by == "r" else by)
    may_be_slopes = partials.is_diagonal and not is_gradient and not context.in_matrix_product
    if may_be_slopes and context.conventions.answer(Layout) and context.conventions.answer(Diagonal):
        context.trace.note(Form.LAYOUT, Diagonal.BY_ENTRY.value)
        return build(of, array.axes[: len(of)], lambda *at: array.entry(*at, *at))
    if of not in VECTORS or by not in VECTORS:
        context.conventions.is_lacking |= not context.conventions.answer(Layout)
        raise ShapeError(
            f"this derivative has {len(array.axes)} indices, so it stands only in a chain rule. "
            "If it took more of its term than you meant, add brackets"
        )
    layout = context.conventions.require(Layout, NO_LAYOUT)
    context.trace.note(Form.LAYOUT, layout.value)
    jacobian = partials.as_a("rc")
    return linear_algebra.transpose(jacobian) if layout == Layout.DENOMINATOR else jacobian


def by_a_row(partials: Partials) -> Array:
    """A transposed variable goes across, in every layout."""
    if (partials.of, partials.by) == ("r", "r"):
        return partials.as_a("rc")
    if partials.of or not partials.by:
        raise ShapeError("only a number or a column has a derivative by a transposed array")
    return linear_algebra.transpose(partials.as_a(partials.by))


def chain_rule(context: Context, syntax: s.Node, links: Sequence[Partials], order: Sequence[int]) -> Array:
    """The links as they are written. `order` goes through them from the outermost function inwards.

    Where their product as matrices has the right shape, that is what a reader sees.
    """
    summed = laid_out(context, syntax, reduce(through, (links[at] for at in order)))

    def as_matrices(_: Sequence[Array]) -> Array:
        return linear_algebra.chained([laid_out(context, syntax, each) for each in links])

    product = linear_algebra.attempted(as_matrices, [each.array for each in links])
    if product and (product.layout, product.axes) == (summed.layout, summed.axes):
        return product
    context.trace.note(Form.LAYOUT, "the chain rule sums over the entries of each name that it shares")
    return summed


def through(outer: Partials, inner: Partials) -> Partials:
    cut, depth = len(outer.of), len(outer.by)
    shared = outer.array.axes[cut:]
    if shared != inner.array.axes[: len(inner.of)]:
        raise ShapeError("the shapes in this chain rule do not fit")

    def entry(*at: t.Expr) -> t.Expr:
        def term(*between: t.Expr) -> t.Expr:
            return outer.array.entry(*at[:cut], *between) * inner.array.entry(*between, *at[cut:])

        return arrays.sum_of_entries(build(outer.by, shared, term))

    axes = outer.array.axes[:cut] + inner.array.axes[depth:]
    return Partials(outer.of, inner.by, build(outer.of + inner.by, axes, entry))


def chain_at(context: Context, factors: Sequence[s.Node], signs: Sequence[str]) -> list[int]:
    """The positions of the first factors, from the outermost function inwards, as far as they link up."""
    links = [as_link(context, factor) for factor in factors]
    order: list[int] = []
    for at, link in enumerate(links):
        if not link or signs[at] not in ("", r"\cdot", r"\times", "*"):
            break
        if not order or feeds(context, link, links[order[-1]]):
            order.append(at)
        elif feeds(context, links[order[0]], link):
            order.insert(0, at)
        else:
            break
    return order


def as_link(context: Context, factor: s.Node) -> s.Derivative | None:
    """A first derivative, or a name for one."""
    found = unfolded(context, s.bare(factor))
    return found if isinstance(found, s.Derivative) and len(found.variables) == 1 else None


def feeds(context: Context, inner: s.Derivative | None, outer: s.Derivative | None) -> bool:
    """Whether the one is of what the other is by."""
    assert inner and outer
    variable = outer.variables[0]
    is_a_name = isinstance(s.whole(variable), s.Variable)
    return is_a_name and s.bare(inner.body) in (variable, unfolded(context, variable))


def unfolded(context: Context, syntax: s.Node) -> s.Node:
    """The body of a defined name, if each name in it still means what it did there."""
    value = context.scope.get(syntax.name) if isinstance(syntax, s.Variable) else None
    definition = getattr(value, "definition", None)
    if not value or not definition or definition.above or definition.below:
        return syntax
    is_unchanged = all(context.scope.get(name) is definition.scope.get(name) for name in value.reaches)
    return s.bare(definition.body) if is_unchanged else syntax
