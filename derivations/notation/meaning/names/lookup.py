"""Resolves a name with its scripts: to a variable, an entry of one, a constant, or a call."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.names import dots
from derivations.notation.meaning.names.calls import functionals
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.names.known import (
    Known,
    Spelling,
    hiding,
    missing,
    spellings,
    wrongly_called,
)
from derivations.notation.meaning.scope import Arbitrary, Formula, Value, twin_of
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.names import ODD_MARKS, full_name
from derivations.notation.syntax.writer import plain, written
from derivations.notation.text import vocabulary as v

CONSTANTS: dict[str, Literal["e", "pi", "identity", "ones", "zeros", "delta"]] = {
    **{"e": "e", v.EULER: "e", r"\pi": "pi", r"\delta": "delta"},
    **{"I": "identity", r"\mathbf{I}": "identity", r"\mathbb{I}": "identity"},
    **{r"\mathbf{1}": "ones", r"\mathbb{1}": "ones", r"\mathbf{0}": "zeros"},
    **{r"\mathbb{O}": "zeros", r"\mathbf{O}": "zeros"},
}
INDICATORS = ("I", r"\mathbf{I}", r"\mathbb{I}", r"\mathbf{1}", r"\mathbb{1}", r"\delta")


def is_condition(syntax: s.Node) -> bool:
    return isinstance(s.bare(syntax), s.Condition)


def as_one_name(syntax: s.Node) -> s.Node:
    """A power of a name, as a name with something above it."""
    match syntax:
        case s.Power(_, s.Name(above=None) as name, exponent):
            return replace(name, above=exponent)
    return syntax


def with_label(known: Known, syntax: s.Node) -> s.Node:
    """A superscript is no power where the name was declared with it, as σ^2 or W^l may be."""
    name = as_one_name(syntax)
    if not isinstance(name, s.Name) or not name.above:
        return syntax
    for each in spellings(name):
        if each.rest.above and (family := known.value(each.name)) and family.indices.is_bare:
            return replace(name, above=s.Brackets(name.place, (s.bare(each.rest.above),)))
        if not each.rest.above and each.name.replace("'", "") in known:
            return name
    return syntax


def named(known: Known, name: s.Name) -> s.Node:
    """A name with no brackets of its own after it."""
    if name.letter in INDICATORS and len(name.below) == 1 and is_condition(name.below[0]) and not name.above:
        return s.Indicator(name.place, known(s.bare(name.below[0])))
    readings = known.readings(name) or in_bold(known, name)
    if not readings:
        if name.letter in (*v.EXPECTATIONS[:2], v.PROBABILITY):
            raise NotationError(r"write `\mathbb{E}[X]`, or `\Pr(X > 0)` of a condition", name.place)
        if name.letter in ODD_MARKS:
            raise NotationError(
                f"`{name.letter}` stands in a script only if the name was declared with it", name.place
            )
        if name.letter not in CONSTANTS:
            raise missing(name)
        return scripted(known, s.Constant(name.place, CONSTANTS[name.letter]), name)
    if member := known.drawn.get(readings[0].name):
        return of_a_draw(known, member, readings[0].rest)
    found, *others = readings[:1] if readings[0].name in known.members else readings
    if known.function(found.name):
        return called(known, name, found, None)
    if could_be_a_function(known, found):
        raise wrongly_called(name)
    doubt_role(known, found.name, name.place)
    if found.name not in known.local:
        known.trace.names[found.name] = None
    if found.name in CONSTANTS:
        known.trace.note(Form.CONSTANT, f"{found.name} is the declared name, and not the constant")
    variable = s.Variable(name.place, found.name, rival(known, name, others))
    value = known.value(found.name)
    if value and value.letters:
        check_still(known, value, name)
    if value and value.indices.unprinted:
        return current_member(known, variable, value.indices.unprinted, found.rest)
    return scripted(known, variable, found.rest)


def could_be_a_function(known: Known, found: Spelling) -> bool:
    """Whether a value's name may stand for the function of one argument that shares its letter."""
    if known.has_two_roles(found.name):
        return known.in_derivative or bool(found.primes)
    return known.takes_one_argument(found.name) and not any(s.parts(found.rest))


