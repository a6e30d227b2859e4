from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.files import pdf, text_of, zipped
from tools.errors import LegajoError
from tools.readers import isolation, reading
from tools.readers.containers import zip_limits
from tools.readers.isolation import ReaderProcess
from tools.readers.reading import ReadOptions, read

OPTIONS = ReadOptions()
# The real child, with a PDF library that hangs, crashes or takes its time when the file says so.
FAULTY = """
import os, sys, time
sys.path.insert(0, sys.argv[1])
from tools.readers import child, progress
from tools.readers.pdf import document
sound = document.read_pdf
def faulty(name, data, options):
    print("noise")
    if name == "crash.pdf":
        os.abort()
    if name == "hang.pdf":
        time.sleep(600)
    for _ in range(30 if name == "slow.pdf" else 0):
        time.sleep(0.1)
        progress.advance()
    return sound(name, data, options)
document.read_pdf = faulty
child.serve()
"""


@pytest.fixture
def reader(monkeypatch):
    monkeypatch.setattr(isolation, "_START", FAULTY)
    with closing(ReaderProcess()) as process:
        yield process


@pytest.mark.parametrize("name", ["crash.pdf", "hang.pdf"])
def test_a_file_that_hangs_or_crashes_its_parser_fails_alone(reader, name):
    data = pdf("Sound.")
    reader.patience = 1
    with pytest.raises(LegajoError, match=f"{name} crashed or stalled"):
        reader.read(name, data, OPTIONS)

    reader.patience = 60
    assert text_of(reader.read("next.pdf", data, OPTIONS)[0]) == "Sound."


def test_a_slow_file_is_waited_for_while_it_advances(reader):
    reader.read("first.pdf", pdf("First."), OPTIONS)
    reader.patience = 2.5

    assert text_of(reader.read("slow.pdf", pdf("Slow."), OPTIONS)[0]) == "Slow."


def test_threads_get_their_own_files_and_errors():
    with closing(ReaderProcess()) as reader, ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: reader.read("a.html", b"<p>%d" % n, OPTIONS), range(20))

        assert [text_of(materials[0]) for materials in found] == [str(n) for n in range(20)]
        with pytest.raises(LegajoError, match=r"b\.pdf is protected"):
            reader.read("b.pdf", pdf("x", password="x"), OPTIONS)


def test_namesakes_in_an_archive_stay_apart():
    members = {"north/lease.txt": "900", "south/lease.txt": "950", ".hidden.txt": "x", "a/~$lease.docx": "x"}
    found = read("a.zip", zipped(members), OPTIONS)

    assert {one.key: text_of(one) for one in found} == {"north/lease.txt": "900", "south/lease.txt": "950"}
    assert found[0].unread == []


def test_archives_inside_an_archive_share_its_limit(monkeypatch):
    monkeypatch.setattr(zip_limits, "MAX_EXPANDED_BYTES", 15_000)
    inner = zipped({"a.txt": "word " * 2000})
    (found,) = read("a.zip", zipped({"1.zip": inner, "2.zip": inner}), OPTIONS)

    assert found.unread[0].startswith("2.zip expands to more than")
    with pytest.raises(LegajoError, match=r"b\.docx expands to more than"):
        read("b.docx", zipped({"word/document.xml": "0" * 20_000}), OPTIONS)


def test_endless_nesting_and_oversized_files_are_refused(monkeypatch):
    data = zipped({"a.txt": "deep"})
    for _ in range(6):
        data = zipped({"inner.zip": data})
    with pytest.raises(LegajoError, match="inside more than 4 other files"):
        read("a.zip", data, OPTIONS)

    monkeypatch.setattr(reading, "MAX_FILE_BYTES", 10)
    with pytest.raises(LegajoError, match=r"a\.txt is larger than"):
        read("a.txt", b"x" * 11, OPTIONS)
