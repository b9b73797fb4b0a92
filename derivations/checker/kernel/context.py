"""Contexts and theorems. Neither can be altered, and only the kernel's rules make a theorem.

A Context stands for all the points that meet some hypotheses. A Theorem says that its claim is defined and
true at each of them. To find a normal form, a context needs side conditions, and it asks a Guide for them.
The guide is not trusted: it only ever hands back theorems, and `confirm` checks that they are the right ones.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NoReturn, Protocol

from derivations.checker.kernel.keys import key
from derivations.checker.kernel.normal.forms import Cuts
from derivations.checker.kernel.normal.normaliser import Normaliser
from derivations.checker.kernel.polynomial import Poly
from derivations.checker.kernel.wellformed import RuleError, Sort, UndefinedError, expect, signature
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Independent, Law, Proposition
from derivations.notation.errors import Budget


class Sealed:
    """What cannot be altered, and cannot be copied in order to be altered."""

    def _refuse(self, *_: object) -> NoReturn:
        raise RuleError(f"a {type(self).__name__} cannot be altered")

    __setattr__ = __delattr__ = __reduce_ex__ = _refuse


class Theorem(Sealed):
    """The claim holds wherever `given` does. `cites` names the standard facts beneath it."""

    context: "Context"
    claim: Claim
    given: Claim | None
    cites: frozenset[str]

    def __new__(cls, *_: object) -> "Theorem":
        raise RuleError("only a rule can make a theorem")


def _conclude(
    context: "Context",
    claim: Claim,
    *premises: Theorem,
    given: Claim | None = None,
    cites: Sequence[str] = (),
) -> Theorem:
    """For the kernel's rules alone: whatever calls this is trusted."""
    expect(type(context) is Context and type(claim) is Claim)
    context.admit(claim, *filter(None, [given]))
    theorem = object.__new__(Theorem)
    beneath = frozenset(cites).union(*(premise.cites for premise in premises))
    vars(theorem).update(context=context, claim=claim, given=given, cites=beneath)
    return theorem


Prover = Callable[["Context", Claim], Theorem | None]


class Guide(Protocol):
    cuts: Cuts

    def side_condition(self, context: "Context", claim: Claim) -> Theorem | None:
        """A proof of the claim, if one comes cheaply."""

    def rewrite(self, context: "Context", expr: t.Expr) -> Theorem | None:
        """An equation with the atom on its left, if the right is to be read in its place."""


