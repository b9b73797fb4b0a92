"""A tree as LaTeX in the notation of a block, for messages."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain, count

from derivations.notation import tree as t
from derivations.notation.claims import Claim

SUM, PRODUCT, FACTOR, ATOM = range(4)  # how tightly a piece of text holds together
Piece = tuple[str, int]
ELEMENTARY: dict[type[t.Elementary], Piece] = {
    t.Exp: (r"\exp({})", FACTOR),
    t.Log: (r"\log({})", FACTOR),
    t.Sin: (r"\sin({})", FACTOR),
    t.Cos: (r"\cos({})", FACTOR),
    t.Abs: ("|{}|", ATOM),
}
BIG_OPERATORS = {t.Sum: r"\sum", t.Product: r"\prod"}
RELATIONS = {"=": "=", "≠": r"\ne", "<": "<", "≤": r"\le", ">": ">", "≥": r"\ge"}
INDICES, REALS = "ijklmpqrs", "uvwzst"
DEFINITE = {">": r"\succ", "≥": r"\succeq"}


def show(expr: t.Expr, layouts: Mapping[str, str] | None = None) -> str:
    """`layouts` says, for each declared name, where its indices are written."""
    return Printer(layouts or {}, expr.free).text(expr)


def show_claim(claim: Claim, layouts: Mapping[str, str]) -> str:
    return Printer(layouts, claim.left.free | claim.right.free).claim(claim)


def show_number(value: t.Rational) -> str:
    sign, top, bottom = "-" * (value < 0), abs(value.numerator), value.denominator
    return f"{value}" if bottom == 1 else rf"{sign}\frac{{{top}}}{{{bottom}}}"


def show_entry(name: str, indices: Sequence[str], layout: str) -> str:
    """The outcome of a random variable is left out, as an author leaves it out."""
    indices = indices[layout.count("ω") :]
    above, below = indices[: layout.count("^")], indices[layout.count("^") :]
    if (above and ("^" in name or "'" in name)) or (below and "_" in name):
        name = f"({name})"
    if above:
        name += f"^{{({','.join(above)})}}"
    return f"{name}_{script(','.join(below))}" if below else name


def script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def bracketed(piece: Piece, at_least: int) -> str:
    text, tightness = piece
    return text if tightness >= at_least else f"({text})"


class Printer:
    def __init__(self, layouts: Mapping[str, str], free: frozenset[str]) -> None:
        self.layouts = layouts
        self.letters: dict[str, str] = {name: name for name in free if "#" not in name}
        for name in sorted(free - self.letters.keys()):
            self.choose(name)

    def choose(self, name: str, usual: str = INDICES) -> str:
        """A letter for a bound name: the author's own, if that is not taken."""
        wishes = chain([name.partition("#")[0]], usual, ("i" + "'" * primes for primes in count(1)))
        taken = {"", *self.layouts, *self.letters.values()}
        self.letters[name] = next(letter for letter in wishes if letter not in taken)
        return self.letters[name]

    def claim(self, claim: Claim) -> str:
        left, relation, right, _ = claim
        if isinstance(left, t.LeastEigenvalue) and relation in DEFINITE and right == t.ZERO:
            return f"{self.matrix(left)[0]} {DEFINITE[relation]} 0"
        return f"{self.text(left)} {RELATIONS[relation]} {self.text(right)}"

    def text(self, expr: t.Expr, at_least: int = SUM) -> str:
        return bracketed(self.piece(expr), at_least)

    def bound(self, term: t.Lambda, at_least: int, usual: str = INDICES) -> tuple[str, str]:
        outer = dict(self.letters)
        letters = ",".join(self.choose(name, usual) for name in term.names)
        body = self.text(term.body, at_least)
        self.letters = outer
        return letters, body

    def piece(self, expr: t.Expr) -> Piece:
        text = self.text
        match expr:
            case t.Number(value):
                return show_number(value), SUM if value < 0 else ATOM if value.denominator == 1 else FACTOR
            case t.Symbol(name, indices):
                entry = show_entry(self.letters[name], [*map(text, indices)], self.layouts.get(name, ""))
                return entry, FACTOR if "^" in entry else ATOM
            case t.Within(body=body) | t.Add((body,)):
                return self.piece(body)
            case t.Add(terms):
                return " + ".join(map(text, terms)).replace("+ -", "- ") or "0", SUM if terms else ATOM
            case t.Mul() | t.Power(_, t.Number(-1)):
                return self.product(expr)
            case t.Power(base, exponent):
                return f"{text(base, ATOM)}^{script(text(exponent))}", FACTOR
            case t.Root(body, degree):
                return rf"\sqrt{f'[{degree}]' * (degree != 2)}{{{text(body)}}}", ATOM
            case t.Elementary(body):
                pattern, tightness = ELEMENTARY[type(expr)]
                if "|" in (inside := text(body)) and "|" in pattern:
                    pattern = r"\left| {} \right|"
                return pattern.format(inside), tightness
            case t.Max(left, right):
                return rf"\max({text(left)}, {text(right)})", ATOM
            case t.Factorial(body):
                return f"{text(body, ATOM)}!", FACTOR
            case t.Delta(left, right):
                return rf"\delta_{{{text(left)},{text(right)}}}", ATOM
            case t.Indicator():
                return rf"\mathbb{{1}}[{self.condition(expr)}]", ATOM
            case t.Cases(conditions, values):
                pairs = zip(values, conditions, strict=True)
                rows = r" \\ ".join(f"{text(value)} & {self.condition(when)}" for value, when in pairs)
                return rf"\begin{{cases}} {rows} \end{{cases}}", PRODUCT
            case t.Sum(low, high, term) | t.Product(low, high, term):
                index, body_text = self.bound(term, PRODUCT)
                limits = f"_{{{index}={text(low)}}}^{{{text(high)}}}"
                return f"{BIG_OPERATORS[type(expr)]}{limits} {body_text}", PRODUCT
            case t.Greatest(low, high, term):
                index, body_text = self.bound(term, PRODUCT)
                return rf"\max_{{{index} \in {text(low)}..{text(high)}}} {body_text}", PRODUCT
            case t.Expectation(term=term):
                return self.mean(term, ())
            case t.Conditional(term=term):
                return self.mean(term, expr.observed)
            case t.Series(low, term):
                index, body_text = self.bound(term, PRODUCT)
                return rf"\sum_{{{index}={text(low)}}}^{{\infty}} {body_text}", PRODUCT
            case t.Integral(term, low, high, axis):
                letter, body_text = self.bound(term, PRODUCT, REALS)
                ends = text(low) if low else r"-\infty", text(high) if high else r"\infty"
                limits = "" if axis else "_{{{}}}^{{{}}}".format(*ends)
                return rf"\int{limits} {body_text} \,\mathrm{{d}}{letter}", PRODUCT
            case t.Determinant():
                return rf"\det({self.matrix(expr)[0]})", FACTOR
            case t.LeastEigenvalue():
                return rf"\lambda_{{\min}}({self.matrix(expr)[0]})", FACTOR
            case t.Inverse(row=row, column=column):
                return f"({bracketed(self.matrix(expr), ATOM)}^{{-1}})_{{{text(row)},{text(column)}}}", ATOM
            case t.Applied():
                return self.applied(expr)
            case t.Derivative(function, component, point):
                variable, body_text = text(point(*component)), text(function(point), FACTOR)
                return rf"\frac{{\partial}}{{\partial {variable}}} {body_text}", PRODUCT
            case t.Lambda():
                letters, body_text = self.bound(expr, SUM)
                return f"[{body_text}]_{{{letters}}}", ATOM
            case t.Pi():
                return r"\pi", ATOM
        raise TypeError(f"no way to print a {type(expr).__name__}")

    def mean(self, term: t.Lambda, given: Sequence[t.Expr]) -> Piece:
        """It has a script if it holds a random variable that it neither averages over nor is given."""
        entries = (each for each in t.walk(term) if isinstance(each, t.Symbol))
        random = [each for each in entries if self.layouts.get(each.name, "").startswith("ω")]
        held = {each.name for each in random if each.indices[0].free and each.indices[0].free <= term.free}
        over = sorted({each.name for each in random if each.indices[0].free == {*term.names}})
        below = f"_{{{', '.join(over)}}}" if over and held.difference(*(each.free for each in given)) else ""
        bar = rf" \mid {', '.join(map(self.whole_variable, given))}" if given else ""
        return rf"\mathbb{{E}}{below}[{self.bound(term, SUM)[1]}{bar}]", ATOM

    def whole_variable(self, given: t.Expr) -> str:
        whole = t.leading(given)
        return self.text(t.Symbol(*whole) if whole else given)

    def condition(self, expr: t.Expr) -> str:
        """An expression that is 0 or 1, as the statement that it is 1."""
        match expr:
            case t.Indicator(left, relation, right):
                return self.claim(Claim(left, relation, right))
            case t.Mul(factors) if all(isinstance(each, t.Indicator) for each in factors):
                return r" \text{ and } ".join(map(self.condition, factors))
        return f"{self.text(expr)} = 1"

    def applied(self, call: t.Applied) -> Piece:
        """As f'(x) for a function of a number, and with a gradient or a Hessian for one of a column."""
        name, order = self.letters[call.name], len(call.slopes)
        if (call.low, call.high) == (t.ONE, t.ONE):
            primes = "'" * order
            whole, indices = f"{name}{primes}({self.text(call.argument(t.ONE))})", call.component
        else:
            nabla = {0: "", 1: r"\nabla "}.get(order, rf"\nabla^{script(str(order))} ")
            whole, indices = f"{nabla}{name}({self.column(call)[0]})", call.component + call.slopes
        if not indices:
            return whole, FACTOR
        return f"({whole})_{script(','.join(map(self.text, indices)))}", ATOM

    def column(self, call: t.Applied) -> Piece:
        return self.array(call.argument)

    def matrix(self, square: t.Determinant | t.Inverse | t.LeastEigenvalue) -> Piece:
        return self.array(square.entry)

    def array(self, entry: t.Lambda) -> Piece:
        """By its name if it has one, and else by its typical entry."""
        match entry.body:
            case t.Symbol(name, indices) if indices == tuple(t.Symbol(at, (), True) for at in entry.names):
                return self.letters[name], FACTOR if "^" in name else ATOM
        return self.piece(entry)

    def product(self, expr: t.Expr) -> Piece:
        coefficient, top, bottom, waiting = Fraction(1), [], [], [expr]
        while waiting:
            match factor := waiting.pop(0):
                case t.Mul(factors):
                    waiting[:0] = factors
                case t.Number(value):
                    coefficient *= value
                case t.Power(base, t.Number(power)) if power < 0 and power.denominator == 1:
                    bottom.append(base if power == -1 else base**-power)
                case _:
                    top.append(factor)
        above, tightness = self.side_by_side(abs(coefficient.numerator), top)
        if bottom or coefficient.denominator > 1:
            below, _ = self.side_by_side(coefficient.denominator, bottom)
            above, tightness = rf"\frac{{{above}}}{{{below}}}", FACTOR
        if coefficient < 0:
            return f"-({above})" if tightness == SUM else f"-{above}", SUM
        return above, tightness

    def side_by_side(self, number: int, factors: list[t.Expr]) -> Piece:
        factors = sorted(factors, key=lambda factor: isinstance(factor, t.Sum))
        if number != 1 or not factors:
            factors.insert(0, t.Number(number))
        if len(factors) == 1:
            return self.piece(factors[0])
        # A sum takes the rest of its term, so only the last factor may be one without brackets.
        texts = [*(self.text(factor, FACTOR) for factor in factors[:-1]), self.text(factors[-1], PRODUCT)]
        rest = (rf"\cdot {text}" if text[0].isdigit() else text for text in texts[1:])
        return " ".join([texts[0], *rest]), PRODUCT
