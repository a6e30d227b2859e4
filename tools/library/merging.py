"""Merging a new export of a chat with what is stored, so that no message is lost or doubled."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection, select

from tools.context.analysis import digest
from tools.readers.material import Message
from tools.storage.tables.sources import messages, sources, versions

# One greeting sent to two groups in the same minute does not make them one chat.
SHARED_TO_BE_ONE_CHAT = 3
MESSAGES_COMPARED = 2000


def fingerprint(message: Message) -> str:
    return digest(f"{message.speaker}\n{message.time}\n{' '.join(message.text.split())}")


def stored_messages(db: Connection, source: str) -> list[Message]:
    query = (
        select(messages)
        .join(versions)
        .where(versions.c.source == source, versions.c.superseded_at.is_(None))
        .order_by(messages.c.version, messages.c.position)
    )
    return [
        Message(row.speaker, row.text, row.given_id, row.time and dt.datetime.fromisoformat(row.time))
        for row in db.execute(query)
    ]


def same_chat(db: Connection, collection: str, export: Sequence[Message]) -> str | None:
    """The stored chat that this is another export of, whatever its file is called."""
    timed = [message for message in export if message.time]
    marks = {fingerprint(message) for message in timed[:MESSAGES_COMPARED] + timed[-MESSAGES_COMPARED:]}
    if not marks:
        return None
    query = (
        select(versions.c.source, versions.c.messages, sources.c.collection)
        .select_from(messages.join(versions).join(sources))
        .where(messages.c.fingerprint.in_(marks), versions.c.superseded_at.is_(None))
    )
    found = Counter((row.source, row.messages) for row in db.execute(query) if row.collection == collection)
    for (source, size), shared in found.most_common():
        if shared >= min(SHARED_TO_BE_ONE_CHAT, max(size, 2)):
            return str(source)
    return None


def another_chat(stored: Sequence[Message], export: Sequence[Message]) -> bool:
    """Phones give every export the same file name: other people and no message in common mean another."""
    if not any(message.time for message in export):
        return False
    before, now = ({message.speaker for message in chat} - {None} for chat in (stored, export))
    related = before <= now or now <= before or len(before & now) > 1
    return not related and not {*map(fingerprint, stored)} & {*map(fingerprint, export)}


def merge(stored: Sequence[Message], export: Sequence[Message]) -> tuple[list[Message], bool]:
    """The messages to store, and whether they supersede the stored ones instead of joining them."""
    left = Counter((message.id, fingerprint(message)) for message in stored)
    new = []
    for message in export:
        mark = message.id, fingerprint(message)
        left[mark] -= 1
        if left[mark] < 0:
            new.append(message)
    missing = [message for message in stored if left[message.id, fingerprint(message)] > 0]
    if not new or not missing:
        return new, False
    if not any(message.time or message.id for message in export):
        # With neither times nor ids it is a text that someone has edited.
        return list(export), True
    edited = {message.id: message for message in new if message.id}
    if not any(message.id in edited for message in missing):
        return new, False
    known = {message.id for message in stored if message.id}
    kept = [edited.get(message.id or "", message) for message in stored]
    return kept + [message for message in new if message.id not in known], True
