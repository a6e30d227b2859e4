"""Telegram Desktop's exports: JSON, of one chat or the whole account, and HTML."""

import datetime as dt
import re
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from dateutil import parser

from tools.readers.characters import one_line, tidy
from tools.readers.chats.forwards import forwarded
from tools.readers.markup.html import element_blocks
from tools.readers.markup.tree import Element
from tools.readers.material import Material, Message
from tools.readers.options import ReadOptions

_CHAT_TYPE = re.compile(r"\w+_(chat|group|supergroup|channel)|saved_messages")
_OWN_FIELDS = {
    "from_id",
    "actor_id",
    "date_unixtime",
    "text_entities",
    "reply_to_message_id",
    "forwarded_from",
}
_DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
_LINKED_MESSAGE = re.compile(r"#go_to_message(-?\d+)")

Entry = dict[str, Any]


def telegram_chats(content: Any) -> list[Entry]:
    """The chats in a Telegram export. Empty if the JSON is something else."""
    if not isinstance(content, dict):
        return []
    if isinstance(content.get("messages"), list):
        return [content] if _is_chat(content) else []
    lists = (content.get(key) for key in ("chats", "left_chats"))
    return [chat for listed in lists if isinstance(listed, dict) for chat in listed.get("list", [])]


def _is_chat(content: Entry) -> bool:
    """Whether the JSON is a Telegram chat. One typical field will do, as other programs trim exports."""
    entries = [entry for entry in content["messages"][:50] if isinstance(entry, dict)]
    if {"title", "date"} & content.keys() or not any({"from", "actor"} & entry.keys() for entry in entries):
        return False
    if {"type", "id"} <= content.keys():
        return True
    is_marked = _CHAT_TYPE.fullmatch(str(content.get("type"))) or any(
        _OWN_FIELDS & entry.keys() or isinstance(entry.get("text"), list) for entry in entries
    )
    has_text = any({"text", "text_entities"} & entry.keys() for entry in entries)
    has_its_dates = all(_DATE.fullmatch(str(entry["date"])) for entry in entries if entry.get("date"))
    return bool(is_marked) and has_text and has_its_dates


def read_telegram(chats: list[Entry], options: ReadOptions) -> list[Material]:
    materials = []
    seen: Counter[str] = Counter()
    for chat in chats:
        messages = [
            Message(
                one_line(entry.get("from") or "") or None,
                text,
                _id(entry, "id"),
                _time(entry, options),
                _answered(entry),
            )
            for entry in chat.get("messages") or []
            if entry.get("type") != "service" and (text := _text(entry))
        ]
        name = one_line(chat.get("name") or (chat.get("type") or "chat").replace("_", " "))
        seen[key := _id(chat, "id") or name] += 1
        materials.append(_chat(name, key if seen[key] == 1 else f"{key}|{seen[key]}", messages))
    return materials


def _chat(name: str, key: str, messages: list[Message]) -> Material:
    return Material(
        "conversation", f"Telegram: {name}", f"telegram:{key}", messages=messages, replies="inline"
    )


def _id(entry: Entry, field: str) -> str | None:
    return None if entry.get(field) is None else str(entry[field])


def _answered(entry: Entry) -> str | None:
    """The id of the message replied to. One in another chat gets a prefix, so that it matches none here."""
    number, chat = _id(entry, "reply_to_message_id"), _id(entry, "reply_to_peer_id")
    return f"{chat}/{number}" if chat else number


def _time(entry: Entry, options: ReadOptions) -> dt.datetime | None:
    if entry.get("date"):
        return dt.datetime.fromisoformat(entry["date"])
    seconds = entry.get("date_unixtime")
    return options.local(dt.datetime.fromtimestamp(int(seconds), dt.UTC)) if seconds else None


def _text(entry: Entry) -> str:
    parts = entry.get("text") or entry.get("text_entities") or ""
    lines = [
        parts
        if isinstance(parts, str)
        else "".join(part if isinstance(part, str) else part.get("text", "") for part in parts)
    ]
    if poll := entry.get("poll"):
        lines.append(poll.get("question", ""))
        for answer in poll.get("answers") or []:
            votes = f": {answer['voters']}" if "voters" in answer else ""
            lines.append(f"- {answer.get('text', '')}{votes}")
    if "forwarded_from" in entry:  # It is null for an account that was deleted.
        lines = forwarded(tidy("\n".join(lines)), entry["forwarded_from"])
    if path := entry.get("file") or entry.get("photo"):
        # In place of a file that was left out, the export has a sentence in brackets.
        left_out = entry.get("file_name") or entry.get("media_type") or "photo"
        lines.append(f"[{left_out if path.startswith('(') else PurePosixPath(path).name}]")
    return tidy("\n".join(lines)).strip()


def is_telegram_page(page: Element) -> bool:
    return bool(page.find_class("chat_page") and page.find_class("history"))


def read_telegram_page(page: Element) -> Material:
    messages = []
    speaker = author = written = None
    for entry in page.xpath("//div[contains(@class, 'message default')]"):
        own = entry.get("id", "").removeprefix("message") or None
        for body in _parts(entry, "body"):
            # A run of messages names its sender once, and a run of forwards their author.
            speaker = next((one_line(found.text or "") for found in _parts(body, "from_name")), speaker)
            lines = _lines(body, "text", "media_wrap")
            for forward in _parts(body, "body"):
                for named in _parts(forward, "from_name"):
                    author, written = named.text, _page_time(named.xpath("string(span)"))
                lines += forwarded("\n".join(_lines(forward, "text")), author, written and written.date())
                lines += _lines(forward, "media_wrap")
            time = next((_page_time(found.get("title", "")) for found in _parts(body, "date")), None)
            if lines:
                messages.append(Message(speaker, "\n".join(lines), own, time, _page_answered(body, own)))
    name = one_line(page.xpath("string(//div[@class='page_header']//div[contains(@class, 'text')])"))
    return _chat(name, name, messages)


def _parts(element: Element, name: str) -> list[Element]:
    return [child for child in element.iterchildren("div") if name in child.get("class", "").split()]


def _lines(body: Element, *names: str) -> list[str]:
    return [block.text for name in names for part in _parts(body, name) for block in element_blocks(part)]


def _page_time(written: str) -> dt.datetime | None:
    return parser.parse(written.replace("UTC", ""), dayfirst=True) if written.strip() else None


def _page_answered(body: Element, own: str | None) -> str | None:
    """The id of the message replied to. One in another chat has no link, and gets an id that none has."""
    for reply in _parts(body, "reply_to"):
        link = _LINKED_MESSAGE.search(reply.xpath("string(a/@href)"))
        return link[1] if link else f"elsewhere/{own}"
    return None
