"""Syntax as LaTeX with every bracket written, so that it shows how the text was read."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import assert_never

from derivations.notation.syntax import nodes as s
from derivations.notation.text import vocabulary as v

CONSTANTS = {
    **{"e": "e", "pi": r"\pi", "delta": r"\delta"},
    **{"identity": "I", "ones": r"\mathbf{1}", "zeros": r"\mathbf{0}", "colon": ":", "dot": r"\cdot"},
}
COMMANDS = {name: command for command, name in v.FUNCTIONS.items()}
COMMANDS |= {"E": v.EXPECTATION, "Pr": v.PROBABILITY}
LOOSE = s.Terms | s.Negated | s.Factors | s.Big | s.Integral | s.Derivative | s.Condition | s.Operation
SCRIPTED = s.Power | s.Transposed | s.Factorial | s.Function | s.Fraction | s.Evaluated


def written(syntax: s.Node) -> str:
    match syntax:
        case s.Number(_, text) | s.Variable(_, text) | s.Passed(_, text):
            return text
        case s.Constant(_, name):
            return CONSTANTS[name]
        case s.Name(_, letter, below, above):
            return letter + (f"^{{{written(above)}}}" if above else "") + subscript(below)
        case s.Dots():
            return r"\cdots"
        case s.Group(_, body):
            return f"{{{written(body)}}}"
        case s.Brackets(_, parts, opener, bars):
            sides = (listed(parts[start:stop]) for start, stop in pairwise((0, *bars, len(parts))))
            return opener + r" \mid ".join(sides) + v.BRACKETS[opener]
        case s.Entry(_, base, below, above):
            return indexed(base) + (f"^{{({listed(above)})}}" if above else "") + subscript(below)
        case s.Call():
            return call(syntax)
        case s.Gradient(_, order, function):
            return f"{nabla(order)} {written(function)}"
        case s.Terms(_, terms):
            signed = (written(each) if isinstance(each, s.Negated) else f"+ {tight(each)}" for each in terms)
            return " ".join(signed).removeprefix("+ ")
        case s.Negated(_, body):
            return f"- {tight(body)}"
        case s.Factors(_, (first, *factors), (_, *signs)):
            rest = (f"{sign or v.TIMES[0]} {tight(each)}" for sign, each in zip(signs, factors, strict=True))
            return " ".join([tight(first), *rest])
        case s.Factors():
            raise ValueError("a product has factors")
        case s.Fraction(_, top, bottom):
            return rf"\frac{{{plain(top)}}}{{{plain(bottom)}}}"
        case s.Power(_, base, exponent):
            return f"{atom(base)}^{{{plain(exponent)}}}"
        case s.Transposed(_, base, is_letter, inverts):
            return f"{atom(base)}^{{{'-' * inverts}{'T' if is_letter else v.TRANSPOSE}}}"
        case s.Root(_, body, degree):
            return rf"\sqrt{f'[{degree}]' * (degree != 2)}{{{plain(body)}}}"
        case s.Factorial(_, body):
            return f"{atom(body)}!"
        case s.Function():
            return function_of(syntax)
        case s.Bars(_, body):
            return rf"\left| {plain(body)} \right|"
        case s.Norm(_, body, which, order):
            which = plain(order) if order else which
            return rf"\left\| {plain(body)} \right\|" + (f"_{{{which}}}" if which else "")
        case s.Matrix(_, entries, columns):
            rows = (entries[start : start + columns] for start in range(0, len(entries), columns))
            return grid("pmatrix", ([*map(plain, row)] for row in rows))
        case s.Relation(_, (first, *sides), relations):
            links = (
                f"{v.RELATIONS[sign]} {plain(side)}" for sign, side in zip(relations, sides, strict=True)
            )
            return " ".join([plain(first), *links])
        case s.Relation():
            raise ValueError("a relation has sides")
        case s.Member(_, element, members):
            return rf"{plain(element)} \in {written(members)}"
        case s.Span(_, low, high):
            return rf"\{{{plain(low)}, \dots, {plain(high)}\}}"
        case s.Drawn(_, variables, law, _, given):
            together = f"({listed(variables)})" if len(variables) > 1 else listed(variables)
            return together + rf" \sim {law}" * bool(law) + rf" \mid {listed(given)}" * bool(given)
        case s.Listing(_, direction, items):
            cells = [*map(plain, items)]
            return grid("pmatrix", [cells] if direction == "row" else zip(cells))
        case s.Junction(_, "nor", conditions):
            return rf"\text{{not }} ({listed(conditions)})"
        case s.Junction(_, word, conditions):
            return rf" \text{{ {word} }} ".join(
                f"({written(each)})" if isinstance(each, s.Junction) else written(each) for each in conditions
            )
        case s.Operation(_, sign, operands):
            return f"{sign} " * (len(operands) == 1) + f" {sign} ".join(map(tight, operands))
        case s.Event(_, s.Number(_, digits)):
            return r"\Omega" if digits == "1" else r"\emptyset"
        case s.Event(_, indicator):
            return written(indicator) + " = 1" * isinstance(indicator, s.Big)
        case s.Indicator(_, condition):
            return rf"\mathbb{{1}}[{written(condition)}]"
        case s.Cases(_, values, conditions):
            whens = [*map(written, conditions), r"\text{otherwise}"]
            return grid("cases", ([plain(value), when] for value, when in zip(values, whens, strict=False)))
        case s.Big():
            return big(syntax)
        case s.Integral(_, variable, body):
            return rf"\int{region(syntax)} {tight(body)} \,\mathrm{{d}}{variable}"
        case s.Derivative(_, _, variables, body):
            operators = (rf"\frac{{\partial}}{{\partial {order_free(each)}}}" for each in variables)
            return f"{' '.join(operators)} ({plain(body)})"
        case s.Evaluated(_, body, variables, values):
            names = [f"{plain(each)} = " for each in variables] or [""]
            point = ", ".join(name + plain(value) for name, value in zip(names, values, strict=False))
            return rf"\left. {plain(body)} \right|_{{{point}}}"
        case _:
            assert_never(syntax)


def plain(syntax: s.Node) -> str:
    """For a place that has brackets or braces of its own."""
    return written(s.bare(syntax))


def tight(syntax: s.Node) -> str:
    return f"({plain(syntax)})" if isinstance(s.bare(syntax), LOOSE) else plain(syntax)


def atom(syntax: s.Node) -> str:
    """For a place under a superscript."""
    text = tight(syntax)
    is_raised = isinstance(s.bare(syntax), s.Variable | s.Name | s.Entry) and re.search(r"[\^']", text)
    return f"({text})" if is_raised or isinstance(s.bare(syntax), SCRIPTED) else text


def indexed(base: s.Node) -> str:
    text = tight(base)
    is_lowered = isinstance(s.bare(base), s.Variable | s.Entry) and "_" in text
    return f"({text})" if is_lowered or isinstance(s.bare(base), SCRIPTED) else text


def order_free(variable: s.Node) -> str:
    return f"({plain(variable)})" if isinstance(s.bare(variable), s.Power) else plain(variable)


def listed(parts: Iterable[s.Node]) -> str:
    return ", ".join(map(plain, parts))


def subscript(parts: tuple[s.Node, ...]) -> str:
    return f"_{{{', '.join(map(spelling, parts))}}}" if parts else ""


def spelling(syntax: s.Node) -> str:
    """A script as compactly as LaTeX allows. Two that print alike are spelt alike."""
    text = " ".join(map(written, s.side_by_side(syntax)))
    return re.sub(r"(\\[A-Za-z]+ (?=[A-Za-z]))| ", lambda found: found[1] or "", text)


def nabla(order: int) -> str:
    return r"\nabla" if order == 1 else rf"\nabla^{order}"


def call(syntax: s.Call) -> str:
    above, below = syntax.scripts
    arguments = syntax.arguments
    name = syntax.shown + "'" * syntax.slopes * syntax.by_primes
    name += (f"^{{({listed(arguments[:above])})}}" if above else "") + subscript(arguments[above:][:below])
    text = f"{name}({listed(inside)})" if (inside := arguments[above + below :]) else name
    return f"({nabla(syntax.slopes)} {text})" if syntax.slopes and not syntax.by_primes else text


def function_of(syntax: s.Function) -> str:
    inside = listed(syntax.arguments)
    match syntax.name, syntax.arguments:
        case "inner", _:
            return rf"\langle {inside} \rangle"
        case "binom", (top, bottom):
            return rf"\binom{{{plain(top)}}}{{{plain(bottom)}}}"
        case "log", (argument, base):
            return rf"\log_{{{plain(base)}}}({plain(argument)})"
        case "positive part", _:
            return rf"\max({inside}, 0)"
    script = f"_{{{written(syntax.over)}}}" if syntax.over else ""
    inside += rf" \mid {listed(syntax.given)}" if syntax.given else ""
    brackets = f"[{inside}]" if syntax.name == "E" else f"({inside})"
    return COMMANDS[syntax.name] + f"^{syntax.power}" * (syntax.power != 1) + script + brackets


def grid(environment: str, rows: Iterable[Iterable[str]]) -> str:
    body = r" \\ ".join(map(" & ".join, rows))
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"


def region(syntax: s.Integral) -> str:
    if syntax.size:
        return rf"_{{\mathbb{{R}}^{{{plain(syntax.size)}}}}}"
    if syntax.over is not None:
        return syntax.over and f"_{{{syntax.over}}}"
    low, high = (
        plain(syntax.low) if syntax.low else r"-\infty",
        plain(syntax.high) if syntax.high else r"\infty",
    )
    return f"_{{{low}}}^{{{high}}}"


def big(syntax: s.Big) -> str:
    below = ", ".join(syntax.indices) + (f" = {plain(syntax.low)}" if syntax.low else "")
    below += rf" \in {written(syntax.members)}" if syntax.members else ""
    below = " : ".join(filter(None, [below, written(syntax.condition) if syntax.condition else ""]))
    above = r"\infty" if syntax.operator == "series" else syntax.high and plain(syntax.high)
    scripts = (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")
    match syntax.operator:
        case "set":
            return rf"\{{{below}\}}"
        case "column" | "row":
            return rf"\operatorname{{{syntax.operator}}}{scripts} ({plain(syntax.body)})"
    command = r"\sum" if syntax.operator == "series" else f"\\{syntax.operator}"
    return f"{command}{scripts} ({plain(syntax.body)})"
