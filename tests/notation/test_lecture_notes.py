"""Forms that lecture notes print: each true claim is proved, and its false neighbour is refuted."""

import pytest

from derivations.book.maths.mathml import fault
from derivations.checker import Book
from derivations.notation import outline
from tests.notation.reading import block

COINS = r"""
random A, B \in \{0, 1\}
assume \Pr(A = 1) > 0
assume \Pr(B = 1) > 0
"""
DIE = r"""
let K \in \N
random X \in 1..K
"""
DRAWN = r"""
random x, y, z \in \R
random (x, y) \sim P
"""
DENSITIES = r"""
let \phi \in (0, 1)
let x \in \R
define p(y) := \phi^y (1 - \phi)^{1 - y}
define p(x \mid y) := e^{-(x - y)^2 / 2}
define p(x) := p(x \mid y = 1) p(y = 1) + p(x \mid y = 0) p(y = 0)
define p(y \mid x) := \frac{p(x \mid y) p(y)}{p(x)}
"""
CLASSES = r"""
let K \in \N
let \theta, r \in \R_{>0}^K
let y \in 1..K
let x \in \R
define P_\theta(y) := \theta_y
define P_\theta(x \mid y) := e^{-r_y x}
define P(y) := r_y
define c := r_y
"""
DESCENT = r"""
let d \in \N
let w, w_t \in \R^d
define J(w) := w^T w
"""
KERNEL = r"""
let n, d \in \N
let x_i \in \R^d for i \in 1..n
let z \in \R^n
define K(u, v) := u^T v
define K_{ij} := K(x_i, x_j) for i, j \in 1..n
"""
SETS = r"""
let n, K \in \N
let u \in \R^n
let z_i \in 1..K for i \in 1..n
let S \subseteq 1..n
define C_k := \{i : z_i = k\} for k \in 1..K
define \mathcal{Y} := \{-1, 1\}
"""
ARRAYS = r"""
let n, d \in \N
let a_i \in \R^d for i \in 1..n
let u, v \in \R^d
let B \in \R^{n \times d}
define A_{ij} := (a_i)_j for i \in 1..n, j \in 1..d
"""
LOSS = r"""
let d \in \N
let w, x \in \R^d
let y \in \R
let \ell: \R \times \R \to \R
let f: \R^d \times \R^d \to \R
"""
LAYERS = r"""
let L, m \in \N
let W^l \in \R^{m \times m} for l \in 1..L
let a^l \in \R^m for l \in 0..L
let \sigma^2 \in \R_{>0}
let w^2 \in \R
let f^2: \R \to \R
"""
POINTS = r"""
let n, d \in \N
let x_i \in \R^d for i \in 1..n
let x \in \R^d
let y \in \R
let y^{(i)} \in \R for i \in 1..n
define f_i(u) := x_i^T u for i \in 1..n
define f(u) := \sum_i f_i(u)
define X_{ij} := (x_i)_j for i \in 1..n, j \in 1..d
"""
WORDS = r"""
let w, \hat{\vec{w}}, a \in \R
let g^{-1}: \R \to \R
define \Delta w := 2 w
define \mathrm{Data} := w
define \mathrm{MSE}(u) := u^2
define \mathrm{P}(u | v) := u v
"""
SAMPLE = r"""
let n, m \in \N
let y, Y \in \R^n
let w \in \R^{0..n}
let \mu, \nu \in \R
assume Y = y
random Z \sim \mathcal{N}(\mu, 1)
define L(\mu; u) := e^{-(u - \mu)^2}
define L(\mu; y_1, \dots, y_n) := \prod_i L(\mu; y_i)
define p(\{y_i\}_{i=1}^n \mid \mu) := \mu \sum_i y_i
define M := \mu \mathbf{1}_n
define \xi(y, \mu) := y - \mu
define \xi(Y, M) := \sum_i Y_i - M_i
"""
LATENT = r"""
let n, K \in \N
let z_i \in 1..K for i \in 1..n
let r \in \R_{>0}^K
assume \sum_k r_k = 1
define q(k) := r_k
"""
RISK = r"""
random X \in \R
let c \in \R
let f, g: \R \to \R
define h_w(u) := w u
define R(f) := \E[f(X)^2]
define S(f, u) := f'(u)
define T(f, g) := R(g) + R(f)
"""
PAIR = r"""
let x, y \in \{0, 1\}
define p(x, y) := \frac14
"""
LABELS = r"""
let n \in \N
let \phi_{k \mid y = 0}, \phi_{k \mid y = 1} \in \R for k \in 1..n
let w^{(\text{old})}, w^{(\text{new})} \in \R
"""

