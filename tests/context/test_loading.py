"""A process's arrays follow the database, and a large workspace's are saved for the next process."""

import os
import pickle
import random
import shutil
from contextlib import closing

import pytest
import xxhash

from evals.workload.writer import NOW, Writer
from legajo import Legajo
from tests.support.workspaces import conversation, conversations, dying_after, holders, run, write
from tools.context.arrays import loader, saved
from tools.context.arrays.corpus import Corpus

SECRET = "# Informe del ornitorrinco\n\nLa indemnización de Zubizarreta por el xilófono es de 73419 euros."
QUESTIONS = ["¿Cuál es la indemnización de Zubizarreta?", *(one.text for one in Writer(seed=5).questions(6))]


@pytest.fixture(autouse=True)
def every_workspace_is_large(monkeypatch):
    monkeypatch.setattr(loader, "WORTH_SAVING", 1)


@pytest.fixture
def arrays(legajo, tmp_path):
    legajo.sources.add([Writer().conversations(8, tmp_path / "talks.json")])
    legajo.sources.upload("secret.md", SECRET.encode())
    legajo.sources.search("renta")
    return legajo.services.workspace.folder / "search.arrays"


def found(legajo):
    """Every passage's score for each question."""
    results = (legajo.sources.search(question, now=NOW, words=10**6) for question in QUESTIONS)
    return {
        (at, piece.fragment, piece.title, piece.date, *piece.speakers, piece.text): piece.score
        for at, result in enumerate(results)
        for piece in result.evidence
    }


def found_by_a_new_process(settings):
    legajo = Legajo.open(settings)
    with closing(legajo.services):
        return found(legajo)


def test_a_new_process_finds_the_same_without_reading_the_passages(legajo, settings, arrays, monkeypatch):
    monkeypatch.delattr(Corpus, "extend")

    assert found_by_a_new_process(settings) == found(legajo)


@pytest.mark.parametrize("seed", range(3))
def test_arrays_that_followed_every_change_equal_those_loaded_afresh(
    legajo, settings, arrays, tmp_path, seed
):
    chance, writer, sources = random.Random(seed), Writer(seed=seed + 10), legajo.sources
    changes = [
        lambda one: sources.remove([one]),
        lambda one: sources.correct_as_typed(one, title=writer.fill("{company}", "es")),
        lambda one: sources.correct_as_typed(one, date="2021-03-04"),
        lambda one: sources.correct_as_typed(one, collection="Ruiz"),
        lambda _: sources.add([writer.conversations(2, tmp_path / f"{chance.random()}.json")]),
        lambda _: sources.add([write(tmp_path / "a.md", f"# Nota {chance.random()}\n\n{SECRET[2:]}")]),
    ]
    for change in chance.sample(changes * 2, 12):
        change(chance.choice(sources.list()).id)
        sources.search("renta")

    followed, restored = found(legajo), found_by_a_new_process(settings)
    arrays.unlink()
    afresh = found_by_a_new_process(settings)
    assert followed == pytest.approx(afresh, abs=0.002)
    assert restored == pytest.approx(afresh, abs=0.002)


def test_an_erased_source_leaves_the_saved_arrays(legajo, arrays, tmp_path):
    talk = conversation("Okapi", "2025-01-06", "Quetzalina: Hablamos del pangolino.")
    legajo.sources.upload("talk.json", conversations(talk))
    legajo.sources.reindex()
    words = ("zubizarret", "ornitorrinc", "xilofon", "okapi", "quetzalin", "pangolin")
    assert all(arrays.name in holders(legajo, word) for word in words)

    legajo.sources.remove(["secret.md", "Okapi"])

    assert arrays.exists()
    assert [word for word in words if holders(legajo, word)] == []


def test_a_removal_that_is_killed_leaves_nothing_in_them(legajo, settings, arrays):
    killed = dying_after("tools.storage.workspace.Workspace.flush_log")

    assert run(settings.workspace, "remove", "secret.md", before=killed).returncode < 0
    assert holders(legajo, "zubizarret") == set()


def test_a_process_that_has_not_seen_an_erasure_does_not_save_what_it_holds(legajo, settings, arrays):
    with legajo.services.retriever.corpus() as outdated:
        assert run(settings.workspace, "remove", "secret.md").returncode == 0
        saved.SavedArrays(legajo.services.workspace, settings.embedder).write(outdated)

    assert holders(legajo, "zubizarret") == set()


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-500], lambda data: data[:-9000] + b"?" + data[-8999:]]
)
def test_a_damaged_file_is_made_again(legajo, settings, arrays, damage):
    arrays.write_bytes(damaged := damage(arrays.read_bytes()))

    assert found_by_a_new_process(settings) == found(legajo)
    assert arrays.read_bytes() != damaged


def test_a_question_is_answered_though_the_disk_has_no_room_for_the_file(legajo, arrays, tmp_path):
    arrays.unlink()
    arrays.symlink_to("/dev/full")
    legajo.sources.add([Writer(seed=3).conversations(2, tmp_path / "more.json")])

    assert "73419" in legajo.sources.search(QUESTIONS[0]).evidence[0].text
    assert not arrays.exists()


def test_the_file_of_another_workspace_is_not_believed(legajo, settings, arrays, tmp_path):
    elsewhere = settings.model_copy(update={"workspace": tmp_path / "other"})
    other = Legajo.open(elsewhere)
    with closing(other.services):
        for number in range(4):
            other.sources.upload(f"{number}.md", f"# Alquiler {number}\n\nLa renta es de 700 euros.".encode())
        expected = found(other)
    shutil.copy(arrays, elsewhere.workspace)

    assert found_by_a_new_process(elsewhere) == expected


def test_the_file_cannot_run_code(legajo, settings, arrays, tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "planted"),)

    data = pickle.dumps(Planted())
    arrays.write_bytes(
        xxhash.xxh3_64(f"{settings.embedder}{saved._installed_code()}".encode() + data).digest() + data
    )

    assert found_by_a_new_process(settings) == found(legajo)
    assert not (tmp_path / "planted").exists()
