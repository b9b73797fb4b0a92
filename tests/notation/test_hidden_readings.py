"""Text in which a size, a direction or a bound name is easily lost."""

from dataclasses import replace

import pytest

from derivations.checker import Book
from derivations.notation.text.macros import Macro
from tests.notation.reading import block
from tests.notation.test_lecture_notes import checked

ARRAYS = r"""
let n, d \in \N
let k \in 1..n
let b \in \R
let u, w \in \R^n
let \theta \in \R^d
let X \in \R^{n \times d}
let A, B \in \R^{n \times n}
"""
POINTS = r"""
let n \in \N
let x_i \in \R for i \in 1..n
let x \in \R
let S \subseteq 1..n
"""
LABELS = r"""
let u \in \R^3
let z \in 1..2
let y_i \in 0..1 for i \in 1..2
random x \in 0..1
define q(z) := \frac12
"""
CURVE = "let x, y \\in \\R\nlet f: \\R \\to \\R\n"


def verdict(set_up, lines):
    """The last of the lines is the claim."""
    *above, claim = lines.split(" ; ")
    return checked("\n".join([set_up, *above]), claim).verdict


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"define J(z) := \|\frac{1}{1 + e^{-z}}\|^2 ; J(w) \le 1", "refuted"),
        (r"define J(w) := \|w - b\|^2 ; \nabla_w J(w) = 2 (w - b)", "proved"),
        (r"define J(w) := (w - b) \cdot (w - b) ; J(w) = \|w - b\|^2", "proved"),
        (r"define J(z) := (z - b) \cdot (z - b) ; J(w) \ge 0", "invalid"),
        (r"define s(z) := z - \log \|\exp(z)\|_1 ; s(u) = 0", "invalid"),
        (
            r"define N(z) := \|z\|_1 ; define s(z) := z N(z - b) ; s(u) = u \|u - b\|_1",
            "proved",
        ),
        (r"define K(X) := X X^T + 1 ; K(X) = X \odot X + 1", "invalid"),
        (r"define p(t) := t^2 + 1 ; p(A) = A^2 + I", "invalid"),
        (r"define F(A) := \exp(A) ; F(A + B) = F(A) \odot F(B)", "invalid"),
        (r"define g(t) := \frac{1}{1 + e^{-t}} ; g(A)_{11} < 1", "proved"),
        (r"define g(t) := 1 ; \|g(u)\|^2 = 1", "invalid"),
        (r"define J(w) := \log \|\exp(w)\|_1 ; J(\mathbf{0}) = \log n", "proved"),
        (r"define J(w) := \|w + 1\|^2 ; J(0) = 1", "refuted"),
        (r"define J(z) := \|z + 1\|^2 ; J(\mathbf{0}) = 1", "invalid"),
        (r"define J(z) := \|X z - u\|^2 ; J(\mathbf{0}) = \|u\|^2", "proved"),
        (r"define J(\theta) := \|\cos(X \theta)\|^2 ; J(0) = n", "proved"),
        (r"define g(w) := \frac{1}{1 + e^{-w}} ; g(0) = \frac12", "proved"),
        (r"\|X \mathbf{0} + b\|^2 = n b^2", "proved"),
        (r"A \mathbf{0} + B = B", "proved"),
        (r"\|\exp(\mathbf{0})\|^2 = 1", "invalid"),
        (r"define g(M) := \operatorname{tr}(M B) ; \nabla g(I) u = \operatorname{tr}(B) u", "invalid"),
        (r"\nabla_{A_{:,1}} \sum_i A_{i1} u_i = u", "invalid"),
        (r"let \mathbf{M} \in \R^{n \times n} ; \mathbf{M1} = \mathbf{M} \mathbf{1}", "proved"),
        (r"let T \in \R^n ; e^T = e", "invalid"),
        (r"(A A)^3_{11} = (A^6)_{11}", "invalid"),
    ],
)
def test_an_array_keeps_its_size(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"assume n \ge 3 ; u_t = u_t + 1 \text{ for } t = n - 1, \dots, 1", "invalid"),
        (r"\prod_{i=n}^2 u_i = \prod_{i=2}^n u_i", "invalid"),
        (r"\prod_{i=n}^k u_i = \prod_{i=k}^n u_i", "invalid"),
        (r"\sum_{i=k+1}^n 1 = n - k", "proved"),
        (r"\sum_{i < n + 2} u_i = \sum_i u_i", "invalid"),
        (r"\prod_{j \ne k} u_j \prod_{j \ne k} w_j = \prod_{j \ne k} u_j w_j", "proved"),
        (r"\sum_{i=1, k=1}^n A_{ik} = \mathbf{1}^T A \mathbf{1}", "proved"),
        (r"let x \in 1..n ; \sum_x u_x \sum_{x'} A_{x,x'} = u^T A \mathbf{1}", "proved"),
        (r"let m \in \N_{\ge 0} ; m \ge 1", "refuted"),
        (r"-1 \in (\infty, 0)", "invalid"),
        (r"b^2 \ge 0, \quad \forall i \in 1..n: u_i \ge 0", "invalid"),
        (r"u_i \ge 0 \quad \forall i \in 1..n: u_i \ge 1", "proved"),
    ],
)
def test_a_range_is_the_one_that_is_printed(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("set_up", "lines", "expected"),
    [
        (POINTS, r"\int_0^1 x \,dx = \frac12", "proved"),
        (POINTS, r"\sum_{x \in S} \int_0^1 x \,dx = \frac{|S|}{2}", "proved"),
        (POINTS, r"\sum_{x \in S} \sum_{x' \in S} (x - x') = 0", "invalid"),
        (POINTS, r"assume n \ge 2 ; \sum_{x \in \{1, 2\}} x = x_1 + x_2", "invalid"),
        (r"let \mathbf{x} \in \R^2", r"\int_0^1 \|\mathbf{x}\|^2 \,dx_1 = \|\mathbf{x}\|^2", "invalid"),
        (LABELS, r"\sum_x (x - \E[x])^2 = 0", "invalid"),
        (LABELS, r"\E_{z \sim q}[(z - \E[z])^2] = 0", "invalid"),
        (LABELS, r"\E_{z \sim q}[u_z] = \frac{u_1 + u_2 + u_3}{2}", "invalid"),
        (LABELS, r"define p(a, b) := \frac12 ; \E_{(y_1, y_2) \sim p}[y_1 - y_2] = 0", "invalid"),
        (
            r"random X_i \in \R for i \in 1..2",
            r"random Y \in \R ; \E_{Y \mid X_1}[X_2] = \E[X_2 \mid X_1]",
            "invalid",
        ),
        (CURVE, r"define g(t) := t^3 ; assume y = g'(x) ; \frac{d}{dx}(x + y) = 1", "invalid"),
        (CURVE, r"y = x^2 \iff y = x^2 \text{ and } \frac{d}{dx}(x + y) = 1", "invalid"),
        (CURVE, r"define e := \min_{t \in \R} (t - x)^2 ; 2 e > 1", "invalid"),
        (CURVE, r"\underbrace{\min_{x \in \R} x^2}_{0} - x^2 \ge 0", "invalid"),
    ],
)
def test_a_bound_name_is_not_its_namesake(set_up, lines, expected):
    assert verdict(set_up, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"random X \in \R ; assume X \overset{d}{=} -X ; \operatorname{Var}(X) = 0", "invalid"),
        (r"x^2 \ge 0 \text{, it follows that } x \ge 0", "invalid"),
        (r"random X \in \R ; X \overset{\mathcal{D}}{=} -X \implies X = 0", "invalid"),
        (r"random X \sim N(0, 1) ; X \overset{\text{law}}{=} -X", "invalid"),
        (r"x y \overset{p}{=} y x", "proved"),
        (r"x = x \quad (\text{by algebra}) + 1", "invalid"),
        (r"x = 2 x \quad [\text{since } y = y] / 2", "invalid"),
        (r"x = x \quad (\text{by algebra}) \quad (3)", "proved"),
        (r"x = x \quad (\text{by algebra}) (\text{see above})", "proved"),
        (r"x = x \quad \text{(by algebra)} \, y", "invalid"),
        (r"x = x \text{ divided by } 2", "invalid"),
        (r"3 = 3\text{!}", "invalid"),
        (r"|x| = x \because x > 0", "invalid"),
        (r"define g(t) := t \quad \text{if $t$ is positive} ; g(-1) = -1", "invalid"),
        (r"assume f(x) \equiv 0 ; f'(x) = 0", "invalid"),
        (r"6 : 3 = 3", "invalid"),
        (r"12 / \underbrace{2 \cdot 3}_{D} = 2", "proved"),
    ],
)
def test_no_mark_or_remark_is_dropped(lines, expected):
    assert verdict(CURVE, lines) == expected


