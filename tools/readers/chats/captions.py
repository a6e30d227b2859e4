"""Meeting transcripts as VTT or SRT. A cue is a message, and its start is its id."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable

import webvtt

from tools.readers.characters import one_line, text_of
from tools.readers.chats.dialogue import LONGEST_NAME, could_be_shown_name, is_field, is_proper_name
from tools.readers.documents.metadata import describe, title_from_name
from tools.readers.material import Block, Material, Message
from tools.readers.options import ReadOptions

_VOICE = re.compile(r"<v(?:\.[\w.-]+)? +([^<>]+)>")
_TAG = re.compile(r"</?[a-z][^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}")
_LABELLED = re.compile(rf"(?:- |>> )?([^:]{{1,{LONGEST_NAME}}}?) ?: (.+)", re.DOTALL)

Cue = tuple[str, str | None, str]
"""A caption's start, speaker and text."""


def read_captions(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    text = "\n".join(map(str.strip, text_of(data).strip().split("\n")))
    cues = webvtt.from_buffer(io.StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt")
    said = ((cue.start, *voice_and_text(cue.raw_text)) for cue in cues.captions)
    notes = [*cues.header_comments, *(note for cue in cues.captions[:1] for note in cue.comments)]
    return [transcript(name, said, options, notes)]


def voice_and_text(cue: str) -> tuple[str | None, str]:
    """A cue's speaker and text. Where several people speak, there is no speaker and the text names them."""
    voices = set(_VOICE.findall(cue))
    text = _TAG.sub("", _VOICE.sub(r"[\1] ", cue) if len(voices) > 1 else cue)
    return voices.pop() if len(voices) == 1 else None, one_line(html.unescape(text))


def cue_start(clock: str) -> str:
    """A time as HH:MM:SS.mmm, from "1:05", "1:02:05" or Teams' "0:1:5.90", whose 90 are thousandths."""
    whole, _, thousandths = clock.replace(",", ".").partition(".")
    seconds = sum(int(part) * 60**at for at, part in enumerate(reversed(whole.split(":"))))
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{int(thousandths or 0):03}"


def transcript(name: str, cues: Iterable[Cue], options: ReadOptions, notes: Iterable[str] = ()) -> Material:
    """The cues as a conversation, dated by the notes above the first cue or by the file's name."""
    described = describe(name, [Block("paragraph", note) for note in notes], options, title_from_name(name))
    return as_meeting(described, as_messages(with_speakers(list(cues))))


def as_meeting(described: Material, messages: list[Message]) -> Material:
    return Material(
        "conversation", described.title, date=described.date, messages=messages, notices=described.notices
    )


def as_messages(cues: Iterable[Cue]) -> list[Message]:
    messages = []
    starts: Counter[str] = Counter()
    for start, voice, text in cues:
        if text:
            starts[start] += 1
            cue_id = start if starts[start] == 1 else f"{start}#{starts[start]}"
            messages.append(Message(one_line(html.unescape(voice)) if voice else None, text, cue_id))
    return messages


def with_speakers(cues: list[Cue]) -> list[Cue]:
    """The cues, with an opening "Name:" taken as the speaker.

    Zoom starts every cue so. Where few cues do, a label must prove to be a name.
    """
    turns = [None if voice else _LABELLED.fullmatch(text) for _, voice, text in cues]
    counts = Counter(turn[1] for turn in turns if turn)
    names = {label for label in counts if could_be_shown_name(label) and not is_field(label)}
    recurring = {label for label in counts if counts[label] > 1}
    if 2 * sum(counts[label] for label in names | recurring) >= len(cues):
        # A surname may be a field's name too, as in "Price Waters" or "De Luca".
        names |= {label for label in recurring if is_proper_name(label) or not is_field(label)}
    else:
        opens_with_one = turns[0] is not None and turns[0][1] in names
        take_turns = opens_with_one or len(names & recurring) > 1
        sure = {label for label in names if label.isupper() or ("," not in label and is_proper_name(label))}
        likely = {label for label in names if label in recurring or ("," not in label and label[0].isupper())}
        names = sure | likely if take_turns else sure
    return [
        (start, turn[1], turn[2]) if turn and turn[1] in names else (start, voice, text)
        for (start, voice, text), turn in zip(cues, turns, strict=True)
    ]
