"""Each rule of the kernel proves a claim, and cannot be brought to prove its false neighbour."""

import re
from contextlib import nullcontext, suppress
from pathlib import Path

import pytest

from derivations.checker.kernel import laws, rules
from derivations.checker.kernel.normal.elementary import ROWS
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.search.guide import Guide
from derivations.checker.search.prover import prove
from derivations.checker.search.samples import SamplePoints
from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.errors import LimitError
from tests.checker.expressions import session_of

M = t.Symbol("m", (), True)
REALS = r"let a, b \in \mathbb{R}"
VECTORS = r"let n \in \mathbb{N}; let x, y \in \mathbb{R}^n; let k \in 1..n; " + REALS
SCALAR_FUNCTION = r"let g: \mathbb{R} \to \mathbb{R}; " + REALS
FUNCTIONS = VECTORS + r"; let f: \mathbb{R}^n \to \mathbb{R}; let h: \mathbb{R}^n \to \mathbb{R}^n"
CHANCE = r"random X, Y, Z \in \mathbb{R}; " + REALS
FAMILY = VECTORS + r"; random X_i, Y_i \in \mathbb{R} for i \in 1..n"
INDEPENDENT = FAMILY + r"; independent X_i for i \in 1..n"
CONVEX = r"; assume g(t u + (1 - t) v) \le t g(u) + (1 - t) g(v) for u, v \in \mathbb{R}, t \in [0, 1]"


def cases(*branches):
    rows = (rf"{value} & \text{{if }} {condition}" for value, condition in branches)
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def written(template):
    """The claim, with E[..] and 1[..] spelt out."""
    return template.replace("E[", r"\mathbb{E}[").replace("1[", r"\mathbb{1}[")


