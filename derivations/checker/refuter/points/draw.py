"""Sizes, and values in the declared sets. Sizes start small, and now and then are large.

Attempts are numbered, and the number seeds all their chance. Tests such as `attempt % 3`, here and in the
modules that mend a point, make the first few attempts differ in kind, which luck would not ensure.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import ceil, floor, prod
from random import Random

from derivations.checker.refuter.chance import CHANCE, DRAWS, SPACE, Cell, Outcome
from derivations.checker.refuter.evaluate import Evaluator, Point
from derivations.checker.refuter.instances import (
    holds,
)
from derivations.checker.refuter.points.arrays import DIAGONAL, PALETTES, PLAIN, Style
from derivations.checker.refuter.points.functions import (
    INTEGRABLE,
    MULTIPLES,
    Formula,
    draw_formula,
    draw_function,
    multiples,
)
from derivations.checker.refuter.points.spaces import OMEGA, STANDARD_DICE, draw_random, draw_space, tabulate
from derivations.checker.refuter.values import numbers as n
from derivations.checker.refuter.values.numbers import UnsureError, Value
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared, Function, Independent, Law, Proposition, Variable
from derivations.notation.errors import Budget

SIZES = (1, 2, 3, 3, 2, 2, 3, 1, 4, 2, 3)
LARGE = (5, 6, 8, 13, 20, 50, 101)
FIRST_LARGE = 40  # the attempt
MAX_LISTED = (3_000, 60)  # entries of an array, on most attempts and on some. A longer one has all equal
MAX_DENSE = 12  # rows and columns, past which a matrix is often diagonal, to be cheap to invert
SIZE_TRIES = 6


class Plan:
    """What every attempt needs to know of the declarations and the hypotheses.

    Every point starts from the entries of `settled`, whose names are not among those declared.
    """

    def __init__(self, declared: Declared, hypotheses: Sequence[Proposition], settled: Point) -> None:
        self.settled = settled
        variables = [each for each in declared.variables if each.name != OMEGA[0]]
        claims = [each for each in hypotheses if isinstance(each, Claim)]
        self.variables = {each.name: each for each in variables}
        self.functions = {each.name: each for each in declared.functions}
        self.random = [each for each in variables if each.kind != "constant"]
        self.independent = [each for each in hypotheses if isinstance(each, Independent)]
        laws = [each for each in hypotheses if isinstance(each, Law)]
        self.in_laws = {name for each in laws for name in each.free}
        stated = [*claims, *(each.claim for each in laws)]
        self.integrated = {name for each in stated if t.presumes(each.gap) for name in each.free}
        self.best = {name for each in laws for name in best_points(each) if name in self.variables}

        whole = (each for each in variables if each.domain.is_whole and OMEGA[0] not in each.needs)
        self.sizes = {each.name for each in whole if not each.axes}
        self.on_sizes = [each for each in claims if each.free <= self.sizes]
        self.large = [*LARGE, *landmarks(claims) * 2]

        # The names whose entries may take any value, and those that can be drawn again on their own.
        reals = [each.name for each in variables if not each.domain.integer and not each.domain.members]
        self.reals = {*reals, *map(multiples, self.functions), *[CHANCE] * bool(self.random)}
        fixed = set(in_shapes(declared))
        self.redrawable = [name for name in (*self.variables, *self.functions) if name not in fixed]

    def is_about_a_best_point(self, hypothesis: Proposition) -> bool:
        """Whether it is a law that `are_proved` sees to, and that holds such a point."""
        return isinstance(hypothesis, Law) and bool(hypothesis.variables and self.best & hypothesis.free)

    def rank(self, name: str) -> int:
        return len(self.variables[name].axes) if name in self.variables else 0


class Draw:
    """One attempt at a point. The same attempt always gives the same one. A negative one is for integrals."""

    def __init__(self, plan: Plan, attempt: int, budget: Budget) -> None:
        self.plan, self.attempt, self.budget = plan, attempt, budget
        self.random, self.palette = Random(attempt), PALETTES[attempt % len(PALETTES)]
        self.is_large = attempt >= FIRST_LARGE and attempt % 4 == 0
        self.largest_size = self.random.choice(plan.large) if self.is_large else SIZES[attempt % len(SIZES)]
        self.all_independent = attempt % 3 == 1  # of the random entries

    def point(self) -> Point:
        point = self.sizes()
        for name, variable in self.plan.variables.items():
            if OMEGA[0] not in variable.needs and (name, ()) not in point:
                point |= self.values(name, point)
        table = self.table(point)
        if self.plan.random:
            point |= table or self.space(point)
        by_chance = (name for name, each in self.plan.variables.items() if OMEGA[0] in each.needs)
        for name in (*by_chance, *self.plan.functions):
            point |= self.values(name, point)
        return point | table  # a table has its own values

    def sizes(self) -> Point:
        """The whole numbers that stand alone. They are cheap, so they are drawn until they fit."""
        for tries in range(SIZE_TRIES):
            point = dict(self.plan.settled)
            for name, variable in self.plan.variables.items():
                if name in self.plan.sizes and has_all(point, variable.needs):
                    point[name, ()] = self.size(variable, point, largest=not point and not tries)
            evaluator = Evaluator(point, self.budget)
            ready = (each for each in self.plan.on_sizes if has_all(point, each.free))
            if all(holds(evaluator, each, {}) for each in ready):
                return point
            self.largest_size += not self.is_large
        raise UnsureError

    def size(self, variable: Variable, point: Point, largest: bool) -> int:
        choices = self.choices(variable, point)
        for left, relation, right, _ in self.plan.on_sizes:  # such as N = n + m, or d ≥ 1000
            if left == variable.entry() and relation in "=>≥" and has_all(point, right.free):
                bound = n.middle(Evaluator(point, self.budget).value(right, {}))
                wanted = floor(bound) + 1 if relation == ">" else ceil(bound)
                is_far = wanted > self.largest_size + SIZE_TRIES
                if (relation == "=" or is_far) and self.allows(variable, point, wanted):
                    return wanted
        if not variable.domain.high and not variable.domain.members:
            if (largest and self.attempt < 8) or (self.is_large and self.random.random() < 0.5):
                return choices[-1]
            if self.attempt in (1, 3) and variable.domain.low:  # sizes that are all above 1 hide less
                return self.random.choice(choices[1:] or choices)
        return self.random.choice(choices)

    def allows(self, variable: Variable, point: Point, value: int) -> bool:
        evaluator = Evaluator(point | {(variable.name, ()): value}, self.budget)
        return all(holds(evaluator, each, {}) for each in variable.claims())

    def choices(self, variable: Variable, point: Point) -> Sequence[Value]:
        """What an entry may be, or nothing if it is any real number."""
        evaluator = Evaluator(point, self.budget)
        integer, low, high, members = variable.domain
        if members:
            values = (evaluator.value(member, {}) for member in members)
            return [
                n.Interval(v.ends, m) if type(v) is n.Interval else v
                for v, m in zip(values, members, strict=True)
            ]
        if not integer:
            return ()
        first = evaluator.whole(low, {}) if low else 1 - self.largest_size
        last = evaluator.whole(high, {}) if high else max(first, self.largest_size)
        if last < first:
            raise UnsureError
        return range(first, min(last, first + 10**15) + 1)

    def random_entries(self, point: Point) -> list[Cell]:
        entries = []
        for variable in self.plan.random:
            spans = [Evaluator(point, self.budget).span(*axis, {}) for axis in variable.axes[1:]]
            self.budget.spend(10 * prod(map(len, spans)))
            entries += [(variable.name, indices) for indices in product(*spans)]
        return entries

    def table(self, point: Point) -> Point:
        """On some attempts, variables in small sets take every choice of values. Others take two values."""
        if self.attempt % 3 != 2 or any(each.kind == "gaussian" for each in self.plan.random):
            return {}
        members = {each.name: self.choices(each, point) for each in self.plan.random}
        if not any(members.values()):
            return {}
        values = {name: own or self.random.choices(self.palette, k=2) for name, own in members.items()}
        return tabulate(self.random_entries(point), values, self.plan.independent)

    def space(self, point: Point) -> Point:
        entries = self.random_entries(point)
        gaussians = {each.name for each in self.plan.random if each.kind == "gaussian"}
        if gaussians and self.attempt % 2:  # only a Gaussian can equal another plus a constant
            gaussians |= {each.name for each in self.plan.random if each.name in self.plan.reals}
        standard = [*STANDARD_DICE][self.attempt // 3 % len(STANDARD_DICE)] if self.all_independent else None
        shared = self.all_independent and self.attempt % 12 < 6
        return draw_space(entries, gaussians, self.plan.independent, self.random, standard, shared)

    def values(self, name: str, point: Point, style: Style = PLAIN) -> Point:
        """New values for a variable or a function, or none if the style does not fit its shape."""
        if name in self.plan.functions:
            return self.function(self.plan.functions[name], point, style)
        variable = self.plan.variables[name]
        if variable.kind != "constant":
            return self.random_variable(variable, point, style)
        if variable.domain.high == t.OUTCOMES[1]:  # the outcome of which a law speaks
            number, draws = self.random.randint(1, point[OMEGA]), self.random.choice(DRAWS)
            return {(name, ()): Outcome(number, draws) if point[SPACE].normals else number}
        return self.array(variable, point, style)

    def function(self, function: Function, point: Point, style: Style) -> Point:
        axes = (function.inputs, function.outputs or (t.ONE, t.ONE))
        inputs, outputs = (Evaluator(point, self.budget).span(*axis, {}) for axis in axes)
        self.budget.spend(len(inputs) * len(outputs))
        return draw_function(
            function.name, inputs, outputs, self.random, self.formula(function, inputs, style)
        )

    def formula(self, function: Function, inputs: range, style: Style) -> Formula:
        if self.attempt < 0 or (function.name in self.plan.integrated and self.attempt % 4 != 3):
            return self.random.choice(INTEGRABLE), MULTIPLES
        for_a_law = function.name in self.plan.in_laws and (self.attempt % 5 != 4 or style is not PLAIN)
        return draw_formula(self.random, simple=for_a_law or len(inputs) > 8)

    def random_variable(self, variable: Variable, point: Point, style: Style) -> Point:
        palette = (
            self.palette if style is PLAIN or style.rank else style.entries(self.random, self.palette, [4])
        )
        alike = self.all_independent and (style is PLAIN or self.random.random() < 0.5)
        values = draw_random(variable.name, point, self.random, palette, self.choices(variable, point), alike)
        self.budget.spend(len(values))
        return values

    def array(self, variable: Variable, point: Point, style: Style) -> Point:
        evaluator, choices = Evaluator(point, self.budget), self.choices(variable, point)
        ends = [(evaluator.whole(low, {}), evaluator.whole(high, {})) for low, high in variable.axes]
        shape = [max(0, last - first + 1) for first, last in ends]
        if prod(shape) > MAX_LISTED[self.attempt % 2 == 0 and not self.is_large]:
            ends, shape = [], []
        if style is PLAIN and len(shape) == 2 and min(shape) > MAX_DENSE and self.attempt % 4 == 1:
            style = DIAGONAL
        if not style.fits(shape):
            return {}
        self.budget.spend(prod(shape) * (1 + 3 * style.rank))
        if choices:
            entries = self.random.choices(choices, k=prod(shape))
        else:
            entries = style.entries(self.random, self.palette, shape)
        indices = product(*(range(first, last + 1) for first, last in ends))
        return {(variable.name, at): entry for at, entry in zip(indices, entries, strict=True)}


def best_points(law: Law) -> frozenset[str]:
    """The w of a law such as f(w) ≥ f(u) for all u."""
    left, relation, right, _ = law.claim
    is_alike = law.variables and relation in "≤≥" and type(left) is type(right)
    is_swapped = is_alike and right.free - left.free == {each.name for each in law.variables}
    return left.free - right.free if is_swapped else frozenset()


def has_all(point: Point, names: Iterable[str]) -> bool:
    return all((name, ()) in point for name in names)


def landmarks(hypotheses: Sequence[Claim]) -> list[int]:
    """Sizes at and just past the larger numbers in hypotheses about sizes, such as n > 200."""
    found = set()
    for nodes in ([*t.walk(each.left), *t.walk(each.right)] for each in hypotheses):
        if all(each.integer for each in nodes if isinstance(each, t.Symbol)):
            found |= {abs(int(each.value)) for each in nodes if isinstance(each, t.Number)}
    return [size + step for size in sorted(found) if size > max(SIZES) for step in (0, 1)]


def in_shapes(declared: Declared) -> Iterator[str]:
    """The names on which the size of an array or a function depends, or the range of a whole number."""
    for variable in declared.variables:
        ends = (end for axis in variable.axes for end in axis)
        yield from variable.needs if variable.domain.integer else (name for end in ends for name in end.free)
    for function in declared.functions:
        yield from (name for end in (*function.inputs, *(function.outputs or ())) for name in end.free)
