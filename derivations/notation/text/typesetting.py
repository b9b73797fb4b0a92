"""LaTeX has many ways to print one thing. Before a line is cut into tokens, each becomes the usual one."""

import re
from functools import reduce

BALANCED = reduce(lambda inner, _: rf"(?:[^{{}}]|\{{{inner}\}})*", range(6), "[^{}]*")  # to a depth of 6
GROUP = rf"\{{{BALANCED}\}}"
END = "(?![A-Za-z])"  # of a command's name
BLANK = r"\{\s*(?:\\[,;:! ]\s*)+\}"
LENGTH = r"\s*[0-9.]+\s*"
UNIT = rf"{LENGTH}[a-z]{{2}}"
SPACE, SKIP = r"\\[hm]space\*?\s*", r"\\(?:m?kern|[hm]skip)"  # the first has its length in braces
THIN = r"\s*(?:[0-9]?(?:\.[0-9]+)?\s*(?:pt|mu)|[0-2]?(?:\.[0-9]+)?\s*mm)"
IN_A_LABEL = r"(?:(?<=[_^]\{)|(?<=set\{)|(?<=rel\{))"
SHALLOW = r"(?:[^{}]|\{[^{}]*\})*"
BIG = r"\\(?:lim|min|max|sum|prod|mathbb\{E\})"
LIMITS = r"\s*(\\limits|(\^\s*(\w|\{\w+\})\s*)?_\s*\{\s*[a-z]\s*(=|\\in\b))"
NO_SCRIPT = r"(?!(?:\s|\\[,;:! ]|\\[a-z]*limits)*[_^])"
NOTE = rf"\{{\w+\s*\\times\s*\w+\}}|\{{\s*\\text\s*{GROUP}\s*\}}"  # a shape, or words
EXTREME = r"(?:\\?arg\s*(?:\\[, ;])?\s*)?\\?m(?:in|ax)"

