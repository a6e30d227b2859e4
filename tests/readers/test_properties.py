"""The parsers that are our own, on input that nobody thought of."""

import csv
import datetime as dt
import io

from hypothesis import given
from hypothesis import strategies as st

from tests.support.files import read_one, text_of
from tools.errors import LegajoError
from tools.readers.chats.dialogue import read_dialogue
from tools.readers.pdf.document import from_pages
from tools.readers.pdf.layout import Layout
from tools.readers.pdf.lines import Line
from tools.readers.reading import ReadOptions, read
from tools.readers.sheets import read_sheets
from tools.text.words import words

PIECES = [
    *[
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
        "a@b",
    ],
    *[
        "0",
        "1",
        "13",
        "31",
        "99",
        "2024",
        "0000",
        "9999",
        "1,200",
        "(45)",
        "13/4/25, 8:28",
        "29/02/2023",
        "24:61",
    ],
    *[
        " ",
        " ",
        "\n",
        "\n\n",
        ":",
        ": ",
        " - ",
        "/",
        ".",
        ",",
        ";",
        '"',
        "[",
        "]",
        "---",
        "# ",
        "|",
        "\u200e",
        "²",
    ],
    *[
        "From: ",
        "Date: ",
        "Subject: =?x?q?",
        "Content-Type: multipart/mixed",
        "<table>",
        "<tr>",
        "<td colspan=",
        ">",
    ],
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
sentences = st.lists(st.sampled_from(["hola", "sí:", "a las 10:30", "3/4/25", "-", "€"]), min_size=1).map(
    " ".join
)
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
)


@given(texts, st.sampled_from([".txt", ".md", ".csv", ".html", ".eml", ".mbox", ".json", ".rtf"]), texts)
def test_any_text_is_read_or_refused_on_purpose(text, suffix, name):
    try:
        materials = read(f"a{name}x{suffix}", text.encode(), ReadOptions())
    except LegajoError as error:
        assert isinstance(error.__cause__, LegajoError), "a parser failed by accident"
    else:
        assert len({material.key for material in materials}) == len(materials)
        assert all(text_of(material).strip() for material in materials)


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
