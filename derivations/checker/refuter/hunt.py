"""The search for a counterexample, and for a simpler one.

Every step gets a `glance`, at a few of the `witnesses` that show that the hypotheses can be met. A step that
was not proved gets a `hunt`, in rounds that each have their own share of work: small sizes, then corners,
then points that z3 suggests, then large sizes.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, cycle
from typing import NamedTuple

from derivations.checker.refuter.chance import CHANCE
from derivations.checker.refuter.estimates import Estimator
from derivations.checker.refuter.evaluate import Bound, Evaluator
from derivations.checker.refuter.instances import (
    instances,
)
from derivations.checker.refuter.points.conditions import Sample
from derivations.checker.refuter.points.draw import FIRST_LARGE
from derivations.checker.refuter.points.functions import multiples
from derivations.checker.refuter.points.sampler import Sampler
from derivations.checker.refuter.values.numbers import UndefinedError, UnsureError, Value
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared, Proposition, Range
from derivations.notation.errors import Budget, LimitError

QUICK_ATTEMPTS, SMALL_ATTEMPTS, ALL_ATTEMPTS = 7, FIRST_LARGE, 160
SUGGESTIONS = 12  # attempts with z3
QUICK_WORK, THOROUGH_WORK = 60_000, 300_000
LARGE_WORK = 1_500_000  # for a witness with many entries
SPARE_WORK = 8_000  # for more witnesses, once there are two
WITNESSES, GLANCES = 5, 3  # points
MAX_BOUNDARIES = 6
ON_BOUNDARIES = (0, 1, 7, 4)  # the attempts that are made for each


class Failure(NamedTuple):
    """Where a claim fails: with the values of its two `sides`, or else the reason why it is `undefined`."""

    sample: Sample
    indices: Bound
    sides: tuple[Value, Value] | None
    undefined: str = ""
    is_estimate: bool = False


class Refuter:
    """Tries claims at points that meet one set of hypotheses. `outer` has only the first of those."""

    def __init__(
        self, declared: Declared, hypotheses: Sequence[Proposition], outer: "Refuter | None" = None
    ) -> None:
        self.outer = outer
        self.close_calls: list[Failure] = []  # where the last claim's sides were too close to tell apart
        self.budget = Budget(0, "the search for a counterexample")
        self.sampler: Sampler = Sampler(declared, hypotheses, self.budget)
        self.known_witnesses: list[Sample] | None = None

    def drawn(self, attempts: Iterable[int]) -> Iterator[Sample]:
        return filter(None, map(self.sampler.sample, attempts))

    def suggested(self, against: Claim | None, defined: bool = False) -> Iterator[Sample]:
        attempts = range(SUGGESTIONS if against else 3 * SUGGESTIONS)
        return filter(None, (self.sampler.suggested(attempt, against, defined) for attempt in attempts))

    def integrable(self, claim: Claim, count: int) -> Iterator[Sample]:
        """Points whose functions have integrals, if the claim takes any to exist."""
        return self.drawn(range(-count, 0)[::-1] if t.presumes(claim.gap) else ())

    def on_boundaries(self, claim: Claim) -> Iterator[Sample]:
        """Points at which a condition turns, or the sides of a strict claim meet. Luck seldom finds them."""
        wishes = [*dict.fromkeys(boundaries(claim.left + claim.right, claim.ranges))][:MAX_BOUNDARIES]
        if claim.sign in ">≠":
            wishes.append(claim._replace(relation="="))
        return filter(None, (self.sampler.wished(each, [wish]) for each in ON_BOUNDARIES for wish in wishes))

    def near(self, wishes: Sequence[Claim]) -> Iterator[Sample]:
        """Points at which some claims hold too, made from the outer witnesses where there are such."""
        attempts = zip(range(QUICK_ATTEMPTS), cycle(self.beside_outer() or [self.sampler]))
        return filter(None, (sampler.wished(attempt, wishes) for attempt, sampler in attempts))

    def beside_outer(self) -> list[Sampler]:
        """Only laws are dear enough to be worth not proving again."""
        if not self.outer or not self.outer.sampler.plan.in_laws:
            return []
        exact = (each for each in self.outer.witnesses() if not each.enclosed)
        return [self.sampler.beside(self.outer.sampler, each) for each in exact]

    def witnesses(self) -> list[Sample]:
        """A few points that meet the hypotheses, or none if none was found."""
        if self.known_witnesses is None:
            self.known_witnesses = self.find_witnesses()
        return self.known_witnesses

    def find_witnesses(self) -> list[Sample]:
        found: list[Sample] = []
        ways = [  # each with the number that is enough, and the work that it may take to find the first
            (self.sampler.plainest(), 1, THOROUGH_WORK),
            (self.drawn(range(QUICK_ATTEMPTS)), WITNESSES, THOROUGH_WORK),
            (self.sampler.retried(LARGE_WORK // 3), 1, LARGE_WORK),
            (self.drawn(range(QUICK_ATTEMPTS, 2 * QUICK_ATTEMPTS)), 2, THOROUGH_WORK),
            (self.suggested(None), 2, THOROUGH_WORK),
            (self.drawn(range(2 * QUICK_ATTEMPTS, ALL_ATTEMPTS)), 1, THOROUGH_WORK),
        ]
        if self.outer and self.sampler.plan.in_laws:  # no proof waits for these, and they are dear
            plainest = () if self.beside_outer() else self.sampler.plainest()
            ways = [(iter(plainest), 1, QUICK_WORK), (self.near([]), WITNESSES, QUICK_WORK)]
        for samples, enough, work in ways:
            self.budget.refill(QUICK_WORK if found else work)
            with suppress(LimitError):
                while len(found) < enough and (sample := next(samples, None)):
                    found.append(sample)
                    allowed = SPARE_WORK if len(found) > 1 else QUICK_WORK
                    self.budget.refill(min(self.budget.left, allowed))
        return found

    def glance(self, claim: Claim, defined: bool = False) -> Failure | None:
        """A few points, which every step meets, proved or not."""
        self.close_calls.clear()
        return self.search(
            claim, chain(self.witnesses()[:GLANCES], self.integrable(claim, GLANCES)), defined, QUICK_WORK
        )

    def hunt(
        self, claim: Claim, defined: bool = False, work: int = THOROUGH_WORK, estimate: bool = False
    ) -> Failure | None:
        """With `defined`, only a point at which both sides have values counts.

        With `estimate`, series and integrals are guessed at, which is enough to turn down a cited fact.
        """
        rounds = (
            self.witnesses()[0 if estimate else GLANCES :],
            self.integrable(claim, ALL_ATTEMPTS),
            self.sampler.plainest(),
            self.drawn(range(0 if self.outer else WITNESSES, SMALL_ATTEMPTS)),
            self.on_boundaries(claim),
            self.suggested(claim, defined),
            self.drawn(range(SMALL_ATTEMPTS, ALL_ATTEMPTS)),
        )
        for samples in rounds:
            if failure := self.search(claim, samples, defined, work, estimate):
                return failure
        return None

    def search(
        self, claim: Claim, samples: Iterable[Sample], defined: bool, work: int, estimate: bool = False
    ) -> Failure | None:
        self.budget.refill(work)
        tried: list[Sample] = []
        with suppress(LimitError):
            for sample in samples:
                if sample in tried:
                    continue
                tried.append(sample)
                failure = None
                with suppress(LimitError), self.budget.share(work // 2):  # one dear point must not use it all
                    failure = self.test(claim, sample, defined, estimate)
                if failure:
                    return self.simplified(claim, failure)
                self.budget.spend()
        return None

    def test(self, claim: Claim, sample: Sample, defined: bool, estimate: bool = False) -> Failure | None:
        evaluator = (Estimator if estimate else Evaluator)(sample.point, self.budget)
        with suppress(UndefinedError, UnsureError):
            for indices in instances(evaluator, claim, {}):
                failure = self.test_instance(claim, sample, evaluator, indices)
                if failure and (failure.sides or not defined):
                    has_guessed = isinstance(evaluator, Estimator) and evaluator.has_guessed
                    return failure._replace(is_estimate=has_guessed)
        return None

    def test_instance(
        self, claim: Claim, sample: Sample, evaluator: Evaluator, indices: Bound
    ) -> Failure | None:
        sides = []
        for side in (claim.left, claim.right):
            try:
                with suppress(UnsureError):  # the other side may yet be undefined
                    sides.append(evaluator.value(side, indices))
            except UndefinedError as error:
                return Failure(sample, indices, None, str(error))
        if len(sides) < 2:
            return None
        failure = Failure(sample, indices, (sides[0], sides[1]))
        try:
            return None if evaluator.bracket(sides[0] - sides[1], claim.relation) else failure
        except UnsureError:
            if not sample.enclosed:
                self.close_calls.append(failure)
            return None

    def simplified(self, claim: Claim, failure: Failure) -> Failure:
        """The same kind of failure, with as many entries as possible made 1, 0 or another small number."""
        defined, estimate = bool(failure.sides), failure.is_estimate
        if failure.sample.enclosed:  # no entry can be moved, but another point may be exact
            exact = (each for each in self.drawn(range(SMALL_ATTEMPTS)) if not each.enclosed)
            return self.search(claim, exact, defined, QUICK_WORK, estimate) or failure
        self.budget.refill(QUICK_WORK)
        plan = self.sampler.plan
        movable, in_functions = plan.reals - {CHANCE}, set(map(multiples, plan.functions))
        with suppress(LimitError):
            for cell in (cell for cell in failure.sample.point if cell[0] in movable):
                # A term of a function is best left out.
                for value in (0, 1, -1) if cell[0] in in_functions else (1, 0, 2, -1, 3, -2):
                    if failure.sample.point[cell] == value:
                        break
                    point = failure.sample.point | {cell: value}
                    found = self.test(claim, Sample(point), defined, estimate)
                    if found and self.sampler.meets(point):
                        failure = found
                        break
        return failure


def boundaries(expr: t.Expr, ranges: tuple[Range, ...]) -> Iterator[Claim]:
    """The equations that put each indicator, absolute value or maximum at its corner."""
    match expr:
        case t.Indicator(left, _, right) | t.Max(left, right):
            yield Claim(left, "=", right, ranges)
        case t.Abs(body):
            yield Claim(body, "=", t.ZERO, ranges)
        case t.Sum(low, high, term) | t.Product(low, high, term) | t.Greatest(low, high, term):
            yield from boundaries(term.body, (*ranges, Range(term.names[0], low, high)))
        case t.Expectation(_, _, term):  # at one outcome, so that the variables can still vary
            yield from boundaries(term(t.ONE), ranges)
        case t.Derivative(function, _, point):
            yield from boundaries(function(point), ranges)
    for part in () if isinstance(expr, t.Lambda) else expr.parts:
        yield from boundaries(part, ranges)
