r"""Parses an integral, from just after its `\int`. A differential is known by its shape and its place."""

from collections.abc import Iterator
from itertools import accumulate

from derivations.notation.errors import NotationError
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Cursor, Parse, texts
from derivations.notation.syntax.names import name, starts_name
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, argument_end, latex, made, split

LOWEST, HIGHEST = [["-", r"\infty"]], [[r"\infty"], ["+", r"\infty"]]
PAST_A_SIDE = {"", ",", ";", "&", "\\\\", *v.LINKS}


def integral(cursor: Cursor, command: Token, parse: Parse) -> s.Node:
    if cursor.at(v.DOTS) and cursor.ahead().text == r"\int" and cursor.ahead(2).text not in ("_", "^"):
        cursor.position += 2  # one sign serves for all
    below, above = cursor.scripts()
    lower_differential(cursor)
    start, (marks, end) = cursor.position, outline(cursor)
    signs = {cursor.tokens[at].text for at in marks}
    if not below + above and marks[1:] and signs in ({"d"}, {v.DIFFERENTIAL}):
        return under_one_sign(cursor, marks, command, parse)
    closer = own_differential(cursor, marks)
    if closer is None:
        variable, tokens = without_differential(cursor, below if not above else [], end, parse)
    else:
        tokens, cursor.position = cursor.tokens[start:closer], closer + 1
        variable = variable_at(cursor, parse)
        check_what_follows(cursor, variable, is_empty=not tokens)
    body = parse(tokens) if tokens else s.Number(command.place, "1")
    found = s.Integral(command.place, variable, body)
    if below and above:
        if texts(below[1:2]) == ["="] and below[0].text == variable:
            below = below[2:]
        low = None if texts(below) in LOWEST else parse(below)
        return s.Integral(
            command.place, variable, body, low, None if texts(above) in HIGHEST else parse(above)
        )
    if above:
        cursor.fail("an integral has both of its limits, or neither", command.place)
    return over_a_set(found, below, cursor, parse)


def lower_differential(cursor: Cursor) -> None:
    r"""`\frac{dx}{x}`, straight after the sign and with no other differential, is `\frac{1}{x} dx`."""
    at = cursor.position
    match cursor.tokens[at:]:
        case [Token(text=r"\frac"), Token(text="{"), d, letter, Token(text="}"), Token(text="{"), *_]:
            marks, stop = outline(cursor)
            if d.text in ("d", v.DIFFERENTIAL) and letter.is_letter and not marks:
                end = argument_end(cursor.tokens, at + 5)
                check_nothing_left_out(cursor.tokens[end:stop], letter)
                cursor.tokens[at + 2 : end] = [made("1", d), *cursor.tokens[at + 4 : end], d, letter]


def check_nothing_left_out(after: list[Token], letter: Token) -> None:
    r"""`\int \frac{dx}{x} f(x)` has the rest of its term last, as `\int dx f(x)` has."""
    term, x = split(after, "+", "-")[0][0], letter.text
    if x in texts(term):
        rewritings = rf"\int ... {latex(term)} \,d{x}", rf"(\int ... \,d{x}) {latex(term)}"
        raise TwoReadingsError(Form.INTEGRAND, term[0].place, *rewritings)


def under_one_sign(cursor: Cursor, marks: list[int], command: Token, parse: Parse) -> s.Node:
    r"""`\int f \,dx \,dy` is over both."""
    tokens, cursor.position = cursor.tokens[cursor.position : marks[0]], marks[0]
    found = parse(tokens) if tokens else s.Number(command.place, "1")
    for at in marks:
        if cursor.position != at:
            raise TwoReadingsError(Form.INTEGRAND, cursor.tokens[at].place, r"\mathrm{d}x", r"d \cdot x")
        cursor.take()
        found = s.Integral(command.place, variable := variable_at(cursor, parse), found, over="")
    check_what_follows(cursor, variable, is_empty=not tokens)
    return found


def outline(cursor: Cursor) -> tuple[list[int], int]:
    r"""Where each `\int` and each differential stands in the rest of this side, and where that ends."""
    tokens, marks, at = cursor.tokens, [], cursor.position
    while tokens[at].text not in PAST_A_SIDE and tokens[at].nesting >= 0:
        token, after = tokens[at : at + 2]
        is_differential = (
            token.text in ("d", v.DIFFERENTIAL) and starts_name(after) and after.text != token.text
        )
        if token.text == r"\int" or is_differential:
            marks.append(at)
        at += token.text in ("^", "_") and bool(after.text)
        at += next(count for count, depth in enumerate(depths(tokens[at:]), 1) if depth <= 0)
    return marks, at


