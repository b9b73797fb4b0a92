"""Resolves a sum, a product or an extreme: which indices it binds, and what they may hide."""

from dataclasses import replace
from typing import TypeGuard

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names import reach
from derivations.notation.meaning.names.calls.overloads import is_joint
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.names.dots.patterns import is_next
from derivations.notation.meaning.names.indices import draws
from derivations.notation.meaning.names.known import (
    INDEX_LETTERS,
    Known,
    UndeclaredError,
    check_hidden,
    hiding,
    pieces,
    reached_by,
)
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.names import full_name
from derivations.notation.syntax.writer import written


def big(known: Known, syntax: s.Big) -> s.Node:
    if drawn := draws.over_a_sample(known, syntax):
        return drawn
    if syntax.is_of_tuples and syntax.members and syntax.subjects:
        raise NotationError("a set of pairs is out of the checker's reach: write a condition", syntax.place)
    indices = syntax.indices or implied_indices(known, syntax)
    scripted = [each for each in syntax.subjects if isinstance(each, s.Name) and (each.below or each.above)]
    inner = known
    for index in indices:
        if syntax.operator in ("max", "min") and index in known and not known.is_index(index):
            beyond = rf"`\{syntax.operator}` over a set is out of the checker's reach"
            raise NotationError(
                rf"{beyond}: name the best point, with `\arg\{syntax.operator}`", syntax.place
            )
        if index in reach.bound_by(syntax.body):
            raise hiding(index, syntax.body.place)
        may_hide = is_marginal(syntax, index) or known.is_index(index)
        inner = inner.binding(index, syntax.place, may_hide=may_hide)
    inner = replace(
        inner, members=inner.members.union(map(full_name, scripted)), summed=with_members(known, scripted)
    )
    low, high = (known(limit) if limit else None for limit in (syntax.low, syntax.high))
    condition = inner(syntax.condition) if syntax.condition else None
    members = known(syntax.members) if syntax.members else None
    found = s.Big(syntax.place, syntax.operator, indices, low, high, condition, inner(syntax.body), members)
    check_hidden(known.scope, found)
    for member in scripted:
        check_rest_of_family(known, found, member)
    for index in indices:
        if index in known and not is_marginal(syntax, index):
            reach.check_second_use(known, found, index)
    cut = reach.parted(found) if found.operator == "prod" else None
    if cut and (is_joint(known, s.side_by_side(found.body)) or is_a_product(cut.last)):  # as a prior is
        known.trace.note(Form.LONG_PRODUCT, f"{written(cut.last)} stands outside the product")
        known.trace.doubt(Form.LONG_PRODUCT, cut.last.place, cut.after(cut.rest), written(found))
        assert isinstance(cut.rest, s.Big), "only a factor was taken from it"
        reach.check_product(known, cut.rest)
        both = s.product([s.Brackets(found.place, (cut.rest,)), cut.last], ["", cut.sign])
        return both if cut.sign else s.Brackets(found.place, (both,))  # a sign may end a divisor too
    if found.operator in ("prod", "max", "min"):
        reach.check_product(known, found)
    return found


def is_a_product(syntax: s.Node) -> bool:
    return isinstance(syntax, s.Big) and syntax.operator == "prod"


def with_members(known: Known, members: list[s.Name]) -> tuple[s.Node, ...]:
    r"""Those that are summed over, with some more. In `\sum_{z_i} \sum_{z_j}`, the two may be one."""
    summed = known.summed
    for member in (known(each) for each in members if known.readings(each)):
        for other in summed:
            if s.whole(other) == s.whole(member) != member and not is_another(other, member):
                raise hiding(written(s.whole(member)), member.place)
        summed += (member,)
    return summed


def check_rest_of_family(known: Known, big: s.Big, member: s.Name) -> None:
    r"""Under `\sum_{z_t}`, any other mention of z must plainly be another member, as z_{t+1} is."""
    if full_name(member) in known.scope:
        return
    own = known(member) if known.readings(member) else None
    others = [each.base for each in s.walk(big.body) if own and is_another(each, own)]
    variables = (
        each for each in s.walk(big.body) if isinstance(each, s.Variable) and each.name in known.scope
    )
    named = {each.name for each in variables if not any(each is other for other in others)}
    if stem(member.letter) in map(stem, named | reached_by(known.scope, big.body)):
        raise hiding(member.letter, member.place)


def is_another(entry: s.Node, member: s.Node) -> TypeGuard[s.Entry]:
    """Whether the indices of two members of a family are different numbers, or differ by one."""
    if not isinstance(entry, s.Entry) or not isinstance(member, s.Entry) or entry.base != member.base:
        return False
    pairs = zip(entry.above + entry.below, member.above + member.below, strict=False)
    return any(
        is_next(one, other)
        or is_next(other, one)
        or (one != other and {type(one), type(other)} == {s.Number})
        for one, other in pairs
    )


def is_marginal(syntax: s.Big, index: str) -> bool:
    r"""The `\sum_y p(x, y)` under Bayes's rule runs over the values of a y that is in use outside it."""
    return (
        syntax.operator == "sum" and stem(index) in reach.SUMMED_OUT and not (syntax.low or syntax.condition)
    )


def subscripts_in(syntax: s.Node) -> set[str]:
    below = (piece for each in s.walk(syntax) if isinstance(each, s.Name) for piece in pieces(each.below))
    return {each.letter for each in below if isinstance(each, s.Name)}


def implied_indices(known: Known, syntax: s.Big) -> tuple[str, ...]:
    r"""The letters with no value in the condition of `\sum_{j \ne k}`, or the one in a bare sum."""
    indices: list[str] = []
    while syntax.condition or not indices:
        try:
            known(syntax.condition or syntax.body)
        except UndeclaredError as error:
            if not syntax.condition and error.name not in INDEX_LETTERS | subscripts_in(syntax.body):
                raise
            known = known.binding(error.name, syntax.place)
            indices.append(error.name)
        else:
            break
    match indices, syntax.condition:
        case [], s.Relation(_, (s.Name(_, first, (), None), s.Name()), ("≠",)) if known.is_index(first):
            return (first,)
    if not indices:
        raise NotationError(rf"name a new index, as in `\{syntax.operator}_{{i=1}}^{{n}}`", syntax.place)
    inner = (each for each in s.walk(syntax.body) if isinstance(each, s.Big) and not each.indices)
    if indices[1:] and syntax.condition and any(each.condition == syntax.condition for each in inner):
        raise hiding(indices[-1], syntax.place)  # the inner one would bind only the first of them again
    match syntax.condition:  # under a derivative by s_i, the i of i < j may be a new one
        case s.Relation(_, (s.Name(_, first), s.Name()), _) if known.in_derivative and first in known.scope:
            both, one = rf"\sum_{{k, {indices[0]} : ...}}", rf"\sum_{{{indices[0]} : ...}}"
            raise TwoReadingsError(Form.IMPLIED_RANGE, syntax.place, both, one)
    return tuple(indices)
