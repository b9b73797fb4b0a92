r"""Chooses among the functions that share a name, as p(y), p(x \mid y) and p(y \mid x) do.

The number of arguments and the place of the bar choose first. In this subject the letters of the arguments
say which density is meant, so they must not be those of other parameters. `y = 1` gives y the value 1.
"""

import re
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple, TypeGuard

from derivations.notation.meaning.names.known import Known, Spelling, wrongly_called
from derivations.notation.meaning.names.samples import without_sample
from derivations.notation.meaning.names.words import as_word
from derivations.notation.meaning.scope import Arbitrary, Formula
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.text.vocabulary import PROBABILITY

DENSITIES = ("p", "P", PROBABILITY, "q", "Q")
Heads = dict[str, Formula | Arbitrary]


class Choice(NamedTuple):
    """A function, by its key in the scope, and the values of its arguments."""

    key: str
    brackets: s.Brackets


def chosen(known: Known, name: s.Name, found: Spelling, brackets: s.Brackets) -> Choice | None:
    """None if the name is no function, or is a value too and the brackets fit none of its functions."""
    spelt, heads = found.name, known.heads(found.name)
    if not heads:
        return None
    brackets, sample = one_by_one(known, brackets), ""
    if samples := {each.signature.sample for each in heads.values()} - {""}:
        brackets, sample = without_sample(known, brackets)
        if sample not in ("", *samples):
            raise wrongly_called(name)
    form = len(brackets.parts), brackets.bars, sample
    fitting = {key: each for key, each in heads.items() if each.signature.brackets == form}
    if len(heads if stem(spelt) in DENSITIES else fitting) > 1:
        has_script = bool(found.rest.below or found.rest.above)
        fitting = {key: each for key, each in fitting.items() if any(each.signature[:2]) == has_script}
    if not fitting:  # to be refused, or taken as the entries of a column
        return None if known.value(spelt) else Choice(spelt, brackets)
    match by_letters(spelt, heads, fitting, brackets):
        case [key]:
            return Choice(key, replace(brackets, parts=tuple(map(value_of, brackets.parts))))
    raise TwoReadingsError(Form.DENSITY, name.place, f"define {spelt}(...) := ...", f"{spelt}(x = ...)")


def by_letters(name: str, heads: Heads, fitting: Heads, brackets: s.Brackets) -> list[str]:
    """The keys of the functions, among those that fit, whose parameters agree with these arguments."""
    competing = heads if stem(name) in DENSITIES else fitting
    everyone = {stem(parameter) for each in competing.values() for parameter in parameters_of(each)}
    rivals = everyone if len(competing) > 1 else set()
    is_density = stem(name) in (DENSITIES if brackets.bars else DENSITIES[:3])
    agreeing = [key for key, each in fitting.items() if agrees(each, brackets, rivals, is_density)]
    given = [(letter_of(each), is_an_entry(each)) for each in brackets.parts]
    return [key for key in agreeing if len(agreeing) == 1 or lettering(parameters_of(heads[key])) == given]


def one_by_one(known: Known, brackets: s.Brackets) -> s.Brackets:
    """With `x = 0, y = 1` as two arguments, and not one condition, and with `Data` as one name."""
    runs = [each.conditions if is_conjunction(each) else (each,) for each in brackets.parts]
    starts = [0, *accumulate(map(len, runs))]
    parts = tuple(as_word(known, part) for run in runs for part in run)
    return replace(brackets, parts=parts, bars=tuple(starts[bar] for bar in brackets.bars))


def is_conjunction(syntax: s.Node) -> TypeGuard[s.Junction]:
    return isinstance(syntax, s.Junction) and syntax.word == "and"


def value_of(argument: s.Node) -> s.Node:
    match argument:
        case s.Relation(_, (s.Name(), value), ("=",)):
            return value
    return argument


def letter_of(argument: s.Node) -> str:
    named = argument.sides[0] if isinstance(argument, s.Relation) else argument
    return stem(named.letter) if isinstance(named, s.Name) else ""


def stem(name: str) -> str:
    """A letter with no scripts, and not in bold."""
    return re.split(r"[_^']", unstyled(name))[0]


def unstyled(name: str) -> str:
    return re.sub(r"\\mathbf|\\boldsymbol|[{}]", "", name)


def is_an_entry(argument: s.Node) -> bool:
    named = argument.sides[0] if isinstance(argument, s.Relation) else argument
    return isinstance(named, s.Name) and bool(named.below)


def lettering(parameters: tuple[str, ...]) -> list[tuple[str, bool]]:
    """What tells p(x) from p(y), and from p(x_i)."""
    return [(stem(each), "_" in each) for each in parameters]


def parameters_of(function: Formula | Arbitrary) -> tuple[str, ...]:
    inside = function.signature.inside
    return function.parameters[-inside:] if isinstance(function, Formula) else ("",) * inside


def sets_only_a_part(parameter: str, argument: s.Node) -> bool:
    """As `x_j = 1` does of x. The density of one entry is another function."""
    return isinstance(argument, s.Relation) and is_an_entry(argument) and "_" not in parameter


def agrees(function: Formula | Arbitrary, brackets: s.Brackets, rivals: set[str], is_density: bool) -> bool:
    """Whether no argument has the letter of another parameter, and each `y = 1` stands in the place of y."""
    wanted, given = [*map(stem, parameters_of(function))], [*map(letter_of, brackets.parts)]
    displaced = {own for own, letter in zip(wanted, given, strict=True) if own != letter}
    if any(map(sets_only_a_part, parameters_of(function), brackets.parts)):
        return False
    for own, letter, argument in zip(wanted, given, brackets.parts, strict=True):
        is_swapped = is_density and letter in displaced
        is_claimed = isinstance(argument, s.Relation) or letter in rivals or is_swapped
        if letter and letter != own and is_claimed:
            return False
    return True
