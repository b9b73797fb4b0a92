"""Heads as books print them: members and values as arguments, samples, sets, and labels among indices."""

import pytest

from tests.notation.test_lecture_notes import checked

WORDS = r"""
let d \in \N
let x_j \in \{0, 1\} for j \in 1..d
let y \in \{0, 1\}
let a_{jc} \in (0, 1) for j \in 1..d, c \in 0..1
define p(x_j \mid y) := a_{jy}^{x_j} (1 - a_{jy})^{1 - x_j} for j \in 1..d
define p(x_1, \dots, x_d \mid y) := \prod_j p(x_j \mid y)
"""
COIN = r"""
let \phi \in (0, 1)
let K \in \N
let k \in 1..K
let r \in \R^K
define P(y = 1) := \phi
define P(y = 0) := 1 - \phi
define P(z = c) := r_c
"""
SAMPLE = r"""
let n \in \N
let x_i, y_i \in \R for i \in 1..n
let w \in \R
define p(y_1, \dots, y_n \mid x_1, \dots, x_n, w) := \prod_i e^{w x_i y_i}
define p(y_1, x_1, \dots, y_n, x_n \mid w) := \prod_i e^{w x_i + y_i}
define f(x_1, \dots, x_n) := \sum_i x_i^2
define m(y_i) := y_i - \frac{1}{n} \sum_l y_l for i \in 1..n
"""
LABELS = r"""
let n, d \in \N
let i \in 1..n
let \delta_{hlj}, \delta_{olj} \in \R for l \in 1..n, j \in 1..d
let \theta_{j +}, \theta_{j -}, \theta_{j, \text{old}} \in \R for j \in 1..d
let A_{j 1} \in \R for j \in 1..d
let x \in 1..d
define V_\infty := 2
"""
NODES = r"""
let n \in \N
let y \in \R^n
let L \subseteq 1..n
define R := \{i \in 1..n : i \notin L\}
define T(S) := \sum_{i \in S} y_i
"""

CLAIMS = [
    (WORDS, r"p(x_1 = 1 \mid y = 0)", "a_{1,0}", "a_{d,0}"),
    (
        WORDS,
        r"p(x_1, \dots, x_d \mid y = 1)",
        r"p(x_1 \mid y = 1) \cdots p(x_d \mid y = 1)",
        r"p(x_1 | y = 1)^d",
    ),
    (COIN, "P(y = 1) + P(y = 0)", "1", r"2 \phi"),
    (COIN, "P(z = k)", "r_k", r"\phi"),
    (
        SAMPLE,
        r"\log p(y_1, \dots, y_n \mid x_1, \dots, x_n, w)",
        r"w \sum_i x_i y_i",
        r"\sum_i (w x_i + y_i)",
    ),
    (SAMPLE, r"\log p(y_1, x_1, \dots, y_n, x_n \mid 0)", r"\sum_i y_i", "0"),
    (SAMPLE, r"\frac{\partial f(x_1, \dots, x_n)}{\partial x_1}", "2 x_1", "0"),
    (SAMPLE, r"\sum_i m(y_i)", "0", r"\sum_i y_i"),
    (LABELS, r"\sum_j \delta_{hij}", r"\sum_k \delta_{h i k}", r"\sum_j \delta_{oij}"),
    (
        LABELS,
        r"\sum_j (\theta_{j+} - \theta_{j,\text{old}})",
        r"\sum_k \theta_{k+} - \sum_k \theta_{k,\text{old}}",
        "0",
    ),
    (LABELS, r"V_\infty \theta_{1+}", r"2 \theta_{1+}", r"2 \theta_{1-}"),
    (NODES, "T(L) + T(R)", r"\sum_i y_i", "2 T(L)"),
]

REFUSED = [
    (WORDS, r"p(1 \mid y) = 0", "with its index"),
    (WORDS + r"define q(x_j) := \sum_j x_j for j \in 1..d", "1 = 1", "two ways"),
    (COIN, "P(y = k) = 0", "another density"),
    (COIN + "define P(y) := y", "1 = 1", "already in scope"),
    (SAMPLE, r"p(y_1, \dots, y_n, x_1, \dots, x_n \mid w) = 0", "in the form of its head"),
    (SAMPLE, "m(y_1 = 0) = 0", "takes only `y_{i}` itself"),
    (SAMPLE + r"define g(x) := f(x_1, \dots, x_n)", "1 = 1", "would hide the `x`"),
    (LABELS, "A_{1 x} = A_{x 1}", "is not declared"),
    (LABELS + r"let K_{X:x} \in \R", r"\sum_{x=1}^2 K_{X:x} = 0", "a name of its own"),
    (LABELS + r"let u \in \R^d", "u_{x +} = 0", "only if the name was declared with it"),
]


@pytest.mark.parametrize(("declarations", "left", "right", "wrong"), CLAIMS, ids=[each[1] for each in CLAIMS])
def test_a_claim_and_its_false_neighbour(declarations, left, right, wrong):
    for side, verdict in ((right, "proved"), (wrong, "refuted")):
        report = checked(declarations, f"{left} = {side}")
        assert report.verdict == verdict, report.message


@pytest.mark.parametrize(("declarations", "claim", "cause"), REFUSED, ids=[each[1] for each in REFUSED])
def test_what_could_mislead_is_refused(declarations, claim, cause):
    report = checked(declarations, claim)
    assert report.verdict == "invalid"
    assert cause in report.message
