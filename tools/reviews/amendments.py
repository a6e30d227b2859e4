"""What is read with a document: the later sources of its collection that may change it.

The context graph's edges propose them. Retrieval can afford a loose edge and a cell cannot, so each is held
to the parties that it names: a landlord signs many leases, and amends each of them apart.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tools.context.arrays.corpus import Corpus
from tools.context.arrays.view import View
from tools.context.links.changes import ChangeEdges
from tools.context.links.edges import LAWS_AND_STANDARDS, edges_from
from tools.context.settings import GraphSettings
from tools.language.identifiers import find_identifiers
from tools.language.words import forms_of, words
from tools.scope import Scope
from tools.task import Filters
from tools.timeline.parties import find_entities

MOST_CHANGES = 20
OPENING_CHARACTERS, OPENING_ROWS = 600, 3
FORM_ROWS, SAME_FORM = 12, 0.5
"""Two documents are on one form if this share of the word pairs in each one's first rows is in the other."""


class Mark(NamedTuple):
    """A name or a reference number in a document's opening."""

    holders: frozenset[int]
    """The versions that hold it."""
    is_full: bool
    """It is more than one capitalised word, which may be only a defined term."""
    is_number: bool = False


class Amendments:
    """Finds them in one collection. Versions and fragments are places in the corpus."""

    def __init__(self, corpus: Corpus, collection: str) -> None:
        self._corpus = corpus
        self._view = View(corpus, Scope("", frozenset([collection]), frozenset()), Filters())
        self._edges = ChangeEdges(self._view, reach=0)
        starts = corpus.wholes.starts
        self._day: list[int] = corpus.day[starts].tolist()
        is_plain = ~(corpus.is_message[starts] | corpus.in_report[starts])
        self._documents: list[int] = np.flatnonzero(self._view.versions & is_plain).tolist()
        self._marks, self._pairs = cache(self._read_marks), cache(self._read_pairs)
        self._holding = cache(self._read_holding)

    def fragments(self, source: str, replacing: Iterable[str]) -> tuple[list[str], list[str]]:
        """The ids of a source's current fragments, and of those that may change it, earliest first.

        `replacing` are the fragments that a model, reading the matter, found to replace something in it.
        """
        corpus = self._corpus
        current = [at for at in corpus.versions.of_source(source) if self._view.versions[at]]
        own = [fragment for at in current for fragment in self._whole(at)]
        if not own or corpus.is_message[corpus.fragments.starts[own[0]]]:
            return [*map(corpus.fragment_id, own)], []
        found = defaultdict[int, set[int]](set)
        for fragment in map(corpus.fragment_at, replacing):
            if fragment is not None and self._view.versions[at := self._version(fragment)]:
                found[at].add(fragment)
        found.pop(current[0], None)
        sure, tied = set(found), self._tied(current[0])
        family = {current[0]}
        for other in sorted({*tied, *self._later_documents(current[0])}, key=self._in_time):
            if self._changes(other, current[0], family, is_tied=other in tied):
                family.add(other)
                found[other] |= tied.get(other, set())
        kept = sorted(found, key=lambda at: (at in sure, at in tied, self._day[at]))[-MOST_CHANGES:]
        changes = [
            fragment
            for at in sorted(kept, key=self._in_time)
            for fragment in (sorted(found[at]) if self._is_conversation(at) else self._whole(at))
        ]
        return [*map(corpus.fragment_id, own)], [*map(corpus.fragment_id, changes)]

    def _tied(self, version: int) -> dict[int, set[int]]:
        """By version, the fragments that cite one of its clauses or name its title, and are no older."""
        corpus, tied = self._corpus, defaultdict(set)
        read = corpus.read(self._whole(version))
        rows = {corpus.fragments.starts.item(at): content for at, content in read.items()}
        opening, settings = dict(list(rows.items())[:1]), GraphSettings()
        amending = edges_from(rows, self._view, settings, self._edges, ["amendment"])
        naming = edges_from(opening, self._view, settings, self._edges, ["reference"])
        for edge in (*(one for one in amending if one.later), *naming):
            other, row = corpus.wholes.of.item(edge.rows[0]), edge.rows.item(0)
            is_older = 0 < corpus.day[row] < self._day[version]
            # A mail that only names a contract seldom changes it, and there are many of those.
            if not is_older and (edge.kind == "amendment" or not corpus.is_message[row]):
                tied[other].update(corpus.fragments.of[edge.rows].tolist())
        return tied

    def _later_documents(self, version: int) -> list[int]:
        """The far ends of its `same_people` edges to documents, without the few that a search stops at."""
        day = self._day[version]
        return [other for other in self._documents if self._day[other] > day] if day else []

    def _changes(self, other: int, version: int, family: Collection[int], is_tied: bool) -> bool:
        """Whether `other` concerns this document. `family` is the document, with what changed it before."""
        if self._is_conversation(other):
            return self._is_talked_of(other, version, family)
        marks = self._marks(other)
        full = [mark for mark in marks if mark.is_full] or marks
        shared = [mark for mark in full if not mark.holders.isdisjoint(family)]
        if not self._differ(other, version):
            return is_tied or 2 * len(shared) > len(full)
        if self._share_a_form(other, version):
            return False
        # A number may be written differently in each, so the document's own are looked for too.
        shared += [mark for mark in self._marks(version) if mark.is_number and other in mark.holders]
        if not (2 * len(shared) > len(full) or any(mark.is_number or is_tied for mark in shared)):
            return False
        earlier = (one for one in self._documents if self._day[one] <= self._day[other])
        # One-word names break a tie, as between the contracts of one client with several suppliers.
        own = len(shared), sum(not mark.holders.isdisjoint(family) for mark in marks)
        return not any(
            tuple(sum(rival in mark.holders for mark in some) for some in (full, marks)) > own
            and self._differ(rival, version)
            for rival in earlier
            if rival != other and rival not in family
        )

    def _is_talked_of(self, conversation: int, version: int, family: Collection[int]) -> bool:
        """A mail on "clause 5" may mean any contract. It means the one whose parties it names best."""

        def named(document: int) -> int:
            return sum(conversation in mark.holders for mark in self._marks(document))

        own = named(version)
        rivals = (one for one in self._documents if one not in family and self._differ(one, version))
        return not any(
            named(rival) >= own if self._share_a_form(rival, version) else named(rival) > 2 * own
            for rival in rivals
        )

    def _differ(self, one: int, other: int) -> bool:
        """Whether each opens with a name that the other lacks, as two tenants' leases do."""
        return all(
            any(second not in mark.holders for mark in self._marks(first))
            for first, second in ((one, other), (other, one))
        )

    def _share_a_form(self, one: int, other: int) -> bool:
        first, second = self._pairs(one), self._pairs(other)
        return len(first & second) > SAME_FORM * max(len(first), len(second))

    def _read_marks(self, version: int) -> list[Mark]:
        opening = ""
        for text in self._first_texts(version, OPENING_ROWS):
            opening += f"{text}\n" if len(opening) < OPENING_CHARACTERS else ""
        title = self._corpus.versions[version].source.title
        # A title's capitals make no names.
        lines = (line for line in opening.splitlines() if line.strip() != title)
        names = {name.words for line in lines for name in find_entities(line) if name.words}
        marks = [Mark(frozenset.intersection(*map(self._holding, name)), len(name) > 1) for name in names]
        for key in {one.key for one in find_identifiers(f"{title}\n{opening}") if one.kind != "amount"}:
            if not key.startswith(LAWS_AND_STANDARDS):
                holders = self._corpus.wholes.holding(self._view.identified(key))[0].tolist()
                marks.append(Mark(frozenset([version, *holders]), is_full=True, is_number=True))
        return [mark for mark in marks if version in mark.holders]

    def _read_holding(self, word: str) -> frozenset[int]:
        forms, view = forms_of(word), self._view
        holding = self._corpus.wholes.holding(view.find(forms))[0]
        return frozenset([*holding.tolist(), *view.titled(forms).tolist()])

    def _read_pairs(self, version: int) -> set[tuple[str, str]]:
        said = words(" ".join(self._first_texts(version, FORM_ROWS)))
        return set(pairwise(said))

    def _first_texts(self, version: int, count: int) -> list[str]:
        texts = self._corpus.texts(self._corpus.wholes.rows(version)[:count])
        return [texts[row] for row in sorted(texts)]

    def _whole(self, version: int) -> list[int]:
        return sorted(set(self._corpus.fragments.of[self._corpus.wholes.rows(version)].tolist()))

    def _version(self, fragment: int) -> int:
        return int(self._corpus.wholes.of[self._corpus.fragments.starts[fragment]])

    def _is_conversation(self, version: int) -> bool:
        return bool(self._corpus.is_message[self._corpus.wholes.starts[version]])

    def _in_time(self, version: int) -> tuple[bool, int, int]:
        return not self._day[version], self._day[version], version
