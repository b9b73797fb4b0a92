"""What a declaration says, or leaves in doubt, must reach the steps below it."""

from dataclasses import replace

import pytest
import sympy as sp

from derivations.checker import Book
from derivations.notation.from_sympy.symbols import MismatchError
from derivations.notation.from_sympy.translator import Translator
from derivations.notation.statements.declarations import stated
from derivations.notation.statements.outline import outline
from derivations.notation.statements.theory import Theory
from derivations.notation.text.lines import read_lines
from tests.notation.reading import block
from tests.notation.test_hidden_readings import verdict

PLANE = r"let x, y \in \R ; let f: \R \times \R \to \R"
JOINT = r"let p: \R \times \R \to \R ; random x, y, z \in \R ; random (x, y) \sim p(x, y)"
COLUMN = r"let p: \R^2 \to \R ; random x \in \R^2 ; random x \sim p"
UNIT = r"let a \in \R ; let p: \R \to \R ; random X \in [0, 1] ; random X \sim p"
DIE = r"let k \in 1..3 ; let p: \R \to \R ; random K \in 1..3 ; random K \sim p"
CAPITAL = r"let a \in \R ; let F: \R \to \R ; random X \in \R ; random X \sim F"
FACTORS = r"let a \in (0, 1) ; let u \in \R^2"
WHOLE = r"let n \in \N"


@pytest.mark.parametrize(
    ("set_up", "lines", "expected"),
    [
        (JOINT, r"independent x, y ; \E[x y] = \E[x] \E[y]", "invalid"),
        (JOINT, r"independent (x, y), z ; \E[x y] = \E[x] \E[y]", "refuted"),
        (COLUMN, r"independent x_i for i \in 1..2 ; \E[x_1 x_2] = \E[x_1] \E[x_2]", "invalid"),
        (UNIT, r"\E[X] = \int_{-\infty}^{\infty} x p(x) \,dx", "invalid"),
        (UNIT, r"p(a) \ge 0", "invalid"),
        (UNIT, r"\Pr(X \le a) = \int_0^a p(x) \,dx", "invalid"),
        (UNIT, r"\E[X] = \int_0^1 x p(x) \,dx", "proved"),
        (UNIT, r"\E[X] = \int_0^1 x^2 p(x) \,dx", "refuted"),
        (DIE, r"p(4) = 0", "invalid"),
        (DIE, r"\Pr(K = k) = 2 p(k)", "refuted"),
        (CAPITAL, r"\Pr(X \le a) = F(a)", "invalid"),
        (WHOLE, r"random X \sim U(1, n) ; \operatorname{Var}(X) = (n^2 - 1) / 12", "invalid"),
        (WHOLE, r"random X \sim U(1, n) ; \operatorname{Var}(X) = (n - 1)^2 / 12", "proved"),
        (WHOLE, r"random X \sim N(0, 1 / \sqrt{n}) ; \E[X^2] = 1 / n", "invalid"),
        (FACTORS, r"random X \sim N(\prod_i u_i a, 1) ; \E[X] = a u_1 u_2", "invalid"),
        (FACTORS, r"random X \sim N(a \prod_i u_i, 1) ; \E[X] = u_1 u_2", "refuted"),
        (FACTORS, r"random X \sim \operatorname{Bernoulli}(\prod_i u_i a) ; \E[X] = a u_1 u_2", "invalid"),
        (FACTORS, r"let x \in [\prod_i u_i a, 1] ; x \ge a u_1 u_2", "invalid"),
        (PLANE, r"\iint\nolimits_0^1 f(x, y) \,dx \,dy = \int \int_0^1 f(x, y) \,dx \,dy", "invalid"),
        (PLANE, r"\iint\!\!_0^1 f(x, y) \,dx \,dy = \int \int_0^1 f(x, y) \,dx \,dy", "invalid"),
        (PLANE, r"\pdv{f(x, y)}{x} {y} = y \pdv{f(x, y)}{x}", "invalid"),
    ],
)
def test_a_step_is_judged_by_all_that_was_said(set_up, lines, expected):
    assert verdict("", f"{set_up} ; {lines}") == expected


SIZE = r"let b \in \R ; assume b \ge 0 ; show |b| = b"
PAIR = r"source Isserlis ; random x \sim N(0, I_2) ; show \E[x_1^2 x_2^2] = 1"
DRAWN = r"random x_i \sim N(0, 1) for i \in 1..2"
CENTRED = r"random X \in \R ; assume \E[X] = 0 ; show \operatorname{Var}(X) = \E[X^2]"


