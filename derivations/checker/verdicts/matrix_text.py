"""Prints sums as the products, traces and inverses of the author's matrices, wherever that is what they are.

A sum is only printed so if it runs over the whole of each array in it. Anything else stays a sum.
"""

from collections.abc import Iterator
from dataclasses import replace

from derivations.checker.kernel.keys import key
from derivations.checker.search.matrices.chains import Chain, Matrix, chain_of, number, summands, transposed
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared
from derivations.notation.printer import (
    ATOM,
    FACTOR,
    INDICES,
    PRODUCT,
    REALS,
    RELATIONS,
    SUM,
    Piece,
    Printer,
    bracketed,
    show_entry,
)


def show_with_matrices(claim: Claim, declared: Declared) -> str:
    """A claim about each entry of a column or a matrix is printed as one about the whole."""
    printer = MatrixPrinter(declared, claim.left.free | claim.right.free)
    for count in (2, 1):
        if len(claim.ranges) >= count and claim.relation == "=":
            rows, columns, *_ = *(each[1:] for each in claim.ranges[-count:]), None
            names = (*(each.name for each in claim.ranges[-count:]), t.fresh(""))[:2]
            left, right = (Matrix(rows, columns, t.Lambda(names, side)) for side in (claim.left, claim.right))
            if (first := printer.whole(left)) and (second := printer.whole(right)):
                return f"{first[0]} {RELATIONS[claim.relation]} {second[0]}"
    return printer.claim(claim)


