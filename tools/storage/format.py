"""Creating a workspace's tables, and migrating those of an earlier release."""

from typing import TYPE_CHECKING

from filelock import FileLock
from sqlalchemy import select

from tools.storage.preferences import Region
from tools.storage.tables import whole_schema
from tools.storage.tables.workspace import preferences

if TYPE_CHECKING:
    from tools.storage.workspace import Workspace


def bring_up_to_date(workspace: "Workspace") -> None:
    with FileLock(workspace.folder / "format.lock"):
        if workspace.engine.dialect.name == "sqlite":
            workspace.engine.raw_connection().cursor().execute("PRAGMA journal_mode=WAL")
        with workspace.write() as db:
            whole_schema().create_all(db)
            new = not db.scalar(select(preferences.c.section))
        if new:
            workspace.preferences.set(Region.of_this_machine())
