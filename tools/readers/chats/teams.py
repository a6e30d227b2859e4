"""Teams' transcripts in Word, or saved from it as text.

Older ones have a cue's times, its speaker and its words, on three lines. Newer ones have a heading, and
then a speaker and a time on one line, with the words below.
"""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tools.language.dates.written import written_dates
from tools.language.words import fold
from tools.readers.chats.captions import (
    Cue,
    as_meeting,
    as_messages,
    cue_start,
    voice_and_text,
    with_speakers,
)
from tools.readers.chats.dialogue import LONGEST_NAME, could_be_shown_name, is_proper_name
from tools.readers.documents.metadata import describe
from tools.readers.material import Block, Material, Message
from tools.readers.options import ReadOptions

_CUE_TIME = r"\d\d?:\d\d?:\d\d?(?:[.,]\d{1,3})?"
_TIMES = re.compile(rf"(?P<clock>{_CUE_TIME}) ?--> ?{_CUE_TIME}")
_CLOCK = r"(?P<clock>\d{1,3}(?::[0-5]\d){1,2})"
_NAME = rf"(?P<speaker>\S.{{0,{LONGEST_NAME}}}?)"
# Word's own transcriber puts the time first.
_TURNS = re.compile(rf"(?:{_NAME}\s+)?{_CLOCK}"), re.compile(rf"{_CLOCK}(?:\s+{_NAME})?")
_RECORDING = re.compile(r"(?P<title>.+)-(?P<day>\d{8})_\d{6}(?:UTC)?-.+")
_DURATION = re.compile(r"(?:\d+ ?h )?(?:\d+ ?m(?:in)? )?\d+ ?s")
_TRANSCRIPT = re.compile(r"(?i)trans[ck]ri[pbç]\w*")
_ANY_TIME = re.compile(r"\d:\d")
_CUE_ID = re.compile(r"\d+|[\da-f-]{36}/\d+-\d+")
_WEEKDAY = re.compile(r"(?:\w+, )?")
_HOUR = re.compile(r"(?:\D{1,8}\d\d?[:.]\d\d.{0,6})?")
_MOST_HEAD_LINES = 8
_MOST_NOTICE_WORDS = 5
_LONGEST_HEAD_LINE = 250


@dataclass
class _Turn:
    start: str
    speaker: str | None
    lines: list[str]
    """The lines that follow the speaker and time in the same paragraph."""
    below: list[Block] = field(default_factory=list)

    @property
    def said(self) -> list[str]:
        return self.lines or [line for block in self.below[:1] for line in block.text.split("\n")]

    @property
    def after(self) -> list[Block]:
        return self.below if self.lines else self.below[1:]


def meeting_transcript(name: str, blocks: list[Block], options: ReadOptions) -> Material | None:
    """The blocks as a meeting. None for an ordinary document, even one with a transcript or a timetable."""
    opening = blocks[: _MOST_HEAD_LINES + 1]
    if not any(_ANY_TIME.search(block.text) for block in opening) or any(
        block.kind == "table" for block in blocks
    ):
        return None
    for layout in (_TIMES, *_TURNS):
        head, turns = _split(blocks, layout)
        if not turns or len(head) > _MOST_HEAD_LINES or any(len(line) > _LONGEST_HEAD_LINE for line in head):
            continue
        speakers = {turn.speaker for turn in turns if turn.speaker}
        # A heading among the turns means that someone has written sections of their own.
        headings = (block.text for turn in turns for block in turn.after if block.kind == "heading")
        if layout is _TIMES:
            if not any(headings):
                return _meeting(name, head, speakers, _timed_cues(turns), options)
        elif _is_recording(head, turns, speakers) and all(_is_notice(text, speakers) for text in headings):
            return _meeting(name, head, speakers, _spoken_cues(turns, speakers), options)
    return None


def _split(blocks: list[Block], layout: re.Pattern[str]) -> tuple[list[str], list[_Turn]]:
    """The lines above the first turn, and the turns."""

    def opening(line: str) -> dict[str, str] | None:
        found = layout.fullmatch(line) if len(line) < 2 * LONGEST_NAME else None
        return found.groupdict("") if found else None

    paragraphs = [
        [(line, opening(line)) for line in map(str.strip, block.text.split("\n"))] for block in blocks
    ]
    counts = Counter(found.get("speaker", "") for lines in paragraphs for _, found in lines if found)
    head: list[str] = []
    turns: list[_Turn] = []
    for block, lines in zip(blocks, paragraphs, strict=True):
        is_numbered = layout is _TIMES and len(lines) > 1 and lines[1][1] and _CUE_ID.fullmatch(lines[0][0])
        before: list[str] = []
        own: list[_Turn] = []
        for at, (line, found) in enumerate(lines[1:] if is_numbered else lines):
            # Teams sets the time off with several spaces, which a text file keeps.
            is_set_off = not at or "  " in line
            if found and (layout is _TIMES or _is_speaker(found["speaker"], counts, is_set_off)):
                own.append(_Turn(cue_start(found["clock"]), found.get("speaker") or None, []))
            else:
                (own[-1].lines if own else before).append(line)
        if not turns:
            head += before
        elif before:
            turns[-1].below.append(replace(block, text="\n".join(before)))
        turns += own
    return head, turns


