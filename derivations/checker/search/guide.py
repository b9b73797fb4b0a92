"""What the kernel asks of the search while it normalises: side conditions, cuts and substitutions.

Most work goes on side conditions, such as that a divisor is not 0 or an index is in range. So the guide
remembers its answers, and tries the cheap sources first: a hypothesis as it stands, the signs of the parts,
z3 with the hypotheses that are always defined, whole matrices, and only then the other hypotheses.

Those have side conditions of their own, which may include the very one that is being proved. Such a cycle
fails, and is counted. A failure is remembered only if no cycle was met on the way, since it may not last.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from derivations.checker.kernel import integrals, rules
from derivations.checker.kernel.calculus import is_sum_of_squares
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.polynomial import Poly, tree_of, value_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, primitives, signs, sums, trees
from derivations.checker.search.labels import made_linear
from derivations.checker.search.laws.instances import at_indices, bears_on
from derivations.checker.search.matrices.certificates import Rewriting
from derivations.checker.search.matrices.proofs import by_matrices, is_about_whole_matrices, is_aside
from derivations.checker.search.samples import SamplePoints
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law

MAX_NESTED = 2  # side conditions inside one another that may use hypotheses which have some
KINKS = (t.Indicator, t.Max, t.Abs)
SHORT = 12  # nodes in a plain bound, such as 0 < p_i


class Guide:
    """Proves side conditions cheaply, and remembers them. `solved` holds equations to substitute."""

    def __init__(
        self, points: SamplePoints, cuts: Sequence[t.Expr] = (), solved: Sequence[Theorem] = ()
    ) -> None:
        self.points, self.cuts, self.solved = points, cuts, solved
        self.known: dict[tuple[Context, Claim], Theorem | None] = {}
        self.proved: dict[Context, dict[tuple[str, str], tuple[t.Expr, Theorem]]] = {}  # by key and sign
        self.busy: set[tuple[Context, Claim]] = set()
        self.of_matrices: dict[tuple[Context, tuple[str, str]], Theorem | None] = {}
        self.not_of_matrices: set[tuple[Context, tuple[str, str]]] = set()
        self.cycles = 0
        self.nested = 0
        self.is_in_exponentials = False

    def side_condition(self, context: Context, claim: Claim) -> Theorem | None:
        """A hypothesis may need the very condition that is being proved. It is then passed over."""
        question = context, claim
        if question in self.known:
            return self.known[question]
        if question in self.busy:
            self.cycles += 1
            return None
        self.busy.add(question)
        cycles, theorem = self.cycles, None
        try:
            with suppress(UndefinedError):
                theorem = self.decide(context, claim)
        finally:
            self.busy.remove(question)
        if theorem or cycles == self.cycles or not self.busy:
            self.known[question] = theorem
        return theorem

    def decide(self, context: Context, claim: Claim) -> Theorem | None:
        if claim.ranges:
            return rules.for_all(context, claim, self.side_condition)
        if assumed := next((fact for fact in reversed(context.facts) if fact.claim == claim), None):
            return assumed
        poly = context.normal(claim.gap)
        if value_of(poly) is not None:
            return rules.algebra(context, claim)
        if context.variable and context.variable.name not in claim.free:
            outer = context.lineage[-2]
            if (theorem := self.side_condition(outer, claim)) or not trees.is_about_indices(claim.gap):
                return theorem
        expr = tree_of(poly)
        theorem = self.recall(context, claim, expr) or self.derive(context, claim, expr)
        if theorem:
            self.proved.setdefault(context, {})[key(expr), claim.sign] = expr, theorem
        return theorem

    def recall(self, context: Context, claim: Claim, expr: t.Expr) -> Theorem | None:
        """What was proved of a form as written may be hard to prove again once it is multiplied out."""
        text = key(expr)
        for proved in filter(None, (guide_of(outer).proved.get(outer) for outer in context.lineage)):
            for sign in (claim.sign, ">"):
                _, earlier = proved.get((text, sign), (None, None))
                if earlier and earlier.claim == claim:
                    return earlier
                settle = lemmas.by_arithmetic if sign == "≠" else rules.algebra
                if earlier and (theorem := settle(context, claim, [earlier])):
                    return theorem
        return None

    def derive(self, context: Context, claim: Claim, expr: t.Expr) -> Theorem | None:
        if theorem := lemmas.by_one_of(context, claim, plain_bounds(context, expr)):
            return theorem
        if not is_evident(claim) and self.points.is_false(context, claim):
            return None
        if theorem := self.from_parts(context, claim, expr):
            return theorem
        if theorem := self.from_hypotheses(context, claim, expr, plain_only=True):
            return theorem
        if theorem := self.from_a_smaller_mean(context, claim) or self.from_matrices(context, claim, expr):
            return theorem
        is_lawful = not trees.is_about_indices(expr) and any(helps(law, expr) for law in context.laws)
        facts = (fact.claim for fact in lemmas.relevant(context.facts, expr))
        has_partial = any(trees.has_conditions(fact) and may_bear_on(context, expr, fact) for fact in facts)
        if not is_lawful and not has_partial:
            return None
        if self.nested >= MAX_NESTED:
            self.cycles += 1
            return None
        self.nested += 1
        try:
            bounds = at_indices(context, [expr], bounds_a_function) if is_lawful else []
            theorem = lemmas.by_one_of(context, claim, bounds)
            return theorem or self.from_hypotheses(context, claim, expr, plain_only=False)
        finally:
            self.nested -= 1

    def from_parts(self, context: Context, claim: Claim, expr: t.Expr) -> Theorem | None:
        """The sign of an expression from the signs of its parts, as it was written or in normal form."""
        if claim.right == t.ZERO and claim.relation == claim.sign:
            if isinstance(claim.left, t.Sum | t.Expectation):
                theorem = rules.termwise(context, claim.left, claim.sign, self.side_condition)
            elif isinstance(claim.left, t.Integral):
                positive = integrals.pointwise(
                    context, claim.left, claim.sign.replace("≠", ">"), self.side_condition
                )
                theorem = positive and rules.algebra(context, claim, [positive])
            else:
                theorem = rules.by_form(context, claim.left, claim.sign, self.side_condition)
            if theorem:
                return theorem
        sign = ">" if claim.sign == "≠" else claim.sign
        if isinstance(expr, t.Add | t.Mul) and not trees.is_about_indices(expr):
            theorem = rules.by_form(context, expr, sign, self.side_condition)
            return theorem and rules.algebra(context, claim, [theorem])
        return None

    def from_a_smaller_mean(self, context: Context, claim: Claim) -> Theorem | None:
        """Pr(A) is positive if Pr(A and B) is."""
        if not isinstance(claim.left, t.Expectation) or claim.right != t.ZERO or claim.relation not in ">≠":
            return None
        for fact in context.facts:
            if isinstance(fact.claim.left, t.Expectation) and fact.claim[1:] == (">", t.ZERO, ()):
                outcome = trees.new_index()
                excess = sums.total(
                    *t.OUTCOMES, outcome, claim.left.term(outcome) - fact.claim.left.term(outcome)
                )
                if bound := rules.termwise(context, excess, "≥", self.side_condition):
                    return rules.algebra(context, claim, [fact, bound])
        return None

    def from_matrices(self, context: Context, claim: Claim, expr: t.Expr) -> Theorem | None:
        """That search is dear, and it writes one matrix in many ways. So it is remembered by normal form."""
        if not is_about_whole_matrices(context, claim, expr):
            return None
        if is_aside(context, claim):
            return self.side_condition(context.lineage[-2], claim)
        question = key(expr), claim.sign
        for outer in context.lineage:
            if (outer, question) in self.of_matrices:
                earlier = self.of_matrices[outer, question]
                self.cycles += not earlier
                return earlier and lemmas.by_arithmetic(context, claim, [earlier])
        if (context, question) in self.not_of_matrices:
            return None
        self.of_matrices[context, question], cycles = None, self.cycles  # None while it is sought
        try:
            theorem = by_matrices(context, claim)
        finally:
            del self.of_matrices[context, question]
        if theorem:
            self.of_matrices[context, question] = theorem
        elif cycles == self.cycles:
            self.not_of_matrices.add((context, question))
        return theorem

    def from_hypotheses(
        self, context: Context, claim: Claim, expr: t.Expr, plain_only: bool
    ) -> Theorem | None:
        def is_wanted(fact: Claim) -> bool:
            return not (plain_only and trees.has_conditions(fact)) and may_bear_on(context, expr, fact)

        known = lemmas.hypotheses(context, expr, is_wanted) + self.remembered(context, expr)
        known += at_indices(context, [expr], helps) if not plain_only else []
        known += signs.of_maxima(context, [expr], trees.subscripts(expr))
        sight = [claim.gap, expr, *lemmas.gaps(context, known)]
        limits = [fact for fact in context.facts if is_limit(fact.claim)]
        known += lemmas.relevant(limits, t.Add(tuple(trees.sizes(*sight))))
        if not known and isinstance(expr, t.Symbol):
            return None
        if claim.sign in ">≠" and may_vanish(context.normal(expr), sight[2:]) and self.points.points(context):
            return None
        if theorem := lemmas.by_arithmetic(context, claim, known):
            return theorem
        more = signs.of_totals(context, sight[:2], self.side_condition)
        # These lemmas have side conditions of their own, which must not ask for more of them.
        if not self.is_in_exponentials:
            self.is_in_exponentials = True
            try:
                more += signs.of_exponentials(context, sight, cite=False)
            finally:
                self.is_in_exponentials = False
        return lemmas.by_arithmetic(context, claim, known + more) if more else None

    def remembered(self, context: Context, expr: t.Expr) -> list[Theorem]:
        """Earlier side conditions about the same sums, such as that a squared norm is not negative."""
        sums = {each for each in trees.visible(expr) if isinstance(each, t.Sum)}
        earlier = (pair for outer in context.lineage if sums for pair in self.proved.get(outer, {}).values())
        return [theorem for form, theorem in earlier if not sums.isdisjoint(trees.visible(form))]

    def settled_in(self, context: Context, facts: Sequence[Theorem]) -> list[Theorem]:
        """The side conditions that may have settled a kink in these hypotheses.

        From sign(b) = 1 follows b > 0, and the normal form of that very hypothesis is then just 1 = 1.
        """
        kinked = [fact.claim for fact in facts if trees.has(fact.claim.gap, *KINKS)]
        earlier = (each for outer in context.lineage for _, each in self.proved.get(outer, {}).values())
        return [each for each in earlier if any(each.claim.free <= fact.free for fact in kinked)]

    def rewrite(self, context: Context, expr: t.Expr) -> Theorem | None:
        """The solved equation whose left side is the atom, or else the linear form of a mean."""
        for fact in self.solved:
            for indices in placings(fact.claim, expr):
                theorem: Theorem | None = fact
                for index in indices:
                    theorem = theorem and rules.instance(context, theorem, index)
                if theorem:
                    return theorem
        if isinstance(expr, t.Integral):
            return primitives.evaluated(context, expr)
        return self.linear_mean(context, expr) if isinstance(expr, t.Expectation | t.Conditional) else None

    def linear_mean(self, context: Context, mean: t.Expectation | t.Conditional) -> Theorem | None:
        with suppress(UndefinedError):
            return made_linear(context, mean, self.substituting)
        return None

    def substituting(self, solved: Sequence[Theorem]) -> "Guide":
        return PlainGuide(self.points, solved=solved)


class PlainGuide(Guide):
    """It takes each mean as it stands, so that a mean can be proved equal to its linear form."""

    def linear_mean(self, context: Context, mean: t.Expectation | t.Conditional) -> None:
        return None


def plain_bounds(context: Context, expr: t.Expr) -> Iterator[Theorem]:
    """The inequalities that are about nothing but the expression's names. A short one may have ranges."""
    for fact in context.facts:
        claim = fact.claim
        if claim.sign not in ">≥":
            continue
        if claim.ranges:
            is_plain = (
                claim.gap.size <= SHORT and expr.size <= SHORT and trees.value_names(claim) <= expr.free
            )
        else:
            is_plain = claim.free <= expr.free and not trees.has_conditions(claim)
        instances = lemmas.instances(context, fact, trees.subscripts(expr)) if is_plain else ()
        yield from (each for each in instances if lemmas.form(context, each))


