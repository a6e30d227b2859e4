"""A source's origin: its file's full path or, for an upload, `upload:/` and its name."""

import datetime as dt
import os
import re
from itertools import count
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import Connection, Row, select

from tools.scope import Scope, private_collection
from tools.storage.tables.sources import sources, versions

_UPLOAD = "upload:/"
_PASTED = re.compile(rf"{_UPLOAD}conversation-\d{{4}}-\d\d-\d\d( \(\d+\))*\.(txt|json)")
_COPY_NUMBER = re.compile(r" \(\d+\)$")
_OVERRIDES = "over:"


def printable(name: str | Path) -> str:
    """A name that can be stored. Bytes that are not UTF-8, as old Windows archives leave, are escaped."""
    return os.fspath(name).encode(errors="backslashreplace").decode().replace("\0", "")


def upload_origin(name: str) -> str:
    return f"{_UPLOAD}{name}"


def pasted_origin(day: dt.date) -> str:
    return upload_origin(f"conversation-{day}.txt")


def is_pasted(source: Row[Any]) -> bool:
    return source.kind == "conversation" and bool(_PASTED.fullmatch(source.origin))


def is_upload(source: Row[Any]) -> bool:
    return bool(source.origin.startswith(_UPLOAD))


def is_own_upload(source: Row[Any]) -> bool:
    """Whether the source's own file was uploaded, and did not come inside another."""
    return bool(source.origin == upload_origin(source.file))


def names_of(origin: str) -> set[str]:
    """An origin's file name, with and without the copy number that `free_origin` may have added."""
    path = PurePath(origin)
    return {path.name, _COPY_NUMBER.sub("", path.stem) + path.suffix}


def uploads_called(db: Connection, scope: Scope, collection: str, name: str) -> list[tuple[str, str]]:
    """Where each file that was uploaded to `collection` under that name is now: its collection and origin."""
    # What someone attaches in private must never follow an earlier file to where others read it.
    within = {collection} if collection == private_collection(scope.user) else {collection, *scope.editable}
    query = select(sources.c.collection, sources.c.origin, sources.c.corrected).where(
        sources.c.collection.in_(within),
        sources.c.origin.startswith(upload_origin(PurePath(name).stem), autoescape=True),
    )
    found = {
        (row.collection, row.origin)
        for row in db.execute(query)
        if name in names_of(row.origin)
        and (row.collection == collection or moved_from(collection) in row.corrected)
    }
    return sorted(found)


def free_origin(db: Connection, collection: str, origin: str) -> str:
    """An origin for an upload that the collection does not have yet, such as `lease (2).pdf`."""
    path = PurePath(origin)
    used = select(sources.c.id).where(sources.c.collection == collection).limit(1)
    names = (path.name if copy == 1 else f"{path.stem} ({copy}){path.suffix}" for copy in count(1))
    return next(
        one for one in map(upload_origin, names) if not db.scalar(used.where(sources.c.origin == one))
    )


def is_gone(origin: str) -> bool:
    """Whether the file is known to be deleted. One in a folder that cannot be opened is not."""
    try:
        Path(origin).lstat()
    except OSError as error:
        return Path(origin).is_absolute() and isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def moved_from(collection: str) -> str:
    """The mark in a source's `corrected` column by which its file still finds it after a move."""
    return f"from:{collection}"


def answers_to(source: Row[*tuple[Any, ...]], collection: str) -> bool:
    """Whether the source is in `collection`, or came from a file on disk and was moved out of there."""
    moved = moved_from(collection) in source.corrected and Path(source.origin).is_absolute()
    return bool(source.collection == collection or moved)


def overriding(db: Connection, source: Row[Any]) -> list[str]:
    """A source's `corrected` marks, with one that stops its unchanged file from undoing a user's version."""
    if without_override(source) != source.corrected:
        return list(source.corrected)
    latest = select(versions.c.digest).where(versions.c.source == source.id).order_by(versions.c.id.desc())
    return [*source.corrected, f"{_OVERRIDES}{db.scalar(latest.limit(1))}"]


def is_overridden(source: Row[Any], content: str) -> bool:
    """Whether a user has replaced the file's `content`, a digest, with another version."""
    return f"{_OVERRIDES}{content}" in source.corrected


def without_override(source: Row[Any]) -> list[str]:
    return [mark for mark in source.corrected if not mark.startswith(_OVERRIDES)]
