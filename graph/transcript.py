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
    """The answer, each source that it cites and does not already describe, and the notices."""
    language = result.language or "en"
    described = {
        number: _source(result.evidence[number - 1], language)
        for number in sorted(cited(result.answer))
        if 0 < number <= len(result.evidence)
    }
    sources = [f"- [{number}] {line}" for number, line in described.items() if line not in result.answer]
    blocks = [result.answer]
    if sources:
        blocks += [say(language, es="Fuentes:", en="Sources:"), "\n".join(sources)]
    note = say(language, es="Aviso", en="Note")
    blocks += [f"{note}: {plain(notice)}" for notice in result.notices if notice not in result.answer]
    return "\n\n".join(blocks)


def _source(piece: Evidence, language: Language) -> str:
    line = plain(describe(piece, language))
    return f"{line} · {autolink(piece.url)}" if piece.url else line
