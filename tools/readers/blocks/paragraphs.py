"""A paragraph built from formatted runs of text: its live text, its asides and its footnotes.

Live text is what the document says with its changes accepted: all that is not struck, hidden or deleted.
"""

import datetime as dt
import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Literal, NamedTuple

from tools.language.detection import detect_language
from tools.language.sentences import split_sentences
from tools.readers.blocks.marks import Aside, raised
from tools.readers.blocks.tick_boxes import BLANK, from_symbol_font, with_boxes_first
from tools.readers.characters import one_line, tidy
from tools.readers.material import Block
from tools.result import Language

_TRACKED = ("deleted", "inserted")
_INSERTION_CHARS = 240
_ABOUT_WORDS, _WORDS_AFTER = 12, 3
_NEARBY_CHARS = 200
_LANGUAGE_SAMPLE = 200
# Converters from PDF nudge whole phrases and amounts off the baseline.
_NOT_A_MARK = re.compile(r"\S.{12,}\S|\d{4}|\d[.,]\d{3}")


class Look(NamedTuple):
    """The formatting that changes what text means."""

    aside: Aside | None = None
    """An `Aside` with no text, which says whether the run is struck, hidden or tracked, and by whom."""
    is_raised: bool = False
    font: str = ""

    @property
    def is_live(self) -> bool:
        return self.aside is None or self.aside.kind == "inserted"

    def marked(self, aside: Aside | None) -> "Look":
        """With `aside` as its mark, unless the text is already struck, hidden or deleted."""
        return self._replace(aside=aside) if aside and self.is_live else self


class Run(NamedTuple):
    text: str
    look: Look


@dataclass(frozen=True)
class Footnote:
    """A block of a footnote. It follows its paragraph, and is no part of a cell or a caption."""

    block: Block


Item = Block | Aside | Footnote
PLAIN = Look()
STRUCK, HIDDEN = Aside("struck", ""), Aside("hidden", "")


