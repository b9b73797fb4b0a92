"""The notation's parser, for text that may not be well formed, and the parts of the names that it finds."""

from collections.abc import Container, Sequence

from derivations.notation.errors import LimitError, NotationError, Place
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import spelling
from derivations.notation.text.decorations import undecorated
from derivations.notation.text.rows import joined
from derivations.notation.text.tokenizer import tokenize
from derivations.notation.text.tokens import Token

START = Place(1, 1)


class UnreadableError(Exception):
    """No declaration could make the text readable. The message says why."""


READING_ERRORS = (UnreadableError, NotationError, LimitError, RecursionError)


def tokens_of(text: str) -> list[Token]:
    return joined(undecorated(tokenize(text, START)))[0]


def syntax_of(text: str) -> s.Node:
    """Raises NotationError if the text is not one expression."""
    return parse(tokens_of(text), START)


def try_parse(tokens: Sequence[Token]) -> s.Node | None:
    """Most formulas in prose state nothing, so one that does not parse is no fault."""
    try:
        return parse(tokens, START)
    except NotationError:
        return None


def try_syntax_of(text: str) -> s.Node | None:
    try:
        return syntax_of(text)
    except NotationError:
        return None


def is_number(syntax: s.Node | None) -> bool:
    return isinstance(syntax and s.unsigned(syntax), s.Number)


def scripts(name: s.Name) -> list[s.Node]:
    return [*name.below, *([s.bare(name.above)] if name.above else [])]


def letters(parts: Sequence[s.Node], allowed: Container[str] | None = None) -> tuple[str, ...]:
    """The letters of `i, j` or `ij`. There are none if anything else stands among them."""
    names = [each for part in parts for each in s.side_by_side(part)]
    plain = [each.letter for each in names if isinstance(each, s.Name) and not scripts(each)]
    are_allowed = allowed is None or all(letter in allowed for letter in plain)
    return tuple(plain) if are_allowed and len(set(plain)) == len(names) else ()


def labelled(name: s.Name, *, above: bool = False, below: bool = False) -> str:
    """The letter, with the chosen scripts as part of its name."""
    text = name.letter
    if above and name.above:
        text += f"^{{{spelling(name.above)}}}"
    if below and name.below:
        text += "_" + braced(",".join(map(spelling, name.below)))
    return text


def braced(script: str) -> str:
    return script if len(script) == 1 else f"{{{script}}}"
