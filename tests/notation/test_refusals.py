"""Every refusal gives its cause, and points at the character after the ‸."""

import pytest

from derivations.notation import NotationError
from derivations.notation.errors import MAX_BLOCK, MAX_DIGITS, MAX_NESTING
from tests.notation.reading import THEORY, read

MISLEADING = [
    ("a - ‸{b + c}", "write `(b + c)` or `b + c`"),
    ("‸{a + b}^2", "write `(a + b)` or `a + b`"),
    ("‸{a^2}^3", "as it prints, or as it is grouped"),
    ("a^‸10", "write `{10}`"),
    ("2 ‸3", r"write `23` or `2 \cdot 3`"),
    (r"2 \, ‸3", r"write `23` or `2 \cdot 3`"),
    ("2 {‸3^2}", "one number, or a product"),
    (r"2 ‸\frac{1}{2}", r"write `2 + \frac{1}{2}` or `2 \cdot \frac{1}{2}`"),
    ("a ‸% b", "would hide the rest"),
    (r"\log a ‸b", r"write `\log(a \cdot b)` or `\log(a) \cdot b`"),
    (r"\log(a)‸^2", "read two ways"),
    (r"\operatorname{tr}(A B)‸^2", "read two ways"),
    (r"‸\log^2 a", r"write `(\log(a))^{2}`"),
    ("a / b ‸c", r"write `\frac{a}{b \cdot c}` or `\frac{a}{b} \cdot c`"),
    ("a^2‸^3", "two scripts on one side"),
    (r"\frac{a}{b}‸^2", "add brackets"),
    ("‸m!!", "put brackets"),
    ("A^‸T_{jk}", "write `(A^{T})_{jk}` or `(A_{jk})^{T}`"),
    ("A^{‸-1}_{jk}", "read two ways"),
    ("‸u^{(m)}_j", "a member of a family, or a power"),
    ("‸1e-3", r"write `1 \cdot 10^{-3}`"),
    ("m ‸!= 1 + m", r"write `\ne`"),
    (r"‸\sum_{a=1}^{d} u_a", "would hide the `a`"),
    (r"\sum_{i=1}^{n} ‸\sum_{i=1}^{n} 1", "would hide the `i`"),
    (r"‸\nabla_u J(v)", r"write `\nabla J(a)`"),
    (r"‸\nabla_u \log J(v)", r"write `\nabla J(a)`"),
]
MALFORMED = [
    ("‸q", "`q` is not declared"),
    (r"(\sum_{i=1}^{n} y_i) + ‸i", "`i` is not declared"),
    (r"‸\arctan a", r"`\arctan` is not part of the notation"),
    ("a ‸€", "`€` is not part of the notation"),
    ("a +‸", "an expression is missing"),
    ("‸(a + b", "never closed"),
    ("‸(a + b]", "never closed"),
    ("a^‸{b", "never closed"),
    ("a^‸{}", "braces are empty"),
    ("a‸)", "did not expect `)`"),
    (r"\left‸( a )", "must come as a pair"),
    (r"a ‸\limits^2", "goes right after"),
    (r"\sqrt\,‸[3]{a}", "expected an argument"),
    (r"\left ‸a", "must stand before a bracket"),
    (r"‸(a \mid b)", "expected 1 expression"),
    (r"‸\max(a)", "at least 2"),
    (r"‸\max a", r"write `\max(a, b)`"),
    (r"\log_{a‸, b} c", "did not expect `,`"),
    (r"‸\sqrt[1]{a}", "degree of a root"),
    (r"\|A\|_‸*", "the norms are"),
    (r"‸\sum_i a", "is the subscript of nothing"),
    (r"\int_0^1 ‸s", "ends with its differential"),
    (r"‸\hat{a + b}", "goes on one letter"),
    ("‸f + 1", "with its arguments"),
    (r"‸\nabla a", r"write `\nabla_v f`"),
    (r"‸\frac{\partial^2 a}{\partial a}", "the top says order 2"),
    (r"\frac{\partial a}{\partial ‸n}", "differentiate by a real variable"),
]
SHAPES = [
    ("‸u + u^T v", "cannot add a column of size d and a number"),
    ("‸u + y", "cannot add a column of size d and a column of size n"),
    (r"‸u + \theta", "a column of size 0..d"),
    ("‸u v", "write `u^T v`"),
    ("‸X X", "cannot multiply"),
    ("u^‸2", "has no powers"),
    ("A^‸9", "a power of a matrix"),
    (r"‸\det X", "square matrix"),
    (r"‸\det(2 I)", "write `I_n`"),
    (r"‸\|A\|", r"`\|A\|_F`"),
    (r"‸\frac{a}{A}", "expected a number"),
    ("u_‸a", "whole number"),
    ("‸A_j", "expected 2 indices"),
    ("‸a_j", "does not fit a number"),
    ("‸x", "needs its index"),
    (r"‸\delta", "takes two indices"),
    (r"‸\nabla_A A u", "has 3 indices"),
    ("1 + ‸J(y)", "in `J`, on line 13: cannot multiply"),
]
STATEMENTS = [
    ("‸shwo a = a", "did you mean `show`?"),
    ("show a = a\n‸= a", "indent a step"),
    ("show a = a\n‸\\leq a", "indent a step"),
    ("‸show a", "needs a relation"),
    ("show a < b\n  ‸\\ge c", "mixes directions"),
    (r"show a \ne b ‸\ne c", "mixes directions"),
    ("refute a = b ‸= c", "one relation"),
    ("show u ‸= a", "cannot compare"),
    (r"show A ‸\le B", "matrices have no order"),
    ("show a = a ‸for", "write the ranges once"),
    (r"show a = a for i \in ‸n", "expected a set"),
    ("name ‸two words", "name ID: Title"),
    ("sympy ‸print(1)", "sympy package.module.name"),
    ("‸let s", "write a declaration as"),
    (r"let ‸a \in \mathbb{R}", "already in scope"),
    ("let u_1 \\in \\mathbb{R}\nshow ‸u_1 = a", "a name of its own, or an entry"),
    ("let \\theta_0 \\in \\mathbb{R}\nshow a = ‸\\theta_0", "a name of its own, or an entry"),
    (r"let s \in ‸\mathbb{C}", "expected a set"),
    (r"let s ‸\in \mathbb{R}^+", "or use `assume`"),
    (r"let s \in \mathbb{R}^‸a", "whole number"),
    (r"let s ‸\in \mathbb{R}^{n \times n \times n}", "one size or two"),
    (r"let s ‸\in \{1, 3, \dots, n\}", "write a range as"),
    (r"let s \in \{0, ‸a\}", "lists numbers"),
    (r"let ‸g(s) \in \mathbb{R}", "declare a function as"),
    (r"let ‸s \in \mathbb{R} for i \in 1..n", "must be those of its `for"),
    (r"let ‸S_{il} \in \mathbb{R} for i \in 1..n, l \in 1..i", "cannot depend on another"),
    ("‸define g = 1", "write a definition as"),
    ("define ‸g(s) := g(s - 1)", "recursion"),
    ("define ‸g(s, s) := s", "a letter of its own"),
    ("define w := a^2\ndefine g(a) := w\nshow ‸g(b) = 1", "depends on the outer `a`"),
    ("define w := a^2\ndefine p(s) := w s\ndefine g(a) := p(1)\nshow ‸g(b) = 1", "depends on the outer `a`"),
    ("define L_i(s) := i s for i \\in 1..n\nshow ‸L_{1.5}(a) = 1", "is a whole number"),
]


