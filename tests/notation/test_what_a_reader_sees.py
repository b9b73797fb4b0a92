"""Text whose easiest reading is not the one that a reader takes."""

import pytest

from derivations.checker import Book
from tests.notation.reading import block
from tests.notation.test_lecture_notes import checked

NUMBERS = r"""
let a, t, x \in \R
let \sigma \in \R_{>0}
let f: \R \to \R
let g: \R \to \R
define h(t) := t^2
define y := x^2
define L(\sigma^2) := \sigma^2
"""
CHANCE = r"""
random x, y \in \R
let p: \R \to \R
define h(x) := \mathbb{E}[y] + \operatorname{Cov}(x, y) x
define m := \mathbb{E}[x]
"""
PAIR = r"""
let n \in \N
let x_1, x_2 \in \{0, 1\}
let z_i \in \{0, 1\} for i \in 1..n
define p(x_1, x_2) := x_1 x_2^2
define p(x_1) := p(x_1, 0) + p(x_1, 1)
"""
COIN = r"""
let n, k \in \N
let p \in (0, 1)
let x \in 0..1
define q(x) := p^x (1 - p)^{1 - x}
"""
EVENTS = r"""
random A, B \subseteq \Omega
independent A, B
define HT := A \cap B
"""
SAMPLE = r"""
let n, d \in \N
let x_i \in \R^d for i \in 1..n
let y \in \R^n
let w \in \R^d
let f: \R \times \R \to \R
define z := w^T x_i for i \in 1..n
define S_w := \sum_i x_i x_i^T
define J(w) := w^T S_w w
"""
ARRAYS = r"""
let d \in \N
let x, v \in \R^d
let A \in \R^{d \times d}
"""


