"""Random well-typed expressions over one theory, and the sets of hypotheses to read them under."""

from fractions import Fraction
from itertools import product

from derivations.checker.refuter.chance import SPACE, Space
from derivations.checker.verdicts.session import Session
from derivations.notation import Fence
from derivations.notation import tree as t
from derivations.notation.claims import Claim, Declared, Domain, Function, Independent, Link, Range, Variable
from derivations.notation.errors import Place
from derivations.notation.statements.declarations import stated
from derivations.notation.statements.steps import argument
from derivations.notation.statements.theory import Theory
from derivations.notation.text.lines import read_lines
from tests.checker.fuzzing import Settings

DECLARATIONS = r"""
let n, d \in \mathbb{N}
let a, b, s \in \mathbb{R}
let u, p \in \mathbb{R}^n
let w \in \mathbb{R}^{0..d}
let A \in \mathbb{R}^{n \times n}
let y_i \in \{-1, 1\} for i \in 1..n
let k, l \in 1..n
let j \in 0..d
"""
HYPOTHESES = [
    "",
    r"assume s > 0" "\n" r"assume p_i > 0 for i \in 1..n",
    r"assume s < 0" "\n" r"assume a \ne 0" "\n" r"assume p_i \ge 0 for i \in 1..n",
    r"assume w_0 = 1" "\n" r"assume b = a^2" "\n" r"assume \sum_{i=1}^{n} u_i y_i = 0",
    r"assume \det A \ne 0" "\n" r"assume 0 < s < 1",
]
N, D, K, L, J = (t.Symbol(name, (), True) for name in "ndklj")
AXES = {"u": [(t.ONE, N)], "p": [(t.ONE, N)], "y": [(t.ONE, N)], "w": [(t.ZERO, D)], "A": [(t.ONE, N)] * 2}
NUMBERS = [0, 1, 2, -1, 3, Fraction(1, 2), -2, 8]
EXPONENTS = [2, 2, -1, -1, 3, 0, -2, Fraction(1, 2), Fraction(3, 2)]
RELATIONS = "=≠<≤>≥"

# The functions and random variables: X is a family over 1..n, and Y is a number.
FUNCTIONS = Function("f", (t.ONE, N)), Function("g", (t.ONE, t.ONE)), Function("h", (t.ONE, N), (t.ONE, N))
RANDOM = (
    Variable(t.OUTCOMES[1].name, domain=Domain(True, t.ONE)),
    Variable("X", "ω_", (t.OUTCOMES, (t.ONE, N)), kind="random"),
    Variable("Y", "ω", (t.OUTCOMES,), kind="random"),
)
EACH, OUTCOME = Range("e#", t.ONE, N), t.Symbol("ω#", (), True)
MEAN = t.Expectation(*t.OUTCOMES, t.Lambda((OUTCOME.name,), t.Symbol("X", (OUTCOME, EACH.index))))
CHANCE = [  # one for each set of hypotheses
    [Independent((("X", 1), ("Y", 0)))],
    [Independent((("X", 0), ("Y", 0)))],
    [Independent((("X", 1),)), Claim(MEAN, "=", t.Symbol("b"), (EACH,))],
    [],
    [Independent((("X", 1), ("Y", 0)))],
]


def session_of(text):
    """A session on the declarations and hypotheses of a block, and the claims that the block shows."""
    theory, claims = Theory(), []
    for line in read_lines(Fence("fuzz", 1, 1, "", "derive", "derive", text)):
        theory = stated(theory, line)
        claims += argument(theory, line).links if line.keyword == "show" else []
    return Session(theory.declared, theory.hypotheses), [link.claim for link in claims]


# Forms that the reader unfolds. In each, a and b stand for any expressions.
UNFOLDED = r"""
define S := \{i : u_i > a\}
define q(z) := \frac{e^{a u_z}}{\sum_i e^{a u_i}}
define r(z) := p_z
define F(t) := t^2 + b
define R(F) := F(a) - F'(b)
show a = \sum_{i \in S} (u_i + b) = |S| = \mathbb{1}[k \in S]
  = \mathbb{E}_{z \sim q}[b u_z] = \mathbb{E}_{z \sim r}[a + u_z] = R(F)
  = \operatorname{tr}((u_i p_m + a)_{i,m} A) = (a, w_1, \dots, w_d) w = \max(b, u_1, \dots, u_n)
  = \begin{bmatrix} u_1 p_1 & \cdots & u_n p_n \end{bmatrix} A u
"""
WRITTEN = [claim.right for claim in session_of(DECLARATIONS + UNFOLDED)[1]]


