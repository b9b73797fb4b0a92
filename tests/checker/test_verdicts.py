"""What a verdict says, the refuter's veto, and the limits on work."""

import pytest

from derivations.checker import Book, explain
from derivations.checker.kernel import rules
from derivations.checker.search import prover
from derivations.notation import find_blocks

REALS = "let a, b \\in \\mathbb{R}\n"
VECTOR = "let n \\in \\mathbb{N}\nlet x \\in \\mathbb{R}^n\n"
RAMP = "define f(u) := \\begin{cases} u^2 & \\text{if } u > 0 \\\\ 0 & \\text{otherwise} \\end{cases}\n"


def check(text):
    (block,) = find_blocks(f"```derive\n{text}\n```\n", "notes.md")
    return Book([block]).check(block), block


def test_a_refutation_points_at_the_step_and_gives_small_numbers():
    report, block = check(REALS + "show (a + b)^2\n  = a^2 + b^2")
    assert explain(report, block) == (
        "notes.md:4:3: refuted: this fails at a = 1, b = 1: the left side is 4 and the right side is 2\n"
        "    4 |   = a^2 + b^2\n"
        "      |   ^"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (VECTOR + r"show \nabla_x \|x\|^2 = -2 x", "differ by a sign"),
        (VECTOR + r"show \nabla_x \|x\|^2 = x", "the left is 2 times the right"),
        (REALS + r"show \frac{a}{a} = 1", "undefined at a = 0: it divides by 0"),
        (REALS + r"show \frac{\partial}{\partial a} |a| \le 1", "at a = 0: a derivative is taken at a kink"),
        (r"show \frac{1}{3} = 0.3333333333", "0.3333333333"),
        (REALS + r"show 1 + e^{-1000 - b^2} = 1", r"What is left to show is \frac{1}{"),
        (r"show \sum_{m=1}^{\infty} 2^{-m} = 1", "`cite` a fact"),
        (REALS + "refute a + b = b + a", "it is proved true"),
        (REALS + RAMP + r"show f'(a) = 2 \max(0, a)", r"away from their joints: `assume` a \ne 0, or if"),
        (RAMP + "show f'(0) = 0", "away from their joints: if the pieces meet smoothly"),
        (REALS + r"show 0 \in \arg\min_{a \in \mathbb{R}} (a^2 - \sin^2(a))", r"+ u^2 \ge 0"),
    ],
)
def test_the_message_names_the_cause(text, words):
    report, _ = check(text)
    assert not report.holds
    assert words in report.message


@pytest.mark.parametrize(("least", "verdict"), [(1, "proved"), (2, "refuted")])
def test_thirty_nested_cases_are_decided(least, verdict):
    stairs = "31"
    for level in range(30, 0, -1):
        rows = rf"{level} & \text{{if }} a < {level} \\ {stairs} & \text{{otherwise}}"
        stairs = rf"\begin{{cases}} {rows} \end{{cases}}"
    report, _ = check(REALS + rf"show {stairs} \ge {least}")
    assert report.verdict == verdict


def test_a_way_that_gets_lost_does_not_hold_up_a_quick_one(monkeypatch):
    turns = []

    def lost(context, claim):
        turns.append(context.budget.left)
        context.budget.spend(context.budget.left + 1)

    monkeypatch.setattr(
        prover, "common_ways", lambda *_: [(lost, prover.FIRST_TURN), (prover.directly, prover.FIRST_TURN)]
    )
    report, _ = check(REALS + r"show a^2 + b^2 \ge 2 a b")
    assert report.holds
    assert turns == [prover.FIRST_TURN]


def test_only_a_result_that_needs_the_cited_inequality_rests_on_it():
    assert check(REALS + r"show e^a \ge 1 + a")[0].rests_on == [rules.EXP_TANGENT]
    assert check(REALS + "assume a < b\nshow e^a < e^b")[0].rests_on == []


def test_the_refuter_vetoes_a_prover_that_accepts_anything(monkeypatch):
    monkeypatch.setattr(rules, "algebra", lambda context, claim, lemmas=(): rules._conclude(context, claim))
    report, _ = check(REALS + "show a + b = a")
    assert not report.holds
    assert report.message.startswith("INTERNAL ERROR")


def test_nothing_is_proved_from_hypotheses_that_no_point_was_found_to_meet():
    report, _ = check(REALS + "assume e^a < 1 + a\nshow b = b")
    assert report.verdict in ("unknown", "invalid")


def test_a_sum_of_fractions_that_cancels_has_size_zero():
    zero = r"\frac{1}{1 + a^2} + \frac{a^2}{1 + a^2} - 1"
    assert check(REALS + rf"show \left|{zero}\right| = \sqrt{{{zero}}} = 0")[0].verdict == "proved"


TEN = "a + b + c + d + f + g + h + k + m + p"


@pytest.mark.parametrize(
    "text",
    [
        "show 9^{9^{9^9}} > 0",
        "show 100000! > 0",
        f"let {TEN.replace(' +', ',')} \\in \\mathbb{{R}}\nshow ({TEN})^{{200}} = ({TEN})^{{199}} ({TEN})",
    ],
)
def test_too_much_work_is_unknown_and_names_the_limit(text):
    report, _ = check(text)
    assert report.verdict == "unknown"
    assert "limit of" in report.message


@pytest.mark.parametrize(
    ("context", "claim"),
    [
        (REALS, r"\frac{\partial}{\partial a} a^{20} (1 - a)^{20} = 20 a^{19} (1 - a)^{19} (1 - 2 a)"),
        (REALS, r"\frac{\partial}{\partial a} \sqrt{a^2 + 10^{-60}} = \frac{a}{\sqrt{a^2 + 10^{-60}}}"),
        (REALS + "assume a^2 = 2\n", "a^{160} - 2^{80} = 0"),
        ("", r"\sum_{m=0}^{\infty} \frac{400^m e^{-400}}{m!} = 1"),
        ("", r"\sum_{m=0}^{\infty} \frac{m!}{1000^m} = 0"),
    ],
)
def test_an_estimate_is_not_taken_for_a_counterexample(context, claim):
    assert check(f"{context}show {claim}")[0].verdict in ("proved", "unknown")
    assert not check(f"{context}refute {claim}")[0].holds


def test_equations_that_nearly_agree_are_a_contradiction():
    report, _ = check(REALS + "assume a^2 = 2\nassume a^2 = 2 + 10^{-30}\nrefute a = 0")
    assert report.verdict == "invalid"


def test_a_sum_whose_limit_is_rewritten_in_one_case_breaks_no_rule():
    report, _ = check(VECTOR + r"show \frac1n \sum_i e^{x_i} \ge \mathbb{1}[n > 300]")
    assert report.verdict == "unknown"
    assert "INTERNAL" not in report.message
