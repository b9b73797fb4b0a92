"""Goes through the statements of a block, after those of its page's set-up."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.verdicts.agreement import agrees
from derivations.checker.verdicts.matrix_text import show_with_matrices
from derivations.checker.verdicts.messages import short
from derivations.checker.verdicts.report import BlockReport, StepReport, worst
from derivations.checker.verdicts.session import Session
from derivations.notation.claims import Claim, Independent, Law, Link, Proposition
from derivations.notation.errors import LimitError, NotationError, Place
from derivations.notation.statements.declarations import stated
from derivations.notation.statements.instance import Result, instantiate
from derivations.notation.statements.steps import Argument, Step, argument
from derivations.notation.statements.theory import Theory
from derivations.notation.text.fences import Fence
from derivations.notation.text.lines import KEYWORDS, Line, read_lines, targets

NO_POINT = r"no point meets the condition of this step: to list cases, write `\text{ or }`"
OUR_FAULT = "INTERNAL ERROR, please report it: this is the checker's fault, and not the block's"


class State(NamedTuple):
    """What is known at a line. `lemmas` were shown or brought in, and rest on the facts in `rests_on`."""

    theory: Theory = Theory()
    lemmas: tuple[Claim | Law, ...] = ()
    uses: tuple[str, ...] = ()
    rests_on: frozenset[str] = frozenset()


class Checked(NamedTuple):
    """A block's report, what it offers to `use`, and the state that a set-up block leaves to its page."""

    report: BlockReport
    result: Result
    state: State


class Above(NamedTuple):
    """The `show` or `assume` that a `sympy` line would be about, and the theory before it."""

    line: Line
    argument: Argument
    theory: Theory


