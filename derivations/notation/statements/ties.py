"""Refuses a variable that moves while a name that seems to depend on it stays still.

To the checker, hypotheses say at which points a claim is made, and declared names are held fixed. After
`assume y = x^2`, a reader takes the derivative of y to be 2x instead, and `f(x) := y` to vary with x.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import permutations

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Independent, Law, Proposition
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.arrays import unguarded
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.scope import Differentiation, Given, Held, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written

COORDINATES = ("x", "y", "z", "t")  # in an equation such as y^2 = 4 a x, any other letter is a constant


def check_derivatives(
    theory: Theory, differentiations: Iterable[Differentiation], given: Iterable[Proposition] = ()
) -> None:
    """`given` holds what the step itself supposes, beside the theory's hypotheses."""
    assumed = [*ties(theory), *equations(given)]
    sides = (unguarded(side) for claim in assumed for side in (claim.left, claim.right))
    # A draw that an equation gives at each outcome, as z = μ + σ ε does, is reparametrised.
    given_outright = {side.name for side in sides if isinstance(side, t.Symbol) and side.indices}
    for each in differentiations:
        beneath = [each._replace(symbol=name, body=each.body | {name}) for name in each.through]
        moved = set().union(*(moved_by(theory, assumed, by) for by in (each, *beneath)))
        moved = moved - (each.observed - given_outright) | with_rates(theory, each)
        is_recursive = each.is_across and any(is_a_recurrence(claim, each.symbol) for claim in assumed)
        if moving := {each.symbol} if is_recursive else moved & each.body - {each.symbol} - each.through:
            name = min(moving).partition("#")[0]
            held = rf"show \partial_{{{each.variable}}} ..., before the hypothesis on {name}"
            raise TwoReadingsError(Form.TIED_NAME, each.place, f"define {name} := ...", held)


def with_rates(theory: Theory, derivative: Differentiation) -> set[str]:
    """Beside a name such as ẋ, x seems to move with t. Beside a y', so does y in a total derivative."""
    dotted = {name for name in derivative.body if rf"\dot{{{name}}}" in theory.scope}
    primed = {"y"} if derivative.is_total and "y'" in theory.scope else set()
    return (dotted if derivative.symbol == "t" else set()) | primed


def is_a_recurrence(claim: Claim, name: str) -> bool:
    """Whether it gives one member of an array in terms of another, as h_t = w h_{t-1} does."""
    for member, formula in permutations(map(unguarded, (claim.left, claim.right))):
        if isinstance(member, t.Symbol) and member.name == name and member.indices:
            others = [each for each in t.entries_of(name, formula) if {*each.indices} != {*member.indices}]
            if others and all(each.indices[0].free <= member.indices[0].free for each in others):
                return True
    return False


def check_means(theory: Theory, means: Iterable[Given | Held]) -> None:
    for each in means:
        if isinstance(each, Given):
            check_parameter(theory, *each)
        else:
            check_held(theory, *each)


def check_parameter(theory: Theory, random: frozenset[str], constant: frozenset[str], place: Place) -> None:
    """E[y | x] of a constant x is the mean of y, if what is assumed of y was said with that very x."""
    reals = {each.name for each in theory.declared.variables if not each.domain.is_whole}
    about = (link.claim.free for link in theory.hypotheses if link.claim.free & random)
    if not constant & reals or not constant & reals <= set().union(*about):
        beyond = (
            "a mean given a constant on which no hypothesis makes it depend is out of the checker's reach"
        )
        raise NotationError(f"{beyond}: declare it with `random`, or leave it out", place)


def check_held(theory: Theory, moving: frozenset[str], still: frozenset[str], place: Place) -> None:
    """E_X[g(X, Y)] may draw X by its own law, or by its law given Y. They agree if those are independent."""
    random = {each.name for each in theory.declared.variables if each.kind != "constant"}
    goal = Independent.of([(name, 0) for name in names & random] for names in (moving, still))
    stated = (link.claim for link in theory.hypotheses if isinstance(link.claim, Independent))
    if not any(each.implies(goal) for each in stated):
        conditional = rf"\mathbb{{E}}[... \mid {', '.join(sorted(still & random))}]"
        raise TwoReadingsError(Form.SOME_VARIABLES, place, f"independent {goal.listed}", conditional)


