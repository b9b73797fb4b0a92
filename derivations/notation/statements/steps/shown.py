"""What a chain claims in a `show`, where it may start with an update, or print rounded numbers."""

from collections.abc import Iterator

from derivations.notation.errors import NotationError
from derivations.notation.meaning.arrays import ShapeError
from derivations.notation.meaning.scope import Caveat
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.chains import Chain
from derivations.notation.statements.relations import is_defined, related
from derivations.notation.statements.steps.rounding import up_to_rounding
from derivations.notation.statements.steps.sides import Said, Side, relations, text_of
from derivations.notation.statements.steps.updates import doubt_plain_sign, updated
from derivations.notation.statements.theory import Theory
from derivations.notation.text.tokens import Token


def shown(theory: Theory, chain: Chain, sides: list[Side]) -> Iterator[Said]:
    if chain.links[1:] and (first := update(theory, sides[0], chain.links[0], sides[1])):
        yield first
        chain, sides = Chain(chain.sides[1:], chain.links[1:]), sides[1:]
    for link, said in zip(chain.links, relations(theory, chain, sides), strict=True):
        if link.text == "=" and (nearly := up_to_rounding(*said.sides)):
            refusal = TwoReadingsError(Form.ROUNDING, link.place, r"= \frac{2}{3}", r"\in [0.66, 0.68]")
            said = said._replace(caveats=[Caveat(refusal, other=nearly)])
        yield said


def update(theory: Theory, left: Side, link: Token, right: Side) -> Said | None:
    if not (left.array and right.array):
        return None
    if not (name := updated(theory, left.syntax[0], link, right.syntax[0])):
        doubt_plain_sign(left.syntax[0], link, right.syntax[0], left.trace)
        return None
    try:
        claims = [*map(is_defined, related(left.array, "=", right.array))]
    except ShapeError as error:
        raise NotationError(str(error), link.place) from None
    left.trace.note(
        Form.ASSIGNMENT, f"{name} is given a new value, of which this says only that it is defined"
    )
    text = rf"{text_of(theory, left)} \leftarrow {text_of(theory, right)}"
    return Said(claims, text, [left, right], updates=name)
