"""Filling a review table: which cells are due, what they would cost, and storing each row as it ends."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, func, select

from tools.citations.extracts import keywords
from tools.citations.passages import for_prompt
from tools.context.query import Query
from tools.context.retriever import Retriever
from tools.errors import LegajoError
from tools.library.vectors import fragment_key
from tools.models.chat import Model, ModelError, TooLong, count_tokens
from tools.result import Evidence, Language
from tools.reviews.cells import RowReader, overhead
from tools.reviews.readings import Reading, Readings
from tools.reviews.side_by_side import side_by_side
from tools.reviews.store import ReviewStore, no_review
from tools.reviews.table import Cell, Cost, Review
from tools.scope import Scope
from tools.stopping import Stopped
from tools.storage.database import insert_new
from tools.storage.holding import Hold
from tools.storage.revision import hold_revision
from tools.storage.tables.reviews import review_cells, review_rows, reviews
from tools.storage.tables.sources import sources, versions
from tools.storage.workspace import Workspace
from tools.task import Filters

AT_ONCE = 8
REPLY_TOKENS_A_CELL = 40

Progress = Callable[[int, int], None]
"""Is told how many documents have been read, and of how many."""


class _DueRow(NamedTuple):
    reading: Reading
    questions: list[str]


class _Overtaken(Exception):
    """A source of the row was erased, moved or rewritten, or its user lost it, while it was being read."""


class ReviewTables:
    def __init__(self, workspace: Workspace, retriever: Retriever) -> None:
        self._workspace, self._retriever = workspace, retriever
        self._readings = Readings(workspace, retriever)

    def store(self, scope: Scope) -> ReviewStore:
        return ReviewStore(self._workspace, scope)

    def get(self, review: str, scope: Scope) -> Review:
        """As it is stored, with the cells whose sources have since changed marked."""
        table = self.store(scope).get(review)
        begun = [row for row in table.rows if any(cell.basis for cell in row.cells)]
        readings = self._readings.of(begun) if begun else {}
        for row in begun:
            for cell in row.cells:
                cell.outdated = cell.basis not in ("", readings[row.source].basis)
        return table

    def cost(self, review: str, scope: Scope, model: Model | None) -> Cost:
        _, due = self._due(review, scope, model)
        cost = Cost(documents=len(due), cells=sum(len(row.questions) for row in due))
        if model:
            cost.model, cost.address = model.choice.name, model.choice.address
            for reading, questions in (row for row in due if row.reading.own):
                size = count_tokens(for_prompt(_pieces(reading, self._retriever, scope)))
                beside = overhead(questions)
                parts = 1 + size // max(model.context_tokens - beside, 1)
                calls = parts + (parts > 1)
                cost.calls += calls
                cost.tokens += size + calls * (beside + REPLY_TOKENS_A_CELL * len(questions))
        return cost

    def fill(
        self,
        review: str,
        scope: Scope,
        model: Model | None,
        stop: threading.Event,
        progress: Progress | None = None,
        at_once: int = AT_ONCE,
    ) -> None:
        """Fill the cells that are due. A model's failure is not raised, but noted on the table."""
        self.store(scope).summary(review)
        with suppress(ModelError), _holding(self._workspace, review, stop) as held:
            began = time.time()
            table, due = self._due(review, scope, model)
            filling = _Filling(
                self._workspace, self._retriever, review, scope.user, table.language, model, stop, held, began
            )
            counts = iter(range(len(due) + 1))

            def ended() -> None:
                if progress:
                    progress(next(counts), len(due))

            ended()
            side_by_side(due, filling.fill, at_once if model else 1, stop, ended)

    def _due(self, review: str, scope: Scope, model: Model | None) -> tuple[Review, list[_DueRow]]:
        """The cells that are empty or out of date and, for a model, those that a search filled."""
        (store := self.store(scope)).add(review)
        table = store.get(review)
        readings, due = self._readings.of(table.rows), []
        for row in table.rows:
            reading = readings[row.source]
            wants_a_model = model and reading.own
            if questions := [
                cell.column
                for cell in row.cells
                if cell.basis != reading.basis or (wants_a_model and not cell.by_model)
            ]:
                due.append(_DueRow(reading, questions))
        return table, due


