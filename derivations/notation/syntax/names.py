"""Parses a name, and the scripts that may stand on it or on anything else."""

import re
from dataclasses import replace
from typing import Literal

from derivations.notation.errors import NotationError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import condition, is_condition
from derivations.notation.syntax.cursor import Cursor, Parse, texts
from derivations.notation.syntax.writer import spelling
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import PROSE, Token, made, partner, split

STYLES = v.ACCENTS | v.FONTS
MARKS = (
    "+",
    "-",
    "*",
    r"\dagger",
    r"\perp",
    r"\to",
    r"\leftarrow",
)  # alone in a script, one of these is part of the name
ODD_MARKS = (*MARKS, ":", "|", r"\mid", r"\_", r"\infty")  # so is one of these, among letters
EVERY_INDEX: dict[str, Literal["colon", "dot"]] = {
    ":": "colon",
    "*": "dot",
    r"\cdot": "dot",
    r"\bullet": "dot",
}


def starts_name(token: Token) -> bool:
    return token.is_name or token.text in STYLES


def name(cursor: Cursor, parse: Parse) -> s.Node:
    place, text = cursor.token.place, letter(cursor)
    if texts(cursor.tokens[cursor.position :][:3]) == ["{", "}", "^"]:
        cursor.enclosed()
    below, above = cursor.scripts()
    above = as_one_pair(above)
    while above and above[0].text in ("*", "'"):
        text, above = text + ("^*" if above[0].text == "*" else "'"), above[1:]
    if texts(above) == ["-"] and cursor.token.is_tight and cursor.token.is_number:
        cursor.fail(f"TeX raises only the sign here: write `^{{-{cursor.token.text}}}`", above[0].place)
    label = above[:-1] if len(above) > 1 and is_transpose(above[-1:]) else above
    if texts(label[::2]) == ["(", ")"] and len(label) == 3 and label[1].words:  # as in w^{(\text{old})}
        text, above = f"{text}^{{({label[1].text})}}", above[3:]
    elif is_label(label) and label[0].text not in (*v.TRANSPOSES, v.EULER) and texts(above)[:-1] != ["-"]:
        text, above = f"{text}^{script(label[0].text)}", above[1:]
    elif is_index(label) and not is_transpose(above):
        return raised(s.Name(place, *lowered(text, below, parse), parse(label)), above[len(label) :], parse)
    return raised(s.Name(place, *lowered(text, below, parse)), above, parse)


def as_one_pair(above: list[Token]) -> list[Token]:
    r"""Indices above may be in angles, or each in brackets of its own kind, as in `a^{[l](i)}`."""
    groups: dict[str, list[Token]] = {}
    rest = above
    while rest and rest[0].text in ("(", "[", r"\langle") and rest[0].text not in groups:
        end = partner(rest, 0)
        groups[rest[0].text], rest = rest[1:end], rest[end + 1 :]
    if groups.keys() <= {"("} or groups.keys() <= {"["} or (rest and not is_transpose(rest)):
        return above
    opener, comma, closer = (made(text, above[0]) for text in "(,)")
    listed = [token for kind in sorted(groups) for token in (comma, *groups[kind])]
    return [opener, *listed[1:], closer, *rest]


def lowered(text: str, below: list[Token], parse: Parse) -> tuple[str, tuple[s.Node, ...]]:
    """A word or a mark below is part of the name, since it could be no index."""
    if is_label(below) or (len(below) == 1 and below[0].text in v.FUNCTIONS):
        return f"{text}_{script(below[0].text)}", ()
    if text in v.EXPECTATIONS and split(below, r"\sim", r"\mid", "|")[1]:
        return text, (drawn(below, parse),)
    match below:
        case [*indices, Token(text="|" | r"\mid"), given, Token(text="="), value] if value.is_number:
            return rf"{{{text}_{{\mid {given.text} = {value.text}}}}}", several(indices, parse)
    if is_odd(below):
        return text, (s.product([piece(token) for token in below]),)
    return text, several(below, parse)


def is_odd(tokens: list[Token]) -> bool:
    r"""Whether a script is no expression, as `\alpha +`, `X : x` and `\infty` are not."""
    is_flat = all(token.is_name or token.is_number or token.text in ODD_MARKS for token in tokens)
    marks = [token.text for token in tokens if token.text in ODD_MARKS]
    if {"|", r"\mid"} & {*marks}:
        return is_flat and len(marks) == 1
    return (
        is_flat
        and bool(marks)
        and (tokens[-1].text in MARKS or not {*marks} <= {*MARKS} - {r"\to", r"\leftarrow"})
    )


def piece(token: Token) -> s.Node:
    return s.Number(token.place, token.text) if token.is_number else s.Name(token.place, token.text)