# A set-up and a claim with a hole, what makes it true, and what makes it false. test_matrices.py has more.
NEIGHBOURS = {
    "a factor leaves an integral": (SCALAR_FUNCTION, r"\int @ g(a) \,da = @ \int g(a) \,da", "b", "a"),
    "an integral is taken to exist": (SCALAR_FUNCTION, r"\int_{\R} @^2 \,dx \ge 0", "g(x)", "(g(a) x)"),
    "an integral splits at a corner": (REALS, r"\int_{@}^1 |x| \,dx = \frac{1 - (@)^2}{2}", "1/2", "-1/2"),
    "intervals add up": (
        SCALAR_FUNCTION,
        r"\int_0^a g(x) dx + \int_@^1 g(x) dx = \int_0^1 g(x) dx",
        "a",
        "b",
    ),
    "an integral has the sign of its term": (REALS, r"\int_0^{@} e^{x^2} \,dx \ge 0", "a^2", "a"),
    "a strict sign needs room": (REALS, r"\int_0^{@} e^{x^2} \,dx > 0", "e^a", "a^2"),
    "two integrals swap": (
        SCALAR_FUNCTION,
        r"\int_0^1 \int_0^{@} g(x b^2) \,dx \,db = \int_0^{@} \int_0^1 g(x b^2) \,db \,dx",
        "a",
        "b",
    ),
    "a derivative by a limit": (
        SCALAR_FUNCTION,
        r"\frac{d}{da} \int_0^a g(x) @ \,dx = g(a) @",
        "b",
        "a",
    ),
    "the fundamental theorem": (REALS, r"\int_{@}^1 x^{-2} \,dx = \frac{1}{@} - 1", "2", "-2"),
    "a factor cancels": (REALS + r"; assume a \ne 0", r"\frac{@}{@} = 1", "a", "b"),
    "the log of a product": (
        REALS + "; assume a < 0; assume b < 0",
        r"\log(a b) = \log @",
        r"|a| + \log |b|",
        r"a + \log b",
    ),
    "an absolute value goes": (REALS + "; assume a > b", r"\max(a, b) = @", "a", "b"),
    "a power sheds a factor": (VECTORS, r"a^{@} = a a^{@ - 1}", "n", "n - 1"),
    "a factorial sheds a factor": (VECTORS, r"(@)! = (@) (@ - 1)!", "n", "n - 1"),
    "partial fractions": (REALS, r"\frac{e^a}{1 + e^a} = 1 @ \frac{1}{1 + e^a}", "-", "+"),
    "a sum counts its terms": (VECTORS, r"\sum_{i=@}^{n} 1 = n - @ + 1", "2", "3"),
    "a sum is reversed": (VECTORS, r"\sum_{i=1}^{n} x_{n + 1 - i} y_{@} = \sum_i x_i y_i", "n + 1 - i", "i"),
    "sums swap": (
        VECTORS,
        r"\sum_{i=1}^{n} \sum_{j=1}^{@} |x_i - y_j| = \sum_{j=1}^{n} \sum_{i=1}^{n} |x_i - y_j|",
        "n",
        "i",
    ),
    "a delta picks a term": (VECTORS, r"\sum_{i=@}^{n} \delta_{ik} x_i = x_k", "1", "2"),
    "a sum splits": (VECTORS, r"\sum_{i=1}^{n} x_i = \sum_{i=1}^{k} x_i + \sum_{i=@}^{n} x_i", "k + 1", "k"),
    "a product of positive terms": (VECTORS, r"\log \prod_i (@) = \sum_i \log(@)", "1 + x_i^2", "x_i^2"),
    "a kink has no slope": (REALS, r"\frac{d}{da} |a|^@ = @ a |a|^{@ - 2}", "3", "1"),
    "a sum has the sign of its terms": (VECTORS, r"\sum_{i=@}^{n} e^{x_i} > 0", "1", "2"),
    "a sum is at least one term": (VECTORS, r"\sum_i x_i^@ \ge x_k^@", "2", "3"),
    "an instance": (VECTORS + r"; assume x_i > 0 for i \in @..n", "x_k > 0", "1", "2"),
    "a multiple of a hypothesis": (REALS + r"; assume a @ 0", r"a b^3 @ 0", "=", r"\ge"),
    "a sum of hypotheses": (
        VECTORS + r"; assume x_i = y_i for i \in @..n",
        r"\sum_i x_i = \sum_i y_i",
        "1",
        "2",
    ),
    "a sign by form": (REALS, r"(a - b)^6 e^a @ 0", r"\ge", ">"),
    "arithmetic": (REALS, r"a^2 + b^2 \ge @ a b", "2", "3"),
    "both sides of a split": (REALS, r"|a + b| @ |a| + |b|", r"\le", r"\ge"),
    "induction": (VECTORS, r"\sum_{i=1}^{n} i = \frac{n (n + 1)}{2} + @", "0", "1"),
    "the exponential grows": (REALS + r"; assume a \le b", "e^a @ e^b", r"\le", "<"),
    "the exponential's tangent": (REALS, "e^a @ 1 + a", r"\ge", ">"),
    "an indicator's boundary": (REALS, r"1[a > 0] + 1[a @ 0] = 1", r"\le", "<"),
    "an indicator's direction": (REALS, r"1[-2 a > 2] = 1[a @ -1]", "<", ">"),
    "an indicator of whole numbers": (VECTORS, r"1[@ \ge 2] = 1[@ > 1]", "k", "a"),
    "an indicator's sides": (REALS, r"1[\log(@) > 0] \ge 0", "e^a", "a"),
    "an indicator's slope": (REALS + "; assume a > 0", r"\frac{d}{da} 1[a > @] = 0", "0", "1"),
    "a gap between cases": (REALS, cases(("a", "a > 0"), ("-a", "a @ 0")) + " = |a|", r"\le", "<"),
    "cases that overlap": (REALS, cases(("1", r"a \ge 0"), ("@", r"a \le 0")) + r" \ge 1", "1 + a^2", "2"),
    "a branch's domain": (
        REALS,
        cases((r"\sqrt{a}", "a @ 0"), ("0", "a < 0"), ("0", "a = 0")) + r" \ge 0",
        ">",
        r"\ne",
    ),
    "a branch stays in its case": (
        REALS,
        cases((r"\frac{1}{a}", r"a \ne 0"), ("0", "a = 0")) + " a @",
        r"\le 1",
        "= 1",
    ),
    "the slope of cases": (
        REALS + r"; assume a \ne 0",
        r"\frac{d}{da} " + cases(("a", "a > @"), ("0", r"a \le @")) + " = 1[a > @]",
        "0",
        "1",
    ),
    "the slope of a maximum": (REALS + r"; assume a \ne b", r"\frac{d}{da} \max(a, @) = 1[a > @]", "b", "0"),
    "angles add": (REALS, r"\cos(a + b) = \cos(a) \cos(b) @ \sin(a) \sin(b)", "-", "+"),
    "a turn through pi": (REALS, r"\sin(a + @ \pi) = -\sin(a)", "3", "2"),
    "the slope of a cosine": (REALS, r"\frac{d}{da} \cos(2 a) = @ \sin(2 a)", "-2", "2"),
    "a factor leaves a maximum": (VECTORS, r"\max_i (@ x_i + a) = a + @ \max_i x_i", "(2)", "(-2)"),
    "a maximum has a term": (VECTORS, r"\max_{i=@}^{n} a = a", "1", "2"),
    "a maximum is above each term": (VECTORS, r"\max_{i=1}^{@} x_i \ge x_k", "n", "1"),
    "a maximum is attained": (VECTORS, r"\max_i (x_i + y_i) @ \max_i x_i + \max_i y_i", r"\le", r"\ge"),
    "the chain rule": (SCALAR_FUNCTION, r"\frac{d}{da} g(a^2) = 2 a g'(@)", "a^2", "a"),
    "partial derivatives commute": (
        FUNCTIONS,
        r"\frac{\partial}{\partial x_1} (@)_k = \frac{\partial}{\partial x_k} (@)_1",
        r"\nabla f(x)",
        "h(x)",
    ),
    "equal points": (SCALAR_FUNCTION + "; assume a + b = 1", "g(a) = g(1 @ b)", "-", "+"),
    "a law's conditions": (
        SCALAR_FUNCTION + CONVEX,
        r"g(@ a + (1 - @) b) \le @ g(a) + (1 - @) g(b)",
        "0.25",
        "2",
    ),
    "an implication's direction": (REALS, r"a > 1 @ a > 0", r"\implies", r"\iff"),
    "a least point is alone": (
        VECTORS,
        r"y = \arg\min_{u \in \mathbb{R}^n} @",
        r"\|u - y\|^2",
        r"(x^T (u - y))^2",
    ),
    "only constants leave a mean": (CHANCE, "E[@ X] = E[@] E[X]", "a", "Y"),
    "a mean's term is defined": (CHANCE, r"E[\frac{@}{@}] = 1", "e^X", "X"),
    "a mean is monotone": (CHANCE, r"E[X^2] @ 0", r"\ge", ">"),
    "independent factors": (CHANCE + "; independent X, Y", "E[X e^{@}] = E[X] E[e^{@}]", "Y", "Z"),
    "a factor that reads both": (
        CHANCE + "; independent X, Y, Z",
        "E[X |Y + @|] = E[X] E[|Y + @|]",
        "Z",
        "X",
    ),
    "independence in pairs": (
        CHANCE + "; independent X, Y; independent Y, Z; independent X, Z",
        "E[X Y @] = E[X] E[Y] E[@]",
        "a",
        "Z",
    ),
    "what is given comes out": (CHANCE, r"E[@ Y \mid X] = @ E[Y \mid X]", "e^X", "Z"),
    "a condition is scaled": (CHANCE, r"E[X \mid @ X + b] = X", "2", "a"),
    "the tower": (CHANCE, r"E[E[Y \mid X] \mid @] = E[Y \mid @]", "X^2", "Z"),
    "a conditional mean changes sides": (CHANCE, r"E[Z E[Y \mid X]] = E[Y E[Z \mid @]]", "X", "X, Y"),
    "a condition is dropped": (
        CHANCE + "; independent @",
        r"E[Y \mid X, Z] = E[Y \mid X]",
        "Z, (X, Y)",
        "X, (Y, Z)",
    ),
    "a conditional mean is monotone": (CHANCE, r"E[Y^2 \mid X] @ 0", r"\ge", ">"),
    "members that may be one": (INDEPENDENT, "@ E[X_1 X_k] = @ E[X_1] E[X_k]", "(k - 1)", "k"),
    "a member against its family": (INDEPENDENT, r"E[X_1 |@|] = E[X_1] E[|@|]", "a", r"\sum_i X_i"),
    "a random index picks a term": (
        VECTORS + r"; random Z \in 1..n",
        r"\sum_{i=1}^{@} x_i E[1[Z = i]] = E[x_Z]",
        "n",
        "n - 1",
    ),
    "a condition's sides are continuous": (
        REALS + "; assume |a| < 1",
        r"\frac{d}{da} 1[@ < 1] = 0",
        "|a|",
        "a + 2 \\cdot 1[a > 0]",
    ),
    "a product over a family": (INDEPENDENT, r"E[\prod_i (1 + @_i)] = \prod_i E[1 + @_i]", "X", "Y"),
    "a product with a shared member": (
        INDEPENDENT,
        r"E[\prod_i |X_i + @|] = \prod_i E[|X_i + @|]",
        "a",
        "X_1",
    ),
}


