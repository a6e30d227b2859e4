from tests.support.files import email, pdf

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
