r"""`\arg\min` and `\arg\max`, unfolded to claims about every point of a set. The kernel knows neither."""

from itertools import pairwise
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.names.lookup import CONSTANTS
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form
from derivations.notation.statements.binders import Binder
from derivations.notation.statements.ranging import ranging
from derivations.notation.statements.relations import compared, for_all, is_defined
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import check_takeover
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor, texts
from derivations.notation.syntax.names import name as name_at
from derivations.notation.syntax.names import starts_name
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.braces import as_printed
from derivations.notation.text.tokens import Token, latex, split

EXTREMES = {r"\min": "≤", r"\inf": "≤", r"\max": "≥", r"\sup": "≥"}  # how each relates to any other value
BOUNDED = frozenset(("p", "q", r"\pi", r"\sigma"))  # letters for a chance or a spread
Point = list[Array]  # a value for each name that the optimum is over


class Optimum(NamedTuple):
    """The points of a set at which the objective is best. `is_best` relates its value to any other."""

    over: Binder
    objective: t.Expr
    is_best: str
    text: str
    syntax: s.Node

    @property
    def point(self) -> Point:
        return [*self.over.points.values()]

    def at(self, point: Point) -> dict[str, t.Expr]:
        return {min(own.entry.free): given.entry for own, given in zip(self.point, point, strict=True)}

    def value_at(self, point: Point) -> t.Expr:
        return t.substitute(self.objective, self.at(point))

    def around(self, number: t.Expr, step: t.Expr) -> list[t.Expr]:
        """The objective of one number: a step below it, at it, and a step above."""
        return [self.value_at([arrays.scalar(each)]) for each in (number - step, number, number + step)]

    def holds(self, point: Point) -> list[Claim]:
        """That the set holds the point."""
        claims = [*self.over.given]
        for (name, own), given in zip(self.over.points.items(), point, strict=True):
            if name in self.over.ranges:
                if not t.is_integer(given.entry):
                    raise ShapeError("this is not a whole number, as the points of that set are")
                _, low, high = self.over.ranges[name]
                claims[:0] = Claim(own.scalar, "≥", low), Claim(own.scalar, "≤", high)
        return [claim.substitute(self.at(point)) for claim in claims]

    def best_at(self, point: Point) -> Claim | Law:
        return self.over.around(Claim(self.value_at(point), self.is_best, self.objective))

    def only_at(self, point: Point) -> list[Claim | Law]:
        """No other point is as good."""
        as_good = Claim(self.objective, self.is_best, self.value_at(point))
        same = (compared(own, given, "=") for own, given in zip(self.point, point, strict=True))
        return [self.over.around(for_all(each, given=[as_good])) for each in same]


def is_optimum(tokens: list[Token]) -> bool:
    return any(token.text in v.OPTIMA for token in as_printed(tokens)[:1])


def is_over_several(theory: Theory, tokens: list[Token]) -> bool:
    return is_optimum(tokens) and len(optimum(theory, tokens, Trace()).point) > 1


def unabbreviated(theory: Theory, tokens: list[Token]) -> list[Token]:
    """The extreme that a side stands for, if it is the head of one."""
    if not (found := theory.extremes.get(tuple(texts(tokens)))):
        return tokens
    taken_since = (CONSTANTS.keys() & theory.scope.keys()) - found.declared
    if theory.can_read(tokens) or taken_since.intersection(texts(found.tokens)):
        raise NotationError("a name in this definition has since been declared: rename it", tokens[0].place)
    return found.tokens


