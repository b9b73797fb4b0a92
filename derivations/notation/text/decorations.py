r"""Takes away what only dresses a formula: its environment, tags, colours, boxes and under-braces.

What still prints is folded into a pair of braces, whose `shown` holds the decoration. So the parser meets
`\underbrace{a + b}_{note}` as `{a + b}`, and holds it to the rule for braces.
"""

import re
from collections.abc import Sequence

from derivations.notation.errors import MAX_NESTING, NotationError, Place
from derivations.notation.text import vocabulary as v
from derivations.notation.text.remarks import tag_as_remark
from derivations.notation.text.tokens import Token, argument_end, latex, partner, split

WRAPPER = re.compile(
    r"\\(begin|end)\{(aligned|align|alignat|alignedat|eqnarray|split|gather|gathered|multline|equation)\*?\}"
    r"|\$|\\[\[\]()]|\\nonumber|\\notag"
)
WITH_AN_ARGUMENT = re.compile(r"\\(tag|label|color)|\\begin\{align(ed)?at\*?\}")
NOTED = {r"\underbrace": "_", r"\overbrace": "^"}
# Any other colour might hide a term against the page.
COLOURS = {"red", "blue", "green", "orange", "purple", "magenta", "teal", "violet", "brown", "olive"}
NOTE = r"\color{gray}"


def undecorated(tokens: Sequence[Token]) -> list[Token]:
    check_nesting(tokens)
    tokens = with_points(with_cases(tokens))
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        token, position = tokens[position], position + 1
        if WITH_AN_ARGUMENT.fullmatch(token.text):
            is_starred = position < len(tokens) and tokens[position].text == "*"
            start, position = position + is_starred, argument_end(tokens, position + is_starred)
            if token.text == r"\color" and kept and kept[-1].shown == "{":
                colour = "".join(each.text for each in tokens[start + 1 : position - 1])
                kept[-1] = kept[-1]._replace(shown="{" + rf"\color{{{colour}}}" * (colour in COLOURS))
        elif token.text in (*NOTED, r"\boxed", r"\textcolor"):
            folded, position = braced(token, tokens, position)
            kept += folded
        elif token.text in (r"\stackrel", r"\overset"):
            relation, position = labelled_relation(token, tokens, position)
            kept.append(relation)
        elif not WRAPPER.fullmatch(token.text) and not is_null_bracket(token):
            kept.append(token)
    return kept


def tags(tokens: Sequence[Token]) -> dict[Place, str]:
    """What the tags of a statement say, and the labels on its relations, other than numbers."""
    found: dict[Place, str] = {}
    for position, token in enumerate(tokens[:-1], 1):
        if token.text in (r"\tag", r"\stackrel", r"\overset"):
            inside, _ = taken(token, tokens, position + (tokens[position].text == "*"))
            found |= tag_as_remark(inside if token.text == r"\tag" else inside[1:-1])
    return found


def with_cases(tokens: Sequence[Token]) -> list[Token]:
    """An array or a matrix with a brace on its left alone is `cases`."""
    kept = list(tokens)
    for at in reversed(range(len(kept) - 1)):
        brace, opener = kept[at : at + 2]
        if brace.text == r"\{" and opener.text in (r"\begin{array}", r"\begin{matrix}"):
            start = argument_end(kept, at + 2) if "array" in opener.text else at + 2
            end = partner(kept, at + 1)
            if any(map(is_null_bracket, kept[end + 1 : end + 2])):
                begin, close = (Token(text, text, brace.place) for text in (r"\begin{cases}", r"\end{cases}"))
                kept[at : end + 2] = [begin, *kept[start:end], close._replace(place=kept[end].place)]
    return kept


def with_points(tokens: list[Token]) -> list[Token]:
    r"""Marks each bar that says where something is evaluated, and any `\left.` that goes with it."""
    kept, opened = [*tokens], list[int]()
    for at, token in enumerate(tokens):
        partner_at = opened.pop() if opened and r"\right " in token.shown else None
        opened += [at] * (r"\left " in token.shown)
        if token.text not in ("|", r"\mid") or [each.text for each in tokens[at + 1 : at + 2]] != ["_"]:
            continue
        if partner_at is not None and is_null_bracket(tokens[partner_at]):
            kept[partner_at], kept[at] = tokens[partner_at]._replace(text=v.FROM), token._replace(text=v.AT)
        elif partner_at is None and split(tokens[at + 3 : argument_end(tokens, at + 2) - 1], "=")[1]:
            kept[at] = token._replace(text=v.AT)
    return kept


def check_nesting(tokens: Sequence[Token]) -> None:
    depth = 0
    for token in tokens:
        depth += token.nesting
        if depth > 2 * MAX_NESTING:
            raise NotationError(f"this passes the limit of {MAX_NESTING} levels of nesting", token.place)


def is_null_bracket(token: Token) -> bool:
    r"""`\right.` and `\left.` carry a bracket over the end of a row, and the page joins the rows."""
    return token.text == "." and token.shown.endswith((r"\left .", r"\right ."))


def taken(command: Token, tokens: Sequence[Token], start: int) -> tuple[Sequence[Token], int]:
    """The inside of the argument at `start`, and the position after it."""
    end = argument_end(tokens, start)
    if end > len(tokens):
        raise NotationError(f"`{command.text}` lacks an argument", command.place)
    return tokens[start + 1 : end - 1] if end > start + 1 else tokens[start:end], end


def braced(command: Token, tokens: Sequence[Token], position: int) -> tuple[list[Token], int]:
    opening, closing = f"{command.shown}{{", "}"
    if command.text == r"\textcolor":
        name, position = taken(command, tokens, position)
        colour = "".join(token.text for token in name)
        opening = f"{command.shown}{{{colour}}}{{" if colour in COLOURS else "{"
    inside, position = taken(command, tokens, position)
    if position < len(tokens) and tokens[position].text == NOTED.get(command.text):
        note, end = taken(command, tokens, position + 1)
        closing, position = f"}}{tokens[position].text}{{{NOTE} {latex(note)}}}", end
    body = undecorated(inside)
    if split(body, *v.VERBS, *v.CONNECTIVES, "&", "\\\\")[1]:
        return body, position  # the page sets each step on a row of its own, so nothing can span two
    last = tokens[position - 1].place
    return [Token("{", opening, command.place), *body, Token("}", closing, last)], position


def labelled_relation(command: Token, tokens: Sequence[Token], position: int) -> tuple[Token, int]:
    r"""The `(a)` of `\overset{(a)}{=}` points to a reason. Any other mark may change what the sign says."""
    label, position = taken(command, tokens, position)
    relation, position = taken(command, tokens, position)
    is_pointer = len(label) > 2 and (label[0].text, label[-1].text) == ("(", ")")
    if not is_pointer or len(relation) != 1 or relation[0].text not in (*v.VERBS, *v.CONNECTIVES):
        raise NotationError(
            rf"`{command.text}` may only put a label such as `(a)` on a relation", command.place
        )
    shown = rf"\overset{{{NOTE} {latex(label)}}}{{{relation[0].shown}}}"
    return relation[0]._replace(shown=shown), position
