"""Conditions beside a row, updates, and rounded numbers."""

import pytest

from derivations.notation import outline
from tests.notation.reading import block
from tests.notation.test_lecture_notes import checked

NUMBERS = r"""
let a, b, w \in \R
let n \in \N
let i, j \in 1..n
let u \in \R^n
define s := a + b
define J(w) := w^2
"""


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"|a| = a = \sqrt{a^2} \quad \text{if } a \ge 0", "proved"),
        (r"\frac{a}{a} = 1, \quad \text{ when $a \ne 0$}", "proved"),
        (r"|a| = a \quad \text{if } a \ge -1", "invalid"),
        (r"|a| &= a \\ &= \sqrt{a^2} && \text{if } a \ge 0", "invalid"),
        (r"|a| = a \text{ if } a \ge 0, \quad |a| = b", "invalid"),
        (r"|a| = a \text{ if } a \ge 0 \text{, and } 1 \text{ otherwise}", "invalid"),
        (r"a^2 \ge 0 \text{ only if } a \ge 0", "invalid"),
        (
            r"\text{if } i = j: & \partial_{u_j} u_i = 1 \\ \text{if } i \ne j: & \partial_{u_j} u_i = 0",
            "proved",
        ),
        (r"\text{if } i = j: & \partial_{u_j} u_i = 1 \\ & \partial_{u_j} u_i = 1", "invalid"),
        (r"2 s = 2 a + 2 b \quad \text{where } s = a + b", "proved"),
        (r"2 s = 2 a + 2 b \quad \text{where } s = a - b", "invalid"),
        (r"2 s &= s + s \quad \text{where } s = a + b \\ &= s", "invalid"),
        (r"2 s = s + s \quad \text{where $s$ is the total}", "proved"),
        (r"2 s = s \quad \text{where $s$ is a constant}", "invalid"),
        (r"s \overset{\text{def}}{=} a + b \overset{!}{=} b + a", "proved"),
        (r"s \overset{!}{=} 0", "invalid"),
        (r"s \equiv a + b = b + a =: s", "proved"),
        (r"s \triangleq a - b", "refuted"),
        (r"a \equiv b", "invalid"),
        (r"w \leftarrow w - a J'(w) = (1 - 2 a) w", "proved"),
        (r"w := w - a J'(w) = (1 - a) w", "refuted"),
        (r"w := w / a = \frac{w}{a}", "refuted"),
        (r"w = w - a J'(w) = (1 - 2 a) w", "invalid"),
        (r"w \gets w + 1", "invalid"),
        (r"w &\gets w + 1 = 1 + w \\ b &\gets b + w = w + b", "proved"),
        (r"w &\gets w + 1 = 1 + w \\ w - w &= 0", "invalid"),
        ("w \\gets w + 1 = 1 + w\nshow w = w", "invalid"),
        ("2/3 = 0.67", "invalid"),
        (r"2/3 \cdot 5 = 0.67 \cdot 5", "invalid"),
        ("2/3 = 0.65", "refuted"),
        ("0.1 + 0.2 = 0.4", "refuted"),
        ("a = 0.5", "refuted"),
        ("1/3 = 0.333333333333", "refuted"),
    ],
)
def test_the_verdict(claim, verdict):
    report = checked(NUMBERS, claim)
    assert report.verdict == verdict, report.message


def test_the_page_prints_the_condition_and_the_arrow():
    (shown,) = outline(block(r"show w \gets w + |a| = w + a \quad \text{if } a > 0")).statements
    assert [(step.relation, step.right, step.reason) for step in shown.steps] == [
        (r"\gets", r"w + | a | \quad (\text{if } a > 0)", ""),
        ("=", r"w + a \quad (\text{if } a > 0)", ""),
    ]
