r"""Cuts the text of a display into chains, and each chain into its sides.

This works on the author's own text, and not on tokens, so that a block can repeat it letter for letter.
Only layout is dropped. It looks at nothing inside braces, brackets or a matrix, and so needs no parser.

    a &= b && \text{why} \\ &= c, \quad d = e      is the chains `a = b = c` and `d = e`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from derivations.notation.text.wording import NARROWS, SUPPOSES, could_change_the_claim

LEXEME = re.compile(
    r"\\(?:begin|end)\s*\{[^{}]*\}|\\\\\*?(?:\[[\d.\s-]+[a-z]{2}\])?|\\[A-Za-z]+|\\.|:=|[<>!]=|\s+|.",
    re.DOTALL,
)
BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
ROWS = "align|aligned|flalign|split|gather|gathered|equation|eqnarray|multline|displaymath|dmath"
LAYOUT = re.compile(
    rf"\\begin\s*\{{align(?:ed)?at\*?\}}\{{\d+\}}|\\(?:begin|end)\s*\{{(?:{ROWS}|align(?:ed)?at)\*?\}}"
    rf"|\\(?:label|tag\*?)\s*{BRACED}|\\(?:nonumber|notag|qedhere|displaystyle)(?![A-Za-z])"
)
ARRAY = re.compile(
    r"\s*\\begin\s*\{array\}\s*\{[lcr ]*\}((?:(?!\\begin\s*\{array).)*)\\end\s*\{array\}\s*", re.S
)
BOXED = re.compile(rf"\s*(?:\\boxed\s*)?({BRACED})[\s.,]*")
SPACE = r"(?:\s|~|\\[,;:! ]|\\q?quad(?![A-Za-z])|\\hspace\{[^{}]*\})"
TEXT = rf"\\(?:text|textrm|textit|mbox)\s*({BRACED})"
REASON = re.compile(rf"(?P<gap>(?:{SPACE}|&)*)(?:\(\s*{TEXT}\s*\)|{TEXT})(?:{SPACE}|[.,])*$")
WHERE = re.compile(r"\\(?:text|textrm|mbox)\s*\{[\s,]*(?:where|with|for|for all)\s*\}|\\forall\b")
AND = re.compile(r"\\(?:text|textrm|mbox)\s*\{[\s,]*(?:and|so|hence|and hence|thus|i\.e\.,?)\s*\}")
EDGES = re.compile(rf"^(?:{SPACE}|&|\{{\}})+|(?:{SPACE}|&|\{{\}}|(?<!\\right)(?<!\\)[.,;])+$")
CARRIES_ON = re.compile(r"$|[-+]|\\cdot\b|\\times\b|\\left\s*\.")

DEFINING = (":=", "≔", r"\coloneqq", r"\triangleq", r"\doteq")
ORDERS = ("<", ">", "≤", "≥", r"\le", r"\leq", r"\ge", r"\geq", r"\leqslant", r"\geqslant", r"\lt", r"\gt")
RELATIONS = ("=", "≠", r"\ne", r"\neq", *ORDERS, *DEFINING)
ARROWS = (
    r"\iff",
    r"\implies",
    r"\Leftrightarrow",
    r"\Rightarrow",
    r"\Longleftrightarrow",
    r"\Longrightarrow",
)
# No block can hold these, but the steps on either side of one can still be checked.
UNCHECKABLE = ("≈", "<=", ">=", "!=", r"\approx", r"\propto", r"\simeq", r"\equiv", r"\leftarrow", r"\gets")
LINKS = (*RELATIONS, *ARROWS, *UNCHECKABLE)
OPENING = ("{", "(", "[", r"\{", r"\langle", r"\lbrace")
CLOSING = ("}", ")", "]", r"\}", r"\rangle", r"\rbrace")


@dataclass
class Side:
    """One expression of a chain, with the relation before it, if any, and the reason after it."""

    relation: str
    latex: str
    reason: str = ""


@dataclass
class Chain:
    """One that `explains` follows "where". One that `carries_on` has the last display's last side."""

    sides: list[Side] = field(default_factory=list)
    explains: bool = False
    carries_on: bool = False

    @property
    def relations(self) -> list[str]:
        return [side.relation for side in self.sides[1:]]

    @property
    def text(self) -> str:
        return " ".join(f"{side.relation} {side.latex}" for side in self.sides).strip()


def chains_in(latex: str) -> list[Chain]:
    chains: list[Chain] = []
    for row in cut(without_layout(latex), lambda lexeme: lexeme.startswith("\\\\"))[::2]:
        row, reason = without_reason(row)
        for place, (explains, clause) in enumerate(clauses(row)):
            add(chains, sides_of(clause), explains, starts_row=not place)
        if reason and chains:
            chains[-1].sides[-1].reason = f"{chains[-1].sides[-1].reason} {reason}".strip()
    for side in (side for chain in chains for side in chain.sides):
        side.latex = EDGES.sub("", side.latex)
    return chains


