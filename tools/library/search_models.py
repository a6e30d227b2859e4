"""Which embedder a workspace uses, and loading it and the reranker."""

from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select

from tools.models.attempts import LoadAttempts
from tools.settings import Settings
from tools.storage.database import upsert
from tools.storage.tables.sources import versions
from tools.storage.tables.workspace import preferences
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.models.embedder import Embedder, Vectors
    from tools.models.reranker import Reranker

SECTION = "embedder"
# The most that rounding to half floats leaves of a direction that was removed from a vector.
ROUNDING = 0.01

_RECORDED = select(preferences.c["values"]).where(preferences.c.section == SECTION)
# The minimum and maximum are separate subqueries, so that each is one look at the index.
_INDEXED_WITH = select(
    *(select(end(versions.c.indexed_with)).scalar_subquery() for end in (func.min, func.max))
)


def record(db: Connection, name: str) -> None:
    """Store `name` as the workspace's embedder."""
    row = {"section": SECTION, "values": {"name": name}}
    db.execute(
        upsert(db, preferences).values(row).on_conflict_do_update(index_elements=["section"], set_=row)
    )


class Embedders:
    """The `chosen` embedder is this process's setting, and the `stored` one made the workspace's vectors."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._cache = workspace, workspace.settings.cache
        self.chosen = workspace.settings.embedder
        self.has_arrived = False
        """Whether this process has seen the workspace on the embedder that it was started with."""
        self.attempts = LoadAttempts(self._cache / "embedders", self.load)
        self._lost: set[str] = set()

    def stored(self, db: Connection | None = None) -> str:
        """The name of the embedder whose vectors every indexed version has."""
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
        """The stored embedder's name, or the chosen one's if the stored one cannot be loaded here."""
        stored = stored or self.stored()
        if stored == self.chosen or (stored not in self._lost and self.attempts.can_load(stored)):
            return stored
        self._lost.add(stored)
        return self.chosen

    def current(self) -> "Embedder":
        """The embedder of the workspace's vectors. It changes when a move to another is complete."""
        return self.load(self.in_use())

    def load(self, name: str) -> "Embedder":
        from tools.models.embedder import load_embedder

        return load_embedder(name, self._cache)

    def spread_out(self, name: str, vectors: "Vectors") -> "Vectors":
        """Remove the model's common direction from stored vectors that are older than its discovery."""
        import numpy as np

        from tools.models.embedder import spread_out
        from tools.models.onnx_model import exported_card

        # Only the card is read, as loading the model would delay building the search arrays.
        card = exported_card("embedder", name, self._cache)
        if card is None and self.attempts.can_load(name):
            card = exported_card("embedder", name, self._cache)
        common = np.array(card.common if card else [], np.float32)
        is_crowded = len(common) and abs(vectors @ common).max() > ROUNDING
        return spread_out(vectors, common) if is_crowded else vectors


class Rerankers:
    def __init__(self, settings: Settings, embedders: Embedders) -> None:
        self._name, self._cache, self._embedders = settings.reranker, settings.cache, embedders
        self._attempts = LoadAttempts(self._cache / "rerankers", lambda _: self.load())

    def load(self) -> "Reranker":
        from tools.models.reranker import load_reranker

        return load_reranker(self._name, self._cache)

    def ready(self) -> "Reranker | None":
        """The reranker, if it loads. During a move to another embedder, preparing it is left to the move."""
        from tools.models.onnx_model import exported_folder

        is_prepared = exported_folder("reranker", self._name, self._cache).exists()
        if not is_prepared and self._embedders.stored() != self._embedders.chosen:
            return None
        return self.load() if self.prepare() else None

    def prepare(self) -> bool:
        return self._attempts.can_load(self._name)
