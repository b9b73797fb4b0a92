"""One reading of some statements, under one guess at the form of each name.

It follows the calls into their definitions, works out the shape of every part, and so learns which sizes
must be equal. It stops at the first name for which it has no guess, and the search then tries each form.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

from derivations.drafting.facts import Declaration, Definition, Form, Span, offset_of
from derivations.drafting.inference.names import Names
from derivations.drafting.inference.shapes import (
    ANY,
    CLASH,
    MISFIT,
    NUMBER,
    POINTLESS,
    UNUSUAL,
    Algebra,
    Array,
    Axis,
    Shape,
    new_array,
)
from derivations.drafting.parsing import UnreadableError
from derivations.notation.errors import Budget
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain

AVERAGES = ("E", "Pr", "Var", "Cov")


class NoGuessError(Exception):
    """`form` says how the name was first met: with how many indices above and below."""

    def __init__(self, name: str, form: Form, is_called: bool = False) -> None:
        self.name, self.form, self.is_called = name, form, is_called


@dataclass
class Index:
    """One with no `span` runs over whatever it subscripts, less the `offsets` that are added to it."""

    span: Span | None = None
    axis: Axis = field(default_factory=Axis)
    offsets: set[int] = field(default_factory=set)


Scope = dict[str, Array | Index]


class Trial(Algebra):
    def __init__(self, names: Names, guesses: Mapping[str, Form], budget: Budget) -> None:
        super().__init__()
        self.names, self.guesses, self.budget = names, guesses, budget
        self.arrays: dict[str, Array] = {}  # for a function, what it gives
        self.takes: dict[str, Shape] = {}
        self.definitions: dict[str, dict[str, Index]] = {}  # with their indices, each after those it uses
        self.unfolding: list[str] = []
        self.free: dict[str, Index] = {}  # the indices of the statement being read that nothing binds
        self.free_by_statement: list[dict[str, Index]] = []
        self.whole_numbers: set[str] = set()
        self.divisors: set[str] = set()
        self.needed: set[str] = set()  # all but the names that only stand in for parameters
        self.is_head = False  # whether the statement being read is the left side of a definition
        self.averaged: set[str] = set()
        self.not_averaged: set[str] = set()
        self.averages_open = 0

    def statement(self, parts: Sequence[s.Node], spans: Mapping[str, Span], *, is_head: bool) -> None:
        """Free indices are found first, since one may stand as a number before it is a subscript."""
        scope: Scope = {name: Index(span) for name, span in spans.items()}
        nodes = [node for part in parts for node in s.walk(part)]
        summed = {index for node in nodes if isinstance(node, s.Big) for index in node.indices}
        self.free, self.is_head = {}, is_head
        for entry in (node for node in nodes if isinstance(node, s.Entry)):
            for script in (*entry.above, *entry.below):
                if (base := offset_of(script)[0]) and summed.isdisjoint(s.variables_in(base)):
                    self.index(base, scope)
        self.shapes(parts, scope)
        self.free_by_statement.append({} if is_head else self.free)

    def shape(self, syntax: s.Node, scope: Scope) -> Shape:
        self.budget.spend()
        match syntax:
            case s.Number(_, digits):
                return ANY if digits == "0" else NUMBER
            case s.Constant(_, name):
                axis = Axis()
                return {"identity": Shape(axis, axis), "ones": Shape(axis), "zeros": ANY}.get(name, NUMBER)
            case s.Variable():
                array = self.array(syntax, Form(0), scope)
                if len(array.above) == 1 and not array.shape.rank:  # the numbers y^{(i)} make up a column y
                    return Shape(array.above[0])
                return self.misfit() if array.above or array.below else array.shape
            case s.Entry():
                return self.entry(syntax, scope)
            case s.Call():
                return self.call(syntax, scope)
            case s.Dots() | s.Listing():
                self.shapes([*s.parts(syntax)], scope)
                return ANY
            case s.Terms(_, terms):
                return reduce(self.add, self.shapes(terms, scope))
            case s.Relation(_, sides):
                join = self.same if syntax.relations[0] == "=" else self.add
                return reduce(join, self.shapes(sides, scope))
            case s.Factors():
                return self.product(syntax, scope)
            case s.Fraction(_, top, bottom):
                self.divisors |= {
                    each.name for each in s.side_by_side(bottom) if isinstance(each, s.Variable)
                }
                return self.multiply(self.shape(top, scope), self.number(self.shape(bottom, scope)))
            case s.Power():
                return self.power(syntax, scope)
            case s.Transposed(_, base, _, inverts):
                shape = self.shape(base, scope)
                self.wants(shape, 1, 2, cost=UNUSUAL if isinstance(base, s.Brackets) else MISFIT)
                return self.square(shape) if inverts else Shape(shape.columns, shape.rows, shape.fits_any)
            case s.Norm(_, body) | s.Bars(_, s.Bars(_, body)):
                is_frobenius = isinstance(syntax, s.Norm) and syntax.which == "F"
                self.wants(self.shape(body, scope), 2 if is_frobenius else 1)
                return NUMBER
            case s.Bars(_, body):
                self.square(self.shape(body, scope))
                return NUMBER
            case s.Root(_, body):
                return self.entrywise(self.shape(body, scope))
            case s.Factorial(_, body):
                self.whole_numbers |= s.variables_in(body)
                return self.number(self.shape(body, scope))
            case s.Function():
                return self.function(syntax, scope)
            case s.Matrix(_, entries, columns):
                return self.matrix(self.shapes(entries, scope), columns)
            case s.Cases(_, values, conditions):
                self.shapes(conditions, scope)
                return reduce(self.same, self.shapes(values, scope))
            case s.Big():
                return self.big(syntax, scope)
            case s.Integral(_, variable, body):
                return self.shape(body, scope | {variable: Array(NUMBER)})
            case s.Derivative():
                return self.differentiated(syntax, scope)
            case s.Brackets(_, (_, _, *_)):
                raise UnreadableError("a list in brackets is no vector here: write it as a `pmatrix`")
        return self.shapes([*s.parts(syntax)], scope)[-1]  # brackets, a minus sign, and the like

    def shapes(self, parts: Sequence[s.Node], scope: Scope) -> list[Shape]:
        return [self.shape(part, scope) for part in parts]

    def array(self, syntax: s.Node, used_as: Form, scope: Scope) -> Array:
        """What a name stands for, as a whole family if it is one."""
        if not isinstance(syntax, s.Variable):
            return Array(self.shape(syntax, scope))
        name = syntax.name
        if found := scope.get(name) or self.free.get(name):
            return found if isinstance(found, Array) else Array(NUMBER)
        (self.averaged if self.averages_open else self.not_averaged).add(name)
        self.need(name)
        fact = self.names.known.get(name)
        if isinstance(fact, Definition):
            # It is read again within an average, to learn which names are random.
            if name not in self.arrays or self.averages_open:
                array = self.defined_array(fact)
                self.arrays.setdefault(name, array)
        elif name not in self.arrays:
            if name not in self.guesses:
                above = used_as.above or int(name in self.names.families)
                raise NoGuessError(name, used_as._replace(above=above))
            form = self.guesses[name]
            self.arrays[name] = new_array(form, fact.spans if fact and fact.form == form else ())
        return self.arrays[name]

    def need(self, name: str) -> None:
        if self.unfolding or not self.is_head:
            self.needed.add(name)

    def defined_array(self, definition: Definition) -> Array:
        indices = {name: Index(definition.spans.get(name)) for name in definition.parameters}
        shape = self.unfolded(definition, {**indices})
        self.definitions[definition.name] = indices
        axes = {name: Axis(index.span) if index.span else index.axis for name, index in indices.items()}
        above, below = (tuple(axes[name] for name in part) for part in (definition.above, definition.below))
        if not shape.rank and len(below) in (1, 2):
            return Array(Shape(below[0], below[1] if below[1:] else None), above)
        return Array(shape, above, below)

    def unfolded(self, definition: Definition, scope: Scope) -> Shape:
        body = self.names.body_of(definition)
        if not body:
            raise UnreadableError(
                f"`{definition.name}` is defined on {definition.origin}, which was not read"
            )
        if definition.name in self.unfolding:
            raise UnreadableError(f"`{definition.name}` is defined in terms of itself")
        self.unfolding.append(definition.name)
        free, self.free = self.free, {}
        shape = self.shape(body, scope)
        if stray := next(iter(self.free), ""):
            raise UnreadableError(
                f"`{definition.name}` depends on an index `{stray}` that its left side lacks"
            )
        self.free = free
        self.unfolding.pop()
        return shape

    def entry(self, entry: s.Entry, scope: Scope) -> Shape:
        array = self.array(entry.base, Form(0, len(entry.above), len(entry.below)), scope)
        below = [index for part in entry.below for index in s.side_by_side(part)]
        is_member = len(below) == len(array.below)
        axes = [*array.above, *array.below, *([] if is_member else array.shape.axes)]
        if len(entry.above) != len(array.above) or len(entry.above) + len(below) != len(axes):
            axes = [Axis() for _ in (*entry.above, *below)]
            array, is_member = Array(self.misfit()), True
        for index, axis in zip([*entry.above, *below], axes, strict=True):
            self.subscript(index, axis, scope)
        return array.shape if is_member else NUMBER

    def subscript(self, syntax: s.Node, axis: Axis, scope: Scope) -> None:
        base, offset = offset_of(syntax)
        index = self.index(base, scope) if base else None
        if index and not index.span:
            index.offsets.add(offset)
            self.merge(index.axis, axis)
        elif index and index.span:
            low, size, extra = index.span
            self.cover(axis, Span(min(1, low + offset), size, extra + offset))
        elif isinstance(base, s.Variable) and base.name in self.names.sizes and base.name not in scope:
            self.whole(base, scope)
            self.cover(axis, Span(1, base.name, offset))
        elif base:
            if not axis.root.is_fixed:
                raise UnreadableError(f"there is no telling how far the subscript `{plain(base)}` runs")
            self.whole(base, scope)
        else:
            self.cover(axis, Span(min(1, offset), "", offset))

    def index(self, syntax: s.Node, scope: Scope) -> Index | None:
        """A letter that has no other meaning is a free index."""
        if not isinstance(syntax, s.Variable):
            return None
        if found := scope.get(syntax.name):
            return found if isinstance(found, Index) else None
        if syntax.name in self.names.sizes or syntax.name in self.names.known:
            return None
        return self.free.setdefault(syntax.name, Index())

    def cover(self, axis: Axis, span: Span) -> None:
        if not axis.cover(span):
            self.misfit(CLASH)

    def whole(self, syntax: s.Node, scope: Scope) -> None:
        self.whole_numbers |= s.variables_in(syntax) - scope.keys()
        self.number(self.shape(syntax, scope))

    def big(self, total: s.Big, scope: Scope) -> Shape:
        for limit in filter(None, (total.low, total.high)):
            self.whole(limit, scope)
        span = Span.of(total.low, total.high) if total.high else None
        outer = scope.get(span.size) if span else None  # as in a sum over j up to i
        inner = scope | {name: outer if isinstance(outer, Index) else Index(span) for name in total.indices}
        if total.condition:
            self.shape(total.condition, inner)
        shape = self.shape(total.body, inner)
        return shape if total.operator in ("sum", "series") else self.number(shape)

    def call(self, call: s.Call, scope: Scope) -> Shape:
        self.need(call.name)
        fact = self.names.known.get(call.name)
        arguments = [self.argument(argument, scope) for argument in call.arguments]
        shapes = [each.shape if isinstance(each, Array) else NUMBER for each in arguments] or [NUMBER]
        if not isinstance(fact, Definition):
            shape = self.arbitrary(call.name, fact, shapes[0])
        elif len(arguments) != len(fact.parameters) or not fact.inside:
            raise UnreadableError(f"`{call.name}` is defined on {fact.origin} with other arguments")
        else:
            shape = self.unfolded(fact, dict(zip(fact.parameters, arguments, strict=True)))
            self.definitions.setdefault(call.name, {})
            shapes = shapes[-len(fact.inside) :]
        for _ in range(0 if call.by_primes else call.slopes):
            self.wants(shapes[0], 1, 2, cost=UNUSUAL)
            shape = self.derivative(shape, shapes[0])
        return shape

    def argument(self, syntax: s.Node, scope: Scope) -> Array | Index:
        is_index = isinstance(syntax, s.Variable) and syntax.name in (*scope, *self.free, "i", "j")
        return (is_index and self.index(syntax, scope)) or self.array(syntax, Form(0), scope)

    def arbitrary(self, name: str, fact: Declaration | None, argument: Shape) -> Shape:
        """A function with no formula. A guess of rank 1 stands for one that acts entry by entry."""
        if name not in self.takes:
            if fact and fact.takes is not None:
                self.takes[name] = new_array(Form(len(fact.takes)), fact.takes).shape
                self.arrays[name] = new_array(fact.form, fact.spans)
            elif name not in self.guesses:
                raise NoGuessError(name, Form(0), is_called=True)
            else:
                self.takes[name] = NUMBER if self.guesses[name].rank else argument
                self.arrays[name] = Array(NUMBER)
        if not self.takes[name].rank and not self.arrays[name].shape.rank:
            return self.entrywise(argument)
        self.same(self.takes[name], argument)
        return self.arrays[name].shape

    def product(self, product: s.Factors, scope: Scope) -> Shape:
        shapes = self.shapes(product.factors, scope)
        if any(shape.rank for shape in shapes):
            numbers = (
                factor for factor, shape in zip(product.factors, shapes, strict=True) if shape == NUMBER
            )
            self.cost += UNUSUAL * sum(map(is_capital, numbers))
        result = shapes[0]
        for sign, shape in zip(product.signs[1:], shapes[1:], strict=True):
            if sign == r"\odot":
                result = self.same(result, shape)
                self.wants(result, 1, 2)
            elif sign == r"\cdot" and result.rows and shape.rows and result.rank == shape.rank == 1:
                result = self.inner(result, shape)
            else:
                result = self.multiply(result, self.number(shape) if sign == "/" else shape)
        return result

    def power(self, power: s.Power, scope: Scope) -> Shape:
        base, exponent = self.shape(power.base, scope), self.shape(power.exponent, scope)
        if isinstance(power.base, s.Constant) and power.base.name == "e":
            return self.entrywise(exponent)
        self.number(exponent)
        self.whole_numbers |= s.variables_in(offset_of(power.exponent)[0] or power.exponent) & {"k", "m", "n"}
        if isinstance(power.exponent, s.Negated) and any(map(is_capital, s.walk(power.base))):
            self.wants(base, 2)
        self.cost += POINTLESS * (base.rank == 1)
        return self.square(base) if base.rank == 2 else self.entrywise(base)

    def function(self, function: s.Function, scope: Scope) -> Shape:
        self.averages_open += function.name in AVERAGES
        arguments = self.shapes(function.arguments, scope)
        self.averages_open -= function.name in AVERAGES
        if function.name == "binom":
            self.whole_numbers |= s.variables_in(function)
        return self.built_in(function.name, *arguments)

    def differentiated(self, derivative: s.Derivative, scope: Scope) -> Shape:
        r"""In `\nabla_w J(w)^T v`, it is the gradient that is transposed."""
        if unknown := self.undefined_subject(derivative, scope):
            raise UnreadableError(f"`{unknown}` is differentiated, and has no definition")
        if not derivative.variables:
            return self.shape(derivative.body, scope)
        variables = self.shapes(derivative.variables, scope)
        self.wants(variables[0], 1, 2, cost=UNUSUAL * (derivative.mark == r"\nabla_"))
        first, *rest = s.side_by_side(derivative.body)
        if derivative.is_open and isinstance(first, s.Transposed) and isinstance(first.base, s.Call):
            value = self.shape(first.base, scope)
            if not value.rank:
                return reduce(self.multiply, self.shapes(rest, scope), Shape(None, variables[0].rows))
        return reduce(self.derivative, variables, self.shape(derivative.body, scope))

    def undefined_subject(self, derivative: s.Derivative, scope: Scope) -> str:
        """The L of ∂L/∂w. Declaring it would make it a constant, and its derivative 0."""
        subject = s.bare(derivative.body)
        subject = subject.base if isinstance(subject, s.Entry) else subject
        if not isinstance(subject, s.Variable) or isinstance(self.names.known.get(subject.name), Definition):
            return ""
        varied = {name for variable in derivative.variables for name in s.variables_in(variable)}
        return "" if subject.name in {*varied, *scope} else subject.name


def is_capital(syntax: s.Node) -> bool:
    r"""Whether this is a name such as `X`, `\Sigma` or `\hat{W}`."""
    return isinstance(syntax, s.Variable) and is_capital_name(syntax.name)


def is_capital_name(name: str) -> bool:
    return bool(re.match(r"(\\(?!mathrm|mathcal)[a-z]+\{)*\\?[A-Z]", name))
