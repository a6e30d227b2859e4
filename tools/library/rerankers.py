"""The reranker, when it can be had. Search does without it sooner than fail."""

from typing import TYPE_CHECKING

from tools.library.embedders import Embedders
from tools.models.attempts import Attempts
from tools.settings import Settings

if TYPE_CHECKING:
    from tools.models.reranker import Reranker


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
