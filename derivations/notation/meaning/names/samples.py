r"""A sample among a function's arguments, as in `L(\theta; y_1, \dots, y_n)` and `p(\{y_i\} \mid w)`.

It is no parameter. It says what data the definition is about, so a call must repeat it as it stands.
"""

from dataclasses import replace

from derivations.notation.meaning.names.known import Known, core, hiding
from derivations.notation.syntax import nodes as s
from derivations.notation.syntax.writer import listed


def without_sample(known: Known, brackets: s.Brackets) -> tuple[s.Brackets, str]:
    """The other arguments, and the text of the sample."""
    parts, places = brackets.parts, sample_places(brackets.parts)
    others = tuple(part for at, part in enumerate(parts) if at not in places)
    if not places or not others:
        return brackets, ""
    sample = [parts[at] for at in sorted(places)]
    for name in (each for part in sample for each in s.walk(part) if isinstance(each, s.Name)):
        if name.letter in known.local:
            raise hiding(name.letter, name.place)
    for part in sample:  # its size must have a value already
        if isinstance(part, s.Power) or not is_a_set(part):
            known(part.exponent if isinstance(part, s.Power) else part)
    bars = tuple(bar - sum(at < bar for at in places) for bar in brackets.bars)
    return replace(brackets, parts=others, bars=bars), listed(sample)


def sample_places(parts: tuple[s.Node, ...]) -> set[int]:
    places = {at for at, part in enumerate(parts) if is_a_set(part)}
    for at in (at for at in range(1, len(parts) - 1) if isinstance(parts[at], s.Dots)):
        has_second = at > 1 and letter_of(parts[at - 2]) == letter_of(parts[at - 1]) != ""
        places |= {*range(at - 1 - has_second, at + 2)}
    return places


def is_a_set(part: s.Node) -> bool:
    braces = core(part)
    return isinstance(braces, s.Brackets) and braces.opener == r"\{"


def letter_of(part: s.Node) -> str:
    return part.letter if isinstance(part, s.Name) else ""
