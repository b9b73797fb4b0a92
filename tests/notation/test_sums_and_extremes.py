"""Sums over members and samples, extremes over the reals, arrows, dots between relations, and primes."""

import pytest

from tests.notation.test_lecture_notes import checked

DATA = r"""
let n, d \in \N
let x_i \in \R^d for i \in 1..n
let y_i \in \R for i \in 1..n
let C \subseteq 1..n
let w \in \R^d
let a, b, t \in \R
let u \in \R^n
let A \in \R^{n \times n}
define f(t) := (t - a)^2
let L: \R \times \R \to \R
"""
LATENT = r"""
let n, K \in \N
let z^{(i)} \in 1..K for i \in 1..n
let r \in \R^{n \times K}
define Q_i(z) := r_{iz} for i \in 1..n
"""
BEST = r"""
let a, t \in \R
define \hat{t} := \arg\min_t (t - a)^2
"""


@pytest.mark.parametrize(
    ("declarations", "claim", "verdict"),
    [
        (DATA, r"\sum_{x_i \in C} x_i = \sum_{i \in C} x_i", "proved"),
        (DATA, r"\sum_{x \in C} \|x - w\|^2 = \sum_{i \in C} \|x_i - w\|^2", "proved"),
        (DATA, r"\sum_{(x, y) \in C} y x = \sum_{(x_j, y_j) \in C} y_j x_j", "proved"),
        (DATA, r"\sum_{x \in C} x = \sum_i x_i", "refuted"),
        (DATA, r"\sum_{x \in C} x_1 = 0", "invalid"),
        (DATA + "let x \\in \\R^d\ndefine m := w^T x", r"\sum_{x \in C} m = |C| m", "invalid"),
        (LATENT, r"\sum_i \sum_{z^{(i)}} Q_i(z^{(i)}) z^{(i)} = \sum_i \sum_k k r_{ik}", "proved"),
        (LATENT, r"\sum_i \sum_{z^{(i)}} Q_i(z^{(i)}) = K \sum_i Q_i(z^{(i)})", "refuted"),
        (LATENT, r"\sum_{i=1}^n \sum_{z^{(i)}} z^{(1)} = n K z^{(1)}", "invalid"),
        (LATENT + r"assume n \ge 2", r"\sum_{z^{(2)}} z^{(1)} = K z^{(1)}", "proved"),
        (DATA, r"\Sigma_j u_j^2 = \sum_i u[i]^2", "proved"),
        (DATA, r"\sum_i \sum_j A[i][j] u[j] = \sum_{i,j} A[i, j] u_j", "proved"),
        (DATA, r"\sum_i \sum_j A[i][j] u[j] = \sum_{i,j} A[j, i] u_j", "refuted"),
        (DATA, r"\frac{1}{n} \sum_{i=1}^n & \mid u_i \mid \\ & \text{by its sign} \\ &\ge 0", "proved"),
        (DATA, r"(\frac{1}{1 + e^{-t}})' = \frac{e^{-t}}{(1 + e^{-t})^2}", "proved"),
        (DATA, "(t^2)' = t", "refuted"),
        (DATA, "(a t)' = a", "invalid"),
        (DATA, "(w^T w)' = 2 w", "invalid"),
        (DATA, r"2 a - 2 b = 0 \longrightarrow a = b", "proved"),
        (DATA, r"2 a - b = 0 \rightarrow a = b", "refuted"),
        (DATA, r"a + n = n + a \to a = a", "invalid"),
        (DATA, r"\sqrt{10} \approx 3.16", "proved"),
        (DATA, r"2/3 \approx 0.66", "invalid"),
        (DATA, r"2/3 \approx 0.3", "refuted"),
        (DATA, r"1/n \approx 0", "invalid"),
        (DATA + r"assume u_i = a for i \in 1..n", r"u_1 = \cdots = u_n = a", "proved"),
        (DATA + "assume u_1 = u_n", r"u_1 = \cdots = u_n", "refuted"),
        (DATA, r"u_1 \le \cdots = u_n", "invalid"),
        (DATA, r"\min_t f(t) + 1 = \min_t t^2 - 2 a t + a^2 + 1", "proved"),
        (DATA, r"\min_t f(t) = \min_t t^2", "unknown"),
        (DATA, r"\min_{s \in \R} f(s) = f(a) = 0", "proved"),
        (DATA, r"\min_{s \in \R} f(s) = f(b)", "refuted"),
        (DATA, r"\min_{t > a} f(t) \le f(a)", "unknown"),
        (DATA, r"\min_t f(t) \ge 1", "refuted"),
        (DATA, r"\max_{b \ge 0} \min_a L(a, b) \le \min_a \max_{b \ge 0} L(a, b)", "proved"),
        (DATA, r"\max_{b \ge 0} \min_a L(a, b) \ge \min_a \max_{b \ge 0} L(a, b)", "invalid"),
        (DATA + r"assume \min_t L(t, a) = \min_t L(t, b)", "1 = 1", "invalid"),
        (DATA, r"(1, 2) = \arg\min_{a, b} (a - 1)^2 + (b - 2)^2", "proved"),
        (DATA, r"2, 1 = \arg\min_{a, b} (a - 1)^2 + (b - 2)^2", "refuted"),
        (DATA, r"\arg\min_{a, b} L(a, b) = \arg\max_{a, b} -2 L(a, b)", "proved"),
        (DATA, r"\arg\min_{a, b} L(a, b) = \arg\min_{b, a} L(b, a)", "invalid"),
        (BEST, r"\hat{t} = \arg\max_t 2 a t - t^2 = a", "proved"),
        (BEST, r"\hat{t} = 2 a", "refuted"),
        (BEST, r"\min_t (t - a)^2 = (\hat{t} - a)^2", "proved"),
        (
            "let \\mathbb{X} \\in \\R\ndefine \\hat{\\mathbb{X}} := 2",
            r"\mathbb{\hat{X}} \mathbb{X} = 2 \mathbb{X}",
            "proved",
        ),
    ],
)
def test_the_verdict(declarations, claim, verdict):
    report = checked(declarations, claim)
    assert report.verdict == verdict, report.message
