"""The meaning of expectations, variances and probabilities. Each is a mean over the outcomes."""

from collections.abc import Iterable
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning.arrays import OUTCOME, Array, ShapeError, scalar, unguarded
from derivations.notation.meaning.chance.averages import Average, covers, random_entries, random_names
from derivations.notation.meaning.conditions import truth
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.names.known import check_hidden, reached_by
from derivations.notation.meaning.scope import Given, Held, Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written

STATISTICS = ("E", "Pr", "Var", "Cov")


def statistic(context: Context, syntax: s.Function) -> Array:
    script = syntax.over
    if script and script.mass and len(syntax.arguments) == 1 and not syntax.given + syntax.parameters:
        return weighted_mean(context, script, script.mass, *syntax.arguments)
    if not script:
        check_not_hidden(context, syntax)
    operands = [
        scalar(truth(context, each)) if syntax.name == "Pr" else context.array(each)
        for each in syntax.arguments
    ]
    average = conditioned(context, syntax, random_in(operands))
    if script:
        average = average._replace(held=left_out(context, script, operands, average))
    check_something_is_random(context)
    match syntax.name, operands:
        case "E" | "Pr", [operand]:
            return average.mean(operand)
        case ("Var" | "Cov", [_]) | ("Cov", [_, _]):
            return average.covariance(operands[0], operands[-1])
    raise ShapeError(f"{len(operands)} is not the number of arguments that this function takes")


def check_not_hidden(context: Context, syntax: s.Function) -> None:
    r"""In `\int (x - \mathbb{E}[x])^2 p(x) dx`, the x of the mean is still the random one."""
    for name in sorted(s.variables_in(syntax) | reached_by(context.scope, syntax)):
        value = context.scope.get(name)
        if isinstance(value, Value) and context.freed.get(value, value).hides_chance:
            raise TwoReadingsError(
                Form.RANDOM_ARGUMENT, syntax.place, rf"define \mu := {written(syntax)}", f"{name}'"
            )


def weighted_mean(context: Context, script: s.Drawn, mass: s.Node, operand: s.Node) -> Array:
    """A sum or an integral, which is defined only where no mass is negative, and they add up to 1."""
    variables = script.variables
    place, indices = mass.place, tuple(written(s.whole(each)) for each in variables)
    if len({*indices}) < len(indices):
        raise NotationError("give each variable in this script a letter of its own", place)
    for inner in (each for each in s.walk(operand) if isinstance(each, s.Function) and not each.over):
        if inner.name in STATISTICS and not s.variables_in(inner).isdisjoint(indices):
            rewritings = rf"\mathbb{{E}}_{{{indices[0]} \sim ...}}", written(inner)
            raise TwoReadingsError(Form.RANDOM_ARGUMENT, inner.place, *rewritings)

    def by_letter(syntax: s.Node) -> s.Node:  # a member such as z_n lends the sum its letter
        return s.whole(syntax) if syntax in variables else s.rebuilt(syntax, by_letter)

    def total(term: s.Node) -> s.Node:
        big = s.Big(place, "sum", indices, None, None, None, by_letter(term))
        check_hidden(context.scope, big)
        for region in script.regions:
            term = replace(region, body=term)
        return term if script.regions else big

    context.trace.note(Form.IMPLIED_RANGE, f"the mean needs {written(mass)} to be a distribution")
    if s.variables_in(operand) and s.variables_in(operand).isdisjoint(indices):
        doubt_constant(context, mass, operand, indices[0])
    is_a_law = s.Relation(place, (total(mass), s.Number(place, "1"), total(s.Bars(place, mass))), ("=", "="))
    guard = context.number(s.Cases(place, (s.Number(place, "0"),), (is_a_law,)))
    return context.array(total(s.product([mass, operand]))).map(lambda entry: entry + guard)


def doubt_constant(context: Context, mass: s.Node, operand: s.Node, drawn: str) -> None:
    r"""What lacks the variable is a constant. But nobody means one by `\mathbb{E}_q[\log q(y)]`."""
    laws, called = (
        {each.name for each in s.walk(part) if isinstance(each, s.Call)} for part in (mass, operand)
    )
    values = (context.scope.get(name) for name in s.variables_in(operand))
    rewritings = rf"\mathbb{{E}}_{{{drawn} \sim ...}}[f({drawn})]", written(operand)
    if laws & called or any(isinstance(each, Value) and each.array.is_random for each in values):
        raise TwoReadingsError(Form.RANDOM_ARGUMENT, operand.place, *rewritings)
    context.trace.doubt(Form.RANDOM_ARGUMENT, operand.place, *rewritings)


