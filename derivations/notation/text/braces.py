r"""Takes away the braces that print as nothing, so that two texts that print alike are read alike.

Braces stay where they hold an argument, where a script stands on several tokens at once, and after a
function. Where they group what the page does not, as in `a - {b + c}`, the text is refused.
"""

from collections.abc import Sequence
from itertools import pairwise

from derivations.notation.errors import NotationError
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import (
    Token,
    after_a_gap,
    argument_end,
    latex,
    made,
    partner,
    set_off,
    split,
)

STYLES = v.ACCENTS | v.FONTS
ARGUMENTS = {r"\frac": 2, r"\binom": 2, **dict.fromkeys(("^", "_", r"\sqrt", r"\begin{array}", *STYLES), 1)}
SCRIPTS = ("^", "_", "'", "!")
BEST = (*v.OPTIMA, r"\min", r"\max", r"\inf", r"\sup")  # over the reals, each takes the rest of its side
OPERATORS = (r"\sum", r"\prod", r"\frac", r"\nabla", r"\partial", "/", *v.FUNCTIONS, *v.EXPECTATIONS, *BEST)
BETWEEN_TERMS = ("", "+", ",", ";", "&", "\\\\", *v.BARS, *v.VERBS)


def as_printed(tokens: Sequence[Token]) -> list[Token]:
    tokens = restyled(tokens)
    kept: list[Token] = []
    position, owed, after_function = 0, 0, False
    while position < len(tokens):
        token, end = tokens[position], argument_end(tokens, position)
        is_argument = owed > 0 or [each.text for each in kept[-4:-2]] == [r"\sqrt", "["]
        if token.text == "{":
            inside, following = as_printed(tokens[position + 1 : end - 1]), tokens[end : end + 1]
            if is_argument or must_stay(inside, following, after_function):
                kept += [token, *inside, tokens[end - 1]]
            else:
                if not is_an_operand(kept, inside, following):
                    check_grouping(token, inside, kept[-1:], following)
                is_divisor = token.shown != "{" and [each.text for each in kept[-1:]] == ["/"]
                is_closed = inside and (is_divisor or ends_an_operator(token, inside, following))
                kept += (
                    in_brackets(token, inside) if is_closed else set_off(kept, token.unprinted_gap, inside)
                )
        else:
            kept.append(token)
        after_function = token.text in v.FUNCTIONS or (after_function and (owed > 0 or token.text in "^_"))
        owed = ARGUMENTS.get(token.text) or max(0, owed - (len(token.text) if token.is_number else 1))
        position = end
    return kept


def without_idle_braces(tokens: Sequence[Token]) -> list[Token]:
    r"""Those of `{} + b` and of `{\displaystyle a = b}` group nothing, and would hide how a row starts."""
    kept: list[Token] = []
    position, owed, tokens = 0, 0, [*tokens]
    while position < len(tokens):
        token, end = tokens[position], argument_end(tokens, position)
        inside, following = tokens[position + 1 : end - 1], tokens[end : end + 1]
        is_loose = token.text == "{" and not owed and not sum(each.nesting for each in kept)
        if is_loose and not inside and all(each.text not in SCRIPTS for each in following):
            tokens[end : end + 1] = after_a_gap(token.gap, following)
        elif is_loose and split(inside, *v.LINKS)[1] and is_a_whole_row(kept, token, following):
            kept += set_off(kept, v.QUAD, inside)
        else:
            kept += tokens[position:end]
        position, owed = end, ARGUMENTS.get(token.text) or max(0, owed - 1)
    return kept


def is_a_whole_row(before: list[Token], brace: Token, following: Sequence[Token]) -> bool:
    """Whether no factor stands beside the braces, as the 1 of `1{a > 0}` does."""
    is_beside = before and is_whole(before) and not brace.gap and brace.place.line == before[-1].place.line
    return not is_beside and all(each.text in (".", ",", v.NEW_CHAIN, "for", *v.LINKS) for each in following)


def must_stay(inside: list[Token], following: Sequence[Token], after_function: bool) -> bool:
    is_bracketed = bool(inside) and inside[0].text in v.BRACKETS and partner(inside, 0) == len(inside) - 1
    has_script = any(token.text in SCRIPTS for token in following)
    return not is_bracketed and (after_function or (has_script and not is_one_symbol(inside)))


def ends_an_operator(brace: Token, inside: list[Token], following: Sequence[Token]) -> bool:
    r"""A box or an under-brace prints, so in `\boxed{\prod_i u_i} a` a reader sees where the product ends."""
    operators = split(inside, *OPERATORS)[1]
    if brace.shown == "{" or not operators or is_one_operator(inside):
        return False
    takes_terms = operators[0].text in BEST and any(token.text in ("+", "-") for token in following)
    return takes_terms or not ends_a_term(following)


def is_one_operator(tokens: list[Token]) -> bool:
    r"""Whether nothing follows the first token but its scripts and arguments, as in `\sum_i`."""
    position = 1
    while position < len(tokens) and tokens[position].text in ("^", "_", "{"):
        position = argument_end(tokens, position + (tokens[position].text != "{"))
    return position >= len(tokens)


