"""Parses what stands between an opener and its partner: brackets, a matrix, or `cases`."""

import re
from itertools import accumulate, chain, pairwise

from derivations.notation.errors import NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import condition, is_condition, lists_cases, one_of_them
from derivations.notation.syntax.cursor import Cursor, Parse, texts
from derivations.notation.text import vocabulary as v
from derivations.notation.text.idioms import cells_start, with_dots_apart
from derivations.notation.text.tokens import Token, latex, partner, split

OPENING = re.compile(r"\\(left|l[vV]ert|[bB]igg?l)")
MATRICES = {rf"\begin{{{kind}}}" for kind in ("pmatrix", "bmatrix", "vmatrix", "matrix", "array")}
CASES = {r"\begin{cases}", r"\begin{dcases}"}
WHEN, OTHERWISE = ("if", "for", "when"), ("otherwise", "else")


def brackets(cursor: Cursor, parse: Parse) -> s.Brackets:
    opener = cursor.token
    inside, closer = cursor.enclosed()
    if closer.text != v.BRACKETS[opener.text]:
        cursor.fail(
            f"this `{opener.text}` is never closed: expected `{v.BRACKETS[opener.text]}`", opener.place
        )
    check_sizing(opener, closer)
    inside = with_dots_apart(inside)
    sides = [arguments(side, parse) for side in split(with_given_bar(inside), r"\mid")[0]]
    bars = tuple(accumulate(map(len, sides[:-1])))
    marks = texts(split(inside, ",", ";")[1])
    breaks = tuple(at for at, mark in enumerate(marks, 1) if mark == ";")
    return s.Brackets(opener.place, tuple(chain(*sides)), opener.text, bars, opener.is_tight, breaks)


def inner_product(cursor: Cursor, parse: Parse) -> s.Function:
    """That of two matrices is Frobenius's, with or without an F below it."""
    found = s.Function(cursor.token.place, "inner", brackets(cursor, parse).parts)
    if len(found.arguments) == 1:
        cursor.fail(r"write `\langle u, v \rangle`, or `\mathbb{E}[X]` for a mean", found.place)
    start = cursor.position
    below, above = cursor.scripts()
    if above or [token.words or token.text for token in below] != ["F"]:
        cursor.position = start
    return found


def over_ranges(cursor: Cursor, entry: s.Node, parse: Parse) -> s.Node:
    r"""With `_{i, j = 1}^n` or `_{1 \le i, j \le n}` after it, the entry stands for its whole matrix."""
    start, place = cursor.position, entry.place
    below, above = cursor.scripts()
    match texts(below):
        case [_, ",", _, "=", "1"] if above:
            letters, sizes = below[0:3:2], split(above, ",")[0]
        case ["1", "≤", _, ",", _, "≤", _, *_] if not above:
            letters, sizes = below[2:5:2], [below[6:]]
        case _:
            cursor.position = start
            return entry
    if len(sizes) > 2 or not all(letter.is_letter for letter in letters):
        cursor.fail(r"write a matrix by its entry as `(a_{ij})_{i,j=1}^n`", place)
    one = s.Number(place, "1")
    row = s.Big(place, "row", (letters[1].text,), one, parse(sizes[-1]), None, entry)
    return s.Brackets(place, (s.Big(place, "column", (letters[0].text,), one, parse(sizes[0]), None, row),))


def arguments(tokens: list[Token], parse: Parse) -> list[s.Node]:
    """What stands on one side of a bar. Conditions with only commas between them are one condition."""
    runs, separators = split(tokens, ",", ";")
    if all(map(is_condition, runs)) and ";" not in texts(separators):
        return [condition(tokens, parse)]
    return [condition(run, parse) if is_condition(run) else parse(run) for run in runs]


