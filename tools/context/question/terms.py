"""A question set against what is stored: the people and sources it names, and the terms left to look for."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.arrays.terms import sorted_union
from tools.context.arrays.vectors import Scores
from tools.context.arrays.view import View
from tools.context.question.glossary import Glossary, expansions
from tools.context.question.occurrences import occurrences
from tools.context.question.wording import QueryWord, QueryWording, as_sentence
from tools.context.settings import GraphSettings
from tools.language.identifiers import Identifier
from tools.language.quantities import CURRENCY_CODES
from tools.language.words import Forms, Phrase, blanked, forms_of, words
from tools.library.fragments.analysis import AS_WRITTEN

MOST_WORDS = 48
FILLER_WEIGHT = 0.4
# A source is about a name that a tenth of its fragments hold.
SHARE_TO_BE_ABOUT = 0.1
ABOUT_WITHOUT_TITLE = 0.8

# People call anything with a number a case or a file, whatever its own papers call it.
_ANY_MATTER = "expediente:"
ARTICLE_BEFORE = re.compile(r"\b(?:el|la|los|las|un|una|del|al|su|the|an?|his|her|their)\s+$", re.IGNORECASE)
# What a name leaves behind when it is taken out of a sentence.
_LEFT_HANGING = re.compile(r" ['’]s\b|\b(?:a|del?|of)\s{3,}(?=[?.]|$)")


@dataclass(frozen=True)
class Term:
    word: QueryWord
    forms: Forms
    rows: Rows
    labelled: Rows
    titled: Rows
    in_full_name: bool = False
    """A full name chooses the source, and says little of which passage in it is wanted."""

    @property
    def weight(self) -> float:
        return FILLER_WEIGHT if self.word.filler or self.word.aside or self.in_full_name else 1.0


@dataclass(frozen=True)
class QuestionName:
    """Capitalised words in a row, or a speaker's name however it is typed."""

    terms: list[Term]
    speakers: list[int]
    about: Scores
    """For each version, from 0 to 1: how far it is about this name."""
    titles_a_source: bool
    names_a_matter: bool

    @property
    def text(self) -> str:
        return " ".join(term.word.text for term in self.terms)


@dataclass
class Question:
    wording: QueryWording
    terms: list[Term] = field(default_factory=list)
    """The terms left once the speakers and the sources' names are taken out."""
    names: list[QuestionName] = field(default_factory=list)
    spelt_titles: list[list[int]] = field(default_factory=list)
    identifiers: list[tuple[Identifier, Rows]] = field(default_factory=list)
    glossary: list[tuple[list[str], list[Phrase]]] = field(default_factory=list)
    own_numbers: list[Identifier] = field(default_factory=list)
    """The identifiers that open some document, as an invoice's number does."""
    text: str = ""
    """The question as it was asked, dates and all."""

    @property
    def speakers(self) -> list[int]:
        return [speaker for name in self.names for speaker in name.speakers]

    @property
    def proper_names(self) -> list[QuestionName]:
        """The names that an answer must know of. "La Constitución" and "USD" are only vocabulary."""

        def is_proper(name: QuestionName) -> bool:
            written = [term.word.text for term in name.terms]
            worded = any(word.isalpha() and not word.isupper() for word in written)
            if _taken_out(name):
                return worded or self.wording.shape == "fact"
            initials = any(
                word.isalpha() and len(word) > 2 and word not in CURRENCY_CODES for word in written
            )
            bare = not ARTICLE_BEFORE.search(self.wording.text, 0, name.terms[0].word.start)
            return bare and (worded or (initials and self.wording.shape == "fact"))

        return list(filter(is_proper, self.names))

    @property
    def point(self) -> str:
        """The question without parties or document numbers, which would draw the reranker to an opening."""
        parties = [name for name in self.names if name.speakers or name.names_a_matter] if self.terms else []
        spans = [(name.terms[0].word.start, name.terms[-1].word.end) for name in parties]
        spans += [(one.start, one.end) for one in self.own_numbers if self.terms]
        return as_sentence(_LEFT_HANGING.sub(" ", blanked(self.text, spans)))

    @property
    def meaning(self) -> str:
        """The text that is embedded for the question."""
        if self.wording.shape != "fact":
            return self.wording.topic_text if self.terms else ""
        # A client's name is in every one of its sources, and would drown what is being asked.
        asked = {term.word for term in self.terms if not term.word.capitalised and not term.word.filler}
        clients = [
            one for one in self.names if asked and not one.speakers and (one.titles_a_source or one.terms[1:])
        ]
        spans = [(name.terms[0].word.start, name.terms[-1].word.end) for name in clients]
        return as_sentence(_LEFT_HANGING.sub(" ", blanked(self.wording.text, spans)))


