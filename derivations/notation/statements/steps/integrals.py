"""When a step about integrals may say something that its author did not mean."""

from collections.abc import Iterator, Sequence

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Independent, Law
from derivations.notation.errors import Place
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.binders import declared_region
from derivations.notation.statements.densities import Density
from derivations.notation.statements.relations import mapped
from derivations.notation.statements.theory import Theory


def doubt_integrals(
    theory: Theory, step: Sequence[Claim | Law], place: Place, traces: Sequence[Trace]
) -> None:
    forms = {form for trace in traces for form in trace.choices.values()}
    rewritings = r"\int_x f(x) \,dx", r"\int_a^x f(u) \,du"
    for gap in ((each.claim if isinstance(each, Law) else each).gap for each in step):
        for whole in summands(gap) if Form.NO_LIMITS in forms else ():
            if may_be_indefinite(whole, gap):
                if not t.is_presumed(whole):
                    raise TwoReadingsError(Form.NO_LIMITS, place, *rewritings)
                traces[0].doubt(Form.NO_LIMITS, place, *rewritings)
        if forms & {Form.NO_LIMITS, Form.INTEGRAND} and (name := assumed_in_an_interval(theory, gap)):
            traces[0].doubt(Form.NO_LIMITS, place, rf"\int_a^b ... \,d{name}", rf"let {name} \in [a, b]")


def doubt_laws(theory: Theory, step: Sequence[Claim | Law], place: Place, trace: Trace) -> None:
    """A counterexample draws a table for each random variable, and no table has a density."""
    if any(is_left_in(theory, density, step) for density in theory.densities):
        trace.doubt(Form.LAW_OF_A_VARIABLE, place, r"\mathbb{E}[g(X)]", r"\int g(x) p(x) \,dx")
    for gap in ((each.claim if isinstance(each, Law) else each).gap for each in step):
        if t.presumes(gap) and t.OUTCOMES[1].free <= gap.free:
            trace.doubt(Form.LAW_OF_A_VARIABLE, place, r"random X \sim p", "let p: ...")


def is_left_in(theory: Theory, density: Density, step: Sequence[Claim | Law]) -> bool:
    """Whether more is said of its variables than their integrals and their declared sets hold."""
    said = [*step, *(link.claim for link in theory.hypotheses if not isinstance(link.claim, Independent))]
    parted = (link.claim for link in theory.hypotheses if isinstance(link.claim, Independent))
    uses = {name: sum(name in each.free for each in said) for name in density.names}
    is_used = any(count > len(declared_region(theory, name).bounds) for name, count in uses.items())
    return is_used or any(map(density.is_parted_by, parted))


def beyond_supports(theory: Theory, step: Sequence[Claim | Law], place: Place) -> Iterator[Caveat]:
    """To a reader, a density is 0 outside the set of its variable. A declared function is anything there."""
    refusal = TwoReadingsError(
        Form.LAW_OF_A_VARIABLE, place, r"\int_a^b p(x) \,dx", r"random X \in \mathbb{R}"
    )
    for claim in step:
        other = claim
        for density in theory.densities:
            other = mapped(other, density.cut_off)
        if other != claim:
            yield Caveat(refusal, other=other)


def assumed_in_an_interval(theory: Theory, gap: t.Expr) -> str:
    """A variable that runs over the whole line, though a hypothesis keeps its namesake to a part."""
    facts = (link.claim for link in theory.hypotheses if isinstance(link.claim, Claim))
    bounded = {side for each in facts if each.sign in ">≥" for side in (each.left, each.right)}
    wholes = (each for each in t.walk(gap) if isinstance(each, t.Integral) and not (each.low or each.high))
    values = ((name, theory.known().value(name)) for name in map(letter_of, wholes))
    return next(
        (name for name, value in values if value and not value.bounds and t.Symbol(name) in bounded), ""
    )


def letter_of(whole: t.Integral) -> str:
    return whole.term.names[0].partition("#")[0]


def summands(expr: t.Expr) -> Iterator[t.Integral]:
    """The integrals that do not stand below a line or in a logarithm, as a normaliser does."""
    if isinstance(expr, t.Integral):
        yield expr
    for part in expr.parts if isinstance(expr, t.Add | t.Mul | t.Exp | t.Sum | t.Lambda) else ():
        yield from summands(part)


def may_be_indefinite(whole: t.Integral, gap: t.Expr) -> bool:
    """Whether its letter is in use outside it too, or it holds a derivative."""
    letters = {name.partition("#")[0] for name in gap.free}
    slopes = (isinstance(each, t.Applied) and each.slopes for each in t.walk(whole))
    has_a_slope = any(slopes) or any(isinstance(each, t.Derivative) for each in t.walk(whole))
    return letter_of(whole) in letters or has_a_slope
