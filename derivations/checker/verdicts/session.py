"""The verdict on one claim, from the prover and the refuter together.

First the hypotheses must be proved defined, and be met by some point, or anything would follow from them.
Then the refuter glances at the claim, which is cheap, and the prover tries it. Only if both fail does the
refuter hunt at length. A claim that is both proved and refuted is reported as a fault of the checker.

Methods that return a string return why they failed, and so the empty string on success.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Literal

from derivations.checker.kernel import laws
from derivations.checker.kernel.context import Context, Prover
from derivations.checker.kernel.wellformed import RuleError, UndefinedError
from derivations.checker.refuter.hunt import Failure, Refuter
from derivations.checker.refuter.points.sampler import Sample
from derivations.checker.search import prover
from derivations.checker.search.direct import by_algebra
from derivations.checker.search.guide import Guide
from derivations.checker.search.samples import SamplePoints
from derivations.checker.search.trees import is_partial
from derivations.checker.verdicts import counterexamples, messages
from derivations.checker.verdicts.equal_sides import is_tie
from derivations.checker.verdicts.report import StepReport, Verdict
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared, Domain, Independent, Law, Link, Proposition, Variable
from derivations.notation.errors import Budget, LimitError, NotationError, Place

MAX_WORK = 150_000  # steps in the search for one proof
CITED_WORK = 100_000  # steps in each search for a counterexample to a cited fact
MAX_TIES = 8  # points at which the two sides are compared exactly
STEERING_WORK = 100_000  # steps in the search for points that meet a conclusion
Kind = Literal["show", "refute", "sympy", "use"]


class Session:
    """Checks claims about the declared names, under one list of hypotheses."""

    def __init__(
        self,
        declared: Declared,
        hypotheses: Sequence[Link],
        lemmas: Sequence[Proposition] = (),
        outer: Refuter | None = None,
    ) -> None:
        """`lemmas` were proved from the hypotheses, or cited. The refuter does not rely on them."""
        self.declared, self.hypotheses = declared, [link.claim for link in hypotheses]
        self.lemmas = list(lemmas)
        self.places = [link.place for link in hypotheses]
        self.budget = Budget(MAX_WORK, "the search for a proof")
        domains = [claim for variable in declared.variables for claim in variable.claims()]
        self.refuter = Refuter(declared, self.hypotheses, outer)
        self.points = SamplePoints(self.refuter.witnesses)
        self.bare = Context(Guide(self.points), self.budget).suppose(*domains)
        self.context = self.bare.suppose(*self.hypotheses).suppose(*lemmas, cited=True)
        self.cites: set[str] = set()
        self.earned: list[Proposition] = []  # proved by more than algebra, so worth keeping as lemmas
        self.doubt: str | None = None

    def learn(self, lemmas: Sequence[Proposition]) -> None:
        self.lemmas += lemmas
        self.context = self.context.suppose(*lemmas, cited=True)

    def opened(self, law: Law, place: Place) -> tuple["Session", Link]:
        """A session that declares the law's names and assumes what it is given, and the claim to check."""
        law = laws.renamed(law)
        indices = [Variable(name, domain=Domain(True, low, high)) for name, low, high in law.ranges]
        declared = self.declared._replace(variables=(*self.declared.variables, *indices, *law.variables))
        links = [*map(Link, self.hypotheses, self.places), *(Link(each, place) for each in law.given)]
        inner = Session(declared, links, self.lemmas, self.refuter)
        inner.doubt = self.doubts()  # if no point meets what is given, the law is simply true
        inner.cites = self.cites
        inner.points.samples = cache(partial(inner.steering_points, law.claim))
        return inner, Link(law.claim, place)

    def steering_points(self, conclusion: Claim) -> list[Sample]:
        """What a law is given may hold only where its conclusion does, so such points are the last resort."""
        found = list(self.refuter.witnesses())
        self.refuter.budget.refill(STEERING_WORK)
        with suppress(LimitError):
            found += () if found else self.refuter.near([conclusion])
        return found

    def attempt(
        self, search: Prover, claim: Claim, context: Context | None = None, brief: bool = False
    ) -> str:
        """Nothing if the claim was proved, and else why not. If `brief`, without what is left to show."""
        context = context or self.context
        self.points.roots.add(context)
        self.budget.refill(MAX_WORK)
        try:
            if theorem := context.attempt(search, claim):
                self.cites |= theorem.cites
                return ""
            if brief:
                return "no proof was found"
            tired = self.budget.left < MAX_WORK // 2
            self.budget.refill(MAX_WORK)
            limit = f" within the limit of {MAX_WORK:,} steps of work" if tired else ""
            rest = messages.leftover(context, claim, self.declared)
            return f"no proof was found{limit}, and no counterexample. {rest}"
        except UndefinedError as error:
            return messages.undefined(error, claim, self.declared)
        except LimitError as error:
            return f"{error}: split this step into smaller ones"
        except RuleError as error:
            return f"INTERNAL ERROR, please report it: {error}"
        except RecursionError:
            return "the search for a proof passes the limit on its depth: split this step into smaller ones"

    def defined(self, claim: Claim | Law, context: Context) -> str:
        """Nothing if both sides were proved defined, and else why they were not."""
        self.points.roots.add(context)
        context, claim = laws.opened(context, claim)
        self.points.points(context)  # now, so that they are narrowed by what the law is given
        both = claim.left + claim.right
        return self.attempt(prover.defined, Claim(both, "=", both, claim.ranges), context)

    def doubts(self) -> str:
        """Why nothing can be proved from these hypotheses, if so. Raises NotationError if they contradict."""
        if self.doubt is None:
            self.doubt = self.undefined_hypothesis()
            witnesses = self.refuter.witnesses()
            if self.hypotheses and not witnesses:
                self.doubt = self.doubt or "no sizes and values were found that meet the hypotheses"
            if not witnesses and self.is_absurd():
                place = self.places[-1] if self.places else Place(0, 0)
                raise NotationError("the hypotheses contradict each other, so anything would follow", place)
        return self.doubt

    def undefined_hypothesis(self) -> str:
        """Each must be proved defined from the others."""
        for at, (claim, place) in enumerate(zip(self.hypotheses, self.places, strict=True)):
            if isinstance(claim, Independent) or not is_partial(
                claim.claim if isinstance(claim, Law) else claim
            ):
                continue
            others = self.bare.suppose(*self.hypotheses[:at], *self.hypotheses[at + 1 :])
            if why := self.defined(claim, others):
                return f"of the hypothesis on line {place.line}: {why}"
        return ""

    def is_absurd(self) -> bool:
        return not self.attempt(prover.absurd, prover.FALSE, self.bare.suppose(*self.hypotheses))

    def check(self, link: Link, kind: Kind = "show") -> StepReport:
        """The refuter looks at every step, and so can veto a proof."""
        report, claim = self.reporter(link, kind), link.claim
        doubt = self.doubts()
        if isinstance(claim, Independent):
            why = doubt or ("" if self.assumes(claim) else "no `independent` line says so")
            return report("unknown" if why else "proved", why)
        if isinstance(claim, Law):
            inner, goal = self.opened(claim, link.place)
            step = inner.check(goal, kind)
            if inner.earned:
                self.earned.append(claim)
            return step
        failure = self.refuter.glance(claim)
        why = doubt or self.attempt(by_algebra, claim, brief=True)
        if why and not doubt and not failure:
            why = self.attempt(prover.prove, claim)
            if not why:
                self.earned.append(claim)
        if not why and failure:
            raise VetoError(self.refuted(claim, link.place, kind, failure).message, link.place)
        if not why:
            return report("proved", "")
        failure = failure or self.refuter.hunt(claim) or self.tie(claim)
        return self.refuted(claim, link.place, kind, failure) if failure else report("unknown", why)

    def assumes(self, goal: Independent) -> bool:
        return any(each.implies(goal) for each in self.hypotheses if isinstance(each, Independent))

    def tie(self, claim: Claim) -> Failure | None:
        """A strict claim fails where its sides are equal. Where they are irrational, the kernel must tell."""
        close = self.refuter.close_calls[:MAX_TIES] if claim.sign in ">≠" else []
        return next((each for each in close if is_tie(claim, each.sample.point, each.indices)), None)

    def slip(self, link: Link) -> StepReport:
        """A `refute` line holds if there is a counterexample at which both sides are defined."""
        report, doubt = self.reporter(link, "refute"), self.doubts()
        claim = link.claim
        assert not isinstance(claim, Independent), "no step claims it"
        if isinstance(claim, Law):
            inner, goal = self.opened(claim, link.place)
            return inner.slip(goal)
        infinite = any(isinstance(each, t.Series | t.Integral) for each in t.walk(claim.gap))
        if infinite and (why := self.defined(claim, self.context)):  # evaluation cannot show that they exist
            return report("unknown", why)
        failure = self.refuter.glance(claim, True) or self.refuter.hunt(claim, True)
        if failure := failure or self.tie(claim):
            return replace(self.refuted(claim, link.place, "refute", failure), verdict="proved")
        if not doubt and not self.attempt(prover.prove, claim, brief=True):
            return report("refuted", "this is no slip: it is proved true. Write `show`, or change it")
        return report("unknown", doubt or "no counterexample was found at which both sides are defined")

    def trust(self, link: Link) -> StepReport:
        """A cited fact stands unless it is refuted."""
        report, claim = self.reporter(link, "show"), link.claim
        if doubt := self.doubts():
            return report("unknown", doubt)
        assert not isinstance(claim, Independent), "no step claims it"
        if isinstance(claim, Law):
            inner, goal = self.opened(claim, link.place)
            return inner.trust(goal)
        failure = self.refuter.glance(claim) or self.refuter.hunt(claim, work=CITED_WORK, estimate=True)
        return self.refuted(claim, link.place, "show", failure) if failure else report("cited", "")

    def refuted(self, claim: Claim, place: Place, kind: Kind, failure: Failure) -> StepReport:
        values = counterexamples.counterexample(failure, self.declared, claim, self.hypotheses)
        self.budget.refill(MAX_WORK // 10)
        message = counterexamples.refutation(failure, claim, values) + messages.factor_hint(
            self.context, claim
        )
        return StepReport(*place, kind, "refuted", message, values, counterexamples.sides(failure))

    def reporter(self, link: Link, kind: Kind) -> Callable[[Verdict, str], StepReport]:
        return lambda verdict, message: StepReport(*link.place, kind, verdict, message)


class VetoError(NotationError):
    """The prover and the refuter disagree, so one of them has a fault."""

    def __init__(self, message: str, place: Place) -> None:
        super().__init__(f"INTERNAL ERROR, please report it: this step was proved, and yet {message}", place)
