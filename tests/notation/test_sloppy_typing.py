"""Displays that TeX prints well enough, though they were typed loosely."""

import pytest

from tests.notation.test_hidden_readings import verdict

NAMES = r"""
let n \in \N
let a, b, r \in \R
let u, w \in \R^n
"""


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"\begin{array}\ 2 a = a \end{array}", "refuted"),
        (r"\begin{array}\ r + r = 2 r \end{array}", "proved"),
        (r"\begin{array}\ {a} + a = 2 a \end{array}", "proved"),
        (r"\begin{array}[t]{rcl} a + a &=& 2 a \end{array}", "proved"),
        (r"\begin{array}{*{20}{c}} a + a = 2 a \end{array}", "proved"),
        (r"\left[\begin{array} a \\ b \end{array}\right] = b", "invalid"),
        (r"\underbrace{a}_\ b = a", "invalid"),
        (r"a = a \tag\ b", "invalid"),
    ],
)
def test_no_symbol_is_lost_as_the_argument_of_a_command(claim, expected):
    assert verdict(NAMES, claim) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"a + a = 2 a, \quad \text{i.e.,} \\ a = 2 a - a", "proved"),
        (r"a + a = 2 a \quad i.e. \quad a = 2 a + a", "refuted"),
        (r"a + a = 2 a \text{ which gives } a = 3 a - a", "refuted"),
        (r"a + a = 2 a, \text{ or} \\ a = 2 a - a", "proved"),
        (r"a + a = 2 a \\ \text{or} \quad a = 2 a - a", "proved"),
        (r"a \ge 0, \text{ or} \\ a < 0", "invalid"),
        (r"a + a &= 2 a & \textcircled{1} \\ &= a + a \quad ②", "proved"),
        (r"a = a \textcircled{2}", "invalid"),
        (r"{\displaystyle a + a = 2 a}", "proved"),
        (r"{a + a = 3 a}.", "refuted"),
        (r"\sum_i {u_i = u^T \mathbf{1}}", "proved"),
        (r"{a = a} b", "invalid"),
        (r"a + a = 2 (a) （合并同类项）", "proved"),
        (r"式1：a + a = 2 a", "proved"),
        (r"a + a = 3 (a) （合并同类项）", "invalid"),
        (r"20000 = 2 万", "invalid"),
    ],
)
def test_what_stands_between_and_round_rows(claim, expected):
    assert verdict(NAMES, claim) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"|a| = \begin{cases} a \quad \text{if } a > 0 \\ -a \text{ otherwise} \end{cases}", "proved"),
        (r"|a| = \begin{cases} a, \quad a > 0 \\ -a, \quad a \le 0 \end{cases}", "proved"),
        (r"|a| = \begin{cases} a, \quad a > 1 \\ -a, \quad a \le 1 \end{cases}", "refuted"),
        (r"|a| = \begin{cases} a \quad b \quad a > 0 \\ -a, \quad a \le 0 \end{cases}", "invalid"),
        (r"u = (u_1, u_2, \ldots u_n)^T", "proved"),
        (r"u = (u_1, u_2 \ldots, u_n)^T", "proved"),
        (r"\max(u_1, u_2 \ldots u_n) \ge u_n", "proved"),
        (r"\max(a, u_1 \cdots u_n) \ge \prod_i u_i", "proved"),
        (r"u = [u_1;\ldots;u_n]", "proved"),
        (r"u = [w_1;w_2;\ldots w_n]", "refuted"),
        (r"\|u - w\|^2 = <u, u> - 2 <u, w> + <w, w>", "proved"),
        (r"\|u - w\|^2 = <u, u> + 2 <u, w> + <w, w>", "refuted"),
    ],
)
def test_a_separator_may_be_left_out(claim, expected):
    assert verdict(NAMES, claim) == expected
