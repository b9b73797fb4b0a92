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
        (r"\underset{n \times 1} u = u", "proved"),
        (r"define \text{[# hits]} := a ; 2 \cdot \text{[# hits]} = a + a", "proved"),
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


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"assume \langle u, u \rangle < 1, \quad a > 0 ; u = 0", "refuted"),
        (r"a = a + 1 \quad \text{i.e.} \quad -1 = a", "refuted"),
        (r"assume a = b ; a &= b \\ \therefore \quad -a &= -b", "proved"),
        (r"a = a + 1 \text{ where } -1 = a", "invalid"),
        (r"assume a \le 0 ; |a| = a \quad \text{if } a > 0 \text{ or} \\ a \le 0", "invalid"),
        (r"\boxed{a b = a} \quad \boxed{b = a b}", "refuted"),
        (r"a + a = 2 a \quad {\displaystyle b + b = 2 b}", "proved"),
        (r"a + a = 2 a \quad {b \over 2} = b / 2", "proved"),
        (r"a + a = 2 a \quad \color{red} b = b", "proved"),
        (r"a + a = 2 a \quad \textcolor{black}{b} = b", "proved"),
        (r"\|[{a} \; {b}]\| = |a b|", "invalid"),
        (
            r"a = b \implies \begin{cases} \begin{pmatrix} a & -b \end{pmatrix} "
            r"\begin{pmatrix} a & -b \end{pmatrix}^T = 0 \\ b = a \end{cases}",
            "refuted",
        ),
        (r"a = a・b", "refuted"),
        (r"a = a 的平方", "invalid"),
        (r"a = a \text{乘以} 2", "invalid"),
        (r"a = a \text{ sec } b", "invalid"),
        (r"a = a \text{exp(b)}", "invalid"),
        (r"a = a \text{ – } b", "invalid"),
        (r"\begin{pmatrix} 1 & ② \\ 3 & ④ \end{pmatrix} = \begin{pmatrix} 1 \\ 3 \end{pmatrix}", "invalid"),
        (r"a = a \text{ ÷ } b", "invalid"),
        (r"a = a \text{ sin b}", "invalid"),
        (r"a = a \quad \text{(b)}", "proved"),
        (r"a = 1{b > 0}", "invalid"),
        (r"a =& ① \\ =& a", "invalid"),
        (r"\boxed{a b = a} \boxed{b = a b}", "refuted"),
        (r"$a + a = 2 a$ $b + b = 2 b$", "proved"),
        (r"2 a &= 3 a \\ \text{Step two:} \quad -a &= 2 a", "refuted"),
        (r"a + a = 2 a \quad (1) \\ = a + a", "proved"),
        (r"let S \subseteq 1..n ; \sum_{(i, j) \in S} 1 = |S|^2", "invalid"),
        (r"let S \subseteq 1..n ; \sum_{i, j \in S} 1 = |S|^2", "proved"),
        (r"a = a \quad \text{(by def)} (b + 1)", "invalid"),
        ("\\boxed{2 a = 3 a}\n  \\boxed{-a = 2 a}", "invalid"),
        (r"6 : (1 + 2) = 3", "invalid"),
        (r"\begin{array}{l@{-b}l} a & = a \end{array}", "invalid"),
    ],
)
def test_two_formulas_never_merge_and_none_loses_a_part(lines, expected):
    assert verdict(NAMES, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"a + b &= a \\ &\quad {} + b = b + a", "proved"),
        (r"2 a &= 2 a \\ & {} + b = b", "refuted"),
        (r"a + a {} &= 2 a \\ &{}= a + a", "proved"),
        (r"a &= a \\ & \textcolor{red}{+ b} = b", "invalid"),
        ("1 + 1 = 2 \\quad (3)\n  = 3", "refuted"),
        (r"2 a &= 3 a \\ \quad -a &= 2 a", "refuted"),
        (r"L_1: a = a + 1 \\ L_2: \quad -1 = a", "invalid"),
        (r"a = a + 1 \quad (1) \\ \quad -1 = a", "invalid"),
        (r"\[ a b = a \] \[ b = a b \]", "refuted"),
        (r"assume <u, u> = a + 1 < 2, \quad b > 0 ; a \ge 0", "refuted"),
        (r"2 \mathbf{3} = 6", "invalid"),
        (r"a = a \quad \text{since } a > 0 \quad = 3 a", "invalid"),
        (r"a = 1 \iff 2 a = 2 \text{ since } 2 > 0 \iff a^2 = 1", "invalid"),
        (r"a = a \text{ since } a > 0, \text{ and } a = -a", "invalid"),
        (r"a &= a \quad \text{since } a > 0 & -a &= a", "invalid"),
        (r"a + a = 2 a \quad \text{as well as} \quad b + b = 3 b", "invalid"),
        (r"(a - b)^2 \ge 0 \quad \text{attained by } a = -b", "invalid"),
        (r"a = \arg\min_{t \in \R} (t - a)^2 \quad \text{among the integers}", "invalid"),
        (r"[1 \quad -1;2 \quad -2] = 0", "invalid"),
        (r"assume 0 < u_1 < 1 ; w_1 : u_1 < 1", "invalid"),
        (r"a + a = 2 a \text{ by } (1) = 3 a", "invalid"),
        (r"a + a = 2 a \text{ by } \eqref{eq:a} \le 3 a", "invalid"),
        (r"2 a = 2 b \implies a = b \quad \text{dividing by } r \implies a = 2 b", "invalid"),
        (r"a^2 \ge 0. \text{ Since } a > 0, \; a^2 + 1 \ge 2.", "invalid"),
        (r"a = a \quad \text{multiplying by } a \implies a^2 = 2 a", "invalid"),
        (r"a^2 + b^2 &\ge 2 a b && \text{i.e. } (a - b)^2 \ge 0 \\ &\ge -1", "invalid"),
        (r"a + a &= 2 a \\ \text{so } 2 b &= b + b \\ &= 2 b", "proved"),
        (r"a + a = 2 a \quad \text{即} \quad 3 a", "invalid"),
        (r"a + a = 2 a \quad \text{leaving } a", "invalid"),
        (r"a^2 \ge 0 \text{, the same as } a \ge 0", "invalid"),
        (r"(a - b)^2 \ge 0 \quad \text{rearranged as} \quad a^2 + b^2 \ge 3 a b", "invalid"),
        (r"a b = b a \quad \text{Since } a > 0, b = 0", "invalid"),
        (r"a^2 \ge 0 \text{ since } b^2 \ge 0. \ a^2 \ge 1", "invalid"),
        (r"a + a = 2 a \quad \text{substituting } a = 2 \Rightarrow a + a = 5", "invalid"),
        (r"6 \, : \, (1 + 2) = 3", "invalid"),
        (r"a + a = 2 a \text{ simplifies to } 3 a", "invalid"),
        (r"a + a = 2 a \text{ greater than } 3 a", "invalid"),
        (r"a = b \quad / 2 \\ \iff a / 2 = b / 2", "invalid"),
        (r"let f: \R \to \R ; \nabla f(a)^2 = 2 f(a) f'(a)", "invalid"),
    ],
)
def test_a_row_starts_and_ends_where_it_seems_to(lines, expected):
    assert verdict(NAMES, lines) == expected


