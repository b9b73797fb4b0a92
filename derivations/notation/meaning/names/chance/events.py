"""Resolves events to conditions. A declared event is a random variable that is 1 where it happens."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning.names import dots, lookup
from derivations.notation.meaning.names.known import Known
from derivations.notation.meaning.names.words import as_word
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written
from derivations.notation.text import vocabulary as v

COMPLEMENTS = ("c", "C", r"\complement", r"\mathrm{c}", r"\mathrm{C}")
MARKED = re.compile(r"\\bar\{(.*)\}|(.*)\^\{\\mathrm\{[cC]\}\}")  # the name of a complement
SURE = {r"\Omega": "1", r"\emptyset": "0"}


def event(known: Known, syntax: s.Node) -> s.Node | None:
    """The condition that the syntax stands for, or the indicator of one. None if it is anything else."""
    match syntax:
        case s.Operation():
            return operation(known, syntax)
        case s.Name(place, letter, (below,), None) if letter in lookup.INDICATORS and is_event(known, below):
            return s.Indicator(place, known(below))
        case s.Entry(place, s.Number(_, "1"), (below,), ()) if is_event(known, below):
            return s.Indicator(place, known(below))
        case s.Name(place, above=s.Name(_, mark, (), None)) if mark in COMPLEMENTS:
            inside = named(known, replace(syntax, above=None))
            return inside and complement(inside)
        case s.Name():
            return named(known, syntax)
        case s.Power(_, base, s.Name(_, mark, (), None)) if mark in COMPLEMENTS and is_event(known, base):
            return complement(known(base))
        case s.Factors(place, _, signs) if not any(signs) and is_event(known, syntax):
            factors = known.each(s.side_by_side(as_word(known, syntax)))
            return s.Junction(place, "and", factors) if factors[1:] else factors[0]
    return None


def is_event(known: Known, syntax: s.Node) -> bool:
    """Whether it is one by its form, and by the names at its top."""
    match inside := s.bare(syntax):
        case s.Name():
            names = inside, replace(inside, above=None)
            return any(
                is_declared(known, each) or unmarked(known, each) or is_sure(known, each) for each in names
            )
        case s.Power(_, part) | s.Group(_, part):
            return is_event(known, part)
        case s.Factors(_, factors, signs):
            words = factors if any(signs) else s.side_by_side(as_word(known, inside))
            return all(is_event(known, each) for each in words)
    is_braced = isinstance(syntax, s.Brackets) and syntax.opener == r"\{" and lookup.is_condition(syntax)
    return isinstance(inside, s.Operation) or is_braced


def is_declared(known: Known, name: s.Name) -> bool:
    return any((value := known.value(each.name)) and value.is_event for each in known.readings(name)[:1])


def unmarked(known: Known, name: s.Name) -> s.Name | None:
    r"""The event A, if the name is `\bar{A}` or `A^\mathrm{c}`, and was not declared so."""
    found = MARKED.fullmatch(name.letter)
    plain = found and replace(name, letter=found[1] or found[2])
    return plain if plain and not known.readings(name) and is_declared(known, plain) else None


def is_sure(known: Known, name: s.Name) -> bool:
    """Whether it is the event that always happens, or the one that never does."""
    is_bare = name.letter in SURE and not name.below and not name.above
    return is_bare and name.letter not in known and t.OUTCOMES[1].free <= known.scope.keys()


def named(known: Known, name: s.Name) -> s.Node | None:
    if is_declared(known, name):
        return s.Event(name.place, lookup.named(known, name))
    if plain := unmarked(known, name):
        return complement(known(plain))
    return s.Event(name.place, s.Number(name.place, SURE[name.letter])) if is_sure(known, name) else None


def complement(condition: s.Node) -> s.Node:
    return s.Junction(condition.place, "nor", (s.bare(condition),))


def operation(known: Known, syntax: s.Operation) -> s.Node:
    place, (first, *others) = syntax.place, syntax.operands
    match syntax.sign:
        case r"\bigcup" | r"\bigcap":
            return of_all("or" if syntax.sign == r"\bigcup" else "and", known(first))
        case r"\neg":
            return complement(condition(known, first))
        case r"\setminus":
            return s.Junction(
                place, "and", (condition(known, first), complement(joined(known, "or", others)))
            )
        case r"\sqcup":
            disjoint = rf"assume {written(first)} \cap {written(others[0])} = \emptyset"
            known.trace.doubt(Form.EVENTS, place, r"\cup", disjoint)
    return joined(known, "and" if syntax.sign in (r"\cap", v.AND) else "or", syntax.operands)


def condition(known: Known, syntax: s.Node) -> s.Node:
    if not lookup.is_condition(found := s.bare(known(syntax))):
        raise NotationError(
            "an operation on sets that are not events is out of the checker's reach", syntax.place
        )
    return found


def are_joint(known: Known, parts: Sequence[s.Node]) -> bool:
    """Whether a list is of events. Relations with only commas between them were made one by the parser."""
    listed = [each for each in parts if not isinstance(each, s.Dots)]
    by_name = [each for each in listed if is_event(known, each)]
    is_one_list = len(parts) == 1 or bool(by_name) or len(listed) < len(parts)
    return (
        bool(listed) and is_one_list and all(each in by_name or lookup.is_condition(each) for each in listed)
    )


def joined(known: Known, word: Literal["and", "or"], parts: Sequence[s.Node]) -> s.Node:
    """That all of them happen, or that one does. Dots may stand among them."""
    items = [each if isinstance(each, s.Dots) else condition(known, each) for each in parts]
    while places := [at for at, each in enumerate(items) if isinstance(each, s.Dots)]:
        start, big, stop = dots.filled(known, items, places[0], "prod" if word == "and" else "sum")
        items[start:stop] = [of_all(word, replace(big, body=s.Indicator(big.place, big.body)))]
    return s.Junction(items[0].place, word, tuple(items)) if items[1:] else items[0]


def of_all(word: str, total: s.Node) -> s.Node:
    """From the product of their indicators, or for `or` from their sum."""
    place = total.place
    return (
        s.Event(place, total) if word == "and" else s.Relation(place, (total, s.Number(place, "0")), (">",))
    )


def as_number(syntax: s.Node) -> s.Node:
    """The indicator of an event, which for a declared one is its variable. Anything else is itself."""
    inside = s.bare(syntax)
    if isinstance(inside, s.Event):
        return inside.indicator
    return s.Indicator(syntax.place, inside) if isinstance(inside, s.Condition) else syntax
