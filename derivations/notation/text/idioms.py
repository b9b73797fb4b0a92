r"""Other ways to build a formula, such as `{a \over b}` and `<u, v>`. Each is known by its shape alone."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain

from derivations.notation.errors import NotationError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, argument_end, made, partner, split

INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
PAIRS = {"<": (r"\langle", ">", r"\rangle"), r"\mid": ("|", r"\mid", "|")}  # a sign that may open a bracket
GRIDS = (r"\begin{array}", r"\begin{matrix}")


def in_usual_form(tokens: Sequence[Token]) -> list[Token]:
    return with_brackets(with_points(with_fractions(without_grids(with_cases(tokens)))))


def is_null_bracket(token: Token) -> bool:
    r"""`\right.` and `\left.` carry a bracket over the end of a row, and the page joins the rows."""
    return token.text == "." and token.shown.endswith((r"\left .", r"\right ."))


def cells_start(tokens: Sequence[Token], opener: int) -> int:
    r"""Past the letters that align an array's columns. In `\begin{array}\ a`, a space is in their place."""
    start = opener + 1
    if tokens[opener].text != r"\begin{array}":
        return start
    start += 3 * ("".join(each.text for each in tokens[start : start + 3]) in ("[t]", "[b]", "[c]"))
    end = argument_end(tokens, start)
    columns = "".join(each.text for each in tokens[start:end])
    if re.search(r"@\{(?!\})", columns):
        raise NotationError(
            "what `@` prints between the columns is not read: put it in the rows", tokens[start].place
        )
    return end if columns[:1] in tuple("{lcr") and not tokens[start].gap else start


def with_cases(tokens: Sequence[Token]) -> list[Token]:
    """Rows with a brace on their left alone are `cases`."""
    kept = list(tokens)
    for at in reversed(range(len(kept) - 1)):
        brace, opener = kept[at : at + 2]
        if brace.text == r"\{" and opener.text in (*GRIDS, r"\begin{aligned}"):
            start, end = cells_start(kept, at + 1), partner(kept, at + 1)
            if any(map(is_null_bracket, kept[end + 1 : end + 2])):
                kept[at : end + 2] = [
                    made(r"\begin{cases}", brace),
                    *kept[start:end],
                    made(r"\end{cases}", kept[end]),
                ]
    return kept


def without_grids(tokens: list[Token]) -> list[Token]:
    """A grid of relations only lays them out. With a brace, or beside an arrow, they all hold together."""
    kept = list(tokens)
    for at in reversed(range(len(kept))):
        start = cells_start(kept, at)
        if kept[at].text not in (*GRIDS, r"\begin{cases}") or not all(map(is_between_claims, kept[:at][-1:])):
            continue
        end = partner(kept, at)
        inside = kept[start:end]
        rows = [row for row in split(inside, v.NEW_CHAIN)[0] if row]
        is_a_side = any(each.text in v.CONNECTIVES for each in (*kept[:at][-1:], *kept[end + 1 : end + 2]))
        if kept[at].text in GRIDS and split(inside, *v.VERBS)[1] and not is_a_side:
            kept[at : end + 1] = inside
        elif rows and all(map(is_one_claim, rows)):
            claims = ([*chain(*split(row, "&", ",", ".")[0])] for row in rows)
            joined = ((Token(v.AND, r"\text{ and }", claim[0].place), *claim) for claim in claims)
            kept[at : end + 1] = [*chain(*joined)][1:]
    return kept


def is_between_claims(token: Token) -> bool:
    return token.text in ("$", r"\[", "&", v.NEW_CHAIN, *v.CONNECTIVES) or token.text.startswith(
        r"\begin{equation"
    )


def is_one_claim(row: list[Token]) -> bool:
    """Whether it is a relation with no second column, in which a case would have its condition."""
    cells = [cell for cell in split(row, "&")[0] if cell]
    is_aligned = len(cells) == 2 and (cells[1][0].text in v.VERBS or cells[0][-1].text in v.VERBS)
    has_no_list = all(
        token.text not in (",", ".") and not token.words.strip().islower() for token in row[:-1]
    )
    return bool(split(row, *v.VERBS)[1]) and (len(cells) == 1 or is_aligned) and has_no_list


def with_fractions(tokens: list[Token]) -> list[Token]:
    r"""`\over` and `\choose` part all that their braces hold."""
    kept = list(tokens)
    for at in reversed(range(len(kept)) if any(token.text in INFIX for token in kept) else ()):
        if kept[at].text == "{":
            end = partner(kept, at)
            match split(kept[at + 1 : end], *INFIX):
                case [top, bottom], [sign]:
                    opener, closer = made("{", sign), made("}", sign)
                    kept[at + 1 : end] = [
                        made(INFIX[sign.text], sign),
                        opener,
                        *top,
                        closer,
                        opener,
                        *bottom,
                        closer,
                    ]
    return kept


