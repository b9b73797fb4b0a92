"""Ways to fill an array with small fractions, so that it meets a hypothesis that chance seldom would."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import chain
from math import prod
from random import Random
from typing import NamedTuple

from derivations.checker.refuter.values.numbers import tidy
from derivations.notation.tree import Rational

Palette = Sequence[Rational]
Rows = list[list[Rational]]
HALF = Fraction(1, 2)
# Each attempt draws its numbers from one. Zeros and ties find what is undefined, the rest what is wrong.
PALETTES: tuple[Palette, ...] = (
    (1, 2, 3, -1, -2),
    (2, 3, 5, -2, -3, 4, -1, 1),
    (0, 1, -1),
    (HALF, 1, 2, 3, Fraction(1, 4)),
    (HALF, -HALF, Fraction(1, 4), Fraction(3, 4), Fraction(1, 10), 0),
    (0, 0, 0, 1),
    (10, -10, 7, 1, Fraction(1, 100), -5, 30),
    (1,),
    (-1, -2, -HALF, 0),
)


class Style(NamedTuple):
    """`fill` gives the rows of a matrix. It serves for the last `rank` axes, at each index of the rest."""

    fill: Callable[[Random, Palette, int, int], Rows]
    rank: int = 0
    is_square: bool = False

    def fits(self, shape: Sequence[int]) -> bool:
        return len(shape) >= self.rank and all(shape) and not (self.is_square and shape[-1] != shape[-2])

    def entries(self, random: Random, palette: Palette, shape: Sequence[int]) -> list[Rational]:
        if not self.rank:
            return self.fill(random, palette, 1, prod(shape))[0]
        rows, columns = (1, *shape[-self.rank :])[-2:]
        blocks = (self.fill(random, palette, rows, columns) for _ in range(prod(shape[: -self.rank])))
        return [tidy(entry) for block in blocks for entry in chain(*block)]


def plain(random: Random, palette: Palette, rows: int, columns: int) -> Rows:
    return [random.choices(palette, k=columns) for _ in range(rows)]


def among(choose: Callable[[Random, Palette], Palette]) -> Style:
    return Style(lambda random, palette, *shape: plain(random, choose(random, palette), *shape))


def positive(palette: Palette) -> Palette:
    return [max(each, -each) for each in palette if each]


def probabilities(random: Random, palette: Palette, rows: int, columns: int) -> Rows:
    return [
        [Fraction(each) / sum(row) for each in row] for row in plain(random, positive(palette), rows, columns)
    ]


def symmetric(random: Random, palette: Palette, size: int, _: int) -> Rows:
    rows = plain(random, palette, size, size)
    return [[rows[min(i, j)][max(i, j)] for j in range(size)] for i in range(size)]


def gram(rows: Rows, shift: Rational) -> Rows:
    """L L^T, plus a multiple of the identity."""
    return [
        [sum(a * b for a, b in zip(one, other, strict=True)) + shift * (one is other) for other in rows]
        for one in rows
    ]


def definite(random: Random, palette: Palette, size: int, _: int) -> Rows:
    """Some are small, since a matrix that is put for its inverse may pass wherever it is large."""
    rows = gram(plain(random, (1, -1, 0, 1, 2), size, min(size, 2)), random.choice(positive(palette)))
    scale = random.choice((1, 1, Fraction(1, 10)))
    return [[scale * entry for entry in row] for row in rows]


def semidefinite(random: Random, palette: Palette, size: int, _: int) -> Rows:
    return gram(plain(random, palette, size, random.randint(1, size)), 0)


def diagonal(random: Random, palette: Palette, rows: int, columns: int) -> Rows:
    return [[random.choice(positive(palette)) * (i == j) for j in range(columns)] for i in range(rows)]


def orthonormal(random: Random, _: Palette, rows: int, columns: int) -> Rows:
    """Its columns are orthonormal, or its rows if they are fewer. Reflections keep the entries rational."""
    length = max(rows, columns)
    vectors: Rows = [[int(i == j) for j in range(length)] for i in range(min(rows, columns))]
    for _reflection in range(random.randint(1, 2)):
        normal = [random.choice((1, 2)), *random.choices((1, -1, 2, 0, -2), k=length - 1)]
        scale = Fraction(2, sum(each * each for each in normal))
        for vector in vectors:
            along = scale * sum(a * b for a, b in zip(vector, normal, strict=True))
            vector[:] = [a - along * b for a, b in zip(vector, normal, strict=True)]
    return vectors if rows <= columns else [list(row) for row in zip(*vectors, strict=True)]


def projection(random: Random, palette: Palette, size: int, _: int) -> Rows:
    return gram(orthonormal(random, palette, size, random.randint(1, max(1, size - 1))), 0)


PLAIN = Style(plain)
DEFINITE = Style(definite, 2, is_square=True)
DIAGONAL = Style(diagonal, 2)
SEMIDEFINITE = Style(semidefinite, 2, is_square=True)
ANY = among(lambda random, _: random.choice(PALETTES))
FOR_INEQUALITIES = (
    among(lambda _, palette: positive(palette)),
    among(lambda *_: (HALF, Fraction(1, 4), Fraction(1, 3), Fraction(1, 10), Fraction(2, 3))),
    ANY,
    among(lambda _, palette: [-each for each in positive(palette)]),
    among(lambda *_: (4, 5, 10, 20)),
    ANY,
)
FOR_EQUATIONS = (
    Style(symmetric, 2, is_square=True),
    DEFINITE,
    Style(orthonormal, 2),
    Style(orthonormal, 1),
    Style(probabilities, 1),
    Style(projection, 2, is_square=True),
)
FOR_EIGENVALUES = (SEMIDEFINITE, DEFINITE, ANY, DIAGONAL, *FOR_INEQUALITIES[1:5])
