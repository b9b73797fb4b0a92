r"""What a `for`, or the script of an `\arg\min`, ranges over: indices, real variables and conditions."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain, Law, Range, Variable
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.names.known import hiding, spellings
from derivations.notation.meaning.names.words import as_introduced
from derivations.notation.meaning.scope import Bound, Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.relations import for_all, related
from derivations.notation.statements.sets import Region, region
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import check_commas
from derivations.notation.syntax.parser import parse
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, split

REVERSED = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
FORM = r"write the ranges as `for i \in 1..n, j \in 1..d`, or `for u \in \mathbb{R}^d, t \in [0, 1]`"


@dataclass(frozen=True)
class Binder:
    """`theory` has the new names in scope, and `points` says what each stands for."""

    theory: Theory
    points: dict[str, Array] = field(default_factory=dict)
    ranges: dict[str, Range] = field(default_factory=dict)
    variables: tuple[Variable, ...] = ()
    given: tuple[Claim, ...] = ()

    def around(self, proposition: Claim | Law) -> Claim | Law:
        return for_all(proposition, [*self.ranges.values()], self.variables, self.given)

    def over_its_own_set(self, name: str, place: Place) -> "Binder":
        """With no set beside it, a name runs over that of its declaration, if nothing has narrowed that."""
        theory, where = self.theory, declared_region(self.theory, name)
        best = {link.place for link in theory.best_points}  # to be the best point narrows nothing
        hypotheses = (link.claim for link in theory.hypotheses if link.place not in best)
        declared = where.bounding(arrays.variable(name, where.layout, where.axes))
        is_narrowed = sum(name in each.free for each in hypotheses) > len(declared)
        if is_narrowed or all(each.name != name for each in theory.declared.variables):
            raise TwoReadingsError(Form.OPTIMUM, place, rf"{name} \in \mathbb{{R}}^d", f"{name} > 0")
        axes = (axis for each in theory.scope.values() if isinstance(each, Value) for axis in each.array.axes)
        is_a_size = any(name in (low + high).free for low, high in axes) or any(
            name in each.needs for each in theory.declared.variables
        )
        return self.over(name, where, place, may_hide=not is_a_size)

    def over(self, name: str, where: Region, place: Place, may_hide: bool = False) -> "Binder":
        domain = where.domain
        if domain.integer and (where.axes or not domain.low or not domain.high):
            raise NotationError("a whole number here needs a range, such as `1..n`: or declare it", place)
        if domain.low and domain.high:
            index = Range(t.fresh(name), domain.low, domain.high)
            point = arrays.scalar(index.index)
            theory = self.taking(name, Value(point), place, may_hide)
            given = (*self.given, *where.bounding(point))
            points, ranges = self.points | {name: point}, self.ranges | {name: index}
            return Binder(theory, points, ranges, self.variables, given)
        variable = Variable(t.fresh(name), where.layout, where.axes)
        point = arrays.variable(variable.name, variable.layout, variable.axes)
        listed = (
            each.substitute({variable.name: point.entry})
            for each in replace(variable, domain=domain).claims()
        )
        given = (*self.given, *listed, *where.bounding(point))
        theory = self.taking(name, Value(point, variable.name), place, may_hide)
        return Binder(theory, self.points | {name: point}, self.ranges, (*self.variables, variable), given)

    def taking(self, name: str, value: Value, place: Place, may_hide: bool) -> Theory:
        """A real variable may take over its declared namesake, in the definitions that hold it too."""
        hidden = self.theory.scope.get(name)
        if not hidden:
            return self.theory.naming(name, value)
        if isinstance(hidden, Value) and hidden not in self.theory.freed:
            are_real = hidden.symbol == name and value.symbol
            if (are_real or may_hide) and str(hidden.array) == str(value.array):
                return replace(self.theory, freed={**self.theory.freed, hidden: value.in_place_of(hidden)})
        raise hiding(name, place)

    def where(self, tokens: list[Token], place: Place) -> "Binder":
        sides, signs = split(tokens, *v.RELATIONS, *v.DEFINITENESS)
        values = [self.theory.array(side, place) for side in sides]
        try:
            links = zip(values, signs, values[1:], strict=False)
            given = [claim for left, sign, right in links for claim in related(left, sign.text, right)]
        except ShapeError as error:
            raise NotationError(str(error), signs[0].place) from None
        bound = frozenset().union(*(point.entry.free for point in self.points.values()))
        if any(claim.free.isdisjoint(bound) for claim in given):
            raise NotationError(
                "a condition here must be about a new name: `assume` any other", signs[0].place
            )
        return replace(self, given=(*self.given, *given))


def binder(theory: Theory, tokens: list[Token], place: Place) -> Binder:
    check_commas(tokens)
    found, waiting = Binder(theory), list[list[Token]]()
    for run in split(tokens, ",", ":", r"\mid", v.AND)[0] if tokens else []:
        sides, marks = split(run, *v.VERBS)
        if not marks:
            waiting.append(run)
        elif [mark.text for mark in marks] == [r"\in"]:
            where = region(found.theory, sides[1], marks[0].place)
            for each in (*waiting, sides[0]):
                found = found.over(new_name(each, place), where, each[0].place)
            waiting = []
        elif waiting or any(mark.text == r"\in" for mark in marks):
            break
        else:
            found = introducing(found, sides, marks).where(run, place)
    else:
        for name in (new_name(each, place) for each in waiting):
            if name not in theory.scope:
                raise NotationError(f"`{name}` has no set: {FORM}", tokens[0].place)
            found = found.over_its_own_set(name, tokens[0].place)
        return found
    raise NotationError(FORM, tokens[0].place)


def introducing(found: Binder, sides: list[list[Token]], signs: list[Token]) -> Binder:
    """A first condition such as `u > 0` brings in its name, as a real number or in its declared shape."""
    names = [side for side in sides if side and isinstance(parse(side, side[0].place), s.Name)]
    if found.points or not names:
        return found
    unknown = [side for side in names if new_name(side, side[0].place) not in found.theory.scope]
    side = (unknown or [each for each in sides[1:-1] if each in names] or names)[0]
    name, place = new_name(side, side[0].place), side[0].place
    if not unknown and len(sides) == 2 and names[1:] and name in ("a", "b", "c"):  # as in a ≤ x
        rewritings = (rf"{new_name(each, place)} \in \mathbb{{R}} : ..." for each in names)
        raise TwoReadingsError(Form.OPTIMUM, place, *rewritings)
    if unknown and name in v.COUNTERS:
        raise TwoReadingsError(Form.WHOLE, place, rf"{name} \in 1..n", rf"{name} \in \mathbb{{R}} : ...")
    declared = declared_region(found.theory, name)
    repeated = {*bounds_on(found.theory, sides.index(side), sides, signs)} if declared.bounds else set()
    if declared.domain != Domain() or not repeated.issuperset(declared.bounds):
        raise TwoReadingsError(Form.OPTIMUM, place, rf"{name} \in \mathbb{{R}} : ...", rf"{name} \in [0, 1]")
    return found.over(name, Region(Domain(), declared.axes), place)


def bounds_on(theory: Theory, at: int, sides: list[list[Token]], signs: list[Token]) -> Iterator[Bound]:
    """What its neighbours in a chain say of one side."""
    if at > 0:
        yield REVERSED.get(signs[at - 1].text, ""), theory.array(sides[at - 1], signs[0].place).entry.body
    if at < len(signs):
        yield signs[at].text, theory.array(sides[at + 1], signs[0].place).entry.body


def declared_region(theory: Theory, name: str) -> Region:
    variable = next((each for each in theory.declared.variables if each.name == name), Variable(name))
    value = theory.scope.get(name)
    return Region(variable.domain, variable.axes, value.bounds if isinstance(value, Value) else ())


def new_name(tokens: list[Token], place: Place) -> str:
    syntax = as_introduced(parse(tokens, place))
    is_several = isinstance(syntax, s.Name) and syntax.letter.startswith(r"\mathrm") and not tokens[0].words
    if (
        not isinstance(syntax, s.Name)
        or is_several
        or any(isinstance(each, s.Name) for each in [*s.walk(syntax)][1:])
    ):
        raise NotationError("an index is one letter", syntax.place)
    return next(spellings(syntax)).name


def indexed(theory: Theory, tokens: list[Token], place: Place) -> Binder:
    """The `for` of a declaration or a definition, which has indices only."""
    found = binder(theory, tokens, place)
    if found.variables or found.given:
        raise NotationError(r"write the ranges as `for i \in 1..n, j \in 1..d`", tokens[0].place)
    return found
