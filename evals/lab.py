"""Where one run does its work: scratch folders and workspaces, all gone when it ends."""

import tempfile
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar, cast

from legajo import Legajo
from legajo.demo.firm import NO_SERVERS
from tools.settings import Settings
from tools.storage.preferences import Region

T = TypeVar("T")


class Lab(ExitStack):
    """Use `enter_context` and `callback` for servers and anything else that must end with the run."""

    def __init__(self, settings: Settings, data: Path = Path(), size: int = 0) -> None:
        super().__init__()
        self.settings = settings
        """The user's own settings, for their models and keys. Store things only in a `workspace()`."""
        self.data = data
        self.size = size
        self._root = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="legajo-")))
        self._made: dict[Hashable, Any] = {}

    def folder(self) -> Path:
        """A new, empty folder."""
        return Path(tempfile.mkdtemp(dir=self._root))

    def workspace(self, **changes: Any) -> Legajo:
        """A new, empty workspace, with `changes` to the settings, and the same region on every machine."""
        apart = {"workspace": self.folder(), "keyless_search_url": "none", **NO_SERVERS}
        legajo = Legajo.open(Settings.model_validate(dict(self.settings) | apart | changes))
        self.callback(legajo.services.close)
        legajo.services.workspace.preferences.set(Region(time_zone="UTC", day_first=True))
        return legajo

    def shared(self, build: Callable[..., T], *arguments: Hashable) -> T:
        """`build(self, *arguments)`, made once in a run, for what several systems use."""
        key = (build, arguments)
        if key not in self._made:
            self._made[key] = build(self, *arguments)
        return cast(T, self._made[key])
