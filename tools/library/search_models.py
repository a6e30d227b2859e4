"""The embedder that the workspace's vectors were made with, and the reranker when it can be had."""

from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from tools.models.attempts import Attempts
from tools.settings import Settings
from tools.storage.database import upsert
from tools.storage.tables.sources import versions
from tools.storage.tables.workspace import preferences
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.models.embedder import Embedder, Vectors
    from tools.models.reranker import Reranker

SECTION = "embedder"
# What storing a vector in half floats can leave of a direction that it does not have.
ROUNDING = 0.01

_RECORDED = select(preferences.c["values"]).where(preferences.c.section == SECTION)
# Apart, so that each is one look at the index.
_INDEXED_WITH = select(
    *(select(end(versions.c.indexed_with)).scalar_subquery() for end in (func.min, func.max))
)


def record(db: Connection, name: str) -> None:
    row = {"section": SECTION, "values": {"name": name}}
    db.execute(
        upsert(db, preferences).values(row).on_conflict_do_update(index_elements=["section"], set_=row)
    )


class Embedders:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._cache = workspace, workspace.settings.cache
        self.chosen = workspace.settings.embedder
        self.has_arrived = False
        """Whether this process has seen the workspace on the embedder that it was started with."""
        self.attempts = Attempts(self._cache / "embedders", self.load)
        self._lost: set[str] = set()

    def stored(self, db: Connection | None = None) -> str:
        """Every version that is not pending has this one's vectors."""
        if db is None:
            with self._workspace.read() as db:
                return self.stored(db)
        if recorded := db.scalar(_RECORDED):
            name = str(recorded["name"])
        else:
            others = {*db.execute(_INDEXED_WITH).one()} - {None, self.chosen}
            name = min(others, default=self.chosen)
        self.has_arrived |= name == self.chosen
        return name

    def in_use(self, stored: str | None = None) -> str:
        """The stored one, or the chosen one if the stored one cannot be loaded here."""
        stored = stored or self.stored()
        if stored == self.chosen or (stored not in self._lost and self.attempts.can_load(stored)):
            return stored
        self._lost.add(stored)
        return self.chosen

    def current(self) -> "Embedder":
        """That of the workspace's vectors, so it changes when a move to another is complete."""
        return self.load(self.in_use())

    def load(self, name: str) -> "Embedder":
        from tools.models.embedder import load_embedder

        return load_embedder(name, self._cache)

    def spread_out(self, name: str, vectors: "Vectors") -> "Vectors":
        """Stored vectors may be older than the export that found their common direction."""
        import numpy as np

        from tools.models.embedder import spread_out
        from tools.models.exported import exported_card

        # The card alone is read, as loading the model would hold up the arrays.
        card = exported_card("embedder", name, self._cache)
        if card is None and self.attempts.can_load(name):
            card = exported_card("embedder", name, self._cache)
        common = np.array(card.common if card else [], np.float32)
        is_crowded = len(common) and abs(vectors @ common).max() > ROUNDING
        return spread_out(vectors, common) if is_crowded else vectors


class Rerankers:
    def __init__(self, settings: Settings, embedders: Embedders) -> None:
        self._name, self._cache, self._embedders = settings.reranker, settings.cache, embedders
        self._attempts = Attempts(self._cache / "rerankers", lambda _: self.load())

    def load(self) -> "Reranker":
        from tools.models.reranker import load_reranker

        return load_reranker(self._name, self._cache)

    def ready(self) -> "Reranker | None":
        """A workspace that is moving to another embedder does not wait for it: the move prepares both."""
        from tools.models.exported import exported_folder

        is_prepared = exported_folder("reranker", self._name, self._cache).exists()
        if not is_prepared and self._embedders.stored() != self._embedders.chosen:
            return None
        return self.load() if self.prepare() else None

    def prepare(self) -> bool:
        return self._attempts.can_load(self._name)
