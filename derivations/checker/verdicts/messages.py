"""What a verdict says to the author, in the notation of the block."""

from contextlib import suppress
from fractions import Fraction

from derivations.checker.kernel.context import Context
from derivations.checker.kernel.polynomial import scale
from derivations.checker.kernel.wellformed import UndefinedError
from derivations.checker.verdicts.matrix_text import show_with_matrices
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared, Range
from derivations.notation.errors import LimitError
from derivations.notation.printer import show, show_number

MAX_SHOWN = 600  # characters of a formula


def opened(context: Context, claim: Claim) -> tuple[Context, Claim, tuple[Range, ...]]:
    """The claim at arbitrary indices, and their ranges."""
    ranges = []
    while claim.ranges:
        low, high = map(context.simple, claim.ranges[0][1:])
        context, index = context.bind(low, high)
        claim = claim.at(index)
        ranges.append(Range(index.name, low, high))
    return context, claim, tuple(ranges)


def factor_hint(context: Context, claim: Claim) -> str:
    """Says so if the two sides of an equation differ only by a sign or a constant factor."""
    with suppress(UndefinedError, LimitError, RecursionError):
        context, claim, _ = opened(context, claim)
        left, right = context.normal(claim.left), context.normal(claim.right)
        if claim.sign == "=" and any(left) and left.keys() == right.keys():
            ratio = Fraction(left[max(left)]) / right[max(left)]
            if ratio != 1 and scale(right, ratio) == left:
                factor = f"a factor: the left is {show_number(ratio)} times the right"
                return f". The two sides differ by {'a sign' if ratio == -1 else factor}"
    return ""


def short(text: str) -> str:
    return text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]} ..."


def leftover(context: Context, claim: Claim, declared: Declared) -> str:
    context, claim, ranges = opened(context, claim)
    rest = show_with_matrices(Claim(context.simple(claim.gap), claim.sign, t.ZERO, ranges), declared)
    if claim.sign == "=":
        advice = "Add a line in between"
    elif isinstance(claim.left, t.LeastEigenvalue):
        advice = r"First write the matrix as a sum of terms such as B^\top B"
    else:
        advice = "Write the difference as squares or known terms first"
    return f"What is left to show is {short(rest)}. {advice}"


def undefined(error: UndefinedError, claim: Claim, declared: Declared) -> str:
    if error.needs and (joint := joint_at(error.needs, claim)):
        away = Claim(joint.left, "≠", joint.right)
        avoid = f"`assume` {short(show_with_matrices(away, declared))}, or " if away.free else ""
        return (
            f"cases are differentiated piece by piece, and so only away from their joints: {avoid}"
            r"if the pieces meet smoothly, write the function with \max(0, u)^2, which has a derivative at 0"
        )
    if error.needs:
        needs = short(show_with_matrices(with_real_letters(error.needs), declared))
        return f"this is defined only where {needs}, which was not proved: `assume` it, or `show` it first"
    what = short(show(error.expr, declared.layouts))
    if isinstance(error.expr, t.Integral) and is_under_a_derivative(claim):
        return f"a derivative under an integral, such as {what}, is out of the checker's reach"
    if isinstance(error.expr, t.Series | t.Integral):
        return f"{what} is not known to exist: `cite` a fact that gives its value"
    return f"the checker has no rule for {what} here"


def with_real_letters(claim: Claim) -> Claim:
    """The variable of an integral has lost its letter, and would be printed as an index."""
    symbols = (each for each in t.walk(claim.gap) if isinstance(each, t.Symbol) and each.name in claim.free)
    nameless = {each.name for each in symbols if each.name[0] == "#" and not (each.integer or each.indices)}
    return claim.substitute({name: t.Symbol(t.fresh("t")) for name in nameless})


def is_under_a_derivative(claim: Claim) -> bool:
    """Whether the term of an integral moves with the variable of a derivative."""
    functions = (each.function for each in t.walk(claim.gap) if isinstance(each, t.Derivative))
    return any(
        isinstance(each, t.Integral) and function.names[0] in each.term.free
        for function in functions
        for each in t.walk(function.body)
    )


def joint_at(needs: Claim, claim: Claim) -> t.Indicator | None:
    """The condition of some cases under a derivative, if what is needed is to stay off its boundary."""
    for derivative in (each for each in t.walk(claim.gap) if isinstance(each, t.Derivative)):
        pieces = (each for each in t.walk(derivative.function.body) if isinstance(each, t.Cases))
        for test in (part for each in pieces for condition in each.conditions for part in t.walk(condition)):
            at_point = t.substitute(test, {derivative.function.names[0]: derivative.point})
            if isinstance(at_point, t.Indicator) and needs == Claim(at_point.left - at_point.right, "≠"):
                return at_point
    return None
