"""Evaluation with unknowns, which gives a problem for z3.

Every value is a polynomial. What is not one, such as a root or an indicator, becomes one more unknown, with
`facts` that are true of it. Where a plain evaluation would test a condition, this one notes a `hazard`. So if
z3 finds no way for a claim to fail, there is none. A solution that it finds is only a suggestion.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from derivations.checker import solver
from derivations.checker.refuter.chance import AVERAGED, Cell, Draws
from derivations.checker.refuter.evaluate import Bound, Evaluator, Point
from derivations.checker.refuter.instances import (
    difference,
    instances,
)
from derivations.checker.refuter.values import duals
from derivations.checker.refuter.values import numbers as n
from derivations.checker.refuter.values.arithmetic import ELEMENTARY, Row
from derivations.checker.refuter.values.numbers import Interval, UnsureError, Value
from derivations.checker.refuter.values.polynomials import Monomial, Polynomial, terms_of, unknown
from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.errors import Budget

ASKING = 5_000  # steps of work for one call to z3
MAX_LENGTH = 100_000
MAX_PAIRED = 4  # values of one function that z3 is told how to compare
GRID = 10**9  # to which z3 is told of an irrational number


class Application(NamedTuple):
    """A function is y at x. It `moves` if x holds an unknown."""

    x: str
    y: str
    moves: bool


class Formulas(Evaluator):
    def __init__(self, point: Point, budget: Budget, unknowns: Iterable[Cell] = ()) -> None:
        self.names: dict[object, str] = {}
        self.facts: dict[str, str] = {}  # by the unknown that they are about
        self.hazards: list[str] = []  # each makes something undefined
        self.squares: dict[Monomial, Value] = {}  # of the unknowns that are square roots or absolute values
        self.arguments: dict[Row, dict[str, Application]] = {}  # those of each function so far
        self.pairs: list[str] = []  # how its values there compare
        super().__init__(point | {cell: self.unknown(cell) for cell in unknowns}, budget)

    def unknown(self, key: object, facts: Callable[[str], str] | None = None) -> Polynomial:
        """The same key always gives the same unknown. `facts` says what is known of it, given its name."""
        if key not in self.names:
            name = self.names[key] = f"u{len(self.names)}"
            if facts:
                self.facts[name] = facts(name)
        return unknown(self.names[key])

    def irrational(self, key: object, value: Value) -> Value:
        """An interval as an unknown that lies in it. Any other value stays as it is."""
        if type(value) is not Interval:
            return value
        below, above = n.bounds(value)
        low, high = (solver.number(Fraction(end, GRID)) for end in (floor(below * GRID), ceil(above * GRID)))
        return self.unknown(key, lambda name: f"(<= {low} {name} {high})")

    def text(self, value: Value) -> str:
        if type(value) is Interval:
            value = self.irrational(object(), value)
        if type(value) in n.EXACT:
            return solver.number(value)
        terms = sorted(terms_of(value).items())
        if any(name.startswith(AVERAGED) for monomial, _ in terms for name in monomial):
            raise UnsureError  # a mean would take the new unknown for a constant
        self.budget.spend(len(terms))
        products = (f"(* 1.0 {self.text(c)} {' '.join(names)})" for names, c in terms)
        return f"(+ 0.0 {' '.join(products)})"

    def compared(self, gap: Value, relation: str) -> str:
        if type(gap) in n.EXACT:
            return "true" if self.bracket(gap, relation) else "false"
        return f"({solver.RELATIONS[relation]} {self.text(gap)} 0.0)"

    def states(self, claim: Claim, bound: Bound) -> str:
        """That each instance of the claim is defined and true."""
        self.hazards, self.memo = [], {}  # a value that is remembered would not bring its hazards
        truths = [
            self.compared(difference(self, claim, each), claim.relation)
            for each in instances(self, claim, bound)
        ]
        return all_of([*truths, *(f"(not {hazard})" for hazard in dict.fromkeys(self.hazards))])

    def problem(self, assertions: Sequence[str]) -> str:
        self.budget.spend(ASKING)
        text = solver.problem_of(self.names.values(), [*self.facts.values(), *self.pairs, *assertions])
        if len(text) > MAX_LENGTH:
            raise UnsureError
        return text

    def pi(self) -> Value:
        return self.irrational("π", n.pi())

    def entry(self, cell: Cell) -> Value:
        value = super().entry(cell)
        return self.irrational(("enclosed", id(value)), value)

    def draws(self) -> Sequence[Draws]:
        """Each Gaussian is a new unknown, which stands for all its values."""
        outcome = object()
        return [lambda which: self.unknown((outcome, which))]

    def bracket(self, gap: Value, relation: str) -> Value:
        if type(centre := duals.limit(gap)) is not Polynomial:
            return super().bracket(gap, relation)
        if gap is not centre:
            self.hazards.append(self.compared(centre, "="))  # there may be no derivative at a corner
        test = self.compared(centre, relation)
        return self.unknown(test, lambda name: f"(= {name} (ite {test} 1.0 0.0))")

    def require(self, value: Value, relation: str, otherwise: str) -> None:
        if type(centre := duals.limit(value)) is not Polynomial:
            super().require(value, relation, otherwise)
            return
        self.hazards.append(f"(not {self.compared(centre, relation)})")
        if value is not centre:
            self.hazards.append(self.compared(centre, "="))

    def function_of(self, row: Row, x: Value) -> Value:
        if type(x) is not Polynomial:
            value = self.irrational((row.name, x), super().function_of(row, x))
            if type(x) in n.EXACT:
                self.relate(row, x, value)
            return value
        argument = self.text(x)

        def facts(name: str) -> str:
            return row.where_defined(argument, row.facts.format(x=argument, y=name))

        value = self.unknown((row.name, argument), facts)
        self.relate(row, x, value)
        if row is ELEMENTARY[t.Abs] and x.degree == 1:
            self.squares |= dict.fromkeys(value.terms, x * x)
        return value

    def relate(self, row: Row, x: Value, y: Value) -> None:
        """Tells z3 how a new value of a function compares with earlier ones, unless both are at numbers."""
        others, argument = self.arguments.setdefault(row, {}), self.text(x)
        if argument in others:
            return
        new = Application(argument, self.text(y), type(x) is Polynomial)
        paired = [old for old in others.values() if old.moves or new.moves][:MAX_PAIRED]
        pairs = (row.pairs.format(x=new.x, y=new.y, a=old.x, b=old.y) for old in paired)
        self.pairs += (row.where_defined(argument, each) for each in pairs if each != "true")
        others[argument] = new

    def reciprocal_of(self, x: Value) -> Value:
        if type(x) is not Polynomial:
            return super().reciprocal_of(x)
        text = self.text(x)
        return self.unknown(("1/", text), lambda name: f"(or (= {text} 0.0) (= (* {name} {text}) 1.0))")

    def root_of(self, x: Value, degree: int) -> Value:
        if type(x) is not Polynomial:
            return self.irrational((degree, x), super().root_of(x, degree))
        text = self.text(x)

        def facts(name: str) -> str:
            return f"(and (>= {name} 0.0) (or (< {text} 0.0) (= (* 1.0{f' {name}' * degree}) {text})))"

        value = self.unknown((degree, text), facts)
        if degree == 2:
            self.squares |= dict.fromkeys(value.terms, x)
        return value

    def square(self, value: Value) -> Value | None:
        """Its square, if it is a number or a norm times one, and is not negative."""
        terms = terms_of(value)
        if len(terms) > 1 or any(type(each) not in n.EXACT or each < 0 for each in terms.values()):
            return None
        squares = {(): 1, **self.squares}
        if terms.keys() - squares.keys():
            return None
        return sum(c * c * squares[key] for key, c in terms.items())

    def branches(self, expr: t.Cases, bound: Bound) -> Value:
        conditions = [self.part(each, bound) for each in expr.conditions]
        if not any(type(each) is Polynomial for each in conditions):
            return super().branches(expr, bound)
        total, covered = 0, 0
        for condition, branch in zip(conditions, expr.values, strict=True):
            if not n.is_zero(condition):
                applies, value = self.compared(condition, ">"), self.under(condition, branch, bound)
                clash = self.compared(duals.limit(covered * (value - total)), "≠")
                self.hazards.append(f"(and {applies} {clash})")
                total = self.kept(total + condition * (1 - covered) * value)
                covered = self.bracket(covered + condition, ">")
        self.hazards.append(self.compared(covered, "="))
        return total

    def under(self, condition: Value, expr: t.Expr, bound: Bound) -> Value:
        """The value of a branch, whose hazards count only where it applies."""
        hazards, memo, self.hazards, self.memo = self.hazards, self.memo, [], {}
        try:
            return self.part(expr, bound)
        finally:
            applies = self.compared(condition, ">")
            self.hazards, self.memo = [*hazards, *(f"(and {applies} {each})" for each in self.hazards)], memo


def all_of(parts: Iterable[str]) -> str:
    kept = [each for each in parts if each != "true"]
    return "false" if "false" in kept else f"(and true {' '.join(kept)})" if kept else "true"
