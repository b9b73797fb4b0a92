"""Questions that books answer in different ways, and that a block answers once for all its lines.

A block is first read with no answer. Only if that fails is it read again, under each answer to the questions
that came up. `checker/verdicts/conventions.py` does so, and says what follows when several answers fit.
"""

from dataclasses import dataclass, field
from enum import Enum
from typing import TypeVar

from derivations.notation.meaning.arrays import ShapeError


class Layout(Enum):
    MIXED = "a Jacobian has a row for each output, and a derivative of a number by a column is a column"
    DENOMINATOR = "a Jacobian has a column for each output"
    NUMERATOR = "a Jacobian has a row for each output, and a derivative of a number by a column is a row"


class Diagonal(Enum):
    BY_ENTRY = "the derivative of what acts entry by entry is the array of its slopes"


class Square(Enum):
    LENGTH = "the square of a vector is its squared length"
    ENTRIES = "the square of a vector is taken entry by entry"


class Listed(Enum):
    COLUMN = "a list in brackets, or a row of a matrix, is a column"
    ROW = "a list in brackets is a row"


class Origin(Enum):
    ONE = "a list with dots counts its entries from 1"
    ZERO = "a list with dots counts its entries from 0"


class Zeros(Enum):
    MATRIX = "a bold zero after a matrix is a matrix"


class TwoRows(Enum):
    BINOMIAL = "two whole numbers, one above the other, are a binomial coefficient"


class BareGradient(Enum):
    AS_BEFORE = "a gradient with no subscript is by the argument that an earlier one was by"


Answer = TypeVar("Answer", bound=Enum)


@dataclass(eq=False)
class Conventions:
    """The answers, and a record of the questions that had none. Some text cannot be read without one."""

    answers: tuple[Enum, ...] = ()
    open: dict[type[Enum], None] = field(default_factory=dict)
    is_lacking: bool = False
    gradients: set[str] = field(default_factory=set)  # the names that have stood under a nabla so far

    def answer(self, question: type[Answer]) -> Answer | None:
        found = next((each for each in self.answers if isinstance(each, question)), None)
        if not found:
            self.open[question] = None
        return found

    def require(self, question: type[Answer], otherwise: str) -> Answer:
        if found := self.answer(question):
            return found
        self.is_lacking = True
        raise ShapeError(otherwise)
