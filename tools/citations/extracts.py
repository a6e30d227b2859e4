"""Extracts: the few sentences of a passage that answer a question."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import dropwhile

from tools.language.sentences import is_dateline, split_sentences
from tools.language.words import content_words, flatten, fold, stem
from tools.result import Evidence
from tools.text.asides import inner_text, is_aside
from tools.timeline.parties import find_entities
from tools.timeline.vocabulary import ASKS_WHEN, ATTRIBUTES, CHANGE, FIRST_VALUE

Fit = Callable[[list[str]], Sequence[float]]
"""How well each sentence answers a question, in log odds."""

GAP = "…"
NAME_WEIGHT = 0.25
WEIGHT_OF_WORDS, FOR_A_FIGURE, FURTHEST_BEHIND = 0.5, 0.5, 2.0
MOST_WEIGHED = 12

_FIGURE = re.compile(r"\b(?!(?:19|20)\d\d\b(?![.,]\d))\d")
"""Any figure but a year."""
_ROW = re.compile(r"\||\d\)?%? [$€ ]*\(?\d[\d.,]*(?<![.,])\)?%?$")
_HEADS = re.compile(r"\||20\d\d\s+20\d\d")
_UNMARKED_END = re.compile(r"(?<=[^.,:;!?…\s])\n(?=[A-ZÁÉÍÓÚÑ])")
_HEAD_LINES = 3
_FULL_SENTENCE = 10


def keywords(text: str) -> frozenset[str]:
    """Content words, stemmed for both languages, as a sentence or label is too short to tell which it is."""
    text = re.sub(r"(?i)\bfy ?(?:20)?(\d\d)\b", r"20\1", text)
    return frozenset(stem(stem(word, "en"), "es") for word in content_words(text))


def extract(text: str, question: str, size: int = 50, fit: Fit | None = None, heading: str = "") -> str:
    """About `size` words of `text`, in its own order and wording, with a mark at each gap."""
    spans = [(sentence.start, sentence.end) for sentence in split_sentences(text)]
    sentences = [text[start:end].rstrip() for start, end in spans]
    if len(text.split()) <= (size if fit else size // 2) or len(spans) < 2:
        return clip(text.strip(), 2 * size)
    scores = dict(enumerate(_scores(sentences, question, heading)))
    if fit:
        weighed = sorted(scores, key=lambda place: -scores[place])[:MOST_WEIGHED]
        fits = fit([sentences[place] for place in weighed])
        scores = {
            place: WEIGHT_OF_WORDS * scores[place] + one for place, one in zip(weighed, fits, strict=True)
        }
    ranked = sorted(scores, key=lambda place: -scores[place])
    chosen: set[int] = set()
    for place in ranked:
        group = _with_context(place, sentences) - chosen
        fits_in = sum(len(sentences[each].split()) for each in chosen | group) <= size
        if not chosen or (fits_in and scores[place] >= scores[ranked[0]] - FURTHEST_BEHIND):
            chosen |= group
    return clip(_joined(text, spans, sorted(chosen)), 2 * size)


def without_headings(piece: Evidence) -> str:
    headings = {piece.title, *(piece.heading or "").split(" · ")}
    return "\n".join(dropwhile(headings.__contains__, piece.text.splitlines())) or piece.text


def without_unasked_asides(text: str, question: str) -> str:
    """`text` without the asides (such as comments and signatures) that the question has no use for.

    An aside stays if it has words of the question that the rest lacks, or if a change is asked about.
    """
    lines = text.split("\n")
    live = [line for line in lines if not is_aside(line)]
    if len(live) in (0, len(lines)):
        return text
    flat, asked = flatten(question), _meanings(question)
    lacking = asked - _meanings("\n".join(live))
    keeps_all = lacking == asked or CHANGE.search(flat) or FIRST_VALUE.search(flat)
    names = keywords(" ".join(name.text for name in find_entities(question)))

    def stays(line: str) -> bool:
        if inner_text(line, "signature") != line:
            return bool((lacking - names) & _meanings(line))  # A signature always names its firm.
        return bool(keeps_all or not is_aside(line) or lacking & _meanings(line))

    return "\n".join(filter(stays, lines))


def asides_named(text: str, question: str) -> list[str]:
    """The asides on the question's subject whose kind or author the question also names."""
    asked = _meanings(question)
    parts = (line.partition("«") for line in text.split("\n") if is_aside(line))
    return ["".join(each) for each in parts if asked & keywords(each[0]) and asked & _meanings(each[2])]


