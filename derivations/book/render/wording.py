"""A block's statements as the sentences and displays of a theorem, for the page and the notebook alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from derivations.notation.statements.outline import Outline, Statement

OPENERS = {
    "let": "Let",
    "function": "Let",
    "random": "Let",
    "independent": "Assume that",
    "define": "Define",
    "assume": "Assume",
    "use": "Use",
    "cite": "Use",
    "show": "Then",
    "refute": "It does not follow that",
}
# What follows each statement of these kinds, which therefore always stand in a sentence.
PREDICATES = {"function": " be smooth", "random": " be random", "independent": " are independent"}
FINITE = "Every expectation is taken to be finite."
INTEGRABLE = "Every integral of an arbitrary function, single or multiple, is taken to converge absolutely."
SIGNATURE = re.compile(r"(?::|\\colon).*(?:\\(?:to|rightarrow|longrightarrow)(?![a-zA-Z])|→)")
TALL = re.compile(r"\\(?:[dtc]?frac|sum|prod|int|begin|underbrace|overbrace)(?![a-zA-Z])")
LONGEST_IN_A_SENTENCE = 60  # characters of LaTeX


@dataclass(frozen=True)
class Clause:
    """Statements of one kind that follow one another, and the words that lead into them."""

    opener: str
    statements: list[Statement]

    @property
    def keyword(self) -> str:
        return kind_of(self.statements[0])

    @property
    def items(self) -> list[tuple[Statement, str]]:
        """Each statement, with what follows it in a sentence."""
        ends = endings(len(self.statements))
        # Two lines that each declare some independence do not say that all their variables are independent.
        if self.keyword == "independent":
            pairs = zip(self.statements, ends, strict=True)
            ends = [predicate(statement) + end.replace(" and", " and that") for statement, end in pairs]
        else:
            ends[-1] = f"{predicate(self.statements[-1])}."
        return list(zip(self.statements, ends, strict=True))

    @property
    def is_displayed(self) -> bool:
        """Whether its formulas need lines of their own, rather than a place in the sentence."""
        if self.keyword in ("use", "cite", *PREDICATES):
            return False
        return any(
            statement.steps
            or statement.reason
            or TALL.search(statement.latex)
            or (self.keyword != "let" and len(statement.latex) > LONGEST_IN_A_SENTENCE)
            for statement in self.statements
        )


def clauses(outline: Outline) -> Iterator[Clause]:
    """The clauses in the order written. `sympy` lines belong with the verdict, and are left out."""
    shown = [statement for statement in outline.statements if statement.keyword != "sympy"]
    previous = ""
    for keyword, group in groupby(shown, kind_of):
        yield Clause(opener_of(keyword, previous), list(group))
        previous = keyword


def opener_of(keyword: str, previous: str) -> str:
    match keyword, previous:
        case "refute", "":
            return "It is not true that"
        case "show", "":
            return ""
        case "show", "refute":
            return "What does hold is"
    return OPENERS[keyword]


def kind_of(statement: Statement) -> str:
    is_function = statement.keyword == "let" and SIGNATURE.search(statement.latex)
    return "function" if is_function else statement.keyword


def predicate(statement: Statement) -> str:
    words = PREDICATES.get(kind_of(statement), "")
    return before_ranges(statement) + words if statement.ranges else words


def before_ranges(statement: Statement) -> str:
    """Commas set the ranges apart where they come between a subject and its verb."""
    return "," if kind_of(statement) in PREDICATES else ""


def endings(count: int) -> list[str]:
    """What follows each item of a list that ends a sentence. Items hold commas, so semicolons part them."""
    if count <= 2:
        return [" and", "."][-count:]
    return [*[";"] * (count - 2), "; and", "."]


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
