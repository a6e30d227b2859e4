"""Whether a question looks back or ahead, which decides which Friday or which March it means."""

import re
from typing import Literal

from tools.language.sentences import around

Tense = Literal["past", "present", "future"]

_REACH = 120
_CUES = re.compile(
    r"\b(?:(?P<future>will|shall|\w+'ll|won't|going to|due|upcoming|expires?|scheduled|planned|must|should"
    r"|(?:va|vas|van|voy|vamos) a|vencen?|caducan?|deben?|debemos|previst[oa]s?|programad[oa]s?"
    r"|\w*(?:[aei]r|dr|habr|sabr)(?:é|á|án|ás)|\w*(?:ar|ir|dr|ser|ver|cer)emos|sera|seran|habra|tendra)"
    r"|(?P<present>is|are|am|be \w+|have(?! \w+ed\b| been)|do|does|want|need|can|let's|starts|begins|ends"
    r"|es|son|hay|tengo|tenemos|tienen?|tienes|toca|quiero|queremos|necesito|pueden?|podemos|vemos|empieza"
    r"|pasa a|sube|baja a|queda|entra|rises|goes|becomes|increases|applies|takes effect)"
    r"|(?P<past>did|didn't|was|were|had|been|said|told|met|went|paid|sent|took|made|came|got|gave|spoke|wrote"
    r"|\w{2,}[^\We]ed|agreed|fue|fui|fuimos|fueron|era|eran|hubo|hab[ií]an?|dij\w+|hi[zc](?:o|e|imos)"
    r"|(?:es)?tuv\w+|dio|vino|ten[ií]an?|h(?:e|as?|an|emos) \w+(?:do|to|cho)"
    r"|(?!qué|porqué|café|comité|josé|esté|carné)\w{2,}[óé]"
    r"|\w{2,}(?:aron|ieron|aste|aban?|ábamos|imos)|(?:firm|habl|acord|trat|envi|cerr|pag)(?:amos|o)|paso))\b"
)
# Whatever their verbs' tense, "it was postponed to May" and "if they haven't paid by May" look ahead.
_AHEAD = re.compile(
    r"\b(?:aplaz|pospu|prorrog|reprogram|traslad|señal|fij[aó]|convoc|citad|postponed|adjourned|rescheduled"
    r"|extended|moved|set\b|listed|fixed)[^,]*\b(?:al|a|para|hasta|to|until|for)(?: el| the| día)* *$"
    r"|(?:^|[,:] | y | and )(?:si|if) (?:en|para|antes del?|el|by|in|on)(?: el| the)? *$"
    r"|(?:^|[,:] )(?:si no han?|if \w+ ha(?:ve|s)(?:n't| not)) [^,]*$"
)


def read_tense(text: str, position: int) -> Tense | None:
    """The tense of the nearest verb before `position` in its sentence, or else of the first after it."""
    before, after = map(str.lower, around(text, position, position, _REACH))
    if _AHEAD.search(before):
        return "present"
    # In "as we agreed, from October the rent rises", only the date's own clause counts.
    cues = _cues(before.rpartition(", ")[2], after.partition(", ")[0]) or _cues(before, after)
    # The present says little ("what do we know happened on Monday?"), so any other tense comes first.
    tenses: dict[str | None, Tense] = {"past": "past", "future": "future"}
    return next((tenses[cue] for cue in cues if cue in tenses), "present" if cues else None)


def _cues(before: str, after: str) -> list[str | None]:
    return [cue.lastgroup for cue in (*reversed(list(_CUES.finditer(before))), *_CUES.finditer(after))]
