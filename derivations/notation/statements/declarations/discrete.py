"""Laws on whole numbers. Each declares its variables in a range, and assumes what it says of them."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Domain, Link, Range
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.chance.averages import Average
from derivations.notation.meaning.functions import binomial
from derivations.notation.statements.binders import indexed
from derivations.notation.statements.declarations.variables import variables
from derivations.notation.statements.sets import Region, region
from derivations.notation.statements.theory import Theory
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, is_bracketed, partner, split

E = Average().of


class Distribution(NamedTuple):
    """The values of a variable, and what is said of it, given its value."""

    domain: Domain
    claims: Callable[[t.Expr], list[Claim]]


def by_chances(values: t.Axis, chance: Callable[[t.Expr], t.Expr]) -> Distribution:
    k = Range(t.fresh("k"), *values)
    return Distribution(
        Domain(True, *values), lambda x: [Claim(E(t.Indicator(x, "=", k.index)), "=", chance(k.index), (k,))]
    )


def bernoulli(p: Array) -> Distribution:
    return Distribution(Domain(members=(t.ZERO, t.ONE)), lambda x: [Claim(E(x), "=", p.scalar)])


def categorical(chances: Array) -> Distribution:
    if chances.layout != "r" or not chances.is_sized:
        raise ShapeError(f"expected a column of chances here, not {chances}")
    return by_chances(chances.axes[0], chances.entry)


def successes(trials: Array, chance: Array) -> Distribution:
    n, p = trials.scalar, chance.scalar
    if not t.is_integer(n):
        raise ShapeError("the number of trials is a whole number, and comes first")
    law = by_chances((t.ZERO, n), lambda k: binomial(n, k) * p**k * (t.ONE - p) ** (n - k))
    return with_moments(law, n * p, n * p * (t.ONE - p))


def uniform(low: t.Expr, high: t.Expr) -> Distribution:
    count = high - low + 1
    return with_moments(by_chances((low, high), lambda _: count**-1), (low + high) / 2, (count**2 - 1) / 12)


def with_moments(law: Distribution, mean: t.Expr, variance: t.Expr) -> Distribution:
    """They follow from its chances, but only by sums that the search would have to work out."""
    return Distribution(
        law.domain,
        lambda x: [*law.claims(x), Claim(E(x), "=", mean), Claim(E(x**2), "=", variance + mean**2)],
    )


# Each law, by its spellings and the number of its parameters.
LAWS: dict[tuple[str, int], Callable[..., Distribution]] = {
    **{(name, 1): bernoulli for name in ("Bernoulli", "Bern", "Ber")},
    **{(name, 1): categorical for name in ("Categorical", "Cat", "Multinomial", "Multinoulli")},
    **{(name, 2): successes for name in ("Binomial", "Binom", "Bin")},
}
UNIFORM = ("Uniform", "Unif", "U")


def name_and_brackets(tokens: list[Token]) -> tuple[str, list[Token]]:
    """The name of a law, in no font, and the brackets that follow it."""
    start = next((at for at, token in enumerate(tokens) if token.text in ("(", "[", r"\{")), 0)
    if not start or partner(tokens, start) != len(tokens) - 1:
        return "", []
    name = "".join(token.text for token in tokens[:start])
    return re.sub(r"\\math[a-z]+|[{}]", "", name).capitalize(), tokens[start:]


def named_law(theory: Theory, tokens: list[Token], place: Place) -> Distribution | None:
    """None if the tokens name no law on whole numbers."""
    name, brackets = name_and_brackets(tokens)
    inside = brackets[1:-1] if is_bracketed(brackets) else brackets
    runs = split(inside, ",")[0]
    if name in UNIFORM and len(runs) == 1:
        values = region(theory, inside, place)
        return uniform(*values.span) if values.span and not values.axes else None
    if (name, len(runs)) not in LAWS:
        return None
    parameters = [theory.array(run, place) for run in runs]
    if any(each.is_random for each in parameters):
        raise NotationError(r"a law's parameters are constants: or `assume` a `\Pr(Y = 1 \mid X)`", place)
    return LAWS[name, len(runs)](*parameters)


def discrete(theory: Theory, line: Line, names: list[Token], tokens: list[Token]) -> Theory | None:
    over = indexed(theory, line.halves()[1], line.place)
    if not (law := named_law(over.theory, tokens, line.place)):
        return None
    if any(
        each.name in end.free
        for each in over.ranges.values()
        for end in law.domain[1:3]
        if isinstance(end, t.Expr)
    ):
        raise NotationError("the members of a family take their values from one range", line.place)
    theory = variables(theory, line, names, Region(law.domain), "random")
    inner = replace(theory, scope={**over.theory.scope, **theory.scope})
    claims = (
        claim for run in split(names, ",")[0] for claim in law.claims(inner.array(run, line.place).scalar)
    )
    return theory.assuming([Link(over.around(claim), line.place) for claim in claims])
