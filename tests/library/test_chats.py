"""Newer, older, renamed and edited exports of one conversation."""

import datetime as dt
import itertools
from collections import Counter

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st

from tests.support.workspaces import conversation, conversations, counts, current_text, messages_of, write
from tools.library.merging import merge
from tools.readers.material import Message

START = dt.datetime(2024, 3, 20, 9, 0)
CHAT = [
    Message("Ana" if number % 2 else "Luis", f"Asunto {word}", time=START + dt.timedelta(days=number))
    for number, word in enumerate(["renta", "fianza", "obra", "llaves", "seguro", "tejado", "poder", "aval"])
]
MEETING = "Ana: El preaviso es de 30 días.", "Luis: Lo anoto en el contrato.", "Ana: Gracias."
COLLECTIONS = (f"case-{number}" for number in itertools.count())


def whatsapp(chat):
    return "".join(f"{one.time:%d/%m/%y, %H:%M} - {one.speaker}: {one.text}\n" for one in chat).encode()


def said(chat):
    return Counter((one.speaker, one.text, one.time) for one in chat)


@st.composite
def overlapping_exports(draw):
    """Runs of one chat, with many messages a minute and repeated words, that all share three of them."""
    line = st.tuples(
        st.sampled_from(["Ana", "Luis"]), st.sampled_from(["ok", "ok!", "vale", "son 30", "son 45"])
    )
    before, after = (draw(st.lists(st.tuples(line, st.integers(0, 1)), max_size=8)) for _ in range(2))
    core = [(("Ana", "uno"), 1), (("Luis", "dos"), 1), (("Ana", "tres"), 1)]
    steps = [*before, *core, *((one, step if at else 1) for at, (one, step) in enumerate(after))]
    minutes = itertools.accumulate(step for _, step in steps)
    chat = [
        Message(*one, time=START + dt.timedelta(minutes=at))
        for (one, _), at in zip(steps, minutes, strict=True)
    ]
    span = st.tuples(st.integers(0, len(before)), st.integers(len(before) + 3, len(chat)))
    spans = draw(st.lists(span, min_size=2, max_size=4))
    return [chat[a:b] for a, b in spans], chat[min(a for a, _ in spans) : max(b for _, b in spans)]


@hypothesis(max_examples=300)
@given(overlapping_exports())
def test_merging_loses_and_doubles_no_message(case):
    (stored, *later), whole = case
    for export in later:
        new, supersedes = merge(stored, export)
        stored = new if supersedes else stored + new
    assert said(stored) == said(whole)


