"""Resolves an integral: what its variable may hide, and over which set it runs if it has no limits."""

from collections.abc import Collection
from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.names.known import INDEX_LETTERS, Known, UndeclaredError, hiding
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s


def integral(known: Known, syntax: s.Integral) -> s.Integral:
    name, place = known.point(syntax.variable), syntax.place
    syntax = replace(syntax, variable=name, over=name if syntax.over == syntax.variable else syntax.over)
    declared = known.scope.get(name) or known.scope.get(name.rstrip("'"))
    letter = name.rpartition("_")[0]
    is_an_entry = name not in known and any(stem(each) == stem(letter) for each in known.scope if letter)
    if is_an_entry or (name in known.scope and not is_real(declared)):
        raise hiding(name, place)
    if syntax.over == "" and known.in_derivative and name in known:
        raise antiderivative(syntax)
    if syntax.over and syntax.over != name and syntax.over in known:
        raise NotationError("an integral over this set is out of the checker's reach", place)
    drawn = {key: member for key, member in known.drawn.items() if key != name}
    body = replace(known, local={**known.local, name: False}, drawn=drawn)(syntax.body)
    names = s.names_in(body) - {*known.local}
    if any(name in known.scope[each].reaches for each in names if each in known.scope):
        raise hiding(name, place)  # a definition that holds the outer one would stay still
    low, high, size = (part and known(part) for part in (syntax.low, syntax.high, syntax.size))
    found = replace(syntax, body=body, low=low, high=high, size=size)
    return found if syntax.over is None or not isinstance(declared, Value) else over_all_of(declared, found)


def is_real(declared: object) -> bool:
    return isinstance(declared, Value) and not declared.definition and not t.is_integer(declared.array.entry)


def over_all_of(declared: Value, syntax: s.Integral) -> s.Integral:
    """A parameter may hide the declared name by the time that this is lowered, so its set is kept here."""
    ends = {relation in "<≤": end for relation, end in declared.bounds}
    layout = declared.array.layout
    is_plain = is_real(declared) and not declared.indices.total and layout in ("", "r")
    if not is_plain or (layout and ends) or any(end.free for end in ends.values()):
        raise NotationError(f"the set of `{syntax.variable}` is not clear: write the limits", syntax.place)
    return replace(syntax, declared=(ends.get(False), ends.get(True), declared.array.axes))


def in_square_brackets(known: Known, syntax: s.Power) -> s.Node | None:
    """`[F]_a^b` is a difference if F holds a letter with no value, and else the power of an entry."""
    match syntax.base:
        case s.Entry(_, s.Brackets(place, (body,), "["), (start,)):
            is_an_index = isinstance(start, s.Name) and start.letter in INDEX_LETTERS
            if not is_an_index and loose_letter(known, body):
                return rise(known, s.Evaluated(place, body, (), (syntax.exponent,)), start)
    return None


def rise(known: Known, syntax: s.Evaluated, start: s.Node) -> s.Node:
    """The value at the upper limit, less that at the lower."""
    place = syntax.place
    letters = {name} if (name := loose_letter(known, syntax.body)) else s.variables_in(known(syntax.body))
    if not syntax.variables and len(letters) != 1:
        raise NotationError("name the variable, as in `|_{x = a}^{b}`", place)
    upper = replace(syntax, variables=syntax.variables or (s.Name(place, min(letters)),), start=None)
    inside = replace(known, in_derivative=True)
    terms = inside(upper), s.Negated(place, inside(replace(upper, values=(start,))))
    return s.Brackets(place, (s.Terms(place, terms),))


def loose_letter(known: Known, body: s.Node) -> str:
    try:
        known(body)
    except UndeclaredError as error:
        return error.name
    return ""


def check_definite(body: s.Node, parameters: Collection[str]) -> None:
    r"""`define F(x) := \int f(x) dx` means an antiderivative. One that divides is a normaliser."""
    match body:
        case s.Integral(over="") if body.variable in parameters:
            raise antiderivative(body)
        case s.Fraction(_, top, _):
            check_definite(top, parameters)
        case s.Factors(_, factors, signs):
            for factor in (each for each, sign in zip(factors, signs, strict=True) if sign != "/"):
                check_definite(factor, parameters)
        case _:
            for part in s.parts(body):
                check_definite(part, parameters)


def antiderivative(syntax: s.Integral) -> TwoReadingsError:
    whole = rf"\int_{{{syntax.variable}}} ... \,d{syntax.variable}"
    return TwoReadingsError(Form.NO_LIMITS, syntax.place, whole, rf"\int_a^{{{syntax.variable}}} ... \,du")
