"""Sample points that steer the search away from lemmas that are false. They only ever save work."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

from derivations.checker.kernel.context import Context
from derivations.checker.refuter.evaluate import Bound, Evaluator
from derivations.checker.refuter.instances import (
    holds,
)
from derivations.checker.refuter.points.conditions import Sample
from derivations.checker.refuter.values.numbers import UndefinedError, UnsureError
from derivations.checker.search import trees
from derivations.notation.claims import Claim
from derivations.notation.errors import Budget, LimitError

MAX_POINTS = 8
WORK = 4_000  # steps for one question
PROBES = (lambda at: sum(at) % 2, lambda at: 3 - 2 * sum(at))  # for a vector that a rule introduces
Points = list[tuple[Evaluator, Bound]]


class SamplePoints:
    """`samples` meet the hypotheses of each context in `roots`. The others get their points from those."""

    def __init__(self, samples: Callable[[], Sequence[Sample]] = tuple) -> None:
        self.samples, self.budget = samples, Budget(WORK, "steering")
        self.roots: set[Context] = set()
        self.found: dict[Context, Points] = {}
        self.answers: dict[tuple[Context, Claim], bool] = {}  # most ways ask before they start

    def is_false(self, context: Context, claim: Claim) -> bool:
        if (context, claim) not in self.answers:
            points = probed(self.points(context), [claim])
            self.budget.refill(WORK)
            self.answers[context, claim] = any(self.truth(claim, *point) is False for point in points)
        return self.answers[context, claim]

    def keep_points(self, case: Context) -> None:
        """A case that is about to be ruled out has no points, so it is steered by those outside it."""
        self.found[case] = self.points(case.lineage[-2])

    def truth(self, claim: Claim, evaluator: Evaluator, bound: Bound) -> bool | None:
        with suppress(UndefinedError, UnsureError, LimitError, KeyError):  # a function may have no sample
            return holds(evaluator, claim, bound)
        return None

    def points(self, context: Context) -> Points:
        if context not in self.found:
            self.found[context] = self.narrowed(context)
        return self.found[context]

    def narrowed(self, context: Context) -> Points:
        if context in self.roots or len(context.lineage) == 1:
            return [(Evaluator(each.point, self.budget), {}) for each in self.samples()]
        outer = context.lineage[-2]
        points = self.points(outer)
        if variable := context.variable:
            values = PROBES if variable.name.startswith("#a") else (2, 1, 0, 3)  # a column, or a number
            points = [(each, {**bound, variable.name: value}) for each, bound in points for value in values]
        self.budget.refill(2 * WORK)
        supposed = [fact.claim for fact in context.facts[len(outer.facts) :]]
        points = probed(points, supposed)
        return [*islice((p for p in points if all(self.truth(claim, *p) for claim in supposed)), MAX_POINTS)]


def probed(points: Points, claims: Sequence[Claim]) -> Points:
    """The points, with values for each array in the claims that a rule brought in."""
    for claim in claims if points else ():
        evaluator, known = points[0]
        if names := {name for name in claim.free if trees.is_made_up(name) and name not in known}:
            names -= {name for name, _ in evaluator.point}
            for name in sorted(names):
                points = [(each, {**bound, name: probe}) for each, bound in points for probe in PROBES]
    return points