class MatrixPrinter(Printer):
    def __init__(self, declared: Declared, free: frozenset[str]) -> None:
        self.variables = {each.name: each for each in declared.variables}
        super().__init__(declared.layouts, free)

    def choose(self, name: str, usual: str = INDICES) -> str:
        """A law's real variable whose own letter is taken gets one that does not look like an index."""
        is_real = name in self.variables and not self.variables[name].domain.is_whole
        return super().choose(name, REALS if is_real else usual)

    def piece(self, expr: t.Expr) -> Piece:
        chain = chain_of(number(expr)) if isinstance(expr, t.Sum) else None
        ways = [chain.factors, transposed(chain.factors)] if chain and chain.factors else []
        pieces = [*filter(None, (self.chain(Chain((), tuple(factors))) for factors in ways))]
        if not chain or not pieces:
            return super().piece(expr)
        piece = min(pieces, key=lambda each: len(each[0]))  # the one with fewer transposes
        return self.scaled(chain, (rf"\operatorname{{tr}}({piece[0]})", FACTOR) if chain.is_trace else piece)

    def matrix(self, square: t.Determinant | t.Inverse | t.LeastEigenvalue) -> Piece:
        return self.whole(Matrix.inside(square)) or super().matrix(square)

    def column(self, call: t.Applied) -> Piece:
        entry = t.Lambda((*call.argument.names, t.fresh("")), call.argument.body)
        return self.whole(Matrix((call.low, call.high), None, entry)) or super().column(call)

    def whole(self, matrix: Matrix) -> Piece | None:
        """The matrix by the author's names, if it has such a form."""
        if matrix.entry.body == t.ZERO:
            return "0", ATOM
        if piece := self.written_out(matrix):
            return piece
        if len(terms := matrix.terms) > 1:
            pieces = [*filter(None, map(self.whole, terms))]
            text = " + ".join(text for text, _ in pieces).replace("+ -", "- ")
            return (text, SUM) if len(pieces) == len(terms) else None
        chain = chain_of(matrix)
        return (self.chain(chain) if chain else None) or self.over_a_family(matrix)

    def written_out(self, matrix: Matrix) -> Piece | None:
        """A matrix of which each term is in just one place, as one is that the author wrote out."""
        sizes = [
            side[1].value
            for side in (matrix.rows, matrix.columns)
            if side and isinstance(side[1], t.Number) and side[0] == t.ONE
        ]
        cells: dict[tuple[t.Rational, ...], list[t.Expr]] = {}
        for term in summands(matrix.entry.body) if len(sizes) == 2 else ():
            factors = [*factors_of(term)]
            places = dict(filter(None, map(place_of, factors)))
            rest = t.Mul(tuple(each for each in factors if not place_of(each)))
            if places.keys() != set(matrix.entry.names) or not rest.free.isdisjoint(places):
                return None
            cells.setdefault(tuple(map(places.__getitem__, matrix.entry.names)), []).append(rest)
        if not cells:
            return None
        rows, columns = (range(1, int(size) + 1) for size in sizes)
        lines = (" & ".join(self.text(t.Add(tuple(cells.get((r, c), ())))) for c in columns) for r in rows)
        return r"\begin{pmatrix} " + r" \\ ".join(lines) + r" \end{pmatrix}", ATOM

    def over_a_family(self, matrix: Matrix) -> Piece | None:
        """Σ_i x_i x_i^T, or a multiple of it."""
        names, body = matrix.entry.names, matrix.entry.body
        parts = body.factors if isinstance(body, t.Mul) else (body,)
        scalars = tuple(each for each in parts if each.free.isdisjoint(names))
        match [each for each in parts if each not in scalars]:
            case [t.Sum(low, high, term)] if (low.free | high.free).isdisjoint(names):
                outer, index = dict(self.letters), t.Symbol(t.fresh(term.names[0]), (), True)
                limits = f"_{{{self.choose(index.name)}={self.text(low)}}}^{{{self.text(high)}}}"
                inside = self.whole(replace(matrix, entry=t.Lambda(names, term(index))))
                self.letters = outer
                text = inside and rf"\sum{limits} {bracketed(inside, PRODUCT)}"
                return self.scaled(Chain(scalars, ()), (text, PRODUCT)) if text else None
        return None

    def chain(self, chain: Chain) -> Piece | None:
        pieces = [*filter(None, map(self.factor, chain.factors))]
        if len(pieces) < len(chain.factors):
            return None
        if len(pieces) > 1:
            return self.scaled(chain, (" ".join(bracketed(each, FACTOR) for each in pieces), PRODUCT))
        return self.scaled(chain, pieces[0] if pieces else ("I", ATOM))

    def scaled(self, chain: Chain, piece: Piece) -> Piece:
        text, tightness = self.product(t.Mul(chain.scalars))
        if text == "1":
            return piece
        sign, text = ("-", text[1:]) if text.startswith("-") else ("", text)
        is_loose = any(isinstance(each, t.Sum) for each in chain.scalars) or (tightness == SUM and not sign)
        times = (
            "" if text == "1" else f"({text}) " if is_loose and not text.startswith(r"\frac") else f"{text} "
        )
        return f"{sign}{times}{bracketed(piece, PRODUCT)}", SUM if sign else PRODUCT

    def factor(self, matrix: Matrix) -> Piece | None:
        if matrix.is_diagonal:
            inside = self.factor(replace(matrix, columns=None, is_diagonal=False))
            return inside and (rf"\operatorname{{diag}}({inside[0]})", FACTOR)
        if matrix.rows and (piece := self.upright(matrix)):
            return piece
        piece = self.upright(matrix.T) if matrix.columns else None
        return piece and (rf"{bracketed(piece, ATOM)}^\top", FACTOR)

    def upright(self, matrix: Matrix) -> Piece | None:
        """A matrix or a column that is not a product, nor a transpose."""
        names = matrix.entry.names[: 2 if matrix.columns else 1]
        own = tuple(t.Symbol(name, (), True) for name in names)
        match body := matrix.entry.body:
            case t.Symbol(name, indices) if name in self.variables and indices[-len(own) :] == own:
                return self.named(body, [side for side in (matrix.rows, matrix.columns) if side], names)
            case t.Inverse() if matrix.inverted and self.spans(matrix, body):
                inside = self.whole(matrix.inverted)
                return inside and (f"{bracketed(inside, ATOM)}^{{-1}}", FACTOR)
            case t.Add((_, _, *_)):
                return self.whole(matrix)
            case t.Expectation(term=term):
                inside = self.whole(replace(matrix, entry=t.Lambda(matrix.entry.names, term(t.ONE))))
                return inside and (rf"\mathbb{{E}}[{inside[0]}]", ATOM)
            case t.Applied(name, (), slopes) if slopes == own and body.argument.free.isdisjoint(names):
                nabla = r"\nabla" + "^2" * (len(own) == 2)
                text = f"{nabla} {self.letters[name]}({self.column(body)[0]})"
                return (text, FACTOR) if self.spans(matrix, body) else None
        return None

    def spans(self, matrix: Matrix, node: t.Inverse | t.Applied) -> bool:
        return all(is_same(side, (node.low, node.high)) for side in (matrix.rows, matrix.columns) if side)

    def named(self, entry: t.Symbol, sides: list[t.Axis], names: tuple[str, ...]) -> Piece | None:
        variable, member = self.variables[entry.name], entry.indices[: -len(sides)]
        if not variable.layout.endswith("rc"[: len(sides)]) or any(each.free & set(names) for each in member):
            return None
        if not all(map(is_same, sides, variable.axes[-len(sides) :])):
            return None
        text = show_entry(self.letters[entry.name], [*map(self.text, member)], variable.layout)
        return text, FACTOR if "^" in text else ATOM


def factors_of(term: t.Expr) -> Iterator[t.Expr]:
    if isinstance(term, t.Mul):
        yield from (each for factor in term.factors for each in factors_of(factor))
    else:
        yield term


def place_of(factor: t.Expr) -> tuple[str, t.Rational] | None:
    """The index and the number of δ(i, 2), as it is written or in normal form."""
    match factor:
        case t.Delta(t.Symbol(name, ()), t.Number(value)):
            return name, value
        case t.Delta(t.Add((t.Number(value), t.Symbol(name, ()))), t.Number(0)):
            return name, -value
    return None


def is_same(first: t.Axis, second: t.Axis) -> bool:
    return [*map(key, first)] == [*map(key, second)]
