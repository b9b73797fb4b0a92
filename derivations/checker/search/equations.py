"""Finds which multiples of which equations close a gap.

A multiple is worth having when one of its terms is a term of the gap, or of another such multiple.
Gaussian elimination then finds the weights.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from derivations.checker.kernel import matrices, rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.polynomial import Monomial, Poly, add, merge, scale, term_of, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import trees
from derivations.checker.search.laws.instances import bears_on, law_instances
from derivations.checker.search.lemmas import at_each_index, form, instances, relevant
from derivations.checker.search.sums import openings
from derivations.notation import tree as t

ROUNDS = 3
MAX_MULTIPLES = 60
LONG = 25  # nodes, for each of which an instance costs a step of work
Weights = dict[Theorem, t.Rational]


def equations(context: Context, expr: t.Expr, prove: Prover) -> list[Theorem]:
    """The relevant equations: hypotheses, and the laws of each inverse that has no bound index in it."""
    found = [fact for fact in relevant(context.facts, expr) if fact.claim.sign == "="]
    found += law_instances(context, [expr], lambda law, sight: law.claim.sign == "=" and bears_on(law, sight))
    inverses = (each for each in t.walk(expr) if isinstance(each, t.Inverse))
    corners = (t.Inverse(each.low, each.high, each.entry, each.low, each.low) for each in inverses)
    for corner in {key(corner): corner for corner in corners if not trees.binds(expr, corner.free)}.values():
        with suppress(UndefinedError):
            found += matrices.inverse(context, corner, at_each_index(prove))
    return found


def multiples(context: Context, facts: Sequence[Theorem], polys: Sequence[Poly]) -> Iterator[list[Theorem]]:
    """More and more multiples of the equations, one round at a time."""
    frontier = list(dict.fromkeys(monomial for poly in polys for monomial in poly))
    seen, forms, found = set(frontier), set(), list[Theorem]()
    for _ in range(ROUNDS if facts else 0):
        before = len(found)
        for theorem in (each for monomial in frontier for each in matches(context, facts, monomial)):
            poly = form(context, theorem)
            shape = poly and frozenset(scale(poly, 1 / Fraction(poly[max(poly)])).items())
            if shape and shape not in forms:
                forms.add(shape)
                found.append(theorem)
            if len(found) >= MAX_MULTIPLES:
                yield found
                return
        if len(found) == before:
            return
        yield found
        frontier = list(
            dict.fromkeys(m for each in found[before:] for m in form(context, each) if m not in seen)
        )
        seen.update(frontier)


def matches(
    context: Context, facts: Sequence[Theorem], monomial: Monomial, opened: int = 0
) -> Iterator[Theorem]:
    """Multiples in which the monomial appears. One found under an opened sum must use its index."""
    term = term_of(monomial)
    facts = [fact for fact in facts if not fact.claim.free or term.free & fact.claim.free]
    variables = [each.variable for each in context.lineage if each.variable]
    indices = trees.unique([*trees.subscripts(term), *variables[len(variables) - opened :]])
    for fact in facts:
        for theorem in instances(context, fact, indices) if len(fact.claim.ranges) >= opened else ():
            context.budget.spend(theorem.claim.gap.size // LONG)
            if opened and context.variable and context.variable.name not in theorem.claim.free:
                continue
            for own in form(context, theorem):
                if factor := quotient(context, monomial, own):
                    with suppress(UndefinedError):
                        yield rules.multiple(context, theorem, factor)
    deeper = [fact for fact in facts if len(fact.claim.ranges) > opened]
    for whole in trees.unique(openings(monomial)) if deeper else ():
        inner, index = context.bind(whole.low, whole.high)
        with suppress(UndefinedError):
            for each in inner.normal(whole.term(index)):
                for theorem in matches(inner, deeper, each, opened + 1):
                    yield rules.summed(context, whole.low, whole.high, theorem)


def quotient(context: Context, monomial: Monomial, divisor: Monomial) -> t.Expr | None:
    """The monomial over the divisor, if the two share an atom and only what is not 0 goes below the line."""
    have = dict(monomial)
    if not any(have.get(base, 0) * power > 0 and not trees.is_size(base.tree) for base, power in divisor):
        return None
    powers = merge(monomial, ((base, -power) for base, power in divisor))
    below = [base for base, power in powers.items() if power < 0 <= have.get(base, 0)]
    if all(isinstance(base.tree, t.Symbol) and context.holds(base.tree, "≠") for base in below):
        return term_of(pair for pair in powers.items() if pair[1])
    return None


def complexity(monomial: Monomial) -> tuple[int, Monomial]:
    return sum(len(base) * abs(power.numerator) for base, power in monomial), monomial


def reduce(
    context: Context, poly: Poly, lemmas: Sequence[Theorem], pivot: Callable = max
) -> tuple[Poly, list[Theorem]]:
    """What is left of a polynomial after elimination, and the multiples that were taken from it."""
    rows: list[tuple[Monomial, Poly, Weights]] = []

    def eliminate(rest: Poly, weights: Weights) -> tuple[Poly, Weights]:
        for lead, row, sources in rows:
            if lead in rest:
                context.budget.spend(len(row))
                factor = -Fraction(rest[lead]) / row[lead]
                rest = add(rest, scale(row, factor))
                weights = weights | {
                    each: weights.get(each, 0) + factor * weight for each, weight in sources.items()
                }
        return rest, weights

    for lemma in lemmas:
        row, sources = eliminate(form(context, lemma), {lemma: 1})
        if any(row):
            rows.append((pivot(filter(None, row), key=complexity), row, sources))
    rest, weights = eliminate(poly, {})
    return rest, [
        rules.multiple(context, each, t.Number(-weight)) for each, weight in weights.items() if weight
    ]


def unit_multiples(context: Context, facts: Sequence[Theorem], poly: Poly) -> list[Theorem]:
    """With weights that sum to 1, a term c that has no sum may be read as the sum of c times the weights."""
    indices = trees.subscripts(tree_of(poly))
    known = (each for fact in facts for each in instances(context, fact, indices))
    units = [each for each in known if () in form(context, each)]
    plain = [monomial for monomial in poly if not openings(monomial)]
    return [rules.multiple(context, fact, term_of(monomial)) for fact in units for monomial in plain]
