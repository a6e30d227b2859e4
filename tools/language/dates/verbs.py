"""A clause's verbs, told by their endings and by the words beside them.

Both languages mark the past, so only endings, auxiliaries and irregular verbs are listed. Any other word that
stands where a verb can is taken for one in the present.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tools.language.dates.lexicon import lexicon
from tools.language.words import FUNCTION_WORDS, fold
from tools.result import Language


class Form(Enum):
    PAST = auto()
    IMPERFECT = auto()
    """Says how things stood, and not that they happened: "vencía el lunes", "should have come".

    Also given to a word that may be a past tense typed without its accent, which is as weak a sign.
    """
    PARTICIPLE = auto()
    EITHER = auto()
    """Spelt alike in the past and the present: "firmamos", "put"."""
    PRESENT = auto()
    CONDITIONAL = auto()
    FUTURE = auto()
    INFINITIVE = auto()
    UNMARKED = auto()
    """A verb in the present, or no verb at all."""


class Verb(NamedTuple):
    form: Form
    place: int


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_BEFORE_A_NOUN = {
    "es": _set("""el la los las un una unos unas al del este esta estos estas ese esa mi mis tu tus su sus
        nuestro nuestra otro otra cada a de en con por para sin sobre"""),
    "en": _set("the a an my your his our their its each of in on at for with by from"),
}
_CLITICS = _set("me te se nos os lo le les")
SUBJECTS = _set("i we you he she they")
_OBJECTS = _set("me you him her it us them the a an my your our")
_ADVERBS = re.compile(r"\w{3,}(?:(?<!p)ly|mente)|not|just|already|never|also|still|only|now|all|both")
_STRONG = r"(?:\w*(?:tuv|pus|dij|duj|traj)|pud|quis|hic|vin)"
# The first pattern that fits decides.
_ENDINGS: dict[Language, dict[str, Form]] = {
    "es": {
        r"es|son|soy|somos|hay|est(?:oy|ás?|án|amos|é)|v(?:oy|as?|an|amos)|doy|damos|sé|dé": Form.PRESENT,
        r"(?:re)?(?:env|ampl|conf|var|gu|vac|desv)ían?": Form.PRESENT,
        rf"{_STRONG}(?:e|o|iste|imos|i?eron)|hizo|hubo|supo": Form.PAST,
        r"fu(?:e|i|iste|imos|eron)|[dv]i(?:o|ste|mos|eron)?": Form.PAST,
        r"\w*(?:par|clar|per|ter|ner|mir|tir)é": Form.EITHER,
        r"\w*(?:[aeidb]r(?:á[ns]?|emos)|(?:[aeid]|ab)ré)|seran?|habra|\w*ndran?": Form.FUTURE,
        r"\w*[aeid]ría(?:n|s|mos)?": Form.CONDITIONAL,
        r"\w{3,}(?:aba[ns]?|ábamos|ía[ns]?|íamos)|eran?|iban?|(?:hab|ten|pod|deb)ian?": Form.IMPERFECT,
        r"\w{2,}(?:[óéí]|aron|[iy]eron|aste|iste)(?<!xiste)(?<!siste)": Form.PAST,
        r"\w{2,}emos": Form.PRESENT,
        r"\w{2,}[ai]mos": Form.EITHER,
        r"\w{3,}[aií]d[oa]s?": Form.PARTICIPLE,
        r"\w*[aei]r(?:[mts]e|nos)?(?:l[aeo]s?)?": Form.INFINITIVE,
    },
    "en": {
        r"will|shall|won't|must|\w+'ll": Form.FUTURE,
        r"would(?:n't)?|could|\w+'d": Form.CONDITIONAL,
        r"(?:is|are|do|does|has|have|should)(?:n't)?|am|can|can't|cannot|may|might|\w+'(?:m|re|ve)"
        r"|(?:it|he|she|that|there|let)'s": Form.PRESENT,
        r"put|set|cut|let|read|hit|shut|quit|cost|split": Form.EITHER,
        r"(?:was|were|did|had|could)n't|\w{2,}[^\We]ed|agreed|used": Form.PAST,
    },
}
_PATTERNS = {
    language: [(re.compile(ending), form) for ending, form in endings.items()]
    for language, endings in _ENDINGS.items()
}
_IRREGULAR_PASTS = _set("""
    arose ate became been began begun bent bit blew blown bore bought broke broken brought built burnt
    came caught chose chosen dealt did done drank drawn drew driven drove dug fallen fed fell felt fled
    flew flown forgot forgotten fought found froze frozen gave given gone got grew grown had heard held
    hid hung kept knew known laid learnt led left lent lost made meant met overheard overpaid overran paid
    ran rang rebuilt repaid resent rewrote rode rose risen rung said sang sank sat saw seen sent shook
    shot shown slept sold sought spent spoke spoken stole stolen stood struck stuck swam swept swore taken
    taught thought threw thrown told took tore torn understood undertook underwent upheld was went were
    withdrawn withdrew withheld woke won wore written wrote""")
_NO_VERBS = _set("qué porqué aquí ahí allí así acá allá todavía quizá quizás please")
_PARTICIPLE = re.compile(r"\w+(?:[aií]do|[^n]to|cho)")
_HAVE = re.compile(r"ha(?:s|ve)(?:n't)?|\w+'(?:ve|d)|(?:he|she)'s")
_BE = re.compile(r"(?:is|are)(?:n't)?|am|be|being|gets?|\w+'(?:m|re)|(?:it|that)'s")
_MODAL = re.compile(r"(?:sh|w|c)ould(?:n't)?|m(?:ust|ight|ay)")
# Participles and adjectives that say a thing is still to come.
_AWAITED = re.compile(r"due|expected|scheduled|planned|(?:previst|programad)[oa]s?")


def find_verbs(words: Sequence[str], language: Language, has_accents: bool) -> Iterator[Verb]:
    """The verbs of a clause. `words` are as written, with "" in the place of the date."""
    earlier = ["", ""]
    for place, written in enumerate(words):
        word = written.lower()
        if _ADVERBS.fullmatch(word):
            continue
        is_name = place > 0 and written.istitle() and not word.startswith("i'")
        if word[:1].isalpha() and not is_name and word not in _NO_VERBS:
            following = words[place + 1].lower() if place + 1 < len(words) else "."
            if language == "es":
                form = _spanish(word, earlier, following, has_accents)
            else:
                form = _english(word, earlier, following)
            if form:
                yield Verb(form, place)
        earlier = [earlier[1], word]


def is_content_word(word: str, language: Language) -> bool:
    folded = fold(word)
    return folded.isalpha() and folded not in FUNCTION_WORDS[language] and folded not in lexicon()


def _by_ending(word: str, language: Language) -> Form | None:
    if _AWAITED.fullmatch(word):
        return Form.INFINITIVE
    form = next((form for ending, form in _PATTERNS[language] if ending.fullmatch(word)), None)
    return form or (Form.UNMARKED if is_content_word(word, language) else None)


def _spanish(word: str, earlier: list[str], following: str, has_accents: bool) -> Form | None:
    before = earlier[1]
    if before in ("he", "has", "ha", "hemos", "han") and _PARTICIPLE.fullmatch(word):
        return Form.PAST
    form = _by_ending(word, "es")
    if form in (Form.PARTICIPLE, Form.INFINITIVE) and fold(word) in lexicon():
        return None
    # "La" is an article in "la garantía" and a pronoun in "la firmó".
    is_pronoun = before in ("la", "los", "las") and (
        form in (Form.PAST, Form.FUTURE, Form.EITHER, Form.PRESENT) or earlier[0] in _CLITICS
    )
    governs = before in ("a", "de", "en", "para") and form is Form.INFINITIVE
    if before in _BEFORE_A_NOUN["es"] and not (is_pronoun or governs):
        return None
    if form is Form.EITHER and "ya" in earlier:
        return Form.PAST
    if form is Form.UNMARKED and word[-1] in "ei" and earlier[0] == "ya" and not has_accents:
        return Form.IMPERFECT  # "Ya lo mande" may lack its accent.
    if form is Form.UNMARKED and word.endswith("o") and not has_accents:
        # Typed without its accent, "pagó" is "pago". After another subject it cannot mean "I pay".
        if before in ("se", "nos"):
            return Form.PAST
        has_subject = before == "me" or _by_ending(before, "es") is Form.UNMARKED
        if has_subject and (not following or following in _BEFORE_A_NOUN["es"]):
            return Form.IMPERFECT
    return Form.PRESENT if form is Form.UNMARKED and before in _CLITICS else form


def _english(word: str, earlier: list[str], following: str) -> Form | None:
    before = earlier[1]
    form = Form.PAST if word in _IRREGULAR_PASTS else _by_ending(word, "en")
    if before in _BEFORE_A_NOUN["en"]:
        return None
    if before == "to":
        return Form.INFINITIVE if form or word in ("be", "have") else None
    if word == "been" and not _MODAL.fullmatch(earlier[0]):
        return Form.PAST
    if before in SUBJECTS and earlier[0].removesuffix("n't") in ("did", "was", "were"):
        return None  # "Did you go?"
    if form is None and before in SUBJECTS and word not in FUNCTION_WORDS["en"]:
        return Form.PRESENT  # "Start" and "end" are words of time too.
    if form in (Form.PAST, Form.EITHER):
        if _HAVE.fullmatch(before):
            return Form.IMPERFECT if _MODAL.fullmatch(earlier[0]) else Form.PAST
        # "Is booked" and "will put" have their auxiliary's tense.
        is_auxiliary = before == "been" or _by_ending(before, "en") in (Form.FUTURE, Form.CONDITIONAL)
        if is_auxiliary or _BE.fullmatch(before) or before in ("was", "were", "can", "should"):
            return None
    if form is Form.UNMARKED and word.endswith("ing") and before in ("was", "were"):
        return Form.IMPERFECT
    is_an_order = not before and following in _OBJECTS and not word.endswith("ing")
    is_finite = before in SUBJECTS or before == "please" or is_an_order
    return Form.PRESENT if form is Form.UNMARKED and is_finite else form
