"""A draft's versions as rows, and erasing those that rest on a source."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, delete, exists, insert, select, update

from tools.drafts.versions import DraftVersion, reduced
from tools.storage.database import batches
from tools.storage.grounds import Ground
from tools.storage.tables.text_drafts import text_draft_grounds as grounds
from tools.storage.tables.text_drafts import text_draft_versions as versions
from tools.storage.tables.text_drafts import text_drafts


def read_versions(db: Connection, draft: str) -> list[DraftVersion]:
    """All of them, oldest first, whatever their owner may read."""
    resting: dict[int, dict[Ground, bool]] = defaultdict(dict)
    for row in db.execute(select(grounds).filter_by(draft=draft)):
        resting[row.number][Ground(row.kind, row.name)] = row.cited
    stored = db.execute(select(versions).filter_by(draft=draft).order_by(versions.c.number)).mappings()
    return [DraftVersion(**row).model_copy(update={"grounds": resting[row["number"]]}) for row in stored]


def write_version(db: Connection, draft: str, version: DraftVersion) -> None:
    place = {"draft": draft, "number": version.number}
    unlisted = {"at": version.at.timestamp(), "typed": version.typed}
    db.execute(insert(versions), version.model_dump(mode="json") | place | unlisted)
    if resting := [place | one._asdict() | {"cited": cited} for one, cited in version.grounds.items()]:
        db.execute(insert(grounds), resting)


def forget_sources(db: Connection, source_ids: Sequence[str]) -> None:
    """Erase the versions that cite these sources, and cut down those whose model only saw them."""
    for some in batches(source_ids):
        these = (grounds.c.kind == "source") & grounds.c.name.in_(some)
        # On PostgreSQL, the lock waits for a save that is under way, whose version must go too.
        touched = select(text_drafts.c.id).where(text_drafts.c.id.in_(select(grounds.c.draft).where(these)))
        for draft in db.scalars(touched.with_for_update()).all():
            _forget(db, draft, {Ground("source", one) for one in some})
        db.execute(delete(grounds).where(these))


def _forget(db: Connection, draft: str, gone: set[Ground]) -> None:
    stored = read_versions(db, draft)
    touched = {one.number for one in stored if not gone.isdisjoint(one.grounds)}
    for version in (one for one in reduced(stored, touched) if one.number in touched):
        own = (versions.c.draft == draft) & (versions.c.number == version.number)
        if version.text and not any(version.grounds.get(one) for one in gone):
            left = {"text": version.text, "typed": version.typed, "subject": "", "reduced": True}
            db.execute(update(versions).where(own), left)
        else:
            db.execute(delete(versions).where(own))
    db.execute(
        delete(text_drafts).where(text_drafts.c.id == draft, ~exists().where(versions.c.draft == draft))
    )
