"""What is known at a line of a block: the names in scope, and what is assumed of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Declared, Link
from derivations.notation.errors import MAX_UNFOLDING, Budget, NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array
from derivations.notation.meaning.context import Context
from derivations.notation.meaning.conventions import Conventions
from derivations.notation.meaning.lowering import lower
from derivations.notation.meaning.names.known import Known
from derivations.notation.meaning.names.resolver import resolve
from derivations.notation.meaning.scope import Arbitrary, Caveat, Formula, Scope, Trace, Value, keys_of
from derivations.notation.statements.densities import Density
from derivations.notation.syntax.nodes import Node
from derivations.notation.syntax.parser import parse
from derivations.notation.text.phrases import Phrase, with_phrases
from derivations.notation.text.tokens import Token, latex


class Extreme(NamedTuple):
    r"""A `\min` over the reals, as it was written, and the names that were in scope there."""

    tokens: list[Token]
    declared: frozenset[str]


@dataclass(frozen=True)
class Theory:
    """Each statement that introduces a name or a hypothesis gives a new theory.

    `freed` holds the declared variables that a `for` or an `\\arg\\min` has taken over for one line.
    `best_points` pairs each point that is assumed to be best with its objective, as if they were equal.
    `caveats` are those of the hypotheses, on which any counterexample rests.
    `extremes` holds each `\\min` over the reals that was defined, by the tokens of its head.
    `line_trace` gathers what is met in reading a line that has no traces of its own, such as a declaration.
    """

    scope: Scope = field(default_factory=dict)
    declared: Declared = field(default_factory=Declared)
    hypotheses: tuple[Link, ...] = ()
    freed: Mapping[Value, Value] = field(default_factory=dict)
    best_points: tuple[Link, ...] = ()
    densities: tuple[Density, ...] = ()
    caveats: tuple[Caveat, ...] = ()
    extremes: Mapping[tuple[str, ...], Extreme] = field(default_factory=dict)
    phrases: tuple[Phrase, ...] = ()
    conventions: Conventions = field(default_factory=Conventions, compare=False)
    line_trace: Trace | None = field(default=None, compare=False)

    def naming(self, name: str, meaning: Value | Formula | Arbitrary) -> "Theory":
        return replace(self, scope={**self.scope, name: meaning})

    def introducing(self, name: str, meaning: Value | Formula | Arbitrary) -> "Theory":
        """A name that is taken may be shared with a function. A value keeps the plain name."""
        if name not in self.scope:
            return self.naming(name, meaning)
        key = f"{name}#{len(keys_of(self.scope, name))}"
        if isinstance(meaning, Value):
            return self.naming(key, self.scope[name]).naming(name, meaning)
        return self.naming(key, meaning)

    def assuming(self, links: Sequence[Link]) -> "Theory":
        return replace(self, hypotheses=(*self.hypotheses, *links))

    def doubting(self, caveats: Iterable[Caveat]) -> "Theory":
        """A hypothesis is taken to have a value, so a doubt about a gap in it is none."""
        return replace(
            self, caveats=tuple(dict.fromkeys(each for each in caveats if not each.is_about_a_gap))
        )

    def known(self, trace: Trace | None = None) -> Known:
        budget = Budget(MAX_UNFOLDING, "resolving the names")
        return Known(resolve, self.scope, budget, trace or self.line_trace or Trace())

    def context(self, trace: Trace | None = None) -> Context:
        budget, trace = (
            Budget(MAX_UNFOLDING, "unfolding the definitions"),
            trace or self.line_trace or Trace(),
        )
        return Context(lower, self.scope, budget, trace, self.freed, self.conventions)

    def resolved(self, tokens: Sequence[Token], place: Place, trace: Trace | None = None) -> Node:
        return self.known(trace)(parse(self.shortened(tokens), place))

    def shortened(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """With a name for each phrase. Later declarations must not have given it a second meaning."""
        if not self.phrases:
            return tokens
        found = [*with_phrases(tokens, self.phrases)]
        for name, phrase in found:
            if phrase and self.can_read(phrase):
                raise NotationError(f"`{latex(phrase)}` now has two meanings: rename one", name.place)
        return [token for token, _ in found]

    def can_read(self, tokens: Sequence[Token]) -> bool:
        """Whether they have a value as a formula."""
        try:
            replace(self, phrases=(), conventions=Conventions(), line_trace=None).array(
                tokens, tokens[0].place
            )
        except NotationError:
            return False
        return True

    def array(self, tokens: Sequence[Token], place: Place) -> Array:
        return self.context().array(self.resolved(tokens, place))

    def number(self, tokens: Sequence[Token], place: Place) -> t.Expr:
        return self.context().number(self.resolved(tokens, place))

    def integer(self, tokens: Sequence[Token], place: Place) -> t.Expr:
        return arrays.tidy_size(self.context().integer(self.resolved(tokens, place)))
