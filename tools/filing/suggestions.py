"""The private threads that wait to be filed, each with the matter that it seems to belong to, if any."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, func, select

from tools.filing.moving import as_material
from tools.filing.placing import related_matters
from tools.filing.rules import own_addresses, rules_of
from tools.language.words import content_words, forms_of
from tools.mailbox.rows import same_mail
from tools.result import Evidence
from tools.scope import Scope, private_collection
from tools.storage.tables.access import users
from tools.storage.tables.mailboxes import seen_mails, stored_mails
from tools.storage.tables.sources import sources

Reason = Literal["thread", "rule", "correspondents", "subject"]
Search = Callable[[str], Sequence[Evidence]]
"""The best passages for some words, among the matters that the user may edit."""
OPENING = 200
LEAST_WORDS, LEAST_SHARE = 2, 2 / 3


class Unfiled(BaseModel):
    id: str
    """Its source's."""
    subject: str
    last: dt.datetime
    mails: int
    attachments: int
    correspondents: list[str]
    opening: str
    """How its latest mail begins."""
    suggested: str | None = None
    reason: Reason | None = None


def unfiled(db: Connection, scope: Scope, start: int, count: int) -> tuple[list[Unfiled], int]:
    """A page of them, newest first, and their total."""
    last = func.max(seen_mails.c.sent_at)
    threads = (
        select(stored_mails.c.source, last)
        .join_from(stored_mails, sources)
        .join(seen_mails, same_mail(seen_mails, stored_mails))
        .where(sources.c.collection == private_collection(scope.user), ~stored_mails.c.is_dismissed)
        .where(stored_mails.c.owner == scope.user)
        .group_by(stored_mails.c.source)
    )
    total = db.execute(select(func.count()).select_from(threads.subquery())).scalar_one()
    own, found = own_addresses(db, scope), []
    for source, at in db.execute(threads.order_by(last.desc(), "source").offset(start).limit(count)).all():
        thread = db.execute(select(sources).filter_by(id=source)).one()
        rows = db.execute(select(stored_mails).filter_by(source=source, owner=scope.user)).all()
        latest = as_material(db, thread).messages[-1].text
        found.append(
            Unfiled(
                id=source,
                subject=thread.title,
                last=dt.datetime.fromtimestamp(max(at, 0), dt.UTC),
                mails=len({row.mail for row in rows}),
                attachments=len({content for row in rows for content in row.attachments}),
                correspondents=[*{one: 0 for row in rows for one in row.people if one not in own}],
                opening=" ".join(latest.partition("\n[")[0].split())[:OPENING],
            )
        )
    return found, total


def suggest(db: Connection, scope: Scope, threads: Sequence[Unfiled], search: Search) -> None:
    """The first kind of evidence that there is decides. If it points to several matters, the words choose."""
    matters = scope.editable - {private_collection(scope.user)}
    if not (threads and matters):
        return
    rules, known = rules_of(db, scope.user), _matters_by_correspondent(db, scope, matters)
    for one in threads:
        stored = db.execute(select(sources).filter_by(id=one.id)).one()
        # Someone who writes about one matter says more than a colleague who writes about many.
        homes = [known[address] for address in one.correspondents if address in known]
        fewest = min(map(len, homes), default=0)
        evidence: dict[Reason, set[str]] = {
            "thread": related_matters(db, scope, as_material(db, stored)),
            "rule": {rule.collection for rule in rules if rule.matches(one.correspondents, one.subject)},
            "correspondents": {home for own in homes if len(own) == fewest for home in own},
        }
        reason: Reason = next((why for why, found in evidence.items() if found), "subject")
        likely = evidence.get(reason, set(matters)) & matters
        if len(likely) > 1 or reason == "subject":
            likely &= _with_its_words(one.subject, search)
        if len(likely) == 1:
            one.suggested, one.reason = likely.pop(), reason


def _matters_by_correspondent(db: Connection, scope: Scope, matters: frozenset[str]) -> dict[str, set[str]]:
    """Colleagues are left out, and so is whoever is in most of the user's mail: that is the user."""
    columns = stored_mails.c.owner, stored_mails.c.people, sources.c.collection
    found, seen, total = defaultdict(set), Counter[str](), 0
    for row in db.execute(select(*columns).join(sources).where(sources.c.collection.in_(scope.editable))):
        if row.owner == scope.user:
            seen.update(row.people)
            total += 1
        for address in row.people if row.collection in matters else ():
            found[address].add(row.collection)
    own = own_addresses(db, scope) or {address for address, count in seen.items() if 2 * count > total}
    colleagues = {email.lower() for email in db.scalars(select(users.c.email)) if email}
    return {address: homes for address, homes in found.items() if address not in own | colleagues}


def _with_its_words(subject: str, search: Search) -> set[str]:
    """The matters with a passage that holds most of the subject's words."""
    wanted = {frozenset(forms_of(word)) for word in content_words(subject)}
    found = set()
    for piece in search(subject) if len(wanted) >= LEAST_WORDS else ():
        held = {form for word in content_words(f"{piece.title} {piece.text}") for form in forms_of(word)}
        if sum(bool(forms & held) for forms in wanted) >= max(LEAST_WORDS, LEAST_SHARE * len(wanted)):
            found.add(piece.collection)
    return found