UNSEEN = {
    r"(?:^|(?<=\\\\))\s*%.*|(?<![\\0-9])(?<![0-9] )%\s*$": "",
    rf"(?<!\\)[_^]{BLANK}(?!\s*\{{)": "",
    rf"\\(?:over|under)set\s*{BLANK}": "",
    rf"\\(ensuremath|pause|allowbreak|nobreak|relax|(math)?strut|neg(thin|med|thick)space|xspace){END}": "",
    rf"\\(nonscript|smash(?=\s*\{{)|math([clr]lap|normal|ord|rel|open|close|punct)|alert(?=\s*\{{)){END}": "",
    r"(?<=\\begin\{aligned\})\[[tbc]\]|(?<=\{)\{\}(?=\\mathbb)": "",
    rf"\\(scriptscriptstyle|tiny|small|footnotesize|scriptsize|normalsize|[lL]arge|LARGE|[hH]uge){END}": "",
    r"\{\s*\\rm\s+I\s*(?:\\!|\\kern\s*-[0-9.]+em)\s*([ENPR])\s*\}": r"\\mathbb{\1}",
    rf"\\(vspace\*?|vphantom)\s*{GROUP}|{SPACE}\{{\s*-{UNIT}\s*\}}|{SKIP}\s*-{LENGTH}mu": " ",
    r"(\\q?quad\s*)*\\(square|blacksquare|Box|qed|qedhere)(?=\W*(\\end|$))": "",
}
SPACES = {
    rf"{SPACE}\{{{THIN}\s*\}}|{SKIP}{THIN}|\\h?phantom\s*\{{[.,]\}}": r"\\, ",
    rf"\\(hfill|eqno|enskip){END}|{SKIP}{UNIT}": r"\\quad ",
    rf"{SPACE}\{{{UNIT}\s*\}}|\\h?phantom\s*{GROUP}": r"\\quad ",
    r"\\text\s*\{ {4,}\}": r"\\quad ",
    rf"\\space{END}": r"\\ ",
    rf"\\(newline|cr){END}": r"\\\\ ",
}
FONTS = {
    rf"\\(?:mathds|mathbbm|Bbb){END}": r"\\mathbb",
    rf"\\(?:mathbfit|symbf(?:it)?){END}": r"\\boldsymbol",
    rf"\\hbox{END}": r"\\mbox",
    r"\\(?:mbox|text)\s*\{\s*\\boldmath\s*\$([^$]+)\$\s*\}": r"\\boldsymbol{\1}",
    r"\\(?:bm|boldsymbol)\s*\{\s*\\mathrm\s*\{\s*(\\?[A-Za-z]+)\s*\}\s*\}": r"\\mathbf{\1}",
    r"\\(?:mathrm|mathsf)\s*\{\s*(\\top|\\intercal)\s*\}": r"{\1}",
    r"\\operatorname\*?\s*\{\s*(\\mathbb\s*\{[A-Z]\})\s*\}": r"\1",
    r"(?<=color\{)#[0-9A-Fa-f]+": "other",
    r"\\mathbb\s*\{\s*(\\[a-z]+)\s*(?:\{\s*([A-Z])\s*\}|([A-Z]))\s*\}": r"\1{\\mathbb{\2\3}}",
    rf"(\\text[a-z]{{0,2}})\s*\{{\s*\\textcolor\{{\w+\}}({GROUP})\s*\}}": r"\1\2",
    r"\\(?:mbox|text)\s*\{\s*\\bf\s+([A-Za-z])\s*\}": r"\\textbf{\1}",
    IN_A_LABEL + r"\\text[a-z]{0,2}\{(\([a-z0-9](?:[-+][0-9])?\))\}(?=\s*\})": r"\1",
    IN_A_LABEL + r"\\text[a-z]{0,2}\{\(([a-z]{2,})\)\}(?=\s*\})": r"(\\mathrm{\1})",
    r"\\(?:mbox|text)\s*\{\s*(\\text(?:bf|it)\s*\{[^{}]*\})\s*\}": r"\1",
    r"\\mathrm\s*\{([A-Za-z]{2,}\.)\}": r"\\text{\1}",
    r"\\mathit\s*\{\s*([A-Za-z])\s*\}": r"{\1}",
    r"\{\s*\\(rm|sf)\s+([A-Za-z]+)\s*\}": r"{\\math\1{\2}}",
    r"\{\s*\\bf\s+([A-Za-z01])\s*\}|\\(?:text)?bf\s*\{\s*([A-Za-z01])\s*\}": r"{\\mathbf{\1\2}}",
    r"\{\s*\\cal\s+([A-Z])\s*\}": r"{\\mathcal{\1}}",
    r"\\mathbf\s*\{\s*([A-Za-z]{3,})\s*\}(?=\s*(\(|\\left\s*\())": r"\\textbf{\1}",
}
OPERATORS = {
    rf"\\(?:operatornamewithlimits|qopname\s*m){END}": r"\\operatorname*",
    rf"\\mathop\s*\{{\s*({EXTREME})\s*\}}": r"\\operatorname*{\1}",
    r"\\(?:text|textrm|mbox)\s*\{\s*arg\s*(min|max)\s*\}": r"\\operatorname*{arg\1}",
    rf"\\mathop\s*\{{(\s*\\(?:math|text|operator)\w*\*?\s*{GROUP}|\s*\\sum)\s*\}}": r"\1",
    r"\\(?:no)?limits(?![A-Za-z])(?!\s*[_^])": "",
    rf"\\iint{END}{NO_SCRIPT}": r"\\int \\int ",
    rf"\\iiint{END}{NO_SCRIPT}": r"\\int \\int \\int ",
    rf"\\xlongequal\s*({GROUP})": r"\\overset\1{=}",
    rf"\\underset\s*({GROUP})\s*\{{({SHALLOW}(?:m(?:in|ax)|\{{[^{{}}]*m(?:in|ax)\s*\}}))\s*\}}": r"\2_\1",
    rf"\\underset\s*({GROUP})\s*\{{\s*\\overset\s*({GROUP})\s*\{{\s*({BIG})\s*\}}\s*\}}": r"\3_\1^\2",
    rf"\\overset\s*({GROUP})\s*\{{\s*\\underset\s*({GROUP})\s*\{{\s*({BIG})\s*\}}\s*\}}": r"\3_\2^\1",
    rf"\\underset\s*({GROUP})\s*(?:({BIG}){END}|\{{\s*({BIG})\s*\}})": r"\2\3_\1",
    rf"\\mathop\s*\{{\s*=\s*\}}\s*(?:\\limits\s*)?[_^]\s*({GROUP})": r"\\overset\1{=}",
    rf"\\underset\s*({GROUP})\s*\{{\s*(\\underbrace\s*{GROUP})\s*\}}": r"\2_\1",
    rf"\\overset\s*({GROUP})\s*\{{\s*(\\overbrace\s*{GROUP})\s*\}}": r"\2^\1",
    rf"\\Sigma(?={LIMITS})": r"\\sum",
    rf"\\Pi(?={LIMITS})": r"\\prod",
    rf"\\underset\s*({NOTE})\s*(?!\{{\s*(?:{BIG}|\\int|[=<>]|\\[lgn]e))({GROUP})": r"\\underbrace\2_\1",
    rf"\\underset\s*({NOTE})\s*([A-Za-z])": r"\\underbrace{\2}_\1",
}
SCRIPTS = {
    r"(?<=[_^])\s*(\\(?:mathbf|mathcal|boldsymbol|bm)\s*\{\s*\\?[A-Za-z]+\s*\})": r"{\1}",
    rf"(?<=[_^])\s*(\\(?:left|right)arrow){END}": r"{\1}",
    rf"(?<=[_^])\s*(\\[dt]?frac\s*{GROUP}\s*{GROUP})": r"{\1}",
    rf"\\substack\s*\{{({SHALLOW}?)(?:,\s*)?\\\\({SHALLOW})\}}": r"{\1, \2}",
}
# What the physics package defines. A page's own macros of these names were written out first.
PHYSICS = {
    rf"\\abs\s*\{{({BALANCED})\}}": r"\\left| \1 \\right|",
    rf"\\norm\s*\{{({BALANCED})\}}": r"\\left\\| \1 \\right\\|",
    rf"\\pdv\s*\{{({BALANCED})\}}\{{({BALANCED})\}}(?!\s*\{{)": r"\\frac{\\partial \1}{\\partial \2}",
    rf"\\dv\s*\{{({BALANCED})\}}\{{({BALANCED})\}}": r"\\frac{\\mathrm{d} \1}{\\mathrm{d} \2}",
}
SIGNS = {
    rf"\\m(left|right){END}": r"\\\1",
    r"(?<![_^])\{\s*(\||\\mid|\\vert)\s*\}": r" \1 ",
    r"(?<![_^}a-z])\{\s*(=|\\[lg]eq?|\\neq?)\s*\}": r" \1 ",
    r"\\mid\s*\\mid(?![A-Za-z])": r"\\parallel ",
    r":\s*&\s*=": "& :=",
    r"(\\[bB]igg?[lrm]?)\s*\{\s*([][()|]|\\[{}|])\s*\}": r"\1\2",
    r"(\\left|\\[bB]igg?l?)\s*<": r"\1\\langle ",
    r"(\\right|\\[bB]igg?r?)\s*>": r"\1\\rangle ",
}
WORDS = {
    rf"\\(?:text)?color\s*\{{\w+\}}\s*\{{\s*(\\text\s*{GROUP})\s*\}}": r"\1",
    r"\\(?:text\w*|mbox)\s*\{\s*(if|when|where|with|for[a-z ]*?) +\$([^$]+)\$[ .,]*\}": r"\\text{\1 } \2",
    r"(?<![A-Za-z{])s\.t\.": r"\\text{ s.t. }",
    r"(?<![A-Za-z{(])i\.e\.(?![^{}]*\})": r"\\text{ i.e. }",
    rf"\\because{END}": r"\\text{ since }",
    rf"\\therefore{END}": r"\\text{ so }",
}
USUAL = {
    re.compile(other): usual
    for other, usual in (UNSEEN | SPACES | FONTS | OPERATORS | PHYSICS | SCRIPTS | SIGNS | WORDS).items()
}


def retyped(text: str, origins: list[int]) -> tuple[str, list[int]]:
    """`origins` says where in the author's line each character came from."""
    origins = origins.copy()
    for old, new in USUAL.items():
        for found in reversed([*old.finditer(text)]):
            written = found.expand(new)
            text = text[: found.start()] + written + text[found.end() :]
            origins[found.start() : found.end()] = [origins[found.start()]] * len(written)
    return text, origins
