r"""Functions as parameters and as arguments, as in `R(f)` and `\mathrm{KL}(p \Vert q)`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.known import Known, core, hiding, reached_by
from derivations.notation.meaning.scope import Formula
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import listed, written


def arity(known: Known, parameter: str, body: s.Node) -> int:
    """How many arguments the body gives a parameter that is a function, or else 0."""
    if known.value(parameter):
        return 0
    for name, arguments in calls_in(body):
        is_no_product = all(isinstance(each, s.Name) for each in arguments)
        if name.rstrip("'") == parameter and (known.heads(parameter) or is_no_product):
            return len(arguments)
        if isinstance(callee := known.function(name), Formula):  # it may be passed on
            for own, argument in zip(callee.parameters, arguments, strict=False):
                if own in callee.arities and argument == s.Name(argument.place, parameter):
                    return callee.arities[own]
    return 0


def calls_in(syntax: s.Node) -> Iterator[tuple[str, tuple[s.Node, ...]]]:
    """Each letter that has brackets straight after it, and what they hold."""
    for product in (each for each in s.walk(syntax) if isinstance(each, s.Factors)):
        for (head, following), sign in zip(pairwise(product.factors), product.signs[1:], strict=True):
            match head.function if isinstance(head, s.Gradient) else head, sign, core(following):
                case s.Name(_, letter), "", s.Brackets(_, arguments, is_tight=True):
                    yield letter, arguments


def passed(known: Known, function: s.Node, count: int) -> s.Passed:
    """An argument that is a function, as its value at so many parameters."""
    match s.side_by_side(function):
        case (name, s.Brackets(_, parts) as brackets) if known.is_callable(name) and len(parts) >= count:
            if min((*brackets.bars, *brackets.breaks, len(parts))) > count:  # it may be a joint density
                rewritings = f"define g({listed(parts[:count])}) := ...", f"define g({listed(parts)}) := ..."
                known.trace.doubt(Form.DENSITY, function.place, *rewritings)
            return with_its_point(known, function, parts[:count])
    place, names = function.place, tuple(f"u#{number}" for number in range(count))
    point = s.Brackets(place, tuple(s.Name(place, name) for name in names), is_tight=True)
    inner = replace(known, local={**known.local, **dict.fromkeys(names, False)})
    if not known.is_callable(function):
        raise NotationError("expected the name of a function here", place)
    return s.Passed(place, written(function), names, inner(s.product([function, point])))


def with_its_point(known: Known, value: s.Node, point: tuple[s.Node, ...]) -> s.Passed:
    r"""In `\mathrm{KL}(q(z) \Vert p(z \mid x))`, each argument is a function of z."""
    names = tuple(each.letter for each in point if isinstance(each, s.Name) and not any(s.parts(each)))
    if len(names) < len(point):
        raise NotationError("expected the name of a function here", value.place)
    body = replace(known, local={**known.local, **dict.fromkeys(names, False)})(value)
    if hidden := sorted(reached_by(known.scope, body).intersection(names)):
        raise hiding(hidden[0], value.place)
    return s.Passed(value.place, written(body), names, body)


def check_one_point(known: Known, arguments: tuple[s.Node, ...]) -> None:
    r"""In `\mathrm{KL}(q(z) \Vert p(x, z))`, the second is no function of x, though x comes first."""
    functions = [each for each in arguments if isinstance(each, s.Passed)]
    points = {name for each in functions for name in point_of(known, each)}
    for each in functions:
        if fixed := sorted(points & s.variables_in(each.body) - {*each.parameters}):
            of_first, of_other = (f"define g({name}) := ..." for name in (each.parameters[0], fixed[0]))
            raise TwoReadingsError(Form.DENSITY, each.place, of_first, of_other)


def point_of(known: Known, function: s.Passed) -> tuple[str, ...]:
    """The letters at which it is written, or for a bare name those of its head."""
    if isinstance(formula := known.function(function.text), Formula):
        return tuple(map(written, formula.arguments[: len(function.parameters)]))
    return function.parameters