def doubt_role(known: Known, name: str, place: Place) -> None:
    """Beside a function y(x) that does not hold the number y, a bare y may stand for its value."""
    if known.has_two_roles(name) and all(name not in each.reaches for each in known.heads(name).values()):
        known.trace.doubt(Form.CALL, place, f"{name}(...)", "another name")


def check_still(known: Known, phrase: Value, name: s.Name) -> None:
    r"""A phrase is one name, so it would not follow the k of `\sum_k P(k + 1)`, or that of a `for`."""
    values = ((key, each) for key, each in known.scope.items() if isinstance(each, Value))
    bound = (key for key, each in values if not each.definition and key not in each.array.entry.free)
    for moving in (*known.local, *bound):
        if stem(moving) in phrase.letters:
            raise TwoReadingsError(Form.LABEL, name.place, f"define ...({moving}) := ...", "another letter")


def current_member(known: Known, family: s.Variable, letters: tuple[str, ...], rest: s.Name) -> s.Node:
    """A name whose head left its indices off takes those letters from wherever it stands."""
    if rest.below or isinstance(rest.above, s.Brackets):
        raise NotationError(f"`{family.name}` was defined with no index, so it takes none", rest.place)
    return scripted(known, family, replace(rest, below=tuple(s.Name(rest.place, each) for each in letters)))


def of_a_draw(known: Known, member: s.Node, rest: s.Name) -> s.Node:
    r"""Under `\sum_{x \in S}`, an x_j could be an entry of that x, or a member of its family."""
    assert isinstance(member, s.Entry)
    if isinstance(rest.above, s.Brackets) or (rest.below and member.below):
        raise hiding(rest.letter, rest.place)
    entry = replace(member, below=known.each(rest.below)) if rest.below else member
    return s.Power(rest.place, entry, known(rest.above)) if rest.above else entry


def in_bold(known: Known, name: s.Name) -> list[Spelling]:
    r"""With \mathbf{x} declared and x not, x_j is its entry. Likewise with accents and marks."""
    parts = re.fullmatch(r"((?:\\[a-z]+\{)*)(\\?[A-Za-z]+)(.*)", name.letter)
    if not parts or not name.below or name.letter in ("I", r"\delta"):
        return []
    before, letter, after = parts.groups()
    for font in (r"\boldsymbol" if letter in v.LETTERS else r"\mathbf", r"\vec"):
        bold = replace(name, letter=f"{before}{font}{{{letter}}}{after}")
        if twin_of(bold.letter) in known and not name.above:
            return []
        if readings := known.readings(bold):
            return [each for each in readings if each.rest.below and not known.function(each.name)]
    return []


def rival(known: Known, name: s.Name, others: list[Spelling]) -> s.Node | None:
    """The reading as a shorter name with a script, if there is one. Its shape will tell whether it stands."""
    for other in (each for each in others if not is_listed_in(known, name, each.name)):
        with suppress(NotationError):
            if known.function(other.name):
                return called(known, name, other, None) if is_numbered(other.rest) else None
            return scripted(known, s.Variable(name.place, other.name), other.rest)
    return None


def is_listed_in(known: Known, name: s.Name, array: str) -> bool:
    """After `define w := (w_0, w_1)^T`, nobody means anything else by w_1."""
    value = known.value(array)
    body = value.definition.body if value and value.definition else None
    listing = body.base if isinstance(body, s.Transposed) else body
    entries = s.parts(listing) if isinstance(listing, s.Brackets | s.Matrix) else ()
    return full_name(name) in (each.name for each in entries if isinstance(each, s.Variable))


def is_numbered(name: s.Name) -> bool:
    return len(name.below) == 1 and isinstance(name.below[0], s.Number)


