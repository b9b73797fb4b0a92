"""Small spaces of outcomes, in which the variables that are said to be independent are so by construction."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from derivations.checker.refuter.chance import SPACE, Cell, Space
from derivations.checker.refuter.evaluate import Point
from derivations.checker.refuter.points.arrays import HALF, Palette, positive
from derivations.checker.refuter.values.numbers import UnsureError, Value, is_zero
from derivations.notation import tree as t
from derivations.notation.claims import Independent

OMEGA: Cell = (next(iter(t.OUTCOMES[1].free)), ())
MAX_JOINT = 12  # outcomes, up to which a variable that need not be independent depends on every die
MAX_FACES = 27  # of a die that has one for each row of a table
MAX_VALUES = 400  # of one entry that has a die to itself
MAX_NORMALS = 3  # behind one group of entries
MAX_THROWN = 8  # dice, past which some spaces give all the rest a single face
# The chances of a die's faces, and values for them that have mean 0 and variance 1.
STANDARD_DICE: Mapping[Sequence[t.Rational], Sequence[t.Rational]] = {
    (HALF, HALF): (-1, 1),
    (Fraction(3, 4), Fraction(1, 8), Fraction(1, 8)): (0, -2, 2),  # its chances can give any variance below 4
    (Fraction(4, 5), Fraction(1, 5)): (-HALF, 2),
}


def group(entries: Sequence[Cell], independent: Sequence[Independent]) -> list[list[Cell]]:
    """The entries in groups, with no two in one group that must be independent of each other."""
    if any(len(each.free) < len(each.members) for each in independent):
        raise UnsureError  # something is to be independent of itself
    groups: list[tuple[dict[int, Cell], list[Cell]]] = []
    for name, indices in entries:
        # The member that it is part of, in each hypothesis that names it.
        members = {
            at: (hypothesis.leader(name), indices[:depth])
            for at, hypothesis in enumerate(independent)
            for each, depth in hypothesis.members
            if each == name
        }
        for held, cells in groups:
            if all(held.get(at, member) == member for at, member in members.items()):
                held.update(members)
                cells.append((name, indices))
                break
        else:
            groups.append((members, [(name, indices)]))
    return [cells for _, cells in groups]


def draw_space(
    entries: Sequence[Cell],
    gaussians: set[str],
    independent: Sequence[Independent],
    random: Random,
    standard: Sequence[t.Rational] | None,
    shared: bool,
) -> Point:
    """Given the chances of a `standard` die, each entry has such a die, or a Gaussian, to itself."""
    groups = group(entries, independent)
    if standard:
        groups = [[entry] for entry in entries]
    thrown = random.choice((3, len(groups))) if len(groups) > MAX_THROWN else len(groups)
    chances: list[Sequence[t.Rational]] = []
    dice: dict[Cell, Sequence[int]] = {}
    normals: dict[Cell, Sequence[int]] = {}
    used = 0
    for cells in groups:
        if finite := [cell for cell in cells if cell[0] not in gaussians]:
            dice |= dict.fromkeys(finite, (len(chances),))
            faces = random.choice((2, 3, 3, 4)) if len(groups) <= 3 else 2 if len(chances) < thrown else 1
            chances.append(standard or draw_chances(faces, random))
        count = min(len(cells) - len(finite), MAX_NORMALS)
        normals |= {cell: range(used, used + count) for cell in cells if cell[0] in gaussians}
        used += count
    if not standard and prod(map(len, chances)) <= MAX_JOINT:
        named = {name for each in independent for name in each.free}
        dice |= {cell: range(len(chances)) for cell in dice if cell[0] not in named}
        normals |= {cell: range(used) for cell in normals if cell[0] not in named}
    return laid_out(Space([*map(len, chances)], dice, normals, shared), chances)


def tabulate(
    entries: Sequence[Cell], values: Mapping[str, Sequence[Value]], independent: Sequence[Independent]
) -> Point:
    """A fair die for each group, with a face for each choice of its entries' values, if those are few.

    Any joint distribution, such as one that is given by its conditional probabilities, is then a matter of
    solving for the chances.
    """
    groups = group(entries, independent)
    if any(prod(len(values[name]) for name, _ in cells) > MAX_FACES for cells in groups):
        groups = [[entry] for entry in entries]  # all are independent, and uniform
    faces = [prod(len(values[name]) for name, _ in cells) for cells in groups]
    if max(faces, default=0) > MAX_VALUES:
        return {}
    space = Space(
        faces, {cell: (die,) for die, cells in enumerate(groups) for cell in cells}, {}, shared=False
    )
    point = laid_out(space, [[Fraction(1, count)] * count for count in faces])
    for cells in groups:
        for face, row in enumerate(product(*(values[name] for name, _ in cells)), 1):
            point |= {space.column(cell, face): value for cell, value in zip(cells, row, strict=True)}
    return point


def laid_out(space: Space, chances: Sequence[Sequence[t.Rational]]) -> Point:
    point: Point = {SPACE: space, OMEGA: prod(space.faces)}
    for die, own in enumerate(chances):
        point |= {space.chance_of(die, face): own[face] for face in range(1, len(own))}
    return point


def draw_chances(faces: int, random: Random) -> list[Fraction]:
    shares = random.choices(random.choice(((1,), (1,), (1, 2, 7))), k=faces)
    return [Fraction(each, sum(shares)) for each in shares]


def draw_random(
    name: str, point: Point, random: Random, palette: Palette, members: Sequence[Value], alike: bool
) -> Point:
    """The columns of each entry. With `alike`, they all have one mean, and one variance that is a square."""
    space: Space = point[SPACE]
    mean, spread = random.choice((0, 0, 0, *palette[:2])), random.choice((1, *positive(palette)))
    values: Point = {}
    for entry in (each for each in (*space.dice, *space.normals) if each[0] == name):
        if entry in space.normals:
            first, count, standard = 0, 1 + len(space.normals[entry]), [mean, spread]
        else:
            first, count = 1, space.size(space.dice[entry])
            chances = tuple(space.chances(space.dice[entry][0], point.__getitem__))
            standard = [mean + spread * each for each in STANDARD_DICE.get(chances, ())]
        if members:
            standard = [members[at % len(members)] for at in range(count)]
        columns = (
            standard if alike and len(standard) == count else random.choices(members or palette, k=count)
        )
        values |= {space.column(entry, column): value for column, value in enumerate(columns, first)}
    return values


def without_empty_faces(point: Point) -> Point:
    """A face whose chance came out as 0 is made a copy of another, and takes half of that one's chance."""
    space: Space | None = point.get(SPACE)
    if not space or space.shared or any(len(dice) != 1 for dice in space.dice.values()):
        return point
    point = dict(point)
    for die in range(len(space.faces)):
        chances = space.chances(die, point.__getitem__)
        entries = [entry for entry, (own,) in space.dice.items() if own == die]
        for empty in [face for face, chance in enumerate(chances) if is_zero(chance)]:
            full = next(face for face, chance in enumerate(chances) if not is_zero(chance))
            chances[empty] = chances[full] = chances[full] * HALF
            point |= {space.column(each, empty + 1): point[space.column(each, full + 1)] for each in entries}
        point |= {space.chance_of(die, face): chances[face] for face in range(1, len(chances))}
    return point
