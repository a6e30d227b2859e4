"""The messages that a channel has received: each is kept until it is answered, and then only its key is."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, update

from tools.storage.accounts import digest
from tools.storage.database import insert_new, upsert
from tools.storage.tables.channels import channel_files as files
from tools.storage.tables.channels import channel_inbox as inbox
from tools.storage.tables.channels import channel_links as links

Entry = Row[Any]
KEPT_DAYS = 7
"""For how long a message is known if it comes again, and a reply to one of our mails proves its sender."""
RETRY_SECONDS = (2, 10, 60, 300, 900, 3600, 3 * 3600)
TRIES_IN_ORDER = 2
"""A reply that has failed more often than this no longer holds up the person's later messages."""


@dataclass
class Message:
    """What is stored of a message, with how far its answer has got."""

    step: Literal["answer", "send", "summary"] = "answer"
    text: str = ""
    topic: str = ""
    pressed: str | None = None
    proof: str = ""
    """A digest of the proof in the mail that it replies to."""
    attached: list[str] = field(default_factory=list)
    is_spoken: bool = False
    notes: list[str] = field(default_factory=list)
    """What code has to say, above the answer or instead of one."""
    turn: str | None = None


class StoredFile(NamedTuple):
    name: str
    is_voice: bool
    data: bytes


def add(
    db: Connection,
    key: str,
    link: str,
    message: Message,
    proven: bool = True,
    held: Sequence[StoredFile] = (),
) -> None:
    """Does nothing if the key is known."""
    now = time.time()
    db.execute(delete(inbox).where(inbox.c.link == link, inbox.c.at < now - KEPT_DAYS * 86_400))
    row = {"key": key, "link": link, "at": now, "due": 0, "proven": proven, "message": asdict(message)}
    if db.scalar(upsert(db, inbox).values(row).on_conflict_do_nothing().returning(inbox.c.key)):
        insert_new(
            db, files, [{"message": key, "position": at, **one._asdict()} for at, one in enumerate(held)]
        )


def knows(db: Connection, key: str) -> bool:
    return db.scalar(select(inbox.c.key).filter_by(key=key)) is not None


def count_recent(db: Connection, link: str, proven: bool, seconds: float) -> int:
    recent = select(func.count()).select_from(inbox).filter_by(link=link, proven=proven)
    return db.scalar(recent.where(inbox.c.at > time.time() - seconds)) or 0


def next_of_each(db: Connection, channel: str) -> dict[str, str]:
    """By link, the key of the message whose turn it is."""
    now, first = time.time(), dict[str, Any]()
    counts = (inbox.c.due <= now) | (inbox.c.attempts <= TRIES_IN_ORDER)
    waiting = select(inbox.c.link, inbox.c.key, inbox.c.due).join(links).where(links.c.channel == channel)
    for row in db.execute(waiting.where(inbox.c.due.is_not(None), counts).order_by(inbox.c.number)):
        first.setdefault(row.link, row)
    return {link: row.key for link, row in first.items() if row.due <= now}


def begin(db: Connection, key: str) -> Entry | None:
    """Count an attempt before making it, so that a message which kills the process is given up too."""
    begun = update(inbox).where(_waiting(key)).values(attempts=inbox.c.attempts + 1).returning(inbox)
    return db.execute(begun).first()


def files_of(db: Connection, key: str) -> list[StoredFile]:
    held = select(files.c.name, files.c.is_voice, files.c.data).filter_by(message=key)
    return [StoredFile(*row) for row in db.execute(held.order_by(files.c.position))]


def save(db: Connection, key: str, message: Message, **columns: Any) -> None:
    """Note the progress of a message whose files have been dealt with."""
    db.execute(update(inbox).where(_waiting(key)), {"message": asdict(message), **columns})
    db.execute(delete(files).filter_by(message=key))


def postpone(db: Connection, entry: Entry) -> None:
    if entry.attempts > len(RETRY_SECONDS):
        finish(db, entry.key)
    else:
        due = time.time() + RETRY_SECONDS[entry.attempts - 1]
        db.execute(update(inbox).where(_waiting(entry.key)), {"due": due})


def finish(db: Connection, key: str, shown_at: float | None = None) -> None:
    db.execute(update(inbox).where(_waiting(key)), {"message": None, "due": None, "shown_at": shown_at})
    db.execute(delete(files).filter_by(message=key))


def replied_to(db: Connection, link: str, proof: str) -> Entry | None:
    """Our recent mail to this person whose proof has this digest."""
    recent = inbox.c.at > time.time() - KEPT_DAYS * 86_400
    return db.execute(select(inbox).filter_by(link=link, proof=proof).where(recent)).first()


def spend_proof(db: Connection, link: str, proof: str) -> str:
    """Make a proof useless to whoever knows it. Returns what stands for it, for the message that spent it."""
    secret = secrets.token_hex(32)
    db.execute(update(inbox).filter_by(link=link, proof=proof), {"proof": secret})
    return secret


def last_shown(db: Connection, entry: Entry, thread: str) -> Entry | None:
    """The thread's last answer that the person had been sent when they wrote this message."""
    shown = select(inbox).filter_by(link=entry.link, thread=thread).where(inbox.c.shown_at < entry.at)
    return db.execute(shown.order_by(inbox.c.shown_at.desc()).limit(1)).first()


def key_of(*parts: str) -> str:
    return digest("\n".join(parts))


def _waiting(key: str) -> ColumnElement[bool]:
    return (inbox.c.key == key) & inbox.c.due.is_not(None)
