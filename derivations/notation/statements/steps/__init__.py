"""What each link of an `assume`, a `show` or a `refute` claims."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations
from typing import NamedTuple

from derivations.notation.claims import Claim, Law, Link
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array
from derivations.notation.meaning.names.chance.operands import check_one_custom
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements import optima
from derivations.notation.statements.binders import Binder, binder
from derivations.notation.statements.chains import Chain, chains, parted_by_a_comma
from derivations.notation.statements.densities import unfolded
from derivations.notation.statements.reading import Reading, reading
from derivations.notation.statements.relations import at_every_outcome
from derivations.notation.statements.steps.implications import implications, provided
from derivations.notation.statements.steps.integrals import beyond_supports, doubt_integrals, doubt_laws
from derivations.notation.statements.steps.links import Condition, Said, point_of, relations
from derivations.notation.statements.steps.shown import shown
from derivations.notation.statements.steps.sides import Side, is_a_list, read_sides
from derivations.notation.statements.steps.updates import check_not_stale
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import (
    check_derivatives,
    check_marks,
    check_means,
    check_primes,
    check_sums,
    check_takeover,
    doubt_functions,
)
from derivations.notation.syntax.cursor import texts
from derivations.notation.text.lines import Line
from derivations.notation.text.remarks import name_of
from derivations.notation.text.wording import is_plainly_a_reason


class Step(NamedTuple):
    """One link, which holds if all its `claims` and `conditions` do. It says nothing if `if_empty` does."""

    claims: list[Claim | Law]
    conditions: list[Condition]
    place: Place
    reading: Reading
    caveats: list[Caveat]
    if_empty: Claim | Law | None


class Argument(NamedTuple):
    """The steps of a line. `last` is its last expression, if it ends with one, read under its `for`."""

    steps: list[Step]
    over: Binder
    last: Array | None
    best_points: list[Link]
    updated: list[str]

    @property
    def links(self) -> list[Link]:
        return [Link(claim, step.place) for step in self.steps for claim in step.claims]

    def assumed_in(self, theory: Theory) -> Theory:
        theory = theory.assuming(self.links).doubting(each for step in self.steps for each in step.caveats)
        return replace(theory, best_points=(*theory.best_points, *self.best_points))


def argument(theory: Theory, line: Line) -> Argument:
    check_remarks(theory, line)
    over, several = binder(theory, line.halves()[1], line.place), chains(line)
    caveats = [*map(Caveat, doubts(line, several)), *theory.caveats]
    steps, last, best_points, updated = [], None, list[Link](), list[str]()
    for chain in several:
        if chain.is_logical:
            found, last = [*implications(over, chain, line)], None
        else:
            sides = read_sides(over.theory, chain, line.place)
            is_shown = line.keyword == "show"
            if line.keyword == "refute":
                check_no_block_inverse(sides)
            found = [*(shown if is_shown else relations)(over.theory, chain, sides)]
            check_marks([each for side in sides for each in side.trace.differentiations])
            best_points += [Link(each, chain.links[0].place) for each in optimal(over.theory, sides)]
            last = last_of(sides)
        syntax = [each for said in found for side in said.sides for each in side.syntax]
        check_primes(over.theory, syntax)
        check_one_custom(over.theory.known(), syntax)
        check_not_cases(line, chain)
        check_not_stale(over.theory, updated, syntax, is_update=bool(found[0].updates))
        updated += [found[0].updates] if found[0].updates else []
        # Beside others, a chain that lacks the indices stands even if their range is empty.
        is_ranged = len(several) == 1 or any(said.holds(at) for said in found for at in over.points.values())
        for link, said in zip(chain.links, found, strict=True):
            if condition := line.conditions.get(link.place):
                said, is_ranged = provided(over.theory, said, condition, line), True
            steps.append(step(theory, over if is_ranged else Binder(theory), said, link.place, caveats))
    return Argument(steps, over, last, best_points, updated)


def check_not_cases(line: Line, chain: Chain) -> None:
    """Rows with conditions of their own may each be about the first side, and not about the row above."""
    conditions = (found for link in chain.links if (found := line.conditions.get(link.place)))
    for one, other in pairwise(conditions):
        if texts(one) != texts(other):
            raise TwoReadingsError(Form.ROWS, other[0].place, r"\begin{cases} ... \end{cases}", "assume ...")


def check_no_block_inverse(sides: list[Side]) -> None:
    """M^{-1} = N is read as M N = I, which a singular M would refute."""
    for one, other in permutations(sides, 2):
        if one.array and other.array and one.array.inverts and other.array.blocks:
            raise NotationError("to refute an inverse in blocks, write it as `M N = I`", one.tokens[0].place)


def last_of(sides: list[Side]) -> Array | None:
    before, last = (side.array for side in sides[-2:])
    return arrays.fit(last, before) if last and before else last


def doubts(line: Line, several: list[Chain]) -> Iterator[TwoReadingsError]:
    for place, remark in line.remarks.items():
        if not is_plainly_a_reason(remark):
            yield TwoReadingsError(Form.WORDS, place, f"# {remark}", "assume ...")
    yield from (parted_by_a_comma(chain) for chain in several if chain.may_be_a_condition)
    for chain, following in pairwise(several):  # a row may be one more thing that follows
        if chain.is_logical and not following.is_logical:
            yield TwoReadingsError(Form.ROWS, following.links[0].place, r"\implies ...", "show ...")


def check_remarks(theory: Theory, line: Line) -> None:
    r"""In `2 \text{test error}`, words that are a declared name were meant as a factor."""
    for place, remark in line.remarks.items():
        if name_of(words := remark.partition("$")[0].strip()) in theory.scope:
            raise TwoReadingsError(Form.WORDS, place, f"# {remark}", rf"\cdot \text{{{words}}}")


def optimal(theory: Theory, sides: list[Side]) -> list[Claim]:
    """Each point that the chain calls best, with its objective."""
    sets = [side.tokens for side in sides if optima.is_optimum(side.tokens)]
    objectives = [optima.optimum(theory, tokens, Trace()).objective for tokens in sets]
    points = [point_of(theory, side) for side in sides if sets and (side.array or is_a_list(side.tokens))]
    return [Claim(part.entry.body, "=", each) for point in points for part in point for each in objectives]


def step(theory: Theory, over: Binder, said: Said, place: Place, caveats: list[Caveat]) -> Step:
    traces = [side.trace for side in said.sides]
    derivatives = (each for trace in traces for each in trace.differentiations)
    check_derivatives(theory, derivatives, [*over.given, *said.supposed])
    supposing = theory.assuming([Link(each, place) for each in said.supposed])
    check_means(theory, (each for trace in traces for each in trace.given))
    check_sums(supposing, (each for trace in traces for each in trace.hidden), place)
    doubt_functions(theory, said.claims, place, traces[0])
    check_takeover(theory, over.points, {name for trace in traces for name in trace.names}, place)
    syntax = [each for side in said.sides for each in side.syntax]

    def everywhere(proposition: Claim | Law) -> Claim | Law:
        return at_every_outcome(over.around(unfolded(theory.densities, proposition)))

    claims = [*map(everywhere, said.claims)]
    doubt_integrals(theory, claims, place, traces)
    doubt_laws(theory, claims, place, traces[0])
    needed = [Condition(everywhere(claim), why) for claim, why in said.conditions]
    read = reading(over.theory, said.text, traces, syntax)
    own = [each for trace in traces for each in trace.caveats]
    others = (*said.caveats, *beyond_supports(theory, said.claims, place))
    own += [each._replace(other=each.other and everywhere(each.other)) for each in others]
    return Step(claims, needed, place, read, own + caveats, said.if_empty and everywhere(said.if_empty))
