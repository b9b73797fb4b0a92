"""What the words of a remark may say: a reason, or a condition, a denial or more of the formula.

No list of words can know every condition. But a step that is proved holds under any, so only a counterexample
is in doubt, and that stands only beside a remark that is plainly a reason.
"""

import re


def any_of(words: str) -> str:
    """A pattern for one of the words. In the list, _ is a space and a final * is any ending."""
    choices = "|".join(words.replace(".", r"\.").replace("*", r"\w*").split()).replace("_", " ")
    return rf"\b(?:{choices})\b"


def pattern(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.IGNORECASE)


NAME_IN_WORDS = re.compile(r" *\[?(\\?#|[^\W\d_])([^\W_]|[ .'~#-]|\\[ ,;#_])*\]?")
CONJUNCTION = any_of(
    "if iff for when whenever where while unless except provided given with assuming as_long otherwise else "
    "only at on subject such s.t so hence thus then therefore implies i.e and or is not plus minus times "
    "over squared up_to a.s"
)
VERB = any_of(
    "are was has have had does do did can cannot may might must need will would should holds admits implies "
    "determines defines forces means makes but although though yet"
)
QUALIFIER = any_of(
    "in inside within among restricted constrained near small large to under any all some strictly roughly "
    "almost asymptotically"
)
CAVEAT = any_of(
    "if when whenever valid holds true provided unless only case strict tight mod modulo up_to evaluated "
    "bit bits nat nats degrees percent hundred thousand million billion"
)
DENIAL = any_of("no not none nor nowhere unique* once twice exactly sometimes always solution* impossible")
KIND = any_of(
    "positive negative zero nonnegative nonzero even odd small large binary real symmetric invertible"
)
RULE = any_of(
    "rule* law* def defn defin* inequalit* identit* theorem* lemma* corollary formula* propert* eq eqn "
    "equation* algebra* arithmetic calculus linearity symmetry independence convexity concavity monotonicity "
    "cyclic* induction associativ* commut* distributiv* bayes* jensen* cauchy* markov* chebyshev* taylor* "
    "woodbury gibbs* depend* constant* terms step see above"
)
MOVE = any_of(
    "expan* multipl* divid* add adding subtract* cancel* simplif* factor* collect* combin* group* regroup* "
    "remov* rearrang* reorder* rewrit* writ* swap* exchang* interchang* split* pull* move moving take taking "
    "plug* substitut* complet* distribut* differentiat* derivative* gradient* transpos* telescop*"
)
CONSEQUENCE = any_of(
    "which whence so hence thus then therefore equal* get give* obtain yield* result* "
    "namely simplif*_to reduc*_to lead*_to"
)
# Each of these, if it opens a remark, says something new of the formula.
GOES_ON = any_of(
    "followed_by as_well_as just_as same_as along_with together_with also likewise similarly "
    r"\w+(ed|ing|en)_as "
    "(factor|expand|evaluate|become|read)s (bounded|dominated|attained|achieved|solved|m(in|ax)imi[sz]ed) "
    "(greater|less|larger|smaller)_than"
)

LEADERS = "by since because as use using from recall of and with substitut*"
RELATION = r"[=<>≤≥≠]|\\(leq?|geq?|neq?|in)\b"
CARRIES_ON = pattern(
    r"[\s(\[]*([-+−=<>≤≥*/·×\d!']|\\%)",  # an operation
    r"\W*(divided|multiplied|scaled|raised|rounded) (by|to|up|down)\b",  # the same, in words
    r"[\s(]*\$\s*([+=<>/^]|\\(neq?|leq?|geq?|cdot|times)\b)",  # the same, between dollars
    rf"(?!.*({RELATION}))[\s(]*(\$[^$]*\$|\\\(.*\\\))\W*$",  # an expression alone
    rf"(\W|\\text\w+)*{CONJUNCTION}",
)
CLAIMS = pattern(
    r"^[^$]*\b(at most|at least|than|exceeds|(\w+ed|offset) by) \$[^$=<>(]*\$$",  # a bound, or an operation
    any_of("never false wrong fails incorrect untrue which_is"),
    rf"({CONSEQUENCE}|^\W*{GOES_ON}|^\([^()]*\),? and ).*\$",
)
JUSTIFIES = pattern(r"\W*" + any_of("by since because as use using from recall apply* definition"))
LEADS_IN = pattern(f"({any_of(LEADERS)}|{any_of(f'{LEADERS} fact assum* given')} that) *$")
NARROWS = pattern(r"\W*" + any_of("if when whenever where provided given assuming"))
ADDS = pattern(any_of("only equality otherwise else then but"), DENIAL, RELATION, r"\w.*\b(if|when)\b")
# Over an equals sign, one of these may mean in distribution, or up to a constant.
WEAKENS = pattern(r"\$(\\[a-z]+\{)?(\+ ?)?[cdlp+]\}?\$", r"(in )?(law|dist\w*|const\w*)\.?")
NAMES_A_REASON = pattern(RULE, MOVE)
DENIES = pattern(rf"^\W*{VERB}", DENIAL)
QUALIFIES = pattern(rf"^\W*{QUALIFIER}", CAVEAT, r"\bbase (\$|[b-z0-9]\b)")
SUPPOSES = pattern(
    any_of("assum* suppos* requir*"),
    any_of("approx* ignor* neglect* omit* drop* round* linearis* lineariz* decimal*"),
    RELATION,
    rf"(\b(for|at|setting)|{KIND}) (\$|[b-z0-9]\b|a\W*$)",  # for x, positive x
    rf"(\$|\b[b-z]) (non-)?{KIND}",  # x positive
)
# Words that maths may follow to the end of a row. After any others, it may be more of the formula.
EXPLAINS = pattern(
    r"^\W*as\b(?! (is|does)\b)",
    any_of("by since because use using from recall apply* if when whenever where provided given"),
    NAMES_A_REASON.pattern,
    any_of(
        "follow* due_to thanks_to via assum* hypothes* fact independent isolat* eliminat* squaring insert* "
        "replac* normali* marginali* integrat* extract* drop* doubling"
    ),
    "因为|由于|根据|代入",  # because, since, according to, substitute
)


def could_change_the_claim(remark: str) -> bool:
    if NARROWS.match(remark) and not (ADDS.search(remark) or CLAIMS.search(remark)):
        return False  # what is proved without a condition holds with it
    qualifies = QUALIFIES.search(remark) and not JUSTIFIES.match(remark)
    denies = DENIES.search(remark) and not is_plainly_a_reason(remark)
    return bool(qualifies or denies or CARRIES_ON.match(remark) or CLAIMS.search(remark))


def is_plainly_a_reason(remark: str) -> bool:
    """Whether each clause says why, or names a rule or a move."""
    if NARROWS.match(remark) or (SUPPOSES.search(remark) and not JUSTIFIES.match(remark)):
        return False
    if re.search(RELATION, remark) or WEAKENS.fullmatch(remark):  # since a > 0 may be all that says so
        return False
    clauses = re.split(r"[,;]", re.sub(r"\$[^$]*\$", "", remark))
    return all(JUSTIFIES.match(each) or NAMES_A_REASON.search(each) for each in clauses)
