"""The meaning of conditions and of sets. A condition is 1 or 0, and a set is a column of those."""

from fractions import Fraction
from itertools import pairwise

from derivations.notation import tree as t
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import SET, Array, coefficients, size
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.scope import Scope, Value
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import is_listed
from derivations.notation.syntax.writer import written


def truth(context: Context, syntax: s.Node) -> t.Expr:
    """1 where a condition holds, and 0 where it does not."""
    match s.bare(syntax):
        case s.Event(_, indicator):
            number = context.number(indicator)
            return (
                t.Indicator(number, "=", t.ONE) if isinstance(arrays.unguarded(number), t.Symbol) else number
            )
        case s.Relation(_, sides, relations):
            pairs = zip(pairwise(map(context.number, sides)), relations, strict=True)
            return all_of([t.Indicator(left, relation, right) for (left, right), relation in pairs])
        case s.Member(_, element, members):
            return holds(as_set(context, members), context.integer(element))
        case s.Junction(_, "and", conditions):
            return all_of([truth(context, each) for each in conditions])
        case s.Junction(_, "nor", conditions):
            return none_of([truth(context, each) for each in conditions])
        case s.Junction(_, "or", conditions):
            return t.ONE - none_of([truth(context, each) for each in conditions])
    raise NotationError(f"expected a condition here, such as `{written(syntax)} > 0`", syntax.place)


def all_of(conditions: list[t.Expr]) -> t.Expr:
    """One may guard those after it, as in `a > 0 and log a > 0`."""
    first, *rest = conditions
    guarded = (each for later in rest for each in t.walk(later) if not each.free.isdisjoint(first.free))
    if any(isinstance(each, t.Power | t.Log | t.Root) and may_be_undefined(each) for each in guarded):
        return t.Cases((first, t.ONE - first), (all_of(rest), t.ZERO))
    return t.Mul(tuple(conditions)) if rest else first


def none_of(conditions: list[t.Expr]) -> t.Expr:
    return all_of([t.ONE - each for each in conditions])


def may_be_undefined(expr: t.Expr) -> bool:
    if isinstance(expr, t.Power):
        return not (
            isinstance(expr.exponent, t.Number) and t.is_integer(expr.exponent) and expr.exponent.value > 0
        )
    return isinstance(expr, t.Log | t.Root | t.Factorial | t.Inverse | t.Cases | t.Derivative)


def cases(context: Context, syntax: s.Cases) -> Array:
    conditions = [truth(context, each) for each in syntax.conditions]
    if len(syntax.values) > len(conditions):
        conditions.append(none_of(conditions))
    values = [context.array(value) for value in syntax.values]
    return arrays.entrywise(values, "choose between", lambda *entries: t.Cases(tuple(conditions), entries))


def as_set(context: Context, syntax: s.Node) -> Array:
    found = listed(context, syntax) if is_listed(syntax) else context.array_or_set(syntax)
    if not found.is_set:
        raise NotationError(f"expected a set of whole numbers here, not {found}", syntax.place)
    return found


def span(context: Context, syntax: s.Span) -> Array:
    low, high = (arrays.tidy_size(context.integer(end)) for end in (syntax.low, syntax.high))
    return arrays.build(SET, (forwards(context.scope, (low, high), syntax.place),), lambda _: t.ONE)


def listed(context: Context, syntax: s.Brackets) -> Array:
    """It is a part of the range from its least member to its greatest."""
    members = [coefficients(context.integer(part)) for part in syntax.parts]
    if any(each.keys() != {""} for each in members):
        raise NotationError(r"a set lists numbers: or write `\{i \in 1..n : ...\}`", syntax.place)
    numbers = sorted({int(each[""]) for each in members})
    axis = t.Number(numbers[0]), t.Number(numbers[-1])
    if numbers[-1] - numbers[0] < len(numbers):
        return arrays.build(SET, (axis,), lambda _: t.ONE)
    return arrays.build(SET, (axis,), lambda at: t.Add(tuple(t.Delta(at, t.Number(n)) for n in numbers)))


def holds(members: Array, number: t.Expr) -> t.Expr:
    """1 if the set holds the whole number. Past the ends of its range, it does not."""
    ((low, high),) = members.axes
    inside = t.Indicator(number, "≥", low) * t.Indicator(number, "≤", high)
    return t.Cases((inside, t.ONE - inside), (members.entry(number), t.ZERO))


def forwards(scope: Scope, limits: t.Axis, place: Place) -> t.Axis:
    """Anything holds over an empty range, so one that is written backwards is refused."""
    low, high = limits
    length = coefficients(high - low)
    constant = length.pop("", 0)
    slopes = [slope for slope in length.values() if slope]
    is_never_long = all(slope < 0 for slope in slopes) and constant + sum(slopes) < bool(slopes)
    if is_never_long or counts_down(scope, limits):
        raise NotationError(
            f"the range {size(limits)} is empty or runs backwards: write its low end first", place
        )
    return limits


def counts_down(scope: Scope, limits: t.Axis) -> bool:
    """Whether large sizes put its ends in the wrong order, as in n - 1..1, or n..k with k inside 1..n."""
    low, high = limits
    values = {name: value for name in (high - low).free if isinstance(value := scope.get(name), Value)}
    middles = {name: t.Add(value.span) * Fraction(1, 2) for name, value in values.items() if value.span}
    length = coefficients(t.substitute(high - low, middles))
    slopes = {term: slope for term, slope in length.items() if slope and isinstance(term, t.Expr)}
    return bool(slopes) and all(slope < 0 and term.free <= scope.keys() for term, slope in slopes.items())
