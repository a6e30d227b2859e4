"""What a message wants of forms, apart from filling a field."""

import re
from collections.abc import Iterable

from tools.forms.definition import spaced
from tools.forms.form import Form
from tools.text.consent import read_consent
from tools.text.words import content_words, fold, stem, words

_DOING = re.compile(
    r"\b(want|need|like|wish|request|report|create|open|raise|file|log|register|record|submit|add|new|book|fill"
    r"|apply|ask for|take|taking|start|enter|put in|order|reserve|set up|quiero|quisiera|querria|necesito|gustaria"
    r"|pedir(me)?|pid(o|e|eme)|solicit(ar|o|a|ame)|registr(ar|a|ame)|report(ar|a)|cre(ar|a|ame)|abr(ir|e|eme)"
    r"|anot(ar|a)|apunt(ar|a|ame)|anad(ir|e)|nuev[oa]|alta|rellen(ar|a)|tom(ar|arme|o)|coj[oa]|coger(me)?"
    r"|reserv(ar|a|ame)|levant(ar|a)|comunicar|notificar|tramit(ar|a)|carg(ar|a)|present(ar|a))\b"
)
_ENQUIRING = re.compile(
    r"^\W*((and|so|y|oye|please|por favor|ok|vale)\W+)*"
    r"((what|when|where|which|who|whom|whose|why|how)\b(?! (about|if)\b)|whats\b"
    r"|(cuant[oa]s?|cual(es)?|quien(es)?|por que)\b|(show|list|tell|search|find|summari[sz]e|explain|look up)\b"
    r" (me|us|the|all|my|our|for|what|how)\b|(dime|muestra(me)?|ensename|busca(me)?|resume(me)?|explica(me)?)\b"
    r"|(remember|recuerda) (that|que)\b)"
    r"|\b(tell me|let me know|(want|like|need) to know|decirme|me (dices|digas)|quiero saber|necesito saber)\b"
    r"|¿\s*((a|de|en|con|para|hasta|desde) )?(que|cuando|donde|como|cuant[oa]s?|quien)\b(?! tal\b| te parece\b)"
)
_STATUS = re.compile(
    r"\b(status|state|estado|receipt|recibo|justificante)\b.*\b(my|mis?)\b|\bmy\b.*\b(status|receipt)\b"
    r"|^\W*(the |el )?(status|estado|receipt|recibo)\W*$|\bmy (submissions|requests)\b|\bmis (envios|solicitudes)\b"
    r"|\b(was|has|did|is) (it|my|that|the (form|request))\b.*\b(sent|submitted|go(ne)? through|arrived?)\b"
    r"|\bse (ha )?envi(o|ado)\b|\b(como va|que (paso|ha pasado) con|ha llegado|llego) mi\b|\bhappened (to|with) my\b"
)
_ABOUT_FORMS = re.compile(
    r"\b(forms?|requests?|submissions?|drafts?|formularios?|solicitud(es)?|envios?|borrador)\b"
)
_RESUMING = re.compile(
    r"^\W*(\w+\W+){0,3}(continue|resume|finish|go back to|pick up|retry|try again|continu(ar|a|emos)|sigamos|seguir"
    r"|sigue|retom(ar|a|emos)|termin(ar|emos)|reintent(ar|a|alo))\b(?! (on|at|el|a las)\b (\d|\w+day))"
)
_CANCELLING = re.compile(
    r"\b(cancel|discard|abort|stop|quit|reject|never ?mind|forget (about )?it|do ?n.?t (send|submit|do|bother)"
    r"|cancel(a|ar|alo|ala)|anul(a|ar|alo|ala)|descart(a|ar|alo|ala)|olvid(alo|ate)|dejalo|rechaz(o|ar)"
    r"|no (lo |la )?(envies|mandes|hagas)|ya no (lo |la |las |los )?(quiero|necesito|hace falta))\b"
)
_NOT_YET = re.compile(r"\b(yet|todavia|aun)\b|\b(n.?t|not|no) cancel")
_COURTESY = frozenset(
    words("please thanks thank want like actually sorry whole thing quiero favor gracias mejor")
)


def is_enquiry(text: str) -> bool:
    """It asks for information, so that any date or name in it is no answer to a form."""
    return bool(_ENQUIRING.search(fold(text)))


def roots(text: str) -> set[str]:
    """The stems of its words in both languages, since a label does not say which it is in."""
    return {stem(word, language) for word in content_words(text) for language in ("es", "en")}


def named_forms(forms: Iterable[Form], message: str) -> list[Form]:
    """Those that the message names best. More than one is a tie."""
    said = [roots(word) for word in content_words(message)]
    spaced_out = f" {' '.join(words(message))} "

    def score(form: Form) -> float:
        titled = {word for text in (spaced(form.name), *form.title.both) for word in content_words(text)}
        hits = [word for word in titled if any(roots(word) & own for own in said)]
        phrases = sum(
            bool(re.search(rf" {' '.join(words(phrase))}(e?s)? ", spaced_out)) for phrase in form.words
        )
        return phrases + sum(0.25 if _DOING.fullmatch(word) else 1 for word in hits)

    scores = {form: score(form) for form in forms}
    best = max(scores.values(), default=0)
    return [form for form, points in scores.items() if points == best >= 1]


def asks_to_fill(message: str) -> bool:
    return bool(_DOING.search(fold(message))) and not is_enquiry(message)


def asks_status(message: str, forms: Iterable[Form]) -> bool:
    text = fold(message)
    brief = len(content_words(message)) <= 2 and not re.search(r"\b(my|mis?)\b", text)
    return bool(_STATUS.search(text) and (brief or _ABOUT_FORMS.search(text) or named_forms(forms, message)))


def asks_to_resume(message: str, forms: Iterable[Form]) -> bool:
    text = fold(message)
    about = len(content_words(message)) <= 2 or _ABOUT_FORMS.search(text) or named_forms(forms, message)
    return bool(_RESUMING.search(text) and about) and not re.search(r"\d", text)


def cancels(message: str, form: Form) -> bool:
    """The word alone is not enough: "the client may cancel the order" describes something."""
    text = fold(message)
    if _NOT_YET.search(text) or is_enquiry(message):
        return False
    if read_consent(message) == "no" and re.search(r"\b(thanks?|gracias)\b", text):
        return True
    own = roots(" ".join((form.name, *form.title.both, *form.words)))
    rest = content_words(_ABOUT_FORMS.sub("", _CANCELLING.sub("", text)))
    return bool(_CANCELLING.search(text)) and all(word in _COURTESY or roots(word) & own for word in rest)
