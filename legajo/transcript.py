"""Answers and threads as Markdown that stands alone."""

import datetime as dt
import textwrap
from collections.abc import Callable, Mapping, Sequence

from tools.citations.numbering import cited
from tools.messages import say
from tools.result import Evidence, Language, Result
from tools.scope import collection_title
from tools.storage.threads import PastTurn
from tools.task import Filters
from tools.text.markdown import plain
from tools.web.links import source_line, with_address


def as_markdown(
    title: str,
    turns: Sequence[PastTurn],
    local_time: Callable[[dt.datetime], dt.datetime],
    filters_of: Callable[[Result], str],
) -> str:
    blocks = [f"# {plain(title)}"]
    for turn in turns:
        message = plain(" ".join(turn.message.split())) or "…"
        blocks += [f"## {message}", f"*{local_time(turn.at):%Y-%m-%d %H:%M}*"]
        blocks += [plain(filters_of(turn.result)), with_citations(turn.result)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def filters_in_words(filters: Filters, titles: Mapping[str, str], language: Language) -> str:
    """The filters as a line of text. `titles` has, by id, the sources that the reader can still read."""

    def collection(name: str) -> str:
        return collection_title(name).shown(language)

    def quoted(text: str | None) -> str | None:
        return text and say(language, "“{text}”", text=text)

    gone = say(language, "one that is no longer available")
    collections = ", ".join(map(collection, filters.collections))
    sources = ", ".join(quoted(titles.get(source)) or gone for source in filters.sources)
    title, person, year = quoted(filters.title), filters.person, filters.year
    phrases = [
        (collections, say(language, "collection {collections}", collections=collections)),
        (sources, say(language, "source {sources}", sources=sources)),
        (title, say(language, "title contains {title}", title=title)),
        (person, say(language, "person {person}", person=person)),
        (year, say(language, "year {year}", year=year)),
    ]
    listed = "; ".join(phrase for value, phrase in phrases if value)
    return say(language, "Filters: {listed}", listed=listed) if listed else ""


def with_citations(result: Result, with_speakers: bool = False) -> str:
    """The answer, its sources and its notices. Sources that a code-written answer names are not repeated."""
    language, pieces = result.language or "en", dict(enumerate(result.evidence, 1))
    lines, untold = result.answer.split("\n"), pieces.keys() & set(cited(result.answer))
    for place, line in enumerate([] if result.usage.model_calls else lines):
        for number in untold.intersection(cited(line)):
            url = pieces[number].url
            if plain(pieces[number].title) in line and (not url or line.startswith(f"[{number}] ")):
                untold.remove(number)
                lines[place] = with_address(line, url)
    blocks = ["\n".join(lines)]
    if result.workings:
        steps = (f"- {plain(working.result)} = {plain(working.steps)}" for working in result.workings)
        blocks += [say(language, "Working:"), "\n".join(steps)]
    if untold:
        sources = (
            source_line(number, pieces[number], language)
            + _speakers(pieces[number]) * with_speakers
            + _query(pieces[number], result)
            for number in sorted(untold)
        )
        blocks += [say(language, "Sources:"), "\n".join(sources)]
    note = say(language, "Note", context="warning")
    blocks += [f"{note}: {plain(notice)}" for notice in result.notices if notice not in result.answer]
    return "\n\n".join(blocks)


def _speakers(piece: Evidence) -> str:
    return f" · {plain(', '.join(piece.speakers))}" if piece.speakers else ""


def _query(piece: Evidence, result: Result) -> str:
    """The query behind a passage, indented under its entry. Empty if the answer already shows it."""
    is_untold = piece.query and piece.query not in result.answer
    return f"\n\n{textwrap.indent(piece.query or '', ' ' * 6)}\n" if is_untold else ""
