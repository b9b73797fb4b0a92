"""Formulas to stand for an arbitrary function: multiples of a few smooth terms, added up.

The multiples are entries of the point like any other, so that ∇f(x) = 0, say, can be solved for them.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random

from derivations.checker.refuter.evaluate import ROOT_PI, Point
from derivations.checker.refuter.values.numbers import Value
from derivations.notation import tree as t

ARGUMENT, OUTPUT = "u##", "k##"  # with one #, these would be the multiples of a function u or k
Terms = Callable[[Sequence[t.Expr]], Sequence[t.Expr]]  # of the entries of the argument
Formula = tuple[Terms, Sequence[t.Rational]]  # with the values that its multiples may take


def total(terms: Sequence[t.Expr]) -> t.Expr:
    return terms[0] if len(terms) == 1 else t.Add(tuple(terms))


def squares(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [each**2 for each in u]


def products(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [a * b for a, b in pairwise(u)]


def bowl(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [total(squares(u)), t.ONE]


def flat_bowl(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [total(squares(u)) ** 2]


def two_wells(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [total(squares(u)) * ((u[0] * 2 - 3) ** 2 + Fraction(1, 2))]


def saddle(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [-total(products(u) or u)]


def peak(u: Sequence[t.Expr]) -> list[t.Expr]:
    return [(t.ONE + total(squares(u))) ** -1]


def bell(u: Sequence[t.Expr], centre: t.Expr = t.ZERO) -> t.Expr:
    """A Gaussian density, in which each entry is centred on the next, and the last on the centre."""
    gaps = [a if b == t.ZERO else a - b for a, b in pairwise([*u, centre])]
    return t.Exp(-total(squares(gaps))) * ROOT_PI ** -len(u)


GENERAL: Sequence[Terms] = (
    lambda u: [u[-1] ** 3, *products(u), *squares(u), *u, t.ONE],
    lambda u: [u[0] ** 4, u[0] ** 2 * u[-1] if u[1:] else u[0] ** 3, *products(u), *u, t.ONE],
    lambda u: [t.Exp(u[0]), *products(u), *squares(u), *u, t.ONE],
)
# Of these it is easy to prove that they are convex, smooth, positive, increasing or bounded, if they are.
SIMPLE: Sequence[Terms] = (
    lambda u: [total(squares(u))],
    bowl,
    lambda u: [*squares(u), *u, t.ONE],
    lambda u: [*squares(u), *u],
    lambda u: [*squares(u)],
    lambda u: [*u],
    lambda u: [*u, t.ONE],
    lambda u: [t.ONE],
    lambda u: [t.Exp(total(u))],
    lambda u: [(t.ONE + t.Exp(-total(u))) ** -1],
    peak,
    lambda u: [u[0] ** 3],
    lambda u: [u[0] ** 3, u[0]],
    lambda u: [u[0] ** 4, total(squares(u))],
    lambda u: [t.Sin(total(u)), t.ONE],
    lambda u: [t.ONE - (t.Exp(total(u) * 2) + 1) ** -1 * 2],
)
# With these an integral has a closed form: densities, what they are the exponentials of, and moments.
INTEGRABLE: Sequence[Terms] = (
    lambda u: [bell(u)],
    lambda u: [bell(u, t.ONE)],
    lambda u: [bell([each * 2 for each in u], -t.ONE)],
    lambda u: [bell(u[:-1], u[-1]) if u[1:] else bell(u, t.Number(2))],  # given the last
    lambda u: [bell(u[:1], total(u[1:] or [t.ZERO]))],  # given all but the first
    lambda u: [bell(u) * each for each in (t.ONE, u[0], u[-1] ** 2)],
    lambda u: [total(squares(u)), u[0]],
    lambda u: [-total(squares(u)), u[-1]],
)
MULTIPLES = (1, 1, 1, 1, 2, Fraction(1, 2), Fraction(1, 2), -1)


def multiples(name: str) -> str:
    """The name under which a point holds them, by output and by term."""
    return f"{name}#"


def draw_formula(random: Random, simple: bool) -> Formula:
    return (random.choice(SIMPLE), MULTIPLES) if simple else (random.choice(GENERAL), (1, 2, 3, -1, -2))


def draw_function(name: str, inputs: range, outputs: range, random: Random, formula: Formula) -> Point:
    u: list[t.Expr] = [t.Symbol(ARGUMENT, (t.Number(index),)) for index in inputs] or [t.ZERO]
    terms, values = formula[0](u), formula[1]
    output = t.Symbol(OUTPUT, (), True)
    body = t.Add(
        tuple(t.Symbol(multiples(name), (output, t.Number(at))) * term for at, term in enumerate(terms))
    )
    point: Point = {
        (multiples(name), (k, at)): random.choice(values) for k in outputs for at in range(len(terms))
    }
    return point | {(name, ()): t.Lambda((ARGUMENT, OUTPUT), body)}


def weighted_terms(name: str, point: Point) -> dict[int, list[tuple[Value, t.Expr]]]:
    """For each output of a function that was drawn, its terms with their multiples."""
    terms = [product.parts[1] for product in point[name, ()].body.parts]
    outputs = dict.fromkeys(indices[0] for each, indices in point if each == multiples(name))
    return {k: [(point[multiples(name), (k, at)], term) for at, term in enumerate(terms)] for k in outputs}
