"""A question: a block marked `ask`, whose last expression the reader is to find."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from derivations.book.browser.worker.editable import statements
from derivations.book.browser.worker.plain import START
from derivations.notation import Fence, NotationError
from derivations.notation.errors import Place
from derivations.notation.statements.chains import chains
from derivations.notation.statements.optima import is_optimum
from derivations.notation.text.decorations import undecorated
from derivations.notation.text.tokenizer import tokenize
from derivations.notation.text.tokens import Token, latex, split
from derivations.notation.text.vocabulary import CONNECTIVES, VERBS

ATTRIBUTE = re.compile(r"""(\w+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s}]*)))?""")


@dataclass(frozen=True)
class Question:
    """`given` is the block's text above its last `show`, which says that `left` equals `answer`.

    `setting` is the part of that text that claims nothing.
    """

    given: str
    setting: str
    left: str
    answer: str
    ranges: str
    avoid: tuple[str, ...]

    def read_answer(self, text: str) -> list[Token]:
        """The reader's text as one expression, so that it can add nothing to the block but a right side."""
        tokens = undecorated(tokenize(text.strip(), START))
        if not tokens:
            raise NotationError("write an expression first", START)
        _, relations = split(tokens, *VERBS, *CONNECTIVES)
        if marks := relations + [token for token in tokens if token.text == "for"]:
            raise NotationError(f"write only the right side, with no `{marks[0].shown}`", marks[0].place)
        return tokens

    def ruled_out(self, tokens: Sequence[Token]) -> list[str]:
        """The symbols to avoid that an expression uses, however it spells them."""
        return [symbol for symbol in self.avoid if spelling(tokenize(symbol, START)) in spelling(tokens)]

    def claim(self, left: str, right: str) -> str:
        """The line that says that two expressions are equal, over the ranges of the question."""
        return f"show {left} = {right}" + (self.ranges and f" for {self.ranges}")


def read_question(block: Fence) -> Question | None:
    """The question that a block asks, if any. Raises NotationError if it is not a sound one."""
    attributes = {name: "".join(values) for name, *values in ATTRIBUTE.findall(block.info)}
    fence = Place(block.line, 1)
    if "ask" not in attributes:
        if "avoid" in attributes:
            raise NotationError("`avoid` belongs to an exercise: write `ask` before it", fence)
        return None
    if not re.fullmatch(r"""[\s{.]*derive(\s+(ask|avoid="[^"]*"|avoid='[^']*'))+[\s}]*""", block.info):
        raise NotationError(r'write this fence as `derive ask`, or `derive ask avoid="\partial J"`', fence)
    written = list(statements(block))
    shows = [number for number, (line, _) in enumerate(written) if line.keyword == "show"]
    if not shows or any(line.keyword == "source" for line, _ in written):
        raise NotationError("an exercise needs a `show` that is proved, and ends with the answer", fence)
    asked = written[shows[-1]][0]
    *_, (sides, relations, _) = chains(asked)
    is_an_equation = all(each.text == "=" and not each.words for each in relations) and not asked.conditions
    if not is_an_equation or is_optimum(sides[0]) or is_optimum(sides[-1]):
        wanted = r"must be an equation, with no `\arg\min` and no *if*"
        raise NotationError(f"the last `show` of an exercise {wanted}", asked.place)
    above = [each for each in written[: shows[-1]] if each[0].keyword not in ("name", "sympy", "refute")]
    given = "\n".join(text for _, text in above)
    setting = "\n".join(text for line, text in above if line.keyword not in ("show", "use", "cite"))
    avoid = tuple(attributes.get("avoid", "").split())
    for symbol in avoid:
        if not spelling(tokenize(symbol, fence)).strip():
            raise NotationError(f"`{symbol}` is not a symbol that could be avoided", fence)
    question = Question(given, setting, latex(sides[0]), latex(sides[-1]), latex(asked.halves()[1]), avoid)
    if used := question.ruled_out(sides[-1]):
        raise NotationError(
            f"the exercise rules out `{used[0]}`, but its own answer uses it", relations[-1].place
        )
    return question


def spelling(tokens: Sequence[Token]) -> str:
    """What the parser reads, less braces, with a space at each end of every token."""
    return f" {' '.join(token.text for token in tokens if token.text not in ('{', '}'))} "
