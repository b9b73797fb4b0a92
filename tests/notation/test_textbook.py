"""What a textbook prints is read as its plain form, and the page prints what the author wrote."""

from math import cosh, sinh, tan

import numpy as np
import pytest
from numpy.testing import assert_allclose

from derivations.checker import Book
from derivations.notation import NotationError, find_blocks, outline
from derivations.notation import tree as t
from derivations.notation.meaning.functions import ELEMENTARY
from derivations.notation.text.vocabulary import FUNCTIONS
from tests.notation.reading import THEORY, A, a, anonymous, b, block, read, u, v, value, y

LAYOUTS = [
    (r"{a \over 2} = {n \choose 2} \hspace{1cm} \square", r"\frac{a}{2} = \binom{n}{2}"),
    (r"\small a \div 2 <= e^\frac{1}{2} \newline \phantom{a} == b", r"a / 2 \le e^{\frac{1}{2}} = b"),
    (r"<u, v> = \left< v, u \right> + \mid a \mid", r"\langle u, v \rangle = \langle v, u \rangle + |a|"),
    (r"\Sigma_{i=1}^{d} u_i = \sum_{i=1}^{i=d} {u_i - v_i}", r"\sum_{i=1}^d u_i = \sum_{i=1}^d (u_i - v_i)"),
    (r"\frac{\cancel{2} a}{\cancel{2}} = a + \cancelto{0}{b}", r"\frac{2 a}{2} = a + b"),
    (r"\begin{array}{rcl} a &=& b \\ &=& c \end{array}", "a = b = c"),
    (r"\begin{cases} a = 1 \\ b = 2 \end{cases} \implies c = 1", r"a = 1 \text{ and } b = 2 \implies c = 1"),
    (r"a = \textcolor{#c44e52}{b} \\ \therefore c = 1", "a = b\nshow c = 1"),
    (r"u = \mathop{argmin}\limits_{w \in \Re^d} {J(w) + a}", r"u = \arg\min_{w \in \R^d} J(w) + a"),
    (r"\frac{\partial J(u)}{\partial u}^T v = 0", r"(\frac{\partial J(u)}{\partial u})^T v = 0"),
    ("a = b \\\\ % a comment\n  % and another\n  = c", "a = b = c"),
    (r"\boxed{(a - b)^2 / 2} c^2 = \textcolor{red}{\sum_i} u_i", r"((a - b)^2 / 2) c^2 = \sum_i u_i"),
    (
        r"\underbrace{\frac{d}{da} a^2}_{2a} a = \boxed{\prod_i u_i} a",
        r"(\frac{d}{da} a^2) a = (\prod_i u_i) a",
    ),
    (r"a &= 1 \tag{$\star$} \\ &= 0 \text{ by symmetry}", "a = 1 = 0"),
    (r"a &= b \tag{2.1a} \\ &= c \tag{Jensen}", "a = b = c"),
    (r"a = 2 \;\;\; b = c", "a = 2\nshow b = c"),
    (r"a &= b \\ &\quad - c = 1", "a = b - c = 1"),
    ("$$a = b$$\n  $$c = 1$$\n  $$= 2$$", "a = b\nshow c = 1 = 2"),
    (r"a &= b \\ &= c.", "a = b = c"),
    (
        r"\begin{align*} a &= b \\[4pt] &\quad + c, \nonumber \\ &\le 1 \tag{2}\label{eq:a} \end{align*}",
        r"a = b + c \le 1",
    ),
    ("$$\n\\begin{aligned}\na\n&= b \\\\\n\\end{aligned}\n$$", "a = b"),
    (r"a = .5 \pause = b \text{ and hence } b = c", "a = 0.5 = b\nshow b = c"),
    (r"f(a) : & = a^3", "f(a) = a^3"),
    (r"f(a) := a^3 = b", "f(a) = a^3 = b"),
    (r"a &= b \\ c &= 1", "a = b\nshow c = 1"),
    (r"a = b, \qquad c = b", "a = b\nshow c = b"),
    (r"a = b \qquad c = b", "a = b\nshow c = b"),
    (r"a &= \left( b \right. \\ &\left. + c \right)", "a = (b + c)"),
    (r"\displaystyle \boxed{a = \textcolor{red}{b} + \color{blue} c}", "a = b + c"),
    (r"a = \underbrace{b + c}_{\text{the rest}} - \overbrace{b c}^{= 0}", "a = b + c - b c"),
    (r"a \overset{(i)}{=} b && \text{(since } a > 0 \text{)} \\ = c \quad (\text{by parts})", "a = b = c"),
    (r"a = \Big{(} b \Big{)} \leqslant c", r"a = (b) \le c"),
    (r"u_i = v_i, for i \in \{1, 2, \dots, d\}", r"u_i = v_i for i \in 1..d"),
    (r"a = 1 \Rightarrow b = 1 \\ \Leftrightarrow c = 1", r"a = 1 \implies b = 1 \iff c = 1"),
    (r"u = \underset{w \in \R^d}{\operatorname{argmin}} J(w)", r"u = \arg\min_{w \in \mathbb{R}^d} J(w)"),
]


