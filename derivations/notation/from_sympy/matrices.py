"""Reads an expression in SymPy's matrix symbols."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from derivations.notation import tree as t
from derivations.notation.from_sympy.symbols import MismatchError, kind
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import Array, linear_algebra


def matrix(thing: Any, number: Callable[[Any], t.Expr], symbol: Callable[[Any], Array]) -> Array:
    """`number` reads what is not a matrix, and `symbol` a MatrixSymbol."""

    def read(part: Any) -> Array:
        return matrix(part, number, symbol)

    if not getattr(thing, "is_Matrix", False):
        return arrays.scalar(number(thing))
    match kind(thing):
        case "MatrixSymbol":
            return symbol(thing)
        case "Identity":
            return arrays.identity()
        case "ZeroMatrix":
            return arrays.ZERO
        case "MatAdd":
            return arrays.entrywise([*map(read, thing.args)], "add", lambda *entries: t.Add(entries))
        case "MatMul":
            return linear_algebra.chained([*map(read, thing.args)])
        case "HadamardProduct":
            return reduce(linear_algebra.entry_product, map(read, thing.args))
        case "Transpose":
            return linear_algebra.transpose(read(thing.arg))
        case "Inverse" | "MatPow" if thing.exp.is_Integer and 0 < abs(thing.exp) <= 8:
            base = read(thing.base)
            if thing.exp < 0:
                base = linear_algebra.inverse(base) if base.layout else linear_algebra.reciprocal(base)
            return linear_algebra.chained([base] * abs(int(thing.exp)))
        case "ImmutableDenseMatrix" | "MutableDenseMatrix":
            return arrays.written_out([number(entry) for entry in thing], thing.cols)
    raise MismatchError(f"the checker cannot read SymPy's {kind(thing)}")
