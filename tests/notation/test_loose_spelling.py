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


TYPESET = r"""
let a \in \R
let n \in \N
random X \in \R
let \mathbf{x}, \boldsymbol{\theta} \in \R^n
let f: \R \times \R \to \R
"""


@pytest.mark.parametrize(
    ("unusual", "usual"),
    [
        (r"\mathds{E}[X] + \Bbb E[X] + \operatorname*{\mathbb{E}}[X] + {\rm I\kern-.3em E}[X]", r"4 \E[X]"),
        (r"\E\mathopen{}\mleft[X \mspace{3mu}{|}\mskip 3mu X^2\mright]\mathclose{}", r"\E[X \mid X^2]"),
        (r"\mathop{\rm sign}\limits (a)\xspace", r"\operatorname{sign}(a)"),
        (r"\mbox{\boldmath$\theta$} + \bm{\mathrm{x}} + \symbf{x}", r"\boldsymbol{\theta} + 2 \mathbf{x}"),
        (r"\mathbf{x}^{\mkern-1.5mu\mathsf{T}} + \mathbf{x}^{\sf T}", r"2 \mathbf{x}^T"),
        (r"\sum_{\mathclap{i=1}}^n \smash{a}", "n a"),
        (r"\abs{a} + \norm{\mathbf{x}} + \pdv{a^2}{a} + \dv{a^3}{a}", r"|a| + \|\mathbf{x}\| + 2 a + 3 a^2"),
        (r"\frac{\partial^2 a^3}{\partial^2 a}", "6 a"),
        (r"\iint f(s, t) \,ds \,dt", r"\int \int f(s, t) \,dt \,ds"),
        (r"\int \cdots \int f(s, t) \,ds \,dt", r"\int \int f(s, t) \,dt \,ds"),
        (r"\frac{\partial^{2} x_1^3}{\partial^{2} x_1}", "6 x_1"),
        (r"\mathbf{xx}^T", r"\mathbf{x} \mathbf{x}^T"),
        (r"\int_1^2 \frac{dt}{t}", r"\log 2"),
        (r"(\mathbf{x} \mathbf{x}^T)_{(n \times n)}", r"\mathbf{x} \mathbf{x}^T"),
        (r"\sup_{t \in \R} (a t - t^2 / 2)", "a^2 / 2"),
        (r"\max_{t \in [0, 1]} t (1 - t)", r"\frac14"),
    ],
)
def test_another_way_to_print_it_has_the_same_value(unusual, usual):
    assert checked(TYPESET, f"{unusual} = {usual}").verdict == "proved"
    assert checked(TYPESET, f"{unusual} = -({usual})").verdict in ("refuted", "unknown")


def test_a_vertex_outside_the_set_proves_no_extreme():
    assert checked("", r"\max_{t \in [0, 1]} t (3 - t) = \frac94").verdict == "unknown"


COURSE = r"""
let n, d \in \N
let X \in \R^{n \times d}
let A \in \R^{n \times n}
let y \in \R_{>0}^n
let a, \mu \in \R
let \lambda \in (0, 1)
random B \sim \operatorname{Bernoulli}(\lambda)
random Z \sim \mathcal{N}(\mu, 1)
"""


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\arg\min_w \|X w - y\|^2 + \|w\|^2 = (X^T X + I)^{-1} X^T y", "proved"),
        (r"\arg\min_w (w - a)^2 = -a", "refuted"),
        (r"\min_w (w - a)^2 = 0", "proved"),
        (r"\arg\min_w \|w\|^2 = 0", "invalid"),
        (r"\arg\min_k (k - a)^2 = a", "invalid"),
        (r"\arg\max_p p^2 (1 - p) = \frac23", "invalid"),
        (r"\sum_j I_{kj} y_j = y_k for k \in 1..n", "proved"),
        (r"I_{nd} = I_{nd}", "invalid"),
        (r"\log \lambda \sum_i y_i = \sum_i y_i \log \lambda", "proved"),
        (r"\log \lambda \sum_i y_i = \log \lambda + \log \sum_i y_i", "invalid"),
        (r"\operatorname{tr}(A)^2 \ge 0", "proved"),
        (r"\operatorname{tr}(A + A)^2 \ge 0", "invalid"),
        (r"\operatorname{diag}(y)^{-1/2} y = \sqrt{y}", "proved"),
        (r"\operatorname{diag}(y)^d y = y", "refuted"),
        (r"a - a =& 0 \\ - a + a =& 0", "proved"),
        (r"a \mu = 0 \iff a = 0 \text{ or } \mu = 0", "proved"),
        (r"a = 0 \text{ or } \mu = 0 \implies a = 0", "refuted"),
        (r"\sin(y)^2 + \cos(y)^2 = \mathbf{1}", "proved"),
        (r"\sin(y)^2 + \cos(y)^2 = n", "invalid"),
        (r"\log(1 - \lambda)^{n - d} = (n - d) \log(1 - \lambda)", "proved"),
        (r"\log(1 + \lambda)^{1/2} = \frac12 \log(1 + \lambda)", "invalid"),
        (r"(a, \mu) = \arg\min_{u, v} (u - a)^2 + (v - \mu)^2", "proved"),
        (r"(\mu, a) = \arg\min_{u, v} (u - a)^2 + (v - \mu)^2", "refuted"),
        (r"a (1 + \mu) = a + a \mu \quad \text{multiplied out}", "proved"),
        (r"E(Z - a)^2 = 1 + (\mu - a)^2", "proved"),
        (r"E(Z - a)^2 = (\mu - a)^2", "invalid"),
        (r"E((Z - a)^2) - E(Z - a)^2 = 0", "invalid"),
        (r"E_Z Z = \mu", "proved"),
        ("a + a = \\\n  2 a.\\ \\", "proved"),
        (r"(a + 1)^2 = a^2 + 1 \to \min_a", "refuted"),
        (r"\arg\min_\sigma (\sigma^2 - 1)^2 = 1", "invalid"),
        (r"E(Z + 1) a = a \mu + a", "proved"),
        (r"E(Z + 1) Z = Z \mu + Z", "invalid"),
        (r"A^d = A^d", "invalid"),
        (r"\E[\partial_\lambda (B \log \lambda + (1 - B) \log(1 - \lambda))] = 0", "proved"),
        (r"\E[\partial_\mu \log e^{-(Z - \mu)^2}] = 0", "proved"),
        (r"\partial_\lambda (\lambda \E[B]) = \E[B]", "invalid"),
        (r"\partial_\mu (Z^2 + \mu) = 1", "invalid"),
    ],
)
def test_what_a_first_course_leaves_understood(claim, verdict):
    report = checked(COURSE, claim)
    assert report.verdict == verdict, report.message