def setting(which):
    read = session_of(DECLARATIONS + HYPOTHESES[which])[0]
    declared = Declared(read.declared.variables + RANDOM, FUNCTIONS)
    session = Session(declared, [Link(each, Place(1, 1)) for each in (*read.hypotheses, *CHANCE[which])])
    session.refuter.budget.refill(10**7)
    return session, [padded(sample) for sample in session.refuter.drawn(range(16))]


SETTINGS = Settings(setting, len(HYPOTHESES), work=20_000, lifetime=2000)


def padded(sample):
    """With arbitrary entries past the ends of each array. A normal form may hold one, times 0."""
    beyond = {
        (name, indices): 7 + sum(indices) ** 2
        for name, axes in AXES.items()
        for indices in product(range(-8, 12), repeat=len(axes))
    }
    space, stray = sample.point[SPACE], [("X", (index,)) for index in range(-8, 12)]
    beyond |= {space.column(entry, 1): 7 + entry[1][0] ** 2 for entry in stray}
    wider = Space(space.faces, dict.fromkeys(stray, ()) | space.dice, space.normals, space.shared)
    return sample._replace(point=beyond | sample.point | {SPACE: wider})


class Generator:
    """Bound indices come from a pool of two names, so that sums often hide one another's index."""

    def __init__(self, random):
        self.pick = random.choice
        self.outcomes = []  # those that are bound round the expression being made

    def index(self, axis, bound):
        fitting = [t.Symbol(name, (), True) for name, own in bound.items() if own[1].free == axis[1].free]
        index = self.pick([*fitting * 4, *([K, L] if axis[1] == N else [J]), *axis])
        return self.pick([index] * 10 + [index + 1, index - 1, axis[1] + axis[0] - index])

    def entry(self, bound):
        name = self.pick(list(AXES))
        indices = tuple(self.index(axis, bound) for axis in AXES[name])
        expr = t.Symbol(name, indices, name == "y")
        for index, axis in zip(indices, AXES[name], strict=True):
            expr = t.Within(index, *axis, expr)
        return expr

    def whole(self, bound):
        return self.pick([N, N - 1, J, D + 1, K - L, *(t.Symbol(name, (), True) for name in bound)])

    def leaf(self, bound):
        if self.outcomes and self.pick([True, True, False]):
            outcome, index = self.pick(self.outcomes), self.index((t.ONE, N), bound)
            member = t.Within(index, t.ONE, N, t.Symbol("X", (outcome, index)))
            return self.pick([member, member, t.Symbol("Y", (outcome,))])
        axis = self.pick([(t.ONE, N), (t.ZERO, D)])
        return self.pick(
            [lambda: self.entry(bound)] * (6 if bound else 2)
            + [lambda: t.Symbol(self.pick("abs"))] * 3
            + [
                lambda: t.Number(self.pick(NUMBERS)),
                lambda: self.whole(bound),
                lambda: t.Delta(self.index(axis, bound), self.index(axis, bound)),
            ]
        )()

    def big(self, depth, bound):
        name = self.pick(["i#", "m#"])
        outer = [(t.ONE, t.Symbol(other, (), True)) for other in bound if other != name]
        others = [(t.ONE, N - 1), (t.Number(2), N), (t.ONE, D), (t.ONE, K), (t.ONE, t.Number(2)), (K, L)]
        axis = self.pick([(t.ONE, N)] * 6 + [(t.ZERO, D)] * 3 + others + outer)
        term = t.Lambda((name,), self.expr(depth - 1, {**bound, name: axis}))
        return self.pick([t.Sum] * 10 + [t.Product] * 2 + [t.Greatest])(*axis, term)

    def derivative(self, depth, bound):
        name = self.pick(["a", "s", "u", "w", "A", "p"])
        axes, body = AXES.get(name, []), self.expr(depth - 1, bound)
        indices = tuple(t.Symbol(f"c{at}#", (), True) for at in range(len(axes)))
        component = tuple(self.pick([K, L] if high == N else [J, t.ZERO]) for _, high in axes)
        point = t.Symbol(name, indices)
        moved = t.Lambda(tuple(each.name for each in indices), self.pick([point, point, point * 2 - 1]))
        return t.Derivative(t.Lambda((name,), body), component, moved)

    def matrix(self):
        i, m = t.Symbol("i#", (), True), t.Symbol("m#", (), True)
        entry = t.Lambda(("i#", "m#"), t.Symbol("A", self.pick([(i, m), (m, i)])))
        band = t.Lambda(entry.names, entry.body * (t.Delta(i, m) + self.pick([0, t.Delta(i, K)])))
        determinant = t.Determinant(t.ONE, N, self.pick([entry, band]))
        return self.pick([determinant, t.Inverse(t.ONE, N, entry, K, self.pick([K, L]))])

    def mean(self, depth, bound):
        self.outcomes.append(outcome := t.Symbol(self.pick(["ω#", "o#"]), (), True))
        index = t.Symbol("i#", (), True)
        term = t.Lambda((index.name,), self.expr(1, {**bound, index.name: (t.ONE, N)}))
        whole = self.pick([t.Product(t.ONE, N, term), t.Exp(t.Sum(t.ONE, N, term)), t.Sum(t.ONE, N, term)])
        body = self.expr(depth - 1, bound) * self.pick([t.ONE, self.leaf(bound), self.leaf(bound), whole])
        self.outcomes.pop()
        return t.Expectation(*t.OUTCOMES, t.Lambda((outcome.name,), self.pick([body] * 5 + [whole])))

    def integral(self, depth, bound):
        """Its variable hides the declared s."""
        s = t.Symbol("s")
        g = t.Applied("g", (), self.pick([(), (t.ONE,)]), t.ONE, t.ONE, t.Lambda(("m#",), s))
        turn = t.Indicator(s, ">", self.leaf(bound))
        factor = self.pick([s, s, g, g, s**-1, t.Exp(-s), t.Sin(s), t.Abs(s - 1), t.Root(s), turn])
        ends = [t.ZERO, t.ONE, -t.ONE, t.Number(2), t.Symbol("a"), t.Symbol("b")] * 2 + [None]
        term = t.Lambda(("s",), factor * self.expr(depth - 1, bound))
        return t.Integral(term, self.pick(ends), self.pick(ends))

    def applied(self, depth, bound):
        name, inputs, outputs = self.pick(FUNCTIONS)
        index = self.pick(["i#", "m#"])
        entry = self.expr(depth - 1, {**bound, index: inputs})
        slopes = [self.pick([K, L]) if inputs[1] == N else t.ONE for _ in range(self.pick([0, 0, 1, 2]))]
        component = (self.pick([K, L]),) if outputs else ()
        return t.Applied(name, component, tuple(slopes), *inputs, t.Lambda((index,), entry))

    def condition(self, bound):
        sides = [self.leaf(bound), self.pick([t.ZERO, t.ZERO, t.ONE, self.leaf(bound), self.expr(1, bound)])]
        first, second = (t.Indicator(sides[0], self.pick(RELATIONS), side) for side in (sides[1], t.ZERO))
        return self.pick([first] * 4 + [first * second, t.ONE - first])

    def cases(self, depth, bound):
        """Branches may leave a gap or overlap, and a value may be defined only under its condition."""
        first, second = self.condition(bound), self.condition(bound)
        rest = [(t.ONE - first,)] * 4 + [(second,), (second, (t.ONE - first) * (t.ONE - second))]
        conditions = (first, *self.pick(rest))
        values = [self.expr(depth - 1, bound) for _ in conditions]
        if isinstance(first, t.Indicator):
            gap = first.left - first.right
            values[0] *= self.pick([t.ONE, t.ONE, gap**-1, t.Log(gap), t.Root(-gap)])
        return t.Cases(conditions, tuple(values))

    def expr(self, depth, bound):
        def part():
            return self.expr(depth - 1, bound)

        def cancelling():
            same = t.Exp(part())
            return (same / (same + 1) + (same + 1) ** -1 - self.pick([0, 1])) * part()

        if depth <= 0:
            return self.leaf(bound)
        common = [lambda: part() + part(), lambda: part() * part(), lambda: self.big(depth, bound)]
        rare = [
            lambda: self.leaf(bound),
            lambda: part() - part(),
            lambda: part() ** self.pick(EXPONENTS),
            lambda: part() ** self.pick(EXPONENTS),
            lambda: part() ** self.whole(bound),
            lambda: self.derivative(depth, bound),
            lambda: self.derivative(depth, bound),
            lambda: t.Max(self.pick([t.ZERO, part()]), part()),
            lambda: t.Abs(part()),
            lambda: t.Exp(part()),
            lambda: self.pick([t.Sin, t.Cos])(part() + self.pick([0, 0, t.Pi() * self.pick(NUMBERS) / 3])),
            lambda: self.condition(bound),
            lambda: self.cases(depth, bound),
            lambda: self.applied(depth, bound),
            lambda: self.integral(depth, bound),
            lambda: t.substitute(self.pick(WRITTEN), {"a": part(), "b": part()}),
            lambda: self.mean(depth, bound),
            lambda: self.mean(depth, bound),
            lambda: self.pick([t.Log, t.Root])(self.pick([part(), part() ** 2, t.Exp(part()) + 1])),
            lambda: self.pick([self.matrix, cancelling, lambda: t.Factorial(self.whole(bound))])(),
        ]
        return self.pick(common * 4 + rare)()
