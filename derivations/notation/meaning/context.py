"""Where an expression is being lowered. It carries the recursive call, so no helper imports its caller."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from derivations.notation import tree as t
from derivations.notation.errors import Budget, LimitError, NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.conventions import Conventions
from derivations.notation.meaning.scope import Definition, Formula, Scope, Trace, Value
from derivations.notation.syntax import nodes as s


@dataclass(frozen=True)
class Context:
    """`freed` gives some values a new variable, and every definition that reaches one follows it.

    `passed` says, for the stand-in of each argument that has yet to be put in, which names it holds.
    A strict one has no broadcasting, so that a function of one number still fails on a whole array.
    """

    lower: Callable[["Context", s.Node], Array | t.Expr]
    scope: Scope
    budget: Budget
    trace: Trace
    freed: Mapping[Value, Value] = field(default_factory=dict)
    conventions: Conventions = field(default_factory=Conventions)
    passed: Mapping[str, frozenset[str]] = field(default_factory=dict)
    is_strict: bool = False
    in_matrix_product: bool = False

    def family(self, syntax: s.Node) -> Array:
        """The value of the syntax, which may be a whole family."""
        try:
            found = self.lower(self, syntax)
            array = found if isinstance(found, Array) else arrays.scalar(found)
            self.budget.spend(array.entry.size if isinstance(syntax, s.Call) or array.layout else 1)
        except (ShapeError, LimitError) as error:
            raise NotationError(str(error), syntax.place) from None
        return array

    def array_or_set(self, syntax: s.Node) -> Array:
        array = self.family(syntax)
        if array.layout == "^":  # numbers y^{(i)} make up a column y
            return replace(array, layout="r")
        if array.layout.strip("rc") and not array.is_set:
            raise NotationError("this is a family, so it needs its index, as it was declared", syntax.place)
        return array

    def array(self, syntax: s.Node) -> Array:
        array = self.array_or_set(syntax)
        if array.is_set:
            raise NotationError(r"a set stands only after `\in`, or between bars for its size", syntax.place)
        return array

    def number(self, syntax: s.Node) -> t.Expr:
        array = arrays.collapsed(self.array(syntax))
        if array.layout:
            raise NotationError(f"expected a number here, not {array}", syntax.place)
        return array.scalar

    def integer(self, syntax: s.Node) -> t.Expr:
        expr = self.number(syntax)
        if not t.is_integer(expr):
            hint = r"declare it in `\mathbb{N}` or a range"
            raise NotationError(f"expected a whole number here: {hint}", syntax.place)
        return expr

    def value(self, name: str) -> Value:
        value = self.scope[name]
        assert isinstance(value, Value), "a function's name is resolved to a call"
        self.trace.absorb(value.trace)
        if value in self.freed:
            return self.freed[value]
        if value.definition and any(value.definition.scope.get(each) in self.freed for each in value.reaches):
            return replace(value, array=self.defined(value.definition))
        return value

    def formula(self, name: str) -> Formula:
        formula = self.scope[name]
        assert isinstance(formula, Formula), "only a defined function is unfolded"
        return formula

    def is_bold_zero(self, syntax: s.Node) -> bool:
        """Or a multiple of one, or a name for one. Its value is a plain 0, but it is no number."""
        match s.bare(syntax):
            case s.Negated(_, inside) | s.Fraction(_, inside):
                return self.is_bold_zero(inside)
            case s.Factors(_, (*scales, last)):
                return self.is_bold_zero(last) and not any(self.family(each).layout for each in scales)
            case s.Variable(_, name) if isinstance(value := self.scope.get(name), Value) and value.definition:
                is_whole = not value.array.layout
                return is_whole and self.inside(value.definition.scope).is_bold_zero(value.definition.body)
        return s.bare(syntax) == s.Constant(syntax.place, "zeros")

    def check_no_bold_zero(self, *numbers: s.Node) -> None:
        """What is about to be taken for a number must not be an array that has lost its size."""
        if any(map(self.is_bold_zero, numbers)):
            raise ShapeError(r"the size of `\mathbf{0}` is not clear here: write `\mathbf{0}_n`")

    def defined(self, definition: Definition) -> Array:
        member = replace(self, scope=definition.scope, is_strict=False).array_or_set(definition.body)
        return arrays.gathered(member, definition.above, definition.below)

    def inside(self, scope: Scope) -> "Context":
        return replace(self, scope=scope)

    def binding(self, name: str, value: Value) -> "Context":
        return self.inside({**self.scope, name: value.in_place_of(self.scope.get(name))})

    def passing(self, stand_in: str, names: frozenset[str]) -> "Context":
        """An argument that holds another stand-in holds whatever that one's argument does."""
        held = names.union(*(self.passed.get(name, ()) for name in names))
        return replace(self, passed={**self.passed, stand_in: held})
