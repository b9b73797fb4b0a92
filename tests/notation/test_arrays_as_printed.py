"""Jacobians, broadcasting, blocks, dots and points as notes print them, each with a false neighbour."""

import re

import pytest

from derivations.book.maths.mathml import fault
from derivations.checker import Book
from derivations.notation import outline
from tests.notation.reading import block

SET_UP = r"""
let n, m, d \in \N
let a, b, c, t \in \R
let x, u, v, w \in \R^d
let y \in \R^n
let A, B \in \R^{d \times d}
let X, Z \in \R^{n \times d}
let V \in \R^{m \times n}
define \sigma(s) := \frac{1}{1 + e^{-s}}
"""
LAYERS = r"""
define z := X x
define h := V z
define L := \frac12 \|z - y\|^2
"""
SQUARE = r"""
define p := A x
define q := B p
define M := u^T p
"""
BATCH = r"""
define H := X A
define G := \tanh(H)
define E := \sum_{i, j} G_{ij} Z_{ij}
"""
GATE = r"""
define z := X x
define g := \sigma(z)
define N := y^T g
"""
LOSS = r"let g: \R^{n \times d} \to \R" "\n"
POSITIVE = r"let r \in \R_{>0}^d" "\n"
CUBIC = "define f(t) := t^3\n"
RANDOM = r"random U \in \R^d" "\n"


def d(top, bottom):
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


def matrix(*rows):
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


def report(lines, claim):
    text = block(f"{SET_UP}{lines}\nshow {claim}" if claim else SET_UP + lines)
    return Book([text]).check(text)


