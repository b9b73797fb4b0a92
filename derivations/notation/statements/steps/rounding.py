"""Numbers are exact, but a book that prints `2/3 = 0.67` has not made a slip."""

from fractions import Fraction

from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.statements.steps.sides import Side
from derivations.notation.syntax import nodes as s

MOST_DIGITS = 8  # nobody rounds to more


def up_to_rounding(left: Side, right: Side) -> Claim | None:
    """That two numbers differ by less than the last printed place, if one is worked out from decimals."""
    if not (left.array and right.array) or left.array.layout or right.array.layout:
        return None
    numeric = [side for side in (left, right) if not s.variables_in(side.syntax[0])]
    numerals = [each for side in numeric for each in s.walk(side.syntax[0]) if isinstance(each, s.Number)]
    decimals = [each for each in numerals if "." in each.digits]
    if not decimals or any(len(each.digits.lstrip("0.")) > MOST_DIGITS for each in decimals):
        return None
    places = {each: len(each.digits.partition(".")[2]) for each in decimals}
    last_place: t.Expr = t.Number(Fraction(1, 10 ** max(places.values())))
    alone = [s.unsigned(side.syntax[0]) for side in numeric]
    if any(count > 1 and each not in alone for each, count in places.items()):  # its error is carried along
        last_place *= t.Max(t.ONE, t.Abs(left.array.scalar))
    return Claim(t.Abs(left.array.scalar - right.array.scalar), "<", last_place)
