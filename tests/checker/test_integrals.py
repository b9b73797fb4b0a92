"""Integrals, from the text to the verdict."""

from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest

from derivations.checker import Book
from derivations.checker.refuter.evaluate import Evaluator
from derivations.checker.refuter.values import numbers as n
from derivations.notation import tree as t
from derivations.notation.errors import Budget
from tests.notation.reading import block

FUNCTIONS = r"let f, g: \R \to \R; let h: \R \times \R \to \R; let a, b \in \R; "
DENSITY = FUNCTIONS + r"assume f(u) > 0 for u \in \R; assume \int f(u) \,du = 1; "
LATENT = DENSITY + r"assume h(u, v) > 0 for u, v \in \R; define Z := \int h(a, z) \,dz; "

PROVED = [
    FUNCTIONS + r"define F(x) := \int_{-\infty}^x f(t) dt; show F'(a) = f(a)",
    r"show \int_1^3 (x^2 + 1) \,dx = \left[\frac{x^3}{3} + x\right]_1^3 = \frac{32}{3}",
    r"show \int_1^2 \frac{1}{t} dt = \log t \Big|_1^2 = \log 2",
    r"show \int_0^\pi \theta \sin \theta \,d\theta = \left. \sin u - u \cos u \right|_{u=0}^{\pi} = \pi",
    r"show \int_0^2 u e^{u^2} du = \frac{e^4 - 1}{2}",
    r"show \int_{-3}^{-1} \frac{1}{x} dx = -\log 3",
    r"let k \in \N; show \int_0^1 x^k dx = \frac{1}{k + 1}",
    r"let d \in \N; show \int_0^1 x d \,dx = \int_0^1 d x \,\mathrm{d}x = \frac{d}{2}",
    r"show \int_0^1 \int_0^y x \,dx + 1 \,dy + 1 = \frac{13}{6}",
    r"let c \in (0, 1); show \int_{-\infty}^{\infty} \mathbb{1}[0 \le x \le c] x \,dx = \frac{c^2}{2}",
    r"let q \in [0, 1]; show \int_q q (1 - q) \,dq = \frac16",
    FUNCTIONS + r"show \int_a^b f(x) g'(x) dx = [f(x) g(x)]_a^b - \int_a^b f'(x) g(x) dx",
    FUNCTIONS + r"show \int_{-\infty}^a f(x) dx + \int_a^\infty f(x) dx = \int_x f(x)",
    FUNCTIONS + r"define p(a) := \frac{e^{f(a)}}{\int e^{f(a)} da}; show \int p(a') \,da' = 1",
    FUNCTIONS + r"let w \in \R^3; show \int \sum_i w_i h(x, w_i) dx = \sum_i w_i \int h(x, w_i) dx",
    FUNCTIONS + r"show \frac{\int 2 e^{f(x)} dx}{\int e^{f(t)} dt} = 2",
    FUNCTIONS + r"show \int \int h(x_1, x_2) dx_1 dx_2 = \int \int h(a, b) \,db \,da",
    r"let c \in [0, 1]; show \int_{-\infty}^c \mathbb{1}[0 \le x \le 1] dx = c",
    r"let q \in [0, 1]; show \int 6 q (1 - q) \,dq = 1",
    r"let d \in \N; let J: \R^d \to \R; let u, v \in \R^d; "
    r"show \int_0^1 \nabla J(u + t v)^T v \,dt = J(u + v) - J(u)",
    DENSITY + r"show \int (a x + b) f(x) dx = a \int x f(x) dx + b",
    DENSITY + r"assume \int h(x, z) dx = 1 for z \in \R; show \int \int h(x, z) f(z) \,dz \,dx = 1",
    LATENT + r"show \log Z \ge \E_{b \sim f}[\log h(a, b)] - \E_{f(b)}[\log f(b)]",
    LATENT + r"show \log Z \ge \int f(z) \log \frac{h(a, z)}{f(z)} dz",
    r"let d \in \N; let p: \R^d \to \R; let A \in \R^{d \times d}; "
    r"show \int_{\R^d} A \mathbf{x} p(\mathbf{x}) d\mathbf{x} = A \int_{\R^d} u p(u) du",
]
REFUTED = [
    FUNCTIONS + r"show \frac{d}{da} \int_0^{a^2} f(x) dx = f(a^2)",
    DENSITY + r"show \E_{a \sim f}[a^2] = (\E_{a \sim f}[a])^2",
    r"show \int_0^2 u e^{u^2} du = e^4 - 1",
    r"show \int_0^\infty x e^{-3 x} dx = \frac13",
    r"show \int_0^1 \cos x \,dx = -\sin x \Big|_0^1",
    r"let a, b \in \R; show \int_a^b \frac{1}{b - a} dx = 1",
    r"let x \in \R_{>0}; show \int_{-1}^1 |x| dx = \int_{-1}^1 x dx",
    FUNCTIONS + r"show \int f(x) g(x) dx = \int f(x) dx \int g(x) dx",
    FUNCTIONS + r"show \int_0^1 \int_0^2 h(x, y) dx dy = \int_0^2 \int_0^1 h(x, y) dx dy",
    FUNCTIONS + r"let q \in [0, 1]; show \int f(q) dq = \int_{\R} f(q) dq",
    LATENT + r"show \log Z \le \int f(z) \log \frac{h(a, z)}{f(z)} dz",
]
UNKNOWN = [
    r"let a \in \R; show \frac{d}{da} \int_{-a^2 - 1}^a \mathbb{1}[x > 0] dx = \mathbb{1}[a > 0]",
    r"show \int_{-1}^{1} \frac{1}{x^2} dx = -2",
    r"show \int_{\R} x dx - \int_{\R} x dx = 0",
    FUNCTIONS + r"show \int (f(x) + 1) dx \ge \int f(x) dx",
    FUNCTIONS + r"define Z := \int f(u) du; show 0 \int_{\R} e^{Z x} dx = 0",
    FUNCTIONS + r"show \int f(x + 1) dx = \int f(x) dx",
    FUNCTIONS + r"show \frac{d}{da} \int_0^1 h(a, x) dx = \int_0^1 \frac{\partial}{\partial a} h(a, x) dx",
]
REFUSED = [
    (FUNCTIONS + r"assume a > 0; show \int f(a) da = \int_0^\infty f(a) da", "two ways"),
    (r"let x \in \R^2; show \int_0^1 x^T x \,dx_1 = x^T x", "would hide"),
    (r"name r; source Any primer; let x \in \R; show \int e^x dx = e^x", "two ways"),
    (r"let x \in \R; define y := x^2; show \int_0^1 y \,dx = y", "would hide"),
    (r"let x, y \in \R; assume y = x^2; show \int_0^1 y \,dx = y", "two ways"),
    (FUNCTIONS + r"let k \in 1..3; show \int f(k) dk = 0", "would hide"),
    (FUNCTIONS + r"let x \in [0, a]; show \int f(x) dx = 0", "write the limits"),
    (FUNCTIONS + r"show \int_A f(x) dx = \int_B f(x) dx", "over this set"),
    (FUNCTIONS + r"show \int f(x) dg(x) = 0", "by a measure"),
    (FUNCTIONS + r"show a b \Big|_0^1 = a", "name the variable"),
]