ONES = r"\mathbf{1}"
# More lines, a left side, a right side that is true, and one that is false.
NEIGHBOURS = [
    ("", d("X x", "x"), "X", "2 X"),
    ("", d("X x", "x"), "X^T", "-X^T"),
    ("", d("A x", "x"), "A^T", "A + A^T"),
    ("", r"\nabla_x (A x)", "A", "A A"),
    ("", d("(X x)", "x^T"), "X", "0"),
    ("", d("u^T x", "x"), "u^T", "x^T"),
    ("", d("x^T A x", "x"), "x^T (A + A^T)", "2 x^T A"),
    ("", d(r"\tanh(x)", "x"), r"\operatorname{diag}(1 - \tanh(x)^2)", r"\operatorname{diag}(\tanh(x))"),
    (LAYERS, d("L", "x"), d("L", "z") + d("z", "x"), "2" + d("L", "z") + d("z", "x")),
    (LAYERS, d("L", "x"), rf"\left({d('z', 'x')}\right)^T" + d("L", "z"), d("z", "x") + "z"),
    (LAYERS, d("L", "z") + d("z", "x"), "(z - y)^T X", "z^T X"),
    (LAYERS, d("L", "z") + d("z", "X"), "(z - y) x^T", "z x^T"),
    (LAYERS + rf"define \delta := {d('L', 'z')}", d("L", "X"), r"\delta" + d("z", "X"), "y x^T"),
    (LAYERS, d("h", "z") + d("z", "x"), "V X", "V Z"),
    (SQUARE, d("q", "x") + "=" + d("q", "p") + d("p", "x"), "B A", "A B"),
    (SQUARE, d("q", "x") + "=" + d("p", "x") + d("q", "p"), "A^T B^T", "B A"),
    (BATCH, d("E", "X"), d("E", "G") + d("G", "H") + d("H", "X"), d("E", "G") + d("G", "H")),
    (r"let g: \R^d \to \R^n", r"\nabla_t g(x + t v)", r"\nabla g(x + t v) v", r"\nabla g(x) v"),
    ("", r"\sum_i (X x + b)_i", r"n b + \sum_i (X x)_i", r"b + \sum_i (X x)_i"),
    ("", r"\frac{1}{1 + e^{-(x + b)}}", r"\sigma(x + b)", r"\sigma(x)"),
    (POSITIVE, r"\frac{u}{r} \circ r", "u", r"u \circ r"),
    (POSITIVE, r"u / r", r"\frac{1}{r} \odot u", "u"),
    ("", "(u - v)^2", "u^T u - 2 u^T v + v^T v", "u^T u - v^T v"),
    ("", "(u - v)^2", r"(u - v) \odot (u - v)", r"u \odot u"),
    ("", "2 * a * u", "2 a u", "a u"),
    ("", r"\mathbf{0} \cdot u + \mathbf{0}^T u + u^T \mathbf{0}", r"\mathbf{0}", "1"),
    ("", r"\|u\|_4^4", r"\sum_i u_i^4", r"\|u\|^4"),
    ("", r"\|u\|_0", r"\sum_i \mathbb{1}[u_i \ne 0]", "d"),
    (r"assume A \succ 0", r"\|u\|_A^2", "u^T A u", "u^T u"),
    ("", matrix(f"X & {ONES}") + matrix("w", "b"), "X w + b", "X w"),
    ("", matrix("b", "w") + "^T" + matrix("1", "x"), "w^T x + b", "w^T x"),
    (
        rf"define Y := {matrix(f'X & {ONES}')}",
        "Y^T Y",
        matrix(f"X^T X & X^T {ONES}", f"{ONES}^T X & n"),
        matrix(f"X^T X & X^T {ONES}", f"{ONES}^T X & 1"),
    ),
    ("", matrix("I & A", "0 & I") + matrix("I & B", "0 & I"), matrix("I & A + B", "0 & I"), "I"),
    ("", matrix("A & X^T", "Z & 0") + "^T", matrix("A^T & Z^T", "X & 0"), matrix("A^T & X^T", "Z & 0")),
    ("", r"\|[u; v]\|^2", r"\|u\|^2 + \|v\|^2", r"\|u + v\|^2"),
    ("", r"(1, x^T)^T \cdot (b, w)", "b + w^T x", "w^T x"),
    ("", r"[1, 2; 3, 4] (a, b)", "(a + 2 b, 3 a + 4 b)", "(a + 3 b, 2 a + 4 b)"),
    ("", "u", r"(u_1, \dots, u_d)", r"(v_1, \dots, v_d)"),
    ("", r"(u_1, \dots, u_d, 1)^T", matrix("u", "1"), matrix("u", "0")),
    (r"let i \in 1..n", "X_{i,:} w", "(X w)_i", "(Z w)_i"),
    ("", r"\sum_j w_j X_{:,j}", "X w", "Z w"),
    ("", r"a - u_1 - u_2 \cdots - u_d", r"a - \sum_i u_i", r"a + \sum_i u_i"),
    ("", r"2 u_1 + u_2 + \cdots + u_d", r"u_1 + \sum_i u_i", r"\sum_i u_i"),
    (
        "",
        matrix(
            r"u_1 & 0 & \cdots & 0", r"0 & u_2 & \cdots & 0", r"\vdots & & \ddots & ", r"0 & 0 & \cdots & u_d"
        ),
        r"\operatorname{diag}(u_1, \dots, u_d)",
        r"\operatorname{diag}(v)",
    ),
    ("", matrix(r"u_1 & &", r"& \ddots &", "& & u_d") + "v", r"u \odot v", "v"),
    (
        RANDOM,
        matrix(
            r"\mathrm{Var}(U_1) & \cdots & \mathrm{Cov}(U_1, U_d)",
            r"\vdots & \ddots & \vdots",
            r"\mathrm{Cov}(U_d, U_1) & \cdots & \mathrm{Var}(U_d)",
        ),
        r"\mathrm{Var}(U)",
        r"\E[U U^T]",
    ),
    ("", r"\left. t^2 + a t \right|_{t = b}", "b^2 + a b", "t^2 + a b"),
    ("", r"\frac{d}{ds} \|x + s v\|^2 \Big|_{s = 0}", "2 x^T v", "0"),
    ("", r"\left. \frac{d}{dt} \right|_{t = 0} \sin t", "1", "0"),
    ("", r"\frac{d}{dt} \left. \sin t \right|_{t = 0}", "1", "0"),
    ("", r"\left( \nabla_x \|x\|^2 |_{x = u} \right)^T v", "2 u^T v", "2 x^T v"),
    ("", r"\left. " + d("a b^2", "b") + r"\right|_{a = b, b = a}", "2 a b", "2 a^2"),
    (CUBIC, r"\left. \frac{df}{dt} \right|_{a}", "3 a^2", "3 t^2"),
    (CUBIC, r"\frac{df}{dt}(t)", "3 t^2", "3 t^3"),
    ("", matrix("I & 0") + matrix("x", "y"), "x", "u"),
    ("", matrix(r"I & \mathbf{0}") + matrix("A & X^T", "Z & 0") + matrix("I", r"\mathbf{0}"), "A", "B"),
    ("", matrix("X", r"\mathbf{0}_{m \times d}") + "^T" + matrix("Z", "V Z"), "X^T Z", "Z^T X"),
    ("", matrix("I & A", "0 & I") + "^{-1}", matrix("I & -A", "0 & I"), matrix("I & A", "0 & I")),
    ("", r"(X x)_{n \times 1}", "X x", "Z x"),
    ("", matrix("1", r"\vdots", "1") + "^T u", r"\sum_i u_i", "d"),
    ("", matrix(r"a & \cdots & 0", r"\vdots & \ddots & \vdots", r"0 & \cdots & a") + "u", "a u", "u"),
    ("", r"u_1 u_2 + u_2 u_3 + \cdots + u_{d-1} u_d", r"\sum_{i=1}^{d-1} u_i u_{i+1}", r"u^T u"),
    ("", r"b + u_1 t + \cdots + u_d t^d", r"b + \sum_i u_i t^i", r"b + t \sum_i u_i"),
    ("", r"\begin{pmatrix} n + m \\ n \end{pmatrix} a", r"a \binom{n + m}{m}", "a"),
    (
        "",
        matrix("I & A", "0 & I") + matrix("I & -A", r"\mathbb{O} & I"),
        matrix("I & 0", "0 & I"),
        matrix("I & I", "0 & I"),
    ),
    ("", r"\det" + matrix("A & u", "0 & a"), r"a \det A", r"\det A"),
    (r"let i \in 1..n", "X_{i,:}^T w", "(X w)_i", "(Z w)_i"),
    (r"let W \in \R^{m \times (d + n)}", "W [x, y]", "W" + matrix("x", "y"), "0"),
    ("", r"(y_i u_j)_{n \times d}", "y u^T", "X"),
    (LAYERS, d("L", "z") + d("", "X") + "(X x)", "(z - y) x^T", "z x^T"),
    (GATE, d("g", "z"), r"\sigma'(z)", r"\sigma(z)"),
    (GATE, d("N", "z"), d("N", "g") + r"\odot" + d("g", "z"), r"\sigma'(z)"),
    (BATCH, d("G", "H"), r"1 - G \odot G", "G"),
    (r"assume \det A > 0", d(r"(\log \det A + u^T A^{-1} v)", "A^{-1}"), "u v^T - A^T", "u v^T + A^T"),
    ("assume a > 0", d(r"\log a", "a^{-1}"), "-a", "a"),
    (r"assume \det A \ne 0", "A^{-2} A", "A^{-1}", "A"),
    ("define f(a, b) := a b^2", r"\nabla f(b, a)", "(a^2, 2 a b)", "(b^2, 2 a b)"),
    ("define f(a, b) := a b^2", r"\nabla^2 f", matrix("0 & 2 b", "2 b & 2 a"), "0"),
    (r"let g: \R \times \R \to \R", r"\nabla_t g(t, t^2)", r"\nabla g(t, t^2) \cdot (1, 2 t)", "0"),
    (LOSS, r"\nabla_X (g(X) + \|X\|_F^2)", r"\nabla g(X) + 2 X", r"\nabla g(Z) + 2 X"),
    (LOSS, r"\nabla_A g(X A)", r"X^T \nabla g(X A)", r"\nabla g(X A)^T X"),
    (LOSS + "define H := X A", d("g(H)", "X"), d("g(H)", "H") + "A^T", d("g(H)", "H") + "A"),
    (
        r"let g: \R^{d \times d} \times \R \to \R",
        r"\nabla_A g(2 A, a)",
        r"2 \left. \nabla_A g(A, a) \right|_{A = 2 A}",
        "0",
    ),
    (r"let g: \R^{d \times d} \to \R", "g(A + B)", "g(B + A)", "g(A^T + B^T)"),
    ("", r"[u_i v_j]_{i,j=1}^d", "u v^T", "v u^T"),
    ("", r"(X_{ij} + 1)_{i,j=1}^{n,d}", "X + 1", "X"),
    ("", r"(A_{ji})_{1 \le i, j \le d}", "A^T", "A"),
    ("", r"\langle X, Z \rangle_F", r"\operatorname{tr}(X^T Z)", r"\|X\|_F \|Z\|_F"),
    (
        "",
        r"\left[\begin{array}{c|c} A & u \\ \hline v^T & a \end{array}\right] [x; 0]",
        "[A x; v^T x]",
        "[A x; a]",
    ),
    (
        "",
        r"\|" + matrix("X", "a I") + "w -" + matrix("y", "0") + r"\|^2",
        r"\|X w - y\|^2 + a^2 \|w\|^2",
        "0",
    ),
    ("", r"1 + 2 t + 3 t^2 + \cdots + n t^{n-1}", r"\sum_{i=1}^n i t^{i-1}", r"\sum_{i=1}^n i t^i"),
    ("", "(" + matrix("u", "0") + "+" + matrix("0", "u") + ")_1", "u_1", "2 u_1"),
    (
        r"define p_i := t^i for i \in 0..d-1",
        "p",
        r"(1, t, t^2, \dots, t^{d-1})^T",
        r"(2, t, t^2, \dots, t^{d-1})^T",
    ),
    (
        r"define f_i(t) := t^i for i \in 0..d-1",
        r"(f_0(a), \dots, f_{d-1}(a)) u",
        r"\sum_i u_i a^{i-1}",
        r"\sum_i u_i a^i",
    ),
    ("", r"(a, \dots, a) u", r"a \sum_i u_i", "a d"),
    ("", r"u^T \cdot v^T", "u^T v", "0"),
    (
        "",
        matrix(
            r"u_1 & 0 & \cdots & 0",
            r"0 & \ddots & \ddots & \vdots",
            r"\vdots & \ddots & \ddots & 0",
            r"0 & \cdots & 0 & u_d",
        ),
        r"\operatorname{diag}(u)",
        "I",
    ),
    ("", r"\nabla \|x\|^2", "2 x", "x"),
    ("define J(w) := w^T A w", r"\nabla J(w)", r"\nabla (w^T A w)", "2 A w"),
    ("", r"\sigma'(u)", r"\sigma(u) (1 - \sigma(u))", r"\sigma(u) (1 - u)"),
    ("", r"X^T y \sigma'(u)", r"\sigma'(u) \odot (X^T y)", "X^T y"),
    ("define J(w) := w^T A w", r"\nabla J", "(A + A^T) w", "2 A w"),
    (r"let w_0 \in \R^d" "\ndefine J(x; w) := (w^T x)^2", r"\nabla_w J(u; w_0)", "2 w_0^T u u", "0"),
]
# The same, where only custom gives the reading: what fails is refused, and is not called false.
BY_CUSTOM = [
    ("", "[u, v] (a, b)^T", "a u + b v", "a v + b u"),
    (r"let i, j \in 1..d", r"\begin{pmatrix} u_i v_j \end{pmatrix}_{i,j}", "u v^T", "v u^T"),
    (r"let g: \R^d \to \R", r"\sum_j " + d("g", "x_j") + "(u) v_j", r"\nabla g(u)^T v", r"\nabla g(x)^T v"),
    (CUBIC, r"\frac{df}{dt}(2)", "12", "6 t^2"),
    ("", r"u_1 u_2 + \cdots + u_{d-1} u_d", r"\sum_{i=1}^{d-1} u_i u_{i+1}", r"u^T u"),
    ("", r"(1 - a)^2 + \cdots + (3 - a)^2", "14 - 12 a + 3 a^2", "0"),
    ("", "u + a", rf"u + a {ONES}", "u"),
    ("", "X + w^T", rf"X + {ONES} w^T", "X"),
    ("", "X + w", rf"X + {ONES} w^T", "X"),
    ("", "X - y", rf"X - y {ONES}^T", "X"),
    ("", "u * v", r"v \odot u", "u"),
    ("", r"A \circ B", r"B \odot A", "A B"),
    ("", r"\|X\|^2", r"\operatorname{tr}(X^T X)", "1"),
    (r"let i \in 1..n", r"X_{i \cdot} w", "(X w)_i", "0"),
    ("", r"u_1 + u_2 + \cdots + 2 u_d", r"u_d + \sum_i u_i", "0"),
    (CUBIC, r"t + b \frac{df}{dt} \Big|_{t = 1}", "t + 3 b", "1 + 3 b"),
    ("", r"\left(\partial_b - a (t + b)\right) c", "-a c", "a c"),
    (r"define f_w(x) := w^T x", r"\nabla_w f_w(x) = \nabla f_w(x)", "x", "w"),
]
REFUSED = [
    ("", r"\nabla (u^T v) = u", "say which variable"),
    (CUBIC, r"\nabla \log f(2 t) = 0", "say which variable"),
    ("define f(a, n) := a n", r"\|\nabla f(a, 2)\|^2 = 4", "As it was read"),
    (LOSS, "g(X^T) = g(X)", "takes a matrix of size n by d"),
    (SQUARE, d("p", "x") + r"= (A_{11}, \dots, A_{dd})", "cannot compare"),
    ("", r"\|u\|_A^2 = u^T A u", "As it was read, this is undefined"),
    ("", "(n, m) = (m, n)", "an inner product"),
    ("", "(u, 0) = 0", "an inner product"),
    ("", "[u, v] = -[v, u]", "an inner product"),
    ("", r"\partial_t 2 \left. t^2 \right|_{t = 1} = 0", "two ways"),
    ("define r := t^2", r"\left. \partial_t (t r) \right|_{r = 1} = 1", "two ways"),
    (r"random Y \sim \mathcal{N}(a, 1)", r"\left. \E[Y] - a \right|_{a = 0} = \E[Y]", "two ways"),
    ("", r"(X x)_{d \times 1} = X x", "its subscript says"),
    ("", "u + u^T v = u^T v + u", "cannot add"),
    ("", "A + a = a + A", "cannot add"),
    ("", "A + u = u + A", "cannot add"),
    ("", "u + v^T = v^T + u", "cannot add"),
    ("", r"\frac{1}{A} = \frac{1}{A}", "expected a number"),
    ("", "u^2 = v^2", "has no powers"),
    ("", r"\|A\| \ge 0", "the norm of a matrix"),
    ("", r"\|A\|_2^2 \ge 0", "the norm of a matrix"),
    (CUBIC, r"(f \circ f)(a) = a^9", "a composition"),
    (LAYERS, d("z", "X") + " = x^T", "3 indices"),
    ("", d("X x", "x") + " = X = X^T", "cannot compare"),
    ("", matrix("X & u") + "= 0", "does not fit"),
    ("", matrix("u", r"\mathbf{0}") + "= 0", "is not clear"),
    ("", matrix("I & 0", "0 & I") + "= I", "no clear size"),
    ("", "c(a, b) = c(b, a)", "two ways"),
    ("", r"\left. a \right|_{t = 0} = a", "does not depend"),
    ("assume a = t^2", r"\left. a + t \right|_{t = 0} = a", "two ways"),
    (
        "",
        matrix(r"u_1 & a & \cdots & 0", r"a & u_2 & \cdots & 0", r"\vdots", r"0 & 0 & \cdots & u_d") + "= 0",
        "",
    ),
]


