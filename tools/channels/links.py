"""Linking a person's account on a channel to their user, with a one-time code."""

import re
import secrets
import time
import uuid
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, insert, select

from tools.channels.adapter import Incoming
from tools.errors import NotAllowed
from tools.result import Language
from tools.scope import LOCAL_USER, Scope
from tools.storage import audit
from tools.storage.access import resolve_scope
from tools.storage.accounts import any_users, digest
from tools.storage.tables.channels import channel_codes as codes
from tools.storage.tables.channels import channel_links as links

Link = Row[Any]
CODE_MINUTES = 15
# Twelve of these are 59 bits. None looks like another.
_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_CODE = re.compile(r"LGJ(?:-[0-9A-Z]{4}){3}", re.IGNORECASE | re.ASCII)


def new_code(db: Connection, channel: str, user: str) -> str:
    """It replaces the user's earlier code for the channel."""
    code = "-".join(["LGJ", *("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))])
    own, now = {"channel": channel, "user": user}, time.time()
    db.execute(delete(codes).filter_by(**own))
    db.execute(insert(codes), own | {"digest": digest(code), "expires": now + CODE_MINUTES * 60})
    return code


def code_in(text: str) -> str | None:
    return found[0].upper() if (found := _CODE.search(text)) else None


def spend(db: Connection, code: str) -> Row[Any] | None:
    """Use the code up. Returns its row, if it was live."""
    row = db.execute(delete(codes).filter_by(digest=digest(code)).returning(codes)).first()
    return row if row and row.expires > time.time() else None


def link_account(
    db: Connection, channel: str, code: str, message: Incoming, language: Language
) -> Link | None:
    """Link the message's sender to the code's user, in place of any earlier link of either."""
    issued = spend(db, code)
    if not (issued and issued.channel == channel and scope_of(db, channel, message.account, issued.user)):
        return None
    user = issued.user
    unlink(db, user, channel, (links.c.user == user) | (links.c.account == message.account))
    row = {
        "id": uuid.uuid4().hex,
        "channel": channel,
        "account": message.account,
        "user": user,
        "conversation": message.account if channel == "email" else message.conversation,
        "thread": str(uuid.uuid4()),
        "language": language,
    }
    audit.record(db, user, "link channel", subject(channel, user))
    return db.execute(insert(links).returning(links), row).one()


def unlink(db: Connection, by: str, channel: str, *conditions: ColumnElement[bool]) -> bool:
    """Its unanswered messages go with a link. Returns whether there was any link."""
    gone = delete(links).where(links.c.channel == channel, *conditions).returning(links.c.user)
    users = db.scalars(gone).all()
    audit.record(db, by, "unlink channel", *(subject(channel, user) for user in users))
    return bool(users)


def find(db: Connection, **columns: str) -> Link | None:
    return db.execute(select(links).filter_by(**columns)).first()


def in_force(db: Connection, link: Link) -> Scope | None:
    return scope_of(db, link.channel, link.account, link.user)


def scope_of(db: Connection, channel: str, account: str, user: str) -> Scope | None:
    """The user's scope, if this account may act as them now."""
    # As in the app, nobody is the local user once there are users: it cannot be disabled.
    if user == LOCAL_USER and any_users(db):
        return None
    try:
        scope = resolve_scope(db, user)
    except NotAllowed:
        return None
    return scope if channel != "email" or scope.email == account else None


def subject(channel: str, user: str) -> str:
    """A link's name in the audit log."""
    return f"{user} ({channel})"
