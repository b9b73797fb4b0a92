"""Parses a condition: in an indicator, in a probability, under a sum or in `cases`."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import TypeGuard

from derivations.notation.errors import NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import Parse, texts
from derivations.notation.syntax.writer import written
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, latex, partner, split

MEMBERSHIP = (r"\in", r"\notin")


def is_condition(tokens: Sequence[Token]) -> bool:
    return bool(split(tokens, *v.RELATIONS, *MEMBERSHIP)[1])


def condition(tokens: Sequence[Token], parse: Parse) -> s.Node:
    """Relations joined by `and`, which a comma means too, or by `or`."""
    runs, words = split(tokens, v.AND, v.OR, ",")
    kinds = {word.text == v.OR for word in words}
    if len(kinds) > 1:
        raise NotationError("a condition may hold `and` or `or`, and not both", words[0].place)
    check_commas(tokens)
    relations = tuple(relation(run, parse, tokens) for run in runs)
    check_not_alternatives(tokens)
    return s.Junction(tokens[0].place, "or" if True in kinds else "and", relations) if words else relations[0]


def check_not_alternatives(tokens: Sequence[Token], is_concluded: bool = False) -> None:
    runs, marks = split(tokens, ",")
    if any(could_be_alternatives(*pair, is_concluded) for pair in combinations(runs, 2)):
        raise TwoReadingsError(Form.ROWS, marks[0].place, r"\text{ and }", r"\text{ or }")


def could_be_alternatives(before: list[Token], after: list[Token], is_concluded: bool) -> bool:
    """As `x < -1, x > 1` could. What follows an arrow may be any two conditions on one unknown."""
    one, other = ([*map(texts, split(run, *v.VERBS)[0])] for run in (before, after))
    own, theirs = ({token.text for token in run if token.is_name} for run in (before, after))
    has_scripts = not {"_", "^"}.isdisjoint(texts(before)) and not {"_", "^"}.isdisjoint(texts(after))
    is_one_unknown = len(own | theirs) == 1 and not has_scripts
    is_worked_on = any({"+", "-"} & set(sides[0][1:]) for sides in (one, other))
    return one[0] in other or is_one_unknown or (is_concluded and is_worked_on and bool(own & theirs))


def lists_cases(tokens: Sequence[Token]) -> bool:
    """Whether its *and* joins cases, as in *x = 0 and x = a*, *x < 0 and x > 1*, or *a ≥ b and a ≤ b*."""
    relations = (split(run, *v.RELATIONS) for run in split(tokens, v.AND)[0])
    single = [
        (texts(sides[0]), signs[0].text, texts(sides[1])) for sides, signs in relations if len(signs) == 1
    ]
    return any(
        one == other and (first == second == "=" or bound == end or are_apart(first, bound, second, end))
        for (one, first, bound), (other, second, end) in combinations(single, 2)
    )


def are_apart(first: str, bound: list[str], second: str, end: list[str]) -> bool:
    """Of two bounds on one thing. Between letters, an interval is taken to have its lower end first."""
    if {first in "<≤", second in "<≤"} != {True, False} or {first, second} & {"=", "≠"}:
        return False
    try:
        return (float("".join(bound)) < float("".join(end))) == (first in "<≤")
    except ValueError:
        return first in "<≤"


def one_of_them(place: Place) -> TwoReadingsError:
    return TwoReadingsError(Form.ROWS, place, r"... \text{ or } ...", "a < x < b")


def check_commas(tokens: Sequence[Token]) -> None:
    runs, words = split(tokens, v.AND, v.OR, ",", ":", r"\mid")
    for word, (before, after) in zip(words, pairwise(runs), strict=True):
        if word.text == "," and could_share_bounds(before, after):
            apart = rf"{latex(before)} \text{{ and }} {latex(after)}"
            raise TwoReadingsError(Form.ROWS, word.place, apart, r"0 \le a \le 1, 0 \le b \le 1")


def could_share_bounds(before: list[Token], after: list[Token]) -> bool:
    r"""In `0 \le a, b \le 1` the bounds may be for both. In `X \le a, Y \le b` each capital has its own."""
    (left, ending), (right, starting) = split(before, *v.RELATIONS), split(after, *v.RELATIONS)
    if not all([ending, starting, *left, *right]) or min(len(ending), len(starting)) > 1:
        return False
    last, first = left[-1], right[0]
    is_parallel = left[0][0].text.isupper() and first[0].text.isupper() and not last[0].text.isupper()
    is_repeated = texts(last) == texts(first)
    return could_be_a_list(ending[-1], last, first, starting[0]) and not (is_parallel or is_repeated)


def could_be_a_list(opening: Token, left: list[Token], right: list[Token], closing: Token) -> bool:
    """Whether the two sides round a comma stand between signs of one direction, and neither is a number."""
    is_one_way = any({opening.text, closing.text} <= each for each in v.DIRECTIONS)
    return is_one_way and not any(all(token.is_number for token in side) for side in (left, right))


def relation(tokens: list[Token], parse: Parse, whole: Sequence[Token]) -> s.Node:
    sides, signs = split(tokens, *v.RELATIONS, *MEMBERSHIP)
    if any(sign.text in MEMBERSHIP for sign in signs):
        if len(signs) > 1:
            raise NotationError(r"a chain cannot run on through `\in`: use `and`", signs[1].place)
        holds = membership(parse(sides[0]), sides[1], parse)
        return holds if signs[0].text == r"\in" else s.Junction(holds.place, "nor", (holds,))
    if not signs:
        raise NotationError("expected a condition here, such as `x > 0`", (tokens or whole)[0].place)
    if len(signs) > 1 and any(sign.text == "≠" for sign in signs):
        raise NotationError(r"a chain with `\ne` in it says nothing of its ends: use `and`", signs[1].place)
    return s.Relation(tokens[0].place, tuple(map(parse, sides)), tuple(sign.text for sign in signs))


def membership(element: s.Node, tokens: list[Token], parse: Parse) -> s.Node:
    """An interval is two inequalities, and a list of any numbers is a choice of equations."""
    place, ends = element.place, split(tokens[1:-1], ",")[0]
    if texts(tokens[:1]) in (["("], ["["]) and partner(tokens, 0) == len(tokens) - 1 and len(ends) == 2:
        signs = "<" if tokens[0].text == "(" else "≤", "<" if tokens[-1].text == ")" else "≤"
        return s.Relation(place, (parse(ends[0]), element, parse(ends[1])), signs)
    if texts(tokens[:1]) == [r"\{"] and is_listed(listed := parse(tokens)):
        choices = (s.Relation(place, (element, each), ("=",)) for each in listed.parts)
        return s.Junction(place, "or", tuple(choices))
    return s.Member(place, element, whole_numbers(tokens, parse))


def whole_numbers(tokens: list[Token], parse: Parse) -> s.Node:
    r"""What follows an `\in`, where `[n]` is the range 1..n too."""
    match found := range_or_expression(tokens, parse):
        case s.Brackets(place, (high,), "["):
            return s.Span(place, s.Number(place, "1"), high)
    return found


def range_or_expression(tokens: list[Token], parse: Parse) -> s.Node:
    if len(limits := split(tokens, "..")[0]) == 2:
        return s.Span(tokens[0].place, *map(parse, limits))
    return as_range(parse(tokens))


def as_range(syntax: s.Node) -> s.Node:
    r"""Where a set may stand, `\{1, \dots, n\}` is one, and `\{3\}` is not the number 3."""
    match syntax:
        case s.Brackets(place, (only,), r"\{") if not isinstance(only, s.Condition):
            return s.Span(place, only, only)
        case s.Brackets(place, (low, s.Dots(), high), r"\{"):
            check_counts_by_one(low, high)
            return s.Span(place, low, high)
        case s.Brackets(place, (s.Number(_, first) as low, s.Number(_, second), s.Dots(), high), r"\{"):
            return s.Span(place, low, high) if float(second) == float(first) + 1 else syntax
    return syntax


def check_counts_by_one(low: s.Node, high: s.Node) -> None:
    r"""In `\{k_1, \dots, k_n\}` and `\{1^2, \dots, n^2\}`, it is what stands in the pattern that counts."""

    def has_a_pattern(end: s.Node) -> bool:
        has_script = any(isinstance(each, s.Name) and (each.below or each.above) for each in s.walk(end))
        return has_script or isinstance(end, s.Power | s.Factors | s.Factorial | s.Fraction)

    is_its_first = low == s.side_by_side(high)[0]  # as in 2, ..., 2n
    ends = [written(end).replace(" ", "") for end in (low, high)]
    counts_down = all(end.removeprefix("-").isdigit() for end in ends) and int(ends[0]) > int(ends[1])
    if counts_down or (has_a_pattern(high) and (has_a_pattern(low) or is_its_first)):
        every = "..".join(map(written, (high, low) if counts_down else (low, high)))
        raise TwoReadingsError(Form.DOTS, low.place, every, r"\{j \in 1..m : ...\}")


def is_listed(syntax: s.Node) -> TypeGuard[s.Brackets]:
    if not isinstance(syntax, s.Brackets) or syntax.opener != r"\{" or syntax.bars:
        return False
    return not any(isinstance(each, s.Dots | s.Condition) for each in syntax.parts)
