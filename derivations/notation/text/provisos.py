r"""The maths that books print beside a step, after `\text{if}` or `\text{where}`.

What follows *if* is a condition of the steps in its row. What follows *where* may be a condition, a
definition or a claim, so it must be proved too, as a chain of its own.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from derivations.notation.errors import Place
from derivations.notation.text import vocabulary as v
from derivations.notation.text.remarks import without_stop
from derivations.notation.text.tokens import PROSE, Token, latex, made, split
from derivations.notation.text.wording import CARRIES_ON

IF = re.compile(r"[ ,]*(if|when|whenever|for|(provided|assuming)( that)?|given that) *", re.IGNORECASE)
WHERE = re.compile(r"[ ,]*(where|with|s\.t\.|subject to|such that)[ :]*", re.IGNORECASE)


class Provisos(NamedTuple):
    """The tokens that are left, and the conditions and remarks that stood among them, by their links."""

    tokens: list[Token]
    conditions: dict[Place, list[Token]]
    remarks: dict[Place, str]


def without_provisos(tokens: list[Token]) -> Provisos:
    (body, *ranges), marks = split(tokens, "for")
    is_one_macro = len({link.place for link in links(body)}) < len(links(body))  # its links have one place
    if len(marks) > 1 or is_one_macro or split(body, *v.CONNECTIVES)[1] or may_be_constrained(body):
        return Provisos(tokens, {}, {})
    rows, breaks = split(body, v.NEW_CHAIN)
    found, further = Provisos([], {}, {}), list[Token]()
    for at, row in enumerate(rows):
        if heading := opening_condition(row):
            condition, row = heading
            carrying_on = takewhile(starts_with_a_link, rows[at + 1 :])
            suppose(found, condition, [link for each in (row, *carrying_on) for link in links(each)])
        elif label := opening_label(row):
            found.remarks.update(dict.fromkeys((link.place for link in links(row)[:1]), f"${latex(label)}$"))
            row = row[len(label) + 1 :]
            found.tokens[-1:] = [marker._replace(words=latex(label)) for marker in found.tokens[-1:]]
        row, words, maths = parted(row)
        if words and IF.fullmatch(words.words):
            suppose(found, maths, [link for link in links(row) if link.place.line == words.place.line])
        elif words:
            found.remarks[words.place] = words.words.strip(" ,:")
            further += [words._replace(text=v.NEW_CHAIN), *maths]
        found.tokens.extend([*row, *breaks[at : at + 1]])
    found.tokens.extend([*further, *marks, *(ranges[0] if ranges else [])])
    return found


def may_be_constrained(tokens: list[Token]) -> bool:
    """Beside an objective, a proviso may narrow the set that it is taken over."""
    has_a_script = any(
        one.text in (r"\min", r"\max") and other.text == "_" for one, other in pairwise(tokens)
    )
    has_a_proviso = any(WHERE.fullmatch(each.words) or IF.fullmatch(each.words) for each in tokens)
    return has_a_proviso and (has_a_script or bool(split(tokens, *v.OPTIMA)[1]))


def suppose(found: Provisos, condition: list[Token], steps: list[Token]) -> None:
    for link in steps:
        earlier = found.conditions.get(link.place)
        found.conditions[link.place] = [*earlier, made(v.AND, link), *condition] if earlier else condition
        found.remarks[link.place] = f"if ${latex(found.conditions[link.place])}$"


def opening_condition(row: list[Token]) -> tuple[list[Token], list[Token]] | None:
    r"""The `i = j` of `\text{if } i = j: ...`, and the rest of the row."""
    (heading, *rest), colons = split(row, ":")
    match [token for token in heading if token.text != "&"]:
        case [words, *condition] if len(colons) == 1 and IF.fullmatch(words.words):
            return (condition, rest[0]) if is_a_condition(condition) else None
    return None


def opening_label(row: list[Token]) -> list[Token]:
    """A name and a colon, such as `L_1:`, may open a row. Spaced evenly, `a : b` may divide."""
    (label, *rest), colons = split(row, ":")
    if len(colons) != 1 or not is_plain(label) or not links(row):
        return []
    is_capital = any(token.text.isupper() for token in label)
    first = rest[0][0] if rest[0] else colons[0]
    has_a_space = colons[0].is_tight and not colons[0].gap and (first.gap or not first.is_tight)
    is_set_off = has_a_space or first.stands_apart or first.text == "&"
    return label if is_set_off and (is_capital or not is_plain(split(rest[0], *v.LINKS)[0][0])) else []


def is_plain(tokens: list[Token]) -> bool:
    return all(token.is_letter or token.is_number or token.text in ("_", "{", "}", "&") for token in tokens)


def parted(row: list[Token]) -> tuple[list[Token], Token | None, list[Token]]:
    """A formula, the words that start its proviso, if it has one, and the maths after them."""
    for at, words in outermost(row):
        formula, maths = without_stop(row[:at]), without_stop(row[at + 1 :])
        is_on_its_line = all(link.place.line == words.place.line for link in links(formula)[-1:] + maths)
        if IF.fullmatch(words.words) and links(formula) and is_on_its_line and is_a_condition(maths):
            return formula, words, maths
        is_whole = not formula or is_on_its_line
        if WHERE.fullmatch(words.words) and links(maths) and is_whole and not has_words(maths):
            return formula, words, maths
    return row, None, []


def outermost(row: list[Token]) -> Iterator[tuple[int, Token]]:
    depth = 0
    for at, token in enumerate(row):
        depth += token.nesting
        if depth == 0 and token.words:
            yield at, token


def is_a_condition(tokens: list[Token]) -> bool:
    """After a comma or a gap, the rest might be another claim."""
    is_parted = split(tokens, ",", ";", "&")[1] or any(token.stands_apart for token in tokens[1:])
    return bool(links(tokens)) and not is_parted and not has_words(tokens)


def has_words(tokens: list[Token]) -> bool:
    """Other than `and`, `or`, and a name such as `\\text{Var}`."""
    return any(
        token.text == PROSE or CARRIES_ON.match(token.words)
        for token in tokens
        if token.text not in (v.AND, v.OR)
    )


def links(tokens: list[Token]) -> list[Token]:
    return split(tokens, *v.LINKS)[1]


def starts_with_a_link(row: list[Token]) -> bool:
    return next((token.text for token in row if token.text != "&"), "") in v.VERBS
