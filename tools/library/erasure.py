"""Deleting sources, and everything that was derived from them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, exists, select, update

from tools.library.revision import next_revision
from tools.library.vectors import fragment_id
from tools.library.vocabulary import drop_unused_words
from tools.sql.forgetting import forget_sources
from tools.storage import audit
from tools.storage.database import batches
from tools.storage.reports import erase_reports
from tools.storage.tables.sources import originals, passages, sources, vectors, versions
from tools.storage.threads import redact_turns


@dataclass
class Erased:
    """What is left to clear outside the database."""

    threads: set[str] = field(default_factory=set)
    fragments: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By collection."""


def erase(db: Connection, user: str, source_ids: Sequence[str]) -> Erased:
    next_revision(db, rewriting=True)
    erased = Erased()
    for ids in batches(source_ids):
        erased.threads.update(redact_turns(db, ids))
        erase_reports(db, ids)
        forget_sources(db, ids)
        held = db.execute(
            select(versions, sources.c.collection).join(sources).where(sources.c.id.in_(ids))
        ).all()
        for version in held:
            erased.fragments[version.collection] += [
                fragment_id(version.id, at) for at in range(version.fragments)
            ]
        texts = {
            *db.scalars(select(passages.c.digest).join(versions).where(versions.c.source.in_(ids))),
            *db.scalars(select(sources.c.title_digest).where(sources.c.id.in_(ids))),
        }
        terms = db.scalars(select(passages.c.terms).join(versions).where(versions.c.source.in_(ids))).all()
        titles = db.scalars(select(sources.c.title).where(sources.c.id.in_(ids))).all()
        # Their files are no longer wholly stored, so adding one again must read it again.
        files = list(db.scalars(select(sources.c.file_digest).where(sources.c.id.in_(ids))))
        db.execute(update(sources).where(sources.c.file_digest.in_(files)), {"file_digest": None})
        db.execute(delete(sources).where(sources.c.id.in_(ids)))
        drop_unused_vectors(db, sorted(texts))
        drop_unused_words(db, terms, titles)
        for source in ids:
            audit.record(db, user, "remove", source)
    db.execute(delete(originals).where(~exists().where(versions.c.original == originals.c.digest)))
    return erased


def drop_unused_vectors(db: Connection, digests: Sequence[str]) -> None:
    unused = (
        ~exists().where(passages.c.digest == vectors.c.digest),
        ~exists().where(sources.c.title_digest == vectors.c.digest),
    )
    for batch in batches(digests):
        db.execute(delete(vectors).where(vectors.c.digest.in_(batch), *unused))
