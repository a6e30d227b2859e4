"""What a process builds once and hands to everything else. Each part loads when it is first used."""

import datetime as dt
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from tools.settings import Settings
from tools.storage.preferences import Region
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.context.retriever import Retriever
    from tools.library.library import Library
    from tools.models.embedder import Embedder


def utc_now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Services:
    def __init__(self, settings: Settings, clock: Callable[[], dt.datetime] = utc_now) -> None:
        self.settings = settings
        self.clock = clock
        self.workspace = Workspace(settings)

    @property
    def region(self) -> Region:
        return self.workspace.preferences.get(Region)

    def local_time(self, moment: dt.datetime | None = None) -> dt.datetime:
        """`moment` (by default, now) on the workspace's wall clock. One without an offset already is."""
        moment = moment or self.clock()
        if moment.tzinfo is None:
            return moment
        return moment.astimezone(ZoneInfo(self.region.time_zone)).replace(tzinfo=None)

    @cached_property
    def embedder(self) -> "Embedder":
        from tools.models.embedder import load_embedder

        return load_embedder(self.settings.embedder, self.settings.cache)

    @cached_property
    def library(self) -> "Library":
        from tools.library.library import Library

        return Library(self)

    @cached_property
    def retriever(self) -> "Retriever":
        from tools.context.retriever import Retriever

        return Retriever(self)
