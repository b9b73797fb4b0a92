"""A text for each expression, such that expressions with one text have one value.

The text ignores the names of bound indices, the order of terms and factors, and the order of nested sums.
"""

from functools import lru_cache
from urllib.parse import quote

from derivations.checker.kernel.index_order import Names, ordered_indices
from derivations.notation import tree as t
from derivations.notation.claims import Range


def key(expr: t.Expr, names: Names | None = None) -> str:
    """`names` has the texts of the indices that are bound round the expression."""
    used = [pair for pair in names.items() if pair[0] in expr.free] if names else ()
    return cached_key(expr, frozenset(used))


@lru_cache(maxsize=20_000)
def cached_key(expr: t.Expr, pairs: frozenset[tuple[str, str]]) -> str:
    names = dict(pairs)
    # New labels are longer than those outside, so they cannot be mistaken for them.
    prefix = "@" * (1 + max((label.count("@") for label in names.values()), default=0))
    match expr:
        case t.Symbol(name, indices, integer):
            subscripts = ",".join(key(index, names) for index in indices)
            return f"{names.get(name) or escaped(name)}[{subscripts}]{'!' * integer}"
        case t.Lambda(bound, body):
            names |= {name: f"{prefix}{at}" for at, name in enumerate(bound)}
            return f"{prefix}{len(bound)}:{key(body, names)}"
        case t.Sum():
            ranges, factors = flatten(expr)
            order = ordered_indices(ranges, factors, key, names, prefix)
            names |= {name: f"{prefix}{at}" for at, name in enumerate(order)}
            limits = sorted(
                f"{names[name]}={key(low, names)}..{key(high, names)}" for name, low, high in ranges
            )
            return f"Sum({','.join(limits)};{','.join(sorted(key(factor, names) for factor in factors))})"
        case t.Delta(t.Add((t.Mul((t.Number(-1), a)), b) | (b, t.Mul((t.Number(-1), a)))), t.Number(0)):
            return f"Same({','.join(sorted((key(a, names), key(b, names))))})"  # so I is its own transpose
        case t.Integral(term, low, high, axis):
            region = ",".join(key(part, names) if part else "" for part in (low, high, *axis))
            return f"Integral({region};{key(term, names)})"
        case t.Determinant(low, high, entry):
            entries = min(key(entry, names), key(flip(entry), names))
            return f"Det({key(low, names)},{key(high, names)},{entries})"
        case t.Inverse(low, high, entry, row, column):
            ways = ((low, high, entry, row, column), (low, high, flip(entry), column, row))
            return min(f"Inverse({','.join(key(part, names) for part in way)})" for way in ways)
        case t.Applied(name, component, slopes, low, high, argument):
            outputs = ",".join(key(index, names) for index in component)
            inputs = ",".join(sorted(key(index, names) for index in slopes))
            point = ",".join(key(part, names) for part in (low, high, argument))
            return f"Applied({escaped(name)};{outputs};{inputs};{point})"
    parts = [key(part, names) for part in expr.parts]
    plain = [str(field) for field in expr.fields if isinstance(field, t.Rational | str)]
    parts = sorted(parts) if isinstance(expr, t.Add | t.Mul) else parts
    return f"{type(expr).__name__}({','.join(parts + plain)})"


def escaped(name: str) -> str:
    """The name without the punctuation of a key, so that it cannot pass for a larger expression."""
    return quote(name, safe="\\{}^'*+#")


def flip(entry: t.Lambda) -> t.Lambda:
    """The transpose. It has the same determinant, and the transposed inverse."""
    return t.Lambda(entry.names[::-1], entry.body)


def flatten(outer: t.Sum) -> tuple[list[Range], list[t.Expr]]:
    """Nested sums over independent ranges, as one sum of one product."""
    ranges: list[Range] = []
    factors: list[t.Expr] = []
    waiting: list[t.Expr] = [outer]
    while waiting:
        match expr := waiting.pop():
            case t.Mul(parts):
                waiting += parts
            case t.Power(t.Sum() as base, t.Number(int(power))) if 0 < power < 5:
                waiting += [base] * power
            case t.Sum(low, high, term) if not any(each.name in low.free | high.free for each in ranges):
                ranges.append(Range(t.fresh(""), low, high))
                waiting.append(term(ranges[-1].index))
            case _:
                factors.append(expr)
    return ranges, factors