@pytest.mark.parametrize(("printed", "plain"), LAYOUTS)
def test_layout_means_nothing(printed, plain):
    assert anonymous(read(f"show {printed}", THEORY)[1]) == anonymous(read(f"show {plain}", THEORY)[1])


@pytest.mark.parametrize(
    ("definitions", "formula", "expected"),
    [
        (r"define \operatorname{MSE}(s) := s^2", r"\text{MSE}(a) + \mathrm{MSE}(b)", 13),
        (
            r"define \mathrm{sq}(s)_i := s_i^2 for i \in 1..d",
            r"\mathrm{sq}(u) + \mathrm{sq}(v)_2 u",
            u**2 + 25 * u,
        ),
        (
            r"define \mathrm{KL}(p \| q) := p - q",
            r"\mathrm{KL}(a || b) + \mathrm{KL}(a \mid\mid a) + \mathrm{KL}(a \parallel 1)",
            0,
        ),
        (r"define p(s | w; q) := s - w q", r"p(a \mid b; 1) + p\left(a \middle| |c|; 1\right)", -4),
        (
            "define W^{(1)} := A\ndefine W^{[1]} := 2 A\ndefine W^+ := 4 A",
            "W^{(1)T} + W^{[1]} + W^+",
            A.T + 6 * A,
        ),
        (r"define \mathbf{w} := u", r"w_2 {\bf w} + \bm{w}", -u),
        ("define \\mathbf{w} := u\ndefine \\mathbf{M} := A", r"\mathbf{M^T w}", A.T @ u),
        (r"define \hat{w}_i := u_i for i \in 1..d", r"\hat{w_2}", -2),
        ("define w_q := u\ndefine w_{q+1} := 2 w_q\ndefine w_{new} := v", "w_{q + 1} + w_{new}", 2 * u + v),
        ("define \\mu_a := 2 a\ndefine \\mu_b := 3 b", r"\mu_a + \mu_b", 13),
        ("define T(s) := s + 1", "(f - 2 T)(a) + 1(b f)(1) + a^T T(a)", 11),
        (r"define g(s, \text{gain}) := s \text{gain}", "g(a, b)", 6),
        (r"define g(\mathbf{w}) := \sum_i w_i", "g(v)", 8),
        ("", r"(c)_+ + [a - 1]^+ + \partial f(a) / \partial a", 13),
        ("", r"\begin{cases} 1 & \text{if $c < 0$,} \\ 2 & \text{otherwise} \end{cases}", 1),
        ("define u_0 := 7", "u_0 + u_1", 8),
        (
            "",
            r"(\mathbf{I} - \mathbf{1} \mathbf{1}^T) u + \mathbf{1}^T y \mathbf{1}_d + \mathbf{0}",
            u + 1 + y.sum(),
        ),
        ("", r"\mathbb{1}[a < b \le 3] + 2 \mathbf{1}\{a = b\} + 4 \mathbb{I}(a > b \text{ or } c < 0)", 5),
        ("", r"\begin{cases} \log c & \text{if } c > 0, \\ -c & \text{otherwise.} \end{cases}", 5),
        ("", r"\sum_{i : y_i \ne 0} \frac{14}{y_i} + \prod_{i=1, i \ne j}^{d} v_i", 10),
        ("", r"\max_i y_i - \min_i y_i + \|u\|_\infty + \binom{m}{2}", 17),
        ("", r"\tan a + \sinh a + \cosh b + \operatorname{sgn} c", tan(a) + sinh(a) + cosh(b) - 1),
        ("", r"\max(0, u) + \tanh(v)", np.maximum(0, u) + np.tanh(v)),
        ("", r"\begin{bmatrix} a & b \\ 0 & 1 \end{bmatrix} (1, 2)^T", [8, 2]),
        ("", r"\begin{vmatrix} a & b \\ 1 & 1 \end{vmatrix} + a u \cdot A v", -1 + a * u @ A @ v),
        (
            "define z := A u\ndefine L := z^T z",
            r"\frac{\partial L}{\partial z} + \nabla_u L",
            2 * A @ u + 2 * A.T @ A @ u,
        ),
        ("", r"\frac{\partial^2 J}{\partial u \partial u^T} - \nabla^2 J(0)", np.zeros((2, 2))),
    ],
)
def test_a_textbook_form_has_its_value(definitions, formula, expected):
    assert_allclose(value(formula, read(definitions, THEORY)[0]), expected, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (r"\lim_{s \to 0} s = 0", "a limit"),
        ("(X)^+ = X^T", "a pseudoinverse"),
        (r"(\frac{d}{da} + 1) e^a = 0", "an operator with no operand"),
        (r"\sin^{-1} a = 0", "the inverse of"),
        (r"a \approx b", "an approximation"),
        (r"\mathbb{E}[Y \mid Z = 1] = 0", "the value of a real variable"),
        (r"\Pr(Y > 0 | Z = 1) = 0", "a probability given"),
        (r"\int_0^1 s \,\mathrm{d}F(s) = 0", "by a measure"),
        (r"\min_{s \in \mathbb{R}^d} s^T s = 0", "an extreme at no named point"),
    ],
)
def test_what_is_out_of_reach_is_refused_by_name(text, name):
    with pytest.raises(NotationError, match=f"{name}.* is out of the checker's reach"):
        read(f"random Y, Z \\in \\mathbb{{R}}\nshow {text}", THEORY)


