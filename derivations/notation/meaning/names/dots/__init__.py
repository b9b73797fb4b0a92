r"""Reads `u_1 + \cdots + u_d` as a sum, `u_1 \cdots u_d` as a product, and `u_1, \dots, u_d` as an array.

The two ends must be one pattern, at two values of one index. A neighbour that fits the pattern too must be
at the next value, or the author may have meant every second one.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning.names.dots.patterns import (
    Pattern,
    distance,
    first_power,
    index_in,
    is_next,
    of_ends,
    plus,
    put_in,
    shared,
)
from derivations.notation.meaning.names.known import Known, mentions
from derivations.notation.meaning.scope import Caveat
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


class OffPatternError(NotationError):
    def __init__(self, place: Place) -> None:
        super().__init__("a list with dots must follow one pattern, from the index 1", place)


def as_terms(terms: tuple[s.Node, ...]) -> list[s.Node]:
    r"""With the sign that `a - b \cdots - z` and `a + \cdots z` leave out."""
    found: list[s.Node] = []
    for at, term in enumerate(terms):
        first, *middle, last = (
            factors if len(factors := s.side_by_side(s.unsigned(term))) > 1 else (term, term)
        )
        if first is not last and isinstance(last, s.Dots) and terms[at + 1 :]:
            found += [signed_as(term, s.product([first, *middle])), signed_as(terms[at + 1], last)]
        elif first is not last and isinstance(first, s.Dots) and at:
            found += [signed_as(term, first), signed_as(term, s.product([*middle, last]))]
        else:
            found.append(term)
    return found


def signed_as(model: s.Node, term: s.Node) -> s.Node:
    return s.Negated(term.place, term) if isinstance(model, s.Negated) else term


def in_sum(known: Known, terms: list[s.Node]) -> list[s.Node]:
    for at, term in enumerate(terms):
        if isinstance(s.unsigned(term), s.Dots):
            terms = with_last_in_pattern(known, [with_commas(known, each) for each in terms], at)
            start, big, stop = filled(known, terms, at, "sum")
            if isinstance(term, s.Negated) != isinstance(big.body, s.Negated):
                raise NotationError("dots stand for terms that all have one sign", term.place)
            check_end(big, terms[stop:])
            return in_sum(known, [*terms[:start], big, *terms[stop:]])
    return terms


def check_end(big: s.Big, rest: list[s.Node]) -> None:
    r"""In `1 + 2 + \cdots + n + 1`, the last term may be n + 1."""
    if rest and big.high and isinstance(big.body, s.Variable):
        end = written(s.Terms(big.place, (big.high, rest[0])))
        raise TwoReadingsError(Form.DOTS, big.place, rf"\cdots ({end})", f"({written(big)}) + ...")


def in_product(known: Known, factors: list[s.Node], signs: list[str]) -> tuple[list[s.Node], list[str]]:
    for at, factor in enumerate(factors):
        if isinstance(factor, s.Dots):
            longer = with_last_in_pattern(known, factors, at)
            factors, signs = longer, signs[: at + 1] + [""] * (len(longer) - len(factors)) + signs[at + 1 :]
            start, big, stop = filled(known, factors, at, "prod")
            if {"/", r"\odot", r"\circ"} & set(signs[start:stop]):
                raise NotationError("dots stand for factors that are all multiplied", factor.place)
            factors = [*factors[:start], s.Brackets(big.place, (big,)), *factors[stop:]]
            return in_product(known, factors, signs[: start + 1] + signs[stop:])
    return factors, signs


def in_list(known: Known, parts: tuple[s.Node, ...], operator: s.Operator) -> tuple[s.Node, ...]:
    r"""The parts, resolved. If they are `u_1, \dots, u_d`, they become one."""
    places = [at for at, part in enumerate(parts) if isinstance(part, s.Dots)]
    if not places:
        return known.each(parts)
    items = [with_commas(known, known(part)) for part in parts]
    start, big, stop = filled(known, items, places[0], operator)
    is_from_one = big.low == s.Number(big.place, "1") and in_a_subscript(big.body, *big.indices)
    if (start, stop) == (1, len(items)) and is_from_one and isinstance(items[0], s.Number | s.Variable):
        return (with_entry_zero(known, items[0], big),)
    firsts = ("0", "1") if isinstance(big.body, s.Entry | s.Call) or operator in ("max", "min") else ("1",)
    if (start, stop) != (0, len(items)) or not isinstance(big.low, s.Number) or big.low.digits not in firsts:
        raise OffPatternError(big.place)
    return (big,)


def in_blocks(known: Known, parts: tuple[s.Node, ...], operator: s.Operator) -> tuple[s.Node, ...]:
    r"""As `in_list`, but other parts may stand beside a run, as in `u_1, \dots, u_d, 1`."""
    match [part for part in parts if not isinstance(part, s.Dots)]:
        case [one, *others] if (
            {*others} == {one} and len(others) + 1 < len(parts) and is_a_number(known, one)
        ):
            ones = s.Constant(one.place, "ones")  # one number, repeated to whatever size fits
            return (s.product([known(one), ones if operator == "column" else s.Transposed(one.place, ones)]),)
    with suppress(OffPatternError):
        return in_list(known, parts, operator)
    items = [with_commas(known, known(part)) for part in parts]
    while places := [at for at, part in enumerate(items) if isinstance(part, s.Dots)]:
        start, big, stop = filled(known, items, places[0], operator)
        if big.low != s.Number(big.place, "1"):
            raise OffPatternError(big.place)
        items[start:stop] = [big]
    return tuple(items)


def is_a_number(known: Known, entry: s.Node) -> bool:
    """Whether it plainly is one, and no block."""
    resolved = [*s.walk(known(entry))]
    values = [known.value(each.name) for each in resolved if isinstance(each, s.Variable)]
    is_plain = all(
        isinstance(each, s.Number | s.Variable | s.Power | s.Fraction | s.Negated) for each in resolved
    )
    return is_plain and all(each and not each.array.layout for each in values)


def with_last_in_pattern(known: Known, items: list[s.Node], at: int) -> list[s.Node]:
    r"""`u_1 + u_2 + \cdots + 2 u_n` follows its pattern as far as n - 1. That term is put in."""
    index = new_index(known, items)
    if not 1 < at < len(items) - 1 or of_ends(items[at - 1], items[at + 1], index):
        return items
    pattern = shared(items[at - 2], items[at - 1], index)
    end = pattern and is_next(pattern.first, pattern.last) and index_in(items[at + 1], pattern.term, index)
    if not pattern or not isinstance(end, s.Variable):
        return items
    before = put_in(pattern.term, {index: plus(end, -1)})
    known.trace.doubt(Form.DOTS, items[at].place, rf"\cdots {written(before)} ...", r"\sum_{i=1}^{n} ...")
    return [*items[: at + 1], before, *items[at + 1 :]]


def new_index(known: Known, items: Sequence[s.Node]) -> str:
    letters = (letter + "'" * primes for primes in range(9) for letter in "ijklm")
    return next(name for name in letters if name not in known and not any(mentions(i, name) for i in items))


def with_entry_zero(known: Known, first: s.Node, big: s.Big) -> s.Big:
    r"""`1, u_1, \dots, u_d` counts from 0, as the weights that go with it do."""
    place, zero = big.place, s.Number(big.place, "0")
    known.trace.note(Form.DOTS, f"{written(first)} is entry 0")
    is_first = s.Relation(place, (s.Variable(place, big.indices[0]), zero), ("=",))
    return replace(big, low=zero, body=s.Cases(place, (first, big.body), (is_first,)))


def with_commas(known: Known, syntax: s.Node) -> s.Node:
    """With a matrix's `A_{11}` as `A_{1,1}`, so that it differs from `A_{1n}` in one index."""
    match syntax:
        case s.Entry(_, s.Variable(_, name), (run,), ()) if value := known.value(name):
            return replace(syntax, below=s.run_of(run)) if value.array.layout == "rc" else syntax
    return s.rebuilt(syntax, lambda part: with_commas(known, part))