# Declarations, a left side, the right side that it has, and one that it has not.
CLAIMS = [
    (COINS, r"P(A = 1 \mid B = 1) P(B = 1)", "P(B = 1 | A = 1) P(A = 1)", "P(A = 1) P(B = 1)"),
    (COINS, r"P(A = 1, B = 1) + P(A = 1, B = 0)", "P(A = 1)", "P(B = 1)"),
    (COINS, r"\Pr(A \in \{0, 1\} \mid B = 1)", "1", "0"),
    (DIE, r"\sum_x x \Pr(X = x)", r"\E[X]", r"\E[X^2]"),
    (DRAWN, r"\E_{(x, y) \sim P}[x + y]", r"\E_x[x] + \E y", r"\E[x]"),
    (DRAWN, r"\operatorname{Var}_z[z]", r"\E(z - \E z)^2", r"\E z^2"),
    (DENSITIES, r"\log \frac{p(y = 1 | x)}{p(y = 0 | x)}", r"x - \frac12 + \log \frac{\phi}{1 - \phi}", "x"),
    (
        CLASSES,
        r"P_\theta(x | y) P_\theta(y) / \sum_y P_\theta(x | y) P_\theta(y)",
        r"\frac{\theta_y e^{-P(y) x}}{\sum_k \theta_k e^{-r_k x}}",
        "1",
    ),
    (POINTS, "f(x)", r"\sum_i \sum_j (x_i)_j (x)_j", r"n x^T x"),
    (POINTS, r"\nabla f(x)", r"\sum_i \nabla f_i(x)", "n x"),
    (POINTS, r"\partial_y \sum_i (y - y^{(i)})^2", r"2 n y - 2 \sum_i y^{(i)}", "0"),
    (POINTS, r"(x_i^T x_j)_{i,j}", "X X^T", "2 X X^T"),
    (POINTS, r"\begin{pmatrix} i X_{ij} \end{pmatrix}_{ij}", "(X_{ij} i)_{ij}", "(j X_{ij})_{ij}"),
    (POINTS, r"\begin{bmatrix} - & x_1^T & - \\ & \vdots & \\ - & x_n^T & - \end{bmatrix}", "X", "-X"),
    (POINTS, r"\begin{bmatrix} -x_1^T- \\ \vdots \\ -x_n^T- \end{bmatrix}", "X", "-X"),
    (POINTS, r"\begin{bmatrix} | & & | \\ x_1 & \cdots & x_n \\ | & & | \end{bmatrix}", "X^T", "-X^T"),
    (r"let m, m^\perp \in \R", r"{\color{red} \frac{d}{dm} m} {\color{blue} m^\perp}", r"m^\perp", "m"),
    (r"let p \in [0, \infty)", r"\arg\min_{0 \le p \le 1} (p + 1)^2", "0", "-1"),
    (r"let w \in \R", r"\arg\min_{\Delta w \in \R} (w + \Delta w)^2", "-w", "0"),
    (r"let p \in [0, 1]", r"\arg\min_p (p - 2)^2", "1", "2"),
    (r"let y \in 1..3", r"\arg\min_y (y - 5)^2", "3", "2"),
    (r"let p, q \in \R", r"\arg\min_{q \le p \le q + 1} p", "q", "p"),
    (r"let d^+, d^- \in \R", r"d^+ - \boxed{d^-}", "d^+ - d^-", "d^+"),
    (r"let p \in \R", r"p &= p \\ -2 p &", "-p - p", "p"),
    (WORDS, r"MSE(Data) + \Delta w^2", "5 w^2", "3 w^2"),
    (WORDS, r"argmin_{w} MSE(w - 1)", "1", "0"),
    (WORDS, r"\mathrm{P}(w | 2) + g^{-1}(w)", r"2 w + g^{-1}(\Delta w / 2)", "2 w"),
    (WORDS, r"log\frac{e^w}{e} + \hat{\vec{w}}{}^2", r"w - 1 + \hat{\vec{w}}^2", "w"),
    (WORDS, r"\left\{ \begin{array}{ll} w & w > 0 \\ -w & \text{else} \end{array} \right.", "|w|", "w"),
    (ARRAYS, r"\ensuremath{\text{\bf I}} u + \vec 0", "u", "v"),
    (SAMPLE, r"\log L(2 \mu; y_1, \dots, y_n)", r"\sum_i \log L(2 \mu; y_i)", "0"),
    (SAMPLE, r"p(\{y_i\}_{i=1}^n \mid 1)", r"\sum_i y_i", r"\mu"),
    (SAMPLE, r"\xi(Y, M)", r"\sum_i \xi(y_i, \mu)", r"\xi(y_1, \mu)"),
    (SAMPLE, r"(1, y_1, \dots, y_n) w", r"w_0 + \sum_{i=1}^n w_i y_i", r"\sum_{i=1}^n w_i y_i"),
    (SAMPLE, r"\E[Z^2 \mid \mu]", r"\mu^2 + 1", r"\mu^2"),
    (LATENT, r"\E_{z \sim q}[z + 1]", r"1 + \sum_k k r_k", r"\sum_k k r_k"),
    (LATENT, r"\E_{q(c)}[c]^2", r"(\sum_k k r_k)^2", r"\E_{c \sim q(c)} c^2"),
    (LATENT, r"\sum_{i=1}^n \E_{z_i \sim q} \log q(z_i)", r"n \sum_k r_k \log r_k", "0"),
    (r"let y \in \{0, 1\}", r"\sum_y 2^y", "3", "2"),
    ("let a, b \\in \\R\nassume a, b > 0", "|a| + |b|", r"a + b \qquad (2.1)", "a"),
    (RISK, "R(f) - R(h_c)", r"\E[f(X)^2] - c^2 \E[X^2]", "0"),
    (RISK, r"\partial_c R(h_c)", r"2 c \E[X^2]", "0"),
    (RISK, "S(h_3, c) + S(f, 0)", "3 + f'(0)", "3 c + f(0)"),
    (RISK, r"T(h_2, h_c)", r"(4 + c^2) \E[X^2]", r"8 \E[X^2]"),
    (SETS + r"define V := \{n + 1\}", "|V|", "1", "n + 1"),
    (PAIR, r"\E_{(x, y) \sim p}[(x y - \E_{(x, y) \sim p}[x y])^2]", "3 / 16", "1 / 4"),
    (SETS + r"assume u_1 = 0, u_i > 0 \quad \forall i \in 2..n", "u_1", "0", "1"),
    (
        LABELS,
        r"\sum_{k = 1, \dots, n} \phi_{k \mid y=1}",
        r"\sum_k \phi_{k|y=1}",
        r"\sum_k \phi_{k|y=0}",
    ),
    (LABELS, r"w^{(\text{old})} n^{[n = 1]}", r"w^{\textsf{(old)}}", r"w^{(\text{new})}"),
    (LABELS, r"\underbrace{n \mathrm{\;} n}_\mathrm{Bias^2}", "n^2", "n"),
    (DESCENT + r"assume w = \arg\min_{u \in \R^d} J(u)", "w", r"\arg\min_w 2 J(w)", r"\arg\max_w J(w)"),
    (LATENT, r"\E_q[k]", r"\sum_k k r_k", "1"),
    (ARRAYS + "let u_0 \\in \\R\nassume u_0, u_1 > 0", "|u_0 u_1|", "u_0 u_1", "u_0"),
    (r"let n \in \N_0", r"|n| &= n = \\ &", "n", r"\max(n, 1)"),
    (DESCENT, r"\nabla_w J(w_t)", "2 w_t", "0"),
    (r"let a_\mathbf{v}, a_\mathcal{D} \in \R", r"a_\mathbf{v}", r"a_{\mathbf{v}}", r"a_\mathcal{D}"),
    (KERNEL, "z^T K z", r"\sum_{i, j} z_i z_j K(x_i, x_j)", r"\sum_i z_i^2 K_{ii}"),
    (SETS, r"\sum_{i \in S} (u_i + 1)", r"|S| + \sum_i \mathbb{1}[i \in S] u_i", r"n + \sum_i u_i"),
    (SETS, r"\sum_k \sum_{i \in C_k} u_i", r"\sum_i u_i", r"K \sum_i u_i"),
    (SETS, r"\sum_{y \in \mathcal{Y}} (y + 2)", r"4 |\{0, 2, 0\}| - 4", "6"),
    (SETS, r"\sum_{i \in \{1, \dots, n\}} \mathbb{1}[u_i \in [0, 1)]", r"|\{i : 0 \le u_i < 1\}|", "n"),
    (ARRAYS, r"\begin{bmatrix} a_1^T u \\ a_2^T u \\ \vdots \\ a_n^T u \end{bmatrix}", "A u", "A v"),
    (SETS + r"define T := \{3\}", r"|T| + |\{n\}| + |\{1, \dots, n\}|", "n + 2", "2 n + 3"),
    (SETS, r"\sum_{i \in S} u_i + \sum_{i : i \notin S} u_i", r"\sum_i u_i", "0"),
    (SETS, r"\sum_{i \in S, j \in S} u_i u_j", r"(\sum_{i \in S} u_i)^2", r"(\sum_i u_i)^2"),
    (SETS, r"\sum_{1 \le i \le n, 1 \le k \le K} u_i", r"K \sum_i u_i", r"\sum_i u_i"),
    (ARRAYS, r"\begin{bmatrix} a_1 & \cdots & a_n \end{bmatrix}", "A^T", "B^T"),
    (
        ARRAYS,
        r"\begin{bmatrix} B_{11} & \dots & B_{1d} \\ & \vdots & \\ B_{n1} & \dots & B_{nd} \end{bmatrix}",
        "B",
        "A",
    ),
    (ARRAYS, r"\operatorname{diag}(u_1, \dots, u_d) v", r"(u_1 v_1, \dots, u_d v_d)^T", "u"),
    (ARRAYS, r"\max(u_1, \dots, u_d)", r"\max_j u_j", "u_1"),
    (LOSS, r"\frac{d}{dy} \ell(2 y, 1)^2", r"2 \ell(2 y, 1) \frac{d}{dy} \ell(2 y, 1)", "0"),
    (LOSS, r"\nabla_w (f(x; w) - y)^2", r"2 (f(x; w) - y) \nabla_w f(x; w)", r"\nabla_w f(x; w)"),
    (LOSS, "f(x + w - w, w)", "f(x, w)", "f(w, x)"),
    (LAYERS, r"(W^L a^{L-1})^T a^0", r"(a^{L-1})^T {W^L}^T a^0", r"(W^L a^L)^T a^0"),
    (LAYERS, r"\frac{\partial}{\partial \sigma^2} \log(\sigma^2)", r"\frac{1}{\sigma^2}", "0"),
    (LAYERS, r"\frac{\partial f^2(3 w^2)}{\partial w^2}", "3 {f^2}'(3 w^2)", "{f^2}'(3 w^2)"),
]
REFUSED = [
    (DRAWN, r"\Pr(y > 0 \mid x = 1) = 0", "given the value of a real variable"),
    (DRAWN, r"\E_x[x y] = 0", "independent x, y"),
    (DRAWN, r"\E_{z \sim Q}[z] = 0", r"must repeat a line `random z \sim Q`"),
    (DRAWN, r"\E_{(y, x) \sim P}[x] = 0", "must repeat a line"),
    (DRAWN + r"random z \sim P", "1 = 1", "two variables with one distribution"),
    (DRAWN + r"random z \sim Q_x", "1 = 1", "a law that has parameters"),
    (DRAWN + r"random z \sim q(z \mid x)", "1 = 1", "a law that has parameters"),
    (r"define \text{test error} := 2", r"1 = 1 \, \text{test~error}", "a reason, or a condition"),
    (ARRAYS, r"(u_1^0, \dots, u_1^d)^T = u", "from the index 1"),
    (LOSS, r"\frac{d}{dy} \ell(y, y^2) = \frac{\partial}{\partial y} \ell(y, y^2)", "held fixed"),
    (r"define p(x \mid y) := x" + "\nlet x, z \\in \\R", r"p(z \mid x) = z", "another density"),
    (DRAWN, r"\E_{x \sim P}[x] = 0", "must repeat a line"),
    (DENSITIES, "p(1) = 0", "another density"),
    (DENSITIES, r"p(\phi = 1 \mid x) = 0", "another density"),
    (DENSITIES + "define p(x) := 1", "1 = 1", "already in scope"),
    (KERNEL + "define z(t)_j := t for j \\in 1..2", "1 = 1", "already in scope"),
    (CLASSES, r"\sum_y P(y) - \theta_y = 0", "a sum of one term, or of several"),
    (CLASSES, r"\sum_y P(y) c = 0", "would hide the `y`"),
    (CLASSES, r"\sum_x P(x) = 0", "would hide the `x`"),
    (POINTS + r"let x_j \in \R^d for j \in 1..d", "1 = 1", "already in scope"),
    (POINTS + r"let X \in \R^{n \times d}", "1 = 1", "already in scope"),
    (POINTS, r"X x \in \R^d", "cannot compare"),
    (DENSITIES, r"p(x_1 = 1 \mid y = 0) = 0", "another density"),
    (r"let p, q \in \R", r"\arg\min_{p \le q} q = p", "does not hold `p`"),
    (WORDS + r"let g: \R \to \R", "1 = 1", "would be unrelated"),
    (SAMPLE, r"L(\mu; Y_1, \dots, Y_n) = 1", "in the form of its head"),
    (SAMPLE + r"define g(y) := L(\mu; y_1, \dots, y_n)", "1 = 1", "would hide the `y`"),
    (SAMPLE, r"\E[Z \mid \nu] = \mu", "given a constant"),
    (SAMPLE, r"\E[Z \mid \mu = 1] = 1", "nothing in this event is random"),
    (LATENT + "define c := z_1", r"\E_{z_1 \sim q}[c] = c", "would hide the `z`"),
    (LATENT, r"\E_{z_1 \sim q}[z_n] = 1", "a subscript does not fit"),
    (LATENT + r"random t \in \R", r"\E_{t \sim q}[t] = 1", "a mean under a density"),
    (LATENT + r"random t \in 1..K", r"\E_{t \sim q}[t] = \E[t]", "with `let`"),
    (RISK, "R(c) = 0", "the name of a function"),
    (RISK + "define r := f(c)\ndefine Q(f) := r + f(0)", "Q(g) = 0", "depends on the outer `f`"),
    (SAMPLE, r"L(0; y_1, y_2, \dots, y_n) = 0", "in the form of its head"),
    (SAMPLE, r"\xi(\mu, y_1, \dots, y_n) = 0", "must follow one pattern"),
    (PAIR, r"\E_{p(x, y)}[y] = y", "not a law of `x` alone"),
    (PAIR, r"\E_{(x, y) \sim p} x - y = 0", "a sum of one term, or of several"),
    (PAIR, r"x = 1 \implies x^2 = 1 \\ x^3 = 1", "one formula, or two"),
    (SETS, r"u_{(n)} = \max_i u_i", "an order statistic"),
    (SETS, r"\|u_{-1}\| \le \|u\|", "all but one entry"),
    (SETS, r"|\{1 \dots n\}| = n", "one formula, or two"),
    ("let t_0, t_1 \\in \\R\ndefine J(t) := t_0 + t_1", "J(0) = 0", "a name of its own"),
    (DENSITIES + r"let y \in 0..1", r"\log p(x) p(x \mid y) = 0", "of one factor, or of several"),
    (r"let p \in \R_{>0}", r"p > 0 \quad \forall p \ge 0", "the best of all values"),
    (r"let p, q \in \R", r"p q > 0 \quad \forall p > q > 0", "write this as `for"),
    (PAIR + r"random Y \sim \mathcal{N}(x, 1)", r"\sum_x \E[Y - x] = 0", "held fixed"),
    (PAIR, r"\E_{(x, y) \sim p}[x - y][x - y] = 0", "can be read two ways"),
    (r"let s, \mathrm{se} \in \R", "s e^2 = 0", "a product of letters"),
    (r"let n, \mathrm{SS}, \mathrm{nSS} \in \R", r"n \, SS = 0", "a product of letters"),
    (DESCENT, r"w := w - \nabla_w J(w)", "an assignment may only"),
    (DESCENT, r"w^T w) = J(w)", "did not expect"),
    (DESCENT, r"(w^T w = J(w)", "do not match"),
    ("let x, y, a \\in \\R\nassume y^2 = a x", r"\frac{d}{dx} (x + y^2) = 1", "held fixed"),
    (SETS, r"|\{n, \dots, 1\}| = n", "runs backwards"),
    (SETS, "S^T u = 0", "a set stands only after"),
    (SETS, "S_1 = 0", "expected 0 indices"),
    (ARRAYS, r"(u_d, \dots, u_1)^T = u", "every index between"),
    (ARRAYS, r"(0, u_2, \dots, u_d)^T = u", "every index between"),
    (ARRAYS, r"(u_2, \dots, u_d, 1)^T = u", "must follow one pattern"),
    (LOSS, "f(x, y) = 0", "takes a column of size d here"),
    (LOSS, r"\nabla f(x, w) = 0", "say which variable is meant"),
    (LAYERS + r"let w \in \R", "w^2 = 0", "would be unrelated"),
    (r"let \sigma^2 \in \R", "1 = 1", "a square is not any number"),
]


