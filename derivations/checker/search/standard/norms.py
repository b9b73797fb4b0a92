"""Cauchy-Schwarz for the norms as they were written, such as those of x - y and of P x.

Multiplied out, a norm no longer shows its column. So the inequality is proved as a law about any two columns,
and then taken at those in sight.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.search import lemmas, sums, trees
from derivations.checker.search.direct import by_algebra, surroundings
from derivations.checker.search.laws.instances import at_indices, atoms_of
from derivations.checker.search.trees import new_index
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Range, Variable

MAX_COLUMNS = 4
Shape = tuple[t.Axis, ...]  # a matrix counts as a column of all its entries
Pair = tuple[t.Lambda, t.Lambda]


def by_norms(context: Context, claim: Claim) -> Theorem | None:
    """Tries each pair of columns whose inner product has a term in sight."""
    if claim.sign not in ">≥":
        return None
    known = lemmas.hypotheses(context, claim.gap) + at_indices(context, [claim.gap])
    totals = trees.in_sight(t.Sum, claim.gap, *(each.claim.gap for each in known))
    atoms = {atom for each in totals for atom in atoms_of(context, each)}
    pairs: dict[Shape, list[Pair]] = {}
    for (shape, u), (other, v) in combinations([*dict.fromkeys(columns(totals))][:MAX_COLUMNS], 2):
        if shape == other and atoms_of(context, dot(shape, u, v)) & atoms:
            pairs.setdefault(shape, []).append((u, v))
    for shape, own in pairs.items():
        law, prove_law = cauchy_schwarz(shape), partial(by_lagrange, shape)
        if theorem := laws.with_law(context, claim, law, prove_law, partial(at_columns, law, own)):
            return theorem
    return None


def by_triangle(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """The norm of a sum or a mean is at most that of the norms: Cauchy-Schwarz for each pair of its terms."""
    roots = trees.in_sight(t.Root, claim.gap) if claim.sign in ">≥" else []
    for shape, column in columns(trees.in_sight(t.Sum, *roots)):
        for whole in sums.as_written(column.body):
            i, j = (Range(t.fresh(""), whole.low, whole.high) for _ in range(2))
            u, v = (t.Lambda(column.names, whole.term(each.index)) for each in (i, j))
            excess = t.Root(dot(shape, u, u)) * t.Root(dot(shape, v, v)) - dot(shape, u, v)
            if lemma := sums.pair_by_pair(context, excess, i, j, by_norms):
                return lemmas.supposing(context, claim, [lemma], then)
    return None


def columns(totals: list[t.Sum]) -> Iterator[tuple[Shape, t.Lambda]]:
    """The array of each sum of squares, with the same names for indices, so that equal ones compare equal."""
    i, j = new_index(), new_index()
    for whole in totals:
        match whole.term(i):
            case t.Power(entry, t.Number(2)):
                yield ((whole.low, whole.high),), t.Lambda((i.name,), entry)
            case t.Sum(low, high, row) if i.name not in (low + high).free:
                if isinstance(square := row(j), t.Power) and square.exponent == t.Number(2):
                    yield ((whole.low, whole.high), (low, high)), t.Lambda((i.name, j.name), square.base)


def dot(shape: Shape, u: t.Lambda, v: t.Lambda) -> t.Expr:
    ranges, at = indices_over(shape)
    return sums.over(ranges, u(*at) ** 2 if u == v else u(*at) * v(*at))


def indices_over(shape: Shape) -> tuple[list[Range], list[t.Symbol]]:
    ranges = [Range(t.fresh(""), *axis) for axis in shape]
    return ranges, [each.index for each in ranges]


def cauchy_schwarz(shape: Shape) -> Law:
    variables = tuple(Variable(t.fresh(name), axes=shape) for name in "uv")
    u, v = map(laws.entries, variables)
    return Law(
        (), variables, (), Claim(t.Root(dot(shape, u, u)) * t.Root(dot(shape, v, v)), "≥", dot(shape, u, v))
    )


def by_lagrange(shape: Shape, context: Context, claim: Claim) -> Theorem | None:
    """The squares of the two sides differ by half the sum of all (u_i v_j - u_j v_i)²."""
    sizes = (end.free for axis in shape for end in axis)
    u, v = (Variable(name).entry for name in sorted(claim.right.free.difference(*sizes)))
    (first, i), (second, j) = indices_over(shape), indices_over(shape)
    squares = sums.over(first + second, (u(*i) * v(*j) - u(*j) * v(*i)) ** 2)
    lemma = context.guide.side_condition(context, Claim(squares, "≥"))
    return lemma and rules.arithmetic(context, claim, [lemma])


def at_columns(law: Law, pairs: list[Pair], context: Context, claim: Claim) -> Theorem | None:
    """With the law at u and v, and at -u and v: for each pair alone, and last for them all."""
    first, second = (each.name for each in law.variables)
    every, known = list[Theorem](), list[Theorem]()
    for u, v in pairs:
        values = ({first: each, second: v} for each in (u, t.Lambda(u.names, -u.body)))
        bounds = [*filter(None, (laws.specialise(context, law, each, by_algebra) for each in values))]
        every += bounds
        if theorem := lemmas.by_one_of(context, claim, bounds) or lemmas.by_scaling(context, claim, bounds):
            return theorem
        known = known or surroundings(context, claim, context.simple(claim.gap), cite=False)
        if theorem := lemmas.by_arithmetic(context, claim, bounds + known):
            return theorem
    return lemmas.by_arithmetic(context, claim, every + known) if len(pairs) > 1 else None
