"""Standard lemmas about the sums in sight. Each is proved afresh, and then handed to z3 with the rest."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import lemmas, trees
from derivations.checker.search.direct import directly, surroundings
from derivations.checker.search.guide import is_false
from derivations.checker.search.matrices.chains import chain_of, number, summed_over
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range

MAX_SUMS = 6
N = trees.new_index()
POWER_SUMS: dict[t.Expr, Callable[[t.Expr], t.Expr]] = {  # for each term, its sum from 1 to n
    N: lambda n: n * (n + 1) / 2,
    N**2: lambda n: n * (n + 1) * (n * 2 + 1) / 6,
    N**3: lambda n: (n * (n + 1) / 2) ** 2,
}


def by_standard_lemmas(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    if claim.sign == "=" or is_false(context, claim):
        return None
    expr = context.simple(claim.gap)
    totals = sums_in_sight(context, expr)
    wanted = [*geometric(context, totals), *cauchy_schwarz(context, totals)]
    found = [*filter(None, (directly(context, each) or then(context, each) for each in wanted))]
    if not found:
        return None
    sight = expr + t.Add(tuple(context.simple(each.claim.gap) * 0 for each in found))
    return lemmas.by_arithmetic(context, claim, found + surroundings(context, claim, sight, cite=False))


def sums_in_sight(context: Context, expr: t.Expr) -> list[t.Sum]:
    forms = lemmas.gaps(context, lemmas.hypotheses(context, expr))
    return trees.in_sight(t.Sum, expr, *forms)[:MAX_SUMS]


def geometric(context: Context, totals: list[t.Sum]) -> Iterator[Claim]:
    """A sum of powers of one ratio has a closed form."""
    for whole in totals:
        inner, index = context.bind(whole.low, whole.high)
        body = whole.term(index)
        guesses = [body.base] if isinstance(body, t.Power) else []
        with suppress(UndefinedError):
            guesses.append(inner.simple(whole.term(index + 1) / body))
        for ratio in guesses:
            if index.name not in ratio.free and not inner.normal(whole.term(index + 1) - ratio * body):
                yield Claim(whole * (t.ONE - ratio), "=", whole.term(whole.low) - whole.term(whole.high + 1))


def with_sums_of_powers(context: Context, claim: Claim, prove: Prover) -> Theorem | None:
    """The sums of the first whole numbers, their squares and their cubes have closed forms, to `prove`."""
    wanted = []
    for whole in trees.in_sight(t.Sum, context.simple(claim.gap)):
        if up_to := POWER_SUMS.get(whole.term(N)):
            wanted.append(Claim(whole, "=", up_to(whole.high) - up_to(whole.low - 1)))
    found = [*filter(None, (prove(context, each) for each in wanted))]
    return lemmas.supposing(context, claim, found, directly) if found else None


def cauchy_schwarz(context: Context, totals: list[t.Sum]) -> Iterator[Claim]:
    """(Σ c)² is at most Σ a Σ b wherever c² = a b. One of the sums may be of ones."""
    for middle in totals:
        low, high = middle.low, middle.high
        inner, index = context.bind(low, high)
        ones = t.Sum(low, high, t.Lambda(middle.term.names, t.ONE))
        others = [each for each in totals if each != middle and (each.low, each.high) == (low, high)]
        for first, second in combinations([*others, ones], 2):
            if not inner.normal(first.term(index) * second.term(index) - middle.term(index) ** 2):
                yield Claim(middle**2, "≤", first * second)


def by_vanishing(context: Context, claim: Claim) -> Theorem | None:
    """A sum of terms that are not negative is positive, if the hypotheses rule out that all are 0."""
    whole = context.simple(claim.gap)
    if claim.sign in ">≠" and isinstance(whole, t.Root) and isinstance(whole.body, t.Sum):  # a norm
        square = by_vanishing(context, Claim(whole.body, ">"))
        return square and rules.arithmetic(context, claim, [square])
    if claim.sign not in ">≠" or not isinstance(whole, t.Sum) or is_false(context, claim):
        return None
    each = Range(t.fresh(""), whole.low, whole.high)

    def term_is_zero(inner: Context, term: Claim) -> Theorem | None:
        index = inner.variable or t.ZERO
        bound = rules.one_term(inner, whole, index, directly)
        return bound and lemmas.by_arithmetic(
            inner, term, [bound, *surroundings(inner, term, whole + term.gap, cite=False)]
        )

    def from_zeros(case: Context, _: Claim) -> Theorem | None:
        zeros = (rules.termwise(case, total, "=", directly) for total in sums_in_sight(case, whole))
        return lemmas.by_arithmetic(case, claim, [*filter(None, zeros), *lemmas.hypotheses(case, whole)])

    def in_case(case: Context, _: Claim) -> Theorem | None:
        if theorem := rules.algebra(case, claim, case.facts[-1:]):
            return theorem
        zeros = rules.for_all(case, Claim(whole.term(each.index), "=", t.ZERO, (each,)), term_is_zero)
        return zeros and rules.with_lemma(case, claim, zeros, from_zeros)

    return rules.cases(context, claim, Claim(whole, ">"), in_case)


def by_contradiction(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Were the claim false, so would be a hypothesis that something is not 0, such as an eigenvector."""

    def in_case(case: Context, _: Claim) -> Theorem | None:
        if case.facts[-1].claim == claim:
            return case.facts[-1]
        for fact in lemmas.relevant(context.facts, claim.gap):
            is_length = (
                fact.claim.sign in ">≠" and not fact.claim.ranges and isinstance(fact.claim.left, t.Sum)
            )
            if is_length and (zero := then(case, fact.claim._replace(relation="="))):
                return lemmas.by_arithmetic(case, claim, [fact, zero])
        return None

    return rules.cases(context, claim, claim, in_case)


