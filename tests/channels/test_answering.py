"""People ask through the Telegram and Slack adapters, as their own users."""

import datetime as dt
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from pydantic import SecretStr

from legajo.agenda import ItemEdit
from legajo.channels import reception
from legajo.channels.replies import tables_as_lists
from legajo.sources import Sources
from tests.library.conftest import postgres  # noqa: F401
from tests.library.conftest import settings as settings_on_each_engine  # noqa: F401
from tests.support.channels import RENT, TAKE_LEAVE, add_leave, hire, running
from tests.support.form_target import FormTarget
from tests.support.scripted_model import citing, name_model, scripted  # noqa: F401
from tests.support.slack import SlackServer
from tests.support.telegram import TelegramServer
from tests.support.workspaces import (
    ROOT,
    conversation,
    conversations,
    dying_after,
    ended,
    holders,
    rows_in,
    start,
    variables_of,
)
from tools.channels import inbox
from tools.channels.health import check_channels
from tools.channels.setup import SlackSetup, TelegramSetup
from tools.errors import LegajoError, NotAllowed
from tools.storage import holding

ANA, BEN, STRANGER = 7, 8, 9
SECRET_KEY = "a phrase for the tests alone"


@pytest.fixture
def settings(settings_on_each_engine):  # noqa: F811
    return settings_on_each_engine.model_copy(update={"secret_key": SecretStr(SECRET_KEY)})


@pytest.fixture
def telegram(legajo, monkeypatch):
    monkeypatch.setattr(holding, "POLL_SECONDS", 0.02)
    with TelegramServer() as server:
        legajo.channels.add(TelegramSetup(token=server.token, api_url=server.url))
        yield server


def ask(chat, person, text):
    chat.say(person, text)
    return chat.wait_for_reply(person)


def link(chat, person, user, kind="telegram"):
    assert f"linked to Legajo, as {user.user}" in ask(chat, person, user.channels.code(kind).code).text


def test_each_linked_person_is_answered_once_within_their_own_access(legajo, telegram):
    ana, ben = hire(legajo)
    with running(legajo):
        link(telegram, ANA, ana)
        link(telegram, BEN, ben)
        telegram.redeliver(telegram.say(ANA, RENT))
        answer = telegram.wait_for_reply(ANA).text
        assert "4,321" in answer and "Olmedo lease" in answer
        assert "4,321" not in ask(telegram, BEN, RENT).text
        assert "new thread" in ask(telegram, ANA, "/new").text
        ask(telegram, ANA, "Remember that my fiscal year ends in June")
        assert (len(ana.threads.list()), ana.threads.count_turns()) == (2, 2)
        assert (len(ana.memory.list()), ben.memory.list()) == (1, [])
        assert "already linked, as ana" in ask(telegram, ANA, ben.channels.code("telegram").code).text

        legajo.accounts.update_user("ben", disabled=True)
        assert "no longer linked" in ask(telegram, ANA, "/unlink").text
        telegram.say(BEN, RENT)
        assert "To link this account" in ask(telegram, ANA, RENT).text
    assert len([reply for reply in telegram.replies if reply.conversation == str(BEN)]) == 2
    assert "channel_inbox" not in holders(legajo, "Olmedo warehouse")
    assert holders(legajo, telegram.token) == set()


def test_strangers_groups_and_spent_codes_get_no_answers(legajo, telegram):
    ana, ben = hire(legajo)
    with running(legajo):
        exposed = ana.channels.code("telegram").code
        telegram.say(STRANGER, exposed, group=-5)
        telegram.send_file(STRANGER, "a.md", b"text")
        telegram.say(STRANGER, exposed)
        for _ in range(reception.GUESSES.amount):
            telegram.say(STRANGER, "LGJ-2222-2222-2222")
        code = ana.channels.code("telegram").code
        telegram.say(STRANGER, code)
        assert "as ana" in ask(telegram, ANA, f"/start {code}").text
        telegram.say(ANA, RENT, group=-5)
        assert "To link this account" in ask(telegram, BEN, code).text
        ask(telegram, ANA, "/help")

    assert sorted(reply.conversation for reply in telegram.replies) == ["7", "7", "8", "9"]
    assert (telegram.called("getFile"), ana.threads.count_turns()) == ([], 0)
    assert [one.account for one in legajo.channels.get("telegram").links] == ["7"]
    assert ben.channels.get("telegram").links == []
    for refused in (lambda: ben.channels.code("telegram", "ana"), lambda: ben.channels.remove("telegram")):
        with pytest.raises(NotAllowed):
            refused()


def test_the_local_users_link_ends_with_the_first_user(legajo, telegram):
    with running(legajo):
        link(telegram, ANA, legajo)
    legajo.accounts.add_user("ana")

    assert [one.in_force for one in legajo.channels.get("telegram").links] == [False]
    with pytest.raises(LegajoError, match="--user"):
        legajo.channels.code("telegram")


