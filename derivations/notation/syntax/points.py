r"""Parses the bar that says where something is evaluated, as in `\frac{df}{dx} \Big|_{x = a}`."""

from collections.abc import Iterable
from dataclasses import replace

from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor, Parse, texts
from derivations.notation.syntax.writer import written
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import argument_end, split


def point(cursor: Cursor, parse: Parse) -> s.Evaluated:
    """The bar here and its subscript, with dots for the body. A point may stand alone, with no variable."""
    place = cursor.expect(v.AT).place
    below, above = cursor.scripts()
    if above:
        (*named, start), (*again, end) = ([*map(parse, split(each, "=")[0])] for each in (below, above))
        if len({*named, *again}) > 1:
            cursor.fail("write the limits as `|_{x = a}^{b}`", place)
        return s.Evaluated(place, s.Dots(place), tuple({*named, *again}), (end,), start=start)
    equations = [[*map(parse, split(run, "=")[0])] for run in split(below, ",")[0]]
    if [*map(len, equations)] == [1]:
        return s.Evaluated(place, s.Dots(place), (), tuple(equations[0]))
    if any(len(each) != 2 for each in equations):
        cursor.fail("write the point as `|_{x = a, y = b}`", place)
    variables, values = zip(*equations, strict=True)
    return s.Evaluated(place, s.Dots(place), variables, values)


def of(where: s.Evaluated, body: s.Node) -> s.Evaluated:
    """A point that stands alone is for the variable of the derivative."""
    inside = s.bare(body)
    if where.start and where.variables and is_a_slope(body) and where.values == (s.Number(where.place, "2"),):
        raise TwoReadingsError(Form.EVALUATION, where.place, r"(\left. ... \right|_{x = a})^2", r"... |_a^2")
    implied = tuple(dict.fromkeys(inside.variables)) if isinstance(inside, s.Derivative) else ()
    return replace(where, body=body, variables=where.variables or implied)


def of_its_term(where: s.Evaluated, factors: list[s.Node], signs: list[str], is_first_term: bool) -> None:
    r"""With no `\left.`, the bar is for its term, as far back as another bar. It replaces those factors.

    A point is for the term's only derivative alone, as in `(x - a) \frac{df}{dx} \Big|_{x = a}`.
    """
    start = max((at for at, each in enumerate(factors[:-1], 1) if isinstance(each, s.Evaluated)), default=0)
    if not where.start and (slope := lone_slope(factors, signs, start)) is not None:
        check_no_variable(of(where, s.product(factors[slope:])), factors[start:slope])
        start = slope
    is_all = is_first_term and all(isinstance(each, s.Number) for each in factors[:start])
    factors[start:] = [
        replace(of(where, s.product(factors[start:], signs[start:])), may_reach_back=not is_all)
    ]
    del signs[start + 1 :]


def check_no_variable(where: s.Evaluated, before: list[s.Node]) -> None:
    r"""The first x of `2 x f'(x^2) \Big|_{x = 1}` may be put in too. That of Taylor's `(x - a)` is not."""

    def letters(nodes: Iterable[s.Node]) -> set[str]:
        return {each.letter for node in nodes for each in s.walk(node) if isinstance(each, s.Name)}

    for held in (letters([factor]) for factor in before):
        if held & letters(where.variables) and not held & letters(where.values):
            raise TwoReadingsError(Form.EVALUATION, where.place, written(where), r"\left. ... \right|_{...}")


def lone_slope(factors: list[s.Node], signs: list[str], start: int = 0) -> int | None:
    """Where the last factor starts, if it alone is a derivative. A call counts as one factor."""
    is_call = isinstance(factors[-1], s.Brackets) and not signs[-1] and len(factors) > start + 1
    last = len(factors) - 1 - (is_call and isinstance(factors[-2], s.Name | s.Gradient))
    return last if is_a_slope(factors[last]) and not any(map(is_a_slope, factors[start:last])) else None


def is_a_slope(factor: s.Node) -> bool:
    inside = s.bare(factor)
    return isinstance(inside, s.Derivative | s.Gradient) or (
        isinstance(inside, s.Name) and "'" in inside.letter
    )


def check_reach(terms: list[s.Node]) -> None:
    r"""The bar of `1 - e^{-x} \Big|_0^1` may be for both terms. It is not for an integral, or another bar."""
    for at, term in enumerate(terms):
        found = s.side_by_side(s.unsigned(term))[0]
        if not isinstance(found, s.Evaluated) or not found.may_reach_back:
            continue
        is_open = (
            not isinstance(s.side_by_side(s.unsigned(each))[-1], s.Evaluated | s.Integral)
            for each in terms[:at]
        )
        if any(is_open) and (found.start or not is_a_slope(s.side_by_side(found.body)[0])):
            raise TwoReadingsError(Form.EVALUATION, found.place, written(found), r"\left. ... \right|_{...}")


def is_round_an_operator(cursor: Cursor) -> bool:
    r"""As `\left. \frac{d}{dt} \right|_{t = 0}` is, from just after its `\left.`."""
    tokens, top = cursor.tokens, cursor.position + 1
    if not cursor.at(r"\frac"):
        return False
    bottom = argument_end(tokens, top)
    has_no_body = bottom - top == 3 or (bottom - top == 5 and tokens[top + 2].text == "^")
    is_marked = texts(tokens[top + 1 : top + 2]) in (["d"], [r"\partial"], [v.DIFFERENTIAL])
    return has_no_body and is_marked and texts(tokens[argument_end(tokens, bottom) :][:1]) == [v.AT]


def outermost(derivative: s.Node) -> s.Node:
    r"""In `\frac{d}{dt} \left. f(t) \right|_{t = 0}`, nobody means the derivative of a constant."""
    match derivative:
        case s.Derivative(_, _, variables, s.Evaluated() as inside) if not inside.start and {
            *inside.variables
        } & {*variables}:
            if any(each in variables for value in inside.values for each in s.walk(value)):
                raise TwoReadingsError(Form.EVALUATION, inside.place, "f'(g(t))", "f'(g(t)) g'(t)")
            return replace(inside, body=replace(derivative, body=inside.body))
    return derivative
