"""The Telegram adapter against a loopback Bot API."""

import json
import logging
import traceback

import pytest

from tests.support.chats import listening
from tests.support.telegram import TelegramServer
from tools.channels import network
from tools.channels.adapter import Button, Outgoing
from tools.channels.telegram import TelegramAdapter
from tools.errors import LegajoError


@pytest.fixture
def telegram(monkeypatch):
    monkeypatch.setattr(network, "FIRST_PAUSE", 0.001)
    with TelegramServer() as server:
        yield server


@pytest.fixture
def adapter(telegram):
    return TelegramAdapter(telegram.token, telegram.url)


def test_a_person_writes_and_presses_a_button(telegram, adapter):
    assert adapter.check() == "@legajo_bot"
    with listening(adapter) as heard:
        update = telegram.say(7, "Hola", language="es-AR")
        said = heard()
        adapter.show_busy("7")
        adapter.send(Outgoing("7", "¿Lo envío?", buttons=[Button("Sí", "yes:1")], files=[("ñ.csv", b"a;b")]))
        telegram.press(7, telegram.wait_for_reply(7), "Sí")
        pressed = heard()
        telegram.redeliver(update)
        assert heard().id == said.id != pressed.id

    assert (said.account, said.conversation, said.text, said.language) == ("7", "7", "Hola", "es")
    assert (pressed.pressed, pressed.text, pressed.is_direct) == ("yes:1", "", True)
    assert telegram.wait_for_reply(7).files == {"ñ.csv": b"a;b"}
    assert len(telegram.called("answerCallbackQuery")) == len(telegram.called("sendChatAction")) == 1


def test_a_group_is_not_direct_and_bots_and_edits_are_ignored(telegram, adapter):
    telegram.say(7, "I am a bot", **{"from": {"id": 8, "is_bot": True}})
    telegram.deliver({"edited_message": {"text": "edited"}})
    telegram.say(7, "", pinned_message={})
    telegram.say(7, "Hello, all", group=-100)
    with listening(adapter) as heard:
        said = heard()
    assert (said.text, said.account, said.conversation, said.is_direct) == ("Hello, all", "7", "-100", False)


def test_files_come_with_their_captions_and_are_fetched_only_when_asked_for(telegram, adapter):
    kinds = ("voice", "photo", "document")
    for kind in kinds:
        telegram.send_file(7, "lease.pdf", kind.encode(), kind, caption="Read it")
    telegram.say(7, "", document={"file_id": "big", "file_size": 21 * 2**20})
    with listening(adapter) as heard:
        *sent, big = (heard() for _ in range(4))

    assert telegram.called("getFile") == []
    assert [(one.text, one.files[0].kind, one.files[0].fetch()) for one in sent] == [
        ("Read it", kind, kind.encode()) for kind in kinds
    ]
    with pytest.raises(LegajoError, match="over 20 MB"):
        big.files[0].fetch()


def test_no_message_is_lost_to_an_outage_or_a_failure_to_keep_it(telegram, adapter):
    failures = [OSError("The disk is full")]

    def keep(incoming):
        if incoming.text == "two" and failures:
            raise failures.pop()

    telegram.hang_up("getUpdates")
    telegram.fail("getUpdates", 502)
    telegram.fail("getUpdates", 409)
    telegram.rate_limit("getUpdates")
    for text in ("one", "two", "three"):
        telegram.say(7, text)
    with listening(adapter, keep) as heard:
        assert [heard().text for _ in range(3)] == ["one", "two", "three"]
        telegram.wait_until_acknowledged()


@pytest.mark.parametrize(("status", "said"), [(401, "refused the bot's token"), (409, "Another program")])
def test_a_revoked_token_or_a_second_reader_ends_the_listening(telegram, adapter, status, said):
    telegram.fail("getUpdates", status, times=3)
    with listening(adapter) as heard, pytest.raises(LegajoError, match=said):
        heard()


def test_a_long_answer_waits_out_a_rate_limit_and_ends_with_its_buttons(telegram, adapter, monkeypatch):
    waits = []
    monkeypatch.setattr(network, "sleep", waits.append)
    telegram.say(7, "Hola")
    telegram.rate_limit("sendMessage", 17)
    adapter.send(Outgoing("7", f"**{'😀' * 3000}** <b>@ana_ruiz</b>", buttons=[Button("Yes", "y")]))

    first, last = telegram.replies
    sent = telegram.called("sendMessage")[-1]
    assert waits == [17]
    assert first.text + last.text == "😀" * 3000 + " <b>@\u2060ana_ruiz</b>"
    assert (first.buttons, last.buttons) == ({}, {"Yes": "y"})
    assert json.loads(sent["entities"]) == [{"type": "bold", "offset": 0, "length": 6000 - 4096}]
    assert json.loads(sent["link_preview_options"]) == {"is_disabled": True}


def test_the_token_is_in_no_error_and_no_log(telegram, adapter, caplog):
    caplog.set_level(logging.DEBUG)
    telegram.say(7, "Hola")
    telegram.blocked.add(7)
    adapter.show_busy("7")
    with pytest.raises(LegajoError, match="blocked by the user") as blocked:
        adapter.send(Outgoing("7", "Hola"))
    telegram.hang_up("sendMessage", 6)
    with pytest.raises(LegajoError, match="cannot be reached") as dropped:
        adapter.send(Outgoing("7", "Hola"))
    with pytest.raises(LegajoError, match="refused") as mistyped:
        TelegramAdapter(f"{telegram.token} x", telegram.url).check()

    errors = [line for one in (blocked, dropped, mistyped) for line in traceback.format_exception(one.value)]
    assert "/sendMessage" in caplog.text
    assert telegram.token.partition(":")[2] not in caplog.text + "".join(errors)


def test_a_token_is_never_sent_in_clear_to_another_machine():
    with pytest.raises(LegajoError, match="https://"):
        network.secure_url("http://bots.invalid")
