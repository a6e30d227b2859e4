"""A disk cache for arrays that depend only on Legajo's own files and the embedder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock

from tools.text.digest import digest

Arrays = dict[str, Any]


def prepared(cache_folder: Path, recipe: str, make: Callable[[], Arrays]) -> Arrays:
    """The cached arrays, made again if missing or damaged. `recipe` holds all that they depend on."""
    path = cache_folder / "prepared" / f"{digest(recipe)}.npz"
    if found := _read(path):
        return found
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not (found := _read(path)):
            np.savez(path, **(found := make()))
    return found


def _read(path: Path) -> Arrays:
    with suppress(OSError, ValueError, EOFError, BadZipFile), path.open("rb") as file, np.load(file) as kept:
        return dict(kept)
    return {}
