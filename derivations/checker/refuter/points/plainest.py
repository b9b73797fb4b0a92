"""Points at which it can be proved that w is the best of all points, as `assume w = argmax ...` asks.

Where chance puts the best point, it is seldom rational, and nothing can then be proved of it. So these draws
are as plain as can be: w is 0, each function is a peak, a bowl or a saddle, and the data are all alike.
"""

from collections.abc import Iterator
from itertools import cycle, product

from derivations.checker.refuter.evaluate import Point
from derivations.checker.refuter.points.arrays import PLAIN, Style
from derivations.checker.refuter.points.draw import Draw, Plan
from derivations.checker.refuter.points.functions import (
    Formula,
    Terms,
    bowl,
    flat_bowl,
    peak,
    saddle,
    two_wells,
)
from derivations.checker.refuter.values.numbers import Value
from derivations.notation.claims import Function, Variable
from derivations.notation.errors import Budget


class PlainDraw(Draw):
    """Only the first size may be above 1. Labels take their values in turn, so that they balance."""

    def __init__(self, plan: Plan, budget: Budget, first_size: int, datum: int, shape: Terms) -> None:
        super().__init__(plan, 0, budget)
        self.largest_size, self.datum, self.shape = first_size, datum, shape

    def size(self, variable: Variable, point: Point, largest: bool) -> int:
        return self.choices(variable, point)[-1 if largest else 0]

    def array(self, variable: Variable, point: Point, style: Style) -> Point:
        drawn = super().array(variable, point, style)
        number: Value = 0 if variable.name in self.plan.best else self.datum
        values = cycle(self.choices(variable, point) or [number])
        return dict(zip(drawn, values, strict=False)) if style is PLAIN else drawn

    def formula(self, function: Function, inputs: range, style: Style) -> Formula:
        return self.shape, [1]


def plain_draws(plan: Plan, budget: Budget) -> Iterator[Draw]:
    shapes = (peak, bowl, flat_bowl, two_wells, saddle) if plan.functions else (peak,)
    for first_size, datum, shape in product((1, 2), (0, 1), shapes) if plan.best else ():
        yield PlainDraw(plan, budget, first_size, datum, shape)
