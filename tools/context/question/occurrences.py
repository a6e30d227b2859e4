"""Where one of a question's words occurs, allowing for typos but not for someone else's similar name."""

from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tools.context.arrays.growing import Rows
from tools.context.arrays.terms import sorted_union
from tools.context.arrays.view import View
from tools.context.question.wording import QueryWord
from tools.language.words import Forms, fold, forms_of

SHORTEST_TYPO = 5
LONGEST_FIRST_NAME = 10
MOST_READ = 60


class Occurrences(NamedTuple):
    forms: Forms
    rows: Rows
    labelled: Rows
    """The passages whose heading or speaker holds the word."""
    titled: Rows
    """The versions whose title or file name holds the word."""

    def __bool__(self) -> bool:
        return bool(len(self.rows) or len(self.labelled) or len(self.titled))


def occurrences(word: QueryWord, view: View, may_be_mistyped: bool) -> Occurrences:
    found = _of(forms_of(word.folded), view)
    if not found and may_be_mistyped and word.folded.isalpha():
        return _of(_nearest_spelling(found.forms, word, view) or found.forms, view)
    is_name = word.capitalised and word.text.istitle() and len(word.folded) <= LONGEST_FIRST_NAME
    return _as_spelt(found, word.folded, view) if is_name and found.forms != (word.folded,) else found


def _of(forms: Forms, view: View) -> Occurrences:
    return Occurrences(forms, view.find(forms), view.find(forms, view.corpus.labels), view.titled(forms))


def _as_spelt(found: Occurrences, name: str, view: View) -> Occurrences:
    """The occurrences that spell this very name: Mario and María share a stem, as do Marta and "martes"."""
    corpus, singular = view.corpus, name.removesuffix("s").removesuffix("e")
    fragments = sorted_union(corpus.fragments.of[found.rows], corpus.fragments.of[found.labelled])
    if len(fragments) + len(found.titled) > MOST_READ:
        return found
    read = corpus.read(fragments.tolist()) if len(fragments) else {}
    spelt = {at for at, one in read.items() if singular in fold(f"{one.heading} {one.text}")}
    rows, labelled = (
        some[[at in spelt for at in corpus.fragments.of[some].tolist()]]
        for some in (found.rows, found.labelled)
    )
    sources = (corpus.versions[at].source for at in found.titled)
    titled = found.titled[[singular in fold(f"{one.title} {one.file}") for one in sources]]
    return Occurrences(found.forms, rows, labelled, titled)


def _nearest_spelling(forms: Forms, word: QueryWord, view: View) -> Forms:
    """The commonest indexed term one typo away. A short name gets no such allowance: Mario is not María."""
    shortest = SHORTEST_TYPO + 2 * word.capitalised
    near = {
        found
        for form in forms
        if len(form) >= shortest
        for found, _, _ in process.extract(
            form, view.corpus.body.starting_with(form[0]), scorer=OSA.distance, score_cutoff=1, limit=None
        )
        if len(found) >= SHORTEST_TYPO
    }
    counts = {found: len(view.find((found,))) for found in sorted(near)}
    best = max(counts, key=counts.__getitem__, default=None)
    return (best,) if best and counts[best] else ()
