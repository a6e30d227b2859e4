"""Where a source came from: a file's full path, or for an upload a name of the same form."""

import os
from itertools import count
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import Connection, Row, select

from tools.storage.tables.sources import sources


def printable(name: str | Path) -> str:
    """A name whose bytes are not UTF-8, as old Windows archives leave them, cannot be stored as it is."""
    return os.fspath(name).encode(errors="backslashreplace").decode().replace("\0", "")


def upload_origin(name: str) -> str:
    return f"upload:/{name}"


def free_origin(db: Connection, collection: str, origin: str) -> str:
    """An upload stands beside another of the same name, as `lease (2).pdf`."""
    path = PurePath(origin)
    used = select(sources.c.id).where(sources.c.collection == collection).limit(1)
    names = (path.name if copy == 1 else f"{path.stem} ({copy}){path.suffix}" for copy in count(1))
    return next(
        one for one in map(upload_origin, names) if not db.scalar(used.where(sources.c.origin == one))
    )


def is_gone(origin: str) -> bool:
    """Whether its file is known to be deleted. One in a folder that cannot be opened is not."""
    try:
        Path(origin).lstat()
    except OSError as error:
        return Path(origin).is_absolute() and isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def moved_from(collection: str) -> str:
    """The mark, among a source's corrections, by which its file still finds it after a move."""
    return f"from:{collection}"


def answers_to(source: Row[Any], collection: str) -> bool:
    """Whether adding its file to `collection` concerns this source."""
    moved = moved_from(collection) in source.corrected and Path(source.origin).is_absolute()
    return bool(source.collection == collection or moved)
