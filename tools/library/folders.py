"""Finding the files under the paths that a user gives, and reading their bytes."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from tools.errors import LegajoError
from tools.library.origins import printable
from tools.readers.chats.slack import DIRECTORIES, slack_files
from tools.readers.options import MAX_FILE_BYTES, MB
from tools.readers.reading import SUFFIXES, suffix_of

# Hidden files, Office's lock files, and what systems leave behind.
_SKIPPED_STARTS = (".", "~$", "__MACOSX")
_SKIPPED_ENDS = ("~", ".tmp", ".lock", ".lck", "thumbs.db", "desktop.ini")


def files_under(folder: Path, unlisted: list[OSError]) -> Iterator[Path]:
    """A folder's files, with `lease.pdf` before its copy `lease (1).pdf`. An unpacked Slack export is one."""
    exported: set[Path] = set()
    for parent, children, names in os.walk(folder, onerror=unlisted.append):
        children[:] = sorted(child for child in children if not _skipped(child))
        if DIRECTORIES.issubset(names) and (parts := _slack_export(Path(parent))):
            exported.update(parts)
            yield Path(parent)
        files = (Path(parent, name) for name in sorted(names, key=os.path.splitext) if not _skipped(name))
        yield from (file for file in files if file not in exported)


def is_readable_format(path: Path) -> bool:
    return suffix_of(path.name) in SUFFIXES or path.is_dir()


def contents(path: Path) -> tuple[str, bytes]:
    """A file's name, which tells its format, and its bytes. A Slack export's folder is zipped again."""
    files = _slack_export(path) if path.is_dir() else [path]
    if not all(map(Path.is_file, files)):
        raise LegajoError("{path} does not exist, or is not a file. Check the path.", path=path)
    if sum(file.stat().st_size for file in files) > MAX_FILE_BYTES:
        megabytes = MAX_FILE_BYTES // MB
        raise LegajoError(
            "{name} is larger than {megabytes} MB. Split it and add the parts.",
            name=path.name,
            megabytes=megabytes,
        )
    if not path.is_dir():
        return path.name, path.read_bytes()
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for file in files:
            # The entry has no timestamp, so that an unchanged folder gives the same bytes.
            archive.writestr(ZipInfo(printable(file.relative_to(path).as_posix())), file.read_bytes())
    return f"{path.name}.zip", packed.getvalue()


def _slack_export(folder: Path) -> list[Path]:
    found = (file for pattern in ("*.json", "*/*.json") for file in folder.glob(pattern))
    return [
        folder / path for path in slack_files(sorted(file.relative_to(folder).as_posix() for file in found))
    ]


def _skipped(name: str) -> bool:
    return name.startswith(_SKIPPED_STARTS) or name.lower().endswith(_SKIPPED_ENDS)
