"""What each link of an `assume`, a `show` or a `refute` claims."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Link, Variable
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays, conditions
from derivations.notation.meaning.arrays import OUTCOME, Array, ShapeError
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements import optima
from derivations.notation.statements.binders import Binder, binder
from derivations.notation.statements.chains import Chain, chains, conjoined
from derivations.notation.statements.reading import Reading, reading
from derivations.notation.statements.relations import at_every_outcome, compared, for_all, is_defined, related
from derivations.notation.statements.sets import region
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import (
    check_derivatives,
    check_functions,
    check_marks,
    check_parameters,
    check_takeover,
)
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.parser import parse_condition
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.lines import Line
from derivations.notation.text.remarks import is_plainly_a_reason, name_of
from derivations.notation.text.tokens import Token, latex, split

DEFINED = "both sides of an implication must be defined at every point"
WORKED_OUT = r"a chain supposes one link, unless `\text{ and }` parts them, so the rest must be true"


class Condition(NamedTuple):
    """What a step needs besides its claims, and why. Where it fails, the step is not thereby false."""

    claim: Claim | Law
    why: str


class Step(NamedTuple):
    """One link, which holds if all its `claims` and `conditions` do."""

    claims: list[Claim | Law]
    conditions: list[Condition]
    place: Place
    reading: Reading


class Argument(NamedTuple):
    """The steps of a line. `last` is its last expression, if it ends with one, read under its `for`.

    A `caveat` is text that might be a condition. That could not spoil a proof, but it could a counterexample.
    """

    steps: list[Step]
    over: Binder
    last: Array | None
    best_points: list[Claim]
    caveat: TwoReadingsError | None

    @property
    def links(self) -> list[Link]:
        return [Link(claim, step.place) for step in self.steps for claim in step.claims]

    def assumed_in(self, theory: Theory) -> Theory:
        return replace(theory.assuming(self.links), best_points=(*theory.best_points, *self.best_points))


class Side(NamedTuple):
    r"""An expression. It has no array if it is an `\arg\min`, or the set after an `\in`."""

    tokens: list[Token]
    array: Array | None
    syntax: list[s.Node]
    trace: Trace


class Said(NamedTuple):
    """Some claims, with the text that they were read from. Those of an implication suppose its left side."""

    claims: list[Claim | Law]
    text: str
    sides: list[Side]
    conditions: Sequence[Condition] = ()
    supposed: Sequence[Claim | Law] = ()


def argument(theory: Theory, line: Line) -> Argument:
    check_remarks(theory, line)
    over = binder(theory, line.halves()[1], line.place)
    steps, last, best_points = [], None, list[Claim]()
    for chain in chains(line):
        if chain.is_logical:
            found, last = implications(over, chain, line), None
        else:
            sides = read_sides(over.theory, chain, line.place)
            found = relations(over.theory, chain, sides)
            check_marks([each for side in sides for each in side.trace.differentiations])
            best_points += points_with_objectives(over.theory, sides)
            before, last = (side.array for side in sides[-2:])
            last = arrays.fit(last, before) if last and before else last
        steps += [step(theory, over, said, link.place) for link, said in zip(chain.links, found, strict=True)]
    return Argument(steps, over, last, best_points, next(caveats(line), None))


def caveats(line: Line) -> Iterator[TwoReadingsError]:
    for place, remark in line.remarks.items():
        if not is_plainly_a_reason(remark):
            yield TwoReadingsError(Form.WORDS, place, f"# {remark}", "assume ...")


def check_remarks(theory: Theory, line: Line) -> None:
    r"""In `2 \text{test error}`, words that are a declared name were meant as a factor."""
    for place, remark in line.remarks.items():
        if name_of(words := remark.partition("$")[0].strip()) in theory.scope:
            raise TwoReadingsError(Form.WORDS, place, f"# {remark}", rf"\cdot \text{{{words}}}")


def points_with_objectives(theory: Theory, sides: list[Side]) -> list[Claim]:
    sets = [side.tokens for side in sides if optima.is_optimum(side.tokens)]
    objectives = [optima.optimum(theory, tokens, Trace()).objective for tokens in sets]
    return [Claim(side.array.entry.body, "=", each) for side in sides if side.array for each in objectives]


def step(theory: Theory, over: Binder, said: Said, place: Place) -> Step:
    traces = [side.trace for side in said.sides]
    derivatives = (each for trace in traces for each in trace.differentiations)
    check_derivatives(theory, derivatives, [*over.given, *said.supposed])
    check_parameters(theory, (each for trace in traces for each in trace.given))
    check_functions(theory, said.claims, place)
    check_takeover(theory, over.points, {name for trace in traces for name in trace.names}, place)
    syntax = [each for side in said.sides for each in side.syntax]

    def everywhere(proposition: Claim | Law) -> Claim | Law:
        return at_every_outcome(over.around(proposition))

    needed = [Condition(everywhere(claim), why) for claim, why in said.conditions]
    read = reading(over.theory, said.text, traces, syntax)
    return Step([*map(everywhere, said.claims)], needed, place, read)


def read_sides(theory: Theory, chain: Chain, place: Place) -> list[Side]:
    """A bare `0` or `I` takes one shape, that of its neighbours."""
    sides = []
    for tokens, link in zip(chain.sides, [None, *chain.links], strict=True):
        trace = Trace()
        if optima.is_optimum(tokens) or (link and link.text == r"\in"):
            sides.append(Side(tokens, None, [], trace))
        else:
            syntax = theory.resolved(tokens, link.place if link else place, trace)
            sides.append(Side(tokens, theory.context(trace).array(syntax), [syntax], trace))
    for at, (before, side) in enumerate(pairwise(sides), 1):
        is_loose = side.array and (not side.array.is_sized or side.array == arrays.ZERO)
        if is_loose and side.array and before.array and chain.links[at - 1].text == "=":
            sides[at] = side._replace(array=arrays.fit(side.array, before.array))
    return sides


def relations(theory: Theory, chain: Chain, sides: list[Side]) -> Iterator[Said]:
    for (left, right), link in zip(pairwise(sides), chain.links, strict=True):
        try:
            claims = relation(theory, left, link, right)
        except ShapeError as error:
            raise NotationError(str(error), link.place) from None
        verb = v.RELATIONS.get(link.text, link.text)
        yield Said(claims, f"{text_of(theory, left)} {verb} {text_of(theory, right)}", [left, right])


def text_of(theory: Theory, side: Side) -> str:
    if optima.is_optimum(side.tokens):
        return optima.optimum(theory, side.tokens, side.trace).text
    return plain(side.syntax[0]) if side.syntax else latex(side.tokens)


def relation(theory: Theory, left: Side, link: Token, right: Side) -> list[Claim | Law]:
    def best(side: Side) -> optima.Optimum:
        return optima.optimum(theory, side.tokens, side.trace)

    is_set = optima.is_optimum(left.tokens), optima.is_optimum(right.tokens)
    if left.array and right.array:
        return [*related(left.array, link.text, right.array)]
    if link.text == r"\in" and left.array:
        return (
            optima.is_among(left.array, best(right)) if is_set[1] else member(theory, left.array, right, link)
        )
    if link.text == "=" and all(is_set):
        forwards = optima.is_within(best(left), best(left), best(right))
        return forwards + optima.is_within(best(right), best(right), best(left))
    if link.text == "=" and any(is_set) and (point := left.array or right.array):
        return optima.is_the_only(point, best(left if is_set[0] else right))
    raise ShapeError(r"a set may only follow `\in`, or stand beside `=` if it is an `\arg\min`")


def member(theory: Theory, array: Array, side: Side, link: Token) -> list[Claim | Law]:
    where = region(theory, side.tokens, link.place)
    variable = Variable(t.fresh(""), where.layout, where.axes, where.domain)
    array = arrays.alike([array, arrays.variable(variable.name, variable.layout, variable.axes)], "compare")[
        0
    ]
    claims = [
        *(each.substitute({variable.name: array.entry}) for each in variable.claims()),
        *where.bounding(array),
    ]
    if where.domain.integer and not t.is_integer(array.entry):
        raise ShapeError("what kind of thing a name is goes in its `let`")
    return [*claims] or [is_defined(compared(array, array, "="))]


def implications(over: Binder, chain: Chain, line: Line) -> Iterator[Said]:
    """Each link says that both relations are defined everywhere, and that one follows from the other."""
    inner = [each for premise in premises(chain, line) for each in inner_steps(over.theory, premise, line)]
    for (before, after), link in zip(pairwise(chain.sides), chain.links, strict=True):
        left, right = proposition(over.theory, before, line), proposition(over.theory, after, line)
        ways = {r"\implies": [(left, right)], r"\impliedby": [(right, left)]}
        claims: list[Claim | Law] = []
        for given, follows in ways.get(link.text, [(left, right), (right, left)]):
            if holds(given, arrays.scalar(OUTCOME)) and not holds(follows, arrays.scalar(OUTCOME)):
                raise TwoReadingsError(
                    Form.OUTCOMES, link.place, f"assume {given.text}", rf"\mathbb{{1}}[{given.text}]"
                )
            if any(holds(given, point) and not holds(follows, point) for point in over.points.values()):
                raise TwoReadingsError(
                    Form.FOR_ONE_SIDE, link.place, f"assume {given.text} for ...", f"show {follows.text}"
                )
            claims += [for_all(each, given=given.claims) for each in follows.claims]
        text = f"({left.text}) {link.text} ({right.text})"
        defined = [Condition(is_defined(each), DEFINED) for each in left.claims + right.claims]
        supposed = [claim for given, _ in ways.get(link.text, []) for claim in given.claims]
        yield Said(claims, text, left.sides + right.sides, defined + inner, supposed)
        inner = []


def premises(chain: Chain, line: Line) -> list[Chain]:
    """The relations at the end of the chain from which the rest follows, unless they follow too."""
    ends = {r"\implies": (chain.sides[0], chain.links[0]), r"\impliedby": (chain.sides[-1], chain.links[-1])}
    sides = [side for connective, (side, link) in ends.items() if link.text == connective]
    return [each for side in sides if not split(side, v.OR)[1] for each in conjoined(side, line)]


def inner_steps(theory: Theory, premise: Chain, line: Line) -> list[Condition]:
    r"""`f'(a) = 2 a = 0 \implies ...` supposes one link. The rest must not go unchecked."""
    if len(premise.links) < 2 or all(link.text != "=" for link in premise.links):
        return []
    if line.keyword != "show":
        raise NotationError("these steps would be supposed, and not checked: `show` them first", line.place)
    links = [*relations(theory, premise, read_sides(theory, premise, line.place))]
    unequal = (at for at, link in enumerate(premise.links) if link.text != "=")
    del links[next(unequal, 0 if all(token.is_number for token in premise.sides[0]) else -1)]
    return [Condition(claim, WORKED_OUT) for each in links for claim in each.claims]


def holds(said: Said, point: Array) -> bool:
    return any(point.entry.free <= each.free for each in said.claims)


def proposition(theory: Theory, tokens: list[Token], line: Line) -> Said:
    """One side of an implication: relations joined by `and`, or by `or`."""
    if split(tokens, v.OR)[1]:
        trace = Trace()
        syntax = theory.known(trace)(parse_condition(tokens, line.place))
        holds = Claim(conditions.truth(theory.context(trace), syntax), "=", t.ONE)
        return Said([holds], plain(syntax), [Side(tokens, None, [syntax], trace)])
    found = [
        said
        for chain in conjoined(tokens, line)
        for said in relations(theory, chain, read_sides(theory, chain, line.place))
    ]
    text = r" \text{ and } ".join(each.text for each in found)
    return Said(
        [claim for each in found for claim in each.claims],
        text,
        [side for each in found for side in each.sides],
    )
