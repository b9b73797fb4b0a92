"""One letter with two jobs: an index and a declared number, or a parameter and a family."""

import pytest

from tests.notation.test_lecture_notes import checked

SCORES = r"""
let n \in \N
let j, k \in 1..n
let z \in \R^n
"""
POINTS = r"""
let n, d \in \N
let x_i \in \R^d for i \in 1..n
let x, u \in \R^d
let a \in \R^n
define f(x) := \sum_i a_i x_i^T x
"""


@pytest.mark.parametrize(
    ("declarations", "claim", "verdict"),
    [
        (SCORES, r"\partial_{z_k} \log \sum_k e^{z_k} = \frac{e^{z_k}}{\sum_k e^{z_k}}", "proved"),
        (SCORES, r"\sum_k z_k = n z_k", "invalid"),
        (SCORES, r"\sum_i (z_i - \frac{1}{n} \sum_i z_i) = 0", "proved"),
        (SCORES, r"\sum_i (z_i - \sum_i z_i) = 0", "refuted"),
        (SCORES, r"\sum_{j \ne k} z_j + z_k = \sum_i z_i", "proved"),
        (SCORES + "define c := z_k", r"\sum_k c = n c", "invalid"),
        (SCORES + "let c \\in \\R\nassume c = z_k", r"\sum_k c = n c", "invalid"),
        (POINTS, r"f(u) = u^T \sum_i a_i x_i", "proved"),
        (POINTS, r"f(u) = u^T \sum_i a_i u", "refuted"),
        (POINTS, r"\nabla_x f(x) = \sum_i a_i x_i", "proved"),
        (POINTS + "define r := u^T x\ndefine g(x) := r + x^T x", "g(u) = r + u^T u", "invalid"),
    ],
)
def test_each_use_keeps_its_meaning(declarations, claim, verdict):
    report = checked(declarations, claim)
    assert report.verdict == verdict, report.message
