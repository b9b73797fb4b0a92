"""Finds the hypotheses that bear on a claim, at the indices in sight, and puts lemmas to use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from derivations.checker.kernel import rules
from derivations.checker.kernel.context import Context, Prover, Theorem
from derivations.checker.kernel.polynomial import Poly, merge, term_of, tree_of
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search import trees
from derivations.notation import tree as t
from derivations.notation.claims import Claim

TESTS = (t.Delta, t.Indicator)
MAX_INDICES = 5
MAX_UNSCALED = 2  # terms, up to which z3 can be left to find a factor


def form(context: Context, theorem: Theorem) -> Poly:
    """The normal form of a theorem, or none if that could not be found here, which makes it useless."""
    with suppress(UndefinedError):
        return context.normal(theorem.claim.gap)
    return {}


def in_normal_form(context: Context, theorem: Theorem) -> Theorem:
    """As written it may have side conditions to be proved again, or sums that are yet to be shifted."""
    claim = theorem.claim
    if theorem.given or claim.sign == "≠":
        return theorem
    return rules.algebra(context, Claim(context.simple(claim.gap), claim.sign), [theorem]) or theorem


def by_arithmetic(context: Context, claim: Claim, known: Iterable[Theorem]) -> Theorem | None:
    """Asks z3, with those of the lemmas that have a normal form here."""
    readable = []
    for lemma in dict.fromkeys(known):
        with suppress(UndefinedError):
            for each in filter(None, (lemma.claim, lemma.given)):
                context.normal(each.gap)
            readable.append(lemma)
    return rules.arithmetic(context, claim, readable)


def first_of(attempts: Iterable[Theorem | None]) -> Theorem | None:
    """The first attempt that succeeds. The later ones are not made."""
    return next(filter(None, attempts), None)


def by_one_of(context: Context, claim: Claim, known: Iterable[Theorem]) -> Theorem | None:
    """From a lemma that says the same in other words."""
    return first_of(rules.algebra(context, claim, [lemma]) for lemma in known)


def at_each_index(then: Prover) -> Prover:
    """A prover that takes the indices of a claim's ranges as arbitrary, and leaves the rest to `then`."""

    def prove(context: Context, claim: Claim) -> Theorem | None:
        return rules.for_all(context, claim, prove) if claim.ranges else then(context, claim)

    return prove


def supposing(context: Context, claim: Claim, found: Sequence[Theorem], then: Prover) -> Theorem | None:
    """A proof with these theorems among the hypotheses."""
    if not found:
        return then(context, claim)
    return rules.with_lemma(
        context, claim, found[0], lambda inner, _: supposing(inner, claim, found[1:], then)
    )


def by_scaling(context: Context, claim: Claim, known: Iterable[Theorem]) -> Theorem | None:
    """A positive multiple of a known inequality. With many terms, z3 would not find the factor."""
    is_long = claim.sign in ">≥" and len(context.normal(claim.gap)) > MAX_UNSCALED
    return first_of(multiple_of(context, claim, lemma) for lemma in known) if is_long else None


def multiple_of(context: Context, claim: Claim, lemma: Theorem) -> Theorem | None:
    poly = context.normal(claim.gap)
    if lemma.claim.sign not in (claim.sign, ">") or lemma.given or len(form(context, lemma)) != len(poly):
        return None
    (number, powers), (own_number, own_powers) = context.factor(poly), context.factor(form(context, lemma))
    ratio = merge(powers.items(), ((base, -power) for base, power in own_powers.items()))
    if not own_number or any(power and len(base.inside) == len(poly) for base, power in ratio.items()):
        return None
    factor = term_of((pair for pair in ratio.items() if pair[1]), Fraction(number) / own_number)
    with suppress(UndefinedError):
        return scaled_to(context, claim, lemma, factor)
    return None


