"""The text files that Zoom saves from a meeting: its captions and its chat."""

import datetime as dt
import re
from dataclasses import replace

from tools.language.dates.written import Dated, numeric_date
from tools.readers.chats.captions import as_meeting, as_messages, cue_start
from tools.readers.documents.metadata import describe
from tools.readers.material import Material, Message
from tools.readers.options import ReadOptions

_CLOCK = r"(?P<clock>(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d)"
_DAY = r"(?:(?P<day>\d{4}-\d\d-\d\d) )?"
_FROM = rf"{_DAY}{_CLOCK}\s{{1,3}}(?:From|De) {{1,2}}"
_CAPTION = re.compile(rf"\[(?P<speaker>.{{1,80}})\] {_CLOCK}")
_CHAT = re.compile(
    rf"{_FROM}(?P<speaker>[^:]{{1,80}}?)"
    r"(?: {1,3}(?:[Tt]o|para|a) (?P<to>[^:]{1,100}):| :)(?:\s(?P<text>.*))?"
)
_CLOUD_CHAT = re.compile(rf"{_CLOCK}\t(?P<speaker>[^\t]{{1,80}}):\t(?P<text>.*)")
# `Replying to "Can we…"` above a blank line, and `Reacted to "Can we…" with 👍`, in any language.
_REFERS = re.compile(
    r'[^"\n]{2,40} "(?P<opening>.{1,200}?)(?:\.\.\.|…)?"(?:\n\n(?P<reply>.+)|[^"\n]{0,30})', re.DOTALL
)
_EMOJI = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")
_FOLDER = re.compile(r"(\d{4})-(\d\d)-(\d\d) \d\d\.\d\d\.\d\d (?P<topic>.+)")
_LOOKS_BACK = 200


def read_zoom(name: str, text: str, options: ReadOptions) -> Material | None:
    """The captions or the chat, or None if the text is something else."""
    opening = text.lstrip().partition("\n")[0].strip()
    layout = next((layout for layout in (_CAPTION, _CHAT, _CLOUD_CHAT) if layout.fullmatch(opening)), None)
    if layout is None:
        return None
    entries: list[tuple[dict[str, str], list[str]]] = []
    for line in map(str.strip, text.strip().split("\n")):
        if head := layout.fullmatch(line):
            entries.append((head.groupdict(""), [head.groupdict("").get("text", "")]))
        else:
            entries[-1][1].append(line)
    said = [(head, text) for head, lines in entries if (text := "\n".join(lines).strip())]
    messages = as_messages((cue_start(head["clock"]), head["speaker"], text) for head, text in said)
    if layout is not _CAPTION:
        messages = _chat(messages, [head for head, _ in said])
    material = as_meeting(describe(name, [], options), messages)
    is_timed = any(message.time for message in messages)
    return replace(material, date=None if is_timed else material.date, replies="inline") if messages else None


def name_after_folder(material: Material, folder: str) -> None:
    """Add the topic and day in a Zoom folder's name, as every meeting's files have the same names."""
    if (named := _FOLDER.fullmatch(folder)) and (day := numeric_date(named[1], named[2], named[3], True)):
        material.title = f"{named['topic']}: {material.title}"
        if not (material.date or any(message.time for message in material.messages)):
            material.date = Dated(day, origin="name")


def _chat(messages: list[Message], heads: list[dict[str, str]]) -> list[Message]:
    """The messages with their times and replies, less reactions. Zoom cites a message by its opening."""
    chat: list[Message] = []
    for message, head in zip(messages, heads, strict=True):
        text, answered = message.text, None
        if refers := _REFERS.fullmatch(text):
            earlier = reversed(chat[-_LOOKS_BACK:])
            parent = next((one for one in earlier if one.text.startswith(refers["opening"].strip())), None)
            if parent and refers["reply"]:
                text, answered = refers["reply"], parent.id
            elif parent and _EMOJI.search(text.replace(refers["opening"], "")):
                continue
        # "Luis(Direct Message)" was for Luis alone.
        if head.get("to", "").rstrip().endswith(")"):
            text += f"\n[→ {head['to'].rpartition('(')[0].strip()}]"
        time = dt.datetime.fromisoformat(f"{head['day']} {head['clock']:0>8}") if head.get("day") else None
        chat.append(replace(message, text=text, time=time, reply_to=answered))
    return chat