def checked(declarations, claim):
    text = block(f"{declarations}\nshow {claim}")
    return Book([text]).check(text)


@pytest.mark.parametrize(("declarations", "left", "right", "wrong"), CLAIMS, ids=[each[1] for each in CLAIMS])
def test_a_claim_and_its_false_neighbour(declarations, left, right, wrong):
    for side, verdict in ((right, "proved"), (wrong, "refuted")):
        report = checked(declarations, f"{left} = {side}")
        assert report.verdict == verdict, report.message
    *lines, shown = outline(block(f"{declarations}\nshow {left} = {right}")).statements
    assert not any(fault(each.latex) for each in (*lines, shown))
    assert checked(declarations, f"{shown.latex} = {shown.steps[0].right}").verdict == "proved"


@pytest.mark.parametrize(("declarations", "claim", "cause"), REFUSED, ids=[each[1] for each in REFUSED])
def test_what_could_mislead_is_refused(declarations, claim, cause):
    report = checked(declarations, claim)
    assert report.verdict == "invalid"
    assert cause in report.message


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\nabla_w J(w) = 2 w = 0 \implies w = 0", "proved"),
        (r"0 = \nabla_w J(w) = 2 w \implies w = 0", "proved"),
        (r"\nabla_w J(w) = 2 w = 0 \implies w = w_t", "refuted"),
        (r"\nabla_w J(w) = 3 w = 0 \implies w = 0", "unknown"),
        (r"\nabla_w J(w) = 2 w \in \R^d", "proved"),
        (r"\nabla_w J(w) = 2 w = 0 \iff w = 0", "proved"),
        (r"\nabla_w J(w) = -2 w = 0 \iff w = 0", "unknown"),
        (r"w = w_t = 0 \implies w + w_t = 0", "proved"),
        (r"2 w = 4 w_t \iff w = 4 w_t / 2 = 2 w_t", "proved"),
        (r"J(w) \ge 0 \quad \text{since } w_1^2 \ge 0", "proved"),
        (r"1 / J(w) \in \R", "refuted"),
        (r"\text{The gradient:} \quad \nabla_w J(w) \propto \mathbf{\mathbf{I}} w", "proved"),
        (r"\nabla_w J(w) \propto w_t", "refuted"),
    ],
)
def test_every_link_of_a_chain_is_checked(claim, verdict):
    assert checked(DESCENT, claim).verdict == verdict


