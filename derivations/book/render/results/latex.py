"""A block as LaTeX to copy."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from derivations.book.prove.ledger import Entry, Ledger
from derivations.book.render.wording import FINITE, INTEGRABLE, Clause, before_ranges, clauses, kind_of
from derivations.notation.statements.outline import Statement


def block_latex(entry: Entry, ledger: Ledger) -> str:
    """The statement and its steps, for a document that loads amsmath and amssymb."""
    parts = []
    for clause in clauses(entry.outline):
        if clause.is_displayed:
            parts += [clause.opener, *(f"\\[\n{display(item)}\n\\]" for item in clause.statements)]
        else:
            items = [phrase(item, name_of(item.target, ledger)) for item in clause.statements]
            parts.append(sentence(clause, items))
    return "\n".join(filter(None, [*parts, proviso(entry, ledger)]))


def display(statement: Statement, marks: Sequence[str] = ()) -> str:
    """One formula, or a chain aligned on its relations, with a mark beside any step that has one."""
    ranges = statement.ranges and rf" \quad \text{{for }} {statement.ranges}"
    if len(statement.steps) > 1:
        rows = [f"  &{step.relation} {step.right}" for step in statement.steps]
        rows[-1] += ranges
        body = " \\\\\n".join(f"{row} && {mark}" if mark else row for row, mark in zip_longest(rows, marks))
        return f"\\begin{{aligned}}\n{statement.latex}\n{body}\n\\end{{aligned}}"
    return statement.latex + "".join(f" {step.relation} {step.right}" for step in statement.steps) + ranges


def sentence(clause: Clause, items: list[str]) -> str:
    return " ".join(
        [clause.opener, *(item + end for item, (_, end) in zip(items, clause.items, strict=True))]
    )


def proviso(entry: Entry, ledger: Ledger) -> str:
    """What a block with random variables or integrals must add, whether they are its own or its page's."""

    def lines(*keywords: str) -> list[Statement]:
        own = entry.outline.sets_up
        return [
            s for each in keywords for s in (entry.statements(each) if own else ledger.in_force(entry, each))
        ]

    has_a_function = "function" in map(kind_of, lines("let"))
    has_an_integral = any(
        re.search(r"\\int(?![a-z])", display(each)) for each in lines("define", "assume", "show")
    )
    return " ".join([FINITE] * bool(lines("random")) + [INTEGRABLE] * (has_a_function and has_an_integral))


def phrase(statement: Statement, result: str) -> str:
    formula = statement.latex and f"${statement.latex.strip()}$"
    ranges = statement.ranges and f"{before_ranges(statement)} for ${statement.ranges.strip()}$"
    return " with ".join(filter(None, [result, formula])) + ranges


def name_of(result: str, ledger: Ledger) -> str:
    return ledger.results[result].label if result in ledger.results else result
