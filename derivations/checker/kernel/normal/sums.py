"""Sums, products and maxima over a range, and the series and integrals that are cited.

A short range is written out, and a range is split at the guide's cuts. Otherwise the term is normalised with
its index bound, and each of its monomials is summed apart. What is left of one is an atom, such as Σ x_i y_i.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import cast

from derivations.checker.kernel.normal.forms import Cuts, Forms
from derivations.checker.kernel.normal.powers import factors
from derivations.checker.kernel.polynomial import (
    Monomial,
    Poly,
    add,
    merge,
    scale,
    term_of,
    tree_of,
    value_of,
)
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t

UNROLL = 24  # a sum of at most so many terms is written out
MAX_COMPARED = 3  # and so is the greatest of so many


def written_out(forms: Forms, low: t.Expr, high: t.Expr, term: t.Lambda) -> tuple[t.Expr, ...] | None:
    """The terms, if their number is known and small."""
    count = value_of(forms.normal(high - low + 1))
    return None if count is None or count > UNROLL else tuple(term(low + step) for step in range(int(count)))


def halves(forms: Forms, low: t.Expr, high: t.Expr, cuts: Cuts) -> list[tuple[t.Expr, t.Expr, Cuts]]:
    """The range on either side of the first cut that lies in it, with the cuts that are left."""
    for at, cut in enumerate(cuts, 1):
        proper = t.is_integer(cut) and forms.normal(cut - low + 1) and forms.normal(high - cut)
        if proper and forms.holds(cut, "≥", low - 1) and forms.holds(cut, "≤", high):
            return [(low, forms.simple(cut), cuts[at:]), (forms.simple(cut + 1), high, cuts[at:])]
    return []


def total(forms: Forms, low: t.Expr, high: t.Expr, term: t.Lambda, cuts: Cuts) -> Poly:
    if (terms := written_out(forms, low, high, term)) is not None:
        return forms.normal(t.Add(terms))
    if parts := halves(forms, low, high, cuts):
        return add(*(total(forms, first, last, term, rest) for first, last, rest in parts))
    inner, index = forms.under(term, low, high)
    monomials = inner.normal(term(index))
    return add(*(scale(total_of(forms, low, high, index, each), c) for each, c in monomials.items()))


def total_of(forms: Forms, low: t.Expr, high: t.Expr, index: t.Symbol, monomial: Monomial) -> Poly:
    """The sum of one monomial: a delta picks a term, and what does not depend on the index comes out."""
    term = t.Lambda((index.name,), term_of(monomial))
    if only := picked(forms, low, high, index, [base.tree for base, _ in monomial]):
        return forms.normal(term(only))
    if mean := picked_by_chance(forms, low, high, index, monomial):
        with suppress(UndefinedError):  # the other factors may be hard to prove defined at a random index
            return forms.normal(mean)
    inside = [pair for pair in monomial if index.name in pair[0].tree.free]
    outside: Poly = {tuple(pair for pair in monomial if pair not in inside): 1}
    if not forms.holds(low, "≤", high):
        if forms.holds(low, ">", high):
            return {}
        try:  # the factors were defined only if the sum had a term
            outside = forms.normal(tree_of(outside))
        except UndefinedError:
            return forms.opaque(t.Sum(low, high, term))
    if not inside:
        return forms.times(outside, forms.normal(t.Max(t.ZERO, high - low + 1)))
    term = t.Lambda((index.name,), term_of(inside))
    whole = t.Sum(low, high, term)
    moved = shifted(whole, index)
    return forms.times(outside, forms.normal(moved) if moved else forms.settled(whole))


def picked(
    forms: Forms, low: t.Expr, high: t.Expr, index: t.Symbol, factors: Sequence[t.Expr]
) -> t.Expr | None:
    """The index in the range at which a delta among the factors is 1."""
    for factor in factors:
        if isinstance(factor, t.Delta) and factor.right == t.ZERO and (solved := solve(factor.left, index)):
            _, root = solved
            if forms.in_range(root, low, high):
                return root
    return None


def picked_by_chance(
    forms: Forms, low: t.Expr, high: t.Expr, index: t.Symbol, monomial: Monomial
) -> t.Expr | None:
    """Σ g_k E[δ(Z - k)] is E[g_Z], if Z is in the range at every outcome."""
    means = [base for base, _ in monomial if isinstance(base.tree, t.Expectation | t.Conditional)]
    means = [base for base in means if index.name in base.tree.free]
    if len(means) != 1 or (means[0], 1) not in monomial:
        return None
    mean = cast(t.Expectation | t.Conditional, means[0].tree)
    if index.name in replace(mean, term=t.Lambda((), t.ZERO)).free:  # it is in what is given
        return None
    inner, outcome = forms.bind(*t.OUTCOMES)  # this has the name of `index`, so that is renamed
    k = t.Symbol(t.fresh(""), (), True)
    rest = t.substitute(term_of(pair for pair in monomial if pair[0] not in means), {index.name: k})
    body = t.substitute(mean.term.body, {index.name: k, mean.term.names[0]: outcome})
    if not (root := picked(inner, low, high, k, body.factors if isinstance(body, t.Mul) else [body])):
        return None
    return replace(mean, term=t.Lambda((outcome.name,), t.substitute(rest * body, {k.name: root})))


def shifted(whole: t.Sum, index: t.Symbol) -> t.Sum | None:
    """A sum over i whose entries are all at c + i, or at c - i, as a sum over that subscript."""
    symbols = (each for each in t.walk(whole.term) if isinstance(each, t.Symbol))
    moving = {at for each in symbols for at in each.indices if index.name in at.free}
    if len(moving) != 1:
        return None
    (subscript,) = moving
    solved = solve(subscript, index)
    if not solved or subscript == index or not subscript.free <= whole.term.body.free:
        return None
    direction, root = solved
    ends = [t.substitute(subscript, {index.name: end}) for end in (whole.low, whole.high)]
    first, last = ends[::direction]
    new = t.Symbol(t.fresh(""), (), True)
    return t.Sum(first, last, t.Lambda((new.name,), whole.term(root + new * direction)))


def product(forms: Forms, low: t.Expr, high: t.Expr, term: t.Lambda, cuts: Cuts) -> Poly:
    if (terms := written_out(forms, low, high, term)) is not None:
        return forms.normal(t.Mul(terms))
    if parts := halves(forms, low, high, cuts):
        return forms.times(*(product(forms, first, last, term, rest) for first, last, rest in parts))
    inner, index = forms.under(term, low, high)
    body = inner.simple(term(index))
    if inner.holds(term(index), ">"):
        return forms.normal(t.Exp(t.Sum(low, high, t.Lambda((index.name,), t.Log(term(index))))))
    if isinstance(body, t.Mul):
        each_apart = (t.Product(low, high, t.Lambda((index.name,), factor)) for factor in body.factors)
        return forms.normal(t.Mul(tuple(each_apart)))
    if index.name not in body.free and forms.holds(low, "≤", high):
        return forms.normal(body ** (high - low + 1))
    return forms.opaque(t.Product(low, high, t.Lambda((index.name,), body)))


def greatest(forms: Forms, expr: t.Greatest) -> Poly:
    """What is added to every term comes out, and so does a positive number that multiplies them all."""
    low, high = forms.whole(expr.low), forms.whole(expr.high)
    forms.require(expr, low, "≤", high)
    if (terms := written_out(forms, low, high, expr.term)) and len(terms) <= MAX_COMPARED:
        return forms.normal(reduce(t.Max, terms))
    inner, index = forms.under(expr.term, low, high)
    form = inner.normal(expr.term(index))
    varying = {monomial: c for monomial, c in form.items() if index.name in term_of(monomial).free}
    if not varying:
        return form
    size = abs(Fraction(varying[max(varying)]))
    top = t.Greatest(low, high, t.Lambda((index.name,), tree_of(scale(varying, 1 / size))))
    return add(form, scale(varying, -1), scale(forms.settled(top), size))


def infinite(forms: Forms, expr: t.Series | t.Integral) -> Poly:
    """It exists if it is a multiple of one that is cited, or a sum of such."""
    if isinstance(expr, t.Series):
        inner, variable = forms.under(expr.term, forms.simple(expr.low), None)
    elif expr.axis:
        raise UndefinedError(expr)
    else:
        inner, variable = forms.across(expr)
    number, powers = factors(inner, expr.term(variable))
    for known in forms.existing:
        if extent(forms, known) == extent(forms, expr):
            known_number, known_powers = factors(inner, known.term(variable))
            ratio = merge(powers.items(), ((base, -power) for base, power in known_powers.items()))
            multiple = term_of(pair for pair in ratio.items() if pair[1])
            if known_number and variable.name not in multiple.free:
                return forms.times(forms.normal(multiple * number / known_number), forms.opaque(known))
    terms = inner.normal(expr.term(variable))
    if len(terms) == 1:
        raise UndefinedError(expr)
    pieces = (t.Lambda((variable.name,), term_of(*each)) for each in terms.items())
    return add(*(infinite(forms, replace(expr, term=piece)) for piece in pieces))


def extent(forms: Forms, expr: t.Series | t.Integral) -> t.Expr:
    """The same with no term, and with its limits in normal form."""
    return expr.map(lambda part: t.ZERO if isinstance(part, t.Lambda) else forms.simple(part))


def solve(expr: t.Expr, index: t.Symbol) -> tuple[int, t.Expr] | None:
    """For a normal form c + i or c - i with a whole c: the sign of i, and the i at which it is 0."""
    terms = expr.terms if isinstance(expr, t.Add) else (expr,)
    rest = t.Add(tuple(term for term in terms if index.name not in term.free))
    moving = [term for term in terms if index.name in term.free]
    if t.is_integer(rest) and moving in ([index], [-index]):
        return (1, -rest) if moving == [index] else (-1, rest)
    return None
