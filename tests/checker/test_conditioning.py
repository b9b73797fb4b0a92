"""Conditional means, means over some of the variables, and events: each law holds, and its slips do not."""

import pytest

from derivations.checker import Book
from derivations.notation import find_blocks

XYZ = r"random X, Y, Z \in \R; let a, b \in \R; let f, g: \R \to \R"
LABEL = r"let K \in \N; random Z \in 1..K; random X, Y \in \R"
CLASSES = LABEL + r"; assume \Pr(Z = k) > 0 for k \in 1..K"
NOISE = r"random X, Y, U \in \R; let s \in \R; let f: \R \to \R; assume Y = f(X) + U"
COLUMNS = r"let n, d \in \N; random x \in \R^d; random y \in \R; let w \in \R^d"
PAIRS = r"let n \in \N; random x_i, y_i \in \R for i \in 1..n; independent (x_i, y_i) for i \in 1..n"
LEARNER = (
    r"let m, d \in \N; random D \in \R^m; random x \in \R^d; random y \in \R; independent D, (x, y)"
    r"; let g: \R^m \times \R^d \to \R; define h_D(x) := g(D, x)"
    r"; define \bar{h}(x) := \E_D[h_D(x)]; define \bar{y}(x) := \E_{y \mid x}[y]"
)
EVENTS = r"random A, B, C \subseteq \Omega; random X \in \R"
LIKELY = EVENTS + r"; assume P(A) > 0; assume 0 < P(B) < 1"
MANY = r"let n \in \N; random A_i \subseteq \Omega for i \in 1..n"
VARIANCE, BIAS = r"\E_{x, D}[(h_D(x) - \bar{h}(x))^2]", r"\E_x[(\bar{h}(x) - \bar{y}(x))^2]"

