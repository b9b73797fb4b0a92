"""The name that a `let` or a `define` introduces, and which of its scripts are part of that name."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.names.calls.overloads import DENSITIES, one_by_one
from derivations.notation.meaning.names.calls.samples import without_sample
from derivations.notation.meaning.names.calls.subjects import (
    fixed_value,
    indices_in,
    is_a_square,
    subject_of,
    value_of,
)
from derivations.notation.meaning.names.known import (
    INDEX_LETTERS,
    Known,
    Spelling,
    partly_labelled,
    pieces,
    spellings,
)
from derivations.notation.meaning.names.lookup import as_one_name, with_label
from derivations.notation.meaning.names.words import as_introduced
from derivations.notation.meaning.scope import Indices, Signature
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.names import full_name
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import written
from derivations.notation.text.tokens import Token

FORMS = r"expected a name here, such as `w`, `x^{(i)}`, `r_i`, `W^{(1)}`, `\mathrm{MSE}` or `f(u)`"


class Head(NamedTuple):
    """A new name, with the letters above it, below it, in brackets after it, and below those brackets."""

    name: str
    place: Place
    above: tuple[str, ...]
    below: tuple[str, ...]
    has_bare_index: bool
    inside: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    bars: tuple[int, ...] = ()
    sample: str = ""
    arguments: tuple[s.Node, ...] = ()  # what stands in the brackets
    carried: tuple[str, ...] = ()  # the indices in those
    unprinted: tuple[str, ...] = ()  # the indices of its `for`, if it shows none

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*self.above, *self.below, *self.carried, *self.inside)

    @property
    def indices(self) -> Indices:
        return Indices(len(self.above), len(self.below), self.has_bare_index, self.unprinted)

    @property
    def signature(self) -> Signature:
        return Signature(len(self.above), len(self.below), len(self.inside), self.bars, self.sample)


def read_head(
    tokens: list[Token], place: Place, known: Known, ranges: Collection[str], body: s.Node | None = None
) -> Head:
    """`ranges` names the indices of the line's `for`, and `body` is that of a definition."""
    name, brackets, entries = parted(parse(tokens, place))
    if not brackets:
        return checked(with_scripts(name, known, ranges, body, None))
    brackets, sample = without_sample(known, one_by_one(known, brackets))
    if not brackets.parts:
        return Head(written(name) + sample, name.place, (), (), has_bare_index=False)
    head, arguments = (
        with_scripts(name, known, ranges, body, brackets),
        tuple(as_argument(known, each) for each in brackets.parts),
    )
    inside = tuple(known.point(parameter(each)) for each in arguments)
    head = head._replace(
        inside=inside, entries=entries, bars=brackets.bars, sample=sample, arguments=arguments
    )
    unplaced = {*ranges} - {*head.parameters, *entries}
    carried = (index for each in arguments for index in indices_in(each, unplaced))
    return checked(head._replace(carried=tuple(dict.fromkeys(carried))))


def checked(head: Head) -> Head:
    if len({*head.parameters, *head.entries}) < len(head.parameters) + len(head.entries):
        raise NotationError("each index and parameter needs a letter of its own", head.place)
    return head


def with_scripts(
    name: s.Name, known: Known, ranges: Collection[str], body: s.Node | None, brackets: s.Brackets | None
) -> Head:
    """Each script holds indices or parameters, or is part of the name. One below may be both."""

    def variables(script: tuple[s.Node, ...]) -> tuple[str, ...]:
        letters = plain_letters(script)
        is_label = not set(letters) & set(ranges) and not are_parameters(letters, name, known, body, brackets)
        return () if is_label else tuple(each if each in ranges else known.point(each) for each in letters)

    has_bare_index = isinstance(name.above, s.Name) and name.above.letter in ranges and not brackets
    raised = name.above.parts if isinstance(name.above, s.Brackets) else (name.above,) * has_bare_index
    above, below = variables(tuple(filter(None, raised))), variables(name.below)
    own = replace(name, above=None) if above else name
    found = None if brackets and below else with_its_indices(own, {*ranges} - {*above})
    if found:
        below = plain_letters(found.rest.below)
    else:
        own = replace(own, below=()) if below else own
        found = next(spellings(own))
    known.check_label(own, found)
    return Head(found.name, name.place, above, below, has_bare_index)


def with_its_indices(name: s.Name, indices: set[str]) -> Spelling | None:
    """The reading in which these indices stand below, beside a label."""
    splits = (each for each in partly_labelled(name) if not each.rest.above)
    return next((each for each in splits if {*plain_letters(each.rest.below)} == indices != set()), None)


def parted(syntax: s.Node) -> tuple[s.Name, s.Brackets | None, tuple[str, ...]]:
    first, *others = s.side_by_side(as_introduced(syntax))
    match as_one_name(first), *others:
        case (s.Name() as name,):
            return name, None, ()
        case (s.Name() as name, s.Brackets() as brackets):
            return name, brackets, ()
        case (s.Name() as name, s.Entry(_, s.Brackets() as brackets, below)) if plain_letters(below):
            return name, brackets, plain_letters(below)
    raise NotationError(FORMS, syntax.place)


def plain_letters(script: tuple[s.Node, ...]) -> tuple[str, ...]:
    """The letters of `ij` or `u, v`. Any other script, such as `0` or `t + 1`, has none."""
    names = [full_name(each) for each in pieces(script) if isinstance(each, s.Name)]
    return tuple(names) if len(names) == len(pieces(script)) else ()


def as_argument(known: Known, syntax: s.Node) -> s.Node:
    return with_label(known, as_introduced(syntax))


def parameter(argument: s.Node) -> str:
    """It is c in `y = c`, and y in `y = 1` and in `y^2`."""
    name = subject_of(argument) if fixed_value(argument) else value_of(argument)
    name = argument.base if is_a_square(argument) else name
    if not isinstance(name, s.Name):
        raise NotationError("a parameter or an index is a plain name", argument.place)
    return full_name(name)


def are_parameters(
    letters: tuple[str, ...], name: s.Name, known: Known, body: s.Node | None, brackets: s.Brackets | None
) -> bool:
    """Whether a definition is a function of the letters in its script, as h_θ(x) is and G_L need not be."""
    is_one_more_density = brackets and name.letter in DENSITIES and known.heads(name.letter)
    if not body or (name.letter in known and not is_one_more_density) or len(set(letters)) < len(letters):
        return False
    loose = loose_letters(body, known)
    if all(
        letter in loose or (letter in known and (brackets or known.is_index(letter))) for letter in letters
    ):
        return True
    is_absent = not any(isinstance(each, s.Name) and each.letter in letters for each in s.walk(body))
    is_a_label = (
        not known.heads(name.letter) and letters[0] not in (*INDEX_LETTERS, r"\theta") if letters else True
    )
    could_be_one = len(letters) == 1 and not is_a_label  # the X of f_X(x) is no parameter
    return is_absent and (could_be_one if brackets else set(letters) <= INDEX_LETTERS)


def loose_letters(syntax: s.Node, known: Known) -> set[str]:
    """Those that stand for something, unlike the L of a declared G_L."""
    if isinstance(syntax, s.Name) and (found := known.readings(syntax)):
        return {found[0].name}.union(*(loose_letters(part, known) for part in s.parts(found[0].rest)))
    own = {syntax.letter, full_name(syntax)} if isinstance(syntax, s.Name) else set()
    return own.union(*(loose_letters(part, known) for part in s.parts(syntax)))
