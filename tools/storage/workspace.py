"""A folder, its database and its clock. Any number of processes may have one open."""

import datetime as dt
from collections.abc import Callable
from zoneinfo import ZoneInfo

from tools.errors import LegajoError
from tools.scope import Scope
from tools.settings import Settings
from tools.storage.access import resolve_scope
from tools.storage.database import postgres_engine, sqlite_engine
from tools.storage.format import bring_up_to_date
from tools.storage.preferences import Preferences, Region
from tools.storage.transactions import DATABASE_FILE, Transactions

Clock = Callable[[], dt.datetime]


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Workspace(Transactions):
    def __init__(self, settings: Settings, clock: Clock = utc_now) -> None:
        self.settings, self.clock = settings, clock
        folder, url = settings.workspace.expanduser().resolve(), settings.database_url
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise LegajoError(
                "{folder} cannot be a workspace: {cause}. Check that folder and its permissions.",
                cli="{folder} cannot be a workspace: {cause}. Choose another with --workspace.",
                folder=folder,
                cause=error.strerror,
            ) from error
        engine = postgres_engine(url.get_secret_value()) if url else sqlite_engine(folder / DATABASE_FILE)
        super().__init__(folder, engine)
        self.preferences = Preferences(self)
        with self._explained():
            bring_up_to_date(self)
        self.tidy()

    @property
    def region(self) -> Region:
        return self.preferences.get(Region)

    def local_time(self, moment: dt.datetime | None = None) -> dt.datetime:
        """`moment` (by default, now) on the workspace's wall clock. One with no offset is taken as local."""
        moment = moment or self.clock()
        if moment.tzinfo is None:
            return moment
        return moment.astimezone(ZoneInfo(self.region.time_zone)).replace(tzinfo=None)

    def scope(self, user: str) -> Scope:
        with self.read() as db:
            return resolve_scope(db, user)
