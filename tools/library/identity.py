"""Matching what was just read with a stored source: by its file, its content or its messages."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from tools.library.merging import Chat, fingerprint
from tools.library.origins import answers_to
from tools.library.versions import as_message
from tools.readers.material import Material, Message
from tools.storage.database import batches
from tools.storage.tables.sources import messages, sources, versions
from tools.text.digest import digest

SourceRow = Row[Any]

CURRENT = versions.c.superseded_at.is_(None)
# One greeting sent to two groups in the same minute does not make them one chat.
SHARED_TO_BE_ONE_CHAT = 3
# PostgreSQL cannot index a much longer key.
LONGEST_KEY = 400

_BY_ORIGIN = select(sources).where(
    sources.c.collection.in_(bindparam("within", expanding=True)), sources.c.origin == bindparam("origin")
)
_BY_CONTENT = select(sources).join(versions).where(versions.c.digest == bindparam("digest"), CURRENT)
_BY_MESSAGES = (
    select(
        versions.c.source, messages.c.fingerprint, sources.c.collection, sources.c.origin, sources.c.corrected
    )
    .select_from(messages.join(versions).join(sources))
    .where(messages.c.fingerprint.in_(bindparam("marks", expanding=True)), CURRENT)
)
_MESSAGES = (
    select(messages)
    .join(versions)
    .where(versions.c.source == bindparam("source"), CURRENT)
    .order_by(versions.c.last, messages.c.version, messages.c.position)
)


def stored_key(material: Material) -> str:
    return material.key if len(material.key) <= LONGEST_KEY else digest(material.key)


def from_file(
    db: Connection, editable: Collection[str], collection: str, origin: str
) -> dict[str, SourceRow]:
    """By key, the sources that came from the file at `origin`."""
    rows = db.execute(_BY_ORIGIN, {"within": list({*editable, collection}), "origin": origin}).all()
    own_last = sorted(rows, key=lambda row: row.collection == collection)
    return {row.key: row for row in own_last if answers_to(row, collection)}


def concerns(source: Row[*tuple[Any, ...]], editable: Collection[str], collection: str) -> bool:
    """Whether adding a file to `collection` may touch this source.

    A source that has moved out of the user's reach is neither changed nor revealed.
    """
    return answers_to(source, collection) and (
        source.collection == collection or source.collection in editable
    )


def with_content(db: Connection, editable: Collection[str], collection: str, content: str) -> list[SourceRow]:
    return [
        row for row in db.execute(_BY_CONTENT, {"digest": content}) if concerns(row, editable, collection)
    ]


def stored_messages(db: Connection, source: str) -> list[Message]:
    return [as_message(row) for row in db.execute(_MESSAGES, {"source": source})]


def same_chat(
    db: Connection, editable: Collection[str], collection: str, export: Chat, but: Collection[str]
) -> SourceRow | None:
    """The stored chat that this is another export of, whatever its file is called."""
    marks = list({fingerprint(message) for message in export if message.time})
    shared: dict[str, set[str]] = defaultdict(set)
    for batch in batches(marks):
        for row in db.execute(_BY_MESSAGES, {"marks": batch}):
            if row.source not in but and concerns(row, editable, collection):
                shared[row.source].add(row.fingerprint)
    for source in sorted(shared, key=lambda one: -len(shared[one])):
        count = len(shared[source])
        if count < 2:
            break
        is_enough = count >= min(SHARED_TO_BE_ONE_CHAT, len(marks))
        if is_enough or count == len({*map(fingerprint, stored_messages(db, source))}):
            return db.execute(select(sources).where(sources.c.id == source)).one()
    return None


class UnclaimedSources:
    """The sources that came from a file, and whose keys the file no longer has."""

    def __init__(self, db: Connection, rows: Iterable[SourceRow]) -> None:
        self._db = db
        self.rows = {row.id: row for row in rows}
        self._sizes: dict[str, int] = {}
        self._sayers: dict[tuple[str | None, str], list[str]] = defaultdict(list)

    def edited_into(self, material: Material) -> SourceRow | None:
        """The stored conversation that became `material` when its title or date, and so its key, changed."""
        if not self._sizes:
            self._read()
        said, day = _said(material.messages), material.date and material.date.day
        shared = Counter(source for line in said for source in self._sayers.get(line, ()))
        for source, count in shared.most_common():
            row, size = self.rows.get(source), max(self._sizes[source], len(said))
            if row and (
                count == size or (2 * count > size and (row.title == material.title or row.day == day))
            ):
                return row
        return None

    def _read(self) -> None:
        for source in self.rows:
            said = _said(stored_messages(self._db, source))
            self._sizes[source] = len(said)
            for line in said:
                self._sayers[line].append(source)


def _said(chat: Chat) -> set[tuple[str | None, str]]:
    return {(message.speaker, message.text) for message in chat}
