"""Resolves factors that stand side by side: which of them are calls, and how far each sign reaches."""

from dataclasses import replace

from derivations.notation.errors import NotationError
from derivations.notation.meaning.names import chance, dots, lookup, reach, slopes
from derivations.notation.meaning.names.calls import overloads
from derivations.notation.meaning.names.calls.lookalikes import (
    call_or_product,
    check_not_a_call,
    check_not_a_product,
    is_a_number,
    needs_brackets,
)
from derivations.notation.meaning.names.calls.samples import as_a_phrase
from derivations.notation.meaning.names.known import Applied, Known, around, core
from derivations.notation.meaning.names.words import Signed, with_words
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import plain, written
from derivations.notation.text import vocabulary as v


def product(known: Known, syntax: s.Factors) -> s.Node:
    waiting = with_words(known, with_sigma(known, list(zip(syntax.signs, syntax.factors, strict=True))))
    signs, factors = [], []
    while waiting:
        sign, factor = waiting.pop(0)
        if (
            r"\circ" in (sign, *(each for each, _ in waiting[:1]))
            and known.is_callable(factor)
            and (not sign or not waiting or waiting[0][0])
        ):
            raise NotationError("a composition is out of the checker's reach: write `f(g(x))`", factor.place)
        beside = next((at for at, (each, _) in enumerate(waiting) if each), len(waiting))
        joined = applied(known, factor, [each for _, each in waiting[:beside]]) if beside else None
        del waiting[: joined.length if joined else 0]
        signs.append(sign)
        factors.append(joined.syntax if joined else known(factor))
    factors, signs = with_gaussian_divisor(with_two_pi(known, factors), signs)
    check_slashes(factors, signs)
    reach.check_iterated(factors)
    reach.check_angles(known, factors, signs)
    return s.product(*dots.in_product(known, factors, signs))


def with_sigma(known: Known, factors: list[Signed]) -> list[Signed]:
    r"""Unless it is declared, `\Sigma_j` is a sum."""
    for at, (sign, factor) in enumerate(factors[:-1]):
        match factor:
            case s.Name(place, r"\Sigma", (s.Name(_, index, (), None),), None) if not known.readings(factor):
                signs, terms = zip(*factors[at + 1 :], strict=True)
                total = s.Big(place, "sum", (index,), None, None, None, s.product([*terms], [*signs]))
                return [*factors[:at], (sign, total)]
    return factors


def with_a_script_between(known: Known, head: s.Node, brackets: s.Node) -> Applied | None:
    r"""`g^2(x)` is the square of g(x), and `\phi^T(x)` its transpose."""
    match head, brackets:
        case s.Power(_, base, s.Number()) | s.Transposed(_, base, inverts=False), s.Brackets():
            if (
                known.is_callable(base)
                and not known.value(written(base))
                and (value := call(known, base, brackets))
            ):
                if isinstance(head, s.Power):
                    known.trace.doubt(Form.POWER_OF_FUNCTION, head.place, "g(a)^2", "g(g(a))")
                return Applied(replace(head, base=value))
    return None


def in_square_brackets(known: Known, head: s.Node, after: list[s.Node]) -> Applied | None:
    """A programmer's `u[i]`, `A[i, j]` or `A[i][j]`."""
    readings = known.readings(head) if isinstance(head, s.Name) else []
    if not readings or not known.value(readings[0].name) or is_a_number(known, readings[0].name):
        return None
    indices: tuple[s.Node, ...] = ()
    for length, factor in enumerate(after, 1):
        brackets = core(factor)
        if not isinstance(brackets, s.Brackets) or not is_an_index(known, brackets):
            return Applied(s.Entry(head.place, known(head), indices), length - 1) if indices else None
        indices += known.each(brackets.parts)
        if factor is not brackets or length == len(after):
            return Applied(around(known, factor, s.Entry(head.place, known(head), indices)), length)
    return None


def is_an_index(known: Known, brackets: s.Brackets) -> bool:
    inside = [each for part in brackets.parts for each in s.walk(part)]
    is_plain = all(isinstance(each, s.Name | s.Number | s.Terms | s.Negated) for each in inside)
    names = (each.letter for each in inside if isinstance(each, s.Name))
    return brackets.opener == "[" and brackets.is_tight and is_plain and all(map(known.is_index, names))


def applied(known: Known, head: s.Node, after: list[s.Node]) -> Applied | None:
    """The head applied to what stands after it, or None if the two are only multiplied."""
    head, following, brackets = lookup.with_label(known, head), after[0], core(after[0])
    if isinstance(head, s.Negated):
        inside = applied(known, head.body, after)
        return inside and inside._replace(syntax=s.Negated(head.place, inside.syntax))
    match following:
        case s.Brackets(_, (s.Derivative(place, body=body, is_a_prime=True),)) if applied(
            known, head, [body]
        ):
            return Applied(known(s.with_a_prime(s.product([head, body]), place)))  # f(x)' is (f(x))'
    if isinstance(head, s.Name) and head.letter in v.EXPECTATIONS and not known.readings(head):
        return chance.expectation(known, head, after)
    if (
        head == s.Name(head.place, r"\Delta")
        and is_a_number(known, r"\Delta")
        and isinstance(brackets, s.Name)
    ):
        product_of_both = rf"\Delta \cdot {written(following)}"
        raise TwoReadingsError(Form.CALL, head.place, product_of_both, rf"\Delta_{{{written(brackets)}}}")
    if not isinstance(brackets, s.Brackets):
        return None
    check_not_a_product(known, head, brackets)
    if found := in_square_brackets(known, head, after) or with_a_script_between(known, head, following):
        return found
    centre = chance.probability(known, head, brackets) or call(known, head, brackets)
    centre = centre or chance.indicator(known, head, brackets)
    centre = centre or pointwise(known, head, brackets) or slopes.at_arguments(known, head, brackets)
    if centre and isinstance(head, s.Gradient) and head.order == 1 and isinstance(following, s.Power):
        known.trace.doubt(Form.LONG_DERIVATIVE, head.place, r"(\nabla f(a))^2", r"\nabla_a (f(a)^2)")
    if centre:
        return Applied(around(known, following, centre))
    is_function = (
        len(after) > 1 and isinstance(after[1], s.Brackets) and pointwise(known, following, after[1])
    )
    if not is_function and not needs_brackets(following, brackets):
        check_not_a_call(known, head, brackets)
    return None


