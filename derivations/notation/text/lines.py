"""A block's text as statements: a keyword, its tokens, and the reasons beside them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from derivations.notation.errors import MAX_BLOCK, NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text.braces import without_idle_braces
from derivations.notation.text.decorations import WRAPPER, tags, undecorated
from derivations.notation.text.fences import Fence
from derivations.notation.text.macros import Macro
from derivations.notation.text.provisos import without_provisos
from derivations.notation.text.quantifiers import with_ranges
from derivations.notation.text.rows import check_indented, joined, with_arrows, with_conclusions, without_aim
from derivations.notation.text.tokenizer import tokenize, without_words
from derivations.notation.text.tokens import Token, made, split
from derivations.notation.text.vocabulary import CONNECTIVES, NEW_CHAIN, SYNONYMS, VERBS
from derivations.notation.text.wording import NARROWS, SUPPOSES, WEAKENS

KEYWORDS = (
    *("name", "source", "let", "random", "independent", "define"),
    *("assume", "show", "refute", "use", "cite", "sympy"),
)
DISPLAY = re.compile(r"&|\$\$|\\(begin|end)\b|\\[][]")  # a line that starts so need not be indented
NAME = r"[A-Za-z0-9][A-Za-z0-9_-]*"
HEADS = {
    "name": (re.compile(rf"({NAME})\s*(?::(.*))?"), "name ID: Title"),
    "source": (re.compile(r"()(.+)"), "source Where the fact is proved"),
    "use": (re.compile(rf"({NAME})(?:\s+(?:with(?!\S)|(?=for\s))(.*))?"), "use ID with x := ..."),
    "cite": (re.compile(rf"({NAME})(?:\s+(?:with(?!\S)|(?=for\s))(.*))?"), "cite ID with x := ..."),
    "sympy": (re.compile(r"([^\W\d]\w*(?:\.[^\W\d]\w*)+)()"), "sympy package.module.name"),
}


@dataclass
class Line:
    """A statement with its continuation lines. `target` is the ID or dotted name that it gives."""

    keyword: str
    place: Place
    target: str = ""
    prose: str = ""
    tokens: list[Token] = field(default_factory=list)
    reasons: dict[Place, str] = field(default_factory=dict)
    remarks: dict[Place, str] = field(default_factory=dict)  # the reasons that stood inside the formula
    conditions: dict[Place, list[Token]] = field(default_factory=dict)  # by the place of each one's link

    def halves(self) -> tuple[list[Token], list[Token]]:
        """The tokens before `for`, and those after it."""
        (body, *ranges), marks = split(self.tokens, "for")
        if marks and (len(marks) > 1 or not ranges[0]):
            raise NotationError(r"write the ranges once, as `for i \in 1..n, j \in 1..d`", marks[-1].place)
        return body, ranges[0] if ranges else []


def read_lines(block: Fence) -> list[Line]:
    """The statements of a block, in order."""
    if block.fault:
        raise NotationError(block.fault, Place(block.line, 1))
    if len(block.text) > MAX_BLOCK:
        raise NotationError(f"this block passes the limit of {MAX_BLOCK:,} characters", Place(block.line, 1))
    lines: list[Line] = []
    for number, text in enumerate(block.text.split("\n"), block.line + 1):
        code, reason = without_reason(text)
        first = re.match(r"(\s*)(\S+)\s*", code)
        if first and first[2] in KEYWORDS:
            place, start = Place(number, first.start(2) + 1), Place(number, first.end() + 1)
            lines.append(begin(first[2], place, code[first.end() :].rstrip(), start, block.macros))
        elif first:
            extend(lines, code, Place(number, first.start(2) + 1), first[2], block.macros)
        if reason.strip() and lines:
            lines[-1].reasons[Place(number, len(text))] = reason.strip()
    for line in lines:
        unwrap(line)
    return lines


def unwrap(line: Line) -> None:
    """Leaves a statement its formula alone, and puts the words that stood in it among its remarks."""
    tokens, tagged = without_idle_braces(undecorated(line.tokens)), tags(line.tokens)
    if line.keyword in ("assume", "show", "refute"):
        tokens = with_ranges(tokens)
    provisos: dict[Place, str] = {}
    if line.keyword == "show":
        tokens, aim = without_aim(tokens)
        line.reasons |= aim
        tokens, choices = with_conclusions(with_arrows(tokens))
        tokens, line.conditions, provisos = without_provisos(tokens)
        provisos |= choices
    line.tokens, reasons = joined(tokens)
    reasons |= provisos
    if line.keyword not in ("show", "refute"):
        for place, words in sorted((reasons | tagged).items()):  # here they are more likely to narrow it
            is_unchecked = place in reasons and line.keyword in ("let", "random", "independent", "assume")
            if is_unchecked or SUPPOSES.search(words) or NARROWS.match(words):
                raise TwoReadingsError(Form.WORDS, place, f"# {words}", "assume ...")
    if line.keyword == "assume" or split(line.tokens, *CONNECTIVES)[1]:
        for place in (place for place, label in tagged.items() if WEAKENS.fullmatch(label)):
            beyond = "equality in distribution, or up to a constant, is out of the checker's reach"
            raise NotationError(f"{beyond}. To point to a reason, write `(a)`", place)
    marks = split(line.tokens, NEW_CHAIN, "for")[1]
    if len(marks) > 1 and marks[-1].words:  # ranges that were printed beside the last of several chains
        raise TwoReadingsError(Form.ROWS, marks[-1].place, r"... for i \in 1..n", "show ...")
    line.remarks = reasons | tagged
    line.reasons = dict(sorted((line.reasons | reasons).items()))


def without_reason(text: str) -> tuple[str, str]:
    """A title, a source or a name in words may hold a # of its own, as in `C#`, `Lemma #2` or a link."""
    is_prose = re.match(r"\s*(name\s[^#]*:|source\s)", text)
    mark = re.search(r"\s#(?!\S)" if is_prose else r"(?<!color\{)(?<!\\)#", without_words(text))
    return (text[: mark.start()], text[mark.end() :]) if mark else (text, "")


