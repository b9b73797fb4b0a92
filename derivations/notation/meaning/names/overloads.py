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


class Choice(NamedTuple):
    """A function, by its key in the scope, and the values of its arguments."""

    key: str
    brackets: s.Brackets


def chosen(known: Known, name: s.Name, found: Spelling, brackets: s.Brackets) -> Choice | None:
    """None if the name is no function, or is a value too and the brackets fit none of its functions."""
    spelt, has_script = found.name, bool(found.rest.below or found.rest.above)
    heads, brackets = known.heads(spelt), one_by_one(brackets)
    if not heads:
        return None
    brackets, sample = replace(brackets, parts=tuple(as_word(known, each) for each in brackets.parts)), ""
    if any(each.signature.sample for each in heads.values()):
        brackets, sample = without_sample(known, brackets)
        if sample and all(each.signature.sample != sample for each in heads.values()):
            raise wrongly_called(name)
    values = replace(brackets, parts=tuple(map(value_of, brackets.parts)))
    form = len(brackets.parts), brackets.bars, sample
    fitting = {key: each for key, each in heads.items() if each.signature.brackets == form}
    is_shared = len(heads if stem(spelt) in DENSITIES else fitting) > 1
    if is_shared:
        fitting = {key: each for key, each in fitting.items() if any(each.signature[:2]) == has_script}
    if not fitting and known.value(spelt):
        return None
    if not fitting:
        return Choice(spelt, brackets)  # to be refused, or taken as the entries of a column
    everyone = {stem(parameter) for each in heads.values() for parameter in parameters_of(each)}
    rivals = everyone if is_shared and (stem(spelt) in DENSITIES or len(fitting) > 1) else set()
    is_density = stem(spelt) in (DENSITIES if brackets.bars else DENSITIES[:3])
    agreeing = [key for key, each in fitting.items() if agrees(each, brackets, rivals, is_density)]
    if len(agreeing) > 1:
        given = [(letter_of(each), is_an_entry(each)) for each in brackets.parts]
        agreeing = [key for key in agreeing if lettering(parameters_of(fitting[key])) == given]
    if len(agreeing) != 1:
        first, *_ = parameters_of(next(iter(fitting.values())))
        rewritings = f"define {spelt}(...) := ...", f"{spelt}({first or 'x'} = ...)"
        raise TwoReadingsError(Form.DENSITY, name.place, *rewritings)
    return Choice(agreeing[0], values)


def one_by_one(brackets: s.Brackets) -> s.Brackets:
    """With `x = 0, y = 1` as two arguments, and not one condition."""
    runs = [each.conditions if is_conjunction(each) else (each,) for each in brackets.parts]
    starts = [0, *accumulate(map(len, runs))]
    parts = tuple(part for run in runs for part in run)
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
    return re.sub(r"^\\(?:mathbf|boldsymbol)\{(.*)\}$", r"\1", re.split(r"[_^']", name)[0])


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
