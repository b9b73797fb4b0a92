"""What is wrong with a block, and the limits past which one is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

MAX_BLOCK = 20_000  # characters
MAX_NESTING = 40  # brackets, scripts and operators inside one another
MAX_DIGITS = 100  # in a number as written
MAX_BITS = 10_000  # in a number as computed
MAX_SIZE = 20_000  # nodes in an expression, once its definitions are unfolded
MAX_DEPTH = 100  # levels in such an expression
MAX_UNFOLDING = 300_000  # nodes built while unfolding one statement


class Place(NamedTuple):
    """A line of the file, and a column of the block's text. Both count from 1."""

    line: int
    column: int


class NotationError(Exception):
    """The text is not a well-formed derivation."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(message, place)
        self.message = message
        self.line, self.column = self.place = place

    def __str__(self) -> str:
        return self.message


class LimitError(Exception):
    """A stated limit was passed. The message names it."""


class Budget:
    """Work is counted, never timed, so that a verdict does not depend on the machine."""

    def __init__(self, steps: int, purpose: str) -> None:
        self.purpose = purpose
        self.refill(steps)

    def refill(self, steps: int) -> None:
        self.limit = self.left = steps

    @contextmanager
    def share(self, steps: int) -> Iterator[None]:
        """Allows only so many steps for a while. Those that are taken still count against the whole."""
        reserve, self.left = self.left - steps, steps
        try:
            yield
        finally:
            self.left += reserve

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise LimitError(f"{self.purpose} passes the limit of {self.limit:,} steps of work")
