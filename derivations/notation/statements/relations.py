"""What a relation between two arrays claims of their entries, and what a `for` makes of a claim."""

from collections.abc import Callable, Sequence

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Range, Variable
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import OUTCOME, Array, ShapeError, blocks, linear_algebra
from derivations.notation.text.vocabulary import DEFINITENESS


def related(left: Array, relation: str, right: Array) -> list[Claim]:
    if relation not in ("=", "≠"):
        left, right = arrays.spread([left, right], lambda _: True)
    one, other = arrays.alike([left, right], "compare")
    if relation in DEFINITENESS and one.layout == "rc":
        greater, lesser = (left, right) if DEFINITENESS[relation] in ">≥" else (right, left)
        return definite(greater, lesser, is_strict=DEFINITENESS[relation] in "<>")
    for inverse, rest in ((one, other), (other, one)) if relation == "=" else ():
        if inverse.inverts and rest.blocks:  # a square matrix has no other inverse than one on its right
            return related(linear_algebra.multiply(inverse.inverts, rest), "=", arrays.identity())
    if relation == "=" and (one.blocks or other.blocks):
        return [compared(a, b, relation) for row in blocks.aligned([one, other]) for a, b in row]
    return [compared(one, other, DEFINITENESS.get(relation, relation))]


def compared(left: Array, right: Array, relation: str) -> Claim:
    """Arrays are equal, or ordered, entry by entry. They differ when any entry does."""
    if left.layout == "rc" and relation not in "=≠":
        raise ShapeError(r"matrices have no order: compare their entries, or write `\succeq`")
    if left.layout and relation == "≠":
        squares = blocks.entrywise([left, right], "compare", lambda one, other: (one - other) ** 2)
        return Claim(arrays.sum_of_entries(squares), ">")
    ranges = left.ranges()
    indices = [each.index for each in ranges]
    return Claim(left.entry(*indices), relation, right.entry(*indices), ranges)


def definite(greater: Array, lesser: Array, is_strict: bool) -> list[Claim]:
    """Their difference is symmetric, and its least eigenvalue is positive, or not negative."""
    gap = greater if lesser == arrays.ZERO else arrays.entrywise([greater, lesser], "compare", t.Expr.__sub__)
    least = t.LeastEigenvalue(*linear_algebra.square(gap), gap.entry)
    return [compared(gap, linear_algebra.transpose(gap), "="), Claim(least, ">" if is_strict else "≥")]


def for_all(
    proposition: Claim | Law,
    ranges: Sequence[Range] = (),
    variables: Sequence[Variable] = (),
    given: Sequence[Claim | Law] = (),
) -> Claim | Law:
    """The proposition, for all these indices and variables at which what is given holds."""
    if isinstance(proposition, Law):
        inner = proposition
        return Law(
            (*ranges, *inner.ranges), (*variables, *inner.variables), (*given, *inner.given), inner.claim
        )
    if variables or given:
        return Law(tuple(ranges), tuple(variables), tuple(given), proposition)
    return proposition._replace(ranges=(*ranges, *proposition.ranges))


def at_every_outcome(proposition: Claim | Law) -> Claim | Law:
    """What holds a random variable outside any expectation is about every outcome."""
    if OUTCOME.name not in proposition.free:
        return proposition
    outcome = Range(t.fresh(OUTCOME.name), *t.OUTCOMES)
    return for_all(proposition.substitute({OUTCOME.name: outcome.index}), [outcome])


def is_defined(proposition: Claim | Law) -> Claim | Law:
    """The claim that the proposition's two sides have values."""
    if isinstance(proposition, Law):
        both = proposition.claim.left + proposition.claim.right
        return proposition._replace(claim=Claim(both, "=", both, proposition.claim.ranges))
    both = proposition.left + proposition.right
    return Claim(both, "=", both, proposition.ranges)


def mapped(proposition: Claim | Law, change: Callable[[t.Expr], t.Expr]) -> Claim | Law:
    """With the two sides of each of its claims changed."""

    def sides(claim: Claim) -> Claim:
        return claim._replace(left=change(claim.left), right=change(claim.right))

    if isinstance(proposition, Claim):
        return sides(proposition)
    given = tuple(mapped(each, change) for each in proposition.given)
    return proposition._replace(given=given, claim=sides(proposition.claim))
