"""Telegram Desktop's exports: JSON, of one chat or the whole account, and HTML."""

import datetime as dt
from pathlib import PurePosixPath
from typing import Any

from dateutil import parser

from tools.readers.characters import one_line, tidy
from tools.readers.html import element_blocks
from tools.readers.material import Material, Message


def telegram_chats(content: Any) -> list[dict[str, Any]]:
    """Empty if the JSON is something else."""
    if not isinstance(content, dict):
        return []
    if {"type", "id", "messages"} <= content.keys() and not {"title", "date"} & content.keys():
        is_telegram = any("from" in entry or "actor" in entry for entry in content["messages"][:50])
        return [content] if is_telegram else []
    lists = (content.get(key) for key in ("chats", "left_chats"))
    return [chat for listed in lists if isinstance(listed, dict) for chat in listed.get("list", [])]


def read_telegram(chat: dict[str, Any]) -> Material:
    messages = [
        Message(
            one_line(entry.get("from") or "") or None,
            text,
            str(entry["id"]),
            dt.datetime.fromisoformat(entry["date"]),
        )
        for entry in chat["messages"]
        if entry.get("type") != "service" and (text := _text(entry))
    ]
    title = f"Telegram: {one_line(chat.get('name') or chat['type'].replace('_', ' '))}"
    return Material("conversation", title, f"telegram:{chat['id']}", messages=messages)


def _text(entry: dict[str, Any]) -> str:
    parts = entry.get("text") or ""
    lines = [
        parts if isinstance(parts, str) else "".join(p if isinstance(p, str) else p["text"] for p in parts)
    ]
    if entry.get("forwarded_from"):
        lines[0] = f"[↪ {entry['forwarded_from']}] {lines[0]}"
    if poll := entry.get("poll"):
        lines += [
            poll["question"],
            *(f"- {answer['text']}: {answer['voters']}" for answer in poll["answers"]),
        ]
    if path := entry.get("file") or entry.get("photo"):
        # In place of a file that was left out, the export has a sentence in brackets.
        left_out = entry.get("file_name") or entry.get("media_type") or "photo"
        lines.append(f"[{left_out if path.startswith('(') else PurePosixPath(path).name}]")
    return tidy("\n".join(lines)).strip()


def is_telegram_page(page: Any) -> bool:
    return bool(page.find_class("chat_page") and page.find_class("history"))


def read_telegram_page(page: Any) -> Material:
    def part(element: Any, name: str) -> Any:
        return element.xpath(f"./div[@class='body']/div[contains(concat(' ', @class, ' '), ' {name} ')]")

    messages = []
    speaker = None
    for entry in page.xpath("//div[contains(@class, 'message default')]"):
        # A run of messages names its sender once.
        speaker = next((one_line(found.text or "") for found in part(entry, "from_name")), speaker)
        parts = [found for name in ("forwarded", "text", "media_wrap") for found in part(entry, name)]
        text = "\n".join(block.text for found in parts for block in element_blocks(found))
        time = parser.parse(part(entry, "date")[0].get("title").replace("UTC", ""), dayfirst=True)
        if text:
            messages.append(Message(speaker, text, entry.get("id", "").removeprefix("message"), time))
    name = one_line(page.xpath("string(//div[@class='page_header']//div[contains(@class, 'text')])"))
    return Material("conversation", f"Telegram: {name}", f"telegram:{name}", messages=messages)
