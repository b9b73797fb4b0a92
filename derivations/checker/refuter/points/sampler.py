"""Points that meet the hypotheses: each is drawn, or suggested by z3, then mended, and its laws proved."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from derivations.checker.refuter.chance import is_proper
from derivations.checker.refuter.evaluate import Point
from derivations.checker.refuter.points import laws
from derivations.checker.refuter.points.conditions import Hypothesis, Sample, passes
from derivations.checker.refuter.points.draw import Draw, Plan
from derivations.checker.refuter.points.exponents import by_exponents
from derivations.checker.refuter.points.mend import Mender
from derivations.checker.refuter.points.plainest import plain_draws
from derivations.checker.refuter.points.spaces import OMEGA
from derivations.checker.refuter.points.suggest import suggest
from derivations.checker.refuter.values.numbers import UndefinedError, UnsureError
from derivations.notation.claims import Claim, Declared, Independent, Proposition
from derivations.notation.errors import Budget, LimitError

ATTEMPT_WORK = 25_000  # steps, and as many again for every ten hypotheses, and for random variables
Way = Callable[[Draw, Point, Sequence[Hypothesis]], Sample | None]


class Sampler:
    """The same attempt always gives the same point."""

    def __init__(
        self,
        declared: Declared,
        hypotheses: Sequence[Proposition],
        budget: Budget,
        settled: Point | None = None,
    ) -> None:
        self.declared, self.stated, self.budget = declared, hypotheses, budget
        self.plan = Plan(declared, hypotheses, settled or {})
        stated = [each for each in hypotheses if not isinstance(each, Independent)]  # the draw sees to those
        self.hypotheses: list[Hypothesis] = [*unkept_domains(declared), *chain(*map(by_exponents, stated))]
        self.samples: dict[int, Sample | None] = {}
        self.cut_short: dict[int, None] = {}  # the attempts that ran out of work
        self.work = ATTEMPT_WORK * (1 + len(hypotheses) // 10 + bool(self.plan.random))

    def sample(self, attempt: int) -> Sample | None:
        if attempt not in self.samples:
            self.samples[attempt] = self.wished(attempt, [])
        return self.samples[attempt]

    def wished(self, attempt: int, wishes: Sequence[Claim], work: int = 0) -> Sample | None:
        """A point at which some claims hold too."""
        return self.find(Draw(self.plan, attempt, self.budget), partial(mended, wishes), work)

    def plainest(self) -> Iterator[Sample]:
        draws = plain_draws(self.plan, self.budget)
        return filter(None, (self.find(draw, partial(mended, []), 3 * self.work) for draw in draws))

    def beside(self, outer: "Sampler", start: Sample) -> "Sampler":
        """For points that share with one of `outer` all that its laws speak of, so that those stay proved.

        This sampler has the names and the hypotheses of `outer`, and more.
        """
        plan = outer.plan
        kept = {OMEGA[0], *plan.in_laws, *plan.sizes, *plan.functions, *(each.name for each in plan.random)}
        for variable in reversed(outer.declared.variables):
            kept |= variable.needs if variable.name in kept else set()
        moving = Declared(tuple(each for each in self.declared.variables if each.name not in kept))
        names = {each.name for each in moving.variables}
        settled = {cell: value for cell, value in start.point.items() if cell[0] not in names}
        unsettled = [
            each for each in self.stated if each not in outer.stated or not names.isdisjoint(each.free)
        ]
        return Sampler(moving, unsettled, self.budget, settled)

    def suggested(self, attempt: int, against: Claim | None, defined: bool) -> Sample | None:
        """A point at which a claim is likely to fail, if one is given."""
        # z3 sees only trials of a law. So it often starts where the laws are proved, and leaves them be.
        start = self.sample(attempt) if self.plan.in_laws and against and attempt % 3 else None

        def way(draw: Draw, point: Point, wanted: Sequence[Hypothesis]) -> Sample | None:
            if start and not start.enclosed:
                return suggest(draw, start.point, wanted, against, defined, self.plan.in_laws)
            return suggest(draw, point, wanted, against, defined, set())

        return self.find(Draw(self.plan, attempt, self.budget), way)

    def retried(self, work: int) -> Iterator[Sample]:
        """The attempts that ran out of work, with more. Independent entries are the easiest to mend."""
        draws = [Draw(self.plan, attempt, self.budget) for attempt in self.cut_short]
        for draw in sorted(draws, key=lambda each: not each.all_independent):
            if sample := self.wished(draw.attempt, [], work):
                yield sample

    def find(self, draw: Draw, way: Way, work: int = 0) -> Sample | None:
        self.budget.spend()
        attempt = draw.attempt
        try:
            with suppress(UndefinedError, UnsureError), self.budget.share(work or self.work):
                point = draw.point()
                # A minimum may lie on the edge of a set, where no hint is true.
                hints = [*self.hints(point, at_0=attempt % 4 == 1)] if attempt % 4 != 3 else []
                # No trial is met until the hints are, so the laws of a best point wait until then.
                waiting = [
                    each for each in self.hypotheses if hints and self.plan.is_about_a_best_point(each)
                ]
                sample = way(
                    draw, point, [*(each for each in self.hypotheses if each not in waiting), *hints]
                )
                if (
                    sample
                    and passes(waiting, sample.point, self.budget)
                    and laws.are_proved(self.hypotheses, sample.point, self.budget)
                ):
                    return sample
        except LimitError:
            self.cut_short[attempt] = None
        return None

    def hints(self, point: Point, at_0: bool) -> Iterator[Claim]:
        return laws.hints(self.hypotheses, [*self.plan.variables.values()], point, self.budget, at_0)

    def meets(self, point: Point) -> bool:
        return (
            passes(self.hypotheses, point, self.budget)
            and is_proper(point)
            and laws.are_proved(self.hypotheses, point, self.budget)
        )


def mended(wishes: Sequence[Claim], draw: Draw, point: Point, wanted: Sequence[Hypothesis]) -> Sample | None:
    return Mender(draw, [*wanted, *wishes]).mend(point)


def unkept_domains(declared: Declared) -> Iterator[Claim]:
    """The draw keeps to a range of whole numbers, and to a set of constants. Any other set must be tested."""
    for variable in declared.variables:
        integer, _, _, members = variable.domain
        if any(each.free for each in members) if members else not integer:
            yield from variable.claims()
