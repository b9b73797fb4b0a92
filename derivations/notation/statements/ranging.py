r"""What the script of a `\min` or an `\arg\min` ranges over, also where it names no set."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import product

from derivations.notation import tree as t
from derivations.notation.claims import Domain
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.conventions import Conventions
from derivations.notation.meaning.names.known import UndeclaredError
from derivations.notation.meaning.scope import Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.binders import Binder, binder, new_name
from derivations.notation.statements.sets import Region
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import texts
from derivations.notation.text import vocabulary as v
from derivations.notation.text.tokens import Token, is_bracketed, split

MAX_NEW = 3  # letters whose shapes are sought together
CAPITAL = re.compile(r"(\\[a-z]+\{)*\\?[A-Z]")  # under any accent, and in any font


def ranging(theory: Theory, script: list[Token], body: s.Node, trace: Trace) -> Binder:
    place = script[0].place
    if is_bracketed(script):
        script = script[1:-1]
    runs = split(script, ",")[0]
    if runs[1:] and all(
        len(run) == 1 and run[0].is_letter and run[0].text not in theory.scope for run in runs
    ):
        return over_all_that_fit(theory, texts(script[::2]), body, trace)
    if split(script, *v.VERBS, ",")[1]:
        return binder(theory, script, place)
    return implied(theory, new_name(script, place), body, trace)


def implied(theory: Theory, name: str, body: s.Node, trace: Trace) -> Binder:
    """With no set, an index runs over what it subscripts, and a variable over its declared set."""
    place = body.place
    if name not in theory.scope:
        extreme = theory.known()(s.Big(place, "max", (name,), None, None, None, s.Brackets(place, (body,))))
        with suppress(NotationError):  # it subscripts nothing, so it needs a set
            low, high = theory.context(trace).number(extreme).parts[:2]
            return Binder(theory).over(name, Region(Domain(True, low, high)), place)
        return over_all_that_fit(theory, [name], body, trace)
    trace.note(Form.OPTIMUM, f"{name} runs over the set in which it was declared")
    return Binder(theory).over_its_own_set(name, place)


def over_all_that_fit(theory: Theory, names: list[str], body: s.Node, trace: Trace) -> Binder:
    """A new letter is any real number or any column, if just one shape makes the objective a number."""
    axes = dict.fromkeys(axis for each in theory.declared.variables for axis in each.axes)
    sizes = [axis for axis in axes if axis not in (t.OUTCOMES, arrays.UNIT)]
    errors, fitting = list[NotationError](), list[Binder]()
    for choice in product([(), *zip(sizes)], repeat=len(names)) if len(names) <= MAX_NEW else ():
        try:
            fitting.append(in_shapes(theory, dict(zip(names, choice, strict=True)), body))
        except NotationError as error:
            errors.append(error)
    if not fitting and errors and isinstance(errors[0], UndeclaredError | TwoReadingsError):
        raise errors[0]
    if (
        len(fitting) != 1
        or v.COUNTERS.intersection(names)
        or may_be_a_matrix(theory, fitting[0], sizes, body)
    ):
        example = rf"{names[0]} \in \mathbb{{R}}^d"
        raise NotationError(f"the set of `{', '.join(names)}` is not clear: write `{example}`", body.place)
    for name, point in fitting[0].points.items():
        trace.note(Form.OPTIMUM, f"{name} is {point}, with any real values")
    return fitting[0]


def may_be_a_matrix(theory: Theory, over: Binder, sizes: list[t.Axis], body: s.Node) -> bool:
    """As the capital in `W x - y` may, though a number fits there too."""
    shapes = {name: point.axes for name, point in over.points.items()}
    for name, axes in product(filter(CAPITAL.match, shapes), product(sizes, repeat=2)):
        with suppress(NotationError):
            in_shapes(theory, shapes | {name: axes}, body)
            return True
    return False


def in_shapes(theory: Theory, shapes: dict[str, tuple[t.Axis, ...]], body: s.Node) -> Binder:
    """They must fit as strictly as in a function's body: nothing is broadcast, and a number has no norm."""
    over = Binder(theory)
    for name, axes in shapes.items():
        over = over.over(name, Region(Domain(), axes), body.place)
    passed = {each.name: frozenset[str]() for each in over.variables}
    context = replace(over.theory.context(Trace()), conventions=Conventions(), is_strict=True, passed=passed)
    context.number(over.theory.known(Trace())(body))
    return over
