r"""Resolves the script of a mean under a defined law, such as `\mathbb{E}_{z \sim q}[f(z)]`."""

from dataclasses import replace

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.indices import integrals
from derivations.notation.meaning.names.known import Known
from derivations.notation.meaning.scope import Formula
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import listed, written


def weights(known: Known, mean: s.Name) -> tuple[s.Drawn, Known] | None:
    r"""The script `z \sim q`, `z \sim p(z \mid x)`, `q(z)` or `q` of a function q, and the names under it."""
    match mean.below:
        case (s.Drawn(place, names, _, mass),) if mass:
            law, *arguments = s.side_by_side(mass)
        case (s.Factors(place, (law, s.Brackets(_, parts) as brackets)),):
            names, arguments = parts[:1], [brackets]
        case (s.Name(place, letter) as law,) if isinstance(formula := known.function(letter), Formula):
            names, arguments = (s.Name(place, formula.parameters[-1]),), []
        case _:
            return None
    if not known.is_callable(law):
        return None
    if any(isinstance(each, s.Condition) for argument in arguments for each in s.walk(argument)):
        raise NotationError("give the law its arguments by their values, with no `=`", place)
    call = s.product([law, *(arguments or [s.Brackets(place, names)])])
    if (first := known.value(written(names[0]))) and first.drawn:
        return s.Drawn(place, known.each(names), written(known(call))), known
    regions = tuple(over_its_set(known, each) for each in names if is_continuous(known, each))
    if 0 < len(regions) < len(names):
        raise NotationError("a law of both whole and real numbers is out of the checker's reach", place)
    known = replace(known, local={**known.local, **{each.variable: False for each in regions}})
    new = [each.letter for each in names if isinstance(each, s.Name) and not known.readings(each)]
    known = replace(known, local={**known.local, **dict.fromkeys(new, True)})
    variables, mass = known.each(names), known(call)
    if not is_law_of(known, mass, variables):
        raise NotationError(f"this is not a law of `{listed(names)}` alone: name all that it draws", place)
    for each in variables:
        check_drawn(known, each)
    return s.Drawn(place, variables, written(mass), mass, regions=regions), known


def is_continuous(known: Known, name: s.Node) -> bool:
    value = known.value(written(name))
    return bool(value and integrals.is_real(value) and not value.array.is_random)


def over_its_set(known: Known, name: s.Node) -> s.Integral:
    letter = written(name)
    return integrals.integral(known, s.Integral(name.place, letter, s.Number(name.place, "1"), over=letter))


def is_law_of(known: Known, mass: s.Node, variables: tuple[s.Node, ...]) -> bool:
    """They come first, and any other argument before the bar is a real parameter, and not one more draw."""
    arguments = known.before_the_bar(mass) if isinstance(mass, s.Call) else ()
    firsts, others = arguments[: len(variables)], arguments[len(variables) :]
    are_first = [*map(s.whole, firsts)] == [*map(s.whole, variables)]
    is_at_them = all(first in (each, s.whole(each)) for first, each in zip(firsts, variables, strict=False))
    values = (known.value(name) for each in others for name in s.variables_in(s.whole(each)))
    return are_first and is_at_them and not any(value and value.span for value in values)


def check_drawn(known: Known, variable: s.Node) -> None:
    whole = s.whole(variable)
    if not isinstance(whole, s.Variable):
        raise NotationError("the script of a mean names variables", variable.place)
    value = known.value(whole.name)
    if value and not value.span:
        raise NotationError(
            rf"to take a mean under a density, write `let {whole.name} \in \mathbb{{R}}`", whole.place
        )
    if value and value.array.is_random:
        raise NotationError(f"this gives `{whole.name}` its law: declare it with `let`", whole.place)
