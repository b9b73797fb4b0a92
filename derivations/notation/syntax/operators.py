r"""Parses what a command opens: fractions, roots, derivatives and sums.

Each function is given the cursor just after its command. One that stands before its operand, as `\sum`
does, returns a `Prefix`, and the parser reads that operand.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from derivations.notation.errors import NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor, Parse, texts
from derivations.notation.syntax.integrals import integral
from derivations.notation.syntax.names import decorated, name, starts_name
from derivations.notation.syntax.ranges import BIG, check_is_whole, with_body, with_no_body
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, split


class Prefix(NamedTuple):
    """What an operator makes of its operand, and the indices that it binds there."""

    apply: Callable[[s.Node], s.Node]
    indices: tuple[str, ...] = ()
    differentiates: bool = False


def root(cursor: Cursor, command: Token, parse: Parse) -> s.Node:
    degree = "2"
    if cursor.token.shown == "[":
        degree = "".join(texts(cursor.enclosed()[0]))
        if not degree.isdigit() or not 2 <= int(degree) <= 99:
            cursor.fail("the degree of a root is a whole number from 2 to 99", command.place)
    return decorated(s.Root(command.place, parse(cursor.argument()), int(degree)), cursor, parse)


def binomial(cursor: Cursor, command: Token, parse: Parse) -> s.Node:
    return s.Function(command.place, "binom", (parse(cursor.argument()), parse(cursor.argument())))


def fraction(cursor: Cursor, command: Token, parse: Parse) -> s.Node | Prefix:
    place = command.place
    if len(cursor.token.shown) == 2 and cursor.token.shown.isdigit():  # \frac12
        return s.Fraction(place, *(s.Number(place, digit) for digit in cursor.take().text))
    top, bottom = cursor.argument(), cursor.argument()
    if is_derivative(top, bottom):
        return derivative(place, top, bottom, parse)
    if has_a_differential(top) and has_a_differential(bottom):
        rewritings = r"a \frac{dy}{dx}", r"\frac{a d \cdot y}{d \cdot x}"
        raise TwoReadingsError(Form.DIFFERENTIAL, place, *rewritings)
    return s.Fraction(place, parse(top), parse(bottom))


def has_a_differential(tokens: list[Token]) -> bool:
    """Whether one term ends as `2 dx` does."""
    *before, after = split(tokens, "d")[0]
    is_one_term = not split(tokens[1:], "+", "-")[1]
    is_factor = bool(before) and texts(before[-1][-1:]) not in (["^"], ["_"])
    return (
        is_one_term and is_factor and bool(after) and starts_name(after[0]) and r"\int" not in texts(tokens)
    )


def is_derivative(top: list[Token], bottom: list[Token]) -> bool:
    r"""By its shape alone. With a plain `d`, `\frac{d}{d + n}` and `\frac{d}{d (d + 1)}` are fractions."""
    mark = top[0].text
    if mark != bottom[0].text or mark not in (r"\partial", v.DIFFERENTIAL, "d"):
        return False
    if mark != "d":
        return True
    if len(bottom) == 1 or texts(top[1:2]) in (["+"], ["-"], ["_"], ["'"]) or split(bottom, "+", "-")[1]:
        return False
    return (
        "d" not in texts(bottom[1:]) if bottom[1].nesting else bottom[1].text not in ("^", "_", "'", *v.TIMES)
    )


def derivative(place: Place, top: list[Token], bottom: list[Token], parse: Parse) -> s.Node | Prefix:
    above = Cursor(top, place)
    mark = above.take().text
    order = "".join(texts(above.argument())) if above.accept("^") else "1"
    variables: list[s.Node] = []
    for run in split(bottom, mark)[0][1:]:
        below = Cursor(run, place)
        is_misplaced = below.accept("^") and texts(below.argument()) == [order] == ["2"]  # as in ∂²f / ∂²x
        match variable := parse(run[below.position :] if is_misplaced else run):
            case s.Name() if is_misplaced:
                variables += [variable] * 2
            case s.Power(_, base, s.Number(_, "2" | "3" | "4" as times)) if order != "1":
                variables += [s.bare(base)] * int(times)
            case _:
                variables.append(s.bare(variable))
    if order != str(len(variables)):
        message = f"the top says order {order}, and the bottom has order {len(variables)}"
        raise NotationError(message, place)
    if above.at(""):
        return open_derivative(place, mark, tuple(variables))
    body = parse(top[above.position :])
    if isinstance(body, s.Terms):
        raise NotationError("put brackets round a sum that is differentiated", place)
    return s.Derivative(place, mark, tuple(variables), body, is_open=False)


def open_derivative(place: Place, mark: str, variables: tuple[s.Node, ...]) -> Prefix:
    return Prefix(lambda body: s.Derivative(place, mark, variables, body, is_open=True), differentiates=True)


def gradient(cursor: Cursor, command: Token, parse: Parse) -> s.Node | Prefix:
    r"""`\nabla_v`, `\partial_v`, and `\nabla` on the name of a function."""
    place = command.place
    below, above = cursor.scripts()
    if texts(above) not in ([], ["2"]):
        cursor.fail(r"write `\nabla` for the gradient and `\nabla^2` for the Hessian", place)
    order = 2 if above else 1
    if command.text == r"\partial" and not below and not above and (found := with_a_slash(cursor, parse)):
        return found
    if below:
        return open_derivative(place, f"{command.text}_", (s.bare(parse(below)),) * order)
    if command.text == r"\nabla" and not starts_name(cursor.token) and not cursor.at("", *v.TIMES):
        return open_derivative(place, r"\nabla_", (s.Constant(place, "dot"),) * order)  # by what it holds
    function = name(cursor, parse) if command.text == r"\nabla" and starts_name(cursor.token) else None
    if isinstance(function, s.Transposed) and isinstance(function.base, s.Name):
        return replace(function, base=s.Gradient(place, order, function.base))
    if not isinstance(function, s.Name):
        cursor.fail(rf"write `{command.text}_v f`, or `\nabla J(a)` for a function `J`", place)
    return s.Gradient(place, order, function)


def with_a_slash(cursor: Cursor, parse: Parse) -> s.Derivative | None:
    r"""`\partial f / \partial x`, from just after its first sign."""
    place, (top, *rest) = cursor.token.place, split(cursor.tokens[cursor.position :], "/")[0]
    if not top or not rest or texts(rest[0][:1]) != [r"\partial"] or split(top, "+", "-", *v.TIMES)[1]:
        return None
    cursor.position += len(top) + 2
    return s.Derivative(place, r"\partial", (name(cursor, parse),), parse(top), is_open=False)


def big_operator(cursor: Cursor, command: Token, parse: Parse) -> Prefix:
    below, above = cursor.scripts()
    big = with_no_body(command, below, above, parse)

    def apply(body: s.Node) -> s.Node:
        if big.operator in ("max", "min"):
            check_is_whole(big, below, body)
        return with_body(big, body)

    return Prefix(apply, big.indices)


def over_events(cursor: Cursor, command: Token, parse: Parse) -> Prefix:
    big = with_no_body(command._replace(text=v.OF_EVENTS[command.text]), *cursor.scripts(), parse)
    if big.operator == "series":
        cursor.fail("a union of infinitely many events is out of the checker's reach", command.place)

    def apply(body: s.Node) -> s.Node:
        return s.Operation(command.place, command.text, (with_body(big, s.Indicator(body.place, body)),))

    return Prefix(apply, big.indices)


OPERATORS: dict[str, Callable[[Cursor, Token, Parse], s.Node | Prefix]] = {
    **dict.fromkeys(BIG, big_operator),
    **dict.fromkeys(v.OF_EVENTS, over_events),
    **dict.fromkeys((r"\nabla", r"\partial"), gradient),
    r"\sqrt": root,
    r"\frac": fraction,
    r"\binom": binomial,
    r"\int": integral,
}
