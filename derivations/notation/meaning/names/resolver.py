"""Resolves the names of an expression, node by node."""

from dataclasses import replace
from typing import TypeGuard

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names import chance, dots, indices, lookup, products, reach, slopes
from derivations.notation.meaning.names.calls.overloads import is_joint
from derivations.notation.meaning.names.chance import events, operands
from derivations.notation.meaning.names.dots import corners
from derivations.notation.meaning.names.indices import integrals
from derivations.notation.meaning.names.known import Known
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.parser import TRIGONOMETRIC
from derivations.notation.syntax.writer import plain, written

ONE_SYMBOL = s.Variable | s.Constant | s.Entry | s.Call | s.Brackets | s.Bars | s.Norm | s.Root | s.Transposed
LISTED: dict[str, s.Operator] = {"diag": "column", "max": "max", "min": "min"}  # what their dots make


def resolve(known: Known, syntax: s.Node) -> s.Node:
    syntax = lookup.with_label(known, syntax)
    if found := events.event(known, syntax):
        return found
    match syntax:
        case s.Name():
            return slopes.of_a_defined_name(known, syntax) or lookup.named(known, syntax)
        case s.Factors():
            return products.product(known, syntax)
        case s.Terms():
            terms = dots.in_sum(known, reach.terms_of(known, dots.as_terms(syntax.terms)))
            reach.check_product_rule(terms)
            reach.check_paths(known, terms)
            reach.check_reused_index(terms)
            reach.check_open_mean(terms)
            operands.check_no_variance(terms)
            reach.doubt_signed_operand(known, terms)
            return s.Terms(syntax.place, tuple(terms)) if len(terms) > 1 else terms[0]
        case s.Big():
            return indices.big(known, syntax)
        case s.Function():
            return function(replace(known, in_root_or_log=syntax.name == "log"), syntax)
        case s.Root():
            return s.rebuilt(syntax, replace(known, in_root_or_log=True))
        case s.Power() if found := integrals.in_square_brackets(known, syntax):
            return found
        case s.Power(_, base, exponent):
            inside = replace(known, in_root_or_log=True) if isinstance(base, s.Brackets) else known
            return lookup.raised(s.Power(syntax.place, inside(base), known(exponent)))
        case s.Integral():
            return integrals.integral(known, syntax)
        case s.Derivative(variables=()):
            return slopes.primed(known, syntax)
        case s.Derivative() if links := slopes.side_by_side(known, syntax):
            return known(links)
        case s.Derivative():
            body = replace(known, in_derivative=True)(syntax.body)
            return replace(syntax, variables=known.each(syntax.variables), body=body)
        case s.Brackets(place, (condition,), "[") if lookup.is_condition(condition):
            return s.Indicator(place, known(condition))
        case s.Brackets(place, parts, "(" | "[", ()) if is_a_long_column(syntax):
            return corners.listing(known, s.Listing(place, "column", parts))
        case s.Brackets(_, parts, "(" | "[", ()):
            return replace(syntax, parts=dots.in_blocks(known, parts, "row"))
        case s.Listing():
            return corners.listing(known, syntax)
        case s.Entry() if matrix := corners.by_its_entry(known, syntax):
            return matrix
        case s.Drawn():
            return chance.labelled(known, syntax)
        case s.Group():
            return grouped(known, syntax)
        case s.Gradient():
            return slopes.bare_gradient(known, syntax)
        case s.Evaluated(start=start) if start:
            return integrals.rise(known, syntax, start)
        case s.Evaluated():
            return slopes.evaluated(known, syntax)
    return over_parts(known, syntax)


def is_a_long_column(syntax: s.Brackets) -> bool:
    r"""As `[u_1; \dots; u_n]` is."""
    return 0 < len(syntax.breaks) == len(syntax.parts) - 1 and s.Dots(syntax.place) in syntax.parts


def over_parts(known: Known, syntax: s.AnyNode) -> s.AnyNode:
    found = s.rebuilt(syntax, known)
    if any(isinstance(part, s.Dots) for part in s.parts(found)) and not isinstance(found, s.Negated):
        raise NotationError(r"dots stand only in a sum or a product, as in `u_1 + \cdots + u_d`", found.place)
    return found


def grouped(known: Known, syntax: s.Group) -> s.Node:
    """Braces print as nothing, so a script on them may only stand on what needs no brackets."""
    inside = known(syntax.body)
    if not isinstance(inside, ONE_SYMBOL):
        raise TwoReadingsError(Form.BRACES, syntax.place, f"({written(inside)})", written(inside))
    return inside


