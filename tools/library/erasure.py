"""Deleting sources, and everything that was derived from them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, update

from tools.drafts.rows import forget_sources as forget_text_drafts
from tools.forms.drafts import forget_sources as forget_drafts
from tools.library.dependants import mark_changed
from tools.library.heirs import Heirs, hand_over_work, share_work
from tools.library.identity import CURRENT
from tools.library.mail import sent
from tools.library.merging import times
from tools.library.saved_segments import forget_segments
from tools.library.vectors import drop_unused_vectors, fragment_id
from tools.library.versions import as_message, date_by_first_message, rewrite_messages
from tools.library.vocabulary import drop_unused_words
from tools.matters.forgetting import forget_edits, forget_extracts
from tools.readers.mail.copies import is_typed_into
from tools.readers.material import Material, Message
from tools.reviews.forgetting import empty_cells
from tools.storage import audit
from tools.storage.database import batches
from tools.storage.preferences import Region
from tools.storage.revision import next_revision
from tools.storage.tables.databases import saved_queries, sheet_tables
from tools.storage.tables.sources import mail_files, messages, originals, passages, sources, versions
from tools.storage.tables.web import report_sources, reports
from tools.storage.threads import redact_turns, threads_resting_on


@dataclass
class Leftovers:
    """Where copies of sources are left outside the database: threads, and fragments in the vector index."""

    threads: set[str] = field(default_factory=set)
    fragments: list[str] = field(default_factory=list)


def leftovers(db: Connection, source_ids: Sequence[str]) -> Leftovers:
    found = Leftovers(threads_resting_on(db, "source", source_ids))
    for ids in batches(source_ids):
        held = db.execute(select(versions.c.id, versions.c.fragments).where(versions.c.source.in_(ids)))
        found.fragments += [fragment_id(version, at) for version, count in held for at in range(count)]
    return found


def erase(db: Connection, user: str, source_ids: Sequence[str], heirs: Heirs) -> Leftovers:
    mark_changed(db, source_ids, next_revision(db, rewriting=True))
    left = leftovers(db, source_ids)
    for source in heirs.keys() & source_ids:
        hand_over_work(db, source, heirs[source])
    for ids in batches(source_ids):
        holders = set(db.scalars(select(mail_files.c.digest).where(mail_files.c.source.in_(ids))))
        with _clearing(db, ids, versions.c.source.in_(ids)) as gone:
            gone += db.execute(delete(sources).where(sources.c.id.in_(ids)).returning(sources))
        # The erased sources' files are no longer wholly stored, so adding one again must read it again.
        for some in batches(sorted({*holders, *(row.file_digest for row in gone)} - {None})):
            for column in (sources.c.file_digest, mail_files.c.digest):
                db.execute(update(column.table).where(column.in_(some)), {column.name: None})
        _forget_work(db, ids)
        _erase_reports(db, ids)
        audit.record(db, user, "remove", *(row.id for row in gone))
    return left


def erase_mails(
    db: Connection, user: str, doomed: Mapping[str, Collection[str]], heirs: Heirs, region: Region
) -> Leftovers:
    """Erase some mails from threads, which keep their ids and other mails.

    `doomed` has mail ids by source.
    """
    mark_changed(db, doomed, next_revision(db, rewriting=True))
    left = leftovers(db, list(doomed))
    for source, ids in doomed.items():
        own = versions.c.source == source
        parts: dict[int, list[Message]] = defaultdict(list)
        for row in db.execute(select(messages).join(versions).where(own).order_by(*messages.primary_key)):
            parts[row.version].append(as_message(row))
        with _clearing(db, [source], own):
            for part, kept in _without_mails(parts, ids).items():
                if kept != parts[part]:
                    rewrite_messages(db, part, Material("conversation", "", messages=kept), region)
                    db.execute(update(versions).where(versions.c.id == part), {"original": None})
            # A source always has a current version, even when all that is left is in an earlier one.
            fullest = select(versions.c.id).where(own, CURRENT).order_by(versions.c.messages.desc()).limit(1)
            db.execute(
                delete(versions).where(own, versions.c.messages == 0, versions.c.id != db.scalar(fullest))
            )
        if not share_work(db, source, heirs.get(source, ())):
            _forget_work(db, [source])
        db.execute(delete(mail_files).where(mail_files.c.source == source, mail_files.c.mail.in_(ids)))
        first = select(versions.c.file).where(own, CURRENT).order_by(versions.c.first).limit(1)
        changes = {"file": db.scalar(first), "file_digest": None}
        db.execute(update(sources).where(sources.c.id == source), changes)
        date_by_first_message(db, source)
        db.execute(update(versions).where(own), {"indexed_with": None})
        audit.record(db, user, "prune", source)
    return left


def _without_mails(parts: dict[int, list[Message]], ids: Collection[str]) -> dict[int, list[Message]]:
    """Each version's messages, less the mails with these ids.

    What those mails quoted stays if a later mail is kept, since that one most likely quotes it too.
    """
    mails = sent([one for said in parts.values() for one in said])
    last_lost, last_kept = (
        max(times([one for one in mails if (one.id in ids) == is_lost]), default="")
        for is_lost in (True, False)
    )
    lost = set[str | None](ids)
    for said in parts.values() if last_kept <= last_lost else ():
        for one in reversed(said):
            lost.update([one.id] * (one.quoted_by is not None and one.quoted_by in lost))
    return {
        part: [one for one in said if (one.reply_to if is_typed_into(one) else one.id) not in lost]
        for part, said in parts.items()
    }


@contextmanager
def _clearing(
    db: Connection, source_ids: Sequence[str], doomed: ColumnElement[bool]
) -> Iterator[list[Row[Any]]]:
    """Wrap the deletion of the `doomed` versions, and afterwards delete what was derived from them.

    The caller adds the sources that it deletes to the list that is yielded.
    """
    texts = db.execute(select(passages.c.digest, passages.c.terms).join(versions).where(doomed)).all()
    files = list(db.scalars(select(versions.c.original).where(doomed).distinct()))
    forget_segments(db, source_ids)
    forget_extracts(db, source_ids)
    empty_cells(db, source_ids)
    gone: list[Row[Any]] = []
    yield gone
    _forget_queries(db, source_ids)
    forget_drafts(db, set(source_ids))
    drop_unused_vectors(db, sorted({*(row.digest for row in texts), *(row.title_digest for row in gone)}))
    drop_unused_words(db, [row.terms for row in texts], [row.title for row in gone])
    unused = ~exists().where(versions.c.original == originals.c.digest)
    for some in batches(files):
        db.execute(delete(originals).where(originals.c.digest.in_(some), unused))


def _forget_work(db: Connection, source_ids: Sequence[str]) -> None:
    redact_turns(db, "source", source_ids)
    forget_text_drafts(db, source_ids)
    forget_edits(db, source_ids)


def _forget_queries(db: Connection, source_ids: Collection[str]) -> None:
    """Delete the sources' sheet tables, and the saved queries over them, which may quote their cells.

    Call it in the transaction that removes the sources.
    """
    for some in batches(list(source_ids)):
        db.execute(delete(sheet_tables).where(sheet_tables.c.source.in_(some)))
    for saved in db.execute(select(saved_queries.c.id, saved_queries.c.sources)).all():
        if not set(saved.sources).isdisjoint(source_ids):
            db.execute(delete(saved_queries).where(saved_queries.c.id == saved.id))


def _erase_reports(db: Connection, source_ids: Sequence[str]) -> None:
    for ids in batches(source_ids):
        drew_on = select(report_sources.c.report).where(report_sources.c.source.in_(ids))
        db.execute(delete(reports).where(reports.c.id.in_(drew_on)))
