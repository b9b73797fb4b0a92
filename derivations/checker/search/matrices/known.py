"""What can be proved about the matrices that a claim and its hypotheses speak of, to be used as lemmas."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from derivations.checker.kernel import matrices
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.normal.determinants import Square
from derivations.checker.kernel.polynomial import tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.matrices import determinants, sightings, squares
from derivations.checker.search.matrices.chains import Matrix, Side
from derivations.checker.search.matrices.definite import Forms, may_give_rank
from derivations.checker.search.matrices.relations import Relations
from derivations.notation import tree as t
from derivations.notation.claims import Claim

MAX_VECTORS = 4
SHORT = 20  # nodes


def indices_with_sides(context: Context, expr: t.Expr) -> Iterator[tuple[t.Symbol, Side]]:
    """The free indices of an expression, newest first, each with its range."""
    bounds = {fact.claim[:2]: fact.claim.right for fact in context.facts if not fact.claim.ranges}
    for (index, relation), high in reversed(bounds.items()):
        is_index = isinstance(index, t.Symbol) and index.integer and index.name in expr.free
        if is_index and relation == "≤" and (low := bounds.get((index, "≥"))):
            yield t.Symbol(*index.fields), (context.simple(low), context.simple(high))


def is_semidefinite(claim: Claim) -> bool:
    return claim.sign == "≥" and isinstance(claim.left, t.LeastEigenvalue)


class Known:
    def __init__(self, relations: Relations, claim: Claim) -> None:
        self.relations, self.context, self.claim = relations, relations.context, claim
        self.form = self.context.simple(claim.gap)
        self.facts = [fact for fact in relations.facts if not fact.claim.ranges]
        self.forms = Forms(relations, strictly=claim.sign in ">≠")
        self.determinants = trees.in_sight(t.Determinant, claim.gap, self.form)

    def expressions(self) -> list[t.Expr]:
        """The claim and the hypotheses that are known to be defined, as written and in normal form."""
        forms = [
            (fact.claim.gap, lemmas.form(self.context, fact))
            for fact in self.facts
            if self.bears_on_claim(fact)
        ]
        hypotheses = [each for written, form in forms if form for each in (written, tree_of(form))]
        return [self.claim.gap, self.form, *hypotheses]

    def bears_on_claim(self, fact: Theorem) -> bool:
        """A long inequality, such as a bound on a cost, is dear, and says nothing of a determinant."""
        is_bare = isinstance(self.form, t.Determinant)
        return not is_bare or fact.claim.sign != "≥" or may_give_rank(fact) or fact.claim.gap.size < SHORT

    def side_condition(self, claim: Claim) -> Theorem | None:
        return self.context.guide.side_condition(self.context, claim)

    def meet_unwritten_inverses(self) -> bool:
        """Those that hypotheses promise, as U^T U = I does for a square U. Says whether there are any."""
        alphabet, count = self.relations.alphabet, len(self.relations.alphabet.letters)
        in_sight = trees.visible(*(fact.claim.gap for fact in self.facts if not is_semidefinite(fact.claim)))
        named = [Matrix.inside(each) for each in in_sight if isinstance(each, Square)]
        units = [words for words in self.relations.supposed if () in words]
        units += [words for words in alphabet.inverted.values() if len(words) == 1]
        factors = {each for words in units for word in words for each in word} - alphabet.inverted.keys()
        for matrix in named + [alphabet.letters[each] for each in sorted(factors)]:
            is_square = matrix.rows and matrix.rows == matrix.columns
            if is_square and self.context.holds(t.Determinant(*matrix.square), "≠"):
                alphabet.read(matrix.inverse)
        return len(alphabet.letters) > count

    def lemmas(self, then: Prover | None) -> Iterator[Theorem]:
        for least in trees.in_sight(t.LeastEigenvalue, self.claim.gap):
            yield from self.of_eigenvalue(least, then)
        for fact in self.relations.facts if self.determinants else ():
            with suppress(UndefinedError):
                yield from filter(None, [determinants.of_equation(self.relations, fact)])
        if self.claim.sign != "=" and not trees.in_sight(t.LeastEigenvalue, self.claim.gap):
            yield from self.of_determinants(then)
            yield from self.of_quadratic_forms(thoroughly=then is not None)

    def of_eigenvalue(self, least: t.LeastEigenvalue, then: Prover | None) -> Iterator[Theorem]:
        """Its sign, from that of the quadratic form. If that may be 0, an invertible matrix rules it out."""
        context = self.context

        def of_form(inner: Context, claim: Claim, then: Prover | None = None) -> Theorem | None:
            matrix, (name,) = Matrix.inside(least), claim.free - least.free
            v = Matrix.of(matrix.rows, None, lambda i, _: t.Symbol(name, (i,)))
            forms = Forms(Relations(inner, claim.gap), claim.sign == ">")
            found = [*filter(None, [forms.strongest(matrix, [v])]), *forms.bounds([v])]
            theorem = lemmas.by_one_of(inner, claim, found)
            hypotheses = lemmas.hypotheses(inner, claim.gap) if found and not theorem else []
            theorem = theorem or (lemmas.by_arithmetic(inner, claim, found + hypotheses) if found else None)
            return theorem or (then(inner, claim) if then else None)

        for last in [None, then] if then else [None]:
            prove = partial(of_form, then=last)
            if self.claim.sign != "≥" and (theorem := matrices.least_eigenvalue(context, least, ">", prove)):
                yield theorem
                return
            if theorem := matrices.least_eigenvalue(context, least, "≥", prove):
                yield theorem
                if self.claim.sign == "≥":
                    return
                if invertible := self.side_condition(Claim(t.Determinant(*least.fields), "≠")):
                    yield from (
                        invertible,
                        *matrices.sign_of_determinant(context, least, self.relations.prove),
                    )
                    return

    def of_determinants(self, then: Prover | None) -> Iterator[Theorem]:
        """The signs of those in the claim, and of the matrices that are known to be definite."""
        context = self.context
        for matrix in self.forms.definite:
            if self.determinants or isinstance(matrix.square[1], t.Number):
                yield from self.of_definite(matrix)
        for whole in {key(context.simple(each)): each for each in self.determinants[::-1]}.values():
            matrix = Matrix.inside(whole)
            if factors := determinants.factored(self.relations, whole):
                parts = trees.in_sight(t.Determinant, factors.claim.right)
                yield from filter(None, map(self.strongest_sign, parts))
            elif self.forms.are_equal(matrix, matrix.T) and (found := [*self.of_definite(matrix)]):
                yield from found
            elif then:
                least = t.LeastEigenvalue(*matrix.square)
                yield from self.of_eigenvalue(least, then)
                yield from matrices.sign_of_determinant(context, least, lambda *_: None)

    def strongest_sign(self, whole: t.Determinant) -> Theorem | None:
        wanted = "≠" if self.claim.sign == "≠" else ">≠≥"
        return lemmas.first_of(self.side_condition(Claim(whole, sign)) for sign in wanted)

    def of_definite(self, matrix: Matrix) -> Iterator[Theorem]:
        least = t.LeastEigenvalue(*matrix.square)
        for sign in self.forms.signs if matrix not in self.forms.definite else ">≥":
            if theorem := self.side_condition(Claim(least, sign)):
                laws = matrices.sign_of_determinant(self.context, least, lambda *_: None)
                claim = Claim(t.Determinant(*matrix.square), sign)
                yield from filter(None, [lemmas.by_arithmetic(self.context, claim, [theorem, *laws])])
                return

    def of_quadratic_forms(self, thoroughly: bool) -> Iterator[Theorem]:
        yield from sightings.signs_of_forms(self.forms, self.claim.gap, self.form)
        yield from sightings.at_units(self.forms, self.form)
        yield from squares.completed(self.forms, self.form)
        if thoroughly:
            columns = [each for each in self.relations.alphabet.letters if not each.columns][:MAX_VECTORS]
            yield from (bound for column in columns for bound in self.forms.bounds([column]))
            yield from squares.cauchy_schwarz(self.forms, self.form)
            yield from sightings.of_two_entries(self.forms, self.form)
            yield from sightings.of_eigenvectors(self.forms)
            for index, side in indices_with_sides(self.context, self.form):
                yield from filter(None, [sightings.as_diagonal_entry(self.forms, self.form, index, side)])
