"""Telegram's Bot API, by long polling.

It is called with httpx: pyTelegramBotAPI is under the GPL, and python-telegram-bot and aiogram need an
older httpx and pydantic than Legajo does.
"""

import json
import logging
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import httpx

from tools.channels import network
from tools.channels.adapter import File, Incoming, Outgoing
from tools.channels.formatting import Run, plain, split, styled, units
from tools.channels.network import Refused, Unavailable, retried
from tools.errors import LegajoError
from tools.lazy import lazy
from tools.readers.options import MB
from tools.result import Language
from tools.stopping import unless_stopped

Json = dict[str, Any]

MAX_UNITS = 4096
MAX_DOWNLOAD_BYTES, MAX_UPLOAD_BYTES = 20 * MB, 50 * MB
_NAME = "Telegram"
_POLL_SECONDS = 25
# One conflict is usual after a restart. More in a row mean that another program reads this bot's messages.
_MOST_CONFLICTS = 3
_TOKEN = re.compile(r"\d+:[\w-]+", re.ASCII)
_TOKEN_IN_URL = re.compile(r"(?<=/bot)\d+(?::|%3A)[\w-]+")
_MENTION = re.compile(r"(?<!\w)@(?=\w)")
_LANGUAGES: dict[str, Language] = {"es": "es", "en": "en"}
_UNNAMED = {"document": "file", "audio": "audio.mp3", "video": "video.mp4", "video_note": "video.mp4"}


class _Conflict(Refused):
    pass


def _hide_token(record: logging.LogRecord) -> bool:
    record.msg, record.args = _TOKEN_IN_URL.sub("…", record.getMessage()), ()
    return True


# httpx logs the address of each request, and Telegram's addresses hold the token.
logging.getLogger("httpx").addFilter(_hide_token)


