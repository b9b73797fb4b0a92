"""The reading, held to things that do not share it. The prover and the refuter cannot see its mistakes."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import sympy as sp

from derivations.checker import Book
from derivations.checker.refuter.values.numbers import UndefinedError, UnsureError
from derivations.checker.verdicts import block as block_checker
from derivations.checker.verdicts.session import Session
from derivations.notation import NotationError, find_blocks, outline
from derivations.notation.claims import Claim, Link
from derivations.notation.errors import LimitError, Place
from derivations.notation.from_sympy.translator import Translator
from derivations.notation.text.lines import has_line
from derivations.notation.text.tokenizer import tokenize
from tests.notation.reading import THEORY, anonymous, block, read, value
from tests.notation.test_outline import WORDS

ROOT = Path(__file__).parents[2]
HERE = Place(1, 1)
CORPUS = [
    each.text
    for path in sorted((ROOT / "tests/checker/claims").glob("*.md"))
    for each in find_blocks(path.read_text(), path.name)
    if not has_line(each, "use", "cite")
]
a, b, alpha = sp.symbols("a b alpha", positive=True)
POINT = {a: 2, b: 3, alpha: 7}  # as in THEORY, where d is declared too
SETTINGS = {
    "mul_symbol": [None, None, "dot", "times"],
    "long_frac_ratio": [None, 2],
    "diff_operator": ["d", "rd", "td"],
    **dict.fromkeys(
        ("fold_frac_powers", "fold_func_brackets", "fold_short_frac", "ln_notation"), (False, False, True)
    ),
    "root_notation": [True, False],
}


def expression(random, depth):
    """It is positive, and so defined, wherever its symbols are."""
    if depth == 0:
        return random.choice([a, b, alpha, a, b, sp.Integer(2), sp.Rational(3, 2), sp.pi])
    x, y = (expression(random, random.randrange(depth)) for _ in range(2))
    forms = [x + y, x * y, x / y, x**2, 1 / x, sp.sqrt(x), sp.exp(-x), sp.log(1 + x), sp.log(1 + x) ** 2 * y]
    forms += [
        sp.log(1 + x**2),
        sp.sin(x) ** 2 + y,
        2 + sp.cos(x * y),
        sp.tanh(x) * y,
        sp.Abs(x - 5) + y,
        2**x * y,
    ]
    return random.choice(forms)


def printed_by_sympy(seed):
    random = Random(seed)
    thing = expression(random, 3) - expression(random, 2)
    if seed % 4 == 0 and not thing.has(sp.Abs):
        thing = sp.Derivative(thing * a, a) * random.choice([1, b, a + 1, sp.Derivative(a**3, a)])
    settings = {name: random.choice(choices) for name, choices in SETTINGS.items()}
    return thing.doit(), sp.latex(thing, **settings)


def test_what_sympy_prints_is_read_as_its_value_or_refused():
    understood = 0
    for seed in range(200):
        thing, text = printed_by_sympy(seed)
        with suppress(NotationError):
            assert value(text) == pytest.approx(float(thing.subs(POINT))), text
            understood += 1
    assert understood > 100


def test_most_of_what_sympy_prints_is_proved_equal_to_it():
    theory = read(r"assume a > 0 \text{ and } b > 0 \text{ and } \alpha > 0", THEORY)[0]
    session, verdicts = Session(theory.declared, theory.hypotheses), []
    for thing, text in map(printed_by_sympy, range(40)):
        with suppress(NotationError):
            claim = Claim(theory.number(tokenize(text, HERE), HERE), "=", Translator(theory).expr(thing))
            verdicts.append(session.check(Link(claim, HERE)).verdict)
    assert "refuted" not in verdicts
    assert verdicts.count("proved") > 24


def meaning(text):
    """What a block claims and assumes, on which alone its verdict depends. None if it is refused."""
    with suppress(NotationError):
        return anonymous(read(text)[1])
    return None


UNUSED = {"d": r"\mathbb{N}", "T": r"\mathbb{N}", **dict.fromkeys([*"expltrsPE", r"\delta"], r"\mathbb{R}")}


def test_declaring_a_name_that_a_block_does_not_use_changes_nothing_but_may_refuse_it():
    idioms = [
        rf"let x \in \mathbb{{R}}{chr(10)}show {text} = 1"
        for text in (r"\frac{d}{dx} x^2", "exp(x)", "e^{-x}", "tr(x) + log(x)", r"\frac{d^2 x^3}{dx^2}")
    ]
    random, compared = Random(0), 0
    for text in [*idioms * len(UNUSED), *CORPUS]:
        name = random.choice([*UNUSED])
        is_the_constant = name in ("e", r"\delta") and re.search(r"\be\b(?!\^\{-)", text)
        is_a_family = f"{name}^{{(" in text or f"{name}_" in text  # which then takes another symbol
        with_name = (
            None if is_the_constant or is_a_family else meaning(f"let {name} \\in {UNUSED[name]}\n{text}")
        )
        if with_name and (without := meaning(text)):
            assert with_name == without, (name, text)
            compared += 1
    assert compared > len(CORPUS) // 2


NOT_LETTERS = r"\\(?:mathbb|mathrm|text|oper|begin|end)\w*\{.*?\}|\\[A-Za-z]+|(?m:^\w+ |#.*)|[a-z]{3,}"


def test_renaming_a_variable_changes_nothing_else():
    compared = 0
    for text in CORPUS:
        declared = re.search(r"let ([a-cu-z])[, ]", text)
        if declared and r"\xi" not in text and (before := meaning(text)):
            pattern = f"{NOT_LETTERS}|({declared[1]})"
            renamed = re.sub(
                pattern, lambda found: r"\xi " if found[1] else found[0], re.sub("^name.*", "", text)
            )
            assert meaning(renamed) == before.replace(f"'{declared[1]}'", r"'\\xi'"), renamed
            compared += 1
    assert compared > 50


SHAPES = [
    *(
        "@ + @",
        "@ - @",
        "@ @",
        r"@ \cdot @",
        r"\frac{@}{1 + @^2}",
        "(@)^2",
        "- @",
        r"\exp @",
        r"\sin(@)",
        "f(@)",
    ),
    *(r"\partial_a (@)", r"\frac{d}{da} @", r"\sum_{i=1}^{n} @", r"\prod_{l=1}^{d} @", "|@|", "@ / 7", "(@)"),
]


def formula(random, leaves, depth=3):
    if depth == 0:
        return random.choice(leaves)
    return re.sub("@", lambda _: formula(random, leaves, random.randrange(depth)), random.choice(SHAPES))


def value_or_none(text, definition=""):
    with suppress(NotationError, UndefinedError, UnsureError):
        return float(value(text, read(definition, THEORY)[0]))
    return None


def test_writing_a_definition_out_by_hand_changes_no_value():
    compared = 0
    for random in map(Random, range(400)):
        body, argument = formula(random, ["a", "b", "s", "s"]), formula(random, ["a", "b", "2"], 2)
        by_hand = value_or_none(re.sub(r"\bs\b", lambda _: f"({argument} + 0)", body))  # noqa: B023
        by_name = value_or_none(body, f"define s := {argument}")
        by_call = value_or_none(f"g({argument})", f"define g(s) := {body}")
        found = [each for each in (by_hand, by_name, by_call) if each is not None]
        assert found == pytest.approx(found[:1] * len(found)), (body, argument)
        compared += len(found) == 3
    assert compared > 200


def disguised(random, text):
    """The same on the page: braces round a run of words, and spacing and synonyms changed."""
    words = text.split()
    start, stop = sorted(random.choices(range(len(words) + 1), k=2))
    inside = " ".join(words[start:stop])
    is_balanced = all(inside.count(left) == inside.count(right) for left, right in ("{}", "()"))
    text = " ".join(
        [*words[:start], f"{{{inside}}}" if is_balanced and "{" not in inside else inside, *words[stop:]]
    )
    for old, new in random.sample(
        [("(", "{("), (r"\frac", r"\dfrac"), (" ", r" \, "), (r"\exp", r"\mathrm{exp}")], 2
    ):
        text = text.replace("(", "{(").replace(")", ")}") if old == "(" else text.replace(old, new)
    return text


def test_two_texts_that_print_alike_mean_the_same_or_one_is_refused():
    compared = 0
    for random in map(Random, range(600)):
        text = formula(random, ["a", "b", "2", "u_j", r"\alpha"])
        one, other = value_or_none(text), value_or_none(twin := disguised(random, text))
        if one is not None and other is not None:
            assert one == pytest.approx(other), (text, twin)
            compared += 1
    assert compared > 300


MORE_WORDS = (
    r"\\ & \begin{cases} \end{cases} \mathbb{E} \Pr \arg\min \iff \cdots \odot \succ \underbrace : \to d"
)


def mutated(random, text):
    pieces = re.findall(r"\\[A-Za-z]+|\w+|\s+|.", text)
    for _ in range(random.randint(1, 3)):
        at, word = random.randrange(len(pieces)), random.choice([*WORDS.split(), *MORE_WORDS.split()])
        pieces[at : at + random.randint(0, 2)] = random.choice([[], [f"{word} "], [random.choice(pieces)]])
    return "".join(pieces)


def chapter_blocks():
    """Each with the set-up of its page."""
    for path in sorted((ROOT / "docs/chapters").glob("*.md")):
        set_up = ""
        for each in find_blocks(path.read_text(), path.name):
            yield read(set_up)[0], each.text
            set_up += "" if has_line(each, "show", "refute") else f"{each.text}\n"


def test_a_damaged_block_is_read_or_refused_and_never_crashes():
    random, refused = Random(0), 0
    sources = [*chapter_blocks(), *((None, text) for text in CORPUS)]
    for theory, text in random.choices(sources, k=1500):
        text = mutated(random, text)
        with suppress(NotationError):
            outline(block(text))
        try:
            read(text, theory)
        except (NotationError, LimitError):
            refused += 1
        except Exception as error:
            raise AssertionError(text) from error
    assert 500 < refused < 1450


def test_a_fault_of_ours_in_one_block_is_its_verdict_and_spares_the_rest(monkeypatch):
    def broken(theory, line):
        raise KeyError("lost")

    blocks = find_blocks("```derive\nlet a \\in \\R\nshow a = a\n```\n```derive\nshow 1 = 1\n```", "notes.md")
    monkeypatch.setattr(block_checker, "stated", broken)
    first, second = map(Book(blocks).check, blocks)
    assert (first.verdict, first.place, second.verdict) == ("invalid", (2, 1), "proved")
    assert "the checker's fault" in first.message