def drawn(tokens: list[Token], parse: Parse) -> s.Drawn:
    r"""`x, y`, or `(x, y) \sim P`. A law that holds any other name is more than a label."""
    sides, bars = split(tokens, r"\mid", "|")
    if len(bars) == 1 and all(sides) and r"\sim" not in texts(tokens):
        runs = split(sides[1], ",", ";")[0]
        given = (condition(run, parse) if is_condition(run) else parse(run) for run in runs)
        return replace(drawn(sides[0], parse), given=tuple(given))
    if bars:
        raise NotationError(r"write the script of a conditional mean as `y \mid x`", bars[-1].place)
    (subject, *laws), _ = split(tokens, r"\sim")
    place, variables = tokens[0].place, tuple(map(parse, split(subject, ",")[0]))
    if len(laws) > 1 or (laws and len(variables) > 1):
        raise NotationError(r"write one joint distribution, as in `(x, y) \sim P`", place)
    if len(variables) == 1 and isinstance(variables[0], s.Brackets):
        variables = variables[0].parts
    mass = parse(laws[0]) if laws else None
    match s.side_by_side(mass) if mass else ():
        case (s.Name(_, law, (), None),):
            return s.Drawn(place, variables, law, mass)
        case (s.Name(_, law, (), None), s.Brackets(_, parts, bars=())) if parts == variables:
            return s.Drawn(place, variables, law, mass)
    return s.Drawn(place, variables, "", mass)


def is_label(tokens: list[Token]) -> bool:
    if len(tokens) != 1 or tokens[0].text == PROSE:
        return False
    return bool(tokens[0].words) or tokens[0].text in MARKS


def is_index(tokens: list[Token]) -> bool:
    """Whether a superscript is one pair of brackets, or plain letters, and so may be no exponent."""
    is_bracketed = texts(tokens[:1]) in (["("], ["["]) and partner(tokens, 0) == len(tokens) - 1
    return (is_bracketed and not is_condition(tokens[1:-1])) or (
        bool(tokens) and all(token.is_letter for token in tokens)
    )


def is_transpose(tokens: list[Token]) -> bool:
    return any(texts(tokens) in ([sign], ["-", sign]) for sign in v.TRANSPOSES)


def script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def letter(cursor: Cursor) -> str:
    """One letter, in at most one font and under at most two accents, which are written outermost."""
    first = cursor.token
    styles = []
    while cursor.at(*STYLES):
        styles.append(cursor.take().text)
        if not cursor.at(*STYLES):
            cursor = Cursor(cursor.argument(), first.place)
    token = cursor.take()
    fonts, accents = [*v.FONTS.intersection(styles)], [style for style in styles if style in v.ACCENTS]
    if token.text in ("0", "1") and styles in ([r"\mathbf"], [r"\vec"]) and cursor.at(""):
        return rf"\mathbf{{{token.text}}}"
    if not token.is_name or len(fonts) > 1 or len(accents) > 2 or (styles and not cursor.at("")):
        wanted = rf"`{first.shown}` goes on one letter, as in `\hat{{y}}_i`"
        raise NotationError(wanted if styles else "expected a name here", first.place)
    if fonts == [r"\mathcal"] and not re.fullmatch("[A-Z]", token.text):
        raise NotationError(r"`\mathcal` changes only a Latin capital, so this prints as it was", first.place)
    text = token.text
    for style in fonts + accents[::-1]:
        is_greek_bold = style == r"\mathbf" and token.text in v.LETTERS
        text = rf"\boldsymbol{{{text}}}" if is_greek_bold else f"{style}{{{text}}}"
    return text


def full_name(name: s.Name) -> str:
    """With its scripts as part of it."""
    above = f"^{script(spelling(name.above))}" if name.above else ""
    return name.letter + above + (f"_{script(','.join(map(spelling, name.below)))}" if name.below else "")


def several(tokens: list[Token], parse: Parse) -> tuple[s.Node, ...]:
    marks = [at for at in (0, -1) if len(tokens) > 1 and tokens[at].text in EVERY_INDEX]
    if marks and tokens[-2].text not in ("^", "_"):  # a row X_{i,:}, or a column X_{:,j}
        mark = s.Constant(tokens[marks[0]].place, EVERY_INDEX[tokens[marks[0]].text])
        others = map(parse, filter(None, split(tokens[:-1] if marks[0] else tokens[1:], ",")[0]))
        return (*others, mark) if marks[0] else (mark, *others)
    if is_condition(tokens):
        return (condition(tokens, parse),)
    return tuple(map(parse, split(tokens, ",")[0])) if tokens else ()


def decorated(base: s.Node, cursor: Cursor, parse: Parse) -> s.Node:
    """Something that is not a name, with the scripts that follow it."""
    below, above = cursor.scripts()
    has_only_primes = set(texts(above)) == {"'"} and not below
    match base:
        case s.Group(_, s.Power(_, s.Name(above=None) as function, label)) if has_only_primes:
            return replace(function, letter=function.letter + "'" * len(above), above=label)  # {f^2}'
    if isinstance(base, s.Brackets) and texts(below) == ["+"]:
        base, below = s.Function(base.place, "positive part", base.parts), []
    elif isinstance(base, s.Brackets) and texts(above) == ["+"] and not below:
        return s.Function(base.place, "positive part", base.parts)
    if below:
        base = s.Entry(below[0].place, base, several(below, parse))
    return raised(base, above, parse)


def raised(base: s.Node, above: list[Token], parse: Parse) -> s.Node:
    if not above:
        return base
    if texts(above) == ["'"] and isinstance(base, s.Brackets):
        return s.with_a_prime(base, above[0].place)
    if above[0].text == "'":
        raise NotationError(r"a prime goes on a name: write `f'(x)`, or `\frac{d}{dx}`", above[0].place)
    if is_transpose(above):
        return s.Transposed(above[0].place, base, above[-1].text == "T", len(above) == 2)
    return s.Power(above[0].place, base, parse(above))
