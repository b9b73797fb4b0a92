r"""What a chain of `\iff` and `\implies` claims."""

from collections.abc import Iterator
from itertools import pairwise

from derivations.notation import tree as t
from derivations.notation.claims import Claim, Law
from derivations.notation.errors import NotationError
from derivations.notation.meaning import arrays, conditions
from derivations.notation.meaning.arrays import OUTCOME
from derivations.notation.meaning.names.known import unfolded
from derivations.notation.meaning.scope import Caveat, Trace
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.binders import Binder
from derivations.notation.statements.chains import Chain, conjoined
from derivations.notation.statements.relations import for_all, is_defined
from derivations.notation.statements.steps.links import Condition, Said, relations
from derivations.notation.statements.steps.shown import rounding
from derivations.notation.statements.steps.sides import Side, read_sides
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import lists_cases, one_of_them
from derivations.notation.syntax.parser import parse_condition
from derivations.notation.syntax.writer import plain
from derivations.notation.text import vocabulary as v
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, split

DEFINED = "both sides of an implication must be defined at every point"
WORKED_OUT = r"a chain supposes one link, unless `\text{ and }` parts them, so the rest must be true"


def implications(over: Binder, chain: Chain, line: Line) -> Iterator[Said]:
    """Each link says that both relations are defined everywhere, and that one follows from the other."""
    inner = [each for premise in premises(chain, line) for each in inner_steps(over.theory, premise, line)]
    for (before, after), link in zip(pairwise(chain.sides), chain.links, strict=True):
        left, right = proposition(over.theory, before, line), proposition(over.theory, after, line)
        one_way = {r"\implies": [(left, right)], r"\impliedby": [(right, left)]}
        ways = one_way.get(link.text, [(left, right), (right, left)])
        claims: list[Claim | Law] = []
        caveats = [*left.caveats, *right.caveats]
        for given, follows in ways:
            check_pointwise(over, given, follows, link)
            claims += [for_all(each, given=given.claims) for each in follows.claims]
            tokens = after if follows is right else before
            caveats += [Caveat(one_of_them(link.place))] * lists_cases(tokens)
            caveats += rounded(over.theory, given, follows, tokens, line)
        text = f"({left.text}) {link.text} ({right.text})"
        defined = [Condition(is_defined(each), DEFINED) for each in left.claims + right.claims]
        supposed = [claim for given, _ in ways for claim in given.claims]
        yield Said(claims, text, left.sides + right.sides, defined + inner, supposed, caveats)
        inner = []


def rounded(theory: Theory, given: Said, follows: Said, tokens: list[Token], line: Line) -> list[Caveat]:
    r"""`3 a = 1 \implies a = 0.333` is no slip: wherever it fails, a decimal is near and yet not exact."""
    refusals, misses = [], []
    has_a_decimal = any(token.is_number and "." in token.text for token in tokens)
    for chain in alternatives(tokens, line) if has_a_decimal and line.keyword == "show" else []:
        sides = read_sides(theory, chain, line.place)
        for link, (left, right) in zip(chain.links, pairwise(sides), strict=True):
            for refusal, _, near in rounding(theory, left, link, right):
                assert isinstance(near, Claim)
                refusals.append(refusal)
                misses.append(t.Indicator(near.left, near.relation, near.right) * near.left)
    if not refusals:
        return []
    holds = follows.claims[0] if split(tokens, v.OR)[1] else None  # another alternative may be the exact one
    excuses = sum(misses, holds.left if isinstance(holds, Claim) else t.ZERO)
    return [Caveat(refusals[0], other=for_all(Claim(excuses, ">", t.ZERO), given=given.claims))]


def alternatives(side: list[Token], line: Line) -> list[Chain]:
    """Its chains, whether `and` or `or` parts them."""
    runs = (run for run in split(side, v.OR)[0] if split(run, *v.VERBS, *v.NAMINGS)[1])
    return [chain for run in runs for chain in conjoined(run, line)]


def provided(theory: Theory, said: Said, condition: list[Token], line: Line) -> Said:
    r"""A step that ends `\text{if } a > 0` is claimed only there."""
    given = proposition(theory, condition, line)
    if given.holds(arrays.scalar(OUTCOME)):
        raise TwoReadingsError(
            Form.OUTCOMES, condition[0].place, f"assume {given.text}", r"\Pr(... \mid ...)"
        )
    if lists_cases(condition):
        raise one_of_them(condition[0].place)
    inner = [each for chain in alternatives(condition, line) for each in inner_steps(theory, chain, line)]
    return said._replace(
        claims=[for_all(each, given=given.claims) for each in said.claims],
        text=rf"{said.text} \text{{ if }} {given.text}",
        conditions=[Condition(for_all(each, given=given.claims), why) for each, why in said.conditions]
        + inner,
        sides=said.sides + given.sides,
        supposed=given.claims,
        if_empty=never_together(given.claims),
    )


def never_together(claims: list[Claim | Law]) -> Claim | None:
    """That they cannot all hold, as the cases in *for x < 0 and x > 1* cannot."""
    single = [each for each in claims if isinstance(each, Claim) and not each.ranges]
    truths = tuple(t.Indicator(each.left, each.relation, each.right) for each in single)
    return Claim(t.Mul(truths), "=", t.ZERO) if truths[1:] else None


