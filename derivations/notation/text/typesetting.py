"""LaTeX has many ways to print one thing. Before a line is cut into tokens, each becomes the usual one."""

import re
from functools import reduce

BALANCED = reduce(lambda inner, _: rf"(?:[^{{}}]|\{{{inner}\}})*", range(6), "[^{}]*")  # to a depth of 6
# Other ways to choose a font or a size, to stack a script or to pause a slide, and what is printed for each.
OLD_FORMS = {
    re.compile(r"\\ensuremath(?![A-Za-z])"): "",
    re.compile(rf"(\\text[a-z]{{0,2}})\s*\{{\s*\\textcolor\{{\w+\}}(\{{{BALANCED}\}})\s*\}}"): r"\1\2",
    re.compile(r"\\(?:mbox|text)\s*\{\s*\\bf\s+([A-Za-z])\s*\}"): r"\\textbf{\1}",
    re.compile(r"\\text[a-z]{0,2}\{(\([a-z0-9](?:[-+][0-9])?\))\}(?=\s*\})"): r"\1",
    re.compile(r"\\text[a-z]{0,2}\{\(([a-z]{2,})\)\}(?=\s*\})"): r"(\\mathrm{\1})",
    re.compile(r"\\(?:mbox|text)\s*\{\s*(\\text(?:bf|it)\s*\{[^{}]*\})\s*\}"): r"\1",
    re.compile(r"\\(?:text\w*|mbox)\s*\{\s*(if|when|for[a-z ]*?) +\$([^$]+)\$[ .,]*\}"): r"\\text{\1 } \2",
    re.compile(r"(?<=[_^])\s*(\\(?:mathbf|mathcal|boldsymbol|bm)\s*\{\s*\\?[A-Za-z]+\s*\})"): r"{\1}",
    re.compile(r"\\substack\s*\{([^{}]*?)\\\\([^{}]*)\}"): r"{\1, \2}",
    re.compile(r"\\mid\s*\\mid(?![A-Za-z])"): r"\\parallel ",
    re.compile(r":\s*&\s*="): "& :=",
    re.compile(r"\\(pause|allowbreak|hfill)(?![A-Za-z])"): "",
    re.compile(r"(\\[bB]igg?[lrm]?)\s*\{\s*([][()|]|\\[{}|])\s*\}"): r"\1\2",
    re.compile(r"\{\s*\\rm\s+([A-Za-z]+)\s*\}"): r"{\\mathrm{\1}}",
    re.compile(r"\{\s*\\bf\s+([A-Za-z01])\s*\}|\\(?:text)?bf\s*\{\s*([A-Za-z01])\s*\}"): r"{\\mathbf{\1\2}}",
    re.compile(r"\{\s*\\cal\s+([A-Z])\s*\}"): r"{\\mathcal{\1}}",
    re.compile(
        r"\\underset\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\{((?:[^{}]|\{[^{}]*\})*(?:m(?:in|ax)|\{[^{}]*m(?:in|ax)\}))\s*\}"
    ): (r"\2_{\1}"),
}


def retyped(text: str, origins: list[int]) -> tuple[str, list[int]]:
    """`origins` says where in the author's line each character came from."""
    origins = origins.copy()
    for old, new in OLD_FORMS.items():
        for found in reversed([*old.finditer(text)]):
            written = found.expand(new)
            text = text[: found.start()] + written + text[found.end() :]
            origins[found.start() : found.end()] = [origins[found.start()]] * len(written)
    return text, origins
