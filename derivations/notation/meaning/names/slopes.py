"""Resolves a derivative that leaves its variable or its point to be understood."""

from dataclasses import replace

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names.calls.subjects import is_a_square, stem
from derivations.notation.meaning.names.known import Known, reached_by
from derivations.notation.meaning.names.words import as_a_name
from derivations.notation.meaning.scope import Formula
from derivations.notation.readings import Form
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written

USUAL_VARIABLES = ("t", "w", "x", "z", r"\theta")  # under a prime, any other may be a constant or a function


def evaluated(known: Known, syntax: s.Evaluated) -> s.Node:
    """The variable of a point need not be declared."""
    inner = known
    for each in syntax.variables:
        if isinstance(each, s.Name) and not each.below and not each.above and each.letter not in inner:
            inner = inner.binding(each.letter, each.place, is_index=False)
    variables, values = inner.each(syntax.variables), known.each(syntax.values)
    return replace(syntax, body=inner(syntax.body), variables=variables, values=values)


def bare_gradient(known: Known, syntax: s.Gradient) -> s.Node:
    r"""`\nabla J` is by the parameters of a J(w), or by the one real variable that a defined J holds."""
    if syntax.order == 1 and known.readings(own := as_a_name(syntax)):
        return known(own)
    name = next((each.name for each in known.readings(syntax.function)), "")
    function, value = known.function(name), known.value(name)
    names = function.parameters if isinstance(function, Formula) else value.reaches if value else ()
    variables = [each for each in names if (held := known.value(each)) and held.symbol]
    if function and len(names) == len(variables) == function.signature.inside > 1:
        return s.Call(
            syntax.place,
            name,
            known.each(tuple(s.Name(syntax.place, each) for each in names)),
            slopes=syntax.order,
        )
    has_a_square = isinstance(function, Formula) and any(map(is_a_square, function.arguments))
    if len(variables) != 1 or (function and len(names) > 1) or has_a_square:
        raise NotationError(r"write `\nabla_v f`, or `\nabla J(a)` for a function `J`", syntax.place)
    known.trace.note(Form.AT_A_POINT, f"{written(syntax)} is by {variables[0]}")
    body = replace(known, in_derivative=True)(syntax.function)
    by = (s.Variable(syntax.place, variables[0]),) * syntax.order
    return s.Derivative(syntax.place, r"\nabla_", by, body, is_open=False)


def of_a_defined_name(known: Known, name: s.Name) -> s.Node | None:
    """With y defined and no y', that is its derivative."""
    unprimed = replace(name, letter=name.letter.rstrip("'"))
    if unprimed == name or known.readings(name) or not (found := known.readings(unprimed)):
        return None
    value = known.value(found[0].name)
    if not value or not value.definition or value.array.layout:
        return None
    return known(s.with_a_prime(replace(name, letter=name.letter.removesuffix("'")), name.place))


def primed(known: Known, syntax: s.Derivative) -> s.Node:
    """A prime is by the one name that is held, which must be a real number with the letter of a variable."""
    body = known(syntax.body)
    shown = s.variables_in(body)
    held = shown.union(*(value.reaches for name in shown if (value := known.value(name))))
    match [name for name in shown | reached_by(known.scope, body) if is_free(known, name)]:
        case [name] if name in held and is_a_variable(known, name) and (name == "x" or "x" not in shown):
            known.trace.note(Form.AT_A_POINT, f"{written(body)}' is by {name}")
            return replace(syntax, variables=(s.Variable(syntax.place, name),), body=body)
    raise NotationError(r"it is not clear what this prime is by: write `\frac{d}{dx}`, or `^T`", syntax.place)


def side_by_side(known: Known, syntax: s.Derivative) -> s.Node | None:
    r"""`\partial_z L \cdot \partial_w z` is a product of derivatives, as is a chain rule with no dot."""
    factors, signs = [], [""]
    while syntax.is_open and isinstance(body := syntax.body, s.Factors):
        (*operand, following), (*between, sign) = body.factors, body.signs
        first = replace(syntax, body=s.product(operand))
        if any(between) or not isinstance(following, s.Derivative) or not is_of_one_value(known, first):
            break
        is_a_chain = s.side_by_side(following.body)[0] == syntax.variables[0] != following.variables[0]
        if sign not in (r"\cdot", r"\times") and (sign or not is_a_chain):
            break
        factors.append(s.Brackets(first.place, (first,)))
        signs.append(sign)
        if not is_a_chain:
            known.trace.doubt(Form.LONG_DERIVATIVE, first.place, f"({written(first)}) ...", written(syntax))
        syntax = following
    return s.product([*factors, syntax], signs) if factors else None


def is_of_one_value(known: Known, derivative: s.Derivative) -> bool:
    """Whether it is of a name or a call that holds its variable."""
    body, variable = replace(known, in_derivative=True)(derivative.body), known(derivative.variables[0])
    held = s.variables_in(body) | reached_by(known.scope, body)
    return isinstance(s.whole(body), s.Variable | s.Call) and written(s.whole(variable)) in held


def is_free(known: Known, name: str) -> bool:
    value = known.value(name)
    return name in known.local or bool(value and not value.definition)


def is_a_variable(known: Known, name: str) -> bool:
    value = known.value(name)
    return stem(name) in USUAL_VARIABLES and not known.is_index(name) and not (value and value.array.layout)


def at_arguments(known: Known, head: s.Node, brackets: s.Brackets) -> s.Node | None:
    r"""`\frac{df}{dx}(a)` has the bare name of a function above, and a symbol that needs no brackets."""
    if not isinstance(head, s.Derivative) or head.is_open or not known.is_callable(head.body):
        return None
    assert isinstance(head.body, s.Name)
    place, parts = brackets.place, brackets.parts
    if not all(isinstance(s.unsigned(each), s.Name | s.Number) for each in parts):
        return None
    heads = known.heads(known.readings(head.body)[0].name)
    function = heads.popitem()[1] if len(heads) == 1 else None
    choices = [parts]  # what may name the arguments
    if isinstance(function, Formula):
        choices.insert(
            0, tuple(s.Name(place, each) for each in function.parameters[-function.signature.inside :])
        )
    choices.append((letter_of(head.variables[0]),))

    def fits(names: tuple[s.Node, ...]) -> bool:
        is_named = all(each in names or letter_of(each) in names for each in head.variables)
        return is_named and len({*names}) == len(names) == len(parts)

    if not function or not (names := next(filter(fits, choices), None)):
        return None
    derivative = replace(head, body=s.product([head.body, replace(brackets, parts=names)]))
    known.trace.note(Form.AT_A_POINT, f"the derivative is taken at {written(brackets)}")
    moved = [(name, part) for name, part in zip(names, parts, strict=True) if name != part]
    if not moved:
        return known(derivative)
    known.trace.doubt(
        Form.AT_A_POINT, place, f"f'{written(brackets)}", rf"{written(head)} \cdot {written(brackets)}"
    )
    variables, values = zip(*moved, strict=True)
    return known(s.Evaluated(place, derivative, variables, values))


def letter_of(variable: s.Node) -> s.Node:
    return replace(variable, below=()) if isinstance(variable, s.Name) else variable
