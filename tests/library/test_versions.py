"""New versions of a source, and reading and restoring earlier ones."""

import datetime as dt
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import update

from legajo import Legajo
from tests.fixtures.new_format import FIXTURES
from tests.support.files import docx, email, pdf, zipped
from tests.support.workspaces import conversation, conversations, counts, current_text, holders, write
from tools.errors import LegajoError, NotAllowed, NotFound
from tools.settings import Settings
from tools.storage.tables.sources import versions

LEASE = b"# Lease\n\nDate: 5 October 2018\n\nThe rent is 900 euros."
SUPPLY = b"# Supply\n\nThe price is 5 euros a tonne."
DEARER = SUPPLY.replace(b"5 euros", b"6 euros")
CHAT = [f"2{day}/03/24, 09:00 - {who}: Point {day}\n" for day, who in enumerate(["Ana", "Luis"] * 3)]


def text(fragments):
    return "\n".join(piece.text for piece in fragments)


def changes(report):
    return [(one.what, one.title, one.collection, one.version) for one in report.changes]


def contract(words):
    return docx(lambda document: document.add_paragraph(words))


def test_a_new_version_of_the_second_namesake_leaves_the_first_alone(sources):
    (first,) = sources.upload("contract.docx", contract("The rent is 900 euros.")).sources
    (second,) = sources.upload("contract.docx", supply := contract("The price is 5 euros.")).sources
    dearer = contract("The price is 6 euros.")

    assert counts(sources.upload("contract.docx", supply, replace=True)) == (0, 0, 1)
    (refused,) = sources.upload("contract.docx", dearer, replace=True).failed
    assert "contract (2).docx in default, contract.docx in default" in refused.reason
    report = sources.upload_version(second, "contract.docx", dearer)

    assert changes(report) == [("replaced", "contract (2).docx", "default", 2)]
    assert [text(sources.read(one)) for one in (first, second)] == [
        "The rent is 900 euros.",
        "The price is 6 euros.",
    ]
    assert [one.file for one in sources.list()] == ["contract.docx", "contract (2).docx"]
    assert counts(sources.upload_version(second, "contract.docx", dearer)) == (0, 0, 1)


def test_a_new_version_finds_a_source_that_was_moved(sources):
    (source,) = sources.upload("supply.md", SUPPLY).sources
    sources.correct_as_typed(source, collection="Ruiz", title="Steel")

    assert changes(sources.upload("supply.md", DEARER, replace=True)) == [("replaced", "Steel", "Ruiz", 2)]
    assert changes(sources.upload_version(source, "final.md", LEASE)) == [("replaced", "Steel", "Ruiz", 3)]
    assert [(one.id, one.title, one.file) for one in sources.list()] == [(source, "Steel", "final.md")]


def test_a_private_upload_never_follows_an_earlier_one_to_a_shared_collection(sources):
    (shared,) = sources.upload("supply.md", SUPPLY, private=True).sources
    sources.correct_as_typed(shared, collection="Ruiz")

    assert counts(sources.upload("supply.md", DEARER, private=True, replace=True)) == (1, 0, 0)
    assert "5 euros" in text(sources.read(shared))


def test_an_earlier_version_is_read_and_restored_with_its_title_date_and_format(legajo, sources):
    (source,) = sources.upload("lease.md", LEASE).sources
    (cited,) = sources.read(source)
    sources.upload_version(source, "signed.pdf", signed := pdf("The rent is 950 euros."))

    assert [(one.number, one.file, one.current) for one in sources.versions(source)] == [
        (1, "lease.md", False),
        (2, "signed.pdf", True),
    ]
    assert "900" in text(sources.read_version(source, 1))
    assert (
        sources.original(source, version=1) == sources.original(source, cited.fragment) == ("lease.md", LEASE)
    )

    assert sources.restore_version(source, 1).number == 3

    back = sources.get(source)
    assert (back.title, back.date, back.file, back.pages) == ("Lease", dt.date(2018, 10, 5), "lease.md", 0)
    assert "900" in legajo.chat.ask("What is the rent?", agent="rag").answer
    assert "950" not in current_text(legajo)
    assert sources.original(source, version=2) == ("signed.pdf", signed)
    assert sources.pending() == 0
    assert counts(sources.upload_version(source, "signed.pdf", signed)) == (0, 1, 0)


