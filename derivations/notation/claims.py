"""What can be said with the tree's expressions: what is declared, and what is assumed or claimed of it.

A random variable is an array whose first index is the outcome. So a claim about every outcome is a claim
with one more range, over `OUTCOMES`, and nothing but that index carries chance into an expectation.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, combinations
from operator import mul
from typing import Literal, NamedTuple

from derivations.notation import tree as t
from derivations.notation.errors import Place


class Range(NamedTuple):
    """An index that runs over low..high."""

    name: str
    low: t.Expr
    high: t.Expr

    @property
    def index(self) -> t.Symbol:  # type: ignore[override]
        return t.Symbol(self.name, (), True)

    def substitute(self, values: Mapping[str, t.Expr]) -> "Range":
        return Range(self.name, t.substitute(self.low, values), t.substitute(self.high, values))


def free_under(ranges: tuple[Range, ...], names: frozenset[str]) -> frozenset[str]:
    if not ranges:
        return names
    limits = (each.low.free | each.high.free for each in ranges)
    return names.union(*limits).difference(each.name for each in ranges)


class Claim(NamedTuple):
    """For all indices in `ranges`, both sides are defined and the relation (= ≠ < ≤ > ≥) holds."""

    left: t.Expr
    relation: str
    right: t.Expr = t.ZERO
    ranges: tuple[Range, ...] = ()

    @property
    def gap(self) -> t.Expr:
        """The claim says that this has the `sign`."""
        return self.right - self.left if self.relation in "<≤" else self.left - self.right

    @property
    def sign(self) -> str:
        return {"<": ">", "≤": "≥"}.get(self.relation, self.relation)

    @property
    def free(self) -> frozenset[str]:
        return free_under(self.ranges, self.left.free | self.right.free)

    def substitute(self, values: Mapping[str, t.Expr]) -> "Claim":
        """The indices of `ranges` are fresh names, which `values` cannot mention."""
        ranges = tuple(each.substitute(values) for each in self.ranges)
        return Claim(t.substitute(self.left, values), self.relation, t.substitute(self.right, values), ranges)

    def at(self, index: t.Expr) -> "Claim":
        """The claim at one value of its first index."""
        return self._replace(ranges=self.ranges[1:]).substitute({self.ranges[0].name: index})


class Domain(NamedTuple):
    """The values that each entry of a variable may take: any real number, unless a field says otherwise."""

    integer: bool = False
    low: t.Expr | None = None
    high: t.Expr | None = None
    members: tuple[t.Expr, ...] = ()

    @property
    def is_whole(self) -> bool:
        return self.integer or (bool(self.members) and all(map(t.is_integer, self.members)))


@dataclass(frozen=True)
class Variable:
    """A number or an array. `layout` has a letter for each axis, to say where its index is written.

    The first axis of a random one is `OUTCOMES`. The mean and variance of a Gaussian are hypotheses, and
    `kind` warns the refuter that not every distribution with those moments will do.
    """

    name: str
    layout: str = ""
    axes: tuple[t.Axis, ...] = ()
    domain: Domain = Domain()  # noqa: RUF009
    kind: Literal["constant", "random", "gaussian"] = "constant"
    indices: int = 0  # how many of its axes, after the outcome, come from a `for`

    def ranges(self) -> tuple[Range, ...]:
        """A fresh index for each axis."""
        return tuple(Range(t.fresh(""), *axis) for axis in self.axes)

    def entry(self, *indices: t.Expr) -> t.Symbol:
        return t.Symbol(self.name, indices, self.domain.is_whole)

    def claims(self) -> Iterator[Claim]:
        """What the declaration says of each entry."""
        ranges = self.ranges()
        entry = self.entry(*(each.index for each in ranges))
        _, low, high, members = self.domain
        if low:
            yield Claim(entry, "≥", low, ranges)
        if high:
            yield Claim(entry, "≤", high, ranges)
        if members:
            yield Claim(reduce(mul, (entry - member for member in members)), "=", t.ZERO, ranges)

    @property
    def needs(self) -> frozenset[str]:
        """The names in its sizes and its domain."""
        limits = [*(limit for axis in self.axes for limit in axis), self.domain.low, self.domain.high]
        return frozenset().union(*(expr.free for expr in [*limits, *self.domain.members] if expr))


class Function(NamedTuple):
    """Any smooth function of a column whose index runs over `inputs`, which is 1..1 for a number.

    Its value is a column over `outputs`, or a number if that is None. `tree.Applied` is its value at a point.
    """

    name: str
    inputs: t.Axis
    outputs: t.Axis | None = None


class Declared(NamedTuple):
    """What a block has declared, each variable after those that its sizes name."""

    variables: tuple[Variable, ...] = ()
    functions: tuple[Function, ...] = ()

    @property
    def layouts(self) -> dict[str, str]:
        return {each.name: "" for each in self.functions} | {
            each.name: each.layout for each in self.variables
        }


class Law(NamedTuple):
    """For all indices in `ranges` and all real `variables`: where `given` holds, so does `claim`.

    To hold is to be defined and true. The variables have fresh names, and the plain `Domain()`:
    that t is in [0, 1] is among what is given. With no variables, a law is an implication.
    """

    ranges: tuple[Range, ...]
    variables: tuple[Variable, ...]
    given: tuple["Claim | Law", ...]
    claim: Claim

    @property
    def free(self) -> frozenset[str]:
        inside = (*(each.free for each in self.given), *(each.needs for each in self.variables))
        names = self.claim.free.union(*inside).difference(each.name for each in self.variables)
        return free_under(self.ranges, names)

    def substitute(self, values: Mapping[str, t.Expr]) -> "Law":
        """What the law binds has fresh names, which `values` cannot mention."""
        return Law(
            tuple(each.substitute(values) for each in self.ranges),
            tuple(replace(each, axes=t.substitute_axes(each.axes, values)) for each in self.variables),
            tuple(each.substitute(values) for each in self.given),
            self.claim.substitute(values),
        )


class Independent(NamedTuple):
    """Some random variables are mutually independent. It is assumed, or owed by a `use`, and never shown.

    Each name comes with the number of indices, after the outcome, that set its members apart:
    ("X", 0) is the whole of X as one member, and ("X", 1) makes a member of each X_i.
    The names in each tuple of `together` make one member between them, as in the pairs (x_i, y_i).
    """

    members: tuple[tuple[str, int], ...]
    together: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def of(cls, groups: Iterable[Iterable[tuple[str, int]]]) -> "Independent":
        """Each group is one member, or one family of members."""
        listed = [sorted(set(group)) for group in groups]
        together = (tuple(name for name, _ in group) for group in listed if len(group) > 1)
        return cls(tuple(chain(*listed)), tuple(together))

    @property
    def listed(self) -> str:
        groups = {names[0]: f"({', '.join(names)})" for names in self.together}
        return ", ".join(groups.get(name, name) for name, _ in self.members if name == self.leader(name))

    def leader(self, name: str) -> str:
        """The first name of its member."""
        return next((names[0] for names in self.together if name in names), name)

    def implies(self, goal: "Independent") -> bool:
        """Whether it has all the goal's names, split as finely, and joins none that the goal parts."""
        counts, joined = dict(self.members), combinations((name for name, _ in goal.members), 2)
        return (
            len(goal.free) == len(goal.members)
            and all(counts.get(name, -1) >= count for name, count in goal.members)
            and all(goal.leader(a) == goal.leader(b) for a, b in joined if self.leader(a) == self.leader(b))
        )

    @property
    def free(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.members)


Proposition = Claim | Law | Independent


class Link(NamedTuple):
    """A proposition, and where it was written."""

    claim: Proposition
    place: Place