def is_proved(setup, claim, work):
    """By the prover alone, with no sample point to keep it from trying what is false."""
    session, goals = session_of("\n".join([*setup.split("; "), f"show {written(claim)}"]))
    context = session.context.suppose(guide=Guide(SamplePoints()))
    with suppress(UndefinedError, LimitError):
        session.budget.refill(work)
        return all(prove(*laws.opened(context, goal)) for goal in goals)
    return False


@pytest.mark.parametrize("name", NEIGHBOURS)
def test_a_rule_stops_short_of_its_false_neighbour(name):
    setup, claim, true, false = NEIGHBOURS[name]
    assert is_proved(setup.replace("@", true), claim.replace("@", true), work=100_000)
    assert not is_proved(setup.replace("@", false), claim.replace("@", false), work=10_000)


def test_a_derivative_passes_under_a_mean_only_where_the_term_separates():
    """The mean of sin(a X) is finite for every a, and yet it need not have a derivative."""
    assert is_proved(
        CHANCE, r"\frac{d}{da} E[(X - \sin(a) Y)^2] = -2 \cos(a) E[(X - \sin(a) Y) Y]", work=9_000
    )
    assert not is_proved(CHANCE, r"\frac{d}{da} E[\sin(a X)] = E[X \cos(a X)]", work=9_000)


