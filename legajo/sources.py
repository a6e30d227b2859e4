"""Sources and their versions: add, list, search, correct and remove them."""

import builtins
import datetime as dt
import threading
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from legajo.operations import Operations
from tools.context.query import Query
from tools.errors import LegajoError
from tools.language.dates.windows import find_windows
from tools.language.words import content_words, forms_of
from tools.library import catalogue, history, mail, mail_files, missing_files
from tools.library.catalogue import Source
from tools.library.corrections import Correction
from tools.library.embedder_move import MoveProgress
from tools.library.heirs import Heirs
from tools.library.history import Version
from tools.library.origins import is_pasted
from tools.library.report import Change, ImportReport, Progress, Removed
from tools.library.vectors import fragment_key
from tools.messages import Text, joined
from tools.readers.characters import text_of, tidy
from tools.result import Evidence, Result, Usage, Window
from tools.scope import DEFAULT_COLLECTION, private_collection
from tools.storage.access import collection_meant, require_place
from tools.task import Filters

# An import of more fragments than this saves the search arrays, ready for the first question.
LARGE_IMPORT = 1500
INDEXING_SECONDS = 5


class Sources(Operations):
    def add(
        self,
        paths: Sequence[Path | str],
        collection: str | None = None,
        prune: bool = False,
        per_folder: bool = False,
        parser: str | None = None,
        progress: Progress | None = None,
        force: bool = False,
    ) -> ImportReport:
        """Add files from this machine, which only administrators may do. Returns when all is indexed.

        Without `force`, pruning spares a folder that has lost all its files.
        """
        began, library = time.perf_counter(), self.services.library
        self.scope.require_admin()
        places = [Path(path).expanduser().resolve() for path in paths]
        collection = self._target_collection(collection)
        among = None if per_folder else collection
        before = self._stored_under(places, among) if prune else []
        report = library.add(places, self.scope, collection, per_folder, parser, progress)
        if prune:
            gone = missing_files.vanished(self._stored_under(places, among), report)
            spared = {} if force else missing_files.emptied(gone, before, places)
            report.failed += [
                missing_files.refusal(folder, len({row.id for row in own})) for folder, own in spared.items()
            ]
            kept = {row.file for own in spared.values() for row in own}
            self._prune([row for row in gone if row.file not in kept], report)
        self.services.indexer.finish(progress)
        if report.fragments > LARGE_IMPORT:
            self.services.retriever.save_segments()
        report.seconds = round(time.perf_counter() - began, 3)
        return report

    def upload(
        self,
        name: str,
        data: bytes,
        collection: str | None = None,
        replace: bool = False,
        private: bool = False,
        wait: bool = True,
        progress: Progress | None = None,
    ) -> ImportReport:
        """Add one file. Without `wait`, it returns once the words can be searched, and embeds later.

        `replace` replaces the upload of this name, wherever it has been moved. It fails if there are several.
        """
        began = time.perf_counter()
        collection = self._target_collection(private_collection(self.user) if private else collection)
        report = self.services.library.upload(name, data, self.scope, collection, replace)
        return self._indexed(report, began, wait, progress)

    def attach(
        self, files: Sequence[tuple[str, bytes]], stop: threading.Event
    ) -> tuple[builtins.list[str], builtins.list[Text]]:
        """Add a message's files as private sources, and wait briefly for their indexing.

        Returns their ids, and what could not be read. It fails if nothing could.
        """
        reports = [self.upload(name, data, private=True, wait=False) for name, data in files]
        failures = [failure.reason for report in reports for failure in report.failed]
        if not (attached := [source for report in reports for source in report.sources]):
            raise LegajoError(joined(" ", failures))
        give_up = time.monotonic() + INDEXING_SECONDS
        while self.pending() and time.monotonic() < give_up and not stop.wait(0.1):
            pass
        return attached, [*failures, *(notice for report in reports for notice in report.notices)]

    def upload_version(self, source_id: str, name: str, data: bytes, wait: bool = True) -> ImportReport:
        """Add a version, under any file name. The source keeps its id, collection and corrections."""
        began = time.perf_counter()
        report = self.services.library.uploading(self.scope).version(source_id, name, data)
        return self._indexed(report, began, wait)

    def write_conversation(
        self, title: str, day: dt.date, text: str, collection: str | None = None
    ) -> ImportReport:
        """Add a typed or pasted conversation: lines of `Speaker: text`, or messages copied from WhatsApp."""
        began, collection = time.perf_counter(), self._target_collection(collection)
        report = self.services.library.uploading(self.scope).conversation(title, day, text, collection)
        return self._indexed(report, began, wait=False)

    def written_text(self, source_id: str) -> str | None:
        """The source's text for editing, if it is a conversation that was typed or pasted."""
        with self.services.workspace.snapshot() as db:
            state = history.state(db, self.scope, source_id)
            if not is_pasted(state.stored):
                return None
            if state.original and state.file.endswith(".txt") and not state.stored.moved_days:
                return text_of(history.download(db, state)[1])
            return history.transcript(db, state)

    def edit_conversation(self, source_id: str, text: str) -> ImportReport:
        """Change a typed conversation. Its earlier text stays as an earlier version."""
        began = time.perf_counter()
        return self._indexed(self.services.library.uploading(self.scope).edit(source_id, text), began, False)

    def versions(self, source_id: str) -> builtins.list[Version]:
        """The source's versions, earliest first."""
        with self.services.workspace.snapshot() as db:
            return [state.version for state in history.states(db, self.scope, source_id)]

    def read_version(self, source_id: str, number: int) -> builtins.list[Evidence]:
        with self.services.workspace.snapshot() as db:
            return history.read(db, history.state(db, self.scope, source_id, number))

    def restore_version(self, source_id: str, number: int) -> Version:
        """Add an earlier version again as the latest, and return the new version."""
        library = self.services.library
        library.restore(source_id, number, self.scope)
        self.services.indexer.finish(source_ids=[source_id])
        return self.versions(source_id)[-1]

    def transcribe(self, recording: bytes) -> str:
        """The recording's words, transcribed on this machine. Nothing is stored."""
        from tools.readers.chats.audio import transcribe

        return transcribe(recording, self.services.settings.whisper_model)

    def list(self, collection: str | None = None) -> builtins.list[Source]:
        scope = self.scope
        if collection is not None:
            scope = replace(scope, readable=scope.readable & {collection_meant(collection, scope.readable)})
        return self.services.library.sources(scope)

    def page(
        self,
        start: int,
        count: int,
        text: str = "",
        collections: Sequence[str] = (),
        undated_first: bool = True,
    ) -> tuple[builtins.list[Source], int]:
        """A page of the sources whose title or file name holds `text`, newest first, and their total."""
        readable = self.scope.readable
        among = readable.intersection(collections or readable)
        with self.services.workspace.read() as db:
            return catalogue.page(db, among, text, slice(start, start + count), undated_first)

    def latest(self, limit: int, title: str = "", collections: Sequence[str] = ()) -> builtins.list[Source]:
        return self.page(0, limit, title, collections, undated_first=False)[0]

    def get(self, id_or_title: str) -> Source:
        return self.services.library.called([id_or_title], self.scope)[0]

    def read(self, source_id: str) -> builtins.list[Evidence]:
        """The source's fragments, in order."""
        return self.services.retriever.read(source_id, self.scope)

    def around(self, fragment: str) -> builtins.list[Evidence]:
        """A fragment with its neighbours before and after, in the version that it belongs to."""
        return self.services.retriever.around(fragment, self.scope)

    def original(
        self, source_id: str, fragment: str | None = None, version: int | None = None
    ) -> tuple[str, bytes]:
        """The file's name and bytes: today's, a version's, or those from which `fragment` was cut.

        If no file of the source's own is kept, its text is returned instead.
        """
        if fragment:
            with self.services.workspace.snapshot() as db:
                version = history.state_with(db, self.scope, source_id, fragment_key(fragment)[0]).number
        return self.services.library.original(source_id, self.scope, version)

    def page_image(self, evidence: Evidence) -> bytes:
        """A PNG of the cited page of a PDF, with the passage marked."""
        from tools.readers.pdf.page_image import render_page

        name, data = self.original(evidence.source, evidence.fragment)
        if evidence.page is None or not name.lower().endswith(".pdf"):
            raise LegajoError("{name} has no pages to show.", name=name)
        return render_page(data, evidence.page, evidence.text)

    def correct(self, source_id: str, correction: Correction) -> Source:
        """Apply the whole correction or none of it. Only this and `move` change a source's collection."""
        return self._correct([source_id], correction)[0]

    def move(self, source_ids: Sequence[str], collection: str) -> None:
        """As `correct` for each, and much quicker for many."""
        self._correct(source_ids, Correction(collection=collection))

    def correct_as_typed(self, source: str, **typed: str) -> Source:
        """`correct`, from typed `title`, `date`, `period`, `attach_to` or `collection`. "none" clears."""
        values: dict[str, object] = {}
        for name, text in typed.items():
            if name in ("title", "collection"):
                values[name] = text
            elif name == "attach_to":
                values["attached_to"] = None if text == "none" else self.get(text).id
            else:
                window = None if text == "none" else self.window(text, one_day=name == "date")
                values[name] = window.start if window and name == "date" else window
        return self.correct(self.get(source).id, Correction.model_validate(values))

    def window(self, text: str, one_day: bool = False) -> Window:
        """Read a period or a day, as a person writes it."""
        found = find_windows(text, self.services.local_time(), self.services.region.day_first, "past")
        window = found[0].window if len(found) == 1 else Window()
        if not window.start or not window.end or (one_day and (window.end - window.start).days > 1):
            day = Text("Write a day, such as 2024-03-10.")
            period = Text("Write a period, such as 2023 or Q2 2024.")
            raise LegajoError('"{text}" could not be read.', remedy=day if one_day else period, text=text)
        return window

    def to_remove(self, ids_or_titles: Sequence[str]) -> builtins.list[Removed]:
        """What `remove` would return. It changes nothing."""
        called = partial(self.services.library.called, scope=self.scope)
        doomed = called(ids_or_titles)
        with self.services.workspace.read() as db:
            quoting = mail.still_quoting(db, self.scope, [source.id for source in doomed])
        return [Removed(**dict(one), quoted_in=called(sorted(quoting.get(one.id, ())))) for one in doomed]

    def remove(self, ids_or_titles: Sequence[str]) -> builtins.list[Removed]:
        return self.erase(ids_or_titles, {})

    def erase(
        self, whole: Sequence[str], mails: Mapping[str, Collection[str]], heirs: Heirs | None = None
    ) -> builtins.list[Removed]:
        """Erase some mails of threads, given by their source's id, and then whole sources."""
        library, scope, forget = self.services.library, self.scope, self.services.checkpoints.forget
        if threads := library.called(list(mails), scope):
            library.remove(threads, scope, forget, mails, heirs or {})
        if doomed := self.to_remove(whole):
            library.remove(doomed, scope, forget, {}, heirs or {})
        return doomed

    def search(
        self, question: str, now: dt.datetime | None = None, words: int = 1500, filters: Filters | None = None
    ) -> Result:
        began = time.perf_counter()
        found = self.services.retriever.search(self._query(question, now, filters), self.scope, words)
        return Result(
            intent=found.intent,
            window=found.window,
            evidence=found.evidence,
            notices=found.notices,
            usage=Usage(seconds=round(time.perf_counter() - began, 4)),
        )

    def matches(
        self, question: str, now: dt.datetime | None = None, filters: Filters | None = None
    ) -> Result:
        """As `search`, less the passages that neither hold a word of the question nor would answer it."""
        ranked = self.search(question, now, filters=filters)
        answering = self.services.retriever.find(self._query(question, now, filters), self.scope).evidence
        wanted, sure = _word_forms(question), {piece.fragment for piece in answering}
        ranked.evidence = [
            piece
            for piece in ranked.evidence
            if piece.fragment in sure
            or wanted & _word_forms(f"{piece.title} {piece.heading or ''} {piece.text}")
        ]
        return ranked

    def reindex(self, progress: Progress | None = None) -> ImportReport:
        """Rebuild the index, after rereading what older readers made and ending any move of embedder."""
        self.scope.require_admin()
        report = self.services.library.reread(self.scope, progress)
        self.services.embedder_move.finish(progress)
        self.services.indexer.start_over()
        self.services.indexer.finish(progress)
        self.services.retriever.save_segments()
        self.services.workspace.flush_log()
        return report

    def advance_move(self) -> MoveProgress | None:
        """Spend a few seconds on a move of embedder, in a short-lived process. Returns what is left."""
        move = self.services.embedder_move
        return move.standing() if move.advance() else None

    @contextmanager
    def moving_meanwhile(self) -> Iterator[None]:
        """Run a worker during the block if a move of embedder is due, in a process that has none running."""
        is_due = self.services.embedder_move.is_due()
        with closing(self.services.worker) if is_due else nullcontext():
            yield

    def pending(self) -> int:
        """How many of the user's passages can so far be found by their words alone."""
        return self.services.retriever.unindexed(self.scope)

    def prepare_search_models(self) -> None:
        """Load the embedder and, if no language model is chosen, the reranker, which only then is needed."""
        _ = self.services.embedder
        if not self.services.models.chosen():
            self.services.retriever.reranker()

    def warm_up(self) -> None:
        """For a long-running process: load the search models and the arrays before the first question."""
        self.services.retriever.warm_up()
        self.services.worker.wake()

    def _correct(self, source_ids: Sequence[str], correction: Correction) -> builtins.list[Source]:
        from legajo import lost_access

        library, corrected = self.services.library, []
        try:
            for source_id in source_ids:
                corrected.append(library.correct(source_id, correction, self.scope))
        finally:
            family = [member for source in corrected for member in library.family(source.id)]
            lost_access.after_a_change_of(self.services, "source", family)
        self.services.indexer.finish(source_ids=family)
        return corrected

    def _prune(self, gone: Sequence[missing_files.SourceFile], report: ImportReport) -> None:
        with self.services.workspace.read() as db:
            whole, mails = missing_files.whole_or_mails(db, gone)
        shortened = self.services.library.called(list(mails), self.scope)
        removed = self.erase(whole, mails)
        with self.services.workspace.write() as db:
            mail_files.forget(db, missing_files.by_source(gone))
        report.removed = len(removed)
        report.changes += [
            Change("shortened", one.id, one.title, one.file, one.collection) for one in shortened
        ]
        report.changes += [Change("removed", one.id, one.title, one.file, one.collection) for one in removed]
        report.notices += filter(None, (one.still_quoted for one in removed))

    def _target_collection(self, typed: str | None) -> str:
        scope = self.scope
        collection = collection_meant(typed, scope.readable) if typed else DEFAULT_COLLECTION
        require_place(scope, collection)
        return collection

    def _stored_under(
        self, places: Sequence[Path], collection: str | None
    ) -> builtins.list[missing_files.SourceFile]:
        with self.services.workspace.read() as db:
            return missing_files.stored_under(db, self.scope, places, collection)

    def _indexed(
        self, report: ImportReport, began: float, wait: bool, progress: Progress | None = None
    ) -> ImportReport:
        indexer = self.services.indexer
        if wait:
            indexer.finish(progress, report.sources)
        else:
            indexer.expect_worker()
            self.services.worker.wake()
        report.seconds = round(time.perf_counter() - began, 3)
        return report

    def _query(self, question: str, now: dt.datetime | None, filters: Filters | None) -> Query:
        from graph.planner.questions import read_question

        filters, readable = filters or Filters(), self.scope.readable
        meant = [collection_meant(name, readable) for name in filters.collections]
        query = read_question(tidy(question), self.services.local_time(now), self.services)
        return replace(query, filters=filters.model_copy(update={"collections": meant}))


def _word_forms(text: str) -> set[str]:
    return {form for word in content_words(text) for form in forms_of(word)}
