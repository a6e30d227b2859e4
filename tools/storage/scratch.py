"""The folder in which a backup or a restore keeps its copy of a workspace. It must not outlive them.

A second process deletes it when the first ends, however that ends. If both die, as in a power cut, a note in
the workspace says where it is, and whoever next opens the workspace or erases from it deletes it.
"""

import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from tools.errors import EnglishError, LegajoError

SUFFIX = ".legajo-partial"
NOTE = "scratch.path"
LOCK = "scratch.lock"
# The watcher's program. Its input closes when the process that started it ends.
_WATCH = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def scratch(workspace: Path, within: Path) -> Iterator[Path]:
    """Yield a temporary folder inside `within`. A workspace has one at a time, so a second caller waits."""
    folder = within.resolve() / f"{secrets.token_hex(4)}{SUFFIX}"
    try:
        with FileLock(workspace / LOCK):
            _delete_noted(workspace)
            _note(workspace, folder)
            try:
                with _watcher(folder):
                    folder.mkdir(mode=0o700)
                    yield folder
            finally:
                _delete_noted(workspace)
    except OSError as error:
        raise unwritable(within, error.strerror) from error


def sweep(workspace: Path) -> None:
    """Delete what a killed backup or restore left."""
    if (workspace / NOTE).exists():
        with suppress(Timeout), FileLock(workspace / LOCK, blocking=False):
            _delete_noted(workspace)
    # Where a restore by release 0.2.0 left it.
    for hidden in workspace.glob(".legajo-*"):
        shutil.rmtree(hidden, ignore_errors=True)


def unwritable(place: Path, cause: object) -> LegajoError:
    return EnglishError(f"{place} cannot be written: {cause}. Check it, and its free space.")


def _watcher(folder: Path) -> "subprocess.Popen[bytes]":
    """Start the process that deletes `folder`. Its own session spares it a signal to the command's group."""
    command = [sys.executable, "-I", "-S", "-c", _WATCH, str(folder)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


def _note(workspace: Path, folder: Path) -> None:
    with (workspace / NOTE).open("wb") as note:
        note.write(os.fsencode(folder))
        note.flush()
        os.fsync(note.fileno())


def _delete_noted(workspace: Path) -> None:
    with suppress(FileNotFoundError):
        folder = Path(os.fsdecode((workspace / NOTE).read_bytes()))
        # A workspace may come from someone else, so its note can name nothing but a scratch folder.
        if folder.suffix == SUFFIX:
            shutil.rmtree(folder, ignore_errors=True)
        if folder.suffix != SUFFIX or not os.path.lexists(folder):
            (workspace / NOTE).unlink()