def filled(known: Known, items: list[s.Node], at: int, operator: s.Operator) -> tuple[int, s.Big, int]:
    """What the dots at this position stand for, between the positions of the items that it takes in."""
    place = items[at].place
    index = new_index(known, items)
    term, first, last = between_ends(items, at, index)
    start, stop = at - 1, at + 2
    check_powers(known, items, at, index, unclear(operator, place))

    def earlier() -> Pattern | None:
        return shared(items[start - 1], items[at + 1], index, has_first_powers=is_past_one(first))

    while start and (before := earlier()) and before.term == term:
        if not is_next(before.first, first):
            raise unclear(operator, place)
        start, first = start - 1, before.first
    while items[stop:] and (after := shared(items[start], items[stop], index)) and after.term == term:
        if not is_next(last, after.last):
            raise unclear(operator, place)
        stop, last = stop + 1, after.last
    off_pattern = index_in(items[start - 1], term, index) if start else None  # as 2 u_1 is, before u_2
    is_continued = (
        off_pattern and is_next(off_pattern, first) and items[start - 1] != first_power(term, index)
    )
    if start and is_past_one(first) and not is_continued:
        if (written(first), items[start - 1]) != ("2", first_power(term, index)):
            raise unclear(operator, place)  # as in 1 + a^2 + ... + a^8
        start, first = start - 1, s.Number(place, "1")
    is_alone = (start, stop) == (at - 1, at + 2)
    if is_alone and counts_down(first, last) and operator in ("sum", "prod"):
        first, last = last, first
        if items[stop:] and is_past_one(first):
            raise unclear(operator, place)  # as in a^8 + ... + a^2 + 1
    counts_up = isinstance(first, s.Number) and isinstance(last, s.Variable) and known.is_index(last.name)
    is_unscripted = is_alone and not counts_up and not in_a_script(term, index)
    is_in_figures = (written(first), type(last)) == ("1", s.Number) and not isinstance(term, s.Variable)
    if (is_unscripted and not is_in_figures) or not is_plain_range(first, last):
        raise unclear(operator, place)
    if is_unscripted or (is_alone and is_shifted(term, index)):  # u_1 u_2 + ... may go on with u_3 u_4
        known.trace.caveats[Caveat(unclear(operator, place))] = None
    big = s.Big(place, operator, (index,), first, last, None, term)
    known.trace.note(Form.DOTS, f"the dots stand for {written(big)}")
    return start, big, stop


