"""How well some words of a question fit a stored value, despite case, accents, typos or missing words."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import OSA

from tools.language.sentences import opens_sentence
from tools.language.words import FUNCTION_WORDS, fold, stem, words

EXACT = 1.0
LONGEST_PHRASE = 12
MOST_WORDS = 80

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]+"|'[^']+'|“[^”]+”|«[^»]+»|‘[^’]+’)(?!\w)""")
_GRAMMAR = FUNCTION_WORDS["es"] | FUNCTION_WORDS["en"]
_NEGATIONS = frozenset({"no", "not", "non", "sin", "un", "ex"})


@dataclass(frozen=True)
class QuestionWord:
    text: str
    start: int
    end: int
    marked: bool
    """In quotes, or with a capital that does not merely open a sentence: it is probably a name."""

    @property
    def grammatical(self) -> bool:
        return self.text in _GRAMMAR


@dataclass(frozen=True)
class ValueFit:
    first: int
    last: int
    """`first` and `last` are indexes into the question's words."""
    quality: float
    whole: bool
    """Whether the words cover all of the stored value."""


def read_words(text: str) -> list[QuestionWord]:
    quotes = [range(*found.span()) for found in _QUOTED.finditer(text)]
    read = []
    for found in _WORD.finditer(text):
        opening = opens_sentence(text, found.start())
        capital = found[0] != found[0].lower() and not opening and found[0] != "I" and not text.isupper()
        read.append(
            QuestionWord(fold(found[0]), *found.span(), capital or any(found.start() in q for q in quotes))
        )
    return read[:MOST_WORDS]


@lru_cache(maxsize=50_000)
def likeness(typed: str, stored: str) -> float:
    """How alike two folded words are, from 0 to 1. A word with a digit is a code, and must be exact."""
    if typed == stored:
        return 1.0
    longer = max(len(typed), len(stored))
    if not (typed + stored).isalpha() or typed in _GRAMMAR:
        return 0.0
    if longer < 4:
        return 0.6 if longer == 3 and typed == stored[:1] + stored[:0:-1] else 0.0
    if typed in (f"{stored}s", f"{stored}es") or stored in (f"{typed}s", f"{typed}es"):
        return 0.9
    edits = OSA.distance(typed, stored, score_cutoff=2)
    if edits == 1:
        return 0.85 if longer > 4 else 0.7
    if stem(typed, "es") == stem(stored, "es") and longer > 5 and edits == 2:
        return 0.8
    return 0.7 if edits == 2 and len(typed) > 8 and typed[0] == stored[0] else 0.0


def best_fit(said: list[QuestionWord], value: str) -> ValueFit | None:
    """The run of words that names the most of `value`."""
    stored = words(value)
    fits = [fit for first in range(len(said)) if (fit := _fit_from(said, first, stored))]
    return max(fits, key=lambda fit: (fit.quality, said[fit.first].marked), default=None)


def name_fit(typed: str, value: str) -> float:
    """How well `typed`, all of it, names `value`. "Approved" does not name "Not approved"."""
    said = read_words(typed)
    fit = _fit_from(said, 0, words(value)) if said else None
    if fit is None or fit.last != len(said) - 1 or _NEGATIONS & set(words(value)) - set(words(typed)):
        return 0.0
    # "A+" is not "A-", nor "C#" "C".
    return fit.quality if re.findall(r"[+#]|-$", typed) == re.findall(r"[+#]|-$", value) else 0.0


def _fit_from(said: list[QuestionWord], first: int, stored: list[str]) -> ValueFit | None:
    whole, joined = "".join(stored), ""
    for last in range(first, len(said)):
        joined += said[last].text
        if joined == whole:
            return ValueFit(first, last, EXACT, whole=True)
        if not whole.startswith(joined):
            break
    unused, alike = list(stored), []
    for word in said[first:]:
        closest = max(unused, key=lambda part: likeness(word.text, part), default="")
        if not (closeness := likeness(word.text, closest)):
            break
        unused.remove(closest)
        alike.append(closeness)
    run = said[first : first + len(alike)]
    if not run:
        return None
    closeness = sum(alike) / len(alike)
    if not unused:
        return ValueFit(first, first + len(run) - 1, 0.98 * closeness, whole=True)
    if all(word.grammatical or word.text.isdigit() or len(word.text) < 2 for word in run):
        return None
    share = 1 - sum(map(len, unused)) / len(whole)
    return ValueFit(first, first + len(run) - 1, (0.55 + 0.25 * share) * closeness**2, whole=False)
