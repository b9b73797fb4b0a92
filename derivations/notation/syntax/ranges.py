r"""Parses what stands below a sum, or inside the braces of a set: indices, their limits, and conditions."""

from dataclasses import replace
from typing import NamedTuple

from derivations.notation.errors import NotationError
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import check_commas, condition, is_condition, whole_numbers
from derivations.notation.syntax.cursor import Cursor, Parse, texts
from derivations.notation.syntax.enclosures import with_given_bar
from derivations.notation.syntax.names import full_name
from derivations.notation.text import vocabulary as v
from derivations.notation.text.quantifiers import up_to
from derivations.notation.text.tokens import Token, latex, partner, split

BIG: dict[str, s.Operator] = {r"\sum": "sum", r"\prod": "prod", r"\max": "max", r"\min": "min"}


class Limits(NamedTuple):
    """The last index that a script names, and the set that all of its indices run over."""

    letter: list[Token]
    members: s.Node


def with_no_body(command: Token, below: list[Token], above: list[Token], parse: Parse) -> s.Big:
    r"""Below it stand indices, a first value, and conditions: `i, j = 1`, `j \ne k`, `i : y_i = 1`."""
    place, is_series = command.place, texts(above) in ([r"\infty"], ["+", r"\infty"])
    below = with_bounds_on_last_index(with_given_bar(below[texts(below[:1]) == [r"\forall"] :]))
    above = (
        above[2:] if texts(above[:2]) == texts(below[:2]) and texts(above[1:2]) == ["="] else above
    )  # i = n
    (head, *tails), _ = split(below, ":", r"\mid")
    clauses = split(head, ",")[0] if head else []
    letters: list[list[Token]] = []
    while clauses and not split(clauses[0], *v.VERBS, r"\notin")[1]:
        clause = clauses.pop(0)
        letters += [[token] for token in clause] if all(token.is_letter for token in clause) else [clause]
    check_shared_bound(command, letters, clauses)
    high = s.Dots(place) if is_series else parse(above) if above else None
    big = s.Big(place, BIG.get(command.text, "set"), (), None, high, None, s.Number(place, "1"))
    if clauses and (limits := written_limits(command, clauses[0], high, parse)):
        letters, clauses, members = [*letters, limits.letter], clauses[1:], limits.members
        if isinstance(members, s.Span):
            big = replace(big, low=members.low, high=members.high)
        else:
            big = replace(big, members=members)
        if clauses and big.operator != "set" and binds_another(clauses[0], letters, bool(above)):
            rest = below[next(at for at, token in enumerate(below) if token is clauses[0][0]) :]
            return replace(over(big, letters, parse), body=with_no_body(command, rest, above, parse))
    if high and not big.low and any(split(clause, "=")[1] for clause in clauses):
        with_limits_first = f"{command.text}_{{j = 1, j > i}}^{{n}}"
        raise TwoReadingsError(Form.IMPLIED_RANGE, place, with_limits_first, f"{command.text}_{{j : j = 1}}")
    check_commas(head)
    conditions = tuple(condition(each or [command], parse) for each in clauses + tails)
    when = s.Junction(place, "and", conditions) if len(conditions) > 1 else next(iter(conditions), None)
    big = replace(over(big, letters, parse), condition=when)
    if is_series and (big.operator != "sum" or not big.low or when):
        raise NotationError(r"write a series as `\sum_{m=0}^{\infty}`", place)
    return replace(big, operator="series", high=None) if is_series else big


def over(big: s.Big, letters: list[list[Token]], parse: Parse) -> s.Big:
    """Each is a name, perhaps with scripts, or several in brackets."""
    written_as = [parse(each) if each else s.Dots(big.place) for each in letters]
    subjects = tuple(
        name for each in written_as for name in (each.parts if isinstance(each, s.Brackets) else (each,))
    )
    names = [each for each in subjects if isinstance(each, s.Name)]
    if len(names) < len(subjects):
        raise NotationError(
            "an index is one name", next(each for each in subjects if each not in names).place
        )
    return replace(
        big,
        indices=tuple(map(full_name, names)),
        subjects=subjects,
        is_of_tuples=len(subjects) > len(letters),
    )


def check_shared_bound(command: Token, letters: list[list[Token]], clauses: list[list[Token]]) -> None:
    r"""In `\sum_{i, j > 1}`, the j may be a second index, and the bound may be for both."""
    match letters, clauses:
        case [*_, [first]], [[second, sign, *bound], *_] if sign.text in "<≤>≥≠" and second.is_letter:
            if [second.text] not in map(texts, letters):
                i, j, rest = first.text, second.text, latex([sign, *bound])
                scripts = rf"{i}, {j} : {i} {rest} \text{{ and }} {j} {rest}", f"{i} : {j} {rest}"
                rewritings = (f"{command.text}_{{{each}}}" for each in scripts)
                raise TwoReadingsError(Form.IMPLIED_RANGE, command.place, *rewritings)