def is_extreme(theory: Theory, tokens: list[Token]) -> bool:
    r"""Whether a side starts with a `\min` or a `\max` over real numbers, and not over an index."""
    tokens = unabbreviated(theory, tokens)
    cursor = Cursor(as_printed(tokens), tokens[0].place) if tokens else None
    if not cursor or cursor.take().text not in EXTREMES or not cursor.at("_"):
        return False
    script = cursor.scripts()[0]
    has_reals = any(pair in ((r"\in", r"\mathbb{R}"), (r"\in", "(")) for pair in pairwise(texts(script)))
    is_closed = texts(script[1:3]) == [r"\in", "["] and "," in texts(script)
    has_reals |= is_closed and script[0].text not in v.COUNTERS
    first = next((at for at, token in enumerate(script) if starts_name(token)), None)
    name = (
        name_at(Cursor(script[first:], script[0].place), lambda run: parse(run, run[0].place))
        if first is not None
        else None
    )
    found = theory.known().readings(name) if isinstance(name, s.Name) else []
    are_letters = all(len(run) == 1 for run in split(script, ",")[0])
    if are_letters and not found and script[0].text not in v.COUNTERS:
        return not theory.can_read(tokens)  # as it can if the new letter is a subscript
    value = theory.known().value(found[0].name) if found else None
    return has_reals or bool(value and value.symbol and not found[0].rest.below and not value.span)


def optimum(theory: Theory, tokens: list[Token], trace: Trace) -> Optimum:
    """It takes the whole of its side. Each reading gives its variable a new name."""
    cursor = Cursor(as_printed(tokens), tokens[0].place)
    command, (below, above) = cursor.take(), cursor.scripts()
    sign, place = command.shown, command.place
    if above or not below:
        cursor.fail(rf"write its variable below, as in `{sign}_{{u \in \mathbb{{R}}^d}}`", place)
    body = parse(theory.shortened(cursor.tokens[cursor.position : -1]), place)
    over = ranging(theory, below, body, trace)
    if not over.points:
        raise NotationError(f"`{sign}` is over a name: write it first", place)
    syntax = over.theory.known(trace)(body)
    check_takeover(theory, over.points, trace.names, place)
    objective = over.theory.context(trace).number(syntax)
    if not split(below, *v.VERBS)[1]:  # it may be meant only where the objective has a value
        trace.doubt(
            Form.OPTIMUM,
            place,
            rf"{sign}_{{u \in \mathbb{{R}}}}",
            rf"{sign}_{{u \ne 0}}",
            is_about_a_gap=True,
        )
        may_be_bounded = "max" in command.text or not BOUNDED.isdisjoint(over.points)  # as a likelihood's is
        if may_be_bounded and over.variables and not over.theory.freed:
            trace.doubt(Form.OPTIMUM, place, rf"{sign}_{{u \in \mathbb{{R}}}}", rf"{sign}_{{u \in [0, 1]}}")
    for name, point in over.points.items():
        if not split(below, r"\in")[1] and point.entry.free.isdisjoint(objective.free):
            raise NotationError(f"the objective does not hold `{name}`: write its variable first", place)
    return Optimum(
        over,
        objective,
        EXTREMES[command.text.replace("arg", "")],
        f"{sign}_{{{latex(below)}}} ({plain(syntax)})",
        syntax,
    )


def is_among(point: Point, best: Optimum) -> list[Claim | Law]:
    point = fitted(point, best)
    return [*best.holds(point), best.best_at(point)]


def is_the_only(point: Point, best: Optimum) -> list[Claim | Law]:
    return [*is_among(point, best), *best.only_at(fitted(point, best))]


def fitted(point: Point, best: Optimum) -> Point:
    if len(point) != len(best.point):
        raise ShapeError(f"expected a value for each of {', '.join(best.over.points)}")
    return [arrays.alike(pair, "compare")[0] for pair in zip(point, best.point, strict=True)]


def is_within(first: Optimum, rival: Optimum, second: Optimum) -> list[Claim | Law]:
    """Each best point of the first is one of the second. `rival` is the first, with a new variable."""
    names = [[*each.over.points] for each in (first, second)]
    if names[0] != names[1] and len(names[0]) > 1 and {*names[0]} & {*names[1]}:
        raise ShapeError("write the names below each in one order")
    point = fitted(first.point, second)
    is_best = [rival.best_at(point)]
    return [
        first.over.around(is_defined(Claim(first.objective, "="))),
        *(first.over.around(for_all(each, given=is_best)) for each in is_among(point, second)),
    ]
