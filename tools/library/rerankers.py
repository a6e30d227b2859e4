"""The reranker, when it can be had. Search does without it sooner than fail."""

from typing import TYPE_CHECKING

from tools.library.embedders import Embedders
from tools.models.attempts import Attempts

if TYPE_CHECKING:
    from tools.models.reranker import Reranker
    from tools.services import Services


class Rerankers:
    def __init__(self, services: "Services") -> None:
        self._services, self._name = services, services.settings.reranker
        self._attempts = Attempts(services.settings.cache / "rerankers", lambda _: services.reranker)

    def ready(self) -> "Reranker | None":
        """A workspace that is moving to another embedder does not wait for it: the move prepares both."""
        from tools.models.exported import exported_folder

        services, embedders = self._services, self._services.shared(Embedders)
        is_prepared = exported_folder("reranker", self._name, services.settings.cache).exists()
        if not is_prepared and embedders.stored() != embedders.chosen:
            return None
        return services.reranker if self.prepare() else None

    def prepare(self) -> bool:
        return self._attempts.can_load(self._name)
