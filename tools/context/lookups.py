"""Lookups that need no ranking: exact matches, lists of sources, and the words shared with a text."""

import datetime as dt
import re
from functools import reduce

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.terms import TermIndex, sorted_union
from tools.context.arrays.view import View
from tools.context.evidence import as_evidence, whole_fragment
from tools.language.identifiers import find_identifiers
from tools.language.numbers import DIGITS, find_numbers
from tools.language.words import WORD, content_words, fold, forms_of, phrase_of, words
from tools.library.catalogue import Source
from tools.library.fragments.analysis import IDENTIFIER
from tools.result import Evidence

MOST_READ = 400
MOST_LISTED = 60
MOST_WORDS = 60
FRAGMENTS_SAMPLED = 6

_MID_SENTENCE = re.compile(r"(?<=[\w,;] )[^\W\d_]+")


def find_exactly(text: str, view: View) -> tuple[list[Evidence], bool]:
    """The fragments that hold `text`, whatever the case, accents and punctuation, the latest first.

    The second value says whether there may be more.
    """
    corpus, spellings, latest = view.corpus, _spellings(text), _candidates(text, view, view.corpus.body)
    pieces = as_evidence(corpus, [whole_fragment(corpus, at, 1.0) for at in latest[:MOST_READ]])
    found = [piece for piece in pieces if any(one in f" {' '.join(words(piece.text))} " for one in spellings)]
    return found, len(latest) > MOST_READ


def likely_holders(text: str, view: View) -> list[str]:
    """The latest sources whose text or speakers have the words of `text`, by the index alone."""
    corpus = view.corpus
    found = (
        at for index in (corpus.body, corpus.labels) for at in _candidates(text, view, index)[:MOST_READ]
    )
    return list(dict.fromkeys(corpus.version_of(corpus.fragments.starts[at]).source.id for at in found))


def holdings(view: View) -> dict[str, int]:
    """How many sources each collection has in view."""
    corpus = view.corpus
    # A chat has a version for each of its exports.
    held = np.flatnonzero(view.versions)
    counted = corpus.collection[held[np.unique(corpus.versions.column["source"][held], return_index=True)[1]]]
    counts = np.bincount(counted, minlength=len(corpus.collections))
    return {name: int(counts[code]) for name, code in sorted(corpus.collections.items()) if counts[code]}


def latest_sources(view: View, collection: str) -> list[Source]:
    corpus = view.corpus
    own = np.flatnonzero(view.versions & (corpus.collection == corpus.collections[collection]))
    newest = own[np.argsort(-corpus.last_day[own], kind="stable")][:MOST_LISTED]
    return list({corpus.versions[at].source.id: corpus.versions[at].source for at in newest}.values())


def sources_called(view: View, name: str) -> list[Source]:
    """The sources in view that have `name` as their id, title or file name."""
    corpus, wanted = view.corpus, fold(name.strip())
    in_view = corpus.wholes.best(view.rows)
    versions = corpus.versions.of_source(name) or [
        at
        for at in np.flatnonzero(in_view & corpus.titles.holding(wanted)).tolist()
        if wanted in (fold(corpus.versions[at].source.title), fold(corpus.versions[at].source.file))
    ]
    return list(
        {corpus.versions[at].source.id: corpus.versions[at].source for at in versions if in_view[at]}.values()
    )


def last_day_named(view: View, today: dt.date) -> dt.date | None:
    """The latest past day that the text in view names."""
    rows, first, after = view.corpus.mentions.T
    days = first[view.rows[rows] & (after - first == 1) & (first <= today.toordinal())]
    return dt.date.fromordinal(int(days.max())) if len(days) else None


def naming_days_from(corpus: Corpus, first_day: dt.date) -> list[int]:
    """The ids of the versions that name a single day from that one on, in the order they were stored."""
    rows, first, after = corpus.mentions.T
    named = corpus.wholes.of[rows[(first >= first_day.toordinal()) & (after - first == 1)]]
    return list(np.unique(corpus.versions.column["id"][named]).tolist())


def coverage(text: str, view: View) -> float:
    """The largest share of a message's words, by rarity, that one page or conversation holds."""
    corpus = view.corpus
    held, total = np.zeros(len(corpus.sections)), 0.0
    for word in dict.fromkeys(content_words(text)[:MOST_WORDS]):
        forms = forms_of(word)
        found = np.isin(corpus.wholes.of[corpus.sections.starts], view.titled(forms))
        for index in (corpus.body, corpus.labels):
            found[corpus.sections.of[view.find(forms, index)]] = True
        rarity = view.rarity(corpus.sections, min(int(found.sum()), view.size))
        held += max(rarity, 0.1) * found
        total += max(rarity, 0.1)
    return float(held.max() / total) if total else 0.0


def private_words(text: str, view: View) -> list[str]:
    """The words of `text`, however written, that the sources hold as identifiers or use as names."""
    found = [
        text[one.start : one.end] for one in find_identifiers(text) if len(view.find((IDENTIFIER + one.key,)))
    ]
    meaningful = set(content_words(text))
    written = dict.fromkeys(
        word for word in WORD.findall(text) if fold(word) in meaningful and word.isalpha()
    )
    return found + [word for word in written if _is_a_name(fold(word), view)]


def _candidates(text: str, view: View, index: TermIndex) -> list[int]:
    """The fragments that have every word of some spelling of `text`, the latest first."""
    fragments, found = view.corpus.fragments, [np.zeros(0, np.intp)]
    for spelling in _spellings(text):
        if holders := [fragments.of[view.find(forms, index)] for forms in phrase_of(spelling)]:
            found.append(reduce(np.intersect1d, holders))
    every = sorted_union(*found)
    return list(every[np.argsort(-view.corpus.day[fragments.starts[every]], kind="stable")].tolist())


def _spellings(text: str) -> set[str]:
    """The folded spellings to look for: an amount is written with or without thousands separators."""
    spellings = {text}
    if figure := re.fullmatch(rf"\W*({DIGITS})\W*", text):
        number = find_numbers(figure[1], "en")[0]
        whole = [int(value) for value in (number.value, number.other) if value and not value % 1]
        spellings |= {spelt for value in whole for spelt in (f"{value}", f"{value:,}")}
    spelt = (" ".join(words(one)) for one in spellings)
    # A final word may match as a prefix, so plurals are found. A final number must match whole.
    return {f" {one}{'' if one[-1].isalpha() else ' '}" for one in spelt if one}


def _is_a_name(word: str, view: View) -> bool:
    corpus, forms = view.corpus, forms_of(word)
    seen = np.bincount(corpus.collection[view.versions], minlength=len(corpus.collections))
    visible = {name for name, code in corpus.collections.items() if seen[code]}
    if any(word in content_words(name) for name in visible - {"default"}):
        return True
    fragments = corpus.fragments.holding(view.find(forms))[0]
    sample = corpus.read(fragments[:: len(fragments) // FRAGMENTS_SAMPLED + 1]).values()
    texts = [fragment.text for fragment in sample]
    # Capitals tell most in mid-sentence. A word that only ever opens a sentence is taken for a name, since
    # asking the user once too often is safer.
    for pattern in (_MID_SENTENCE, WORD):
        if uses := [use for text in texts for use in pattern.findall(text) if fold(use) == word]:
            return 2 * sum(not use.islower() for use in uses) > len(uses)
    speaks = corpus.is_message[view.find(forms, corpus.labels)].any()
    return bool(speaks or (len(view.titled(forms)) and not len(fragments)))
