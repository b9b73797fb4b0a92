"""How blocks rest on one another: set-up, `use`, `cite`, `refute` and `sympy` lines."""

import sys
from types import SimpleNamespace

import pytest
import sympy as sp
from sympy import stats

from derivations.checker import Book
from derivations.notation import find_blocks

REALS = r"let x, y \in \mathbb{R}" + "\n"
VECTORS = "let m \\in \\mathbb{N}\nlet p, q \\in \\mathbb{R}^m\n"
LIBRARY = [
    "name root\nlet a \\in \\mathbb{R}\nassume a \\ge 0\nshow \\sqrt{a^2} = a",
    "name count\nlet n \\in \\mathbb{N}\nshow n^2 \\ge n",
    "name sign\nlet s \\in \\{-1, 1\\}\nshow s^2 = 1",
    "name inhabited\nlet n \\in \\mathbb{N}\nlet j \\in 2..n\nshow n \\ge 2",
    "name entry\nlet n \\in \\mathbb{N}\nlet v \\in \\mathbb{R}^n\nlet j \\in 1..n\nshow v_j^2 \\le v^T v",
    "name series\nsource Any calculus text\nlet u \\in \\mathbb{R}\n"
    r"show \sum_{k=0}^{\infty} \frac{u^k}{k!} = e^u",
    "name positive\nlet u \\in \\mathbb{R}\ncite series\n" + r"show \sum_{k=0}^{\infty} \frac{u^k}{k!} > 0",
    "name wrong\nshow 1 = 2",
    "name slip\nrefute 1 = 2",
]


def page(texts, file="page.md"):
    return find_blocks("\n".join(f"```derive\n{text}\n```" for text in texts), file)


def last(*texts, earlier=(), sympy=False):
    """The report on the last block of a page, which comes after a page of `earlier` ones."""
    blocks = page(earlier, "earlier.md") + page(texts)
    return Book(blocks).check(blocks[-1], sympy=sympy)


@pytest.mark.parametrize(
    ("texts", "verdict", "message"),
    [
        ([REALS, "assume x > 0", r"show \sqrt{x^2} = x"], "proved", ""),
        ([REALS, "assume x > 0\nshow x > 0", "show x > 0"], "refuted", ""),
        ([REALS + "show x = x", "show x = x"], "invalid", "not declared"),
        ([REALS + "show# a reason\n  x = x", "show x = x"], "invalid", "not declared"),
        ([REALS, REALS + "show x = x"], "invalid", "already in scope"),
        ([REALS, "assume x > 0\nassume q > 0", "show x > 0"], "refuted", ""),
        ([REALS, "assume x > 0", "assume x < 0"], "invalid", "contradict"),
        ([REALS, "assume x > 0", "assume x < 0", "show 1 = 2"], "invalid", "contradict"),
        ([REALS + "show x = x\nassume x^2 < 0\ndefine z := x"], "invalid", "contradict"),
        ([REALS + "show x > 0\nassume x > 0"], "refuted", ""),
        ([""], "invalid", "empty"),
        (["name one\nname two\nshow 1 = 1"], "invalid", "at most one"),
        (["name one\nshow 1 = 1", "name one\nshow 2 = 2"], "invalid", "is named `one` too"),
        ([REALS + "refute (x + y)^2 = x^2 + y^2"], "proved", ""),
        ([REALS + "refute x + y = y + x"], "refuted", "no slip"),
        ([REALS + "refute x / x = 1"], "unknown", "both sides are defined"),
        ([REALS + "assume x = 0\nrefute x^2 = x"], "refuted", "no slip"),
        (["name fact\nsource A text\nshow \\pi < 4"], "cited", ""),
        (["name fact\nsource A text\nshow \\pi < 3"], "refuted", ""),
        (["source A text\nshow \\pi < 4"], "invalid", "needs a `name`"),
        (["name self\nuse self\nshow 1 = 1"], "invalid", "only on earlier ones"),
    ],
)
def test_blocks_on_one_page(texts, verdict, message):
    report = last(*texts)
    assert (report.verdict, message in report.message) == (verdict, True), report.message


def test_set_up_ends_with_its_page():
    assert last("show x = x", earlier=[REALS]).verdict == "invalid"


