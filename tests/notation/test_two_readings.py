"""Each form in the table of two readings: where a reading is taken, and where the text is refused."""

import re
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from derivations.checker import Book
from derivations.notation import NotationError
from derivations.notation.readings import Form
from tests.notation.reading import SET_UP, THEORY, block, read, value

MANUAL = Path(__file__).parents[2] / "docs/reference/notation.md"
MORE = r"""
define r := a^2
define g(s) := s^2 + 1
define D(s) := \partial_a s
let z_i \in \mathbb{R}^d for i \in 1..n
random Y \in \mathbb{R}
"""
EXTENDED = read(MORE, THEORY)[0]

# Text, and the same with only one reading.
TAKEN = [
    (r"{a} {b c} + {a - b}", "a b c + a - b"),
    (r"\exp{(a)}^2", r"(\exp(a))^2"),
    (r"\frac12 a + \frac1n", r"\frac{a}{2} + \frac{1}{n}"),
    ("exp(a) + b log a + tr(A)", r"\exp(a) + b \log(a) + \operatorname{tr}(A)"),
    ("r (1 - r) + r(1 - r)", "2 a^2 - 2 a^4"),
    (r"\log 2 \pi a^2 + \sin 2 a", r"\log(2 \pi a^2) + \sin(2 a)"),
    (r"\sin a \cos a + \log a \log b", r"\sin(a) \cos(a) + \log(a) \log(b)"),
    (r"\log \frac{1}{a} \exp(b)", r"b - \log(a)"),
    (r"\operatorname{tr} A B", r"\operatorname{tr}(A B)"),
    (r"\tanh^2(a) + f(a)^2", r"(\tanh(a))^2 + a^6"),
    (r"a / f(b) \cdot c", r"\frac{a c}{b^3}"),
    (r"a \sum_i u_i - v_i", r"a \sum_{i=1}^{d} (u_i - v_i)"),
    (r"\sum_i u_i - v_i + \sum_i y_i", r"(\sum_i (u_i - v_i)) + (\sum_i y_i)"),
    (r"\prod_i u_i \prod_i v_i", r"(\prod_{i=1}^{d} u_i) (\prod_{i=1}^{d} v_i)"),
    (r"\sum_i \theta_i + \sum y_i", r"\sum_{i=0}^{d} \theta_i + \sum_{i=1}^{n} y_i"),
    (r"\sum_{i \ne j} u_i + \sum_{i < l} y_i y_l", "u_2 + y_1 y_2 + y_1 y_3 + y_2 y_3"),
    (r"\theta_0 + \theta_1 u_1 + \cdots + \theta_d u_d", r"\theta_0 + \sum_{i=1}^{d} \theta_i u_i"),
    (r"a - y_1 - y_2 - \dots - y_n", r"a - \sum_i y_i"),
    (r"1 + 2 + \cdots + m", "10"),
    (r"1 + 2 + \cdots + (m - 1) + m", "10"),
    ("(1 - a)^{(n - j)}", "1"),
    (r"1^2 + \cdots + n^2", "14"),
    (r"1 + a + a^2 + \cdots + a^n", "15"),
    (r"1 + a + \cdots + a^{n - 1}", "7"),
    (r"1 + \frac{1}{2} + \cdots + \frac{1}{n}", r"\frac{11}{6}"),
    (r"y_1 + 2 y_2 + \cdots + n y_n", r"\sum_i i y_i"),
    (r"\sum_{i \in [n]} i", "6"),
    (r"v_1 \cdots v_d", "15"),
    (r"A_{1j} + A_{21} + \theta_{2j}", r"A_{1,j} + A_{2,1} + \theta_2"),
    ("a^{(1 - j)}", "1"),
    ("(u^T v)^T + x^{(1)}{}^T u", "v^T u + u^T x^{(1)}"),
    ("r(1 - b)", "a^2 - a^2 b"),
    ("|A| + ||u||^2 + ||u||_1", r"\det(A) + \|u\|^2 + \|u\|_1"),
    (r"1 - \exp(u)", r"\begin{pmatrix} 1 - e^{u_1} \\ 1 - e^{u_2} \end{pmatrix}"),
    ("g(u) + g'(u)", r"u \odot u + \mathbf{1} + 2 u"),
    (r"X u \odot y", r"(X u) \odot y"),
    (r"u \odot v y^T", r"(u \odot v) y^T"),
    (r"\frac{d}{da} a^2 + \frac{d}{d + n} + \frac{d}{d (d + 1)}", r"4 + \frac{2}{5} + \frac{1}{3}"),
    (r"\partial_a a f(a)", "4 a^3"),
    (r"\nabla_u J(u)^T v", r"(\nabla J(u))^T v"),
    (r"v^T \nabla^2_u J(u) v", r"2 \|X v\|^2"),
    (r"\frac{\partial f(a)}{\partial a} (1 - a)", "3 a^2 - 3 a^3"),
    (r"\frac{\partial a^4}{\partial a^2} + \frac{\partial^2 a^4}{\partial a^2}", "14 a^2"),
    (r"\frac{\partial (a r^2)}{\partial r}", "2 a^3"),
    ("D(b)", "0"),
    (r"A_{11} + \cdots + A_{dd}", "6"),
    (r"\sum_{1 \le i < l \le n} i l + \sum_{\substack{i=1 \\ i \ne j}}^n i", "16"),
    (r"\cos(a b + 1) a + (a \; + \; b \ \log a)", r"a \cos(7) + a + b \log(a)"),
    (r"\sum_{i \notin \{1, 3\}} (y_i + 1)", "1"),
    (r"\max_i u_i - v_i", "-2"),
    (r"\max_{1 \le s \le n} y^{(s)} + \min_{1 \le i \le n} i", "3"),
    (r"\cos \pi a", "1"),
    (r"(a - c)^2 / 2 b^2", r"\frac{49}{18}"),
    (r"\log \frac{1}{a} e^b", r"b - \log(a)"),
    (r"u_1 / \sum_i u_i \cdot v_i", r"-\frac{1}{7}"),
    (r"\sum_{0 \le i < n} i", "3"),
    ("(0 a)^{1/2}", "0"),
    (r"\sum_{1 \le i, l \le 2} y_i y_l", "(y_1 + y_2)^2"),
    (r"\sum_{1 \le i, l \le 2, i \ne l} y_i y_l", "2 y_1 y_2"),
]
REFUSED = {
    Form.ROWS: [
        r"show [1 \quad -1] u = 0",
        r"show (a \; b)^T = 0",
        r"show a = a^2 \ \ \ (3)",
        r"show \begin{pmatrix} a \ b \end{pmatrix} = 0",
        r"show \begin{pmatrix} 1 \quad -2 \\ 1 \end{pmatrix} = 0",
        r"show a &= b. \\ & -b \\ &= c",
        r"assume &a + b = 3, \\ &-a + b = 1",
        r"show a &= b. \\ &+c = 1",
        "show $$a = b$$\n  $$-b = -a$$",
        "assume a = 2\n  b = 3",
        r"show a &= b & c &= 1 \\ &= 2",
        r"show a &= b && \times 2 \\ \iff 2 a &= 2 b",
        r"show \Pr(Y < 0, Y > 1) = 0",
        r"show a = b \\ -c = a",
        "show a = b -\n  - c",
        r"show a^2 > 1 \iff a < -1, a > 1",
        r"show a^2 = b^2 \implies a - b = 0, a + b = 0",
        r"show \mathbb{1}[a < b, c < a] = 0",
        r"show \|[u_1 \dots u_d]\|_1 = 0",
        r"show (u_1 \cdots u_d)^\top = 0",
        r"show a = b \quad (c + 1)",
        r"show a &= b - \\ & - c",
        r"assume 0 \le a, b \le 1",
        r"show \mathbb{1}[0 \le a, b \le 1] = 0",
        r"show \Pr(a \le Y, Y^2 \le b) = 0",
        r"show \sum_{k \le i, l \le n} y_i y_l = 0",
        r"show s q \le 1 for s, q \in \R, 0 \le s, q \le 1",
        r"show a^2 = 1 \iff a = 1, a = -1",
        r"show |a| = a, \quad a \ge 0",
    ],
    Form.WORDS: [
        r"show a + a = 2 a \quad \text{by algebra, so } a = 1",
        r"show \log e = 1 \quad \text{(base 2)}",
        r"show |a| \overset{(a > 0)}{=} a",
        r"show |a| = a \tag{for $a \ge 0$}",
        r"show |a| = a \tag{$a > 0$}",
        r"show 2 = 2 \text{ dozen}",
        r"show a + a = 2 a \text{$+ 1$}",
        r"show a + a = 2 a \quad \text{$= 3 a$}",
        r"show a + a = 2 a \text{ $b$}",
        r"show \text{Sum:} \quad a + a = 2 a \qquad \text{Square:} \quad a a = 2 a",
        r"show a + a = 2 a \quad (\text{since } 1 + 1 = 2) = 3 a",
        r"show a + a = 2 a \quad \text{since } 1 + 1 = 2, \qquad a a = 2 a",
        r"show a + a = 2 a. \quad \text{By symmetry, } b + b = b",
        r"show a + 0 = a \quad \text{has a unique solution}",
        r"show a^2 \ge 0 \quad \text{but equality is impossible}",
        r"show \log 2 = 1 \quad \text{bit}",
        r"show |a| = a \quad \text{(a > 0)}",
        r"show e^a = 1 + a \quad \text{to first order}",
        r"show b^2 = b \quad \text{(b binary)}",
        r"show |a| = a \quad \text{valid for $a \ge 0$}",
        r"show |a| = a \quad \text{($a$ positive)}",
        r"show n^2 = n \quad \text{(mod 2)}",
        r"show \sqrt{a^2} = a \quad \text{(nonnegative $a$)}",
        r"show a = a \quad \text{this is wrong}",
        "define \\text{test error} := a\nshow b = 2 \\text{test error}",
        r"let s \in \R \quad \text{positive}",
        r"show |a| = a \quad \text{($a > 0$)}",
        r"show |a| = a \quad \text{\textit{if} $a > 0$}",
        r"assume a > 0 \quad \text{or $b > 0$}",
        r"show |a| = a \quad \text{$a > 0$}",
        r"show a = a \text{ + const}",
        r"show a = b \text{ (as above)} + c",
        r"show a = b \text{ (so) } = c",
        r"show |a| = a \text{ only if } a > 0",
        r"assume u_j > 0 \quad \text{for some } j",
    ],
    Form.BRACES: [r"show 2 \underbrace{a + b}_{c} = 0", r"show \log{a}^2 = 0", r"show \log{2} a = 0"],
    Form.ZERO_TERM: [r"show \sum_{i=0}^n i a^{i-1} = \sum_{i=1}^n i a^{i-1}"],
    Form.DIGITS: ["show {2}{3} = 6"],
    Form.PLAIN_WORD: ["show e x p(a) = 1"],
    Form.CALL: [
        "show u(j - 1) = 0",
        "let \\Delta \\in \\R\nshow \\Delta a = 0",
        "let \\sigma \\in \\R\nshow \\sigma(a + b) = 0",
        "let \\phi \\in \\R\nshow \\phi(u^T v) = 0",
        "show r(0) = 0",
        "show r(a + 1) = 0",
        "show r (2 a) = 0",
        "show b(a)^2 = 0",
        "show r(b + c) = 0",
        "define w := a b u\nshow w(2 a) = 0",
    ],
    Form.DENSITY: ["define p(a | b) := a\nshow p(b | a) = 0", "define p(a, b) := a\nshow p(b, a) = 0"],
    Form.OPERAND: [
        r"show \log \frac12 e^a = 0",
        r"show \log 2 \pi \, a = 0",
        r"show \operatorname{tr} A \, B = 0",
        r"show \sin (n + 1) \pi = 0",
        r"show \cos(a + b) c = 0",
        r"show \log [a + b] [a + c] = 0",
        r"show \cos 2 a \, e^{-a} = 0",
        r"show \cos 2 a b = 0",
        r"show \log \frac{a}{b} e^c = 0",
        r"show \log (a + b)(a + c) = 0",
        r"show \log a \cdot b = 0",
        r"show \log a \exp b = 0",
        r"show \det A B = 0",
        r"show \sin \sum_i u_i \cos a = 0",
        r"show \log \sum_i e^{u_i} / a = 0",
        r"show \log \sum_i e^{u_i} \sum_l v_l = 0",
    ],
    Form.POWER_OF_FUNCTION: [
        r"show \E[Y]_+ = 0",
        "define Z := Y - a\nshow \\E(Z)^2 = 0",
        r"show \E[b (a - Y)]^2 = 0",
        r"show \max_i \{u_i\}^2 = 0",
        r"show \E\{Y - \E(Y)\}(Y - a) = 0",
        r"show \E[Y - m]^2 = 0",
        "define \\mu := \\E[Y]\nshow \\E[Y - \\mu]^2 = 0",
        r"show \mathbb{E}(Y - a)^2 = 0",
        r"show \E Y Y = 0",
        r"show \E Y \cdot \mathbb{1}[Y > 0] = 0",
        r"show \E[Y - a][Y - a] = 0",
        r"show \E[Y - \E Y]^2 = 0",
        r"show \exp \left(a + b\right)^2 = 0",
    ],
    Form.SLASH: [
        r"show a / \boxed{b / 2} c = 0",
        r"show (a - b)^2 / 2 \, c^2 = 0",
        "show a / b (c + 1) = 0",
        r"show a / \sum_i u_i \sum_i v_i = 0",
        r"show u_1 / \sum_i u_i \times 100 = 0",
        r"show 1 / \sum_i \sum_l A_{il} a = 0",
    ],
    Form.LONG_SUM: [
        r"show \sum_i u_i - v_i + a = 0",
        r"show \sum_i \sum_l u_l - u_i = 0",
        r"show \sum_k u_k - v_k = 0",
    ],
    Form.SECOND_USE: [r"show \sum_k u_k \cdot v_k = 0", r"show \sum_{k=1}^k u_k = 0"],
    Form.ROUNDING: ["show 2/3 = 0.67"],
    Form.LONG_PRODUCT: [
        r"show \prod_{i=1}^n a \prod_{l=1}^d b = 0",
        r"show \max_i \{u_i\} a = 0",
        r"show \prod_i u_i a^n b = 0",
        r"show \prod_i u_i \prod_l v_l = 0",
        r"show \prod_i f(u_i) f(a) = 0",
        r"show \prod_i u_i (1 - a)^n = 0",
        r"show \max_i u_i v_1 = 0",
        r"show \prod_i u_i \exp(-\sum_l v_l) = 0",
    ],
    Form.IMPLIED_RANGE: [
        r"show \frac{\partial}{\partial u_j} \sum_{j < l} u_j u_l = 0",
        r"show \sum_{i, j \ge 1} u_i u_j = 0",
        r"show \sum_{i < l = 1}^{n} y_i y_l = 0",
        r"show \sum_{i \ne j, i = 1}^{d} u_i = 0",
        "define p(d) := \\sum_i u_i / d\nshow p(1) = 0",
        r"show \sum_{i=d}^{1} u_i = 0",
        r"show \sum_i u_i y_i = 0",
        r"show \sum_{i=1} u_i = 0",
    ],
    Form.DOTS: [
        r"show i \le n^2 for i \in \{1^2, \dots, n^2\}",
        r"show |\{2, \dots, 2 n\}| = n",
        r"show a^8 + \cdots + a^2 + 1 = 0",
        r"show 1 + 2 + \cdots + n + 1 = 0",
        r"show 1 + a^2 + \cdots + a^8 = 0",
        r"show a + a^3 + \cdots + a^9 = 0",
        r"show u_j + \cdots + u_k = 0",
        r"show u_1 + u_3 + \cdots + u_d = 0",
        r"show u_2 + \cdots + u_{2 d} = 0",
        r"show 1 + \cdots + 2^n = 0",
    ],
    Form.LABEL: [
        "let \\mathbf{w} \\in \\R^d\nlet w_i \\in \\R for i \\in 1..d",
        "let w_1 \\in \\R\nlet \\mathbf{w} \\in \\R^d",
        r"show a \in \arg\min_{u_1 \in \R} u^T u",
        "define p(u_1) := u^T u\nshow p(0) = p(1)",
        "let W^{(1)} \\in \\R\ndefine p(W) := W^{(1)}\nshow p'(a) = 0",
        "let \\phi_{l | y = 1} \\in \\R for l \\in 1..d\ndefine p(\\phi) := \\phi_{1|y=1}\nshow p(0) = 0",
        "let u_0 \\in \\R\nshow \\sum_{i=0}^d u_i^2 \\ge 0",
        "let s_i \\in \\mathbb{R}\nshow \\sum_{i=1}^{n} s_i = 0",
        "let s_{q^{(i)}} \\in \\mathbb{R}\nshow \\sum_{i=1}^{n} s_{q^{(i)}} = 0",
        "let s_1 \\in \\mathbb{R}\ndefine p(s) := s_1\nshow p(u) = 0",
    ],
    Form.INDEX_RUN: ["show z_{2j} = 0", "show z_{12} = 0"],
    Form.ITERATE: ["show a^{(2)} = 0", "show u_j^{(n + 1)} = 0", "show (a b)^{(2)} = a^2 b^2"],
    Form.TRANSPOSE: ["let T \\in \\mathbb{N}\nshow A^T = B", "let T \\in \\mathbb{N}\nshow (u^T v)^T = 0"],
    Form.SCRIPTED_ENTRY: ["show A^{-1}_{jk} = 0", "show A^{-2}_{jk} = 0", "show A^3_{jk} = (A^3)_{jk}"],
    Form.CONSTANT: [
        "let e \\in \\mathbb{R}\nshow e^{-a} = 0",
        "let \\pi \\in \\mathbb{R}\nshow \\sqrt{2 \\pi} = 0",
    ],
    Form.BARS: ["show |u| = 0", "show |a + 2|b| + c| = 0"],
    Form.ENTRYWISE: [r"show \exp(A) = B", "show e^A = B"],
    Form.DOT: [
        r"show \tanh(A)^2 = B",
        "define p(s) := |s|\nshow p(A) = 0",
        "define p(s) := s \\cdot (1 - s)\nshow p(u) = 0",
        "define p(s) := s \\tanh(s)\nshow p(A) = 0",
        "define p(s) := \\max(0, s)^2\nshow p(A) = 0",
    ],
    Form.HADAMARD: [r"show A u \odot v = 0"],
    Form.STAR: ["show A * B = 0", "show u * v = 0"],
    Form.BROADCAST: ["show u + a = u", "show u^3 = u"],
    Form.NORM: [r"show \|X\|^2 = 0"],
    Form.LIST: ["show (u, v) = (v, u)", "show [A, B] = 0"],
    Form.SLICE: [r"show X_{1 \cdot} = 0"],
    Form.LAYOUT: [r"show \frac{\partial u^T v}{\partial u} \frac{\partial u^T A v}{\partial A} = 0"],
    Form.EVALUATION: [r"show a + a^2 |_{a = 1} = 2"],
    Form.INTEGRAND: [
        r"show \int_0^1 d a \,da = 0",
        r"show \int_0^1 da \, a = 0",
        r"show \int_a f(a) + a = 0",
    ],
    Form.NO_LIMITS: [
        r"show \int a \,da = \frac{a^2}{2}",
        "let q: \\R \\to \\R\ndefine Q(s) := 2 \\int q(s) \\,ds",
        "let q: \\R \\to \\R\nshow \\int q'(a) \\,da = q(a)",
        "let q: \\R \\to \\R\nshow \\frac{d}{da} \\int q(a) \\,da = 0",
    ],
    Form.LAW_OF_A_VARIABLE: ["let q: \\R \\to \\R\nshow \\mathbb{E}[Y] = \\int s q(s) \\,ds"],
    Form.DIFFERENTIAL: [r"show \frac{-d a}{d b} = 0", r"show \frac{d a}{d b} = 0"],
    Form.LONG_DERIVATIVE: [
        r"show \frac{d}{da} -a^2 - a = -2 a - 1",
        r"show (\frac{d}{da} - a) e^a = 0",
        r"show \frac{d}{da} a^2 \cdot \sin a = 0",
        r"show \frac{d}{da} f(a) g(a) + f(a) \frac{d}{da} g(a) = 0",
        r"show \nabla_a f(a)^2 = 0",
        r"show \frac{d}{da} f(a) (b - a) = 0",
        r"show \nabla_a \|a u\|^2 a = 0",
        r"show \nabla^2_u J(u)^{-1} \nabla_u J(u) = 0",
        r"show \nabla_a \log(f(a)) g(a) = 0",
        r"show \partial_a r \, a = 0",
        r"show \nabla_a r (a - b) = 0",
        r"show \nabla_a f(a) (a - b) = 0",
        r"show \frac{d}{da} f(a) / a = 0",
        r"show \partial_a f(a) \partial_a g(a) = 0",
        r"show \frac{d}{da}(a^2) a^3 = 0",
    ],
    Form.AT_A_POINT: [
        "define p(a, b) := a b\nshow \\partial_a p(a, a^2) = 0",
        r"show \nabla_u J(u - a v) = 0",
        r"show \frac{\partial f(a)}{\partial a}(b) = 0",
        r"show \left(\nabla_u J\right)(u + v) = 0",
    ],
    Form.BY_A_SQUARE: [r"show \frac{\partial f(a)^2}{\partial a^2} = 0"],
    Form.TIED_NAME: [
        "let \\sigma \\in \\R\ndefine w := \\sigma^2\nshow \\partial_w (\\sigma w) = \\sigma",
        "define w := a \\cos b\nshow \\partial_w (w / a) = 1 / a",
        "let t, \\dot{a} \\in \\R\nshow \\frac{d}{dt} (t a) = a",
        "assume a c = b\nshow \\frac{d}{da} (a + b) = 1",
        "assume z_i = a z_{i - 1} for i \\in 2..n\nshow \\partial_{z_1} (z_n)_1 = 0",
        "assume a b = c\nshow \\frac{d}{da} (a b) = b",
        "define L := a r\nshow \\frac{dL}{da} = \\frac{\\partial L}{\\partial a}",
        "assume b = \\arg\\min_{s \\in \\R} (s - a)^2\nshow \\partial_a (a b) = b",
        "assume b \\in \\arg\\max_{s \\in [0, 1]} a s\nshow \\partial_a (a b) = b",
        "random W \\sim \\mathcal{N}(r, 1)\nshow \\partial_r \\E[(W - r)^2] = 0",
        "assume b = r^2\nshow \\partial_r (r b) = b",
        "assume b = a^2\ndefine p(a) := a b\nshow p'(a) = b",
        r"show \frac{d}{da} (a b) = b \impliedby b = a",
        r"show \frac{d^2 (r^2 + a)}{d r^2} = 2",
        "let q: \\R \\to \\R\nassume q(s) = a s for s \\in \\R\nshow \\partial_a (a q(1)) = q(1)",
        r"show b = a \implies \frac{d}{da} (a b) = b",
        r"show \partial_a (a s) = s for s \in \R, s = a^2",
        "assume \\Pr(Y > 0) = a\nshow \\partial_a (a \\E[Y]) = 0",
        r"show 0 \in \arg\min_{a \in \R} (a - r)^2",
        "assume \\E[Y] = a\nshow 0 \\in \\arg\\min_{a \\in \\R} \\E[Y^2]",
        r"show \frac{d (r + a)}{d r} = 1",
        "assume b = a^2\nshow \\partial_a (a b) = b",
        "assume a^2 + b^2 = 1\nshow \\frac{d}{da} (a b) = b",
        "assume c = b\nassume 2 b = a\nshow \\partial_a c^2 = 0",
        "assume b = a^2\ndefine s := \\partial_a b\nshow s = 0",
    ],
    Form.ONE_POINT: [
        "let p, q: \\R \\to \\R\nassume p(q(a)) = a\nshow p'(q(a)) q'(a) = 1",
        "let q: \\R \\to \\R\nassume q(-a) = q(a)\nshow q'(-a) = -q'(a)",
        "let q: \\R \\to \\R\nshow q(a) = a^2 \\implies q'(a) = 2 a",
        "let q: \\R^d \\to \\R\nassume q(u) = u^T u\nshow q(v) = v^T v",
    ],
    Form.LATE_ARGUMENT: ["show D(a^2) = 0", "show D(r) = 0", r"show \partial_r \partial_a r^2 = 0"],
    Form.RANDOM_ARGUMENT: ["define p(s) := \\E[s Y]\nshow p(Y) = 0"],
    Form.SOME_VARIABLES: ["random W \\in \\R\nshow \\E_Y[W Y] = 0"],
    Form.EVENTS: [r"show \Pr(\{Y > 0\} \cup \{Y > a\} \cap \{Y > b\}) = 0"],
    Form.OUTCOMES: [r"show Y = 0 \implies \E[Y] = 0", r"show Y = a \implies Y = \E[Y]", r"show Y \ne 0"],
    Form.FOR_ONE_SIDE: [
        r"show u = v \iff u_i = v_i for i \in 1..d",
        r"show u_i \ge 0 \implies u_i \le \sum_l u_l for i \in 1..d",
    ],
    Form.SPREAD: ["let \\sigma \\in \\R\nrandom W \\sim \\mathcal{N}(0, \\sigma)"],
    Form.BINOMIAL: [r"show \begin{pmatrix} n \\ n \end{pmatrix} = \begin{pmatrix} n \\ 0 \end{pmatrix}"],
    Form.WHOLE: [
        r"show \max_{0 \le s \le 1} s (1 - s) = 0",
        r"show \arg\min_{1 \le i \le n} (2 i - 3)^2 = 1",
        r"show i^2 \ge i \quad \forall i \ge 0",
    ],
    Form.ASSIGNMENT: ["show a := b^2"],
    Form.PROPORTION: [r"show a b \propto a", r"show f(2 a) \propto a^3"],
    Form.OPTIMUM: ["assume a > 1\nshow \\arg\\min_a a^2 = 0", r"show \arg\min_{a \le \alpha} \alpha^2 = 0"],
}


