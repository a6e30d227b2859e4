"""Slack, by Socket Mode, which needs no public address."""

import html
import json
import logging
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from typing import Any, Literal
from urllib.parse import urlsplit

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web import SlackResponse
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from tools.channels import network
from tools.channels.adapter import Button, File, Incoming, Outgoing
from tools.channels.formatting import Run, plain, split, styled, with_links
from tools.channels.network import Refused, Unavailable, retried
from tools.stopping import POLL_SECONDS, unless_stopped

Json = dict[str, Any]

MAX_UNITS = 3000
_NAME = "Slack"
_MOST_BUTTONS, _LONGEST_LABEL = 25, 75
_TOKEN = re.compile(r"[\w.-]+", re.ASCII)
_BAD_TOKEN = {
    "invalid_auth",
    "not_authed",
    "account_inactive",
    "token_revoked",
    "token_expired",
    "team_disabled",
    "not_allowed_token_type",
}
_PASSING = {"ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
# The others are edits, deletions, joins and the like.
_WRITTEN = (None, "file_share", "thread_broadcast")
_MARKED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# The libraries would log people's messages and the socket's secret address.
_SILENT = logging.Logger("slack_sdk", logging.CRITICAL)


class SlackAdapter:
    def __init__(self, bot_token: str, app_token: str, api_url: str | None = None) -> None:
        self._bot_token, self._app_token = bot_token.strip(), app_token.strip()
        self._url = network.secure_url(api_url or "https://slack.com/api")
        self._web = WebClient(
            self._bot_token, f"{self._url}/", network.TIMEOUT_SECONDS, logger=_SILENT, retry_handlers=[]
        )

    def check(self) -> str:
        name = self._call(self._web.auth_test)["user"]
        self._socket_url()
        return f"@{name}"

    def listen(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        network.keep_listening(partial(self._session, receive, stop), stop)

    def send(self, message: Outgoing) -> None:
        place = {"channel": message.conversation, "thread_ts": message.topic or None}
        parts = split(styled(message.markdown), MAX_UNITS) or [[Run("…")]] * bool(message.buttons)
        for part in parts:
            post = partial(
                self._call,
                self._web.chat_postMessage,
                blocks=[_rich_text(part), *(_actions(message.buttons) if part is parts[-1] else [])],
                # Only notifications show this text, but Slack would read a mention in it.
                text=html.escape(plain(part), quote=False),
                mrkdwn=False,
                parse="none",
                unfurl_links=False,
                unfurl_media=False,
            )
            retried(partial(post, **place))
        for name, data in message.files:
            retried(partial(self._call, self._web.files_upload_v2, filename=name, file=data, **place))

    def show_busy(self, conversation: str) -> None:
        """Slack lets no ordinary app show that it is typing."""

    def _socket_url(self) -> str:
        return str(self._call(self._web.apps_connections_open, app_token=self._app_token)["url"])

    def _session(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        """One connection. The SDK's own socket takes a minute to notice a drop, and hides a revoked token."""
        own_user = unless_stopped(lambda: self._call(self._web.auth_test), stop)["user_id"]
        url = unless_stopped(self._socket_url, stop)
        try:
            socket = connect(url, logger=_SILENT, close_timeout=1)
        except (WebSocketException, OSError):
            raise Unavailable(_NAME) from None
        with socket, suppress(ConnectionClosed):
            while not stop.is_set():
                try:
                    envelope = json.loads(socket.recv(POLL_SECONDS))
                except TimeoutError:
                    continue
                if envelope.get("reason") == "link_disabled":
                    raise Refused("Socket Mode is off for this Slack app. Turn it on in the app's settings.")
                if envelope.get("reason") == "too_many_websockets":
                    raise Unavailable(_NAME)
                if envelope["type"] == "disconnect":  # Slack renews each connection every few hours.
                    return
                payload = envelope.get("payload", {})
                if incoming := _press(payload) or self._message(payload, own_user):
                    receive(incoming)
                if "envelope_id" in envelope:
                    socket.send(json.dumps({"envelope_id": envelope["envelope_id"]}))
            return
        raise Unavailable(_NAME)

    def _message(self, payload: Json, own_user: str) -> Incoming | None:
        event = payload.get("event", {})
        is_written = event.get("type") == "message" and event.get("subtype") in _WRITTEN
        if not is_written or event.get("bot_id") or event.get("user") in (None, own_user, "USLACKBOT"):
            return None
        team = event.get("user_team") or event.get("team") or payload["team_id"]
        return Incoming(
            id=f"{team}:{event['channel']}:{event['ts']}",
            account=f"{team}:{event['user']}",
            conversation=event["channel"],
            is_direct=event.get("channel_type") == "im",
            text=_as_typed(event.get("text") or ""),
            topic=event.get("thread_ts", ""),
            files=tuple(
                File(file.get("name") or "file", _kind(file), file.get("size"), partial(self._fetch, file))
                for file in event.get("files", ())
            ),
        )

    def _fetch(self, file: Json) -> bytes:
        """A file kept elsewhere, as in Google Drive, has an address that must not get the token."""
        url = file.get("url_private_download") or file.get("url_private", "")
        if urlsplit(url)[:2] not in (("https", "files.slack.com"), urlsplit(self._url)[:2]):
            raise network.no_file(_NAME)
        return retried(lambda: network.download(_NAME, url, {"Authorization": f"Bearer {self._bot_token}"}))

    def _call(self, method: Callable[..., SlackResponse], **fields: Any) -> SlackResponse:
        refused = Refused("Slack refused a token. Copy the bot token and the app-level token again.")
        if not (_TOKEN.fullmatch(self._bot_token) and _TOKEN.fullmatch(self._app_token)):
            raise refused
        try:
            return method(**fields)
        except SlackApiError as error:
            reply = error.response
        except (SlackClientError, OSError, HTTPException):
            raise Unavailable(_NAME) from None
        cause = reply.get("error")
        if cause in _BAD_TOKEN:
            raise refused
        if cause == "missing_scope":
            raise Refused("The Slack app lacks the scope {scope}. Add it.", scope=reply.get("needed"))
        if cause in _PASSING or reply.status_code != 200:
            raise Unavailable(_NAME, network.retry_after(reply.headers))
        raise network.rejected(_NAME, cause)


def _press(payload: Json) -> Incoming | None:
    if payload.get("type") != "block_actions" or "channel" not in payload:
        return None
    action, user, channel = payload["actions"][0], payload["user"], payload["channel"]["id"]
    account = f"{user.get('team_id') or payload['team']['id']}:{user['id']}"
    return Incoming(
        id=f"{account}:{channel}:{action['action_ts']}",
        account=account,
        conversation=channel,
        is_direct=channel.startswith("D"),
        topic=payload.get("message", {}).get("thread_ts", ""),
        pressed=action.get("value", ""),
    )


def _as_typed(text: str) -> str:
    """Slack wraps addresses, as `<mailto:a@b.es|a@b.es>`, and escapes three characters."""
    return html.unescape(_MARKED.sub(lambda found: found[2] or found[1], text))


def _kind(file: Json) -> Literal["voice", "photo", "document"]:
    if file.get("subtype") == "slack_audio":
        return "voice"
    return "photo" if file.get("mimetype", "").startswith("image/") else "document"


def _rich_text(runs: Sequence[Run]) -> Json:
    """Slack shows rich text as it is given, so nothing in it can become a mention or a hidden link."""
    elements = [
        {
            **({"type": "link", "url": text} if "link" in styles else {"type": "text", "text": text}),
            **({"style": dict.fromkeys(styles - {"link"}, True)} if styles - {"link"} else {}),
        }
        for text, styles in with_links(runs)
    ]
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


def _actions(buttons: Sequence[Button]) -> list[Json]:
    elements = [
        {
            "type": "button",
            "action_id": f"button-{at}",
            "text": {"type": "plain_text", "text": button.label[:_LONGEST_LABEL], "emoji": False},
            "value": button.value,
        }
        for at, button in enumerate(buttons)
    ]
    starts = range(0, len(elements), _MOST_BUTTONS)
    return [{"type": "actions", "elements": elements[at : at + _MOST_BUTTONS]} for at in starts]