def run_together(text: str) -> str:
    """`text` on one line: rows and messages are separated by a slash, and wrapped lines just joined."""
    lines = text.splitlines()
    joined = " / ".join(lines) if any(map(_ROW.search, lines)) else _UNMARKED_END.sub(" / ", text)
    return " ".join(joined.replace(" | ", ", ").split())


def clip(text: str, size: int) -> str:
    cut = re.match(rf"\s*(?:\S+\s+){{{size}}}(?=\S)", text)
    return f"{cut[0].rstrip()} {GAP}" if cut else text


def _scores(sentences: list[str], question: str, heading: str) -> list[float]:
    names = frozenset().union(
        *(keywords(name.text) for each in (question, *sentences) for name in find_entities(each))
    )
    # Every sentence under "Rent" is about the rent, so the heading's words do not count, except in a table.
    asked = _meanings(question) - (frozenset() if any(map(_ROW.search, sentences)) else _meanings(heading))
    shared = [_meanings(sentence) & asked for sentence in sentences]
    counts = Counter(word for words in shared for word in words)
    # A name tells which document is meant rather than which sentence. Row labels do not count as names.
    weights = [NAME_WEIGHT if asked - names and not _ROW.search(each) else 1 for each in sentences]
    return [
        sum(math.log(1 + len(sentences) / counts[word]) * (weight if word in names else 1) for word in words)
        + FOR_A_FIGURE * bool(_FIGURE.search(sentence))
        - 0.3 * (len(sentence.split()) < _FULL_SENTENCE and not words)  # A greeting.
        - 3 * is_dateline(sentence) * (not ASKS_WHEN.search(fold(question)))
        for sentence, words, weight in zip(sentences, shared, weights, strict=True)
    ]


def _meanings(text: str) -> frozenset[str]:
    """A text's keywords, and the attributes that they stand for: "alquiler" and "renta" are both the rent."""
    flat = flatten(text)
    return keywords(text) | {f"={name}" for name, words in ATTRIBUTES.items() if words.search(flat)}


def _with_context(place: int, sentences: list[str]) -> set[int]:
    """A sentence's place and its context's: a row's table heads, or what follows a question or heading."""
    sentence = sentences[place]
    if _ROW.search(sentence):
        first_row = next(at for at, each in enumerate(sentences) if _ROW.search(each))
        body = first_row + bool(_HEADS.search(sentences[first_row]))
        above = range(max(body - _HEAD_LINES, 0), body)
        return {place, *(at for at in above if not sentences[at].endswith("."))}
    # A quoted message ("↪") needs the reply that follows it.
    opens = (
        sentence.endswith(("?", ":"))
        or "↪ " in sentence
        or (len(sentence.split()) < _FULL_SENTENCE and not sentence.endswith((".", "!")))
    )
    return {place, place + 1} if opens and place + 1 < len(sentences) else {place}


def _joined(text: str, spans: list[tuple[int, int]], chosen: list[int]) -> str:
    pieces = []
    for before, place in zip([-2, *chosen], chosen, strict=False):
        start, end = spans[place]
        line_start = text.rfind("\n", 0, start) + 1
        if before == place - 1:
            pieces.append(text[spans[before][1] : end])
        elif before >= 0 and spans[before][1] > line_start:
            pieces.append(f" {GAP} {text[start:end]}")
        else:
            # A sentence from the middle of a message keeps its speaker.
            speaker = re.match(r"[^:.\n]{1,40}: ", text[line_start:start])
            opening = f"{speaker[0] if speaker else ''}{GAP} " if start > line_start else ""
            pieces.append(f"\n{opening}{text[start:end]}")
    return "".join(pieces).strip()
