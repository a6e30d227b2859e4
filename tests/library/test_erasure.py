"""Add, ask, remove, and search every file's bytes."""

import numpy as np
from sqlalchemy import select

from tests.support.files import email
from tests.support.workspaces import conversation, conversations, counts, holders, rows_in, write
from tools.library.vectors import fragment_vectors
from tools.storage.tables.sources import versions

SECRET = "# Informe del ornitorrinco\n\nLa indemnización de Zubizarreta por el xilófono es de 73419 euros."
OTHER = "# Alquiler\n\nLa renta del local es de 700 euros."
DERIVED = (
    "versions",
    "messages",
    "fragments",
    "passages",
    "vectors",
    "word_vectors",
    "neighbours",
    "originals",
)


def test_nothing_is_left_of_any_version_or_of_an_answer_that_used_it(legajo, sources, folder):
    sources.add([write(folder / "other.md", OTHER)])
    before = [rows_in(legajo, table) for table in DERIVED]
    (source,) = sources.add([write(folder / "quetzal.md", SECRET)]).sources
    question = "¿Cuál es la indemnización de Zubizarreta?"
    assert "73419" in legajo.chat.ask(question, thread="t", agent="rag").answer
    sources.add([write(folder / "quetzal.md", "# Informe del pangolino\n\nSe retiró la reclamación.")])
    sources.correct_as_typed(source, title="Informe del okapi", collection="Ruiz")
    assert holders(legajo, "zubizarreta")

    sources.remove([source])

    for word in ("zubizarret", "73419 ", "xilofon", "ornitorrinc", "pangolin", "okapi", "quetzal"):
        assert holders(legajo, word) == set(), word
    assert [rows_in(legajo, table) for table in DERIVED] == before
    assert [turn.withheld for turn in legajo.threads.turns("t")] == [True]
    assert legajo.chat.ask(question, thread="t", agent="rag").abstained


def test_its_vector_leaves_the_files_of_the_index(legajo, sources):
    sources.upload("other.md", OTHER.encode())
    (source,) = sources.upload("secret.md", SECRET.encode()).sources
    with legajo.services.workspace.read() as db:
        own = db.scalars(select(versions.c.id).where(versions.c.source == source)).all()
        _, (vector,) = fragment_vectors(db, own, legajo.services.settings.embedder)

    def copies():
        """In any alignment and at any scale, as the index normalises what it is given."""
        found = 0
        for file in (legajo.services.workspace.folder / "chroma").rglob("*.*"):
            data = file.read_bytes()
            for shift in range(4):
                signs = np.signbit(np.frombuffer(data[shift : shift + (len(data) - shift) // 4 * 4], "<f4"))
                found += signs.tobytes().count(np.signbit(vector[100:200]).tobytes())
        return found

    assert copies()
    sources.remove([source])
    assert not copies()
    sources.upload("third.md", OTHER.replace("700", "800").encode())
    assert rows_in(legajo, "neighbours")


def test_no_file_that_held_it_beside_others_is_kept(legajo, sources, folder):
    both = conversations(
        conversation("Despido", "2024-01-05", "Ana: Zubizarreta reclama."),
        conversation("Renta", "2024-01-06", "Luis: La renta sube."),
    )
    write(folder / "both.json", both)
    write(folder / "mail.eml", email("Adjunto.", {"secret.md": SECRET.encode()}))
    sources.add([folder])

    sources.remove(["Despido", "secret.md"])

    assert holders(legajo, "zubizarreta") == set()
    assert counts(sources.add([folder])) == (2, 0, 2)


def test_a_copy_in_another_collection_is_left_whole(legajo, sources):
    (first,), (second,) = (sources.upload("a.md", SECRET.encode(), name).sources for name in ("Ruiz", "Soto"))
    vectors = rows_in(legajo, "vectors"), rows_in(legajo, "word_vectors")

    sources.remove([first])

    assert sources.original(second) == ("a.md", SECRET.encode())
    assert (rows_in(legajo, "vectors"), rows_in(legajo, "word_vectors")) == vectors


def test_a_source_removed_while_it_is_indexed_does_not_come_back(legajo, sources):
    def remove_midway(stage, done, total):
        if done and sources.list():
            sources.remove(["secret.md"])

    sources.upload("secret.md", SECRET.encode(), progress=remove_midway)

    assert [rows_in(legajo, table) for table in DERIVED] == [0] * len(DERIVED)