def cases(table):
    return pytest.mark.parametrize(
        ("lines", "left", "true", "false"), table, ids=[row[1][:60] for row in table]
    )


@cases(NEIGHBOURS)
def test_a_true_claim_is_proved_and_its_neighbour_refuted(lines, left, true, false):
    proved, refuted = (report(lines, f"{left} = {right}") for right in (true, false))
    assert (proved.verdict, refuted.verdict) == ("proved", "refuted"), (proved.message, refuted.message)
    shown = outline(block(f"show {left} = {true}")).statements[0]
    assert not fault(shown.latex)


@cases(BY_CUSTOM)
def test_a_reading_by_custom_proves_and_does_not_refute(lines, left, true, false):
    proved, refused = (report(lines, f"{left} = {right}") for right in (true, false))
    assert (proved.verdict, refused.verdict) == ("proved", "invalid"), (proved.message, refused.message)
    assert "As it was read" in refused.message


@pytest.mark.parametrize(("lines", "claim", "why"), REFUSED, ids=[row[1][:60] for row in REFUSED])
def test_what_has_no_one_meaning_is_refused(lines, claim, why):
    refused = report(lines, claim)
    assert refused.verdict == "invalid"
    assert re.search(why, refused.message)
    assert "INTERNAL" not in refused.message


