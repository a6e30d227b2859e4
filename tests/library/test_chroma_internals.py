"""What `chroma_internals` assumes of Chroma. If a new release fails one, mend that module before using it."""

import subprocess
import sys

import chromadb
import numpy as np
import pytest
from chromadb.config import Settings
from chromadb.errors import ChromaError

from tools.storage import chroma_internals
from tools.storage.vector_index import HNSW, VectorIndex

DIMENSIONS = 32
# glibc then fills what it allocates with 0xAA, which stands for text that was there before.
DIRTY_MEMORY = "MALLOC_PERTURB_", "85"
GROW = """
import sys, pathlib, numpy as np
from tools.storage.vector_index import VectorIndex
index, random = VectorIndex(pathlib.Path(sys.argv[1]), None), np.random.default_rng(0)
for step, count in enumerate([1, 1, 3, 150, 1200]):
    with index.collection("one", 0) as collection:
        collection.put([f"{step}-{at}" for at in range(count)], random.random((count, 32), np.float32))
    index.close()
    for file in pathlib.Path(sys.argv[1]).glob("chroma/*/*/*"):
        assert b"\\xaa" * 16 not in file.read_bytes(), f"{file.name} holds stray memory after step {step}"
"""


def client_of(folder):
    return chromadb.PersistentClient(folder, Settings(anonymized_telemetry=False))


def fill(folder, name, count=5):
    """Returns the new index's folder, and its vectors."""
    before = set(folder.glob("*/"))
    vectors = np.random.default_rng(count).standard_normal((count, DIMENSIONS), np.float32)
    with client_of(folder) as client:
        collection = client.create_collection(name, configuration={"hnsw": HNSW}, embedding_function=None)
        collection.add([f"{name}-{at}" for at in range(count)], vectors)
    (index,) = set(folder.glob("*/")) - before
    return index, vectors


def nearest(folder, name, vectors):
    with client_of(folder) as client:
        return [ids[0] for ids in client.get_collection(name).query(vectors, n_results=1)["ids"]]


def test_a_folder_holds_only_the_files_that_erasure_knows(tmp_path):
    index, _ = fill(tmp_path, "one")

    assert {path.name for path in tmp_path.iterdir()} == {chroma_internals.CATALOGUE, index.name}
    assert {path.name for path in index.iterdir()} == {
        "header.bin",
        "data_level0.bin",
        "length.bin",
        "link_lists.bin",
        "index_metadata.pickle",
    }
    assert chroma_internals.saved_indexes(tmp_path) == {index}


@pytest.mark.parametrize("count", [2, 7])
def test_the_header_says_where_the_vectors_end(tmp_path, count):
    index, _ = fill(tmp_path, "one", count)

    links, vector, label = 4 + 2 * HNSW["max_neighbors"] * 4, DIMENSIONS * 4, 8
    assert chroma_internals.used_bytes(index) == {
        index / "data_level0.bin": count * (links + vector + label),
        index / "length.bin": count * 4,
    }


def test_zeroing_clears_the_unused_capacity_and_harms_no_vector(tmp_path):
    index, vectors = fill(tmp_path, "one")
    used = chroma_internals.used_bytes(index)
    for path, length in used.items():
        assert path.stat().st_size > length, "Chroma no longer writes unused capacity: zeroing can go."
        path.write_bytes(path.read_bytes()[:length].ljust(path.stat().st_size, b"x"))

    chroma_internals.zero_unused_capacity(tmp_path, skip=set())

    assert not any(any(path.read_bytes()[length:]) for path, length in used.items())
    assert nearest(tmp_path, "one", vectors) == [f"one-{at}" for at in range(5)]


def test_an_index_that_grows_writes_no_stray_memory(tmp_path, monkeypatch):
    monkeypatch.setenv(*DIRTY_MEMORY)
    done = subprocess.run([sys.executable, "-c", GROW, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_only_a_deleted_collection_loses_its_folder(tmp_path):
    (kept, vectors), (deleted, _) = fill(tmp_path, "kept"), fill(tmp_path, "deleted")
    with client_of(tmp_path) as client:
        client.delete_collection("deleted")
    assert deleted.exists(), "Chroma now removes the folder itself: remove_deleted_indexes can go."

    chroma_internals.remove_deleted_indexes(tmp_path)

    assert set(tmp_path.glob("*/")) == {kept}
    assert nearest(tmp_path, "kept", vectors) == [f"kept-{at}" for at in range(5)]


def test_an_erased_vector_is_in_no_file(tmp_path):
    vectors = np.random.default_rng(0).standard_normal((300, DIMENSIONS), np.float32)
    ids, index = [str(at) for at in range(300)], VectorIndex(tmp_path, None)

    def held():
        """By their signs, since the index scales what it is given."""
        files = [file.read_bytes() for file in (tmp_path / "chroma").rglob("*.*")]
        signs = b"".join(
            (np.frombuffer(data, np.uint8)[shift::4] > 127).tobytes() for data in files for shift in range(4)
        )
        return [key for key, one in zip(ids, vectors, strict=True) if np.signbit(one).tobytes() in signs]

    with index.collection("one", 0) as collection:
        collection.put(ids, vectors)
    assert held() == ids
    index.erase(ids[100:], 0)
    assert held() == ids[:100]


def test_the_checksum_sees_a_damaged_index(tmp_path):
    index, _ = fill(tmp_path, "one")
    sound = chroma_internals.checksum(tmp_path)

    (index / "header.bin").write_bytes(b"damaged")

    assert chroma_internals.checksum(tmp_path) != sound


def test_a_folder_that_failed_to_open_can_be_opened_once_forgotten(tmp_path):
    (catalogue := tmp_path / chroma_internals.CATALOGUE).write_bytes(b"damaged" * 1000)
    with pytest.raises(ChromaError):
        client_of(tmp_path)
    catalogue.unlink()

    chroma_internals.forget_clients()

    with client_of(tmp_path) as client:
        assert client.list_collections() == []
