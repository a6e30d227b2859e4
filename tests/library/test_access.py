"""Two users of one workspace."""

import pytest

from tools.errors import NotAllowed, NotFound

FEE = b"# Honorarios\n\nLos honorarios de Zubizarreta son 900 euros."
LEASE = b"# Alquiler\n\nLa renta del local es de 700 euros."


@pytest.fixture
def users(legajo):
    for name, collection in (("ana", "Ruiz"), ("luis", "Soto")):
        legajo.accounts.add_user(name)
        legajo.accounts.add_collection(collection)
        legajo.accounts.grant(collection, name, "editor")
    return legajo.as_user("ana"), legajo.as_user("luis")


def test_nothing_of_a_collection_reaches_someone_without_access(users):
    ana, luis = users
    (fee,) = ana.sources.upload("fee.md", FEE, "Ruiz").sources
    (cited,) = ana.sources.search("honorarios").evidence
    luis.sources.upload("lease.md", LEASE, "Soto")

    assert [one.title for one in luis.sources.list()] == ["Alquiler"]
    assert {piece.title for piece in luis.sources.search("honorarios Zubizarreta").evidence} == {"Alquiler"}
    for attempt in (
        lambda: luis.sources.read(fee),
        lambda: luis.sources.original(fee),
        lambda: luis.sources.original(luis.sources.list()[0].id, cited.fragment),
        lambda: luis.sources.around(cited.fragment),
        lambda: luis.sources.remove([fee]),
        lambda: luis.sources.correct_as_typed(fee, title="Mine"),
    ):
        with pytest.raises(NotFound):
            attempt()
    # Being told of a copy would give away that the other holds it.
    copy = luis.sources.upload("fee.md", FEE, "Soto")
    assert (copy.added, copy.notices) == (1, [])


def test_a_reader_changes_nothing_and_lost_access_ends_at_once(legajo, users, tmp_path):
    ana, luis = users
    (fee,) = ana.sources.upload("fee.md", FEE, "Ruiz").sources
    legajo.accounts.grant("Ruiz", "luis", "reader")
    assert luis.sources.search("honorarios").evidence

    for attempt in (
        lambda: luis.sources.remove([fee]),
        lambda: luis.sources.upload("fee.md", LEASE, "Ruiz", replace=True),
        lambda: luis.sources.correct_as_typed(fee, collection="Soto"),
        lambda: ana.sources.correct_as_typed(fee, collection="Soto"),
        lambda: luis.sources.add([tmp_path], "Soto"),
        luis.sources.reindex,
    ):
        with pytest.raises(NotAllowed):
            attempt()

    legajo.accounts.grant("Ruiz", "luis", None)
    assert luis.sources.search("honorarios").evidence == []


def test_a_private_upload_is_hidden_even_from_administrators(legajo, users):
    ana, luis = users
    ana.sources.upload("fee.md", FEE, private=True)

    assert ana.sources.search("honorarios").evidence
    assert legajo.sources.list() == luis.sources.list() == legajo.sources.search("honorarios").evidence == []
