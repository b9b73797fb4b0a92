"""Declares numbers, arrays, families and sets."""

import re
from dataclasses import replace
from typing import Literal

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain, Link, Range, Variable
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import OUTCOME, Array
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.binders import indexed
from derivations.notation.statements.declarations.heads import Head, read_head
from derivations.notation.statements.declarations.sharing import name_for
from derivations.notation.statements.sets import Region
from derivations.notation.statements.theory import Theory
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, split

Kind = Literal["constant", "random", "gaussian"]


def variables(theory: Theory, line: Line, names: list[Token], where: Region, kind: Kind) -> Theory:
    ranges, is_random = indexed(theory, line.halves()[1], line.place).ranges, kind != "constant"
    if is_random:
        theory = with_outcomes(theory)
    for run in split(names, ",")[0]:
        head = read_head(run, line.place, theory.known(), ranges)
        name = name_for(head, where.axes, theory.known())
        check_variance(head, where)
        if head.inside:
            raise NotationError(r"declare a function as `let f: \mathbb{R} \to \mathbb{R}`", head.place)
        above, below = family(head, ranges)
        layout = arrays.family_layout(len(above), len(below), where.layout)
        axes = (*(each[1:] for each in (*above, *below)), *where.axes)
        array = arrays.variable(name, layout, axes, integer=where.domain.is_whole, random=is_random)
        if is_random:
            layout, axes = OUTCOME.name + layout, (t.OUTCOMES, *axes)
        variable = Variable(name, layout, axes, where.domain, kind, len(ranges))
        symbol = None if where.domain.integer else name
        value = Value(array, symbol, span=where.span, bounds=where.bounds, indices=head.indices)
        theory = with_variable(theory, variable, value)
        check_no_loose_entries(theory, head.place)
        whole = arrays.variable(name, layout, axes, integer=where.domain.is_whole)
        theory = theory.assuming([Link(claim, line.place) for claim in of_each_member(whole, where)])
    return theory


def of_each_member(whole: Array, where: Region) -> list[Claim]:
    count = len(whole.axes) - len(where.axes)
    ranges = whole.ranges()[:count]
    member = arrays.build(
        where.layout, where.axes, lambda *at: whole.entry(*(each.index for each in ranges), *at)
    )
    return [claim._replace(ranges=(*ranges, *claim.ranges)) for claim in where.bounding(member)]


def check_variance(head: Head, where: Region) -> None:
    if head.name == r"\sigma^2" and where == Region(Domain(), where.axes):
        raise NotationError(r"a square is not any number: declare it in `\mathbb{R}_{>0}`", head.place)


def check_no_loose_entries(theory: Theory, place: Place) -> None:
    """Beside a bold column w, a w_1 or a w_i that is declared apart would seem to be its entry."""
    for column in theory.declared.variables:
        bold = re.fullmatch(r"\\(?:mathbf|boldsymbol|vec)\{(.*)\}", column.name)
        if bold and column.layout == "r":
            family, first = map(theory.known().value, (bold[1], f"{bold[1]}_1"))
            is_listed = family and family.symbol and family.indices.below and family.array.axes == column.axes
            if is_listed or (first and first.symbol and not first.array.layout):
                raise TwoReadingsError(Form.LABEL, place, f"{column.name}_i", "another name")


def subsets(theory: Theory, line: Line, names: list[Token], where: Region) -> Theory:
    """To the checker, a subset of a range is a column of zeros and ones."""
    if not where.span or where != Region(Domain(True, *where.span)):
        raise NotationError(r"a set is part of a range, as in `let S \subseteq 1..n`", line.place)
    after = variables(theory, line, names, Region(Domain(members=(t.ZERO, t.ONE)), (where.span,)), "constant")
    for variable in after.declared.variables[len(theory.declared.variables) :]:
        members = after.context().value(variable.name).array.map(lambda entry: t.Indicator(entry, "=", t.ONE))
        after = after.naming(variable.name, Value(replace(members, layout=members.layout[:-1] + arrays.SET)))
    return after


def events(theory: Theory, line: Line, names: list[Token]) -> Theory:
    """To the checker, an event is a random variable that is 1 where it happens, and 0 elsewhere."""
    after = variables(theory, line, names, Region(Domain(True, t.ZERO, t.ONE)), "random")
    for variable in after.declared.variables[len(with_outcomes(theory).declared.variables) :]:
        after = after.naming(variable.name, replace(after.context().value(variable.name), is_event=True))
    return after


def with_variable(theory: Theory, variable: Variable, value: Value) -> Theory:
    variables = (*theory.declared.variables, variable)
    return replace(
        theory.introducing(variable.name, value), declared=theory.declared._replace(variables=variables)
    )


def with_outcomes(theory: Theory) -> Theory:
    count = t.OUTCOMES[1]
    (name,) = count.free
    variable = Variable(name, domain=Domain(True, t.ONE))
    return theory if name in theory.scope else with_variable(theory, variable, Value(arrays.scalar(count)))


def family(head: Head, ranges: dict[str, Range]) -> tuple[tuple[Range, ...], tuple[Range, ...]]:
    """The ranges of the indices above a name, and of those below it."""
    if sorted(head.above + head.below) != sorted(ranges):
        raise NotationError(
            rf"the indices of `{head.name}` must be those of its `for i \in 1..n`", head.place
        )
    if any(
        each.name in other.low.free | other.high.free for each in ranges.values() for other in ranges.values()
    ):
        raise NotationError("the size of one index of an array cannot depend on another", head.place)
    return tuple(ranges[name] for name in head.above), tuple(ranges[name] for name in head.below)
