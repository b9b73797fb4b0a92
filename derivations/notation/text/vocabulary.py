"""The words of the notation, and the other ways in which people spell them."""

import re

GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", (f"\\{n}" for n in GREEK_NAMES.split()), strict=True))
LETTERS = {*GREEK.values(), r"\ell", r"\varepsilon", r"\varphi", r"\vartheta", r"\varrho", r"\varsigma"}
COUNTERS = frozenset("ijklmn")  # letters that a reader takes for whole numbers
ACCENTS = {
    r"\hat",
    r"\bar",
    r"\tilde",
    r"\vec",
    r"\dot",
    r"\ddot",
    r"\check",
    r"\breve",
    r"\underline",
    r"\mathring",
}
FONTS = {r"\mathcal", r"\mathbf", r"\mathfrak"}

RELATIONS = {"=": "=", "≠": r"\ne", "<": "<", "≤": r"\le", ">": ">", "≥": r"\ge"}
DEFINITENESS = {r"\succ": ">", r"\succeq": "≥", r"\prec": "<", r"\preceq": "≤"}
DIRECTIONS = ({"<", "≤", r"\prec", r"\preceq"}, {">", "≥", r"\succ", r"\succeq"})
PROPORTIONAL = r"\propto"
NEARLY = r"\approx"
VERBS = (
    *RELATIONS,
    *DEFINITENESS,
    PROPORTIONAL,
    r"\subseteq",
    NEARLY,
    r"\in",
)  # what may stand between two sides of a chain
CONNECTIVES = (r"\iff", r"\implies", r"\impliedby")
NAMINGS = (":=", "=:", r"\leftarrow")  # each recalls a definition, or gives a name a new value
LINKS = (*VERBS, *CONNECTIVES, *NAMINGS)
NEW_CHAIN = "\\\\"  # once the rows are joined, it stands only between two chains
AND, OR = r"\land", r"\lor"
ON_EVENTS = (r"\cup", r"\sqcup", r"\cap", r"\setminus", AND, OR)
OF_EVENTS = {r"\bigcup": r"\sum", r"\bigcap": r"\prod"}  # and what each does with their indicators
TIMES = (r"\cdot", r"\times", "/", r"\odot", r"\circ", "*")
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle"}
BARS = ("|", r"\|")
DIFFERENTIAL, EULER, TRANSPOSE, DOTS = r"\mathrm{d}", r"\mathrm{e}", r"\top", r"\dots"
FROM, AT = r"\left.", r"\at"  # the two ends of what is evaluated at a point
TRANSPOSES = (TRANSPOSE, r"\mathrm{T}", "T")  # the last may be a power
EXPECTATION, PROBABILITY = r"\mathbb{E}", r"\Pr"
EXPECTATIONS = (EXPECTATION, r"\mathrm{E}", "E", r"\mathbf{E}")  # the last three, unless they are declared
PROBABILITIES = (PROBABILITY, "P", "p", r"\mathbf{P}")
OPTIMA = (r"\argmin", r"\argmax")
WITH_LIMITS = (r"\sum", r"\prod", r"\int", r"\lim", r"\max", r"\min", *OF_EVENTS, *OPTIMA, *EXPECTATIONS)

