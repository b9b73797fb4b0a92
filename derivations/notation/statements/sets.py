r"""The set after an `\in`: its shape, and the values that each entry may take."""

from itertools import pairwise
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.arrays import ZERO, Array, coefficients
from derivations.notation.meaning.conditions import as_set, forwards, holds
from derivations.notation.meaning.scope import Bound
from derivations.notation.statements.relations import related
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax.conditions import check_counts_by_one
from derivations.notation.syntax.cursor import Cursor, texts
from derivations.notation.syntax.integrals import HIGHEST, LOWEST
from derivations.notation.syntax.names import starts_name
from derivations.notation.syntax.parser import parse
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, is_bracketed, split

NUMBERS = {r"\mathbb{R}": Domain(), r"\mathbb{N}": Domain(True, t.ONE), r"\mathbb{Z}": Domain(True)}
ORDERS = ("<", "≤", ">", "≥")


class Region(NamedTuple):
    """`bounds` holds the ends of an interval for each entry, or says that the whole is not 0, or is definite.

    `part` is a set that has a name, which lies within the range of the domain.
    """

    domain: Domain
    axes: tuple[t.Axis, ...] = ()
    bounds: tuple[Bound, ...] = ()
    part: Array | None = None

    @property
    def span(self) -> t.Axis | None:
        """The whole numbers from its least value to its greatest, if it leaves none of them out."""
        _, low, high, members = self.domain
        if self.bounds or self.part:
            return None
        if low and high:
            return low, high
        return (t.ZERO, t.ONE) if set(members) == {t.ZERO, t.ONE} else None

    @property
    def layout(self) -> str:
        return "rc"[: len(self.axes)]

    def bounding(self, array: Array) -> list[Claim]:
        ranges = array.ranges()
        entry = array.entry(*(each.index for each in ranges))
        inside = [Claim(holds(self.part, entry), "=", t.ONE, ranges)] if self.part else []
        as_a_whole = [
            claim for sign, _ in self.bounds if sign not in ORDERS for claim in related(array, sign, ZERO)
        ]
        return (
            inside
            + as_a_whole
            + [Claim(entry, sign, end, ranges) for sign, end in self.bounds if sign in ORDERS]
        )


def region(theory: Theory, tokens: list[Token], place: Place) -> Region:
    if texts(tokens[:4]) == [r"\mathbf", "{", "R", "}"] and r"\mathbf{R}" not in theory.scope:
        tokens = [tokens[0]._replace(text=r"\mathbb{R}"), *tokens[4:]]
    if found := with_a_hole(theory, tokens, place) or symmetric(theory, tokens, place):
        return found
    if len(split(tokens, "..")[0]) == 2:
        return Region(Domain(True, *axis(theory, tokens, place)))
    if tokens and starts_name(tokens[0]) and not tokens[0].text.startswith(r"\mathbb"):
        return named(theory, tokens)
    cursor = Cursor(tokens, place)
    if cursor.at(r"\{"):
        found = Region(listed(theory, cursor.enclosed()[0], place))
    elif cursor.at("(", "["):
        found = interval(theory, cursor.token, *cursor.enclosed())
    elif cursor.token.text in NUMBERS:
        found = Region(NUMBERS[cursor.take().text])
    else:
        cursor.fail(r"expected a set, such as `\mathbb{R}^d`, `\mathbb{N}`, `1..n`, `[0, 1]` or `\{0, 1\}`")
    below, above = cursor.scripts()
    cursor.finish()
    if texts(below) in (["0"], ["≥", "0"]) and found.domain == NUMBERS[r"\mathbb{N}"]:
        found = Region(Domain(True, t.ZERO))
    elif texts(below) in ([">", "0"], ["≥", "0"]):
        found = found._replace(bounds=(*found.bounds, (below[0].text, t.ZERO)))
    elif below or texts(above[-1:]) in (["+"], ["*"]):
        plain = r"`\mathbb{N}` or `\mathbb{N}_0`" if found.domain.integer else r"`\mathbb{R}_{>0}`"
        cursor.fail(f"authors differ on whether this holds 0: write {plain}, or use `assume`", place)
    sizes = split(above, r"\times")[0] if above else []
    if len(sizes) > 2:
        cursor.fail("an array has one size or two: declare a family of them with `for`", place)
    return found._replace(axes=tuple(axis(theory, each, place) for each in sizes))


