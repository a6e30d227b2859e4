"""What a message wants of a form besides values: to start, approve, cancel or resume it, or its status."""

import re
from collections.abc import Iterable

from tools.forms.definition import spaced
from tools.forms.form import Form
from tools.forms.understanding.vocabulary import roots
from tools.language.consent import OUTRIGHT, read_consent
from tools.language.words import content_words, flatten, fold, words

LONGEST_YES = 400
_DOING = re.compile(
    r"\b(want|need|like|wish|request|report|create|open|raise|file|log|register|record|submit|add|new|book"
    r"|fill|apply|ask for|take|taking|start|enter|put in|order|reserve|set up|make|quiero|quisiera|querria"
    r"|necesito|gustaria|pedir(me)?|pid(o|e|eme)|solicit(ar|o|a|ame)|registr(ar|a|ame)|report(ar|a)"
    r"|cre(ar|a|ame)|abr(ir|e|eme)|anot(ar|a)|apunt(ar|a|ame)|anad(ir|e)|nuev[oa]|alta|rellen(ar|a)"
    r"|tom(ar|arme|o)|coj[oa]|coger(me)?|reserv(ar|a|ame)|levant(ar|a)|comunicar|notificar|tramit(ar|a)"
    r"|schedule|agend(ar|a)|carg(ar|a)|present(ar|a))\b"
)
_ENQUIRY = (
    r"(what|when|where|which|who|whom|whose|why|how)\b(?! (about|if)\b)|whats\b"
    r"|(cuant[oa]s?|cual(es)?|quien(es)?|por que)\b"
    r"|(show|list|tell|search|summari[sz]e|explain|look up) (me|us|the|all|my|our|what|how)\b"
    r"|(dime|muestra(me)?|ensename|busca(me)?|resume(me)? (el|la|los|las)|explica(me)?)\b"
    r"|(remember|recuerda) (that|que)\b"
    r"|(\w+ ){0,3}(tell me|let me know|(want|like|need) to know|i know|do you know"
    r"|wondering|decirme|me (dices|digas)|saber)\b"
    r"|(?<=¿)((a|de|en|con|para|hasta|desde|y) )?(que|cuando|donde|como|cuant[oa]s?)\b(?! tal\b| te parece\b)"
)
_LEAD_IN = r"((and|so|also|hey|y|oye|please|por favor|ok|vale|by the way|por cierto)\W+)*"
_ENQUIRING = re.compile(rf"^\W*?{_LEAD_IN}({_ENQUIRY})")
_YES_OR_NO_QUESTION = (
    r"((is|are|does|will|has) (it|they|there|the|their|this|that|my)|(do|will) (i|we|they|you have)"
    r"|(?<=¿)(hay|tienen?|tengo|sabes))\b"
)
_FINDING_OUT = (
    r"(\w+[ ']){0,4}((check|find out|see|ask|confirm) (if|whether|what|how)|inform me"
    r"|(give|get|have|provide|share|send|show|find|need|want|like) (\w+[ ']){0,4}"
    r"(address|phone|contact|price|cost|details|info|information|estimate|receipt|copy|link)\b)"
)
_AFTERTHOUGHT = re.compile(
    rf"(?:[.,;!] *¿?| and | y ){_LEAD_IN}({_ENQUIRY}|{_YES_OR_NO_QUESTION}|{_FINDING_OUT})"
)
_THROAT_CLEARING = re.compile(r"^\W*(ok|okay|alright|right|good|vale|bueno|bien|ya|venga)\b")
_ORDER = re.compile(
    r"(?<!will )(?<!ll )\b(?P<verb>\w+?)(?:l[oa]\b| (?:it|them)\b"
    r"| (?:(?:with |con )?(?:the|my|this|el|la|las|mi)|with)"
    r" (?P<thing>\w+(?: (?!please|now|for|por|ya)\w+)?))"
)
_RESERVATION = re.compile(
    r"\d|\b(but|first|before|unless|(?<!me )(?<!know )(?<!out )(?<!check )(?<!see )if|change\w*"
    r"|instead|rather|cancel\w*|(?<!the )wait|hold|later"
    r"|earlier|other|another|different|possible|wrong|right|correct|sure|why|not|no|t|undo|add|make|move"
    r"|pero|primero|antes|salvo|si|cambi\w*|otr[oa]s?|mejor|espera|segur[oa]|correct[oa]|por que)\b"
)
_REQUESTING = re.compile(
    r"\b((can|could|would|will|may|shall) (you|i|we|it)|(how|what) about|what if|possible|able to|please"
    r"|puede[sn]?|puedo|podr\w+|podemos|que tal|y si|mejor|te parece)\b"
)
_SENTENCE = re.compile(r"¿?.+?(?:[?!\n]+|(?<=\w{3})\.(?= )|(?=¿)|,(?= (?:and )?(?:what|how|where) )|$)", re.S)
_STATUS = re.compile(
    r"\b(status|state|estado|receipt|recibo|justificante)\b.*\b(my|mis?)\b|\bmy\b.*\b(status|receipt)\b"
    r"|^\W*(the |el )?(status|estado|receipt|recibo)\W*$|\bmy (submissions|requests)\b"
    r"|\bmis (envios|solicitudes)\b|\b(como va|que (paso|ha pasado) con|ha llegado|llego) mi\b"
    r"|\b(was|has|did|is) (it|my|that|the (form|request))\b.*\b(sent|submitted|go(ne)? through|arrived?)\b"
    r"|\bse (ha )?envi(o|ado)\b|\bhappened (to|with) my\b|^\W*what.{0,4} the status\W*$"
)
_ABOUT_FORMS = re.compile(
    r"\b(forms?|requests?|submissions?|drafts?|formularios?|solicitud(es)?|envios?|borrador)\b"
)
_RESUMING = re.compile(
    r"^\W*(\w+\W+){0,3}(continue|resume|finish|go back to|retry|try again|continu(ar|a|emos)|sigamos|seguir"
    r"|sigue|retom(ar|a|emos)|termin(ar|emos)|reintent(ar|a|alo))\b"
)
_CANCELLING = re.compile(
    r"\b(cancel|discard|abort|stop|quit|reject|never ?mind|forget|do ?n.?t (send|submit|do|bother|want|need)"
    r"|cancel(a|ar|alo|ala)|anul(a|ar|alo|ala)|descart(a|ar|alo|ala)|olvid(alo|ate)|dejalo|rechaz(o|ar)"
    r"|no (lo |la )?(envies|mandes|hagas)|ya no (lo |la |las |los )?(quiero|necesito|hace falta))\b"
)
_NOT_YET = re.compile(r"\b(yet|todavia|aun)\b|(n.?t|\bnot|\bno) cancel")
_COURTESY = frozenset(
    words("please thanks thank want like actually sorry whole thing anymore quiero favor gracias mejor")
)


