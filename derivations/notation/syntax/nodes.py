"""An expression as a reader sees it, before any shape is known.

The parser looks nothing up, so `f(x)` leaves it as a `Name` beside some `Brackets`. Resolving the names then
replaces the first group of nodes below with the second. The third group is common to both.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeGuard, TypeVar, dataclass_transform

from derivations.notation.errors import Place


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: type[Any]) -> Any:
    return dataclass(frozen=True)(cls)


@node
class Placed:
    """Two nodes are equal if they are written alike, wherever they stand."""

    place: Place = field(compare=False)


# Before the names are resolved


@node
class Name(Placed):
    """A letter with its accents and marks. Its scripts may be indices, arguments, or more of the name.

    `above` holds only what could be one of those: `Brackets`, or plain letters. Anything else is a `Power`.
    """

    letter: str
    below: tuple["Node", ...] = ()
    above: "Node | None" = None


@node
class Group(Placed):
    """Braces that carry a script."""

    body: "Node"


@node
class Dots(Placed):
    pass


@node
class Gradient(Placed):
    r"""`\nabla` or `\nabla^2`, with no variable, on the name of a function."""

    order: int
    function: Name


@node
class Listing(Placed):
    """A matrix with dots in it: its rows from top to bottom, or the cells of one row."""

    direction: Literal["column", "row"]
    items: tuple["Node", ...]


@node
class Operation(Placed):
    r"""On events, such as `\cup`. The operand of `\bigcup` is a `Big` that holds its range."""

    sign: str
    operands: tuple["Node", ...]


# After


@node
class Variable(Placed):
    """A name in scope. `rival` is the other reading of a name such as u_1, if u is in scope too."""

    name: str
    rival: "Node | None" = None


@node
class Constant(Placed):
    name: Literal["e", "pi", "identity", "ones", "zeros", "delta", "colon", "dot"]


@node
class Call(Placed):
    """The arguments in the order of the head: above, below, and in brackets. `slopes` counts derivatives."""

    name: str
    arguments: tuple["Node", ...]
    scripts: tuple[int, int] = (0, 0)
    slopes: int = 0
    by_primes: bool = False

    @property
    def shown(self) -> str:
        """A # and a number tell apart the functions that share a name."""
        return self.name.partition("#")[0]


@node
class Passed(Placed):
    """A function as an argument. `body` is its value at the `parameters`."""

    text: str
    parameters: tuple[str, ...]
    body: "Node"


@node
class Event(Placed):
    """The condition that a number, which can only be 0 or 1, is 1."""

    indicator: "Node"


@node
class Indicator(Placed):
    condition: "Node"


# Both


@node
class Number(Placed):
    digits: str


@node
class Brackets(Placed):
    """`bars` holds the position of each part that follows a bar, as x does in p(y | x)."""

    parts: tuple["Node", ...]
    opener: str = "("
    bars: tuple[int, ...] = ()
    is_tight: bool = field(default=False, compare=False)
    breaks: tuple[int, ...] = field(default=(), compare=False)  # likewise of each that follows a semicolon


@node
class Entry(Placed):
    base: "Node"
    below: tuple["Node", ...] = ()
    above: tuple["Node", ...] = ()


@node
class Terms(Placed):
    terms: tuple["Node", ...]


@node
class Negated(Placed):
    body: "Node"


@node
class Factors(Placed):
    """`signs` holds what stands before each factor: nothing, or one of `vocabulary.TIMES`."""

    factors: tuple["Node", ...]
    signs: tuple[str, ...]


@node
class Fraction(Placed):
    top: "Node"
    bottom: "Node"


@node
class Power(Placed):
    base: "Node"
    exponent: "Node"


@node
class Transposed(Placed):
    """`^T`, or `^{-T}` if it `inverts`. With the plain letter, it may yet be a power."""

    base: "Node"
    is_letter: bool = False
    inverts: bool = False


@node
class Root(Placed):
    body: "Node"
    degree: int = 2


@node
class Factorial(Placed):
    body: "Node"


@node
class Function(Placed):
    r"""A function that is built in. A bare one has no brackets, and `power` is the 2 of `\sin^2`."""

    name: str
    arguments: tuple["Node", ...]
    is_bare: bool = False
    power: int = 1
    over: "Drawn | None" = None
    given: tuple["Node", ...] = ()  # what follows the bar of a mean: events, variables and parameters
    parameters: tuple["Node", ...] = ()  # what follows its operand with no bar, as in E[y; θ]


@node
class Drawn(Placed):
    r"""The script of a mean, such as `x, y \sim P`. It may name no `law`.

    `mass` is the law as an expression. Once names are resolved, only a law that is a function has one.
    """

    variables: tuple["Node", ...]
    law: str
    mass: "Node | None" = field(default=None, compare=False)
    given: tuple["Node", ...] = ()  # the x of `y \mid x`
    regions: tuple["Integral", ...] = ()  # if the law is a density, an integral of 1 over each variable


@node
class Bars(Placed):
    body: "Node"


@node
class Norm(Placed):
    body: "Node"
    which: str = ""
    order: "Node | None" = None  # any other subscript: a power, or a matrix


@node
class Matrix(Placed):
    """Its entries, row after row."""

    entries: tuple["Node", ...]
    columns: int


@node
class Relation(Placed):
    """A condition such as `a < x \\le b`."""

    sides: tuple["Node", ...]
    relations: tuple[str, ...]


@node
class Member(Placed):
    r"""The condition `i \in S`."""

    element: "Node"
    members: "Node"


