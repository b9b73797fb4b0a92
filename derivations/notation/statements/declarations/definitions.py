"""A `define` line, which names a value, a family or a formula."""

from collections.abc import Collection
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.claims import Function
from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.calls.functionals import arity
from derivations.notation.meaning.names.calls.subjects import indices_in, letter_of, stem, subject_of
from derivations.notation.meaning.names.indices.integrals import check_definite
from derivations.notation.meaning.names.known import INDEX_LETTERS, Known, UndeclaredError
from derivations.notation.meaning.scope import Arbitrary, Definition, Formula, Trace, Value
from derivations.notation.readings import TwoReadingsError
from derivations.notation.statements.binders import indexed, new_name
from derivations.notation.statements.declarations.best_points import best_point, extreme
from derivations.notation.statements.declarations.heads import Head, read_head
from derivations.notation.statements.declarations.sharing import check_new, is_reserved, name_for
from derivations.notation.statements.declarations.variables import family
from derivations.notation.statements.optima import is_extreme, is_optimum, unabbreviated
from derivations.notation.statements.theory import Theory
from derivations.notation.statements.ties import tied_to
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import range_or_expression
from derivations.notation.syntax.cursor import texts
from derivations.notation.syntax.names import full_name
from derivations.notation.syntax.parser import parse
from derivations.notation.text.lines import Line
from derivations.notation.text.phrases import looks_like_a_name, token_for
from derivations.notation.text.tokens import Token, split


def defined(theory: Theory, line: Line) -> Theory:
    body, tail = line.halves()
    runs, marks = split(body, ":=")
    if len(runs) != 2:
        raise NotationError("write a definition as `define f(x) := ...`", line.place)
    if unabbreviated(theory, runs[0]) is not runs[0]:
        raise NotationError("this is already defined: use another name", line.place)
    if is_optimum(runs[1]):
        return best_point(theory, line, *runs)
    if is_extreme(theory, runs[1]) and not tail:
        return extreme(theory, line, *runs)
    if not tail and is_a_phrase(theory, runs[0]):
        try:
            return under_a_phrase(theory, line, runs[0])
        except UndeclaredError as error:
            if error.name not in texts(
                runs[0]
            ):  # else it was meant for a parameter, and the head is at fault
                raise
    parsed = range_or_expression([*theory.shortened(runs[1])], lambda tokens: parse(tokens, marks[0].place))
    over, trace = indexed(theory, tail, line.place), Trace()
    head = read_head(runs[0], line.place, theory.known(), over.ranges, parsed)
    if not head.parameters:
        head = head._replace(below=(*over.ranges,), unprinted=(*over.ranges,))
    is_function = bool(head.inside or (head.parameters and not over.ranges))
    arities = {name: count for name in head.inside if (count := arity(theory.known(), name, parsed))}
    syntax = resolved(parsed, head, theory.known(trace), over.ranges, arities)
    check_definite(syntax, head.parameters)
    names = trace.names.keys() - arities.keys()
    indirect = frozenset().union(*(theory.scope[name].reaches for name in names))
    reaches = indirect.union(names)
    is_event = isinstance(s.bare(syntax), s.Condition)
    if is_function:
        check_new(head, theory.known(), is_function)
        check_subjects(theory, head, names)
        pinned = frozenset(
            each for each in head.parameters if each in reaches or tied_to(theory, each) & reaches
        )
        pinned |= left_behind(theory, head, reaches)
        parts = head.signature, head.parameters, head.entries, limits(theory, head, tail)
        formula = Formula(*parts, syntax, theory.scope, reaches, pinned, trace, arities, head.arguments)
        return theory.introducing(head.name, formula)
    definition = Definition(
        s.Indicator(syntax.place, syntax) if is_event else syntax,
        over.theory.scope,
        *family(head, over.ranges),
    )
    array = theory.context(trace).defined(definition)
    value = Value(array, None, definition, reaches, trace, is_event=is_event, indices=head.indices)
    return theory.introducing(name_for(head, value.member_axes, theory.known(), names), value)


