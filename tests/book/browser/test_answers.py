"""Answers as students type them."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from derivations.book.browser.worker.checker import ReaderChecker
from derivations.book.browser.worker.plain import START, readings, right_side
from derivations.book.browser.worker.question import spelling
from derivations.notation import find_blocks
from derivations.notation.statements.chains import chains
from derivations.notation.text.lines import read_lines
from derivations.notation.text.tokenizer import tokenize
from derivations.notation.text.tokens import latex

NOTATION = r"""
$\newcommand{\half}{\frac{1}{2}}$
```derive
let n, d \in \mathbb{N}
let X \in \mathbb{R}^{n \times d}
let A \in \mathbb{R}^{d \times d}
let \vec{t} \in \mathbb{R}^n
let \theta, w \in \mathbb{R}^d
let x^{(i)} \in \mathbb{R}^d for i \in 1..n
let k \in 1..n
let j \in 1..d
let \lambda, z, y, F, p \in \mathbb{R}
assume 0 < p < 1
define J(u) := \half \|X u - \vec{t}\|^2
define g(u) := \frac{1}{1 + e^{-u}}
```
"""
QUESTIONS = {
    "ridge": (
        "",
        r"\nabla_\theta (J(\theta) + \half \lambda \|\theta\|^2) = X^T (X \theta - \vec{t}) + \lambda \theta",
    ),
    "softplus": ("", r"\frac{\partial}{\partial z} \log(1 + e^z) = g(z)"),
    "slope": ("", "g'(z) = g(z) (1 - g(z))"),
    "residual": (r'avoid="\partial"', r"-\frac{\partial}{\partial F} e^{-y F} = y e^{-y F}"),
    "length": (r'avoid="\sum"', r"\sum_{l=1}^{d} w_l^2 = w^T w"),
    "odds": ("", r"\frac{1}{p} + \frac{1}{1 - p} = \frac{1}{p (1 - p)}"),
    "member": ("", r"\nabla_w w^T x^{(k)} = x^{(k)}"),
    "linear": ("", r"\nabla_w \theta^T A w = A^T \theta"),
    "total": ("", r"\frac{\partial}{\partial w_j} \sum_{i=1}^{n} w^T x^{(i)} = \sum_{i=1}^{n} x^{(i)}_j"),
}
BLOCKS = find_blocks(
    NOTATION + "".join(f"```derive ask {avoid}\nshow {claim}\n```\n" for avoid, claim in QUESTIONS.values()),
    "a.md",
)
PLACES = {name: f"a.md:{block.line}" for name, block in zip(QUESTIONS, BLOCKS[1:], strict=True)}
CHECKER = ReaderChecker(json.dumps({"blocks": [asdict(block) for block in BLOCKS]}))


def respond(question, text, **more):
    return json.loads(CHECKER.respond(json.dumps({"text": text, "question": PLACES[question], **more})))


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("ridge", "X^T(X theta - t) + lambda theta"),
        ("ridge", "X.T @ (X @ theta - t) + lambda * theta"),
        ("ridge", "X^TXθ - X^Tt + λθ"),
        ("ridge", r"$$\nabla J = X^\top \left(X\theta - \vec t\right) + \lambda\theta.$$"),
        ("softplus", "1/(1+exp(-z))"),
        ("softplus", "1/(1+e^-z)"),
        ("softplus", "e**z / (1 + e^(z))"),
        ("softplus", "g(z)."),
        ("softplus", "= $g(z)$"),
        ("softplus", r"\(g(z)\)"),
        ("slope", "g(z)g(-z)"),
        ("residual", "y e^(-yF)"),
        ("residual", "y*np.exp(-y*F)"),
        ("length", "||w||^2"),
        ("length", "norm(w)**2"),
        ("odds", "(p*(1-p))^-1"),
        ("odds", "1/sqrt(p(1-p))^2"),
        ("member", "x^(k)"),
        ("total", "sum_i=1^n x^(i)_j"),
        ("total", "sum_i x_j^(i)"),
        ("total", "sum_i x^i_j"),
    ],
)
def test_a_right_answer_is_right_however_it_is_typed(question, text):
    assert respond(question, text)["verdict"] == "right"


@pytest.mark.parametrize(
    ("question", "text", "verdict", "words"),
    [
        ("residual", r"-\nabla_F e^{-yF}", "ruled-out", "derivative"),
        ("residual", r"-\frac{d}{dF} e^{-yF}", "ruled-out", "derivative"),
        ("ridge", r"\nabla J(\theta) + lambda theta", "ruled-out", "derivative"),
        ("ridge", "X^T(X theta - t) + lambda theta + 0 J(w) w", "ruled-out", "without $J$"),
        ("slope", "g'(-z)", "ruled-out", "derivative"),
        ("length", r"w_1^2 + \cdots + w_d^2", "ruled-out", r"without $\sum$"),
        ("odds", r"0 + (\frac{1}{p} + \frac{1}{1 - p})", "ruled-out", "the question itself"),
        ("ridge", "X^T(t - X theta) - lambda theta", "wrong", "off by a sign"),
        ("residual", "-y exp(-y F)", "wrong", "off by a sign"),
        ("softplus", "2 g(z)", "wrong", "off by a constant factor"),
        ("length", "7 ||w||^2", "wrong", "off by a constant factor"),
        ("total", "(1/n) sum_i x^(i)_j", "wrong", "off by a factor of $n$"),
        ("member", "(x^(k))^T", "wrong", "off by a transpose"),
        ("linear", "A theta", "wrong", "off by a transpose"),
        ("ridge", "X(X theta - t) + lambda theta", "wrong", "off by a transpose"),
        ("ridge", "X^T(X theta - t) - lambda theta", "wrong", "it should be"),
        ("ridge", "lambda", "wrong", "this is a number, and the answer is a column of size d"),
        ("residual", "y e^-yF", "invalid", "`y e^{-y F}` or `y e^{-y}F`"),
        ("odds", "1/p(1-p)", "invalid", "two ways"),
        ("odds", "(" * 900, "invalid", "limit"),
        ("total", "sum_i x_ij", "invalid", r"The names here are $n, d$, $X$"),
        ("odds", "q", "invalid", "$x^{(i)}$"),
        ("odds", "(p", "invalid", "missing"),
    ],
)
def test_any_other_is_told_why(question, text, verdict, words):
    reply = respond(question, text)
    assert reply["verdict"] == verdict and words in reply["message"], reply


def test_a_wrong_answer_is_not_shown_the_solution():
    message = respond("softplus", "z(1 - z)")["message"]
    assert message.startswith("this fails at") and "g(" not in message


def test_the_latex_of_the_book_passes_through():
    pages = (Path(__file__).parents[3] / "docs/chapters").glob("*.md")
    lines = [
        line for page in pages for block in find_blocks(page.read_text(), "") for line in read_lines(block)
    ]
    shown = [
        chain for line in lines if line.keyword == "show" for chain in chains(line) if not chain.is_logical
    ]
    sides = {latex(side) for chain in shown for side in chain.sides}
    assert len(sides) > 300
    for side in sides:
        spelt = (spelling(tokenize(each, START)) for each in readings(right_side(side), {}))
        assert spelling(tokenize(side, START)) in spelt, side


def test_the_preview_is_the_reading():
    assert respond("softplus", "1/(1+e^-z)", only="read") == {"latex": "1 / (1 + e^{- z})"}
    assert "`q`" in respond("softplus", "q", only="read")["message"]


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("u_1v_1 + x^10", ["u_{1}v_{1} + x^{10}"]),
        ("K_kp", ["K_{kp}", "K_{k}p"]),
        ("2 mu", [r"2 \mu", "2 mu"]),
        ("theta_hat + xbar", [r"\hat{\theta} + \bar{x}"]),
        ("w*^T w*", ["(w^*)^{T} w^*"]),
        ("e^-z^2", ["e^{-z^{2}}"]),
        ("A^-1b", ["A^{-1}b"]),
        (r"\text{sum of eta}", [r"\text{sum of eta}"]),
    ],
)
def test_spellings(text, spellings):
    assert list(readings(right_side(text), {})) == spellings