def is_enquiry(text: str) -> bool:
    """Whether the text asks for information, in which case no date or name in it is a value for a form."""
    return bool(_ENQUIRING.search(fold(text)))


def without_questions(message: str) -> tuple[str, str]:
    """The message's statements and requests, and its doubtful questions, such as "on Monday?".

    A doubtful question may propose a value or ask for information. Plain enquiries are dropped.
    """
    stated, doubtful = "", ""
    for sentence in _SENTENCE.findall(message):
        if is_enquiry(sentence):
            continue
        if sentence.rstrip().endswith("?") and not _REQUESTING.search(fold(sentence)):
            doubtful += sentence
        else:
            stated += sentence
    return stated.strip(), doubtful.strip()


def approves(message: str, form: Form, after_digression: bool = False) -> bool:
    """Whether the message is a plain yes.

    It may name the form ("yes, report the finding") or go on to a harmless question.
    """
    text = fold(message)
    if len(text) > LONGEST_YES or (after_digression and not OUTRIGHT.search(text)):
        return False
    if question := _AFTERTHOUGHT.search(text):
        if _RESERVATION.search(text, question.start()):
            return False
        # In "OK, how many days do I have?", the first word is a filler and not a yes.
        text = _THROAT_CLEARING.sub("", text[: question.start()])
    own = _subject(form)

    def without_form(order: re.Match[str]) -> str:
        verb = order["verb"]
        things = [word for word in words(order["thing"] or "") if not _ABOUT_FORMS.fullmatch(word)]
        if not all(roots(word) & own or _DOING.fullmatch(word.removesuffix("ing")) for word in things):
            return order[0]
        if OUTRIGHT.fullmatch(verb) or verb in ("proceed", "ahead", "adelante"):
            return verb
        return "" if _DOING.fullmatch(verb) or verb in words(form.title.en)[:1] else order[0]

    return "yes" in (read_consent(text), read_consent(_ORDER.sub(without_form, text)))


def afterthought(message: str) -> str | None:
    """The question that follows a yes, as it was written."""
    found = _AFTERTHOUGHT.search(flatten(message))
    return found and re.sub(r"^[.,;! ]+(and |y )?", "", message[found.start() :])


def named_forms(forms: Iterable[Form], message: str) -> list[Form]:
    """The forms that the message names best. More than one is a tie."""
    said, spaced_out = roots(message[:2000]), f" {' '.join(words(message[:2000]))} "

    def score(form: Form) -> float:
        titled = {word for text in (spaced(form.name), *form.title.both) for word in content_words(text)}
        phrases = sum(bool(re.search(rf" {' '.join(words(text))}(e?s)? ", spaced_out)) for text in form.words)
        return phrases + sum(
            0.25 if _DOING.fullmatch(word) else 1
            for word in titled
            if roots(word) & said and not word.isdigit()
        )

    scores = {form: score(form) for form in forms}
    best = max(scores.values(), default=0)
    return [form for form, points in scores.items() if points == best >= 1]


def asks_to_fill(message: str) -> bool:
    return bool(_DOING.search(fold(message))) and not is_enquiry(message)


def asks_status(message: str, forms: Iterable[Form]) -> bool:
    text = fold(message)
    if len(text) > 200 or not _STATUS.search(text):
        return False
    brief = len(content_words(message)) <= 2 and not re.search(r"\b(my|mis?)\b", text)
    return bool(brief or _ABOUT_FORMS.search(text) or named_forms(forms, message))


def asks_to_resume(message: str, forms: Iterable[Form]) -> bool:
    text = fold(message)
    if not _RESUMING.search(text) or re.search(r"\d", text):
        return False
    return bool(len(words(text)) <= 2 or _ABOUT_FORMS.search(text) or named_forms(forms, message))


def cancels(message: str, form: Form) -> bool:
    """Whether the message cancels the form. "The client may cancel the order" only describes something."""
    text = fold(message)
    if _NOT_YET.search(text) or is_enquiry(message) or not _CANCELLING.search(text):
        return False
    own = _subject(form) | roots(" ".join(form.words))
    rest = content_words(_ABOUT_FORMS.sub("", _CANCELLING.sub("", text)))
    return all(word in _COURTESY or roots(word) & own for word in rest)


def _subject(form: Form) -> frozenset[str]:
    return roots(re.sub(r"\d", "", " ".join((spaced(form.name), *form.title.both))))