@pytest.mark.parametrize(("text", "meaning"), TAKEN)
def test_the_reading_that_is_taken(text, meaning):
    assert_allclose(value(text, EXTENDED), value(meaning, EXTENDED))


@pytest.mark.parametrize(
    ("form", "text"), [(form, text) for form, texts in REFUSED.items() for text in texts]
)
def test_text_with_two_readings_is_refused_with_both(form, text):
    whole = block(f"{SET_UP}{MORE}{text}")
    report = Book([whole]).check(whole)
    assert report.verdict == "invalid"
    assert re.search(rf"\({re.escape(form.value.readings)}\): write `.+` or `.+`", report.message)


@pytest.mark.parametrize(
    ("remark", "if_it_fails"),
    [
        ("away from zero", "invalid"),
        ("(A is symmetric)", "invalid"),
        ("power rule, off the axes", "invalid"),
        ("by the power rule", "refuted"),
        ("expand, and collect the terms", "refuted"),
        ("does not depend on $b$", "refuted"),
    ],
)
def test_a_counterexample_stands_only_beside_a_plain_reason(remark, if_it_fails):
    def verdict(line):
        text = block(f"let a \\in \\R\n{line} \\quad \\text{{{remark}}}")
        return Book([text]).check(text).verdict

    assert verdict(r"show a^2 \ge 0") == "proved"
    assert verdict("show a^2 > 0") == if_it_fails
    assert verdict("refute a^2 > 0") == {"refuted": "proved"}.get(if_it_fails, if_it_fails)


