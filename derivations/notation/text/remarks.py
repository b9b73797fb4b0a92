"""Words inside a formula: a name where an expression must stand, and else a reason, which is not checked.

A reason that may hold more of the formula is refused, since that part would be dropped with it.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from derivations.notation.errors import Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import PROSE, Token, latex, partner, split
from derivations.notation.text.vocabulary import LINKS, NEW_CHAIN
from derivations.notation.text.wording import (
    CARRIES_ON,
    EXPLAINS,
    JUSTIFIES,
    LEADS_IN,
    MOVE,
    NAME_IN_WORDS,
    NARROWS,
    could_change_the_claim,
)


def without_stop(row: list[Token]) -> list[Token]:
    while row and row[-1].text in (".", ",", ";", "&"):
        row = row[:-1]
    return row


def without_reasons(tokens: list[Token]) -> tuple[list[Token], dict[Place, str]]:
    """A reason starts at words that follow a whole expression, and runs to the end of its row or line."""
    kept: list[Token] = []
    reasons: dict[Place, list[Token]] = {}
    reason: list[Token] | None = None
    depth = 0
    for position, token in enumerate(tokens):
        if reason and (token.text in (NEW_CHAIN, "for") or token.place.line > reason[0].place.line):
            reason = None
        if reason is None and depth <= 0 and starts_a_reason(kept, tokens[position : position + 2]):
            reason = reasons[token.place] = []
            check_not_a_unit(kept[-1], token)
            if token.text == PROSE and not token.stands_apart and kept[-1].text != "&":
                check_not_a_factor(token)
            kept = without_stop(kept)
        if reason is None and is_a_heading(kept, token):
            reasons[token.place] = [token]
            kept += [token._replace(text=NEW_CHAIN)] * bool(kept)
        elif reason is None:
            kept.append(as_name(token))
            depth += token.nesting
        else:
            reason.append(token)
    for each in reasons.values():
        check_is_last(each)
    return kept, {place: as_prose(reason) for place, reason in reasons.items()}


def is_a_heading(before: list[Token], token: Token) -> bool:
    """Words that open a row, and end with a colon."""
    has_a_colon = token.text == PROSE and token.words.rstrip().endswith(":")
    return has_a_colon and all(each.text == NEW_CHAIN for each in without_stop(before)[-1:])


def check_not_a_unit(before: Token, words: Token) -> None:
    r"""Straight after a number, as in `2 \text{ dozen}`, words may say what it counts."""
    is_close = before.is_number and not words.stands_apart and words.words.strip()[:1].isalpha()
    if is_close and not JUSTIFIES.match(words.words):
        raise TwoReadingsError(
            Form.WORDS, words.place, f"# {words.words.strip()}", rf"{before.text} \cdot ..."
        )


def check_not_a_factor(words: Token) -> None:
    r"""Close to a formula, `\text{ ÷ }`, `\text{ sin b}` and `\text{KL(p || q)}` are more of it."""
    text = words.words.strip(" .,;:。，✓□∎")
    if not text or text.startswith(("(", "[")) or EXPLAINS.search(text):
        return
    spelt = {*re.findall(rf"[^\W\d_](?:\.?[^\W\d_])+|{v.IDEOGRAPH}", text)} - {*v.FUNCTIONS.values()}
    if not spelt or re.fullmatch(r"\w+\(.*\)", text):
        raise TwoReadingsError(Form.WORDS, words.place, f"# {text}", rf"\quad \text{{{text}}}")


def check_is_last(reason: list[Token]) -> None:
    """The chain must not go on after the maths of a reason, where it would be dropped with it."""
    reason = without_stop(reason)
    for at, token in enumerate(reason[1:], 1):
        if could_resume(reason[:at], token) and any(each.text in LINKS for each in reason[at:]):
            rest = latex([token._replace(shown=token.text), *reason[at + 1 :]])
            raise TwoReadingsError(Form.WORDS, token.place, rf"\\ {rest}", f"# ... {rest}")


def could_resume(reason: list[Token], token: Token) -> bool:
    r"""An arrow may, and a relation after `\text{by } (1)`. After `\text{since } a > 0`, so may any break."""
    maths = [*takewhile(lambda each: not is_words(each), reversed(reason))][::-1]
    has_a_relation = any(each.text in LINKS for each in reason)
    if token.text in v.CONNECTIVES:
        return True
    if not maths:  # as in: by symmetry, and b = c
        return not has_a_relation and not is_words(token) and reason[-1].words.split()[-1:] == ["and"]
    if not has_a_relation:
        return token.text in LINKS and (is_cited(maths) or token.stands_apart)
    is_a_sentence = reason[0].words.strip(" .")[:1].isupper()  # as in: Since a > 0, b > 0.
    breaks = ("&", ".", ";", ":", *[","] * (is_a_sentence or token.text == v.AND))
    is_outermost = not sum(each.nesting for each in maths)
    return token.stands_apart or (is_outermost and maths[-1].text in breaks)


def tag_as_remark(tokens: Sequence[Token]) -> dict[Place, str]:
    r"""A `\tag`, or a label on a relation, may number its step or give a reason, and no more."""
    text = "".join(" " * (not token.is_tight) + (token.words or token.shown) for token in tokens)
    remark = text.lstrip(" 0123456789.")
    if not re.search(r"(?<![\\A-Za-z])[A-Za-z]{2}", remark) and not split(tokens, *LINKS)[1]:
        return {}
    if could_change_the_claim(remark):
        raise TwoReadingsError(Form.WORDS, tokens[0].place, f"# {text}", "assume ...")
    return {tokens[0].place: remark}


def as_name(token: Token) -> Token:
    """Words that stand where an expression must, as in `\\text{test error} = 1`, are one name."""
    if token.text != PROSE or CARRIES_ON.match(token.words) or not NAME_IN_WORDS.fullmatch(token.words):
        return token
    return token._replace(text=name_of(token.words))


def name_of(words: str) -> str:
    spaced = " ".join(v.SPACING.sub(" ", words).split())
    spaced = re.sub(r"\\?#", "no.", spaced.removesuffix("."))  # in the scope, a # tells namesakes apart
    return rf"\mathrm{{{spaced}}}"


def starts_a_reason(before: list[Token], ahead: list[Token]) -> bool:
    first = ahead[0]
    words = ahead[-1] if first.text in ("(", "[") else first
    is_text = words.text == PROSE or (words.text.startswith(r"\mathrm{") and r"\text" in words.shown)
    if not is_text or not (said := without_stop(before[-4:])):
        return False
    if said[-1].text == NEW_CHAIN:  # a row of words
        is_alone = all(each.text in (NEW_CHAIN, "&") for each in ahead[1:])
        return words.text == PROSE and (is_alone or bool(NARROWS.match(words.words)))
    if not said[-1].ends_operand or (first is not words and first.is_tight and before[-1].is_name):
        return False
    return words.text == PROSE or first.stands_apart or before[-1].text == "&"


def as_prose(reason: list[Token]) -> str:
    """The words as they are, and any maths among them between dollars."""
    tokens = [token for token in without_stop(reason) if token.text != "&"]
    if tokens[0].text in ("(", "["):
        end = partner(tokens, 0)
        check_has_ended(tokens[end + 1 :])
        tokens = tokens if tokens[end + 1 :] else tokens[1:end]
    runs = [[*run] for _, run in groupby(tokens, is_words)]
    text = " ".join(
        " ".join(each.words.strip() for each in run) if is_words(run[0]) else f"${latex(run)}$"
        for run in runs
    )
    after_words = ((words[-1].words, maths) for words, maths in pairwise(runs) if is_words(words[0]))
    if any(carries_on(*pair) for pair in after_words) or could_change_the_claim(text) or is_unexplained(runs):
        raise TwoReadingsError(Form.WORDS, reason[0].place, f"# {text}", "assume ...")
    return text.removesuffix(":")


def is_unexplained(runs: list[list[Token]]) -> bool:
    """Whether a reason ends with maths that is no citation, and none of its words says why it is there."""
    *earlier, maths = runs
    words = [" ".join(each.words for each in run) for run in earlier if is_words(run[0])]
    if is_words(maths[0]) or not words or maths[0].nesting < 0:
        return False
    is_numbered = all(each.is_number for each in maths) and words[-1].strip()[:1].isupper()  # as Step 1 is
    return not (is_numbered or is_cited(maths) or any(map(EXPLAINS.search, words)))


def is_cited(maths: list[Token]) -> bool:
    return maths[0].text in (r"\ref", r"\eqref") or is_a_pointer(maths)


def check_has_ended(rest: list[Token]) -> None:
    """After a reason in brackets, only more words may follow, or the number of the equation."""
    if (
        rest
        and not any(map(is_words, rest[: 1 + (rest[0].text in ("(", "[", ","))]))
        and not is_a_pointer(rest)
    ):
        raise TwoReadingsError(Form.WORDS, rest[0].place, f"... {latex(rest)} # ...", f"# ... {latex(rest)}")


def is_a_pointer(tokens: list[Token]) -> bool:
    """The number or the mark of an equation, such as (3) or (*), or the bracket that opens more words."""
    inside = tokens[1:-1]
    if tokens[0].text != "(" or (tokens[1:] and tokens[-1].text != ")"):
        return False
    is_a_mark = tokens[0].stands_apart and not split(inside, "+", "-", "/", *LINKS)[1]
    return is_a_mark or all(token.is_number for token in inside)


def carries_on(words: str, maths: list[Token]) -> bool:
    """Whether what follows some words may be more of the formula, or a claim of its own."""
    is_expected = words.endswith(" ") and (LEADS_IN.search(words) or re.search(f"{MOVE} $", words))
    is_closed = words.strip()[:1] + words.strip()[-1:] in ("()", "[]") and not is_a_pointer(maths)
    if (
        is_closed
        or maths[0].text in ("+", "^", *v.TIMES, *LINKS)
        or (maths[0].text == "-" and not is_expected)
    ):
        return True
    links = [at for at, token in enumerate(maths) if token.text in LINKS]
    head = maths[: max(links, default=0)]
    has_ended = any(token.stands_apart for token in head[1:]) or sum(token.nesting for token in head) < 0
    return bool(links) and (has_ended or not LEADS_IN.search(words))


def is_words(token: Token) -> bool:
    return bool(token.words) and r"\text" in token.shown