def add(chains: list[Chain], sides: list[Side], explains: bool, starts_row: bool) -> None:
    """A row carries on the chain above, unless it has a left side of its own."""
    first, *rest = sides
    start = EDGES.sub("", first.latex)
    if not start and not rest:
        return
    above = chains[-1].sides[-1] if chains and starts_row and not explains else None
    is_unfinished = above and re.search(r"(^|[-+]|\\cdot|\\times)$", EDGES.sub("", above.latex))
    # `-a &= b` is an equation of its own, but `& - a = b` is not.
    is_own_side = start.startswith("-") and rest and not first.latex.lstrip().startswith("&")
    if above and (is_unfinished or (CARRIES_ON.match(start) and not is_own_side)):
        above.latex = f"{EDGES.sub('', above.latex)} {start}"
        chains[-1].sides += rest
    else:
        chains.append(Chain(sides, explains))


def without_layout(latex: str) -> str:
    latex = " ".join(LAYOUT.sub(" ", latex).split())
    latex = re.sub(rf"{SPACE}{{20,}}", r" \\quad ", latex)  # The patterns above are slow on a long gap.
    if array := ARRAY.fullmatch(latex):
        return array[1]
    boxed = BOXED.fullmatch(latex)
    return boxed[1][1:-1] if boxed else latex


def without_reason(row: str) -> tuple[str, str]:
    r"""Text that ends a row is a reason if it is set apart or holds several words. `\text{MSE}` is a name."""
    found = REASON.search(row)
    if not found:
        return row, ""
    words = (found[2] or found[3])[1:-1]
    before = row[: found.start()].rstrip()
    needs_operand = before.endswith(("_", "^", "+", "-", r"\cdot", *RELATIONS))
    is_set_apart = re.search(r"&|quad|[ (]", found["gap"].strip() + words)
    is_a_condition = NARROWS.match(words) or SUPPOSES.search(words)
    if needs_operand or could_change_the_claim(words) or is_a_condition or not is_set_apart:
        return row, ""
    return before, " ".join(words.split())


def clauses(row: str) -> Iterator[tuple[bool, str]]:
    """The statements that stand side by side in a row, each with whether it follows "where"."""
    joined = WHERE.sub(r" \\where ", AND.sub(r" \\and ", row))
    first, *rest = cut(joined, lambda lexeme: lexeme in (",", r"\quad", r"\qquad", "&", r"\where", r"\and"))
    explains, clause = False, first
    for at, (mark, text) in enumerate(zip(rest[::2], rest[1::2], strict=True)):
        ahead = "".join(rest[2 * at + 1 :])
        is_word = mark in (r"\where", r"\and")
        if is_word or (states(clause) and starts_statement(ahead, mark)):
            yield explains, clause
            explains, clause = mark == r"\where" or explains, text
        else:
            clause += mark + text
    yield explains, clause


def states(text: str) -> bool:
    """Whether the text has a relation, and something after the last."""
    *before, last = cut(text, lambda lexeme: lexeme in (*LINKS, r"\in", r"\sim"))
    return bool(before) and bool(EDGES.sub("", last))


def starts_statement(ahead: str, mark: str) -> bool:
    """Whether a new left side follows a gap, as in `a = b \\quad c = d`, or a remark follows a comma."""
    first, *rest = sides_of(ahead)
    start = EDGES.sub("", first.latex)
    if CARRIES_ON.match(start):
        return False
    return bool(rest) or mark == "," or bool(re.search(r"\\(in|forall|sim)\b", start))


def sides_of(text: str) -> list[Side]:
    first, *rest = cut(text, lambda lexeme: lexeme in LINKS)
    return [Side("", first), *map(Side, rest[::2], rest[1::2])]


def cut(text: str, is_mark: Callable[[str], bool]) -> list[str]:
    """The text split at each mark that is outside all brackets: a piece, a mark, a piece, and so on."""
    pieces, depth, braces = [""], 0, 0
    for lexeme in LEXEME.findall(text):
        # Round brackets may stay open across rows, but braces and environments may not.
        ends_cell = lexeme.startswith("\\\\") or lexeme == "&"
        if is_mark(lexeme) and (braces if ends_cell else braces + depth) <= 0:
            pieces += [lexeme, ""]
            continue
        braces += lexeme == "{" or lexeme.startswith(r"\begin")
        braces -= lexeme == "}" or lexeme.startswith(r"\end")
        depth = max(0, depth + (lexeme in OPENING) - (lexeme in CLOSING))
        pieces[-1] += " " if lexeme.isspace() else lexeme
    return pieces
