"""Remembering that a search model failed to load: failing is slow, so no process retries for a while."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tools.errors import LegajoError
from tools.text.digest import digest

RETRY_SECONDS = 3600


class LoadAttempts:
    def __init__(self, folder: Path, load: Callable[[str], object]) -> None:
        self._folder, self._load = folder, load

    def can_load(self, name: str) -> bool:
        with suppress(OSError):
            if time.time() - self._failure(name).stat().st_mtime < RETRY_SECONDS:
                return False
        return self.fault(name) is None

    def fault(self, name: str) -> LegajoError | None:
        """Try to load the model now, and return the error if that fails."""
        failure = self._failure(name)
        try:
            self._load(name)
        except LegajoError as error:
            with suppress(OSError):
                failure.touch()
            return error
        with suppress(OSError):
            failure.unlink()
        return None

    def _failure(self, name: str) -> Path:
        return self._folder / f"{digest(name)}.failed"
