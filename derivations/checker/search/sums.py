"""Puts a polynomial back under one sum or one expectation, so that it can be studied term by term."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.keys import flatten
from derivations.checker.kernel.polynomial import Monomial, Poly, term_of
from derivations.checker.search.trees import new_index
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range

Total = t.Sum | t.Expectation
MAX_CHOICES = 4


def total(low: t.Expr, high: t.Expr, index: t.Symbol, term: t.Expr) -> Total:
    """The sum over a range, or the mean if the range is that of the outcomes."""
    kind = t.Expectation if (low, high) == t.OUTCOMES else t.Sum
    return kind(low, high, t.Lambda((index.name,), term))


def inside(context: Context, whole: Total) -> tuple[Context, t.Symbol]:
    """The context of a term, and its index, as `rules.termwise` will bind them."""
    return context.bind(context.simple(whole.low), context.simple(whole.high))


def over(ranges: Sequence[Range], term: t.Expr) -> t.Expr:
    """The total over all the ranges, of which the first is outermost."""
    for each in reversed(ranges):
        term = total(each.low, each.high, each.index, term)
    return term


def openings(monomial: Monomial) -> list[Total]:
    """The monomial as a sum over each of its indices in turn."""
    found: list[Total] = []
    for at, (base, power) in enumerate(monomial):
        if isinstance(base.tree, Total) and power >= 1 and power.denominator == 1:
            others = term_of((each, times - (place == at)) for place, (each, times) in enumerate(monomial))
            if isinstance(base.tree, t.Expectation):
                ranges = [Range(t.fresh(""), *t.OUTCOMES)]
                factors = [base.tree.term(ranges[0].index)]
            else:
                ranges, factors = flatten(base.tree)
            for outer in ranges:
                body = over([each for each in ranges[::-1] if each != outer], t.Mul((others, *factors)))
                found += [total(outer.low, outer.high, outer.index, body)] * int(min(power, 4))
    return found


def regroupings(poly: Poly) -> Iterator[tuple[Total, bool]]:
    """Sums that equal the whole polynomial (True), or those of its terms that have a sum over one range."""
    opened = {monomial: openings(monomial) for monomial in poly}
    for low, high in dict.fromkeys((each.low, each.high) for ways in opened.values() for each in ways):
        index = new_index()
        ways = {
            m: [each.term(index) for each in opened[m] if (each.low, each.high) == (low, high)] for m in poly
        }
        is_mean = (low, high) == t.OUTCOMES
        shares = {m: term_of(m) if is_mean else term_of(m) / (high - low + 1) for m in poly}
        most = max(map(len, ways.values()))
        summed = [m for m in poly if ways[m]]

        # Averaging over which index is outermost makes the term symmetric in them.
        def average(terms: list[t.Expr]) -> t.Expr:
            return t.Add(tuple(terms)) * Fraction(1, len(terms))

        choices = [({m: average(ways[m]) for m in summed}, len(summed) == len(poly))]
        if any(len(each) < most for each in ways.values()):
            choices.append(({m: average(ways[m] + [shares[m]] * (most - len(ways[m]))) for m in poly}, True))
        if most > 1:
            picks = islice(product(*(ways[m] for m in summed)), MAX_CHOICES)
            choices += [(dict(zip(summed, pick, strict=True)), len(summed) == len(poly)) for pick in picks]
        for terms, whole in choices:
            body = t.Add(tuple(term * poly[m] for m, term in terms.items()))
            yield total(low, high, index, body), whole


def as_written(gap: t.Expr, jointly: bool = False) -> Iterator[Total]:
    """The gap under one sum or mean, with nothing multiplied out: E[a] - 2 E[b] becomes E[a - 2 b].

    With `jointly`, E[a] E[b] is also tried as E[a b], which is right only if the two are independent.
    """
    index = new_index()
    for axis in dict.fromkeys((each.low, each.high) for each in t.walk(gap) if isinstance(each, Total)):
        if (axis[0].free | axis[1].free) <= gap.free and (term := term_under(gap, axis, index)):
            yield total(*axis, index, term)
            if jointly and axis == t.OUTCOMES and (joint := without_means(gap, index)) != term:
                yield total(*axis, index, joint)


def without_means(expr: t.Expr, outcome: t.Symbol) -> t.Expr:
    if isinstance(expr, t.Expectation):
        return expr.term(outcome)
    is_arithmetic = isinstance(expr, t.Add | t.Mul | t.Product | t.Lambda)
    return expr.map(lambda part: without_means(part, outcome)) if is_arithmetic else expr


def term_under(expr: t.Expr, axis: t.Axis, index: t.Symbol) -> t.Expr | None:
    """A term whose total over the axis is the expression, if that is linear in such totals."""
    match expr:
        case t.Sum(low, high, term) | t.Expectation(low, high, term) if (low, high) == axis:
            return term(index)
        case t.Sum(low, high, term):
            inner = new_index()
            body = term_under(term(inner), axis, index)
            return body and t.Sum(low, high, t.Lambda((inner.name,), body))
        case t.Add(parts):
            terms = [term_under(part, axis, index) for part in parts]
            count = t.ONE if axis == t.OUTCOMES else axis[1] - axis[0] + 1
            shared = (term or part / count for term, part in zip(terms, parts, strict=True))
            return t.Add(tuple(shared)) if any(terms) else None
        case t.Mul(parts):
            for at, part in enumerate(parts):
                if body := term_under(part, axis, index):
                    return t.Mul((*parts[:at], body, *parts[at + 1 :]))
    return None


def pair_by_pair(context: Context, term: t.Expr, i: Range, j: Range, prove: Prover) -> Theorem | None:
    """That a total over two ranges is not negative, since no term is."""

    def row(inner: Context, claim: Claim) -> Theorem | None:
        assert isinstance(claim.left, Total)
        return rules.termwise(inner, claim.left, "≥", prove)

    return rules.termwise(context, total(i.low, i.high, i.index, over([j], term)), "≥", row)