@pytest.mark.parametrize(
    ("text", "verdict", "message"),
    [
        (REALS + "use root with a := x^2", "proved", ""),
        (REALS + "use root\n  with a := x^2", "proved", ""),
        (REALS + "define a := |x|\nuse root", "proved", ""),
        (REALS + "use root with a := x", "refuted", r"needs x \ge 0"),
        (REALS + "use root with a := 1 / x^2", "refuted", "needs"),
        (REALS + "use root with a := x\nassume x > 0", "refuted", "needs"),
        ("use root", "invalid", "add `with a := ...`"),
        ("use root with b := 1", "invalid", "declares no `b`"),
        ("use root with a := 1, a := 2", "invalid", "once"),
        ("use count with n := 0.5", "invalid", "whole number"),
        ("use count with n := 0", "refuted", "needs"),
        ("use sign with s := 2", "refuted", "needs"),
        ("use inhabited with n := 2", "proved", ""),
        ("use inhabited with n := 1", "refuted", "needs"),
        (VECTORS + "use entry with n := m, v := p - q", "proved", ""),
        (VECTORS + "use entry with n := m + 1, v := p", "refuted", "needs"),
        (VECTORS + "use entry with n := m, v := p, j := 2", "refuted", "needs"),
        (VECTORS + "use entry with n := m, v := p q^T", "invalid", "is a column of size m"),
        (VECTORS + r"use root with a := p_i^2 for i \in 1..m", "proved", ""),
        (VECTORS + r"use root with a := p_i^2 for i \in 0..m", "refuted", "needs"),
        ("use wrong", "unknown", "mend that first"),
        ("use slip", "invalid", "shows nothing"),
        ("use rot", "invalid", "did you mean `root`?"),
        ("use series with u := 1", "invalid", "write `cite series`"),
        ("cite root with a := 1", "invalid", "write `use root`"),
    ],
)
def test_a_result_is_brought_in_only_where_it_applies(text, verdict, message):
    report = last(f"{text}\nshow 1 = 1", earlier=LIBRARY)
    assert (report.verdict, message in report.message) == (verdict, True), report.message


def test_the_hypotheses_of_a_results_page_are_owed_too():
    earlier = [REALS + "assume x > y", "name order\nshow x > y"]
    assert last(REALS + "use order\nshow x > y", earlier=earlier).verdict == "refuted"


def test_names_are_substituted_all_at_once():
    earlier = ["name order\n" + REALS + "assume x > y\nshow x + 1 > y"]
    swapped = REALS + "assume y > x\nuse order with x := y, y := x\nshow y + 1 > x"
    assert last(swapped, earlier=earlier).verdict == "proved"


def test_a_series_exists_only_through_a_cited_fact():
    claim = r"show \sum_{i=0}^{\infty} \frac{x^i}{i!} = e^x"
    assert last(REALS, claim, earlier=LIBRARY).verdict == "unknown"
    assert last(REALS, f"cite series with u := y\n{claim}", earlier=LIBRARY).verdict == "unknown"
    assert last(REALS, f"cite series with u := x\n{claim}", earlier=LIBRARY).verdict == "proved"


def test_a_fact_can_be_cited_at_a_number():
    text = "cite series with u := 2\n" + r"show \sum_{i=0}^{\infty} \frac{2^i}{i!} = e^2"
    assert last(text, earlier=LIBRARY).verdict == "proved"


@pytest.mark.parametrize(
    "texts", [["use positive with u := 1\nshow 1 = 1"], ["use positive with u := 1", "show 1 = 1"]]
)
def test_a_cited_fact_is_reported_at_any_depth(texts):
    report = last(*texts, earlier=LIBRARY)
    assert (report.verdict, report.uses, report.rests_on) == ("proved", ["positive"], ["series"])


def test_a_built_in_inequality_is_reported_as_cited():
    assert last(REALS + r"show e^x \ge 1 + x").rests_on == ["exp-above-its-tangent"]


def test_a_name_on_two_other_pages_is_ambiguous():
    blocks = [each for file in ("a.md", "b.md") for each in page(LIBRARY[:1], file)] + page(["use root"])
    assert "names two results, in a.md and b.md" in Book(blocks).check(blocks[-1]).message


def test_a_block_needs_its_set_up_and_what_it_uses_in_order():
    blocks = page([REALS, "name one\nshow x = x", "show y = y", "use one\nshow 1 = 1"])
    assert Book(blocks).needs(blocks[3]) == [blocks[0], blocks[1], blocks[3]]


def test_a_long_line_of_results_does_not_exhaust_the_stack():
    texts = [f"name r{at + 1}\nuse r{at}\nshow 1 = 1" for at in range(sys.getrecursionlimit())]
    assert last("name r0\nshow 1 = 1", *texts).verdict == "proved"


x, y = sp.symbols("x y", real=True)
i, m = sp.symbols("i m", integer=True)
p, q = sp.IndexedBase("p"), sp.IndexedBase("q")


