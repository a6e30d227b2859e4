"""`kill -9` at the worst moments."""

import signal

import pytest

from tests.support.workspaces import counts, dying_after, holders, rows_in, run

full = pytest.mark.full
SECRET = b"# Informe\n\nLa deuda de Zubizarreta es de 900 euros."


def kill(workspace, function, *arguments, times=1):
    done = run(workspace, *arguments, before=dying_after(function, times))
    assert done.returncode == -signal.SIGKILL, done.stderr


def assert_whole(legajo, sources):
    assert len(legajo.sources.search("factura", words=5000).evidence) == sources
    assert (rows_in(legajo, "versions"), legajo.sources.pending()) == (sources, 0)
    assert rows_in(legajo, "neighbours") >= sources


@pytest.mark.parametrize(
    ("function", "times"),
    [
        ("tools.library.source_writer.write_version", 3),
        pytest.param("tools.library.embedding.word_vectors", 1, marks=full),
        pytest.param("tools.storage.vector_index:VectorCollection.put", 1, marks=full),
    ],
)
def test_a_killed_import_run_again_leaves_each_source_whole_and_once(
    legajo, workspace, invoices, function, times
):
    kill(workspace, function, "add", invoices, times=times)

    added, updated, unchanged = counts(legajo.sources.add([invoices]))

    assert (added + unchanged, updated) == (6, 0)
    assert_whole(legajo, 6)


def test_asking_finishes_a_killed_import_without_waiting_for_its_lease(legajo, workspace, invoices):
    kill(workspace, "tools.storage.vector_index:VectorCollection.put", "add", invoices)
    assert legajo.sources.pending() == 6

    assert legajo.chat.ask("¿Qué factura está vencida?", agent="rag").notices == []
    assert_whole(legajo, 6)


@pytest.mark.parametrize(
    "function",
    [
        "tools.library.erasure.drop_unused_words",
        pytest.param("tools.storage.vector_index:VectorCollection.erase", marks=full),
    ],
)
def test_a_removal_killed_before_it_commits_removes_nothing(legajo, workspace, invoices, function):
    legajo.sources.add([invoices])

    kill(workspace, function, "remove", "Factura 2")

    assert_whole(legajo, 6)
    legajo.sources.remove(["Factura 2"])
    assert_whole(legajo, 5)


@full
def test_a_removal_killed_after_it_commits_leaves_no_copy_in_a_thread(legajo, workspace):
    legajo.sources.upload("secret.md", SECRET)
    legajo.chat.ask("¿Cuál es la deuda de Zubizarreta?", thread="t", agent="rag")

    code = dying_after("tools.library.library.erase", times=0)
    code += "from graph.checkpoints import Checkpoints as c; real_forget = c.forget\n"
    code += "c.forget = lambda *given: os.kill(os.getpid(), 9) if calls else real_forget(*given)"
    assert run(workspace, "remove", "Informe", before=code).returncode == -signal.SIGKILL

    assert legajo.sources.list() == []
    assert holders(legajo, "zubizarreta") <= {"legajo.sqlite", "legajo.sqlite-wal"}
    legajo.sources.reindex()
    assert holders(legajo, "zubizarreta") == set()


@full
@pytest.mark.parametrize(
    "function",
    ["tools.library.indexing:Indexer.start_over", "tools.storage.vector_index:VectorCollection.put"],
)
def test_a_killed_reindex_is_finished_by_the_next_search(legajo, workspace, invoices, function):
    legajo.sources.add([invoices])

    kill(workspace, function, "reindex")

    assert_whole(legajo, 6)


def test_ctrl_c_ends_an_import_in_one_line(legajo, workspace, invoices):
    interrupt = dying_after("tools.library.source_writer.write_version", sent=signal.SIGINT)
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"

    done = run(workspace, "add", invoices, before=listening + interrupt)

    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")
    assert counts(legajo.sources.add([invoices])) == (6, 0, 0)
