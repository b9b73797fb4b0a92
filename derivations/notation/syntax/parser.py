"""Tokens to syntax, by recursive descent. No name is looked up, so no declaration can change a parse."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from derivations.notation.errors import MAX_NESTING, NotationError, Place
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.syntax import enclosures, events, names, points
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.conditions import as_range, condition
from derivations.notation.syntax.cursor import Cursor, texts
from derivations.notation.syntax.enclosures import OPENING, sized
from derivations.notation.syntax.operators import OPERATORS, Prefix
from derivations.notation.syntax.ranges import BIG, builder, is_builder
from derivations.notation.syntax.writer import plain, written
from derivations.notation.text import vocabulary as v
from derivations.notation.text.braces import as_printed
from derivations.notation.text.idioms import has_two_limits
from derivations.notation.text.tokens import PROSE, SEVERAL_WORDS, Token, latex

ENDS = {"", "+", "-", ",", ";", ":", r"\mid", "&", "\\\\", v.DIFFERENTIAL, *v.VERBS, *v.ON_EVENTS}
TAKES_FACTORIAL = s.Number | s.Name | s.Brackets | s.Entry | s.Bars
TRIGONOMETRIC = {"sin", "cos", "tan", "sinh", "cosh", "tanh"}
# With no brackets, a function's operand ends where another of its kin begins, as in sin x cos x.
KIN = (TRIGONOMETRIC, {"log"}, {"det"}, {"tr"})


def parse(tokens: Sequence[Token], place: Place) -> s.Node:
    """The syntax of one whole expression. `place` is where an error points if there are no tokens."""
    return Parser(as_printed(tokens), place, 0).whole()


def parse_condition(tokens: Sequence[Token], place: Place) -> s.Node:
    return condition(as_printed(tokens), Parser([], place, 0).within)


class Parser(Cursor):
    def __init__(self, tokens: Sequence[Token], place: Place, depth: int) -> None:
        super().__init__(tokens, place)
        self.depth = depth
        self.closers: set[tuple[str, str]] = set()  # the bars, by size, that may close the innermost open one
        self.open_indices: tuple[str, ...] = ()  # of the sums whose terms are being read
        self.ends_at_a_point = False  # as what a derivative or a `\left.` opens does
        self.is_first_term = True

    def within(self, tokens: Sequence[Token]) -> s.Node:
        return Parser(tokens, self.token.place, self.depth).whole()

    def whole(self) -> s.Node:
        syntax = events.joined(self, self.expression)
        self.finish()
        return syntax

    def expression(self) -> s.Node:
        terms, was_first = [self.term()], self.is_first_term
        while self.at("+", "-"):
            self.is_first_term = False
            self.accept("+")
            terms.append(self.term())
        self.is_first_term = was_first
        points.check_reach(terms)
        return s.Terms(terms[0].place, tuple(terms)) if len(terms) > 1 else terms[0]

    def term(self) -> s.Node:
        place = self.token.place
        if self.accept("-"):
            return s.Negated(place, self.product())
        self.accept("+")
        return self.product()

    def product(self, until: set[str] | None = None) -> s.Node:
        """Factors up to the end of the term, or up to one of the functions in `until`."""
        factors, signs = [self.factor()], [""]
        while not self.at_end(until or set()):
            if self.at(v.AT):
                is_own = points.lone_slope(factors, signs) is not None and not has_two_limits(
                    self.tokens, self.position
                )
                if (until is not None or self.open_indices) and not is_own:
                    break  # in `\log x |_1^2`, the difference is of the logarithm
                points.of_its_term(points.point(self, self.within), factors, signs, self.is_first_term)
                continue
            signs.append(self.take().text if self.at(*v.TIMES) else "")
            if signs[-2:] == ["/", ""] and self.token.gap:
                rewritings = f"/ ({written(factors[-1])} ...)", rf"/ {written(factors[-1])} \cdot ..."
                raise TwoReadingsError(Form.SLASH, self.token.place, *rewritings)
            factors.append(self.factor() if signs[-1] else self.neighbour(factors))
        return s.product(factors, signs)

    def at_end(self, until: set[str]) -> bool:
        token = self.token
        if token.text == v.AT:
            return self.ends_at_a_point
        if token.text in v.BARS:
            return sized(token) in self.closers and not OPENING.search(token.shown)
        start = self.position + (token.text in v.TIMES)
        command, *scripts = texts(self.tokens[start : start + 5]) or [""]
        rebinds = command in BIG and first_index(scripts) in self.open_indices
        return token.text in ENDS or token.nesting < 0 or rebinds or v.FUNCTIONS.get(command) in until

    def neighbour(self, before: list[s.Node]) -> s.Node:
        """A factor that follows others with no sign between them."""
        last, first = self.tokens[self.position - 1], self.token
        after_digits = last.is_number and isinstance(before[-1], s.Number | s.Negated)
        if first.shown in v.BARS and enclosures.could_be_nested(before, self.ahead()):
            raise TwoReadingsError(
                Form.BARS, first.place, r"\left| a |b| + c \right|", r"|a| \cdot b \cdot |c|"
            )
        starts_with_digit = (self.ahead() if first.text == "{" else first).is_number
        factor = self.factor()
        is_mixed = isinstance(factor, s.Fraction) and all(isinstance(p, s.Number) for p in s.parts(factor))
        if after_digits and (is_mixed or starts_with_digit):
            whole = f"{last.text}{' + ' * is_mixed}{written(factor)}"
            raise TwoReadingsError(Form.DIGITS, first.place, whole, rf"{last.text} \cdot {written(factor)}")
        return factor

    def factor(self) -> s.Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"this passes the limit of {MAX_NESTING} levels of nesting")
        place = self.token.place
        syntax = s.Negated(place, self.factor()) if self.accept("-") else self.operand()
        if texts(self.tokens[self.position :][:3]) == ["{", "}", "^"]:  # x^{(i)}{}^T
            self.enclosed()
            syntax = names.decorated(syntax, self, self.within)
            if not isinstance(syntax, s.Transposed):
                self.fail("it is not clear what this script applies to: add brackets", place)
        while self.accept("!"):
            if not isinstance(syntax, TAKES_FACTORIAL) or self.at("!"):
                self.fail("put brackets round what the `!` applies to", place)
            syntax = s.Factorial(place, syntax)
        if self.at("^", "_", "'"):
            self.fail("it is not clear what this script applies to: add brackets")
        self.depth -= 1
        return syntax

    def operand(self) -> s.Node:
        token = self.token
        if self.accept(r"\neg"):
            return s.Operation(token.place, r"\neg", (self.factor(),))
        if names.starts_name(token):
            return names.name(self, self.within)
        if token.text in v.FUNCTIONS and not (token.text in BIG and self.ahead().text in ("_", "^")):
            return self.function(self.take())
        if token.text in OPERATORS:
            found = OPERATORS[token.text](self, self.take(), self.within)
            return self.prefixed(found) if isinstance(found, Prefix) else self.transposed(found)
        if self.accept(v.FROM):
            if points.is_round_an_operator(self):
                return self.operand()
            body = self.up_to_a_point(self.expression)
            return points.of(points.point(self, self.within), body)
        if token.text == r"\|":
            return self.norm(token.place, self.between_bars())
        if token.text == "|":
            body = self.between_bars()
            if isinstance(body, s.Bars):
                return self.norm(token.place, body.body)
            return names.decorated(s.Bars(token.place, as_range(body)), self, self.within)
        return names.decorated(self.atom(token), self, self.within)

    def atom(self, token: Token) -> s.Node:
        if token.is_number:
            return s.Number(token.place, self.take().text)
        if token.text == r"\langle":
            return enclosures.inner_product(self, self.within)
        if is_builder(self):
            return builder(self, self.within)
        if token.text in v.BRACKETS:
            enclosures.check_not_a_row(self)
            brackets = without_operators(enclosures.brackets(self, self.within))
            return enclosures.over_ranges(self, brackets, self.within)
        if token.text in enclosures.MATRICES:
            return enclosures.over_ranges(self, enclosures.matrix(self, self.within), self.within)
        if token.text in enclosures.CASES:
            return enclosures.cases(self, self.within)
        if token.text == "{":
            return s.Group(token.place, self.within(self.argument()))
        if self.accept(v.DOTS):
            return s.Dots(token.place)
        raise NotationError(complaint(token), token.place)

    def prefixed(self, prefix: Prefix) -> s.Node:
        """An operator takes the rest of its term, short of another over the same index."""
        if self.at("+"):
            self.fail("an operator with no operand is out of the checker's reach")
        if prefix.differentiates:
            where = points.point(self, self.within) if self.at(v.AT) else None
            derivative = points.outermost(prefix.apply(self.up_to_a_point(self.term)))
            return points.of(where, derivative) if where else derivative
        outer = self.open_indices
        self.open_indices += prefix.indices
        body = self.term()
        self.open_indices = outer
        return prefix.apply(body)

    def up_to_a_point(self, read: Callable[[], s.Node]) -> s.Node:
        outer, self.ends_at_a_point = self.ends_at_a_point, True
        body = read()
        self.ends_at_a_point = outer
        return body

    def transposed(self, fraction: s.Node) -> s.Node:
        """A transpose may follow a fraction. A power might be that of its top alone."""
        if not self.at("^"):
            return fraction
        mark, above = self.token, self.scripts()[1]
        if not names.is_transpose(above):
            self.fail("it is not clear what this script applies to: add brackets", mark.place)
        return names.raised(s.Brackets(fraction.place, (fraction,)), above, self.within)

    def between_bars(self) -> s.Node:
        opener, outer = self.take(), (self.closers, self.open_indices)
        later = {sized(token) for token in self.tokens[self.position :] if token.text == opener.text}
        self.closers, self.open_indices = later & {sized(opener)} or later, ()
        body = events.joined(self, self.expression)
        if not self.at(opener.text):
            self.fail(f"this `{opener.text}` is never closed: expected `{opener.text}`", opener.place)
        enclosures.check_sizing(opener, self.take())
        self.closers, self.open_indices = outer
        return body

    def norm(self, place: Place, body: s.Node) -> s.Node:
        below, above = self.scripts()
        which = "".join(token.words or token.text for token in below)
        if which in ("", "1", "2", "F", r"\infty"):
            return names.raised(s.Norm(place, body, which), above, self.within)
        if names.is_label(below) or "," in texts(below):
            self.fail(r"the norms are `\|v\|`, `\|v\|_p`, `\|v\|_A` and `\|A\|_F`", below[0].place)
        return names.raised(s.Norm(place, body, order=self.within(below)), above, self.within)

    def function(self, command: Token) -> s.Node:
        name, place = v.FUNCTIONS[command.text], command.place
        below, above = self.scripts()
        over = names.drawn(below, self.within) if below and name in ("Var", "Cov") else None
        if below and not over and (name != "log" or "ln" in command.shown):
            self.fail(f"`{command.text}` with a subscript is out of the checker's reach", place)
        if texts(above) == ["'"] and name in (*TRIGONOMETRIC, "exp", "log") and self.at("(") and not below:
            return self.slope(name, enclosures.brackets(self, self.within))
        power = latex(above) if above else "1"
        if name in TRIGONOMETRIC and texts(above) == ["-", "1"]:
            self.fail(f"the inverse of `{command.text}` is out of the checker's reach", place)
        if not power.isdigit() or (above and name not in TRIGONOMETRIC):
            rewritings = f"({command.text}(a))^{{{power}}}", f"{command.text}(a^{{{power}}})"
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, place, *rewritings)
        base = (self.within(below),) if below and not over else ()
        if not self.at("(", "[", r"\{") or (name == "log" and self.is_at_a_power()):
            return s.Function(place, name, (self.bare_operand(command), *base), True, int(power), over)
        inside = enclosures.brackets(self, self.within)
        if len(inside.bars) > (name in ("Var", "Cov")):
            self.fail(f"a conditional `{command.text}` is out of the checker's reach", inside.place)
        if name == "log" and len(inside.parts) > 1:
            self.fail(f"`{command.text}` takes one argument", inside.place)
        self.check_what_follows(command, inside)
        bar = min(inside.bars, default=len(inside.parts))
        found = s.Function(
            place, name, (*inside.parts[:bar], *base), False, int(power), over, inside.parts[bar:]
        )
        return names.decorated(found, self, self.within)

    def is_at_a_power(self) -> bool:
        r"""Nobody raises a log as in `\log(1 - p)^{n - k}` or `\log (2 \pi)^{-1/2}`. Some take its root."""
        ahead = Cursor(self.tokens[self.position : -1], self.token.place)
        inside, exponent = ahead.enclosed()[0], ahead.scripts()[1]
        is_plain = all(token.is_number or token.text == "-" for token in exponent)
        return len(inside) > 1 and "-" in texts(exponent) and not is_plain

    def slope(self, name: str, point: s.Brackets) -> s.Node:
        place, variable = point.place, s.Name(point.place, r"\square")
        derivative = s.Derivative(
            place, r"\partial", (variable,), s.Function(place, name, (variable,)), is_open=False
        )
        return names.decorated(
            s.Brackets(place, (s.Evaluated(place, derivative, (variable,), point.parts),)), self, self.within
        )

    def check_what_follows(self, command: Token, brackets: s.Brackets) -> None:
        """A function's brackets may only start its operand, as in exp (x - 1)^2 and log(1 - p)(1 - q)."""
        name, argument, mark = v.FUNCTIONS[command.text], written(brackets), self.token
        stands_off = not brackets.is_tight and name in ("exp", *TRIGONOMETRIC)
        is_of_a_formula = name == "tr" and not isinstance(s.bare(brackets), s.Name)
        if self.at("^") and (name == "log" or is_of_a_formula or stands_off):
            power = f"^{{{latex(self.scripts()[1])}}}"
            rewritings = f"({command.text}{argument}){power}", f"{command.text}({argument}{power})"
            raise TwoReadingsError(Form.POWER_OF_FUNCTION, mark.place, *rewritings)
        is_of_a_sum = name == "log" and isinstance(s.bare(brackets), s.Terms)
        if is_of_a_sum and self.at("(", brackets.opener) and (mark.is_tight or not brackets.is_tight):
            rest = written(enclosures.brackets(self, self.within))
            rewritings = rf"\log({argument} {rest})", rf"\log{argument} \cdot {rest}"
            raise TwoReadingsError(Form.OPERAND, mark.place, *rewritings)

    def bare_operand(self, command: Token) -> s.Node:
        name = v.FUNCTIONS[command.text]
        kin = next((each for each in KIN if name in each), set())
        if name in ("max", "min"):
            self.fail(f"write `{command.text}(a, b)`, or `{command.text}_k z_k`", command.place)
        if not self.at("{"):
            start, operand = self.position, self.product(until=kin)
            check_no_gap(command, self.tokens[start : self.position])
            return operand
        brace, operand = self.token, self.within(self.argument())
        if isinstance(operand, s.Terms) or not self.at_end(kin):
            inside = plain(operand)
            rewritings = f"({command.text}({inside})) ...", f"{command.text}({inside} ...)"
            raise TwoReadingsError(Form.BRACES, brace.place, *rewritings)
        return operand


