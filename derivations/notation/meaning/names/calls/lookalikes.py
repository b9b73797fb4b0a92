"""Refuses a product that looks like a call, as `r(0)` does."""

from derivations.notation.meaning.names.known import Known, core, mentions
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import tight, written
from derivations.notation.text import vocabulary as v

USUAL_FUNCTIONS = ("f", "g", r"\sigma", r"\Gamma", r"\Phi", r"\phi", r"\varphi", r"\psi", r"\ell")


def is_a_number(known: Known, name: str) -> bool:
    value = known.value(name)
    return bool(value and not value.array.layout)


def needs_brackets(factor: s.Node, brackets: s.Brackets) -> bool:
    """Whether they are there to carry a script, as in (x^{(i)})^T."""
    inside = s.bare(brackets)
    has_script = isinstance(inside, s.Name) and bool(inside.below or inside.above or "^" in inside.letter)
    return isinstance(factor, s.Transposed | s.Entry) or (
        factor is not brackets and has_script and not brackets.is_tight
    )


def check_not_a_product(known: Known, head: s.Node, brackets: s.Brackets) -> None:
    """Where a letter names a value and a function of one argument, only `L(w)` is plainly the call."""
    name = core(head)
    readings = known.readings(name) if isinstance(name, s.Name) else []
    if not readings or readings[0].primes or not known.has_two_roles(readings[0].name):
        return
    is_one_symbol = isinstance(s.bare(brackets), s.Name | s.Number) and brackets.is_tight
    if len(brackets.parts) == 1 and not (
        is_one_symbol and head is name and not any(s.parts(readings[0].rest))
    ):
        raise call_or_product(head, brackets)


def call_or_product(head: s.Node, brackets: s.Brackets) -> TwoReadingsError:
    product = rf"{written(head)} \cdot {written(brackets)}"
    return TwoReadingsError(Form.CALL, brackets.place, product, "another name")


def check_not_a_call(known: Known, head: s.Node, brackets: s.Brackets) -> None:
    """Refuses a product that a reader would take for a value at a point."""
    if not isinstance(s.bare(head), s.Derivative) and not isinstance(head, s.Name):
        return
    factor, inside = known(head), known(brackets)
    is_derivative = isinstance(s.bare(factor), s.Derivative)
    is_symbol = isinstance(s.bare(inside), s.Number | s.Variable | s.Entry | s.Constant)
    is_symbol = is_symbol or (len(brackets.parts) > 1 and (brackets.is_tight or is_derivative))
    if is_derivative:
        has_bare_function = not any(isinstance(each, s.Brackets) for each in s.walk(s.bare(head))) and any(
            isinstance(each, s.Call) for each in s.walk(factor)
        )
        is_primed_name = isinstance(head, s.Name) and brackets.is_tight
        if is_symbol or has_bare_function or is_primed_name or not s.variables_in(inside):
            rewritings = f"f'{written(inside)}", rf"{tight(factor)} \cdot {tight(inside)}"
            raise TwoReadingsError(Form.AT_A_POINT, brackets.place, *rewritings)
        known.trace.note(Form.AT_A_POINT, f"{tight(inside)} multiplies the derivative")
        return
    is_mean = isinstance(head, s.Name) and head.letter in v.EXPECTATIONS and brackets.opener == "["
    name = written(factor)
    looks_called = name in USUAL_FUNCTIONS and is_a_number(known, name) and brackets.is_tight
    is_array = bool(known.value(name)) and not is_a_number(known, name)
    looks_indexed = is_array and brackets.is_tight and all(map(known.is_index, s.variables_in(inside)))
    is_unclear = is_mean or is_symbol or looks_indexed or (looks_called and not mentions(inside, name))
    if is_unclear or moves_with(known, factor, inside):
        meant = v.EXPECTATION + written(inside) if is_mean else f"define {written(factor)}(u) := ..."
        raise TwoReadingsError(Form.CALL, brackets.place, rf"{written(factor)} \cdot {tight(inside)}", meant)
    value, names = known.value(name), s.variables_in(inside)
    if brackets.is_tight and value and names and names <= value.reaches:  # as in r(a + h)
        rewritings = rf"{name} \cdot {tight(inside)}", f"define {name}(u) := ..."
        known.trace.doubt(Form.CALL, brackets.place, *rewritings)
    if brackets.is_tight:
        known.trace.note(Form.CALL, f"{written(factor)}{written(inside)} is a product")


def moves_with(known: Known, factor: s.Node, brackets: s.Node) -> bool:
    """Whether a defined name is followed by what could be a new value for a variable that it holds."""
    value = known.value(factor.name) if isinstance(factor, s.Variable) else None
    if not value or not value.definition or value.array.layout == "rc" or mentions(brackets, written(factor)):
        return False
    held = {name for name in value.reaches if (each := known.value(name)) and each.symbol}
    inside, names = s.bare(brackets), s.variables_in(brackets)
    if not held or not names or (names == held and len(held) == 1):
        return bool(held)
    if not (isinstance(brackets, s.Brackets) and brackets.is_tight):
        return False
    if not isinstance(inside, s.Terms):
        return not isinstance(inside, s.Negated) or len(held) == 1  # a product would need no brackets
    has_a_number = any(not s.variables_in(term) for term in inside.terms)  # as in 1 - y
    return len(held) == 1 and (bool(names & held) or not has_a_number)