def is_a_phrase(theory: Theory, tokens: list[Token]) -> bool:
    """Whether it looks like a name, and can be read neither as a head nor as a formula."""
    if not looks_like_a_name(tokens):
        return False
    try:
        if not is_reserved(read_head(tokens, tokens[0].place, theory.known(), ()).name):
            return False
    except TwoReadingsError:
        return False
    except NotationError:
        pass
    return not theory.can_read(tokens)


def under_a_phrase(theory: Theory, line: Line, phrase: list[Token]) -> Theory:
    name = token_for(phrase)
    after = defined(theory, replace(line, tokens=[name, *line.tokens[len(phrase) :]]))
    letters = frozenset(token.text for token in phrase if token.is_letter)
    after = after.naming(name.text, replace(after.context().value(name.text), letters=letters))
    return replace(after, phrases=(*after.phrases, tuple(phrase)))


def check_subjects(theory: Theory, head: Head, names: Collection[str]) -> None:
    """The parameter of `p(y = c)` is c, so a y in its body would stay still."""
    subjects = map(full_name, filter(None, map(subject_of, head.arguments)))
    for name in (each for each in subjects if each in names and each not in head.parameters):
        value = theory.known().value(name)
        if value and not value.array.layout and not value.array.is_random:
            raise NotationError(
                f"`{name}` is not a parameter here: write the head with `{name}` alone", head.place
            )


def is_a_whole_family(known: Known, parameter: str, body: s.Node) -> bool:
    """As y is in `p(y) := \\prod_i f(y^{(i)})`. It hides nothing, so a call must repeat it."""
    family = known.value(parameter)
    members = (
        each for each in s.walk(body) if isinstance(each, s.Name) and isinstance(each.above, s.Brackets)
    )
    return bool(family and family.indices.above) and any(
        each.letter == parameter and isinstance(s.bare(each.above), s.Name) for each in members if each.above
    )


def left_behind(theory: Theory, head: Head, reaches: frozenset[str]) -> set[str]:
    """The families that the body holds, beside the members of them that are its parameters."""
    letters = {letter_of(each) for each in head.arguments if indices_in(each, head.carried)}
    families = (name for name in theory.scope if stem(name) in letters)
    return {name for name in families if name in reaches or tied_to(theory, name) & reaches}


def resolved(
    body: s.Node, head: Head, known: Known, ranges: Collection[str], arities: dict[str, int]
) -> s.Node:
    """The body, in which the head's parameters and indices hide their namesakes."""
    values = (name for name in (*head.parameters, *head.entries) if name not in arities)
    values = (name for name in values if not is_a_whole_family(known, name, body))
    local = {name: name in INDEX_LETTERS or name in ranges for name in values}
    scope = {key: each for key, each in known.scope.items() if key.partition("#")[0] not in arities}
    for name, count in arities.items():
        scope[name] = Arbitrary(Function(name, (t.ONE, t.ONE)), (None,) * count)
    members = frozenset(
        name for name, each in zip(head.inside, head.arguments, strict=True) if indices_in(each, ranges)
    )
    try:
        return replace(known, scope=scope, local=local, members=members)(body)
    except UndeclaredError as error:
        if error.name != head.name:
            raise
        message = f"`{head.name}` is defined by itself, and recursion is not allowed"
        raise NotationError(message, head.place) from None


def limits(theory: Theory, head: Head, tokens: list[Token]) -> dict[str, tuple[s.Node, s.Node]]:
    """The ranges that a `for` gives to the indices of a function, such as J_i(w)."""
    found: dict[str, tuple[s.Node, s.Node]] = {}
    waiting = []
    for run in split(tokens, ",")[0] if tokens else []:
        name, *rest = split(run, r"\in")[0]
        waiting.append(new_name(name, head.place))
        if rest:
            ends = split(rest[0], "..")[0]
            if len(ends) != 2:
                raise NotationError(r"write the ranges as `for i \in 1..n, j \in 1..d`", run[0].place)
            low, high = (theory.resolved(end, head.place) for end in ends)
            found, waiting = found | dict.fromkeys(waiting, (low, high)), []
    if stray := found.keys() - {*head.parameters, *head.entries}:
        raise NotationError(f"`{min(stray)}` is not an index of `{head.name}`", head.place)
    if unranged := set(head.entries) - found.keys():
        raise NotationError(rf"add `for {min(unranged)} \in 1..n`", head.place)
    return found
