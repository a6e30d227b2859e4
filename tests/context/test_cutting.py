import datetime as dt

from hypothesis import given
from hypothesis import strategies as st

from tools.library.fragments.cutting import cut_conversation, cut_document, split_text
from tools.readers.material import Block, Message


def said(speaker, words, time=None):
    return Message(speaker, " ".join(["word"] * (words - 1)), time=time)


def sizes(cuts):
    return [len(cut.text.split()) for cut in cuts]


def test_a_conversation_is_cut_at_a_change_of_speaker_once_it_has_fifty_words():
    messages = [said("Ana", 30), said("Luis", 30), said("Luis", 10), said("Ana", 25)]

    assert sizes(cut_conversation(messages)) == [70, 25]


def test_a_separator_cuts_like_a_change_of_speaker():
    messages = [Message(None, "word " * 60), Message(None, "DECISIONES:"), Message(None, "word " * 30)]

    assert sizes(cut_conversation(messages)) == [60, 31]


def test_a_short_remainder_joins_the_fragment_before_it():
    assert sizes(cut_conversation([said("Ana", 60), said("Luis", 19)])) == [79]


def test_a_fragment_never_spans_two_days():
    night, morning = dt.datetime(2024, 3, 9, 23, 30), dt.datetime(2024, 3, 10, 0, 5)

    assert sizes(cut_conversation([said("Ana", 5, night), said("Luis", 5, morning)])) == [5, 5]


def test_a_document_is_cut_at_headings_and_pages():
    blocks = [
        Block("heading", "Rent", 1),
        Block("paragraph", "It is 900.", 1),
        Block("paragraph", "It is paid monthly.", 2),
        Block("heading", "Term", 2),
        Block("paragraph", "Five years.", 2),
    ]

    assert [(cut.heading, cut.page, cut.text) for cut in cut_document(blocks)] == [
        ("Rent", 1, "Rent\nIt is 900."),
        ("Rent", 2, "It is paid monthly."),
        ("Term", 2, "Term\nFive years."),
    ]


def test_a_long_table_is_cut_between_rows_and_repeats_its_header():
    rows = [f"Item {number} | {number * 7}" for number in range(300)]
    cuts = list(cut_document([Block("table", "\n".join(rows), header="In euros\nItem | Price")]))

    assert len(cuts) > 1
    assert all(cut.text.startswith("In euros\nItem | Price\n") for cut in cuts)
    assert [row for cut in cuts for row in cut.text.splitlines()[2:]] == rows


texts = st.lists(
    st.sampled_from(["a ", "renta ", "Fin. ", "x\n", "y" * 90 + " "]), min_size=1, max_size=9
).flatmap(lambda words: st.integers(1, 150).map(lambda times: "".join(words) * times))


@given(st.lists(st.tuples(st.sampled_from(["Ana", "Luis", None]), texts), max_size=8))
def test_no_word_of_a_conversation_is_lost_and_no_fragment_passes_300(lines):
    cuts = cut_conversation([Message(speaker, text) for speaker, text in lines])

    kept = [word for cut in cuts for line in cut.lines for word in line.body.split()]
    assert kept == [word for _, text in lines for word in text.split()]
    assert max(sizes(cuts), default=0) <= 300


@given(st.lists(st.tuples(st.sampled_from(["heading", "paragraph", "table"]), texts), max_size=8))
def test_no_word_of_a_document_is_lost_and_no_fragment_passes_500(blocks):
    cuts = list(cut_document([Block(kind, text) for kind, text in blocks]))

    assert [word for cut in cuts for word in cut.text.split()] == [
        w for _, text in blocks for w in text.split()
    ]
    assert max(sizes(cuts), default=0) <= 500


def test_a_message_with_no_time_does_not_join_two_days():
    times = [dt.datetime(2025, 3, 3, 9), None, dt.datetime(2025, 3, 19, 9)]

    cuts = cut_conversation([Message("Ana", "Hola.", time=time) for time in times])

    assert [len(cut.lines) for cut in cuts] == [2, 1]


def test_a_long_paragraph_is_not_cut_at_an_abbreviation():
    first, second = "La vista se celebró sin incidentes.", "Declaró el Sr. Gómez según el art. 12 de la ley."

    assert split_text(f"{first} {second}", 75) == [first, second]