@node
class Span(Placed):
    """The whole numbers `1..n`."""

    low: "Node"
    high: "Node"


@node
class Junction(Placed):
    word: Literal["and", "or", "nor"]
    conditions: tuple["Node", ...]


@node
class Cases(Placed):
    """With one value more than there are conditions, the last holds otherwise."""

    values: tuple["Node", ...]
    conditions: tuple["Node", ...]


@node
class Big(Placed):
    """What binds an index: a sum, a product, an extreme, a set, or a column or row that has dots in it.

    What was not written is empty, and a series has no `high`. `members` is the S of a sum over a set.
    """

    operator: "Operator"
    indices: tuple[str, ...]
    low: "Node | None"
    high: "Node | None"
    condition: "Node | None"
    body: "Node"
    members: "Node | None" = None
    subjects: tuple["Node", ...] = ()  # the indices as they were written, until names are resolved
    is_of_tuples: bool = False  # whether they were in brackets, as in (x, y) ∈ S


@node
class Integral(Placed):
    r"""A limit that is None is infinite, and `size` is the d of `\mathbb{R}^d`.

    If `over` is not None, it is the subscript or "", and the integral is over the whole set of its variable.
    Resolving puts the ends and the axis of that set, which are already lowered, in `declared`.
    """

    variable: str
    body: "Node"
    low: "Node | None" = None
    high: "Node | None" = None
    size: "Node | None" = None
    over: str | None = None
    declared: tuple[Any, ...] = ()


@node
class Derivative(Placed):
    """By each variable in turn, from the last. `mark` is its sign, with `_` if the variable stands below it.

    An open one stands before its body, and a closed one holds it in the top of its fraction.
    """

    mark: str
    variables: tuple["Node", ...]
    body: "Node"
    is_open: bool
    is_a_prime: bool = False  # as in (x^2)', whose variable is found when the names are resolved


@node
class Evaluated(Placed):
    """The body where the variables have these values. Its bar `may_reach_back` over more of the line.

    With a `start`, it is the rise of the body from there to its one value.
    """

    body: "Node"
    variables: tuple["Node", ...]
    values: tuple["Node", ...]
    may_reach_back: bool = False
    start: "Node | None" = None


Operator = Literal["sum", "prod", "max", "min", "series", "set", "column", "row"]
Unresolved = Name | Group | Dots | Gradient | Listing | Operation
Condition = Relation | Member | Junction | Event
Node = (
    Unresolved
    | (Variable | Constant | Call | Passed | Indicator)
    | (Number | Brackets | Entry | Terms | Negated | Factors | Fraction | Power | Transposed)
    | (Root | Factorial | Function | Bars | Norm | Matrix | Cases | Span | Drawn)
    | Condition
    | (Big | Integral | Derivative | Evaluated)
)
AnyNode = TypeVar("AnyNode", bound=Placed)


def is_a_node(value: object) -> TypeGuard[Node]:
    return isinstance(value, Placed)


def parts(syntax: Placed) -> Iterator[Node]:
    for value in vars(syntax).values():
        for each in value if type(value) is tuple else [value]:
            if is_a_node(each):
                yield each


def walk(syntax: Node) -> Iterator[Node]:
    """Every node, parents first."""
    stack = [syntax]
    while stack:
        yield (top := stack.pop())
        stack += [*parts(top)][::-1]


def rebuilt(syntax: AnyNode, change: Callable[[Node], Node]) -> AnyNode:
    """The same node over changed parts."""

    def changed(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(changed, value))
        return change(value) if is_a_node(value) else value

    return replace(syntax, **{name: changed(value) for name, value in vars(syntax).items()})


def bare(syntax: Node) -> Node:
    """Without the brackets round it."""
    return bare(syntax.parts[0]) if isinstance(syntax, Brackets) and len(syntax.parts) == 1 else syntax


def whole(syntax: Node) -> Node:
    """What it is an entry or a member of, or else itself."""
    return syntax.base if isinstance(syntax, Entry) else syntax


def unsigned(syntax: Node) -> Node:
    """Without the minus sign before it."""
    return syntax.body if isinstance(syntax, Negated) else syntax


def with_a_prime(syntax: Node, place: Place) -> Brackets:
    return Brackets(syntax.place, (Derivative(place, "d", (), syntax, is_open=False, is_a_prime=True),))


def variables_in(syntax: Node) -> set[str]:
    return {each.name for each in walk(syntax) if isinstance(each, Variable)}


def names_in(syntax: Node) -> set[str]:
    """Those of its variables, and of the functions that it calls."""
    return {each.name for each in walk(syntax) if isinstance(each, Variable | Call)}


def product(factors: list[Node], signs: list[str] | None = None) -> Node:
    """The factors side by side, or with these signs. One factor is itself."""
    if len(factors) == 1:
        return factors[0]
    return Factors(factors[0].place, tuple(factors), ("", *(signs or [""] * len(factors))[1:]))


def side_by_side(syntax: Node) -> tuple[Node, ...]:
    """The factors of a product that has no signs, such as the indices `ij`. Anything else is one factor."""
    return syntax.factors if isinstance(syntax, Factors) and not any(syntax.signs) else (syntax,)


def run_of(syntax: Node) -> tuple[Node, ...]:
    """The indices that stand side by side, as in X_{ij} and X_{12}."""
    if isinstance(syntax, Number) and len(syntax.digits) == 2:
        return tuple(Number(syntax.place, digit) for digit in syntax.digits)
    return side_by_side(syntax)
