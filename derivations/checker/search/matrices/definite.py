"""The sign of a quadratic form v^T A v, from how A is written.

A sum has the sign of its terms. In B^T M B the outer factors join the vector, which leaves M. In the end what
is left is the identity, a diagonal matrix, an inverse, a projection, or a matrix known to be definite.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import permutations
from operator import add

from derivations.checker.kernel import matrices, rules
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.polynomial import Poly, scale, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.matrices import determinants
from derivations.checker.search.matrices.chains import Matrix, Side, chain_of, product, summed_over
from derivations.checker.search.matrices.relations import Relations
from derivations.checker.search.matrices.words import IDENTITY, Alphabet, Word, Words, negated
from derivations.checker.search.trees import new_index
from derivations.notation import tree as t
from derivations.notation.claims import Claim

Vector = Sequence[Matrix]  # a product that ends in a column


def quadratic(middle: Matrix, vector: Vector) -> t.Expr:
    v = product(vector)
    return (v.T @ (middle @ v))()


def as_lambda(vector: Vector) -> t.Lambda:
    entry = product(vector).entry
    return t.Lambda(entry.names[:1], entry(t.Symbol(entry.names[0], (), True), t.ONE))


def may_give_rank(fact: Theorem) -> bool:
    """Whether it is about a determinant or an eigenvalue, or says that some matrix is the identity."""
    is_unit = any(isinstance(side, t.Delta) for side in (fact.claim.left, fact.claim.right))
    return is_unit or any(
        isinstance(each, t.Determinant | t.LeastEigenvalue) for each in trees.visible(fact.claim.gap)
    )


def one_of(theorems: Sequence[Theorem], _: Context, claim: Claim) -> Theorem | None:
    return next((each for each in theorems if each.claim == claim), None)


def regrouped(alphabet: Alphabet, words: Words, side: Side) -> Matrix:
    """The sum, with B^T M B + B^T N B as B^T (M + N) B, and with its diagonal terms as one."""
    letters, inside, plain = alphabet.letters, dict[int, Words](), Words()
    if all(letters[each].is_diagonal for word in words for each in word):
        weights = [(tree_of(c), alphabet.product(word, side).entry) for word, c in words.items()]
        whole = Matrix.of(side, side, lambda i, j: t.Add(tuple(c * entry(i, i) for c, entry in weights)))
        return replace(whole, is_diagonal=side is not None)
    for word, coefficient in words.items():
        if len(word) > 1 and word[0] == alphabet.transposes[word[-1]]:
            inside.setdefault(word[-1], {})[word[1:-1]] = coefficient
        else:
            plain[word] = coefficient
    ends = [(letters[last], regrouped(alphabet, inner, letters[last].rows)) for last, inner in inside.items()]
    terms = [end.T @ inner @ end for end, inner in ends] + [alphabet.matrix(plain, side, side)] * bool(plain)
    return reduce(add, terms)


class Forms:
    """Proves the signs of quadratic forms in one context. It tries for positive only if `strictly`."""

    def __init__(self, relations: Relations, strictly: bool) -> None:
        self.relations, self.strictly = relations, strictly
        self.signs = ">≥" if strictly else "≥"
        self.context, self.alphabet = relations.context, relations.alphabet
        plain = (fact for fact in relations.facts if not fact.claim.ranges)
        about = (fact for fact in plain if trees.has(fact.claim.gap, t.LeastEigenvalue))
        readable = (fact.claim.gap for fact in about if lemmas.form(self.context, fact))
        self.definite = [*map(Matrix.inside, trees.in_sight(t.LeastEigenvalue, *readable))]
        self.unused = [each for each in self.definite if each.terms[1:]]  # such as the A - B of A ⪰ B
        self.regrouped: set[tuple[Side, frozenset[Word]]] = set()  # so as not to go round in circles

    def strongest(self, middle: Matrix, vector: Vector) -> Theorem | None:
        """That the form is positive, or failing that not negative."""
        self.context.budget.spend(20)
        as_written = self.of_known, self.of_sum, self.of_product, self.of_mean
        for way in (*as_written, self.of_inverses, self.of_words, self.of_projection, self.of_a_greater):
            with suppress(UndefinedError):
                if theorem := way(middle, vector):
                    return theorem
        return None

    def of_known(self, middle: Matrix, vector: Vector) -> Theorem | None:
        for matrix in self.definite:
            if self.are_equal(middle, matrix) and (theorem := self.by_rayleigh(matrix, vector)):
                return self.restated(quadratic(middle, vector), theorem)
        return None

    def by_rayleigh(self, matrix: Matrix, vector: Vector) -> Theorem | None:
        least = t.LeastEigenvalue(*matrix.square)
        bound = matrices.rayleigh(self.context, least, as_lambda(vector))
        lower = self.multiplied([least], self.length(vector))
        return lower and rules.algebra(
            self.context, Claim(bound.claim.left, lower.claim.sign), [bound, lower]
        )

    def of_sum(self, middle: Matrix, vector: Vector) -> Theorem | None:
        if len(terms := middle.terms) < 2:
            return None
        found, weak = [], Forms(self.relations, strictly=False) if self.strictly else self
        for term in (terms := sorted(terms, key=lambda each: each.entry.size)):
            if not (theorem := weak.strongest(term, vector)):
                return None
            found.append(theorem)
        for at, term in enumerate(terms if self.strictly else ()):
            found[at] = self.strongest(term, vector) or found[at]
            if found[at].claim.sign == ">":
                break
        sign = ">" if any(each.claim.sign == ">" for each in found) else "≥"
        return rules.algebra(self.context, Claim(quadratic(middle, vector), sign), found)

    def of_product(self, middle: Matrix, vector: Vector) -> Theorem | None:
        if not (chain := chain_of(middle)):
            return None
        factors = chain.factors
        if not factors:
            theorem = self.length(vector)
        elif len(factors) > 1:
            inner = product(factors[1:-1]) if factors[1:-1] else Matrix.identity(factors[-1].rows)
            mirrored = self.are_equal(factors[0], factors[-1].T)
            theorem = self.strongest(inner, [factors[-1], *vector]) if mirrored else None
        elif factors[0].is_diagonal:
            theorem = self.of_diagonal(factors[0], vector)
        elif inside := factors[0].inverted:  # v^T A⁻¹ v is w^T A w, for w = A⁻¹ v
            theorem = self.by_rayleigh(inside, [factors[0], *vector])
        else:
            is_simpler = chain.scalars or len(factors[0].terms) > len(middle.terms)
            theorem = self.strongest(factors[0], vector) if is_simpler else None
        theorem = self.multiplied(chain.scalars, theorem)
        return theorem and self.restated(quadratic(middle, vector), theorem)

    def of_diagonal(self, middle: Matrix, vector: Vector) -> Theorem | None:
        v = product(vector)
        whole = summed_over(middle.rows, lambda i: middle.entry(i, i) * v(i) ** 2)
        assert isinstance(whole, t.Sum)
        weak = rules.termwise(self.context, whole, "≥", self.context.guide.side_condition)
        return weak and (self.by_rayleigh(middle, vector) if self.is_definite(middle) else weak)

    def is_definite(self, matrix: Matrix) -> bool:
        return self.strictly and self.context.holds(t.LeastEigenvalue(*matrix.square), ">")

    def of_mean(self, middle: Matrix, vector: Vector) -> Theorem | None:
        """Of an expectation, or of a sum over a family, term by term."""
        whole, names = middle.entry.body, middle.entry.names
        if not isinstance(whole, t.Sum | t.Expectation) or not whole.high.free.isdisjoint(names):
            return None

        def term(index: t.Expr) -> Matrix:
            return replace(middle, entry=t.Lambda(names, whole.term(index)))

        def each_term(inner: Context, claim: Claim) -> Theorem | None:
            forms = Forms(Relations(inner, claim.gap), claim.sign == ">")
            theorem = forms.strongest(term(inner.variable or t.ONE), vector)
            return theorem and rules.algebra(inner, claim, [theorem])

        index = new_index()
        swapped = replace(whole, term=t.Lambda((index.name,), quadratic(term(index), vector)))
        attempts = (rules.termwise(self.context, swapped, sign, each_term) for sign in self.signs)
        theorem = lemmas.first_of(attempts)
        return theorem and self.restated(quadratic(middle, vector), theorem)

    def of_inverses(self, middle: Matrix, vector: Vector) -> Theorem | None:
        """Inverting reverses the order: if B is A + D, then A⁻¹ - B⁻¹ is B⁻¹ (D + D A⁻¹ D) B⁻¹."""
        alphabet, words = self.alphabet, self.alphabet.read(middle)
        if len(words) != 2 or max(map(len, words)) > 1 or alphabet.inverted.keys().isdisjoint(sum(words, ())):
            return None
        for (first, c), (second, opposite) in permutations(words.items()):
            larger, smaller = {first: c}, {second: scale(opposite, -1)}
            a, b = self.undone(first, c), self.undone(second, smaller[second])
            if not a or not b or not self.context.holds(tree_of(c), ">"):
                continue
            d, a_inverse, b_inverse = (
                alphabet.matrix(each, middle.rows, middle.rows)
                for each in (alphabet.sum(b, negated(a)), larger, smaller)
            )
            linear = self.strongest(d, [b_inverse, *vector])
            square = linear and self.strongest(a_inverse, [d, b_inverse, *vector])
            if linear and square:
                both = Claim(linear.claim.left + square.claim.left, linear.claim.sign)
                theorem = rules.algebra(self.context, both, [linear, square])
                return theorem and self.restated(quadratic(middle, vector), theorem)
        return None

    def undone(self, word: Word, coefficient: Poly) -> Words | None:
        """The inverse of a multiple of one letter, or of the identity."""
        alphabet = self.alphabet
        letter = alphabet.letters[word[0]] if word else None
        inverse = alphabet.read(letter.inverted or letter.inverse) if letter else IDENTITY
        over = alphabet.reciprocal(coefficient)
        return alphabet.times({(): over}, inverse) if over else None

    def of_projection(self, middle: Matrix, vector: Vector) -> Theorem | None:
        alphabet, words = self.alphabet, self.alphabet.read(middle)
        gap = alphabet.sum(alphabet.times(alphabet.transposed(words), words), negated(words))
        if self.relations.steps_to_zero(gap) is None:
            return None
        theorem = self.squares(product([middle, *vector]))
        return theorem and self.restated(quadratic(middle, vector), theorem)

    def of_a_greater(self, middle: Matrix, vector: Vector) -> Theorem | None:
        """If A ⪰ B is known, the form of A is at least that of B."""
        alphabet, side = self.alphabet, self.alphabet.side(middle.rows)
        for gap in [each for each in self.unused if alphabet.side(each.rows) == side]:
            words = alphabet.read(middle)
            rest = alphabet.sum(words, negated(alphabet.read(gap)))
            if not rest or words.keys() <= rest.keys():
                continue
            self.unused.remove(gap)
            try:
                lower = self.strongest(alphabet.matrix(rest, side, side), vector)
            finally:
                self.unused.append(gap)
            if lower and (excess := self.by_rayleigh(gap, vector)):
                sign = ">" if ">" in (lower.claim.sign, excess.claim.sign) else "≥"
                both = rules.algebra(
                    self.context, Claim(lower.claim.left + excess.claim.left, sign), [lower, excess]
                )
                return both and self.restated(quadratic(middle, vector), both)
        return None

    def of_words(self, middle: Matrix, vector: Vector) -> Theorem | None:
        """Of a matrix that shows nothing as it is written, such as a Hessian, by its normal form."""
        alphabet, side = self.alphabet, self.alphabet.side(middle.rows)
        words = self.relations.simplify(alphabet.read(middle))[0]
        if not side or (shape := (side, frozenset(words))) in self.regrouped:
            return None
        self.regrouped.add(shape)
        try:
            theorem = self.strongest(regrouped(alphabet, words, side), vector)
        finally:
            self.regrouped.remove(shape)
        return theorem and self.restated(quadratic(middle, vector), theorem)

    def squares(self, v: Matrix) -> Theorem | None:
        whole, prove = summed_over(v.rows, lambda i: v(i) ** 2), self.context.guide.side_condition
        if isinstance(whole, t.Sum):
            return rules.termwise(self.context, whole, "≥", prove)
        return rules.by_form(self.context, whole, "≥", prove)

    def length(self, vector: Vector) -> Theorem | None:
        """That v^T v is positive, or failing that not negative. B v is not 0 if B^T B is definite."""
        weak = self.squares(product(vector))
        if not weak or not self.strictly:
            return weak
        if len(vector) == 1 or not vector[0].rows:
            facts = lemmas.hypotheses(self.context, self.context.simple(weak.claim.left))
            return lemmas.by_arithmetic(self.context, Claim(weak.claim.left, ">"), [weak, *facts]) or weak
        first, rest = vector[0], self.length(vector[1:])
        if not rest or rest.claim.sign != ">" or not (least := self.of_gram(first)):
            return weak
        bound = matrices.rayleigh(
            self.context, t.LeastEigenvalue(*least.claim.left.fields), as_lambda(vector[1:])
        )
        lower = rules.by_form(
            self.context, least.claim.left * rest.claim.left, ">", partial(one_of, [least, rest])
        )
        return (lower and rules.algebra(self.context, Claim(weak.claim.left, ">"), [bound, lower])) or weak

    def of_gram(self, matrix: Matrix) -> Theorem | None:
        """That B^T B is definite. For a square B, it is enough that B is invertible."""
        context, gram, prove = self.context, matrix.T @ matrix, self.context.guide.side_condition
        least = t.LeastEigenvalue(*gram.square)
        if self.alphabet.side(matrix.rows) != self.alphabet.side(matrix.columns):
            said = frozenset().union(
                *(fact.claim.free for fact in self.relations.facts if may_give_rank(fact))
            )
            return prove(context, Claim(least, ">")) if matrix.entry.free <= said else None
        whole = t.Determinant(*matrix.square)
        invertible = determinants.of_inverse(self.relations, whole) or prove(context, Claim(whole, "≠"))
        if not invertible:
            return None
        square = determinants.split(self.relations, t.Determinant(*gram.square), matrix.T, matrix)
        laws = matrices.sign_of_determinant(context, least, self.relations.prove)
        known = [invertible, square, prove(context, Claim(least, "≥")), *laws]
        return lemmas.by_arithmetic(context, Claim(least, ">"), filter(None, known))

    def multiplied(self, scalars: Sequence[t.Expr], theorem: Theorem | None) -> Theorem | None:
        """The sign of a multiple of what the theorem gives the sign of."""
        if not theorem or not scalars:
            return theorem
        context, factor = self.context, scalars[0] if len(scalars) == 1 else t.Mul(tuple(scalars))

        def prove(_: Context, claim: Claim) -> Theorem | None:
            if claim.left == theorem.claim.left:
                return rules.algebra(context, claim, [theorem])
            return context.guide.side_condition(context, claim)

        attempts = (rules.by_form(context, factor * theorem.claim.left, sign, prove) for sign in self.signs)
        return lemmas.first_of(attempts)

    def restated(self, form: t.Expr, theorem: Theorem) -> Theorem | None:
        """The sign of a form that equals the theorem's."""
        equation = self.relations.prove(self.context, Claim(form, "=", theorem.claim.left))
        return equation and rules.algebra(self.context, Claim(form, theorem.claim.sign), [equation, theorem])

    def are_equal(self, left: Matrix, right: Matrix) -> bool:
        alphabet = self.alphabet
        if any(
            alphabet.side(a) != alphabet.side(b)
            for a, b in ((left.rows, right.rows), (left.columns, right.columns))
        ):
            return False
        difference = alphabet.sum(alphabet.read(left), negated(alphabet.read(right)))
        return self.relations.steps_to_zero(difference) is not None

    def bounds(self, vector: Vector) -> Iterator[Theorem]:
        """What each hypothesis of definiteness says of the vector."""
        for matrix in self.definite:
            if self.alphabet.side(matrix.rows) == self.alphabet.side(vector[0].rows):
                yield from filter(None, [self.by_rayleigh(matrix, vector)])
