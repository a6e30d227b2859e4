"""The parsers that are our own, on input that nobody thought of."""

import csv
import datetime as dt
import io
import json

from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import read_one, text_of
from tools.errors import LegajoError
from tools.language.words import words
from tools.readers.chats.dialogue import read_dialogue
from tools.readers.pdf.document import from_pages
from tools.readers.pdf.layout import Layout
from tools.readers.pdf.lines import Line, LineCell
from tools.readers.reading import ReadOptions, read
from tools.readers.spreadsheets.cells import typed_column
from tools.readers.spreadsheets.sheets import read_sheets

WORDS = [
    "Ana",
    "Fecha",
    "DECISIONES",
    "informe",
    "Q3",
    "year ended",
    "de",
    "mayo",
    "May",
    "ñ",
    "p. m.",
    "Page",
]
FIGURES = ["0", "1", "13", "31", "99", "2024", "0000", "9999", "1,200", "(45)", "7%", "29/02/2023", "24:61"]
MARKS = [*'  \n:/.,;"[]|>\u200e²', "\n\n", ": ", " - ", "---", "# ", "a@b", "13/4/25, 8:28"]
HEADERS = ["From: ", "Date: ", "Subject: =?x?q?", "Content-Type: multipart/mixed"]
PIECES = [*WORDS, *FIGURES, *MARKS, *HEADERS, "<table>", "<tr>", "<td colspan="]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
sentences = st.lists(st.sampled_from(["hola", "sí:", "a las 10:30", "3/4/25", "-", "€"]), min_size=1).map(
    " ".join
)


def with_cells(line):
    texts = line.text.split() if line.spread else [line.text]
    cells = (LineCell(text, 60 * at, 60 * at + 40, line.top) for at, text in enumerate(texts))
    return line._replace(cells=tuple(cells))


lines = st.builds(
    Line,
    text=st.lists(
        st.sampled_from(["Total", "RENT", "paid.", "2023", "1,200", "(in millions)"]), min_size=1
    ).map(" ".join),
    size=st.sampled_from([0.0, 10.0, 14.0]),
    bold=st.booleans(),
    top=st.floats(0, 800),
    right=st.floats(0, 600),
    spread=st.booleans(),
    cells=st.just(()),
).map(with_cells)


@given(texts, st.sampled_from([".txt", ".md", ".csv", ".html", ".eml", ".mbox", ".json", ".rtf"]), texts)
def test_any_text_is_read_or_refused_on_purpose(text, suffix, name):
    try:
        materials = read(f"a{name}x{suffix}", text.encode(), ReadOptions())
    except LegajoError as error:
        assert isinstance(error.__cause__, LegajoError), "a parser failed by accident"
    else:
        assert len({material.key for material in materials}) == len(materials)
        assert all(text_of(material).strip() for material in materials)


KEYS = ["conversations", "messages", "title", "date", "text", "speaker", "id", "participants"]
values = st.recursive(
    texts | st.none() | st.integers() | st.sampled_from(["9:30", "2024-03-04T09:00", "9999-12-31T23:00Z"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
)


@given(values)
def test_json_of_any_shape_is_read_or_refused_on_purpose(content):
    try:
        materials = read("a.json", json.dumps(content).encode(), ReadOptions(time_zone="Europe/Madrid"))
    except LegajoError as error:
        assert isinstance(error.__cause__, LegajoError), "a parser failed by accident"
    else:
        assert all(message.text for material in materials for message in material.messages)


@given(st.lists(sentences, min_size=1, max_size=4), st.sampled_from(["WEBVTT\n\n", ""]))
def test_captions_give_back_what_was_said(said, opening):
    mark = "." if opening else ","
    cues = (f"{n}\n00:00:0{n}{mark}000 --> 00:00:09{mark}000\nAna: {text}" for n, text in enumerate(said, 1))
    transcript = read_one("a.vtt" if opening else "a.srt", opening + "\n\n".join(cues))

    assert [(message.speaker, message.text) for message in transcript.messages] == [
        ("Ana", text) for text in said
    ]


@given(texts, texts, st.booleans())
def test_any_cells_are_typed_or_left_as_they_were(first, second, day_first):
    cells = [first or "x", second or "x"]
    typed, _ = typed_column(cells, ".", day_first)

    assert typed == cells or not any(isinstance(cell, str) for cell in typed)


@given(texts)
def test_a_transcript_loses_no_word(text):
    kept = " ".join(f"{message.speaker or ''} {message.text}" for message in read_dialogue(text))

    assert {word for word in words(text) if not word.isdigit()} <= set(words(kept))


@given(
    st.lists(
        st.tuples(st.datetimes(dt.datetime(2010, 1, 1), dt.datetime(2040, 1, 1)), sentences), min_size=1
    ),
    st.sampled_from(["%d/%m/%y, %H:%M - ", "[%m/%d/%y, %I:%M:00 %p] ", "%Y-%m-%d %H.%M - "]),
)
def test_a_whatsapp_export_gives_back_what_was_written(entries, stamp):
    entries = sorted((time.replace(second=0, microsecond=0), text) for time, text in entries)
    export = "\n".join(f"{time:{stamp}}Ana: {text}" for time, text in entries)
    chat = read_one("a.txt", export, day_first=stamp.startswith("%d"))

    assert [(message.time, message.text) for message in chat.messages] == entries


@given(
    st.lists(st.tuples(st.text('ab ,;"\n|').map("x{}x".format), st.integers(-(10**9), 10**9)), min_size=1),
    st.sampled_from(",;\t"),
)
def test_a_table_gives_back_its_cells(rows, separator):
    csv.writer(file := io.StringIO(), delimiter=separator).writerows([("name", "amount"), *rows])
    (sheet,) = read_sheets("a.csv", file.getvalue().encode())

    assert list(map(tuple, sheet.rows)) == rows


@given(st.lists(st.lists(lines, max_size=12), max_size=4))
def test_laying_out_a_page_loses_no_word(pages):
    layout = Layout(pages)
    for page in pages:
        kept = " ".join(f"{block.header} {block.text}" for block in layout.blocks(page))
        assert set(words(" ".join(line.text for line in page))) <= set(words(kept))
    assert from_pages("a.pdf", pages, {}, [], ReadOptions()).pages == len(pages)
