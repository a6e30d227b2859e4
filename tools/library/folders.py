"""Finding the files under the paths that a user gives."""

import os
from collections.abc import Iterator
from pathlib import Path

from tools.readers.reading import SUFFIXES, suffix_of

# Hidden files, Office's lock files, and what systems leave behind.
_SKIPPED_STARTS = (".", "~$", "__MACOSX")
_SKIPPED_ENDS = ("~", ".tmp", ".lock", ".lck", "thumbs.db", "desktop.ini")


def files_under(folder: Path, unlisted: list[OSError]) -> Iterator[Path]:
    """In order, with `lease.pdf` before its copy `lease (1).pdf`."""
    for parent, children, names in os.walk(folder, onerror=unlisted.append):
        children[:] = sorted(child for child in children if not _skipped(child))
        yield from (Path(parent, name) for name in sorted(names, key=os.path.splitext) if not _skipped(name))


def is_readable_format(path: Path) -> bool:
    return suffix_of(path.name) in SUFFIXES


def _skipped(name: str) -> bool:
    return name.startswith(_SKIPPED_STARTS) or name.lower().endswith(_SKIPPED_ENDS)