def binds_another(clause: list[Token], letters: list[list[Token]], has_an_end: bool) -> bool:
    r"""As the `j \in T` of `i \in S, j \in T` does, and the `1 \le j \le n` after a `1 \le i \le n`."""
    sides, signs = split(clause, *v.VERBS)
    is_between = texts(signs) == ["≤", "≤"] and all(token.is_number for token in sides[0])
    starts = has_an_end and texts(signs) == ["="] and texts(sides[1]) in (["0"], ["1"])  # as in i = 1, j = 1
    subject = sides[1] if is_between else sides[0] if starts or texts(signs) == [r"\in"] else []
    return len(subject) == 1 and texts(subject) not in map(texts, letters)


def check_is_whole(big: s.Big, below: list[Token], body: s.Node) -> None:
    r"""In `\max_{0 \le x \le 1}`, an x that subscripts nothing looks real."""
    scripts = [part for each in s.walk(body) for part in scripts_on(each)]
    subscripts = {each.letter for part in scripts for each in s.walk(part) if isinstance(each, s.Name)}
    between = {token.text for run in split(below, "≤", "<")[0][1:-1] for token in run}
    layers = (each for each in s.walk(big) if isinstance(each, s.Big) and each.low)
    bounded = {index for each in layers for index in each.indices} & between
    if real := min(bounded - v.COUNTERS - subscripts, default=None):
        rewritings = rf"\{big.operator}_{{{real} \in 0..n}}", rf"\arg\{big.operator}_{{{real} \in [0, 1]}}"
        raise TwoReadingsError(Form.WHOLE, big.place, *rewritings)


def scripts_on(syntax: s.Node) -> tuple[s.Node, ...]:
    """What may be its indices."""
    if isinstance(syntax, s.Name) and isinstance(syntax.above, s.Brackets):
        return (*syntax.below, syntax.above)
    return syntax.below if isinstance(syntax, s.Name | s.Entry) else ()


def with_body(big: s.Big, body: s.Node) -> s.Big:
    return replace(big, body=with_body(big.body, body) if isinstance(big.body, s.Big) else body)


def is_builder(cursor: Cursor) -> bool:
    r"""Whether a set such as `\{i : y_i = 1\}` starts here."""
    if not cursor.at(r"\{"):
        return False
    inside = cursor.tokens[cursor.position + 1 : partner(cursor.tokens, cursor.position)]
    (head, *tails), marks = split(with_given_bar(inside), ":", r"\mid")
    return len(tails) == 1 and is_condition(tails[0]) and (marks[0].text == ":" or len(head) == 1)


def builder(cursor: Cursor, parse: Parse) -> s.Big:
    opener = cursor.token
    return with_no_body(opener, cursor.enclosed()[0], [], parse)


def with_bounds_on_last_index(head: list[Token]) -> list[Token]:
    r"""`1 \le i, j \le n` as `i, 1 \le j \le n`, where the indices that come first share the limits."""
    sides, signs = split(head, *v.VERBS)
    match sides, signs:
        case [names, values], [Token(text="=") as sign] if members := up_to(sign, values):  # i = 1, ..., n
            return [*names, *members]
        case [[low], [first], [second], high], [opening, between, closing] if low.is_number:
            if texts([opening, closing]) == ["≤", "≤"] and between.text in "<≤≠":  # 1 ≤ i < j ≤ n
                comma, colon = (Token(mark, mark, low.place) for mark in ",:")
                return [first, comma, low, opening, second, closing, *high, colon, first, between, second]
    if texts(signs[:2]) != ["≤", "≤"] or not all(token.is_number for token in sides[0]):
        return head
    start, indices = sides[:2]
    if not all(len(run) == 1 and run[0].is_letter for run in split(indices, ",")[0]):
        return head
    return [*indices[:-1], *start, signs[0], *head[len(start) + len(indices) :]]


def written_limits(command: Token, clause: list[Token], high: s.Node | None, parse: Parse) -> Limits | None:
    r"""Those of a clause such as `i = 1`, `i \in S` or `1 \le i \le n`. Any other is a condition."""
    (first, *sides), signs = split(clause, *v.VERBS)
    place, starts_with_a_number = command.place, all(token.is_number for token in first)
    match texts(signs):
        case ["="] if high:
            return Limits(first, s.Span(place, parse(sides[0]), high))
        case ["="] if len(first) == 1:
            to_the_end = f"{command.text}_{{{latex(clause)}}}^{{n}}"
            as_a_condition = f"{command.text}_{{{first[0].text} : {latex(clause)}}}"
            raise TwoReadingsError(Form.IMPLIED_RANGE, place, to_the_end, as_a_condition)
        case [r"\in"] if not high:
            if texts(sides[0][:1]) in ([r"\mathbb{R}"], [r"\mathbb{N}"], [r"\mathbb{Z}"], ["("]):
                beyond = f"`{command.text}` over a set that is not finite is out of the checker's reach"
                raise NotationError(beyond, place)
            return Limits(first, whole_numbers(sides[0], parse))
        case ["≤", "≤" | "<" as sign] if not high and len(sides[0]) == 1 and starts_with_a_number:
            end = parse(sides[1])
            last = end if sign == "≤" else s.Terms(place, (end, s.Negated(place, s.Number(place, "1"))))
            return Limits(sides[0], s.Span(place, parse(first), last))
    return None
