"""Declares a function of which nothing is known, but that it is smooth."""

from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.claims import Domain, Function
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import ShapeError
from derivations.notation.meaning.scope import Arbitrary
from derivations.notation.statements.declarations.heads import read_head
from derivations.notation.statements.declarations.sharing import check_new
from derivations.notation.statements.sets import Region, region
from derivations.notation.statements.theory import Theory
from derivations.notation.text.tokens import Token, split


def functions(theory: Theory, names: list[Token], kinds: list[Token], place: Place) -> Theory:
    takes, *gives = split(kinds, r"\to")[0]
    ends = [region(theory, run, place) for run in split(takes, r"\times")[0] + gives]
    if len(gives) != 1 or ends[-1].axes[1:] or any(each != Region(Domain(), each.axes) for each in ends):
        wanted = r"from numbers, columns or matrices to `\mathbb{R}` or `\mathbb{R}^d`"
        raise NotationError(f"a function goes {wanted}", place)
    *sizes, outputs = (arrays.flat_axis(each.axes) if each.axes else None for each in ends)
    matrices = {at: each.axes for at, each in enumerate(ends) if each.axes[1:]}
    for run in split(names, ",")[0]:
        head = read_head(run, place, theory.known(), ())
        if head.parameters:
            raise NotationError("declare a function by its name alone", head.place)
        check_new(head, theory.known(), is_function=True)
        function = Function(head.name, all_inputs(sizes), outputs)
        declared = theory.declared._replace(functions=(*theory.declared.functions, function))
        theory = replace(
            theory.naming(head.name, Arbitrary(function, tuple(sizes), matrices=matrices)), declared=declared
        )
    return theory


def all_inputs(sizes: list[t.Axis | None]) -> t.Axis:
    """The axis of the column that holds every argument."""
    if not any(sizes):
        return t.ONE, t.Number(len(sizes))
    axes = [axis or (t.ONE, t.ONE) for axis in sizes]
    if len(axes) > 1 and any(low != t.ONE for low, _ in axes):
        raise ShapeError("the columns of a function of several arguments count from 1")
    return axes[0][0], arrays.tidy_size(t.Add(tuple(high for _, high in axes)))