def call(known: Known, head: s.Node, brackets: s.Brackets) -> s.Node | None:
    name = head.function if isinstance(head, s.Gradient) else lookup.with_label(known, head)
    if isinstance(head, s.Name) and (whole := as_a_phrase(known, head, brackets)):
        return known(whole)
    if not isinstance(name, s.Name) or not known.readings(name):
        return None
    found, *others = known.readings(name)
    head_of_call = overloads.chosen(known, name, found, brackets)
    if not head_of_call:
        return None
    found, brackets = found._replace(name=head_of_call.key), head_of_call.brackets
    if any(known.function(other.name) and lookup.is_numbered(other.rest) for other in others):
        raise TwoReadingsError(
            Form.LABEL, name.place, f"{name.letter}_{{({plain(name.below[0])})}}", "another name"
        )
    called = lookup.called(known, name, found, brackets, head_of_call.indices)
    if not isinstance(head, s.Gradient):
        return called
    if not isinstance(called, s.Call) or called.slopes:
        raise NotationError(r"write `\nabla_v f`, or `\nabla J(a)` for a function `J`", head.place)
    return replace(called, slopes=head.order)


def pointwise(known: Known, head: s.Node, brackets: s.Brackets) -> s.Node | None:
    """(f + a g)(x) is f(x) + a g(x), if each term ends with the bare name of a function."""

    def at_the_point(term: s.Node) -> s.Node | None:
        if isinstance(term, s.Negated):
            inside = at_the_point(term.body)
            return inside and s.Negated(term.place, inside)
        *multiples, name = s.side_by_side(term)
        value = call(known, name, brackets)
        return value and s.product([*known.each(tuple(multiples)), value])

    inside = s.bare(head)
    if not isinstance(head, s.Brackets) or not isinstance(inside, s.Terms | s.Factors):
        return None
    written_terms = inside.terms if isinstance(inside, s.Terms) else (inside,)
    terms = tuple(filter(None, map(at_the_point, written_terms)))
    if len(terms) < len(written_terms):
        return None
    if any(known.has_two_roles(written(s.side_by_side(s.unsigned(term))[-1])) for term in written_terms):
        raise call_or_product(head, brackets)
    return s.Brackets(head.place, (s.Terms(head.place, terms),))


def with_two_pi(known: Known, factors: list[s.Node]) -> list[s.Node]:
    """Whatever is declared, 2π looks like the constant."""
    match factors:
        case [s.Number(_, "2") as two, s.Variable(place, r"\pi"), *rest]:
            value = known.value(r"\pi")
            if not (value and value.array.layout and known.in_root_or_log):
                raise TwoReadingsError(Form.CONSTANT, place, r"\pi \cdot 2", r"let p \in ...")
            known.trace.note(Form.CONSTANT, r"in 2 \pi it is the constant")
            return [two, s.Constant(place, "pi"), *rest]
    return factors


def with_gaussian_divisor(factors: list[s.Node], signs: list[str]) -> tuple[list[s.Node], list[str]]:
    r"""A term that ends as `(x - \mu)^2 / 2 \sigma^2` does is divided by all of what follows its slash."""
    match factors[-3:], signs[-2:]:
        case [s.Power(_, base, exponent), s.Number(place, "2") as two, s.Power(_, scale) as power], ["/", ""]:
            is_a_distance = isinstance(base, s.Brackets | s.Norm) or written(scale) == r"\sigma"
            if exponent == two and is_a_distance and isinstance(scale, s.Variable):
                return [*factors[:-2], s.Brackets(place, (s.product([two, power]),))], signs[:-1]
    return factors, signs


def check_slashes(factors: list[s.Node], signs: list[str]) -> None:
    for at in (at for at, sign in enumerate(signs) if sign == "/"):
        top, divisor = s.product(factors[:at], signs[:at]), factors[at]
        runs_on = signs[at + 1 : at + 2] in ([""], [r"\odot"], [r"\circ"])
        cut = reach.Parted(divisor, signs[at + 1], factors[at + 1]) if runs_on else reach.parted(divisor)
        if isinstance(divisor, s.Factors) and not cut:  # as two long products with a sign between them are
            cut = reach.Parted(divisor.factors[0], divisor.signs[-1], divisor.factors[-1])
        if not cut:
            continue
        whole = s.product([divisor, cut.last], ["", cut.sign]) if runs_on else divisor
        long, short = (s.Fraction(top.place, top, each) for each in (whole, cut.rest))
        raise TwoReadingsError(Form.SLASH, cut.last.place, written(long), cut.after(short))
