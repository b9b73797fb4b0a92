"""The one table of forms that have two readings. The manual prints it, and a test holds the two together.

A reading is taken only where the other is ill-formed, has the same value, or is one that no mathematician
would mean. It is then noted, for `--explain` and for a refutation. Otherwise the text is refused. Where only
custom sets the other reading aside, a step that fails is refused too, and is not called false.
"""

from enum import Enum
from typing import NamedTuple

from derivations.notation.errors import NotationError, Place


class Row(NamedTuple):
    readings: str
    taken: str
    refused: str


class Form(Enum):
    ROWS = Row(
        "one formula, or two",
        r"A row that starts with a sign or a relation carries on. One with a left side of its own is new",
        r"`-c = d` as an indented line, or a row with no `&=`; `a = b && \times 2`; `a \quad b`; `[a \; b]`; "
        r"`[u_1 \dots u_n]`; `0 \le a, b \le 1`; `show a = b, c > 0`; `a^2 > 1 \iff a < -1, a > 1`; "
        "a chain whose rows have different conditions; a step that fails, with *or* between its rows; "
        r"`A \implies B, C \implies D` on one line; `\text{for } x = 0 \text{ and } x = a`; "
        "a later row with no relation, unless the first has none",
    )
    WORDS = Row(
        "a reason, or a condition",
        r"`\text{...}` that is set apart, or has a space in it, is a reason. One word alone is a name, "
        "and so are words where an expression must stand",
        r"One that could add to its step, as `\text{only if}` does, or ends with maths "
        "and names no rule or cause; any on a `let` or an `assume`; "
        "on a step that fails, any that holds a relation, or that names no rule and says no *by* or *since*",
    )
    BRACES = Row(
        "as it prints, or as it is grouped",
        "As it prints, where the two agree",
        r"`a - {b + c}`; `{a b}^2`; `\log{a}^2`; `2 \underbrace{a + b}`",
    )
    DIGITS = Row(
        "one number, or a product",
        r"`2 \cdot 3`; `\frac12`",
        r"`2 3`; `2 \frac{1}{2}`; `a^10`; `1e-3`",
    )
    PLAIN_WORD = Row(
        "a function, or a product of letters",
        "`exp(a)`, `log a` and `tr(A)` are the functions, whatever is declared",
        r"`e x p(a)`; `MSE` if `\mathrm{MSE}` and all its letters are declared",
    )
    CALL = Row(
        "a value at a point, or a product",
        "A call if the name is a function. Else a product, as in `r (1 - r)`",
        r"`r(0)` and `r(a)`; `r(a + 1)` if the definition of `r` holds `a`; `\sigma(a + b)`; `\Delta a`; "
        "`L(a - b)`, `L^2(a)` and a bare `L` in a step that fails, if `L` is a number and a function",
    )
    DENSITY = Row(
        "one density at other arguments, or another density",
        r"The head with the same bars and letters. `p(y = 1 \mid x)` is `p(y \mid x)` at 1",
        r"`p(y \mid x)` if only `p(x \mid y)` is defined; `p(1)` if `p(x)` and `p(y)` both are; "
        r"`p(x_2)` if only `p(x_1)` is; `\mathrm{KL}(q(z) \Vert p(x, z))`",
    )
    OPERAND = Row(
        "a function of one factor, or of several",
        r"All in `\log 2 \pi a`, `\log \frac{1}{a} \exp(b)`, `\sin 2 a`, `\operatorname{tr} A B`, "
        r"`\log a^k b^n`, `\log \frac{1}{n} \sum_{i=1}^n u_i` and `\log p(x \mid y) p(y)`. "
        r"One in `\log \lambda \sum_i x_i`",
        r"`\log a b`; `\cos(n + 1) a`; "
        r"`\log a \cdot b`; `\log a / b`; `\log(1 - a)(1 - b)`; `\log \sum_i u_i / a`",
    )
    POWER_OF_FUNCTION = Row(
        "a power of the value, or of the argument",
        r"Of the value, in `\exp(a)^2`, `\operatorname{tr}(A)^2`, `f(a)^2` and `\mathbb{E}[X]^2`. "
        r"Of the argument in `\log(1 - p)^{n - k}` and `\mathbb{E}(X - a)^2`. "
        r"The mean is of the whole term in `\mathbb{E}(X - \mu)(Y - \nu)` and `\mathbb{E}_x f(x) g(x)`",
        r"`\log(a)^2`; `\exp (a)^2`; `\log^2 a`; `\operatorname{tr}(A B)^2`; `\mathbb{E}(X + Y)^2`; "
        r"`\mathbb{E}[X - a]^2`; `\mathbb{E} X \cdot Y`; `\mathbb{E}[(X - a)^2] - \mathbb{E}(X - a)^2`; "
        "a step that fails beside a power or a factor that was taken for the argument's",
    )
    SLASH = Row(
        "a divisor of one factor, or of several",
        r"`a / b \cdot c` divides by `b`, and `(a - b)^2 / 2 c^2` by all that follows",
        r"`a / b c`; `a / \sum_i u_i \cdot b`",
    )
    LONG_SUM = Row(
        "a sum of one term, or of several",
        r"Of the rest of its term, or as far as its index goes: `\sum_i u_i - v_i`",
        r"`\sum_i u_i - v_i + a`; `\sum_i \sum_j u_j - u_i`; `\mathbb{E}_{x \sim q} f(x) - g(x)`",
    )
    LONG_PRODUCT = Row(
        "a product or a maximum of some factors, or of all",
        r"Of the rest of its term, short of one over the same index: all of `u_i a` in `\prod_i u_i a`. "
        r"The prior in `\prod_j p(x_j \mid y) p(y)` stands outside, "
        r"as the second of `\prod_i u_i \prod_j v_j` does",
        r"Any other factor without it: `\prod_i u_i a^n`; `\prod_i u_i \cdot a \cdot \prod_j v_j`",
    )
    IMPLIED_RANGE = Row(
        "one range, or another",
        r"`\sum_i` runs over the range of whatever `i` subscripts. `\sum_{1 \le i, j \le k}` bounds both",
        r"Two ranges, or none; `\sum_i u_{i+1}`; `\sum_{i=1} u_i`; `\prod_{i=n}^{2} u_i`",
    )
    SECOND_USE = Row(
        "the index of a sum, or the same letter outside it",
        r"The index, under its sum: `u_k / \sum_k u_k`",
        r"With `k` declared: a step that fails; `\sum_k u_k - v_k`; `\sum_k u_k \cdot v_k`; "
        r"`\sum_{k=1}^{k}`; `\sum_{z_i} \sum_{z_j}`, which may be one member twice",
    )
    DOTS = Row(
        "every index between, or some of them",
        r"Every one, where the two ends differ in one index: `u_1 + \cdots + u_d`",
        r"`u_1 + u_3 + \cdots + u_d`; `u_2 + \cdots + u_{2 d}`; `u_j + \cdots + u_k`; `\{k_1, \dots, k_n\}`; "
        r"`u_1 u_2 + \cdots + u_{d-1} u_d` or an end that is off the pattern, in a step that fails",
    )
    LABEL = Row(
        "a name of its own, or an entry",
        r"`\beta_0`, `G_L` and `W^{(1)}` are names where they were declared so",
        "`u_1` if it is a name and `u` has such an entry too; `G_L` if `L` is a whole number; "
        "a `u_j` that is out of range, if `u_0` is a name",
    )
    INDEX_RUN = Row(
        "two indices, or one",
        "Two in `A_{ij}`, `A_{12}` and `A_{1j}`; one in `u_{2j}` of a column",
        "`x_{2j}` and `x_{12}` of a family of columns",
    )
    ITERATE = Row(
        "a member of a family, or a power",
        "A member if the name was declared with an index above. Else a power, as in `p^{(1 - y)}`",
        "`a^{(2)}` and `u_j^{(n + 1)}`, if it was not; `(a b)^{(2)}`, which may be a derivative",
    )
    TRANSPOSE = Row(
        "a transpose, or a power",
        "`^T` transposes an array, and is a power of a number if `T` is declared",
        "`a^T` if `T` is not declared; `A^T` of a square matrix and `(u^T v)^T` if it is",
    )
    SCRIPTED_ENTRY = Row(
        "a script on the matrix, or on its entry",
        "`A_{ij}^2` squares the entry",
        "`A^{-1}_{ij}`; `A^T_{ij}`; `A^m_{ij}` of a square matrix, in a step that fails",
    )
    CONSTANT = Row(
        "a constant, or a declared name",
        r"The declared name, except that beside an array `\pi` the one in `\sqrt{2 \pi}` is the constant",
        r"`e^a` if `e` is declared; `2 \pi` if `\pi` is",
    )
    BARS = Row(
        "a size, a determinant or a norm",
        "The absolute value of a number and the determinant of a matrix; doubled, the norm of a column",
        "Single bars round a column, also in a function's body; plain bars that could pair up in two ways",
    )
    ENTRYWISE = Row(
        "entry by entry, or of the whole",
        r"Entry by entry of a column, as in `\exp(u)` and `1 - u`, and in `\tanh(A)`",
        r"`\exp(A)`, `\log(A)` and `\sqrt{A}` of a square matrix; `1 - A`; `g(A)` of `t^2 + 1`",
    )
    DOT = Row(
        "a product of arrays, or of their entries",
        r"`u \cdot v` of two columns is their inner product",
        r"`g(u)` of a column, after `define g(t) := t \cdot (1 - t)`; "
        r"`g(A)` of a square matrix, after `define g(t) := t \tanh(t)`; `\tanh(A)^2`",
    )
    HADAMARD = Row(
        r"`\odot` first, or the matrix product first",
        "Whichever order fits the shapes",
        r"`A u \odot v`, where both do",
    )
    STAR = Row(
        "a product of entries, or another product",
        r"Entry by entry in `u \circ v`, `u * v`, `u (1 - u)` and `u g'(v)`. Beside a number, `*` multiplies",
        r"`A * B` of square matrices; `u * v` or `A \circ B` in a step that fails",
    )
    BROADCAST = Row(
        "an array that is repeated or taken by entry, or a slip of shape",
        r"Repeated in `u + b`, and in `X + v^T`. `u^2` is a squared length or a column, "
        r"whichever alone fits, and `\sin(u)^2` a column",
        r"A step that fails beside `u + a`, `X + v^T` or `u^3`, unless the name is `b`, `\mu` or `\epsilon`",
    )
    NORM = Row(
        "one norm, or another",
        r"Frobenius's in `\Vert A \Vert^2`. `\Vert u \Vert_A^2` is `u^T A u`",
        r"A step that fails beside `\Vert A \Vert^2` or `\Vert u \Vert_\Sigma`, or where `u^T A u < 0`",
    )
    LIST = Row(
        "a vector, or an inner product",
        "`(a, b)` and `(u, a)` are columns, or rows where only that fits. `[u; v]` is stacked",
        "`(u, v)` of two columns; `[A, B]` of square matrices; `[[a, b], [c, d]]`; "
        "`[u, v]` or `(m, n)` in a step that fails",
    )
    SLICE = Row(
        "a row of a matrix, or its total",
        r"A row in `X_{i,:}` and `X_{i \cdot}`",
        r"`X_{i \cdot}` in a step that fails",
    )
    LAYOUT = Row(
        "one layout of derivatives, or the other",
        "Any in which the whole block holds. A chain rule that fits no product sums over its shared names",
        "A step that fails, about a derivative by a square matrix, if one by a column may be a row",
    )
    EVALUATION = Row(
        "one term at a point, or all that stands before it",
        r"With no `\left.`, the term. Or its only derivative, as in `(x - a) f'(x) \Big\vert_{x = a}`",
        r"`1 - e^{-x} \Big\vert_0^1`; `2 x f'(x^2) \Big\vert_{x = 1}`; "
        r"a step that fails, if more than a number stands before what was taken",
    )
    DIFFERENTIAL = Row(
        "a derivative, or a fraction",
        r"`\frac{d}{dx}` is a derivative, whatever is declared, and `\frac{d}{d + n}` a fraction",
        r"`\frac{d a}{d b}` where `a` does not depend on `b`; `\frac{2 d a}{d b}`",
    )
    INTEGRAND = Row(
        "a differential, or a product",
        r"An integral ends at the first `dx` that no inner one takes, and `\int_z f(z)` with its term",
        r"`\int d x \,dx`; `\int dx f(x)`; `\int_z f(z) + g(z)`",
    )
    NO_LIMITS = Row(
        "an integral over everything, or an antiderivative",
        r"Over the whole set of `x` in `\int f(x) \,dx`, as it was declared",
        r"`\int x \,dx = x^2 / 2`; `define F(x) := \int f(x) \,dx`; "
        r"a step that fails, if `x` stands outside the integral too or is assumed in an interval, "
        r"or `f'` stands inside",
    )
    LAW_OF_A_VARIABLE = Row(
        "any function, or the density of a random variable",
        r"Any function, unless a line `random X \sim p` ties the two",
        r"A step that fails: `\mathbb{E}[X] = \int x p(x) \,dx` with no such line, and with one, "
        r"any that rests on `X` outside a plain mean, or on `p` outside the set of `X`",
    )
    LONG_DERIVATIVE = Row(
        "a derivative of one factor, or of several",
        r"Of the rest of its term, or of one factor where only that fits: `\nabla_u J(u)^T v`. "
        r"Of one name or call before the next derivative, in `\partial_z L \cdot \partial_w z`",
        r"`\frac{d}{da} a^2 \cdot \sin a`; `\partial_a f g + f \partial_a g`; `\partial_a (a^2) a^3`; "
        r"`\nabla_a f(a) (a - b)`; `\partial_a r / r`; `(\partial_a - 1) r`; `\nabla^2_u J(u)^{-1}`; "
        r"`\nabla f(a)^2` in a step that fails",
    )
    AT_A_POINT = Row(
        "a derivative at a point, or a product",
        r"A product, as in `\frac{\partial f(a)}{\partial a} (1 - a)`. At the point, in `\nabla_u J(u_t)`",
        r"`\frac{\partial f(a)}{\partial a}(0)`; `\nabla_u J(v)` and `\nabla_u J(2 u)`, of a `J(u)`; "
        r"`\partial_a h(a, a^2)`, of an `h(a, b)`; `\frac{df}{da}(b)` in a step that fails; "
        "`y'(-1)` of a defined `y`; `(1, x)'`; `(3 a)'`; `(x^2)' + (t^2)'`; `(x^2)'` after `assume x = 2 t`",
    )
    BY_A_SQUARE = Row(
        "a derivative by the square, or a second derivative",
        r"By the square, if no 2 stands above: `\frac{\partial f(a)}{\partial a^2}`",
        r"`\frac{\partial f(a)^2}{\partial a^2}`; `L'` and `\nabla L`, of an `L(\sigma^2)`",
    )
    TIED_NAME = Row(
        "a name that is held fixed, or one that moves with the variable",
        r"Declared names are held fixed and defined ones move, in a derivative and under `\arg\min`. "
        r"So is the draw in a score, `\partial_\theta \log p(X; \theta)`",
        r"`\partial_a b` after `assume b = a^2` or `b = \arg\min_u f(u, a)`; "
        r"`\frac{d}{da}` after any equation in `a` and `b` alone, or in `x` and `y`; "
        r"`\partial_a z + \partial_b z \partial_a b` of a defined `b`; "
        r"`\partial_{h_0} h_1` after `assume h_1 = 2 h_0`; "
        r"`\partial_v (\sigma v)` after `define v := \sigma^2`, and likewise in polar coordinates; "
        r"`\frac{\partial L}{\partial t}` beside `\frac{dL}{dt}`, if `L` holds a defined name that moves; "
        r"`\arg\min_{a \in \mathbb{R}} (a - r)^2` if the definition of `r` holds `a`",
    )
    ONE_POINT = Row(
        "an equation at one point, or a formula for the function",
        "At the declared point. A `for` or a `define` gives a formula",
        "A step that fails, about `f'(a)` or `f(0)`, after `assume f(a) = a^2` or `assume f(-a) = f(a)`",
    )
    LATE_ARGUMENT = Row(
        "differentiate and then put the argument in, or the other way round",
        "Either, where the argument does not hold the variable",
        r"`D(a^2)` after `define D(f) := \partial_a f`",
    )
    RANDOM_ARGUMENT = Row(
        "a mean over the argument too, or over the rest alone",
        "Over the arguments, if nothing else under the mean is random",
        r"`g(X)` after `define g(t) := \mathbb{E}[t Y]`; "
        r"`m(2 X)` after `define m(X) := \mathbb{E}[Y \mid X]`; "
        r"`\mathbb{E}[X]` where an integral, a parameter or a `for` has made `X` a constant; "
        r"`\mathbb{E}_q[\log q(y)]`, of a `q(z)`",
    )
    SOME_VARIABLES = Row(
        "a variable drawn by its own law, or given the others",
        r"Either, in `\mathbb{E}_X[X Y]` after `independent X, Y`",
        r"`\mathbb{E}_X[X Y]` with no such line",
    )
    EVENTS = Row(
        "one operation on events first, or another",
        r"A complement first, in `\neg A \cap B`. A disjoint union `A \sqcup B` is the union",
        r"`A \cup B \cap C`; an `A \sqcup B` in a step that fails",
    )
    OUTCOMES = Row(
        "at each outcome, or given every outcome",
        "An implication between random things is about each outcome",
        r"`X = 0 \implies \mathbb{E}[X] = 0`; an `X \ne Y` that fails at some outcome",
    )
    FOR_ONE_SIDE = Row(
        "a `for` round a whole implication, or round one side",
        "Round the whole, if what follows holds the index wherever what is supposed does",
        r"`u = v \iff u_i = v_i for i \in 1..d`; with `i` declared, a `u_i = v_i \implies u = v` that fails",
    )
    WHOLE = Row(
        "the whole numbers between bounds, or the real ones",
        r"Whole in `\max_{1 \le k \le n}`, and real in `\arg\min_{t > 0}` and `\forall t > 0`",
        r"`\max_{0 \le x \le 1} x^2`; `\arg\min_{1 \le k \le n}` and `\forall n \ge 0`, of a new letter; "
        "a step that fails after `Uniform(1, n)`",
    )
    BINOMIAL = Row(
        "a column, or a binomial coefficient",
        "A matrix of two rows is a column, if that fits the shapes",
        "One of two whole numbers, such as `n` over `k`, in a step that fails",
    )
    SPREAD = Row(
        "a variance, or a standard deviation",
        r"The variance, in `\mathcal{N}(\mu, v)`",
        r"`\mathcal{N}(\mu, \sigma)`",
    )
    ASSIGNMENT = Row(
        "an equation, or a new value",
        r"`:=`, `\equiv` and `\leftarrow` recall a definition, unless they start a chain with an update",
        "An `a := b` that fails, if `a` was only declared; an `a = a + b = ...` that fails",
    )
    ROUNDING = Row(
        "exact, or rounded",
        "Numbers are exact",
        "An equation that fails only in its last printed place, as `2/3 = 0.67` does, "
        r"also after `\implies` or beside `\arg\min`",
    )
    ZERO_TERM = Row(
        "a term with no value, or one that is 0",
        "A factor of 0 gives no value to the others",
        r"A step that is undefined, beside `0 \log 0`, or a `k a^{k - 1}` with a whole number `k`",
    )
    PROPORTION = Row(
        "proportional in some variables, or in others",
        r"In `u`, if the chain starts with `p(u)` or `p(u \mid v)`",
        r"`a b \propto a`; `h(a, b) \propto a`; a `p(u \mid v)` that fails in `u`, and may be a likelihood; "
        "a step that fails beside a logarithm, which may hold up to an added constant",
    )
    OPTIMUM = Row(
        "the best of all values, or of those that are assumed",
        r"`\arg\min_u` is over the set in which `u` was declared, and `\arg\max_k z_k` over the entries. "
        "Any other new letter is over all the numbers or columns that fit",
        r"`\arg\min_u` or `\forall u` after a hypothesis about `u`; "
        r"`\arg\min_{a \le u}` if both are declared; `\arg\min_{u \le 1}` if `u` was declared positive; "
        r"a new capital that fits as a matrix too; a step that fails, with a new letter under `\arg\max`",
    )


class TwoReadingsError(NotationError):
    """The text is in the table, and neither reading can be ruled out. Each rewriting has only one."""

    def __init__(self, form: Form, place: Place, first: str, second: str) -> None:
        advice = f"write `{first}` or `{second}`"
        super().__init__(f"this can be read two ways ({form.value.readings}): {advice}", place)
        self.form = form