def test_every_form_is_tried():
    assert set(Form) == REFUSED.keys()


@pytest.mark.parametrize("condition", [r"i \le d + 1", r"i \ge 0"])
def test_a_bound_past_the_implied_range_is_refused(condition):
    with pytest.raises(NotationError, match=r"passes the end of 1\.\.d"):
        read(rf"show \sum_{{{condition}}} u_i = 0", THEORY)


def test_the_manual_prints_the_table():
    table = (
        MANUAL.with_name("readings.md")
        .read_text()
        .partition("| The two readings | Taken | Refused |\n|---|---|---|\n")[2]
    )
    rows = [[row.readings[0].upper() + row.readings[1:], *row[1:]] for row in (form.value for form in Form)]
    assert table.splitlines() == [f"| {' | '.join(row)} |" for row in rows]


@pytest.mark.parametrize("example", re.findall(r"(?s)```latex\n(.*?)\n```", MANUAL.read_text()), ids=len)
def test_each_example_in_the_manual_is_proved(example):
    report = Book([block(example)]).check(block(example))
    assert report.verdict == "proved", report.message


def test_a_refutation_gives_the_reading_only_where_there_was_a_choice():
    def message(step):
        text = block(f"let a, b \\in \\mathbb{{R}}\nshow {step}")
        return Book([text]).check(text).message

    assert r"read as \frac{\partial}{\partial a} (a \cdot b) = a" in message(r"\frac{d}{da} a b = a")
    assert "the derivative by a holds b fixed" in message(r"\frac{d}{da} a b = a")
    assert "read as" not in message("a + b = a")
