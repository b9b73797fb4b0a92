"""Resolves what the letters of probability stand before: an event, or the operand of a mean."""

from dataclasses import replace

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names import dots, lookup
from derivations.notation.meaning.names.chance import events
from derivations.notation.meaning.names.chance.operands import closed_mean, open_mean
from derivations.notation.meaning.names.chance.weights import weights
from derivations.notation.meaning.names.known import Applied, Known, core
from derivations.notation.meaning.scope import Arbitrary, Formula
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v


def probability(known: Known, head: s.Node, brackets: s.Brackets) -> s.Node | None:
    """An event in brackets belongs to the P before it, unless P names more than the P_X of a random X."""
    if (letter := bare_letter(head)) not in v.PROBABILITIES or len(brackets.bars) > 1:
        return None
    heads = known.heads(letter).values()
    if letter in known and not (heads and all(is_of_a_variable(known, each) for each in heads)):
        return None
    bar = min(brackets.bars, default=len(brackets.parts))
    if not events.are_joint(known, brackets.parts[:bar]):
        return None
    event = events.joined(known, "and", brackets.parts[:bar])
    if (
        bar > 1
        and isinstance(event, s.Junction)
        and not all(is_random(known, each) for each in event.conditions)
    ):
        raise NotationError(
            "one of these is no event: a parameter follows a bar, with no `=`", brackets.place
        )
    return s.Function(head.place, "Pr", (event,), given=after_the_bar(known, brackets.parts[bar:]))


def is_of_a_variable(known: Known, function: Formula | Arbitrary) -> bool:
    script = function.parameters[0] if isinstance(function, Formula) and function.signature.below else ""
    return bool((value := known.value(script)) and value.array.is_random)


def is_random(known: Known, syntax: s.Node) -> bool:
    return any(value.array.is_random for value in filter(None, map(known.value, s.variables_in(syntax))))


def indicator(known: Known, head: s.Node, brackets: s.Brackets) -> s.Node | None:
    """A condition in brackets belongs to the 1 before it, whatever that letter stands for."""
    letter = bare_letter(head)
    if brackets.bars or not events.are_joint(known, brackets.parts):
        return None
    if (letter in lookup.INDICATORS and letter not in known) or head == s.Number(head.place, "1"):
        return s.Indicator(head.place, events.joined(known, "and", brackets.parts))
    if letter in (*v.PROBABILITIES, *lookup.INDICATORS):
        inside = plain(brackets)
        meant = rf"\Pr({inside})" if letter in v.PROBABILITIES else rf"\mathbb{{1}}[{inside}]"
        raise TwoReadingsError(Form.CALL, head.place, meant, rf"{letter} \cdot \mathbb{{1}}[{inside}]")
    return None


def bare_letter(head: s.Node) -> str:
    return head.letter if isinstance(head, s.Name) and not head.below and not head.above else ""


def expectation(known: Known, head: s.Name, after: list[s.Node]) -> Applied | None:
    """Square brackets end an expectation. Round ones may only start its operand, as in E(X - a)^2."""
    over, known = weights(known, head) or (script(known, head), known)
    mean = s.Function(head.place, "E", (), over=over)
    if head.above:
        raise NotationError("a mean with a superscript is out of the checker's reach", head.place)
    match core(after[0]):
        case s.Function(_, "positive part", (inside,)):
            rewritings = f"({v.EXPECTATION}[{plain(inside)}])_+", f"{v.EXPECTATION}[({plain(inside)})_+]"
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, head.place, *rewritings)
        case s.Brackets(_, (operand, *others), _, bars) as brackets if others:
            if bars not in ((), (1,)):
                raise NotationError(r"write a conditional mean as `\mathbb{E}[Y \mid X, Z]`", head.place)
            rest = after_the_bar(known, tuple(others))
            mean = replace(mean, given=rest) if bars else replace(mean, parameters=rest)
            return closed_mean(known, mean, replace(brackets, parts=(operand,), bars=()), after)
        case s.Brackets(opener=opener) as brackets if opener != "(" or isinstance(s.bare(brackets), s.Name):
            return closed_mean(known, mean, brackets, after)
        case s.Brackets():
            return open_mean(known, mean, after)
    return open_mean(known, mean, after) if head.letter in v.EXPECTATIONS[:2] or head.below else None


def after_the_bar(known: Known, parts: tuple[s.Node, ...]) -> tuple[s.Node, ...]:
    if any(isinstance(each, s.Dots) for each in parts) and events.are_joint(known, parts):
        return (events.joined(known, "and", parts),)
    return dots.in_list(known, parts, "column")


def script(known: Known, head: s.Name) -> s.Drawn | None:
    match head.below:
        case ():
            return None
        case (s.Drawn() as drawn,):
            return given_the_rest(known, drawn) or labelled(known, drawn)
        case (s.Brackets(place, names, "(", ()) | s.Factors(place, names),) if all(
            isinstance(each, s.Name) for each in names
        ):
            return s.Drawn(place, known.each(names), "")
        case (s.Name(place, law, (), None),) if law not in known:  # the P of a line `random (x, y) \sim P`
            values = filter(None, map(known.value, known.scope))
            if line := next((each.drawn for each in values if each.drawn and each.drawn.law == law), None):
                return replace(line, place=place)
    return s.Drawn(head.place, dots.in_list(known, head.below, "column"), "")


def given_the_rest(known: Known, drawn: s.Drawn) -> s.Drawn | None:
    r"""With no p defined, and no other law named, `y \sim p(y \mid x)` is `y \mid x`."""
    match s.side_by_side(drawn.mass) if drawn.mass else ():
        case (s.Name(_, law, (), None), s.Brackets(_, parts, bars=(bar,))) if parts[:bar] == drawn.variables:
            labels = {each.drawn.law for each in map(known.value, known.scope) if each and each.drawn}
            if law in v.PROBABILITIES and law not in known and labels <= {law}:
                return labelled(known, s.Drawn(drawn.place, drawn.variables, "", given=parts[bar:]))
    return None


def labelled(known: Known, drawn: s.Drawn) -> s.Drawn:
    """A script whose law is only a label."""
    if drawn.mass and not drawn.law:
        beyond = "a mean under a law that has parameters, and no definition, is out of the checker's reach"
        raise NotationError(beyond, drawn.place)
    return s.Drawn(
        drawn.place, known.each(drawn.variables), drawn.law, given=after_the_bar(known, drawn.given)
    )
