"""Finds the quadratic forms in a claim, which may be written as entries on a diagonal or as traces."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from derivations.checker.kernel import matrices, rules
from derivations.checker.kernel.context import Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.search import lemmas, trees
from derivations.checker.search.matrices.chains import (
    Matrix,
    Side,
    chain_of,
    number,
    product,
    summands,
    summed_over,
)
from derivations.checker.search.matrices.definite import Forms, as_lambda
from derivations.notation import tree as t


def has_form(expr: t.Expr) -> bool:
    """Whether it holds v^T M v as it is written, for an M that is a sum or a mean, such as a covariance."""
    chains = filter(None, (chain_of(number(each)) for each in trees.in_sight(t.Sum, expr)))
    for first, *inner, last in (chain.factors for chain in chains if len(chain.factors) > 2):
        is_compound = any(not isinstance(each.entry.body, t.Symbol) for each in inner)
        if is_compound and key(first.T.entry) == key(last.entry):
            return True
    return False


def signs_of_forms(forms: Forms, *exprs: t.Expr) -> Iterator[Theorem]:
    """The signs of the quadratic forms that the expressions hold."""
    seen = set()
    for whole in trees.in_sight(t.Sum, *exprs):
        chain, form = chain_of(number(whole)), forms.context.simple(whole)
        if form in seen or not chain or len(chain.factors) < 2:
            continue
        seen.add(form)
        first, *inner, last = chain.factors
        if chain.is_trace:
            yield from of_trace(forms, chain.factors, chain.scalars)
        elif forms.are_equal(first.T, last):
            theorem = forms.strongest(product(inner) if inner else Matrix.identity(last.rows), [last])
            yield from filter(None, [forms.multiplied(chain.scalars, theorem) or theorem])
            yield from forms.bounds([last])


def of_trace(forms: Forms, factors: Sequence[Matrix], scalars: Sequence[t.Expr]) -> Iterator[Theorem]:
    """The trace of B^T M B is a sum of forms, one for each column of B."""
    context = forms.context
    for turned in ([*factors[at:], *factors[:at]] for at in range(len(factors))):
        if forms.are_equal(turned[0].T, turned[-1]):
            whole = summed_over(turned[0].rows, partial(on_diagonal, product(turned)))
            assert isinstance(whole, t.Sum)
            if theorem := rules.termwise(context, whole, "≥", context.guide.side_condition):
                yield forms.multiplied(scalars, theorem) or theorem
                return


def of_eigenvectors(forms: Forms) -> Iterator[Theorem]:
    """For a hypothesis such as M v = c v, the sign of v^T M v."""
    alphabet = forms.alphabet
    for words in forms.relations.supposed:
        for word in words:
            if len(word) > 1 and word[-1:] in words and not (v := alphabet.letters[word[-1]]).columns:
                yield from filter(None, [forms.strongest(alphabet.product(word[:-1]), [v])])


def on_diagonal(matrix: Matrix, index: t.Expr) -> t.Expr:
    return matrix(index, index)


def unit(side: Side, index: t.Expr) -> Matrix:
    return Matrix.of(side, None, lambda row, _: t.Delta(row, index))


def at_units(forms: Forms, expr: t.Expr) -> Iterator[Theorem]:
    """What the hypotheses say of single entries, from the vectors e_i and e_i ± e_j."""
    for matrix in forms.definite:
        least = t.LeastEigenvalue(*matrix.square)
        indices = trees.subscripts(expr)[: lemmas.MAX_INDICES]
        units = [
            unit(matrix.rows, each) for each in indices if forms.context.in_range(each, least.low, least.high)
        ]
        if len(units) == 2:
            units += [units[0] + units[1] @ number(sign) for sign in (t.ONE, -t.ONE)]
        yield from (matrices.rayleigh(forms.context, least, as_lambda([each])) for each in units)


def of_two_entries(forms: Forms, expr: t.Expr) -> Iterator[Theorem]:
    """That A_ij² is at most A_ii A_jj. The second vector is for the case that A_jj is 0."""
    for matrix in forms.definite:
        low, high, _ = matrix.square
        indices = [each for each in trees.subscripts(expr) if forms.context.in_range(each, low, high)]
        for i, j in combinations(indices[:2], 2):
            for p, q in ((matrix(j, j), -matrix(i, j)), (matrix(i, j) * 2, -matrix(i, i) - 1)):
                column = unit(matrix.rows, i) @ number(p) + unit(matrix.rows, j) @ number(q)
                yield from filter(None, [forms.by_rayleigh(matrix, [column])])


def as_diagonal_entry(forms: Forms, form: t.Expr, index: t.Symbol, side: Side) -> Theorem | None:
    """The sign of a normal form that is entry (i, i) of some matrix, as 1 - H_ii is of I - H."""
    terms = [(term, sum(each == index for each in t.walk(term))) for term in summands(form)]
    if any(count not in (0, 2) for _, count in terms):
        return None

    def entry(i: t.Expr, j: t.Expr) -> t.Expr:
        return t.Add(
            tuple(told_apart(term, index, [i, j]) if count else t.Delta(i, j) * term for term, count in terms)
        )

    return forms.strongest(Matrix.of(side, side, entry), [unit(side, index)])


def told_apart(expr: t.Expr, index: t.Symbol, values: list[t.Expr]) -> t.Expr:
    """With the next of the values wherever the index stands."""
    return values.pop() if expr == index else expr.map(lambda part: told_apart(part, index, values))