def check_pointwise(over: Binder, given: Said, follows: Said, link: Token) -> None:
    """What is supposed is about one outcome, and one value of each index. A reader may suppose it of all."""
    trace, outcome = follows.sides[0].trace, arrays.scalar(OUTCOME)
    if any(side.is_event for side in (*given.sides, *follows.sides)):  # two sets are compared as wholes
        raise TwoReadingsError(Form.OUTCOMES, link.place, f"assume {given.text}", f"show {follows.text}")
    if given.holds(outcome):
        rewritings = f"assume {given.text}", rf"\mathbb{{1}}[{given.text}]"
        if not follows.holds(outcome):
            raise TwoReadingsError(Form.OUTCOMES, link.place, *rewritings)
        if any(isinstance(each, t.Expectation | t.Conditional) for each in nodes_of(follows)):
            trace.doubt(Form.OUTCOMES, link.place, *rewritings)
    for point in filter(given.holds, over.points.values()):
        rewritings = f"assume {given.text} for ...", f"show {follows.text}"
        if not follows.holds(point):
            raise TwoReadingsError(Form.FOR_ONE_SIDE, link.place, *rewritings)
        if looks_elsewhere(over, [*nodes_of(given), *nodes_of(follows)]):
            trace.doubt(Form.FOR_ONE_SIDE, link.place, *rewritings)
    for index in subscripts_in(given) & declared_indices(over.theory):
        if not any(index in each.free for each in follows.claims):
            trace.doubt(Form.FOR_ONE_SIDE, link.place, f"assume {given.text} for ...", f"show {follows.text}")


def subscripts_in(said: Said) -> set[str]:
    return {name for each in nodes_of(said) if isinstance(each, t.Within) for name in each.index.free}


def declared_indices(theory: Theory) -> set[str]:
    return {each.name for each in theory.declared.variables if each.domain.high and not each.axes}


def nodes_of(said: Said) -> Iterator[t.Expr]:
    for each in said.claims:
        yield from t.walk(each.claim.gap if isinstance(each, Law) else each.gap)


def looks_elsewhere(over: Binder, nodes: list[t.Expr]) -> bool:
    """Whether an array or a function is read both where the `for` stands, and at some other place."""
    bound = frozenset().union(*(point.entry.free for point in over.points.values()))
    named = [each for each in nodes if isinstance(each, t.Symbol | t.Applied)]
    here = {each.name for each in named if each.free & bound}
    return any(each.name in here and each.free.isdisjoint(bound) for each in named)


def premises(chain: Chain, line: Line) -> list[Chain]:
    """The relations from which the rest follows, and which do not simply follow themselves."""
    connectives = [link.text for link in chain.links]
    if r"\implies" in connectives:
        sides = chain.sides[: connectives.index(r"\implies") + 1]
    elif r"\impliedby" in connectives:
        sides = chain.sides[::-1][: connectives[::-1].index(r"\impliedby") + 1]
    else:
        sides = chain.sides if line.keyword == "show" else []
    return [each for side in sides if not split(side, v.OR)[1] for each in conjoined(side, line)]


def inner_steps(theory: Theory, premise: Chain, line: Line) -> list[Condition]:
    r"""`f'(a) = 2 a = 0 \implies ...` supposes one link. The rest must not go unchecked."""
    if len(premise.links) < 2 or all(link.text != "=" for link in premise.links):
        return []
    sides = read_sides(theory, premise, line.place)
    kinds = [kind_of(theory, side) for side in sides]
    if is_a_list_of_equals(sides, kinds):
        return []
    if line.keyword != "show":
        raise NotationError("these steps would be supposed, and not checked: `show` them first", line.place)
    links = [*relations(theory, premise, sides)]
    unequal = (at for at, link in enumerate(premise.links) if link.text != "=")
    del links[next(unequal, 0 if kinds[0] in (s.Number, s.Variable) else -1)]
    return [Condition(claim, WORKED_OUT) for each in links for claim in each.claims]


def is_a_list_of_equals(sides: list[Side], kinds: list[type]) -> bool:
    r"""As `a = b = 0` and `\partial_a L = \partial_b L = 0` are. A formula that is rewritten is a step."""
    bodies = {s.bare(each.body) for side in sides for each in side.syntax if isinstance(each, s.Derivative)}
    is_rewritten = len(bodies) > 1 and not all(
        isinstance(s.whole(each), s.Variable | s.Call) for each in bodies
    )
    others = {*kinds} - {s.Number}
    are_alike = len(others) == 1 and others <= {s.Variable, s.Call, s.Derivative}
    are_two_numbers = any(pair == (s.Number, s.Number) for pair in pairwise(kinds))
    return are_alike and not is_rewritten and not are_two_numbers


def kind_of(theory: Theory, side: Side) -> type:
    """The type of its syntax. An entry counts as a name, and a defined name as what it stands for."""
    syntax = unfolded(theory.known(), s.whole(side.syntax[0])) if side.syntax else None
    return type(syntax)


def proposition(theory: Theory, tokens: list[Token], line: Line) -> Said:
    """One side of an implication: relations joined by `and`, or by `or`."""
    if split(tokens, v.OR)[1]:
        trace = Trace()
        syntax = theory.known(trace)(parse_condition(tokens, line.place))
        holds = Claim(conditions.truth(theory.context(trace), syntax), "=", t.ONE)
        return Said([holds], plain(syntax), [Side(tokens, None, [syntax], trace)])
    found = [
        said
        for chain in conjoined(tokens, line)
        for said in relations(theory, chain, read_sides(theory, chain, line.place))
    ]
    text = r" \text{ and } ".join(each.text for each in found)
    return Said(
        [claim for each in found for claim in each.claims],
        text,
        [side for each in found for side in each.sides],
        caveats=[caveat for each in found for caveat in each.caveats],
    )
