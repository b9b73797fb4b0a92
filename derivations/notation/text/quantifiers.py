r"""Reads the ranges that books print after a formula, such as `\forall i` and `i = 1, \dots, n`."""

import re
from itertools import pairwise

from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.remarks import without_stop
from derivations.notation.text.tokens import Token, latex, made, split

FOR_ALL = re.compile(r"[ ,]*for( all| each| every)?[ ,]*", re.IGNORECASE)
BOUNDS = (*v.RELATIONS, "+", "-", v.DOTS)


def with_ranges(tokens: list[Token]) -> list[Token]:
    """Only at the end of a statement that has no `for` of its own."""
    while tokens and tokens[-1].text in (".", ",", "&", v.NEW_CHAIN):
        tokens = tokens[:-1]
    if split(tokens, "for")[1]:
        return tokens
    depth = 0
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        depth += before.nesting
        is_apart = token.stands_apart or not without_stop([before])
        if depth == 0 and (is_apart or token.text == r"\forall" or FOR_ALL.fullmatch(token.words)):
            formula = without_stop(tokens[:at])
            if formula and formula[-1].ends_operand and (ranges := as_ranges(tokens[at:])):
                check_no_claim(formula, tokens[at:])
                return [*formula, Token("for", "for", token.place, words="for"), *ranges]
    return tokens


def check_no_claim(formula: list[Token], ranges: list[Token]) -> None:
    r"""In `a > 0, \quad \forall i \in S : u_i > 0`, the last part is a claim, and no condition on i."""
    (first, *later), marks = split(ranges, ",", ":", r"\mid", v.AND)
    name = next(token.text for token in first if token.is_letter)
    is_about_the_formula = any(token.text == name for token in formula)
    for mark, run in zip(marks, later, strict=True):
        is_a_bound = all(token.is_letter or token.is_number or token.text in BOUNDS for token in run)
        could_be_a_claim = bool(split(run, *v.RELATIONS)[1]) and not is_a_bound
        if could_be_a_claim and (run[0].stands_apart or not is_about_the_formula):
            raise TwoReadingsError(Form.ROWS, mark.place, f"for ..., {latex(run)}", f"show {latex(run)}")


def as_ranges(tokens: list[Token]) -> list[Token]:
    """What follows `for`, or nothing if the tokens do not give ranges."""
    first, words = tokens[0], FOR_ALL.fullmatch(tokens[0].words)
    is_universal = first.text == r"\forall" or bool(words and words[1])
    rest = [each._replace(shown=unspaced(each)) for each in tokens[is_universal or bool(words) :]]
    if not rest or not rest[0].is_letter or any(each.words or each.text == v.NEW_CHAIN for each in rest):
        return []
    match split(rest, "=", r"\in"):
        case [names, values], [Token(text="=") as sign] if are_letters(names):
            return [*names, *members] if (members := up_to(sign, values)) else []
        case [names, *_], [Token(text=r"\in"), *_] if are_letters(names) and (is_universal or words):
            return rest
    names, *bounds = split(rest, *v.RELATIONS)[0]
    is_one_bound = len(bounds) < 2 and not any(token.is_name for bound in bounds for token in bound)
    return rest if is_universal and are_letters(names) and is_one_bound else []


def up_to(sign: Token, values: list[Token]) -> list[Token]:
    r"""`= 1, 2, \dots, n` or `= 1 \dots n`, as `\in \{1, 2, \dots, n\}`."""
    ends, dots = split(values, v.DOTS)
    if len(dots) != 1 or not all(ends):
        return []
    member, opener, comma, closer = (made(text, sign) for text in (r"\in", r"\{", ",", r"\}"))
    firsts, last = without_stop(ends[0]), ends[1][ends[1][0].text == "," :]
    return [member, opener, *firsts, comma, *dots, comma, *last, closer]


def are_letters(tokens: list[Token]) -> bool:
    return all(len(run) == 1 and run[0].is_letter for run in split(tokens, ",")[0])


def unspaced(token: Token) -> str:
    return v.SPACING.sub("", token.shown).strip()