@pytest.mark.parametrize(
    ("low", "factor", "exists"), [(0, t.Symbol("a"), True), (1, t.ONE, False), (0, M, False)]
)
def test_a_series_exists_only_as_a_multiple_of_one_that_is_cited(low, factor, exists):
    term = t.Number(2) ** -M
    cited = Claim(t.Series(t.ZERO, t.Lambda(("m",), term)), "=", t.Number(2))
    context = session_of(REALS)[0].context.suppose(cited, cited=True)
    with nullcontext() if exists else pytest.raises(UndefinedError):
        assert not context.normal(
            t.Series(t.Number(low), t.Lambda(("m",), factor * term)) - factor * cited.left
        )


@pytest.mark.parametrize(("power", "reach", "holds"), [(2, 1, True), (3, 1, False), (1, 0, False)])
def test_a_slope_is_zero_where_no_near_point_is_lower(power, reach, holds):
    context = session_of(REALS)[0].context.suppose(guide=Guide(SamplePoints()))
    slope = t.Derivative(t.Lambda(("a",), t.Symbol("a") ** power), (), t.Lambda((), t.ZERO))
    assert bool(rules.stationary(context, slope, "≥", t.Number(reach), prove)) == holds


def test_each_elementary_function_has_its_row():
    assert set(ROWS) == set(t.Elementary.__subclasses__())


def test_a_least_point_of_ridge_is_the_only_one():
    setup = VECTORS + r"; let X \in \mathbb{R}^{n \times n}; assume a > 0; assume (X^T X + a I) x = X^T y"
    assert is_proved(setup, r"x = \arg\min_{u \in \mathbb{R}^n} (\|X u - y\|^2 + a \|u\|^2)", work=150_000)


def test_forty_independent_factors_split_within_the_limit_on_work():
    factors = [f"X_{{{i}}}" for i in range(1, 41)]
    setup = r"random X_i \in \mathbb{R} for i \in 1..40; independent X_i for i \in 1..40"
    assert is_proved(
        setup, f"E[{' '.join(factors)}] = " + " ".join(f"E[{each}]" for each in factors), work=150_000
    )


def test_thirty_nested_cases_end_at_the_limit_on_work():
    nested = t.ZERO
    for level in range(30):
        condition = t.Indicator(t.Symbol("a"), ">", t.Number(level))
        nested = t.Cases((condition, t.ONE - condition), (t.Number(level), nested))
    session, _ = session_of(REALS)
    session.budget.refill(10_000)
    with pytest.raises(LimitError):
        session.context.normal(nested)


def test_the_trust_page_gives_the_size_of_what_is_trusted():
    root = Path(t.__file__).parents[1]

    def lines(*patterns):
        paths = [path for pattern in patterns for path in root.glob(pattern)]
        return sum(len(path.read_text(encoding="utf-8").splitlines()) for path in paths)

    kernel, reader = lines("checker/kernel/**/*.py"), lines("notation/**/*.py")
    rest = lines(
        "checker/solver.py",
        *(f"checker/verdicts/{name}.py" for name in ("block", "session", "agreement", "conventions", "book")),
    )
    page = (root.parent / "docs/reference/trust.md").read_text(encoding="utf-8")
    sentence = re.search(r"kernel's ([\d,]+) lines.* about ([\d,]+) lines.* reader is ([\d,]+)", page)
    stated = [int(figure.replace(",", "")) for figure in sentence.groups()]
    assert stated == pytest.approx([kernel, kernel + reader + rest, reader], rel=0.05)
