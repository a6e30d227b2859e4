import datetime as dt
import json

import pytest

from tests.support.files import read_one, text_of
from tools.errors import LegajoError
from tools.readers.reading import ReadOptions, read

SENTENCE = "Reunión con Muñoz: 500 €"


def conversations(*entries, key="conversaciones", **options):
    return read("casos.json", json.dumps({key: entries}).encode(), ReadOptions(**options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.txt", "{}\r\n"),
        ("a.md", "# Nota\r\n\r\n{}\r\n"),
        ("a.html", '<meta charset="utf-8"><p>{}</p>'),
        ("a.csv", "id;nota\r\n1;{}\r\n"),
        ("a.json", '{{"title": "T", "messages": [{{"speaker": "Ana", "text": "{}"}}]}}'),
        ("a.srt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nAna: {}\r\n"),
        ("a.vtt", "WEBVTT\r\n\r\n00:01.000 --> 00:02.000\r\n<v Ana>{}\r\n"),
        ("a.eml", "From: a@example.com\r\nSubject: Hola\r\n\r\n{}\r\n"),
        ("chat.txt", "13/4/25, 20:28 - Ana: {}\r\n"),
    ],
)
def test_text_is_the_same_however_it_was_saved(name, template, encoding):
    assert SENTENCE in text_of(read_one(name, template.format(SENTENCE).encode(encoding)))


def test_a_transcript_keeps_its_speakers_continuations_and_separators():
    content = (
        "Ana: Hay dos opciones.\nLa primera es esta: pagar.\nLuis: De acuerdo.\n---\nDECISIONES:\n- Pagar"
    )
    (chat,) = conversations({"titulo": "Caso", "fecha": "2023-01-03T00:00:00", "contenido": content})

    assert [(message.speaker, message.text) for message in chat.messages] == [
        ("Ana", "Hay dos opciones.\nLa primera es esta: pagar."),
        ("Luis", "De acuerdo."),
        (None, "---"),
        (None, "DECISIONES:\n- Pagar"),
    ]
    assert (chat.title, chat.date.day) == ("Caso", dt.date(2023, 1, 3))


def test_keys_are_unique_and_survive_reordering_and_insertion():
    first, second, third = (
        {"title": "Call", "date": day, "content": f"Ana: {said}"}
        for day, said in [("2024-01-01", "a"), ("2024-01-01", "b"), ("2024-02-01", "c")]
    )
    before = {chat.messages[0].text: chat.key for chat in conversations(first, second)}
    after = {chat.messages[0].text: chat.key for chat in conversations(third, second, first)}

    assert len(set(after.values())) == 3
    assert before.items() <= after.items()


def test_a_late_message_stays_on_its_local_day():
    times = ["2024-03-10T23:30:00-03:00", "2024-03-11T02:30:00Z", 1710124200, "10/03/2024 23:30"]
    messages = [{"speaker": "Ana", "text": "ayer firmamos", "time": time} for time in times]
    (chat,) = conversations({"title": "T", "messages": messages}, time_zone="America/Argentina/Buenos_Aires")

    assert {f"{message.time:%F %R}" for message in chat.messages} == {"2024-03-10 23:30"}
    assert "Day and month" in chat.notices[0]


def test_a_date_that_is_not_understood_is_reported_and_left_out():
    (chat,) = conversations({"title": "T", "date": "some time ago", "content": "Ana: hola"})

    assert chat.date is None
    assert "some time ago" in chat.notices[0]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("conversation", "Cliente: No me pagan.\nAbogado: ¿Desde cuándo?\nCliente: Desde marzo."),
        ("conversation", "# Call\nDate: 3 May 2024\n\n**Ana:** is it signed?\n\n**Dr. Reed:** not yet"),
        ("conversation", "[10:01] Ana: ya está el borrador\n[10:02] Luis: lo miro\n[10:09] Ana: gracias"),
        ("document", "Cliente: Bodegas Sur\nExpediente: 12\nEstado: abierto\nResponsable: Ana de la Torre"),
        ("document", "Client: Acme\nCity: Leeds\n\nClient: Bolt\nCity: York\n\nClient: Cog\nCity: Hull"),
        (
            "document",
            "Hallazgo: Falta la firma.\nCausa: No hay control.\nHallazgo: Sin fecha.\nCausa: Un error.",
        ),
        ("document", "Landlord: The owner of the flat.\nTenant: The person who rents it."),
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_people_talking_are_told_from_fields(name, kind, text):
    assert read_one(name, text).kind == kind


def test_markdown_keeps_headings_lists_and_tables_with_their_caption():
    text = (
        "# Tarifas\n\n3. *Una* [cosa](http://x)\n\nEn euros\n\n| Perfil | Hora |\n|---|---|\n| Socio | 240 |"
    )
    material = read_one("a.md", text)

    assert material.title == "Tarifas"
    assert [(block.kind, block.header, block.text) for block in material.blocks] == [
        ("heading", "", "Tarifas"),
        ("paragraph", "", "3. Una cosa"),
        ("paragraph", "", "En euros"),
        ("table", "En euros\nPerfil | Hora", "Socio | 240"),
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \r\n", "has no text"),
        ("a.json", b'{"conversations": [\n{', "not valid JSON"),
        ("a.json", b'{"name": "a package"}', "holds no conversations"),
        ("a.json", b"[1, 2]", "holds no conversations"),
        ("a.exe", b"MZ", "not in a format"),
        ("a.pdf", b"<html>Sign in</html>", "is not a PDF"),
        ("a.docx", b"PK\x03\x04 cut short", "is damaged"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "password"),
        ("a.eml", b"just some words", "not an email"),
        ("a.png", b"not a picture", "is damaged"),
    ],
)
def test_a_bad_file_gets_one_line_that_names_it(name, data, cause):
    with pytest.raises(LegajoError, match=cause) as raised:
        read(name, data, ReadOptions())

    assert str(raised.value).startswith(name)
    assert "\n" not in str(raised.value)
