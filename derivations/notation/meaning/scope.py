"""What the names in scope stand for, and the record of how an expression was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, count, takewhile
from typing import NamedTuple

from derivations.notation import claims
from derivations.notation import tree as t
from derivations.notation.errors import Place
from derivations.notation.meaning.arrays import Array, variable
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax.nodes import Dots, Drawn, Node

Bound = tuple[str, t.Expr]  # a relation, and the end of an interval to which a value stands in it


class Differentiation(NamedTuple):
    """A derivative by `symbol`, written as `variable`, of something that holds the symbols in `body`.

    An indirect one reaches its variable through a defined name.
    If the variable is itself a defined name, `through` holds the symbols of its definition.
    """

    variable: str
    symbol: str
    body: frozenset[str]
    place: Place
    is_total: bool = False
    is_indirect: bool = False
    through: frozenset[str] = frozenset()
    is_across: bool = False  # whether it is by one member of an array, of something that holds another
    observed: frozenset[str] = frozenset()  # random names that no reader would move, as the X of a score


class Given(NamedTuple):
    """A mean of these random names was said to be given a constant, which holds these symbols."""

    random: frozenset[str]
    constant: frozenset[str]
    place: Place


class Held(NamedTuple):
    """A mean moves the random names among `moving`, while those among `still` keep their values."""

    moving: frozenset[str]
    still: frozenset[str]
    place: Place


class Caveat(NamedTuple):
    """A reading that only custom sets aside. A proof stands beside one, and a counterexample does not.

    One that is about a gap would only give a value where there is none. If what the step claims on the
    `other` reading is known, a counterexample stands where that is false too.
    """

    refusal: TwoReadingsError
    is_about_a_gap: bool = False
    other: claims.Claim | claims.Law | None = None


@dataclass
class Trace:
    """Each choice that was made between two readings, each derivative, and each name that was met."""

    choices: dict[str, Form] = field(default_factory=dict)
    differentiations: dict[Differentiation, None] = field(default_factory=dict)
    caveats: dict[Caveat, None] = field(default_factory=dict)
    hidden: dict[tuple[str, frozenset[str]], None] = field(default_factory=dict)  # with what is summed
    given: dict[Given | Held, None] = field(default_factory=dict)
    names: dict[str, None] = field(default_factory=dict)

    def note(self, form: Form, choice: str) -> None:
        self.choices[choice] = form

    def doubt(
        self, form: Form, place: Place, taken: str, other: str, *, is_about_a_gap: bool = False
    ) -> None:
        self.caveats[Caveat(TwoReadingsError(form, place, taken, other), is_about_a_gap)] = None

    def absorb(self, definition: "Trace") -> None:
        self.choices |= definition.choices
        self.caveats |= definition.caveats
        self.hidden |= definition.hidden
        self.given |= definition.given
        self.differentiations |= definition.differentiations


class Definition(NamedTuple):
    """A name for an expression, or for a family of them. `scope` holds the indices of `ranges` too."""

    body: Node
    scope: "Scope"
    above: tuple[claims.Range, ...]
    below: tuple[claims.Range, ...]


class Indices(NamedTuple):
    """How many a name was introduced with. That of W^l is bare, unlike that of W^{(l)}."""

    above: int = 0
    below: int = 0
    is_bare: bool = False
    unprinted: tuple[str, ...] = ()  # the i of `define z := w x_i for i ∈ 1..n`

    @property
    def total(self) -> int:
        return self.above + self.below


@dataclass(frozen=True, eq=False)
class Value:
    """A number or an array. `symbol` is set for a real variable, by which one may differentiate."""

    array: Array
    symbol: str | None = None
    definition: Definition | None = None
    reaches: frozenset[str] = frozenset()  # the names that a definition depends on, at any depth
    trace: Trace = field(default_factory=Trace)
    span: t.Axis | None = None  # the whole numbers that were declared to be its values
    bounds: tuple[Bound, ...] = ()  # the ends of the interval that it was declared in
    drawn: Drawn | None = None  # its line `random x \sim P`
    is_event: bool = False  # if so, the array is 1 where it happens, and 0 elsewhere
    letters: frozenset[str] = frozenset()  # those in its name, if that is a phrase
    hides_chance: bool = False  # whether it is a constant that has taken the name of a random variable
    indices: Indices = Indices()  # noqa: RUF009

    @property
    def member_axes(self) -> tuple[t.Axis, ...]:
        return self.array.axes[self.indices.total :]

    @property
    def is_bound(self) -> bool:
        """Whether a sum, a `for` or a head has brought it in."""
        entry = self.array.entry.body
        return isinstance(entry, t.Symbol) and "#" in entry.name

    def in_place_of(self, hidden: object) -> "Value":
        was_random = isinstance(hidden, Value) and (hidden.array.is_random or hidden.hides_chance)
        return replace(self, hides_chance=True) if was_random and not self.array.is_random else self


class Signature(NamedTuple):
    """How many arguments a function takes above its name, below it and in brackets, and where its bars go."""

    above: int = 0
    below: int = 0
    inside: int = 1
    bars: tuple[int, ...] = ()
    sample: str = ""  # what else stands in the brackets, such as y_1, ..., y_n

    @property
    def brackets(self) -> tuple[int, tuple[int, ...], str]:
        return self.inside, self.bars, self.sample


@dataclass(frozen=True, eq=False)
class Formula:
    """A function that is defined. It is unfolded afresh for the shapes of each call."""

    signature: Signature
    parameters: tuple[str, ...]
    entries: tuple[str, ...]  # the indices of its value, as k is in softmax(z)_k
    limits: Mapping[str, tuple[Node, Node]]  # of each parameter or entry that has a `for`
    body: Node
    scope: "Scope"
    reaches: frozenset[str]
    pinned: frozenset[str] = (
        frozenset()
    )  # parameters, and their families, that the body reaches in other ways
    trace: Trace = field(default_factory=Trace)
    arities: Mapping[str, int] = field(default_factory=dict)  # of each parameter that is a function
    arguments: tuple[Node, ...] = ()  # what stands in the brackets of its head

    @property
    def carried(self) -> tuple[str, ...]:
        """The indices that it takes from its arguments, as p(x_j) takes j."""
        above, below, inside, *_ = self.signature
        return self.parameters[above + below : len(self.parameters) - inside]


@dataclass(frozen=True, eq=False)
class Arbitrary:
    """A function that is only declared. `sizes` has the axis of each argument, or None for a number.

    A matrix counts as the column of all its entries. `matrices` has the two axes of each, by its position.
    """

    function: claims.Function
    sizes: tuple[t.Axis | None, ...]
    reaches: frozenset[str] = frozenset()
    matrices: Mapping[int, tuple[t.Axis, ...]] = field(default_factory=dict)

    @property
    def signature(self) -> Signature:
        return Signature(inside=len(self.sizes))

    @property
    def arguments(self) -> tuple[Node, ...]:
        """They have no letters."""
        return (Dots(Place(0, 0)),) * len(self.sizes)

    def takes(self, position: int) -> Array:
        """An array with the shape of that argument."""
        axes = self.matrices.get(position) or tuple(filter(None, [self.sizes[position]]))
        return variable("", "rc"[: len(axes)], axes)

    @property
    def takes_a_number(self) -> bool:
        return self.sizes == (None,)


Scope = Mapping[str, Value | Formula | Arbitrary]


def twin_of(name: str) -> str:
    """One letter may name a point x and a family x_i. The later is kept as {x}, which prints the same."""
    return f"{{{name}}}"


def keys_of(scope: Scope, name: str) -> list[str]:
    """One letter may name several functions, as in p(y) and p(x | y). They are kept as p, p#1 and so on."""
    return [*takewhile(scope.__contains__, chain([name], (f"{name}#{number}" for number in count(1))))]