class BlockChecker:
    def __init__(self, block: Fence, state: State, find: Callable[[Line], Checked], sympy: bool) -> None:
        self.block, self.state, self.find, self.sympy = block, state, find, sympy
        self.steps: list[StepReport] = []
        self.shown: list[Claim | Law] = []
        self.above: Above | None = None
        self.current: Session | None = None
        self.place = Place(block.line, 1)  # of the statement being checked
        self.is_cited, self.sympy_left = False, 0

    def run(self) -> Checked:
        left_to_page, fault = self.state, None
        try:
            lines = read_lines(self.block)
            self.is_cited = check_form(lines, self.place)
            for line in lines:
                self.place = line.place
                self.statement(line)
            left_to_page = self.state
            self.check_hypotheses()
        except NotationError as error:
            fault = error if error.line >= self.block.line else NotationError(error.message, self.place)
        except LimitError as error:
            fault = NotationError(str(error), self.place)
        except RecursionError:
            fault = NotationError("this passes the limit on nesting", self.place)
        except Exception as error:  # whatever went wrong here, the other blocks can still be checked
            fault = NotationError(f"{OUR_FAULT} ({type(error).__name__}: {error})", self.place)
        theory = self.state.theory
        result = Result(theory.declared, [link.claim for link in theory.hypotheses], self.shown)
        return Checked(self.report(fault), result, left_to_page)

    def check_hypotheses(self) -> None:
        """Those below the last claim count too, since the result is shown with them."""
        doubt = self.session().doubts()
        if doubt and self.steps and worst(self.steps).verdict in ("proved", "cited"):
            self.steps.append(StepReport(*self.place, "show", "unknown", doubt))

    def report(self, fault: NotationError | None) -> BlockReport:
        report = BlockReport(
            self.block.file,
            self.block.line,
            next(iter(targets(self.block, "name")), None),
            worst(self.steps).verdict if self.steps else "proved",
            steps=self.steps,
            uses=list(self.state.uses),
            rests_on=sorted(self.state.rests_on),
            sympy_left=self.sympy_left,
        )
        if fault:
            return replace(report, verdict="invalid", message=fault.message, place=fault.place)
        if report.holds:
            return report
        step = worst(self.steps)
        return replace(report, message=step.message, place=(step.line, step.column))

    def session(self) -> Session:
        theory, lemmas = self.state[:2]
        self.current = self.current or Session(theory.declared, theory.hypotheses, lemmas)
        return self.current

    def statement(self, line: Line) -> None:
        theory = self.state.theory
        is_argument = line.keyword in ("assume", "show", "refute")
        if self.above and self.above.argument.updated and line.keyword != "sympy":
            name = self.above.argument.updated[0]
            raise NotationError(f"an update ends its block, since `{name}` now has two values", line.place)
        above, self.above = self.above, Above(line, argument(theory, line), theory) if is_argument else None
        match line.keyword, self.above:
            case "show", Above(argument=said):
                self.show(said.steps)
            case "refute", Above(argument=said):
                self.record(self.slip(said.steps[0]), said.steps[0])
            case "assume", Above(argument=said):
                self.state, self.current = self.state._replace(theory=said.assumed_in(theory)), None
            case "use" | "cite", _:
                self.use(line)
            case "sympy", _:
                self.above = above
                self.compare(line)
            case "define", _:
                self.state = self.state._replace(theory=stated(theory, line))
                self.current = self.current if self.state.theory.declared == theory.declared else None
            case "let" | "random" | "independent", _:
                self.state, self.current = self.state._replace(theory=stated(theory, line)), None

    def show(self, steps: Sequence[Step]) -> None:
        if self.is_cited and self.state.theory.densities:  # whoever cites it would not owe that law
            raise NotationError("a cited fact gives no variable a density: write its integrals", self.place)
        session = self.session()
        judge = session.trust if self.is_cited else session.check
        # The links that were proved. They are dear as lemmas, so they come last.
        above: list[Claim | Law] = []
        for step in steps:
            if step.if_empty and session.check(Link(step.if_empty, step.place)).verdict == "proved":
                raise NotationError(NO_POINT, step.place)
            report = judged(step, judge)
            if report.verdict == "unknown" and above:
                bounds = shortcuts(above[-1], step)
                above += [each for each in bounds if judge(Link(each, step.place)).verdict == "proved"]
                self.learn(above)
                above, report = [], judged(step, judge)
            above += step.claims if report.verdict == "proved" else ()
            self.record(report, step)
        claims = [claim for step in steps for claim in step.claims]
        self.shown += claims
        self.learn([claim for claim in claims if claim in session.earned and claim not in session.lemmas])

    def record(self, report: StepReport, step: Step) -> None:
        for refusal, is_about_a_gap, other in step.caveats if report.counterexample is not None else ():
            is_false_anyway = other and self.session().check(Link(other, step.place)).verdict == "refuted"
            if not (is_about_a_gap and report.sides) and not is_false_anyway:
                raise NotationError(f"{refusal}. As it was read, {report.message}", refusal.place)
        self.steps.append(with_reading(report, step))

    def slip(self, step: Step) -> StepReport:
        """A step that makes several claims is false if any is, and no slip only if all are true."""
        reports = [self.session().slip(Link(claim, step.place)) for claim in step.claims]
        return min(reports, key=lambda report: ("proved", "unknown", "refuted").index(report.verdict))

    def learn(self, claims: Sequence[Claim | Law], rests_on: Sequence[str] = ()) -> None:
        session = self.session()
        session.learn(claims)
        cited = self.state.rests_on.union(rests_on, session.cites)
        self.state = self.state._replace(lemmas=(*self.state.lemmas, *claims), rests_on=cited)

    def use(self, line: Line) -> None:
        report, result, _ = self.find(line)
        if not report.holds:
            where = f"{report.file}, line {report.line}"
            message = f"`{line.target}` is {report.verdict} ({where}): mend that first"
            self.steps.append(StepReport(*line.place, "use", "unknown", message))
            return
        if (report.verdict == "cited") != (line.keyword == "cite"):
            kind, keyword = ("a cited fact", "cite") if report.verdict == "cited" else ("proved", "use")
            raise NotationError(f"`{line.target}` is {kind}: write `{keyword} {line.target}`", line.place)
        if not result.claims:
            raise NotationError(f"`{line.target}` shows nothing that could be used", line.place)
        owed, gained, caveats = instantiate(result, line, self.state.theory)
        for claim in owed:
            step = self.session().check(Link(claim, line.place), "use")
            if step.verdict == "refuted" and caveats:
                raise NotationError(f"{caveats[0].refusal}. As it was read, {step.message}", line.place)
            if step.verdict != "proved":
                needs = f"`{line.target}` needs {described(claim, self.state.theory)}"
                self.steps.append(replace(step, message=f"{needs}, and {step.message}"))
                return
        self.state = self.state._replace(uses=tuple(dict.fromkeys((*self.state.uses, line.target))))
        self.learn(gained, [*report.rests_on, line.target] if line.keyword == "cite" else report.rests_on)

    def compare(self, line: Line) -> None:
        if not self.above or self.above.line.keyword == "refute":
            raise NotationError("a `sympy` line must stand right under a `show` or an `assume`", line.place)
        if self.sympy:
            above, said, theory = self.above
            self.steps.append(agrees(line, said, above.keyword == "assume", theory.hypotheses))
        else:
            self.sympy_left += 1


