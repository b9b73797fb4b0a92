r"""Joins letters that stand side by side into the name that they spell, such as `MSE` or `\Delta w`."""

from dataclasses import replace
from itertools import takewhile

from derivations.notation.meaning.names.known import Known, core
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written

Signed = tuple[str, s.Node]  # a factor, and the sign before it
CHANGES = (r"\Delta", r"\delta")
LONGEST = 12  # letters


def with_words(known: Known, factors: list[Signed]) -> list[Signed]:
    """Only where that name is in scope. If all its letters are too, they could be a product."""
    kept: list[Signed] = []
    while factors:
        sign, first = factors[0]
        lengths = range(min(LONGEST, len(factors)), 1, -1)
        words = ((word, length) for length in lengths if (word := known_word(known, factors[:length])))
        found, length = next(words, (first, 1))
        kept.append((sign, found))
        factors = factors[length:]
    return kept


def as_word(known: Known, syntax: s.Node) -> s.Node:
    """The one name that all its factors spell, or else itself."""
    return s.product([word for _, word in with_words(known, [("", each) for each in s.side_by_side(syntax)])])


def known_word(known: Known, run: list[Signed]) -> s.Node | None:
    factors = [factor for _, factor in run]
    letters = [*factors[:-1], core(factors[-1])]
    word = None if any(sign for sign, _ in run[1:]) else spelt(letters)
    if not word or not known.readings(word):
        return None
    if could_be_a_product(known, letters):
        product = r" \cdot ".join(map(written, factors))
        raise TwoReadingsError(Form.PLAIN_WORD, word.place, written(word), product)
    return with_core(factors[-1], word)


def could_be_a_product(known: Known, letters: list[s.Node]) -> bool:
    """Whether they part into shorter names that all have values."""

    def has_a_value(run: list[s.Node]) -> bool:
        name = spelt(run) if run[1:] else run[0]
        return isinstance(name, s.Name) and (name.letter in ("e", "I") or bool(known.readings(name)))

    starts = [0]
    for stop in range(1, len(letters)):
        starts += [stop] * any(has_a_value(letters[start:stop]) for start in starts)
    return any(has_a_value(letters[start:]) for start in starts[1:])


def as_introduced(syntax: s.Node) -> s.Node:
    r"""Where a name is introduced, its letters are one, as in `MSE`, `\Delta w` and `\nabla W`."""
    first, *others = factors = s.side_by_side(syntax)
    if isinstance(first, s.Gradient) and first.order == 1:
        return s.product([as_a_name(first), *others])
    letters = [*takewhile(lambda each: isinstance(each, s.Name), factors)]
    word = spelt(letters) if letters[1:] else None
    return s.product([word, *factors[len(letters) :]]) if word else syntax


def as_a_name(gradient: s.Gradient) -> s.Name:
    return replace(gradient.function, place=gradient.place, letter=rf"\nabla {gradient.function.letter}")


def spelt(factors: list[s.Node]) -> s.Name | None:
    """The name that the factors spell, with the scripts of the last."""
    names = [each for each in factors if isinstance(each, s.Name)]
    if len(names) < len(factors) or any(each.below or each.above for each in names[:-1]):
        return None
    last, letters = replace(names[-1], place=names[0].place), "".join(each.letter for each in names)
    if names[0].letter in CHANGES:
        rest = spelt(factors[1:]) if names[2:] else last
        return rest and replace(last, letter=f"{names[0].letter} {rest.letter}")
    return replace(last, letter=rf"\mathrm{{{letters}}}") if letters.isalpha() else None


def with_core(syntax: s.Node, centre: s.Node) -> s.Node:
    if isinstance(syntax, s.Factorial):
        return replace(syntax, body=with_core(syntax.body, centre))
    if isinstance(syntax, s.Power | s.Transposed | s.Entry):
        return replace(syntax, base=with_core(syntax.base, centre))
    return centre