class Context(Sealed, Normaliser):
    """All the sizes and values that meet some hypotheses. It starts with none, and `suppose` adds them."""

    guide: Guide
    lineage: tuple["Context", ...]  # from the first context to this one
    facts: tuple[Theorem, ...] = ()  # the hypotheses that are claims
    laws: tuple[Law, ...] = ()
    independent: tuple[Independent, ...] = ()
    existing: tuple[t.Series | t.Integral, ...] = ()
    variable: t.Symbol | None = None  # if `bind` or `across` made this context
    _sorts: dict[str, Sort]  # one table for the whole family
    _bound: dict[tuple[object, ...], tuple["Context", t.Symbol]]
    _narrowed: dict[tuple[Claim, ...], "Context"]

    def __new__(cls, guide: Guide, budget: Budget) -> "Context":
        context = object.__new__(Context)
        vars(context).update(guide=guide, cuts=tuple(guide.cuts), budget=budget, lineage=(context,))
        vars(context).update(_sorts={}, _forms={}, _bound={}, _narrowed={})
        return context

    def suppose(self, *hypotheses: Proposition, guide: Guide | None = None, cited: bool = False) -> "Context":
        """The points of this context at which the hypotheses are defined and true.

        If they are `cited`, the series and integrals in them are known to exist from here on.
        """
        self.admit(*hypotheses)
        child = Context(guide or self.guide, self.budget)
        claims = [each for each in hypotheses if isinstance(each, Claim)]
        sides = [side for each in claims if cited and not each.ranges for side in (each.left, each.right)]
        vars(child).update(lineage=(*self.lineage, child), _sorts=self._sorts)
        vars(child).update(
            facts=(*self.facts, *(_conclude(child, claim) for claim in claims)),
            laws=(*self.laws, *(each for each in hypotheses if isinstance(each, Law))),
            independent=(*self.independent, *(each for each in hypotheses if isinstance(each, Independent))),
            existing=(*self.existing, *outermost_limits(sides)),
        )
        return child

    def admit(self, *propositions: Proposition) -> None:
        """Raises RuleError unless they are well-formed, and give each name the sort that it always had."""
        for proposition in propositions:
            for sort in signature(proposition):
                expect(self._sorts.setdefault(sort.name, sort) == sort)

    def bind(self, low: t.Expr, high: t.Expr | None) -> tuple["Context", t.Symbol]:
        """The variable is named by its depth, so that equal terms of two sums share one normal form."""
        if (low, high) not in self._bound:
            symbol = t.Symbol(f"#v{self.depth}", (), True)
            limits = [Claim(symbol, relation, end) for relation, end in (("≥", low), ("≤", high)) if end]
            for each in limits:
                self.whole(each.right)
            expect(not any(symbol.name in each.right.free for each in limits))
            self._bound[low, high] = self._with_variable(symbol, limits)
        return self._bound[low, high]

    def across(self, whole: t.Integral, closed: bool = False) -> tuple["Context", t.Symbol]:
        """The variable lies between the limits, in either order, and reaches them only if `closed`."""
        _, low, high, axis = whole.fields
        symbol, sign = t.Symbol(f"#{'a' if axis else 'r'}{self.depth}"), "≥" if closed else ">"
        if symbol.name in whole.free:
            raise UndefinedError(whole)
        if (region := (low, high, symbol, sign)) not in self._bound:
            limits = [Claim(a, sign, b) for a, b in ((symbol, low), (high, symbol)) if a and b]
            self.normal(t.Add(tuple(filter(None, (low, high)))))
            if low and high and not self.holds(low, "≤", high):
                limits = [Claim((symbol - low) * (high - symbol), sign)]
            self._bound[region] = self._with_variable(symbol, limits)
        return self._bound[region]

    @property
    def depth(self) -> int:
        return sum(bool(each.variable) for each in self.lineage)

    def _with_variable(self, symbol: t.Symbol, limits: Sequence[Claim]) -> tuple["Context", t.Symbol]:
        expect(not self.mentions(symbol.name))
        inner = self.suppose(*limits)
        vars(inner).update(variable=symbol)
        return inner, symbol

    def mentions(self, name: str) -> bool:
        """Whether a hypothesis says anything about the name."""
        hypotheses: list[Proposition] = [*(fact.claim for fact in self.facts), *self.laws, *self.independent]
        return any(name in each.free for each in hypotheses)

    def rewrite(self, expr: t.Expr) -> Poly:
        """What does not mention the newest variable has the form that it has outside, if it has one there."""
        if self.variable and self.variable.name not in expr.free:
            with suppress(UndefinedError):
                return self.lineage[-2].normal(expr)
        return super().rewrite(expr)

    def holds(self, left: t.Expr, relation: str, right: t.Expr = t.ZERO) -> bool:
        """A proof that cites a fact does not count, since a normal form could not pass the credit on."""
        theorem = self.attempt(self.guide.side_condition, Claim(left, relation, right))
        return theorem is not None and not theorem.cites

    def assuming(self, *claims: Claim) -> "Context":
        if claims not in self._narrowed:
            self._narrowed[claims] = self.suppose(*claims)
        return self._narrowed[claims]

    def rewritten(self, expr: t.Expr) -> t.Expr | None:
        if (theorem := self.guide.rewrite(self, expr)) is None:
            return None
        left, _, right, _ = theorem.claim
        self.confirm(theorem, Claim(left, "=", right))
        expect(key(left) == key(expr))
        return None if theorem.cites else right

    def owns(self, theorem: Theorem) -> bool:
        """Whether it is a theorem of this context, or of one that this narrows."""
        return type(theorem) is Theorem and theorem.context in self.lineage

    def confirm(self, theorem: Theorem, claim: Claim) -> Theorem:
        expect(self.owns(theorem) and theorem.claim == claim and not theorem.given)
        return theorem

    def attempt(self, prove: Prover, claim: Claim) -> Theorem | None:
        """Asks a search for a proof of the claim, and checks that it is one."""
        theorem = prove(self, claim)
        return None if theorem is None else self.confirm(theorem, claim)

    def attempt_all(self, prove: Prover, claims: Iterable[Claim]) -> list[Theorem] | None:
        """A proof of each claim, or None as soon as one has none."""
        theorems = []
        for claim in claims:
            self.budget.spend()
            if not (theorem := self.attempt(prove, claim)):
                return None
            theorems.append(theorem)
        return theorems


def outermost_limits(defined: Sequence[t.Expr]) -> Iterator[t.Series | t.Integral]:
    """The series and integrals that exist if these are defined. One inside a sum or a branch may not."""
    for expr in defined:
        if isinstance(expr, t.Series) or (isinstance(expr, t.Integral) and not t.is_presumed(expr)):
            yield expr
        elif not isinstance(expr, t.Lambda | t.Cases | t.Derivative):
            yield from outermost_limits(expr.parts)
