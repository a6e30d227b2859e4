"""Answers and threads as Markdown that stands alone."""

import datetime as dt
from collections.abc import Callable, Sequence

from tools.citations.numbering import cited
from tools.citations.passages import describe
from tools.result import Evidence, Language, Result
from tools.storage.threads import PastTurn
from tools.text.language import say
from tools.text.markdown import plain
from tools.web.links import autolink


def as_markdown(
    title: str, turns: Sequence[PastTurn], local_time: Callable[[dt.datetime], dt.datetime]
) -> str:
    blocks = [f"# {plain(title)}"]
    for turn in turns:
        message = plain(" ".join(turn.message.split())) or "…"
        blocks += [f"## {message}", f"*{local_time(turn.at):%Y-%m-%d %H:%M}*", with_citations(turn.result)]
    return "\n\n".join(blocks) + "\n"


def with_citations(result: Result) -> str:
    """The answer, its sources and its notices. An answer that no model wrote often names its own."""
    language = result.language or "en"
    told = {
        number
        for line in result.answer.splitlines()
        for number in cited(line)
        if 0 < number <= len(result.evidence) and plain(result.evidence[number - 1].title) in line
    }
    used = set(cited(result.answer))
    sources = [
        f"- [{number}] {_source(piece, language)}"
        for number, piece in enumerate(result.evidence, 1)
        if number in used and (piece.url or number not in told or result.usage.model_calls)
    ]
    blocks = [result.answer]
    if sources:
        blocks += [say(language, es="Fuentes:", en="Sources:"), "\n".join(sources)]
    note = say(language, es="Aviso", en="Note")
    blocks += [f"{note}: {plain(notice)}" for notice in result.notices if notice not in result.answer]
    return "\n\n".join(blocks)


def _source(piece: Evidence, language: Language) -> str:
    line = plain(describe(piece, language))
    return f"{line} · {autolink(piece.url)}" if piece.url else line