def test_independence_may_not_follow_a_slip():
    text = block("random X, Y \\in \\R\nrefute \\E[X Y] = \\E[X] \\E[Y]\nindependent X, Y")
    assert "move it up" in Book([text]).check(text).message


def test_a_condition_in_a_macro_covers_no_other_row():
    text = block("let a \\in \\R\n" r"show \rows{|a| &= a \text{ if } a > 0 \\ \sqrt{a^2} &= a}")
    text = replace(text, macros=(Macro(r"\rows", r"\begin{aligned} #1 \end{aligned}", 1),))
    assert Book([text]).check(text).verdict == "invalid"


def test_a_doubt_about_a_proportion_ends_with_its_link():
    density = CURVE + r"define p(x \mid y) := e^{x + y}"
    assert verdict(density, r"p(x \mid y) \propto e^x = 2 e^x") == "refuted"
    assert verdict(density, r"p(x \mid y) \propto e^y") == "invalid"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\Big| 2 |b| u_1 \Big| = 2 |b u_1|", "proved"),
        (r"\bigl| 2 |b| u_1 \bigr| = 2 b \cdot |u_1|", "refuted"),
        (r"| b \big| u_1 \big| b | = b^2 |u_1|", "proved"),
        (r"\big\| u \|w\| - w \|u\| \big\| \ge 0", "proved"),
        (r"\big| b \big| b \big| b \big| = b^3", "proved"),
        (r"|2 |b| u_1| \ge 0", "invalid"),
        (r"\| u \|w\| - w \| \ge 0", "invalid"),
        (r"|-2| |b| = 2 |b|", "proved"),
    ],
)
def test_bars_pair_by_their_size(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\sum_{j=0}^n j b^{j-1} = \sum_{j=1}^n j b^{j-1}", "invalid"),
        (r"let m \in \N_0 ; \frac{d}{db} b^m = m b^{m-1}", "invalid"),
        (r"\sum_{j=1}^n j b^{j-1} = \sum_{j=1}^n b^{j-1}", "refuted"),
        (r"-0 \log_2 0 = 0", "invalid"),
        (r"u_k = w_k \iff u = w", "invalid"),
        (r"u = w \implies u_k = 2 w_k", "refuted"),
        (r"u_k = w_k \implies u_k = 2 w_k", "refuted"),
        (r"define L(b) := \log(2 e^{-b^2}) ; L(b) \propto -b^2", "invalid"),
        (r"define \ell(b) := 3 - b^2 ; \ell(b) \propto -b^2", "invalid"),
        (r"define p(b) := 2 e^{-b^2} ; p(b) \propto e^{-b}", "refuted"),
    ],
)
def test_what_books_leave_understood_is_not_called_false(lines, expected):
    assert verdict(ARRAYS, lines) == expected