def check_powers(known: Known, items: list[s.Node], at: int, index: str, error: TwoReadingsError) -> None:
    r"""`1 + 2 + \cdots + 2^n` may count or double. In `1 + 2 + 3 + \cdots + 3^n`, the 3 is no first power."""
    counting = shared(items[at - 1], items[at + 1], index) if at > 1 else None
    if not counting or not is_past_one(counting.first):
        return
    (term, base, end), before = counting, shared(items[at - 2], items[at - 1], index)
    is_a_power = isinstance(end, s.Power) and end.base == base
    if written(base) == "2" and items[at - 2] == first_power(term, index):
        if is_a_power or (written(end).isdigit() and int(written(end)).bit_count() == 1):
            known.trace.caveats[Caveat(error)] = None
    elif is_a_power and before and before.term == term and is_next(before.first, base):
        raise error


def between_ends(items: list[s.Node], at: int, index: str) -> Pattern:
    """The pattern of the two items beside the dots."""
    if 0 < at < len(items) - 1 and (found := of_ends(items[at - 1], items[at + 1], index)):
        return found
    raise NotationError(
        r"the two ends of the dots must differ only in one index: write a `\sum`", items[at].place
    )


def is_past_one(end: s.Node) -> bool:
    return isinstance(end, s.Number) and end.digits not in ("0", "1")


def counts_down(first: s.Node, last: s.Node) -> bool:
    is_below = not isinstance(first, s.Number) or (
        isinstance(last, s.Number) and float(last.digits) < float(first.digits)
    )
    return isinstance(last, s.Number) and is_below


def is_shifted(term: s.Node, index: str) -> bool:
    """Whether it holds entries both at the index and at some distance from it."""
    scripts = [script for each in s.walk(term) if isinstance(each, s.Entry) for script in scripts_of(each)]
    return len({distance(s.Variable(term.place, index), script) for script in scripts} - {None}) > 1


def in_a_script(term: s.Node, index: str) -> bool:
    scripts = (
        script
        for each in s.walk(term)
        if isinstance(each, s.Entry | s.Power | s.Call)
        for script in scripts_of(each)
    )
    return any(mentions(script, index) for script in scripts)


def in_a_subscript(term: s.Node, index: str) -> bool:
    return any(isinstance(each, s.Entry) and mentions(each, index) for each in s.walk(term))


def scripts_of(syntax: s.Entry | s.Power | s.Call) -> tuple[s.Node, ...]:
    if isinstance(syntax, s.Call):
        return syntax.arguments[: sum(syntax.scripts)]
    return (syntax.exponent,) if isinstance(syntax, s.Power) else (*syntax.below, *syntax.above)


def is_plain_range(first: s.Node, last: s.Node) -> bool:
    """An end such as 2n or n^2 hints at a step other than 1, and k, ..., n may count down."""
    plain = s.Number | s.Variable | s.Terms | s.Negated | s.Brackets
    is_plain = all(isinstance(each, plain) for end in (first, last) for each in s.walk(end))
    is_two_indices = isinstance(first, s.Number) and len(first.digits) > 1
    adds_to_first = (
        isinstance(last, s.Terms) and last.terms[0] == first and not isinstance(last.terms[1], s.Negated)
    )
    rises = adds_to_first or (isinstance(first, s.Number) and not counts_down(first, last))
    return is_plain and rises and not is_two_indices


def unclear(operator: s.Operator, place: Place) -> TwoReadingsError:
    command = r"\prod" if operator == "prod" else r"\sum"
    return TwoReadingsError(Form.DOTS, place, f"{command}_{{i=1}}^{{n}} ...", f"{command}_{{i : ...}} ...")
