"""The meaning of expectations, variances and probabilities. Each is a mean over the outcomes."""

from derivations.notation import tree as t
from derivations.notation.errors import CONDITIONAL, NotationError
from derivations.notation.meaning import arrays, linear_algebra
from derivations.notation.meaning.arrays import OUTCOME, Array, ShapeError, scalar, unguarded
from derivations.notation.meaning.conditions import truth
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.names.known import check_hidden
from derivations.notation.meaning.scope import Given
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


def statistic(context: Context, syntax: s.Function) -> Array:
    if syntax.name == "Pr":
        return probability(context, syntax.arguments)
    if syntax.over and syntax.over.mass and len(syntax.arguments) == 1 and not syntax.given:
        return weighted_mean(context, syntax.over.variables, syntax.over.mass, *syntax.arguments)
    operands = [context.array(each) for each in syntax.arguments]
    if syntax.over:
        check_script(context, syntax.over, operands)
    for each in syntax.given:
        constant, random = context.family(each), random_names(operands[0])
        if constant.is_random:
            raise NotationError(CONDITIONAL, each.place)
        context.trace.given[Given(frozenset(random), unguarded(constant.entry.body).free, each.place)] = None
    match syntax.name, operands:
        case "E", [operand]:
            return mean(context, operand)
        case ("Var" | "Cov", [_]) | ("Cov", [_, _]):
            return covariance(context, operands[0], operands[-1])
    raise ShapeError(f"{len(operands)} is not the number of arguments that this function takes")


def weighted_mean(context: Context, variables: tuple[s.Node, ...], mass: s.Node, operand: s.Node) -> Array:
    """A sum, which is defined only where no mass is negative, and they add up to 1."""
    place, indices = mass.place, tuple(written(s.whole(each)) for each in variables)

    def by_letter(syntax: s.Node) -> s.Node:  # a member such as z_n lends the sum its letter
        return s.whole(syntax) if syntax in variables else s.rebuilt(syntax, by_letter)

    def total(term: s.Node) -> s.Big:
        big = s.Big(place, "sum", indices, None, None, None, by_letter(term))
        check_hidden(context.scope, big)
        return big

    context.trace.note(Form.IMPLIED_RANGE, f"the mean needs {written(mass)} to be a distribution")
    is_a_law = s.Relation(place, (total(mass), s.Number(place, "1"), total(s.Bars(place, mass))), ("=", "="))
    return context.array(s.Cases(place, (total(s.product([mass, operand])),), (is_a_law,)))


def probability(context: Context, events: tuple[s.Node, ...]) -> Array:
    """Given an event, it is a ratio, which is defined only if that event has a chance."""
    event, *given = (truth(context, each) for each in events)
    if not given:
        return mean(context, scalar(event))
    if len(given) > 1 or fixes_a_real(given[0]):
        beyond = "a probability given the value of a real variable is out of the checker's reach"
        raise NotationError(beyond, events[1].place)
    both, alone = (mean(context, scalar(each)).scalar for each in (event * given[0], given[0]))
    return scalar(both / alone)


def fixes_a_real(condition: t.Expr) -> bool:
    """Books condition on X = x even where it has no chance, and then mean a density."""
    return any(
        isinstance(each, t.Indicator) and each.relation == "=" and not t.is_integer(random_side(each))
        for each in t.walk(condition)
    )


def random_side(equation: t.Indicator) -> t.Expr:
    return t.Add(tuple(side for side in equation.parts if OUTCOME.name in side.free))


def check_script(context: Context, script: s.Drawn, operands: list[Array]) -> None:
    """A mean over all that is random in it is the plain mean. One over less is a conditional one."""
    named = [context.value(each.name) for each in script.variables if isinstance(each, s.Variable)]
    if len(named) < len(script.variables) or not all(each.array.is_random for each in named):
        raise NotationError("the script of a mean names whole random variables", script.place)
    covered = set().union(*(random_names(each.array) for each in named))
    if left_out := set().union(*map(random_names, operands)) - covered:
        beyond = f"a mean that leaves `{min(left_out)}` random is out of the checker's reach"
        raise NotationError(beyond, script.place)
    if script.law and named[0].drawn != script:
        raise NotationError(f"this script must repeat a line `random {written(script)}`", script.place)


def random_names(array: Array) -> set[str]:
    symbols = (each for each in t.walk(array.entry) if isinstance(each, t.Symbol))
    return {each.name for each in symbols if each.indices[:1] == (OUTCOME,)}


def mean(context: Context, array: Array) -> Array:
    if not t.OUTCOMES[1].free <= context.scope.keys():
        raise ShapeError(r"nothing here is random: declare a variable with `random X \in \mathbb{R}`")

    def expectation(entry: t.Expr) -> t.Expr:
        outcome = t.fresh(OUTCOME.name)
        return t.Expectation(*t.OUTCOMES, t.Lambda((outcome,), t.rename(entry, {OUTCOME.name: outcome})))

    return array.map(expectation)


def covariance(context: Context, first: Array, second: Array) -> Array:
    def centred(array: Array) -> Array:
        if array.layout not in ("", "r"):
            raise ShapeError(f"expected a number or a column here, not {array}")
        return arrays.entrywise([array, mean(context, array)], "subtract", t.Expr.__sub__)

    return mean(context, linear_algebra.multiply(centred(first), linear_algebra.transpose(centred(second))))