# A set-up and a claim with a hole, what makes it true, and what makes it false.
LAWS = {
    "linear": (XYZ, r"\E[a Y + Z \mid X] = a \E[Y \mid X] + @", r"\E[Z \mid X]", r"\E[Z]"),
    "known factors": (XYZ, r"\E[f(@) Y \mid X] = f(@) \E[Y \mid X]", "X", "Z"),
    "a given expression": (XYZ, r"\E[@ Y \mid X + Z] = @ \E[Y \mid X + Z]", "(X + Z)", "X"),
    "a coarser condition": (XYZ, r"\E[@ \mid X^2] = @", "X^2", "X"),
    "total expectation": (XYZ, r"\E[@ \E[Y \mid X]] = \E[@ Y]", "g(X)", "Z"),
    "the tower": (XYZ, r"\E[\E[Y \mid X, Z] \mid X] = \E[Y \mid @]", "X", "X, Z"),
    "the tower upside down": (XYZ, r"\E[\E[Y \mid X] \mid X, Z] = \E[Y \mid @]", "X", "X, Z"),
    "a symmetric product": (XYZ, r"\E[Y \E[Z \mid X]] = \E[Z @]", r"\E[Y \mid X]", "Y"),
    "independence": (XYZ + "; independent X, Y", r"\E[@^2 \mid X] = \E[@^2]", "Y", "Z"),
    "a group": (XYZ + "; independent @", r"\E[Y \mid X, Z] = \E[Y \mid X]", "Z, (X, Y)", "Z, Y"),
    "inside a group": (XYZ + "; independent Z, (X, Y)", r"\E[X @] = \E[X] \E[@]", "Z", "Y"),
    "pairs": (
        PAIRS,
        r"\operatorname{Cov}(\sum_i x_i, \sum_i y_i) = @",
        r"\sum_i \operatorname{Cov}(x_i, y_i)",
        "0",
    ),
    "monotone": (XYZ + r"; assume Y \le Z", r"\E[Y \mid X] \le @", r"\E[Z \mid X]", r"\E[Z]"),
    "a variance": (XYZ, r"\operatorname{Var}(Y \mid X) = \E[Y^2 \mid X] - @^2", r"\E[Y \mid X]", r"\E[Y]"),
    "a variance's sign": (XYZ, r"\E[Y \mid X]^2 \le @", r"\E[Y^2 \mid X]", r"\E[Y^2]"),
    "total variance": (
        XYZ,
        r"\operatorname{Var}(Y) = \E[\operatorname{Var}(Y \mid X)] @ \operatorname{Var}(\E[Y \mid X])",
        "+",
        "-",
    ),
    "total covariance": (
        XYZ,
        r"\operatorname{Cov}(Y, Z) = \E[\operatorname{Cov}(Y, Z \mid X)] + @",
        r"\operatorname{Cov}(\E[Y \mid X], \E[Z \mid X])",
        "0",
    ),
    "less variance": (XYZ, r"\operatorname{Var}(\E[Y \mid X]) @ \operatorname{Var}(Y)", r"\le", r"\ge"),
    "the best predictor": (XYZ, r"\E[(Y - f(@))^2] \ge \E[(Y - \E[Y \mid X])^2]", "X", "Z"),
    "a regression function": (
        XYZ + r"; assume \E[Y \mid X] = f(X)",
        r"\E[(Y - g(@))^2] = \E[(Y - f(X))^2] + \E[(f(X) - g(@))^2]",
        "X",
        "Z",
    ),
    "noise": (NOISE + r"; assume @ = 0", r"\E[Y \mid X] = f(X)", r"\E[U \mid X]", r"\E[U]"),
    "noise's variance": (
        NOISE + r"; assume \E[U \mid X] = 0; assume \operatorname{Var}(U \mid X) = s",
        r"\operatorname{Var}(Y) = s + @",
        r"\operatorname{Var}(f(X))",
        "0",
    ),
    "a column": (COLUMNS, r"\E[(y - w^T x) x \mid x] = (@ - w^T x) x", r"\E[y \mid x]", r"\E[y]"),
    "a derivative": (XYZ, r"\frac{d}{da} \E[(Y - a)^2 \mid X] = @ (a - \E[Y \mid X])", "2", "(-2)"),
    "a probability": (XYZ, r"\Pr(Y > a \mid X) + \Pr(Y @ a \mid X) = 1", r"\le", "<"),
    "a label's values": (LABEL, r"\sum_{k=1}^{K} @ \Pr(Z = k \mid X) = \E[Z \mid X]", "k", ""),
    "by classes": (CLASSES, r"\E[Y] = \sum_{k=1}^{K} \E[Y \mid Z = k] @", r"\Pr(Z = k)", "/ K"),
    "an event's chance": (
        XYZ + r"; assume \Pr(X > 0) @ 0",
        r"\E[a Y \mid X > 0] = a \E[Y \mid X > 0]",
        ">",
        r"\ge",
    ),
    "bias and variance": (
        LEARNER,
        rf"\E_{{x, y, D}}[(h_D(x) - y)^2] = {VARIANCE} + {BIAS} + @",
        r"\E_{x, y}[(\bar{y}(x) - y)^2]",
        r"\operatorname{Var}(y)",
    ),
    "one mean after another": (
        LEARNER,
        r"\E_{x, y}[\E_D[(h_D(x) - y)^2]] = \E[(@ - y)^2]",
        "h_D(x)",
        r"\bar{h}(x)",
    ),
    "a variance over the data": (
        LEARNER,
        rf"@ = {VARIANCE}",
        r"\E_x[\operatorname{Var}_D(h_D(x))]",
        r"\operatorname{Var}(h_D(x))",
    ),
    "a mean over the data": (LEARNER, r"\E_D[h_D(x)] = @", r"\E[h_D(x) \mid x]", r"\E[h_D(x)]"),
    "an ensemble": (
        XYZ + "; independent Z, (X, Y)",
        r"\E[(f(X Z) - Y)^2] @ \E[(\E_Z[f(X Z)] - Y)^2]",
        r"\ge",
        r"\le",
    ),
    "a size": (XYZ, r"|\E[Y \mid X]| @ \E[|Y| \mid X]", r"\le", "="),
    "a coin": (r"random X \in \R; random Y \in \{0, 1\}", r"\E[Y \mid X] = \Pr(Y = @ \mid X)", "1", "0"),
    "a union": (EVENTS, r"P(A \cup B) = P(A) + P(B) - @", r"P(A \cap B)", "P(A) P(B)"),
    "complements": (
        EVENTS,
        r"P(A^c) + P(\bar{A}) + P(\neg A) + P(A^\complement) = 4 (P(@) - P(A))",
        r"\Omega",
        r"\emptyset",
    ),
    "a difference": (EVENTS, r"P(A \setminus B) = P(A) - P(@)", "A B", "B"),
    "de Morgan": (EVENTS, r"\overline{A \cup B} = A^{\mathrm{c}} @ \bar{B}", r"\cap", r"\cup"),
    "a subset": (EVENTS + r"; assume A \subseteq B", r"P(A) @ P(B)", r"\le", r"\ge"),
    "disjoint events": (EVENTS + r"; assume A \cap @ = \emptyset", r"P(A \cup B) = P(A) + P(B)", "B", "C"),
    "Bayes": (LIKELY, r"P(A \mid B) = \frac{P(B \mid A) P(@)}{P(B)}", "A", "B"),
    "total probability": (LIKELY, r"P(C) = P(C \mid B) P(B) + P(C \mid B^c) P(@)", "B^c", "B"),
    "the chain rule": (
        EVENTS + r"; assume P(A, B) > 0",
        r"P(A, B, C) = P(A) P(B \mid A) P(C \mid @)",
        "A, B",
        "B",
    ),
    "independent events": (EVENTS + "; independent A, @", r"P((A \cup B)^c) = (1 - P(A)) P(B^c)", "B", "C"),
    "an event and a variable": (EVENTS, r"P(A, X > 0) + P(A \cap \{X @ 0\}) = \E[\mathbb{1}_A]", r"\le", "<"),
    "a mean given an event": (LIKELY, r"\E[X \mid B] P(B) = \E[X @]", r"\mathbb{1}_B", ""),
    "a defined event": (EVENTS + r"; define D := \{X > 1\}", r"P(D) \le P(X > @)", "0", "2"),
    "the union bound": (MANY, r"P(\bigcup_i A_i) @ \sum_i P(A_i)", r"\le", "="),
    "all of many": (
        MANY + "; independent A_i for i \\in 1..n",
        r"P(\bigcap_{i=1}^{n} A_i) = @_i P(A_i)",
        r"\prod",
        r"\sum",
    ),
    "a union with dots": (MANY, r"P(A_1 \cup \cdots \cup A_n) @ P(A_1) + \cdots + P(A_n)", r"\le", "="),
    "a likelihood": (
        r"let n \in \N; let x \in \R^n; random X_i \in \R for i \in 1..n; independent X_i for i \in 1..n",
        r"P(X_1 \le x_1, \dots, X_n \le x_n) = \prod_i P(X_i \le x_@)",
        "i",
        "1",
    ),
    "a mass function": (
        LABEL + r"; let S \subseteq 1..K; define P_Z(z) := P(Z = z)",
        r"\sum_{z \in S} P_Z(z) = P(Z @ S)",
        r"\in",
        r"\notin",
    ),
    "an entropy": (
        CLASSES + r"; define p(k) := \Pr(Z = k)",
        r"\sum_{k=1}^{K} p(k) \log \frac{1}{p(k)} = @ \sum_{k=1}^{K} p(k) \log p(k)",
        "-",
        "",
    ),
    "Bernoulli": (
        r"let p \in [0, 1]; random X \sim \operatorname{Bernoulli}(p)",
        r"\operatorname{Var}(X) = @",
        "p (1 - p)",
        "p^2",
    ),
    "binomial": (
        r"let n \in \N; let p \in [0, 1]; random X \sim \text{Bin}(n, p)",
        r"\operatorname{Var}(X) = @ p (1 - p)",
        "n",
        "n^2",
    ),
    "categorical": (
        r"let K \in \N; let p, c \in \R^K; random Z \sim \mathrm{Cat}(p)",
        r"\E[c_Z] = \sum_k c_k @",
        "p_k",
        "/ K",
    ),
    "a die": (r"random X \sim \operatorname{Uniform}\{1, \dots, 6\}", r"\E[X] = @", "3.5", "3"),
    "three dice": (
        r"random Z_i \sim \operatorname{Unif}(1..6) for i \in 1..3; independent Z_i for i \in 1..3",
        r"\operatorname{Var}(\sum_i Z_i) = \frac{35}{@}",
        "4",
        "12",
    ),
    "scripts": (XYZ, r"\E_{XY}[X Y] = \E_X[X \E_{Y \sim p(Y \mid @)}[Y]]", "X", "X^2"),
    "members in a script": (
        PAIRS,
        r"\E_{x_1, \dots, x_n}[\sum_i x_i] = \sum_{i=1}^{n} \E_{x_@}[x_@]",
        "i",
        "1",
    ),
    "three classes": (
        r"random Z \in 0..2; random Y \in \R; assume P(Z = k) > 0 for k \in 0..2",
        r"\E[Y] = \sum_{k=@}^{2} P(Z = k) \E_{Y \mid Z = k}[Y]",
        "0",
        "1",
    ),
    "a law's label": (XYZ + r"; random (X, Y) \sim P", r"\E_P[X + Y] = \E[X] @ \E[Y]", "+", "-"),
    "a uniform index": (
        r"let n \in \N; let c \in \R^n; random i \sim \operatorname{Unif}(1..n)",
        r"\E_i[c_i] = @ \sum_{j=1}^{n} c_j",
        r"\frac{1}{n}",
        "",
    ),
}
REFUSED = [
    (EVENTS, r"|A| \le 1", "not a number"),
    (EVENTS + r"; let c \in \R", "P(A; c = 1) = P(A)", "no event"),
    (PAIRS, r"\E_{x_1}[x_1 x_n] = 0", "each member that it holds"),
    (XYZ, r"\E_{Y \sim q(Y \mid X)}[Y] = 0", "no definition"),
    (EVENTS, r"A = 1", "compared only with another"),
    (EVENTS, r"P(A \cup X) = 1", "not events"),
    (EVENTS, r"P(A \sqcup B) = P(A) + P(B)", "two ways"),
    (EVENTS, r"A \subseteq B \implies B \subseteq A", "two ways"),
    (XYZ, r"\E[Y \mid X = a] = 0", "the value of a real variable"),
    (XYZ, r"\E[Y; X] = 0", "follows a bar"),
    (XYZ, r"\E[Y \mid a] = 0", "a constant"),
    (XYZ, r"\E_X[X Y] = Y \E[X]", "independent X, Y"),
    (XYZ + "; independent Z, X; independent Z, Y", r"\E_Z[X Y Z] = X Y \E[Z]", "independent Z, (X, Y)"),
    (XYZ + r"; define m(X) := \E[Y \mid X]", r"m(2 X) = m(X)", "two ways"),
    (XYZ, r"Y \ge 0 \implies \E[Y \mid X] \ge 0", "two ways"),
    (XYZ, r"\E[Y - a \mid X]^2 \ge 0", "two ways"),
    (COLUMNS, r"\E[y \mid 2 x] = 0", "not a whole random variable"),
]