FUNCTION, RANDOM = "let f: \\mathbb{R} \\to \\mathbb{R}\n", "random X \\in \\mathbb{R}\n"
f, X = sp.Function("f"), stats.rv.RandomSymbol(sp.Symbol("X"))


@pytest.mark.parametrize(
    ("text", "thing", "verdict"),
    [
        (REALS + "show x x = x^2", x**2, "proved"),
        (REALS + "show x x = x^2", -(x**2), "refuted"),
        (REALS + r"show 0 \le x^2", sp.S.Zero, "refuted"),
        (REALS + "assume y = 0\nshow x + y = x", x + y, "refuted"),
        (REALS + "assume x > 0\nshow |x| = x", sp.Symbol("x", positive=True), "proved"),
        (REALS + "show x = x", sp.Symbol("x", positive=True), "refuted"),
        (REALS + "show x = x", x * (y + 1) / y - x / y, "refuted"),
        (REALS + "show x = x", sp.atan(x), "invalid"),
        (REALS + r"show \frac{d}{dx} \tanh x = 1 - \tanh^2 x", sp.tanh(x).diff(x), "proved"),
        (REALS + "assume 0 \\le y \\le 0\nshow x + y = x", x + y, "refuted"),
        (REALS + "show x - x = 0", sp.Dummy("x") - x, "invalid"),
        (VECTORS + "show p + p = 2 p", 2 * sp.MatrixSymbol("p", m, 1), "proved"),
        (VECTORS + "show p + p = 2 p", sp.MatrixSymbol("p", m, 1), "refuted"),
        (REALS + FUNCTION + r"show \frac{d}{dx} f(x y) = y f'(x y)", f(x * y).diff(x), "proved"),
        (REALS + FUNCTION + r"show \frac{d}{dx} f(x y) = y f'(x y)", f(x * y).diff(y), "refuted"),
        (RANDOM + r"show \operatorname{Var}(2 X) = 4 \operatorname{Var}(X)", stats.Variance(2 * X), "proved"),
        (RANDOM + r"show \operatorname{Var}(X) = \operatorname{Var}(X)", stats.Expectation(X**2), "refuted"),
        (RANDOM + r"show X^2 = X^2", stats.Expectation(X**2, X), "proved"),
        (RANDOM + "assume \\Pr(X > 0) > 0\nshow 1 = 1", stats.Probability(X > 0, X > 0), "proved"),
        (RANDOM + "assume \\Pr(X > 0) > 0\nshow \\E[X] = \\E[X]", stats.Expectation(X, X > 0), "refuted"),
        (VECTORS + "show q^T p = p^T q", sp.Sum(p[i] * q[i], (i, 1, m)), "proved"),
        (VECTORS + "show q^T p = p^T q", sp.Sum(p[i] * q[i], (i, 0, m - 1)), "refuted"),
        (VECTORS + r"show 0 = \sum_{k=3}^{m} 0", sp.Sum(0, (i, 3, m)), "refuted"),
        (VECTORS + "show p + p = 2 p", 2 * p[i], "proved"),
        (VECTORS + "show p + p = 2 p", 2 * p[1], "invalid"),
        (REALS + "assume x = 2 y", sp.Eq(x / 2, y), "proved"),
        (REALS + r"assume 0 \le x \le y", (x >= 0) & (x <= y), "proved"),
        (REALS + r"assume 0 \le x \le y", x >= 0, "refuted"),
        (REALS + r"assume x \ge 0", x > 0, "refuted"),
        (REALS + "assume y > 0\nassume x y = 1", sp.Eq(x, 1 / y), "proved"),
        (REALS + "assume x > 1\nassume x > 0", x > -5, "refuted"),
        (REALS + "assume x = 1", x - 1, "invalid"),
        (VECTORS + r"assume p \ge 0", p[i] >= 0, "proved"),
        (REALS + "define z := x", x, "invalid"),
    ],
)
def test_a_sympy_line_holds_only_for_the_object_that_is_printed(text, thing, verdict, monkeypatch):
    monkeypatch.setitem(sys.modules, "derived", SimpleNamespace(result=thing))
    report = last(f"{text}\nsympy derived.result", sympy=True)
    assert report.verdict == verdict, report.message


def test_a_sympy_line_is_counted_until_it_is_asked_for():
    blocks = page(["show 1 = 1\nsympy no_such_module.result"])
    book = Book(blocks)
    assert (book.check(blocks[0]).verdict, book.check(blocks[0]).sympy_left) == ("proved", 1)
    assert "cannot import no_such_module.result" in book.check(blocks[0], sympy=True).message
