"""The statements that introduce names or hypotheses, each of which gives a new theory."""

from dataclasses import replace

from derivations.notation.errors import NotationError
from derivations.notation.meaning.arrays import ShapeError
from derivations.notation.meaning.scope import Trace
from derivations.notation.statements.declarations.definitions import defined
from derivations.notation.statements.declarations.densities import with_density
from derivations.notation.statements.declarations.discrete import discrete
from derivations.notation.statements.declarations.distributions import (
    drawn_from,
    gaussians,
    independent,
    is_named_only,
)
from derivations.notation.statements.declarations.functions import functions
from derivations.notation.statements.declarations.variables import events, subsets, variables
from derivations.notation.statements.sets import region
from derivations.notation.statements.steps import argument, check_remarks
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax.names import drawn
from derivations.notation.syntax.parser import parse
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import split


def stated(theory: Theory, line: Line) -> Theory:
    """The theory after a line. One that claims something, or names a result, leaves it as it was."""
    check_remarks(theory, line)
    try:
        match line.keyword:
            case "let" | "random":
                after = declared(replace(theory, line_trace=(line_trace := Trace())), line)
                return replace(after, line_trace=None).doubting([*after.caveats, *line_trace.caveats])
            case "independent":
                return independent(theory, line)
            case "define":
                return defined(theory, line)
            case "assume":
                return argument(theory, line).assumed_in(theory)
    except ShapeError as error:
        raise NotationError(str(error), line.place) from None
    return theory


def declared(theory: Theory, line: Line) -> Theory:
    body, tail = line.halves()
    runs, marks = split(body, r"\in", r"\subseteq", ":", r"\sim")
    match line.keyword, [mark.text for mark in marks]:
        case "let", [":"] if not tail:
            return functions(theory, runs[0], runs[1], marks[0].place)
        case "let", [r"\in"]:
            return variables(theory, line, runs[0], region(theory, runs[1], marks[0].place), "constant")
        case "random", [r"\in"]:
            return variables(theory, line, runs[0], region(theory, runs[1], marks[0].place), "random")
        case _, [r"\subseteq"] if [token.text for token in runs[1]] == [
            r"\Omega"
        ] and r"\Omega" not in theory.scope:
            return events(theory, line, runs[0])
        case "let", [r"\subseteq"]:
            return subsets(theory, line, runs[0], region(theory, runs[1], marks[0].place))
        case "random", [r"\sim"] if not tail and (weighted := with_density(theory, line, *runs)):
            return weighted
        case "random", [r"\sim"] if drawn_whole := discrete(theory, line, *runs):
            return drawn_whole
        case "random", [r"\sim"] if not tail and is_named_only(theory, parse(runs[1], marks[0].place)):
            return drawn_from(theory, drawn(body, lambda tokens: parse(tokens, line.place)))
        case "random", [r"\sim"]:
            return gaussians(theory, line, runs[0], parse(runs[1], marks[0].place))
    raise NotationError(rf"write a declaration as `{line.keyword} x, y \in \mathbb{{R}}`", line.place)