def shortcuts(before: Claim | Law, step: Step) -> list[Claim]:
    """In A = B ≥ C, the bound may be easier to see of A."""
    match before, step.claims:
        case Claim(first, "=", middle, ()), [Claim(left, "<" | "≤" | ">" | "≥" as relation, last, ())]:
            return [Claim(first, relation, last)] if left == middle else []
    return []


def judged(step: Step, judge: Callable[[Link], StepReport]) -> StepReport:
    """An implication that holds, but has a side with no value somewhere, is neither proved nor false."""
    reports = []
    for claim in step.claims:
        reports.append(judge(Link(claim, step.place)))
        if reports[-1].verdict == "refuted":
            return reports[-1]
    for claim, why in step.conditions:
        report = judge(Link(claim, step.place))
        if report.verdict == "refuted":
            return StepReport(*step.place, "show", "unknown", f"{why}, and {report.message}")
        reports.append(report)
    return worst(reports)


def with_reading(report: StepReport, step: Step) -> StepReport:
    """A refutation says how the step was read, wherever it could have been read in another way."""
    reading, message = step.reading, report.message
    if report.verdict == "refuted" and not reading.is_plain:
        message += f". It was read as {'; '.join([short(reading.formula), *reading.remarks])}"
    return replace(report, message=message, reading=str(reading))


def described(proposition: Proposition, theory: Theory) -> str:
    if isinstance(proposition, Independent):
        return f"{proposition.listed} to be independent"
    claim = proposition.claim if isinstance(proposition, Law) else proposition
    return show_with_matrices(claim, theory.declared)


def check_form(lines: list[Line], fence: Place) -> bool:
    """Whether the block is a cited fact. Raises NotationError if its lines do not make a block."""
    found = {keyword: [line for line in lines if line.keyword == keyword] for keyword in KEYWORDS}
    for keyword in ("name", "source"):
        if len(found[keyword]) > 1:
            raise NotationError(f"a block has at most one `{keyword}`", found[keyword][1].place)
    if not lines:
        raise NotationError("this block is empty", fence)
    if found["source"] and not (found["name"] and found["show"]):
        raise NotationError("a cited fact needs a `name` and a `show`", found["source"][0].place)
    last_claim = max((line.place for line in found["show"] + found["refute"]), default=None)
    hypotheses = found["assume"] + found["independent"] if found["refute"] else []
    late = [line for line in hypotheses if last_claim and line.place > last_claim]
    if late:  # the counterexample need not meet it, though the page shows the two together
        raise NotationError(
            "this hypothesis comes after the slip that it would be about: move it up", late[0].place
        )
    return bool(found["source"])
