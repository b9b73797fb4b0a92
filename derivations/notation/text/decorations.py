r"""Takes away what only dresses a formula: its environment, tags, colours, boxes and under-braces.

What still prints is folded into a pair of braces, whose `shown` holds the decoration. So the parser meets
`\underbrace{a + b}_{note}` as `{a + b}`, and holds it to the rule for braces.
"""

import re
from collections.abc import Sequence

from derivations.notation.errors import MAX_NESTING, NotationError, Place
from derivations.notation.text import vocabulary as v
from derivations.notation.text.idioms import in_usual_form, is_null_bracket
from derivations.notation.text.remarks import tag_as_remark
from derivations.notation.text.tokens import Token, argument_end, latex, set_off, split

WRAPPER = re.compile(
    r"\\(begin|end)\{(aligned|align|flalign|alignat|alignedat|(IEEE)?eqnarray|split|gather|gathered|multline|equation|displaymath|dmath|subequations)\*?\}"
    r"|\$|\\[\[\]()]|\\nonumber|\\notag"
)
CLOSER = re.compile(r"\$|\\[])]|\\end")
WITH_AN_ARGUMENT = re.compile(r"\\(tag|label|color)|\\begin\{(align(ed)?at|IEEEeqnarray)\*?\}")
NOTED = {r"\underbrace": "_", r"\overbrace": "^"}
# Any other colour might hide a term against the page.
COLOURS = {"red", "blue", "green", "orange", "purple", "magenta", "teal", "violet", "brown", "olive"}
NOTE = r"\color{gray}"


def undecorated(tokens: Sequence[Token]) -> list[Token]:
    check_nesting(tokens)
    tokens = in_usual_form(tokens)
    kept: list[Token] = []
    position, gap = 0, 0
    while position < len(tokens):
        token, position = tokens[position], position + 1
        left: list[Token] = []
        if WITH_AN_ARGUMENT.fullmatch(token.text):
            is_starred = position < len(tokens) and tokens[position].text == "*"
            name, position = taken(token, tokens, position + is_starred)
            if token.text == r"\color" and kept and kept[-1].shown == "{":
                colour = "".join(each.text for each in name)
                kept[-1] = kept[-1]._replace(shown="{" + rf"\color{{{colour}}}" * (colour in COLOURS))
        elif token.text in (*NOTED, r"\boxed", r"\textcolor", r"\cancel", r"\bcancel", r"\cancelto"):
            left, position = braced(token, tokens, position)
        elif token.text in (r"\stackrel", r"\overset"):
            relation, position = labelled_relation(token, tokens, position)
            left = [relation]
        elif not WRAPPER.fullmatch(token.text) and not is_null_bracket(token):
            left = [token]
        is_boxed = token.text == r"\boxed" and is_a_relation(left)
        is_closed = is_boxed or (not left and CLOSER.match(token.text))
        kept += set_off(kept, v.QUAD if is_closed else gap, left)
        gap = v.QUAD if is_closed else 0 if left else gap + token.gap
    return kept


def is_a_relation(tokens: Sequence[Token]) -> bool:
    sides, links = split(tokens, *v.LINKS)
    return bool(links and sides[0])


def tags(tokens: Sequence[Token]) -> dict[Place, str]:
    """What the tags of a statement say, and the labels on its relations, other than numbers."""
    found: dict[Place, str] = {}
    for position, token in enumerate(tokens[:-1], 1):
        if token.text in (r"\tag", r"\stackrel", r"\overset"):
            inside, _ = taken(token, tokens, position + (tokens[position].text == "*"))
            is_a_pointer = len(inside) > 2 and (inside[0].text, inside[-1].text) == ("(", ")")
            if token.text == r"\tag" or is_a_pointer:
                found |= tag_as_remark(inside[1:-1] if is_a_pointer else inside)
            elif inside:
                found |= tag_as_remark(inside) or {token.place: f"${latex(inside)}$"}
    return found


def check_nesting(tokens: Sequence[Token]) -> None:
    depth = 0
    for token in tokens:
        depth += token.nesting
        if depth > 2 * MAX_NESTING:
            raise NotationError(f"this passes the limit of {MAX_NESTING} levels of nesting", token.place)


def taken(command: Token, tokens: Sequence[Token], start: int) -> tuple[Sequence[Token], int]:
    """The inside of the argument at `start`, and the position after it."""
    end = argument_end(tokens, start)
    if end > len(tokens) or tokens[start].gap:  # TeX would take the space for it
        raise NotationError(f"`{command.text}` lacks an argument", command.place)
    return tokens[start + 1 : end - 1] if end > start + 1 else tokens[start:end], end


def braced(command: Token, tokens: Sequence[Token], position: int) -> tuple[list[Token], int]:
    opening, closing = f"{command.shown}{{", "}"
    if command.text == r"\textcolor":
        name, position = taken(command, tokens, position)
        colour = "".join(token.text for token in name)
        opening = f"{command.shown}{{{colour}}}{{" if colour in COLOURS else "{"
    if command.text == r"\cancelto":
        note, position = taken(command, tokens, position)
        opening = f"{command.shown}{{{NOTE} {latex(note)}}}{{"
    inside, position = taken(command, tokens, position)
    if position < len(tokens) and tokens[position].text == NOTED.get(command.text):
        note, end = taken(command, tokens, position + 1)
        closing, position = f"}}{tokens[position].text}{{{NOTE} {latex(note)}}}", end
    body = undecorated(inside)
    if split(body, *v.VERBS, *v.CONNECTIVES, "&", "\\\\")[1]:
        if "cancel" in command.text:
            raise NotationError(r"a relation cannot be struck out: write `\ne`", command.place)
        # The page sets each step on a row of its own, so nothing can span two.
        return body, position
    last = tokens[position - 1].place
    lost = command.gap if opening == "{" else 0
    return [
        Token("{", opening, command.place, unprinted_gap=lost),
        *body,
        Token("}", closing, last),
    ], position


def labelled_relation(command: Token, tokens: Sequence[Token], position: int) -> tuple[Token, int]:
    r"""The label of `\overset{(a)}{=}` or `\overset{!}{=}` is a remark."""
    label, position = taken(command, tokens, position)
    relation, position = taken(command, tokens, position)
    if len(relation) != 1 or relation[0].text not in (*v.VERBS, *v.CONNECTIVES):
        raise NotationError(rf"`{command.text}` may only put a label on a relation", command.place)
    shown = rf"\overset{{{NOTE} {latex(label)}}}{{{relation[0].shown}}}"
    return relation[0]._replace(shown=shown), position