def report_of(*texts):
    blocks = [replace(block(text.replace("; ", "\n")), line=100 * at + 1) for at, text in enumerate(texts)]
    return Book(blocks).check(blocks[-1])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (text, verdict)
        for texts, verdict in ((PROVED, "proved"), (REFUTED, "refuted"), (UNKNOWN, "unknown"))
        for text in texts
    ],
)
def test_a_step_with_an_integral_gets_its_verdict(text, verdict):
    report = report_of(text)
    assert report.verdict == verdict, report.message


@pytest.mark.parametrize(("text", "why"), REFUSED)
def test_an_integral_that_is_not_clear_is_refused(text, why):
    report = report_of(text)
    assert report.verdict == "invalid" and why in report.message


@pytest.mark.parametrize(("formula", "verdict"), [("x g(x)", "proved"), ("x", "unknown")])
def test_a_formula_that_is_put_for_a_function_is_not_taken_to_have_an_integral(formula, verdict):
    result = r"name square; let f: \R \to \R; show \int f(x)^2 dx \ge 0"
    user = rf"let g: \R \to \R; define r(x) := {formula}; use square with f := r; show 1 = 1"
    assert report_of(result, user).verdict == verdict


X = t.Symbol("x")


@pytest.mark.parametrize(
    ("ours", "theirs", "low", "high"),
    [
        (t.Sin(X**2) / (X + 3), lambda x: mpmath.sin(x**2) / (x + 3), 1, -1),
        (t.Log(X) * t.Root(X), lambda x: mpmath.log(x) * mpmath.sqrt(x), 1, 2),
        (X**3 * t.Exp(X * -2), lambda x: x**3 * mpmath.exp(-2 * x), -1, None),
        (X**2 * t.Exp(X - X**2), lambda x: x**2 * mpmath.exp(x - x**2), -1, 2),
    ],
)
def test_the_refuter_encloses_what_quadrature_finds(ours, theirs, low, high):
    whole = t.Integral(t.Lambda(("x",), ours), t.Number(low), high and t.Number(high))
    least, most = n.bounds(Evaluator({}, Budget(10**6, "")).value(whole, {}))
    expected, slack = float(mpmath.quad(theirs, [low, high or mpmath.inf])), Fraction(1, 10**12)
    assert least - slack < expected < most + slack < least + Fraction(1, 1000)
