"""What a `use` or `cite` line owes and gains: an earlier result, restated in the names of this block."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import (
    Claim,
    Declared,
    Function,
    Independent,
    Law,
    Proposition,
    Range,
    Variable,
)
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays, calls
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.names.chance.events import as_number
from derivations.notation.meaning.names.known import spellings
from derivations.notation.meaning.scope import Arbitrary, Caveat, Formula, Trace, Value
from derivations.notation.statements.binders import binder
from derivations.notation.statements.densities import unfolded
from derivations.notation.statements.relations import for_all, is_defined, mapped
from derivations.notation.statements.steps.integrals import doubt_laws
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.parser import parse
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, split

# Where it is defined, an expression made of these has derivatives of every order.
SMOOTH = (
    *(t.Symbol, t.Lambda, t.Within, t.Add, t.Mul, t.Power, t.Sum, t.Product),
    *(t.Exp, t.Log, t.Sin, t.Cos, t.Determinant, t.Inverse, t.Applied),
)


class Result(NamedTuple):
    """For all that is `declared` and meets the `hypotheses`, the `claims` hold."""

    declared: Declared
    hypotheses: Sequence[Proposition]
    claims: Sequence[Claim | Law]


class Instance(NamedTuple):
    owed: list[Proposition]
    gained: list[Claim | Law]
    caveats: list[Caveat]


def instantiate(result: Result, line: Line, theory: Theory) -> Instance:
    """A name without a `with` stands for its namesake here. An index with neither takes all its values."""
    body, tail = line.halves()
    trace = Trace()
    over = binder(replace(theory, line_trace=trace), tail, line.place)
    try:
        restating = Restating(result, over.theory, substitutions(line, body, result))
        owed, gained = restating.owed(), [restating.of(claim) for claim in result.claims]
    except ShapeError as error:
        raise NotationError(f"in `{line.target}`, {error}", line.place) from None

    def everywhere(claim: Claim | Law) -> Claim | Law:
        return over.around(for_all(claim, restating.ranges))

    laws = theory.densities  # what is gained stays as it is, since it would say that its integrals exist
    owed = [each if isinstance(each, Independent) else everywhere(unfolded(laws, each)) for each in owed]
    doubt_laws(theory, [each for each in owed if not isinstance(each, Independent)], line.place, trace)
    return Instance(owed, [*map(everywhere, gained)], [*theory.caveats, *trace.caveats])


def substitutions(line: Line, body: list[Token], result: Result) -> dict[str, list[Token]]:
    given = {}
    for run in split(body, ",")[0] if body else []:
        sides = split(run, ":=")[0]
        if len(sides) != 2 or not all(sides):
            raise NotationError("write each substitution as `x := ...`", run[0].place if run else line.place)
        name = whole_name(sides[0], line.place)
        if name in given:
            raise NotationError("substitute for a whole name, once", run[0].place)
        if name not in result.declared.layouts:
            raise NotationError(f"`{line.target}` declares no `{name}`", run[0].place)
        given[name] = sides[1]
    return given


def whole_name(tokens: list[Token], place: Place) -> str:
    syntax = parse(tokens, place)
    if not isinstance(syntax, s.Name):
        raise NotationError("substitute for a whole name, once", syntax.place)
    return next(spellings(syntax)).name


class Restating:
    """Finds what each name of a result stands for here, and what must be proved for it to do so."""

    def __init__(self, result: Result, theory: Theory, given: Mapping[str, list[Token]]) -> None:
        self.result, self.theory, self.given = result, theory, given
        self.values: dict[str, t.Expr] = {}
        self.ranges: list[Range] = []
        self.conditions: list[Proposition] = []
        self.functions: dict[str, Callable[[t.Applied], t.Expr]] = {}
        self.aliases = {each.name: t.fresh(each.name) for each in result.declared.functions}
        needed = self.needed()
        for variable in result.declared.variables:
            self.take_variable(variable, variable.name in needed)
        for function in result.declared.functions:
            if function.name in needed:
                self.functions[self.aliases[function.name]] = self.function_for(function)

    def needed(self) -> set[str]:
        declared, hypotheses, claims = self.result
        names = set(self.given).union(*(each.free for each in (*hypotheses, *claims)))
        for _, inputs, outputs in (each for each in declared.functions if each.name in names):
            names.update(*(limit.free for limit in (*inputs, *(outputs or ()))))
        for variable in reversed(declared.variables):
            if variable.name in names or variable.domain.high:
                names |= variable.needs
        return names

    def owed(self) -> list[Proposition]:
        hypotheses = self.result.hypotheses
        restated = (
            self.members(each) if isinstance(each, Independent) else self.of(each) for each in hypotheses
        )
        presuming = (self.of(each) for each in self.result.claims if takes_an_integral_to_exist(each))
        return [*self.conditions, *restated, *map(is_defined, presuming)]

    def of(self, proposition: Claim | Law) -> Claim | Law:
        """Functions go by aliases meanwhile, since the values may hold their namesakes."""
        renamed = mapped(proposition, lambda side: t.rename(side, self.aliases))
        return mapped(renamed.substitute(self.values), self.with_functions)

    def with_functions(self, expr: t.Expr) -> t.Expr:
        if expr.free.isdisjoint(self.functions):
            return expr
        expr = expr.map(self.with_functions)
        return (
            self.functions[expr.name](expr)
            if isinstance(expr, t.Applied) and expr.name in self.functions
            else expr
        )

    def take_variable(self, variable: Variable, is_needed: bool) -> None:
        name, (_, low, high, _) = variable.name, variable.domain
        if name in self.given:
            tokens = self.given[name]
            self.fit(
                variable,
                self.theory.context().family(as_number(self.theory.resolved(tokens, tokens[0].place))),
            )
        elif is_needed and isinstance(self.theory.scope.get(name), Value):
            self.fit(variable, self.theory.context().value(name).array)
        elif low and high and not is_needed:  # that it has a value at all may have been used
            self.conditions.append(Claim(low, "≤", high).substitute(self.values))
        elif low and high and not variable.layout:
            self.ranges.append(Range(t.fresh(name), low, high).substitute(self.values))
            self.values[name] = self.ranges[-1].index
        elif is_needed and name in t.OUTCOMES[1].free:
            raise ShapeError("some names are random, and none is here")
        elif is_needed:
            raise ShapeError(f"`{name}` needs a value: add `with {name} := ...`")

    def fit(self, variable: Variable, array: Array) -> None:
        """Let the array stand for the variable. It must be defined, and in the variable's set."""
        name, is_random = variable.name, variable.kind != "constant"
        axes = t.substitute_axes(variable.axes[is_random:], self.values)
        wanted = arrays.variable(name, variable.layout[is_random:], axes)
        array = arrays.fit(array, wanted)
        if len(array.axes) != len(axes) or array.layout == "c" or not array.is_sized:
            raise ShapeError(f"`{name}` is {wanted}, not {array}")
        if variable.domain.integer and not t.is_integer(array.entry):
            raise ShapeError(f"`{name}` is a whole number")
        if array.is_random and not is_random:
            raise ShapeError(f"`{name}` is a constant, so nothing random can stand for it")
        entry = self.values[name] = arrays.by_outcome(array) if is_random else array.entry
        if variable.kind == "gaussian":
            self.fit_gaussian(variable, self.variable_for(name))
        self.same_axes(array.axes, axes)
        ranges = tuple(Range(t.fresh(""), *axis) for axis in (t.OUTCOMES,) * is_random + array.axes)
        typical = entry(*(each.index for each in ranges))
        self.conditions += [] if isinstance(typical, t.Symbol) else [Claim(typical, "=", typical, ranges)]
        self.conditions += [claim.substitute(self.values) for claim in variable.claims()]

    def fit_gaussian(self, variable: Variable, here: Variable) -> None:
        """Gaussians that were drawn one by one make a Gaussian column only if they are independent."""
        if here.kind != "gaussian":
            raise ShapeError(f"`{variable.name}` is a Gaussian")
        if here.indices > variable.indices:
            self.conditions.append(Independent(((here.name, here.indices),)))

    def same_axes(self, ours: Sequence[t.Axis], theirs: Sequence[t.Axis]) -> None:
        limits = zip(sum(ours, ()), sum(theirs, ()), strict=True)
        self.conditions += [Claim(have, "=", want) for have, want in limits if have != want]

    def variable_for(self, name: str) -> Variable:
        """The declared variable that stands, whole and unchanged, for a random one of the result."""
        value = self.values[name]
        for variable in self.theory.declared.variables:
            if isinstance(value, t.Lambda) and value.body == variable.entry(
                *(t.Symbol(n, (), True) for n in value.names)
            ):
                return variable
        raise ShapeError(f"only a name from a `random` line can stand for `{name}`")

    def members(self, independence: Independent) -> Independent:
        """Expressions are independent if the groups of random variables in them are, and no two share one."""
        variables = self.theory.declared.variables
        groups: dict[str, list[tuple[str, int]]] = {}
        for name, count in independence.members:
            held = (
                each for each in variables if each.kind != "constant" and each.name in self.values[name].free
            )
            group = groups.setdefault(independence.leader(name), [])
            group += [(each.name, count) for each in ([self.variable_for(name)] if count else held)]
        return Independent.of(groups.values())

    def function_for(self, function: Function) -> Callable[[t.Applied], t.Expr]:
        tokens = self.given.get(function.name)
        name = whole_name(tokens, tokens[0].place) if tokens else function.name
        here, place = self.theory.scope.get(name), tokens[0].place if tokens else Place(0, 0)
        inputs, *outputs = t.substitute_axes(
            (function.inputs, *filter(None, [function.outputs])), self.values
        )
        if isinstance(here, Arbitrary) and bool(here.function.outputs) == bool(outputs):
            self.same_axes([here.function.inputs, *filter(None, [here.function.outputs])], [inputs, *outputs])
            return lambda at: t.Applied(name, at.component, at.slopes, at.low, at.high, at.argument)
        if isinstance(here, Formula) and len(here.parameters) == here.signature.inside == 1:
            return self.formula_for(s.Call(place, name, (s.Dots(place),)), inputs, outputs)
        raise ShapeError(f"`{function.name}` is a function of one argument: add `with {function.name} := g`")

    def formula_for(
        self, call: s.Call, inputs: t.Axis, outputs: list[t.Axis]
    ) -> Callable[[t.Applied], t.Expr]:
        """A defined function will do if it is smooth by its form, and is proved to be defined everywhere."""
        variable = Variable(t.fresh("u"), "r", (inputs,))
        column = arrays.variable(variable.name, "r", (inputs,))
        value = calls.unfold(self.theory.context(), call, [arrays.collapsed(column)])
        if value.layout != "r" * len(outputs) or value.is_random or not is_smooth(value.entry, variable.name):
            raise ShapeError(f"`{call.name}` must be smooth by its form, and have values of the right shape")
        self.same_axes(value.axes, outputs)
        ranges = value.ranges()
        typical = Claim(value.entry(*(each.index for each in ranges)), "=", t.ZERO, ranges)
        self.conditions.append(for_all(is_defined(typical), variables=[variable]))

        def at_a_point(applied: t.Applied) -> t.Expr:
            expr = value.entry(*applied.component)
            for index in applied.slopes:
                bound = t.fresh("u")
                expr = t.Derivative(
                    t.Lambda((bound,), t.rename(expr, {variable.name: bound})), (index,), column.entry
                )
            return t.substitute(expr, {variable.name: applied.argument})

        return at_a_point


def takes_an_integral_to_exist(proposition: Claim | Law) -> bool:
    """What is put for its function may be a formula, whose integral must be proved to exist."""
    claim = proposition.claim if isinstance(proposition, Law) else proposition
    return t.presumes(claim.gap)


def is_smooth(expr: t.Expr, name: str) -> bool:
    match expr:
        case _ if name not in expr.free:
            return True
        case t.Power(t.Root(body, 2), t.Number(2)):  # a squared norm
            return is_smooth(body, name)
    return isinstance(expr, SMOOTH) and all(is_smooth(part, name) for part in expr.parts)
