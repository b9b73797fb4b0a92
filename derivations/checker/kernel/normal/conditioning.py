"""The laws of a conditional mean. Each holds at almost every outcome, in any space.

What is given is known, so under the mean it is read at the outcome *outside*. It is then a constant there,
and comes out as any constant does. With ω outside, and o the outcome that is averaged over:

    E[X(o) Y(o) | X] = E[X(ω) Y(o) | X] = X(ω) E[Y(o) | X]

If what is left at o is independent of the condition, that is dropped. So a plain mean may read ω too, as
E[g(D(o), X(ω))] does, and the tower law holds of both kinds.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from derivations.checker.kernel.keys import key
from derivations.checker.kernel.normal.forms import Forms
from derivations.checker.kernel.normal.independence import are_independent
from derivations.checker.kernel.polynomial import Monomial, less_one, scale, term_of, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t


class Mean(NamedTuple):
    """A mean over `outcome`, which is `given` that some expressions in it have the values they have `at`."""

    outcome: t.Symbol
    given: tuple[t.Expr, ...] = ()
    at: t.Expr = t.ONE

    def of(self, body: t.Expr) -> t.Expr:
        term, *given = (t.Lambda((self.outcome.name,), each) for each in (body, *self.given))
        return (
            t.Conditional(*t.OUTCOMES, term, tuple(given), self.at)
            if given
            else t.Expectation(*t.OUTCOMES, term)
        )

    def frozen(self, expr: t.Expr) -> t.Expr:
        """The expression, with what is known read outside."""
        hole = t.Symbol(t.fresh(""), (), True)
        return t.substitute(moved(expr, self.given, self.outcome, hole), {hole.name: self.at})

    def knows(self, expr: t.Expr) -> bool:
        return self.outcome.name not in self._replace(at=t.ONE).frozen(expr).free


def moved(expr: t.Expr, given: Sequence[t.Expr], outcome: t.Symbol, hole: t.Symbol) -> t.Expr:
    """With the hole for the outcome, in each part that is given, or is a mean given no more than that."""
    if outcome.name not in expr.free:
        return expr
    if any(type(each) is type(expr) and key(each) == key(expr) for each in given):
        return t.substitute(expr, {outcome.name: hole})
    match expr:
        case t.Symbol(name, indices) if any(is_entry_of(each, name, indices) for each in given):
            expr = replace(expr, indices=(hole, *indices[1:]))
        case t.Conditional() if expr.outcome == outcome and all(
            map(Mean(outcome, (*given,)).knows, expr.observed)
        ):
            expr = replace(expr, outcome=hole)
        case t.Lambda(names):
            given = [each for each in given if each.free.isdisjoint(names)]
    return expr.map(lambda part: moved(part, given, outcome, hole))


def is_entry_of(array: t.Expr, name: str, indices: tuple[t.Expr, ...]) -> bool:
    whole = t.leading(array)
    return whole is not None and whole == (name, indices[: len(whole[1])])


def opened(inner: Forms, outcome: t.Symbol, expr: t.Conditional) -> tuple[Mean, t.Expr]:
    """The mean, with its conditions in normal form, and its term, with what they fix read outside."""
    is_circular = any(expr.outcome.free & each.free for each in expr.given)
    if outcome.name in expr.free or is_circular or not inner.in_range(expr.outcome, *t.OUTCOMES):
        raise UndefinedError(expr)
    written = Mean(outcome, tuple(each(outcome) for each in expr.given), inner.simple(expr.outcome))
    given = sorted((condition(inner, outcome, each) for each in written.given), key=key)
    for each in given[::-1]:  # one that the others fix says nothing
        given.remove(each)
        given += [] if Mean(outcome, tuple(given)).knows(each) else [each]
    mean = written._replace(given=tuple(sorted(given, key=key)))
    inner.normal(term := expr.term(outcome))
    return mean, frozen_if_defined(inner, mean, inner.simple(frozen_if_defined(inner, written, term)))


def condition(inner: Forms, outcome: t.Symbol, given: t.Expr) -> t.Expr:
    """A number, less what is constant, and scaled. An array must be a variable, or a member of a family."""
    if not isinstance(given, t.Lambda):
        random = {each: c for each, c in inner.normal(given).items() if outcome.name in term_of(each).free}
        return tree_of(scale(random, 1 / Fraction(random[max(random)]))) if random else t.ZERO
    _, indices = t.leading(given) or ("", ())
    if indices[:1] != (outcome,) or any(outcome.name in each.free for each in indices[1:]):
        raise UndefinedError(given)
    return given


def frozen_if_defined(inner: Forms, mean: Mean, expr: t.Expr) -> t.Expr:
    """A log(X + Y) need not be defined with X from one outcome and Y from another."""
    with suppress(UndefinedError):
        return inner.simple(mean.frozen(expr))
    return (
        expr.map(lambda part: frozen_if_defined(inner, mean, part))
        if isinstance(expr, t.Add | t.Mul)
        else expr
    )


def apart(forms: Forms, mean: Mean, monomial: Monomial) -> t.Expr | None:
    """E[a b | G, H] is E[a | G] E[b | H], if a and G together are independent of b and H."""
    factors = [term_of([pair]) for pair in monomial]
    near, far = factors[:1], [*factors[1:], *mean.given]
    for each in near:
        near += [other for other in far if not are_independent(forms, mean.outcome, [each], [other])]
        far = [other for other in far if other not in near]
    if not far or not are_independent(forms, mean.outcome, near, far):
        return None

    def of(side: list[t.Expr]) -> t.Expr:
        own = mean._replace(given=tuple(each for each in mean.given if each in side))
        return own.of(t.Mul(tuple(each for each in factors if each in side)))

    return of(near) * of(far)


def tower(forms: Forms, mean: Mean, monomial: Monomial) -> t.Expr | None:
    """E[a E[z | G]] is E[a z], if G fixes a, or leaves of it only what is independent of z and G.

    Otherwise it is E[z E[a | G]], and of the two the one is kept whose outer factor sorts first.
    Whatever the outer mean is given, and whatever z reads outside, is held to the same test as a.
    """
    outcome, hole = mean.outcome, t.Symbol(t.fresh(""), (), True)
    for base, power in monomial:
        factor = base.tree
        if power < 1 or power.denominator > 1 or not isinstance(factor, t.Expectation | t.Conditional):
            continue
        if isinstance(factor, t.Conditional) and factor.outcome != outcome:
            continue
        term, inner = (
            factor.term,
            Mean(outcome, factor.observed if isinstance(factor, t.Conditional) else (), outcome),
        )
        others = [term_of([pair]) for pair in less_one(monomial, base)]
        unknown = [inner._replace(at=hole).frozen(each) for each in (*others, term, *mean.given)]
        drawn = t.substitute(term.body, {outcome.name: hole, term.names[0]: outcome})
        if are_independent(forms, outcome, unknown, [drawn, *inner.given]):
            return mean.of(t.Mul((*others, term(outcome))))
        if inner.given and all(map(inner.knows, (term, *mean.given))):
            rest = [each for each in others if not inner.knows(each)]
            if sorts_before(forms, term(outcome), t.Mul(tuple(rest))):
                known = (each for each in others if each not in rest)
                return mean.of(t.Mul((*known, term(outcome), inner.of(t.Mul(tuple(rest))))))
    return None


def sorts_before(forms: Forms, first: t.Expr, second: t.Expr) -> bool:
    """Only expressions with no mean in them are ordered, so that swapping comes to an end."""
    inner, _ = forms.bind(*t.OUTCOMES)
    has_mean = any(isinstance(each, t.Expectation | t.Conditional) for each in t.walk(first + second))
    return not has_mean and key(inner.simple(first)) < key(inner.simple(second))