def test_a_form_is_sent_only_by_a_yes_to_what_was_shown(legajo, telegram, monkeypatch):
    monkeypatch.setattr(Sources, "transcribe", lambda self, recording: recording.decode())
    ana, _ = hire(legajo)
    with FormTarget() as desk:
        add_leave(legajo, desk)
        with running(legajo):
            link(telegram, ANA, ana)
        telegram.say(ANA, TAKE_LEAVE)
        telegram.say(ANA, "yes")
        with running(legajo):
            first = telegram.wait_for_reply(ANA)
            assert "I have done nothing" in telegram.wait_for_reply(ANA).text
            telegram.send_file(ANA, "", b"yes", "voice")
            assert "I heard: “yes”\n\nA voice note confirms nothing" in telegram.wait_for_reply(ANA).text
            second = ask(telegram, ANA, "change the end to 6 April")
            telegram.press(ANA, first, "Confirm")
            assert "I have done nothing" in telegram.wait_for_reply(ANA).text
            assert desk.received == []

            for expected in ("R-1", "I have done nothing"):
                telegram.press(ANA, second, "Confirm")
                assert expected in telegram.wait_for_reply(ANA).text
    assert desk.received == [{"start": "2025-04-03", "end": "2025-04-06"}]


def test_a_reply_that_failed_is_sent_later_without_what_was_erased_meanwhile(legajo, telegram, monkeypatch):
    monkeypatch.setattr(inbox, "RETRY_SECONDS", (0,) * 1000)
    ana, _ = hire(legajo)
    with running(legajo):
        link(telegram, ANA, ana)
        telegram.script["sendMessage"] = [(400, {"ok": False, "description": "Bad Request"}, {})] * 999
        telegram.say(ANA, RENT)
        telegram.wait_until(lambda: len(telegram.called("sendMessage")) > 2)
        legajo.sources.remove([source.id for source in legajo.sources.list()])
        tried = len(telegram.called("sendMessage"))
        telegram.wait_until(lambda: len(telegram.called("sendMessage")) > tried + 1)
        telegram.script.clear()

        assert "This turn is not shown" in telegram.wait_for_reply(ANA).text
    assert (ana.threads.count_turns(), holders(legajo, "4,321")) == (1, set())


@pytest.mark.full
def test_a_slow_answer_holds_up_nobody_else_and_its_draft_comes_as_a_file(legajo, telegram, scripted):  # noqa: F811
    def slowly(request):
        telegram.say(BEN, "/help")
        telegram.wait_for_reply(BEN)
        return citing('<draft subject="Rent">The rent is 4,321 euros [4,321].</draft>')(request)

    ana, ben = hire(legajo)
    scripted.say(slowly)
    with running(legajo):
        link(telegram, ANA, ana)
        link(telegram, BEN, ben)
        assert "[1] Olmedo lease" in ask(telegram, ANA, "Draft a mail about the Olmedo rent").text
        assert telegram.wait_for_reply(ANA).files["rent.docx"].startswith(b"PK")


@pytest.mark.full
def test_a_choice_is_a_button_that_counts_once(legajo, telegram, scripted, tmp_path):  # noqa: F811
    with closing(sqlite3.connect(tmp_path / "crm.db")) as db:
        db.executescript(
            "CREATE TABLE clients (name TEXT, fee INT);"
            "INSERT INTO clients VALUES ('Ruiz Norte', 111), ('Ruiz Sur', 222)"
        )
    legajo.databases.connect("crm", f"sqlite:///{tmp_path}/crm.db")
    name_model(legajo.services, scripted, tools=False)
    scripted.say(*["```sql\nSELECT fee FROM clients WHERE name = 'Ruiz'\n```"] * 2)
    with running(legajo):
        link(telegram, ANA, legajo)
        asked = ask(telegram, ANA, "In the clients table, what is the total fee of Ruiz?")
        for label, expected in (("Ruiz Sur", "222"), ("Ruiz Norte", "I have done nothing")):
            assert label in asked.buttons, asked.text
            telegram.press(ANA, asked, label)
            assert expected in telegram.wait_for_reply(ANA).text


def test_too_many_messages_are_refused_once(legajo, telegram, monkeypatch):
    monkeypatch.setattr(reception, "MESSAGES", type(reception.MESSAGES)(2))
    with running(legajo):
        link(telegram, ANA, legajo)
        for _ in range(4):
            telegram.say(ANA, "/help")
        telegram.wait_for_reply(ANA, "too many messages")
        telegram.wait_until_acknowledged()

    assert rows_in(legajo, "channel_inbox") == 3


