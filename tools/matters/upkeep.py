"""Keeping a matter's brief and agenda current: reading what is unread, and working it in."""

import datetime as dt
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, func, select, update

from tools.context.retriever import Retriever
from tools.errors import LegajoError
from tools.language.detection import detect_language
from tools.library.vectors import fragment_id
from tools.matters import extraction, revision
from tools.matters.brief import Brief, BriefLine, with_evidence
from tools.matters.facts import Fact, facts_where, links_in, save_facts, save_links
from tools.messages import restored
from tools.models.chat import Model, ModelError
from tools.result import Language
from tools.scope import Scope
from tools.stopping import Stopped
from tools.storage.access import no_collection
from tools.storage.database import batches, insert_new
from tools.storage.holding import Hold
from tools.storage.lease import Lease
from tools.storage.revision import hold_revision
from tools.storage.tables.matters import extracts, fact_links, facts, matters
from tools.storage.tables.sources import fragments, passages, sources, versions
from tools.storage.workspace import Workspace

LEASE = Lease(matters.c.leased_until)
AT_ONCE = 4
QUIET_SECONDS = 3.0
"""The worker waits this long after a source is added, so that an import is worked in as one change."""
LONGEST_WAIT = 86_400
TOKENS_A_WORD = 1.6

Progress = Callable[[int, int], None]
"""Is told how many versions have been read, and of how many."""

_CURRENT = versions.c.superseded_at.is_(None)
_WITH_EXTRACTS = sources.join(versions).outerjoin(extracts)
_BEHIND = _CURRENT & extracts.c.applied.is_not(True)


class Cost(NamedTuple):
    """An estimate of what an update would send."""

    sources: int
    calls: int
    tokens: int


class _Overtaken(Exception):
    """A source of the matter was erased, moved or rewritten while the model was at work."""


