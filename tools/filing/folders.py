"""Which matter a mail's folders stand for, and which private mail has since been put in such a folder."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from tools.library.origins import moved_from
from tools.mailbox.listing import is_within
from tools.mailbox.rows import WAS_REMOVED, same_mail
from tools.scope import Scope, private_collection
from tools.storage.tables.connectors import connectors
from tools.storage.tables.mailboxes import mail_places, mailbox_folders, seen_mails, stored_mails
from tools.storage.tables.sources import sources

FILED = "filed"
"""The key and the start of the origin of a private source that is copied to a matter, and awaits erasure."""


class Misplaced(NamedTuple):
    source: str
    collection: str
    mails: set[str]
    """Their ids."""


def mapped(options: Mapping[str, Any], folders: Iterable[str]) -> set[str]:
    """The collections of these folders. A subfolder has its parent's, unless it has its own."""
    homes: dict[str, str] = options.get("folders", {})
    parents = (max((one for one in homes if is_within(name, one)), key=len, default=None) for name in folders)
    return {homes[parent] for parent in parents if parent}


def homes_of(options: Mapping[str, Any], folders: Iterable[str]) -> set[str]:
    """As `mapped` or, failing that, the whole mailbox's collection."""
    whole = options.get("collection")
    return mapped(options, folders) or ({whole} if whole else set())


def was_removed_from(db: Connection, key: str, collection: str) -> bool:
    """Whether someone's copy of the mail was in the collection, and was removed."""
    removed = select(seen_mails.c.key).filter_by(key=key, collection=collection).where(WAS_REMOVED)
    return bool(db.scalar(removed.limit(1)))


def misplaced(db: Connection, scope: Scope, connector: str) -> list[Misplaced]:
    """With each such mail go those of its thread that have the same participants, and no other folder."""
    options = db.scalar(select(connectors.c.options).filter_by(id=connector)) or {}
    names = db.scalars(select(mailbox_folders.c.name).filter_by(connector=connector))
    if not (wanted := [name for name in names if homes_of(options, [name])]):
        return []
    private = (
        select(*stored_mails.c["key", "source", "mail", "people"], sources.c.corrected, mail_places.c.folder)
        .join_from(stored_mails, sources)
        .join(mail_places, same_mail(mail_places, stored_mails))
        .where(sources.c.collection == private_collection(scope.user), mail_places.c.connector == connector)
    )
    threads = private.with_only_columns(stored_mails.c.source).where(mail_places.c.folder.in_(wanted))
    mails: dict[str, dict[str, Any]] = defaultdict(dict)
    folders = defaultdict(list)
    for row in db.execute(private.where(stored_mails.c.source.in_(threads.correlate(None)))):
        mails[row.source][row.key] = row
        folders[row.key].append(row.folder)
    found = []
    for source, own in mails.items():
        homes = {key: homes_of(options, folders[key]) for key in own}
        for home in set().union(*homes.values()) & scope.editable - {private_collection(scope.user)}:
            people = [set(own[key].people) for key in own if homes[key] == {home}]
            going = {
                row.mail
                for key, row in own.items()
                if (homes[key] == {home} or (not homes[key] and row.people and set(row.people) in people))
                and moved_from(home) not in row.corrected
                and not was_removed_from(db, key, home)
            }
            found += [Misplaced(source, home, going)] * bool(going)
    return found


def discard(db: Connection, source: str, heirs: Iterable[str]) -> None:
    """Mark a private source for erasure, so that no new mail joins it and a crash does not leave it."""
    marks = {"key": FILED, "origin": ":".join([FILED, source, *heirs]), "attached_to": None}
    db.execute(update(sources).filter_by(id=source), marks)


def leftovers(db: Connection, user: str) -> dict[str, list[str]]:
    """The sources that were discarded, with their heirs."""
    filed = select(*sources.c["id", "origin"]).filter_by(key=FILED, collection=private_collection(user))
    marked = db.execute(filed.where(sources.c.origin.startswith(f"{FILED}:" + sources.c.id)))
    return {row.id: row.origin.split(":")[2:] for row in marked}
