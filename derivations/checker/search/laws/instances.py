"""Picks the instances of the supposed laws that bear on a step.

Each name of a law gets a few candidate values. Of their combinations, the best are those that apply the
functions only at points where the step does, and that bring in the fewest terms which the step lacks.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, product

from derivations.checker.kernel import laws
from derivations.checker.kernel.context import Context, Theorem
from derivations.checker.kernel.keys import key
from derivations.checker.kernel.polynomial import Monomial, term_of
from derivations.checker.kernel.wellformed import UndefinedError, bound_by
from derivations.checker.search import lemmas, trees
from derivations.checker.search.laws.matching import arrays, guesses, outermost, unguarded
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law, Variable

MAX_CANDIDATES = 6  # for one name
MAX_TRIED = 150  # combinations of them
MAX_COMPARED = 20  # of which so many are multiplied out
MAX_INSTANCES = 9  # and so many are kept
FEW = 4  # combinations, up to which even one that shares no term with the step is kept
Filter = Callable[[Law, t.Expr], bool]
Values = dict[str, t.Expr]


def law_instances(context: Context, exprs: Sequence[t.Expr], wanted: Filter | None = None) -> list[Theorem]:
    """Instances of the laws, for a step in which these expressions are in sight. Some may have ranges."""
    if not context.laws:
        return []
    sight = t.Add(tuple(exprs))
    found = []
    for law in context.laws:
        for values in best_values(context, law, sight) if (wanted or bears_on)(law, sight) else ():
            with suppress(UndefinedError):
                found.append(laws.specialise(context, law, values, context.guide.side_condition))
    return [*filter(None, found)]


def bears_on(law: Law, sight: t.Expr) -> bool:
    """A law about a function needs that function in sight, one about a point that point, and so for sums."""
    gap = law.claim.gap
    if trees.needs_a_law(law):
        return False
    if functions := functions_in(gap):
        return not functions.isdisjoint(sight.free)
    if not law.variables:
        return not gap.free.isdisjoint(sight.free)
    on_one_side = (law.claim.left.free ^ law.claim.right.free) & law.free
    if on_one_side and on_one_side.isdisjoint(sight.free):
        return False
    return trees.has(sight, t.Sum) or not trees.has(gap, t.Sum)


def at_indices(context: Context, exprs: Sequence[t.Expr], wanted: Filter | None = None) -> list[Theorem]:
    """As `law_instances`, with each range taken at the indices in sight."""
    found = law_instances(context, exprs, wanted)
    indices = trees.subscripts(*exprs)[: lemmas.MAX_INDICES] if found else []
    every = (each for theorem in found for each in lemmas.instances(context, theorem, indices))
    return [each for each in every if lemmas.form(context, each)]


def chained(context: Context, exprs: Sequence[t.Expr]) -> list[Theorem]:
    """As `at_indices`, and then for the functions that those instances bring in."""
    found = at_indices(context, exprs)
    wider = [*exprs, *lemmas.gaps(context, found)]
    new = functions_in(*wider) - functions_in(*exprs) if found else set()
    return found + at_indices(context, wider, lambda law, _: not new.isdisjoint(law.free)) if new else found


def functions_in(*exprs: t.Expr) -> set[str]:
    return {each.name for expr in exprs for each in t.walk(expr) if isinstance(each, t.Applied)}


def all_values(context: Context, law: Law, sight: t.Expr) -> list[Values]:
    candidates = [indices_for(context, law, each.name, sight) for each in law.ranges]
    candidates += [values_for(context, law, each, sight) for each in law.variables]
    return [dict(zip(bound_by(law), each, strict=True)) for each in islice(product(*candidates), MAX_TRIED)]


def best_values(context: Context, law: Law, sight: t.Expr) -> list[Values]:
    own_points = [each for each in outermost(law.claim.gap) if isinstance(each, t.Applied)]
    combinations = all_values(context, law, sight)
    if len(combinations) < 2:
        return combinations
    if own_points:
        seen = {point_of(context, each) for each in outermost(sight) if isinstance(each, t.Applied)}
        unseen = [
            sum(point_of(context, t.substitute(each, values)) not in seen for each in own_points)
            for values in combinations
        ]
        combinations = [
            values for values, count in zip(combinations, unseen, strict=True) if count == min(unseen)
        ]
    if law.claim.ranges:
        return combinations[:MAX_INSTANCES]
    terms = {base for part in sight.parts for base in atoms_of(context, part)}
    ranked = []
    for values in filter(partial(is_allowed, context, law), combinations[:MAX_COMPARED]):
        own = atoms_of(context, t.substitute(law.claim.gap, values))
        if own & terms or (own and len(combinations) <= FEW):
            ranked.append((Fraction(len(own - terms), len(own)), values))
    return [values for _, values in sorted(ranked, key=lambda pair: pair[0])[:MAX_INSTANCES]]


def is_allowed(context: Context, law: Law, values: Values) -> bool:
    """Whether the values meet the bounds on single numbers, such as t ≤ 1, which is cheap to ask."""
    plain = (each for each in law.given if isinstance(each, Claim) and not each.ranges)
    bounds = (each.substitute(values) for each in plain if isinstance(each.left, t.Symbol))
    return all(context.guide.side_condition(context, each) for each in bounds)


def point_of(context: Context, applied: t.Expr) -> str | None:
    """A text for the point at which a function is applied."""
    assert isinstance(applied, t.Applied)
    with suppress(UndefinedError):
        return key(context.simple(t.Applied("#point", (), (), applied.low, applied.high, applied.argument)))
    return None


def atoms_of(context: Context, expr: t.Expr) -> set[str]:
    with suppress(UndefinedError):
        return {base for monomial in context.normal(expr) for base, _ in monomial}
    return set()


def indices_for(context: Context, law: Law, name: str, sight: t.Expr) -> list[t.Expr]:
    """The subscripts in sight. For a law about x_{t+1}, also each of them less 1."""
    written = [at for at in trees.subscripts(law.claim.gap) if at.free == {name}]
    offsets = [t.ZERO, *(t.substitute(at, {name: t.ZERO}) for at in written)]
    indices = [index - offset for index in trees.subscripts(sight) for offset in offsets]
    _, low, high = next(each for each in law.ranges if each.name == name)
    found = trees.unique(map(context.simple, filter(t.is_integer, indices or [low])))
    if not (low.free | high.free) <= law.free:
        return found[:MAX_CANDIDATES]
    inside = (each for each in found if context.holds(each, "≥", low) and context.holds(each, "≤", high))
    return [*islice(inside, MAX_CANDIDATES)]


def values_for(context: Context, law: Law, variable: Variable, sight: t.Expr) -> list[t.Expr]:
    """What matching suggests. Unless a function is applied right at the variable, also what is to hand."""
    name, axes = variable.name, len(variable.axes)
    if not any(name in each.free for each in (law.claim, *law.given)):
        return [t.Lambda(tuple(each.name for each in variable.ranges()), t.ZERO)]
    patterns, targets = trees.unique(outermost(law.claim.gap)), trees.unique(outermost(sight))
    pairs = [(own, other) for own in patterns for other in targets if type(own) is type(other)]
    at_points = [pair for pair in pairs if isinstance(pair[0], t.Applied) and is_at(pair[0], name)]
    context.budget.spend(len(pairs))
    found = [guess.value for pair in at_points or pairs for guess in guesses(*pair, [name], {})]
    if not at_points and not axes:
        found += [t.Lambda((), each) for each in (*weights(context, sight), *shares(context, sight))]
    if not at_points:
        found += arrays(sight, axes)
    distinct: dict[str, t.Expr] = {}
    for value in trees.unique(found):
        if len(value.names) == axes and (text := text_of(context, value, variable)):
            distinct.setdefault(text, value)
    return [*distinct.values()][:MAX_CANDIDATES]


def is_at(applied: t.Applied, name: str) -> bool:
    entry = unguarded(applied.argument.body)
    return isinstance(entry, t.Symbol) and entry.name == name


def text_of(context: Context, value: t.Lambda, variable: Variable) -> str | None:
    """A text that equal values share, or None if the value is not defined on the variable's axes."""
    with suppress(UndefinedError):
        indices = []
        for axis in variable.axes:
            context, index = context.bind(*axis)
            indices.append(index)
        return key(context.simple(value(*indices)))
    return None


