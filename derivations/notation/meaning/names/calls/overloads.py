r"""Chooses among the functions that share a name, as p(y), p(x \mid y) and p(y \mid x) do.

The number of arguments and the place of the bar choose first. In this subject the letters of the arguments
say which density is meant, so they must not be those of other parameters. `y = 1` gives y the value 1.
"""

from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple, TypeGuard

from derivations.notation.meaning.names.calls.samples import without_sample
from derivations.notation.meaning.names.calls.subjects import (
    carried,
    fixed_value,
    fonts,
    is_an_entry,
    letter_of,
    lettering,
    scripts_of,
    stem,
    subject_of,
    value_for,
)
from derivations.notation.meaning.names.known import Known, Spelling, wrongly_called
from derivations.notation.meaning.names.words import as_word
from derivations.notation.meaning.scope import Arbitrary, Formula
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.text.vocabulary import PROBABILITY

DENSITIES = ("p", "P", PROBABILITY, "q", "Q")
CONDITIONAL_DENSITIES = (*DENSITIES, "f", r"\pi")  # with a bar, these are densities too
Heads = dict[str, Formula | Arbitrary]


class Choice(NamedTuple):
    """A function, by its key in the scope, the values of its arguments, and the indices that they carry."""

    key: str
    brackets: s.Brackets
    indices: tuple[s.Node, ...] = ()


def chosen(known: Known, name: s.Name, found: Spelling, brackets: s.Brackets) -> Choice | None:
    """None if the name is no function, or is a value too and the brackets fit none of its functions."""
    spelt, heads = found.name, known.heads(found.name)
    if not heads:
        return None
    brackets, sample = one_by_one(known, brackets), ""
    if samples := {each.signature.sample for each in heads.values()} - {""}:
        others, text = without_sample(known, brackets)
        if text and others.parts and text not in samples:
            raise wrongly_called(name)
        brackets, sample = (others, text) if text in samples else (brackets, "")
    form = len(brackets.parts), brackets.bars, sample
    fitting = {key: each for key, each in heads.items() if each.signature.brackets == form}
    if known.value(spelt) or len(heads if stem(spelt) in DENSITIES else fitting) > 1:
        has_script = bool(found.rest.below or found.rest.above)
        fitting = {key: each for key, each in fitting.items() if any(each.signature[:2]) == has_script}
    if not fitting:  # to be refused, or taken as the entries of a column
        return None if known.value(spelt) else Choice(spelt, brackets)
    match by_letters(spelt, heads, fitting, brackets):
        case [key]:
            function = heads[key]
            values = tuple(map(partial(value_for, function), function.arguments, brackets.parts))
            indices = carried(known, function, brackets.parts) if isinstance(function, Formula) else ()
            return Choice(key, replace(brackets, parts=values), indices)
    raise TwoReadingsError(Form.DENSITY, name.place, f"define {spelt}(...) := ...", f"{spelt}(x = ...)")


def by_letters(name: str, heads: Heads, fitting: Heads, brackets: s.Brackets) -> list[str]:
    """The keys of the functions, among those that fit, whose parameters agree with these arguments."""
    competing = heads if stem(name) in DENSITIES else fitting
    everyone = {letter_of(argument) for each in competing.values() for argument in each.arguments}
    rivals = everyone if len(competing) > 1 else set()
    is_density = stem(name) in (CONDITIONAL_DENSITIES if brackets.bars else DENSITIES[:3])
    agreeing = [key for key, each in fitting.items() if agrees(each, brackets.parts, rivals, is_density)]
    given = lettering(brackets.parts)
    alike = [key for key in agreeing if len(agreeing) == 1 or lettering(heads[key].arguments) == given]
    return [key for key in alike if len(alike) == 1 or fonts(heads[key].arguments) == fonts(brackets.parts)]


def one_by_one(known: Known, brackets: s.Brackets) -> s.Brackets:
    """With `x = 0, y = 1` as two arguments, and not one condition, and with `Data` as one name."""
    runs = [each.conditions if is_conjunction(each) else (each,) for each in brackets.parts]
    starts = [0, *accumulate(map(len, runs))]
    parts = tuple(as_word(known, part) for run in runs for part in run)
    return replace(brackets, parts=parts, bars=tuple(starts[bar] for bar in brackets.bars))


def is_conjunction(syntax: s.Node) -> TypeGuard[s.Junction]:
    return isinstance(syntax, s.Junction) and syntax.word == "and"


def agrees(
    function: Formula | Arbitrary, given: tuple[s.Node, ...], rivals: set[str], is_density: bool
) -> bool:
    """Whether no argument has the letter of another parameter, and each `y = 1` stands in the place of y."""
    pairs = [*zip(function.arguments, given, strict=True)]
    displaced = {letter_of(wanted) for wanted, argument in pairs if letter_of(wanted) != letter_of(argument)}
    for wanted, argument in pairs:
        letter, has_a_value = letter_of(argument), isinstance(argument, s.Relation)
        is_claimed = has_a_value or letter in rivals or (is_density and letter in displaced)
        if letter not in ("", letter_of(wanted)) and is_claimed:
            return False
        if (has_a_value or is_density) and names_another(wanted, argument, function):
            return False
        if has_a_value and is_an_entry(argument) and not is_an_entry(wanted):
            return False  # the density of one entry is another function
        if fixed_value(wanted) not in (None, fixed_value(argument)):
            return False
    return True


def names_another(wanted: s.Node, argument: s.Node, function: Formula | Arbitrary) -> bool:
    """Whether the argument shares only its letter with the parameter, as x_2 does with x_1."""
    name = subject_of(argument)
    if name == subject_of(wanted) or letter_of(argument) != letter_of(wanted):
        return False
    is_numbered = any(isinstance(each, s.Number) for side in scripts_of(wanted) for each in side)
    is_any_member = isinstance(function, Formula) and bool(function.carried)
    is_labelled = is_an_entry(argument) and is_an_entry(wanted) and not is_any_member  # as x_s and x_t are
    is_displaced = name in map(subject_of, function.arguments)
    return (is_numbered and any(scripts_of(argument))) or (
        is_displaced and (is_labelled or isinstance(argument, s.Relation))
    )


def is_joint(known: Known, factors: tuple[s.Node, ...]) -> bool:
    r"""Whether they are densities of one letter, each of other variables, as in `p(x \mid y) p(y)`."""
    calls = [each for each in factors if isinstance(each, s.Call) and stem(each.shown) in DENSITIES]
    drawn = [argument for each in calls for argument in known.before_the_bar(each)]
    are_different = len({each.name for each in calls}) == len(factors) and len(set(drawn)) == len(drawn)
    return are_different and len({each.shown for each in calls}) == 1
