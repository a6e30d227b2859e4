"""Replies that describe a value or put it off, and so give none: "whoever is at reception", "it depends"."""

import re

from tools.forms.understanding.labels import labels_of, own_roots
from tools.forms.understanding.message import FormContext, Message
from tools.forms.understanding.vocabulary import LOCATIVES, PERSON, PLACE, roots

_PUTTING_OFF = re.compile(
    r"^(\w+ )?(depends|depende)\b|^(tb[adc]|n a|unknown|undecided|pending|pendiente( de \w+r)?)$"
    r"|\b(to be|por|sin) (decid|determin|confirm|defin|concret)\w+$|\b(still|t|not)( \w+)? (decid|told)\w*"
    r"|\b(forg[eo]t|forgotten|surprise me|you (choose|pick|decide)|up to you|(a|one) (sec|second|minute))$"
    r"|\b(let me|i ll) (ask|check|think|find out)\b|^(dejame|deja que|un (segundo|minuto))\b"
    r"|\b(elige|decide|escoge) tu\b|\b(quieras|prefieras|veas)$|\bno (me acuerdo|recuerdo|sabria)\b"
    r"|\b(olvidado|(mirar|pensar|preguntar|consultar|comprobar)lo)$"
    r"|^ask (?!for)|\b(preguntal?[eo]?|pregunto|consulto)\b(?! por)"
)
_WHOEVER = re.compile(r"\b((who|whom|wher|what|which)ever|quienquiera)\b|^(\w+ )?(quien|donde)\b")
_SOMEONE = r"(some|any|every|no ?)(one|body|thing|where)|any|one of|alguien|algo|algun[oa]?|cualquiera?|nadie"
_DESCRIBING = re.compile(
    rf"\b({_SOMEONE}|some place|un[oa] de|who|whose|which|where|(el|l[ao]s?|un[oa]?) (\w+ )?que"
    r"|the (most|least|\w{3,}est)|(el|la|lo) (mas|menos))\b"
)
_BELONGING = re.compile(rf"\b({_SOMEONE}) (from|in|of|at|del?|en)$")
_DETERMINERS = {
    "en": ("a", "an", "my", "our", "your", "their", "some"),
    "es": ("un", "una", "mi", "su", "nuestro", "nuestra"),
}
_SAME_OR_OTHER = ("same", "new", "other", "usual", "mismo", "misma", "nuevo", "nueva", "otro", "otra")


def is_vague(message: Message, start: int, end: int, field: str, situation: FormContext) -> bool:
    """Whether this stretch is no value for `field`, given the clause that it stands in."""
    about, clause = labels_of(situation.form)[field].about, message.clause_at(start)
    before = [word for word in clause if word.start < start]
    after = [word for word in clause if word.start >= end]
    whole, leading = (" ".join(word.text for word in part) for part in (clause, before))
    if _PUTTING_OFF.search(whole) or _WHOEVER.search(leading):
        return True
    if message.text[start].isupper():
        # "Ana's assistant" and "la secretaria de Ana" are not Ana, but "Ana's account" is hers.
        owned = after[1:2] if after[:1] and after[0].text == "s" else []
        owned += before[-2:-1] if leading.endswith((" de", " of")) else []
        other = any(
            message.is_free(word.start, word.end)
            and not (word.is_common or roots(word.text) & own_roots(situation.form))
            for word in owned
        )
        return about == PERSON and (other or bool(_BELONGING.search(leading)))
    if about == PLACE and before and before[-1].text in LOCATIVES:
        return False
    # "An hour" and "my office" name no one and no place, and "the new intern" no one.
    determiners = _DETERMINERS[situation.language] + ("the", "el", "la") * (about == PERSON)
    near = next((word.text for word in reversed(before) if word.text not in _SAME_OR_OTHER), "")
    return (about in (PERSON, PLACE) and near in determiners) or bool(_DESCRIBING.search(whole))
