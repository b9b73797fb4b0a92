"""Reads the scalar expressions and the relations of SymPy."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range
from derivations.notation.from_sympy.matrices import matrix
from derivations.notation.from_sympy.symbols import MismatchError, block_name, kind, name_in
from derivations.notation.meaning.arrays import Array, collapsed, linear_algebra, pick, scalar
from derivations.notation.meaning.chance import check_something_is_random, fixes_a_real
from derivations.notation.meaning.chance.averages import Average
from derivations.notation.meaning.conditions import all_of, none_of
from derivations.notation.meaning.functions import ELEMENTARY, binomial, greatest, least
from derivations.notation.meaning.scope import Arbitrary, Value
from derivations.notation.statements.theory import Theory

RELATIONS = {"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
SIGNS = {"positive": ">", "nonnegative": "≥", "negative": "<", "nonpositive": "≤", "nonzero": "≠"}
UNARY: dict[str, Callable[[t.Expr], t.Expr]] = {**ELEMENTARY, "Abs": t.Abs, "factorial": t.Factorial}
# What being real, whole or of one sign implies. Any other assumption could not be checked.
OF_A_REAL = {"commutative", "complex", "finite", "hermitian", "real", "extended_real"}
UNDERSTOOD = OF_A_REAL | {"integer", "rational", "algebraic"}


class Translator:
    """Reads objects in a theory, and gathers in `owed` what SymPy was told to assume of their symbols."""

    def __init__(self, theory: Theory, ranges: tuple[Range, ...] = ()) -> None:
        self.theory, self.ranges = theory, ranges
        self.owed: list[Claim] = []
        self.bound: dict[Any, t.Expr] = {}
        self.symbols: dict[str, Any] = {}  # the one that stands for each name of the block

    def along(self, thing: Any, ranges: tuple[Range, ...]) -> None:
        """Let the object's undeclared symbols, in alphabetical order, run along the axes of an array."""
        symbols = [
            each for each in getattr(thing, "free_symbols", ()) if kind(each) in ("Symbol", "Dummy", "Idx")
        ]
        loose = sorted(
            (
                each
                for each in symbols
                if kind(each) == "Dummy" or name_in(self.theory.scope, each.name) not in self.theory.scope
            ),
            key=str,
        )
        if ranges and len(loose) != len(ranges):
            raise MismatchError("the line is an array and the object is not: end with one entry of it")
        self.ranges += ranges
        for symbol, each in zip(loose, ranges, strict=False):
            self.bind(symbol, each)

    def bind(self, symbol: Any, each: Range) -> None:
        self.bound[symbol] = each.index
        self.assumed(symbol, each.index, ())

    def claims(self, thing: Any) -> list[Claim]:
        if kind(thing) in ("And", "Tuple", "tuple", "list"):
            return [claim for part in getattr(thing, "args", thing) for claim in self.claims(part)]
        if getattr(thing, "rel_op", None) not in RELATIONS:
            raise MismatchError("under an `assume`, the object must be a relation")
        return [Claim(self.expr(thing.lhs), RELATIONS[thing.rel_op], self.expr(thing.rhs))]

    def expr(self, thing: Any) -> t.Expr:
        if is_undefined_function(thing):
            return self.applied(thing, 0, *thing.args[:1])
        if not str(type(thing).__module__).startswith("sympy."):
            raise MismatchError(f"expected an expression made of SymPy's own parts, not {kind(thing)}")
        if getattr(thing, "is_Rational", False):
            return t.Number(thing.p if thing.q == 1 else Fraction(thing.p, thing.q))
        if getattr(thing, "is_Matrix", False):
            return collapsed(self.matrix(thing)).scalar
        match kind(thing):
            case "RandomSymbol":
                return self.entry(thing.symbol, [])
            case "Expectation" | "Variance" | "Covariance" | "Probability":
                return self.moment(thing)
            case "Derivative":
                return self.slope(thing, *[thing.variable_count[0][0]] * 2)
            case "Subs" if len(thing.variables) == 1:
                return self.slope(thing.expr, thing.variables[0], thing.point[0])
            case "Trace":
                return linear_algebra.trace(self.matrix(thing.arg))
            case "Determinant":
                return linear_algebra.determinant(self.matrix(thing.arg))
            case "MatrixElement" if thing.parent.shape == (1, 1):
                return self.expr(thing.parent)
            case "binomial":
                return binomial(*map(self.whole, thing.args))
            case "Symbol" | "Dummy":
                return self.bound.get(thing) or self.entry(thing, [])
            case "Idx":
                return self.bound.get(thing) or self.expr(thing.label)
            case "Indexed":
                return self.entry(thing.base, [self.whole(index) for index in thing.indices])
            case "MatrixElement":
                raise MismatchError("a SymPy matrix counts from 0: use an IndexedBase")
            case "Sum" | "Product":
                return self.big_operator(thing, list(thing.limits))
            case "Piecewise":
                return self.piecewise(list(thing.args))
            case "Pow" if thing.exp.is_Rational and thing.exp.q == 2:
                return t.Root(self.expr(thing.base)) ** thing.exp.p
            case "KroneckerDelta":
                return t.Delta(*map(self.whole, thing.args[:2]))
        return self.operation(thing)

    def operation(self, thing: Any) -> t.Expr:
        name = kind(thing)
        if name not in {"Pi", "Exp1", "Add", "Mul", "Pow", "Max", "Min", "Heaviside", *UNARY}:
            raise MismatchError(f"the checker cannot read SymPy's {name}")
        parts = tuple(map(self.expr, thing.args))
        match name:
            case "Pi" | "Exp1":
                return t.Pi() if name == "Pi" else t.Exp(t.ONE)
            case "Add" | "Mul":
                return t.Add(parts) if name == "Add" else t.Mul(parts)
            case "Pow":
                return t.Power(*parts)
            case "Max":
                return greatest(*parts)
            case "Min":
                return least(*parts)
            case "Heaviside":
                return t.Indicator(parts[0], ">", t.ZERO) + parts[1] * t.Indicator(parts[0], "=", t.ZERO)
        return t.Log(parts[0]) / t.Log(parts[1]) if len(parts) == 2 else UNARY[name](parts[0])

    def whole(self, thing: Any) -> t.Expr:
        expr = self.expr(thing)
        if not t.is_integer(expr):
            raise MismatchError(f"the index or limit {thing} is not a whole number in this block")
        return expr

    def value_of(self, symbol: Any) -> Array:
        """To SymPy a dummy is like no other symbol, and two symbols differ if their assumptions do."""
        name = name_in(self.theory.scope, symbol.name)
        value = self.theory.scope.get(name)
        if not isinstance(value, Value):
            raise MismatchError(f"the object has a symbol `{name}`, which this block does not declare")
        if kind(symbol) == "Dummy" or self.symbols.setdefault(name, symbol) != symbol:
            raise MismatchError(f"the object has a dummy, or a second symbol, that prints as `{name}`")
        return value.array

    def entry(self, symbol: Any, indices: list[t.Expr]) -> t.Expr:
        array, name = self.value_of(symbol), block_name(symbol.name)
        if len(indices) != len(array.axes):
            raise MismatchError(
                f"`{name}` has {len(array.axes)} indices here, and {len(indices)} in the object"
            )
        ranges = array.ranges()
        self.assumed(symbol, array.entry(*(each.index for each in ranges)), ranges)
        return pick(array, indices).scalar

    def assumed(self, symbol: Any, expr: t.Expr, ranges: tuple[Range, ...]) -> None:
        facts = symbol.assumptions0
        true = (fact.removeprefix("extended_") for fact in facts if facts[fact])
        strange = sorted(set(true) - UNDERSTOOD - SIGNS.keys())
        if facts.get("zero") is False and not any(map(facts.get, SIGNS)):
            facts = {**facts, "nonzero": True}
        strange += [f"not {fact}" for fact in ("integer", "real", "rational") if facts.get(fact) is False]
        if strange or (facts.get("algebraic") and not t.is_integer(expr)):
            raise MismatchError(
                f"SymPy takes {symbol} to be {(strange or ['whole'])[0]}, and this block does not"
            )
        signs = [sign for fact, sign in SIGNS.items() if facts.get(fact) or facts.get(f"extended_{fact}")]
        signs += [sign for fact, sign in (("positive", "≤"), ("negative", "≥")) if facts.get(fact) is False]
        outer = self.ranges if any(each.name in expr.free for each in self.ranges) else ()
        self.owed += [Claim(expr, sign, t.ZERO, outer + ranges) for sign in signs[:1]]

    def big_operator(self, thing: Any, limits: list[Any]) -> t.Expr:
        if not limits:
            return self.expr(thing.function)
        symbol, low, high = limits[-1]
        each = Range(t.fresh(block_name(symbol.name)), self.whole(low), self.whole(high))
        # SymPy gives a reversed sum a value of its own, so the limits must not be reversed.
        self.owed.append(Claim(each.high, "≥", each.low - 1, self.ranges))
        outer = dict(self.bound), self.ranges
        self.ranges += (each,)
        self.bind(symbol, each)
        term = t.Lambda((each.name,), self.big_operator(thing, limits[:-1]))
        self.bound, self.ranges = outer
        return (t.Sum if kind(thing) == "Sum" else t.Product)(each.low, each.high, term)

    def piecewise(self, pieces: list[Any]) -> t.Expr:
        """SymPy takes the first piece whose condition holds."""
        (value, condition), *rest = pieces
        if kind(condition) == "BooleanTrue":
            return self.expr(value)
        holds = self.truth(condition)
        if not rest:
            return t.Cases((holds,), (self.expr(value),))
        return t.Cases((holds, t.ONE - holds), (self.expr(value), self.piecewise(rest)))

    def truth(self, condition: Any) -> t.Expr:
        if kind(condition) == "Or":
            return t.ONE - none_of([self.truth(each) for each in condition.args])
        return all_of([t.Indicator(*claim[:3]) for claim in self.claims(condition)])

    def applied(self, call: Any, slopes: int, point: Any = None) -> t.Expr:
        """A function that the block declares, or one of its derivatives, at a point."""
        name = name_in(self.theory.scope, kind(call))
        declared = self.theory.scope.get(name)
        if not is_undefined_function(call) or not isinstance(declared, Arbitrary):
            raise MismatchError(f"the object has a function `{name}`, which this block does not declare")
        if not declared.takes_a_number or declared.function.outputs or len(call.args) != 1:
            raise MismatchError(f"in a SymPy object, `{name}` must take one number to one number")
        if told := {fact for fact, holds in call.func.default_assumptions.items() if holds} - OF_A_REAL:
            raise MismatchError(f"SymPy takes {name} to be {max(told)}, and this block does not")
        if self.symbols.setdefault(name, call.func) != call.func:
            raise MismatchError(f"the object has a second function that prints as `{name}`")
        argument = t.Lambda((t.fresh(""),), self.expr(point))
        return t.Applied(name, (), (t.ONE,) * slopes, t.ONE, t.ONE, argument)

    def slope(self, derivative: Any, variable: Any, point: Any) -> t.Expr:
        match getattr(derivative, "variable_count", ()):
            case [counted] if counted[1].is_Integer and derivative.expr.args == counted[:1] == (variable,):
                return self.applied(derivative.expr, int(counted[1]), point)
        raise MismatchError("a derivative is left undone: call `doit()` on the object")

    def moment(self, thing: Any) -> t.Expr:
        name, count = kind(thing), 2 if kind(thing) == "Covariance" else 1
        parts, conditions = thing.args[:count], thing.args[count:]
        values = [scalar(self.truth(part) if name == "Probability" else self.expr(part)) for part in parts]
        variables = tuple(scalar(self.expr(each)) for each in conditions if kind(each) == "RandomSymbol")
        events = tuple(self.truth(each) for each in conditions if kind(each) != "RandomSymbol")
        if any(map(fixes_a_real, events)):
            raise MismatchError(f"a {name} given the value of a real variable is out of the checker's reach")
        check_something_is_random(self.theory.context())
        if name in ("Variance", "Covariance"):
            return Average(events, variables).covariance(values[0], values[-1]).scalar
        return Average(events, variables).mean(values[0]).scalar

    def matrix(self, thing: Any) -> Array:
        return matrix(thing, self.expr, self.matrix_symbol)

    def matrix_symbol(self, symbol: Any) -> Array:
        """A column is a matrix with one column. The sizes that SymPy was told must be the block's."""
        array = self.value_of(symbol)
        array = Array("r", array.axes, array.entry) if array.layout == "^" else array
        if array.layout not in ("r", "rc"):
            raise MismatchError(f"`{symbol.name}` is a matrix in the object, and {array} here")
        sizes = [high - low + 1 for low, high in (*array.axes, (t.ONE, t.ONE))]
        self.owed += [
            Claim(size, "=", self.whole(told)) for size, told in zip(sizes, symbol.shape, strict=False)
        ]
        return array


def is_undefined_function(thing: Any) -> bool:
    return kind(type(thing)) == "UndefinedFunction"
