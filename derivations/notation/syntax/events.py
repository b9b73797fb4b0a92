"""Parses the operations on events. Whether their operands are events is seen once the names are resolved."""

from collections.abc import Callable

from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor
from derivations.notation.syntax.writer import written
from derivations.notation.text import vocabulary as v


def joined(cursor: Cursor, operand: Callable[[], s.Node]) -> s.Node:
    """Operands with one operation between them. Books do not agree on which of two binds tighter."""
    operands, first = [operand()], cursor.token
    while cursor.at(*v.ON_EVENTS):
        sign = cursor.take()
        if sign.text != first.text:
            left, last = (
                written(s.Operation(first.place, first.text, (*operands[:-1],))),
                written(operands[-1]),
            )
            rewritings = (
                f"({left} {first.text} {last}) {sign.text} ...",
                f"{left} {first.text} ({last} {sign.text} ...)",
            )
            raise TwoReadingsError(Form.EVENTS, sign.place, *rewritings)
        operands.append(operand())
    return s.Operation(first.place, first.text, tuple(operands)) if operands[1:] else operands[0]
