"""Definitions of a best point, and of a best value."""

from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.claims import Domain, Variable
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays
from derivations.notation.meaning.scope import Trace, Value
from derivations.notation.statements.declarations.heads import Head, read_head
from derivations.notation.statements.declarations.sharing import check_new
from derivations.notation.statements.declarations.variables import with_variable
from derivations.notation.statements.optima import optimum
from derivations.notation.statements.steps import argument
from derivations.notation.statements.steps.extremes import nested, parted
from derivations.notation.statements.theory import Extreme, Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.cursor import texts
from derivations.notation.syntax.parser import parse
from derivations.notation.syntax.writer import written
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, latex, made


def best_point(theory: Theory, line: Line, name: list[Token], objective: list[Token]) -> Theory:
    r"""`define w := \arg\max_u f` declares a name, and assumes that it is the one best point."""
    head, best = read_head(name, line.place, theory.known(), ()), optimum(theory, objective, Trace())
    if head.inside and all(map(theory.known().value, head.inside)):  # h(x), at the declared x alone
        head = Head("".join(map(written, s.side_by_side(parse(name, line.place)))), head.place, (), (), False)
    if head.parameters or line.halves()[1] or len(best.point) > 1:
        raise NotationError(
            "a best point that is defined is one name: declare any other, and `assume` it", head.place
        )
    if arrays.OUTCOME.name in best.objective.free.union(*(each.free for each in best.over.given)):
        raise NotationError(
            "this best point would be random: declare it with `random`, and `assume` it", head.place
        )
    check_new(head, theory.known(), is_function=False)
    (point,) = best.point
    span = next((each[1:] for each in best.over.ranges.values()), None)
    variable = Variable(head.name, point.layout, point.axes, Domain(True, *span) if span else Domain())
    array = arrays.variable(head.name, point.layout, point.axes, integer=t.is_integer(point.entry))
    theory = with_variable(theory, variable, Value(array, None if span else head.name, span=span))
    assumed = replace(line, keyword="assume", tokens=[*name, made("=", objective[0]), *objective])
    return argument(theory, assumed).assumed_in(theory)


def extreme(theory: Theory, line: Line, name: list[Token], value: list[Token]) -> Theory:
    r"""After `define g(a) := \min_u f(u, a)`, that very head may stand wherever the `\min` may."""
    head = read_head(name, line.place, theory.known(), ())
    check_new(head, theory.known(), is_function=bool(head.inside))
    if theory.can_read(name):
        raise NotationError(f"`{latex(name)}` already has a value: use another name", head.place)
    if undeclared := [each for each in head.parameters if not theory.known().value(each)]:
        raise NotationError(f"an extreme is defined at declared names: declare `{undeclared[0]}`", head.place)
    quantifiers, body = parted(theory, value)
    binders = nested(theory, quantifiers, parse(theory.shortened(body), line.place), Trace())
    binders[-1].theory.number(body, line.place)
    return replace(
        theory, extremes={**theory.extremes, tuple(texts(name)): Extreme(value, frozenset(theory.scope))}
    )
