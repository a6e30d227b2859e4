"""Creating a workspace's tables, and migrating those of an earlier release."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import Connection, column, func, insert, inspect, select, table
from sqlalchemy.exc import OperationalError, ProgrammingError

from tools.errors import LegajoError
from tools.storage.preferences import Region
from tools.storage.tables.workspace import preferences
from tools.storage.transactions import Transactions

FORMAT = "0004"
"""The number of the latest migration."""
MIGRATIONS = Path(__file__).with_name("migrations")
# Not Alembic's usual name: a server that shares the database keeps its own version there.
VERSION_TABLE = "legajo_version"

_VERSION = select(table(VERSION_TABLE, column("version_num")))


def bring_up_to_date(workspace: Transactions) -> None:
    with workspace.read() as db, suppress(OperationalError, ProgrammingError):
        if db.scalar(_VERSION) == FORMAT:
            return
    with FileLock(workspace.folder / "format.lock"), _alone(workspace) as db:
        found = db.scalar(_VERSION) if inspect(db).has_table(VERSION_TABLE) else None
        if found:
            require_known(found, workspace.folder)
        if found and found < "0004":
            # These derived files were laid out in a way that no erasure now reaches.
            (workspace.folder / "search.arrays").unlink(missing_ok=True)
            shutil.rmtree(workspace.folder / "chroma", ignore_errors=True)
        if found != FORMAT:
            migrate(db)
        if not found:
            region = Region.of_this_machine().model_dump(exclude_unset=True)
            db.execute(insert(preferences), {"section": Region.section, "values": region})


def require_known(found: str, place: Path) -> None:
    if found > FORMAT:
        raise LegajoError(
            "{place} was made by a newer Legajo (format {found}; this one reads {format}). Upgrade Legajo to"
            " open it.",
            place=place,
            found=found,
            format=FORMAT,
        )


def migrate(db: Connection) -> None:
    from alembic.command import upgrade
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    upgrade(config, "head")


@contextmanager
def _alone(workspace: Transactions) -> Iterator[Connection]:
    """A transaction for migrating, which other machines wait for."""
    with workspace.read() as db:
        driver: Any = db.connection.driver_connection
        # The connection is set up for this alone, so it does not go back to the pool.
        db.detach()
        if db.dialect.name == "sqlite":
            driver.execute("PRAGMA journal_mode=WAL")
            # SQLite alters a table by replacing it, which would delete the rows that refer to it.
            driver.execute("PRAGMA foreign_keys=OFF")
        with db.execution_options(writes=True).begin():
            if db.dialect.name == "postgresql":
                db.execute(select(func.pg_advisory_xact_lock(func.hashtext(VERSION_TABLE))))
            yield db
