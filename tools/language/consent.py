"""Reading a message as a yes, a no, or something else.

A yes must be nothing but a yes: one word from outside these closed lists ("but", "if", a date, a name) makes
it something else. An unknown wording therefore costs the user a second question, and never sends anything.
"""

import re
from typing import Literal

from tools.language.words import fold, words

Consent = Literal["yes", "no"]

_AGREEING = frozenset(
    words("""
    yes yeah yea yeh yep yup ya yah aye sure surely ok okay okey k alright right correct correctly accurate
    exactly exact precisely absolutely definitely certainly indeed affirmative agree agreed accept accepted
    acceptable approve approved confirm confirmed proceed submit send good great fine perfect perfectly
    excellent wonderful fantastic awesome terrific brilliant superb splendid lovely nice cool super ideal
    amazing nicely fits fit matches granted roger finalize finalise continue positive beautiful valid works
    work suits suit suitable true bingo lgtm happy satisfied sí sip vale dale claro correcto correcta
    correctos correctas exacto exactamente perfecto perfectamente perfecta confirmo confirma confirmar
    confirmado confirmada confírmalo confírmala apruebo aprobado acepto adelante procede proceda envía envíe
    enviar envíalo envíala envíelo envíela enviarlo enviarla manda mándalo mándala mandarlo hazlo hágalo
    tramítalo tramítala bien bueno genial estupendo excelente listo conforme efectivamente afirmativo cierto
    venga órale sirve helpful
    """)
)
_REFUSING = frozenset(
    words("""
    no nope nah not dont never negative wrong incorrect cancel reject decline deny stop abort discard nunca
    jamás negativo mal incorrecto incorrecta cancela cancelar cancélalo cancélala rechazo rechazar anula
    anular anúlalo descarta descártalo olvídalo déjalo
    """)
)
_NEUTRAL = frozenset(
    words("""
    that thats this it its these those they all everything the a is are s ll d m re am be will would should
    do does i we me us my you your for to with and so very much really quite just totally completely
    entirely sounds sound looks look seems seem appears please pls thanks thank thx lot well oh ah sir now
    details information info like want wanted need needed what have ve has got get can out as of course
    sorry actually plan idea there go ahead pretty about by on many cheers appreciate appreciated kindly let
    lets heard understood both such madam buddy dear here mismo señor señora nomás eso esto ese esa este
    esta es está están son todo todos toda la el lo los las me nos mi te a por favor porfa gracias muchas
    muy así ya y que parece pues datos puedes puede quiero ahora entonces tal cual totalmente queda va para
    de mejor todavía aún hagas envíes mandes yet help job muchísimas mil ayuda tu su then
    """)
)
_IDIOMS: dict[str, re.Pattern[str]] = {
    "thanks": re.compile(r"\b(thanks a (bunch|million|ton)|(on|from) (my|our) (end|side)|por mi parte)\b"),
    "yes": re.compile(
        r"\b(no (problems?|changes?|objections?|worries|mistakes?|errors?|doubt)|why not|sure thing|very well"
        r"|nothing (else )?to (change|add)|checks out|meets my (needs|requirements)|sin duda|eso mismo"
        r"|what i (had in mind|(a?m|was) looking for)|i confirm the (details|values)"
        r"|go (ahead|for it)|of course|by all means"
        r"|(?<!t )(?<!not )do (it|that|so)|please do$|that( ll| will| would|ll) do|(got|have|nailed) it"
        r"|spot on|sounds like a plan|that( i| )?s (it|the one|all)$|what i (want|wanted|need|said|asked for)"
        r"|i( would| d)? (like|love) (that|it)|all set|in order|make it so|carry on"
        r"|lock (it|that) in|on all counts|that( i| )?s the plan|could(n t| not) be better|en regla"
        r"|de acuerdo|por supuesto|desde luego|(asi|eso) es$|sin (problemas?|cambios)|no hay problema"
        r"|tal (y )?como esta|justo lo que (queria|pedi|necesito)"
        r"|como no$|en orden|me (va|viene|cuadra|encaja))\b"
    ),
    "no": re.compile(
        r"\b(never ?mind|forget (about )?(it|that)|no way|(do|does|is|are|wo|ca|did)n ?t|ni hablar"
        r"|de ninguna manera|para nada|en absoluto)\b"
    ),
}
# Phrases that are made of agreeing words, but do not agree.
_UNDECIDED = re.compile(
    r"""
    # A question without its mark.
      ^((and|so|well|ok|okay|yes|then|now)\ )*(is|are|does|should|would|will|can|what|do\ (i|you|we))\b
    | ^(para\ )?que\ (es|sirve)\b
    # A promise, or something still to be settled.
    | \b(i|we)\ (will|ll|should|can|(need|have|got|want)\ to)\ (confirm|send|submit|approve|do)\b
    | \b(yet|about)\ to\b | (?<!seems\ )(?<!seem\ )(?<!appears\ )\bto\ be\b
    | \b(it|that|this)\ to\ work\b | ^then\ (confirm|send|submit)\b
    | \bbe\ (?!happy)\w+\ to\ confirm\b | \bbe\ right\ (with|there)\b | \bfor\ now\b | \blet\ me\b
    | \b(ya|ahora)\ (te\ )?(l[oa]\ )?confirmo\b | \b(por|para)\ confirmar\b
    # A request for something else.
    | \b(send|submit)(\ it|\ that|\ this)?\ (to\ )?(me|us)\b | \bme\ l[oa]s?\ (puedes?\ )?(envi|mand)
    | (?<!i\ )\bconfirm\ (the|what|that\ the)\b | \b(puedes?|quiero)\ confirmar\ (los|las|que)\b
    | \b(please|to)\ correct\b | ^correct\ (it|that|this|the|my)\b(?!\ (is|s)\b)
    | \b(send|need|want)\ the\ (details|info) | \b(like|want|need)\ (a|more|help|to\ get)\b
    | (?<!like)(?<!want)\ to\ have\b | \bhelp\ (me|us)\b | ^(help|ayuda)$
    # A condition.
    | ^si\ (es|esta|estan|son|todo|no)\b.+\ (envi|mand|confirm|haz) | ^si\ (te|puedes?|es\ asi)\b
    # Another sense of the word.
    | ^i\ a?m\ (good|fine|ok|okay)$ | \b(i|we)\ work\b | ^right\ now\b | ^yeah\ right$
    """,
    re.VERBOSE,
)
OUTRIGHT = re.compile(
    r"\b(yes|yeah|yep|si|go ahead|adelante|(confirm|submit|send|appro|aprueb|envi|mand)\w*)\b"
)
"""Explicit approval, in folded text.

After another answer only these words approve, since "perfect, thanks" may be about that answer.
"""
_CLAUSES = re.compile(r"[.,;:!¡\n]+")


def read_consent(message: str) -> Consent | None:
    """A plain yes or no. None for a correction, a condition, a question, or a yes and a no together."""
    text = fold(message).replace("👍", " yes ").replace("👎", " no ").strip()
    if text in ("y", "s", "n"):
        return "no" if text == "n" else "yes"
    if re.search(r"[^\w\s.,;:!¡'’´`-]|\.\.\.|^si (es|esta|estan|son|todo)\b.*,", text):
        return None
    verdicts = {_read_clause(" ".join(words(clause))) for clause in _CLAUSES.split(text)} - {"neutral"}
    if verdicts == {"yes"}:
        return "yes"
    return "no" if verdicts == {"no"} else None


def _read_clause(clause: str) -> str:
    if _UNDECIDED.search(clause):
        return "other"
    for meaning, idiom in _IDIOMS.items():
        clause = idiom.sub(meaning, clause)
    said = [word for word in clause.split() if word not in _NEUTRAL]
    if any(word not in _AGREEING and word not in _REFUSING for word in said):
        return "other"
    if any(word in _REFUSING for word in said):
        return "no"
    return "yes" if said else "neutral"