def check_marks(differentiations: Collection[Differentiation]) -> None:
    r"""Beside dL/dt, the ∂L/∂t of an L that holds a defined x(t) seems to hold x fixed."""
    totals = {each.variable for each in differentiations if each.is_total and each.is_indirect}
    for each in differentiations:
        if each.variable in totals and each.is_indirect and not each.is_total:
            rewritings = rf"\frac{{d ...}}{{d {each.variable}}}", "let x \\in ..."
            raise TwoReadingsError(Form.TIED_NAME, each.place, *rewritings)


def check_primes(theory: Theory, sides: Iterable[s.Node]) -> None:
    """A reader takes the primes of one chain to be by one variable, which is a function of no other."""
    found = (each for side in sides for each in s.walk(side) if isinstance(each, s.Derivative))
    primes = [each for each in found if each.is_a_prime]
    for prime in primes:
        name = written(prime.variables[0])
        is_tied = any({name} < claim.free and claim.free & {*COORDINATES} - {name} for claim in ties(theory))
        if is_tied or prime.variables != primes[0].variables:
            raise TwoReadingsError(Form.AT_A_POINT, prime.place, written(prime), r"\frac{d}{dt} ...")


def doubt_functions(theory: Theory, step: Sequence[Claim | Law], place: Place, trace: Trace) -> None:
    """With x declared, f(x) = x^2 is about one point. A step about f elsewhere may want a formula."""
    for each in step:
        claim, given = (each.claim, each.given) if isinstance(each, Law) else (each, ())
        assumed = [*(link.claim for link in theory.hypotheses), *given]
        for values in filter(None, map(given_by_formula, assumed)):
            value = values[0]
            if any(is_elsewhere(part, values) for part in t.walk(claim.gap)):
                head = f"{value.name}({min(value.argument.free).partition('#')[0]})"
                trace.doubt(Form.ONE_POINT, place, f"define {head} := ...", f"assume {head} = y")


def is_elsewhere(expr: t.Expr, values: list[t.Applied]) -> bool:
    """Whether it is one of their functions, at another point or with another derivative."""
    if not isinstance(expr, t.Applied):
        return False
    known = [(each.slopes, each.argument(t.ONE)) for each in values if each.name == expr.name]
    return bool(known) and (expr.slopes, expr.argument(t.ONE)) not in known


def given_by_formula(claim: Proposition) -> list[t.Applied]:
    """The values of f in an equation that looks like a law, such as f(x) = x^2 or g(f(x)) = x."""
    if not isinstance(claim, Claim) or claim.relation != "=":
        return []
    values = [each for each in t.walk(claim.gap) if isinstance(each, t.Applied)]
    variables = claim.free - {each.name for each in values}
    if claim.left.free == claim.right.free or (len(variables) == 1 and len(values) > 1):
        return values if all(each.argument.free and each.high == t.ONE for each in values) else []
    for value, other in permutations(map(unguarded, (claim.left, claim.right))):
        if not isinstance(value, t.Applied) or value.slopes or value.name in other.free:
            continue
        point = value.argument.body
        is_a_name = isinstance(point, t.Symbol) and value.argument.free == {point.name}
        if is_a_name and value.argument.free <= other.free and not isinstance(other, t.Symbol):
            return [value]
    return []


def tied_to(theory: Theory, name: str) -> set[str]:
    """The declared names that hypotheses give in terms of this one."""
    partial = Differentiation(name, name, frozenset([name]), Place(0, 0))
    return moved_by(theory, ties(theory), partial) - {name}


def check_takeover(theory: Theory, bound: Iterable[str], met: Collection[str], place: Place) -> None:
    r"""A `for` or an `\arg\min` may take over a declared name, unless a reader could hold some of it fixed.

    With y := X θ + ε, the y of `\arg\min_θ \|y - X θ\|` is data, and does not move with the θ beside it.
    """
    reached = frozenset().union(*(theory.scope[name].reaches for name in met if name in theory.scope))
    held = reached.union(met)
    for name in bound:
        namesake = min((each for each in held if stem(each) == stem(name)), default=None)
        if namesake and name not in held:  # as θ is, under a θ_0 that is new
            raise TwoReadingsError(Form.LABEL, place, rf"{namesake} \in ...", "another name")
        if name not in theory.scope:
            continue
        is_in_a_label = any(
            name in re.findall(r"\\?[A-Za-z]", "".join(re.split(r"[_^]", each)[1:])) for each in held
        )
        if (
            (name in met and name in reached)
            or (is_in_a_label and theory.known().counts(name))
            or not tied_to(theory, name).isdisjoint(held)
        ):
            raise TwoReadingsError(Form.TIED_NAME, place, f"{name}'", f"define ...({name}) := ...")


