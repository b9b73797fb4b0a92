"""Settles how far an operator with no brackets reaches, and refuses where readers would differ."""

from dataclasses import replace
from itertools import combinations, compress, pairwise, permutations, product
from typing import NamedTuple

from derivations.notation.meaning.names.known import Known, UndeclaredError, reached_by
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.parser import TRIGONOMETRIC
from derivations.notation.syntax.writer import written

SUMMED_OUT = ("x", "y", "z")  # a sum often runs over one of these while it is in use outside
AN_ANGLE = s.Variable | s.Constant | s.Fraction | s.Entry


class Parted(NamedTuple):
    """A sum or a product without its last factor, and that factor with the sign before it."""

    rest: s.Node
    sign: str
    last: s.Node
    is_attached: bool = False  # to a factor that holds the index, and is not closed by a bracket

    @property
    def stands_apart(self) -> bool:
        r"""One letter straight after the index's factors, as in `\prod_i u_i a`, is read with them."""
        return bool(self.sign) or not self.is_attached or not isinstance(self.last, s.Variable | s.Number)

    def after(self, first: s.Node) -> str:
        return written(s.product([first, self.last], ["", self.sign]))


def parted(syntax: s.Node, indices: tuple[str, ...] = ()) -> Parted | None:
    r"""Takes a last factor that lacks the index out of the operator that ends the syntax, if there is one.

    The value of a sum is the same either way, but not that of `\prod_i u_i a^n` or `1 / \sum_i u_i \cdot a`.
    """
    match syntax:
        case s.Big() | s.Negated():
            found = parted(syntax.body, indices + syntax.indices if isinstance(syntax, s.Big) else indices)
            return found and found._replace(rest=replace(syntax, body=found.rest))
        case s.Factors(_, (*factors, last), (*signs, sign)) if indices:
            *earlier, last_varies = (not free_in(each).isdisjoint(indices) for each in syntax.factors)
            if not last_varies:
                is_attached = earlier[-1] and not isinstance(factors[-1], s.Brackets)
                cut = Parted(s.product(factors, signs), sign, last, is_attached)
                return cut if sign or any(earlier) or isinstance(last, s.Big) else None
            found = parted(last, indices) if isinstance(last, s.Big) else None
            return found and found._replace(rest=replace(syntax, factors=(*factors, found.rest)))
    return None


def check_product(known: Known, big: s.Big) -> None:
    match big.body:
        case s.Power(place, s.Brackets(opener=r"\{") as terms) as power if big.operator != "prod":
            of_the_best = replace(power, base=replace(big, body=terms))
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, place, written(of_the_best), written(big))
    if found := parted(big):
        if found.stands_apart:
            raise TwoReadingsError(Form.LONG_PRODUCT, found.last.place, found.after(found.rest), written(big))
        known.trace.doubt(Form.LONG_PRODUCT, found.last.place, written(big), found.after(found.rest))


def check_product_rule(terms: list[s.Node]) -> None:
    r"""Beside `f \frac{d}{dx} g`, the derivative in `\frac{d}{dx} f g` may be of f alone."""
    factored = [s.side_by_side(s.unsigned(term)) for term in terms]
    for (whole, *others), (*before, last) in permutations(factored, 2):
        if others or not isinstance(whole, s.Derivative) or not isinstance(last, s.Derivative):
            continue
        first, *rest = s.side_by_side(whole.body)
        if whole.is_open and rest and {first, *rest} == {*before, *s.side_by_side(last.body)}:
            short = s.product([replace(whole, body=first), *rest])
            raise TwoReadingsError(Form.LONG_DERIVATIVE, whole.place, written(short), written(whole))


def check_paths(known: Known, terms: list[s.Node]) -> None:
    r"""In `\partial_x z + \partial_y z \partial_x y`, the first term may hold a defined y fixed."""
    for term, other in permutations([each for each in terms if slopes_in(each)], 2):
        if isinstance(term, s.Negated) != isinstance(other, s.Negated) or len(slopes_in(other)) < 2:
            continue
        for direct, outer in product(slopes_in(term), slopes_in(other)):
            by, between = written(s.whole(direct.variables[0])), outer.variables[0]
            if direct.body == outer.body and by in reached_by(known.scope, between):
                rewritings = rf"\frac{{d}}{{d {by}}} ...", f"define ...({by}, {written(between)}) := ..."
                raise TwoReadingsError(Form.TIED_NAME, direct.place, *rewritings)