@pytest.mark.parametrize(
    "claim",
    [
        r"a + a = 2 a \text{.}",
        r"a + a = 2 a \text{ Q.E.D.}",
        r"a + a = 2 a \quad \text{log(x) is concave}",
        r"a + a = 2 a \quad \text{Assumption } 1",
        r"a + a = 2 a \quad \text{(by linearity)} \quad (*)",
        r"a + a = 2 a \quad \text{(algebra)} \quad (\text{see above})",
        r"\mathbf{3} \cdot a + a^{\mathbf{2}} + \frac{a}{\mathbf{2.5}} = a (3.4 + a)",
        r"\underset{p=1}{\overset{3}{\sum}} p = \overset{3}{\underset{p=1}{\prod}} p",
        r"a + a = 2 a \quad \text{since } a > 0 \text{ and } b > 0",
        r"2 a &= a + \\ & a & \textcircled{2}",
        r"a + a = 2 a \quad \text{since } (a + b) = (b + a)",
        r"a + a = 2 a \quad \text{since } a > 0, b > 0",
        r"a + a = 2 a \quad \text{Since } f(a, b) > 0",
        r"w: \frac{d}{da} a^2 = 2 a",
        r"\sum_{\textcolor{red}{i = 1}}^n u_i = u^T \mathbf{1}",
        r"\left[ \begin{array}{*{20}{c}} a & b \end{array} \right]^T = (a, b)^T",
        r"\left[ \begin{array}{c@{\;}c} a & b \end{array} \right]^T = (a, b)^T",
    ],
)
def test_ordinary_typing_is_not_taken_for_lost_maths(claim):
    assert verdict(NAMES, claim) == "proved"
