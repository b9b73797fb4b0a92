"""Checks a block that can be read only under some convention, such as a layout for its Jacobians.

One convention holds through the whole block, hypotheses included, so no proof can mix two. Every layout is
in use, so a block holds if it does in one of them, and is refuted only if it is in all that fit its shapes.
"""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from derivations.checker.verdicts.block import Checked, State
from derivations.notation.meaning.conventions import Conventions, Layout
from derivations.notation.statements.declarations import stated
from derivations.notation.statements.steps import argument
from derivations.notation.statements.theory import Theory
from derivations.notation.text.fences import Fence
from derivations.notation.text.lines import read_lines

BEST_FIRST = ("proved", "cited", "unknown", "invalid", "refuted")


class Trial(NamedTuple):
    """How many lines could be read under some conventions, and whether that was all."""

    conventions: Conventions
    lines: int
    fits: bool


def under_conventions(block: Fence, state: State, check: Callable[[State], Checked]) -> Checked:
    def under(conventions: Conventions) -> Checked:
        return check(state._replace(theory=replace(state.theory, conventions=conventions)))

    conventions = Conventions()
    plain = under(conventions)
    if plain.report.verdict != "invalid" or not conventions.open:
        return plain
    candidates = [each.conventions.answers for each in best_trials(block, state.theory)]
    if candidates == [()]:
        return plain
    if len({frozenset(each) - {*Layout} for each in candidates}) > 1:
        return plain  # nothing but shapes could have told these apart
    found = []
    for answers in candidates:
        found.append(under(Conventions(answers)))
        if found[-1].report.holds and all(step.kind != "refute" for step in found[-1].report.steps):
            break
    return decisive(found)


def decisive(found: list[Checked]) -> Checked:
    """A `refute` calls its slip false, so it must be false in every layout that the `show` lines allow."""

    def rank(checked: Checked) -> int:
        return BEST_FIRST.index(checked.report.verdict)

    def is_allowed(checked: Checked) -> bool:
        return all(step.verdict != "refuted" for step in checked.report.steps if step.kind != "refute")

    best = min(found, key=rank)
    has_a_slip = any(step.kind == "refute" for step in best.report.steps)
    return max(filter(is_allowed, found), key=rank) if has_a_slip and best.report.holds else best


def best_trials(block: Fence, theory: Theory) -> list[Trial]:
    """Those that fit with the fewest answers, or else the one that went furthest."""
    waiting: list[tuple[Enum, ...]] = [()]
    failed: list[Trial] = []
    while waiting:
        trials = [trial(block, theory, Conventions(answers)) for answers in waiting]
        if fitting := [each for each in trials if each.fits]:
            return fitting
        failed += trials
        longer = (
            (*each.conventions.answers, answer)
            for each in trials
            for question in each.conventions.open
            for answer in question
        )
        waiting = [*{frozenset(answers): answers for answers in longer}.values()]
    return [max(failed, key=lambda each: (each.lines, not each.conventions.is_lacking))]


def trial(block: Fence, theory: Theory, conventions: Conventions) -> Trial:
    """Reads the block, and proves nothing."""
    theory, count = replace(theory, conventions=conventions), 0
    try:
        for line in read_lines(block):
            if line.keyword in ("show", "refute"):
                argument(theory, line)
            theory, count = stated(theory, line), count + 1
    except Exception:  # checking the block says what went wrong
        return Trial(conventions, count, fits=False)
    return Trial(conventions, count, fits=True)