def _is_speaker(label: str, counts: Counter[str], is_set_off: bool) -> bool:
    """Whether the words beside a time are a name. A sentence or the heading's date may end in a time too."""
    if not label:  # Teams can be told to hide names.
        return is_set_off and 2 * counts[label] > counts.total()
    if any(written_dates(fold(label), True)):
        return False
    if is_set_off:
        return could_be_shown_name(label) or (counts[label] > 2 and not label.split()[-1].islower())
    return is_proper_name(label) or (counts[label] > 1 and could_be_shown_name(label))


def _is_recording(head: list[str], turns: list[_Turn], speakers: set[str]) -> bool:
    """Whether the turns are a recording's, and not a timetable's.

    The times must run forwards, and either Teams' heading is there or people take turns from minute one.
    """
    starts = [turn.start for turn in turns]
    backwards = sum(after < before for before, after in pairwise(starts))
    silent = sum(not turn.said for turn in turns)
    if 5 * (backwards + silent) > len(turns):
        return False
    if any(
        _RECORDING.fullmatch(line)
        or _DURATION.fullmatch(line)
        or (_TRANSCRIPT.search(line) and _is_notice(line, speakers))
        for line in head
    ):
        return True
    is_timetable = all(int(start[-6:-4]) % 15 == 0 for start in starts)
    takes_turns = 1 < len(speakers) <= len(turns) * 2 / 3 or any(map(_TRANSCRIPT.fullmatch, head))
    return starts[0] < "00:01" and takes_turns and not is_timetable


def _is_notice(text: str, speakers: set[str]) -> bool:
    """Whether it is a name and a few words that are no sentence, as "Ana Ruiz started transcription"."""
    words = text.split()
    cuts = range(max(len(words) - _MOST_NOTICE_WORDS, 1), len(words) - 1)
    return text[-1].isalpha() and "\n" not in text and any(" ".join(words[:at]) in speakers for at in cuts)


def _spoken_cues(turns: list[_Turn], speakers: set[str]) -> list[Cue]:
    """Cues from the newer layout. Where each turn is one paragraph, one between turns has no speaker."""
    is_one_paragraph = 2 * sum(bool(turn.lines) for turn in turns) > len(turns)
    cues: list[Cue] = []
    for turn in turns:
        rest = [block.text for block in turn.after if not _is_notice(block.text, speakers)]
        if is_one_paragraph:
            cues += [(turn.start, turn.speaker, "\n".join(turn.said)), (turn.start, None, "\n".join(rest))]
        else:
            cues.append((turn.start, turn.speaker, "\n".join(turn.said + rest)))
    return cues


def _timed_cues(turns: list[_Turn]) -> list[Cue]:
    """Cues from the older layout. A first line is the speaker, unless names were hidden or are absent."""
    bodies = [
        turn.lines + [line for block in turn.below for line in block.text.split("\n")] for turn in turns
    ]
    firsts = Counter(lines[0] for lines in bodies if lines[1:])
    names = {line for line, count in firsts.items() if _is_name_line(line, count)}
    names = names if 2 * sum(firsts[line] for line in names) > len(turns) else set()
    return with_speakers(
        [
            (turn.start, lines[0], " ".join(lines[1:]))
            if lines and lines[0] in names
            else (turn.start, *voice_and_text("\n".join(lines)))
            for turn, lines in zip(turns, bodies, strict=True)
        ]
    )


def _is_name_line(line: str, count: int) -> bool:
    is_sentence = ": " in line or "<" in line or re.search(r"\w{3}[.,]$", line)
    return not is_sentence and (could_be_shown_name(line) or (count > 2 and len(line) <= LONGEST_NAME))


def _meeting(
    name: str, head: list[str], speakers: set[str], cues: list[Cue], options: ReadOptions
) -> Material:
    """The conversation, dated by the recording's name if it can be: the line below it may be in UTC."""
    head = [
        line
        for line in head
        if not (_DURATION.fullmatch(line) or _TRANSCRIPT.fullmatch(line) or _is_notice(line, speakers))
    ]
    others = [line for line in head if not _is_date(line)]
    recording = _RECORDING.fullmatch(others[0]) if others else None
    title = recording["title"] if recording else "".join(others[:1])
    blocks = [Block("paragraph", line) for line in head]
    described = describe(name, blocks, options, title, recording["day"] if recording else "")
    return as_meeting(described, [*(Message(None, line) for line in others[1:]), *as_messages(cues)])


def _is_date(line: str) -> bool:
    """Whether the line is a date, with no more beside it than a weekday and an hour."""
    folded = fold(line)
    return any(
        _WEEKDAY.fullmatch(folded[: written.start]) and _HOUR.fullmatch(folded[written.end :])
        for written in written_dates(folded, True)
    )
