"""Cuts an `assume`, a `show` or a `refute` into chains, and each chain into its sides."""

from itertools import pairwise
from typing import NamedTuple

from derivations.notation.errors import NotationError
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.optima import is_optimum
from derivations.notation.syntax.conditions import check_not_alternatives, could_be_a_list
from derivations.notation.syntax.cursor import texts
from derivations.notation.syntax.names import starts_name
from derivations.notation.text import vocabulary as v
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, latex, made, split
from derivations.notation.text.vocabulary import NEW_CHAIN


class Chain(NamedTuple):
    r"""Expressions with relations between them, or relations with `\iff` and `\implies` between them."""

    sides: list[list[Token]]
    links: list[Token]
    may_be_a_condition: bool = False  # as the `x > 0` of `|x| = x, x > 0` may

    @property
    def is_logical(self) -> bool:
        return self.links[0].text in v.CONNECTIVES


def chains(line: Line) -> list[Chain]:
    found = []
    for row in split(line.halves()[0], NEW_CHAIN)[0]:
        sides, connectives = split(row, *v.CONNECTIVES)
        if {r"\implies", r"\impliedby"} <= {each.text for each in connectives}:
            raise NotationError("this chain mixes directions: split it", connectives[-1].place)
        for at, side in enumerate(sides if connectives else []):
            check_not_alternatives(side, is_concluded=at > 0 or connectives[0].text != r"\implies")
        for side, arrow in zip(sides[1:], connectives[1:], strict=False):
            check_one_implication(side, arrow)
        found += (
            [Chain(sides, connectives)] if connectives else conjoined(row, line, line.keyword != "assume")
        )
    links = [link for chain in found for link in chain.links]
    if line.keyword == "refute" and len(links) > 1:
        raise NotationError("`refute` takes one relation, not a chain", links[1].place)
    return found


def check_one_implication(side: list[Token], arrow: Token) -> None:
    r"""On one line, `A \implies B, C \implies D` may be two. An arrow that opens a line follows from both."""
    for mark in split(side, ",", ";", v.AND, v.OR)[1]:
        is_a_symbol = (mark.text == v.AND and not mark.words) or (mark.text == v.OR and not mark.stands_apart)
        if not is_a_symbol and mark.place.line == arrow.place.line and len(split(side, *v.VERBS)[1]) > 1:
            raise TwoReadingsError(Form.ROWS, mark.place, r"... \land ...", r"... \\ ...")


def conjoined(tokens: list[Token], line: Line, is_claimed: bool = False) -> list[Chain]:
    """The chains of relations that commas or `and` set apart."""
    runs, marks = split(tokens, ",", ";", v.AND)
    (names, *bound), signs = split(tokens, *v.VERBS)
    listed = split(names, ",")[0]
    if listed[1:] and bound and is_optimum(bound[0]):  # a, b = arg min
        return [relations([made("(", names[0]), *names, made(")", names[-1]), *tokens[len(names) :]], line)]
    is_a_list = len(signs) == 1 < len(listed) == len(runs) and all(map(is_a_name, listed))  # a, b > 0
    if is_a_list and line.keyword == "assume":
        return [Chain([name, *bound], signs) for name in listed]
    found = [relations(run, line) for run in runs]
    for at, mark in enumerate(marks, 1):
        before, after = found[at - 1 : at + 1]
        if mark.text != v.AND and could_be_more_than_and(before, after):
            raise parted_by_a_comma(after)
        is_of_names = all(link.text == "=" for link in after.links) and not is_a_number(after.sides[-1])
        found[at] = after._replace(may_be_a_condition=is_claimed and mark.text != v.AND and not is_of_names)
    return found


def parted_by_a_comma(chain: Chain) -> TwoReadingsError:
    both = rf"... \text{{ and }} {latex(chain.sides[0])} ..."
    return TwoReadingsError(Form.ROWS, (chain.sides[0] or chain.links)[0].place, both, "assume ...")


def is_a_number(tokens: list[Token]) -> bool:
    return all(token.is_number or token.text == "-" for token in tokens)


def is_a_name(tokens: list[Token]) -> bool:
    return bool(tokens) and starts_name(tokens[0]) and not split(tokens, "+", "-", v.DOTS)[1]


def could_be_more_than_and(before: Chain, after: Chain) -> bool:
    r"""In `0 \le a, b \le 1` the bounds may be for both."""
    last, first = before.sides[-1], after.sides[0]
    if last and first and last[-1].is_number and first[0].is_number and first[0].is_tight:
        return True
    if texts(before.sides[0]) == texts(first) and before.links[0].text == after.links[0].text == "=":
        return True  # x = 1, x = -1 lists two solutions
    return could_be_a_list(before.links[-1], last, first, after.links[0])


def relations(tokens: list[Token], line: Line) -> Chain:
    sides, links = split(tokens, *v.VERBS, *v.NAMINGS)
    links = [link._replace(text="=", words=link.text) if link.text in v.NAMINGS else link for link in links]
    if not links:
        beyond = next((token for token in tokens if token.text in v.OUT_OF_REACH), None)
        if beyond:
            raise NotationError(f"{v.OUT_OF_REACH[beyond.text]} is out of the checker's reach", beyond.place)
        if sum(token.nesting for token in tokens):
            raise NotationError("the brackets on this line do not match", tokens[0].place)
        is_first = not tokens or tokens[0] is line.tokens[0]
        raise NotationError(
            f"`{line.keyword}` needs a relation, such as `=`", line.place if is_first else tokens[0].place
        )
    for before, link in pairwise(link for link in links if link.text != "="):
        if before.text == v.NEARLY:
            raise NotationError("this carries on from a rounded number: split the chain", link.place)
    directed = [link for link in links if link.text not in ("=", v.NEARLY)]
    for before, link in pairwise(directed):
        if not any({before.text, link.text} <= direction for direction in (*v.DIRECTIONS, {v.PROPORTIONAL})):
            raise NotationError(
                "this chain mixes directions, so its ends are not related: split it", link.place
            )
    return Chain(sides, links)
