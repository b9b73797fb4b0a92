"""The proof that a hypothesis about all reals holds, for the values and the functions of one point.

No number of trials shows that. They serve only to steer towards a point, and to reject one cheaply.
A hypothesis about every outcome of a Gaussian is about all reals too.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations

from derivations.checker import solver
from derivations.checker.refuter.chance import SPACE
from derivations.checker.refuter.evaluate import Bound, Evaluator, Point
from derivations.checker.refuter.formulas import Formulas, all_of
from derivations.checker.refuter.instances import (
    holds,
    index_choices,
    instances,
    is_outcome,
)
from derivations.checker.refuter.points.conditions import Hypothesis, premises
from derivations.checker.refuter.points.draw import best_points
from derivations.checker.refuter.values import matrices
from derivations.checker.refuter.values.numbers import EXACT, UndefinedError, UnsureError, Value
from derivations.checker.refuter.values.polynomials import Polynomial, terms_of
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Variable
from derivations.notation.errors import Budget

MAX_QUADRATIC = 9  # unknowns in a form whose sign is found without z3


def are_proved(hypotheses: Iterable[Hypothesis], point: Point, budget: Budget) -> bool:
    """Whether those of them hold whose conditions are only some of their instances."""
    gaussians = {name for name, _ in point[SPACE].normals} if SPACE in point else set()
    laws = (each if isinstance(each, Law) else Law((), (), (), each) for each in hypotheses)
    with suppress(UndefinedError, UnsureError):
        return all(
            is_proved(law, indices, Formulas(point, budget))
            for law in laws
            if law.variables or (gaussians and is_about_outcomes(law) and gaussians & law.free)
            for indices in index_choices(Evaluator(point, budget), law.ranges, {})
        )
    return False


def is_about_outcomes(law: Law) -> bool:
    return any(map(is_outcome, (*law.ranges, *law.claim.ranges)))


def is_proved(law: Law, indices: Bound, formulas: Formulas) -> bool:
    def entry(name: str, at: tuple[int, ...]) -> Value:
        return formulas.unknown((name, at))

    claim, bound = law.claim, {**indices, **{each.name: partial(entry, each.name) for each in law.variables}}
    gaps = [plain_gap(claim, each, formulas) for each in instances(formulas, claim, bound)]
    verdicts = {always(gap, claim.relation, formulas) for gap in gaps}
    if verdicts <= {True} and not formulas.hazards:
        return True
    if False in verdicts and not law.given and not mentions_facts(gaps, formulas):
        return False
    given = all_of(formulas.states(each, bound) for each in premises(law))
    return solver.impossible(formulas.problem([given, f"(not {formulas.states(claim, bound)})"]))


def plain_gap(claim: Claim, bound: Bound, formulas: Formulas) -> Value:
    """A value with the sign of the gap. Two norms are compared by their squares, which have no root."""
    left, right = formulas.value(claim.left, bound), formulas.value(claim.right, bound)
    a, b = formulas.square(left), formulas.square(right)
    return left - right if a is None or b is None else a - b


def mentions_facts(gaps: Iterable[Value], formulas: Formulas) -> bool:
    """Whether an unknown in the gaps stands for a root or the like, and so cannot take every value."""
    return any(name in formulas.facts for gap in gaps for monomial in terms_of(gap) for name in monomial)


def always(gap: Value, relation: str, formulas: Formulas) -> bool | None:
    """Whether the relation to 0 holds for all values of the unknowns, where that is easy to tell."""
    if type(gap) in EXACT:
        return bool(formulas.bracket(gap, relation))
    if type(gap) is not Polynomial or any(type(each) not in EXACT for each in gap.terms.values()):
        return None
    if relation == "=":
        return False
    terms = (-gap if relation in "<≤" else gap).terms
    names = sorted({name for monomial in terms for name in monomial})
    if relation == "≠" or gap.degree > 2 or len(names) > MAX_QUADRATIC:
        return None
    # A quadratic is never negative if and only if its matrix, with a row for the number 1, is semidefinite.
    basis = [(), *((name,) for name in names)]
    matrix = [[terms.get(tuple(sorted(a + b)), 0) * (1 + (a == b)) for b in basis] for a in basis]
    least = matrices.compare(matrices.expand(matrix, formulas).minors, 0)
    return None if least == 0 and relation in "<>" else least >= 0


def hints(
    hypotheses: Iterable[Hypothesis], variables: Sequence[Variable], point: Point, budget: Budget, at_0: bool
) -> Iterator[Claim]:
    """Equations that help to meet a law such as f(u) ≥ f(w): where the sides touch, their slopes agree.

    With `at_0`, a w under an exponential is also put at 0, where the values are exact.
    """
    for law in (each for each in hypotheses if isinstance(each, Law) and each.claim.relation in "≤≥"):
        gap, outer = law.claim.gap, (*law.ranges, *law.claim.ranges)
        if not (best := touching_point(law, variables, Formulas(point, budget))):
            continue
        for u, w in zip(law.variables, best, strict=True):
            ranges = u.ranges()
            indices = tuple(each.index for each in ranges)
            others = {name: value for name, value in put_for(law, best).items() if name != u.name}
            slope = t.Derivative(
                t.Lambda((u.name,), t.substitute(gap, others)), indices, put_for(law, best)[u.name]
            )
            if at_0 and any(isinstance(each, t.Exp) and w.name in each.free for each in t.walk(gap)):
                yield Claim(w.entry(*indices), "=", t.ZERO, ranges)
            yield Claim(slope, "=", t.ZERO, (*outer, *ranges))


def touching_point(law: Law, variables: Sequence[Variable], formulas: Formulas) -> tuple[Variable, ...]:
    """Declared names that make the law's sides equal when they are put for its own, if there are such."""
    reals = [each for each in variables if each.name in law.free and not each.domain.is_whole]
    names = best_points(law)
    candidates = reals if len(law.variables) == 1 else [each for each in reals if each.name in names]
    for best in permutations(candidates, len(law.variables)):
        if all(u.axes == w.axes for u, w in zip(law.variables, best, strict=True)):
            gap = t.substitute(law.claim.gap, put_for(law, best))
            with suppress(UndefinedError, UnsureError):
                if best and holds(formulas, Claim(gap, "=", t.ZERO, (*law.ranges, *law.claim.ranges)), {}):
                    return best
    return ()


def put_for(law: Law, point: Sequence[Variable]) -> dict[str, t.Lambda]:
    values = {}
    for u, w in zip(law.variables, point, strict=True):
        ranges = u.ranges()
        values[u.name] = t.Lambda(
            tuple(each.name for each in ranges), w.entry(*(each.index for each in ranges))
        )
    return values