class Briefs:
    def __init__(self, workspace: Workspace, retriever: Retriever) -> None:
        self._workspace, self._retriever = workspace, retriever

    def get(self, collection: str, scope: Scope) -> Brief:
        with self._workspace.snapshot() as db:
            row = db.execute(select(matters).filter_by(collection=collection)).first()
            behind = select(func.count(sources.c.id.distinct())).select_from(_WITH_EXTRACTS)
            unread = db.scalar(behind.where(sources.c.collection == collection, _BEHIND)) or 0
            lines = _lines(row) if row else []
            cited = facts.c.id.in_({one for line in lines for one in line.facts})
            known = facts_where(db, sources.c.collection == collection, cited)
        brief = Brief(collection=collection, language=self._workspace.region.language, unread=unread)
        if row:
            brief.keep_current, brief.is_updating = row.keep_current, row.leased_until > time.time()
            brief.failure = row.failure and restored(row.failure)
        if row and row.written_at:
            brief.language, brief.written = row.language, dt.datetime.fromtimestamp(row.written_at, dt.UTC)
            brief.lines, brief.evidence = with_evidence(
                lines,
                {fact.id: fact for fact in known},
                lambda ids: self._retriever.fragments(ids, scope),
            )
        return brief

    def keep_current(self, db: Connection, collection: str, on: bool) -> None:
        insert_new(db, matters, [{"collection": collection}])
        db.execute(update(matters).filter_by(collection=collection), {"keep_current": on, "retry_at": 0})

    def cost(self, collection: str) -> Cost:
        size = select(versions.c.source, func.sum(passages.c.words)).select_from(
            _WITH_EXTRACTS.join(passages)
        )
        unread = size.where(sources.c.collection == collection, _CURRENT, extracts.c.version.is_(None))
        with self._workspace.read() as db:
            rows = db.execute(unread.group_by(versions.c.id, versions.c.source)).all()
        tokens = [int(words * TOKENS_A_WORD) for _, words in rows]
        calls = sum(1 + one // extraction.TOKENS_A_CALL for one in tokens)
        return Cost(len({source for source, _ in rows}), calls + bool(calls), sum(tokens))

    def due(self) -> str | None:
        """A matter that is kept current, is behind, and that nobody is updating."""
        now = time.time()
        wanted = select(matters.c.collection).where(
            matters.c.keep_current, matters.c.retry_at <= now, LEASE.is_free()
        )
        behind = select(sources.c.collection).select_from(_WITH_EXTRACTS)
        behind = behind.where(sources.c.collection.in_(wanted), _BEHIND).group_by(sources.c.collection)
        quiet = behind.having(func.max(versions.c.added_at) < now - QUIET_SECONDS)
        with self._workspace.read() as db:
            return next(iter(db.scalars(quiet.limit(1))), None)

    def update(
        self,
        collection: str,
        model: Model,
        stop: threading.Event,
        progress: Progress | None = None,
        while_switched_on: bool = False,
    ) -> None:
        """Each step is stored as it ends, so a failure keeps the last good brief, and repeats no call."""
        with self._workspace.write() as db:
            insert_new(db, matters, [{"collection": collection}])
        hold = Hold(self._workspace, matters, matters.c.collection == collection)
        hold.wait_for(stop, lambda: no_collection(collection))
        with hold.kept():
            try:
                while True:
                    try:
                        _Update(self._workspace, self._retriever, collection, model, while_switched_on).run(
                            progress
                        )
                        break
                    except _Overtaken:
                        continue
            except LegajoError as error:
                self._note(collection, error)
                raise
            self._note(collection, None)

    def _note(self, collection: str, error: LegajoError | None) -> None:
        """Calls cost money, so each failure in a row makes the worker wait longer."""
        own = matters.c.collection == collection
        with self._workspace.write() as db:
            failures = 1 + (db.scalar(select(matters.c.failures).where(own)) or 0) if error else 0
            wait = min(15 * 4 ** min(failures, 8), LONGEST_WAIT) if error else 0
            noted = {
                "failure": error and error.text.stored(),
                "failures": failures,
                "retry_at": time.time() + wait,
            }
            db.execute(update(matters).where(own), noted)


class _Update:
    def __init__(
        self,
        workspace: Workspace,
        retriever: Retriever,
        collection: str,
        model: Model,
        while_switched_on: bool,
    ) -> None:
        self._workspace, self._retriever, self._model = workspace, retriever, model
        self._collection, self._while_switched_on = collection, while_switched_on
        self._scope = Scope("", frozenset([collection]), frozenset())
        self._own, self._region = sources.c.collection == collection, workspace.region
        with workspace.snapshot() as db:
            row = self._row(db)
            self._resets: int = row.resets
            self._language: Language = row.language or self._commonest_language(db)
            listed = select(versions, sources.c.kind, extracts.c.applied).select_from(_WITH_EXTRACTS)
            self._versions = db.execute(
                listed.where(self._own, _CURRENT).order_by(versions.c.first, versions.c.id)
            ).all()

    def run(self, progress: Progress | None) -> None:
        unread = [version for version in self._versions if version.applied is None]
        failure = None
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            for done, reading in enumerate([pool.submit(self._read, version) for version in unread], 1):
                try:
                    reading.result()
                except ModelError as error:
                    # One source that a model cannot read must not hold the others up.
                    failure = failure or error
                if progress:
                    progress(done, len(unread))
        finally:
            pool.shutdown(cancel_futures=True)
        while self._revise():
            pass
        if failure:
            raise failure

    def _read(self, version: Row[Any]) -> None:
        thread = [one for one in self._versions if one.source == version.source]
        before = thread[: thread.index(version)] if version.kind == "conversation" else []
        earlier, own = (
            [fragment_id(one.id, at) for one in some for at in range(one.fragments)]
            for some in (before, [version])
        )
        read = self._retriever.fragments([*earlier[-20:], *own], self._scope)
        self._may_send()
        found = extraction.extract(
            [read[one] for one in own if one in read],
            [read[one] for one in earlier if one in read],
            self._model,
            self._region,
            self._language,
        )
        with self._unless_overtaken() as db:
            insert_new(db, extracts, [{"version": version.id, "applied": False}])
            save_facts(db, found)

    def _revise(self) -> bool:
        """Work in as many new facts as one call takes. False if there were none."""
        with self._workspace.snapshot() as db:
            row, every, links = self._row(db), facts_where(db, self._own), links_in(db, [self._collection])
            waiting = select(versions.c.id).select_from(_WITH_EXTRACTS).where(self._own, ~extracts.c.applied)
            pending = set(db.scalars(waiting))
        if not pending:
            return False
        taken, new = _next_batch(every, pending, revision.room_for_new_facts(self._model))
        known, fresh = [fact for fact in every if fact.version not in pending], {fact.id for fact in new}
        revised = revision.Revised(_lines(row), [], [])
        if new or any(fact.superseded and fact.id in line.facts for line in revised.lines for fact in known):
            self._may_send()
            links = [link for link in links if link.later not in fresh]
            revised = revision.revise(
                _lines(row), known, links, new, self._model, self._region, self._language
            )
        with self._unless_overtaken() as db:
            for some in batches(sorted(taken)):
                db.execute(delete(fact_links).where(fact_links.c.later_version.in_(some)))
                db.execute(update(extracts).where(extracts.c.version.in_(some)), {"applied": True})
            save_facts(db, revised.deadlines)
            save_links(db, revised.links)
            brief = [line.model_dump(mode="json") for line in revised.lines]
            db.execute(
                update(matters).filter_by(collection=self._collection),
                {"brief": brief, "written_at": time.time(), "language": self._language},
            )
        return True

    def _may_send(self) -> None:
        with self._workspace.read() as db:
            row = self._row(db)
        if self._while_switched_on and not row.keep_current:
            raise Stopped
        if row.resets != self._resets:
            raise _Overtaken

    @contextmanager
    def _unless_overtaken(self) -> Iterator[Connection]:
        with self._workspace.write() as db:
            hold_revision(db)
            if self._row(db).resets != self._resets:
                raise _Overtaken
            yield db

    def _row(self, db: Connection) -> Row[Any]:
        if (row := db.execute(select(matters).filter_by(collection=self._collection)).first()) is None:
            raise no_collection(self._collection)
        return row

    def _commonest_language(self, db: Connection) -> Language:
        """A brief is in its sources' language, so that it keeps their terms."""
        openings = (
            select(fragments.c.text)
            .select_from(fragments.join(versions).join(sources))
            .where(self._own, fragments.c.position == 0)
        )
        usual = self._region.language
        counts = Counter(detect_language(text, usual) for text in db.scalars(openings.limit(200)))
        return max(counts, key=lambda one: (counts[one], one == usual), default=usual)


def _lines(row: Row[Any]) -> list[BriefLine]:
    return [BriefLine.model_validate(line) for line in row.brief or []]


def _next_batch(every: Sequence[Fact], pending: set[int], room: int) -> tuple[set[int], list[Fact]]:
    """The earliest pending versions whose facts fit, or that have none, and those facts."""
    by_version = defaultdict(list)
    for fact in every:
        if fact.version in pending:
            by_version[fact.version].append(fact)
    taken, new = pending - by_version.keys(), list[Fact]()
    for version, found in by_version.items():
        room -= revision.size_of(found)
        if new and room < 0:
            break
        taken.add(version)
        new += found
    return taken, new