def check(setup, claim):
    text = "\n".join([*setup.split("; "), f"show {claim}"])
    (block,) = find_blocks(f"```derive\n{text}\n```\n", "notes.md")
    return Book([block]).check(block)


@pytest.mark.parametrize("name", LAWS)
def test_a_law_is_proved_and_its_slip_refuted(name):
    setup, claim, true, false = LAWS[name]
    for filling, verdict in ((true, "proved"), (false, "refuted")):
        report = check(setup.replace("@", filling), claim.replace("@", filling))
        assert report.verdict == verdict, report.message


@pytest.mark.parametrize(("setup", "claim", "words"), REFUSED)
def test_what_has_no_one_meaning_is_refused(setup, claim, words):
    report = check(setup, claim)
    assert (report.verdict, words in report.message) == ("invalid", True), report.message


@pytest.mark.parametrize(("groups", "holds"), [("X, (Y, Z)", True), ("Z, (X, Y)", False)])
def test_a_result_that_needs_independence_is_not_used_inside_a_group(groups, holds):
    result = "name apart\nrandom X, Y \\in \\R\nindependent X, Y\nshow \\E[Y \\mid X] = \\E[Y]"
    use = f"random X, Y, Z \\in \\R\nindependent {groups}\nuse apart\nshow \\E[X] = \\E[X]"
    blocks = find_blocks(f"```derive\n{result}\n```\n\n```derive\n{use}\n```\n", "notes.md")
    assert Book(blocks).check(blocks[1]).holds == holds
