"""Merging two edits of one text, by line and then by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_WORD = re.compile(r"\n|[^\S\n]*\S+|[^\S\n]+")


class Merged(NamedTuple):
    text: str
    clashed: bool
    """Both edits changed the same words, and the winner's were kept."""


class _Change(NamedTuple):
    start: int
    end: int
    wins: bool
    text: str


def merge(base: str, winner: str, other: str) -> Merged:
    merged = _merge(f"{base}\n", f"{winner}\n", f"{other}\n", by_line=True)
    return Merged(merged.text.removesuffix("\n"), merged.clashed)


def _merge(base: str, winner: str, other: str, by_line: bool) -> Merged:
    old, *edits = (
        text.splitlines(True) if by_line else _WORD.findall(text) for text in (base, winner, other)
    )
    changes = sorted([*_changes(old, edits[0], True), *_changes(old, edits[1], False)])
    parts, clashed, done = [], False, 0
    for group in _overlapping(changes):
        start, end = group[0].start, max(change.end for change in group)
        before = "".join(old[start:end])
        won, lost = (
            _applied(old, start, end, [one for one in group if one.wins is side]) for side in (True, False)
        )
        if won in (before, lost):
            settled = Merged(lost, False)
        elif lost == before:
            settled = Merged(won, False)
        elif not by_line:
            settled = Merged(won, True)
        elif not before:
            # Each added lines at the same place, so both stay.
            settled = Merged(won + lost, False)
        else:
            settled = _merge(before, won, lost, by_line=False)
        parts += [*old[done:start], settled.text]
        clashed, done = clashed or settled.clashed, end
    return Merged("".join([*parts, *old[done:]]), clashed)


def _changes(old: Sequence[str], new: Sequence[str], wins: bool) -> Iterator[_Change]:
    for kind, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield _Change(start, end, wins, "".join(new[first:last]))


def _overlapping(changes: Sequence[_Change]) -> list[list[_Change]]:
    """Sorted changes, in groups that touch the same items or insert at the same place."""
    groups: list[list[_Change]] = []
    for change in changes:
        if groups and any(change.start < one.end or change[:2] == one[:2] for one in groups[-1]):
            groups[-1].append(change)
        else:
            groups.append([change])
    return groups


def _applied(old: Sequence[str], start: int, end: int, changes: Sequence[_Change]) -> str:
    parts = []
    for change in changes:
        parts += [*old[start : change.start], change.text]
        start = change.end
    return "".join([*parts, *old[start:end]])