def is_whole(formula: list[Token]) -> bool:
    r"""Whether it could end here, as it cannot after `\sum_{i=1}^n`."""
    starts = [at for at, token in enumerate(formula) if token.text in (r"\nabla", *v.WITH_LIMITS)]
    return formula[-1].ends_operand and not (starts and is_one_operator(formula[starts[-1] :]))


def ends_a_term(following: Sequence[Token]) -> bool:
    return all(token.text in ("-", *BETWEEN_TERMS) or token.nesting < 0 for token in following)


def in_brackets(brace: Token, inside: list[Token]) -> list[Token]:
    return [made("(", brace), *inside, made(")", inside[-1])]


def is_one_symbol(tokens: Sequence[Token]) -> bool:
    return sum(token.text not in (*STYLES, "{", "}") for token in tokens) == 1


def is_an_operand(before: list[Token], inside: list[Token], after: Sequence[Token]) -> bool:
    r"""Whether braces hold just what the operator before them would take: `\sum_i {u_i + v_i}`."""
    starts = [at for at, token in enumerate(before) if token.text in (r"\sum", *v.OPTIMA, r"\min", r"\max")]
    if not starts or not is_one_operator(operator := before[starts[-1] :]) or not ends_a_term(after):
        return False
    if operator[0].text in v.OPTIMA:
        return not after
    index = next((token.text for token in split(operator, "_")[0][-1] if token.is_letter), None)
    return any(token.text == index for token in split(inside, "+", "-")[0][-1])


def check_grouping(brace: Token, inside: list[Token], before: list[Token], after: Sequence[Token]) -> None:
    """A sum may lose its braces only where it would need no brackets."""
    unscripted = [each for last, each in pairwise([brace, *inside]) if each.nesting or last.text not in "^_"]
    (first, *_), signs = split(unscripted, "+", "-")
    opens = all(token.text in BETWEEN_TERMS or token.nesting > 0 for token in before)
    if len(signs) == 1 and not first:
        is_harmless = opens or not before[0].ends_operand
    else:
        is_harmless = not signs or (opens and ends_a_term(after))
    if not is_harmless:
        raise TwoReadingsError(Form.BRACES, brace.place, f"({latex(inside)})", latex(inside))


def restyled(tokens: Sequence[Token]) -> list[Token]:
    r"""Each style on one letter: `\mathbf{X w}` has two bold ones, and `\hat{y_i}` is `\hat{y}_i`."""
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        has_argument = token.text in STYLES and end < len(tokens) and tokens[end].text == "{"
        if has_argument and is_a_bold_numeral(token, tokens[end + 1 : end + 3]):
            kept += tokens[end : end + 3]
            end += 3
        elif has_argument and not is_one_symbol(tokens[end : argument_end(tokens, end)]):
            end = argument_end(tokens, end)
            opener, *inside, closer = tokens[position + 1 : end]
            is_raised = [each.text for each in tokens[end : end + 1]] == ["^"]
            if token.text in v.FONTS and is_raised and all(each.is_letter for each in inside):
                kept += each_in_font(token, inside)  # a reader sees the script on the last letter
            elif token.text in v.FONTS:
                kept += [opener, *each_in_font(token, inside), closer]
            elif token.text == r"\bar" and split(inside, *v.ON_EVENTS, *v.OF_EVENTS)[1]:  # a complement
                neg, left, right = (token._replace(text=each, shown=each) for each in (r"\neg", "(", ")"))
                kept += [neg, left, *restyled(inside), right]
            else:
                letter, indices = without_indices(token, restyled(inside))
                kept += [token, opener, *letter, closer, *indices]
        else:
            kept.append(token)
        position = end
    return kept


def is_a_bold_numeral(font: Token, inside: Sequence[Token]) -> bool:
    r"""It is only stressed, unlike the vectors `\mathbf{0}` and `\mathbf{1}`."""
    is_one_number = [each.is_number or each.text for each in inside] == [True, "}"]
    return font.text == r"\mathbf" and is_one_number and inside[0].text not in ("0", "1")


def each_in_font(font: Token, tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        end = argument_end(tokens, position + 1) if token.text in ("^", "_") else position + 1
        kept += [font, token] if token.is_letter or token.text in ("0", "1") else tokens[position:end]
        position = end
    return kept


def without_indices(accent: Token, tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    r"""An accent over a power or a product, as in `\bar{x^2}`, names something else."""
    (letter, *scripts), marks = split(tokens, "^", "_")
    is_index = (
        argument_end(script, 0) == len(script) and (mark.text == "_" or latex(script).startswith("{("))
        for mark, script in zip(marks, scripts, strict=True)
    )
    if not is_one_symbol(letter) or not all(is_index):
        raise NotationError(rf"`{accent.shown}` goes on one letter, as in `\hat{{y}}_i`", accent.place)
    return letter, tokens[len(letter) :]