def scripted(known: Known, base: s.Variable | s.Constant, rest: s.Name) -> s.Node:
    below, above = known.each(rest.below), rest.above
    if isinstance(above, s.Brackets) and isinstance(base, s.Variable):
        return s.Entry(base.place, base, below, known.each(above.parts))
    entry = s.Entry(base.place, base, below) if below else base
    return raised(s.Power(above.place, entry, known(above))) if above else entry


def raised(power: s.Power) -> s.Power:
    """Whatever is declared, e^x looks like the exponential."""
    base, exponent = power.base, power.exponent
    if isinstance(base, s.Variable) and base.name == "e" and not isinstance(exponent, s.Number):
        rewritings = rf"\exp({plain(exponent)})", f"(e)^{{{plain(exponent)}}}"
        raise TwoReadingsError(Form.CONSTANT, power.place, *rewritings)
    return power


def called(
    known: Known, name: s.Name, found: Spelling, brackets: s.Brackets | None, carried: tuple[s.Node, ...] = ()
) -> s.Node:
    """A function at its arguments, which stand where its head has its parameters."""
    function, rest = known.function(found.name), found.rest
    assert function, "the caller has looked it up"
    known.trace.names[found.name] = None
    signature = function.signature
    above = rest.above.parts if isinstance(rest.above, s.Brackets) else ()
    below = s.side_by_side(rest.below[0]) if len(rest.below) == 1 and signature.below > 1 else rest.below
    has_entries = function.function.outputs if isinstance(function, Arbitrary) else function.entries
    entry, below = (below, ()) if has_entries and not signature.below else ((), below)
    inside = arguments_of(known, function, brackets) if brackets else understood(known, name, found)
    is_listed = isinstance(function, Arbitrary) and signature.inside == 1 and not function.takes_a_number
    written_as = len(above), len(below), 1 if is_listed else len(inside), brackets.bars if brackets else ()
    has_power = bool(rest.above) and not above
    if (
        written_as[:3] != signature[:3]
        or (brackets and written_as != signature[:4])
        or (has_power and inside)
    ):
        raise wrongly_called(name)
    arguments, scripts = (
        (*known.each((*above, *below, *carried)), *inside),
        (len(above), len(below + carried)),
    )
    call = s.Call(name.place, found.name, arguments, scripts, found.primes, by_primes=bool(found.primes))
    if has_power and rest.above:
        return s.Power(name.place, call, known(rest.above))
    return s.Entry(name.place, call, known.each(entry)) if entry else call


def arguments_of(known: Known, function: Formula | Arbitrary, brackets: s.Brackets) -> tuple[s.Node, ...]:
    parts = brackets.parts
    if isinstance(function, Arbitrary) or not function.arities or len(parts) != function.signature.inside:
        found = dots.in_list(known, parts, "column")
        if len(found) < len(parts) and isinstance(found[0], s.Big) and isinstance(found[0].body, s.Cases):
            raise NotationError("arguments with dots must follow one pattern", brackets.place)
        return found
    counts = map(function.arities.get, function.parameters[-len(parts) :])
    found = tuple(
        functionals.passed(known, part, count) if count else known(part)
        for part, count in zip(parts, counts, strict=True)
    )
    functionals.check_one_point(known, found)
    return found


def understood(known: Known, name: s.Name, found: Spelling) -> tuple[s.Node, ...]:
    r"""Under a derivative, the J of `\nabla_\theta J` is J(θ), at the names of its own parameters."""
    function, *others = known.heads(found.name).values() or [None]
    if not function:
        return ()
    parameters = function.parameters[-function.signature.inside :] if isinstance(function, Formula) else ()
    if others or not known.in_derivative or not parameters or not all(map(known.value, parameters)):
        raise wrongly_called(name)
    known.trace.note(Form.CALL, f"{written(name)} stands for {written(name)}({', '.join(parameters)})")
    return tuple(known(s.Name(name.place, parameter)) for parameter in parameters)