def with_points(tokens: list[Token]) -> list[Token]:
    r"""Marks each bar that says where something is evaluated, and any `\left.` that goes with it."""
    kept, opened = [*tokens], list[int]()
    for at, token in enumerate(tokens):
        partner_at = opened.pop() if opened and r"\right " in token.shown else None
        opened += [at] * (r"\left " in token.shown)
        if token.text not in ("|", r"\mid") or [each.text for each in tokens[at + 1 : at + 2]] != ["_"]:
            continue
        if partner_at is not None and is_null_bracket(tokens[partner_at]):
            kept[partner_at], kept[at] = tokens[partner_at]._replace(text=v.FROM), token._replace(text=v.AT)
        elif partner_at is None and (names_a_point(tokens, at) or is_a_difference(kept, at)):
            kept[at] = token._replace(text=v.AT)
    return kept


def names_a_point(tokens: Sequence[Token], bar: int) -> bool:
    return bool(split(tokens[bar + 3 : argument_end(tokens, bar + 2) - 1], "=")[1])


def has_two_limits(tokens: Sequence[Token], bar: int) -> bool:
    return [each.text for each in tokens[argument_end(tokens, bar + 2) :][:1]] == ["^"]


def is_a_difference(tokens: Sequence[Token], bar: int) -> bool:
    """Whether the bar has two limits, and closes no norm, since all those before it are in pairs."""
    before = [each.text for each in tokens[:bar]]
    is_alone = before[-1:] not in ([], ["|"]) and not before.count(tokens[bar].text) % 2
    return is_alone and has_two_limits(tokens, bar)


def with_brackets(tokens: list[Token]) -> list[Token]:
    r"""Where an expression must start, `<` opens `<u, v>` and `\mid` opens `\mid a \mid`."""
    kept, has_angles = list(tokens), False
    for at, token in enumerate(kept):
        is_a_start = not at or kept[at - 1].text in ("+", "-", "(", "{", "=", *v.TIMES)
        is_outermost = token.text == r"\mid" and not sum(each.nesting for each in kept[:at])
        if token.text in PAIRS and (is_a_start or is_outermost or (has_angles and is_a_multiple(kept, at))):
            opener, end, closer = PAIRS[token.text]
            (inside, *_), marks = split(kept[at + 1 :], end, *v.VERBS)
            depths = [*accumulate(each.nesting for each in inside)]
            if marks and marks[0].text == end and depths[-1:] == [0] and min(depths) == 0:
                kept[at], kept[at + 1 + len(inside)] = (
                    made(opener, token)._replace(unprinted_gap=token.gap),
                    made(closer, marks[0]),
                )
                has_angles |= token.text == "<"
    return kept


def is_a_multiple(tokens: list[Token], at: int) -> bool:
    """As the `2 <u, v>` of `<u, u> + 2 <u, v>` is: a term of its own, that holds a pair."""
    is_a_term = at > 1 and tokens[at - 1].is_number and tokens[at - 2].text in ("+", "-")
    (inside, *rest), _ = split(tokens[at + 1 :], ">")
    ends_its_term = all(
        token.text in ("+", "-", v.NEW_CHAIN, *v.LINKS) for run in rest[:1] for token in run[:1]
    )
    is_a_pair = bool(split(inside, ",")[1]) and not any(token.gap for token in inside)
    return tokens[at].text == "<" and is_a_term and is_a_pair and ends_its_term


def with_dots_apart(tokens: list[Token]) -> list[Token]:
    r"""The list `u_1, u_2 \dots u_n` with the commas that it leaves out. `a, u_1 \dots u_n` lacks none."""
    runs, marks = split(tokens, ",", ";")
    if not marks or [each.text for each in split(tokens, v.DOTS, "+", "-", *v.TIMES)[1]] != [v.DOTS]:
        return tokens
    at = next(at for at, run in enumerate(runs) if split(run, v.DOTS)[1])
    (before, after), dots = split(runs[at], v.DOTS)
    follows_its_like = at and [each.text for each in runs[at - 1][:1]] == [each.text for each in before[:1]]
    if before and after and not follows_its_like:
        return tokens
    start, mark = sum(map(len, runs[:at])) + at + len(before), marks[max(at - 1, 0)]
    return [*tokens[:start], *[mark] * bool(before), *dots, *[mark] * bool(after), *tokens[start + 1 :]]
