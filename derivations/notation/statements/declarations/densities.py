r"""Gives random variables a density or a mass function: `random X \sim p`, or the uniform one."""

from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain, Law, Link
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.arrays import OUTCOME
from derivations.notation.meaning.chance.averages import function_of_outcome
from derivations.notation.meaning.names.chance.weights import is_law_of
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form
from derivations.notation.statements.binders import Binder, declared_region
from derivations.notation.statements.declarations.discrete import UNIFORM, name_and_brackets
from derivations.notation.statements.declarations.distributions import bracketed
from derivations.notation.statements.declarations.variables import variables
from derivations.notation.statements.densities import Density, Support
from derivations.notation.statements.sets import ORDERS, Region, region
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import written
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, split


def with_density(theory: Theory, line: Line, names: list[Token], law: list[Token]) -> Theory | None:
    """None if the law is of another kind."""
    name, brackets = name_and_brackets(law)
    head = law[: len(law) - len(brackets)]
    if head and theory.known().is_callable(parse(head, line.place)) and not split(brackets[1:-1], "..")[1]:
        return under_a_function(theory, line.place, names, law)
    if name in UNIFORM and brackets[0].text != r"\{" and len(split(brackets[1:-1], ",")[0]) == 2:
        return uniform(theory, line, names, region(theory, brackets, line.place))
    return None


def under_a_function(theory: Theory, place: Place, names: list[Token], law: list[Token]) -> Theory:
    letters, known = tuple(parse(run, place) for run in bracketed(names)), theory.known()
    function, *arguments = s.side_by_side(parse(law, place))
    call = known(s.product([function, *(arguments or [s.Brackets(place, letters)])]))
    subjects, mass = known.each(letters), function_of_outcome(theory.context().number(call), frozenset())
    density = Density(tuple(support(theory, written(each), each.place) for each in subjects), mass)
    if not is_law_of(known, call, subjects) or len(density.names) < len(subjects):
        raise NotationError(r"write one joint distribution, as in `(x, y) \sim p(x, y)`", place)
    if not density.settles(mass):
        raise NotationError("a conditional distribution is out of the checker's reach", place)
    if written(function)[0].isupper() and not any(each.is_whole for each in density.variables):
        # As in X ~ F, a capital is often the chance that X is no greater.
        known.trace.doubt(Form.LAW_OF_A_VARIABLE, place, r"random X \sim p", "define p(x) := F'(x)")
    label = s.Drawn(place, subjects, written(call))
    for name in sorted(density.names):
        theory = theory.naming(name, replace(theory.context().value(name), drawn=label))
    theory = theory.assuming([Link(each, place) for each in is_a_law(theory, density, place)])
    return replace(theory, densities=(*theory.densities, density))


def is_a_law(theory: Theory, density: Density, place: Place) -> list[Claim | Law]:
    """That it is nowhere negative, and adds up to 1."""
    over, values = Binder(theory), {}
    for name in sorted(density.names):
        value, letter = theory.context().value(name), t.fresh(name.lower())
        domain = Domain(True, *value.span) if value.span else Domain()
        over = over.over(letter, Region(domain, value.array.axes, value.bounds), place)
        point = over.points[letter].entry
        values[name] = t.Lambda((t.fresh(""), *point.names), point.body)
    mass = t.substitute(density.mass(t.ONE), values)
    return [over.around(Claim(mass, "≥")), Claim(density.mean(t.ONE), "=", t.ONE)]


def uniform(theory: Theory, line: Line, names: list[Token], where: Region) -> Theory:
    if len(where.bounds) != 2:
        raise NotationError("a uniform law has two finite ends", line.place)
    (_, low), (_, high) = where.bounds
    if (low + high).free and t.is_integer(low + high):
        theory.known().trace.doubt(Form.WHOLE, line.place, "Uniform(1..n)", r"let b \in \mathbb{R}")
    theory = theory.assuming([Link(Claim(low, "<", high), line.place)])
    theory = variables(theory, line, names, where, "random")
    mass = function_of_outcome(t.ONE / (high - low), frozenset())
    declared = (written(theory.resolved(run, line.place)) for run in split(names, ",")[0])
    densities = (Density((support(theory, name, line.place),), mass) for name in declared)
    return replace(theory, densities=(*theory.densities, *densities))


def support(theory: Theory, name: str, place: Place) -> Support:
    value, kinds = theory.scope.get(name), {each.name: each.kind for each in theory.declared.variables}
    if not isinstance(value, Value) or kinds.get(name) != "random" or value.is_event:
        raise NotationError(rf"declare its set first, as in `random {name} \in \mathbb{{R}}`", place)
    if value.drawn or any(name in each.names for each in theory.densities):
        raise NotationError("name each random variable's distribution once, after its set", place)
    where, layout = declared_region(theory, name), value.array.layout
    ends = {sign in "<≤": end for sign, end in where.bounds if sign in ORDERS}
    low, high = value.span or (ends.get(False), ends.get(True))
    is_real = where.domain == Domain() and len(ends) == len(where.bounds)
    is_shaped = not layout or (layout == "r" and not (low or high or value.indices.total))
    is_fixed = all(OUTCOME.name not in end.free for end in (low, high) if end)
    if not ((is_real or value.span) and is_shaped and is_fixed):
        raise NotationError("a law is over a fixed range or interval, or all the columns of one size", place)
    return Support(name, bool(value.span), low, high, sum(value.array.axes, ()))
