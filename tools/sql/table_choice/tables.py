"""Choosing the database and the tables to put before the model, with the tables that join them."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from tools.models.chat import count_tokens
from tools.sql.catalog import Database, Table
from tools.sql.queries.running import QueryRunner
from tools.sql.table_choice.descriptions import describe_table
from tools.sql.table_choice.meanings import Scores, TableMeanings, text_vector
from tools.sql.values.fit import QuestionWord, read_words
from tools.sql.values.linking import ASKING, LIKELY, ValueMatch, link_values

if TYPE_CHECKING:
    from tools.models.embedder import Embedder

SCHEMA_TOKENS = 1200
MOST_DATABASES = 4
RIVAL_MARGIN = 0.7
"""A database that scores this close to the best is shown too: the model can tell them apart better."""
SENSE_WEIGHT = 2.0
"""The weight of the whole question's similarity to a table, beside its single words."""
FOLLOW_UP_BONUS = 0.5
"""The bonus for the database of the query that is being followed up."""
TOUCHED = 0.6
LONGEST_PATH = 4


@dataclass
class TableChoice:
    """A database that may answer the question, with its matched values and chosen tables."""

    database: Database
    values: list[ValueMatch]
    score: float = 0.0
    touched: list[Table] = field(default_factory=list)
    """The tables that the question itself points to."""
    tables: list[Table] = field(default_factory=list)
    """All the tables that the model is shown."""


def pick(
    question: str,
    databases: Sequence[Database],
    reader: QueryRunner,
    embedder: "Embedder",
    room: int = SCHEMA_TOKENS,
    keep: tuple[str, Collection[str]] | None = None,
) -> list[TableChoice]:
    """The databases and tables to show, likeliest first, in about `room` tokens.

    `keep` is the database and the tables of the query that is being followed up.
    """
    every = read_words(question)
    places = [place for place, word in enumerate(every) if not word.grammatical and not word.text.isdigit()]
    said = [every[place] for place in places]
    # Words are embedded with their accents: to the embedder, "año" is not "ano".
    vectors = np.array([text_vector(embedder, question[word.start : word.end].lower()) for word in said])
    sense = embedder.embed([re.sub(r"\s+", " ", question)[:1000]], query=True)[0]
    picks = [TableChoice(database, link_values(database, question, reader)) for database in databases]
    meanings = [database.kept(TableMeanings, embedder) for database in databases]
    grids = [_grid(*pair, said, places, vectors) for pair in zip(picks, meanings, strict=True)]
    senses = [meaning.by_sense(sense) for meaning in meanings]

    weights = np.array([0.25 if word.text in ASKING else 1.0 for word in said], np.float32)
    # A word that fits every database says little about which one is meant.
    telling = weights * _rarity(np.array([grid.max(axis=1) for grid in grids]).T)
    for found, grid, by_sense in zip(picks, grids, senses, strict=True):
        together = 0.7 * telling @ grid.max(axis=1) + 0.3 * (telling @ grid).max()
        found.score = float(together + SENSE_WEIGHT * max(by_sense.max(), 0))
        found.score += FOLLOW_UP_BONUS if keep and keep[0] == found.database.name else 0
    order = sorted(range(len(picks)), key=lambda number: -picks[number].score)
    shown = [n for n in order[:MOST_DATABASES] if picks[n].score >= picks[order[0]].score - RIVAL_MARGIN]
    if keep:
        followed = [number for number in order if picks[number].database.name == keep[0]]
        shown = list(dict.fromkeys(shown + followed))

    wanted = []
    for number in shown:
        kept = keep[1] if keep and keep[0] == picks[number].database.name else ()
        wanted.append(
            _rank(picks[number], meanings[number].tables, grids[number], weights, senses[number], kept)
        )
    _fill([picks[number] for number in shown], wanted, room, question)
    return [picks[number] for number in shown if picks[number].tables]