def test_the_morning_summary_comes_once_a_day_and_only_with_something_in_it(legajo, telegram):
    def at(day, hour):
        legajo.services.workspace.clock = lambda: dt.datetime(2025, 3, day, hour, tzinfo=dt.UTC)
        # The second reply comes after the channel has looked at the clock.
        for _ in range(2):
            telegram.say(ANA, "/help")
            telegram.wait_for_reply(ANA, "/unlink")
        return [reply.text for reply in telegram.replies if "On the agenda" in reply.text]

    legajo.agenda.add("default", ItemEdit(what="File the appeal", due=dt.date(2025, 3, 21)))
    with running(legajo):
        link(telegram, ANA, legajo)
        assert "24-hour clock" in ask(telegram, ANA, "/summary soon").text
        assert "08:00 (UTC)" in ask(telegram, ANA, "/summary 8").text
        assert at(13, 9) == at(14, 7) == []
        [summary] = at(14, 8)
        assert "File the appeal" in summary
        assert at(14, 9) == [summary]
        telegram.say(ANA, "/summary off")
        telegram.wait_for_reply(ANA, "is off")
        assert at(15, 9) == [summary]


def test_on_slack_a_person_links_attaches_a_file_and_reads_who_said_what(legajo, monkeypatch):
    monkeypatch.setattr(holding, "POLL_SECONDS", 0.02)
    ana, ben = hire(legajo)
    meeting = conversation("Kick-off", "2025-02-03", "Marta: The Ruiz deposit is 900 euros.")
    with SlackServer() as slack:
        setup = SlackSetup(bot_token=slack.bot_token, app_token=slack.app_token, api_url=slack.url)
        legajo.channels.add(setup)
        with running(legajo):
            link(slack, "U1", ana, "slack")
            slack.send_file("U1", "notes.json", conversations(meeting), caption="What is the Ruiz deposit?")
            answer = slack.wait_for_reply("U1").text
            slack.send_file("U1", "empty.md", b"")
            assert "empty.md" in slack.wait_for_reply("U1").text
            assert "!new" in ask(slack, "U1", "!help").text
            assert legajo.channels.get("slack").state == "running"

    assert all(part in answer for part in ("900 euros", "Kick-off", "3 February 2025", "Marta"))
    assert ("~ana" in {one.collection for one in ana.sources.list()}, ben.sources.list()) == (True, [])
    assert rows_in(legajo, "channel_files") == 0


def test_a_table_becomes_a_list_that_names_its_columns():
    table = "Fees:\n\n| Client | Fee |\n| --- | --- |\n| A\\|B | 5 [1] |\n| C | |\n\nDone."

    assert tables_as_lists(table) == "Fees:\n\n- Client: A|B  \n  Fee: 5 [1]\n- Client: C\n\nDone."


def test_a_restore_revives_no_link_and_no_channel(legajo, telegram, tmp_path):
    ana, ben = hire(legajo)
    with running(legajo):
        link(telegram, ANA, ana)
        link(telegram, BEN, ben)
    legajo.backups.create(backup := tmp_path / "backup.zip")

    ana.channels.unlink("telegram")
    held = legajo.backups.restore(backup, replace=True).held_back
    assert [one.text for one in held] == ["The telegram account of ana stays unlinked."]
    assert [one.user for one in legajo.channels.get("telegram").links] == ["ben"]

    legajo.channels.remove("telegram")
    legajo.backups.restore(backup, replace=True)
    assert (legajo.channels.list(), holders(legajo, "channel telegram")) == ([], set())


def test_a_channel_whose_token_is_revoked_says_so(legajo, telegram):
    telegram.fail("getMe", 401, times=2)
    with running(legajo):
        telegram.wait_until(lambda: len(telegram.called("getMe")) == 2)

    assert "refused the bot's token" in legajo.channels.get("telegram").failure
    assert [one.ok for one in check_channels(legajo.services.workspace, legajo.services.secrets)] == [False]
    assert legajo.channels.add(TelegramSetup(token=telegram.token, api_url=telegram.url)).state == "stopped"


@pytest.mark.full
@pytest.mark.parametrize("step", ["legajo.channels.reception.Reception._store", "legajo.chat.Chat.ask"])
def test_the_commands_set_a_channel_up_and_a_kill_loses_no_message(legajo, step):
    def command(*arguments, given=""):
        line = [
            sys.executable,
            "-c",
            "from ui.cli.main import main; main()",
            "channels",
            *arguments,
            "--json",
        ]
        done = subprocess.run(line, input=given, env=variables, cwd=ROOT, capture_output=True, text=True)
        return json.loads(done.stdout)

    ana, _ = hire(legajo)
    variables = os.environ | variables_of(legajo.settings)
    variables |= {"LEGAJO_WORKSPACE": str(legajo.folder), "LEGAJO_SECRET_KEY": SECRET_KEY}
    with TelegramServer() as telegram:
        added = command("add", "telegram", "--api-url", telegram.url, given=telegram.token)
        assert added["name"] == "@legajo_bot"
        telegram.say(ANA, command("link", "telegram", "--user", "ana")["code"])
        killed = start(legajo.folder, "channels", "run", before=dying_after(step), **variables)
        try:
            telegram.wait_for_reply(ANA)
            telegram.say(ANA, RENT)
            assert killed.wait(120) == -9
        finally:
            killed.kill()
            ended(killed)
        with running(legajo):
            telegram.wait_for_reply(ANA, "4,321")

    assert ana.threads.count_turns() == 1
    assert command("summary", "telegram", "7:30", "--user", "ana") == {"summary_at": "07:30"}
