"""What stays in the database, and is read for a few fragments at a time: their text and their neighbours."""

from collections.abc import Sequence
from typing import Any

from tools.context.arrays.corpus import Fragment, Key
from tools.storage.database import batches
from tools.storage.workspace import Workspace

KEYS_AT_ONCE = 200

# Plain SQL, the same on both engines: SQLite uses no index for `(a, b) IN (...)`, and building the statement
# with SQLAlchemy takes longer than running it.
_WANTED = "FROM (VALUES {{keys}}) AS wanted JOIN {} ON {} = wanted.column1 AND {} = wanted.column2"
_FRAGMENTS = f"SELECT version, position, {', '.join(Fragment._fields)} " + _WANTED.format(
    "fragments", "version", "position"
)
_ENDS = ("version", "fragment"), ("other_version", "other_fragment")
_NEIGHBOURS = " UNION ALL ".join(
    f"SELECT {', '.join(one + other)}, cosine, overlap " + _WANTED.format("neighbours", *one)
    for one, other in (_ENDS, _ENDS[::-1])
)


class StoredFragments:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def fragments(self, keys: Sequence[Key]) -> dict[Key, Fragment]:
        return {row[:2]: Fragment(*row[2:]) for row in self._rows(_FRAGMENTS, keys)}

    def neighbours(self, keys: Sequence[Key]) -> dict[tuple[Key, Key], tuple[float, float]]:
        return {(row[:2], row[2:4]): row[4:] for row in self._rows(_NEIGHBOURS, keys)}

    def _rows(self, query: str, keys: Sequence[Key]) -> list[Any]:
        rows: list[Any] = []
        with self._workspace.read() as db:
            for batch in batches(keys, KEYS_AT_ONCE):
                listed = ",".join(f"({version:d},{position:d})" for version, position in batch)
                rows += db.exec_driver_sql(query.format(keys=listed)).all()
        return rows
