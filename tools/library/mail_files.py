"""Which files hold each mail of a thread, so that a mail is pruned only when its last file has gone."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import Connection, delete, select, update

from tools.storage.database import batches, upsert
from tools.storage.tables.sources import mail_files

MailInFile = tuple[str, str, str]
"""A source, a mail's id and its subject."""


def record(
    db: Connection, origin: str, digest: str | None, holdings: Sequence[MailInFile], is_all: bool
) -> None:
    """Note which mails the file at `origin` holds. With `is_all`, it no longer holds any other thread."""
    own = mail_files.c.origin == origin
    if is_all and (before := db.execute(select(mail_files.c.source, mail_files.c.mail).where(own)).all()):
        # The same file may be in another collection too, under other sources.
        mails = {mail for _, mail, _ in holdings}
        lost = {row.source for row in before} - {row.source for row in before if row.mail in mails}
        for some in batches(sorted(lost)):
            db.execute(update(mail_files).where(own, mail_files.c.source.in_(some)), {"is_held": False})
    if not holdings:
        return
    rows = [
        {"source": source, "origin": origin, "mail": mail, "subject": subject.casefold(), "is_held": True}
        for source, mail, subject in dict.fromkeys(holdings)
    ]
    db.execute(upsert(db, mail_files).on_conflict_do_nothing(), rows)
    for some in batches(sorted({source for source, _, _ in holdings})):
        these = own, mail_files.c.source.in_(some)
        db.execute(update(mail_files).where(*these), {"is_held": True, "digest": digest})


def holds(db: Connection, origin: str, source: str | None = None) -> bool:
    """Whether the file, when last read, held mail of the thread `source` or, without one, of any."""
    query = select(mail_files.c.mail).filter_by(origin=origin, is_held=True).limit(1)
    return bool(db.scalar(query.filter_by(source=source) if source else query))


def rename(db: Connection, source_ids: Collection[str], old: str, new: str) -> None:
    own = mail_files.c.source.in_(source_ids)
    db.execute(delete(mail_files).where(own, mail_files.c.origin == new))
    db.execute(update(mail_files).where(own, mail_files.c.origin == old), {"origin": new})


def files(db: Connection) -> dict[str, dict[str, bool]]:
    """By source and origin, whether that file held the thread when it was last read."""
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    query = select(mail_files.c.source, mail_files.c.origin, mail_files.c.is_held).distinct()
    for source, origin, is_held in db.execute(query):
        found[source][origin] = is_held
    return found


def only_in(db: Connection, source: str, origins: Collection[str]) -> tuple[set[str], bool]:
    """The ids of a thread's mails that only these files hold, and whether other files hold any."""
    rows = db.execute(
        select(mail_files.c.mail, mail_files.c.origin).where(mail_files.c.source == source)
    ).all()
    kept = {row.mail for row in rows if row.origin not in origins}
    return {row.mail for row in rows} - kept, bool(kept)


def forget(db: Connection, gone: Mapping[str, Collection[str]]) -> None:
    """Forget files that are gone. `gone` has their origins, by source."""
    for source, origins in gone.items():
        db.execute(delete(mail_files).where(mail_files.c.source == source, mail_files.c.origin.in_(origins)))
