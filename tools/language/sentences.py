"""Splitting text into sentences, each with its speaker.

`split_sentences` is for a passage, whose sentences open with a capital. `stops` is for what people type.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from tools.language.dates.calendar import SHORT_MONTHS
from tools.language.words import blanked
from tools.text.asides import is_aside

ORDINAL = r"(?:primer|segund|tercer|cuart|quint|sext|s[eé]ptim|octav|noven|(?:un|duo)?d[eé]cim|[uú]nic)[oa]"
# A name always follows a title. Other abbreviations, as in "Acme Inc.", may also end a sentence.
_TITLES = ("sr", "sra", "sres", "sras", "dña", "dna", "dr", "dra", "lic", "ing", "mr", "mrs", "ms")
_SHORTENED = f"{' '.join(_TITLES)} nro num núm inc exp expte pag pág av avda st dto aprox vs tel telf tfno"
_A_NUMBER = rf"\s*(?:[^\s\d]{{0,6}}\d|n[º°]|(?-i:[IVXL]{{2,}})\b|{ORDINAL}\b)"
# Matched where the word before a full stop begins.
_ABBREVIATION = re.compile(
    rf"(?:{'|'.join(_SHORTENED.split())}|(?<!\w['’])[^\W\d])\."
    # "No", "art", "mar" and "ago" are also words, so they are short for something only before a number.
    rf"|(?:(?<!^)no|arts?)\.(?={_A_NUMBER})"
    rf"|(?:{'|'.join(sorted(SHORT_MONTHS.keys() - {'may', 'set'}))})\.(?= ?(?:del? )?['’]?\d)"
    # Told by their shape: "Mt. Hood", "Acme Co. pays", "Acme Ltd. pays".
    r"|(?-i:(?:Ave|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz])\.|[A-Z](?:[a-z]|[b-df-hj-np-tv-xz]+)\.(?= [a-z]))",
    re.IGNORECASE,
)
_LONGEST_ABBREVIATION = 5
_STOP = re.compile(r"[.!?][⁰¹²³⁴-⁹]{0,2}(?!\S)")
# A line that goes on in lower case or with a figure was only wrapped.
_LINE_END = re.compile(r"\n(?:(?<=[.!?:]\n)|(?![a-záéíóúñ($€]|\d+(?![\d.)/-])))")
_NOT_LOWER_CASE = re.compile(r"[ \t]+[^a-záéíóú ]")
# "TERCERA.- Renta." and "2. Fees." belong to the sentence that follows them on their line.
_LABEL = re.compile(
    rf"\s*(?:(?:cl[aá]usula|art[ií]culo|clause|section) )?(?:{ORDINAL}|\d\d?(?:\.\d\d?)*[ªº]?)"
    r"(?:\.|[.:)–-]+ ?(?:[^\W\d]+ ){0,2}[^\W\d]+\.)",
    re.IGNORECASE,
)
# The notes that our file readers add to a message: who received or quoted it, and its attachments.
_NOTE = re.compile(r"\[[↩→] [^\]]*\]|\[.*\.[^\W\d]\w{1,4}\]$")
_SPEAKER = re.compile(r"[^:]{1,80}: ")
# A checkbox with all of its label, and with the question that it answers.
_BOXED = re.compile(r"(?:(?m:^)[☐☒]\n(?![☐☒])|(?:\?[ \t]+)?[☐☒])(?:[^☐☒\n]*[^☐☒\s])?(?:[ \t]+(?=[☐☒]))?")
_UNTICKED = re.compile(r"☐[^☒]*|☒")
_DATELINE = re.compile(
    r"(?:(?:en )?[^\W\d][\w .-]{1,30}, (?:a )?|(?:fecha|dated?):? )(?:\w+,? ){0,8}?"
    r"[\d/.-]*(?:\d{4}|mil \w+)\.?",
    re.IGNORECASE,
)


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    speaker: str | None

    @property
    def spoken(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    @property
    def stated(self) -> str:
        """The text with asides, notes and unticked boxes blanked, so that offsets still hold."""
        text = self.text
        # A box after its label, as in a table, has no words of its own to blank.
        is_unticked = text.endswith("☐") and "☒" not in text
        if is_unticked or is_aside(text) or _NOTE.fullmatch(text):
            return " " * len(text)
        return _UNTICKED.sub(lambda found: " " * len(found[0]), text)

    @property
    def is_stated(self) -> bool:
        """Whether the source asserts it: false for an aside, a file reader's note or an unticked box."""
        return any(map(str.isalnum, self.stated)) or self.stated == self.text


def is_clause_heading(sentence: str) -> bool:
    return bool(_LABEL.fullmatch(f"{sentence}."))