def depths(tokens: list[Token]) -> Iterator[int]:
    return accumulate(token.nesting for token in tokens)


def own_differential(cursor: Cursor, marks: list[int]) -> int | None:
    """The first that no later integral takes. Beside an upright one, a plain `d` is a factor."""
    tokens = cursor.tokens
    counts = [sum(tokens[at].text == text for at in marks) for text in (v.DIFFERENTIAL, r"\int")]
    marks = [at for at in marks if tokens[at].text != "d" or counts[0] <= counts[1]]
    waiting = [*accumulate((1 if tokens[at].text == r"\int" else -1 for at in marks), initial=1)][1:]
    spare = next((at for at, count in zip(marks, waiting, strict=True) if count < 0), None)
    if spare is not None and tokens[spare].text == "d":
        raise TwoReadingsError(Form.INTEGRAND, tokens[spare].place, r"\mathrm{d}x", r"d \cdot x")
    return next((at for at, count in zip(marks, waiting, strict=True) if not count), None)


def variable_at(cursor: Cursor, parse: Parse) -> str:
    match variable := name(cursor, parse):
        case s.Name(_, letter, (), None):
            return letter
        case s.Name(_, letter, (s.Number(_, digit),), None) if len(digit) == 1:
            return f"{letter}_{digit}"
    raise NotationError("the variable of an integral is one letter, perhaps with a digit", variable.place)


def check_what_follows(cursor: Cursor, variable: str, is_empty: bool) -> None:
    r"""`dF(x)` is by a measure, and `\int dx f(x)` has its term last."""
    token = cursor.token
    if token.text == "(" and token.is_tight:
        cursor.fail("an integral by a measure is out of the checker's reach")
    if is_empty and token.text not in (*PAST_A_SIDE, "+", "-") and token.nesting >= 0:
        rewritings = rf"\int ... \,d{variable}", rf"(\int 1 \,d{variable}) ..."
        raise TwoReadingsError(Form.INTEGRAND, token.place, *rewritings)


def without_differential(
    cursor: Cursor, below: list[Token], end: int, parse: Parse
) -> tuple[str, list[Token]]:
    r"""`\int_z f(z)` takes the rest of its term."""
    if not below or not starts_name(below[0]) or not isinstance(parse(below), s.Name) or "_" in texts(below):
        cursor.fail(r"an integral ends with its differential, as in `\int_a^b f(x) \,dx`")
    variable, rest = variable_at(Cursor(below, below[0].place), parse), cursor.tokens[cursor.position : end]
    signs = (at for at, depth in enumerate(depths(rest)) if at and not depth and rest[at].text in ("+", "-"))
    length = next(signs, len(rest))
    later = texts(rest[length:])
    letter = next(each.text for each in below if each.is_name)
    if letter in later[: later.index(r"\int") if r"\int" in later else None] or not length:
        term, whole = latex(rest[:length]), latex(rest)
        rewritings = rf"\int {term} \,d{variable}", rf"\int {whole} \,d{variable}"
        raise TwoReadingsError(Form.INTEGRAND, below[0].place, *rewritings)
    cursor.position += length
    return variable, rest[:length]


def over_a_set(found: s.Integral, below: list[Token], cursor: Cursor, parse: Parse) -> s.Integral:
    r"""`\int_{\mathbb{R}^d}` names a set. `\int`, `\int_x` and `\int_{\mathcal{X}}` take that of `x`."""
    place, variable, body = found.place, found.variable, found.body
    if texts(below[:1]) == [r"\mathbb{R}"]:
        if not below[1:]:
            return found
        if below[1].text == "^" and below[2:] and argument_end(below, 2) == len(below):
            return s.Integral(place, variable, body, size=parse(Cursor(below[2:], place).argument()))
    if not below:
        return s.Integral(place, variable, body, over="")
    label = parse(below) if starts_name(below[0]) and r"\in" not in texts(below) else None
    letter = variable.removeprefix(r"\mathbf{").rstrip("}'")
    sets = [variable, letter, rf"\mathcal{{{letter.upper()}}}", letter.title() if letter[1:] else ""]
    sets += [rf"\mathbb{{{letter.upper()}}}"] * (letter in ("x", "y"))
    if not isinstance(label, s.Name) or label.letter not in sets or label.below or label.above:
        cursor.fail("an integral over this set is out of the checker's reach: write its two limits", place)
    return s.Integral(place, variable, body, over=variable if label.letter == letter else label.letter)