def with_a_hole(theory: Theory, tokens: list[Token], place: Place) -> Region | None:
    if texts(tokens[-4:]) != [r"\setminus", r"\{", "0", r"\}"]:
        return None
    whole = region(theory, tokens[:-4], place)
    return whole._replace(bounds=(*whole.bounds, ("≠", t.ZERO)))


def symmetric(theory: Theory, tokens: list[Token], place: Place) -> Region | None:
    r"""`\mathbb{S}^d_{++}` holds the positive definite matrices, and `\mathbb{S}^d_+` the semidefinite."""
    cursor = Cursor(tokens, place)
    if not cursor.accept(r"\mathbb{S}"):
        return None
    below, above = cursor.scripts()
    cursor.finish()
    if texts(below) not in (["+"], ["+", "+"]) or not above:
        cursor.fail(r"write `\mathbb{S}^d_{++}` or `\mathbb{S}^d_+`", place)
    side = axis(theory, above, place)
    return Region(Domain(), (side, side), ((r"\succ" if below[1:] else r"\succeq", t.ZERO),))


def named(theory: Theory, tokens: list[Token]) -> Region:
    members = as_set(theory.context(), theory.resolved(tokens, tokens[0].place))
    return Region(Domain(True, *members.axes[0]), part=None if members.entry.body == t.ONE else members)


def interval(theory: Theory, opener: Token, inside: list[Token], closer: Token) -> Region:
    ends = split(inside, ",")[0]
    if len(ends) != 2 or texts(ends[0]) in HIGHEST or texts(ends[1]) in LOWEST:
        raise NotationError("write an interval as `[0, 1]` or `(0, \\infty)`", opener.place)
    relations = ">" if opener.text == "(" else "≥", "<" if closer.text == ")" else "≤"
    finite = (each for each in zip(relations, ends, strict=True) if texts(each[1]) not in LOWEST + HIGHEST)
    return Region(Domain(), (), tuple((sign, theory.number(end, opener.place)) for sign, end in finite))


def listed(theory: Theory, tokens: list[Token], place: Place) -> Domain:
    runs = split(tokens, ",")[0]
    if [v.DOTS] not in map(texts, runs):
        return Domain(members=tuple(member(theory, run, place) for run in runs))
    *firsts, dots, last = runs
    values = [theory.integer(run, place) for run in firsts if texts(dots) == [v.DOTS]]
    if not values or any(coefficients(after - before) != {"": 1} for before, after in pairwise(values)):
        raise NotationError(r"write a range as `1..n` or `\{1, \dots, n\}`", place)
    if len(firsts) == 1:
        check_counts_by_one(parse(firsts[0], place), parse(last, place))
    return Domain(True, *forwards(theory.scope, (values[0], theory.integer(last, place)), place))


def member(theory: Theory, tokens: list[Token], place: Place) -> t.Expr:
    value = theory.number(tokens, place)
    if value.free:
        raise NotationError("a set lists numbers: `assume` anything else", tokens[0].place)
    return value


def axis(theory: Theory, tokens: list[Token], place: Place) -> t.Axis:
    if is_bracketed(tokens):
        tokens = tokens[1:-1]
    *low, high = (theory.integer(run, place) for run in split(tokens, "..")[0])
    if len(low) > 1:
        raise NotationError("write a range as `0..d`", place)
    return forwards(theory.scope, (low[0] if low else t.ONE, high), tokens[0].place)