def test_each_function_that_is_spelt_has_a_meaning_and_each_in_the_tree_a_spelling():
    assert set(FUNCTIONS.values()) - ELEMENTARY.keys() == {"det", "max", "min", "tr", "diag", "Var", "Cov"}
    assert ELEMENTARY.keys() <= set(FUNCTIONS.values())
    assert set(t.Elementary.__subclasses__()) - set(ELEMENTARY.values()) == {t.Abs}


def test_the_page_gets_the_chains_their_reasons_and_a_warning_about_notes():
    text = "show a &= \\underbrace{b}_{c} \\\\\n  &= c && \\text{as } b = c \\\\\n  b &\\le 1  # small"
    first, second = outline(block(text)).statements
    assert [(step.right, step.reason) for step in first.steps] == [
        (r"\underbrace{b }_{\color{gray} c}", "(the grey note is not checked)"),
        ("c", "as $b = c$"),
    ]
    assert (second.latex, second.steps[0].reason) == ("b", "small")


def test_words_are_a_name_where_an_expression_must_stand():
    text = block(r"""
define \text{test error} := 2
define \text{const} := 1
define s_{\text{first try}} := 3
define s_{\text{last try}} := 4
show \mbox{\textbf{test error}} + s_{\text{first try}} = s_{\text{last try}} + \text{const.}""")
    assert Book([text]).check(text).verdict == "proved"


def test_a_gradient_says_which_of_two_real_parameters_it_is_by():
    with pytest.raises(NotationError, match="say which variable is meant"):
        read(r"show \nabla h_u(v) = v", THEORY)


@pytest.mark.parametrize(
    "reason",
    ["chain rule", "by independence, when $a > 0$", "set the slope to zero", "linearity of the mean"],
)
def test_an_ordinary_reason_is_taken(reason):
    (statement,) = outline(block(rf"show a = a && \text{{{reason}}}")).statements
    assert statement.steps[0].reason == reason


def test_a_term_after_a_box_is_no_part_of_the_objective_in_it():
    with pytest.raises(NotationError, match="stands alone on one side"):
        read(r"show \boxed{\arg\min_{s \in \R} s^2} + 1 = 0", THEORY)


def test_a_colour_that_could_hide_a_term_is_not_printed():
    (statement,) = outline(block(r"show a = b \textcolor{white}{c}")).statements
    assert statement.steps[0].right == "b{c}"


