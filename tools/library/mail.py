"""Email across files: each mail joins its thread, and quoted text is stored once in a collection."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, or_, select

from tools.language.words import words
from tools.library.identity import CURRENT, SourceRow, concerns
from tools.library.merging import Chat
from tools.library.versions import as_message, date_by_first_message, rewrite_messages
from tools.readers.mail.copies import drop_repeated_quotations, is_typed_into
from tools.readers.material import MAIL, Material, Message
from tools.scope import Scope
from tools.storage.database import batches, insert_new
from tools.storage.preferences import Region
from tools.storage.tables.sources import mail_files, messages, quotations, sources, versions
from tools.text.digest import digest

_IS_MAIL = sources.c.key.contains(MAIL)
_MAILS = select(messages, versions.c.source).select_from(messages.join(versions).join(sources))
_IS_QUOTED = messages.c.quoted_by.is_not(None)
_LINKS = messages.c.given_id, messages.c.reply_to
_NOTES = re.compile(r"^\[.*\]$", re.MULTILINE)
_SHARE_ADDED = 0.3
_DAY = dt.timedelta(days=1)
_AT_ONCE = 200


def related(db: Connection, mail: Material) -> set[str]:
    """The sources, in any collection, that have these mails, their thread's first, or a mail next to them."""
    ids = {mail.thread, *(one for own in sent(mail.messages) for one in (own.id, own.reply_to))} - {None}
    found: set[str] = set()
    for some in batches(list(ids), _AT_ONCE):
        keyed = select(sources.c.id).where(sources.c.key.in_([f"{MAIL}{one}" for one in some]))
        linked = select(versions.c.source).join(messages).where(CURRENT)
        for query in (keyed, *(linked.where(column.in_(some)) for column in _LINKS)):
            found.update(db.scalars(query))
    return found


def thread_of(
    db: Connection, editable: Collection[str], collection: str, origin: str, mail: Material
) -> SourceRow | None:
    """The stored thread that a mail belongs to. A reply under another subject starts a new one.

    A new file does not follow a thread that was moved, as two clients may answer one circular.
    """
    if not (found := related(db, mail)):
        return None
    files = db.execute(select(mail_files).where(mail_files.c.source.in_(found))).all()
    of_this_file = {row.source for row in files if row.origin == origin}
    on_its_subject = {row.source for row in files if row.subject == mail.title.casefold()}
    threads = select(sources).where(sources.c.id.in_(found), _IS_MAIL, sources.c.attached_to.is_(None))
    for row in db.execute(threads.order_by(sources.c.day, sources.c.id)):
        is_here = row.collection == collection or (
            row.id in of_this_file and concerns(row, editable, collection)
        )
        if is_here and (row.id in on_its_subject or row.title.casefold() == mail.title.casefold()):
            return row
    return None


def already_held(db: Connection, collection: str, mails: Chat, but: str | None) -> dict[str | None, str]:
    """By mail id, the source that already has each of these mails, or a copy that differs a little."""
    own = {(one.id, one.time): one for one in sent(mails)}
    places = map(messages.c.given_id.in_, batches([one.id for one in own.values()]))
    held = {}
    for row in _rows(db, [collection], places, sources.c.attached_to.is_(None)):
        stored = as_message(row)
        if row.source != but and (mail := own.get((stored.id, stored.time))) and _is_alike(stored, mail):
            held[mail.id] = row.source
    return held


def without_copies(
    db: Connection, collection: str, source: str | None, thread: Material, but: Collection[str | None] = ()
) -> tuple[list[Message], set[str]]:
    """A thread's messages, less the quotations that the collection holds, and the sources that hold those.

    `but` has the ids of messages of `source` that are about to be replaced.
    """
    mails = thread.messages
    if not (quotes := [one for one in mails if one.quoted_by]):
        return list(mails), set()
    places = [*_around(quotes), *([versions.c.source == source] if source else [])]
    if not all(one.time for one in quotes):
        answered = [one.reply_to for one in sent(mails)]
        places += [_is_titled(thread), *map(messages.c.given_id.in_, batches(answered))]
    rows = _rows(db, [collection], places)
    holders = {as_message(row): row.source for row in rows if row.source != source or row.given_id not in but}
    settled = drop_repeated_quotations(mails, holders)
    return settled.messages, {holders[one] for one in settled.originals if one in holders}