def slopes_in(term: s.Node) -> list[s.Derivative]:
    term = s.unsigned(term)
    factors = term.factors if isinstance(term, s.Factors) else (term,)
    return [each for each in map(s.bare, factors) if isinstance(each, s.Derivative)]


def doubt_signed_operand(known: Known, terms: list[s.Node]) -> None:
    r"""With no brackets round its first term, `\partial_a - a^2 - a` may have left them off the whole."""
    for term, following in pairwise(terms):
        if isinstance(term, s.Derivative) and term.is_open and isinstance(term.body, s.Negated):
            long = replace(term, body=s.Terms(term.place, (term.body, following)))
            short = s.Terms(term.place, (term, following))
            known.trace.doubt(Form.LONG_DERIVATIVE, term.place, written(short), written(long))


def check_angles(known: Known, factors: list[s.Node], signs: list[str]) -> None:
    r"""In `\cos (n + 1) \theta` and `\sin (a + b) t`, the brackets may only start the angle."""
    for (function, following), sign in zip(pairwise(factors), signs[1:], strict=True):
        if not isinstance(function, s.Function) or function.name not in TRIGONOMETRIC:
            continue
        inside = function.arguments[0]
        names = s.variables_in(inside)
        is_a_sum = isinstance(inside, s.Terms) and is_linear(inside)
        is_whole = all(map(known.is_index, names))
        is_apart = not sign and names.isdisjoint(s.variables_in(following))
        long = written(replace(function, arguments=(s.product([inside, following], ["", sign]),)))
        short = written(s.product([function, following], ["", sign]))
        if is_apart and (is_a_sum or is_whole) and isinstance(following, AN_ANGLE):
            raise TwoReadingsError(Form.OPERAND, following.place, long, short)
        is_halved = is_a_sum and len(names) > 1 and (sign, written(following)) == ("/", "2")
        if is_halved or (is_apart and names and is_whole and not isinstance(following, s.Function)):
            known.trace.doubt(Form.OPERAND, following.place, short, long)


def check_iterated(factors: list[s.Node]) -> None:
    r"""Some books mean one integral inside the other by `\int_0^1 x dx \int_0^x y dy`."""
    for outer, inner in combinations((each for each in factors if isinstance(each, s.Integral)), 2):
        held = free_in(replace(inner, body=s.Dots(inner.place))) | free_in(inner.body) - {inner.variable}
        if outer.variable in held:
            nested = replace(outer, body=s.product([outer.body, inner]))
            raise TwoReadingsError(Form.INTEGRAND, inner.place, written(nested), f"({written(outer)}) ...")


def is_linear(syntax: s.Node) -> bool:
    """Whether no two names are multiplied, as they are in the w x + b of a chain rule."""
    products = (each.factors for each in s.walk(syntax) if isinstance(each, s.Factors))
    return all(sum(not isinstance(factor, s.Number) for factor in factors) < 2 for factors in products)


def check_second_use(known: Known, big: s.Big, index: str) -> None:
    r"""An index may hide a whole number, as in `u_k / \sum_k u_k`, if it is plain where each is meant."""
    rewritings = rf"\sum_{{{index}'}}", rf"let {index}' \in ..."
    after_signs = compress(big.body.factors, big.body.signs) if isinstance(big.body, s.Factors) else ()
    could_be_outer = filter(None, [big.low, big.high, big.members, *after_signs])
    if any(index in free_in(each) for each in could_be_outer):
        raise TwoReadingsError(Form.SECOND_USE, big.place, *rewritings)
    if index not in known.local:
        known.trace.doubt(Form.SECOND_USE, big.place, *rewritings)


def check_reused_index(terms: list[s.Node]) -> None:
    r"""If y has a meaning outside it too, nothing shows whether `\sum_y p(y) - q(y)` takes in q(y)."""
    for at, before in enumerate(terms[:-1]):
        indices = set().union(*map(bound_by, s.walk(before)))
        for index in (index for index in sorted(indices) if extended(before, index, [])):
            if after := next((each for each in terms[at + 1 :] if could_follow(each, index)), None):
                short, long = s.Terms(before.place, (before, after)), extended(before, index, [after])
                raise TwoReadingsError(Form.LONG_SUM, after.place, written(short), written(long or before))