@pytest.mark.parametrize(
    ("ranges", "verdict"),
    [
        (r"\quad \forall i \in \{1, \dots, n\}", "proved"),
        (r", \quad i = 1, 2, \ldots, n.", "proved"),
        (r"\quad \text{for} \; i = 1 \cdots n", "proved"),
        (r"\text{ for all $i \in 1..n$}", "proved"),
        (r"\quad \text{for } i = 0, \dots, n", "refuted"),
        (r"\quad \text{for some } i \in 1..n", "invalid"),
        (r"\quad i = 1, 3, \dots, n", "invalid"),
        (r"\quad \forall i", "invalid"),
    ],
)
def test_ranges_as_books_print_them(ranges, verdict):
    assert checked(r"let n \in \N", f"i^2 \\ge 1 {ranges}").verdict == verdict


def test_for_all_of_a_declared_name_is_over_its_whole_set():
    declarations = "let n \\in \\N\nlet i \\in 1..n\nlet u \\in \\R^n\nassume u_i > 0"
    assert checked(rf"{declarations} \quad \forall i", "u_1 > 0").verdict == "proved"
    assert checked(declarations, r"u_i > 0 \quad \forall i").verdict == "invalid"


def test_a_mean_under_weights_that_are_no_distribution_is_undefined():
    report = checked(LATENT.replace(r"assume \sum_k r_k = 1", ""), r"\E_{k \sim q}[1] = \sum_k r_k")
    assert report.verdict == "refuted"
    assert "the mean needs q(k) to be a distribution" in report.message


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"p(x \mid y) \propto e^{x y - x^2 / 2} \propto 2 e^{-x^2 / 2} e^{x y}", "proved"),
        (r"p(y \mid x) \propto p(x \mid y) p(y)", "proved"),
        (r"p(y \mid x) \propto p(x \mid y)", "invalid"),
        (r"p(y) \propto \phi^y", "refuted"),
        (r"p(y) \propto 0", "refuted"),
    ],
)
def test_a_density_is_proportional_in_what_stands_before_its_bar(claim, verdict):
    report = checked(DENSITIES + r"let y \in 0..1", claim)
    assert report.verdict == verdict, report.message