def assert_refused(marked, cause):
    above = marked.partition("‸")[0].split("\n")
    with pytest.raises(NotationError) as refusal:
        read(marked.replace("‸", ""), THEORY)
    assert cause in refusal.value.message
    assert refusal.value.place == (len(above), len(above[-1]) + 1)


@pytest.mark.parametrize(("formula", "cause"), MISLEADING + MALFORMED + SHAPES)
def test_a_formula_is_refused(formula, cause):
    assert_refused(f"show 0\n  = {formula}", cause)


@pytest.mark.parametrize(("text", "cause"), STATEMENTS)
def test_a_statement_is_refused(text, cause):
    assert_refused(text, cause)


def doubling(first, rule):
    """Forty definitions, each of which uses the one before it twice."""
    rules = (rule.replace("NEW", f"g_{{{at + 1}}}").replace("OLD", f"g_{{{at}}}") for at in range(40))
    return "\n".join(f"define {each}" for each in (first, *rules))


PAST_A_LIMIT = {
    "brackets": f"show {'(' * 5000}a{')' * 5000} = a",
    "braces": f"show {'{' * 5000}a{'}' * 5000} = a",
    "signs": f"show {'-' * 5000}a = a",
    "scripts": f"show {'a^{' * 3000}a{'}' * 3000} = a",
    "digits": f"show {'9' * (MAX_DIGITS + 1)} = a",
    "characters": "show a = a" + " + 0" * (MAX_BLOCK // 4),
    "doubled values": doubling("g_0 := a", "NEW := OLD + OLD"),
    "doubled calls": doubling("g_0(s) := s", "NEW(s) := OLD(s) + OLD(s)") + "\nshow g_{40}(a) = a",
    "composed calls": doubling("g_0(s) := s", "NEW(s) := OLD(OLD(s))") + "\nshow g_{40}(a) = a",
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_by_name(kind):
    with pytest.raises(NotationError, match="passes the limit of"):
        read(PAST_A_LIMIT[kind], THEORY)


def test_input_at_the_limits_is_read():
    depth = MAX_NESTING - 1
    assert read(f"show {'(' * depth}a{')' * depth} = {'9' * MAX_DIGITS}", THEORY)[1]
