r"""Parses the bar that says where something is evaluated, as in `\frac{df}{dx} \Big|_{x = a}`."""

from dataclasses import replace

from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor, Parse, texts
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
    implied = tuple(dict.fromkeys(inside.variables)) if isinstance(inside, s.Derivative) else ()
    return replace(where, body=body, variables=where.variables or implied)


def of_last_factor(where: s.Evaluated, factors: list[s.Node], signs: list[str], is_first_term: bool) -> None:
    r"""With no `\left.`, the bar is for the last factor, which it replaces. A call counts as one factor."""
    is_call = isinstance(factors[-1], s.Brackets) and not signs[-1] and len(factors) > 1
    start = len(factors) - 1 - (is_call and isinstance(factors[-2], s.Name | s.Gradient))
    start = 0 if where.start else start  # a difference is of the whole term
    is_all = is_first_term and all(isinstance(each, s.Number) for each in factors[:start])
    factors[start:] = [replace(of(where, s.product(factors[start:])), may_reach_back=not is_all)]
    del signs[start + 1 :]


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
        case s.Derivative(_, _, variables, s.Evaluated() as inside) if {*inside.variables} & {*variables}:
            return replace(inside, body=replace(derivative, body=inside.body))
    return derivative