# Each function by its name. A new elementary one needs a row here, and one in `meaning/functions.py`.
FUNCTIONS = {
    **{f"\\{name}": name for name in ("exp", "log", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"\\{name}": name for name in ("det", "max", "min")},
    **{rf"\operatorname{{{name}}}": name for name in ("tr", "diag", "sign", "Var", "Cov")},
}
# Upright words that are not names, and what each stands for.
UPRIGHT = {
    **{name: command for command, name in FUNCTIONS.items()},
    **dict.fromkeys(("Tr", "trace", "Trace"), r"\operatorname{tr}"),
    **{"ln": r"\log", "sgn": r"\operatorname{sign}", "Diag": r"\operatorname{diag}"},
    **{"var": r"\operatorname{Var}", "cov": r"\operatorname{Cov}"},
    **{
        "softmax": r"\mathrm{softmax}",
        "softmin": r"\mathrm{softmin}",
        "P": PROBABILITY,
        "Pr": PROBABILITY,
        "I": r"\mathbb{I}",
    },
    **{"arg": r"\arg", "argmin": r"\argmin", "argmax": r"\argmax", "and": AND, "or": OR},
}
# Those that are the function even in italics, with no backslash.
PLAIN_WORDS = sorted((word for word in UPRIGHT if len(word) > 1 and word not in ("and", "or")), key=len)[::-1]
BARE_WORDS = ("if", "when", "otherwise", "else", "where", "and", "or")

SYNONYMS = {
    **dict.fromkeys((r"\uplus", r"\dot\cup", r"\dot{\cup}"), r"\sqcup"),
    **{r"\varnothing": r"\emptyset", r"\lnot": r"\neg", r"\backslash": r"\setminus"},
    **dict.fromkeys((r"\le", r"\leq", r"\leqq", r"\leqslant"), "≤"),
    **dict.fromkeys((r"\ge", r"\geq", r"\geqq", r"\geqslant"), "≥"),
    **dict.fromkeys((r"\ne", r"\neq"), "≠"),
    **{r"\lt": "<", r"\gt": ">", r"\succcurlyeq": r"\succeq", r"\preccurlyeq": r"\preceq"},
    **dict.fromkeys(
        (r"\Leftrightarrow", r"\Longleftrightarrow", r"\leftrightarrow", r"\longleftrightarrow"), r"\iff"
    ),
    **dict.fromkeys((r"\Rightarrow", r"\Longrightarrow"), r"\implies"),
    **dict.fromkeys((r"\Leftarrow", r"\Longleftarrow"), r"\impliedby"),
    **{r"\wedge": AND, r"\vee": OR, r"\rightarrow": r"\to", r"\colon": ":"},
    **dict.fromkeys((r"\coloneqq", r"\triangleq", r"\doteq", r"\equiv"), ":="),
    **{
        r"\eqqcolon": "=:",
        r"\gets": r"\leftarrow",
        r"\longleftarrow": r"\leftarrow",
        r"\longrightarrow": r"\to",
    },
    **{
        r"\simeq": r"\approx",
        r"\thickapprox": r"\approx",
        r"\div": "/",
        r"\bullet": r"\cdot",
        r"\centerdot": r"\cdot",
    },
    **dict.fromkeys((r"\triangledown", r"\bigtriangledown"), r"\nabla"),
    **dict.fromkeys((r"\dfrac", r"\tfrac", r"\cfrac"), r"\frac"),
    **dict.fromkeys((r"\dbinom", r"\tbinom"), r"\binom"),
    **dict.fromkeys((r"\cdots", r"\ldots"), DOTS),
    **{r"\ln": r"\log", r"\intercal": TRANSPOSE, r"\ast": "*", r"\star": "*", r"\prime": "'"},
    **dict.fromkeys((r"\vert", r"\lvert", r"\rvert"), "|"),
    **dict.fromkeys((r"\Vert", r"\lVert", r"\rVert", r"\parallel"), r"\|"),
    **{r"\lbrace": r"\{", r"\rbrace": r"\}", r"\lbrack": "[", r"\rbrack": "]"},
    **{r"\widehat": r"\hat", r"\overline": r"\bar", r"\widetilde": r"\tilde"},
    **{r"\boldsymbol": r"\mathbf", r"\bm": r"\mathbf", r"\mathscr": r"\mathcal", r"\overrightarrow": r"\vec"},
    **{r"\mathbb{P}": PROBABILITY, r"\mathbb{V}": r"\operatorname{Var}"},
}
# What is pasted, or is not LaTeX that a page can print, and the LaTeX that is printed in its place.
RESPELT = {
    **GREEK,
    **{"−": "-", "–": "-", "≤": r"\le", "≥": r"\ge", "⩽": r"\le", "⩾": r"\ge", "≠": r"\ne", "∈": r"\in"},
    **{"·": r"\cdot", "⋅": r"\cdot", "×": r"\times", "∑": r"\sum", "∏": r"\prod", "∫": r"\int"},
    **{"∂": r"\partial", "∇": r"\nabla", "∞": r"\infty", "‖": r"\|", "⊤": r"\top", "ℓ": r"\ell"},
    **{"ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}", "′": "'", "’": "'", "∗": "*", "≔": ":="},
    **{"∣": "|", "∥": r"\|", "ℎ": "h", "⊙": r"\odot", "𝔼": r"\mathbb{E}"},
    **{"²": "^2", "³": "^3", "ᵀ": "^T", "⟨": r"\langle", "⟩": r"\rangle", "→": r"\to"},
    **{"⇒": r"\Rightarrow", "⟹": r"\implies", "⇔": r"\Leftrightarrow", "⟺": r"\iff"},
    **{"≻": r"\succ", "⪰": r"\succeq", "∼": r"\sim", "∝": r"\propto"},
    **{
        "∉": r"\notin",
        r"\not\in": r"\notin",
        "⊆": r"\subseteq",
        "∪": r"\cup",
        "∩": r"\cap",
        "∅": r"\emptyset",
    },
    **dict.fromkeys(("…", "⋯", "...", r"\hdots", r"\dotsb", r"\dotsc", r"\dotsm"), r"\cdots"),
    **{rf"\{letter}": rf"\mathbb{{{letter}}}" for letter in "RNZE"},
    **{r"\pmb": r"\boldsymbol", r"\coloneq": ":=", "，": ",", "。": "."},
    **{"（": "(", "）": ")", "；": ";", "・": r"\cdot"},
    **{circled: rf"\textcircled{{{number}}}" for number, circled in enumerate("①②③④⑤⑥⑦⑧⑨⑩", 1)},
    **{"<=": r"\le", ">=": r"\ge", "==": "=", "=>": r"\Rightarrow", "<=>": r"\Leftrightarrow"},
    **{
        r"\infin": r"\infty",
        r"\part": r"\partial",
        r"\exist": r"\exists",
        r"\isin": r"\in",
        r"\sdot": r"\cdot",
    },
    **{r"\rarr": r"\to", r"\rArr": r"\Rightarrow", r"\Rarr": r"\Rightarrow", r"\larr": r"\leftarrow"},
    **{r"\nicefrac": r"\tfrac", r"\sfrac": r"\tfrac", r"\bold": r"\mathbf", r"\Re": r"\mathbb{R}"},
    **{r"\argmin": r"\arg\min", r"\argmax": r"\arg\max", r"\not=": r"\ne", r"\mathop": "", r"\mathbin": ""},
}
# What a first course prints and the checker does not read. Each is refused by its name.
OUT_OF_REACH = {
    **dict.fromkeys((r"\lim", r"\limsup", r"\liminf", r"\to"), "a limit"),
    **dict.fromkeys((r"\sup", r"\inf"), "a supremum or an infimum"),
    **dict.fromkeys((r"\ll", r"\gg"), "an approximation"),
    **dict.fromkeys((r"\pm", r"\mp"), "a choice of sign"),
    **dict.fromkeys((r"\vdots", r"\ddots"), "a matrix with this pattern of dots"),
    **dict.fromkeys(
        (r"\subset", r"\supset", r"\supseteq"), r"a relation between sets, other than `\subseteq`,"
    ),
    **dict.fromkeys((r"\lfloor", r"\lceil", r"\mod", r"\bmod", r"\pmod"), "rounding, or a remainder,"),
    **{r"\otimes": "a Kronecker product"},
    **{r"\exists": "existence", r"\sim": "a distribution, outside a `random` line,"},
}

# Chinese, Japanese and Korean print as words with no `\text`, and none of them looks like a letter of ours.
IDEOGRAPH = r"[\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af]"
SPACING = re.compile(r"~|\\([,;:!> ]|q?quad|enspace|(thin|med|thick)space|(display|text|script)style)")
QUAD = 18
WIDTHS = {
    r"\,": 3,
    r"\:": 4,
    r"\;": 5,
    "\\ ": 6,
    "~": 6,
    r"\enspace": 10,
    r"\quad": QUAD,
    r"\qquad": 2 * QUAD,
}
SIZING = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
