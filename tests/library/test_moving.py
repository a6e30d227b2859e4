"""A workspace moves to another embedder without making anyone wait, or answering worse."""

import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np
import pytest
from sqlalchemy import delete, select, update

from legajo import Legajo
from legajo.process import Process
from tests.support.workspaces import dying_after, holders, rows_in, run, variables_of
from tools.errors import LegajoError
from tools.library import embedder_move, embedding
from tools.models.onnx_model import exported_folder
from tools.settings import Settings
from tools.storage.tables.sources import vectors, versions, word_vectors
from tools.storage.tables.workspace import preferences
from tools.storage.vector_index import _collection_names, open_index

OLD, NEW, BROKEN = Settings().embedder, "another", "broken"
FILES = {
    "caso.md": b"# Caso\n\nThe employee was dismissed without notice.",
    "obra.md": b"# Obra\n\nRain comes through the roof of the zubizarreta warehouse.",
    "menu.md": b"# Menu\n\nOn Fridays the canteen serves fish.",
}
PARKING = b"# Coches\n\nVehicles are left in the basement garage."


def _linked_export(name, cache, **card):
    real, folder = (
        exported_folder("embedder", OLD, Settings().cache),
        exported_folder("embedder", name, cache),
    )
    folder.mkdir(parents=True)
    for file in real.iterdir():
        if file.name != "card.json":
            (folder / file.name).symlink_to(file)
    (folder / "card.json").write_text(json.dumps(json.loads((real / "card.json").read_text()) | card))
    return folder


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """The new embedder is the default one with a direction taken out, so that their vectors differ."""
    with closing(Process(Settings(workspace=tmp_path_factory.mktemp("none")))) as services:
        common = services.embedder.embed(["documents"])[0].tolist()
    cache = tmp_path_factory.mktemp("cache")
    for shared in ("rerankers", "prepared"):
        (Settings().cache / shared).mkdir(exist_ok=True)
        (cache / shared).symlink_to(Settings().cache / shared)
    _linked_export(OLD, cache)
    _linked_export(NEW, cache, common=common)
    (_linked_export(BROKEN, cache) / "model.onnx").unlink()
    return cache


@pytest.fixture
def started(settings, sources, cache):
    """Starts what stands for another process, on a workspace that has the old embedder's vectors."""
    for name, data in FILES.items():
        sources.upload(name, data)
    with ExitStack() as running:

        def start(embedder):
            services = Process(settings.model_copy(update={"embedder": embedder, "cache": cache}))
            return Legajo(running.enter_context(closing(services)), "local")

        yield start


@pytest.fixture
def slowly(monkeypatch):
    """A slice is then one commit, of one source."""
    monkeypatch.setattr(embedder_move, "PASSAGES_A_STEP", 1)
    monkeypatch.setattr(embedder_move, "SECONDS_A_STEP", 0)


@pytest.fixture
def command(settings, cache):
    chosen = {"LEGAJO_EMBEDDER": NEW, "LEGAJO_CACHE": str(cache), **variables_of(settings)}
    return lambda *arguments, **options: run(settings.workspace, *arguments, **chosen | options)


def stored(legajo):
    with legajo.services.workspace.read() as db:
        return {name for table in (vectors, word_vectors) for name in db.scalars(select(table.c.embedder))}


def best(legajo, question="despidieron al trabajador"):
    found = legajo.sources.search(question)
    return found.evidence[0].title, found.notices


def move_to(legajo, percent=101):
    while (left := legajo.sources.advance_move()) and left.percent < percent:
        pass


def move_check(legajo):
    return next(check for check in legajo.configuration.doctor() if check.name == "Embedder move")


def as_an_earlier_release_left_it(legajo):
    with legajo.services.workspace.write() as db:
        db.execute(delete(preferences).filter_by(section="embedder"))


def test_the_old_embedder_answers_until_the_new_one_can(started, legajo, slowly):
    as_an_earlier_release_left_it(legajo)
    changed, bystander = started(NEW), started(OLD)
    assert (best(changed), stored(legajo)) == (("Caso", []), {OLD})

    move_to(changed, 60)
    changed.sources.upload("coches.md", PARKING)

    assert stored(legajo) == {OLD, NEW}
    for one in (changed, bystander, started(NEW)):
        assert (one.services.embedder.name, best(one)) == (OLD, ("Caso", []))
        assert best(one, "dónde aparco el automóvil") == ("Coches", [])

    move_to(changed)

    assert (stored(legajo), rows_in(legajo, "neighbours") >= 4) == ({NEW}, True)
    scores = []
    for one in (changed, bystander, started(NEW)):
        assert (one.services.embedder.name, best(one)) == (NEW, ("Caso", []))
        scores.append([piece.score for piece in one.sources.search("dónde aparco el automóvil").evidence])
    assert scores[0] == scores[1] == scores[2]
    assert not bystander.services.embedder_move.is_due()


def test_nothing_is_left_of_the_old_vectors(started, legajo):
    folder = legajo.services.workspace.folder
    before = {file.parent for file in folder.glob("chroma/*/*/header.bin")}

    move_to(started(NEW))

    with open_index(folder, None)._opened(0) as client:
        assert [client.get_collection(name).count() for name in _collection_names(client)] == [len(FILES)]
    assert before
    assert not any(one.exists() for one in before)


def test_a_worker_makes_the_whole_move(started, legajo):
    (changed := started(NEW)).sources.warm_up()

    give_up = time.monotonic() + 60
    while stored(legajo) != {NEW} and time.monotonic() < give_up:
        assert best(changed) == ("Caso", [])

    assert stored(legajo) == {NEW}


