"""Text in which a factor, a term or an index easily ends up under the wrong operator."""

import pytest

from tests.notation.test_hidden_readings import verdict

SET_UP = r"""
let n \in \N
let a, b, x \in \R
let u, v \in \R^n
let A \in \R^{n \times n}
"""
DENSITIES = (
    r"let y, z \in (0, 1) ; define p(y) := y ; define p(z) := 2 z ; define p(u \mid y) := u y ; "
    r"let w_j \in \R for j \in 1..n"
)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\prod_i e^{u_i} / \prod_j e^{u_j} = 1", "proved"),
        (r"\prod_i e^{u_i} / \prod_j e^{u_j} = \prod_i e^{2 u_i}", "invalid"),
        (r"\prod_i u_i \cdot a \cdot \prod_j v_j = a^n \prod_i u_i v_i", "invalid"),
        (r"\prod_i a u_i \cdot \prod_j v_j = a^n \prod_i u_i v_i", "proved"),
        (r"1 / \prod_i e^{u_i} / \prod_j e^{v_j} = e^{\sum_i (v_i - u_i)}", "invalid"),
        (r"1 / \prod_i e^{u_i} \cdot \prod_j e^{v_j} = e^{-\sum_i (u_i + v_i)}", "invalid"),
        (r"a \prod_i e^{u_i} / \prod_j e^{u_j} - a = 0", "proved"),
        (DENSITIES + r" ; \prod_j p(w_j \mid y) p(y) p(z) = 2 z \prod_j (w_j y^2)", "invalid"),
        (DENSITIES + r" ; \prod_j p(w_j \mid y) p(y) = y \prod_j (w_j y)", "proved"),
    ],
)
def test_what_stands_outside_a_product_keeps_its_sign(lines, expected):
    assert verdict(SET_UP, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\sum_i u_i + v_i + (\sum_i u_i)^2 = \sum_i (u_i + v_i) + n (\sum_i u_i)^2", "invalid"),
        (r"\sum_i u_i + v_i + \log \sum_i e^{u_i} = \sum_i (u_i + v_i) + \log \sum_i e^{u_i}", "invalid"),
        (r"\sum_i u_i + v_i \sum_j u_j = \sum_i u_i + (\sum_i v_i) (\sum_j u_j)", "proved"),
        (
            r"\sum_i A_{ii} - (\sum_{j \ne i} A_{ij})^2 = \sum_i (A_{ii} - (\sum_{j \ne i} A_{ij})^2)",
            "invalid",
        ),
        (r"\sum_{i \ne j} u_i v_j \sum_{i \ne j} u_i v_j = (\sum_{i \ne j} u_i v_j)^2", "invalid"),
        (r"\sum_i u_i^2 + \sum_{j \ne i} u_i u_j = (\sum_i u_i)^2", "proved"),
    ],
)
def test_a_long_sum_takes_only_terms_that_need_its_index(lines, expected):
    assert verdict(SET_UP, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"1 + \frac12 + \frac13 + \cdots + \frac{1}{3^n} \le 2", "invalid"),
        (r"1 + \frac12 + \cdots + \frac{1}{2^n} \ge 1 + \frac{n}{2}", "invalid"),
        (r"1 + \frac12 + \cdots + \frac{1}{64} = \frac{127}{64}", "invalid"),
        (r"1 + 2 + \cdots + 2^n = 2^{n+1} - 1", "proved"),
        (r"1 + 3 + \cdots + 3^n = 3^{n+1}", "refuted"),
        (r"1 + 2 + 3 + \cdots + 64 = 127", "refuted"),
        (r"\sum_{i \in \{3, \dots, 1\}} i = 0", "invalid"),
        (r"\sum_{i \in \{-3, \dots, -1\}} i = -6", "proved"),
    ],
)
def test_dots_keep_their_step(lines, expected):
    assert verdict(SET_UP, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\max_{i \in 1..n, 0 \le w \le 1} u_i w (1 - w) = 0", "invalid"),
        (r"\max_{1 \le i \le n, 0 \le w \le 1} u_i w (1 - w) = 0", "invalid"),
        (r"\max_{i \in 1..2, 0 \le k \le 1} i k = 2", "proved"),
        (r"\int_0^1 \frac{dx}{1 + x} x = x \log 2", "invalid"),
        (r"\int_0^1 \frac{dx}{1 + x} a + x = a \log 2 + x", "proved"),
        (r"\cos (n + 1) 2 \pi = 1", "invalid"),
        (r"\sin (n + 1) (a + b) = \sin((n + 1) (a + b))", "invalid"),
        (r"\sin a + \sin b = 2 \sin (a + b) / 2 \cdot \cos (a - b) / 2", "invalid"),
        (r"\sin a \cos b = \sin(a + b) / 2 + \sin(a - b) / 2", "proved"),
        (r"\sin(2 a) / 2 = \sin a", "refuted"),
    ],
)
def test_an_operator_keeps_its_range_and_its_operand(lines, expected):
    assert verdict(SET_UP, lines) == expected


