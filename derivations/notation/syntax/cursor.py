"""A cursor over tokens that knows TeX's rules for arguments and scripts."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from derivations.notation.errors import NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax.nodes import Node
from derivations.notation.text.tokens import Token, partner

# Reads a run of tokens as one expression. The parser passes it down, so that nothing below imports it.
Parse = Callable[[Sequence[Token]], Node]


class Cursor:
    def __init__(self, tokens: Sequence[Token], place: Place) -> None:
        """`place` is where an error points if there are no tokens."""
        last = tokens[-1] if tokens else Token("", "", place)
        self.tokens = [*tokens, Token("", "", Place(last.place.line, last.place.column + len(last.text)))]
        self.position = 0

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    def ahead(self, count: int = 1) -> Token:
        return self.tokens[min(self.position + count, len(self.tokens) - 1)]

    def at(self, *texts: str) -> bool:
        return self.token.text in texts

    def take(self) -> Token:
        token = self.token
        self.position += bool(token.text)
        return token

    def accept(self, *texts: str) -> bool:
        return self.at(*texts) and bool(self.take())

    def expect(self, text: str) -> Token:
        if not self.at(text):
            self.fail(f"expected `{text}` here")
        return self.take()

    def finish(self) -> None:
        if self.token.text:
            self.fail(f"did not expect `{self.token.shown}` here")

    def fail(self, message: str, place: Place | None = None) -> NoReturn:
        raise NotationError(message, place or self.token.place)

    def enclosed(self) -> tuple[list[Token], Token]:
        """What stands between the opener here and its partner, and that partner."""
        start, end = self.position, partner(self.tokens, self.position)
        self.position = end + 1
        return self.tokens[start + 1 : end], self.tokens[end]

    def argument(self) -> list[Token]:
        """What TeX takes as an argument: the inside of braces, or else one character or command."""
        first = self.token
        if first.text == "{":
            return self.enclosed()[0] or self.fail("these braces are empty", first.place)
        if first.nesting or first.shown in ("", "^", "_", "'") or (" " in first.shown and not first.words):
            self.fail("expected an argument in braces here")
        if first.is_number and len(first.text) > 1:
            rewritings = f"{{{first.text}}}", rf"{first.text[0]} \cdot {first.text[1:]}"
            raise TwoReadingsError(Form.DIGITS, first.place, *rewritings)
        return [self.take()]

    def scripts(self) -> tuple[list[Token], list[Token]]:
        """The subscript and the superscript, written in either order. Primes count as superscript."""
        found: dict[str, list[Token]] = {}
        while self.at("_", "^", "'"):
            mark, primes = self.token, []
            while self.at("'"):
                primes.append(self.take())
            side = "_" if mark.text == "_" else "^"
            if side in found:
                self.fail("TeX cannot print two scripts on one side: add brackets", mark.place)
            found[side] = primes + (self.argument() if self.accept(side) else [])
        return found.get("_", []), found.get("^", [])


def texts(tokens: Sequence[Token]) -> list[str]:
    return [token.text for token in tokens]
