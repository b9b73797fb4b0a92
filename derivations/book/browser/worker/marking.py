"""Marking a typed answer: how it reads, whether it is worked out, whether it is equal, and how it is off.

The checker decides equality, and a hint is given only if the checker proves it. No message holds the answer.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from derivations.book.browser.worker import form
from derivations.book.browser.worker.messages import for_an_answer, without_advice
from derivations.book.browser.worker.plain import START, AmbiguousError, read_plain
from derivations.book.browser.worker.question import Question
from derivations.checker import BlockReport, StepReport
from derivations.notation import NotationError
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.meaning.scope import Value
from derivations.notation.statements.binders import binder
from derivations.notation.statements.relations import related
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain
from derivations.notation.text.tokenizer import tokenize
from derivations.notation.text.tokens import latex

MOST_TRANSPOSITIONS = 6
DRESSED = re.compile(r"\\(?:vec|mathbf)\{?(\\?[A-Za-z]+)\}?")
RATIONAL = re.compile(r"(-?) ?(?:([0-9.]+)|\\t?frac\{([0-9]+)\}\{([0-9]+)\})")


class Mark(NamedTuple):
    """`verdict` is right, wrong, ruled-out, invalid or unknown."""

    verdict: str
    message: str


class Marker:
    """`theory` has the names of the question. `check` takes a `show` line, to follow what is given there."""

    def __init__(self, question: Question, theory: Theory, check: Callable[[str], BlockReport]) -> None:
        self.question, self.check = question, check
        self.theory = binder(theory, tokenize(question.ranges, START), START).theory
        self.scope = self.theory.scope
        self.left, self.solution = self.parsed(question.left), self.parsed(question.answer)
        self.expected = self.array(self.solution)
        dressed = filter(None, map(DRESSED.fullmatch, self.scope))
        self.dressed = {name[1]: name[0] for name in dressed if name[1] not in self.scope}

    def parsed(self, text: str) -> s.Node:
        return self.theory.resolved(tokenize(text, START), START)

    def array(self, syntax: s.Node) -> Array:
        return self.theory.context().array(syntax)

    def require_fit(self, syntax: s.Node) -> None:
        """Raises NotationError unless it is well formed, and has the shape of the solution."""
        try:
            related(self.expected, "=", self.array(syntax))
        except ShapeError as error:
            raise NotationError(str(error), START) from None

    def fits(self, syntax: s.Node) -> bool:
        try:
            self.require_fit(syntax)
        except NotationError:
            return False
        return True

    def read(self, typed: str) -> str:
        """The answer as notation. A reading that fits the question goes first, and then any with a shape."""

        def parse(text: str) -> s.Node:
            return self.theory.resolved(self.question.read_answer(text), START)

        def meaning(demand: Callable[[s.Node], object], text: str) -> str:
            syntax = parse(text)
            demand(syntax)
            return plain(syntax)

        for demand in (self.require_fit, self.array):
            try:
                return read_plain(typed, partial(meaning, demand), self.dressed)
            except AmbiguousError:
                raise
            except NotationError:
                continue
        # With no shape, the readings count as one, and the likeliest serves to say what is wrong.
        return read_plain(typed, lambda text: parse(text) is not None, self.dressed)

    def reading(self, typed: str) -> str:
        """The answer as a page would print it."""
        return latex(self.question.read_answer(self.read(typed)))

    def mark(self, typed: str) -> Mark:
        """Raises NotationError if the answer cannot be read."""
        tokens = self.question.read_answer(self.read(typed))
        answer = self.theory.resolved(tokens, START)
        if unfinished := self.unfinished(answer, self.question.ruled_out(tokens)):
            return Mark("ruled-out", unfinished)
        if not self.fits(answer):
            if self.is_transposed(answer):
                return Mark("wrong", "it is off by a transpose")
            return Mark("wrong", f"this is {self.array(answer)}, and the answer is {self.expected}")
        # The build proved these two equal, and the checker may find a proof from either.
        for left in (self.question.answer, self.question.left):
            report = self.check(self.question.claim(left, latex(tokens)))
            if report.verdict == "proved":
                return Mark("right", "it is proved equal, for all sizes and values")
            if report.verdict == "invalid":
                return Mark("invalid", without_advice(report.message))
            if (step := report.steps[-1]).verdict == "refuted":
                return Mark("wrong", self.hint(answer, step) or for_an_answer(step))
        return Mark("unknown", "the checker found no proof, and no counterexample either")

    def unfinished(self, answer: s.Node, spelt: list[str]) -> str:
        """What is left to do, if anything. Whatever the solution itself holds is allowed."""
        avoided = {form.ALIASES.get(symbol, symbol) for symbol in self.question.avoid}
        unwanted = avoided | form.to_work_out(self.left, self.scope)
        held = form.symbols(answer, self.scope) - form.symbols(self.solution, self.scope)
        if form.DERIVATIVE in unwanted & held:
            return "it still holds a derivative: work that out"
        if found := spelt or sorted(unwanted & held):
            return f"write it without ${found[0]}$".replace(r"$\frac$", "a fraction")
        if form.holds(answer, self.left) and not form.holds(self.solution, self.left):
            return "it still holds the question itself"
        return ""

    def hint(self, answer: s.Node, refutation: StepReport) -> str:
        for factor, words in self.factors(refutation):
            if self.is_right(rf"{factor} \cdot ({plain(answer)})"):
                return f"it is off by {words}"
        return "it is off by a transpose" if self.is_transposed(answer) else ""

    def factors(self, refutation: StepReport) -> Iterator[tuple[str, str]]:
        """Those worth trying. A factor must be the ratio of the two sides, if that is known."""
        right, wrong = map(rational, refutation.sides or ("", ""))
        if 0 in (right, wrong):
            return
        # The sides may be rounded, and a slip is by a simple factor.
        ratio = (right / wrong).limit_denominator(100) if right and wrong else None
        for number in [ratio] if ratio else map(Fraction, (-1, 2, 0.5, -2, -0.5)):
            yield rf"\frac{{{number.numerator}}}{{{number.denominator}}}", slip_by(number)
        for name, text in (refutation.counterexample or {}).items():
            if ratio and isinstance(self.scope.get(name), Value) and (value := rational(text)):
                if ratio == value:
                    yield name, f"a factor of ${name}$"
                if ratio == 1 / value:
                    yield rf"\frac{{1}}{{{name}}}", f"a factor of ${name}$"

    def is_transposed(self, answer: s.Node) -> bool:
        variants = filter(self.fits, form.transpositions(answer, self.scope))
        return any(self.is_right(plain(variant)) for variant in islice(variants, MOST_TRANSPOSITIONS))

    def is_right(self, text: str) -> bool:
        return self.check(self.question.claim(self.question.answer, text)).verdict == "proved"


def slip_by(factor: Fraction) -> str:
    if factor == -1:
        return "a sign"
    return "a sign and a factor" if factor < 0 else "a constant factor"


def rational(text: str) -> Fraction | None:
    with suppress(ValueError):
        if found := RATIONAL.fullmatch(text):
            return Fraction(found[1] + (found[2] or f"{found[3]}/{found[4]}"))
    return None
