"""Every node of the tree is printed in the notation of a block."""

import pytest

from derivations.notation import tree as t
from derivations.notation.claims import Claim
from derivations.notation.printer import show, show_claim, show_entry

LAYOUTS = {"x": "", "u": "r", "A": "rc", "X": "ω", "Z": "ωr", "f": ""}
x, n = t.Symbol("x"), t.Symbol("n", (), True)
i, j = (t.Symbol(name, (), True) for name in ("i#1", "j#2"))
u = t.Lambda((i.name,), t.Symbol("u", (i,)))
A = t.Lambda((i.name, j.name), t.Symbol("A", (i, j)))
RANDOM = t.Lambda((i.name,), t.Symbol("X", (i,)))
POSITIVE = t.Indicator(x, ">", t.ZERO)

TEXTS = [
    (t.Number(3), "3"),
    (t.Pi(), r"\pi"),
    (x, "x"),
    (u, "[u_i]_{i}"),
    (t.Within(n, t.ONE, n, u(n)), "u_n"),
    (x - 1, "x - 1"),
    (x / n, r"\frac{x}{n}"),
    (x**2, "x^2"),
    (t.Root(x, 3), r"\sqrt[3]{x}"),
    (t.Exp(x), r"\exp(x)"),
    (t.Log(x), r"\log(x)"),
    (t.Sin(x), r"\sin(x)"),
    (t.Cos(x), r"\cos(x)"),
    (t.Abs(t.Abs(x) - 1), r"\left| |x| - 1 \right|"),
    (t.Max(x, n), r"\max(x, n)"),
    (t.Factorial(n), "n!"),
    (t.Delta(n, t.ONE), r"\delta_{n,1}"),
    (POSITIVE, r"\mathbb{1}[x > 0]"),
    (
        t.Cases((POSITIVE, t.Indicator(x, "≤", t.ZERO)), (x, t.ZERO)),
        r"\begin{cases} x & x > 0 \\ 0 & x \le 0 \end{cases}",
    ),
    (t.Sum(t.ONE, n, u), r"\sum_{i=1}^{n} u_i"),
    (t.Product(t.ONE, n, u), r"\prod_{i=1}^{n} u_i"),
    (t.Greatest(t.ONE, n, u), r"\max_{i \in 1..n} u_i"),
    (
        t.Expectation(*t.OUTCOMES, t.Lambda((i.name,), t.Symbol("X", (i,)) * t.Symbol("Z", (i, n)))),
        r"\mathbb{E}[X Z_n]",
    ),
    (
        t.Conditional(
            *t.OUTCOMES, RANDOM, (t.Lambda((j.name,), t.Lambda((i.name,), t.Symbol("Z", (j, i)))),), n
        ),
        r"\mathbb{E}[X \mid Z]",
    ),
    (t.Series(t.ONE, u), r"\sum_{i=1}^{\infty} u_i"),
    (t.Integral(t.Lambda(("x",), t.Exp(x))), r"\int_{-\infty}^{\infty} \exp(v) \,\mathrm{d}v"),
    (t.Determinant(t.ONE, n, A), r"\det(A)"),
    (t.Inverse(t.ONE, n, A, t.ONE, n), "(A^{-1})_{1,n}"),
    (t.LeastEigenvalue(t.ONE, n, A), r"\lambda_{\min}(A)"),
    (t.Applied("f", (), (t.ONE, t.ONE), t.ONE, t.ONE, t.Lambda((i.name,), x)), "f''(x)"),
    (t.Applied("f", (), (n,), t.ONE, n, u), r"(\nabla f(u))_n"),
    (
        t.Derivative(t.Lambda(("v",), t.Symbol("v") ** 2), (), t.Lambda((), x)),
        r"\frac{\partial}{\partial x} x^2",
    ),
]


@pytest.mark.parametrize(("expr", "text"), TEXTS)
def test_text(expr, text):
    assert show(expr, LAYOUTS) == text


def test_no_node_is_forgotten():
    nodes = {each for each in vars(t).values() if isinstance(each, type) and issubclass(each, t.Expr)}
    assert nodes - {t.Expr, t.Elementary} == {type(expr) for expr, _ in TEXTS}


def test_definiteness_is_printed_as_it_is_written():
    assert show_claim(Claim(t.LeastEigenvalue(t.ONE, n, A), "≥"), LAYOUTS) == r"A \succeq 0"


@pytest.mark.parametrize(
    ("name", "layout", "text"),
    [
        ("A", "rc", "A_{1,2}"),
        (r"\mu_0", "rc", r"(\mu_0)_{1,2}"),
        ("W^{(1)}", "rc", "W^{(1)}_{1,2}"),
        ("W^{(1)}", "^r", "(W^{(1)})^{(1)}_2"),
        (r"\operatorname{softmax}", "rc", r"\operatorname{softmax}_{1,2}"),
        ("X", "ωr", "X_2"),
    ],
)
def test_an_entry_has_no_double_script(name, layout, text):
    assert show_entry(name, ["1", "2"], layout) == text
