"""When a counterexample to a step about integrals may be one to something that the author did not mean."""

from collections.abc import Iterator, Sequence

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law
from derivations.notation.errors import Place
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form


def doubt_integrals(step: Sequence[Claim | Law], place: Place, traces: Sequence[Trace]) -> None:
    has_no_limits = any(Form.NO_LIMITS in trace.choices.values() for trace in traces)
    for gap in ((each.claim if isinstance(each, Law) else each).gap for each in step):
        if has_no_limits and any(may_be_indefinite(each, gap) for each in summands(gap)):
            traces[0].doubt(Form.NO_LIMITS, place, r"\int_x f(x) \,dx", r"\int_a^x f(u) \,du")
        if t.presumes(gap) and not gap.free.isdisjoint(t.OUTCOMES[1].free):
            traces[0].doubt(
                Form.LAW_OF_A_VARIABLE, place, r"assume \mathbb{E}[X] = \int x p(x) \,dx", "let p: ..."
            )


def summands(expr: t.Expr) -> Iterator[t.Integral]:
    """The integrals that stand in sums and products alone, and so not below a line or in a logarithm."""
    if isinstance(expr, t.Integral):
        yield expr
    for part in expr.parts if isinstance(expr, t.Add | t.Mul | t.Sum | t.Lambda) else ():
        yield from summands(part)


def may_be_indefinite(whole: t.Integral, gap: t.Expr) -> bool:
    """Whether its letter is in use outside it too, or it holds a derivative."""
    letters = {name.partition("#")[0] for name in gap.free}
    slopes = (isinstance(each, t.Applied) and each.slopes for each in t.walk(whole))
    has_a_slope = any(slopes) or any(isinstance(each, t.Derivative) for each in t.walk(whole))
    return whole.term.names[0].partition("#")[0] in letters or has_a_slope
