r"""What `p(\theta \mid D) \propto f` claims: that their ratio is not 0, and is the same for every θ."""

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law
from derivations.notation.meaning.arrays import Array, alike
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.binders import Binder
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import check_takeover
from derivations.notation.syntax import nodes as s


def proportional(theory: Theory, subject: s.Node, sides: list[s.Node], trace: Trace) -> list[Claim | Law]:
    """`subject` starts the chain. It says in which variables the two sides are proportional."""
    place, elsewhere = subject.place, Binder(theory)
    for name in variables_of(theory, subject, trace):
        elsewhere = elsewhere.over_its_own_set(name, place)
    check_takeover(theory, elsewhere.points, trace.names, place)
    trace.note(Form.PROPORTION, f"the ratio is the same for every {', '.join(elsewhere.points)}")
    left, right = map(theory.context().number, sides)
    if any(map(is_a_logarithm, (left, right))) or r"\ell" in s.names_in(subject):
        trace.doubt(Form.PROPORTION, place, r"... = c \cdot ...", "... = c + ...")
    other_left, other_right = map(elsewhere.theory.context().number, sides)
    return [
        elsewhere.around(Claim(left * other_right, "=", other_left * right)),
        vanish_together(left, right),
    ]


def is_a_logarithm(expr: t.Expr) -> bool:
    """Or a sum of multiples, one of which is. Books drop a log-likelihood's constant terms too."""
    is_linear = isinstance(expr, t.Add | t.Mul | t.Sum | t.Lambda | t.Within)
    return isinstance(expr, t.Log) or (is_linear and any(map(is_a_logarithm, expr.parts)))


def parallel(left: Array, right: Array) -> list[Claim | Law]:
    """Of two columns, the ratio is the same for every entry."""
    left, right = alike([left, right], "compare")
    (i,), (j,) = left.ranges(), left.ranges()
    u_i, u_j, v_i, v_j = (column.entry(at.index) for column in (left, right) for at in (i, j))
    return [Claim(u_i * v_j, "=", u_j * v_i, (i, j)), vanish_together(u_i, v_i)._replace(ranges=(i,))]


def vanish_together(left: t.Expr, right: t.Expr) -> Claim:
    return Claim(t.Indicator(left, "=", t.ZERO), "=", t.Indicator(right, "=", t.ZERO))


def variables_of(theory: Theory, density: s.Node, trace: Trace) -> list[str]:
    """The names before its bar, or its only argument."""
    if isinstance(density, s.Call):
        drawn = theory.known().before_the_bar(density)
        has_bar = len(drawn) < len(density.arguments) - sum(density.scripts)
        names = [each.name for each in drawn if isinstance(each, s.Variable)]
        if len(drawn) < len(density.arguments):  # a likelihood is proportional in the others
            trace.doubt(Form.PROPORTION, density.place, r"p(u) \propto ...", r"L(v) \propto ...")
        if len(set(names)) == len(drawn) > 0 and (has_bar or len(drawn) == 1):
            return names
    raise TwoReadingsError(Form.PROPORTION, density.place, r"p(u \mid v) \propto ...", r"... = c \cdot ...")