def check_not_a_row(cursor: Cursor) -> None:
    r"""`[a \; b]`, `[1 \quad -1]` and `[u_1 \dots u_n]` are how some books print a row."""
    end = partner(cursor.tokens, cursor.position)
    inside = cursor.tokens[cursor.position + 1 : end]
    before, after = texts(cursor.tokens[: cursor.position][-1:]), texts(cursor.tokens[end + 1 :][:3])
    is_a_vector = before in ([r"\|"], [r"\langle"]) or (after[0] == "^" and {*v.TRANSPOSES} & set(after))
    stands_alone = cursor.at("[", r"\{") and after[0] != "^" and set(before).isdisjoint(v.EXPECTATIONS)
    signs = texts(split(inside, v.DOTS, ",", ";", "+", "-", *v.TIMES)[1])
    if (is_a_vector or stands_alone) and signs == [v.DOTS]:
        raise TwoReadingsError(Form.ROWS, cursor.token.place, r"(u_1, \dots, u_n)", r"\prod_i u_i")
    for line in split(inside, ";")[0]:
        starts = [at for at, token in enumerate(line) if at and token.gap >= 5]
        cells = [line[start:stop] for start, stop in pairwise([0, *starts, len(line)])]
        if starts and all(map(could_be_an_entry, cells)):
            row = rf"\begin{{bmatrix}} {' & '.join(map(latex, cells))} \end{{bmatrix}}"
            raise TwoReadingsError(Form.ROWS, line[starts[0]].place, row, " ".join(texts(line)))


def could_be_an_entry(tokens: list[Token]) -> bool:
    """One term with no call or operator in it."""
    unsigned = tokens[1:] if tokens[0].text == "-" else tokens
    is_one_term = not split(unsigned, "+", "-", ",", ";", r"\mid", *v.VERBS, *v.BARS)[1]
    has_operator = any(token.text in ("(", r"\sum", r"\prod", *v.FUNCTIONS, *v.TIMES) for token in tokens)
    return is_one_term and tokens[-1].ends_operand and not has_operator


def sized(bar: Token) -> tuple[str, str]:
    r"""Its kind and its size. `\left` and `\right` have one size, as `\bigl` and `\bigr` do."""
    found = re.search(r"\\(left|right|[bB]igg?)", bar.shown)
    return bar.text, found[1].replace("right", "left") if found else ""


def could_be_nested(before: list[s.Node], following: Token) -> bool:
    """Whether a third plain bar may close the second. Nobody writes |2| a |b|, or |a| b |-c|."""
    inside = [each.body for each in before if isinstance(each, s.Bars | s.Norm)]
    is_numeric = any(all(not isinstance(part, s.Name) for part in s.walk(each)) for each in inside)
    is_parted = not isinstance(before[-1], s.Bars | s.Norm)
    return bool(inside) and (following.text in ("+", "-") or (is_numeric and is_parted))


def check_sizing(opener: Token, closer: Token) -> None:
    is_paired = (r"\left" in opener.shown) == (r"\right" in closer.shown)
    if not is_paired or r"\right" in opener.shown or OPENING.search(closer.shown):
        raise NotationError(r"`\left` and `\right` must come as a pair", opener.place)


def with_given_bar(tokens: list[Token]) -> list[Token]:
    r"""A bar that has no partner, or `||` between two expressions, sets arguments apart as `\mid` does."""
    if any(r"\middle" in token.shown for token in tokens):
        return [token._replace(text=r"\mid") if r"\middle" in token.shown else token for token in tokens]
    for bar in v.BARS:
        (before, *runs), found = split(tokens, bar)
        is_alone = len(found) == 1 or (len(found) == 2 and not runs[0])
        if is_alone and before and runs[-1]:
            return [*before, found[0]._replace(text=r"\mid"), *runs[-1]]
    return tokens


def grid(cursor: Cursor) -> list[list[list[Token]]]:
    """The cells of an environment, row by row."""
    opener, skipped = cursor.token, cells_start(cursor.tokens, cursor.position) - cursor.position - 1
    inside, closer = cursor.enclosed()
    if closer.text != opener.text.replace("begin", "end"):
        cursor.fail(f"this `{opener.text}` is never closed", opener.place)
    if opener.text == r"\begin{array}" and not skipped:
        cursor.fail(r"an array starts with its columns, as in `\begin{array}{cc}`", opener.place)
    inside = [token for token in inside[skipped:] if token.text != r"\hline"]
    rows = [split(row, "&")[0] for row in split(inside, "\\\\")[0] if row]
    return rows or cursor.fail("this is empty", opener.place)


