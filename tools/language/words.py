"""Words as search sees them: without case or accents, stemmed, and without the function words."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from tools.result import Language

EURO = "¤"
_MARK = re.compile("[\u0300-\u036f]")
_WORD_WITH_MARKS = re.compile(r"[\w\u0300-\u036f]+")
_LOOKALIKES = {"€": EURO, "–": "-", "—": "-", "‑": "-", "−": "-", "’": "'", "\u202f": " ", "\u2009": " "}


Forms = tuple[str, ...]
"""Terms that count as one: a word's Spanish and English stems."""
Phrase = tuple[Forms, ...]

WORD = re.compile(r"[^\W_]+")
# Footnote marks, which NFKD would join to the word or figure before them. The ² of m² is left to join.
# The mark comes first in the pattern, which makes the search ten times as fast.
_RAISED = re.compile(r"[⁰¹²³⁴-⁹](?<!(?<![^\W\d])m.)(?<!(?<![^\W\d])[ckm]m.)")

# Closed grammatical classes only: articles, pronouns, prepositions, conjunctions and auxiliaries.
FUNCTION_WORDS: dict[Language, frozenset[str]] = {
    "es": frozenset(
        WORD.findall("""
        a al algo algun alguna algunas alguno algunos ante aquel aquella aquellas aquello aquellos aqui asi
        aunque cada como con contra cual cuales cualquier cuando cuanta cuantas cuanto cuantos cuya cuyo de
        del desde donde durante e el ella ellas ello ellos en entre era eran es esa esas ese eso esos esta
        estaba estaban estamos estan estar estas este esto estos estoy estuvo fue fueron ha haber habia
        habian habido hacia han has hasta hay he hemos hubo la las le les lo los mas me mi mis muy nada ni
        no nos nosotros nuestra nuestras nuestro nuestros o otra otras otro otros para pero por porque pues
        que quien quienes se sea segun ser sera si sido siendo sin sobre somos son soy su sus tambien tan te
        tenemos tener tengo tenia tiene tienen toda todas todo todos tras tu tus tuvimos tuvo u un una unas
        uno unos usted ustedes vos y ya yo
        """)
    ),
    "en": frozenset(
        WORD.findall("""
        a about after all also am an and any are as at be because been before being between both but by can
        could d did didn do does doesn doing don during each for from had has have having he her here hers
        him his how i if in into is isn it its just ll m many me might much my no nor not of off on or other
        our ours out over re s shall she should so some such t than that the their theirs them then there
        these they this those through to too under until up us ve very was wasn we were what when where
        whether which while who whom whose why will with would you your yours
        """)
    ),
}
_ALL_FUNCTION_WORDS = FUNCTION_WORDS["es"] | FUNCTION_WORDS["en"]
_STEMMERS = {"es": Stemmer.Stemmer("spanish"), "en": Stemmer.Stemmer("english")}
_STEMMING = threading.Lock()


def fold(text: str) -> str:
    """Lower case without accents, so that `Núñez` and `nunez` compare equal."""
    if text.isascii():
        return text.lower()
    return _MARK.sub("", unicodedata.normalize("NFKD", _RAISED.sub(" ", text))).lower()


def flatten(text: str) -> str:
    """As `fold`, but keeping the length, so that offsets hold. What Latin-1 lacks becomes `?`."""
    if text.isascii():
        return text.lower()
    if _MARK.search(text):
        text = _WORD_WITH_MARKS.sub(lambda word: _MARK.sub("", word[0]).ljust(len(word[0])), text)
    for character, plain in _LOOKALIKES.items():
        text = text.replace(character, plain)
    return text.encode("latin-1", "replace").translate(_LATIN).decode("latin-1")


def blanked(text: str, spans: Iterable[tuple[int, int]], filler: str = " ") -> str:
    """The text with those spans overwritten, and everything else in its place."""
    for start, end in spans:
        text = text[:start] + filler * len(text[start:end]) + text[end:]
    return text


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def content_words(text: str, language: Language | None = None) -> list[str]:
    """The words that are not function words. `language` matters: "son" is a function word only in Spanish."""
    skipped = FUNCTION_WORDS[language] if language else _ALL_FUNCTION_WORDS
    return [word for word in words(text) if word not in skipped]


@lru_cache(maxsize=200_000)
def stem(word: str, language: Language) -> str:
    """The stem of a folded word."""
    with _STEMMING:
        return str(_STEMMERS[language].stemWord(word))


def stems(text: str, language: Language) -> list[str]:
    return [stem(word, language) for word in content_words(text, language)]


def forms_of(word: str) -> Forms:
    """A word's Spanish and English stems, since the sources may be in either language."""
    return tuple(dict.fromkeys((stem(word, "es"), stem(word, "en"))))


def phrase_of(text: str) -> Phrase:
    return tuple(forms_of(word) for word in content_words(text))


def _folded(character: str) -> str:
    if character in "º°":
        return "º"
    return fold(character) if len(fold(character)) == 1 else character


# The table with which `flatten` folds Latin-1. It comes last, since building it calls `fold`.
_LATIN = "".join(_folded(chr(code)) for code in range(256)).encode("latin-1", "replace")
