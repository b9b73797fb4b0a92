"""What is said of random variables: where they are drawn from, and which are independent."""

from dataclasses import replace

from derivations.notation import tree as t
from derivations.notation.claims import Domain, Independent, Link
from derivations.notation.errors import NotationError, Place
from derivations.notation.meaning import arrays
from derivations.notation.meaning.arrays import OUTCOME, ShapeError
from derivations.notation.meaning.names.calls.overloads import DENSITIES
from derivations.notation.meaning.names.calls.subjects import stem
from derivations.notation.meaning.names.chance import labelled
from derivations.notation.meaning.names.chance.events import as_number
from derivations.notation.meaning.scope import Value
from derivations.notation.readings import Form, TwoReadingsError
from derivations.notation.statements.binders import Binder, indexed
from derivations.notation.statements.declarations.variables import variables
from derivations.notation.statements.relations import related
from derivations.notation.statements.sets import Region
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import atom, written
from derivations.notation.text.lines import Line
from derivations.notation.text.tokens import Token, is_bracketed, split

LABELS = (*DENSITIES, "D", r"\mathcal{D}")  # any other letter may name a law that a reader knows


def is_named_only(theory: Theory, law: s.Node) -> bool:
    """Whether a distribution is only a label, such as P or p(x), of which nothing is known."""
    name, *_ = s.side_by_side(law)
    return (
        isinstance(name, s.Name)
        and stem(name.letter) in map(stem, LABELS)
        and not theory.known().readings(name)
    )


def drawn_from(theory: Theory, line: s.Drawn) -> Theory:
    """The label lets a mean's script say where its variables come from. It says nothing else."""
    line = labelled(theory.known(), line)
    if line.given:
        raise NotationError("a conditional distribution is out of the checker's reach", line.place)
    values = (each for each in theory.scope.values() if isinstance(each, Value))
    if any(each.drawn and each.drawn.law == line.law for each in values):
        raise NotationError("two variables with one distribution are out of the checker's reach", line.place)
    for variable in line.variables:
        value = theory.scope.get(variable.name) if isinstance(variable, s.Variable) else None
        if not isinstance(value, Value) or not value.array.is_random or value.drawn or value.definition:
            raise NotationError("name each random variable's distribution once, after its set", line.place)
        theory = theory.naming(written(variable), replace(value, drawn=line))
    return theory


def gaussians(theory: Theory, line: Line, names: list[Token], law: s.Node) -> Theory:
    """Its mean and its variance become hypotheses."""
    match s.side_by_side(law):
        case s.Name(_, r"\mathcal{N}" | "N", (), None), s.Brackets(_, (_, _) as moments, bars=()):
            check_is_a_variance(theory, moments[1])
            over = indexed(theory, line.halves()[1], line.place)
            mean, variance = (over.theory.context().array(over.theory.known()(each)) for each in moments)
        case _:
            raise NotationError(
                r"the distributions that the checker knows are `\mathcal{N}(\mu, \sigma^2)`, "
                "Bernoulli, Binomial, Categorical, Uniform, a function in scope, and a label such as `P`",
                law.place,
            )
    if mean.is_random or variance.is_random or mean.layout not in ("", "r"):
        raise ShapeError(
            "the mean of a Gaussian is a constant number or column, and its variance is constant"
        )
    axes = (mean if mean.layout and mean.is_sized else variance).ranges()[:1]
    theory = variables(theory, line, names, Region(Domain(), tuple(each[1:] for each in axes)), "gaussian")
    inner = replace(theory, scope={**over.theory.scope, **theory.scope})
    for run in split(names, ",")[0]:
        member = inner.resolved(run, line.place)
        for moment, value in (("E", mean), ("Var", variance)):
            claims = related(inner.context().array(s.Function(line.place, moment, (member,))), "=", value)
            theory = theory.assuming([Link(over.around(claim), line.place) for claim in claims])
    return theory


def check_is_a_variance(theory: Theory, spread: s.Node) -> None:
    """A root, or one σ that is not squared, looks like a standard deviation."""
    names = [each for each in s.walk(spread) if isinstance(each, s.Name) and each.letter == r"\sigma"]
    is_squared = any(isinstance(each, s.Power) for each in s.walk(spread))
    rewritings = f"{atom(spread)}^2", r"let v \in \mathbb{R}_{>0}"
    if isinstance(spread, s.Root) or (len(names) == 1 and not is_squared):
        raise TwoReadingsError(Form.SPREAD, spread.place, *rewritings)
    if not is_squared and any(isinstance(each, s.Root) for each in s.walk(spread)):
        theory.known().trace.doubt(Form.SPREAD, spread.place, *rewritings)


def independent(theory: Theory, line: Line) -> Theory:
    body, tail = line.halves()
    over = indexed(theory, tail, line.place)
    groups = [[member(over, each, line.place) for each in bracketed(run)] for run in split(body, ",")[0]]
    found = Independent.of([(name, len(indices)) for name, indices in group] for group in groups)
    if len(found.free) < sum(map(len, groups)) or (len(groups) == 1 and not found.members[0][1]):
        raise NotationError("name two random variables, each once, or the members of a family", line.place)
    if any(indices != group[0][1] for group in groups for _, indices in group):
        raise NotationError("names in one pair of brackets take the same indices", line.place)
    return theory.assuming([Link(found, line.place)])


def bracketed(tokens: list[Token]) -> list[list[Token]]:
    """The names in `(x, y)`, which make one member between them."""
    return split(tokens[1:-1], ",")[0] if is_bracketed(tokens) else [tokens]


def member(over: Binder, tokens: list[Token], place: Place) -> tuple[str, tuple[t.Expr, ...]]:
    """A random variable, and those of its indices that run over the whole of their ranges."""
    array = over.theory.context().array(as_number(over.theory.resolved(tokens, place)))
    entry = arrays.unguarded(array.entry.body)
    if isinstance(entry, t.Symbol) and entry.indices[:1] == (OUTCOME,):
        variable = next(each for each in over.theory.declared.variables if each.name == entry.name)
        count = len(entry.indices) - 1 - len(array.axes)
        axes: dict[t.Expr, t.Axis] = {each.index: each[1:] for each in over.ranges.values()}
        written, own = entry.indices[1 : 1 + count], entry.indices[1 + count :]
        is_whole = [axes.pop(index, None) for index in written] == [*variable.axes[1 : 1 + count]]
        if is_whole and [index.free for index in own] == [{name} for name in array.entry.names]:
            return entry.name, written
    wanted = r"a name from a `random` line, or `X_i` with a `for` over all of its members"
    raise NotationError(f"expected {wanted}", tokens[0].place if tokens else place)
