"""Restates a hypothesis that compares two likelihoods, c e^a ≥ c e^b, as c a ≥ c b.

The two are defined and true at the same points, whatever the sign of c. For Gaussians the second compares
polynomials, so its best point is rational and can be proved best. An irrational c would spoil that, so it
is asked to be positive instead.
"""

from derivations.checker.refuter.points.conditions import Hypothesis
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law


def by_exponents(hypothesis: Hypothesis) -> list[Hypothesis]:
    """Hypotheses that together imply it."""
    positive: list[Hypothesis] = []

    def throughout(part: Hypothesis) -> Hypothesis:
        if isinstance(part, Law):
            return part._replace(given=tuple(map(throughout, part.given)), claim=restated(part.claim))
        return restated(part)

    def restated(part: Claim) -> Claim:
        (factor, left), (other, right) = apart(part.left), apart(part.right)
        if factor != other or t.ZERO in (left, right):
            return part
        if factor.free <= hypothesis.free and any(isinstance(each, t.Pi | t.Root) for each in t.walk(factor)):
            positive.append(Claim(factor, ">"))
            factor = t.ONE
        return part._replace(left=factor * left, right=factor * right)

    whole = throughout(hypothesis)
    return [*positive, whole]


def apart(expr: t.Expr) -> tuple[t.Expr, t.Expr]:
    """The c and the a of c e^a."""
    match expr:
        case t.Exp(exponent):
            return t.ONE, exponent
        case t.Mul(parts):
            factors, exponents = zip(*map(apart, parts), strict=True)
            if any(each != t.ZERO for each in exponents):
                return t.Mul(factors), t.Add(exponents)
        case t.Product(low, high, t.Lambda(names, body)):
            factor, exponent = apart(body)
            if exponent != t.ZERO:
                return t.Product(low, high, t.Lambda(names, factor)), t.Sum(
                    low, high, t.Lambda(names, exponent)
                )
    return expr, t.ZERO
