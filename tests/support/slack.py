"""Slack's Web API and Socket Mode on loopback (docs.slack.dev), and the people who write to the app.

with SlackServer() as slack:
    adapter = SlackAdapter(slack.bot_token, slack.app_token, slack.url)
    slack.say("U1", "Hola")
    slack.press("U1", slack.wait_for_reply("U1"), "Sí")
"""

import html
import json
import socket
import threading
from contextlib import suppress
from itertools import count
from mimetypes import guess_type

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.support.chats import ChatServer, Reply

TEAM, BOT_USER = "T1", "UBOT"


def failure(error, status=200, headers=None, **more):
    return status, {"ok": False, "error": error, **more}, headers or {}


def ok(**fields):
    return 200, {"ok": True, **fields}, {}


def direct(person):
    """The id of a person's direct conversation with the app."""
    return f"D{person[1:]}"


class SlackServer(ChatServer):
    """A person is an id such as "U1", whose account is "T1:U1" and whose direct conversation is "D1"."""

    def __init__(self):
        super().__init__()
        self.url, self.bot_token, self.app_token = f"{self.origin}/api/", "xoxb-loopback", "xapp-1-loopback"
        self.pending = {}
        """The envelopes that were not acknowledged. Each new connection gets them again."""
        self.connections = 0
        self._channels, self._files, self._ids, self._socket = set(), {}, count(1), None
        self._sockets = serve(self._connected, "127.0.0.1", 0, close_timeout=0.1)

    def __enter__(self):
        threading.Thread(target=self._sockets.serve_forever, daemon=True).start()
        return super().__enter__()

    def __exit__(self, *error):
        self.drop_socket()
        self._sockets.shutdown()
        super().__exit__(*error)

    def say(self, person, text, channel=None, topic="", **more):
        """`text` is as typed. Returns the envelope, for `redeliver`."""
        self._channels.add(channel := channel or direct(person))
        event = {
            "type": "message",
            "user": person,
            "text": html.escape(text, quote=False),
            "ts": self._time(),
            "channel": channel,
            "channel_type": {"D": "im", "G": "mpim", "C": "channel"}[channel[0]],
            **({"thread_ts": topic} if topic else {}),
        }
        return self.deliver("events_api", {"type": "event_callback", "team_id": TEAM, "event": event | more})

    def send_file(self, person, name, data, kind="document", caption="", url=None, **more):
        self._files[key := f"F{next(self._ids)}"] = data
        file = {
            "id": key,
            "name": name,
            "size": len(data),
            "mimetype": guess_type(name)[0] or "application/octet-stream",
            "url_private_download": url or f"{self.origin}/files-pri/{key}",
            **({"subtype": "slack_audio"} if kind == "voice" else {}),
        }
        return self.say(person, caption, subtype="file_share", files=[file], **more)

    def press(self, person, reply, label):
        payload = {
            "type": "block_actions",
            "user": {"id": person, "team_id": TEAM},
            "team": {"id": TEAM},
            "channel": {"id": reply.conversation},
            "message": {"ts": "1.0", **({"thread_ts": reply.topic} if reply.topic else {})},
            "actions": [{"type": "button", "value": reply.buttons[label], "action_ts": self._time()}],
        }
        return self.deliver("interactive", payload)

    def wait_for_reply(self, conversation=None, containing=""):
        is_person = conversation and conversation.startswith("U")
        return super().wait_for_reply(direct(conversation) if is_person else conversation, containing)

    def deliver(self, kind, payload):
        envelope = {"envelope_id": f"e{next(self._ids)}", "type": kind, "payload": payload}
        with self.changed:
            self.pending[envelope["envelope_id"]] = envelope
            self._push(envelope)
        return envelope

    def redeliver(self, envelope):
        return self.deliver(envelope["type"], envelope["payload"])

    def wait_until_acknowledged(self):
        self.wait_until(lambda: not self.pending)

    def drop_socket(self):
        """As a network does, with no goodbye."""
        with self.changed, suppress(OSError):
            dropped, self._socket = self._socket, None
            if dropped:
                dropped.socket.shutdown(socket.SHUT_RDWR)

    def ask_to_reconnect(self):
        """As Slack does every few hours."""
        with self.changed:
            self._push({"type": "disconnect", "reason": "refresh_requested"})
            self._socket = None

    def fail(self, method, error, times=1, **more):
        self.script[method] += [failure(error, **more)] * times

    def rate_limit(self, method, seconds=0, times=1):
        self.script[method] += [failure("ratelimited", 429, {"retry-after": seconds})] * times

    def answer(self, path, fields, headers):
        folder, _, method = path[1:].partition("/")
        token = self.app_token if method == "apps.connections.open" else self.bot_token
        if folder == "upload":
            self._files[method] = fields["data"]
            return 200, b"OK", {}
        if headers["Authorization"] != f"Bearer {token}":
            return failure("invalid_auth") if folder == "api" else (302, b"", {"Location": "/sign-in"})
        if folder == "files-pri":
            return 200, self._files[method], {}
        channel, topic = fields.get("channel") or fields.get("channel_id"), fields.get("thread_ts", "")
        if channel and channel not in self._channels:
            return failure("channel_not_found")
        match method:
            case "auth.test":
                return ok(user="legajo", user_id=BOT_USER, team="Firm", team_id=TEAM, bot_id="B1")
            case "apps.connections.open":
                return ok(url=f"ws://127.0.0.1:{self._sockets.socket.getsockname()[1]}/link/?ticket=t")
            case "chat.postMessage":
                return self._post(channel, topic, fields)
            case "files.getUploadURLExternal":
                key = f"F{next(self._ids)}"
                return ok(file_id=key, upload_url=f"{self.origin}/upload/{key}")
            case "files.completeUploadExternal":
                files = json.loads(fields["files"])
                shared = {file["title"]: self._files[file["id"]] for file in files}
                self.add_reply(Reply(channel, topic=topic, files=shared))
                return ok(files=files)
        return failure("unknown_method")

    def _post(self, channel, topic, fields):
        blocks = fields["blocks"]
        rich = [block for block in blocks if block["type"] == "rich_text"]
        pieces = [one for block in rich for section in block["elements"] for one in section["elements"]]
        rows = [block["elements"] for block in blocks if block["type"] == "actions"]
        text = "".join(one.get("text") or one.get("url", "") for one in pieces)
        if len(fields["text"]) > 40_000 or len(text) > 12_000:
            return failure("msg_too_long")
        if (
            not 0 < len(blocks) <= 50
            or not all(one.get({"text": "text", "link": "url"}.get(one["type"])) for one in pieces)
            or any(one.get("style", {}).keys() - {"bold", "italic", "strike", "code"} for one in pieces)
            or any(not 0 < len(row) == len({one["action_id"] for one in row}) <= 25 for row in rows)
            or any(not 0 < len(one["text"]["text"]) <= 75 for row in rows for one in row)
        ):
            return failure("invalid_blocks")
        buttons = {one["text"]["text"]: one["value"] for row in rows for one in row}
        self.add_reply(Reply(channel, text, topic, buttons, raw=fields))
        return ok(channel=channel, ts=self._time())

    def _time(self):
        return f"1700000000.{next(self._ids):06}"

    def _push(self, message):
        if self._socket:
            with suppress(ConnectionClosed):
                self._socket.send(json.dumps(message))

    def _connected(self, connection):
        with self.changed:
            self._socket, self.connections = connection, self.connections + 1
            for message in ({"type": "hello"}, *self.pending.values()):
                self._push(message)
            self.changed.notify_all()
        with suppress(ConnectionClosed):
            for said in connection:
                with self.changed:
                    self.pending.pop(json.loads(said)["envelope_id"], None)
                    self.changed.notify_all()