@dataclass(frozen=True)
class _Filling:
    workspace: Workspace
    retriever: Retriever
    review: str
    user: str
    language: Language
    model: Model | None
    stop: threading.Event
    held: ColumnElement[bool]
    began: float

    def fill(self, row: _DueRow) -> None:
        with suppress(_Overtaken):
            cells = self._read(row)
            self._save(row.reading, cells)
            if len(cells) < len(row.questions):
                raise ModelError("The model left some questions unanswered. Fill the table again.")

    def _read(self, row: _DueRow) -> list[Cell]:
        reading, scope, now = row.reading, self.workspace.scope(self.user), self.workspace.local_time()
        pieces, wanted = _pieces(reading, self.retriever, scope), {*reading.own, *reading.changes}
        if self.stop.is_set():
            raise Stopped
        if len(pieces) < len(wanted):
            raise _Overtaken

        def search(question: str) -> list[Evidence]:
            found = self.retriever.find(Query(question, now, Filters(sources=reading.seen)), scope)
            # Search's verdict alone must not say "not stated" of a passage that has the question's words.
            near = [piece for piece in found.outside if keywords(piece.text) & keywords(question)]
            own = [piece for piece in found.evidence or near[:1] if piece.fragment in wanted]
            return own[:1] if found.doubtful else own

        def before_a_call() -> None:
            if reading.collection not in self.workspace.scope(self.user).readable:
                raise _Overtaken
            with self.workspace.read() as db:
                self._check(db, reading)

        region = self.workspace.region
        reader = RowReader(pieces, reading.is_whole, self.language, region, now.date(), search, before_a_call)
        if not (self.model and pieces):
            return reader.by_search(row.questions)
        while True:
            room = self.model.context_tokens
            try:
                return reader.by_model(row.questions, self.model)
            except TooLong:
                # The server may have said that its context is smaller than was assumed.
                if self.model.context_tokens >= room:
                    raise

    def _save(self, reading: Reading, cells: Sequence[Cell]) -> None:
        place = {"review": self.review, "source": reading.source}
        rests_on = {"basis": reading.basis, "seen": reading.seen}
        with self.workspace.write() as db:
            hold_revision(db)
            columns = self._check(db, reading)
            kept = {cell.column: cell.model_dump(mode="json") for cell in cells if cell.column in columns}
            db.execute(delete(review_cells).filter_by(**place).where(review_cells.c.question.in_(kept)))
            insert_new(
                db, review_cells, [place | rests_on | {"question": one, "cell": kept[one]} for one in kept]
            )

    def _check(self, db: Connection, reading: Reading) -> list[str]:
        """Raise unless the table is still held and the row's sources are unchanged. Returns its columns."""
        if (columns := db.scalar(select(reviews.c.questions).where(self.held))) is None:
            raise Stopped
        read = {fragment_key(one)[0] for one in (*reading.own, *reading.changes)}
        same = select(func.count()).select_from(versions.join(sources))
        same = same.where(versions.c.id.in_(read), sources.c.collection == reading.collection)
        same = same.where(func.coalesce(versions.c.rewritten_at, 0) < self.began)
        row = select(review_rows).filter_by(review=self.review, source=reading.source)
        if db.scalar(same) != len(read) or not db.execute(row).first():
            raise _Overtaken
        return list(columns)


def _pieces(reading: Reading, retriever: Retriever, scope: Scope) -> list[Evidence]:
    return list(retriever.fragments([*reading.own, *reading.changes], scope).values())


@contextmanager
def _holding(workspace: Workspace, review: str, stop: threading.Event) -> Iterator[ColumnElement[bool]]:
    """Waits for its turn, so that no cell is paid for twice, and yields the condition that it is still held.

    It sets `stop` if the table is deleted or lost, or someone asks to stop. A failure is noted on the table.
    """
    hold = Hold(workspace, reviews, reviews.c.id == review)
    hold.wait_for(stop, no_review, stopping=False, failure=None)
    with hold.kept(stop, ~reviews.c.stopping):
        try:
            yield hold.held
        except LegajoError as error:
            hold.noted["failure"] = error.text.stored()
            raise