def begin(keyword: str, place: Place, text: str, start: Place, macros: Sequence[Macro]) -> Line:
    if keyword not in HEADS:
        return Line(keyword, place, tokens=tokenize(text, start, macros))
    pattern, form = HEADS[keyword]
    head = pattern.fullmatch(text)
    if not head:
        raise NotationError(f"write this line as `{form}`", start)
    if keyword in ("use", "cite"):
        tokens = tokenize(head[2] or "", Place(start.line, start.column + head.start(2)), macros)
        return Line(keyword, place, head[1], tokens=tokens)
    return Line(keyword, place, head[1], (head[2] or "").strip())


def extend(lines: list[Line], code: str, place: Place, word: str, macros: Sequence[Macro]) -> None:
    """Add an indented line to the statement above it."""
    is_loose = place.column == 1 and not DISPLAY.match(word) and not (lines and is_in_display(lines[-1]))
    if is_loose or not lines or lines[-1].keyword == "sympy":
        if word[0] in VERBS or SYNONYMS.get(word, word) in (*VERBS, *CONNECTIVES):
            raise NotationError("indent a step, under the `show` that it continues", place)
        close = get_close_matches(word.lower(), KEYWORDS, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"start it with one of {', '.join(KEYWORDS)}"
        raise NotationError(f"this line is not a statement: {hint}", place)
    if lines[-1].keyword in ("name", "source"):
        lines[-1].prose += f" {code.strip()}"
    else:
        if word == "with" and lines[-1].keyword in ("use", "cite") and not lines[-1].tokens:
            code = code.replace(word, " " * len(word), 1)
        tokens = tokenize(code, Place(place.line, 1), macros)
        if lines[-1].keyword in ("assume", "show", "refute") and not is_in_display(lines[-1]):
            tokens = below_the_display(lines[-1].tokens, tokens)
        lines[-1].tokens += tokens


def below_the_display(statement: list[Token], line: list[Token]) -> list[Token]:
    """A second display is a new row."""
    if statement and line and WRAPPER.fullmatch(line[0].text) and WRAPPER.fullmatch(statement[-1].text):
        return [made(NEW_CHAIN, line[0]), *line]
    check_indented(statement, line)
    return line


def is_in_display(line: Line) -> bool:
    """Whether an environment, or a pair of `$$`, is still open."""
    texts = [token.text for token in line.tokens]
    opened = sum(text.startswith((r"\begin{", r"\[")) - text.startswith((r"\end{", r"\]")) for text in texts)
    return opened > 0 or texts.count("$") % 4 == 2


def targets(block: Fence, *keywords: str) -> list[str]:
    """The IDs on a block's lines of these kinds, even if the rest of it cannot be read."""
    return re.findall(rf"^[^\S\n]*(?:{'|'.join(keywords)})[^\S\n]+({NAME})", block.text, re.MULTILINE)


def has_line(block: Fence, *keywords: str) -> bool:
    return bool(re.search(rf"^[^\S\n]*(?:{'|'.join(keywords)})(?![^\s#])", block.text, re.MULTILINE))
