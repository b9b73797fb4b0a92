r"""Joins the rows of an aligned display, and takes off their punctuation.

`&` and `\\` mean nothing, except inside a matrix or `cases`, and except that a row with a left side of its
own starts a new chain. A `\\` is left only there.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from derivations.notation.errors import NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.braces import is_one_operator, is_whole
from derivations.notation.text.provisos import IF
from derivations.notation.text.remarks import without_reasons, without_stop
from derivations.notation.text.tokens import PROSE, Token, first_printed, latex, made, split
from derivations.notation.text.vocabulary import LINKS, NEW_CHAIN

CARRY_ON = (*LINKS, *v.TIMES, *v.ON_EVENTS, "for", ",", ".", *v.OUT_OF_REACH)
THEREFORE = re.compile(
    r"[ ,]*((and )?(so|hence|thus|therefore)|i\.e\.?|that is|(or,? )?equivalently|in other words"
    r"|giving|which (gives|yields|implies|means)( that)?)[ ,:]*",
    re.IGNORECASE,
)


def with_conclusions(tokens: list[Token]) -> tuple[list[Token], dict[Place, str]]:
    r"""In `A = B \text{ and hence } C = D`, both are claimed.

    So are two rows with an *or* between them. It is kept as a remark, since it may offer a choice instead.
    """
    if any(token.text in v.CONNECTIVES for token in tokens):
        return tokens, {}
    choices = [] if any(IF.fullmatch(token.words) for token in tokens) else ors_between_rows(tokens)
    parted = [
        each._replace(text=NEW_CHAIN) if THEREFORE.fullmatch(each.words) or each in choices else each
        for each in tokens
    ]
    return parted, {each.place: "or" for each in choices}


def ors_between_rows(tokens: list[Token]) -> list[Token]:
    rows = ([each for each in without_stop(row) if each.text != "&"] for row in split(tokens, NEW_CHAIN)[0])
    return [end for row in rows for end in row[:1] + row[-1:] if end.text == v.OR and end.words]


def with_arrows(tokens: list[Token]) -> list[Token]:
    r"""Between two relations, `\to` means `\implies`, unless some letter vanishes, as it would in a limit."""
    pieces, arrows = split(tokens, r"\to")
    for before, after in pairwise(pieces):
        letters = [
            {token.text for token in each if token.is_letter}
            for each in (split(before, *LINKS)[0][-1], after)
        ]
        is_a_step = any(token.text in v.OPTIMA for token in before) or is_a_derivative(after)
        if not (relates(before) and relates(after) and (is_a_step or letters[0] <= letters[1])):
            return tokens
    return [token._replace(text=r"\implies") if token in arrows else token for token in tokens]


def without_aim(tokens: list[Token]) -> tuple[list[Token], dict[Place, str]]:
    r"""A last `\to \min_w` says what is to be done with the chain, and claims nothing."""
    (chain, *tails), arrows = split(tokens, r"\to")
    aim = without_stop(tails[0]) if len(tails) == 1 else []
    if aim and aim[0].text in (r"\min", r"\max") and is_one_operator(aim) and relates(chain):
        return chain, {arrows[0].place: f"${latex([*arrows, *aim])}$"}
    return tokens, {}


def is_a_derivative(tokens: list[Token]) -> bool:
    return [token.text for token in tokens if token.text != "&"][:3] in (
        [r"\frac", "{", mark] for mark in ("d", r"\partial")
    )


def joined(tokens: list[Token]) -> tuple[list[Token], dict[Place, str]]:
    """The tokens of a statement as one row, and the reasons that stood in it, by their places."""
    tokens, reasons = without_reasons(tokens)
    check_asides(tokens)
    kept: list[Token] = []
    above: list[Token] = []
    has_bare_sides = False  # whether the display starts with a left side on a row of its own
    follows_a_word = False  # such as "so", after which not even a sign carries on
    for marker, row in rows(tokens):
        row = without_numbers(row)
        cells = without_gaps(without_stop(row))
        follows_a_word |= bool(marker and marker.words)
        if marker and kept and cells and follows_a_word and cells[0].text not in LINKS:
            kept.append(marker)
        elif marker and kept and cells and kept[-1].text == cells[0].text == "=":
            kept.pop()  # some printers repeat it at a break
        elif marker and kept and kept[-1].ends_operand and is_aligned(above) and is_aligned(row, "-"):
            kept.append(marker)
        elif marker and kept and cells:
            check_carrying_on(kept, above, row)
            if starts_a_chain(kept[-1], first_printed(cells)) and not relates(cells) and not has_bare_sides:
                check_not_a_factor(above, cells)
            kept += [marker] * starts_a_chain(kept[-1], first_printed(cells))
        has_bare_sides |= bool(cells) and not kept and not relates(cells)
        kept += cells
        above, follows_a_word = (row, False) if cells else (above, follows_a_word)
    return kept, reasons


def check_asides(tokens: list[Token]) -> None:
    r"""Under `A &= B && \text{so } C = D`, a row that starts with `&=` may carry on from B or from D."""
    listed = [(marker, without_stop(row)) for marker, row in rows(tokens)]
    for (_, main), (word, aside), (_, below) in zip(listed, listed[1:], listed[2:], strict=False):
        has_no_column = all(token.text != "&" for token in aside[1:])
        is_aside = word and word.words and relates(aside) and has_no_column
        first = next((token for token in below if token.text != "&"), None)
        if (
            is_aside
            and any(token.text == "&" for token in main)
            and first
            and first.text in (*v.VERBS, "+", "-")
        ):
            raise TwoReadingsError(Form.ROWS, first.place, rf"\\ {latex(aside)}", f"# {latex(aside)}")


def without_numbers(row: list[Token]) -> list[Token]:
    r"""A `\quad (3)` or a `\textcircled{3}` after a relation numbers it. At the end, it counts as a stop."""
    for at in reversed(range(1, len(row))):
        if not (length := length_of_number(row[at - 1 : at + 4])):
            continue
        formula, rest = without_stop(row[:at]), row[at + length :]
        following = [token.text for token in rest if token.text != "&"][:1]
        is_no_factor = relates(formula) or row[at].text != "("
        if formula and formula[-1].ends_operand and is_no_factor and {*following} <= {*LINKS}:
            row = [*formula, *(rest if following else [made(".", row[at])])]
    return row


def length_of_number(tokens: list[Token]) -> int:
    """That of the one which follows the first token, if any does."""
    match tokens:
        case [before, Token(text=r"\textcircled") as mark, _, number, Token(text="}"), *_]:
            return 4 * (number.is_number and (mark.stands_apart or before.text == "&"))
        case [_, Token(text="(") as mark, number, Token(text=")"), *_]:
            return 3 * (number.is_number and "quad" in mark.shown)
    return 0


def outside_grids(tokens: list[Token]) -> Iterator[tuple[Token, bool]]:
    """Each token, and whether it stands outside every matrix and `cases`."""
    depth = 0
    for token in tokens:
        depth += token.text.startswith(r"\begin{") - token.text.startswith(r"\end{")
        yield token, depth <= 0


def rows(tokens: list[Token]) -> Iterator[tuple[Token | None, list[Token]]]:
    marker, row = None, list[Token]()
    for token, is_outside in outside_grids(tokens):
        if is_outside and token.text in (NEW_CHAIN, "for"):
            yield marker, row
            marker, row = (token, []) if token.text == NEW_CHAIN else (None, [token])
        else:
            row.append(token)
    yield marker, row


def is_aligned(row: list[Token], first: str = "") -> bool:
    """Whether it has a left side, which may have to start so, and then `&=` or `=&`."""
    (left, *rest), marks = split(row, "&", *v.VERBS)
    has_left_side = bool(left) and first in ("", left[0].text)
    return has_left_side and {mark.text == "&" for mark in marks[:2]} == {True, False} and not rest[0]


def starts_a_chain(last: Token, first: Token) -> bool:
    return last.ends_operand and first.text not in (*CARRY_ON, "+", "-") and first.nesting >= 0


def check_carrying_on(kept: list[Token], above: list[Token], row: list[Token]) -> None:
    """A row that starts with a sign may be a new equation, and one under two columns may carry on either."""
    first = next(token for token in row if token.text != "&")
    check_not_repeated(kept[-1], first)
    columns = split(without_gaps(without_stop(above)), ",")[0]
    is_under_two = first.text in LINKS and sum(map(relates, columns)) > 1
    is_whole = first.text == "-" and not first.stands_apart and relates(row)
    follows_a_claim = kept[-1].ends_operand and relates(split(kept, NEW_CHAIN)[0][-1])
    if is_under_two or (first.text in ("+", "-") and follows_a_claim and (has_stopped(above) or is_whole)):
        text = latex([token for token in row if token.text != "&"])
        raise TwoReadingsError(Form.ROWS, first.place, f"... {text}", f"show {'... ' * is_under_two}{text}")


def check_not_a_factor(above: list[Token], cells: list[Token]) -> None:
    """A row with no relation may be the next left side, or more of a product that was too long."""
    if not has_stopped(above):
        raise TwoReadingsError(
            Form.ROWS, cells[0].place, rf"... \cdot {latex(cells)}", f"show {latex(cells)}"
        )


def has_stopped(row: list[Token]) -> bool:
    """Whether it ends with punctuation."""
    return any(token.text != "&" for token in row[len(without_stop(row)) :])


def check_not_repeated(last: Token, first: Token) -> None:
    if first.text == last.text == "-":  # some printers repeat the sign at a break
        raise TwoReadingsError(Form.ROWS, first.place, "a - b", "a - (-b)")


def check_indented(statement: list[Token], line: list[Token]) -> None:
    """Outside a display, an indented line that is a whole relation may have been meant to stand alone."""
    if not line or not statement[-1:] or sum(token.nesting for token in statement) != 0:
        return
    last, first = statement[-1], line[0]
    check_not_repeated(last, first)
    could_be_new = starts_a_chain(last, first) or (first.text == "-" and last.ends_operand)
    if could_be_new and first.text not in ("&", NEW_CHAIN, PROSE) and relates(statement) and relates(line):
        raise TwoReadingsError(Form.ROWS, first.place, f"... {latex(line)}", f"show {latex(line)}")


def relates(tokens: list[Token]) -> bool:
    return bool(split(tokens, *LINKS)[1])


def without_gaps(row: list[Token]) -> list[Token]:
    """The row less its `&`. A wide gap between two formulas becomes a comma, and is never a product."""
    kept: list[Token] = []
    gap = 0
    for position, (token, is_outside) in enumerate(outside_grids(row)):
        if is_outside and token.text == "&":
            gap += 1
            continue
        is_apart = is_outside and (gap or token.stands_apart) and kept and is_whole(kept)
        is_far = (
            is_apart
            and (gap > 1 or "qquad" in token.shown or token.text == "/")
            and token.place.line == kept[-1].place.line
        )
        if is_far and token.text in ("+", "-", *v.TIMES):  # it may be a note of what is done to both sides
            rest = latex([token._replace(shown=token.text), *row[position + 1 :]])
            raise TwoReadingsError(Form.ROWS, token.place, f"... {rest}", f"# {rest}")
        if is_apart and first_printed(row[position:]).text not in CARRY_ON and token.nesting >= 0:
            kept += parting(kept, row[position:])
        kept.append(token)
        gap = 0
    return kept


def parting(before: list[Token], after: list[Token]) -> list[Token]:
    first = first_printed(after)
    if first.text == r"\forall":
        raise NotationError(r"write this as `for i \in 1..n`", first.place)
    both_relate = relates(before) and relates(after)
    is_indented = first.place.line > before[-1].place.line and not (first.text == "-" and first.unprinted_gap)
    if first.text in ("+", "-") and (not both_relate or is_indented):
        return []
    if first.text in ("+", "-") or not both_relate:
        rest = latex([first._replace(shown=first.text), *after[1:]])
        raise TwoReadingsError(Form.ROWS, first.place, f"... {rest}", f"assume {rest}")
    return [made(",", first)]