def note_quotations(db: Connection, source: str, quoted: Iterable[str]) -> None:
    insert_new(db, quotations, [{"source": source, "quoted": one} for one in quoted if one != source])


def drop_copies(db: Connection, collection: str, source: str, thread: Material, region: Region) -> set[str]:
    """Delete stored quotations of the mails that `source` has just gained. Returns the changed sources."""
    mails = thread.messages
    replies = select(messages.c.version).where(messages.c.reply_to.in_([one.id for one in mails[:_AT_ONCE]]))
    undated = [_is_titled(thread), versions.c.id.in_(replies)]
    rows = [
        *_rows(db, [collection], [versions.c.source == source, *_around(mails)], _IS_QUOTED),
        *_rows(db, [collection], undated, _IS_QUOTED, messages.c.time.concat("").is_(None)),
    ]
    parts = {row.version: row.source for row in rows}
    changed = set()
    for part, owner in sorted(parts.items()):
        held = select(messages).where(messages.c.version == part).order_by(messages.c.position)
        before = [as_message(row) for row in db.execute(held)]
        own = {one.id for one in before}
        if (
            after := drop_repeated_quotations(before, [one for one in mails if one.id not in own]).messages
        ) != before:
            rewrite_messages(db, part, Material("conversation", "", messages=after), region)
            date_by_first_message(db, owner)
            note_quotations(db, owner, [source])
            changed.add(owner)
    return changed


def still_quoting(db: Connection, scope: Scope, doomed: Sequence[str]) -> dict[str, set[str]]:
    """For each of these sources, the others that quote it, among those that the user can read."""
    quoting: dict[str, set[str]] = defaultdict(set)
    readable = sources.c.collection.in_(scope.readable)
    for some in batches(doomed):
        left_out = select(quotations).join(sources, sources.c.id == quotations.c.source)
        for row in db.execute(left_out.where(quotations.c.quoted.in_(some), readable)):
            quoting[row.quoted].add(row.source)
        own = defaultdict(list)
        for row in db.execute(_MAILS.where(versions.c.source.in_(some), _IS_MAIL, CURRENT)):
            own[row.source].append(as_message(row))
        # Another collection keeps its own copy of what it quotes.
        for source, mails in own.items():
            for row in _rows(db, scope.readable, _around(mails), _IS_QUOTED):
                if not drop_repeated_quotations([as_message(row)], mails).messages:
                    quoting[source].add(row.source)
    return {source: others - {*doomed} for source, others in quoting.items()}


def sent(mails: Chat) -> list[Message]:
    """The mails that a file holds under their own headers: not quoted, nor typed into a quotation."""
    return [one for one in mails if not (one.quoted_by or is_typed_into(one))]


def _is_alike(stored: Message, mail: Message) -> bool:
    """Whether two copies are one mail.

    A server may add a footer, and an earlier release stored quotes too.
    """
    held, new = (words(_NOTES.sub("", one.text)) for one in (stored, mail))
    extra = Counter(new) - Counter(held)
    return not any(map(str.isdigit, extra)) and _SHARE_ADDED * len(new) >= extra.total()


def _is_titled(thread: Material) -> ColumnElement[bool]:
    """A condition for sources of the same subject: some programs save a mail without what it answers."""
    return sources.c.title_digest == digest(thread.title)


def _around(mails: Chat) -> Iterator[ColumnElement[bool]]:
    """Conditions for messages within a day of these mails: a quotation's time may be in another zone."""
    days = {one.time.date() for one in mails if one.time and dt.MINYEAR < one.time.year < dt.MAXYEAR}
    for some in batches(sorted(days), _AT_ONCE):
        yield or_(*(messages.c.time.between(str(day - _DAY), str(day + 2 * _DAY)) for day in some))


def _rows(
    db: Connection,
    collections: Collection[str],
    places: Iterable[ColumnElement[bool]],
    *also: ColumnElement[bool],
) -> Iterator[Row[Any]]:
    """Stored mails, with a query for each of `places` so that each uses its own index.

    `concat` keeps SQLite from scanning the whole collection instead.
    """
    home = sources.c.collection.concat("").in_(collections)
    for place in places:
        yield from db.execute(_MAILS.where(place, CURRENT, _IS_MAIL, home, *also)).all()