def matrix(cursor: Cursor, parse: Parse) -> s.Node:
    opener = cursor.token
    rows = [without_dashes(row) for row in grid(cursor) if not is_bars(row)]
    if not rows or not all(rows) or len({len(row) for row in rows if not is_dots(row)}) > 1:
        cursor.fail("the rows of a matrix must all have one length", opener.place)
    check_gaps(rows)
    if any(texts(cell) == [r"\ddots"] for row in rows for cell in row):  # round a diagonal, a gap is 0
        rows = [
            row if is_dots(row) else [cell or [Token("0", "0", opener.place)] for cell in row] for row in rows
        ]
    if any(is_dots([cell]) for row in rows for cell in row if cell):
        lines = tuple(dotted_row(row, opener.place, parse) for row in rows)
        found = s.Listing(opener.place, "column", lines) if len(lines) > 1 else lines[0]
    else:
        found = s.Matrix(opener.place, tuple(parse(cell) for row in rows for cell in row), len(rows[0]))
    return s.Function(opener.place, "det", (found,)) if "vmatrix" in opener.text else found


def without_dashes(cells: list[list[Token]]) -> list[list[Token]]:
    """A dash at each end says that a row goes across the matrix."""
    cells = [
        [each._replace(text="-") if set(each.words) == {"-"} else each for each in cell] for cell in cells
    ]
    first, last = cells[0], cells[-1]
    if len(cells) == 3 and set(texts(first)) == set(texts(last)) == {"-"}:
        return cells[1:2]
    has_dashes = len(cells) == 1 and texts(first[:1]) == texts(first[-1:]) == ["-"]
    return [first[1:-1]] if has_dashes and texts(first[1:2]) != ["-"] else cells


def is_bars(cells: list[list[Token]]) -> bool:
    """A row of bars says that the columns go down the matrix."""
    marks = [texts(cell) for cell in cells if not is_dots([cell])]
    return bool(marks) and all(each in (["|"], [r"\mid"]) for each in marks)


def check_gaps(rows: list[list[list[Token]]]) -> None:
    """A space may have been meant to part two entries. With no `&`, and one in each row, a small one was."""
    least = 5 if all(len(row) == 1 and any(token.gap >= 5 for token in row[0][1:]) for row in rows) else 10
    for before, token in (pair for row in rows for cell in row for pair in pairwise(cell)):
        if before.ends_operand and token.nesting >= 0 and token.gap >= least:
            raise TwoReadingsError(Form.ROWS, token.place, f"... & {token.text}", rf"... \cdot {token.text}")


def is_dots(cells: list[list[Token]]) -> bool:
    return all(token.text in (v.DOTS, r"\vdots", r"\ddots") for cell in cells for token in cell)


def dotted_row(cells: list[list[Token]], place: Place, parse: Parse) -> s.Node:
    if is_dots(cells):
        return s.Dots(place)
    items = tuple(s.Dots(place) if cell and is_dots([cell]) else parse(cell) for cell in cells)
    if any(isinstance(each, s.Dots) for each in items):
        return s.Listing(place, "row", items)
    return s.Matrix(place, items, len(items)) if len(items) > 1 else items[0]


def cases(cursor: Cursor, parse: Parse) -> s.Node:
    place, rows = cursor.token.place, grid(cursor)
    values, conditions = [], []
    for row in rows:
        if len(row) == 1:
            row[:] = value_and_condition(row[0])
        if len(row) != 2 or not all(row):
            cursor.fail(r"write each case as `value & \text{if } condition`", place)
        value, when = (cell[:-1] if cell[-1].text in ",.;" else cell for cell in row)
        values.append(parse(value))
        word = word_of(when[0]) if when else ""
        if word in OTHERWISE and len(when) == 1 and row is rows[-1]:
            continue
        if lists_cases(when := when[word in WHEN :]):
            raise one_of_them(when[0].place)
        conditions.append(condition(when or row[1], parse))
    return s.Cases(place, tuple(values), tuple(conditions))


def word_of(token: Token) -> str:
    return token.words.strip(" .,").lower()


def value_and_condition(row: list[Token]) -> list[list[Token]]:
    """With no `&`, the condition of a case starts at its word, or else after a wide space."""
    depths = accumulate(token.nesting for token in row[:-1])
    outermost = [at for at, depth in enumerate(depths, 1) if not depth]
    starts = [at for at in outermost if word_of(row[at]) in WHEN + OTHERWISE]
    starts = starts or [at for at in outermost if row[at].stands_apart]
    return [row[: starts[0]], row[starts[0] :]] if len(starts) == 1 else [row]