def is_evident(claim: Claim) -> bool:
    """Whether it gives the sign of an exponential or a sum of squares, at which no point need be tried."""
    is_square = claim.relation == "≥" and is_sum_of_squares(claim.left)
    return claim.right == t.ZERO and (
        is_square or (claim.relation in ">≥≠" and isinstance(claim.left, t.Exp))
    )


def may_vanish(poly: Poly, known: Sequence[t.Expr]) -> bool:
    """Whether it is a polynomial with no constant term, in entries of which nothing is known.

    Were they all 0, so would it be, but a sample point seldom shows that.
    """
    powers = [(base.tree, power) for monomial in poly for base, power in monomial]
    is_plain = all(isinstance(each, t.Symbol) and not each.integer and power > 0 for each, power in powers)
    return is_plain and () not in poly and {each for each, _ in powers}.isdisjoint(trees.visible(*known))


def may_bear_on(context: Context, expr: t.Expr, fact: Claim) -> bool:
    """A hypothesis about means says nothing of one outcome. It only brings side conditions."""
    if not trees.has(fact.gap, t.Expectation) or trees.has(expr, t.Expectation):
        return True
    limits = (each.claim for each in context.facts if each.claim.right == t.OUTCOMES[1])
    outcomes = expr.free.intersection(name for each in limits for name in each.left.free)
    return not outcomes or bool(outcomes & fact.free) or any(each[1:] == t.OUTCOMES for each in fact.ranges)


