"""Reading in a child process, so that a file that hangs or crashes its parser fails alone."""

import os
import pickle
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from pathlib import Path

from tools.errors import LegajoError
from tools.messages import Text
from tools.readers.material import Material
from tools.readers.options import MAX_FILE_BYTES, ReadOptions
from tools.readers.reading import read, suffix_of

PATIENCE = 180.0
"""Seconds that a reader may go without finishing a page, a member of an archive or a stretch of audio."""

# Small files of these kinds skip the child: they need no native code, and take less time than its start.
_PLAIN = frozenset({".txt", ".md", ".json"})
_SMALL_BYTES = 256 * 1024
_START = "import sys; sys.path.insert(0, sys.argv[1]); from tools.readers.child import serve; serve()"


class ReaderProcess:
    """Reads files in a child process, started when first needed and again after it dies. Thread-safe."""

    def __init__(self, patience: float = PATIENCE) -> None:
        self.patience = patience
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None

    def read(self, name: str, data: bytes, options: ReadOptions) -> list[Material]:
        if len(data) > MAX_FILE_BYTES or (suffix_of(name) in _PLAIN and len(data) <= _SMALL_BYTES):
            return read(name, data, options)
        with self._lock:
            try:
                reply = self._ask(name, data, options)
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                self._stop()
                raise LegajoError(
                    "{name} crashed or stalled its reader, and may be damaged. Save it again and add that.",
                    name=name,
                ) from error
            except BaseException:
                # After Ctrl-C the reply is still on its way, and the next file would receive it.
                self._stop()
                raise
        if isinstance(reply, Text):
            raise LegajoError(reply)
        return reply

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _ask(self, name: str, data: bytes, options: ReadOptions) -> list[Material] | Text:
        child = self._running()
        assert child.stdin and child.stdout
        pickle.dump((name, data, options), child.stdin)
        child.stdin.flush()
        reply: list[Material] | Text | None = None
        while reply is None:  # None is the child's sign of progress.
            watchdog = threading.Timer(self.patience, child.kill)
            watchdog.start()
            try:
                reply = pickle.load(child.stdout)
            finally:
                watchdog.cancel()
        return reply

    def _running(self) -> subprocess.Popen[bytes]:
        if self._child is None or self._child.poll() is not None:
            # -P keeps the working folder, which may hold a client's files, off the import path.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, os.fspath(Path(__file__).parents[2])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            self._end = weakref.finalize(self, _end, self._child)
        return self._child

    def _stop(self) -> None:
        if self._child is not None:
            self._end()
            self._child = None


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()
