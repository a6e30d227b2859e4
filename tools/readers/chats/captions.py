"""Meeting transcripts as VTT or SRT. A cue is a message, and its start is its id."""

import html
import io
import re
from collections import Counter
from collections.abc import Iterable

import webvtt

from tools.readers.characters import one_line, text_of
from tools.readers.chats.dialogue import could_speak, split_turn
from tools.readers.material import Material, Message
from tools.readers.metadata import describe
from tools.readers.options import ReadOptions

_VOICE = re.compile(r"<v(?:\.[\w.-]+)? +([^<>]+)>")
_TAG = re.compile(r"</?[a-z][^<>]*>|<\d[\d:.]+>|\{\\[^{}]*\}")


def read_captions(name: str, data: bytes, options: ReadOptions) -> list[Material]:
    text = "\n".join(map(str.strip, text_of(data).strip().split("\n")))
    cues = webvtt.from_buffer(io.StringIO(text), format="vtt" if text.startswith("WEBVTT") else "srt")
    return [transcript(name, ((cue.start, *_said(cue.raw_text)) for cue in cues.captions), options)]


def _said(cue: str) -> tuple[str | None, str]:
    """A cue in which several people speak has no speaker, and names them in its text."""
    voices = set(_VOICE.findall(cue))
    text = _TAG.sub("", _VOICE.sub(r"[\1] ", cue) if len(voices) > 1 else cue)
    return voices.pop() if len(voices) == 1 else None, one_line(html.unescape(text))


def transcript(name: str, cues: Iterable[tuple[str, str | None, str]], options: ReadOptions) -> Material:
    """From each cue's start, speaker and text. Only the file's name can say which day it was."""
    messages = []
    starts: Counter[str] = Counter()
    for start, voice, text in cues:
        turn = None if voice else split_turn(text)
        if turn and turn[1] and could_speak(turn[0]):
            voice, text = turn
        if text:
            starts[start] += 1
            cue_id = start if starts[start] == 1 else f"{start}#{starts[start]}"
            messages.append(Message(one_line(html.unescape(voice)) if voice else None, text, cue_id))
    named = describe(name, [], options)
    return Material("conversation", named.title, date=named.date, messages=messages, notices=named.notices)
