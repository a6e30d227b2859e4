"""One user's review tables in the database. Rows are shown only while the user reads their collection."""

import datetime as dt
import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, func, select, update
from sqlalchemy import Row as Record

from tools.errors import LegajoError, NotFound
from tools.language.detection import detect_language
from tools.library import catalogue
from tools.messages import restored
from tools.readers.characters import one_line
from tools.reviews.table import Cell, Review, ReviewSummary, Row
from tools.scope import Scope, collection_title
from tools.storage import audit
from tools.storage.database import insert_new
from tools.storage.revision import hold_revision
from tools.storage.tables.reviews import review_cells, review_rows, reviews
from tools.storage.tables.sources import sources
from tools.storage.workspace import Workspace
from tools.text.digest import digest

MOST_COLUMNS, MOST_ROWS, LONGEST_QUESTION = 30, 1000, 300


class ReviewStore:
    def __init__(self, workspace: Workspace, scope: Scope) -> None:
        self._workspace, self._scope = workspace, scope
        self._readable = sources.c.collection.in_(scope.readable)

    def all(self) -> list[ReviewSummary]:
        """Newest first."""
        own = select(reviews).filter_by(user=self._scope.user).order_by(reviews.c.created.desc())
        with self._workspace.snapshot() as db:
            return [self._summary(db, record) for record in db.execute(own).all()]

    def summary(self, review: str) -> ReviewSummary:
        with self._workspace.snapshot() as db:
            return self._summary(db, self._record(db, review))

    def get(self, review: str) -> Review:
        with self._workspace.snapshot() as db:
            summary = self._summary(db, self._record(db, review))
            listed = catalogue.described(db, sources.c.id.in_(self._rows(review)))
            stored = db.execute(
                select(review_cells)
                .filter_by(review=review)
                .where(review_cells.c.source.in_(self._rows(review)))
            )
            cells = {
                (one.source, one.question): Cell(**one.cell, basis=one.basis, seen=one.seen) for one in stored
            }
            seen = {one for cell in cells.values() for one in cell.seen}
            named = select(sources.c.id, sources.c.title).where(sources.c.id.in_(seen), self._readable)
            titles = {one.id: one.title for one in db.execute(named)}
        rows = []
        for source in sorted(listed, key=lambda one: (one.title.casefold(), one.id)):
            own = [cells.get((source.id, one)) or Cell(column=one) for one in summary.columns]
            others = dict.fromkeys(one for cell in own for one in cell.seen if one != source.id)
            about = source.model_dump(include={"title", "collection", "date"})
            read_with = [titles[one] for one in others if one in titles]
            rows.append(Row(source=source.id, **about, read_with=read_with, cells=own))
        return Review(**dict(summary), rows=rows)

    def open(self, questions: Sequence[str], collection: str | None, source_ids: Sequence[str]) -> str:
        """The id of the table for this request, which is made unless the user has asked the same before."""
        questions, user = _checked(questions), self._scope.user
        key = digest(repr((questions, collection, sorted(source_ids))))
        language = detect_language("\n".join(questions), self._workspace.region.language)
        new = {"id": secrets.token_hex(4), "user": user, "key": key, "created": time.time()}
        with self._workspace.write() as db:
            hold_revision(db)
            if collection and not db.scalars(_documents_of(collection)).first():
                raise LegajoError(
                    "{name} has no documents to review. Add some, or choose its sources one by one.",
                    name=collection_title(collection),
                )
            asked = {"collection": collection, "questions": questions, "language": language}
            insert_new(db, reviews, [new | asked])
            db.execute(update(reviews).filter_by(user=user, key=key), {"collection": collection})
            record = db.execute(select(reviews).filter_by(user=user, key=key)).one()
            self._extend(db, record, questions, source_ids)
        return str(record.id)

    def add(self, review: str, questions: Sequence[str] = (), source_ids: Sequence[str] = ()) -> None:
        """Add columns and rows, and a row for each new document of the collection that it follows."""
        with self._workspace.write() as db:
            hold_revision(db)
            self._extend(db, self._record(db, review), questions, source_ids)

    def remove_column(self, review: str, question: str) -> None:
        question = " ".join(question.split())
        with self._workspace.write() as db:
            hold_revision(db)
            if question not in (questions := self._record(db, review).questions):
                raise NotFound("That table has no column “{question}”.", question=question)
            left = _checked([one for one in questions if one != question])
            db.execute(update(reviews).filter_by(id=review), {"questions": left})
            db.execute(delete(review_cells).filter_by(review=review, question=question))

    def delete(self, review: str) -> None:
        with self._workspace.write() as db:
            hold_revision(db)
            db.execute(delete(reviews).filter_by(id=self._record(db, review).id))
            audit.record(db, self._scope.user, "delete review", review)

    def ask_to_stop(self, review: str) -> bool:
        """Whichever process is filling it stops within a second or so. False if none is."""
        with self._workspace.write() as db:
            record = self._record(db, review)
            db.execute(update(reviews).filter_by(id=review), {"stopping": True})
        return bool(record.leased_until > time.time())

    def _extend(
        self, db: Connection, record: Record[Any], questions: Sequence[str], source_ids: Sequence[str]
    ) -> None:
        columns = _checked([*record.questions, *questions])
        chosen = sources.c.id.in_(source_ids) | sources.c.id.in_(_documents_of(record.collection))
        had = set(db.scalars(self._rows(record.id)))
        new = set(db.scalars(select(sources.c.id).where(chosen, self._readable))) - had
        if len(had | new) > MOST_ROWS:
            raise LegajoError("A table takes at most {most} documents. Choose fewer.", most=MOST_ROWS)
        if new or not had or columns != record.questions:
            db.execute(update(reviews).filter_by(id=record.id), {"questions": columns})
            insert_new(db, review_rows, [{"review": record.id, "source": source} for source in new])
            self._reuse_cells(db, record, columns)

    def _reuse_cells(self, db: Connection, record: Record[Any], questions: Sequence[str]) -> None:
        """Copy what the user's other tables hold for the same documents and questions: it is paid for."""
        alike = select(review_cells).join(reviews, reviews.c.id == review_cells.c.review)
        alike = alike.where(reviews.c.user == record.user, reviews.c.id != record.id)
        alike = alike.where(
            review_cells.c.question.in_(questions), review_cells.c.source.in_(self._rows(record.id))
        )
        found = db.execute(alike.order_by(reviews.c.created.desc())).mappings()
        insert_new(db, review_cells, [{**one, "review": record.id} for one in found])

    def _rows(self, review: str) -> Select[tuple[str]]:
        own = select(review_rows.c.source).join(sources).where(review_rows.c.review == review, self._readable)
        return own.correlate(None)

    def _record(self, db: Connection, review: str) -> Record[Any]:
        own = select(reviews).filter_by(id=review, user=self._scope.user)
        if not review.isalnum() or (record := db.execute(own).first()) is None:
            raise no_review()
        return record

    def _summary(self, db: Connection, record: Record[Any]) -> ReviewSummary:
        rows = self._rows(record.id)
        filled = select(func.count()).where(
            review_cells.c.review == record.id, review_cells.c.source.in_(rows)
        )
        return ReviewSummary(
            id=record.id,
            collection=record.collection if record.collection in self._scope.readable else None,
            columns=record.questions,
            language=record.language,
            created=dt.datetime.fromtimestamp(record.created, dt.UTC),
            documents=db.scalar(select(func.count()).select_from(rows.subquery())) or 0,
            filled=db.scalar(filled) or 0,
            is_filling=record.leased_until > time.time(),
            failure=record.failure and restored(record.failure),
        )


def no_review() -> NotFound:
    return NotFound(
        "That review table no longer exists, or is not yours.",
        cli="You have no such review table. `legajo review list` lists yours.",
    )


def _documents_of(collection: str | None) -> Select[tuple[str]]:
    own = sources.alias()
    return select(own.c.id).where(own.c.collection == collection, own.c.kind == "document")


def _checked(questions: Sequence[str]) -> list[str]:
    tidy = list(dict.fromkeys(filter(None, (" ".join(one_line(one).split()) for one in questions))))
    if not tidy:
        raise LegajoError("A table needs at least one question.")
    if len(tidy) > MOST_COLUMNS:
        raise LegajoError(
            "A table takes at most {most} questions. Make another for the rest.", most=MOST_COLUMNS
        )
    if max(map(len, tidy)) > LONGEST_QUESTION:
        raise LegajoError("A question takes at most {most} characters. Shorten it.", most=LONGEST_QUESTION)
    return tidy
