"""A segment: some versions turned into plain arrays, which can be saved as they are and added to a corpus."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.context.arrays.growing import Strings, named, narrowed
from tools.context.arrays.store import FragmentStore
from tools.context.arrays.terms import TermIndex
from tools.context.arrays.titles import Titles
from tools.context.arrays.vectors import Scores, Vectors
from tools.context.arrays.versions import Version, Versions
from tools.language.detection import detect_language
from tools.library.corrected_dates import moved_day
from tools.library.fragments.analysis import ASKS, IDENTIFIER, OF_ONESELF
from tools.library.vectors import pooled

Segment = dict[str, NDArray[Any]]

MESSAGE_VECTORS = "message_vectors"
"""The part of a segment that a corpus can do without, as it reads them one by one when it has to."""
FRAGMENTS_A_PAGE = 4
SAMPLE_CHARACTERS = 250
_DIGIT = re.compile(r"\d")


def segment_of(
    versions: Sequence[Version], columns: Mapping[str, Sequence[Any]], store: FragmentStore
) -> Segment:
    """`columns` are those of the `passages` table, in the versions' order. The vectors are added apart."""
    _tell_languages(versions, dict(zip(columns["version"], columns["fragment"], strict=True)), store)
    places = {version.id: at for at, version in enumerate(versions)}
    speakers = {name: code for code, name in enumerate(dict.fromkeys([None, *columns["speaker"]]))}
    days = columns["day"]
    if moved := {version.id: version.moved_days for version in versions if version.moved_days}:
        days = [moved_day(day, moved.get(of)) for day, of in zip(days, columns["version"], strict=True)]
    numbers = {name: columns[name] for name in ("fragment", "start", "end", "is_table", "words")} | {
        "version": [places[version] for version in columns["version"]],
        "speaker": [speakers[name] for name in columns["speaker"]],
        "day": [day.toordinal() if day else 0 for day in days],
        "page": [page or 0 for page in columns["page"]],
        "has_figure": [bool(_DIGIT.search(terms)) for terms in columns["terms"]],
        "has_amount": [f"{IDENTIFIER}amount:" in terms for terms in columns["terms"]],
        "asks": [ASKS in terms for terms in columns["terms"]],
        "of_oneself": [OF_ONESELF in terms for terms in columns["terms"]],
        "names_a_day": [bool(spans) for spans in columns["mentions"]],
    }
    column = {name: narrowed(values) for name, values in numbers.items()}
    described = Versions.block(versions)
    mentions = [(row, *span) for row, spans in enumerate(columns["mentions"]) for span in spans or ()]
    return {
        **named("column", column),
        **named("begins", _beginnings(column, described["is_conversation"][column["version"]])),
        **named("versions", described),
        **named("titles", Titles.block([version.source for version in versions])),
        **named("body", TermIndex.block(columns["terms"])),
        **named("labels", TermIndex.block(columns["label_terms"])),
        "speakers": Strings.packed(name or "" for name in speakers),
        "messages": Strings.packed(message or "" for message in columns["message"]),
        "mentions": np.array(mentions, np.int32).reshape(-1, 3),
    }


def with_vectors(segment: Segment, of_passages: Scores, of_titles: Scores) -> Segment:
    """The segment with its vectors. A passage that is alone in its fragment has that fragment's."""
    starts = np.flatnonzero(segment["begins.fragments"])
    of_fragments = pooled(of_passages, starts)
    sums = np.add.reduceat(of_fragments, np.flatnonzero(segment["begins.sections"][starts]))
    sizes = np.diff(starts, append=len(of_passages))
    shared = np.flatnonzero(np.repeat(sizes > 1, sizes))
    return {
        **segment,
        **named(MESSAGE_VECTORS, Vectors.block(of_passages[shared]) | {"rows": narrowed(shared)}),
        **named("fragment_vectors", Vectors.block(of_fragments)),
        **named("title_vectors", Vectors.block(of_titles)),
        "section_lengths": np.linalg.norm(sums, axis=1),
    }


def _beginnings(column: Segment, is_message: NDArray[np.bool_]) -> Segment:
    """For each level, the rows that begin a group."""
    version, fragment, day, page = (
        np.diff(column[name].astype(np.int64), prepend=-1) != 0
        for name in ("version", "fragment", "day", "page")
    )
    page |= ~is_message & (column["page"] == 0) & (column["fragment"] % FRAGMENTS_A_PAGE == 0)
    return {
        "passages": np.ones(len(version), bool),
        "fragments": version | fragment,
        "sections": version | day | page,
        "items": version | day,
        "wholes": version,
    }


def _tell_languages(versions: Sequence[Version], last: Mapping[int, int], store: FragmentStore) -> None:
    """Detect each version's language from a few of its fragments, away from its cover."""
    sampled = {
        version: [(version, at) for at in range(end // 4, end + 1, max(end // 4, 4))]
        for version, end in last.items()
    }
    read = store.fragments([key for keys in sampled.values() for key in keys])
    for version in versions:
        texts = (read[key].text[:SAMPLE_CHARACTERS] for key in sampled[version.id] if key in read)
        version.language = detect_language(" ".join([*texts, version.source.title]))
