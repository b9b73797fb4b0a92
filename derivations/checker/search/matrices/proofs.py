"""The order in which the search on whole matrices goes about a claim.

An equation between matrices is proved on words. Any other claim gets lemmas about its quadratic forms and
determinants, has its atoms put in their simplest forms, and is then left to algebra or z3.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.normal.determinants import SMALL, Square
from derivations.checker.kernel.normal.sums import UNROLL
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, sums, trees
from derivations.checker.search.matrices.certificates import Rewriting, at_entry
from derivations.checker.search.matrices.chains import Matrix
from derivations.checker.search.matrices.known import Known, indices_with_sides
from derivations.checker.search.matrices.relations import Relations, facts_about, is_matrix_equation
from derivations.checker.search.matrices.sightings import has_form, signs_of_forms
from derivations.checker.search.matrices.simplest import simplest_forms
from derivations.checker.search.matrices.squares import vanishing
from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.errors import LimitError

MAX_INDICES = 3  # that are tried as the row or the column of an equation


def by_matrices(context: Context, claim: Claim, then: Prover | None = None) -> Theorem | None:
    """`then` may finish the proof of the simplified claim. A side condition has none."""
    if theorem := as_assumed(context, claim):
        return theorem
    known = Known(Relations(context, claim.gap), claim)
    if claim.sign == "=" and (theorem := by_words(known.relations, claim)):
        return theorem
    if then and known.meet_unwritten_inverses() and claim.sign == "=":
        theorem = by_words(known.relations, claim)
    if not theorem and then:
        with suppress(LimitError), context.budget.share(context.budget.left * 2 // 3):
            theorem = by_vanishing(known)
    theorem = theorem or once_simplified(known, then)
    return theorem or (term_by_term(context, claim, then) if then else None)


def concerns_matrices(context: Context, claim: Claim) -> bool:
    """Whether this search has anything to work with. Other claims pay for nothing but this test."""
    facts = {fact for fact in context.facts if has_square(fact.claim.gap)}
    facts |= {fact for fact in context.facts if fact.claim.ranges and is_matrix_equation(fact)}
    if facts and not facts.isdisjoint(lemmas.relevant(context.facts, claim.gap)):
        return True
    return has_square(claim.gap) or (claim.sign in ">≥" and has_form(claim.gap))


def is_about_whole_matrices(context: Context, claim: Claim, form: t.Expr) -> bool:
    """Whether a side condition is worth this search. One about an arbitrary entry is not."""
    facts = [fact.claim for fact in context.facts if has_square(fact.claim.gap)]
    is_small = isinstance(claim.left, Square) and isinstance(claim.left.high, t.Number)
    if not (facts or is_small or has_square(form)):
        return False
    if isinstance(context.guide, Rewriting) and not (context.variable and has_square(form)):
        return False
    names = frozenset().union(*map(trees.value_names, facts))
    entries = [each.indices for each in t.walk(form) if isinstance(each, t.Symbol) and each.name in names]
    inverses = [(each.row, each.column) for each in t.walk(form) if isinstance(each, t.Inverse)]
    entries += inverses + [at[::-1] for at in inverses]
    arbitrary = {
        each.variable for each in context.lineage if each.variable and each.variable.name in form.free
    }
    if any(at[-1] != at[-2] and at[-1] in arbitrary for at in entries if at[1:]):
        return False
    return is_small or has_square(form) or any(len(each) > 1 for each in entries)


def is_aside(context: Context, claim: Claim) -> bool:
    """Whether all that the context adds is about a vector that some rule made up, and the claim is not."""
    outer = context.lineage[-2]
    added = [fact.claim for fact in context.facts[len(outer.facts) :]]
    made_up = [name for each in added for name in each.free if name.startswith("v#")]
    is_new = bool(made_up) and not any(outer.mentions(name) or name in claim.free for name in made_up)
    return is_new and len(added) == 1 and outer.guide is context.guide


def is_written_out(claim: Claim) -> bool:
    """Whether the claim is best proved at each value of its first index in turn."""
    _, low, high = claim.ranges[0]
    if not isinstance(low, t.Number) or not isinstance(high, t.Number):
        return False
    deltas = [each for each in t.walk(claim.gap) if isinstance(each, t.Delta)]
    if high.value - low.value < UNROLL and trees.has(claim.gap, t.Derivative):  # its sums are written out
        return True
    is_small = high.value - low.value < SMALL and bool(deltas or has_square(claim.gap))
    return is_small or any(isinstance(each.right, t.Number) for each in deltas)


def has_square(expr: t.Expr) -> bool:
    return trees.has(expr, t.Determinant, t.Inverse, t.LeastEigenvalue)


def as_assumed(context: Context, claim: Claim) -> Theorem | None:
    """From a hypothesis about the very same determinant or eigenvalue."""
    form, names = context.normal(claim.gap), context.simple(claim.gap).free
    facts = (fact for fact in facts_about(context, claim.gap) if not fact.claim.ranges)
    alike = (fact for fact in facts if has_square(fact.claim.gap) and names <= fact.claim.free)
    same = [fact for fact in alike if lemmas.form(context, fact).keys() == form.keys()]
    return lemmas.by_arithmetic(context, claim, same) if same else None


def by_words(relations: Relations, claim: Claim) -> Theorem | None:
    """The gap is taken as an entry of a matrix, as an entry of a column, or as a number."""
    context, alphabet = relations.context, relations.alphabet
    form = context.normal(claim.gap)
    indices = [*islice(indices_with_sides(context, context.simple(claim.gap)), MAX_INDICES)]
    nothing = t.Symbol(t.fresh("")), None
    pairs = [(i, j) for at, j in enumerate(indices) for i in indices[at + 1 :]]
    for (i, rows), (j, columns) in [*pairs, *((each, nothing) for each in indices), (nothing, nothing)]:
        steps = relations.steps_to_zero(alphabet.read_form(form, rows, columns, (i.name, j.name)))
        if steps is not None and (theorem := at_entry(alphabet, context, claim, steps, (i, j))):
            return theorem
    return None


def once_simplified(known: Known, then: Prover | None) -> Theorem | None:
    context, claim = known.context, known.claim
    found = [*known.lemmas(then)]
    if found and claim.sign != "=" and (theorem := from_lemmas(context, claim, found)):
        return theorem
    if trees.in_sight(t.LeastEigenvalue, claim.gap):
        return None
    gaps = [each.claim.gap for each in found]
    exprs = [*known.expressions(), *gaps, *map(context.simple, gaps)]
    equations = simplest_forms(known.relations, exprs, of_determinants=bool(known.determinants))
    if not found and not equations:
        return None
    if then and claim.sign != "=":  # a determinant may have become a quadratic form
        found += signs_of_forms(known.forms, *(each.claim.right for each in equations.values()))
    hypotheses = lemmas.hypotheses(context, claim.gap + t.Add(tuple(trees.sizes(claim.gap))))
    plain = [
        lemmas.in_normal_form(context, each) for each in [*found, *filter(known.bears_on_claim, hypotheses)]
    ]

    def finish(inner: Context, goal: Claim) -> Theorem | None:
        theorem = rules.algebra(inner, goal)
        if not theorem and equations and goal.sign == "=":
            theorem = by_words(Relations(inner, goal.gap), goal)
        theorem = theorem or from_lemmas(inner, goal, plain)
        if theorem or not then or any(indices_with_sides(inner, known.form)):
            return theorem
        with suppress(UndefinedError):
            return lemmas.supposing(
                inner, goal, [each for each in plain[: len(found)] if not each.given], then
            )
        return None

    goal = claim if claim.sign == "≠" else Claim(known.form, claim.sign)
    theorem = (
        rules.guided(context, goal, Rewriting(context, equations), finish)
        if equations
        else finish(context, goal)
    )
    return theorem and (theorem if goal == claim else rules.algebra(context, claim, [theorem]))


def from_lemmas(context: Context, claim: Claim, known: Sequence[Theorem]) -> Theorem | None:
    plain = (
        each for each in known if not each.given and each.claim.sign != "≠" and lemmas.form(context, each)
    )
    return lemmas.by_one_of(context, claim, plain) or lemmas.by_arithmetic(context, claim, known)


def term_by_term(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Under a sum over a family of matrices, each a letter once its index is fixed, or down a diagonal."""
    form = context.simple(claim.gap)
    has_family = not all(each.entry.free <= form.free for each in t.walk(form) if isinstance(each, Square))
    has_trace = claim.sign != "=" and any(map(is_plain_trace, trees.in_sight(t.Sum, form)))
    if claim.sign == "≠" or not (has_family or has_trace):
        return None
    for whole, is_all in islice(sums.regroupings(context.normal(form)), 2):
        with suppress(UndefinedError):
            if is_all and (
                theorem := rules.termwise(context, whole, claim.sign, partial(by_matrices, then=then))
            ):
                return rules.algebra(context, claim, [theorem])
    return None


def is_plain_trace(whole: t.Sum) -> bool:
    """Whether it is the trace of one named matrix, or of an inverse."""
    match whole.term.body:
        case t.Symbol(indices=(*_, row, column)) | t.Inverse(row=row, column=column):
            return row == column
    return False


def by_vanishing(known: Known) -> Theorem | None:
    """An equation between columns holds if its gap has no length."""
    context = known.context
    if known.claim.sign != "=" or not (newest := next(indices_with_sides(context, known.form), None)):
        return None
    index, side = newest
    gap = Matrix(side, None, t.Lambda((index.name, t.fresh("")), known.form))
    with suppress(UndefinedError):
        zero = vanishing(known.forms, gap, known.facts)
        entry = zero and rules.instance(context, zero, index)
        return entry and rules.algebra(context, known.claim, [entry])
    return None
