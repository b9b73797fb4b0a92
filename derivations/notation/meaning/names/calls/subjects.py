r"""What an argument is about: the y of `y = 1`, and the member x_j of `p(x_j \mid y)`.

A head may take an index from its subject. After `define p(x_j) := a_j^{x_j} for j \in 1..d`, each entry
has a law of its own, and `p(x_2 = 1)` is a_2.
"""

import re
from collections.abc import Collection, Iterator
from typing import TypeGuard

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.known import Known, pieces
from derivations.notation.meaning.scope import Arbitrary, Formula
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


def subject_of(argument: s.Node) -> s.Name | None:
    match argument:
        case (s.Name() as name) | s.Relation(_, (s.Name() as name, _), ("=",)):
            return name
    return None


def value_of(argument: s.Node) -> s.Node:
    return argument.sides[1] if isinstance(argument, s.Relation) and subject_of(argument) else argument


def is_a_square(argument: s.Node) -> TypeGuard[s.Power]:
    r"""As the `\sigma^2` in a head is. The parameter is then σ, the root of what a call puts there."""
    match argument:
        case s.Power(_, s.Name(), s.Number(_, "2")):
            return True
    return False


def value_for(function: Formula | Arbitrary, own: s.Node, argument: s.Node) -> s.Node:
    if not is_a_square(own):
        return value_of(argument)
    if argument != own or not isinstance(function, Formula):
        return s.Root(argument.place, value_of(argument))
    name = function.parameters[function.arguments.index(own) - len(function.arguments)]
    is_itself = name in function.pinned or is_even(function.body, name)
    return own.base if is_itself else s.Bars(argument.place, own.base)


def is_even(body: s.Node, name: str) -> bool:
    """Whether the name stands only under even powers, so that its sign cannot matter."""
    match body:
        case s.Power(_, s.Variable(), s.Number(_, "2" | "4")):
            return True
        case s.Variable():
            return body.name != name
    return all(is_even(part, name) for part in s.parts(body))


def fixed_value(argument: s.Node) -> s.Node | None:
    """The number in an argument such as `y = 1`."""
    value = value_of(argument)
    return value if value is not argument and isinstance(s.unsigned(value), s.Number) else None


def letter_of(argument: s.Node) -> str:
    subject = subject_of(argument)
    return stem(subject.letter) if subject else ""


def is_an_entry(argument: s.Node) -> bool:
    subject = subject_of(argument)
    return bool(subject and subject.below)


def lettering(arguments: tuple[s.Node, ...]) -> list[tuple[str, bool]]:
    """What tells p(x) from p(y), and from p(x_i)."""
    return [(letter_of(each), is_an_entry(each)) for each in arguments]


def fonts(arguments: tuple[s.Node, ...]) -> list[bool]:
    """Which are bold, as a whole sample is beside one of its points."""
    return [
        bool(name and re.match(r"\\(mathbf|boldsymbol)", name.letter)) for name in map(subject_of, arguments)
    ]


def stem(name: str) -> str:
    """A letter with no scripts, and not in bold."""
    return re.split(r"[_^']", unstyled(name))[0]


def unstyled(name: str) -> str:
    return re.sub(r"\\mathbf|\\boldsymbol|[{}]", "", name)


def scripts_of(argument: s.Node) -> tuple[tuple[s.Node, ...], tuple[s.Node, ...]]:
    """The indices above its subject, and those below."""
    name = subject_of(argument) or s.Name(argument.place, "")
    return name.above.parts if isinstance(name.above, s.Brackets) else (), pieces(name.below)


def indices_in(argument: s.Node, indices: Collection[str]) -> list[str]:
    scripts = (each for side in scripts_of(argument) for each in side)
    return [each.letter for each in scripts if isinstance(each, s.Name) and written(each) in indices]


def carried(known: Known, function: Formula, arguments: tuple[s.Node, ...]) -> tuple[s.Node, ...]:
    """The values that the subjects of a call give to the indices in those of the head."""
    values: dict[s.Node, s.Node] = {}
    for own, argument in zip(function.arguments, arguments, strict=True):
        if indices_in(own, function.carried):
            check_not_left_behind(known, function, own, argument)
            for index, value in side_by_side(own, argument, function.carried):
                is_open = written(index) in function.carried
                if value != (values.setdefault(index, value) if is_open else index):
                    raise unlike(own, argument)
    return tuple(values[s.Name(arguments[0].place, index)] for index in function.carried)


def side_by_side(own: s.Node, argument: s.Node, indices: Collection[str]) -> Iterator[tuple[s.Node, s.Node]]:
    for ours, theirs in zip(scripts_of(own), scripts_of(argument), strict=True):
        if any(written(each) in indices for each in ours):
            if len(ours) != len(theirs) or letter_of(own) != letter_of(argument):
                raise unlike(own, argument)
            yield from zip(ours, theirs, strict=True)


def check_not_left_behind(known: Known, function: Formula, own: s.Node, argument: s.Node) -> None:
    """If the body holds the rest of the family too, no other value can stand for this member alone."""
    subject = subject_of(own)
    if not subject or stem(subject.letter) not in map(stem, function.pinned):
        return
    is_itself = isinstance(argument, s.Name) and argument.letter == subject.letter not in known.local
    if not is_itself or [*map(len, scripts_of(own))] != [*map(len, scripts_of(argument))]:
        only = f"this function holds more of `{subject.letter}`, so it takes only `{written(subject)}` itself"
        raise NotationError(only, argument.place)


def unlike(own: s.Node, argument: s.Node) -> NotationError:
    return NotationError(f"write this with its index, as `{written(own)}` is in the head", argument.place)
