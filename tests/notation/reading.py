"""Reads blocks without proving them, and evaluates what was read at one point."""

import re
from fractions import Fraction
from itertools import product

import numpy as np

from derivations.checker.refuter.evaluate import Evaluator
from derivations.checker.refuter.values.numbers import middle
from derivations.notation import Fence
from derivations.notation.errors import Budget, Place
from derivations.notation.statements.declarations import stated
from derivations.notation.statements.steps import argument
from derivations.notation.statements.theory import Theory
from derivations.notation.text.lines import read_lines
from derivations.notation.text.tokenizer import tokenize

SET_UP = r"""
let n, d, m \in \mathbb{N}
let a, b, c, \alpha \in \mathbb{R}
let u, v \in \mathbb{R}^d
let \theta \in \mathbb{R}^{0..d}
let A, B \in \mathbb{R}^{d \times d}
let X \in \mathbb{R}^{n \times d}
let x^{(i)} \in \mathbb{R}^d for i \in 1..n
let y^{(i)} \in \mathbb{R} for i \in 1..n
let j, k \in 1..d
define f(s) := s^3
define h_u(z) := u^T z
define J(u) := \|X u - y\|^2
"""
# Indices count from 1, except those of theta. Sizes differ, and no matrix is symmetric.
a, b, c, alpha, n, d, m, j, k = 2, 3, -5, 7, 3, 2, 4, 1, 2
u, v, theta, y = np.array([1, -2]), np.array([3, 5]), np.array([4, -1, 6]), np.array([2, 0, -7])
A, B = np.array([[2, 1], [-3, 4]]), np.array([[1, 5], [2, -1]])
X, x = np.array([[1, 2], [3, -4], [0, 5]]), np.array([[2, -1], [6, 3], [-2, 7]])
VALUES = {
    **{"a": a, "b": b, "c": c, r"\alpha": alpha, "n": n, "d": d, "m": m, "j": j, "k": k},
    **{"u": u, "v": v, r"\theta": theta, "y": y, "A": A, "B": B, "X": X, "x": x},
}
BOUND = re.compile(r"""['"][^\s(=,]*#\d+['"]""")  # a name with a prime has double quotes


def block(text):
    """Its fence is on line 0, so that its lines count from 1."""
    return Fence("notes.md", 0, text.count("\n") + 2, "", "derive", "derive", text)


def read(text, theory=None):
    """The theory after the text, and the claims on its lines."""
    theory, claims = theory or Theory(), []
    for line in read_lines(block(text)):
        if line.keyword in ("assume", "show", "refute"):
            claims += [link.claim for link in argument(theory, line).links]
        theory = stated(theory, line)
    return theory, claims


THEORY = read(SET_UP)[0]


def tree(text):
    """The claims of the text in THEORY, with bound names numbered in the order in which they appear."""
    numbers = {}
    written = repr(read(text, THEORY)[1])
    return re.sub(r"#\d+", lambda name: f"#{numbers.setdefault(name[0], len(numbers))}", written)


def number(expr, bound=None, values=VALUES):
    point = {
        (name, tuple(each + (name != r"\theta") for each in at)): Fraction(int(entry))
        for name, array in values.items()
        for at, entry in np.ndenumerate(array)
    }
    return float(middle(Evaluator(point, Budget(10**6, "a test")).value(expr, bound or {})))


def value(formula, theory=THEORY, values=VALUES):
    """The formula as a NumPy array."""
    array = theory.array(tokenize(formula, Place(1, 1)), Place(1, 1))
    spans = [range(int(number(low)), int(number(high)) + 1) for low, high in array.axes]
    entries = [
        number(array.entry.body, dict(zip(array.entry.names, at, strict=True)), values)
        for at in product(*spans)
    ]
    return np.reshape(entries, [len(span) for span in spans])


def anonymous(claims):
    """The claims as text, with each bound name replaced by the order in which it appears."""
    numbers = {}
    return re.sub(BOUND, lambda name: f"#{numbers.setdefault(name[0], len(numbers))}", repr(claims))
