r"""`\arg\min` and `\arg\max`, unfolded to claims about every point of a set. The kernel knows neither."""

from contextlib import suppress
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain, Law
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form
from derivations.notation.statements.binders import Binder, binder, new_name
from derivations.notation.statements.relations import compared, for_all, is_defined
from derivations.notation.statements.sets import Region
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import check_takeover
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.braces import as_printed
from derivations.notation.text.tokens import Token, latex, split


class Optimum(NamedTuple):
    """The points of a set at which the objective is best. `is_best` relates its value to any other."""

    over: Binder
    objective: t.Expr
    is_best: str
    text: str

    @property
    def point(self) -> Array:
        return next(iter(self.over.points.values()))

    def at(self, point: Array) -> dict[str, t.Expr]:
        (name,) = self.point.entry.free
        return {name: point.entry}

    def holds(self, point: Array) -> list[Claim]:
        """That the set holds the point."""
        ranges = self.over.ranges.values()
        if ranges and not t.is_integer(point.entry):
            raise ShapeError("this is not a whole number, as the points of that set are")
        ends = [Claim(point.scalar, *end) for _, low, high in ranges for end in (("≥", low), ("≤", high))]
        return [*ends, *(claim.substitute(self.at(point)) for claim in self.over.given)]

    def best_at(self, point: Array) -> Claim | Law:
        return self.over.around(
            Claim(t.substitute(self.objective, self.at(point)), self.is_best, self.objective)
        )

    def only_at(self, point: Array) -> Claim | Law:
        """No other point is as good."""
        as_good = Claim(self.objective, self.is_best, t.substitute(self.objective, self.at(point)))
        return self.over.around(for_all(compared(self.point, point, "="), given=[as_good]))


def is_optimum(tokens: list[Token]) -> bool:
    return any(token.text in v.OPTIMA for token in as_printed(tokens)[:1])


def optimum(theory: Theory, tokens: list[Token], trace: Trace) -> Optimum:
    """It takes the whole of its side. Each reading gives its variable a new name."""
    cursor = Cursor(as_printed(tokens), tokens[0].place)
    command, (below, above) = cursor.take(), cursor.scripts()
    sign, place = command.shown, command.place
    if above or not below:
        cursor.fail(rf"write its variable below, as in `{sign}_{{u \in \mathbb{{R}}^d}}`", place)
    body = parse(cursor.tokens[cursor.position : -1], place)
    has_set = split(below, *v.VERBS, ",")[1]
    over = binder(theory, below, place) if has_set else implied(theory, new_name(below, place), body, trace)
    if len(over.points) != 1:
        raise NotationError(f"`{sign}` is over one name: stack several in a column", place)
    syntax = over.theory.known(trace)(body)
    check_takeover(theory, over.points, trace.names, place)
    objective = over.theory.context(trace).number(syntax)
    ((name, point),) = over.points.items()
    if not split(below, r"\in")[1] and point.entry.free.isdisjoint(objective.free):
        raise NotationError(f"the objective does not hold `{name}`: write its variable first", place)
    is_best = "≤" if command.text == r"\argmin" else "≥"
    return Optimum(over, objective, is_best, f"{sign}_{{{latex(below)}}} ({plain(syntax)})")


def implied(theory: Theory, name: str, body: s.Node, trace: Trace) -> Binder:
    """With no set, an index runs over what it subscripts, and a variable over its declared set."""
    place = body.place
    if name not in theory.scope:
        extreme = theory.known()(s.Big(place, "max", (name,), None, None, None, s.Brackets(place, (body,))))
        with suppress(NotationError):  # it subscripts nothing, so it needs a set
            low, high = theory.context(trace).number(extreme).parts[:2]
            return Binder(theory).over(name, Region(Domain(True, low, high)), place)
    trace.note(Form.OPTIMUM, f"{name} runs over the set in which it was declared")
    return Binder(theory).over_its_own_set(name, place)


def is_among(point: Array, best: Optimum) -> list[Claim | Law]:
    point = fitted(point, best)
    return [*best.holds(point), best.best_at(point)]


def is_the_only(point: Array, best: Optimum) -> list[Claim | Law]:
    return [*is_among(point, best), best.only_at(fitted(point, best))]


def fitted(point: Array, best: Optimum) -> Array:
    return arrays.alike([point, best.point], "compare")[0]


def is_within(first: Optimum, rival: Optimum, second: Optimum) -> list[Claim | Law]:
    """Each best point of the first is one of the second. `rival` is the first, with a new variable."""
    point = fitted(first.point, second)
    is_best = [rival.best_at(point)]
    return [
        first.over.around(is_defined(Claim(first.objective, "="))),
        *(first.over.around(for_all(each, given=is_best)) for each in is_among(point, second)),
    ]
