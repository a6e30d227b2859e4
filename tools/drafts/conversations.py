"""The messages of a draft's matter and of what it cites: who was party to each, and which are mails."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, select

from tools.drafts.versions import Draft
from tools.language.words import words
from tools.readers.material import MAIL
from tools.scope import Scope
from tools.storage.database import batches
from tools.storage.tables.access import users
from tools.storage.tables.sources import messages, sources, versions
from tools.text.digest import digest

MOST_LATEST = 500
"""How many of the latest conversations, and of the latest documents, are read whatever the draft says."""

_RECEIVERS = re.compile(r"^\[→ (.*)\]$", re.MULTILINE)


class Mail(BaseModel):
    """A mail that a draft can answer."""

    id: str
    sender: str
    subject: str
    time: str
    incoming: bool
    """Its sender is none of the workspace's users."""
    cited: bool
    receivers: list[str]
    message_id: str = Field(exclude=True)
    original: str | None = Field(exclude=True)
    """The digest of the file that it came in."""

    @property
    def correspondent(self) -> str:
        """Whom a reply goes to."""
        return self.sender if self.incoming else next(iter(self.receivers), "")


@dataclass(frozen=True)
class Said:
    source: str
    title: str
    id: str | None
    text: str
    parties: tuple[str, ...]
    """A mail's sender and receivers, or all who speak in any other conversation."""
    mail: Mail | None


def within_reach(draft: Draft, scope: Scope) -> ColumnElement[bool]:
    """The sources of the draft's matter and those that it cites. With no matter, all that the user reads."""
    readable = sources.c.collection.in_(sorted(scope.readable))
    cited = sources.c.id.in_([piece.source for piece in draft.current.evidence])
    return readable & (cited | (sources.c.collection == draft.collection)) if draft.collection else readable


def latest_sources(db: Connection, draft: Draft, scope: Scope, kind: str) -> list[str]:
    own = select(sources.c.id).filter_by(kind=kind).where(within_reach(draft, scope))
    return list(db.scalars(own.order_by(sources.c.day.desc().nulls_last(), sources.c.id).limit(MOST_LATEST)))


def messages_around(db: Connection, draft: Draft, scope: Scope, more: Collection[str] = ()) -> list[Said]:
    """Those of the latest conversations within reach, of what the draft cites or answers, and of `more`."""
    about = sources.c.id.label("source"), sources.c.title, sources.c.key, versions.c.original
    chosen = select(messages, *about).select_from(messages.join(versions).join(sources))
    current = chosen.where(within_reach(draft, scope), versions.c.superseded_at.is_(None))
    wanted = {
        *more,
        *latest_sources(db, draft, scope, "conversation"),
        *(piece.source for piece in draft.current.evidence),
        *_answered(db, draft, scope),
    }
    found_in = (db.execute(current.where(sources.c.id.in_(some))) for some in batches(sorted(wanted)))
    rows = sorted((row for some in found_in for row in some), key=lambda row: (row.version, row.position))
    speakers: dict[str, dict[str, None]] = defaultdict(dict)
    for row in (row for row in rows if row.speaker):
        speakers[row.source][row.speaker] = None
    staff = [name for user in db.execute(select(users.c.full_name, users.c.email)) for name in user if name]
    cited = {(piece.source, one) for piece in draft.current.citations.values() for one in piece.messages}
    found = []
    for row in rows:
        parties, mail = tuple(speakers[row.source]), None
        if row.key.rpartition("|")[2].startswith(MAIL):
            receivers = [name for listed in _RECEIVERS.findall(row.text)[-1:] for name in listed.split(", ")]
            parties = (*filter(None, [row.speaker]), *receivers)
            if row.given_id and not row.quoted_by:
                mail = Mail(
                    id=_mail_id(row.source, row.given_id),
                    sender=row.speaker or "",
                    subject=row.title,
                    time=row.time or "",
                    incoming=not is_among([row.speaker or ""], staff),
                    cited=(row.source, row.given_id) in cited,
                    receivers=receivers,
                    message_id=row.given_id,
                    original=row.original,
                )
        found.append(Said(row.source, row.title, row.given_id, row.text, parties, mail))
    return found


def mails_in(said: Iterable[Said]) -> list[Mail]:
    """The latest first."""
    return sorted(
        {one.mail.id: one.mail for one in said if one.mail}.values(), key=lambda mail: mail.time, reverse=True
    )


def mail_to_answer(draft: Draft, mails: Sequence[Mail]) -> Mail | None:
    """The mail that the user chose, or else the latest incoming one that the draft cites."""
    if draft.reply_to:
        return next((mail for mail in mails if mail.id == draft.reply_to), None)
    fitting = (mail for mail in mails if mail.cited and mail.incoming)
    return next(
        (one for one in fitting if not draft.recipient or is_among([draft.recipient], [one.sender])), None
    )


def is_among(names: Iterable[str], people: Iterable[str]) -> bool:
    """Whether one of `names` is one of `people`. One word alone must be the whole name: Anas are many."""
    known = [_name_words(person) for person in people]
    return any(
        name and (name == other or (min(len(name), len(other)) > 1 and (name < other or other < name)))
        for name in map(_name_words, names)
        for other in known
    )


def _mail_id(source: str, given_id: str) -> str:
    return digest(f"{source} {given_id}")[:10]


def _answered(db: Connection, draft: Draft, scope: Scope) -> list[str]:
    """The source of the mail that the user chose to answer, if any. It is sought from the newest back."""
    if not draft.reply_to:
        return []
    every = select(versions.c.source, messages.c.given_id).select_from(messages.join(versions).join(sources))
    mails = every.where(within_reach(draft, scope), sources.c.key.contains(MAIL))
    with db.execute(mails.order_by(versions.c.id.desc())) as rows:
        return next(([row.source] for row in rows if _mail_id(*row) == draft.reply_to), [])


def _name_words(person: str) -> frozenset[str]:
    name = person.partition("<")[0].strip() or person.strip("<> ")
    return frozenset([name.casefold()] if "@" in name else words(name))
