"""Whether a name is new, or may share its letter with one that is in scope."""

import re
from collections.abc import Collection

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning.arrays import SET
from derivations.notation.meaning.names.calls.overloads import DENSITIES
from derivations.notation.meaning.names.calls.subjects import fixed_value, fonts, lettering, stem
from derivations.notation.meaning.names.known import (
    Known,
)
from derivations.notation.meaning.names.lookup import CONSTANTS
from derivations.notation.meaning.scope import Arbitrary, Formula, Indices, Signature, Value, twin_of
from derivations.notation.statements.declarations.heads import Head
from derivations.notation.syntax import nodes as s
from derivations.notation.text.vocabulary import DIFFERENTIAL, PROBABILITY


def may_share(head: Head, known: Known, is_function: bool) -> bool:
    """Whether the name can be taken again, with no call that could be another use of it, or a product."""
    others, value = known.heads(head.name).values(), known.value(head.name)
    if not is_function:
        return bool(others) and not value and all(may_name_a_value(each, head.indices) for each in others)
    if not head.inside or not (others or value):
        return False
    if value and not takes_no_index(head.signature, bool(head.entries)):
        return False
    if stem(head.name) in DENSITIES:
        alike = [each for each in others if each.signature == head.signature]
    else:
        alike = [each for each in others if not can_be_told_apart(head, each)]
    goes_by_letters = stem(head.name) in DENSITIES or len(head.inside) > 1 or head.inside[0].isupper()
    return all(goes_by_letters and are_different(head.arguments, each.arguments) for each in alike)


def may_name_a_value(function: Formula | Arbitrary, indices: Indices) -> bool:
    """A declared function of one argument stands only beside a family, since both go by their names."""
    is_named_apart = isinstance(function, Formula) or function.signature.inside > 1 or bool(indices.total)
    return is_named_apart and takes_no_index(function.signature, has_entries(function))


def takes_no_index(function: Signature, has_entries: bool) -> bool:
    """Or it has several arguments. Either way, no call looks like an entry of its namesake."""
    return function.inside > 1 or not (any(function[:2]) or has_entries)


def has_entries(function: Formula | Arbitrary) -> bool:
    return bool(function.entries if isinstance(function, Formula) else function.function.outputs)


def are_different(arguments: tuple[s.Node, ...], others: tuple[s.Node, ...]) -> bool:
    """By their letters, or as `y = 0` and `y = 1` are."""
    values = ({*map(fixed_value, pair)} - {None} for pair in zip(arguments, others, strict=True))
    is_spelt_apart = (lettering(arguments), fonts(arguments)) != (lettering(others), fonts(others))
    return is_spelt_apart or any(len(each) > 1 for each in values)


def can_be_told_apart(head: Head, other: Formula | Arbitrary) -> bool:
    """By their brackets, or as f(u) and f_i(u) are, unless that could be an entry of f(u)."""
    is_an_array = head.entries or has_entries(other)
    one_has_indices = bool(head.indices.total) != any(other.signature[:2])
    return other.signature.brackets != head.signature.brackets or (one_has_indices and not is_an_array)


def name_for(head: Head, member: tuple[t.Axis, ...], known: Known, holds: Collection[str] = ()) -> str:
    """The key of a new value whose members have these axes, and whose definition `holds` these names."""
    if (other := known.value(head.name)) and are_twins(head, member, other, head.name in holds):
        head = head._replace(name=twin_of(head.name))
    check_new(head, known, is_function=False)
    return head.name


def are_twins(head: Head, member: tuple[t.Axis, ...], other: Value, is_made_of_it: bool) -> bool:
    """A family may share its letter with a number, a point like its members, or the matrix of them."""
    if bool(other.indices.total) == bool(head.indices.total):
        return False
    point = member if other.indices.total else other.member_axes
    is_plain = not (other.indices.is_bare or head.has_bare_index or other.array.layout.endswith(SET))
    members = other.member_axes if other.indices.total else member
    is_stacked = is_made_of_it and (len(point), len(members)) == (2, 1)
    return is_plain and (not point or point == members or is_stacked)


def is_reserved(name: str) -> bool:
    is_a_constant = CONSTANTS.get(name) in ("ones", "zeros")
    return is_a_constant or name == DIFFERENTIAL or bool(re.match(r"\\mathbb\{[RNZEI1]", name))


def check_new(head: Head, known: Known, is_function: bool) -> None:
    name = head.name
    if name in known and not may_share(head, known, is_function):
        raise NotationError(f"`{name}` is already in scope: use another name", head.place)
    if is_reserved(name) or (name == PROBABILITY and not head.inside):
        raise NotationError(f"`{name}` has a meaning of its own: use another name", head.place)
    for power in ("^{-1}", "^2"):
        if (name.endswith(power) and name.removesuffix(power) in known) or name + power in known:
            root = name.removesuffix(power)
            raise NotationError(f"`{root}` and `{root}{power}` would be unrelated: rename one", head.place)
    is_primed = "'" in name and (known.function(name.replace("'", "")) or known.heads(name.replace("'", "")))
    has_primed_twin = any(other != name and other.replace("'", "") == name for other in known.scope)
    if is_primed or (is_function and has_primed_twin):
        plain = name.replace("'", "")
        message = f"`{plain}'` would be the derivative of `{plain}` too: use another name"
        raise NotationError(message, head.place)