def understand(wording: QueryWording, view: View, glossary: Glossary, settings: GraphSettings) -> Question:
    if wording.hints.topic and wording.shape != "fact":
        wording = replace(wording, topic=_as_titled(wording, view))
    question = Question(wording)
    chosen = wording.words if wording.shape == "fact" and wording.topic else wording.topic
    if settings.uses("glossary") and chosen:
        question.glossary = list(expansions(wording.text[chosen[0].start : chosen[-1].end], glossary))
    explained = {word for found, _ in question.glossary for word in found}
    terms = [
        Term(word, *occurrences(word, view, settings.uses("typos") and word.folded not in explained))
        for word in chosen[:MOST_WORDS]
    ]

    speakers = _speakers_by_word(terms, view) if settings.uses("speakers") else {}

    def is_name(term: Term) -> bool:
        word = term.word
        if word.folded in explained or any(one.start <= word.start < one.end for one in wording.identifiers):
            return False
        after_article = ARTICLE_BEFORE.search(wording.text, 0, word.start)
        return word.capitalised or (word.folded in speakers and not after_article and wording.shape == "fact")

    for run in _runs([term for term in terms if is_name(term)], wording.text):
        question.names.append(_name(run, view, speakers, settings))
    apart = filter(_taken_out, question.names) if wording.shape == "fact" else question.proper_names
    out = {term.word for name in apart for term in name.terms}
    full = {term.word for name in question.proper_names if name.terms[1:] for term in name.terms}
    unique: dict[Forms, Term] = {}
    for term in terms:
        if term.word not in out:
            unique.setdefault(term.forms, replace(term, in_full_name=term.word in full))
    question.terms = list(unique.values())
    if settings.uses("named"):
        spelt = view.corpus.titles.named_in(wording.text, view.versions)
        question.spelt_titles = [one.versions for one in spelt]
    question.identifiers = [(one, _identified(one, view)) for one in wording.identifiers]
    starts = view.corpus.wholes.starts
    openings = starts[~view.corpus.is_message[starts]]
    question.own_numbers = [
        one for one, rows in question.identifiers if one.kind != "amount" and np.isin(rows, openings).any()
    ]
    return question


def _as_titled(wording: QueryWording, view: View) -> list[QueryWord]:
    """The topic with the adjoining words that continue it in some title, as "sin causa" does "despido"."""
    topic = set(wording.topic)
    for pair in pairwise(wording.words):
        if len(topic.intersection(pair)) == 1:
            titled = view.corpus.titles.terms.phrase(tuple(forms_of(word.folded) for word in pair))
            topic.update(pair if view.versions[titled].any() else ())
    return [word for word in wording.words if word in topic]


def _taken_out(name: QuestionName) -> bool:
    """Whether a name chooses a speaker or a source, and so is not searched for as a term."""
    return bool(name.speakers) or name.titles_a_source


def _speakers_by_word(terms: list[Term], view: View) -> dict[str, set[int]]:
    """For each of the question's words, the speakers in view whose names hold it."""
    corpus = view.corpus
    return {
        term.word.folded: present
        for term in terms
        if (known := corpus.speakers.by_word.get(term.word.folded))
        and (present := known & set(corpus.column["speaker"][term.labelled].tolist()))
    }


def _runs(terms: list[Term], text: str) -> list[list[Term]]:
    runs: list[list[Term]] = []
    for term in terms:
        if not runs or text[runs[-1][-1].word.end : term.word.start].strip() not in ("", "&", "-"):
            runs.append([])
        runs[-1].append(term)
    return runs


def _name(
    terms: list[Term], view: View, speakers: dict[str, set[int]], settings: GraphSettings
) -> QuestionName:
    corpus = view.corpus
    spoken = [speakers.get(term.word.folded, set()) for term in terms]
    who = set.intersection(*spoken) or (spoken[0] if all(len(term.rows) for term in terms[1:]) else set())
    in_title = np.zeros(len(corpus.versions), np.float32)
    in_text = np.zeros_like(in_title)
    fragments_in = np.diff(corpus.fragments.of[corpus.wholes.starts], append=len(corpus.fragments))
    total = 0.0
    for term in terms:
        titled, rows = term.titled, sorted_union(term.rows, term.labelled)
        holding, counts = corpus.wholes.holding(corpus.fragments.starts[corpus.fragments.holding(rows)[0]])
        rarity = view.rarity(corpus.wholes, len(sorted_union(titled, holding)))
        in_title[titled] += rarity
        in_text[holding] += rarity * np.minimum(1, counts / fragments_in[holding] / SHARE_TO_BE_ABOUT)
        total += rarity
    in_title /= total
    # File names run words together: NORTHWINDMARINE_2023.pdf.
    joined = forms_of("".join(term.word.folded for term in terms))
    in_title[view.titled(joined) if terms[1:] else terms[0].titled] = 1
    written = terms[0].word.text
    if (
        len(terms) == 1
        and len(written) > 2
        and not written.istitle()
        and not written.islower()
        and not in_title.any()
    ):
        in_title[corpus.titles.abbreviated(terms[0].word.folded)] = 1
        in_title *= view.versions
    said = {term.word.folded for term in terms}
    names_a_matter = False
    for collection, code in corpus.collections.items():
        called = set(words(collection))
        if called and (said <= called or called <= said):
            in_title[(corpus.collection == code) & view.versions] = 1
            names_a_matter = True
    in_title *= settings.uses("named")
    about = np.maximum(in_title, ABOUT_WITHOUT_TITLE * in_text / total)
    return QuestionName(terms, sorted(who), about, bool(in_title.max() > 0.5), names_a_matter)


def _identified(identifier: Identifier, view: View) -> Rows:
    """The rows that hold an identifier.

    `art. 245 LCT` falls back on a bare `art. 245`, but never on another law's, nor on a bare number.
    """
    rows = view.identified(identifier.key)
    for broader in identifier.also:
        if identifier.key.startswith(broader + ":"):
            rows = sorted_union(rows, view.find((AS_WRITTEN + broader,)))
    if not len(rows) and identifier.key.startswith(_ANY_MATTER):
        rows = _numbered(identifier.key.removeprefix(_ANY_MATTER), view)
    return rows


def _numbered(number: str, view: View) -> Rows:
    """The rows that hold a number, under any label or none."""
    phrase = tuple((part,) for part in number.split("/"))
    titled = view.corpus.titles.terms.phrase(phrase)
    openings = view.corpus.wholes.starts[titled[view.versions[titled]]]
    return sorted_union(view.identified(number), view.find_phrase(phrase), openings)
