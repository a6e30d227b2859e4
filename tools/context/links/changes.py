"""The edges that carry change: to a reply, to an amendment, and to what the same people said next."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from tools.context.arrays.growing import Rows
from tools.context.arrays.store import Fragment
from tools.context.arrays.terms import sorted_union
from tools.context.arrays.view import View
from tools.context.links.weights import Edge
from tools.language import clauses
from tools.language.words import WORD, fold, forms_of
from tools.timeline.parties import find_entities

MOST_REPLIES = 8
MOST_CITING, MOST_DOCUMENTS_READ = 60, 200
MOST_PEOPLE, MOST_LATER_DOCUMENTS = 6, 10

_CLAUSE_TERMS = tuple(form for noun in (*clauses.NOUNS.split(), "cl") for form in forms_of(noun))


class ChangeEdges:
    """Finds these edges in one view. `reach` is how many of each person's exchanges are followed each way."""

    def __init__(self, view: View, reach: int) -> None:
        self._view, self._corpus, self._reach = view, view.corpus, reach
        self._citing = cache(self._read_citing)
        self._exchanges = cache(self._find_exchanges)
        self._opening = cache(self._read_opening)
        self._parties = cache(self._read_parties)

    def replies(self, row: int) -> Iterator[Edge]:
        """Edges to the messages before and after one in its thread, however long they took to come."""
        corpus = self._corpus
        if not corpus.is_message[row]:
            return
        versions = self._thread(row)
        near = np.arange(max(row - MOST_REPLIES, 0), min(row + MOST_REPLIES + 1, len(corpus)))
        in_time = sorted(versions, key=lambda at: corpus.versions[at].last)
        own = corpus.wholes.of.item(row)
        thread = np.concatenate(
            [near[corpus.wholes.of[near] == own] if at == own else corpus.wholes.rows(at) for at in in_time]
        )
        at, fragment = int(np.argmax(thread == row)), corpus.fragments.of.item(row)
        later, earlier = thread[at + 1 : at + 1 + MOST_REPLIES], thread[max(at - MOST_REPLIES, 0) : at][::-1]
        yield from (
            Edge(fragment, rows, "reply", later=rows is later) for rows in (later, earlier) if len(rows)
        )

    def same_people(self, row: int, text: str) -> Iterator[Edge]:
        """Edges to other exchanges of the people who took part in this one, or whom this document names."""
        corpus = self._corpus
        item, day = corpus.items.of.item(row), corpus.day.item(row)
        if not day:
            return
        if corpus.is_message[row]:
            spoken = (corpus.wholes.rows(at) for at in self._thread(row))
            rows = np.concatenate([[row], corpus.items.rows(item), *(some[:MOST_PEOPLE] for some in spoken)])
            people = corpus.column["speaker"][rows].tolist()
        else:
            said = WORD.findall(f"{text} {self._opening(corpus.wholes.of.item(row))}")
            named = (corpus.speakers.by_word.get(fold(word), ()) for word in said if word.istitle())
            people = [person for some in named for person in some]
            yield from self._later_documents(row)
        collection = corpus.collection.item(corpus.wholes.of[row])
        around = (self._around(collection, one, day) for one in dict.fromkeys(people))
        found = list(islice(filter(len, around), MOST_PEOPLE))
        for other in sorted_union(*found).tolist() if found else ():
            if other != item:
                yield Edge(corpus.fragments.of.item(row), corpus.items.rows(other), "same_people")

    def amendments(self, row: int, content: Fragment) -> Iterator[Edge]:
        """Edges between a clause and the passages of other sources, no older, that cite it by its number."""
        corpus = self._corpus
        fragment, version = corpus.fragments.of.item(row), corpus.wholes.of.item(row)
        citing = self._citing(corpus.collection.item(version))
        if not citing or corpus.in_report[row]:
            return
        own = set() if corpus.is_message[row] else clauses.set_out(content.text, content.heading)
        for other, numbers in citing.items():
            if clauses.overlap(own, numbers) and self._may_amend(other, row):
                yield Edge(fragment, np.array([other]), "amendment", later=True)
        if cited := citing.get(row):
            for at, earlier in corpus.read(self._documents_before(row)).items():
                first = corpus.fragments.starts.item(at)
                if clauses.overlap(clauses.set_out(earlier.text, earlier.heading), cited) and self._may_amend(
                    row, first
                ):
                    yield Edge(fragment, corpus.fragments.rows(at), "amendment", later=False)

    def _thread(self, row: int) -> list[int]:
        """The versions of a message's source."""
        return self._corpus.versions.of_source(self._corpus.version_of(row).source.id)

    def _around(self, collection: int, speaker: int, day: int) -> Rows:
        """A person's items in the collection: `reach` before the day, and `reach` more from it on."""
        items, days = self._exchanges(collection, speaker)
        at = int(days.searchsorted(day))
        return items[max(0, at - self._reach) : at + self._reach + 1]

    def _find_exchanges(self, collection: int, speaker: int) -> tuple[Rows, Rows]:
        """The items in view that a person spoke in, and their days, in order of time."""
        corpus = self._corpus
        items = corpus.exchanges.of(speaker)
        versions = corpus.wholes.of[corpus.items.starts[items]]
        items = items[self._view.versions[versions] & (corpus.collection[versions] == collection)]
        items = items[corpus.day[corpus.items.starts[items]].argsort(kind="stable")]
        return items, corpus.day[corpus.items.starts[items]]

    def _later_documents(self, row: int) -> Iterator[Edge]:
        """Edges to later documents between the same parties, such as an addendum that names no clause."""
        corpus = self._corpus
        own, starts = corpus.wholes.of.item(row), corpus.wholes.starts
        later = self._view.versions & (corpus.collection == corpus.collection[own])
        later &= ~(corpus.is_message[starts] | corpus.in_report[starts]) & (
            corpus.day[starts] > corpus.day[row]
        )
        found = np.flatnonzero(later & ~corpus.in_report[row])
        for other in found[
            np.argsort(corpus.day[starts[found]])[: min(self._reach, MOST_LATER_DOCUMENTS)]
        ].tolist():
            if self._parties(other) and self._share_parties(other, own):
                yield Edge(corpus.fragments.of.item(row), corpus.wholes.rows(other), "same_people")

    def _read_citing(self, collection: int) -> dict[int, set[str]]:
        """The latest passages of a collection that refer to clauses, with their numbers."""
        corpus = self._corpus
        rows = self._view.find(_CLAUSE_TERMS)
        rows = rows[(corpus.collection[corpus.wholes.of[rows]] == collection) & ~corpus.in_report[rows]]
        rows = rows[np.diff(rows, prepend=-1) > 0]
        days = corpus.day[rows]
        if len(rows) > MOST_CITING:
            rows = rows[days >= np.partition(days, -MOST_CITING)[-MOST_CITING]]
        rows = rows[np.argsort(-corpus.day[rows], kind="stable")[:MOST_CITING]]
        return {
            row: found for row, text in corpus.texts(rows).items() if (found := clauses.referred_to(text))
        }

    def _documents_before(self, row: int) -> Rows:
        corpus = self._corpus
        starts = corpus.fragments.starts
        alike = corpus.collection[corpus.wholes.of[starts]] == corpus.collection[corpus.wholes.of[row]]
        found = np.flatnonzero(alike & (self._view.rows & ~corpus.is_message & ~corpus.in_report)[starts])
        apart = np.abs(corpus.day[starts[found]] - corpus.day[row])
        return found[np.argsort(apart, kind="stable")[:MOST_DOCUMENTS_READ]]

    def _may_amend(self, change: int, clause: int) -> bool:
        corpus = self._corpus
        amending, amended = corpus.wholes.of[[change, clause]].tolist()
        is_older = 0 < corpus.day[change] < corpus.day[clause]
        if is_older or corpus.versions[amending].source.id == corpus.versions[amended].source.id:
            return False
        return bool(corpus.is_message[change]) or self._share_parties(amending, amended)

    def _share_parties(self, amending: int, amended: int) -> bool:
        """Whether over half the amendment's parties are in the agreement: a landlord signs many leases."""
        parties = self._parties(amending)
        return 2 * sum(amended in holders for holders in parties) > len(parties) or not parties

    def _read_parties(self, version: int) -> list[set[int]]:
        """For each full name in a version's opening that others have too, the versions that hold it."""
        lines = self._opening(version).splitlines()[1:]
        names = {name.words for line in lines for name in find_entities(line) if len(name.words) > 1}
        holders = (set.intersection(*map(self._holding, name)) for name in names)
        return [found for found in holders if found - {version}]

    def _holding(self, word: str) -> set[int]:
        forms, view = forms_of(word), self._view
        return {*self._corpus.wholes.holding(view.find(forms))[0].tolist(), *view.titled(forms).tolist()}

    def _read_opening(self, version: int) -> str:
        first = self._corpus.wholes.starts[version : version + 1]
        return "".join(self._corpus.texts(first).values())
