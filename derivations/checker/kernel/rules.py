"""The rules of inference. With `laws.py`, `matrices.py` and `integrals.py`, the only way to a Theorem.

    instance, for_all       from all the indices of a range to one, and from an arbitrary one to all
    multiple, summed        multiples and sums of zeros are 0
    algebra                 what is left after taking lemmas away is a number of the right sign
    arithmetic              z3 derives the claim from lemmas
    by_form                 a product, power or root has the sign of its parts
    termwise, one_term      a sum, product or mean has the sign of its terms; a sum is at least one of them
    below_greatest, attained    the greatest term is at least each term, and is one of them
    congruence              a function has equal values at equal points
    cases                   the claim holds on both sides of a split
    with_lemma, guided      the claim holds given what was proved, or in another normal form
    induction               the claim holds at the start, and passes from each number to the next
    stationary              a derivative is 0 where the value is least, or greatest
    growth, tangent         the exponential is increasing, and lies above 1 + x

A rule takes a Context first. It returns None if it does not apply, raises UndefinedError if something was not
proved defined, and raises RuleError if it is misused. It trusts none of its arguments: one that needs a
premise takes a `Prover`, which is any search, and checks the theorem that comes back.
"""

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.kernel.arithmetic import Problem
from derivations.checker.kernel.context import Context, Guide, Prover, Theorem, _conclude
from derivations.checker.kernel.polynomial import value_of
from derivations.checker.kernel.wellformed import OPPOSITE, expect
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Range

SIGNS = ("=", "≠", ">", "≥")
SOLVER_CALL = 150  # steps of work
EXP_TANGENT = "exp-above-its-tangent"


def usable(context: Context, *theorems: Theorem) -> None:
    """Raises RuleError unless they hold in this context, and have no ranges."""
    expect(all(context.owns(each) and not each.claim.ranges for each in theorems))


def instance(context: Context, theorem: Theorem, index: t.Expr) -> Theorem | None:
    """What holds for all indices in a range holds for one that is in it."""
    expect(context.owns(theorem) and theorem.claim.ranges and not theorem.given)
    (_, low, high), *later = theorem.claim.ranges
    expect(not any(each.name in index.free for each in later))
    inside = context.in_range(index, low, high)
    return _conclude(context, theorem.claim.at(index), theorem) if inside else None


def for_all(context: Context, claim: Claim, prove: Prover) -> Theorem | None:
    """What holds for an index about which only its range is known holds for the whole range."""
    expect(claim.ranges)
    context.admit(claim)
    (_, low, high), *later = claim.ranges
    inner, index = context.bind(context.simple(low), context.simple(high))
    expect(index.name not in claim.free.union(each.name for each in later))
    theorem = inner.attempt(prove, claim.at(index))
    return theorem and _conclude(context, claim, theorem)


def multiple(context: Context, theorem: Theorem, factor: t.Expr) -> Theorem:
    """Any multiple of 0 is 0."""
    usable(context, theorem)
    expect(theorem.claim.sign == "=" and not theorem.given)
    context.normal(factor)
    return _conclude(context, Claim(theorem.claim.gap * factor, "="), theorem)


def algebra(context: Context, claim: Claim, lemmas: Sequence[Theorem] = ()) -> Theorem | None:
    """A claim holds if, once the lemmas are taken from it, what is left is a number of the right sign."""
    usable(context, *(lemmas := tuple(lemmas)))
    context.admit(claim)
    expect(not claim.ranges and all(not each.given and each.claim.sign != "≠" for each in lemmas))
    rest = context.normal(claim.gap - t.Add(tuple(each.claim.gap for each in lemmas)))
    signs = {each.claim.sign for each in lemmas} - {"="}
    if claim.sign == "=":
        number, _ = context.factor(rest)  # which clears denominators
        follows = not signs and number == 0
    elif (value := value_of(rest)) is None:
        follows = False
    elif ">" in signs or claim.sign == "≥":
        follows = value >= 0
    else:
        follows = value > 0 or (value < 0 and claim.sign == "≠" and not signs)
    return _conclude(context, claim, *lemmas) if follows else None


