"""Numbers are exact, but a book that prints `2/3 = 0.67` has not made a slip."""

from fractions import Fraction

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s

MOST_DIGITS = 8  # nobody rounds to more


def rounds_to(value: Array | None, other: list[s.Node], trace: Trace) -> list[Claim | Law]:
    r"""`a \approx 0.67` says that a is within half of the last place. Some books are less strict."""
    match [s.unsigned(each) for each in other]:
        case [s.Number(place, digits) as numeral] if value and not value.layout:
            number = Fraction(digits) * (1 if numeral is other[0] else -1)
            gap, unit = t.Abs(value.scalar - number), Fraction(1, 10 ** len(digits.partition(".")[2]))
            loosely = None if gap.free else Claim(gap, "≤", t.Number(max(unit, abs(number) / 10)))
            refusal = TwoReadingsError(
                Form.ROUNDING, place, r"\approx \text{the nearest decimal}", r"\in [a, b]"
            )
            trace.caveats[Caveat(refusal, other=loosely)] = None
            low, high = t.Number(number - unit / 2), t.Number(number + unit / 2)
            return [Claim(value.scalar, "≥", low), Claim(value.scalar, "≤", high)]
    raise ShapeError("an approximation is out of the checker's reach, unless it ends with a rounded number")


def up_to_rounding(left: Array | None, right: Array | None, syntax: list[s.Node]) -> Claim | None:
    """That two numbers differ by less than the last printed place, if one is worked out from decimals."""
    if not (left and right) or left.layout or right.layout:
        return None
    numeric = [side for side in syntax if not s.variables_in(side)]
    numerals = [each for side in numeric for each in s.walk(side) if isinstance(each, s.Number)]
    decimals = [each for each in numerals if "." in each.digits]
    if not decimals or any(len(each.digits.lstrip("0.")) > MOST_DIGITS for each in decimals):
        return None
    places = {each: len(each.digits.partition(".")[2]) for each in decimals}
    last_place: t.Expr = t.Number(Fraction(1, 10 ** max(places.values())))
    alone = [s.unsigned(side) for side in numeric]
    if any(count > 1 and each not in alone for each, count in places.items()):  # its error is carried along
        last_place *= t.Max(t.ONE, t.Abs(left.scalar))
    return Claim(t.Abs(left.scalar - right.scalar), "<", last_place)