def scaled_to(
    context: Context, claim: Claim, lemma: Theorem, factor: t.Expr, equal: Prover = rules.algebra
) -> Theorem | None:
    """The claim's gap is the lemma's times a positive factor, as `equal` shows."""
    same = equal(context, Claim(claim.gap, "=", factor * lemma.claim.gap))
    scaled = same and times(context, lemma, factor, claim.sign, context.guide.side_condition)
    return same and scaled and rules.algebra(context, claim, [scaled, same])


def times(context: Context, lemma: Theorem, factor: t.Expr, sign: str, prove: Prover) -> Theorem | None:
    """That a lemma times a factor has the sign. `prove` is asked for the sign of the factor."""
    if sign == "=":
        return rules.multiple(context, lemma, factor)

    def each(_: Context, claim: Claim) -> Theorem | None:
        return rules.algebra(context, claim, [lemma]) or prove(context, claim)

    return rules.by_form(context, factor * lemma.claim.gap, sign, each)


def gaps(context: Context, known: Iterable[Theorem]) -> list[t.Expr]:
    """The normal forms of the theorems, as trees."""
    return [tree_of(form(context, each)) for each in known]


def relevant(facts: Sequence[Theorem], expr: t.Expr) -> list[Theorem]:
    """The facts that are linked to an expression by shared names. Sizes alone do not link to the rest."""
    names, chosen, before = set(expr.free), set[Theorem](), -1
    only_indices = trees.is_about_indices(expr)
    named = [(fact, fact.claim.free, trees.value_names(fact.claim)) for fact in facts]
    while len(chosen) > before:
        before = len(chosen)
        for fact, free, values in named:
            if not (values and only_indices) and (not free or not names.isdisjoint(values or free)):
                chosen.add(fact)
                names |= free
    return [fact for fact in facts if fact in chosen]


def instances(context: Context, fact: Theorem, indices: Sequence[t.Expr]) -> Iterator[Theorem]:
    """The fact at each choice of indices. One about x_{t+1} is also tried one place earlier."""
    if not fact.claim.ranges:
        yield fact
        return
    name, low, _ = fact.claim.ranges[0]
    own = fact.claim.ranges[0].index
    written = [at for at in trees.subscripts(fact.claim.gap) if at.free == {name} and at != own]
    offsets = [t.substitute(at, {name: t.ZERO}) for at in written]
    candidates = [*indices, *(index - offset for index in indices for offset in offsets)]
    for index in trees.unique(map(context.simple, candidates if name in fact.claim.gap.free else [low])):
        if theorem := rules.instance(context, fact, index):
            yield from instances(context, theorem, indices)


def hypotheses(
    context: Context, expr: t.Expr, wanted: Callable[[Claim], bool] = lambda _: True
) -> list[Theorem]:
    """The relevant facts, at the indices that the expression or a relevant fact mentions."""
    facts = [fact for fact in relevant(context.facts, expr) if wanted(fact.claim)]
    plain = gaps(context, (fact for fact in facts if not fact.claim.ranges))
    indices = trees.subscripts(expr, *plain)[:MAX_INDICES]
    found = (each for fact in facts for each in instances(context, fact, [*indices, *counted(fact, expr)]))
    return [each for each in found if form(context, each)]


def counted(fact: Theorem, expr: t.Expr) -> list[t.Expr]:
    """If the fact is about counts such as Σ_i [y_i = k] or Pr(Y = k), each k at which `expr` has one."""
    if (
        not fact.claim.ranges
        or not trees.has(expr, t.Sum, t.Expectation)
        or not trees.has(fact.claim.gap, *TESTS)
    ):
        return []
    tests = [each for each in t.walk(expr) if isinstance(each, TESTS)]
    names = (each for each in trees.sizes(*tests) if each.name in expr.free)
    return [*names, *trees.unique(filter(None, map(value_tested, tests)))][:MAX_INDICES]


def value_tested(test: t.Expr) -> t.Expr | None:
    """The number with which a delta in normal form compares an entry."""
    match test:
        case t.Delta(t.Add((t.Number(opposite), t.Symbol(indices=(_, *_))))):
            return t.Number(-opposite)
        case t.Delta(t.Symbol(indices=(_, *_))):
            return t.ZERO
    return None
