import pytest
from bs4 import BeautifulSoup

from derivations.book.maths import mathml
from derivations.book.notebook.blocks import block_markdown
from derivations.book.render.results.derivation import block_html
from derivations.book.render.results.verification import verification_html
from tests.book.ledgers import BOUNDS, SQUARES, ledger_of


def shown(name, ledger=None):
    ledger = ledger or ledger_of()
    return BeautifulSoup(block_html(ledger.results[name].block, ledger), "html.parser")


def in_notebook(name, ledger):
    return block_markdown(ledger.results[name].block, ledger, "../")


def accounts(ledger):
    return verification_html(ledger.pages[0], ledger, ledger.pages, {})


def texts(soup, selector):
    return [element.get_text() for element in soup.select(selector)]


def evidence(soup):
    return dict(zip(texts(soup, "dt"), texts(soup, "dd"), strict=True))


def test_a_result_shows_each_step_with_its_reason():
    soup = shown("square")
    assert texts(soup, "#square .dv-label, .dv-verdict") == ["Result 2.1", "Proved"]
    assert texts(soup, ".dv-start, .dv-maths") == ["(a+b)2", "=(a+b)(a+b)", "=a2+2ab+b2"]
    assert texts(soup, ".dv-reason") == ["by definition", "expand"]


def test_the_evidence_holds_the_pages_hypotheses_and_a_command():
    facts = evidence(shown("square"))
    assert facts["Assumes"] == "a>0"
    assert facts["Check again"] == "derivations check docs/02-squares.md"


def test_the_evidence_says_how_to_build_on_a_result():
    lines = [evidence(shown(name)).get("In your proof") for name in ("square", "tangent", "dream")]
    assert lines == ["use square", "cite tangent", None]


def test_a_slip_shows_its_counterexample():
    ledger = ledger_of()
    soup, (report,) = shown("dream", ledger), ledger.results["dream"].report.steps
    assert texts(soup, ".dv-verdict, [data-state=false] .dv-maths") == ["False", "=a2+b2"]
    (sentence,) = texts(soup, ".dv-counterexample")
    for latex in [*(f"{name} = {value}" for name, value in report.counterexample.items()), *report.sides]:
        assert "".join(mathml.parse(latex).itertext()) in sentence


def test_a_cited_fact_is_never_called_proved_and_shows_in_what_rests_on_it():
    fact, result = shown("tangent"), shown("above")
    assert texts(fact, ".dv-verdict, .dv-cited") == ["Cited, not proved", "Source: Any calculus text"]
    assert texts(fact, ".dv-tally") == [""]
    assert "3.2" in evidence(fact)["Used by"]
    assert texts(result, ".dv-verdict") == ["Proved from cited facts"]
    assert "Any calculus text" in evidence(result)["Takes on trust"]


@pytest.mark.parametrize(
    ("wrong", "verdict"), [("a^2 - 2 a b", "Refuted"), (r"\frac{a", "Invalid"), ("c", "Invalid")]
)
def test_a_failed_block_shows_its_error_and_claims_nothing(wrong, verdict):
    ledger = ledger_of({"a": SQUARES.replace("a^2 + 2 a b", wrong)})
    soup = BeautifulSoup(block_html(list(ledger.entries)[1], ledger), "html.parser")
    assert texts(soup, ".dv-verdict") == [verdict]
    assert "docs/a.md:12" in texts(soup, ".dv-error")[-1]
    assert not soup.select(".dv-evidence")


def test_a_sympy_result_without_a_test_says_so():
    ledger = ledger_of({"a": SQUARES.replace("# expand", "\nsympy algebra.square")})
    facts = evidence(shown("square", ledger))
    assert (facts["SymPy returned"], facts["Tested by"]) == ("algebra.square", "No numeric test")
    assert "--sympy" in facts["Check again"]
    assert "numeric test, except for 1 marked below." in accounts(ledger)


def test_the_evidence_shows_the_function_that_derives_a_result(tmp_path):
    source = "def expand(e):\n    return e < 1\n\nsquare = expand(2)"
    (tmp_path / "algebra.py").write_text(f"raise SystemExit\n{source}\nother = 3\n")
    ledger = ledger_of({"a": SQUARES.replace("# expand", "\nsympy algebra.square")}, root=tmp_path)
    assert texts(shown("square", ledger), ".dv-origin") == [source]


def test_a_slip_and_its_correction_each_get_their_verdict():
    ledger = ledger_of({"a": SQUARES.replace("= a^2 + b^2\n", "= a^2 + b^2\nshow (a b)^2 = a^2 b^2\n")})
    soup = shown("dream", ledger)
    assert [row["data-state"] for row in soup.select(".dv-row")] == ["false", "proved"]
    assert texts(soup, ".dv-verdict") == ["False; the rest is proved"]


@pytest.mark.parametrize(
    ("rest", "words", "tied"),
    [("", ". Then", []), (" with t := 1", " with t:=1. Then", ["t:=1."]), ("  # why", ": why. Then", [])],
)
def test_a_line_that_cites_a_fact_keeps_its_stop(rest, words, tied):
    soup = shown("above", ledger_of({"a": BOUNDS.replace("cite tangent", f"cite tangent{rest}")}))
    assert f"(A tangent){words}" in soup.text
    assert texts(soup, "p .dv-tied")[1:] == tied