def test_one_layout_holds_through_a_block():
    jacobian = d("A x", "x")
    assert report(f"show {jacobian} = A", f"{jacobian} = A^T").verdict == "refuted"
    declared = "let g: \\R^d \\to \\R^d\n" + r"assume \nabla g(x) = A"
    assert report(declared, r"\nabla g(x) = A^T").verdict != "proved"


def test_a_slip_is_false_in_every_layout_that_the_block_allows():
    jacobian = d("A x", "x")
    assert report(f"refute {jacobian} = A^T", "").verdict == "refuted"
    assert report(f"refute {jacobian} = 2 A", "").verdict == "proved"
    assert report(f"show {jacobian} = A\nrefute {jacobian} = A^T", "").verdict == "proved"


def test_the_reading_names_the_layout():
    assert "a column for each output" in report("", d("X x", "x") + " = X^T").steps[0].reading


def test_a_set_up_block_fixes_no_layout():
    assert "set-up block" in report(f"define J := {d('A x', 'x')}", "").message


def test_a_function_of_one_number_still_acts_on_each_entry():
    lines = r"define g(s) := s^2 + \tanh(s)"
    assert report(lines, r"g(u) = u \odot u + \tanh(u)").verdict == "proved"
    assert report(lines, rf"g'(u) + {d('x', 'x')} u = 3 u + 1 - \tanh(u) \odot \tanh(u)").verdict == "proved"


@pytest.mark.parametrize("name", ["k", "u"])
def test_a_declared_function_may_have_any_letter(name):
    text = block(f"let a, b \\in \\R\nlet {name}: \\R \\times \\R \\to \\R\nshow {name}(a, b) = {name}(b, a)")
    assert Book([text]).check(text).verdict == "refuted"


def test_a_shape_counts_entries_wherever_they_start():
    lines = r"let \theta \in \R_{>0}^{0..d}"
    assert report(lines, r"\theta \in \R_{>0}^{d + 1}").verdict == "proved"
    assert report(lines, r"-\theta \in \R_{>0}^{d + 1}").verdict == "refuted"
    assert report(lines, r"\theta \in \R^d").verdict == "invalid"


def test_a_matrix_named_t_is_no_power():
    assert report("define T := A B", "T^T = B^T A^T").verdict == "proved"