@pytest.mark.parametrize(
    ("declarations", "left", "by_custom", "otherwise"),
    [
        (DENSITIES, r"\log p(x | y = 0) p(y = 0)", r"\log(1 - \phi) - x^2 / 2", r"-(1 - \phi) x^2 / 2"),
        (DENSITIES, r"\prod_{j=1}^2 p(j x | y = 0) p(y = 0)", r"(1 - \phi) e^{-5 x^2 / 2}", "0"),
        (DENSITIES, r"\prod_{j=1}^2 j x", "2 x^2", "2 x"),
        ("let x, h \\in \\R\ndefine r := x h", "r(x + h)", "x h (x + h)", "(x + h) h"),
        ("let x \\in \\R\nlet f, g: \\R \\to \\R\nassume f(x) = g(x)", "f(x) f(0)", "g(x) f(0)", "g(x) g(0)"),
        (DIE, r"\E(X)^2", r"(\E[X])^2", r"\E[X^2]"),
    ],
)
def test_custom_is_enough_for_a_proof_and_not_for_a_refutation(declarations, left, by_custom, otherwise):
    assert checked(declarations, f"{left} = {by_custom}").verdict == "proved"
    report = checked(declarations, f"{left} = {otherwise}")
    assert report.verdict == "invalid"
    assert "can be read two ways" in report.message
    assert "this fails at" in report.message


def test_a_heading_and_a_bare_range_print_as_words():
    (shown,) = outline(block(r"show \text{Squares:} \quad w^2 \ge 0 \quad \forall w")).statements
    assert (shown.reason, shown.ranges) == ("Squares", r"\text{all } w")


def test_one_name_before_a_relation_is_no_list():
    assert checked("let a, b, c \\in \\R\nassume a := b = c", "a = c").verdict == "proved"
