"""How a verdict shows a counterexample: its values in LaTeX, and the sentence that reports it.

A function is shown as a formula. Random variables are shown as a table, with one probability for each row of
their values, and a Gaussian as a formula in standard ones.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from derivations.checker.refuter.chance import SPACE, Cell, Outcome, Space
from derivations.checker.refuter.evaluate import Point
from derivations.checker.refuter.hunt import Failure
from derivations.checker.refuter.points.functions import ARGUMENT, weighted_terms
from derivations.checker.refuter.values import numbers as n
from derivations.checker.verdicts.messages import short
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared, Function, Independent, Proposition, Variable
from derivations.notation.printer import FACTOR, Printer, show_entry, show_number

MAX_ROWS = 12  # of one table. Past that, independent variables get a table each
NOISE = -60  # an enclosure of 0 that is narrower than 2 to this power prints as 0
NORMAL = r"\mathcal{N}"
Rows = Iterator[tuple[str, str]]


def value(number: n.Value, digits: int = 6) -> str:
    """A small fraction as it is, and anything else as a decimal."""
    if isinstance(number, n.Interval) and number.formula:
        return Printer({}, number.formula.free).text(number.formula)
    if n.may_be_zero(number) and number.is_below(NOISE):
        return "0"
    return show_number(number) if is_small(number) else decimal(number, digits)


def is_small(number: n.Value) -> bool:
    return isinstance(number, n.EXACT) and number.denominator <= 10**4 and abs(number.numerator) < 10**15


def decimal(number: n.Value, digits: int) -> str:
    mantissa, _, exponent = (
        n.mp().to_str(n.mp().mpi_mid(n.wide(number).ends, n.PRECISION), digits).partition("e")
    )
    return rf"{mantissa} \cdot 10^{{{int(exponent)}}}" if exponent else mantissa


def sides(failure: Failure) -> tuple[str, str] | None:
    """The two values, with digits enough to tell them apart."""
    if not failure.sides:
        return None
    left, right = failure.sides
    is_plain = (is_small(left) and is_small(right)) or n.may_be_zero(left - right)
    choices = () if is_plain else (4, 8, 25, 110)
    digits = next((each for each in choices if decimal(left, each) != decimal(right, each)), 4)
    return value(left, digits), value(right, digits)


def counterexample(
    failure: Failure, declared: Declared, claim: Claim, hypotheses: Iterable[Proposition]
) -> dict[str, str]:
    """The values of the names that the claim mentions, and of those that hypotheses tie to them."""
    names, point = relevant(declared, claim, hypotheses), failure.sample.point
    variables = [each for each in declared.variables if each.name in names]
    letters = author_letters(declared)
    found: dict[str, str] = {}
    for variable in variables:
        if variable.kind == "constant" and not counts_outcomes(variable):
            found.update(entries(variable, letters[variable.name], point))
    for function in declared.functions:
        found.update(formulas(function, point) if function.name in names else ())
    random = {each.name: each.layout for each in variables if each.kind != "constant"}
    if not claim.free.isdisjoint(random):  # a mean under a density leaves no variable, and no table fits one
        table = Table(point, random)
        outcomes = [failure.indices[each.name] for each in claim.ranges if each[1:] == t.OUTCOMES]
        outcomes += [point[each.name, ()] for each in variables if each.domain.high == t.OUTCOMES[1]]
        found.update([*table.gaussians(), *table.rows(), *(table.at(outcomes[0]) if outcomes else ())])
    indices = {name.partition("#")[0]: str(index) for name, index in own_indices(failure, claim).items()}
    return {name: shown for name, shown in (found | indices).items() if name}


def relevant(declared: Declared, claim: Claim, hypotheses: Iterable[Proposition]) -> set[str]:
    names = set(claim.free)
    groups = [each.free for each in hypotheses if not isinstance(each, Independent)]
    sizes = {each.name for each in declared.variables if each.domain.integer}
    for _ in groups:
        names.update(*(group for group in groups if (group & names) - sizes))
    for variable in reversed(declared.variables):
        names |= variable.needs if variable.name in names else set()
    return names


def author_letters(declared: Declared) -> dict[str, str]:
    """A variable that a `for` binds has the author's letter, primed if that is taken."""
    letters = {name: name for name in declared.layouts if "#" not in name}
    for name in declared.layouts:
        letter = name.partition("#")[0]
        while name not in letters and letter and letter in letters.values():
            letter += "'"
        letters.setdefault(name, letter)
    return letters


def counts_outcomes(variable: Variable) -> bool:
    return t.OUTCOMES[1] in (variable.entry(), variable.domain.high)


def own_indices(failure: Failure, claim: Claim) -> dict[str, int]:
    """The claim's indices, less the outcome."""
    return {each.name: failure.indices[each.name] for each in claim.ranges if each[1:] != t.OUTCOMES}