def test_restoring_leaves_corrections_and_removing_leaves_no_version(legajo, sources):
    (source,) = sources.upload("quetzal.md", LEASE.replace(b"Lease", b"Pangolin")).sources
    sources.upload_version(source, "okapi.md", SUPPLY)
    sources.correct_as_typed(source, date="2020-01-02")
    sources.restore_version(source, 1)
    assert (sources.get(source).title, sources.get(source).date) == ("Pangolin", dt.date(2020, 1, 2))

    sources.remove([source])

    assert [holders(legajo, word) for word in ("quetzal", "okapi", "pangolin", "tonne")] == [set()] * 4


@pytest.mark.parametrize("packed", [False, True])
def test_a_folder_undoes_a_users_version_only_when_its_own_file_changes(legajo, sources, folder, packed):
    def add(content, beside=b"One."):
        if packed:
            write(folder / "all.zip", zipped({"supply.md": content, "other.md": beside}))
        else:
            write(folder / "supply.md", content)
        return sources.add([folder], prune=True)

    add(SUPPLY)
    source = sources.get("Supply").id
    sources.upload_version(source, "dearer.md", DEARER)
    add(SUPPLY)
    add(SUPPLY + b"\n", beside=b"Two.")
    assert "6 euros" in text(sources.read(source))

    assert changes(add(SUPPLY.replace(b"5", b"7"), b"Two.")) == [("replaced", "Supply", "default", 3)]
    sources.restore_version(source, 2)
    add(SUPPLY.replace(b"5", b"7") + b"\n", beside=b"Three.")
    assert "6 euros" in text(sources.read(source))
    assert len(sources.list()) == 1 + packed


def test_a_chat_gains_messages_from_a_new_version_and_can_go_back(legajo, sources):
    (chat,) = sources.upload("chat.txt", "".join(CHAT[:3]).encode()).sources
    for export in (CHAT[2:5], CHAT[4:]):
        report = sources.upload_version(chat, "export.txt", "".join(export).encode())
    assert [one.what for one in report.changes] == ["continued"]
    assert [one.messages for one in sources.versions(chat)] == [3, 5, 6]

    sources.restore_version(chat, 2)

    assert [line[-1] for line in current_text(legajo).splitlines()] == list("01234")
    assert text(sources.read_version(chat, 4)) == current_text(legajo)
    assert [piece.date.day for piece in sources.read(chat)] == [20, 21, 22, 23, 24]
    assert (sources.get(chat).messages, sources.get(chat).date) == (5, dt.date(2024, 3, 20))
    assert "Point 5" in text(sources.read_version(chat, 3))
    assert counts(sources.upload("again.txt", "".join(CHAT).encode())) == (0, 1, 0)


def test_a_moved_chat_is_continued_from_its_folder_and_not_by_an_upload_to_its_old_collection(
    sources, folder
):
    (chat,) = sources.add([write(folder / "march.txt", "".join(CHAT[:3]))]).sources
    sources.correct_as_typed(chat, collection="Ruiz")

    report = sources.add([write(folder / "april.txt", "".join(CHAT[:4]))])

    assert [(one.what, one.source, one.collection) for one in report.changes] == [("continued", chat, "Ruiz")]
    assert counts(sources.upload("may.txt", "".join(CHAT).encode())) == (1, 0, 0)


def test_an_attachment_takes_a_new_version_and_stays_attached(sources):
    sent = email("Here it is.", {"supply.md": SUPPLY}, date="Sun, 10 Mar 2024 10:00:00 +0100")
    mail, attached = sources.upload("mail.eml", sent).sources

    sources.upload_version(attached, "supply.md", DEARER)
    sources.upload("mail.eml", sent + b"\n", replace=True)

    assert [(one.id, one.attached_to) for one in sources.list()] == [(mail, None), (attached, mail)]
    assert "6 euros" in text(sources.read(attached))


def test_what_is_no_version_of_it_changes_nothing(sources):
    (lease,) = sources.upload("lease.md", LEASE).sources
    (chat,) = sources.upload("chat.txt", "".join(CHAT).encode()).sources
    strangers = "".join(CHAT).replace("Ana", "Eva").replace("Luis", "Tom").encode()
    before = sources.list()

    for attempt, cause in (
        (lambda: sources.upload_version(lease, "torn.pdf", b"%PDF-1.7"), "torn.pdf"),
        (lambda: sources.upload_version(lease, "two.zip", zipped({"a.md": "A.", "b.md": "B."})), "2 sources"),
        (lambda: sources.upload_version(lease, "chat.txt", strangers), "is a conversation"),
        (lambda: sources.upload_version(chat, "chat.txt", strangers), "another conversation"),
        (lambda: sources.edit_conversation(chat, "Ana: No."), "came from a file"),
        (lambda: sources.restore_version(lease, 1), "is the current one"),
        (lambda: sources.restore_version(lease, 0), "no version 0"),
        (lambda: sources.read_version(lease, 10**30), "Its latest is 1"),
    ):
        with pytest.raises(LegajoError, match=cause):
            attempt()

    assert sources.list() == before


