"""The names that an expression may use, and which of them a `Name` spells."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.errors import Budget, NotationError, Place
from derivations.notation.meaning.scope import Arbitrary, Formula, Scope, Trace, Value, keys_of, twin_of
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.names import full_name
from derivations.notation.syntax.writer import spelling, written
from derivations.notation.text.vocabulary import COUNTERS

INDEX_LETTERS = COUNTERS | {"t"}
Postfix = s.Power | s.Transposed | s.Entry | s.Factorial


class UndeclaredError(NotationError):
    def __init__(self, name: str, place: Place) -> None:
        super().__init__(
            rf"`{name}` is not declared: add a line such as `let {name} \in \mathbb{{R}}`", place
        )
        self.name = name


class Spelling(NamedTuple):
    """One way to read a `Name`: as this name, with the scripts of `rest` left over."""

    name: str
    rest: s.Name
    primes: int = 0


class Applied(NamedTuple):
    """A function with its operand, which was written as so many factors."""

    syntax: s.Node
    length: int = 1


@dataclass(frozen=True)
class Known:
    """The scope, and the names that the expression itself binds: True for an index, False for any other."""

    resolve: Callable[["Known", s.Node], s.Node]
    scope: Scope
    budget: Budget
    trace: Trace
    local: Mapping[str, bool] = field(default_factory=dict)
    members: frozenset[str] = frozenset()  # local names such as x_j, whose index has a value
    summed: tuple[s.Node, ...] = ()  # the members that the sums round here run over
    drawn: Mapping[str, s.Node] = field(default_factory=dict)  # the member that the x of `x ∈ S` stands for
    in_derivative: bool = False
    in_root_or_log: bool = False

    def __call__(self, syntax: s.Node) -> s.Node:
        self.budget.spend()
        return self.resolve(self, syntax)

    def __contains__(self, name: str) -> bool:
        return name in self.local or name in self.scope

    def each(self, parts: tuple[s.Node, ...]) -> tuple[s.Node, ...]:
        return tuple(map(self, parts))

    def binding(self, name: str, place: Place, is_index: bool = True, may_hide: bool = False) -> "Known":
        is_whole = self.is_index(name) or self.local.get(name) is False  # a parameter may be
        if name in self and not (may_hide and is_whole):
            raise hiding(name, place)
        members = frozenset() if name in self else self.members
        return replace(self, local={**self.local, name: is_index}, members=members)

    def value(self, name: str) -> Value | None:
        found = None if name in self.local else self.scope.get(name)
        return found if isinstance(found, Value) else None

    def function(self, name: str) -> Formula | Arbitrary | None:
        found = None if name in self.local else self.scope.get(name)
        return None if isinstance(found, Value) else found

    def heads(self, name: str) -> dict[str, Formula | Arbitrary]:
        """The functions of this name that take brackets, each by its key in the scope."""
        keys = () if name in self.local else keys_of(self.scope, name)
        return {key: found for key in keys if (found := self.function(key)) and found.signature.inside}

    def has_two_roles(self, name: str) -> bool:
        """Whether it names both a function of one argument, and a value that is no family."""
        value = self.value(name)
        return bool(value and not value.indices.total) and self.takes_one_argument(name)

    def takes_one_argument(self, name: str) -> bool:
        return any(each.signature.inside == 1 for each in self.heads(name).values())

    def is_callable(self, syntax: s.Node) -> bool:
        return isinstance(syntax, s.Name) and any(self.heads(each.name) for each in self.readings(syntax))

    def before_the_bar(self, call: s.Call) -> tuple[s.Node, ...]:
        """Its arguments in brackets, up to any bar."""
        function = self.function(call.name)
        bars = function.signature.bars if function else ()
        return call.arguments[sum(call.scripts) :][: min(bars, default=None)]

    def is_index(self, name: str) -> bool:
        value = self.value(name)
        return self.local.get(
            name, bool(value and not value.array.layout and t.is_integer(value.array.entry))
        )

    def counts(self, name: str) -> bool:
        """Whether it is a whole number, and not a random one, which names a law in P_X."""
        value = self.value(name)
        return self.is_index(name) and not (value and value.array.is_random)

    def readings(self, name: s.Name) -> list[Spelling]:
        """Those in scope, the longest name first. Primes on a function's name are derivatives."""
        found = []
        for each in spellings(name):
            unprimed = each.name.replace("'", "")
            if each.name in self:
                found.append(self.one_of_twins(each))
            elif self.function(unprimed) or self.heads(unprimed):
                found.append(Spelling(unprimed, each.rest, each.name.count("'")))
        is_unclear = not found or any(
            isinstance(each, s.Name) and each.letter not in self for each in pieces(name.below)
        )
        if is_unclear and all(each.rest.below for each in found):
            found[:0] = [each for each in partly_labelled(name) if each.name in self]
        if found and found[0].name not in self.members:
            self.check_label(name, found[0])
        return found

    def one_of_twins(self, found: Spelling) -> Spelling:
        """The family, if the name has its indices, and else the point that shares its letter."""
        first, twin, rest = self.scope.get(found.name), self.scope.get(twin_of(found.name)), found.rest
        if not isinstance(first, Value) or not isinstance(twin, Value):
            return found
        is_raised = first.indices.above or twin.indices.above
        is_member = isinstance(rest.above, s.Brackets) if is_raised else bool(rest.below)
        if are_rows(first, twin) or are_rows(twin, first):
            is_member = len(rest.below) == 1 == len(s.run_of(rest.below[0]))
        if is_member == bool(twin.indices.total) and not self.local.get(found.name):
            return found._replace(name=twin_of(found.name))
        return found

    def point(self, name: str) -> str:
        """The key of the point, where it shares its letter with a family."""
        return self.one_of_twins(Spelling(name, s.Name(Place(0, 0), name))).name

    def check_label(self, name: s.Name, found: Spelling) -> None:
        """x_i can be one name only while i stands still."""
        below = [each for each in pieces(name.below) if each not in pieces(found.rest.below)]
        label = (*(below if found.rest.below else name.below), *([name.above] * (not found.rest.above)))
        letters = {each.letter for part in label if part for each in s.walk(part) if isinstance(each, s.Name)}
        value = self.value(found.name)
        is_spelt_out = bool(value and value.definition)  # so it is plain that S_w does not follow a real w
        moving = {letter for letter, is_index in self.local.items() if is_index or not is_spelt_out}
        counters = {letter for letter in letters if letter in moving or self.counts(letter)}
        is_word = any(re.fullmatch("[A-Za-z]{3,}", spelling(part)) for part in label if part)  # as in w_{new}
        if not counters or (is_word and counters != letters):
            return
        family = rf"let {found.name} \in ... for {min(counters)} \in 1..n"
        rewritings = family, rf"{name.letter}_{{\mathrm{{word}}}}"
        if not all(map(self.is_declared, counters)):
            raise TwoReadingsError(Form.LABEL, name.place, *rewritings)
        self.trace.names |= dict.fromkeys(counters)
        if counters == letters:
            self.trace.doubt(Form.LABEL, name.place, *rewritings)

    def is_declared(self, name: str) -> bool:
        value = self.value(name)
        return bool(value and value.array.entry.free == {name})