@hypothesis(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(overlapping_exports(), st.booleans())
def test_exports_in_any_order_and_under_any_name_are_one_whole_chat(legajo, case, replace):
    (exports, whole), collection, library = case, next(COLLECTIONS), legajo.services.library
    ids = {
        source
        for export in exports
        for source in library.upload("_chat.txt", whatsapp(export), legajo.scope, collection, replace).sources
    }
    assert [said(messages_of(legajo, source)) for source in ids] == [said(whole)]


def test_a_chat_grows_at_both_ends_and_is_read_in_order(legajo, sources, folder):
    sources.add([write(folder / "_chat.txt", whatsapp(CHAT[2:6]))])
    newer = sources.add([write(folder / "_chat.txt", whatsapp(CHAT[3:]))])
    assert (counts(newer), sources.list()[0].date) == ((0, 1, 0), CHAT[2].time.date())

    sources.add([write(folder / "backup.txt", whatsapp(CHAT[:5]))])

    (chat,) = sources.list()
    assert (chat.messages, chat.date, chat.last) == (8, START.date(), CHAT[-1].time.isoformat())
    assert current_text(legajo).splitlines() == [f"{one.speaker}: {one.text}" for one in CHAT]
    assert counts(sources.add([folder])) == (0, 0, 2)


def test_pruning_an_old_export_keeps_the_chat_that_a_new_one_continues(sources, folder):
    sources.add([write(folder / "march.txt", whatsapp(CHAT[:5]))])
    (folder / "march.txt").unlink()
    write(folder / "april.txt", whatsapp(CHAT[2:]))

    sources.add([folder], prune=True)

    assert [(one.file, one.messages) for one in sources.list()] == [("april.txt", 8)]


def test_another_chat_under_the_same_file_name_stands_apart(sources, folder):
    other = [Message("Eva" if one.speaker == "Ana" else "Luis", "Hola", time=one.time) for one in CHAT]
    for chat in (CHAT[:4], other, CHAT):
        sources.add([write(folder / "_chat.txt", whatsapp(chat))])

    assert [one.messages for one in sources.list()] == [8, 8]


def test_a_message_deleted_on_the_phone_is_not_lost(legajo, sources):
    sources.upload("chat.txt", whatsapp(CHAT[:5]))
    blanked = Message(CHAT[2].speaker, "Se eliminó este mensaje.", time=CHAT[2].time)

    sources.upload("chat.txt", whatsapp([*CHAT[:2], blanked, *CHAT[3:]]))

    assert CHAT[2].text in current_text(legajo)


def _plain(lines):
    return lines


def _numbered(lines):
    return [one | {"id": f"m{at}"} for at, one in enumerate(conversation("", "", *lines)["messages"])]


def _timed(lines):
    return [one | {"time": f"10:0{at}"} for at, one in enumerate(conversation("", "", *lines)["messages"])]


@pytest.mark.parametrize("form", [_plain, _numbered, _timed])
def test_a_conversation_edited_in_its_file_stays_one_source(legajo, sources, folder, form):
    other = conversation("Visita", "2024-01-05", "Eva: El tejado tiene goteras.")
    edited = [MEETING[0].replace("30", "45"), *MEETING[1:]]
    first = sources.add(
        [write(folder / "a.json", conversations(other, conversation("Renta", "2024-03-10", *form(MEETING))))]
    )

    for title, date in (("Renta", "2024-03-10"), ("Alquiler", "2024-03-10"), ("Alquiler", "2024-04-02")):
        report = sources.add(
            [write(folder / "a.json", conversations(other, conversation(title, date, *form(edited))))]
        )

        assert (counts(report), report.sources) == ((0, 1, 1), first.sources)
        source = sources.get(first.sources[1])
        assert (source.title, str(source.date), source.messages) == (title, date, 3)
        assert "45 días" in current_text(legajo)
        assert "30 días" not in current_text(legajo)


def test_an_older_export_does_not_undo_an_edit(legajo, sources):
    def export(*lines):
        timed = [one | {"time": f"10:0{at}"} for at, one in enumerate(_numbered(lines))]
        return conversations(conversation("Renta", "2024-03-10", *timed))

    sources.upload("new.json", export("Ana: Son 45 días.", *MEETING[1:], "Luis: Adiós.", "Ana: Hasta luego."))
    report = sources.upload("old.json", export("Ana: Son 30 días.", *MEETING[1:], "Luis: Adiós."))

    assert counts(report) == (0, 0, 1)
    assert "30 días" not in current_text(legajo)


def test_a_file_that_goes_back_to_an_earlier_state_is_read_again(legajo, sources, folder):
    visit = conversation("Visita", "2024-01-05", "Eva: El tejado tiene goteras.")
    before = conversations(conversation("Renta", "2024-03-10", MEETING[0]), visit)
    after = conversations(conversation("Renta", "2024-03-10", MEETING[0].replace("30", "45")))
    for content in (before, after, before):
        sources.add([write(folder / "a.json", content)])

    assert len(sources.list()) == 2
    assert "30 días" in current_text(legajo)


def test_meetings_that_share_a_title_or_a_greeting_stay_apart(sources, folder):
    for date, matter in (("2024-03-04", "la renta"), ("2024-03-11", "el seguro")):
        weekly = conversation("Semanal", date, "Ana: Buenos días.", f"Luis: Veamos {matter}.")
        sources.add([write(folder / "weekly.json", conversations(weekly))])

    assert [str(one.date) for one in sources.list()] == ["2024-03-04", "2024-03-11"]