def test_versions_are_read_by_readers_and_changed_by_editors(legajo, sources, folder):
    (source,) = sources.add([write(folder / "supply.md", SUPPLY)], "Soto").sources
    sources.upload_version(source, "supply.md", DEARER)
    sources.correct_as_typed(source, collection="Ruiz")
    legajo.accounts.add_user("luis")
    legajo.accounts.grant("Soto", "luis", "editor")
    luis = legajo.as_user("luis").sources
    changing = (lambda: luis.restore_version(source, 1), lambda: luis.upload_version(source, "a.md", LEASE))
    reading = (
        lambda: luis.versions(source),
        lambda: luis.read_version(source, 1),
        lambda: luis.original(source, version=1),
    )

    for attempt in (*reading, *changing, lambda: luis.written_text(source)):
        with pytest.raises(NotFound):
            attempt()
    # It was once in his collection, and he must not learn that it still exists.
    assert (
        counts(luis.upload("copy.md", DEARER, "Soto"))
        == counts(luis.upload("old.md", SUPPLY, "Soto"))
        == (1, 0, 0)
    )
    legajo.accounts.grant("Ruiz", "luis", "reader")
    assert all(attempt() for attempt in reading)
    for attempt in changing:
        with pytest.raises(NotAllowed):
            attempt()


def test_a_version_with_no_description_kept_is_described_by_its_file(legajo, sources):
    (source,) = sources.upload("contract.md", LEASE).sources
    sources.upload("contract.md", SUPPLY, replace=True)
    with legajo.services.workspace.write() as db:
        db.execute(update(versions), {"described": None})

    sources.restore_version(source, 1)

    assert (sources.get(source).title, sources.get(source).date) == ("Lease", dt.date(2018, 10, 5))


def test_the_versions_of_an_earlier_release_are_read_and_restored(tmp_path):
    with zipfile.ZipFile(FIXTURES / "format-0001.zip") as archive:
        archive.extractall(tmp_path)
    legajo = Legajo.open(Settings(workspace=tmp_path))

    with closing(legajo.services):
        lease, chat, _ = legajo.sources.list()
        legajo.sources.restore_version(lease.id, 1)

        assert b"30" in legajo.sources.original(lease.id)[1]
        assert (legajo.sources.get(lease.id).title, legajo.sources.get(lease.id).file) == (
            lease.title,
            lease.file,
        )
        assert "[2024-03-22, 11:30] Luis: Viene el lunes." in legajo.sources.original(chat.id)[1].decode()


def test_a_conversation_downloads_as_its_own_file_or_else_as_its_text(legajo, sources):
    plain = email("The roof leaks.", date="Sun, 10 Mar 2024 10:00:00 +0100")
    carrying = email("See this.", {"lease.md": LEASE}, subject="Deed", date="Mon, 11 Mar 2024 10:00:00 +0100")
    calls = conversations(*(conversation(who, "2024-01-05", f"{who}: Hello.") for who in ("Eva", "Tom")))
    sources.upload("mail.zip", zipped({"plain.eml": plain, "carrying.eml": carrying, "calls.json": calls}))

    def download(title):
        return sources.original(sources.get(title).id)

    assert download("Renta") == ("plain.eml", plain)
    assert download("Eva") == ("calls.txt", "Eva · 2024-01-05\n\nEva: Hello.\n".encode())
    assert (
        download("Deed")[1]
        .decode()
        .startswith("Deed · 2024-03-11\n\n[2024-03-11, 10:00] Ana Muñoz: See this.")
    )
    sources.remove(["Lease", "Tom"])
    assert holders(legajo, carrying[-60:]) == holders(legajo, '"Tom"') == set()


def test_a_merged_chat_downloads_whole(sources):
    for export in (CHAT[:4], CHAT[1:]):
        (chat,) = sources.upload("chat.txt", "".join(export).encode()).sources

    assert sources.original(chat)[1].decode().count("Point") == 6
    assert sources.original(chat, version=1) == ("chat.txt", "".join(CHAT[:4]).encode())
