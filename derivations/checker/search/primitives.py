"""Finds antiderivatives, for the kernel to confirm.

Each guess is the monomial with one factor more or fewer. If its derivative holds the monomial, a multiple of
it is part of the answer, and the rest of that derivative is integrated in turn. That covers powers,
substitution and integration by parts.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from derivations.checker.kernel import integrals, rules
from derivations.checker.kernel.calculus import slope
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.polynomial import Monomial, less_one, term_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t

MAX_PARTS = 6  # integrations by parts, one after another
MAX_GUESSES = 120


def evaluated(context: Context, whole: t.Integral) -> Theorem | None:
    """The value of an integral over a bounded interval."""
    if whole.low and whole.high:
        with suppress(UndefinedError):
            inner, x = context.across(whole)
            guessing = Guessing(inner, x)
            if primitive := guessing.at_once(whole.at(x)) or guessing.primitive(whole.at(x), ()):
                return integrals.fundamental(context, whole, t.Lambda((x.name,), primitive), rules.algebra)
    return None


class Guessing:
    def __init__(self, context: Context, x: t.Symbol) -> None:
        self.context, self.x, self.left = context, x, MAX_GUESSES

    def parts(self, expr: t.Expr) -> dict[Monomial, t.Expr]:
        """The monomials in the variable, each with its constant multiple."""
        found: dict[Monomial, t.Expr] = {}
        for monomial, number in self.context.normal(expr).items():
            moving = tuple(pair for pair in monomial if self.x.name in pair[0].tree.free)
            multiple = term_of((pair for pair in monomial if pair not in moving), number)
            found[moving] = found[moving] + multiple if moving in found else multiple
        return found

    def at_once(self, expr: t.Expr) -> t.Expr | None:
        """A power keeps its form, so that it stays defined at 0. And f' g + f g' is taken as a whole."""
        with suppress(UndefinedError):
            ratio = self.context.simple(expr / slope(expr * self.x, self.x.name, ()))
            if self.x.name not in ratio.free:
                return expr * self.x * ratio
        for each in t.holding(self.x.name, expr):  # the chain rule, along a line
            if isinstance(each, t.Applied) and each.slopes and each.low != each.high:
                guess: t.Expr = replace(each, slopes=each.slopes[:-1])
                for sign in (1, -1) if guess.free <= expr.free else ():
                    if not self.context.normal(slope(guess, self.x.name, ()) * sign - expr):
                        return guess * sign
        parts = self.parts(expr)
        for monomial, multiple in parts.items() if len(parts) > 1 else ():
            for guess in self.guesses(monomial):
                with suppress(UndefinedError):
                    if not self.context.normal(slope(guess, self.x.name, ()) * multiple - expr):
                        return guess * multiple
        return None

    def primitive(self, expr: t.Expr, above: tuple[Monomial, ...]) -> t.Expr | None:
        """`above` holds the monomials that wait for this one."""
        terms = []
        for monomial, multiple in self.parts(expr).items():
            if monomial in above or len(above) > MAX_PARTS or not (own := self.of_monomial(monomial, above)):
                return None
            terms.append(multiple * own)
        return t.Add(tuple(terms))

    def of_monomial(self, monomial: Monomial, above: tuple[Monomial, ...]) -> t.Expr | None:
        useful = []
        for guess in self.guesses(monomial):
            self.left -= 1
            with suppress(UndefinedError):
                guess = self.context.simple(guess)
                parts = self.parts(slope(guess, self.x.name, ())) if self.left > 0 else {}
                if multiple := parts.pop(monomial, None):
                    self.context.normal(multiple**-1)
                    if not parts:
                        return guess / multiple
                    useful.append((guess, multiple, t.Add(tuple(term_of(m) * c for m, c in parts.items()))))
        for guess, multiple, rest in useful:
            if correction := self.primitive(rest, (*above, monomial)):
                return (guess - correction) / multiple
        return None

    def guesses(self, monomial: Monomial) -> Iterator[t.Expr]:
        """Those that lower a power come before the one that raises it."""
        term, x = term_of(monomial), self.x
        for base, power in monomial:
            match factor := base.tree:
                case t.Exp():
                    yield from (term, term / x, term_of(p for p in monomial if isinstance(p[0].tree, t.Exp)))
                case t.Sin(angle) | t.Cos(angle):
                    other = t.Cos(angle) if isinstance(factor, t.Sin) else t.Sin(angle)
                    turned = term_of(less_one(monomial, base)) * other
                    yield from (turned, turned / x, factor ** (power + 1))
                case t.Applied(slopes=(_, *lower)) if power == 1:
                    others = term_of(pair for pair in monomial if pair[0] != base)
                    yield others * replace(factor, slopes=tuple(lower))
                case _:
                    yield t.Log(t.Abs(factor)) if power == -1 else term_of([(base, power + 1)])
        yield term * x
