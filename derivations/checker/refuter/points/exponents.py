"""Restates a hypothesis that compares two likelihoods, c e^a ≥ c e^b, as c a ≥ c b.

The two are defined and true at the same points, whatever the sign of c. For Gaussians the second compares
polynomials, so its best point is rational and can be proved best.
"""

from derivations.checker.refuter.points.conditions import Hypothesis
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law


def by_exponents(hypothesis: Hypothesis) -> Hypothesis:
    if isinstance(hypothesis, Law):
        return hypothesis._replace(
            given=tuple(map(by_exponents, hypothesis.given)), claim=restated(hypothesis.claim)
        )
    return restated(hypothesis)


def restated(claim: Claim) -> Claim:
    (factor, left), (other, right) = apart(claim.left), apart(claim.right)
    if factor != other or t.ZERO in (left, right):
        return claim
    return claim._replace(left=factor * left, right=factor * right)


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
