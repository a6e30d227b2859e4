"""What a process builds once and hands to everything else. Each part loads when it is first used."""

import datetime as dt
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast
from zoneinfo import ZoneInfo

from tools.settings import Settings
from tools.storage.preferences import Region
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.context.retriever import Retriever
    from tools.library.library import Library
    from tools.models.embedder import Embedder
    from tools.models.reranker import Reranker

T = TypeVar("T")


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Services:
    def __init__(self, settings: Settings, clock: Callable[[], dt.datetime] = utc_now) -> None:
        self.settings = settings
        self.clock = clock
        self.workspace = Workspace(settings)
        self._parts: dict[object, Any] = {}
        self._building = threading.RLock()

    def shared(self, build: Callable[["Services"], T]) -> T:
        """The one `build(self)` of this process, made when it is first asked for."""
        if build not in self._parts:
            with self._building:
                if build not in self._parts:
                    self._parts[build] = build(self)
        return cast(T, self._parts[build])

    def close(self) -> None:
        """Stop and release the parts that have a `close`, the latest built first."""
        for part in reversed([self.workspace, *self._parts.values()]):
            if hasattr(part, "close"):
                part.close()
        self._parts.clear()

    @property
    def region(self) -> Region:
        return self.workspace.preferences.get(Region)

    def local_time(self, moment: dt.datetime | None = None) -> dt.datetime:
        """`moment` (by default, now) on the workspace's wall clock. One without an offset already is."""
        moment = moment or self.clock()
        if moment.tzinfo is None:
            return moment
        return moment.astimezone(ZoneInfo(self.region.time_zone)).replace(tzinfo=None)

    @property
    def embedder(self) -> "Embedder":
        """That of the workspace's vectors, so it changes when a move to another is complete."""
        from tools.library.embedders import Embedders

        embedders = self.shared(Embedders)
        return embedders.load(embedders.in_use())

    @property
    def reranker(self) -> "Reranker":
        from tools.models.reranker import load_reranker

        return load_reranker(self.settings.reranker, self.settings.cache)

    @property
    def library(self) -> "Library":
        from tools.library.library import Library

        return self.shared(Library)

    @property
    def retriever(self) -> "Retriever":
        from tools.context.retriever import Retriever

        return self.shared(Retriever)
