"""Finding the files under the paths that a user gives, and reading their bytes."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from tools.errors import LegajoError
from tools.library.origins import printable
from tools.messages import Text
from tools.readers.chats.slack import DIRECTORIES, slack_files
from tools.readers.options import MAX_FILE_BYTES, MB
from tools.readers.reading import SUFFIXES, suffix_of

# Hidden files, Office's lock files, and what systems leave behind.
_SKIPPED_STARTS = (".", "~$", "__MACOSX", "$RECYCLE.BIN", "System Volume Information", "lost+found")
_SKIPPED_ENDS = ("~", ".tmp", ".lock", ".lck", "thumbs.db", "desktop.ini")


def files_under(folder: Path, unlisted: list[OSError]) -> Iterator[Path]:
    """A folder's files, with `lease.pdf` before its copy `lease (1).pdf`. An unpacked Slack export is one."""
    return map(Path, paths_under(folder, unlisted))


def paths_under(folder: Path, unlisted: list[OSError], but: Path | None = None) -> Iterator[str]:
    """As `files_under`, less the folder `but`. Strings are much quicker to make than paths."""
    exported: set[str] = set()
    for parent, children, names in os.walk(folder, onerror=unlisted.append):
        children[:] = sorted(child for child in children if not _skipped(child))
        if but and parent == str(but.parent) and but.name in children:
            children.remove(but.name)
        if DIRECTORIES.issubset(names) and (parts := _slack_export(Path(parent))):
            exported.update(map(str, parts))
            yield parent
        start = parent.rstrip(os.sep) + os.sep
        files = (start + name for name in sorted(names, key=os.path.splitext) if not _skipped(name))
        yield from (file for file in files if file not in exported)


def subfolder_of(file: Path, folder: Path) -> str | None:
    """The name of the folder, directly inside `folder`, that the file is under."""
    folders = (file if file.is_dir() else file.parent).relative_to(folder).parts
    return printable(folders[0]) if folders else None


def parts_of(path: Path) -> list[Path]:
    """The file itself, or those of a Slack export's folder."""
    return _slack_export(path) if path.is_dir() else [path]


def unopened(name: str, error: OSError) -> Text:
    return Text("{name} could not be opened: {cause}.", name=printable(name), cause=error.strerror)


def is_readable_format(path: Path) -> bool:
    return suffix_of(path.name) in SUFFIXES or path.is_dir()


def contents(path: Path) -> tuple[str, bytes]:
    """A file's name, which tells its format, and its bytes. A Slack export's folder is zipped again."""
    files = parts_of(path)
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
