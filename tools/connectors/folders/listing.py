"""Looking at a folder: which files it has, and each one's size and time of change. No file is opened."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tools.errors import LegajoError
from tools.library.folders import parts_of, paths_under
from tools.library.origins import is_gone, printable
from tools.readers.reading import SUFFIXES

ONLINE = " online"
"""Ends the stamp of a file whose content a cloud drive has not put on this disk."""
# Windows' offline, recall-on-open and recall-on-data-access attributes, and macOS's dataless flag.
_WINDOWS_ONLINE, _MAC_ONLINE = 0x1000 | 0x40000 | 0x400000, 0x40000000
_STUBS = ((".", ".icloud"), ("", ".nextcloud"), ("", ".owncloud"), ("", ".cloud"))
"""What some drives put before and after a file's name, in the stub that they leave in its place."""


class Seen(NamedTuple):
    path: str
    stamp: str
    changed_at: float


class Listing(NamedTuple):
    files: dict[str, Seen]
    """By origin."""
    unlisted: list[OSError]


def look(folder: Path, workspace: Path) -> Listing:
    try:
        os.scandir(folder).close()
    except OSError as error:
        raise LegajoError(
            "{folder} cannot be opened. Check its drive and its permissions. Nothing was erased.",
            cli="{folder} cannot be opened: {cause}. Check its drive and permissions. Nothing was erased.",
            folder=printable(folder),
            cause=error.strerror,
        ) from error
    listing = Listing({}, [])
    for path in paths_under(folder, listing.unlisted, but=workspace):
        try:
            if seen := look_at(path):
                listing.files[printable(path)] = seen
        except OSError as error:
            listing.unlisted.append(error)
    return listing


def look_at(path: str) -> Seen | None:
    """None if it is gone, is a link or a device, or has a format that is not read."""
    try:
        found = os.lstat(path)
        if stat.S_ISDIR(found.st_mode):
            parts = [part.lstat() for part in parts_of(Path(path))] or [found]
            stamp = f"{sum(one.st_size for one in parts)}:{sum(one.st_mtime_ns for one in parts)}"
            return Seen(path, stamp, max(one.st_ctime for one in parts))
    except (FileNotFoundError, NotADirectoryError):
        return None
    if not stat.S_ISREG(found.st_mode) or path[path.rfind(".") :].lower() not in SUFFIXES:
        return None
    is_online = (
        getattr(found, "st_file_attributes", 0) & _WINDOWS_ONLINE
        or getattr(found, "st_flags", 0) & _MAC_ONLINE
    )
    stamp = f"{found.st_size}:{found.st_mtime_ns}{ONLINE if is_online else ''}"
    # A copy keeps its original's time of change, so the time at which it was written counts too.
    return Seen(path, stamp, max(found.st_mtime, found.st_ctime))


def surely_gone(origins: Iterable[str]) -> set[str]:
    """Those that are neither in a folder that cannot be opened, nor replaced by a cloud drive's stub."""

    def has_stub(path: Path) -> bool:
        return any(os.path.lexists(path.with_name(f"{start}{path.name}{end}")) for start, end in _STUBS)

    return {origin for origin in origins if is_gone(origin) and not has_stub(Path(origin))}


def require_inside(path: Path, folder: Path, workspace: Path) -> None:
    """Check, just before a file is read, that no link or junction leads out of the folder."""
    for part in map(Path.resolve, parts_of(path)):
        if not part.is_relative_to(folder.resolve()) or part.is_relative_to(workspace):
            raise LegajoError("{name} was not read: it is a link to somewhere else.", name=path.name)