@pytest.mark.parametrize(
    ("result", "lines", "expected"),
    [
        (CENTRED, r"random X \sim U(-1, 1) ; use r", "proved"),
        (CENTRED, r"random X \sim U(0, 1) ; use r", "refuted"),
        (CENTRED, r"random X, Y \sim U(-1, 1) ; independent X, Y ; use r with X := X Y", "invalid"),
        (SIZE, FACTORS + r" ; assume a u_1 u_2 \ge 1 ; use r with b := \prod_i u_i a - 1", "invalid"),
        (PAIR, DRAWN + r" ; assume \operatorname{Cov}(x_1, x_2) = 0 ; cite r", "unknown"),
        (PAIR, DRAWN + r" ; independent x_i for i \in 1..2 ; cite r", "proved"),
    ],
)
def test_a_use_owes_what_its_result_assumed(result, lines, expected):
    first, second = (
        block(each.replace(" ; ", "\n")) for each in (f"name r ; {result}", f"{lines} ; show 1 = 1")
    )
    second = replace(second, line=100)
    assert Book([first, second]).check(second).verdict == expected


a, f = sp.Symbol("a"), sp.Function("f")


@pytest.mark.parametrize(
    ("thing", "cause"),
    [
        (sp.sqrt(sp.Function("f", positive=True)(a) ** 2), "to be positive"),
        (f(a) - sp.Function("f", real=True)(a), "a second function"),
        (f(), "one number to one number"),
        (sp.Derivative(f(a), (a, sp.Symbol("n"))), "left undone"),
        (sp.Subs(a, a, 0), "left undone"),
    ],
)
def test_a_sympy_function_is_no_more_than_the_declared_one(thing, cause):
    theory = Theory()
    for line in read_lines(block("let a \\in \\R\nlet f: \\R \\to \\R")):
        theory = stated(theory, line)
    with pytest.raises(MismatchError, match=cause):
        Translator(theory).expr(thing)


DATA = r"let n \in \N ; let x, y \in \R^n ; let a \in \R ; assume x^\top x > 0"
RESIDUE = r"y^\top y - (x^\top y)^2 / (x^\top x)"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (rf"\min_W \|W x - y\|^2 = {RESIDUE}", "invalid"),
        (rf"\min_\Theta \|\Theta x - y\|^2 = {RESIDUE}", "invalid"),
        (rf"\min_w \|w x - y\|^2 = {RESIDUE}", "proved"),
        (rf"\min_C \sum_i (C x_i - y_i)^2 = {RESIDUE}", "proved"),
        (r"\min_{u, w} (u^2 + w^2) \ge 0", "proved"),
        (r"\min_{u, w} (u^2 + w^2) \ge 1", "refuted"),
        (r"\min_{c, r} (x_c + y_r) \le x_1 + y_1", "proved"),
        (r"3 a = 1 \implies a = 0.333", "invalid"),
        (r"3 a = 1 \iff a = 1 / 3 = 0.333", "invalid"),
        (r"3 a = 1 \implies a = 0.433", "refuted"),
        (r"a = 0.5 \iff a^2 = 0.25", "refuted"),
        (r"2 a = 1 \iff a = 0.5", "proved"),
        (r"a^3 = 2 a \implies a = 0 \text{ or } a = 1.414 \text{ or } a = -1.414", "invalid"),
        (r"a^2 = 0.25 \implies a = 0.5 \text{ or } a = 0.6", "refuted"),
        (r"\arg\min_u (3 u - 1)^2 = 0.333", "invalid"),
        (r"0.67 = \arg\max_{p \in [0, 1]} p^2 (1 - p)", "invalid"),
        (r"0.75 = \arg\max_{p \in [0, 1]} p^2 (1 - p)", "refuted"),
        (r"\arg\min_{\hat{W}} \|\hat{W} x - x\|^2 = 1", "invalid"),
        (r"\arg\min_{u \in \R^n} \|u\|^2 = 0.0", "proved"),
        (r"\arg\min_u (2 u - 1)^2 = 0.5", "proved"),
    ],
)
def test_best_points_and_solutions_are_read_as_meant(claim, expected):
    assert verdict("", f"{DATA} ; {claim}") == expected


@pytest.mark.parametrize("mark", [":", r"\text{ and }", r"\implies"])
def test_a_printed_range_ends_at_its_upper_limit(mark):
    (statement,) = outline(block(rf"assume k \in 1..n {mark} k > 2")).statements
    assert statement.latex == rf"k \in \{{1, \dots, n\}} {mark} k > 2"
