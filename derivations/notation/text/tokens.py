"""LaTeX as tokens. The page is printed from the same tokens that the parser reads."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from derivations.notation.errors import NotationError, Place
from derivations.notation.text import vocabulary as v

PROSE = r"\text"  # the text of a token that holds words, and not one name
SEVERAL_WORDS = r"\mathrm"  # that of a token which may stand only in a note


class Token(NamedTuple):
    """`text` is what the parser reads. `shown` is what the page prints, with any sizing and spacing.

    `words` is the inside of an upright font. A tight token follows the one before it with no space typed.
    """

    text: str
    shown: str
    place: Place
    words: str = ""
    is_tight: bool = False
    unprinted_gap: int = 0  # a space that was typed before it, but stood on a brace or on what was dropped

    @property
    def is_number(self) -> bool:
        return self.text[:1].isdigit()

    @property
    def is_letter(self) -> bool:
        return self.text in v.LETTERS or (len(self.text) == 1 and self.text.isalpha())

    @property
    def is_name(self) -> bool:
        return (
            self.is_letter
            or self.text.startswith((r"\mathrm{", r"\mathbb{"))
            or self.text in (v.PROBABILITY, r"\emptyset", r"\complement")
        )

    @property
    def ends_operand(self) -> bool:
        closes = self.nesting < 0 or self.text in (*v.BARS, "'", "!", "*", v.TRANSPOSE, r"\infty", v.DOTS)
        return closes or self.is_name or self.is_number

    @property
    def gap(self) -> int:
        """The width of the space that is printed before it, in eighteenths of a quad."""
        spaces = self.shown.partition("{")[0] if self.words else self.shown
        return self.unprinted_gap + width(spaces)

    @property
    def stands_apart(self) -> bool:
        return self.gap >= 10

    @property
    def nesting(self) -> int:
        """1 if it opens a bracket, a brace or an environment, and -1 if it closes one."""
        return nesting_of(self.text)


@lru_cache(maxsize=1024)
def nesting_of(text: str) -> int:
    if text in v.BRACKETS or text.startswith(("{", r"\begin{")):
        return 1
    return -(text in v.BRACKETS.values() or text.startswith(("}", r"\end{")))


def width(spaces: str) -> int:
    return sum(v.WIDTHS.get(space[0], 0) for space in v.SPACING.finditer(spaces))


def after_a_gap(gap: int, tokens: Sequence[Token]) -> list[Token]:
    return [*(first._replace(unprinted_gap=first.unprinted_gap + gap) for first in tokens[:1]), *tokens[1:]]


def set_off(before: Sequence[Token], gap: int, tokens: Sequence[Token]) -> list[Token]:
    """What is dropped between two operands leaves its space, or two formulas would make a product."""
    is_between = gap and before and before[-1].ends_operand and all(each.nesting >= 0 for each in tokens[:1])
    return after_a_gap(gap, tokens) if is_between else [*tokens]


def first_printed(tokens: Sequence[Token]) -> Token:
    """Past any braces, which a colour or a box leaves too."""
    return next((token for token in tokens if token.text != "{"), tokens[0])


def made(text: str, at: Token) -> Token:
    """A token that the author did not type. An error in it points at the other."""
    return Token(text, text, at.place)


def latex(tokens: Sequence[Token]) -> str:
    """The tokens as the page prints them."""
    text = ""
    for token in tokens:
        tight = text[-1:] in "^_{([" or token.shown in ("^", "_", "{", "}", ")", "]", ",", "'", "!")
        looks_called = token.is_tight and token.text in ("(", "[", r"\{") and text[-1:] not in "+-/=<>,"
        text += token.shown if tight or looks_called else f" {token.shown}"
    return text


def split(tokens: Sequence[Token], *separators: str) -> tuple[list[list[Token]], list[Token]]:
    """The runs between the separators that stand outside all brackets, and those separators."""
    runs: list[list[Token]] = [[]]
    found, depth = [], 0
    for token in tokens:
        depth += token.nesting
        if depth <= 0 and token.text in separators:
            runs.append([])
            found.append(token)
        else:
            runs[-1].append(token)
    return runs, found


def partner(tokens: Sequence[Token], opener: int) -> int:
    """The position of the token that closes the one at `opener`."""
    depth, is_brace = 0, tokens[opener].text == "{"
    for position in range(opener, len(tokens)):
        token = tokens[position]
        depth += token.nesting if not is_brace or token.text in ("{", "}") else 0
        if depth == 0:
            return position
    raise NotationError(f"this `{tokens[opener].text}` is never closed", tokens[opener].place)


def is_bracketed(tokens: Sequence[Token]) -> bool:
    """Whether one pair of round brackets holds them all."""
    return bool(tokens) and tokens[0].text == "(" and partner(tokens, 0) == len(tokens) - 1


def argument_end(tokens: Sequence[Token], start: int) -> int:
    """The position just past the argument, of one token or in braces, that begins at `start`."""
    return partner(tokens, start) + 1 if start < len(tokens) and tokens[start].text == "{" else start + 1