def function(known: Known, syntax: s.Function) -> s.Node:
    """With no brackets a function takes one factor, or several that nobody would part."""
    if syntax.name in LISTED and any(isinstance(each, s.Dots) for each in syntax.arguments):
        arguments = dots.in_list(known, syntax.arguments, LISTED[syntax.name])
        is_extreme = syntax.name != "diag"
        return s.Brackets(syntax.place, arguments) if is_extreme else replace(syntax, arguments=arguments)
    found = over_parts(known, syntax)
    operand = s.unsigned(found.arguments[0])
    if found.is_bare and found.name != "tr" and (cut := reach.parted(operand)) and cut.stands_apart:
        short = replace(found, arguments=(cut.rest, *found.arguments[1:]))
        raise TwoReadingsError(Form.OPERAND, cut.last.place, cut.after(short), written(found))
    if found.is_bare and found.name == "log" and could_raise_a_log(operand):
        of_the_base = replace(found, arguments=(operand.base, *found.arguments[1:]))
        raised = replace(operand, base=s.Brackets(found.place, (of_the_base,)))
        known.trace.doubt(Form.POWER_OF_FUNCTION, found.place, written(found), written(raised))
    if not found.is_bare or not isinstance(operand, s.Factors):
        return found
    first, second, *_ = operand.factors
    short = replace(found, arguments=(first, *found.arguments[1:]))
    parted = s.product([short, *operand.factors[1:]], list(operand.signs))
    if found.name == "log" and is_a_weighted_sum(operand):
        known.trace.note(Form.OPERAND, f"log is of {plain(first)} alone")
        known.trace.doubt(Form.OPERAND, second.place, written(parted), written(found))
        return s.Brackets(found.place, (parted,))
    if any(operand.signs) or not belong_together(known, found.name, operand.factors):
        raise TwoReadingsError(Form.OPERAND, second.place, written(found), written(parted))
    is_whole_alone = isinstance(first, s.Call | s.Fraction) or is_exponential(first)
    if found.name == "log" and is_whole_alone and not has_a_root(first):
        known.trace.doubt(Form.OPERAND, second.place, written(found), written(parted))
    known.trace.note(Form.OPERAND, f"{found.name} is of all of {plain(operand)}")
    return found


def could_raise_a_log(operand: s.Node) -> TypeGuard[s.Power]:
    r"""As the power rule does in `n \log(1 + x)^{n - 1}`. The 2π of a density is plain."""
    match operand:
        case s.Power(_, s.Brackets() as base, exponent) if s.Constant(base.place, "pi") not in s.walk(base):
            return any(isinstance(each, s.Negated) for each in s.walk(exponent))
    return False


def belong_together(known: Known, function: str, factors: tuple[s.Node, ...]) -> bool:
    r"""As those of `\sin 2 a`, `\log 2 \pi a`, the log of a density and any trace do."""
    first, *others = factors
    pi = s.Constant(first.place, "pi")
    unknowns = [each for each in others if not isinstance(each, s.Constant)]
    is_constant = isinstance(first, s.Number) or first == pi
    is_multiple = is_constant and len(unknowns) < 2 and all(map(is_symbol, unknowns))
    if function == "log":
        is_likelihood = is_density(factors) or is_joint(known, factors) or all(map(is_exponential, factors))
        return is_likelihood or is_a_mean(factors) or (is_multiple and others[0] == pi)
    return function == "tr" or (function in TRIGONOMETRIC and is_multiple)


def is_density(factors: tuple[s.Node, ...]) -> bool:
    """An exponential, after a fraction that looks like its normaliser."""
    match factors:
        case (s.Fraction(_, top, bottom) as scale, last) if is_exponential(last):
            is_reciprocal = top == s.Number(top.place, "1") and not isinstance(bottom, s.Number)
            return is_reciprocal or has_a_root(scale)
    return False


def is_exponential(syntax: s.Node) -> bool:
    """As each factor of a likelihood p^k (1 - p)^{n - k} is."""
    match syntax:
        case s.Function(_, "exp") | s.Power(_, s.Constant(_, "e")):
            return True
    return isinstance(syntax, s.Power) and bool(s.variables_in(syntax.exponent))


def is_a_weighted_sum(operand: s.Factors) -> bool:
    r"""As in the `\log \lambda \sum_i x_i` of a Poisson likelihood."""
    match operand:
        case s.Factors(_, (s.Variable() | s.Entry(), s.Big(_, "sum", body=s.Entry())), ("", "")):
            return True
    return False


def is_a_mean(factors: tuple[s.Node, ...]) -> bool:
    r"""As `\frac{1}{n} \sum_{i=1}^n u_i` is."""
    match factors:
        case (s.Fraction(_, s.Number(_, "1"), count), s.Big(_, "sum", high=high)):
            return s.bare(count) == high
    return False


def has_a_root(syntax: s.Node) -> bool:
    return any(isinstance(each, s.Root) for each in s.walk(syntax))


def is_symbol(syntax: s.Node) -> bool:
    return isinstance(syntax.base if isinstance(syntax, s.Power) else syntax, s.Variable | s.Entry)
