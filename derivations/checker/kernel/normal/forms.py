"""What each rule of the normal form may ask for: the forms of parts, and side conditions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from types import MappingProxyType

from derivations.checker.kernel.polynomial import Poly, Ring, atom, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Independent

Cuts = Sequence[t.Expr]  # indices after which sums and products are split


class Forms(Ring, ABC):
    """Finds and keeps normal forms. What is known at a point comes from the abstract methods."""

    _forms: dict[t.Expr, Poly]
    cuts: Cuts
    independent: tuple[Independent, ...]
    existing: tuple[t.Series | t.Integral, ...]  # those that a cited fact says exist

    @abstractmethod
    def holds(self, left: t.Expr, relation: str, right: t.Expr = t.ZERO) -> bool:
        """Whether the relation was proved."""

    @abstractmethod
    def bind(self, low: t.Expr, high: t.Expr | None) -> tuple["Forms", t.Symbol]:
        """The same with one more variable: an integer from `low`."""

    @abstractmethod
    def across(self, whole: t.Integral, closed: bool = False) -> tuple["Forms", t.Symbol]:
        """The same with the variable of an integral, which lies between its limits."""

    @abstractmethod
    def assuming(self, *claims: Claim) -> "Forms":
        """The same at fewer points: those where the claims hold."""

    @abstractmethod
    def rewritten(self, expr: t.Expr) -> t.Expr | None:
        """Something proved equal to an atom, to be read in its place."""

    @abstractmethod
    def rewrite(self, expr: t.Expr) -> Poly:
        """The normal form, found afresh."""

    def normal(self, expr: t.Expr) -> Poly:
        if (form := self._forms.get(expr)) is None:
            self.budget.spend()
            form = self.rewrite(expr)
            self._forms[expr] = form = form if isinstance(form, MappingProxyType) else MappingProxyType(form)
        return form

    def simple(self, expr: t.Expr) -> t.Expr:
        """The normal form, as a tree."""
        return tree_of(self.normal(expr))

    def whole(self, limit: t.Expr) -> t.Expr:
        """The normal form of the limit of a range, which must be a whole number."""
        if not t.is_integer(form := self.simple(limit)):
            raise UndefinedError(limit)
        return form

    def opaque(self, expr: t.Expr, inside: Poly | None = None) -> Poly:
        """An expression whose parts are normal, as an atom."""
        self.budget.spend(expr.size * expr.depth // 50)
        return {((atom(expr, inside), 1),): 1}

    def settled(self, expr: t.Expr) -> Poly:
        """As `opaque`, unless the expression was proved equal to something else."""
        equal = self.rewritten(expr)
        return self.normal(equal) if equal else self.opaque(expr)

    def require(self, expr: t.Expr, left: t.Expr, relation: str, right: t.Expr = t.ZERO) -> None:
        """A side condition, without which `expr` is not defined."""
        self.normal(left - right)
        if not self.holds(left, relation, right):
            raise UndefinedError(expr, Claim(left, relation, right))

    def in_range(self, index: t.Expr, low: t.Expr, high: t.Expr) -> bool:
        return t.is_integer(index) and self.holds(index, "≥", low) and self.holds(index, "≤", high)

    def under(self, term: t.Lambda, low: t.Expr, high: t.Expr | None) -> tuple["Forms", t.Symbol]:
        """As `bind`, for a variable that is to be put into the term, and so must not be in it yet."""
        inner, index = self.bind(low, high)
        if index.name in term.free:
            raise UndefinedError(term)
        return inner, index
