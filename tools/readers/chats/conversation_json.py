"""Conversations as JSON, with Spanish or English keys: a transcript in one string, or a list of messages."""

import datetime as dt
import json
import re
from collections import Counter
from typing import Any

from dateutil import parser

from tools.language.dates.written import Dated, order_notice, written_dates
from tools.language.words import fold
from tools.messages import Text
from tools.readers.characters import one_line, text_of, tidy
from tools.readers.chats.dialogue import read_dialogue
from tools.readers.chats.slack import is_slack_day, is_slack_directory, slack_messages
from tools.readers.chats.telegram import read_telegram, telegram_chats
from tools.readers.documents.metadata import title_from_name, words_of_name
from tools.readers.material import Material, Message
from tools.readers.options import ReadOptions, Unreadable

_KEYS = {
    alias: key
    for key, aliases in {
        "conversations": "conversaciones chats",
        "title": "titulo asunto subject",
        "date": "fecha time timestamp hora datetime created_at",
        "text": "texto content contenido transcript transcripcion message mensaje body",
        "messages": "mensajes",
        "speaker": "hablante author autor from de sender remitente participante role rol name nombre",
        "participants": "participantes",
        "id": "",
        "reply_to": "in_reply_to responde_a respuesta_a",
    }.items()
    for alias in (key, *aliases.split())
}
_EXAMPLE = '{"conversations": [{"title": …, "date": …, "messages": [{"speaker": …, "text": …}]}]}'
_SHAPE = Text("Use {example}.", example=_EXAMPLE)
_NO_CONVERSATIONS = Text("holds no conversations.", remedy=_SHAPE)
_CLOCK = re.compile(r"(?i)\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?")


def read_json(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    try:
        content = json.loads(text_of(data), strict=False)
    except json.JSONDecodeError as error:
        raise Unreadable(
            "is not valid JSON ({cause}, line {line}). Correct it and add it again.",
            line=error.lineno,
            column=error.colno,
            cause=error.msg,
        ) from error
    if chats := telegram_chats(content):
        return read_telegram(chats, options)
    if is_slack_day(content):
        messages = slack_messages(content, {}, options)
        return [
            Material("conversation", f"Slack: {words_of_name(name)}", messages=messages, replies="threads")
        ]
    if is_slack_directory(name, content):
        raise Unreadable(
            "is part of a Slack export. Add the whole export, as a zip.",
            cli="is part of a Slack export. Add the whole export, as a folder or a zip.",
        )
    entries = _fields(content).get("conversations", [content]) if isinstance(content, dict) else content
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Unreadable(_NO_CONVERSATIONS)
    conversations = [_fields(entry) for entry in entries]
    spoken = sum({"speaker", "text"} <= fields.keys() for fields in conversations)
    if 2 * spoken >= len(entries) > 0 and not any(
        {"title", "messages"} & fields.keys() for fields in conversations
    ):
        conversations = [{"messages": entries}]
    materials = [_conversation(fields, title_from_name(name), options) for fields in conversations]
    return _with_unique_keys(materials)


def _fields(entry: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in entry.items():
        known = _KEYS.get(fold(key).strip())
        if known and value not in (None, "") and (known not in fields or key == known):
            fields[known] = value
    return fields


def _conversation(fields: dict[str, Any], file_title: str, options: ReadOptions) -> Material:
    title = one_line(str(fields.get("title", ""))) or file_title
    material = Material("conversation", title, replies="inline")
    start = _time(fields.get("date"), None, material, options)
    body = fields.get("messages", fields.get("text"))
    if isinstance(body, str):
        listed = fields.get("participants")
        material.messages = read_dialogue(
            tidy(body), list(map(str, listed)) if isinstance(listed, list) else ()
        )
    elif isinstance(body, list):
        material.messages = [found for entry in body for found in _messages(entry, start, material, options)]
    if start:
        material.date = Dated(start.date())
    material.key = f"{title}|{fields.get('date', '')}"
    return material


def _messages(entry: Any, start: dt.datetime | None, into: Material, options: ReadOptions) -> list[Message]:
    if isinstance(entry, str):
        return read_dialogue(tidy(entry))
    fields = _fields(entry) if isinstance(entry, dict) else {}
    text = fields.get("text", "")
    if isinstance(text, list | dict) or not isinstance(entry, dict):
        raise Unreadable(
            'has a message in "{title}" whose text is not a string.', remedy=_SHAPE, title=into.title
        )
    said = tidy(str(text)).strip()
    speaker = one_line(str(fields.get("speaker", ""))) or None
    if not said:
        return []
    own, answered = (one_line(str(fields[key])) if key in fields else None for key in ("id", "reply_to"))
    return [Message(speaker, said, own, _time(fields.get("date"), start, into, options), answered)]


def _time(value: Any, start: dt.datetime | None, into: Material, options: ReadOptions) -> dt.datetime | None:
    if value is None:
        return None
    written = str(value).strip()
    try:
        if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", written):
            seconds = float(written) / (1000 if float(written) > 1e11 else 1)
            return options.local(dt.datetime.fromtimestamp(seconds, dt.UTC))
        if _CLOCK.fullmatch(written):
            return parser.parse(written, default=start.replace(second=0)) if start else None
        time = dt.datetime.fromisoformat(written)
        # Midnight in UTC is how programs write a day with no time, which must not become the day before.
        return time if time.time() == dt.time() else options.local(time)
    except (ValueError, OverflowError):
        for found in written_dates(fold(written), options.day_first):
            if found.ambiguous and not into.notices:
                into.notices.append(order_notice(written, found.date.day, options.day_first))
            clock = _CLOCK.search(written, found.end)
            day = dt.datetime.combine(found.date.day, dt.time())
            return _time(clock[0], day, into, options) if clock else day
        notice = Text(
            'The date "{written}" in "{title}" was not understood. Write it as 2024-03-31.',
            written=written[:40],
            title=into.title,
        )
        into.notices.append(notice)
        return None


def _with_unique_keys(materials: list[Material]) -> list[Material]:
    """The conversations that have messages, each with a key of its own.

    Those with the same title and date are told apart by their first words, which survive reordering.
    """
    kept = [material for material in materials if material.messages]
    if not kept:
        raise Unreadable(_NO_CONVERSATIONS)
    kept[0].unread += [
        Text('"{title}" has no messages.', title=found.title) for found in materials if not found.messages
    ]
    shared = Counter(material.key for material in kept)
    seen: Counter[str] = Counter()
    for material in kept:
        if shared[material.key] > 1:
            material.key += f"|{material.messages[0].text[:80]}"
        seen[material.key] += 1
        if seen[material.key] > 1:
            material.key += f"|{seen[material.key]}"
    return kept
