r"""Writes a mean under a defined law, such as `\mathbb{E}_{z \sim q}[f(z)]`, as the sum that it is."""

from dataclasses import replace
from typing import NamedTuple

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.known import Known, check_hidden
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


class Weights(NamedTuple):
    """The `mass` at the `variable`, both resolved. `known` has the variable, even if it was not declared."""

    variable: s.Variable | s.Entry
    mass: s.Node
    known: Known

    def mean(self, operand: s.Node) -> s.Node:
        """It is defined only where no mass is negative, and they add up to 1."""
        place, one = self.mass.place, s.Number(self.mass.place, "1")
        sums = self.total(self.mass), one, self.total(s.Bars(place, self.mass))
        weighted = self.total(s.product([self.mass, s.Brackets(place, (operand,))]))
        self.known.trace.note(Form.IMPLIED_RANGE, f"the mean needs {written(self.mass)} to be a distribution")
        return s.Cases(place, (weighted,), (s.Relation(place, sums, ("=", "=")),))

    def total(self, term: s.Node) -> s.Big:
        """A member such as z_n lends the sum its letter."""
        index = self.variable.base if isinstance(self.variable, s.Entry) else self.variable

        def at_the_index(syntax: s.Node) -> s.Node:
            return index if syntax == self.variable else s.rebuilt(syntax, at_the_index)

        big = s.Big(term.place, "sum", (*s.variables_in(index),), None, None, None, at_the_index(term))
        check_hidden(self.known, big)
        return big


def weights(known: Known, mean: s.Name) -> Weights | None:
    r"""Those of a script such as `z \sim q`, `z \sim p(z \mid x)` or `q(z)`, if that is a function."""
    match mean.below:
        case (s.Drawn(_, (s.Name() as name,), _, mass),) if mass:
            law, *arguments = s.side_by_side(mass)
        case (s.Factors(_, (law, s.Brackets(_, (s.Name() as name, *_)) as brackets)),):
            arguments = [brackets]
        case _:
            return None
    if not known.is_callable(law):
        return None
    if not known.readings(name):
        known = replace(known, local={**known.local, name.letter: True})
    variable = known(name)
    mass = known(s.product([law, *(arguments or [s.Brackets(name.place, (name,))])]))
    whole = variable.base if isinstance(variable, s.Entry) else variable
    is_first = isinstance(mass, s.Call) and mass.arguments[sum(mass.scripts)] in (variable, whole)
    if not isinstance(variable, s.Variable | s.Entry) or not isinstance(whole, s.Variable) or not is_first:
        raise NotationError(f"this law must have `{written(name)}` as its first argument", name.place)
    value = known.value(whole.name)
    if value and not value.span:
        raise NotationError("a mean under a density is out of the checker's reach", name.place)
    if value and value.array.is_random:
        raise NotationError(f"this gives `{whole.name}` its law: declare it with `let`", name.place)
    return Weights(variable, mass, known)
