"""Answers that code writes: cited passages, and complete dated lists."""

from collections.abc import Sequence

from agents.rag.story import reached_by
from tools.citations.extracts import Closeness, clip, extract, one_line, without_headings
from tools.citations.passages import describe, quote
from tools.context.query import Findings
from tools.dates.spelling import spell_window
from tools.result import Evidence, Language, Window
from tools.text.language import say
from tools.text.markdown import plain
from tools.timeline.namesakes import namesakes
from tools.timeline.standing import statements_on
from tools.timeline.statements import Statement

QUOTED = 3
WORTH_QUOTING = 0.4
"""Of the best passage's score."""
LIST_EXTRACT_WORDS = 25
LONGEST_LIST_WITH_EXTRACTS = 40

_STANDING = {
    "current": ("Vigente", "In force"),
    "earlier": ("Antes", "Earlier"),
    "later": ("Después", "Later"),
    "proposed": ("Solo propuesto", "Only proposed"),
    "disputed": ("Sin acuerdo entre las fuentes", "The sources differ"),
}


def passages(
    found: Findings, question: str, language: Language, closeness: Closeness, day_first: bool
) -> str:
    """The sentences that answer, from the best passages and from all that conflict. The rest are named."""
    evidence = found.evidence
    numbers = {piece.fragment: number for number, piece in enumerate(evidence, 1)}
    conflicting = [piece for piece in evidence if piece.standing]
    stated = {each.piece.fragment: each for each in statements_on(conflicting, question, day_first)}

    def quoted(piece: Evidence) -> str:
        # The label is true of that one sentence: the clauses beside it may well still stand.
        statement = stated.get(piece.fragment)
        text = (
            statement.sentence.spoken
            if statement
            else extract(without_headings(piece), question, closeness=closeness)
        )
        return _label(piece, statement, found.window, language) + quote(
            text, piece, numbers[piece.fragment], language
        )

    blocks, shown = [], set()
    groups = namesakes(evidence, question)
    if groups:
        blocks.append(
            say(language, es="El nombre corresponde a más de uno:", en="The name fits more than one:")
        )
    for name, pieces in groups or [("", evidence)]:
        best = sorted(pieces, key=lambda piece: -piece.score)[: 1 if pieces[0].standing else QUOTED]
        strong = [piece for piece in best if piece.score >= WORTH_QUOTING * best[0].score]
        # A runner-up of a later date may have changed what the best says, in words that code cannot read.
        newer = [piece for piece in best[1:2] if piece.date and piece.date > (best[0].date or piece.date)]
        chosen = [piece for piece in pieces if piece.standing or piece in strong + newer]
        blocks += [f"#### {plain(name)}"] * bool(name) + [quoted(piece) for piece in chosen]
        shown |= {piece.fragment for piece in chosen}
    return "\n\n".join([*blocks, *_also(evidence, shown, language)])


def _label(piece: Evidence, statement: Statement | None, asked: Window | None, language: Language) -> str:
    """With the time asked about, lest an old rent be taken for today's, or else the day that it starts."""
    if not piece.standing:
        return ""
    es, en = _STANDING[piece.standing]
    starts = Window(start=statement.since) if statement and statement.since != piece.date else None
    when = {"current": asked or starts, "later": starts}.get(piece.standing)
    return f"**{say(language, es=es, en=en)}**{f' ({spell_window(when, language)})' if when else ''}\n\n"


def _also(evidence: Sequence[Evidence], shown: set[str], language: Language) -> list[str]:
    """The places that were found and not quoted, each once."""
    quoted = {describe(piece, language) for piece in evidence if piece.fragment in shown}
    rest: dict[str, str] = {}
    for number, piece in enumerate(evidence, 1):
        if (where := describe(piece, language)) not in quoted:
            rest.setdefault(where, f"- {plain(where)} [{number}]{reached_by(piece, evidence, language)}")
    return [say(language, es="También:", en="Also:"), "\n".join(rest.values())] if rest else []


def dated_list(evidence: Sequence[Evidence], question: str, window: Window | None, language: Language) -> str:
    count = len(evidence)
    es, en = ("1 resultado", "1 match") if count == 1 else (f"{count} resultados", f"{count} matches")
    heading = say(language, es=es, en=en) + (f" ({spell_window(window, language)})" if window else "")
    lines = []
    for number, piece in enumerate(evidence, 1):
        title, _, details = describe(piece, language).partition(" · ")
        line = f"- **{plain(title)}** · {plain(details)}"
        if count <= LONGEST_LIST_WITH_EXTRACTS:
            text = extract(without_headings(piece), question, LIST_EXTRACT_WORDS)
            line += f" — {plain(clip(one_line(text), LIST_EXTRACT_WORDS + 10))}"
        lines.append(f"{line} [{number}]")
    return f"{heading}:\n\n" + "\n".join(lines)
