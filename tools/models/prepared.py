"""Arrays that follow from Legajo's own files and the embedder, made once and kept in the cache folder."""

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
    """`recipe` holds all that the arrays depend on. A file that is missing or damaged is made again."""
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
