"""One letter with two jobs: an index and a number, a function and a family, or a part of a word."""

import pytest

from tests.notation.test_lecture_notes import checked

SCORES = r"""
let n \in \N
let j, k \in 1..n
let z \in \R^n
"""
SHARED = r"""
let n \in \N
let s \in \R
let s_i \in \R^2 for i \in 1..n
let p_i \in (0, 1) for i \in 1..n
define p(y) := y^2
let w_0, w_1 \in \R
define w := (w_0, w_1)^T
let \sigma_x, \sigma_{xy} \in \R
"""
WORDS = r"""
let TP, FP \in \R_{>0}
let z \in \R^2
let W \in \R
define prec := \frac{TP}{TP + FP}
define \Delta prec := 1 - prec
define softmax(z)_k := \frac{e^{z_k}}{\sum_j e^{z_j}} for k \in 1..2
define \nabla W := 2 W
define \mathrm{E}(W) := W^2
define \mathrm{T} := 3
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
        (SHARED, "s s_1 = s_1 s", "proved"),
        (SHARED, "p(p_1) + p_1 (1 - p_1) = p_1", "proved"),
        (SHARED, "p'(s) = s", "refuted"),
        (SHARED, r"\partial_s p = 0", "invalid"),
        (SHARED, "w^T w = w_0^2 + w_1^2", "proved"),
        (SHARED, r"\sigma_{xy} = \sigma_x", "refuted"),
        (WORDS, r"\Delta prec = \frac{FP}{TP + FP}", "proved"),
        (WORDS, r"\sum_k softmax(z)_k = 1", "proved"),
        (WORDS, r"L_1: \mathrm{E}'(W) = \nabla W = (\mathrm{T} - 1) W", "proved"),
        (WORDS, r"z^{\mathrm{T}} z = z_1^2 + z_2^2", "proved"),
        (POINTS, r"f(u) = u^T \sum_i a_i x_i", "proved"),
        (POINTS, r"f(u) = u^T \sum_i a_i u", "refuted"),
        (POINTS, r"\nabla_x f(x) = \sum_i a_i x_i", "proved"),
        (POINTS + "define r := u^T x\ndefine g(x) := r + x^T x", "g(u) = r + u^T u", "invalid"),
    ],
)
def test_each_use_keeps_its_meaning(declarations, claim, verdict):
    report = checked(declarations, claim)
    assert report.verdict == verdict, report.message
