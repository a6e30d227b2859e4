"""The Slack adapter against a loopback Web API and socket."""

import logging

import pytest

from tests.support.chats import listening
from tests.support.slack import BOT_USER, SlackServer
from tools.channels import network
from tools.channels.adapter import Button, Outgoing
from tools.channels.slack import SlackAdapter
from tools.errors import LegajoError


@pytest.fixture
def slack(monkeypatch):
    monkeypatch.setattr(network, "FIRST_PAUSE", 0.001)
    with SlackServer() as server:
        yield server


@pytest.fixture
def adapter(slack):
    return SlackAdapter(slack.bot_token, slack.app_token, slack.url)


def test_a_person_writes_sends_files_and_presses_a_button(slack, adapter, caplog):
    caplog.set_level(logging.DEBUG)
    assert adapter.check() == "@legajo"
    slack.say(BOT_USER, "Our own")
    slack.say("U2", "Another app's", bot_id="B2")
    slack.say("U1", "An edit", subtype="message_changed")
    with listening(adapter) as heard, SlackServer() as elsewhere:
        envelope = slack.say("U1", "R&D <5 " + "ñ" * 2000, topic="5.5")
        said = heard()
        adapter.send(Outgoing("D1", "Send it?", "5.5", [Button("Yes", "yes:1")], [("a.csv", b"a;b")]))
        slack.press("U1", slack.wait_for_reply("U1"), "Yes")
        pressed = heard()
        slack.redeliver(envelope)
        assert heard().id == said.id != pressed.id
        assert (said.text, pressed.pressed) == ("R&D <5 " + "ñ" * 2000, "yes:1")
        for one in (said, pressed):
            assert (one.account, one.conversation, one.topic, one.is_direct) == ("T1:U1", "D1", "5.5", True)
        assert slack.wait_for_reply("U1").files == {"a.csv": b"a;b"}

        for channel in ("C1", "G1"):
            slack.say("U1", "Hello, all", channel)
            assert not heard().is_direct
        event = envelope["payload"]["event"] | {"text": "<mailto:a@b.es|a@b.es>", "user_team": "T2"}
        slack.deliver("events_api", envelope["payload"] | {"event": event})
        assert ((guest := heard()).text, guest.account) == ("a@b.es", "T2:U1")

        for name, kind in (("clip.m4a", "voice"), ("scan.png", "photo"), ("lease.pdf", "document")):
            slack.send_file("U1", name, name.encode(), kind)
            [file] = heard().files
            assert (file.name, file.kind, file.fetch()) == (name, kind, name.encode())
        slack.send_file("U1", "drive.pdf", b"", url=f"{elsewhere.origin}/files-pri/F1")
        with pytest.raises(LegajoError, match="did not hand over"):
            heard().files[0].fetch()
        assert elsewhere.calls == []
        slack.wait_until_acknowledged()
    assert slack.bot_token not in caplog.text and slack.app_token not in caplog.text


def test_it_reconnects_and_loses_nothing_until_its_token_is_revoked(slack, adapter):
    failures = [OSError("The disk is full")]

    def keep(incoming):
        if failures:
            raise failures.pop()

    slack.rate_limit("apps.connections.open")
    slack.say("U1", "Kept at the second try")
    with listening(adapter, keep) as heard:
        assert heard().text == "Kept at the second try"
        for interrupt in (slack.drop_socket, slack.ask_to_reconnect):
            slack.wait_until_acknowledged()
            interrupt()
            slack.say("U1", interrupt.__name__)
            assert heard().text == interrupt.__name__
        slack.app_token = "xapp-another"
        slack.drop_socket()
        with pytest.raises(LegajoError, match="refused a token"):
            heard()


def test_an_answer_mentions_nobody_unfurls_nothing_and_waits_out_a_rate_limit(slack, adapter, monkeypatch):
    waits = []
    monkeypatch.setattr(network, "sleep", waits.append)
    slack.say("U1", "Hola")
    slack.rate_limit("chat.postMessage", 30)
    slack.hang_up("chat.postMessage")
    answer = "<!channel> <@U2> @here **[bank](https://b.example/x)**\n\n" + "word " * 1000
    adapter.send(Outgoing("D1", answer, buttons=[Button(f"{n} {'long ' * 20}", "v") for n in range(30)]))

    first, last = slack.replies
    assert waits[0] == 30
    assert first.raw["blocks"][0]["elements"][0]["elements"][:3] == [
        {"type": "text", "text": "<!channel> <@U2> @here "},
        {"type": "text", "text": "bank (", "style": {"bold": True}},
        {"type": "link", "url": "https://b.example/x", "style": {"bold": True}},
    ]
    assert "<" not in first.raw["text"]
    assert not any(first.raw[name] for name in ("unfurl_links", "unfurl_media", "mrkdwn"))
    assert (len(first.buttons), len(last.buttons)) == (0, 30)


def test_a_refusal_says_what_is_wrong(slack, adapter):
    with pytest.raises(LegajoError, match="refused a token"):
        SlackAdapter(slack.app_token, slack.bot_token, slack.url).check()
    with pytest.raises(LegajoError, match="channel_not_found"):
        adapter.send(Outgoing("D9", "Hola"))
    slack.fail("chat.postMessage", "missing_scope", needed="chat:write")
    with pytest.raises(LegajoError, match="chat:write"):
        adapter.send(Outgoing("D9", "Hola"))
