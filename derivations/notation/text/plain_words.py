r"""Finds the words that were typed with no backslash or `\text`, such as `exp` and `otherwise`."""

import re
from itertools import pairwise, zip_longest

from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import PROSE, Token


def with_plain_words(tokens: list[Token]) -> list[Token]:
    """`exp(x)` is the function by its shape alone, so no declaration can make it a product of letters."""
    kept: list[Token] = []
    for token, after in zip_longest(tokens, tokens[1:]):
        kept = with_last_word(kept, token, after) if kept[1:] else kept
        kept.append(token)
    return with_bare_words(kept)


def starts_an_operand(word: str, token: Token, after: Token | None) -> bool:
    """Whether the token that follows a word such as `log` shows that it is the function."""
    if token.text in (r"\in", *v.TIMES):
        return False
    if token.text in ("_", "^", "'"):
        return word.endswith(("max", "min", "log") if token.text == "_" else ("sin", "cos", "tan", "tanh"))
    if token.text.startswith(("(", "[", r"\{", r"\frac", r"\binom", r"\sqrt", r"\sum", r"\prod", r"\begin")):
        return True
    is_one_symbol = not (after and are_joined(token, after))
    is_set_off = not token.is_tight or token.gap > 0 or (word in ("log", "ln") and is_one_symbol)
    return is_set_off and (token.is_letter or token.is_number or token.text[0] in "\\{|")


def are_joined(one: Token, other: Token) -> bool:
    """Whether they are two letters of a word."""
    return other.is_tight and not other.gap and bool(re.fullmatch("[A-Za-z]{2}", one.text + other.text))


def with_bare_words(tokens: list[Token]) -> list[Token]:
    r"""Notes often leave the `\text` off an *if* or an *and* that has a printed space after it."""
    kept: list[Token] = []
    starts = [at for at, each in enumerate(tokens) if not (at and are_joined(tokens[at - 1], each))]
    for start, stop in pairwise([*starts, len(tokens)]):
        first, word = tokens[start], "".join(each.text for each in tokens[start:stop])
        is_a_script = any(each.text in ("_", "^") for each in kept[-2:])
        has_a_space = word == "otherwise" or any(each.gap for each in tokens[stop : stop + 1])
        if word in v.BARE_WORDS and has_a_space and not (is_a_script and first.is_tight and not first.gap):
            shown = first.shown.removesuffix(first.text) + rf"\text{{ {word} }}"
            kept.append(Token(v.UPRIGHT.get(word, PROSE), shown, first.place, f" {word} "))
        else:
            kept += tokens[start:stop]
    return kept


def with_last_word(tokens: list[Token], following: Token, after: Token | None) -> list[Token]:
    letters = "".join(token.text if len(token.text) == 1 else " " for token in tokens[-7:])
    word = next((word for word in v.PLAIN_WORDS if letters.endswith(word)), "")
    if (
        not word
        or letters.removesuffix(word)[-1:] in ("_", "^")
        or not starts_an_operand(word, following, after)
    ):
        return tokens
    first, *others = tokens[-len(word) :]
    if all(token.is_tight for token in others):
        command = v.UPRIGHT[word]
        return [
            *tokens[: -len(word)],
            first._replace(
                text=command, shown=first.shown.removesuffix(first.text) + rf"\operatorname{{{word}}}"
            ),
        ]
    if following.text in ("(", "[", r"\{") and len(word) > 2:
        raise TwoReadingsError(Form.PLAIN_WORD, first.place, f"{word}(...)", rf"{' '.join(word)} \cdot (...)")
    return tokens
