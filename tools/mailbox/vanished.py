"""Mail that is no longer in any of its owner's mailboxes: marking it as missing, and pruning it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from tools.connectors.connector import Connector, Run
from tools.connectors.missing import set_missing
from tools.mailbox.rows import IS_ON_A_SERVER, same_mail
from tools.storage.database import batches
from tools.storage.tables.mailboxes import seen_mails, stored_mails
from tools.storage.tables.sources import mail_files, sources
from tools.storage.workspace import Workspace

MISSING = (
    select(stored_mails, sources.c.collection)
    .join_from(seen_mails, stored_mails, same_mail(seen_mails, stored_mails))
    .join(sources, sources.c.id == stored_mails.c.source)
    .where(seen_mails.c.is_missing)
)


def mark(db: Connection, connector: Connector) -> int:
    """Returns how many mails have just gone. A thread is marked when no mailbox or file holds any of it."""
    own = seen_mails.c.connector == connector.id
    before = {row.key for row in db.execute(MISSING.where(own))}
    db.execute(update(seen_mails).where(own, ~seen_mails.c.is_missing, ~IS_ON_A_SERVER), {"is_missing": True})
    every = db.execute(MISSING.add_columns(seen_mails.c.connector)).all()
    gone, origins = [row for row in every if row.connector == connector.id], {row.origin for row in every}
    threads = {row.source for row in gone}
    for some in batches(sorted(threads)):
        files = db.execute(select(*mail_files.c["source", "origin"]).where(mail_files.c.source.in_(some)))
        threads -= {row.source for row in files if row.origin not in origins}
    set_missing(db, connector.id, threads)
    # Nothing need be remembered of mail that went before it was stored.
    unstored = seen_mails.c.is_missing, seen_mails.c.state != "stored"
    kept = select(stored_mails.c.key).where(stored_mails.c.owner == connector.owner)
    db.execute(delete(seen_mails).where(own, *unstored, seen_mails.c.key.not_in(kept)))
    return sum(row.key not in before for row in gone)


def prune(workspace: Workspace, run: Run) -> int:
    """Erase the missing mails, with their attachments, unless another mailbox or file holds them."""
    wanted = seen_mails.c.connector == run.connector.id, ~seen_mails.c.is_spared, ~IS_ON_A_SERVER
    with workspace.read() as db:
        gone = [row for row in db.execute(MISSING.where(*wanted)) if row.collection in run.scope.editable]
    if not gone:
        return 0
    from tools.library import mail_files as holders

    origins, whole, partly = defaultdict(list), [], {}
    for row in gone:
        origins[row.source].append(row.origin)
    keys = list(batches([row.key for row in gone]))
    with workspace.write() as db:
        # A pruned mail is not one that a user removed: it is fetched again if it returns.
        for some in keys:
            these = seen_mails.c.owner == run.connector.owner, seen_mails.c.key.in_(some)
            db.execute(update(seen_mails).where(*these), {"state": "waiting"})
        for source, own in origins.items():
            lost, has_others = holders.only_in(db, source, own)
            if not has_others:
                whole.append(source)
            elif lost:
                partly[source] = lost
        erased = [row for row in gone if row.source in whole or row.mail in partly.get(row.source, ())]
        attachments = _attachments(db, gone, erased)
    run.erase(sorted({*whole, *attachments}), partly, {})
    with workspace.write() as db:
        holders.forget(db, origins)
        for some in keys:
            these = stored_mails.c.owner == run.connector.owner, stored_mails.c.key.in_(some)
            db.execute(delete(stored_mails).where(*these))
    return len(erased)


def _attachments(db: Connection, gone: Sequence[Row[Any]], erased: Sequence[Row[Any]]) -> set[str]:
    """The sources that came attached to the `erased` mails, and that no mail which stays also carries."""
    from tools.filing.writing import ORIGIN
    from tools.library.identity import with_content

    carried = {(row.collection, content) for row in erased for content in row.attachments}
    if not carried:
        return set()
    origins = {row.origin for row in gone}
    others = select(*stored_mails.c["origin", "attachments"], sources.c.collection).join(sources)
    for row in db.execute(others.where(sources.c.collection.in_({home for home, _ in carried}))):
        carried -= {(row.collection, content) for content in row.attachments if row.origin not in origins}
    found = (twin for home, content in carried for twin in with_content(db, (), home, content))
    return {twin.id for twin in found if twin.origin.startswith(ORIGIN)}
