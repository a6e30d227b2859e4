"""The future dates that sources mention, which are all that the agenda has of what no model has read."""

import datetime as dt
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from sqlalchemy import JSON, Connection, Row, Select, column, exists, func, select

from tools.language.dates.windows import Mention, find_mentions
from tools.language.sentences import Sentence, is_dateline, split_sentences, without_answered
from tools.language.words import words
from tools.library.catalogue import described
from tools.library.corrected_dates import moved_day
from tools.library.vectors import fragment_id
from tools.storage.database import batches
from tools.storage.tables.matters import extracts, fact_links, facts
from tools.storage.tables.sources import fragments, passages, sources, versions
from tools.text.digest import digest

LONGEST_WHAT = 200
FEWEST_COPIED_WORDS = 7
"""Two people may write the same shorter sentence about different things: "See you on 3 March"."""

Place = tuple[str, dt.date]
"""A source's id, and a day that it mentions."""

MOST_REMEMBERED = 50_000
_located: dict[str, list[tuple[dt.date, int]]] = {}
"""Each passage's days with their offsets, which are slow to find. Its key is a digest, so no text is kept."""


class MentionedDate(NamedTuple):
    id: str
    """The same at every reading, so that a calendar and a person's edit find it again."""
    what: str
    who: str
    due: dt.date
    collection: str
    fragments: list[str]
    added_at: float


def mentioned_dates(
    db: Connection, naming: Sequence[int], collections: Collection[str], today: dt.date
) -> list[MentionedDate]:
    """One for each day, from `today` on, that a thread or a document names. Copies count as their original.

    Each takes its id and its words from the mention that was stored first, which later mail does not change.
    `naming` has the versions to look in.
    """
    rows = [row for some in batches(naming) for row in _unread_passages(db, some, collections, today)]
    listed = _listed_by_a_model(db, collections, today) if rows else set()
    dated = {
        source.id: source.date
        for some in batches(sorted({row.source for row in rows if not row.day}))
        for source in described(db, sources.c.id.in_(some))
        if source.precision == "day"
    }
    found: dict[Place, MentionedDate] = {}
    first_with: dict[object, MentionedDate] = {}
    items = []
    for row in rows:
        said_on = moved_day(row.day, row.moved_days) or dated.get(row.source)
        for day, sentence, what in _days_in(row, said_on, today):
            if (place := (row.source, day)) in listed:
                continue
            said = tuple(words(sentence))
            wording = (row.collection, day, said, row.speaker if len(said) < FEWEST_COPIED_WORDS else None)
            if not (item := found.get(place) or first_with.get(wording)):
                name = digest(f"{row.source} {day}")[:12]
                item = MentionedDate(name, what, row.speaker or "", day, row.collection, [], row.added_at)
                items.append(item)
            found[place] = item
            first_with.setdefault(wording, item)
            if (fragment := fragment_id(row.version, row.fragment)) not in item.fragments:
                item.fragments.append(fragment)
    return items


def _unread_passages(
    db: Connection, ids: Sequence[int], collections: Collection[str], today: dt.date
) -> Sequence[Row[Any]]:
    """Those that name a single day from `today` on, in the order in which they were stored."""
    elements = func.json_each if db.dialect.name == "sqlite" else func.json_array_elements
    span = elements(passages.c.mentions).table_valued(column("value", JSON)).c.value
    first, after = span[0].as_integer(), span[1].as_integer()
    holder = (fragments.c.version == passages.c.version) & (fragments.c.position == passages.c.fragment)
    text = func.substr(fragments.c.text, passages.c.start + 1, passages.c.end - passages.c.start)
    query: Select[Any] = (
        select(
            *passages.c["version", "fragment", "speaker", "day", "is_table", "mentions"],
            *versions.c["source", "added_at"],
            *sources.c["collection", "moved_days"],
            text.label("text"),
        )
        .select_from(sources.join(versions).join(passages).join(fragments, holder))
        .where(
            versions.c.id.in_(ids),
            sources.c.collection.in_(collections),
            versions.c.superseded_at.is_(None),
            ~exists().where(extracts.c.version == versions.c.id),
            passages.c.mentions.is_not(None),
            exists().where(first >= today.toordinal(), after - first == 1),
        )
    )
    return db.execute(query.order_by(passages.c.version, passages.c.position)).all()


def _listed_by_a_model(db: Connection, collections: Collection[str], today: dt.date) -> set[Place]:
    """The days on which a thread's earlier mail has an open item, which its unread mail only repeats."""
    is_settled = exists().where(fact_links.c.earlier == facts.c.id, fact_links.c.kind != "repeats")
    query = select(versions.c.source, facts.c.due).select_from(facts.join(versions).join(sources))
    current = sources.c.collection.in_(collections), versions.c.superseded_at.is_(None)
    return {
        (source, due) for source, due in db.execute(query.where(*current, facts.c.due >= today, ~is_settled))
    }


def _days_in(row: Row[Any], said_on: dt.date | None, today: dt.date) -> Iterator[tuple[dt.date, str, str]]:
    """Each coming day that a passage states, with its sentence or table row: whole, and clipped."""
    text = row.text.removeprefix(f"{row.speaker}: ") if row.speaker else row.text
    lines = (Sentence(line[0], *line.span(), None) for line in re.finditer(".+", text))
    sentences = list(lines if row.is_table else split_sentences(text))
    if (located := _located.get(key := digest(f"{said_on} {row.mentions} {text}"))) is None:
        if len(_located) >= MOST_REMEMBERED:
            _located.clear()
        located = _located[key] = _locate(text, said_on, row.mentions)
    for day, offset in located:
        sentence = next((one for one in sentences if one.start <= offset < one.end), None)
        if day < today or sentence is None:
            continue
        stated, at = sentence.stated, offset - sentence.start
        if stated[at : at + 1].strip() and not (day == said_on and is_dateline(stated)):
            yield day, stated, _clipped(stated, at)


def _locate(text: str, said_on: dt.date | None, stored: list[list[int]]) -> list[tuple[dt.date, int]]:
    """Where the stored days are in the text. The region of the time read them day first, or month first."""
    days = [dt.date.fromordinal(first) for first, after in stored if after - first == 1]
    found: list[Mention] = []
    for day_first in (True, False):
        found = find_mentions(without_answered(text), said_on, day_first)
        read = (one.span.start for mention in found for one in mention.readings if _is_a_day(one))
        if list(dict.fromkeys(read)) == days:
            break
    return [(one.span.start, one.start) for one in found if _is_a_day(one) and one.span.start in days]


def _is_a_day(mention: Mention) -> bool:
    return (mention.span.end - mention.span.start).days == 1


def _clipped(sentence: str, at: int) -> str:
    """The sentence on one line. A long one is cut between words, and keeps what leads up to `at`."""
    before, after = sentence[:at].split(), sentence[at:].split()
    if sentence[at - 1 : at].strip() and before:
        after[0] = before.pop() + after[0]
    whole, place = " ".join(before + after), len(" ".join(before))
    start = max(0, min(place - LONGEST_WHAT * 2 // 3, len(whole) - LONGEST_WHAT))
    kept = whole[start : start + LONGEST_WHAT]
    if start:
        kept = f"…{kept.split(' ', 1)[-1]}"
    return f"{kept.rsplit(' ', 1)[0]}…" if start + LONGEST_WHAT < len(whole) else kept