def conditioned(context: Context, syntax: s.Function, random: frozenset[str]) -> Average:
    """What follows the bar is an event, a random variable, or a constant with which the law was stated."""
    events, variables = [], []
    for each in (*syntax.given, *(syntax.over.given if syntax.over else ()), *syntax.parameters):
        is_event = isinstance(s.bare(each), s.Condition)
        array = scalar(truth(context, s.bare(each))) if is_event else context.family(each)
        if each in syntax.parameters and (is_event or array.is_random):
            raise NotationError(
                r"what a mean is given follows a bar, as in `\mathbb{E}[Y \mid X]`", each.place
            )
        if is_event and not array.is_random:
            raise NotationError(
                "nothing in this event is random: `assume` it, or put its value in", each.place
            )
        if is_event and fixes_a_real(array.scalar):
            beyond = (
                "a mean or a probability given the value of a real variable is out of the checker's reach"
            )
            raise NotationError(
                rf"{beyond}: give it the variable itself, as in `\mathbb{{E}}[Y \mid X]`", each.place
            )
        if is_event:
            events.append(array.scalar)
        elif array.is_random:
            variables.append(array)
        else:
            context.trace.given[Given(random, unguarded(array.entry.body).free, each.place)] = None
    return Average(tuple(events), tuple(variables))


def fixes_a_real(condition: t.Expr) -> bool:
    """Books condition on X = x even where it has no chance, and then mean a density."""
    return any(
        isinstance(each, t.Indicator) and each.relation == "=" and not t.is_integer(random_side(each))
        for each in t.walk(condition)
    )


def random_side(equation: t.Indicator) -> t.Expr:
    return t.Add(tuple(side for side in equation.parts if OUTCOME.name in side.free))


def left_out(context: Context, script: s.Drawn, operands: list[Array], average: Average) -> frozenset[str]:
    """The random names that a script neither averages over nor is given. They must be independent of it."""
    named = [context.value(each.name) for each in script.variables if isinstance(each, s.Variable)]
    members = [context.array(each) for each in script.variables if not isinstance(each, s.Variable)]
    drawn = [*(each.array for each in named), *members]
    in_part = random_in(members) - random_in(each.array for each in named)
    read = (entry for each in operands for entry in random_entries(each.entry) if entry.name in in_part)
    if not all(each.is_random for each in drawn) or not all(covers(members, entry) for entry in read):
        raise NotationError(
            "the script of a mean names whole random variables, or each member that it holds", script.place
        )
    if script.law and (members or named[0].drawn != script):
        raise NotationError(f"this script must repeat a line `random {written(script)}`", script.place)
    over = random_in(drawn)
    given = random_in([*average.given, *map(scalar, average.events)])
    known = [each for each in average.given if isinstance(unguarded(each.entry.body), t.Symbol)]
    entries = (entry for each in operands for entry in random_entries(each.entry))
    if not (held := frozenset(entry.name for entry in entries if not covers(known, entry)) - over):
        return held
    if given & (held | over) or any(each.definition for each in named):
        raise NotationError(f"say in this script whether the mean is over `{min(held)}` too", script.place)
    moving, still = (
        frozenset().union(*(context.passed.get(name, {name}) for name in names))
        for names in (over | given, held)
    )
    context.trace.given[Held(moving, still, script.place)] = None
    context.trace.note(
        Form.SOME_VARIABLES, f"the mean over {written(script)} leaves {', '.join(sorted(shown(held)))} random"
    )
    return held


def shown(names: Iterable[str]) -> set[str]:
    return {name.partition("#")[0] for name in names}


def random_in(arrays: Iterable[Array]) -> frozenset[str]:
    return frozenset().union(*(random_names(each.entry) for each in arrays))


def check_something_is_random(context: Context) -> None:
    if not t.OUTCOMES[1].free <= context.scope.keys():
        raise ShapeError(r"nothing here is random: declare a variable with `random X \in \mathbb{R}`")
