import json

import pytest

from tests.support.files import email, pdf, zipped

EXPORT = "13/4/25, 20:28 - Ana: hola\n13/4/25, 20:28 - Ana: hola\n14/4/25, 9:00 - Luis: ayer firmamos\n"


def test_a_newer_export_of_a_chat_adds_only_its_new_messages(legajo, tmp_path):
    (older := tmp_path / "WhatsApp Chat with Ana.txt").write_text(EXPORT)
    (newer := tmp_path / "WhatsApp Chat with Ana (1).txt").write_text(f"{EXPORT}2/5/25, 8:00 - Ana: pagado")
    for export in (older, newer):
        legajo.sources.add([export])

    (chat,) = legajo.sources.list()
    assert (chat.messages, chat.first, chat.last) == (4, "2025-04-13T20:28:00", "2025-05-02T08:00:00")


def test_an_attachment_is_a_source_of_its_own_and_a_broken_one_is_named(legajo):
    lease = pdf(["# Lease of Pier 4", "The rent is 950 euros a month."])
    data = email("Attached.", {"lease.pdf": lease, "annex.pdf": b"x"}, date="10 Mar 2024 23:30 -0300")
    report = legajo.sources.upload("mail.eml", data)

    mail, attachment = legajo.sources.list()
    assert (attachment.attached_to, str(attachment.date)) == (mail.id, "2024-03-10")
    assert legajo.sources.original(attachment.id) == ("lease.pdf", lease)
    assert any("annex.pdf is damaged" in notice for notice in report.notices)


SLACK = {
    "users.json": json.dumps([{"id": "U1", "profile": {"real_name": "Ana"}}]),
    "channels.json": json.dumps([{"id": "C1", "name": "legal"}]),
    "integration_logs.json": "[]",
    "legal/2024-03-11.json": json.dumps([{"ts": "1710154200.1", "user": "U1", "text": "Firmamos hoy"}]),
    "legal/2024-03-12.json": json.dumps([{"ts": "1710240600.1", "user": "U1", "text": "Ya está pagado"}]),
    "legal/acta.txt": "La renta es de 950 euros.",
}


def unpack(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


@pytest.mark.parametrize("packed", [True, False])
def test_a_slack_export_is_the_same_zipped_or_not_and_the_files_in_it_are_kept(legajo, tmp_path, packed):
    unpack(folder := tmp_path / "clients/Acme", {} if packed else SLACK)
    if packed:
        folder.mkdir(parents=True)
        (folder / "export.zip").write_bytes(zipped(SLACK))
    report = legajo.sources.add([folder.parent], per_folder=True)

    found = sorted((one.collection, one.title, one.messages) for one in legajo.sources.list())
    assert (found, report.failed) == ([("Acme", "Slack: #legal", 2), ("Acme", "acta.txt", 0)], [])


def test_adding_a_slack_folder_again_brings_only_its_new_days(legajo, tmp_path):
    unpack(folder := tmp_path / "export", SLACK)
    legajo.sources.add([folder])
    assert legajo.sources.add([folder]).unchanged == 2

    unpack(
        folder, {"legal/2024-03-13.json": json.dumps([{"ts": "1710327000.1", "user": "U1", "text": "Bien"}])}
    )
    legajo.sources.add([folder])
    assert sorted(one.messages for one in legajo.sources.list()) == [0, 3]
