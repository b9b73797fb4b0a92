"""What a first course does not spell out."""

import pytest

from tests.notation.test_lecture_notes import checked

COURSE = r"""
let n, d \in \N
let X \in \R^{n \times d}
let A \in \R^{n \times n}
let y \in \R_{>0}^n
let a, \mu \in \R
let \lambda \in (0, 1)
random B \sim \operatorname{Bernoulli}(\lambda)
random Z \sim \mathcal{N}(\mu, 1)
"""


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\arg\min_w \|X w - y\|^2 + \|w\|^2 = (X^T X + I)^{-1} X^T y", "proved"),
        (r"\arg\min_w (w - a)^2 = -a", "refuted"),
        (r"\min_w (w - a)^2 = 0", "proved"),
        (r"\arg\min_w \|w\|^2 = 0", "invalid"),
        (r"\arg\min_k (k - a)^2 = a", "invalid"),
        (r"\arg\max_p p^2 (1 - p) = \frac23", "invalid"),
        (r"\sum_j I_{kj} y_j = y_k for k \in 1..n", "proved"),
        (r"I_{nd} = I_{nd}", "invalid"),
        (r"\log \lambda \sum_i y_i = \sum_i y_i \log \lambda", "proved"),
        (r"\log \lambda \sum_i y_i = \log \lambda + \log \sum_i y_i", "invalid"),
        (r"\operatorname{tr}(A)^2 \ge 0", "proved"),
        (r"\operatorname{tr}(A + A)^2 \ge 0", "invalid"),
        (r"\operatorname{diag}(y)^{-1/2} y = \sqrt{y}", "proved"),
        (r"\operatorname{diag}(y)^d y = y", "refuted"),
        (r"a - a =& 0 \\ - a + a =& 0", "proved"),
        (r"a \mu = 0 \iff a = 0 \text{ or } \mu = 0", "proved"),
        (r"a = 0 \text{ or } \mu = 0 \implies a = 0", "refuted"),
        (r"\sin(y)^2 + \cos(y)^2 = \mathbf{1}", "proved"),
        (r"\sin(y)^2 + \cos(y)^2 = n", "invalid"),
        (r"\log(1 - \lambda)^{n - d} = (n - d) \log(1 - \lambda)", "proved"),
        (r"\log(1 + \lambda)^{1/2} = \frac12 \log(1 + \lambda)", "invalid"),
        (r"(a, \mu) = \arg\min_{u, v} (u - a)^2 + (v - \mu)^2", "proved"),
        (r"(\mu, a) = \arg\min_{u, v} (u - a)^2 + (v - \mu)^2", "refuted"),
        (r"a (1 + \mu) = a + a \mu \quad \text{multiplied out}", "proved"),
        (r"E(Z - a)^2 = 1 + (\mu - a)^2", "proved"),
        (r"E(Z - a)^2 = (\mu - a)^2", "invalid"),
        (r"E((Z - a)^2) - E(Z - a)^2 = 0", "invalid"),
        (r"E_Z Z = \mu", "proved"),
        ("a + a = \\\n  2 a.\\ \\", "proved"),
        (r"(a + 1)^2 = a^2 + 1 \to \min_a", "refuted"),
        (r"\arg\min_\sigma (\sigma^2 - 1)^2 = 1", "invalid"),
        (r"E(Z + 1) a = a \mu + a", "proved"),
        (r"E(Z + 1) Z = Z \mu + Z", "invalid"),
        (r"A^d = A^d", "invalid"),
        (r"\E[\partial_\lambda (B \log \lambda + (1 - B) \log(1 - \lambda))] = 0", "proved"),
        (r"\E[\partial_\mu \log e^{-(Z - \mu)^2}] = 0", "proved"),
        (r"\partial_\lambda (\lambda \E[B]) = \E[B]", "invalid"),
        (r"\partial_\mu (Z^2 + \mu) = 1", "invalid"),
    ],
)
def test_what_a_first_course_leaves_understood(claim, verdict):
    report = checked(COURSE, claim)
    assert report.verdict == verdict, report.message


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"\mathbb{1}[a \ne 0 \text{ and } 1 / a > 0] = \mathbb{1}[a > 0]", "proved"),
        (r"\mathbb{1}[a \le 0 \text{ or } \log a < 0] = \mathbb{1}[a < 1]", "proved"),
        (r"\mathbb{1}[a \ne 0 \text{ and } 1 / a > 0] = \mathbb{1}[a \ge 0]", "refuted"),
        (r"\mathbb{1}[a \ne 1 \text{ and } 1 / a > 0] \ge 0", "refuted"),
    ],
)
def test_a_condition_guards_those_after_it(claim, verdict):
    assert checked(COURSE, claim).verdict == verdict


def test_a_message_gives_a_real_variable_a_real_letter():
    assert r"where t \ne 0" in checked("", r"\int_{-1}^1 \frac{1}{x} \,dx = 0").message