def arithmetic(context: Context, claim: Claim, lemmas: Sequence[Theorem]) -> Theorem | None:
    """A claim holds if z3 shows that it follows from the lemmas, whatever values the atoms take."""
    usable(context, *(lemmas := tuple(lemmas)))
    context.admit(claim)
    expect(not claim.ranges)
    problem = Problem()

    def formula(each: Claim | None) -> str:
        if not each:
            return "true"
        form = context.simple(each.gap)
        context.budget.spend(form.size // 4)
        return problem.relation(form, each.sign)

    context.budget.spend(SOLVER_CALL)
    goal = formula(claim)
    premises = [f"(=> {formula(each.given)} {formula(each.claim)})" for each in lemmas]
    return _conclude(context, claim, *lemmas) if problem.follows(goal, premises) else None


def termwise(
    context: Context, whole: t.Sum | t.Product | t.Expectation | t.Conditional, sign: str, prove: Prover
) -> Theorem | None:
    """A sum, product or mean has the sign of its terms, with the exceptions that an empty one makes."""
    expect(isinstance(whole, t.Sum | t.Product | t.Expectation | t.Conditional) and sign in SIGNS)
    if isinstance(whole, t.Conditional):
        context.normal(whole)  # what is given must be defined too
    each = Range(t.fresh(""), whole.low, whole.high)
    if isinstance(whole, t.Product):
        fits = sign != "="
    else:
        fits = sign in "=≥" or (sign == ">" and context.holds(whole.low, "≤", whole.high))
    theorem = for_all(context, Claim(whole.term(each.index), sign, t.ZERO, (each,)), prove) if fits else None
    return theorem and _conclude(context, Claim(whole, sign), theorem)


def by_form(context: Context, expr: t.Expr, sign: str, prove: Prover) -> Theorem | None:
    """A product, a power or a root has the sign of its parts, and a square is never negative."""
    expect(sign in SIGNS)
    context.normal(expr)
    match expr:
        case t.Mul(factors) if sign != "=":
            needs = [Claim(factor, sign) for factor in factors]
        case t.Add((first, *others)) if sign in ">≥":
            needs = [Claim(first, sign), *(Claim(other, "≥") for other in others)]
        case t.Power(base, t.Number(int(power))) if power % 2 == 0 and sign != "=":
            needs = [] if sign == "≥" else [Claim(base, "≠")]
        case t.Power(base) | t.Root(base) if sign != "=":
            needs = [Claim(base, sign)]
        case t.Exp() if sign != "=":
            needs = []
        case _:
            return None
    premises = context.attempt_all(prove, needs)
    return None if premises is None else _conclude(context, Claim(expr, sign), *premises)


def summed(context: Context, low: t.Expr, high: t.Expr, theorem: Theorem) -> Theorem:
    """A sum of zeros is 0, and so is their mean over `OUTCOMES`.

    The theorem is about the index of `context.bind(low, high)`.
    """
    kind = t.Expectation if (low, high) == t.OUTCOMES else t.Sum
    inner, index = context.bind(low, high)
    usable(inner, theorem)
    expect(theorem.claim.sign == "=" and not theorem.given)
    whole = kind(low, high, t.Lambda((index.name,), theorem.claim.gap))
    return _conclude(context, Claim(whole, "="), theorem)


def one_term(context: Context, whole: t.Sum, index: t.Expr, prove: Prover) -> Theorem | None:
    """A sum of terms that are not negative is at least any one of them."""
    expect(isinstance(whole, t.Sum))
    inside = context.in_range(index, whole.low, whole.high)
    theorem = termwise(context, whole, "≥", prove) if inside else None
    return theorem and _conclude(context, Claim(whole, "≥", whole.term(index)), theorem)


def below_greatest(context: Context, top: t.Greatest) -> Theorem:
    """No term is above the greatest."""
    expect(isinstance(top, t.Greatest))
    context.normal(top)
    each = Range(t.fresh(""), top.low, top.high)
    return _conclude(context, Claim(top, "≥", top.term(each.index), (each,)))


def attained(context: Context, claim: Claim, top: t.Greatest, prove: Prover) -> Theorem | None:
    """The greatest term is one of the terms, so it may be given an index of which nothing else is known."""
    expect(isinstance(top, t.Greatest))
    context.normal(top)
    inner, index = context.bind(top.low, top.high)
    expect(index.name not in claim.free | top.free)
    theorem = inner.suppose(Claim(top, "=", top.term(index))).attempt(prove, claim)
    return theorem and _conclude(context, claim, theorem)


def congruence(context: Context, left: t.Applied, right: t.Applied, prove: Prover) -> Theorem | None:
    """A function has equal values at equal points."""
    expect(isinstance(left, t.Applied) and right == replace(left, argument=right.argument))
    context.normal(left - right)
    each = Range(t.fresh(""), left.low, left.high)
    same = Claim(left.argument(each.index), "=", right.argument(each.index), (each,))
    theorem = for_all(context, same, prove)
    return theorem and _conclude(context, Claim(left, "=", right), theorem)


def cases(context: Context, claim: Claim, split: Claim, prove: Prover) -> Theorem | None:
    """A claim holds if it does both where `split` holds and where it does not."""
    expect(not split.ranges)
    context.admit(split)
    context.normal(split.gap)
    denial = split._replace(relation=OPPOSITE[split.relation])
    first = context.suppose(split).attempt(prove, claim)
    second = first and context.suppose(denial).attempt(prove, claim)
    return first and second and _conclude(context, claim, first, second)


def with_lemma(context: Context, claim: Claim, lemma: Theorem, prove: Prover) -> Theorem | None:
    """What was proved may be supposed."""
    theorem = context.suppose(context.confirm(lemma, lemma.claim).claim).attempt(prove, claim)
    return theorem and _conclude(context, claim, lemma, theorem)


def guided(context: Context, claim: Claim, guide: Guide, prove: Prover) -> Theorem | None:
    """Another guide changes the normal form, and not the points."""
    theorem = context.suppose(guide=guide).attempt(prove, claim)
    return theorem and _conclude(context, claim, theorem)


def induction(context: Context, claim: Claim, top: t.Symbol, low: t.Expr, prove: Prover) -> Theorem | None:
    """A claim about `top` holds if it does at `low`, and passes from each m below `top` to m + 1."""
    expect(isinstance(top, t.Symbol) and top.integer and not top.indices and not claim.ranges)
    context.admit(claim, Claim(top, "≥", low))
    inner, m = context.bind(low, top - 1)
    expect(m.name not in claim.free)
    base = context.attempt(prove, claim.substitute({top.name: low})) if context.holds(top, "≥", low) else None
    supposed = inner.suppose(claim.substitute({top.name: m}))
    step = base and supposed.attempt(prove, claim.substitute({top.name: m + 1}))
    return base and step and _conclude(context, claim, base, step)


def stationary(
    context: Context, slope: t.Derivative, sign: str, reach: t.Expr, prove: Prover
) -> Theorem | None:
    """A derivative is 0 if no step along its component, up to `reach`, lowers (≥) or raises (≤) the value."""
    expect(isinstance(slope, t.Derivative) and sign in ("≥", "≤"))
    context.admit(Claim(slope, "="))
    context.normal(slope)
    step, indices = t.Symbol(t.fresh("s")), [t.Symbol(t.fresh(""), (), True) for _ in slope.component]
    entry = slope.point(*indices) + step * t.Mul(tuple(map(t.Delta, indices, slope.component)))
    moved = slope.function(t.Lambda(tuple(each.name for each in indices), entry))
    near = context.suppose(Claim(step, "<", reach), Claim(step, ">", -reach))
    theorem = (
        near.attempt(prove, Claim(moved, sign, slope.function(slope.point)))
        if context.holds(reach, ">")
        else None
    )
    return theorem and _conclude(context, Claim(slope, "="), theorem)


def growth(context: Context, x: t.Expr) -> list[Theorem]:
    """e^x is above, at or below 1 as x is above, at or below 0."""
    context.normal(x)
    return [
        _conclude(context, Claim(t.Exp(x), relation, t.ONE), given=Claim(x, relation)) for relation in "<=>"
    ]


def tangent(context: Context, x: t.Expr) -> list[Theorem]:
    """The one cited inequality: e^x is at least 1 + x, and equal to it only at 0."""
    context.normal(x)
    return [
        _conclude(context, Claim(t.Exp(x), "≥", x + 1), cites=[EXP_TANGENT]),
        _conclude(context, Claim(t.Exp(x), ">", x + 1), given=Claim(x, "≠"), cites=[EXP_TANGENT]),
    ]