def entries(variable: Variable, letter: str, point: Point) -> Rows:
    for (name, indices), number in point.items():
        if name == variable.name:
            written = [*map(str, indices)] or [*"ijklmn"[: len(variable.axes)]]  # if all are equal
            yield show_entry(letter, written, variable.layout), value(number)


def formulas(function: Function, point: Point) -> Rows:
    is_scalar, index = function.inputs == (t.ONE, t.ONE), t.Symbol("j", (), True)
    letter = "v" if function.name == "u" else "u"
    argument = t.Lambda((index.name,), t.Symbol(letter, () if is_scalar else (index,)))
    printer = Printer({letter: "" if is_scalar else "r"}, frozenset(letter))
    for output, terms in weighted_terms(function.name, point).items():
        parts = [(c, t.substitute(term, {ARGUMENT: argument})) for c, term in terms if not n.is_zero(c)]
        texts = [
            printer.text(term * c)
            if is_small(c)
            else multiple(c, "" if term == t.ONE else printer.text(term, FACTOR))
            for c, term in parts
        ]
        yield f"{function.name}({letter})" + (f"_{{{output}}}" if function.outputs else ""), added(texts)


def multiple(number: n.Value, text: str) -> str:
    written = value(number)
    return f"{written[:-1]}{text}" if text and written in ("1", "-1") else f"{written} {text}".strip()


def added(texts: Iterable[str]) -> str:
    return " + ".join(texts).replace("+ -", "- ") or "0"


class Table:
    """The distribution of some random variables, whose `layouts` are given."""

    def __init__(self, point: Point, layouts: Mapping[str, str]) -> None:
        self.space: Space = point[SPACE]
        self.read, self.layouts = point.__getitem__, layouts
        self.finite = [entry for entry in self.space.dice if entry[0] in layouts]
        self.normal = [entry for entry in self.space.normals if entry[0] in layouts]

    def name(self, entry: Cell) -> str:
        return show_entry(entry[0], ["", *map(str, entry[1])], self.layouts[entry[0]])

    def gaussians(self) -> Rows:
        for entry in self.normal:
            normals = [f"{NORMAL}_{{{which + 1}}}" for which in self.space.normals[entry]]
            numbers = [self.read(self.space.column(entry, at)) for at in range(1 + len(normals))]
            terms = zip(numbers, ["", *normals], strict=True)
            yield self.name(entry), added(multiple(c, text) for c, text in terms if not n.is_zero(c))

    def dice(self, group: Iterable[Cell]) -> list[int]:
        return sorted({die for entry in group for die in self.space.dice[entry]})

    def groups(self) -> Iterable[Sequence[Cell]]:
        """Independent groups. Only in a small space does an entry depend on several dice."""
        if self.space.size(self.dice(self.finite)) <= MAX_ROWS:
            return [self.finite] if self.finite else []
        by_die = defaultdict(list)
        for entry in self.finite:
            by_die[self.space.dice[entry][0]].append(entry)
        return by_die.values()

    def rows(self) -> Rows:
        for group in self.groups():
            chances: dict[str, n.Value] = defaultdict(int)
            for outcome in self.space.outcomes(dice := self.dice(group)):
                row = (
                    f"{self.name(each)} = {value(self.space.value(each, outcome, self.read))}"
                    for each in group
                )
                chances[", ".join(row)] += self.space.chance(outcome, dice, self.read)
            yield from ((rf"\Pr({row})", value(chance)) for row, chance in chances.items())

    def at(self, outcome: int | Outcome) -> Rows:
        """The values at the outcome where the claim fails."""
        for entry in (*self.finite, *(self.normal if isinstance(outcome, Outcome) else ())):
            yield rf"{self.name(entry)}(\omega)", value(self.space.value(entry, outcome, self.read))


def refutation(failure: Failure, claim: Claim, values: Mapping[str, str]) -> str:
    where = short(", ".join(f"{name} = {number}" for name, number in values.items()))
    entry = ", ".join(
        str(index) for name, index in own_indices(failure, claim).items() if name.startswith("#")
    )
    place = (f" at {where}" if where else "") + (f", in entry {entry}" if entry else "")
    if any(NORMAL in each for each in values.values()):
        place += f", where the {NORMAL}_k are independent standard Gaussians"
    if not (both := sides(failure)):
        return f"this is undefined{place}: {failure.undefined}. Add an `assume` line that rules that out"
    if failure.is_estimate:
        estimate = f"by a numerical estimate, the left side is {both[0]} and the right side is {both[1]}"
        return f"this seems to fail{place}: {estimate}"
    if isinstance(claim.left, t.LeastEigenvalue) and claim.right == t.ZERO:
        return f"this fails{place}: the matrix has the eigenvalue {both[0]}"
    return f"this fails{place}: the left side is {both[0]} and the right side is {both[1]}"