class TelegramAdapter:
    def __init__(self, token: str, api_url: str | None = None) -> None:
        self._token = token.strip()
        self._url = network.secure_url(api_url or "https://api.telegram.org")
        self._offset = self._conflicts = 0

    @lazy
    def _http(self) -> httpx.Client:
        # No connection is kept open, so the adapter needs no closing.
        return httpx.Client(timeout=network.TIMEOUT_SECONDS, limits=httpx.Limits(max_keepalive_connections=0))

    def check(self) -> str:
        return f"@{self._call('getMe')['username']}"

    def listen(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        self._conflicts = 0
        network.keep_listening(partial(self._poll, receive, stop), stop)

    def send(self, message: Outgoing) -> None:
        place = {"chat_id": message.conversation}
        if message.topic:
            place["message_thread_id"] = message.topic
        # A word joiner keeps Telegram from reading @name as a mention.
        runs = [
            run if "code" in run.styles else run._replace(text=_MENTION.sub("@\u2060", run.text))
            for run in styled(message.markdown)
        ]
        parts = split(runs, MAX_UNITS) or [[Run("…")]] * bool(message.buttons)
        keys = [[{"text": button.label, "callback_data": button.value}] for button in message.buttons]
        for part in parts:
            fields: Json = {"text": plain(part), "entities": [*_entities(part)], **place}
            if keys and part is parts[-1]:
                fields["reply_markup"] = {"inline_keyboard": keys}
            retried(partial(self._call, "sendMessage", link_preview_options={"is_disabled": True}, **fields))
        for name, data in message.files:
            if len(data) > MAX_UPLOAD_BYTES:
                raise network.too_large(_NAME, MAX_UPLOAD_BYTES)
            retried(partial(self._call, "sendDocument", {"document": (name, data)}, **place))

    def show_busy(self, conversation: str) -> None:
        with suppress(LegajoError):
            self._call("sendChatAction", chat_id=conversation, action="typing")

    def _poll(self, receive: Callable[[Incoming], None], stop: threading.Event) -> None:
        wanted = {"timeout": _POLL_SECONDS, "allowed_updates": ["message", "callback_query"]}
        try:
            updates = unless_stopped(
                lambda: self._call("getUpdates", None, offset=self._offset, **wanted), stop
            )
        except _Conflict:
            self._conflicts += 1
            if self._conflicts >= _MOST_CONFLICTS:
                raise
            raise Unavailable(_NAME) from None
        # After a week of silence Telegram numbers its updates afresh, so a used offset is not kept.
        self._offset = self._conflicts = 0
        for update in updates:
            if incoming := self._incoming(update):
                receive(incoming)
            self._offset = update["update_id"] + 1
            if press := update.get("callback_query"):
                with suppress(LegajoError):  # It only stops the button's spinner, and may be too late.
                    self._call("answerCallbackQuery", callback_query_id=press["id"])

    def _incoming(self, update: Json) -> Incoming | None:
        press = update.get("callback_query", {})
        message = (press or update).get("message", {})
        sender = message and (press or message).get("from")
        if not sender or sender.get("is_bot"):
            return None
        chat, bot = message["chat"], self._token.partition(":")[0]
        incoming = Incoming(
            id=f"{bot}:press:{press['id']}" if press else f"{bot}:{chat['id']}:{message['message_id']}",
            account=str(sender["id"]),
            conversation=str(chat["id"]),
            is_direct=chat["type"] == "private",
            text="" if press else message.get("text") or message.get("caption", ""),
            topic=str(message["message_thread_id"]) if message.get("is_topic_message") else "",
            files=() if press else tuple(self._files(message)),
            pressed=press.get("data"),
            language=_LANGUAGES.get(sender.get("language_code", "")[:2]),
        )
        return incoming if incoming.text or incoming.files or incoming.pressed else None

    def _files(self, message: Json) -> Iterator[File]:
        if voice := message.get("voice"):
            yield File("voice.ogg", "voice", voice.get("file_size"), partial(self._fetch, voice))
        if sizes := message.get("photo"):
            photo = max(sizes, key=lambda size: size["width"])
            name = f"photo-{message['message_id']}.jpg"
            yield File(name, "photo", photo.get("file_size"), partial(self._fetch, photo))
        for field, unnamed in _UNNAMED.items():
            if file := message.get(field):
                name = file.get("file_name") or unnamed
                yield File(name, "document", file.get("file_size"), partial(self._fetch, file))

    def _fetch(self, file: Json) -> bytes:
        if file.get("file_size", 0) > MAX_DOWNLOAD_BYTES:
            raise network.too_large(_NAME, MAX_DOWNLOAD_BYTES)
        path = retried(lambda: self._call("getFile", file_id=file["file_id"])).get("file_path")
        if not path:
            raise network.no_file(_NAME)
        return retried(lambda: network.download(_NAME, f"{self._url}/file/bot{self._token}/{path}"))

    def _call(self, method: str, files: dict[str, tuple[str, bytes]] | None = None, /, **fields: Any) -> Any:
        refused = Refused("Telegram refused the bot's token. Get a new one from @BotFather.")
        if not _TOKEN.fullmatch(self._token):
            raise refused
        form = {name: one if isinstance(one, str) else json.dumps(one) for name, one in fields.items()}
        try:
            reply = self._http.post(f"{self._url}/bot{self._token}/{method}", data=form, files=files)
            body = reply.json()
        except (httpx.HTTPError, ValueError):
            raise Unavailable(_NAME) from None
        if body.get("ok"):
            return body["result"]
        if reply.status_code in (401, 404):
            raise refused
        if reply.status_code == 409:
            raise _Conflict("Another program or a webhook takes this Telegram bot's messages. Stop it first.")
        if reply.status_code == 429 or reply.is_server_error:
            raise Unavailable(_NAME, body.get("parameters", {}).get("retry_after", 0))
        raise network.rejected(_NAME, str(body.get("description")).replace(self._token, "…"))


def _entities(runs: Sequence[Run]) -> Iterator[Json]:
    """Styles go beside the text, so nothing in the text needs escaping."""
    offset = 0
    for run in runs:
        yield from ({"type": one, "offset": offset, "length": units(run.text)} for one in sorted(run.styles))
        offset += units(run.text)
