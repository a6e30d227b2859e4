"""Corrected dates of mail and chats, and the dates of attachments."""

import datetime as dt
import sqlite3
import zipfile
from contextlib import closing

import pytest

from legajo import Legajo
from tests.fixtures.new_format import FIXTURES
from tests.support.files import email
from tests.support.workspaces import counts
from tools.errors import LegajoError
from tools.result import Window
from tools.settings import Settings
from tools.task import Filters

SENT = "Sun, 10 Mar 2024 10:00:00 +0100"
DEED = b"# Deed\n\nDate: 5 October 2018\n\nThe plot is sold."
NOTE = b"# Note\n\nThe keys are at the desk."
CHAT = [f"2{day}/03/24, 09:00 - {who}: Point {day}\n" for day, who in enumerate(["Ana", "Luis"] * 3)]
MAY = Window(start=dt.date(2024, 5, 1), end=dt.date(2024, 6, 1))


def days(sources, source):
    return [str(piece.date) for piece in sources.read(source)]


def test_a_mails_corrected_date_reaches_answers_filters_and_the_graph(legajo, sources):
    (mail,) = sources.upload("mail.eml", email("Yesterday the roof fell in.", date=SENT)).sources
    assert legajo.context_graph.by_source(MAY).nodes == []

    corrected = sources.correct_as_typed(mail, date="2024-05-02")

    assert (corrected.first, corrected.last) == ("2024-05-02T10:00:00+01:00",) * 2
    for question in ("What did we discuss in May 2024?", "What happened on 1 May 2024?"):
        assert [piece.date for piece in legajo.chat.ask(question, agent="rag").evidence] == [
            dt.date(2024, 5, 2)
        ]
    assert legajo.chat.ask("What did we discuss in March 2024?", agent="rag").evidence == []
    for picture in (legajo.context_graph.by_source(MAY), legajo.context_graph.fragments(MAY)):
        assert [node.date for node in picture.nodes] == [dt.date(2024, 5, 2)]

    sources.correct_as_typed(mail, date="none")
    assert days(sources, mail) == ["None"]
    assert sources.search("roof", filters=Filters(year=2024)).evidence == []
    sources.correct_as_typed(mail, date="2024-03-10")
    assert days(sources, mail) == ["2024-03-10"]


def test_a_chat_moves_whole_and_a_later_export_adds_its_messages_on_their_own_days(sources):
    (chat,) = sources.upload("chat.txt", "".join(CHAT[:3]).encode()).sources

    sources.correct_as_typed(chat, date="2024-02-28")
    assert days(sources, chat) == ["2024-02-28", "2024-02-29", "2024-03-01"]

    assert counts(sources.upload("chat.txt", "".join(CHAT[:4]).encode())) == (0, 1, 0)
    assert days(sources, chat) == ["2024-02-28", "2024-02-29", "2024-03-01", "2024-03-23"]
    with pytest.raises(LegajoError, match="in the future"):
        sources.correct_as_typed(chat, date="2025-03-11")


def test_an_attachment_keeps_its_own_date_or_else_takes_the_day_it_was_sent(sources):
    first = email("Hello.", message_id="<1@x>", date="Fri, 01 Mar 2024 10:00:00 +0100")
    reply = email(
        "Both.", {"deed.md": DEED, "note.md": NOTE}, message_id="<2@x>", in_reply_to="<1@x>", date=SENT
    )
    envelope = b"From ana@example.com Sun Mar 10 10:00:00 2024\n"
    mail, deed, note = sources.upload("box.mbox", envelope + first + b"\n" + envelope + reply).sources

    def dates():
        listed = [[str(sources.get(one).date)] for one in (deed, note)]
        assert listed == [days(sources, one) for one in (deed, note)]
        return listed

    assert dates() == [["2018-10-05"], ["2024-03-10"]]
    sources.correct_as_typed(mail, date="2024-04-01")
    assert dates() == [["2018-10-05"], ["2024-04-10"]]


def test_a_date_that_an_earlier_release_saved_for_one_day_of_messages_takes_effect(tmp_path):
    with zipfile.ZipFile(FIXTURES / "format-0001.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "legajo.sqlite")) as db, db:
        db.execute("UPDATE passages SET day = '2024-03-20' WHERE day IS NOT NULL")
        db.execute("UPDATE sources SET day = '2024-05-02', date_origin = 'user' WHERE kind = 'conversation'")
    legajo = Legajo.open(Settings(workspace=tmp_path))

    with closing(legajo.services):
        assert set(days(legajo.sources, legajo.sources.get("chat.txt").id)) == {"2024-05-02"}
