"""Telegram, Slack and email as ways to ask: setting them up, and each user's link to them.

`running` holds a channel, `reception` stores what it receives, and `answering` replies to that.
"""

import builtins
import datetime as dt
import re
from typing import Any

from pydantic import BaseModel
from sqlalchemy import delete, select, update

from legajo.operations import Operations
from tools.channels import links
from tools.channels.health import ChannelState, states
from tools.channels.setup import TITLES, Kind, Setup, endpoint, secret_name
from tools.errors import LegajoError, NotFound
from tools.messages import Text
from tools.remedies import ADD_CHANNEL, LINK_ACCOUNT, USERS, Remedy
from tools.scope import LOCAL_USER
from tools.storage import accounts, audit
from tools.storage.access import resolve_scope
from tools.storage.database import upsert
from tools.storage.tables.channels import channel_codes, channel_links, channels

_TIME = re.compile(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?")


class Link(BaseModel):
    channel: Kind
    user: str
    account: str
    summary_at: str | None
    """When the morning summary is sent, as HH:MM."""
    in_force: bool
    """False while its user is disabled, or has another email address."""


class Channel(ChannelState):
    links: list[Link]
    """Everyone's for an administrator, and otherwise the user's own."""


class Code(BaseModel):
    code: str
    send_to: str
    minutes: int = links.CODE_MINUTES


class Channels(Operations):
    """A workspace has at most one channel of each kind, and a user at most one account on it."""

    def list(self) -> builtins.list[Channel]:
        admin, chosen = self.scope.admin, select(channel_links).order_by(channel_links.c.user)
        with self.services.workspace.read() as db:
            rows = db.execute(chosen if admin else chosen.filter_by(user=self.user)).all()
            linked = [Link(**row._mapping, in_force=bool(links.in_force(db, row))) for row in rows]
            return [
                Channel(
                    **dict(one) | ({} if admin else {"failure": None}),
                    links=[link for link in linked if link.channel == one.kind],
                )
                for one in states(db)
            ]

    def get(self, kind: Kind) -> Channel:
        for channel in self.list():
            if channel.kind == kind:
                return channel
        raise NotFound("{channel} is not set up as a channel.", remedy=ADD_CHANNEL, channel=TITLES[kind])

    def add(self, setup: Setup) -> Channel:
        """Try the credentials, and keep them. Adding the same bot or address again keeps its links."""
        self.scope.require_admin()
        if not setup.is_complete:
            raise LegajoError("Fill in every field.")
        kind, name = setup.kind, setup.open().check()
        # Without its holder, a running channel stops, and starts again with the new credentials.
        row = {"name": name, "options": setup.options, "failure": None, "holder": None, "leased_until": 0}
        with self.services.secrets.writing(secret_name(kind), endpoint(setup.options), setup.secret) as db:
            if (before := db.scalar(select(channels.c.name).filter_by(kind=kind))) not in (None, name):
                raise LegajoError(
                    "{channel} is already set up, as {name}. Remove that first, which unlinks everyone.",
                    channel=TITLES[kind],
                    name=before,
                )
            new = upsert(db, channels).values(kind=kind, **row)
            db.execute(new.on_conflict_do_update(index_elements=["kind"], set_=row))
            audit.record(db, self.user, "add channel", kind)
        return self.get(kind)

    def remove(self, kind: Kind) -> None:
        """Forget its credentials and links. The threads stay."""
        self.scope.require_admin()
        self.get(kind)
        with self.services.secrets.writing(secret_name(kind), "", None) as db:
            links.unlink(db, self.user, kind)
            db.execute(delete(channels).filter_by(kind=kind))
            audit.record(db, self.user, "remove channel", kind)

    def code(self, kind: Kind, user: str | None = None) -> Code:
        """A one-time code. The account that sends it becomes the user's."""
        user, channel = self._whose(user), self.get(kind)
        with self.services.workspace.write() as db:
            if user == LOCAL_USER and accounts.any_users(db):
                raise LegajoError(
                    "This workspace has users. Sign in as one of them.",
                    cli="This workspace has users. Say whose account it is with --user.",
                )
            email = resolve_scope(db, user).email
            if kind == "email" and not email:
                raise LegajoError(
                    "Mail is answered only to a user's registered address, and there is none.",
                    remedy=Remedy(
                        Text("register one"), place=USERS, command="legajo users set NAME --email ADDRESS"
                    ),
                )
            audit.record(db, self.user, "create link code", f"{kind} for {user}")
            return Code(code=links.new_code(db, kind, user), send_to=channel.name)

    def unlink(self, kind: Kind, user: str | None = None) -> None:
        user = self._whose(user)
        with self.services.workspace.write() as db:
            db.execute(delete(channel_codes).filter_by(channel=kind, user=user))
            was_linked = links.unlink(db, self.user, kind, channel_links.c.user == user)
        if not was_linked:
            raise _not_linked(kind)

    def set_summary(self, kind: Kind, at: str | None, user: str | None = None) -> str | None:
        """Send the agenda each day at this time on the workspace's clock, or with None never. Returns it."""
        user, now = self._whose(user), self.services.local_time()
        changes: dict[str, Any] = {"summary_at": None}
        if at is not None:
            if not (found := _TIME.fullmatch(at.strip())):
                raise LegajoError("Write the time as 08:00, on the 24-hour clock.")
            time = dt.time(int(found[1]), int(found[2] or 0))
            changes["summary_at"] = at = f"{time:%H:%M}"
            if time <= now.time():
                changes["summary_day"] = now.date()
        with self.services.workspace.write() as db:
            if not db.execute(update(channel_links).filter_by(channel=kind, user=user), changes).rowcount:
                raise _not_linked(kind)
        return at

    def _whose(self, user: str | None) -> str:
        """Only an administrator acts for someone else."""
        scope, name = self.scope, (user or self.user).strip().lower()
        if name != scope.user:
            scope.require_admin()
        return name


def _not_linked(kind: Kind) -> NotFound:
    return NotFound("No account is linked on {channel}.", remedy=LINK_ACCOUNT, channel=TITLES[kind])
