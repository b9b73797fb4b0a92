r"""An update, such as `w \leftarrow w - \eta \nabla J(w) = (1 - \eta) w`.

Its first link gives w a new value, and claims only that there is one. The links after it are about the old w.
"""

from collections.abc import Collection

from derivations.notation.errors import NotationError
from derivations.notation.meaning.arrays import ShapeError
from derivations.notation.meaning.calls import reached
from derivations.notation.meaning.scope import Trace, Value
from derivations.notation.readings import Form
from derivations.notation.statements.theory import Theory
from derivations.notation.syntax import nodes as s
from derivations.notation.text.tokens import Token

ONE_MORE_NAME = "give the new value a name of its own"


def updated(theory: Theory, left: s.Node, link: Token, right: s.Node) -> str:
    """The name that this link gives a new value, if it does. Else a `:=` recalls a definition."""
    name = name_of(left)
    assigns = link.words == r"\leftarrow" or link.shown.endswith((":=", r"\coloneqq"))  # \equiv does not
    if not assigns or name not in reached(theory.context(), right):
        return ""
    is_declared = isinstance(value := theory.scope[name], Value) and not value.definition
    return name if is_declared or isinstance(left, s.Variable) or left in s.walk(right) else ""


def name_of(side: s.Node) -> str:
    whole = s.whole(side)
    return whole.name if isinstance(whole, s.Variable | s.Call) else ""


def check_recalls(theory: Theory, left: s.Node, link: Token, right: s.Node, trace: Trace) -> None:
    """A sign such as `:=` is an equation that may only have been meant to give a name its value."""
    if updated(theory, left, link, right):
        raise ShapeError(f"an assignment may only start a longer chain in a `show`: {ONE_MORE_NAME}")
    name = name_of(right if link.words == "=:" else left)
    if not name or not theory.scope[name].reaches:
        trace.doubt(
            Form.ASSIGNMENT, link.place, f"define {name or '...'} := ...", f"show {name or '...'} = ..."
        )


def doubt_plain_sign(left: s.Node, link: Token, right: s.Node, trace: Trace) -> None:
    """A programmer writes an update as `w = w - ...`."""
    is_a_name = isinstance(s.whole(left), s.Variable)
    if link.text == "=" and is_a_name and isinstance(right, s.Terms) and right.terms[0] == left:
        trace.doubt(Form.ASSIGNMENT, link.place, rf"{name_of(left)} \leftarrow ...", "0 = ...")


def check_not_stale(theory: Theory, earlier: Collection[str], sides: list[s.Node], is_update: bool) -> None:
    """After an update, a name may mean its old value or its new one. Another update holds for any."""
    for side in sides:
        for name in sorted(reached(theory.context(), side).intersection(earlier)):
            is_assumed = any(name in link.claim.free for link in theory.hypotheses)
            if not is_update or is_assumed or theory.scope[name].reaches:
                raise NotationError(f"`{name}` was just updated: {ONE_MORE_NAME}", side.place)
