r"""A sample among a function's arguments, as in `L(\theta; y_1, \dots, y_n)` and `p(\{y_i\} \mid w)`.

It is no parameter. It says what data the definition is about, so a call must repeat it as it stands.
With no other argument, the whole is one name.
"""

from dataclasses import replace
from itertools import takewhile

from derivations.notation.meaning.names.known import Known, core, hiding
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import written


def without_sample(known: Known, brackets: s.Brackets) -> tuple[s.Brackets, str]:
    """The other arguments, and the text of the brackets with a dot in the place of each."""
    parts, places = brackets.parts, sample_places(brackets.parts)
    if not places:
        return brackets, ""
    for part in (parts[at] for at in places):
        check_means_the_same(known, part)
    others = tuple(part for at, part in enumerate(parts) if at not in places)
    bars = tuple(bar - sum(at < bar for at in places) for bar in brackets.bars)
    dotted = tuple(part if at in places else s.Name(part.place, r"\cdot") for at, part in enumerate(parts))
    return replace(brackets, parts=others, bars=bars), written(replace(brackets, parts=dotted))


def as_a_phrase(known: Known, name: s.Name, brackets: s.Brackets) -> s.Name | None:
    r"""The name that `p(y_1, \dots, y_n)` is, if it has been introduced as one."""
    if (text := written(name) + written(brackets)) not in known:
        return None
    for part in brackets.parts:
        check_means_the_same(known, part)
    return s.Name(name.place, text)


def check_means_the_same(known: Known, part: s.Node) -> None:
    """Its letters must mean what they did in the head."""
    for name in (each for each in s.walk(part) if isinstance(each, s.Name)):
        if name.letter in known.local:
            raise hiding(name.letter, name.place)
    if isinstance(part, s.Power) or not is_a_set(part):  # its size must have a value already
        known(part.exponent if isinstance(part, s.Power) else part)


def sample_places(parts: tuple[s.Node, ...]) -> set[int]:
    """Each set, and each run of dots with the letters that stand on both sides of it."""
    places = {at for at, part in enumerate(parts) if is_a_set(part)}
    letters = [
        part.letter if isinstance(part, s.Name) and (part.below or part.above) else "" for part in parts
    ]
    for at in (at for at in range(1, len(parts) - 1) if isinstance(parts[at], s.Dots)):
        shared = {*letters[:at]} & {*letters[at:]} - {""}
        before, after = (
            [*takewhile(shared.__contains__, side)] for side in (letters[at - 1 :: -1], letters[at + 1 :])
        )
        places |= {*range(at - max(len(before), 1), at + max(len(after), 1) + 1)}
    return places


def is_a_set(part: s.Node) -> bool:
    braces = core(part)
    return isinstance(braces, s.Brackets) and braces.opener == r"\{"