@pytest.mark.parametrize(
    ("set_up", "claim", "verdict"),
    [
        (NUMBERS, "f(x)' = f(1)", "refuted"),
        (NUMBERS, "h(x)' = 2 x", "proved"),
        (NUMBERS, "f(g(x))' = f'(g(x)) g'(x)", "proved"),
        (NUMBERS, "f(g(x))' = f(g'(x))", "refuted"),
        (NUMBERS, "3 (x^2)' = 6 x", "proved"),
        (NUMBERS, "(a)' = 0", "invalid"),
        (NUMBERS, "(x^2)' + (t^2)' = 2 x + 2 t", "invalid"),
        (NUMBERS + "assume x = 2 t", r"(\sin x)' = \cos x", "invalid"),
        (NUMBERS + "define k(u) := t u", "k(1)' = 1", "invalid"),
        (NUMBERS + r"let s \in \R" "\ndefine M(s^2) := s", "M(s^2) = |s|", "proved"),
        (PAIR, "p(x_2 = 1, x_1 = 2) = 4", "invalid"),
        (PAIR, "p(x_1 = 1, x_2 = 2) = 4", "proved"),
        (PAIR, r"\sum_{x_1} p(x_1, x_2) = p(x_2)", "invalid"),
        (PAIR, r"\sum_{z_1} \sum_{z_n} z_1 z_n = 1", "invalid"),
        (PAIR, r"\sum_{z_i, z_j} z_i z_j = 1 for i, j \in 1..n", "invalid"),
        (PAIR + "define q(x_1 = c) := x_1", "q(x_1 = 1) = q(x_1 = 0)", "invalid"),
        (NUMBERS, "y'(1/2) = x", "invalid"),
        (NUMBERS, "y'(-1) = -2", "invalid"),
        (NUMBERS, "((1, x)')^T (1, x)' = 1", "invalid"),
        (NUMBERS, "L'(4) = 4", "invalid"),
        (NUMBERS, r"\nabla L = 2 \sigma", "invalid"),
        (NUMBERS, r"|a| &= a && \text{if } a \ge 0 \\ &= a && \text{if } a < 0", "invalid"),
        (NUMBERS, r"0 \in \arg\min_x x^2 \quad \text{if } x \ge 1", "invalid"),
        (NUMBERS, r"\pi \approx 3 < 3.1", "invalid"),
        (NUMBERS, r"0.46 \approx 0.5 \approx 1", "invalid"),
        (NUMBERS, r"a \equiv a + 1 = 1 + a", "invalid"),
        (NUMBERS, r"a \coloneqq a + 1 = 1 + a", "proved"),
        (CHANCE, r"\int (x - \mathbb{E}[x])^2 p(x) \,dx = 0", "invalid"),
        (CHANCE, r"\int_0^1 m \,dt = \mathbb{E}[x]", "proved"),
        (CHANCE, r"h(2) = \mathbb{E}[y]", "invalid"),
        (CHANCE, r"\operatorname{Var}(x) = 0 for x \in \R", "invalid"),
        (SAMPLE, r"\nabla_w \sum_i (y_i - z)^2 = -2 \sum_i (y_i - z) x_i", "proved"),
        (SAMPLE, r"\sum_i z^2 = (\sum_i z)^2", "refuted"),
        (SAMPLE, r"\sum_i z = n z", "invalid"),
        (SAMPLE, r"z_1 = w^T x_1", "invalid"),
        (SAMPLE, r"J(2 w) = 4 w^T S_w w", "proved"),
        (SAMPLE, r"\prod_i y_i \prod_j w_j = (\prod_j w_j) \prod_i y_i", "proved"),
        (SAMPLE, r"\prod_i y_i \prod_j w_j = (\prod_j w_j)^n \prod_i y_i", "invalid"),
        (SAMPLE, r"\int f(s, t) \,ds \,dt = \int \int f(s, t) \,dt \,ds", "proved"),
        (SAMPLE, r"\int f(s, t) \,ds + 1 \,dt = 0", "invalid"),
        (NUMBERS, r"\log e^a e^x = a + x", "proved"),
        (NUMBERS, r"\log e^a e^x = a e^x", "invalid"),
        (NUMBERS, r"\int_0^1 s \,ds = s^2/2 \Big|_0^1 = \frac12", "proved"),
        (NUMBERS, r"s^2/2 \Big|_0^1 = 2", "refuted"),
        (NUMBERS, r"a \cos a \Big|_{a = 0} = a", "refuted"),
        (NUMBERS, r"a^2/2 \Big|_{a = 1} = \frac12", "proved"),
        (NUMBERS, r"f'(g(a)) g'(a) \Big|_{a = 0} = f'(g(0)) g'(0)", "proved"),
        (NUMBERS, r"f(a) + (x - a) f'(x) \Big|_{x = a} = f(a) + (x - a) f'(a)", "proved"),
        (NUMBERS, r"1 - e^{-s} \Big|_0^1 = 2 - e^{-1}", "invalid"),
        (NUMBERS, r"a + a^2 \Big|_{a = 1} = a + 1", "invalid"),
        (NUMBERS, r"s^2 \Big|_0^1 - s \Big|_0^2 = -1", "proved"),
        (NUMBERS, r"\int_0^1 a \,da \int_0^a s \,ds = \frac{a^2}{4}", "invalid"),
        (NUMBERS, r"\int_0^1 a \,da \int_0^1 a \,da = \frac14", "proved"),
        (ARRAYS, r"x^T A x \Big|_{x = v} = v^T A v", "proved"),
        (ARRAYS, r"t \sum_i (x_i - t) \Big|_{t = 1} = \sum_i x_i - d", "proved"),
        (ARRAYS, r"A^2_{:,1} = A_{:,1} \odot A_{:,1}", "invalid"),
        (ARRAYS, r"\frac{\partial x}{\partial x} = \mathbf{1}", "invalid"),
        (NUMBERS, r"2 x f'(x^2) \Big|_{x = 1} = 2 x f'(1)", "invalid"),
        (NUMBERS, r"[[a, t], [x, a]] = \begin{bmatrix} a & x \\ t & a \end{bmatrix}", "invalid"),
        (NUMBERS, r"[[a, t], [x, a]] = [a, t, x, a]", "invalid"),
        (NUMBERS, r"\begin{bmatrix} [a, t] \\ [x, a] \end{bmatrix} = [a; t; x; a]", "invalid"),
        (NUMBERS + "define z := x y", r"\partial_x z + (\partial_y z) (\partial_x y) = 5 x^2", "invalid"),
        (NUMBERS, r"a t &= [a t] \\ & \quad [t] \\ &= t", "invalid"),
        (NUMBERS, r"& a t \\ &= t a \\ & 2 t \\ &= t + t", "proved"),
        (NUMBERS, r"h(3) := h(2) + 1 = 5", "invalid"),
        (NUMBERS, r"12.5\% = \frac18", "proved"),
        (NUMBERS, r"\overset{\,}{a}^{\,} + t_{\,} = t + a", "proved"),
        (NUMBERS + r"let \text{# hits} \in \N", r"\text{# hits} \ge 1  # a count", "proved"),
        (NUMBERS + r"let h^\rightarrow, h^\leftarrow \in \R", r"h^\rightarrow = h^\leftarrow", "refuted"),
        (NUMBERS + r"define m := \min_{u \in \R} (u^2 + a)", r"m \ge a for m \in \R", "invalid"),
        (NUMBERS + r"define m := \min_{u \in \R} (u^2 + e)" "\nlet e \\in \\R", r"m \ge e", "invalid"),
        (NUMBERS + r"let z \in \{0, \dots, 3\} \setminus \{0\}", r"\sum_z 1 = 4", "invalid"),
        (CHANCE + r"define w := \arg\min_{u \in \R} (u - y)^2", r"\operatorname{Var}(w) = 0", "invalid"),
        (r"random X \sim \log \operatorname{Uniform}(1..3)", r"\mathbb{E}[X] = 2", "invalid"),
        (r"random X \sim \operatorname{Uniform}(\{0, 1\}^2)", r"\mathbb{E}[X] = \frac12", "invalid"),
        (CHANCE + r"assume \Pr(x > 0) > 0", r"\mathbb{E}[\frac{x}{x} \mid x > 0] = 1", "proved"),
        (NUMBERS, r"\frac{d}{dx} \left. x^2 \right|_{x=1}^{x} = 2 x", "proved"),
        (NUMBERS, r"\frac{d}{dx} \left. x^2 \right|_{x=2x} = 4 x", "invalid"),
        (NUMBERS, r"\left. \frac{d (x^3)}{dx} \right|_{x=2}^2 = 0", "invalid"),
        (NUMBERS, r"2 \cancel{=} 2", "invalid"),
        (NUMBERS, "50 = 50%", "invalid"),
        (NUMBERS, r"a = a \mathrm{e.}", "invalid"),
        (NUMBERS, r"a + 2 t = a + t \hfill (2)", "refuted"),
        (NUMBERS, r"a + t = t + a \hspace{20mm} (2)", "proved"),
        (NUMBERS, r"\boxed{2 a = a \;\text{(2)}}", "invalid"),
        (NUMBERS, r"\sin\vphantom{1}h a = \sinh a", "invalid"),
        (NUMBERS, r"\int_0^1 a \,dx = a \text{ if } a = x", "invalid"),
        (NUMBERS, r"\begin{array}{l} a = 1 \\ t = 2 \end{array} \implies a + t = 3", "proved"),
        (ARRAYS, r"\underset{\text{i odd}}{\sum_i} x_i = \sum_i x_i", "invalid"),
        (COIN, r"\log p^k (1 - p)^{n - k} = k \log p + (n - k) \log(1 - p)", "proved"),
        (COIN, r"\log p^k (1 - p)^{n - k} = k (1 - p)^{n - k} \log p", "invalid"),
        (COIN, r"\log \frac{1}{n} \sum_{i=1}^n p = \log p", "proved"),
        (COIN, r"\mathbb{E}_{\mathrm{x} \sim q}[x] = p", "invalid"),
        (COIN, r"\mathbb{E}_{x \sim q}[x] = p", "proved"),
        (COIN + r"let y \in 0..1", r"\mathbb{E}_q[\log q(y)] = \log q(y)", "invalid"),
        (COIN + r"random Y \in 0..1", r"\mathbb{E}_q[Y] = Y", "invalid"),
        (COIN, r"\mathbb{E}_q[\log p] = \log p", "proved"),
        (COIN + "let H, T \\in \\R\ndefine P(H) := p", "P(T) = p", "invalid"),
        (COIN + "let H, T \\in \\R\ndefine P(H) := p", "P(H) = p", "proved"),
        (EVENTS, r"P(HT) = P(A) P(B)", "proved"),
        (EVENTS + r"define AA := A \cap B", r"P(AA) = P(A)", "invalid"),
        (
            ARRAYS + r"let \hat{\mathbf{w}}^* \in \R^d",
            r"\sum \hat{w}^*_c x_c = x^T \hat{\mathbf{w}}^*",
            "proved",
        ),
        (ARRAYS, r"v^T \frac{\partial x}{\partial x} = \sum_i v_i", "invalid"),
        (ARRAYS, r"\nabla_x x = \mathbf{1}", "invalid"),
        (ARRAYS, r"\frac{\partial A}{\partial A} = I", "invalid"),
        (ARRAYS, r"v \odot \frac{\partial \tanh(x)}{\partial x} = v \odot (1 - \tanh(x)^2)", "proved"),
    ],
)
def test_the_verdict(set_up, claim, verdict):
    report = checked(set_up, claim)
    assert report.verdict == verdict, report.message


def test_a_singular_matrix_refutes_no_inverse_in_blocks():
    matrix = r"\begin{pmatrix} A & 0 \\ 0 & I_d \end{pmatrix}"
    slip = matrix + "^{-1} = " + matrix.replace("A", "I_d")
    text = block(f"{ARRAYS}assume A^2 = A\nrefute {slip}")
    assert "`M N = I`" in Book([text]).check(text).message
