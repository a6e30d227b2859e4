"""Downloading the mail that is waiting, a batch at a time, newest thread first."""

import imaplib
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from imapclient import IMAPClient
from sqlalchemy import ColumnElement, Connection, exists, func, select

from tools.connectors.connector import Connector
from tools.filing.folders import mapped
from tools.mailbox.listing import Folder, body_of
from tools.mailbox.rows import same_mail
from tools.storage.tables.mailboxes import mail_places, mailbox_folders, seen_mails

MAILS_AT_ONCE = 50
BYTES_AT_ONCE = 4_000_000
LARGEST_MEGABYTES = 50


@dataclass
class Waiting:
    key: str
    thread: str
    sent_at: float
    size: int
    folder: str
    uid: int
    validity: int
    folders: list[str] = field(default_factory=list)
    """All that it is in."""

    @property
    def is_too_large(self) -> bool:
        return self.size > LARGEST_MEGABYTES * 1_000_000


def count_waiting(db: Connection, connector: Connector) -> int:
    waiting = select(func.count()).select_from(seen_mails).where(*_is_waiting(connector, "waiting"))
    return db.execute(waiting).scalar_one()


def next_batch(db: Connection, connector: Connector, most: int = MAILS_AT_ONCE) -> list[Waiting]:
    """A thread comes whole: first its mail in mapped folders, and then a mail before its replies.

    So each reply finds its thread already in its matter.
    """
    for state in ("waiting", "failed"):
        newest = select(seen_mails.c.thread).where(*_is_waiting(connector, state))
        if threads := db.scalars(newest.order_by(seen_mails.c.rank.desc()).limit(most)).all():
            break
    else:
        return []
    place = mail_places.c
    folder = (mailbox_folders.c.connector == place.connector) & (mailbox_folders.c.name == place.folder)
    columns = seen_mails.c["key", "thread", "sent_at"], place["size", "folder", "uid"]
    query = (
        select(*columns[0], *columns[1], mailbox_folders.c.validity, mailbox_folders.c.is_refused)
        .join_from(seen_mails, mail_places, same_mail(seen_mails, mail_places))
        .join(mailbox_folders, folder)
        # `concat` keeps SQLite on the index of threads.
        .where(seen_mails.c.thread.in_(threads), place.connector.concat("") == connector.id)
        .where(seen_mails.c.state.concat("") == state, *_is_due(state))
        .order_by(mailbox_folders.c.is_refused)
    )
    mails: dict[str, Waiting] = {}
    for row in db.execute(query):
        mails.setdefault(row.key, Waiting(*row[:-1])).folders.append(row.folder)
    ordered = sorted(
        mails.values(),
        key=lambda one: (threads.index(one.thread), not mapped(connector.options, one.folders), one.sent_at),
    )
    batch: list[Waiting] = []
    size = 0
    for mail in ordered[:most]:
        if (size := size + mail.size) > BYTES_AT_ONCE and batch:
            break
        batch.append(mail)
    return batch


def download(
    client: IMAPClient, folders: dict[str, Folder], batch: Sequence[Waiting]
) -> dict[str, bytes | None]:
    """By key. A mail that the server does not hand over is None. Of one too large, only the headers come."""
    groups: dict[tuple[str, bool], list[Waiting]] = defaultdict(list)
    for mail in batch:
        groups[mail.folder, mail.is_too_large].append(mail)
    found: dict[str, bytes | None] = {}
    for (name, is_too_large), mails in groups.items():
        try:
            opened = client.select_folder(folders[name].on_server, readonly=True)
            if opened[b"UIDVALIDITY"] == mails[0].validity:
                part = "BODY.PEEK[HEADER]" if is_too_large else "BODY.PEEK[]"
                replies = client.fetch([mail.uid for mail in mails], [part])
                found |= {mail.key: body_of(replies.get(mail.uid, {})) for mail in mails}
            client.close_folder()
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            # One mail that the server cannot read fails the whole command.
            for mail in mails if len(mails) > 1 else ():
                found |= download(client, folders, [mail])
    return {mail.key: found.get(mail.key) for mail in batch}


def _is_waiting(connector: Connector, state: str) -> list[ColumnElement[bool]]:
    is_here = exists().where(
        same_mail(mail_places, seen_mails), mail_places.c.connector.concat("") == connector.id
    )
    return [seen_mails.c.owner == connector.owner, seen_mails.c.state == state, *_is_due(state), is_here]


def _is_due(state: str) -> list[ColumnElement[bool]]:
    return [seen_mails.c.retry_at <= time.time()] if state == "failed" else []
