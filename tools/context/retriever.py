"""Retrieval from the workspace, always within a scope."""

import datetime as dt
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from tools.context import lookups
from tools.context.arrays.corpus import Corpus
from tools.context.arrays.loader import Loader
from tools.context.arrays.view import EVERY_VERSION, View, kept_view
from tools.context.engine import Engine
from tools.context.evidence import as_evidence, whole_fragment
from tools.context.lookups import find_exactly, holdings, last_day_named, sources_called
from tools.context.query import Findings, Gathered, Query
from tools.context.question.glossary import Glossary
from tools.context.reading_order import ThreadFocus
from tools.context.settings import GraphSettings
from tools.language.detection import detect_language
from tools.library.catalogue import Source, no_passage, no_source
from tools.library.indexing import Indexer
from tools.library.search_models import Embedders, Rerankers
from tools.messages import say
from tools.result import Evidence
from tools.scope import Scope
from tools.storage.workspace import Workspace
from tools.task import Filters

if TYPE_CHECKING:
    from tools.models.embedder import Embedder
    from tools.models.reranker import Reranker

CHARACTERS_A_TOKEN = 4


class Retriever:
    def __init__(
        self, workspace: Workspace, embedders: Embedders, rerankers: Rerankers, indexer: Indexer
    ) -> None:
        self._workspace, self._indexer = workspace, indexer
        self._embedders, self._rerankers = embedders, rerankers
        self._loader = Loader(workspace, embedders)
        self._checked = -1
        self._lock = threading.RLock()

    @contextmanager
    def corpus(self) -> Iterator[Corpus]:
        """The corpus, up to date, and unchanging while it is held."""
        with self._lock:
            yield self._current()

    def search(self, query: Query, scope: Scope, words: int = 1500) -> Findings:
        with self._engine() as engine:
            return _with_notices(engine.search(query, scope, words), engine.corpus, query, scope)

    def find(self, query: Query, scope: Scope) -> Findings:
        with self._engine() as engine:
            return _with_notices(engine.find(query, scope), engine.corpus, query, scope)

    def gather(self, queries: Sequence[Query], scope: Scope, focus: ThreadFocus, tokens: int) -> Gathered:
        """Passages for a model to read: somewhat more than `tokens`, for the caller to count and cut."""
        with self._engine() as engine:
            gathered = engine.gather(queries, scope, focus, tokens * CHARACTERS_A_TOKEN)
            gathered.notices = _notices(engine.corpus, queries[0], scope)
            return gathered

    def find_exactly(self, text: str, scope: Scope, filters: Filters) -> tuple[list[Evidence], bool]:
        with self.corpus() as corpus:
            return find_exactly(text, View(corpus, scope, filters)) if len(corpus) else ([], False)

    def likely_holders(self, text: str, scope: Scope, collection: str | None) -> list[str]:
        """Sources to read for a name or a figure, where there are too many to read them all."""
        filters = Filters(collections=[collection] if collection else [])
        with self.corpus() as corpus:
            return (
                lookups.likely_holders(text, kept_view(corpus, scope, filters, None)) if len(corpus) else []
            )

    def holdings(self, scope: Scope, filters: Filters) -> dict[str, int]:
        with self.corpus() as corpus:
            return holdings(View(corpus, scope, filters)) if len(corpus) else {}

    def described(self, source_ids: Iterable[str], scope: Scope) -> dict[str, Source]:
        """The sources with these ids that are in the workspace and that the user may read."""
        with self.corpus() as corpus:
            held = (corpus.versions.of_source(one) for one in source_ids)
            found = (corpus.versions[versions[-1]].source for versions in held if versions)
            return {source.id: source for source in found if source.collection in scope.readable}

    def matching(self, names: Sequence[str], scope: Scope, filters: Filters) -> list[list[Source]]:
        """For each name, the sources in view that have it as their id, title or file name."""
        with self.corpus() as corpus:
            view = View(corpus, scope, filters) if len(corpus) else None
            return [sources_called(view, name) if view else [] for name in names]

    def last_day_named(self, source_id: str, scope: Scope, today: dt.date) -> dt.date | None:
        with self.corpus() as corpus:
            return last_day_named(View(corpus, scope, Filters(sources=[source_id])), today)

    def naming_days_from(self, first_day: dt.date) -> list[int]:
        """Versions' ids, whoever may read them."""
        with self.corpus() as corpus:
            return lookups.naming_days_from(corpus, first_day) if len(corpus) else []

    def read(self, source_id: str, scope: Scope, filters: Filters | None = None) -> list[Evidence]:
        filters = filters or Filters()
        with self.corpus() as corpus:
            allowed = len(corpus) and source_id in (*(filters.sources or [source_id]), *filters.attached)
            view = View(corpus, scope, filters.within([source_id])) if allowed else None
            if not view or not view.size:
                raise no_source(source_id)
            fragments = np.flatnonzero(view.rows[corpus.fragments.starts])
            starts = corpus.fragments.starts[fragments]
            in_time = np.lexsort(
                (np.array([corpus.version_of(row).last for row in starts]), corpus.day[starts])
            )
            return as_evidence(corpus, [whole_fragment(corpus, fragment) for fragment in fragments[in_time]])

    def last_times(self, version_ids: Iterable[int]) -> dict[int, str]:
        """When each version's last message was sent, which orders the files of a thread."""
        with self.corpus() as corpus:
            places = corpus.versions.place
            return {one: corpus.versions[places[one]].last for one in version_ids if one in places}

    def fragments(self, fragment_ids: Sequence[str], scope: Scope) -> dict[str, Evidence]:
        """By id, those of these fragments that still exist and that the user may read."""
        with self.corpus() as corpus:
            places = (corpus.fragment_at(one) for one in fragment_ids) if len(corpus) else ()
            found = (
                as_evidence(corpus, picks)
                if (picks := [whole_fragment(corpus, at) for at in places if at is not None])
                else []
            )
        return {piece.fragment: piece for piece in found if piece.collection in scope.readable}

    def around(self, fragment_id: str, scope: Scope) -> list[Evidence]:
        with self.corpus() as corpus:
            at = corpus.fragment_at(fragment_id)
            version = None if at is None else corpus.version_of(corpus.fragments.starts[at])
            if at is None or version is None or version.source.collection not in scope.readable:
                raise no_passage()
            near = range(max(at - 1, 0), min(at + 2, len(corpus.fragments)))
            own = [one for one in near if corpus.version_of(corpus.fragments.starts[one]).id == version.id]
            return as_evidence(corpus, [whole_fragment(corpus, fragment) for fragment in own])

    def coverage(self, text: str, scope: Scope) -> float:
        with self.corpus() as corpus:
            return lookups.coverage(text, View(corpus, scope, Filters())) if len(corpus) else 0.0

    def private_words(self, text: str, scope: Scope) -> list[str]:
        with self.corpus() as corpus:
            return (
                lookups.private_words(text, View(corpus, scope, Filters(), EVERY_VERSION))
                if len(corpus)
                else []
            )

    def unindexed(self, scope: Scope) -> int:
        with self.corpus() as corpus:
            return _unindexed(corpus, scope)

    def save_segments(self, stop: threading.Event | None = None) -> None:
        """Save the search arrays for the next process to start from. No question waits for it."""
        for _ in Loader(self._workspace, self._embedders).save_segments():
            if stop and stop.is_set():
                return

    def warm_up(self) -> None:
        with self._engine() as engine:
            engine.embedder.warm_up()
        # Outside the lock, as the first time takes a download.
        self.reranker()

    def reranker(self) -> "Reranker | None":
        is_wanted = self._workspace.preferences.get(GraphSettings).uses("rerank")
        return self._rerankers.ready() if is_wanted else None

    def engine_over(self, corpus: Corpus, embedder: "Embedder | None" = None) -> Engine:
        """An engine with the workspace's settings over any corpus, such as one of web pages."""
        chosen = self._workspace.preferences.all()
        settings, glossary = chosen.get(GraphSettings), chosen.get(Glossary)
        return Engine(
            corpus, embedder or self._embedders.current(), settings, glossary, self._rerankers.ready
        )

    @contextmanager
    def _engine(self) -> Iterator[Engine]:
        with self.corpus() as corpus:
            if len(corpus) and not corpus.is_indexed and self._indexer.catch_up():
                corpus = self._current()
            yield self.engine_over(corpus, self._embedders.load(self._loader.embedder))

    def _current(self) -> Corpus:
        """The up-to-date corpus. If a revision has changed the embedder, the arrays are loaded anew."""
        while (corpus := self._loader.current()).revision != self._checked:
            if self._embedders.in_use() == self._loader.embedder:
                self._checked = corpus.revision
                break
            self._loader = Loader(self._workspace, self._embedders)
        return corpus


def _unindexed(corpus: Corpus, scope: Scope) -> int:
    if corpus.is_indexed:
        return 0
    return int((View(corpus, scope, Filters()).rows & ~corpus.embedded[corpus.wholes.of]).sum())


def _with_notices(findings: Findings, corpus: Corpus, query: Query, scope: Scope) -> Findings:
    findings.notices += _notices(corpus, query, scope)
    if findings.unlisted:
        cut = say(
            detect_language(query.text),
            "Only the latest {shown} of {count} matches are listed. Ask for a shorter period or a subject.",
            shown=len(findings.evidence),
            count=len(findings.evidence) + findings.unlisted,
        )
        findings.notices.append(cut)
    return findings


def _notices(corpus: Corpus, query: Query, scope: Scope) -> list[str]:
    if not (waiting := _unindexed(corpus, scope)):
        return []
    notice = say(
        detect_language(query.text),
        "Passages that are still being indexed, and were searched by words alone: {waiting}.",
        waiting=waiting,
    )
    return [notice]