def test_a_macro_holds_for_the_blocks_below_it():
    fence = "```derive\nlet u \\in \\R^2\nshow \\sq{u} = \\ip[u]{u}\n```\n"
    macros = r"$\newcommand{\sq}[1]{\|#1\|^2} \newcommand{\ip}[2][v]{#1^T #2}$ and `\def\sq#1{0}`"
    blocks = find_blocks(f"{fence}{macros}\n{fence}", "notes.md")
    assert [Book(blocks).check(each).verdict for each in blocks] == ["invalid", "proved"]


def test_a_macro_that_is_only_provided_replaces_no_other():
    (each,) = find_blocks("$\\def\\c{1} \\providecommand{\\c}{2}$\n```derive\nshow \\c = 1\n```", "notes.md")
    assert Book([each]).check(each).verdict == "proved"


def test_a_macro_is_one_argument_and_one_in_a_comment_is_none():
    macros = "$$\n\\def\\m{n + 1}\n% \\def\\m{0}\n$$"
    claim = r"show \frac{2^\m}\m (n + 1) = 2^n \cdot 2"
    (each,) = find_blocks(f"{macros}\n```derive\nlet n \\in \\N\n{claim}\n```", "notes.md")
    assert Book([each]).check(each).verdict == "proved"


def test_a_macro_that_uses_itself_is_refused():
    (each,) = find_blocks("$\\def\\a{\\a \\a}$\n```derive\nshow \\a = 1\n```", "notes.md")
    assert "passes the limit" in Book([each]).check(each).message


EXCHANGE = r"""
```derive
name additive
random X, Y \in \R
independent X, Y
show \operatorname{Var}(X + Y) = \operatorname{Var}(X) + \operatorname{Var}(Y)
```
```derive
name chain
let f: \R \to \R
let x \in \R
show \frac{d}{dx} f(2 x) = 2 f'(2 x)
```
```derive
name scaling
let c \in \R
random X \in \R
show \E[c X] = c \E[X]
```
"""


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("independent U, V\nuse additive with X := U, Y := V", "proved"),
        ("use additive with X := U, Y := V", "unknown"),
        ("independent U, V\nuse additive with X := U, Y := U", "unknown"),
        ("independent U, V\nuse additive with X := U + V, Y := V", "unknown"),
        ("independent U, V\nuse additive with X := U^2, Y := 2 V", "proved"),
        ("use scaling with c := 2, X := U V", "proved"),
        ("use scaling with c := V, X := U", "invalid"),
        ("let g: \\R \\to \\R\nuse chain with f := g, x := 1", "proved"),
        ("define g(s) := e^s\nuse chain with f := g, x := 1", "proved"),
        ("define g(s) := |s|\nuse chain with f := g, x := 0", "invalid"),
        ("define g(s) := \\log s\nuse chain with f := g, x := 1", "refuted"),
    ],
)
def test_a_result_about_chance_or_a_function_is_used_only_where_it_applies(lines, verdict):
    blocks = find_blocks(f"{EXCHANGE}```derive\nrandom U, V \\in \\R\n{lines}\nshow 1 = 1\n```", "notes.md")
    report = Book(blocks).check(blocks[-1])
    assert report.verdict == verdict, report.message


@pytest.mark.parametrize(("claim", "verdict"), [("f(1) = 1", "proved"), ("f'(0) = 1", "refuted")])
def test_a_for_may_range_over_a_finite_set(claim, verdict):
    text = block(f"let f: \\R \\to \\R\nassume f(t) = t for t \\in \\{{0, 1\\}}\nshow {claim}")
    assert Book([text]).check(text).verdict == verdict


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        (r"show x > 0 \implies \frac{1}{x} > 0", "unknown"),
        (r"show x^2 = x \implies \frac{x}{x} = 1", "refuted"),
        ("random X \\sim \\mathcal{N}(x, 1)\ndefine R(x) := \\E[X^2]\nshow R(0) = R(1)", "invalid"),
        (
            "let u \\in \\R^2\nassume x = \\frac{u_1 + u_2}{2}\nshow \\frac{d}{dx} \\sum_i (u_i - x)^2 = 0",
            "proved",
        ),
        ("let u \\in \\R^2\nassume u_2 > u_1\nshow \\arg\\min_k u_k = 2", "refuted"),
        ("define L := (x - 1)^2\nshow \\arg\\min_x L = 1", "proved"),
    ],
)
def test_what_moves_with_a_variable_and_where_an_implication_is_defined(lines, verdict):
    text = block(f"let x \\in \\R\n{lines}")
    assert Book([text]).check(text).verdict == verdict
