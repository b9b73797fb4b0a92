"""The `sympy` line: what a SymPy module derived must be proved to be what the block prints."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pkgutil import resolve_name

from derivations.checker.refuter.hunt import Refuter
from derivations.checker.verdicts.report import StepReport, worst
from derivations.checker.verdicts.session import Session
from derivations.notation.claims import Claim, Declared, Independent, Law, Link, Proposition
from derivations.notation.errors import NotationError
from derivations.notation.from_sympy.symbols import MismatchError
from derivations.notation.from_sympy.translator import Translator
from derivations.notation.meaning.arrays import Array, ShapeError
from derivations.notation.statements.densities import unfolded
from derivations.notation.statements.relations import at_every_outcome, for_all, related
from derivations.notation.statements.steps import Argument
from derivations.notation.text.lines import Line
from derivations.notation.tree import is_integer

Check = Callable[[Iterable[Proposition], Iterable[Link]], list[StepReport]]  # goals, under some hypotheses


def agrees(line: Line, said: Argument, assumed: bool, hypotheses: Sequence[Link]) -> StepReport:
    """`said` is the statement above the line, and `hypotheses` are those above that."""
    if not said.last or said.over.variables or said.over.given:
        raise NotationError(
            "a `sympy` line goes under a chain of expressions, with only indices in its `for`", line.place
        )
    theory, last = said.over.theory, said.last
    thing, translator = imported(line), Translator(theory, tuple(said.over.ranges.values()))
    try:
        derived = claims_of(thing, translator, last, assumed)
    except (MismatchError, ShapeError) as error:
        raise NotationError(f"{line.target} does not fit this block: {error}", line.place) from None

    def check(goals: Iterable[Proposition], given: Iterable[Link]) -> list[StepReport]:
        session = Session(theory.declared, list(given))
        return [session.check(Link(goal, line.place), "sympy") for goal in goals]

    if assumed:
        links = [Link(unfolded(theory.densities, claim), line.place) for claim in derived]
        reports = equivalence(check, said.links, links, hypotheses)
    else:
        reports = check(derived, without_equations(theory.declared, hypotheses))
    owed = (
        at_every_outcome(claim._replace(ranges=tuple(dict.fromkeys(claim.ranges))))
        for claim in translator.owed
    )
    conditions = check(dict.fromkeys(owed), [*hypotheses, *(said.links if assumed else [])])
    report = worst(reports + conditions)
    if report.verdict == "proved":
        return report
    if report in reports:
        fault = (
            "must match the line above" if assumed else "(right side) must equal the line above (left side)"
        )
    else:
        fault = "takes the sign of a symbol, or the order of a sum's limits, for granted"
    return replace(report, message=f"{line.target} {fault}: {report.message}")


def claims_of(thing: object, translator: Translator, last: Array, assumed: bool) -> list[Claim | Law]:
    """What the object says under an `assume`, or else that it equals the last expression of the line."""
    if getattr(thing, "is_Matrix", False) and not assumed:
        claims = related(last, "=", translator.matrix(thing))
    else:
        axes = last.ranges()
        translator.along(thing, axes)
        printed = last.entry(*(each.index for each in axes))
        claims = translator.claims(thing) if assumed else [Claim(printed, "=", translator.expr(thing))]
    return [at_every_outcome(for_all(claim, translator.ranges)) for claim in claims]


def without_equations(declared: Declared, hypotheses: Sequence[Link]) -> list[Link]:
    """With them, a Lagrangian would pass for its dual. So it would under 0 ≤ y ≤ 0, with no room."""
    kept = [link for link in hypotheses if sign_of(link) in (">", "≠") or isinstance(link.claim, Independent)]
    weak = [link for link in hypotheses if sign_of(link) == "≥"]
    strict = [Link(strictly(link.claim), link.place) for link in weak]
    has_room = weak and Refuter(declared, [link.claim for link in kept + strict]).witnesses()
    return [link for link in hypotheses if link in kept or (has_room and link in weak)]


def strictly(claim: Proposition) -> Proposition:
    """Whole numbers have no room between them in any case."""
    is_real = isinstance(claim, Claim) and not is_integer(claim.gap)
    return Claim(claim.gap, ">", ranges=claim.ranges) if isinstance(claim, Claim) and is_real else claim


def sign_of(link: Link) -> str | None:
    claim = link.claim.claim if isinstance(link.claim, Law) and link.claim.claim.sign in ">≠" else link.claim
    return claim.sign if isinstance(claim, Claim) else None


def imported(line: Line) -> object:
    try:
        return resolve_name(line.target)
    except (Exception, SystemExit) as error:  # the author's module may raise anything
        cause = f"{type(error).__name__}: {error}"
        raise NotationError(f"cannot import {line.target}: {cause}", line.place) from None


def equivalence(
    check: Check, printed: list[Link], derived: list[Link], hypotheses: Sequence[Link]
) -> list[StepReport]:
    """Each must follow from the other. Strict hypotheses may help, since they let one divide."""
    strict = [link for link in hypotheses if sign_of(link) in (">", "≠")]
    ours, theirs = ([link.claim for link in links] for links in (printed, derived))
    if strict and worst(check(ours, strict)).verdict == "proved":
        strict = []  # they imply the line, so under them any of their consequences would pass for it
    return check(theirs, strict + printed) + check(ours, strict + derived)
