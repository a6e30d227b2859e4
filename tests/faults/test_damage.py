"""Lost and damaged files, a full disk, no network, and input past the limits."""

import random
import shutil
from contextlib import closing

import pytest

from legajo import Legajo
from legajo.process import Process
from tests.support.files import zipped
from tests.support.servers import free_port
from tests.support.workspaces import counts, refusal, rows_in, run, write
from tools.errors import LegajoError
from tools.readers.options import MAX_FILE_BYTES, MAX_MEMBERS, MB

LATE = "# Factura 9\n\nLa factura 9 está vencida."


def limited(resource, most):
    return f"import resource; resource.setrlimit(resource.RLIMIT_{resource}, ({most}, {most}))"


def overwrite(files, length=lambda size: size):
    for file in files:
        file.write_bytes(random.Random(1).randbytes(length(file.stat().st_size)))


DAMAGE = {
    "deleted": shutil.rmtree,
    "catalogue": lambda index: overwrite([index / "chroma.sqlite3"]),
    "cut short": lambda index: overwrite(index.glob("*/*"), lambda size: size // 2),
    "vectors": lambda index: overwrite(index.glob("*/data_level0.bin")),
    "scrambled": lambda index: overwrite(index.glob("*/*")),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_is_rebuilt_unasked(settings, workspace, invoices, damage):
    with closing(Process(settings)) as services:
        Legajo(services, "local").sources.add([invoices])
    damage(workspace / "chroma/0")

    with closing(Process(settings)) as services:
        legajo = Legajo(services, "local")
        before = rows_in(legajo, "neighbours")
        assert len(legajo.sources.search("factura").evidence) == 6
        legajo.sources.upload("9.md", LATE.encode())
        assert rows_in(legajo, "neighbours") == before + 6


def test_a_sound_index_is_not_rebuilt(settings, workspace, invoices):
    indexes = set()
    for file in invoices.iterdir():
        with closing(Process(settings)) as services:
            sources = Legajo(services, "local").sources
            sources.add([file])
            sources.remove(sources.upload("9.md", LATE.encode()).sources)
        indexes |= {path for path in (workspace / "chroma/0").iterdir() if path.is_dir()}

    assert len(indexes) == 1


@pytest.mark.parametrize("spared", [0, 4096])
def test_a_damaged_database_is_named_and_left_as_it_is(settings, workspace, spared):
    Process(settings).close()
    database = workspace / "legajo.sqlite"
    sound = database.read_bytes()
    damaged = write(database, sound[:spared] + b"\xff" * (len(sound) - spared)).read_bytes()

    with pytest.raises(LegajoError, match=r"legajo\.sqlite is damaged .* backup"):
        Legajo.open(settings).sources.list()

    assert database.read_bytes() == damaged


@pytest.mark.parametrize("room", [100_000, pytest.param(400_000, marks=pytest.mark.full)])
def test_a_full_disk_is_one_line_and_harms_nothing(legajo, workspace, invoices, tmp_path, room):
    legajo.sources.add([invoices])
    legajo.services.workspace.flush_log()
    lines = (f"La partida {number} de la factura vence pronto." for number in range(1500))
    large = write(tmp_path / "large.md", "\n\n".join(lines))

    assert "free space" in refusal(run(workspace, "add", large, before=limited("FSIZE", room)))

    assert counts(legajo.sources.add([invoices, large])) in ((1, 0, 6), (0, 0, 7))
    assert legajo.sources.pending() == 0


@pytest.mark.full
def test_a_first_start_with_no_network_says_so_and_keeps_the_sources(legajo, workspace, invoices, tmp_path):
    empty = str(tmp_path / "cache")

    done = run(
        workspace, "add", invoices, HF_HUB_OFFLINE="1", HF_HOME=empty, HF_HUB_CACHE=empty, LEGAJO_CACHE=empty
    )

    notice, failure = done.stderr.splitlines()
    assert (done.returncode, "happens once" in notice, "LEGAJO_EMBEDDER" in failure) == (1, True, True)
    assert len(legajo.sources.search("factura").evidence) == 6


def test_input_past_the_limits_is_refused_in_little_memory(legajo, workspace, tmp_path):
    folder = tmp_path / "files"
    with write(folder / "huge.pdf", "").open("wb") as sparse:
        sparse.truncate(MAX_FILE_BYTES + 1)
    write(folder / "many.zip", zipped({f"{number}.txt": "" for number in range(MAX_MEMBERS + 1)}))

    done = run(workspace, "add", folder, before=limited("DATA", 400 * MB), OPENBLAS_NUM_THREADS="1")

    huge, many = done.stderr.splitlines()
    assert (done.returncode, legajo.sources.list()) == (1, [])
    assert huge.startswith("huge.pdf is larger than 500 MB")
    assert many.startswith("many.zip") and "50,000" in many


def test_a_server_that_is_down_is_named_and_nothing_is_lost(legajo, settings, invoices):
    nobody = f"127.0.0.1:{free_port()}"
    with pytest.raises(LegajoError, match="Connection refused") as failure:
        Process(
            type(settings)(workspace=settings.workspace, database_url=f"postgresql://a:hunter2@{nobody}/b")
        )
    assert "hunter2" not in str(failure.value)

    without_index = Legajo.open(settings.model_copy(update={"chroma_url": f"http://{nobody}"}))
    with pytest.raises(LegajoError, match="LEGAJO_CHROMA_URL"):
        without_index.sources.add([invoices])
    assert len(legajo.sources.search("factura").evidence) == 6


def test_no_stray_memory_is_written_into_a_new_index(workspace, invoices):
    # With this, glibc fills what it allocates with 0xAA, which stands for text that was there before.
    assert run(workspace, "add", invoices, MALLOC_PERTURB_="85").returncode == 0

    files = list((workspace / "chroma/0").glob("*/*"))
    assert files
    assert [file.name for file in files if b"\xaa" * 16 in file.read_bytes()] == []
