"""Less usual ways to print a formula."""

import pytest

from tests.notation.test_lecture_notes import checked

TYPESET = r"""
let a \in \R
let n \in \N
random X \in \R
let \mathbf{x}, \boldsymbol{\theta} \in \R^n
let f: \R \times \R \to \R
"""


@pytest.mark.parametrize(
    ("unusual", "usual"),
    [
        (r"\mathds{E}[X] + \Bbb E[X] + \operatorname*{\mathbb{E}}[X] + {\rm I\kern-.3em E}[X]", r"4 \E[X]"),
        (r"\E\mathopen{}\mleft[X \mspace{3mu}{|}\mskip 3mu X^2\mright]\mathclose{}", r"\E[X \mid X^2]"),
        (r"\mathop{\rm sign}\limits (a)\xspace", r"\operatorname{sign}(a)"),
        (r"\mbox{\boldmath$\theta$} + \bm{\mathrm{x}} + \symbf{x}", r"\boldsymbol{\theta} + 2 \mathbf{x}"),
        (r"\mathbf{x}^{\mkern-1.5mu\mathsf{T}} + \mathbf{x}^{\sf T}", r"2 \mathbf{x}^T"),
        (r"\sum_{\mathclap{i=1}}^n \smash{a}", "n a"),
        (r"\abs{a} + \norm{\mathbf{x}} + \pdv{a^2}{a} + \dv{a^3}{a}", r"|a| + \|\mathbf{x}\| + 2 a + 3 a^2"),
        (r"\frac{\partial^2 a^3}{\partial^2 a}", "6 a"),
        (r"\iint f(s, t) \,ds \,dt", r"\int \int f(s, t) \,dt \,ds"),
        (r"\int \cdots \int f(s, t) \,ds \,dt", r"\int \int f(s, t) \,dt \,ds"),
        (r"\frac{\partial^{2} x_1^3}{\partial^{2} x_1}", "6 x_1"),
        (r"\mathbf{xx}^T", r"\mathbf{x} \mathbf{x}^T"),
        (r"\int_1^2 \frac{dt}{t}", r"\log 2"),
        (r"(\mathbf{x} \mathbf{x}^T)_{(n \times n)}", r"\mathbf{x} \mathbf{x}^T"),
        (r"\sup_{t \in \R} (a t - t^2 / 2)", "a^2 / 2"),
        (r"\max_{t \in [0, 1]} t (1 - t)", r"\frac14"),
    ],
)
def test_another_way_to_print_it_has_the_same_value(unusual, usual):
    assert checked(TYPESET, f"{unusual} = {usual}").verdict == "proved"
    assert checked(TYPESET, f"{unusual} = -({usual})").verdict in ("refuted", "unknown")


def test_a_vertex_outside_the_set_proves_no_extreme():
    assert checked("", r"\max_{t \in [0, 1]} t (3 - t) = \frac94").verdict == "unknown"