def _grid(
    found: TableChoice, meanings: TableMeanings, said: list[QuestionWord], places: list[int], vectors: Scores
) -> Scores:
    """Scores as [words, tables]: a word counts for a table that it names, or that holds it as a value."""
    if not said:
        return np.zeros((0, len(meanings.tables)), np.float32)
    grid = meanings.by_word([word.text for word in said], vectors)
    columns = {table.name: number for number, table in enumerate(meanings.tables)}
    for match in found.values:
        rows = [row for row, place in enumerate(places) if match.fit.first <= place <= match.fit.last]
        cells = rows, columns[match.table]
        grid[cells] = np.maximum(grid[cells], 0.9 * min(match.score, 1) ** 2)
    return grid


def _rarity(grid: Scores) -> Scores:
    """A weight for each word, which is lower the more tables or databases the word fits."""
    return np.asarray(1 / np.sqrt(np.maximum(grid.sum(axis=1) / np.maximum(grid.max(axis=1), 0.1), 1)))


def _rank(
    found: TableChoice,
    tables: list[Table],
    grid: Scores,
    weights: Scores,
    sense: Scores,
    kept: Collection[str],
) -> tuple[list[Table], list[Table]]:
    """The tables that are needed, with those that join them; then the others, likeliest first."""
    weights = weights * _rarity(grid)
    scores = weights @ grid + sense
    order = [int(number) for number in np.argsort(-scores, kind="stable")]
    touched = [order[0]]
    # Each further table must explain a word clearly better than those already chosen do.
    for _ in range(5):
        gain = np.where(grid >= TOUCHED * 0.7, grid - grid[:, touched].max(axis=1, keepdims=True), 0)
        gains = weights @ np.where(gain > 0.15, gain, 0)
        if gains.max() < 0.05:
            break
        touched.append(int(np.argmax(gains + 0.01 * scores)))
    named = {match.table for match in found.values[:3] if match.score >= LIKELY + 0.3}
    touched += [number for number in order if tables[number].name in named and number not in touched]
    found.touched = [tables[number] for number in touched if grid[:, number].max(initial=0) >= TOUCHED * 0.7]

    near = found.database.kept(_neighbours)
    needed: list[str] = []
    for name in [*(tables[number].name.lower() for number in touched), *map(str.lower, kept)]:
        needed += _path(name, needed, near) if name in found.database.tables else []
    beside = {other for name in needed for other in near[name]}
    order.sort(key=lambda number: -scores[number] * (1.5 if tables[number].name.lower() in beside else 1))
    rest = [tables[number] for number in order[:40] if tables[number].name.lower() not in needed]
    return [found.database.tables[name] for name in needed], rest


def _neighbours(database: Database) -> defaultdict[str, list[str]]:
    near = defaultdict(list)
    for name, table in database.tables.items():
        for link in table.links:
            near[name].append(link.table.lower())
            near[link.table.lower()].append(name)
    return near


def _path(start: str, chosen: list[str], near: defaultdict[str, list[str]]) -> list[str]:
    """`start`, and the fewest tables that join it to one already chosen."""
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        if path[-1] in chosen:
            return path[:-1]
        fresh = [name for name in near[path[-1]] if name not in seen and len(path) <= LONGEST_PATH]
        seen.update(fresh)
        paths.extend([*path, name] for name in fresh)
    return [start]


def _fill(
    picks: list[TableChoice], wanted: list[tuple[list[Table], list[Table]]], room: int, question: str
) -> None:
    """Add tables to the picks until the `room` of tokens is used.

    The best database's needed tables may take twice the room. Each rival adds a little room of its own.
    """
    room += (len(picks) - 1) * room // 5

    def add(found: TableChoice, tables: list[Table], spare: int = 0) -> None:
        nonlocal room
        for table in tables:
            size = count_tokens(describe_table(table, found.database, question))
            if size <= room + spare or not picks[0].tables:
                found.tables.append(table)
                room -= size

    add(picks[0], wanted[0][0], spare=room)
    for found, (needed, _) in zip(picks[1:], wanted[1:], strict=True):
        add(found, needed, spare=SCHEMA_TOKENS // 4)
    for some in (slice(0, 2), slice(2, 5), slice(5, None)):
        for found, (_, rest) in zip(picks, wanted, strict=True):
            add(found, rest[some] if found.tables else [])
