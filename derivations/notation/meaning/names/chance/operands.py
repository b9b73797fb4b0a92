r"""Settles how much of a term a mean takes, as in `\mathbb{E}[X]^2` and `\mathbb{E}(X - a)^2`."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.names.known import Applied, Known, around, core, unfolded
from derivations.notation.meaning.names.reach import bound_by
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import listed, plain, written
from derivations.notation.text import vocabulary as v


def closed_mean(known: Known, mean: s.Function, brackets: s.Brackets, after: list[s.Node]) -> Applied:
    """It ends with its brackets, unless some books would take in the power or the brackets after them."""
    operand, is_round = known(*brackets.parts), brackets.opener == "("
    whole = around(known, after[0], replace(mean, arguments=(operand,)))

    def rewritings(length: int) -> tuple[str, str]:
        unbarred = [
            replace(after[0], base=brackets) if isinstance(after[0], s.Power) else brackets,
            *after[1:],
        ]
        long = replace(mean, arguments=(known(s.product(unbarred[:length])),))
        return written(long), written(around(known, after[0], s.Brackets(mean.place, (core(whole),))))

    if isinstance(whole, s.Power):
        if is_a_deviation(unfolded(known, operand) if is_round else operand):
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, mean.place, *rewritings(1))
        if is_round or isinstance(s.bare(operand), s.Big):
            known.trace.doubt(Form.POWER_OF_FUNCTION, mean.place, *rewritings(1))
    is_paired = bool(after[1:]) and isinstance(core(after[1]), s.Brackets)
    if is_paired and (is_centred(known, operand) or is_drawn_in(mean, after[1])):
        raise TwoReadingsError(Form.POWER_OF_FUNCTION, mean.place, *rewritings(2))
    return Applied(whole)


def open_mean(known: Known, mean: s.Function, after: list[s.Node]) -> Applied:
    """It takes one factor. With a script, or on a centred variable, it takes all before the next mean."""
    length = next((at for at in range(1, len(after)) if is_a_mean(after[at])), len(after))
    runs_on = length > 1 and is_an_operator(known, mean, *after[:2])
    if isinstance(after[0], s.Brackets) and not runs_on and not (mean.over and mean.over.mass):
        length = 1  # a constant factor may stand inside or out, and a random one is refused later
    operand = known(s.product(after[:length]))
    first, *others = s.side_by_side(operand)
    is_scripted = isinstance(core(after[0]), s.Brackets) and not isinstance(after[0], s.Brackets)
    if others or (is_scripted and not is_centred(known, core(first))):
        short = s.product([of_its_base(first, mean), *others])
        rewritings = written(short), written(replace(mean, arguments=(operand,)))
        if not (runs_on if others else is_a_squared_error(first)):
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, mean.place, *rewritings)
        known.trace.note(Form.POWER_OF_FUNCTION, f"the mean is of {written(operand)}")
        known.trace.doubt(Form.POWER_OF_FUNCTION, mean.place, *rewritings)
    return Applied(replace(mean, arguments=(operand,), is_bare=True), length)


def is_an_operator(known: Known, mean: s.Function, first: s.Node, second: s.Node) -> bool:
    """As it is in E(X - μ)(Y - ν) and E_x f(x) g(x). In E_x(f(x)) g(x), it looks like a function."""
    if not isinstance(core(first), s.Brackets):
        return bool(mean.over)
    is_a_pair = isinstance(s.bare(first), s.Terms) and isinstance(core(second), s.Brackets)
    return is_a_pair and (bool(mean.over) or is_centred(known, known(first)))


def is_a_squared_error(syntax: s.Node) -> bool:
    """As in the E(y - a)^2 that statisticians print."""
    match syntax:
        case s.Power(_, s.Brackets(_, (s.Terms(_, (_, s.Negated())),)), s.Number(_, "2")):
            return True
    return False


def check_one_custom(known: Known, sides: Iterable[s.Node]) -> None:
    """Beside a mean that has brackets round such a square, E(y - a)^2 may be the square of a mean."""
    functions = (each for side in sides for each in s.walk(side) if isinstance(each, s.Function))
    means = [each for each in functions if each.name == "E" and is_a_squared_error(s.bare(each.arguments[0]))]
    unbracketed = [each for each in means if each.is_bare and isinstance(each.arguments[0], s.Power)]
    for mean in unbracketed if len(unbracketed) < len(means) else ():
        if not is_centred(known, core(mean.arguments[0])):
            raise which_is_squared(mean)


def check_no_variance(terms: Iterable[s.Node]) -> None:
    """Nobody takes a mean square from itself, so E[(X - m)^2] - E(X - m)^2 is no such thing."""
    for first, second in pairwise(terms):
        match first, second:
            case s.Function(_, "E", (square,), over=over, given=()), s.Negated(_, s.Function(_, "E") as mean):
                is_twin = (s.bare(square), over) == (mean.arguments[0], mean.over)
                if is_twin and mean.is_bare and is_a_squared_error(mean.arguments[0]):
                    raise which_is_squared(mean)


def which_is_squared(mean: s.Function) -> TwoReadingsError:
    rewritings = written(of_its_base(mean.arguments[0], mean)), written(replace(mean, is_bare=False))
    return TwoReadingsError(Form.POWER_OF_FUNCTION, mean.place, *rewritings)


def is_drawn_in(mean: s.Function, factor: s.Node) -> bool:
    """Whether a factor holds a variable to which the script of the mean has given a law."""
    drawn = bound_by(mean)
    return any(isinstance(each, s.Name) and each.letter in drawn for each in s.walk(factor))


def of_its_base(factor: s.Node, mean: s.Function) -> s.Node:
    """The mean of the factor, under the factor's power if it has one."""
    if isinstance(factor, s.Power):
        return replace(factor, base=replace(mean, arguments=(factor.base,)))
    return replace(mean, arguments=(factor,))


def is_a_mean(syntax: s.Node) -> bool:
    return isinstance(syntax, s.Name) and syntax.letter in v.EXPECTATIONS


def is_a_deviation(syntax: s.Node) -> bool:
    """Whether it holds a difference, as the E[X - a]^2 that some books print for a mean square does."""
    match s.bare(syntax):
        case s.Terms(_, (s.Function(name="E"), s.Negated(_, s.Variable()))):
            return False
        case s.Terms(_, terms):
            return any(isinstance(each, s.Negated) or is_a_deviation(each) for each in terms)
        case s.Factors() | s.Fraction() | s.Negated() | s.Big() as inside:
            return any(map(is_a_deviation, s.parts(inside)))
    return False


def is_centred(known: Known, syntax: s.Node) -> bool:
    """Whether it is X - E X, perhaps by a name such as μ. Nobody means the square of its mean, 0."""
    match s.bare(syntax):
        case s.Terms(_, (first, s.Negated(_, mean))):
            if isinstance(mean, s.Variable) and stem(mean.name) in (r"\mu", "m"):
                return not isinstance(first, s.Function)
            mean = unfolded(known, mean)
            return isinstance(mean, s.Function) and (mean.name, plain(first)) == ("E", listed(mean.arguments))
    return False