def test_a_chain_keeps_its_ranges():
    block = r"""
```derive
name each
let x \in \mathbb{R}^3
show 2 x_i = x_i + x_i = x_i \cdot 2 for i \in 1..2
```"""
    soup = shown("each", ledger_of({"a": block}))
    assert texts(soup, ".dv-ranges") == ["for i∈{1,2}"]
    assert r"\text{for } i \in" in soup.div["data-latex"]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (r"let h^\rightarrow \in \mathbb{R}", r"Let $h^{\rightarrow} \in \mathbb{R}$."),
        (r"let f: \mathbb{R} \to \mathbb{R}", r"Let $f : \mathbb{R} \to \mathbb{R}$ be smooth."),
        (r"random X_i \in \mathbb{R} for i \in 1..2", r"$, for $i \in \{1, 2\}$, be random."),
        (r"random X, Y \in \mathbb{R}", r"Let $X, Y \in \mathbb{R}$ be random."),
        (
            "random W, X, Y \\in \\mathbb{R}\nindependent W, X\nindependent X, Y",
            "Assume that $W, X$ are independent and that $X, Y$ are independent.",
        ),
    ],
)
def test_a_declaration_says_all_that_it_assumes(lines, words):
    ledger = ledger_of({"a": f"```derive\nname r\n{lines}\nshow 1 = 1\n```"})
    assert words in in_notebook("r", ledger)
    assert words.rpartition("$")[2] in shown("r", ledger).text


def test_a_result_takes_expectations_to_be_finite_even_if_its_page_declares_the_variables():
    shows = "```derive\nname r\nshow \\mathbb{E}[2 X] = 2 \\mathbb{E}[X]\n```"
    ledger = ledger_of({"a": f"```derive\nrandom X \\in \\mathbb{{R}}\n```\n\n{shows}"})
    soup = shown("r", ledger)
    forms = soup.text, soup.div["data-latex"], in_notebook("r", ledger)
    assert all("Every expectation is taken to be finite." in form for form in forms)
    assert "expectation" not in shown("square").text


@pytest.mark.parametrize(("term", "is_said"), [("f(x)", True), ("x", False)])
def test_a_result_takes_the_integrals_of_arbitrary_functions_to_exist(term, is_said):
    declared = "let f: \\mathbb{R} \\to \\mathbb{R}\n" * is_said
    shows = rf"show \int_0^1 2 {term} \,dx = 2 \int_0^1 {term} \,dx"
    ledger = ledger_of({"a": f"```derive\nname r\n{declared}{shows}\n```"})
    forms = shown("r", ledger).text, in_notebook("r", ledger)
    assert all(("converge absolutely" in form) == is_said for form in forms)


def test_an_arrow_in_a_name_declares_no_function():
    lines = r"let h^\rightarrow \in \mathbb{R}", r"show \int_0^1 h^\rightarrow \,dx = h^\rightarrow"
    ledger = ledger_of({"a": "\n".join(["```derive", "name r", *lines, "```"])})
    assert "converge absolutely" not in shown("r", ledger).text


def test_an_authors_text_stays_text():
    markup = '<script>"x"</script>'
    text = SQUARES.replace("The square", markup).replace("expand", markup)
    ledger = ledger_of({"a": text, "b": BOUNDS.replace("Any calculus text", markup)})
    pages = [str(block_html(block, ledger)) + block_markdown(block, ledger, "") for block in ledger.entries]
    assert not any("<script" in page for page in [*pages, accounts(ledger)])
    assert markup in texts(shown("square", ledger), ".dv-reason")


def test_the_latex_to_copy_and_the_notebooks_form_are_aligned():
    ledger = ledger_of()
    aligned = "\\begin{aligned}\n(a + b)^2\n  &= (a + b) (a + b) \\\\\n  &= a^2 + 2 a b + b^2\n\\end{aligned}"
    assert shown("square").div["data-latex"] == f"\\[\n{aligned}\n\\]"
    marked = aligned.replace(" \\\\", " && (1) \\\\").replace("+ b^2", "+ b^2 && (2)")
    assert f"$$\n{marked}\n$$\n\n(1) by definition; (2) expand" in in_notebook("square", ledger)
    assert "[Fact 3.1](../03-bounds/#tangent)" in in_notebook("above", ledger)


def test_the_verification_page_counts_and_links_the_whole_book():
    ledger = ledger_of()
    soup = BeautifulSoup(accounts(ledger), "html.parser")
    assert evidence(soup) == {
        "Steps proved": "3",
        "Matches with SymPy": "0",
        "Slips refuted": "1",
        "Cited facts": "1",
        "Unchecked formulas": "1",
    }
    addresses = [node["href"] for node in soup.select("a.dv-node")]
    assert addresses == ["#square", "#dream", "../03-bounds/#tangent", "../03-bounds/#above"]
    assert [(arrow["data-from"], arrow["data-to"]) for arrow in soup.select(".dv-arrow")] == [
        ("tangent", "above")
    ]