def are_rows(family: Value, matrix: Value) -> bool:
    """As the A_i of a matrix A are. With two indices, it is an entry of the matrix."""
    return family.indices.below == len(family.member_axes) == 1 and len(matrix.member_axes) == 2


def spellings(name: s.Name) -> Iterator[Spelling]:
    """Each script may be part of the name, as the 0 of β_0 and the (1) of W^{(1)} are."""
    for above in dict.fromkeys([name.above, None]):
        for below in dict.fromkeys([name.below, ()]):
            text = full_name(s.Name(name.place, name.letter, below, above))
            rest = s.Name(name.place, name.letter, () if below else name.below, None if above else name.above)
            yield Spelling(text, rest)


def partly_labelled(name: s.Name) -> Iterator[Spelling]:
    r"""A subscript may start with a label, as in δ_{hij}, or end with one, as in θ_{j, \mathrm{old}}."""
    below = pieces(name.below)
    for cut in range(1, len(below)):
        start, end = below[:cut], below[cut:]
        for label, indices in ((start, end), ((s.Name(name.place, r"\cdot"), *end), start)):
            for each in spellings(replace(name, below=label)):
                if not each.rest.below:
                    yield Spelling(each.name, replace(each.rest, below=indices))


def pieces(script: tuple[s.Node, ...]) -> tuple[s.Node, ...]:
    """What stands in a script, whether side by side or between commas."""
    return tuple(piece for part in script for piece in s.side_by_side(part))


def mentions(syntax: s.Node, name: str) -> bool:
    """Whether resolved syntax holds the name."""
    return any(isinstance(each, s.Variable) and each.name == name for each in s.walk(syntax))


def core(syntax: s.Node) -> s.Node:
    """What the scripts of a factor stand on."""
    if isinstance(syntax, Postfix):
        return core(syntax.body if isinstance(syntax, s.Factorial) else syntax.base)
    return syntax


def around(known: Known, syntax: s.Node, centre: s.Node) -> s.Node:
    """The factor with its scripts resolved, and with this in place of its core."""
    if not isinstance(syntax, Postfix):
        return centre
    inner = syntax.body if isinstance(syntax, s.Factorial) else syntax.base
    return s.rebuilt(syntax, lambda part: around(known, part, centre) if part is inner else known(part))


def unfolded(known: Known, syntax: s.Node) -> s.Node:
    """The body of a defined name. Anything else is itself."""
    name = s.bare(syntax)
    value = known.value(name.name) if isinstance(name, s.Variable) else None
    return value.definition.body if value and value.definition else syntax


def missing(name: s.Name) -> UndeclaredError:
    """A number in a script is more likely a label than an entry of something undeclared."""
    scripts = (*name.below, *([name.above] if name.above else []))
    is_labelled = not any(isinstance(each, s.Name) for part in scripts for each in s.walk(part))
    return UndeclaredError(next(spellings(name)).name if is_labelled else name.letter, name.place)


def hiding(name: str, place: Place) -> NotationError:
    return NotationError(f"this would hide the `{name}` already in scope: use another letter", place)


def reached_by(scope: Scope, syntax: s.Node) -> set[str]:
    """The names that resolved syntax holds through definitions."""
    return set().union(*(scope[name].reaches for name in s.names_in(syntax) if name in scope))


def check_hidden(scope: Scope, big: s.Big) -> None:
    """A name whose definition holds the outer y would stay still, though the page sums over y."""
    if hidden := sorted(reached_by(scope, big.body).intersection(big.indices).intersection(scope)):
        raise hiding(hidden[0], big.place)


def wrongly_called(name: s.Name) -> NotationError:
    return NotationError(f"write `{written(name)}` with its arguments, in the form of its head", name.place)
