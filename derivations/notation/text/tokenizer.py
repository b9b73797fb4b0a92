"""Cuts a line of LaTeX into tokens."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal

from derivations.notation.errors import MAX_DIGITS, LimitError, NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.macros import Macro, expand
from derivations.notation.text.plain_words import with_plain_words
from derivations.notation.text.tokens import PROSE, SEVERAL_WORDS, Token, width
from derivations.notation.text.typesetting import BALANCED, retyped

UPRIGHT_WORD = re.compile(
    r"\\(?P<font>text(?:rm|normal|it|sf|tt|bf)?|mbox|math(?:rm|sf|it|tt)|operatorname\*?)"
    rf"(?:\s*\{{(?P<words>{BALANCED})\}}|\s+(?P<letter>[A-Za-z]))"
)
WORD = re.compile(
    rf"(?P<ideographs>{v.IDEOGRAPH}(?:{v.IDEOGRAPH}|[0-9]+(?=[)）：])|：)*)"
    rf"|{UPRIGHT_WORD.pattern}|\\(?:mathbb|begin|end)\s*\{{\s*[A-Za-z1]+\*?\s*\}}|\\mathbb\s*[A-Z1]"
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
        elif token.text == r"\%" and tokens and tokens[-1].is_number and not is_an_argument(tokens):
            hundredths = f"{Decimal(tokens[-1].text).scaleb(-2, Context(MAX_DIGITS)):f}"
            tokens[-1], before = tokens[-1]._replace(text=hundredths, shown=tokens[-1].shown + r"\%"), ""
        elif tokens and tokens[-1].text == r"\arg" and token.text in (r"\min", r"\max"):
            shown = f"{tokens[-1].shown} {token.shown}"
            tokens[-1], before = tokens[-1]._replace(text=rf"\arg{token.text[1:]}", shown=shown), ""
        else:
            # TeX would take a space here as the argument, or as what the script stands on.
            bare = token.text in ("{", "^", "_", "'")
            shown, gap = before * (not bare) + token.shown, width(before) if token.text == "{" else 0
            tokens.append(token._replace(shown=shown, is_tight=is_tight, unprinted_gap=gap))
            before = ""
    if sized:
        raise NotationError(f"`{sized}` must stand before a bracket on its own line", start)
    return with_plain_words(tokens)


def is_an_argument(tokens: list[Token]) -> bool:
    r"""Whether the last of them is an argument, as the 2 of `10^2` and `\frac 1 2` is."""
    return any(token.text in ("^", "_", r"\frac", r"\sqrt") for token in tokens[-3:-1])


def words(text: str, start: Place, macros: Sequence[Macro]) -> Iterator[Token]:
    """The LaTeX words of a line, with its macros written out and each pasted symbol spelt out."""
    try:
        text, origins = expand(f"{text} ", macros)  # to TeX, a backslash that ends a line is a space
    except (ValueError, LimitError) as error:
        raise NotationError(str(error), start) from None
    text, origins = retyped(text, origins)
    places = [Place(start.line, start.column + origin) for origin in origins]
    refuse_habits(without_words(text), places)
    for found in WORD.finditer(text):
        place, is_tight = places[found.start()], not text[found.start() - 1 : found.start()].isspace()
        if found["font"]:
            yield upright(found, place)
        elif found["ideographs"]:
            check_is_a_note(found, place)
            yield Token(PROSE, rf"\text{{{found[0]}}}", place, found[0].replace("：", ":"))
        else:
            yield from (
                Token(meaning(word), word, place, is_tight=is_tight) for word in spelt(found[0], place)
            )


def check_is_a_note(ideographs: re.Match[str], place: Place) -> None:
    """A heading or a note in brackets is no part of the formula. Other words may say what is done to it."""
    is_in_brackets = re.search(f"[(（]{v.IDEOGRAPH}", ideographs.string[: ideographs.end()])
    if not is_in_brackets and not ideographs[0].endswith("："):
        raise TwoReadingsError(Form.WORDS, place, f"# {ideographs[0]}", rf"\text{{{ideographs[0]}}}")


def without_words(text: str) -> str:
    """With its upright words blanked out, so that all else keeps its place."""
    return UPRIGHT_WORD.sub(lambda found: "?" * len(found[0]), text)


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
