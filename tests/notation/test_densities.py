"""Random variables that are given a density."""

import pytest

from tests.notation.test_lecture_notes import checked

ANY = r"""
let a, b \in \R
let p: \R \to \R
let g: \R \to \R
random X, Y \in \R
random X \sim p
"""
UNIFORM = "let a, b \\in \\R\nrandom U \\sim \\operatorname{Uniform}(a, b)\n"
RAMP = "random x \\in [0, 1]\ndefine p(x) := 2 x\nrandom x \\sim p\n"
DIE = "let n \\in \\N\nlet q \\in \\R^n\nrandom K \\in 1..n\ndefine p(k) := q_k\nrandom K \\sim p\n"
PAIR = "let p: \\R \\times \\R \\to \\R\nrandom x, y \\in \\R\nrandom (x, y) \\sim p(x, y)\n"
COLUMN = "let d \\in \\N\nlet p: \\R^d \\to \\R\nrandom x \\in \\R^d\nrandom x \\sim p\n"


@pytest.mark.parametrize(
    ("set_up", "left", "right", "wrong"),
    [
        (ANY, r"\E[X]", r"\int x p(x) \,dx", r"\int x^2 p(x) \,dx"),
        (ANY, r"\operatorname{Var}(X)", r"\int (x - \E[X])^2 p(x) \,dx", r"\int x^2 p(x) \,dx"),
        (ANY, r"\E_{X \sim p}[g(X)]", r"\int g(x) p(x) \,dx", r"g(\E[X])"),
        (ANY, r"\Pr(X \le a)", r"\int_{-\infty}^a p(x) \,dx", "1"),
        (UNIFORM, r"\operatorname{Var}(U)", r"\frac{(b - a)^2}{12}", r"\frac{(b - a)^2}{6}"),
        (ANY + "let f_Y: \\R \\to \\R\nrandom Y \\sim f_Y", r"\E[Y]", r"\int y f_Y(y) \,dy", "0"),
        (RAMP, r"\E[x]", r"\frac23", r"\frac12"),
        (DIE, r"\E[K]", r"\sum_k k q_k", r"\sum_k q_k"),
        (PAIR, r"\E[x y]", r"\int \int x y p(x, y) \,dx \,dy", r"\int \int x p(x, y) \,dx \,dy"),
        (COLUMN, r"\E[x]", r"\int x p(x) \,dx", r"2 \int x p(x) \,dx"),
    ],
)
def test_a_mean_is_a_sum_or_an_integral(set_up, left, right, wrong):
    assert checked(set_up, f"{left} = {right}").verdict == "proved"
    assert checked(set_up, f"{left} = {wrong}").verdict == "refuted"


@pytest.mark.parametrize(
    ("set_up", "claim", "verdict"),
    [
        (ANY, r"\E[X + Y] = \E[X] + \E[Y]", "proved"),
        (ANY, r"\Pr(X = Y) \Pr(Y = a)^2 \Pr(X = a) = 0", "invalid"),
        (
            "random x, y \\in \\R\nrandom (x, y) \\sim \\mathcal{D}",
            r"\E_{(x, y) \sim \mathcal{D}}[x] = \E[x]",
            "proved",
        ),
        (ANY + "assume X > 0", r"\E[X] > 0", "invalid"),
        (ANY + r"random X \sim g", r"\E[X] = 0", "invalid"),
        (UNIFORM, r"\frac{\partial}{\partial a} \E[U] = 0", "invalid"),
        (UNIFORM + r"define J(a) := \E[U]", "J(0) = J(-1)", "invalid"),
        (PAIR + r"random z \in \R" "\n" r"random z \sim p(z, x)", r"\E[z] = 0", "invalid"),
        (RAMP.replace("2 x", "3 x"), r"\E[x] = 1", "unknown"),
    ],
)
def test_no_verdict_rests_on_a_table_or_a_parameter_that_is_held_still(set_up, claim, verdict):
    assert checked(set_up, claim).verdict == verdict


def test_a_counterexample_shows_no_table():
    assert checked(UNIFORM, r"\E[U] = a").steps[0].counterexample.keys() == {"a", "b"}
