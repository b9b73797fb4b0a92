"""Completes the square, to compare a quadratic f of a number or an array at two points u and w.

If w is where f is least, then f(u) - f(w) is Q(u - w), where Q is the part of f of degree 2. Once u - w is
multiplied out, the sign of that is hard to see. So it is proved as a law about Q(h) for every h, and then
taken at h = u - w. If Q(h) > 0 for every h but 0, then no other point is as low as w.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, sums, trees
from derivations.checker.search.direct import directly
from derivations.checker.search.guide import guide_of
from derivations.checker.search.laws.matching import Guess, guesses
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Variable


class Square(NamedTuple):
    """`name` is that of u. `form` is Q(h), for the variable `h`. `step` is the value u - w."""

    name: str
    h: Variable
    form: t.Expr
    step: t.Lambda


def by_completing_the_square(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """`then` proves the sign of Q."""
    if claim.sign == "≥":
        for square in squares(context, claim.gap, claim):
            if theorem := from_square(context, claim, square, then):
                return theorem
    for fact in reversed(context.facts) if claim.sign == "=" else ():
        if fact.claim.sign == "≥" and not fact.claim.ranges and not fact.claim.free.isdisjoint(claim.free):
            for square in squares(context, -fact.claim.gap, fact.claim):
                if theorem := is_alone(context, claim, fact, square, then):
                    return theorem
    return None


def squares(context: Context, excess: t.Expr, claim: Claim) -> Iterator[Square]:
    """For a claim whose sides are f(u) and f(w), in either order. `excess` is the one that should be ≥ 0."""
    for side, other in ((claim.left, claim.right), (claim.right, claim.left)):
        reals = {each.name for each in t.walk(side) if isinstance(each, t.Symbol) and not each.integer}
        for name in sorted(reals & side.free - other.free):
            centre = next(guesses(side, other, [name], {}), None)
            with suppress(UndefinedError):
                if centre and (square := square_about(context, excess, centre)):
                    yield square


def square_about(context: Context, excess: t.Expr, centre: Guess) -> Square | None:
    functions = (each for each in t.walk(context.simple(excess)) if isinstance(each, t.Elementary))
    if any(centre.name in each.free for each in functions):
        return None
    h = Variable(t.fresh("h"), axes=tuple((low, high) for _, low, high in centre.ranges))
    names, indices = centre.value.names, tuple(each.index for each in centre.ranges)

    def at(times: int) -> t.Expr:
        return t.substitute(excess, {centre.name: t.Lambda(names, h.entry(*indices) * times)})

    if context.normal(at(2) - at(1) * 3 + at(0) * 3 - at(-1)):  # it is not a quadratic
        return None
    form = context.simple((at(1) + at(-1)) / 2 - at(0))
    if form == t.ZERO:
        return None
    return Square(centre.name, h, form, t.Lambda(names, t.Symbol(centre.name, indices) - centre.entry))


def from_square(context: Context, claim: Claim, square: Square, then: Prover) -> Theorem | None:
    law = Law((), (square.h,), (), Claim(square.form, "≥"))

    def finish(inner: Context, _: Claim) -> Theorem | None:
        bound = laws.specialise(inner, law, {square.h.name: square.step}, lemmas.at_each_index(directly))
        rest = bound and linear_part(context, claim.gap - bound.claim.gap, then)
        return bound and rest and rules.algebra(inner, claim, [bound, rest])

    return laws.with_law(context, claim, law, partial(from_terms, then), finish)


def is_alone(context: Context, claim: Claim, fact: Theorem, square: Square, then: Prover) -> Theorem | None:
    """If an entry of u differed from that of w, then f(u) would be above f(w), against the fact."""
    ranges = square.h.ranges()
    length = sums.over(ranges, square.h.entry(*(each.index for each in ranges)) ** 2)
    law = Law((), (square.h,), (Claim(length, ">"),), Claim(square.form, ">"))
    indices = next((each.indices for each in trees.free_entries(claim.gap) if each.name == square.name), ())
    quadratic = t.substitute(square.form, {square.h.name: square.step})
    rest = linear_part(context, -fact.claim.gap - quadratic, then)
    not_above = rest and rules.algebra(context, Claim(quadratic, "≤"), [fact, rest])
    if not not_above:
        return None

    def in_case(case: Context, _: Claim) -> Theorem | None:
        if case.facts[-1].claim == claim:
            return case.facts[-1]
        guide_of(case).points.keep_points(case)
        above = laws.specialise(case, law, {square.h.name: square.step}, partial(from_one_entry, indices))
        absurd = above and rules.algebra(case, Claim(t.ZERO, ">"), [above, not_above])
        return absurd and rules.arithmetic(case, claim, [absurd])

    return laws.with_law(
        context,
        claim,
        law,
        partial(from_terms, then),
        lambda inner, _: rules.cases(inner, claim, claim, in_case),
    )


def from_terms(then: Prover, context: Context, claim: Claim) -> Theorem | None:
    """The sign of Q from those of its terms. If one is to be positive, it is the shortest, such as λ Σ h²."""
    terms = claim.left.terms if isinstance(claim.left, t.Add) else (claim.left,)
    ordered = t.Add(tuple(sorted(terms, key=lambda term: term.size)))
    theorem = rules.by_form(context, ordered, claim.sign, context.guide.side_condition)
    return rules.algebra(context, claim, [theorem]) if theorem else then(context, claim)


def from_one_entry(indices: Sequence[t.Expr], context: Context, claim: Claim) -> Theorem | None:
    """A sum of squares is positive, since its term at these indices is."""
    if claim.sign != ">":
        return lemmas.at_each_index(directly)(context, claim)
    if not isinstance(claim.left, t.Sum) or not indices:
        return rules.by_form(
            context, claim.left, ">", lambda _, base: rules.arithmetic(context, base, context.facts[-1:])
        )
    bound = rules.one_term(context, claim.left, indices[0], context.guide.side_condition)
    term = bound and from_one_entry(indices[1:], context, Claim(bound.claim.right, ">"))
    return bound and term and rules.algebra(context, claim, [bound, term])


def linear_part(context: Context, linear: t.Expr, then: Prover) -> Theorem | None:
    """That the part of degree 1 is not negative. Most often it is 0."""
    theorem = then(context, Claim(linear, "="))
    return theorem or then(context, Claim(linear, "≥"))