def shares(context: Context, sight: t.Expr) -> Iterator[t.Expr]:
    """The numbers in each point at which a function is applied, as 1/3 is in f((x + 2 y) / 3)."""
    with suppress(UndefinedError):
        for each in outermost(context.simple(sight.parts[0])):
            if isinstance(each, t.Applied) and isinstance(each.argument.body, t.Add):
                terms = (term for term in each.argument.body.terms if isinstance(term, t.Mul))
                yield from (term.factors[0] for term in terms if isinstance(term.factors[0], t.Number))


def weights(context: Context, sight: t.Expr) -> Iterator[t.Expr]:
    """What multiplies each value of a function, as t does in t f(u) + (1 - t) f(v).

    If one of three values stands against the others, the step may be such a bound times its multiple.
    """
    cofactors: dict[str, list[t.Expr]] = {}
    with suppress(UndefinedError):
        for monomial, coefficient in context.normal(sight.parts[0]).items():
            for pair in monomial:
                if isinstance(pair[0].tree, t.Applied):
                    rest: Monomial = tuple(other for other in monomial if other != pair)
                    cofactors.setdefault(pair[0], []).append(term_of(rest, coefficient))
    found = [t.Add(tuple(terms)) for terms in cofactors.values()]
    against = [each for each in found if context.holds(each, "<")] if len(found) == 3 else []
    if len(against) == 1:
        return (context.simple(-each / against[0]) for each in found if each not in against)
    return iter(found)