def check_sums(theory: Theory, hidden: Iterable[tuple[str, frozenset[str]]], place: Place) -> None:
    """A sum over a declared z leaves behind any name whose law or value was assumed in terms of z."""
    for name, symbols in hidden:
        if left_behind := tied_to(theory, name) & symbols:
            moving = f"define {min(left_behind)}({name}) := ..."
            raise TwoReadingsError(Form.TIED_NAME, place, rf"\sum_{{{name}'}}", moving)


def ties(theory: Theory) -> list[Claim]:
    r"""The equations that are assumed, and one that ties the y of `y = \arg\min f` to all that f holds.

    Likewise a random variable is tied to the parameters of its density.
    """
    best = (link.claim for link in theory.best_points if isinstance(link.claim, Claim))
    laws = (Claim(t.Symbol(name), "=", each.mean(t.ONE)) for each in theory.densities for name in each.names)
    return [*equations(link.claim for link in theory.hypotheses), *best, *laws]


def equations(propositions: Iterable[Proposition]) -> Iterator[Claim]:
    for each in propositions:
        claim = each.claim if isinstance(each, Law) else each
        if isinstance(claim, Claim) and claim.relation == "=" and not is_idle(claim):
            yield claim


def is_idle(equation: Claim) -> bool:
    """One that recalls a definition ties nothing. One about a derivative says where it is flat,
    unless it gives the slope a name.
    """
    left, right = equation.left, equation.right
    has_a_slope = any(isinstance(each, t.Derivative) for each in t.walk(equation.gap))
    return left == right or (has_a_slope and not lone_name(left, right) and not lone_name(right, left))


def moved_by(theory: Theory, assumed: list[Claim], derivative: Differentiation) -> set[str]:
    """The names that a reader might take to follow the variable, through one equation after another."""
    variables = theory.declared.variables
    counts = {each.name for each in variables if each.domain.is_whole and each.kind == "constant"}
    still = counts.union(each.name for each in theory.declared.functions) - {derivative.symbol}
    moving = {derivative.symbol}
    for _ in assumed:
        for claim in assumed:
            if (names := claim.free - still) & moving:
                moving |= followers(theory, claim, names, derivative) | spelt_out(claim, moving)
    return moving


def followers(theory: Theory, claim: Claim, names: frozenset[str], derivative: Differentiation) -> set[str]:
    left, right = lone_name(claim.left, claim.right), lone_name(claim.right, claim.left)
    held = [each for each in theory.declared.variables if each.name in names]
    if derivative.symbol not in derivative.body:
        return set(names)  # there is nothing else that the derivative could be about
    if left == derivative.symbol and (right or not derivative.is_total):
        return set()  # x = a gives the point
    is_a_side = derivative.body in (claim.left.free, claim.right.free)
    is_curve = (len(names) == 2 or is_a_side) and not any(each.axes for each in held)
    if is_curve and (derivative.is_total or right):
        return set(names)
    left = left or (right if derivative.is_total and right != derivative.symbol else None)
    if derivative.is_total and derivative.symbol in COORDINATES and not any(each.axes for each in held):
        return {name for name in names if name in (*COORDINATES, left)}
    by_its_moments = {each.name for each in held if each.kind != "constant" and left != derivative.symbol}
    return by_its_moments | ({left} & names if left else set())


def spelt_out(claim: Claim, moving: set[str]) -> set[str]:
    """The function that an equation such as f(t) = x t gives in terms of something that moves."""
    function = claim.left
    is_formula = function.free.isdisjoint(moving) and any("#" in name for name in function.free)
    return {function.name} if isinstance(function, t.Applied) and is_formula else set()


def lone_name(side: t.Expr, other: t.Expr) -> str | None:
    """The name that one side of an equation is, if the other side is free of it."""
    side = unguarded(side)
    return side.name if isinstance(side, t.Symbol) and side.name not in other.free else None
