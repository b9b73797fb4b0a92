r"""A phrase is a name that fits no form of head, such as `F1` or `P(\text{two heads})`.

It is known by its tokens alone. Before a formula is parsed, one token takes the place of each phrase in it.
"""

from collections.abc import Collection, Iterator, Sequence

from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import PROSE, SEVERAL_WORDS, Token, latex

Phrase = tuple[Token, ...]
OPENERS = (*v.ACCENTS, *v.FONTS, r"\operatorname{Var}", r"\operatorname{Cov}")


def looks_like_a_name(tokens: Sequence[Token]) -> bool:
    """Whether it is one letter with scripts and digits, starts with words, or has one pair of brackets."""
    letters = brackets = depth = 0
    for before, token in zip((None, *tokens), tokens, strict=False):
        if not depth and not (before and before.text in ("^", "_")):
            is_a_piece = token.is_name or bool(token.words) or token.text in OPENERS
            may_follow = token.is_number or token.nesting > 0 or token.text in ("^", "_", "'")
            if not is_a_piece and not (before and may_follow):
                return False
            letters, brackets = letters + is_a_piece, brackets + (token.text in v.BRACKETS)
        depth += token.nesting
    if len(tokens) < 2 or depth:
        return False
    return brackets == 1 or (not brackets and (letters == 1 or " " in tokens[0].words))


def token_for(phrase: Sequence[Token]) -> Token:
    text = rf"\mathrm{{{latex([each._replace(is_tight=True) for each in phrase])}}}"
    return Token(text, text, phrase[0].place)


def with_phrases(tokens: Sequence[Token], phrases: Collection[Phrase]) -> Iterator[tuple[Token, Phrase]]:
    """Each token that is left, with the phrase that it stands for, if any. The longest phrase wins."""
    at = 0
    while at < len(tokens):
        is_an_argument = at and tokens[at - 1].text in ("^", "_", *OPENERS)
        fitting = (each for each in phrases if spelling(tokens[at : at + len(each)]) == spelling(each))
        phrase = () if is_an_argument else max(fitting, key=len, default=())
        yield token_for(phrase)._replace(place=tokens[at].place) if phrase else tokens[at], phrase
        at += len(phrase) or 1


def spelling(tokens: Sequence[Token]) -> list[str]:
    """Words are told apart by how they print."""
    return [
        token.shown.partition("{")[2] if token.text in (PROSE, SEVERAL_WORDS) else token.text
        for token in tokens
    ]