DIVERGENCE = (
    r"let y, z \in 1..2 ; define q(z) := z / 3 ; define p(y, z) := (y + 2 z) / 18 ; "
    r"define r(z \mid y) := (y + z) / (2 y + 3) ; "
    r"define D(f \Vert g) := \sum_{k=1}^2 f(k) / g(k) ; "
)
STEPS = r"let y_s, y_t \in \R ; define q(y_t \mid y_s) := y_t - 2 y_s ; "
KERNEL = r"define p(u_i \mid u_j) := u_i - 2 u_j for i, j \in 1..n ; "


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"define f(x \mid a) := 2 x + a ; f(a \mid x) = 2 a + x", "invalid"),
        (r"define \pi(x \mid a) := 2 x + a ; \pi(a \mid x) = 2 a + x", "invalid"),
        (r"define f(x \mid a) := 2 x + a ; f(b \mid a) = 2 b + a", "proved"),
        (r"define f(x, a) := 2 x + a ; f(a, x) = 2 a + x", "proved"),
        (STEPS + r"q(y_s \mid y_t) = y_s - 2 y_t", "invalid"),
        (STEPS + r"q(y_t \mid y_s) = y_t - 2 y_s", "proved"),
        (KERNEL + r"p(u_j \mid u_i) = u_j - 2 u_i for i, j \in 1..n", "proved"),
        (DIVERGENCE + r"D(q \Vert p(y, z)) = \sum_{k=1}^2 q(k) / p(y, k)", "invalid"),
        (DIVERGENCE + r"D(q(z) \Vert r(y \mid z)) = \sum_{k=1}^2 q(k) / r(y \mid k)", "invalid"),
        (DIVERGENCE + r"D(q(z) \Vert r(z \mid y)) = \sum_{k=1}^2 q(k) / r(k \mid y)", "proved"),
        (DIVERGENCE + r"D(q \Vert r(z \mid y)) = 0", "refuted"),
        (DIVERGENCE + r"define H(f) := \sum_{k=1}^2 f(k) ; H(p(y, z)) = 1", "invalid"),
    ],
)
def test_a_density_keeps_its_variable(lines, expected):
    assert verdict(SET_UP, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\E[(X - m)^2] - \E(X - m)^2 = \operatorname{Var}(X)", "invalid"),
        (r"define V := \E[(X - a)^2] - \E(X - a)^2 ; V = 0", "invalid"),
        (r"\E(X - m)^2 = \E[(X - m)^2]", "proved"),
        (r"\frac{d}{dp} (\log(1 + p))^n = \frac{n \log(1 + p)^{n - 1}}{1 + p}", "invalid"),
        (r"\frac{d}{dp} \sqrt{\log(1 + p)} = \frac{\log(1 + p)^{-1/2}}{2 (1 + p)}", "invalid"),
        (r"\log(1 + p)^{n - 1} = (n - 1) \log(1 + p)", "proved"),
        (r"\frac{d}{dp} (\log(1 - p))^n = \frac{n \log(1 - p)^{n - 1}}{p - 1}", "invalid"),
    ],
)
def test_a_power_keeps_its_base(lines, expected):
    assert verdict(SET_UP, r"let m \in \R ; let p \in (0, 1) ; random X \in \R ; " + lines) == expected
