"""Names that fit no form of head."""

import pytest

from derivations.notation import outline
from tests.notation.reading import block
from tests.notation.test_lecture_notes import checked

PHRASES = r"""
let a, b \in \R
let n \in \N
define F1 := 2 a b
define P(2H, 1T) := a + b
define \mathbb{E}[\theta \mid D] := a^2
define Q(k + 1) := b
define \text{change in } y := b - a
define P(\mathrm{B|A}) := b
"""


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("F1 = 2 b a", "proved"),
        ("F1 = a b", "refuted"),
        (r"P\left(2H,1T\right)^2 = a^2 + F1 + b^2", "proved"),
        (r"P(\mathrm{B|A}) = b", "proved"),
        (r"P(\mathrm{A|B}) = b", "invalid"),
        (r"a + \text{change in } y = b", "proved"),
        ("P(1H, 2T) = a + b", "invalid"),
        (r"\partial_a \mathbb{E}[\theta \mid D] = 2 a", "proved"),
        (r"0 = \arg\min_a \mathbb{E}[\theta \mid D]", "proved"),
        (r"\sum_{k=1}^n Q(k + 1) = n b", "invalid"),
        (r"Q(k + 1) = b for k \in 1..n", "invalid"),
        (r"\sum_{i=1}^n Q(k + 1) = n b", "proved"),
    ],
)
def test_the_verdict(claim, verdict):
    report = checked(PHRASES, claim)
    assert report.verdict == verdict, report.message


@pytest.mark.parametrize("head", ["a (a + b)", "a + c", r"\log(c)", "2 c", "F1", "s_x s_y", "f(x) g(y)"])
def test_what_has_a_meaning_is_no_phrase(head):
    assert checked(PHRASES + f"define {head} := 0", f"{head} = 0").verdict == "invalid"


def test_a_later_declaration_cannot_give_it_a_second_meaning():
    report = checked(PHRASES + r"let F \in \R", "F1 = 2 a b")
    assert "two meanings" in report.message


def test_the_page_prints_it_as_it_was_written():
    *_, last = outline(block(r"define P(2H, 1T) := \text{# heads}")).statements
    assert r"P(2 H, 1 T) := \text{# heads}" in repr(last).replace("\\\\", "\\")