def through_a_hypothesis(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """To show a ≤ c where b ≤ c is known, it is enough to show a ≤ b."""
    if claim.sign not in ">≥":
        return None
    small, large = in_order(claim)
    for fact in (each for each in context.facts if each.claim.sign in ">≥" and not each.claim.ranges):
        below, above = in_order(fact.claim)
        if (small == below and small.free) or (large == above and large.free):
            rest = Claim(above, "≤", large) if small == below else Claim(small, "≤", below)
            lemma = None if is_false(context, rest) else then(context, rest)
            if lemma and (theorem := rules.algebra(context, claim, [fact, lemma])):
                return theorem
    return None


def by_solving(context: Context, claim: Claim) -> Theorem | None:
    """An equation that is linear in a name is a multiple of any other way to solve for that name."""
    gap = context.simple(claim.gap)
    names = [each for each in trees.free_entries(gap) if not each.indices and not each.integer]
    facts = [fact for fact in context.facts if fact.claim.sign == "=" and not fact.claim.ranges]
    for fact, own in zip(facts, lemmas.gaps(context, facts), strict=True) if claim.sign == "=" else ():
        for name in (each for each in names if each.name in own.free and each in (claim.left, claim.right)):
            with suppress(UndefinedError):
                factor = slope_in(context, gap, name) / slope_in(context, own, name)
                if theorem := rules.algebra(context, claim, [rules.multiple(context, fact, factor)]):
                    return theorem
    return None


def slope_in(context: Context, expr: t.Expr, name: t.Symbol) -> t.Expr:
    return context.simple(t.substitute(expr, {name.name: t.ONE}) - t.substitute(expr, {name.name: t.ZERO}))


def in_order(inequality: Claim) -> tuple[t.Expr, t.Expr]:
    """The smaller side, and the larger."""
    left, relation, right, _ = inequality
    return (left, right) if relation in "<≤" else (right, left)


def at_the_start(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """With hypotheses at their first index, when no other is in sight. So |r_t| ≤ R shows that R ≥ 0."""
    expr = context.simple(claim.gap)
    if claim.sign == "=" or trees.subscripts(expr):
        return None
    numbers = {each.name for each in trees.free_entries(expr) if not each.integer}
    facts = (fact for fact in context.facts if len(fact.claim.ranges) == 1 and fact.claim.free & numbers)
    found = [*filter(None, (rules.instance(context, fact, fact.claim.ranges[0].low) for fact in facts))]
    return lemmas.supposing(context, claim, found, then) if found else None


def with_positive_divisors(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Knowing that each sum below the line is positive, as g^T A g is for a definite A.

    Failing that, the claim is multiplied by those sums, so that its terms can be compared one by one.
    """
    below = (base.tree for monomial in context.normal(claim.gap) for base, power in monomial if power < 0)
    wanted = [Claim(each, ">") for each in trees.unique(below) if isinstance(each, t.Sum)]
    found = [*filter(None, (context.guide.side_condition(context, each) for each in wanted))]
    if not found:
        return None
    if (theorem := lemmas.supposing(context, claim, found, then)) or claim.sign not in ">≥":
        return theorem
    divisor = t.Mul(tuple(each.claim.left for each in found))
    cleared = directly(context, Claim(context.simple(claim.gap * divisor), claim.sign))
    return cleared and lemmas.scaled_to(context, claim, cleared, divisor**-1)


def with_lengths(context: Context, claim: Claim, then: Prover) -> Theorem | None:
    """Knowing that the v of v^T A v is not 0, as it cannot be if u^T v > 0."""
    chain = chain_of(number(claim.left)) if claim.sign in ">≠" else None
    if not chain or len(chain.factors) < 3 or chain.is_trace:
        return None
    v = chain.factors[-1]
    length = by_vanishing(context, Claim(summed_over(v.rows, lambda i: v(i) ** 2), ">"))
    return length and rules.with_lemma(context, claim, length, then)


def by_squares(context: Context, claim: Claim) -> Theorem | None:
    return directly(context, claim) or by_vanishing(context, claim)
