r"""A sum over the points of a sample, such as `\sum_{x_i \in C}` or `\sum_{(x, y) \in D}`.

A set holds whole numbers, so a real x that runs over one stands for x_i, at each index i in the set.
"""

from dataclasses import replace
from itertools import count

from derivations.notation import tree as t
from derivations.notation.meaning.names.calls.subjects import scripts_of
from derivations.notation.meaning.names.known import INDEX_LETTERS, Known, hiding, reached_by
from derivations.notation.meaning.scope import Value, twin_of
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import is_listed
from derivations.notation.syntax.writer import listed


def over_a_sample(known: Known, big: s.Big) -> s.Node | None:
    names = [each for each in big.subjects if isinstance(each, s.Name)]
    families = {key: family for name in names for key, family in family_of(known, name.letter)}
    are_real = not all(t.is_integer(each.array.entry) for each in families.values())
    if big.members and known.drawn and len(families) < len(names) and not any(map(is_an_index, names)):
        raise TwoReadingsError(Form.IMPLIED_RANGE, big.place, r"\sum_{j \in S}", r"\sum_{x_j \in S}")
    if not big.members or is_listed(big.members) or len(families) < len(names) or not are_real:
        return None
    match [*{sum(scripts_of(name), ()) for name in names}]:
        case [()]:
            return by_a_new_index(known, big, dict(zip(big.indices, families, strict=True)))
        case [(s.Name(_, index, (), None),)]:
            return known(replace(big, indices=(index,), subjects=()))
    return None


def is_an_index(name: s.Name) -> bool:
    return name.letter.rstrip("'") in INDEX_LETTERS


def family_of(known: Known, letter: str) -> list[tuple[str, Value]]:
    """The family with one index that has this letter, if there is one, and its key."""
    values = ((key, known.value(key)) for key in (letter, twin_of(letter)))
    return [(key, value) for key, value in values if value and value.indices.total == 1]


def by_a_new_index(known: Known, big: s.Big, keys: dict[str, str]) -> s.Node:
    """`keys` gives the family of each letter."""
    place = big.place
    index = next(name for name in ("i" + "'" * primes for primes in count()) if is_unused(known, big, name))
    at = (s.Variable(place, index),)
    members = {
        letter: s.Entry(place, s.Variable(place, key), *(((), at) if is_raised(known, key) else (at, ())))
        for letter, key in keys.items()
    }
    known.trace.names |= dict.fromkeys(keys.values())
    known.trace.note(Form.IMPLIED_RANGE, f"{listed(big.subjects)} stands for {listed(members.values())}")
    drawn = {key: member for letter, member in members.items() for key in (letter, twin_of(letter))}
    found = replace(known, drawn={**known.drawn, **drawn})(replace(big, indices=(index,), subjects=()))
    if points := sorted(reached_by(known.scope, found) & (drawn.keys() - {*keys.values()})):
        raise hiding(points[0], place)
    return found


def is_raised(known: Known, key: str) -> bool:
    family = known.value(key)
    return bool(family and family.indices.above)


def is_unused(known: Known, big: s.Big, name: str) -> bool:
    return name not in known and not any(
        isinstance(each, s.Name) and each.letter == name for each in s.walk(big)
    )
