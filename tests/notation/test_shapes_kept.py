"""Text in which an array is easily taken for a number, or for its entries."""

import pytest

from tests.notation.test_hidden_readings import ARRAYS, verdict

LOGISTIC = r"define s(w) := \frac{1}{1 + e^{-w}} ; "
DRAW = r"random Z \sim \mathcal{N}(b, 1) ; "


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\|\mathbf{0} - b\|^2 = b^2", "invalid"),
        (r"\|\max(\mathbf{0}, 1)\|^2 = 1", "invalid"),
        (r"\|\exp(-b \mathbf{0})\|^2 = 1", "invalid"),
        (r"define v := \mathbf{0} ; \|\exp(v)\|^2 = 1", "invalid"),
        (r"let f: \R \to \R ; \|f(\mathbf{0})\|^2 = f(0)^2", "invalid"),
        (r"\left. \|z - 1\|^2 \right|_{z = \mathbf{0}} = 1", "invalid"),
        (r"\|\mathbf{0}_n - b\|^2 = n b^2", "proved"),
        (r"\mathbf{0} - b \mathbf{0} = \mathbf{0}", "proved"),
        (r"\exp(u^T \mathbf{0}) + 1 = 2", "proved"),
    ],
)
def test_a_bold_zero_is_no_number(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"define J(z) := \frac12 z^T A z ; \nabla^2 J(0) = \frac12 (A + A^T)", "proved"),
        (r"define J(z) := \|\cos(X z)\|^2 ; J(0) = n", "proved"),
        (r"define J(z) := \|\cos(X z)\|^2 ; J(0) = n d", "refuted"),
        (r"define J(z, c) := \|\cos(X z) + c\|^2 ; J(0, 0) = n", "proved"),
        (r"define g(t) := \|t \cdot u + 1\|^2 ; g(0) = n", "proved"),
        (r"define g(t) := \|u - t\|^2 ; g'(0) = -2 \sum_i u_i", "proved"),
        (LOGISTIC + r"\|s'(0)\|^2 = \frac{1}{16}", "proved"),
    ],
)
def test_a_zero_has_the_shape_that_its_function_needs(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"define g(z) := \frac{z}{1 + z \cdot z} + b ; g(u)_1 = g(u_1)", "invalid"),
        (r"define g(w) := \frac{w}{1 + w \cdot w} + b ; g(u) = \frac{u}{1 + u^T u} + b", "proved"),
        (r"define g(w) := |w|^2 ; g(u) \le \max_i u_i^2", "invalid"),
        (r"define g(w) := \frac{w}{|w|} ; assume u > 0 ; g(u)_1 = 1", "invalid"),
        (r"define g(w) := \max(|w| - b, 0) ; g(u)_1 = g(u_1)", "proved"),
        (r"random V \in \R^n ; define m(t) := \operatorname{Var}(t + b) ; m(V) \ge 0", "invalid"),
        (r"define g(t) := t \cdot (1 - t) ; g'(u) = 1 - 2 u", "proved"),
    ],
)
def test_a_function_that_mixes_entries_is_not_taken_by_entry(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"define g(t) := t^3 ; g'(A) = 3 A^2", "invalid"),
        (r"define g(t) := t^2 + \pi ; g(A)_{11} = g(A_{11})", "invalid"),
        (LOGISTIC + r"define g(t) := t s(t) ; g(A)_{11} = g(A_{11})", "invalid"),
        (LOGISTIC + r"s(A)^2 = s(A) \odot s(A)", "invalid"),
        (r"\max(A, 0)^2 = \max(A, 0) \odot \max(A, 0)", "invalid"),
        (LOGISTIC + r"s'(A)_{11} = s'(A_{11})", "proved"),
        (r"define q(t) := t^2 ; define g(t) := t q(t) ; g(A) = A^3", "proved"),
        (r"(A + B)^2 = A^2 + 2 A B + B^2", "refuted"),
    ],
)
def test_a_square_matrix_has_two_products(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\sum_{i \le 2 n} u_i = \sum_i u_i", "invalid"),
        (r"\sum_{k < i \le n + 1} u_i = \sum_{i > k} u_i", "invalid"),
        (r"\sum_{i \le n + 1, i \ne k} u_i = \sum_i u_i - u_k", "invalid"),
        (r"\sum_{k < i \le n} u_i = \sum_{i > k} u_i", "proved"),
        (r"\|u\|_n^2 = \frac1n \sum_i u_i^2", "invalid"),
    ],
)
def test_a_size_in_a_script_is_not_passed_over(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\frac{d^2}{d b^2} (b^2 u) = 2 u", "proved"),
        (r"\frac{d^2}{d b^2} (b^2 u^T) = 2 u^T", "proved"),
        (r"\frac{d^3}{d b^3} (b^3 u) = 3 u", "refuted"),
        (r"define r := (\cos b, \sin b)^T ; \frac{d^2 r}{d b^2} = -r", "proved"),
        (r"\frac{\partial^2}{\partial u^2} (u^T A u) = A + A^T", "proved"),
    ],
)
def test_a_second_derivative_by_a_number_is_no_hessian(lines, expected):
    assert verdict(ARRAYS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"assume A \succ 0 ; \frac{\partial}{\partial A^{-1}_{kk}} \log \det A = -A_{kk}", "invalid"),
        (r"assume u_k > 0 ; \frac{\partial}{\partial u_k^{-1}} \log u_k = -u_k", "proved"),
        (DRAW + r"\partial_b \log(1 + Z^2) = 0", "invalid"),
        (DRAW + r"\partial_b \log(1 + Z^2) = \frac{2 Z}{1 + Z^2}", "invalid"),
        (DRAW + r"random Y \in \R ; assume Y = b + Z ; \partial_b \log e^{-(Y - b)^2} = 0", "invalid"),
        (DRAW + r"\partial_b \log e^{-(Z - b)^2} = 2 (Z - b)", "proved"),
    ],
)
def test_it_is_plain_what_a_derivative_moves(lines, expected):
    assert verdict(ARRAYS, lines) == expected
