"""A block as the reader sees it: its statements, in LaTeX that is ready to display."""

import re
from dataclasses import dataclass

from derivations.notation.errors import Place
from derivations.notation.statements.chains import chains
from derivations.notation.text.decorations import NOTE
from derivations.notation.text.fences import Fence
from derivations.notation.text.lines import Line, has_line, read_lines
from derivations.notation.text.tokens import Token, latex, split
from derivations.notation.text.vocabulary import AND, CONNECTIVES, OR, RELATIONS, VERBS

UNCHECKED = "(the grey note is not checked)"
AFTER_A_RANGE = (";", ":", r"\mid", AND, OR, *CONNECTIVES)  # each ends its upper limit, as a comma does


@dataclass(frozen=True)
class Step:
    """One link of a chain: `relation` and `right` are LaTeX, and `reason` is prose with $maths$."""

    line: int
    relation: str
    right: str
    reason: str


@dataclass(frozen=True)
class Statement:
    """One line of a block, other than its `name` or `source`. A line of several chains gives one for each.

    `latex` is the whole formula, except that for `show` and `refute` it is the first expression,
    followed by `steps`, and for `use` and `cite` it is the substitutions, if any.
    `ranges` is the LaTeX after `for`. `target` is the result or the SymPy object that the line names.
    """

    keyword: str
    line: int
    latex: str = ""
    ranges: str = ""
    reason: str = ""
    steps: tuple[Step, ...] = ()
    target: str = ""


@dataclass(frozen=True)
class Outline:
    """`source` is empty unless the block is a cited fact. A block that `sets_up` claims nothing."""

    id: str | None
    title: str
    source: str
    sets_up: bool
    statements: tuple[Statement, ...]


def outline(block: Fence) -> Outline:
    """The statements of a block. It proves nothing, and raises NotationError on a malformed line."""
    lines = read_lines(block)
    heads = {line.keyword: line for line in lines if line.keyword in ("name", "source")}
    name, source = heads.get("name"), heads.get("source")
    return Outline(
        id=name.target if name else None,
        title=name.prose if name else "",
        source=source.prose if source else "",
        sets_up=not has_line(block, "show", "refute"),
        statements=tuple(each for line in lines if line.keyword not in heads for each in statements(line)),
    )


def statements(line: Line) -> list[Statement]:
    body, tail = line.halves()
    ranges = r"\text{all } " * bool(tail and not split(tail, *VERBS)[1]) + sets(tail)
    if line.keyword in ("show", "refute"):
        return displayed_chains(line, ranges)
    formula = rows(body)
    reason = noted([*line.reasons.values()], formula)
    return [Statement(line.keyword, line.place.line, formula, ranges, reason, target=line.target)]


def displayed_chains(line: Line, ranges: str) -> list[Statement]:
    """A reason belongs to the last step that starts before it."""
    found = chains(line)
    openings = [line.place, *((each.sides[0] or each.links)[0].place for each in found[1:])]
    starts = sorted({*openings, *(link.place for each in found for link in each.links)})
    reasons: dict[Place, list[str]] = {start: [] for start in starts}
    for place, reason in line.reasons.items():
        if place not in line.conditions:
            reasons[max(start for start in starts if start <= place)].append(reason)

    def step(link: Token, side: list[Token]) -> Step:
        relation, right = (
            link.shown if NOTE in link.shown or link.words else RELATIONS.get(link.text, link.shown),
            rows(side),
        )
        if condition := line.conditions.get(link.place):  # it is part of the claim, as no reason is
            right += rf" \quad (\text{{if }} {latex(condition)})"
        return Step(link.place.line, relation, right, noted(reasons[link.place], right))

    return [
        Statement(
            line.keyword,
            opening.line,
            rows(first),
            ranges,
            noted(reasons[opening], rows(first)),
            tuple(map(step, links, sides)),
        )
        for opening, ((first, *sides), links, _) in zip(openings, found, strict=True)
    ]


def noted(reasons: list[str], formula: str) -> str:
    return " ".join([*reasons, *[UNCHECKED] * (NOTE in formula)])


def rows(tokens: list[Token]) -> str:
    """As `latex`, with any rows side by side, and a range printed as a set."""
    return r",\quad ".join(map(sets, split(tokens, "\\\\")[0]))


def sets(tokens: list[Token]) -> str:
    r"""As `latex`, but `i \in 1..n` is printed as a set."""
    has_a_range = any(token.text == ".." for token in tokens)
    runs, marks = split(tokens, ",", *(AFTER_A_RANGE if has_a_range else ()))
    between = [", " if mark.text == "," else f" {latex([mark])} " for mark in marks]
    return "".join(with_a_set(run) + mark for run, mark in zip(runs, [*between, ""], strict=True))


def with_a_set(run: list[Token]) -> str:
    (names, *domain), marks = split(run, r"\in", r"\subseteq")
    limits = split(domain[0], "..")[0] if len(domain) == 1 else []
    if len(limits) == 2:
        return rf"{latex(names)} {marks[0].text} \{{{members(*map(latex, limits))}\}}"
    return latex([each._replace(shown=r"\ldots") if each.text == ".." else each for each in run])


def members(low: str, high: str) -> str:
    """A range of up to three numbers is written out."""
    if all(re.fullmatch(r"(- ?)?[0-9]{1,9}", limit) for limit in (low, high)):
        first, last = (int(limit.replace(" ", "")) for limit in (low, high))
        if 0 <= last - first < 3:
            return ", ".join(map(str, range(first, last + 1)))
    return rf"{low}, \dots, {high}"