class Paragraph:
    """Collects a paragraph's runs. `close` returns its items, and empties it for the next paragraph."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.label = ""
        """The bullet or number. It goes before the text, or into the aside if all the text is set aside."""
        self._runs: list[Run] = []
        self._length = 0
        self._starts: dict[str, int] = {}
        self._comments: list[tuple[int, int, Aside]] = []
        self._notes: list[Item] = []

    @property
    def has_text(self) -> bool:
        return any(run.text.strip() for run in self._runs)

    def add(self, text: str, look: Look = PLAIN) -> None:
        if look.font:
            text, look = from_symbol_font(text, look.font), look._replace(font="")
        if self._runs or text.strip():
            self._runs.append(Run(text, look))
            self._length += len(text) * look.is_live

    def open_comment(self, key: str) -> None:
        self._starts[key] = self._length

    def comment(self, key: str, comment: Aside) -> None:
        self._comments.append((self._starts.get(key, self._length), self._length, comment))

    def note(self, number: str, items: list[Item], look: Look) -> None:
        """Add a footnote, with its mark both here and at the head of the note."""
        mark = f"[{number}]" if any(map(str.isalpha, number)) else raised(number)
        self.add(mark, Look(look.aside))
        for place, item in enumerate(items):
            if isinstance(item, Block):
                is_first = place == 0 and item.kind != "table"
                item = Footnote(Block("paragraph", f"{mark} {item.text}".strip()) if is_first else item)
            self._notes.append(item)

    def close(self, kind: Literal["heading", "paragraph"] = "paragraph") -> list[Item]:
        runs = _as_shown(self._runs)
        live = "".join(run.text for run in runs if run.look.is_live)
        placed = [*_changes(runs), *self._comments]
        items: list[Item] = []
        if _has_words(live) if placed else live.strip() not in ("", BLANK):
            lines = (with_boxes_first(" ".join(line.split())) for line in tidy(live).split("\n"))
            if text := (" " if kind == "heading" else "\n").join(filter(None, lines)):
                items.append(Block(kind, one_line(self.label) + " " * bool(self.label.strip()) + text))
        elif placed and placed[0][2].kind != "comment" and self.label != "- ":
            placed[0] = (0, 0, replace(placed[0][2], text=self.label + placed[0][2].text))
        items += [*_in_context(placed, live), *self._notes]
        self._clear()
        return items


def _has_words(text: str) -> bool:
    return bool(one_line(text).strip(" .,;:"))


def _as_shown(runs: list[Run]) -> list[Run]:
    """Joins the runs that look alike, and keeps a raised or struck one from gluing figures together."""
    joined = [
        Run("".join(run.text for run in alike), look) for look, alike in groupby(runs, lambda run: run.look)
    ]
    if len(joined) < 2:
        return joined
    has_baseline = any(run.text.strip() and not run.look.is_raised for run in joined)
    shown = []
    for (text, look), after in zip(joined, [*joined[1:], Run("", PLAIN)], strict=True):
        if look.is_raised:
            text = raised(text) if has_baseline and not _NOT_A_MARK.search(text) else f" {text} "
        shown.append(Run(text, look))
        if look.aside == STRUCK and " " in text and after.text[:1].isalnum():
            shown.append(Run(" ", PLAIN))
    return shown


def _changes(runs: list[Run]) -> Iterator[tuple[int, int, Aside]]:
    """Each stretch that is struck, hidden or tracked, and where it starts and ends in the live text."""
    if not any(run.look.aside for run in runs):
        return
    stretches = [[run for _, run in group] for _, group in groupby(_by_change(runs), lambda pair: pair[0])]
    plain = ["" if stretch[0].look.aside else "".join(run.text for run in stretch) for stretch in stretches]
    end = 0
    for stretch, before, after in zip(stretches, ["", *plain], [*plain[1:], ""], strict=False):
        start, end = end, end + sum(len(run.text) for run in stretch if run.look.is_live)
        marks = dict.fromkeys(run.look.aside for run in stretch if run.look.aside)
        for mark in marks:
            text = "".join(run.text for run in stretch if run.look.aside in (mark, None))
            if not _has_words(text):
                continue
            if any(other.kind == "inserted" for other in marks):
                text = _whole_words(before, text, after)
            if mark.kind == "inserted":
                # Inserted text is also in the live text, so the aside needs only its opening.
                text = textwrap.shorten(text, _INSERTION_CHARS, placeholder="…")
            yield start, end, replace(mark, text=text)


def _by_change(runs: list[Run]) -> Iterator[tuple[object, Run]]:
    """Each run with a key for its change, which a space does not end.

    One author's neighbouring deletions and insertions are one change.
    """
    change: object = None
    for run in runs:
        mark = run.look.aside
        if mark or run.text.strip():
            change = (mark.author, mark.day) if mark and mark.kind in _TRACKED else mark
        yield change, run


def _whole_words(before: str, text: str, after: str) -> str:
    """A changed text widened to whole words: changing one digit of 1.200 replaces 1.200, and not 2."""
    opening = re.split(r"\s", before[-_NEARBY_CHARS:])[-1] if text[0].strip() else ""
    ending = re.split(r"\s", after[:_NEARBY_CHARS])[0] if text[-1].strip() else ""
    return opening + text + ending.rstrip(",;:")


def _in_context(placed: list[tuple[int, int, Aside]], live: str) -> Iterator[Aside]:
    """Each aside, with `about` set to the words around it in its sentence."""
    sentences = list(split_sentences(live)) if placed and _has_words(live) else []
    for start, end, aside in placed:
        is_whole = aside.kind == "inserted" and start == 0 and not _has_words(live[end : end + _NEARBY_CHARS])
        if aside.about or is_whole or not sentences:
            yield aside
            continue
        sentence = sentences[max(bisect_right(sentences, start + 1, key=lambda one: one.start) - 1, 0)]
        left, right = max(sentence.start, start - _NEARBY_CHARS), min(sentence.end, start + _NEARBY_CHARS)
        words = live[left:right].split()
        first = len(live[left:start].split())
        last = min(len(live[left : min(end, right)].split()) + _WORDS_AFTER, len(words))
        yield replace(aside, about=" ".join(words[max(min(first, last - _ABOUT_WORDS), 0) :]))


def set_aside(items: Iterable[Item], look: Look) -> Iterator[Item]:
    """The items of a picture or a chart, as an aside for each line if it is struck, hidden or deleted."""
    for item in items:
        if look.aside and not look.is_live and isinstance(item, Block):
            lines = f"{item.header}\n{item.text}".strip().split("\n")
            yield from (replace(look.aside, text=line) for line in lines)
        else:
            yield item


def live_text(items: Iterable[Item]) -> str:
    return one_line(" ".join(f"{item.header} {item.text}" for item in items if isinstance(item, Block)))


def day_of(stamp: str | None) -> dt.date | None:
    """A timestamp's day as written: office programs stamp the local time, even when they call it UTC."""
    try:
        return dt.date.fromisoformat((stamp or "").strip()[:10])
    except ValueError:
        return None


def language_of(items: Iterable[Item]) -> Language:
    texts = (item.text for item in items if not isinstance(item, Footnote))
    return detect_language(" ".join(islice(texts, _LANGUAGE_SAMPLE)))


def blocks_of(items: list[Item], page: int | None = None, language: Language | None = None) -> list[Block]:
    blocks: list[Block] = []
    for item in items:
        if isinstance(item, Aside):
            language = language or language_of(items)
            blocks += item.blocks(language)
        else:
            blocks.append(item.block if isinstance(item, Footnote) else item)
    return blocks if page is None else [replace(block, page=page) for block in blocks]
