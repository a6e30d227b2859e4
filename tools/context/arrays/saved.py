"""A large workspace's arrays in a file, which a new process reads in place of every row of the database."""

import pickle
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, BinaryIO

import xxhash
from filelock import FileLock

from tools.context.arrays.corpus import Corpus
from tools.storage.revision import current_revision
from tools.storage.workspace import Workspace

CHECKSUM_BYTES = 8
BYTES_AT_ONCE = 2**18
# A workspace may come from someone else, so its pickle may name only these types and `_OWN_CLASSES`.
_PLAIN_DATA = {
    ("builtins", "list"),
    ("builtins", "set"),
    ("collections", "defaultdict"),
    ("datetime", "date"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
    ("tools.library.catalogue", "Source"),
    ("tools.messages", "_unpickled"),
    ("tools.result", "Window"),
}
_OWN_CLASSES = {
    "corpus": ("Corpus", "Version"),
    "levels": ("Level",),
    "speakers": ("Exchanges", "Speakers"),
    "terms": ("Segment", "TermIndex"),
    "titles": ("Titles",),
    "vectors": ("Lexicon", "Vectors"),
}
_ALLOWED = _PLAIN_DATA | {(f"{__package__}.{file}", one) for file, own in _OWN_CLASSES.items() for one in own}


class _DataOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"{module}.{name} is not data")
        return super().find_class(module, name)


class SavedArrays:
    """A cache: a file that is damaged, or was written by other code or for another embedder, is ignored."""

    def __init__(self, workspace: Workspace, embedder: str) -> None:
        self._workspace, self._embedder = workspace, embedder
        self._file = workspace.folder / "search.arrays"
        self._lock = FileLock(workspace.folder / "search.lock")

    def exists(self) -> bool:
        return self._file.exists()

    def read(self) -> Corpus | None:
        if not self.exists():
            return None
        with self._lock, suppress(OSError, pickle.UnpicklingError), self._file.open("rb") as file:
            if file.read(CHECKSUM_BYTES) == self._checksum(file):
                file.seek(CHECKSUM_BYTES)
                corpus: Corpus = _DataOnly(file).load()
                return corpus
        return None

    def write(self, corpus: Corpus) -> None:
        """Save with SQLite only: with a server, an erasure on one machine could not reach others' files."""
        if self._workspace.engine.dialect.name != "sqlite":
            return
        with self._lock:
            with self._workspace.read() as db:
                # Something in the corpus may have been erased since it was loaded.
                if current_revision(db)[1] > corpus.revision:
                    return
            try:
                with self._file.open("w+b") as file:
                    file.seek(CHECKSUM_BYTES)
                    pickle.dump(corpus, file, protocol=5)
                    checksum = self._checksum(file)
                    file.seek(0)
                    file.write(checksum)
            except OSError:
                # A full disk only costs the next process its quick start, so the question goes on.
                self.discard()

    def discard(self) -> None:
        with self._lock:
            self._file.unlink(missing_ok=True)

    def _checksum(self, file: BinaryIO) -> bytes:
        file.seek(CHECKSUM_BYTES)
        checksum = xxhash.xxh3_64(f"{self._embedder}{_installed_code()}".encode())
        while block := file.read(BYTES_AT_ONCE):
            checksum.update(block)
        return checksum.digest()


@cache
def _installed_code() -> list[tuple[int, int]]:
    """A fingerprint of the code: the size and modification time of each module under `tools`."""
    modules = (module.stat() for module in sorted(Path(str(files("tools"))).rglob("*.py")))
    return [(module.st_size, module.st_mtime_ns) for module in modules]