def placings(solved: Claim, expr: t.Expr) -> Iterator[tuple[t.Expr, ...]]:
    """The values of its indices at which the left side of the equation is the expression."""
    left, names = solved.left, [each.name for each in solved.ranges]
    if type(left) is not type(expr) or not left.free.difference(names) <= expr.free:
        return
    own = expr.indices if isinstance(expr, t.Symbol) else [*trees.subscripts(expr), *trees.sizes(expr)]
    for indices in product(trees.unique(own), repeat=len(names)):
        if key(t.substitute(left, dict(zip(names, indices, strict=True)))) == key(expr):
            yield indices


def helps(law: Law, expr: t.Expr) -> bool:
    """Whether a law may settle a side condition: it is about a function, or it keeps something from 0."""
    return (trees.has(law.claim.gap, t.Applied) or law.claim.sign in ">≠") and bears_on(law, expr)


def bounds_a_function(law: Law, expr: t.Expr) -> bool:
    """Whether it is such as that a density in sight is positive."""
    left, _, right, _ = law.claim
    return (
        law.claim.sign in ">≥" and isinstance(left, t.Applied) and not right.free and left.name in expr.free
    )


def guide_of(context: Context) -> Guide:
    if isinstance(context.guide, Rewriting):
        return guide_of(context.guide.outside)
    assert isinstance(context.guide, Guide)
    return context.guide


def is_false(context: Context, claim: Claim) -> bool:
    return guide_of(context).points.is_false(context, claim)


def is_limit(claim: Claim) -> bool:
    """Whether it is a plain limit on an index or a size."""
    is_plain = isinstance(claim.left, t.Symbol) and claim.sign != "≠" and not claim.ranges
    return is_plain and trees.is_about_indices(claim.gap)
