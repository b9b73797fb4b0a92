"""LaTeX as tokens. The page is printed from the same tokens that the parser reads."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from derivations.notation.errors import MAX_DIGITS, LimitError, NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.macros import Macro, expand
from derivations.notation.text.typesetting import BALANCED, retyped

PROSE = r"\text"  # the text of a token that holds words, and not one name
SEVERAL_WORDS = r"\mathrm"  # that of a token which may stand only in a note
UPRIGHT_WORD = re.compile(
    r"\\(?P<font>text(?:rm|normal|it|sf|tt|bf)?|mbox|math(?:rm|sf|it|tt)|operatorname\*?)"
    rf"(?:\s*\{{(?P<words>{BALANCED})\}}|\s+(?P<letter>[A-Za-z]))"
)
WORD = re.compile(
    rf"{UPRIGHT_WORD.pattern}|\\(?:mathbbm?|mathds|begin|end)\s*\{{\s*[A-Za-z1]+\*?\s*\}}|\\mathbb\s*[A-Z1]"
    r"|\\dot(?:\\cup(?![A-Za-z])|\{\\cup\})"
    r"|\\\\\*?(?:\[-?[0-9.]+\s*[a-z]{2}\])?|\\not\s*(?:=|\\in(?![A-Za-z]))|\\[A-Za-z]+|\\."
    r"|[0-9]+(?:\.[0-9]+)?|(?<![\w.})\]])\.[0-9]+|\.\.\.?|:=|=:|<=>|[<>=]=|=>|(?<!\S)for(?!\S)|\S"
)
# What a programmer might type, and TeX would print as something else.
HABITS = {
    re.compile(r"(?<=[0-9]),0[0-9][0-9]"): "write a number with no comma in it",
    re.compile(r"(?<=\s)!="): r"`!=` reads as a factorial: write `\ne`",
    re.compile(r"(?<!\\)%"): "`%` would hide the rest of the line: write a reason after `#`",
}
SCIENTIFIC = re.compile(r"(?<![_^])([0-9])e([-+]?[0-9]+)")
DELIMITERS = {*v.BRACKETS, *v.BRACKETS.values(), *v.BARS, ".", "/", r"\mid"}
INVISIBLE = "\u200b\u2060\ufeff"


class Token(NamedTuple):
    """`text` is what the parser reads. `shown` is what the page prints, with any sizing and spacing.

    `words` is the inside of an upright font. A tight token follows the one before it with no space typed.
    """

    text: str
    shown: str
    place: Place
    words: str = ""
    is_tight: bool = False

    @property
    def is_number(self) -> bool:
        return self.text[:1].isdigit()

    @property
    def is_letter(self) -> bool:
        return self.text in v.LETTERS or (len(self.text) == 1 and self.text.isalpha())

    @property
    def is_name(self) -> bool:
        return (
            self.is_letter
            or self.text.startswith((r"\mathrm{", r"\mathbb{"))
            or self.text in (v.PROBABILITY, r"\emptyset", r"\complement")
        )

    @property
    def ends_operand(self) -> bool:
        closes = self.nesting < 0 or self.text in (*v.BARS, "'", "!", "*", v.TRANSPOSE, r"\infty", v.DOTS)
        return closes or self.is_name or self.is_number

    @property
    def gap(self) -> int:
        """The width of the space that is printed before it, in eighteenths of a quad."""
        spaces = self.shown.partition("{")[0] if self.words else self.shown
        return sum(v.WIDTHS.get(space[0], 0) for space in v.SPACING.finditer(spaces))

    @property
    def stands_apart(self) -> bool:
        return self.gap >= 10

    @property
    def nesting(self) -> int:
        """1 if it opens a bracket, a brace or an environment, and -1 if it closes one."""
        if self.text in v.BRACKETS or self.text.startswith(("{", r"\begin{")):
            return 1
        return -(self.text in v.BRACKETS.values() or self.text.startswith(("}", r"\end{")))


def tokenize(text: str, start: Place, macros: Sequence[Macro] = ()) -> list[Token]:
    """The tokens of one line, whose first character stands at `start`."""
    tokens: list[Token] = []
    before, sized, is_tight = "", None, True
    for token in words(text, start, macros):
        if sized and token.text not in DELIMITERS:
            raise NotationError(f"`{sized}` must stand before a bracket", token.place)
        is_tight = is_tight if before else token.is_tight
        sized = token.text if v.SIZING.fullmatch(token.text) else None
        if sized or v.SPACING.fullmatch(token.text):
            # Negative space could print one symbol on top of another.
            before += "" if token.text == r"\!" else f"{token.shown} "
        elif token.text in (r"\limits", r"\nolimits"):
            if not tokens or tokens[-1].text not in v.WITH_LIMITS:
                raise NotationError(
                    rf"`{token.text}` goes right after `\sum`, `\prod` or `\int`", token.place
                )
            tokens[-1] = tokens[-1]._replace(shown=f"{tokens[-1].shown} {token.text}")
        elif tokens and tokens[-1].text == r"\arg" and token.text in (r"\min", r"\max"):
            shown = f"{tokens[-1].shown} {token.shown}"
            tokens[-1], before = tokens[-1]._replace(text=rf"\arg{token.text[1:]}", shown=shown), ""
        else:
            # TeX would take a space here as the argument, or as what the script stands on.
            bare = token.text in ("{", "^", "_", "'")
            tokens.append(token._replace(shown=before * (not bare) + token.shown, is_tight=is_tight))
            before = ""
    if sized:
        raise NotationError(f"`{sized}` must stand before a bracket on its own line", start)
    return with_plain_words(tokens)


def words(text: str, start: Place, macros: Sequence[Macro]) -> Iterator[Token]:
    """The LaTeX words of a line, with its macros written out and each pasted symbol spelt out."""
    try:
        text, origins = expand(text, macros)
    except (ValueError, LimitError) as error:
        raise NotationError(str(error), start) from None
    text, origins = retyped(text, origins)
    places = [Place(start.line, start.column + origin) for origin in origins]
    refuse_habits(UPRIGHT_WORD.sub(lambda found: "?" * len(found[0]), text), places)
    for found in WORD.finditer(text):
        place, is_tight = places[found.start()], not text[found.start() - 1 : found.start()].isspace()
        if found["font"]:
            yield upright(found, place)
            continue
        for word in spelt(found[0], place):
            yield Token(meaning(word), word, place, is_tight=is_tight)


def meaning(word: str) -> str:
    if word.startswith("\\\\"):
        return "\\\\"
    return f"0{word}" if word[0] == "." and word[1:].isdigit() else v.SYNONYMS.get(word, word)


def refuse_habits(text: str, places: list[Place]) -> None:
    for habit, advice in HABITS.items():
        if found := habit.search(text):
            raise NotationError(advice, places[found.start()])
    if found := SCIENTIFIC.search(text):
        digit, power = found.groups()
        rewritings = rf"{digit} \cdot 10^{{{power}}}", rf"{digit} e {power}"
        raise TwoReadingsError(Form.DIGITS, places[found.start()], *rewritings)


def upright(found: re.Match[str], place: Place) -> Token:
    """The fonts that print upright all print alike, so a word is one name in each of them."""
    inside = found["letter"] or found["words"]
    is_text = found["font"].startswith(("text", "mbox"))
    if found["font"] == "textbf" and len(inside.strip()) < 3:
        raise NotationError(r"write each bold letter as `\mathbf{x}`", place)
    word = inside.strip() if is_text else re.sub(r"\s|\\[,;! ]|\\(?=arg|min|max)", "", inside)
    shown = rf"\{'text' if found['font'] == 'mbox' else found['font']}{{{inside}}}"
    if word in v.UPRIGHT:
        return Token(v.UPRIGHT[word], shown, place, word)
    if re.fullmatch(r"[A-Za-z](\\_|[A-Za-z0-9-])*" if is_text else r"[A-Za-z](\\_|[A-Za-z0-9])*", word):
        is_name = not is_text or word == inside or word.isupper()
        return Token(rf"\mathrm{{{word}}}" if is_name else PROSE, shown, place, inside)
    if word and not is_text:
        return Token(SEVERAL_WORDS, shown, place)
    return Token(PROSE if word else "~", shown, place, inside)


def spelt(word: str, place: Place) -> list[str]:
    """A word as the page prints it, which may take several."""
    if word[1:].isspace():
        return ["\\ "]
    word = re.sub(r"^\\mathbb([A-Z1])$", r"\\mathbb{\1}", "".join(word.split()))
    if word[-1].isdigit() and len(word) > MAX_DIGITS:
        raise NotationError(f"this number passes the limit of {MAX_DIGITS} digits", place)
    if word in INVISIBLE:
        return []
    if not word.isascii() and word not in v.RESPELT:
        # The italic letters that a PDF holds are plain letters.
        plain = unicodedata.normalize("NFKC", word)
        name = unicodedata.name(word[0], "")
        is_plain = word.isalpha() and "BOLD" not in name and ("ITALIC" in name or "MICRO" in name)
        if not is_plain or not (plain.isascii() or plain in v.RESPELT):
            raise NotationError(f"`{word}` is not part of the notation: write it in LaTeX", place)
        word = plain
    return [found[0] for found in WORD.finditer(v.RESPELT[word])] if word in v.RESPELT else [word]


def with_plain_words(tokens: list[Token]) -> list[Token]:
    """`exp(x)` is the function by its shape alone, so no declaration can make it a product of letters."""
    kept: list[Token] = []
    for token, after in zip_longest(tokens, tokens[1:]):
        kept = with_last_word(kept, token, after) if kept[1:] else kept
        kept.append(token)
    return with_bare_words(kept)


def starts_an_operand(word: str, token: Token, after: Token | None) -> bool:
    """Whether the token that follows a word such as `log` shows that it is the function."""
    if token.text in (r"\in", *v.TIMES):
        return False
    if token.text in ("_", "^", "'"):
        return word.endswith(("max", "min", "log") if token.text == "_" else ("sin", "cos", "tan", "tanh"))
    if token.text.startswith(("(", "[", r"\{", r"\frac", r"\binom", r"\sqrt", r"\sum", r"\prod", r"\begin")):
        return True
    is_one_symbol = not (after and are_joined(token, after))
    is_set_off = not token.is_tight or token.gap > 0 or (word in ("log", "ln") and is_one_symbol)
    return is_set_off and (token.is_letter or token.is_number or token.text[0] in "\\{|")


def are_joined(one: Token, other: Token) -> bool:
    """Whether they are two letters of a word."""
    return other.is_tight and not other.gap and bool(re.fullmatch("[A-Za-z]{2}", one.text + other.text))


def with_bare_words(tokens: list[Token]) -> list[Token]:
    r"""Notes often leave the `\text` off an *if* or an *and* that has a printed space after it."""
    kept: list[Token] = []
    starts = [at for at, each in enumerate(tokens) if not (at and are_joined(tokens[at - 1], each))]
    for start, stop in pairwise([*starts, len(tokens)]):
        first, word = tokens[start], "".join(each.text for each in tokens[start:stop])
        is_a_script = any(each.text in ("_", "^") for each in kept[-2:])
        has_a_space = word == "otherwise" or any(each.gap for each in tokens[stop : stop + 1])
        if word in v.BARE_WORDS and has_a_space and not (is_a_script and first.is_tight and not first.gap):
            shown = first.shown.removesuffix(first.text) + rf"\text{{ {word} }}"
            kept.append(Token(v.UPRIGHT.get(word, PROSE), shown, first.place, f" {word} "))
        else:
            kept += tokens[start:stop]
    return kept


def with_last_word(tokens: list[Token], following: Token, after: Token | None) -> list[Token]:
    letters = "".join(token.text if len(token.text) == 1 else " " for token in tokens[-7:])
    word = next((word for word in v.PLAIN_WORDS if letters.endswith(word)), "")
    if (
        not word
        or letters.removesuffix(word)[-1:] in ("_", "^")
        or not starts_an_operand(word, following, after)
    ):
        return tokens
    first, *others = tokens[-len(word) :]
    if all(token.is_tight for token in others):
        command = v.UPRIGHT[word]
        return [
            *tokens[: -len(word)],
            first._replace(
                text=command, shown=first.shown.removesuffix(first.text) + rf"\operatorname{{{word}}}"
            ),
        ]
    if following.text in ("(", "[", r"\{") and len(word) > 2:
        raise TwoReadingsError(Form.PLAIN_WORD, first.place, f"{word}(...)", rf"{' '.join(word)} \cdot (...)")
    return tokens


def latex(tokens: Sequence[Token]) -> str:
    """The tokens as the page prints them."""
    text = ""
    for token in tokens:
        tight = text[-1:] in "^_{([" or token.shown in ("^", "_", "{", "}", ")", "]", ",", "'", "!")
        looks_called = token.is_tight and token.text in ("(", "[", r"\{") and text[-1:] not in "+-/=<>,"
        text += token.shown if tight or looks_called else f" {token.shown}"
    return text


def split(tokens: Sequence[Token], *separators: str) -> tuple[list[list[Token]], list[Token]]:
    """The runs between the separators that stand outside all brackets, and those separators."""
    runs: list[list[Token]] = [[]]
    found, depth = [], 0
    for token in tokens:
        depth += token.nesting
        if depth <= 0 and token.text in separators:
            runs.append([])
            found.append(token)
        else:
            runs[-1].append(token)
    return runs, found


def partner(tokens: Sequence[Token], opener: int) -> int:
    """The position of the token that closes the one at `opener`."""
    depth, is_brace = 0, tokens[opener].text == "{"
    for position in range(opener, len(tokens)):
        token = tokens[position]
        depth += token.nesting if not is_brace or token.text in ("{", "}") else 0
        if depth == 0:
            return position
    raise NotationError(f"this `{tokens[opener].text}` is never closed", tokens[opener].place)


def argument_end(tokens: Sequence[Token], start: int) -> int:
    """The position just past the argument, of one token or in braces, that begins at `start`."""
    return partner(tokens, start) + 1 if start < len(tokens) and tokens[start].text == "{" else start + 1
