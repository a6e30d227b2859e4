"""Telling Spanish from English."""

import re

from tools.language.words import FUNCTION_WORDS, words
from tools.result import Language

_SAMPLE = 4000
_SPANISH_SIGNS = re.compile(r"[¿¡]|(?<![\w])[a-z]*[áéíóúñ]")
_ENDINGS: dict[Language, re.Pattern[str]] = {
    "es": re.compile(r"(cion|ciones|dad|dades|mente|[aeiou][^aeiou]{1,2}[ao]s?|[ai]r(me|lo|la)|ias?|ios?)$"),
    "en": re.compile(r"(tions?|ing|ed|ly|ty|ments?|ness)$|th|sh|w|k|ee|oo|ou|ph|[^aeiou]e$(?<![tdrlnsb]e)"),
}


def detect_language(text: str, default: Language = "en") -> Language:
    """The text's language, mostly by function words. Spelling counts for less, as names keep theirs."""
    sample = text[:_SAMPLE]
    found = words(sample)
    spanish, english = (
        3 * sum(word in FUNCTION_WORDS[language] for word in found)
        + sum(bool(_ENDINGS[language].search(word)) for word in found[:12])
        for language in _ENDINGS
    )
    spanish += 3 * len(_SPANISH_SIGNS.findall(sample))
    if spanish == english:
        return default
    return "es" if spanish > english else "en"
