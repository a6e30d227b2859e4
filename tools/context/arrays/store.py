"""What a corpus leaves in the database until a question needs it: text, edges and messages' vectors."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from tools.context.arrays.vectors import Scores
from tools.library.search_models import Embedders
from tools.library.vectors import unpacked
from tools.storage.database import batches
from tools.storage.workspace import Workspace

Key = tuple[int, int]
"""A fragment or a passage in the database: its version's id, and its position there."""

KEYS_AT_ONCE = 500


class Fragment(NamedTuple):
    text: str
    heading: str | None
    page_label: str | None
    decay: str
    type: str


class FragmentStore(Protocol):
    """Where a corpus reads its fragments' text and their stored edges from."""

    def fragments(self, keys: Sequence[Key]) -> Mapping[Key, Fragment]:
        """The fragments with these keys. One that has just been erased is left out."""

    def neighbours(self, keys: Sequence[Key]) -> Mapping[tuple[Key, Key], tuple[float, float]]:
        """Each pair's cosine and overlap, with the fragment that was asked for first."""

    def updates(self, keys: Sequence[Key]) -> Sequence[tuple[Key, Key]]:
        """Each of these fragments with each later one that, as a model read it, changes or ends its facts."""

    def vectors(self, keys: Sequence[Key]) -> Mapping[Key, Scores]:
        """The vectors of the passages with these keys, where they have one."""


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
_UPDATES = (
    "SELECT DISTINCT earlier_version, earlier_fragment, later_version, later_fragment "
    + _WANTED.format("fact_links", "earlier_version", "earlier_fragment")
    + " WHERE kind IN ('moves', 'closes', 'cancels', 'replaces')"
)
_VECTORS = (
    "SELECT version, position, embedder, vector "
    + _WANTED.format("passages", "version", "position")
    + " JOIN vectors ON vectors.digest = passages.digest"
)


class StoredFragments:
    """Made anew each time that the corpus is taken, since links arrive without a new revision."""

    def __init__(self, workspace: Workspace, embedders: Embedders, embedder: str) -> None:
        self._workspace, self._embedders, self._embedder = workspace, embedders, embedder
        self._neighbours: dict[Key, list[Any]] = {}

    def fragments(self, keys: Sequence[Key]) -> dict[Key, Fragment]:
        return {row[:2]: Fragment(*row[2:]) for row in self._rows(_FRAGMENTS, keys)}

    def neighbours(self, keys: Sequence[Key]) -> dict[tuple[Key, Key], tuple[float, float]]:
        if new := [key for key in dict.fromkeys(keys) if key not in self._neighbours]:
            self._neighbours |= {key: [] for key in new}
            for row in self._rows(_NEIGHBOURS, new):
                self._neighbours[row[:2]].append(row)
        return {(key, row[2:4]): row[4:] for key in keys for row in self._neighbours[key]}

    def updates(self, keys: Sequence[Key]) -> list[tuple[Key, Key]]:
        return sorted((row[:2], row[2:]) for row in self._rows(_UPDATES, keys)) if self._has_links else []

    def vectors(self, keys: Sequence[Key]) -> dict[Key, Scores]:
        blobs = {row[:2]: row[3] for row in self._rows(_VECTORS, keys) if row[2] == self._embedder}
        return dict(zip(blobs, self.unpacked([*blobs.values()]), strict=True)) if blobs else {}

    def unpacked(self, blobs: Sequence[bytes]) -> Scores:
        return self._embedders.spread_out(self._embedder, unpacked(blobs))

    @cached_property
    def _has_links(self) -> bool:
        with self._workspace.read() as db:
            return db.exec_driver_sql("SELECT 1 FROM fact_links LIMIT 1").first() is not None

    def _rows(self, query: str, keys: Sequence[Key]) -> list[Any]:
        rows: list[Any] = []
        with self._workspace.read() as db:
            for batch in batches(keys, KEYS_AT_ONCE):
                listed = ",".join(f"({version:d},{position:d})" for version, position in batch)
                rows += db.exec_driver_sql(
                    query.format(keys=listed), execution_options={"binary": True}
                ).all()
        return rows
