"""Where a derivative or a mean ends, and which role a letter has."""

import pytest

from tests.notation.test_hidden_readings import verdict

LAYERS = r"""
let n \in \N
let a, w, x \in \R
let u, v \in \R^n
let B \in \R^{n \times n}
define z := w x
define h := z^3
define L := h^2
define f(t) := t^3
"""
CHANCE = r"""
random X, Y \in \R
define \mu := \mathbb{E}[X]
define \nu := \mathbb{E}[Y]
"""


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"\partial_w L = \partial_h L \cdot \partial_z h \cdot \partial_w z", "proved"),
        (r"assume w, x > 0 ; 1 / \partial_z h \cdot \partial_w z = \frac{1}{3 z^2 x}", "invalid"),
        (r"\partial_w h = \partial_z h \partial_w z", "proved"),
        (r"\partial_x h = \partial_z h \cdot \partial_w z", "refuted"),
        (r"\frac{d}{dx} f(x) \cdot \frac{d}{dx} f(x) = 9 x^4", "proved"),
        (r"\frac{d}{dx} f(x) \cdot \frac{d}{dx} f(x) = 15 x^4", "invalid"),
        (r"\frac{d}{dx} f(x) \frac{d}{dx} f(x) = 9 x^4", "invalid"),
        (r"\frac{d}{dx} a \cdot \frac{d}{dx} x^2 = 2 a", "proved"),
    ],
)
def test_a_derivative_of_one_value_ends_at_the_next(lines, expected):
    assert verdict(LAYERS, lines) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (r"define B(v) := v^T B v ; B(u) = u^T B u", "proved"),
        (r"define B(v) := v^T B v ; \nabla B(v) = 2 B v", "refuted"),
        (r"define B(v) := v^T B v ; B(u - v) = B u - B v", "invalid"),
        (r"define B(v) := v^T B v ; (2 B)(u - v) = 2 B u - 2 B v", "invalid"),
        (r"define a(x) := a x^2 ; a'(x) = 2 a x", "proved"),
        (r"define a(x) := a x^2 ; \frac{da}{dx} = 0", "invalid"),
        (r"define a(x) := a x^2 ; a^2(x) = a^2 x", "invalid"),
        (r"define a(x) := a x^2 ; a (x) = a x", "invalid"),
        (r"let f \in \R ; f(x) f = f x^3", "proved"),
        (r"let g: \R \to \R ; let g \in \R ; g = g", "invalid"),
        (r"define a(x) := x^2 ; (x a)(w) = x w a", "invalid"),
        (r"define a(x) := x^2 ; x a'(x) = 2 a", "invalid"),
        (r"define a(x) := x^2 ; (a + w)(x - w) = a x - a w + w x - w^2", "proved"),
    ],
)
def test_a_letter_has_two_roles_where_each_is_plain(lines, expected):
    assert verdict(LAYERS, lines) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"\mathbb{E}(X - \mu)(Y - \nu) = \operatorname{Cov}(X, Y)", "proved"),
        (r"\mathbb{E}(X - \mu)(Y - \nu) = 0", "invalid"),
        (r"\mathbb{E}_{X, Y}(X - Y)(X + Y) = \mathbb{E}[X^2 - Y^2]", "proved"),
        (r"\mathbb{E}_{X, Y} X Y - \mathbb{E}_X X \mathbb{E}_Y Y = \operatorname{Cov}(X, Y)", "proved"),
        (r"\mathbb{E}_{X, Y} X Y = \mu Y", "invalid"),
        (r"\mathbb{E}(X - Y)(X + Y) = \mathbb{E}[X^2 - Y^2]", "invalid"),
        (r"\mathbb{E} X Y = \mathbb{E}[X Y]", "invalid"),
        (r"\mathbb{E}_X(X) Y = \mu Y", "proved"),
    ],
)
def test_a_mean_with_a_script_or_of_a_deviation_takes_its_whole_term(claim, expected):
    assert verdict(CHANCE, claim) == expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"x = 2 \implies x^3 = 8;\quad x^2 = 4 \implies x = 2", "invalid"),
        (r"a = 1 \implies a x = x \text{ and } a = -1 \implies a x = -x", "invalid"),
        (r"x = 2 \implies x^3 = 8 \\ x^2 = 4 \implies x = 2", "refuted"),
        (r"x = 2 \implies x^3 = 8 \land x^2 = 4 \implies x = 2", "proved"),
        ("x = 2 \\implies x^3 = 8, \\quad x^2 = 4\n  \\implies x = 2", "proved"),
        (r"x^2 - 3 x + 2 = 0 \quad \text{for } x = 1 \text{ and } x = 3", "invalid"),
        (r"x (x - 2 a) = 0 \quad \text{for } x = 0 \text{ and } x = a", "invalid"),
        (r"x (x - a) = 0 \quad \text{for } x = 0 \text{ or } x = a", "proved"),
        (r"x (x - 2 a) = 0 \quad \text{for } x = 0 \text{ or } x = a", "invalid"),
        (r"(a, w) = (1, 1) \text{ for } (x, a) = (0, 0) \text{ and } (x, a) = (1, 1)", "invalid"),
        (r"u^T u = 7 \quad \text{for } u = v \text{ and } u = v + \mathbf{1}", "invalid"),
        (r"\max(a, x) = a \quad \text{for } a \ge x \text{ and } a \le x", "invalid"),
        (r"a + a = 2 a \quad \text{by (1), and } x + x = 3 x", "invalid"),
        (r"a + a = 2 a \quad \text{by (1)}, \quad \text{and} \quad x + x = 3 x", "invalid"),
        (r"\begin{cases} 0 & x < 0 \text{ and } x > 1 \\ 1 & \text{otherwise} \end{cases} = 1", "invalid"),
        (r"\begin{cases} 0 & x > 1 \text{ and } x < 0 \\ 1 & \text{otherwise} \end{cases} = 1", "invalid"),
        (r"\begin{cases} 0 & x < 1 \text{ and } x > 0 \\ 1 & \text{otherwise} \end{cases} = 1", "refuted"),
        (r"\begin{cases} 0 & x > a \text{ and } x < w \\ 1 & \text{otherwise} \end{cases} \le 1", "proved"),
        (r"x^2 < 0 \quad \text{if } x > 1 \text{ and } 2 x < 0", "invalid"),
        (r"a = a \, \text{KL(p || q)}", "invalid"),
        (r"x^2 = x x \quad \text{by Jensen's inequality at most } 1", "invalid"),
        (r"x + x = 2 x \text{ weighted by } \frac{1}{2}", "invalid"),
        (r"x w = a \quad \text{for } x = 1 \text{ and } w = a", "proved"),
        (r"x^2 = 4 \implies x = 2 \text{ and } x = -2", "invalid"),
        (r"x^2 < 1 \quad \text{if } x < -1 \text{ and } x > 1", "invalid"),
        (r"x^2 < 1 \quad \text{if } x > -1 \text{ and } x < 1", "proved"),
        (r"\frac{d}{dx} (x - 1)^2 = \frac{d}{dx} (x^2 + 2 x) = 0 \implies x = -1", "unknown"),
        (r"\frac{d}{dx} (x - 1)^2 = \frac{d}{dx} (x^2 - 2 x) = 0 \implies x = 1", "proved"),
        (r"\partial_w z = \partial_x z = 0 \implies w = x", "proved"),
        (r"f'''(x) = 4 > 0 \implies x = 1", "unknown"),
        (r"x = 0 \quad \text{when } f''(x) = 3 x = 0", "unknown"),
        (r"x = 0 \quad \text{when } f''(x) = 6 x = 0", "proved"),
        (r"a + a = 2 a \text{ (by linearity) and } x + x = 3 x", "invalid"),
        (r"a + a = 2 a \quad \text{greater than } 0", "invalid"),
        (r"\begin{bmatrix} a \; x \\ x \; a \end{bmatrix} = (a x, a x)^T", "invalid"),
    ],
)
def test_nothing_is_supposed_but_what_the_author_supposes(claim, expected):
    assert verdict(LAYERS, claim) == expected
