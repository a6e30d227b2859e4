import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.citations.extracts import GAP, extract
from tools.citations.numbering import cited, renumber
from tools.citations.passages import as_markdown, describe, quote
from tools.result import Evidence

FILLER = "The parties met again and went through the usual business of the day. " * 6


def piece(**fields):
    return Evidence(
        **{"fragment": "f", "source": "s", "collection": "acme", "title": "Report", "text": ""} | fields
    )


def test_a_citation_shows_the_file_s_page_and_the_printed_one():
    shown = describe(piece(page=1, page_label="296", date=dt.date(2022, 1, 1), precision="year"), "en")

    assert shown == "Report · 2022 · acme · p. 1 (printed 296)"


def test_renumbering_leaves_code_and_quoted_brackets_alone():
    assert renumber(r"See [1][2], `row[1]` and \[1\].", {1: 4, 2: 5}) == r"See [4][5], `row[1]` and \[1\]."


@given(st.text("[]1`\\\n> a", max_size=30), st.text("[]1`\\ a", max_size=10))
def test_no_stored_text_can_add_or_hide_a_citation(text, title):
    assert cited(quote(text, piece(text=text, title=title), 2, "en")) == [2]


def test_a_row_is_extracted_with_its_heads():
    rows = "\n".join(f"Other item {letter} 1,10{n} 2,20{n}" for n, letter in enumerate("abcdefghij" * 2))

    shown = extract(f"(In millions)\n2022 2021\n{rows}\nInventories 5,372 4,985", "What were inventories?")

    assert shown.splitlines() == ["(In millions)", "2022 2021", "Inventories 5,372 4,985"]


def test_a_question_in_a_chat_is_extracted_with_its_reply():
    shown = extract(
        f"Ana: {FILLER}Who signs the lease?\nLuis: Marta does.\nAna: {FILLER}", "Who signs the lease?"
    )

    assert shown == f"Ana: {GAP} Who signs the lease?\nLuis: Marta does."


@given(
    st.lists(st.sampled_from(["Rent", "is", "950", "due.", "Why?", "\n", "Ana:", "|"]), max_size=150).map(
        " ".join
    )
)
def test_an_extract_holds_only_the_passage_s_own_words(text):
    assert set(extract(text, "rent due", 12).split()) <= {*text.split(), GAP}


@pytest.mark.parametrize(
    ("text", "last"),
    [
        (
            "In thousands\n2025 2024\nOperating profit $ 6,300 (3,900)",
            "| Operating profit | $ 6,300 | (3,900) |",
        ),
        ("July 29, 2023 July 30, 2022\nAssets\nCash 5 6", "| Cash | 5 | 6 |"),
        ("Ruta | Km | Precio\nOnda | 590", "| Onda | 590 |  |"),
        ("2025 2024 2023\nImpairment 40 12", "Impairment 40 12"),
    ],
)
def test_rows_become_a_table_only_where_each_figure_has_its_own_head(text, last):
    assert as_markdown(text).splitlines()[-1] == last


def test_an_undated_report_shows_its_period():
    report = piece(period={"start": "2025-01-01", "end": "2026-01-01"}, date=None)

    assert "period: 2025" in describe(report, "en")