def is_dateline(sentence: str) -> bool:
    """Whether the sentence only gives a place or a date, as "En Vitoria, a 2 de mayo de 2024." does."""
    opens = re.match(r"(?i)(?:[^,]+, (?:a )?|\w+:? )(?:\d|[a-z]+ (?:\d|de ))", sentence)
    return bool(opens and _DATELINE.fullmatch(sentence))


def stops(text: str, start: int = 0, end: int | None = None) -> list[int]:
    """The place after each mark that ends a sentence, whatever the case of the next word."""
    found = _STOP.finditer(text, start, len(text) if end is None else end)
    return [stop.end() for stop in found if not _is_abbreviation(text, stop.start())]


def cut_at(text: str, places: Iterable[int]) -> list[str]:
    """The pieces between those places, which are in order, without the space around them."""
    pieces = (text[start:end].strip() for start, end in pairwise([0, *places, len(text)]))
    return [piece for piece in pieces if piece]


def opens_sentence(text: str, at: int, also_after: str = "") -> bool:
    """Whether the word there may be its sentence's first. `also_after` are other marks that open one."""
    for place in range(at - 1, -1, -1):
        mark = text[place]
        if mark.isalnum() or mark in ",;":
            return False
        if mark in f"?!¿¡\n{also_after}" or (mark == "." and not is_title(text, place)):
            return True
    return True


def is_title(text: str, dot: int) -> bool:
    """Whether the character at `dot` is the full stop of a title such as "Sr." or "Mrs."."""
    return text[dot] == "." and text[_word_before(text, dot) : dot].lower() in _TITLES


def around(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    """The rest of the sentence before and after a span, as far as a semicolon or `reach` characters."""
    first, last = max(start - reach, 0), end + reach
    first = max([first, *stops(text, first, start), *_line_ends(text, first, start)])
    last = min([last, *stops(text, end, last), *_line_ends(text, end, last)])
    return text[first:start].rpartition("; ")[2], text[end:last].partition("; ")[0]


def split_sentences(text: str, speakers: Sequence[str] = ()) -> Iterator[Sentence]:
    """A passage's sentences, without the `Ana:` that opens a message.

    An aside, a note, or a checkbox with its label is never cut.
    """
    start, speaker = 0, speakers[0] if len(speakers) == 1 else None
    for end in (*_breaks(text), len(text)):
        if text[end : end + 1] in (" ", "\t") and _LABEL.fullmatch(text, start, end):
            continue
        said = text[start:end].lstrip()
        name, colon, rest = said.partition(":")
        if colon and name in speakers:
            speaker, said = name, rest.lstrip()
        if said.strip():
            yield Sentence(said.rstrip(), end - len(said), end, speaker)
        start = end


def stated_sentences(text: str, speakers: Sequence[str] = ()) -> list[Sentence]:
    return [sentence for sentence in split_sentences(text, speakers) if sentence.is_stated]


def without_answered(text: str) -> str:
    """Blank what replies quote, keeping offsets. Someone else said that, and on another day."""
    return blanked(text, (span for span in _set_apart(text) if text[span[0]] == "↪"))


def _set_apart(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the asides and notes, each of which opens its line or follows its speaker."""
    start = 0
    for line in text.split("\n"):
        speaker = _SPEAKER.match(line)
        for at in (0, speaker.end()) if speaker else (0,):
            note = _NOTE.match(line, at)
            if note or is_aside(line[at:]):
                yield start + at, start + (note.end() if note else len(line))
                break
        start += len(line) + 1


def _word_before(text: str, dot: int) -> int:
    """Where the word before `dot` starts, looking no further back than the longest abbreviation."""
    start = dot
    while start and text[start - 1].isalnum() and dot - start <= _LONGEST_ABBREVIATION:
        start -= 1
    return start


def _is_abbreviation(text: str, dot: int) -> bool:
    start = _word_before(text, dot)
    is_short = text[dot] == "." and dot - start <= _LONGEST_ABBREVIATION
    return is_short and bool(_ABBREVIATION.match(text, start))


def _line_ends(text: str, start: int, end: int) -> list[int]:
    found = (line.start() for line in _LINE_END.finditer(text, start))
    return list(takewhile(lambda place: place < end, found))


def _breaks(text: str) -> list[int]:
    breaks = {stop for stop in stops(text) if _NOT_LOWER_CASE.match(text, stop)}
    breaks.update(_line_ends(text, 0, len(text)))
    for boxed in _BOXED.finditer(text):
        breaks.difference_update(range(boxed.start() + 1, boxed.end()))
    for start, end in _set_apart(text):
        line = text.rfind("\n", 0, start) + 1
        breaks.difference_update(range(line, end))
        breaks |= {max(line - 1, 0), end}
    return sorted(breaks)