def first_index(scripts: list[str]) -> str:
    """The letter that starts the script below an operator, unless a mark makes it another name."""
    match scripts:
        case ["_", "{", _, "'" | "_" | "^", *_]:
            return ""
        case ["_", "{", letter, *_] | ["_", letter, *_]:
            return letter
    return ""


def check_no_gap(command: Token, operand: list[Token]) -> None:
    r"""A space may end the operand, as in `\log 2 \pi \, a`. Nobody parts the factors of a density so."""
    if command.text == r"\log" and not operand[0].is_number:
        return
    for at, depth in enumerate(accumulate(token.nesting for token in operand[:-1]), 1):
        if depth == 0 and operand[at].gap:
            first, rest = latex(operand[:at]), latex(operand[at:])
            rewritings = f"{command.text}({first} {rest})", f"{command.text}({first}) {rest}"
            raise TwoReadingsError(Form.OPERAND, operand[at].place, *rewritings)


def without_operators(brackets: s.Brackets) -> s.Brackets:
    r"""In `(\frac{d}{dx} - 1) f`, the derivative is not of -1."""
    inside = s.bare(brackets)
    for term in inside.terms if isinstance(inside, s.Terms) else (inside,):
        last = s.side_by_side(s.unsigned(term))[-1]
        if isinstance(last, s.Derivative) and last.is_open and isinstance(last.body, s.Negated):
            factors = s.side_by_side(last.body.body)
            if len(factors) > 1 and isinstance(s.bare(factors[-1]), s.Terms):
                continue  # as in a chain rule through -y (w x + b)
            raise TwoReadingsError(Form.LONG_DERIVATIVE, last.place, written(last), "f' - ... f")
    return brackets


def complaint(token: Token) -> str:
    """About a token that cannot start an expression."""
    text = token.text
    if text in v.OUT_OF_REACH:
        return f"{v.OUT_OF_REACH[text]} is out of the checker's reach"
    if text in v.OPTIMA:
        return rf"`{token.shown}` stands alone on one side of a relation, in a `show` or an `assume`"
    if text == PROSE:
        return "words cannot stand inside a formula: put a reason at the end of its row, or after `#`"
    if text == SEVERAL_WORDS:
        return r"an upright font goes on one word, as in `\operatorname{softmax}`"
    if text.startswith("\\") and text not in ENDS and not token.nesting:
        return f"`{token.shown}` is not part of the notation, or cannot stand here"
    return f"expected an expression here, not `{token.shown}`" if text else "an expression is missing"
