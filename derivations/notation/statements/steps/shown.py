"""What a chain claims in a `show`, where it may hold an update, an extreme or a rounded number."""

from collections.abc import Iterator
from itertools import pairwise

from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements import optima
from derivations.notation.statements.chains import Chain
from derivations.notation.statements.relations import is_defined, related
from derivations.notation.statements.steps import extremes
from derivations.notation.statements.steps.links import Said, at_link, said, text_of
from derivations.notation.statements.steps.rounding import up_to_rounding
from derivations.notation.statements.steps.sides import Side
from derivations.notation.statements.steps.updates import doubt_plain_sign, updated
from derivations.notation.statements.theory import Theory
from derivations.notation.text.tokens import Token, latex


def shown(theory: Theory, chain: Chain, sides: list[Side]) -> Iterator[Said]:
    for at, (link, (left, right)) in enumerate(zip(chain.links, pairwise(sides), strict=True)):
        with at_link(link):
            if any(optima.is_extreme(theory, side.tokens) for side in (left, right)):
                yield extremes.compared(theory, left, link, right)
            elif not at and chain.links[1:] and (first := update(theory, left, link, right)):
                yield first
            else:
                found = said(theory, sides, at, link)
                yield found._replace(caveats=[*found.caveats, *rounding(theory, left, link, right)])


def rounding(theory: Theory, left: Side, link: Token, right: Side) -> list[Caveat]:
    nearly = link.text == "=" and (
        up_to_rounding(left.array, right.array, left.syntax + right.syntax)
        or nearly_best(theory, left, right)
        or nearly_best(theory, right, left)
    )
    if not nearly:
        return []
    refusal = TwoReadingsError(Form.ROUNDING, link.place, rf"\approx {latex(right.tokens)}", r"= \frac{a}{b}")
    return [Caveat(refusal, other=nearly)]


def nearly_best(theory: Theory, optimum: Side, point: Side) -> Claim | None:
    """A best point that was rounded is still as good as those two last places from it, on either side."""
    near = up_to_rounding(point.array, point.array, point.syntax)
    if not (near and point.array and optima.is_optimum(optimum.tokens)):
        return None
    best = optima.optimum(theory, optimum.tokens, Trace())
    if [each.layout for each in best.point] != [""]:
        return None
    below, at, above = best.around(point.array.scalar, near.right * 2)
    return Claim(t.Indicator(at, best.is_best, below) * t.Indicator(at, best.is_best, above), "=", t.ONE)


def update(theory: Theory, left: Side, link: Token, right: Side) -> Said | None:
    if not (left.array and right.array):
        return None
    if not (name := updated(theory, left.syntax[0], link, right.syntax[0])):
        doubt_plain_sign(left.syntax[0], link, right.syntax[0], left.trace)
        return None
    claims = [*map(is_defined, related(left.array, "=", right.array))]
    left.trace.note(
        Form.ASSIGNMENT, f"{name} is given a new value, of which this says only that it is defined"
    )
    text = rf"{text_of(theory, left)} \leftarrow {text_of(theory, right)}"
    return Said(claims, text, [left, right], updates=name)