def test_two_processes_share_a_move(started, legajo, slowly):
    both = [started(NEW), started(NEW)]

    def work(one):
        while one.services.embedder_move.is_due():
            one.sources.advance_move()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, both))

    assert (stored(legajo), [best(one) for one in both]) == ({NEW}, [("Caso", [])] * 2)


def test_erasing_in_mid_move_takes_the_vectors_of_both(started, legajo, slowly):
    changed = started(NEW)
    move_to(changed, 60)
    before = rows_in(legajo, "vectors")

    changed.sources.remove(["Obra"])

    # Its passage and its title, twice.
    assert (rows_in(legajo, "vectors"), holders(legajo, "zubizarreta")) == (before - 4, set())


@pytest.mark.parametrize("making", ["text_vectors", "word_vectors"])
def test_what_is_erased_while_it_is_being_embedded_does_not_come_back(started, legajo, monkeypatch, making):
    real = getattr(embedding, making)

    def interrupted(*arguments):
        for lot in real(*arguments):
            if len(legajo.sources.list()) == len(FILES):
                legajo.sources.remove(["Obra"])
            yield lot

    monkeypatch.setattr(embedding, making, interrupted)

    move_to(started(NEW))

    assert (stored(legajo), rows_in(legajo, "vectors"), holders(legajo, "zubizarreta")) == ({NEW}, 4, set())


def test_a_source_that_is_being_indexed_at_the_switch_gets_the_new_vectors(started, legajo, monkeypatch):
    adding, changed, real = started(OLD), started(NEW), embedding.word_vectors

    def interrupted(*arguments):
        monkeypatch.setattr(embedding, "word_vectors", real)
        move_to(changed)
        return real(*arguments)

    monkeypatch.setattr(embedding, "word_vectors", interrupted)

    adding.sources.upload("coches.md", PARKING)

    assert (stored(legajo), best(changed, "dónde aparco el automóvil")) == ({NEW}, ("Coches", []))


def test_an_embedder_that_cannot_be_loaded_costs_nothing(started, legajo):
    changed = started(BROKEN)

    assert (best(changed), changed.sources.advance_move()) == (("Caso", []), None)
    with pytest.raises(LegajoError, match="could not be loaded"):
        changed.sources.reindex()

    check = move_check(changed)
    assert (check.ok, f"stays on {OLD}" in check.detail, stored(legajo)) == (False, True, {OLD})


def test_without_the_old_embedder_it_searches_by_words_and_moves(started, legajo, slowly):
    as_an_earlier_release_left_it(legajo)
    with legajo.services.workspace.write() as db:
        for column in (vectors.c.embedder, word_vectors.c.embedder, versions.c.indexed_with):
            db.execute(update(column.table), {column.name: BROKEN})
    changed = started(NEW)
    changed.sources.upload("coches.md", PARKING)

    title, (notice,) = best(changed, "when was the employee dismissed")
    assert (title, notice.endswith("alone: 3."), move_check(changed).ok) == ("Caso", True, False)

    move_to(changed)

    assert (stored(legajo), best(changed)) == ({NEW}, ("Caso", []))


def test_reindex_ends_a_move_or_undoes_one_that_was_given_up(started, legajo, slowly):
    move_to(changed := started(NEW), 30)
    assert "33%" in move_check(changed).detail

    back = started(OLD)
    assert (best(back), back.sources.advance_move()) == (("Caso", []), None)
    back.sources.reindex()
    assert stored(legajo) == {OLD}

    changed.sources.reindex()
    assert (stored(legajo), best(back)) == ({NEW}, ("Caso", []))


def test_vectors_that_were_stored_crowded_are_spread_out_when_loaded(started, legajo, cache):
    as_an_earlier_release_left_it(legajo)
    with legajo.services.workspace.write() as db:
        for column in (vectors.c.embedder, word_vectors.c.embedder, versions.c.indexed_with):
            db.execute(update(column.table), {column.name: NEW})
    common = json.loads((exported_folder("embedder", NEW, cache) / "card.json").read_text())["common"]

    with started(NEW).services.retriever.corpus() as corpus:
        assert abs(corpus.vectors(np.arange(len(corpus))) @ np.array(common, np.float32)).max() < 0.005


def test_a_command_answers_first_and_then_moves_a_little(started, legajo, command):
    hurried = "from tools.library import embedder_move; embedder_move.SECONDS_A_STEP = 0"

    done = command("search", "--json", "despidieron al trabajador", before=hurried)

    assert (done.returncode, json.loads(done.stdout)["evidence"][0]["title"]) == (0, "Caso")
    assert ("legajo reindex" in done.stderr, stored(legajo)) == (True, {OLD, NEW})


@pytest.mark.full
@pytest.mark.parametrize(
    "function",
    [
        "tools.storage.vector_index:VectorCollection.put",
        "tools.storage.vector_index:VectorIndex.keep_only",
        "tools.library.indexing:Indexer.adopt_chosen",
    ],
)
def test_a_killed_move_loses_nothing(started, legajo, command, function):
    assert command("reindex", before=dying_after(function)).returncode == -signal.SIGKILL

    assert (best(started(NEW)), stored(legajo)) == (("Caso", []), {OLD, NEW})
    assert command("reindex").returncode == 0
    assert (best(started(NEW)), stored(legajo)) == (("Caso", []), {NEW})