def could_follow(term: s.Node, index: str) -> bool:
    r"""The i of `\log \sum_{j \ne i}` may be an earlier sum's. A plain sum has one value either way."""
    return index in free_in(term) or any(
        index in each.indices[1:] and not (each.operator == "sum" and extended(term, index, []))
        for each in s.walk(term)
        if isinstance(each, s.Big) and each.condition and not each.low
    )


def check_open_mean(terms: list[s.Node]) -> None:
    r"""Likewise `\mathbb{E}_{x \sim q} f(x) - g(x)`, which has no brackets."""
    for at, before in enumerate(map(s.unsigned, terms)):
        match before.factors[-1] if isinstance(before, s.Factors) else before:
            case s.Function(is_bare=True) as mean if drawn := bound_by(mean):
                if after := next((each for each in terms[at + 1 :] if drawn & free_in(each)), None):
                    long = replace(mean, arguments=(s.Terms(mean.place, (*mean.arguments, after)),))
                    short = s.Terms(mean.place, (mean, after))
                    raise TwoReadingsError(Form.LONG_SUM, after.place, written(short), written(long))


def bound_by(syntax: s.Node) -> set[str]:
    if isinstance(syntax, s.Function) and syntax.over and syntax.over.mass:
        return {written(s.whole(each)) for each in syntax.over.variables}
    return set(syntax.indices if isinstance(syntax, s.Big) else ())


def free_in(syntax: s.Node) -> set[str]:
    inside = set().union(*map(free_in, s.parts(syntax)))
    own = {syntax.name} if isinstance(syntax, s.Variable) else set()
    return (inside | own) - bound_by(syntax)


def terms_of(known: Known, terms: list[s.Node]) -> list[s.Node]:
    r"""In `\sum_i u_i - v_i` the second term has no meaning outside the sum, so the sum takes it in."""
    found: list[s.Node] = []
    for at, term in enumerate(terms):
        try:
            found.append(known(term))
        except UndeclaredError as error:
            owners = [before for before in range(at) if extended(terms[before], error.name, [])]
            if not owners:
                raise
            return found[: owners[-1]] + with_long_sum(known, terms[owners[-1] :], error.name)
    return found


def with_long_sum(known: Known, terms: list[s.Node], index: str) -> list[s.Node]:
    """The first term's sum takes the terms up to the next sum over that index, and the last must hold it."""
    stop = next((at for at in range(1, len(terms)) if extended(terms[at], index, [])), len(terms))
    long, last = extended(terms[0], index, terms[1:stop]), terms[stop - 1]
    assert long, "the caller found the sum"
    if not needs(last, index):
        short = s.Terms(last.place, (extended(terms[0], index, terms[1 : stop - 1]) or long, last))
        raise TwoReadingsError(Form.LONG_SUM, last.place, written(short), written(long))
    known.trace.note(Form.LONG_SUM, f"the sum over {index} runs on through the terms that hold {index}")
    return [known(long), *terms_of(known, terms[stop:])]


def needs(term: s.Node, index: str) -> bool:
    """Whether unresolved syntax holds the index, other than under an operator of its own."""
    if isinstance(term, s.Name) and term.letter == index:
        return True
    return index not in bound_by(term) and any(needs(part, index) for part in s.parts(term))


def extended(term: s.Node, index: str, more: list[s.Node]) -> s.Node | None:
    """The term with more in the sum over this index at its end, or None if it ends with no such sum."""
    match term:
        case s.Big(_, "sum" | "max" | "min", indices, body=body) if index in indices:
            if more and isinstance(body, s.Big):  # signs that stand together seem to end together
                inner = replace(body, body=s.Terms(body.place, (body.body, *more)))
                outer = s.Terms(body.place, (body, *more))
                rewritings = (written(replace(term, body=each)) for each in (inner, outer))
                raise TwoReadingsError(Form.LONG_SUM, more[0].place, *rewritings)
            return replace(term, body=s.Brackets(body.place, (s.Terms(body.place, (body, *more)),)))
        case s.Big(_, "sum", body=body) | s.Negated(_, body) | s.Derivative(body=body, is_open=True):
            inside = extended(body, index, more)
            return inside and replace(term, body=inside)
        case s.Factors(_, factors, signs) if signs[-1] != "/":
            inside = extended(factors[-1], index, more)
            return inside and replace(term, factors=(*factors[:-1], inside))
    return None
