"""What notes write loosely, and any reader understands."""

import pytest

from tests.notation.test_lecture_notes import checked

NUMBERS = r"""
let n, k \in \N
let x, \sigma \in \R_{>0}
let a, \mu \in \R
let u \in \R^n
define g(t) := t + 1
define \phi(v) := 2 v
define N(a \mid \mu, \sigma^2) := \frac{1}{\sigma} e^{-(a - \mu)^2 / (2 \sigma^2)}
define f_X(t) := t^2
"""
ITERATES = r"""
let k, j \in \N
let w^{(k)}, w^{(j)} \in \R
define w^{(k+1)} := 2 w^{(k)}
"""
ROWS = r"""
let n, d \in \N
let A \in \R^{n \times d}
define A_i := A_{i,:} for i \in 1..n
let y^{(i)}, z^{(i)} \in \R for i \in 1..n
define L(y \mid t) := \sum_i t y^{(i)}
"""
SETS = r"""
let d \in \N
let w \in \R^d \setminus \{0\}
let S \in \mathbb{S}^d_{++}
let u \in \R^d
let a, b, t \in \R
define T := 2 S
define y := e^{2 t}
let L: \R \times \R \to \R
define g(b) := \min_a L(a, b)
define h(a) := \max_b L(a, b)
"""
LAWS = r"""
let m \in \N
let a, b \in \R_{>0}^m
let x \in \R
define D(f \| g) := \sum_{z=1}^m f(z) \log \frac{f(z)}{g(z)}
define q(z) := a_z
define p(z \mid x) := b_z e^x
let y \in 1..m
define h(x) := \arg\max_y p(y \mid x)
"""


@pytest.mark.parametrize(
    ("declarations", "claim", "verdict"),
    [
        (NUMBERS, r"log\ x + logx + ln\,x + log\sigma = \log(x^3 \sigma)", "proved"),
        (NUMBERS, r"sin^2(a) + tanh'(a) = 2 - \cos^2 a - \tanh^2(a)", "proved"),
        (NUMBERS, r"\tanh'(2 a) = 2 (1 - \tanh^2(2 a))", "refuted"),
        (NUMBERS, r"|a| = \begin{cases} a & if\ a > 0\ and\ x > 0 \\ -a & otherwise \end{cases}", "proved"),
        (NUMBERS, r"g^2(a) + \phi^T(u) u = (a + 1)^2 + 2 u^T u", "proved"),
        (NUMBERS, "g^2(a) = a + 2", "invalid"),
        (NUMBERS, r"N(a \mid a, \sigma^2) + N(0 \mid 0, 4) = 1 / \sigma + 1/2", "proved"),
        (NUMBERS, r"N(0 \mid 0, 4) = 1/4", "refuted"),
        (NUMBERS, r"g(a) = a + 1 \rightarrow \frac{d f_X(a)}{da} = 2 a", "proved"),
        (ITERATES, "w^{(k+1)} - w^{(k)} = w^{(k)}", "proved"),
        (ITERATES + "assume k = j", "w^{(k)} = w^{(j)}", "invalid"),
        (ITERATES + "assume w^{(k)} = 0", r"w^{(k)} = 0 \quad \forall k", "invalid"),
        (ITERATES, r"\sum_{k=1}^2 w^{(k)} = 2 w^{(k)}", "invalid"),
        (ITERATES + "define r := w^{(k)}", r"\sum_{k=1}^2 r = 2 r", "invalid"),
        (ROWS, r"\sum_i A_i A_i^T = \sum_{i,j} A_{ij}^2", "proved"),
        (ROWS, r"L(y \mid 2) = 2 \sum_i y^{(i)}", "proved"),
        (ROWS, r"L(z \mid 2) = 2 \sum_i y^{(i)}", "invalid"),
        (LAWS, r"D(q(z) \| p(z \mid x)) = \sum_z a_z (\log a_z - \log b_z - x)", "proved"),
        (LAWS, r"D(q(z) \| p(z \mid x)) = D(p(z \mid x) \| q(z))", "refuted"),
        (SETS, r"\arg\max_w \frac{w^T T w}{w^T w} = \arg\max_w \frac{w^T S^T w}{w^T w}", "proved"),
        (SETS, r"\arg\max_u \frac{u^T T u}{u^T u} = \arg\max_u \frac{u^T S u}{u^T u}", "invalid"),
        (SETS, r"\arg\max_S \log \det S = \arg\min_S -\log \det S", "proved"),
        (SETS, r"w_1 \ne 0", "refuted"),
        (SETS, r"w^T S w > 0, \quad 1 + 1 = 2", "proved"),
        (SETS, r"|a| = a, \quad a \ge 0", "invalid"),
        (SETS, r"w^T S w > 0\ s.t.\ w \ne 0", "proved"),
        (SETS, "y' = (e^{2 t})' = 2 y", "proved"),
        (SETS, r"y'' = 4 y \leftrightarrow y' = 2 y", "proved"),
        (SETS, "(t^2)' = v", "invalid"),
        (SETS, r"g(b) = \min_a L(a, b) \le L(1, b)", "proved"),
        (SETS, r"\max_b g(b) \le \min_a h(a)", "proved"),
        (SETS, r"g(b) \ge L(1, b)", "refuted"),
        (SETS, "g(1) = g(b)", "invalid"),
        (
            "let x_i^{(j)} \\in \\R for i \\in 1..3, j \\in 1..2",
            r"\|x_3\|^2 = \sum_j (x_3^{(j)})^2",
            "proved",
        ),
        (LAWS, r"h(x) = \arg\max_y \log b_y", "proved"),
        (LAWS, "h(x) = h(0)", "invalid"),
        ("random X, Y \\in \\R\ndefine H(X) := 1\ndefine H(Y) := 2", "H(X) + H(Y) = 3", "proved"),
    ],
)
def test_the_verdict(declarations, claim, verdict):
    report = checked(declarations, claim)
    assert report.verdict == verdict, report.message
