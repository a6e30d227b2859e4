"""Answers that code writes: cited passages, and complete dated lists."""

from collections import defaultdict
from collections.abc import Sequence

from tools.citations.extracts import Closeness, clip, extract, one_line, without_headings
from tools.citations.passages import describe, quote
from tools.dates.spelling import spell_window
from tools.result import Evidence, Language, Window
from tools.text.language import detect_language, say
from tools.text.markdown import plain
from tools.timeline.namesakes import namesakes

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


def passages(evidence: Sequence[Evidence], question: str, language: Language, closeness: Closeness) -> str:
    """The sentences that answer, from the best passages and from all that conflict. The rest are named."""
    numbers = {piece.fragment: number for number, piece in enumerate(evidence, 1)}

    def quoted(piece: Evidence) -> str:
        # Words in common say little about a passage in the other language.
        foreign = detect_language(piece.text, language) != language
        text = extract(without_headings(piece), question, closeness=closeness if foreign else None)
        es, en = _STANDING.get(piece.standing or "", ("", ""))
        label = f"**{say(language, es=es, en=en)}**\n\n" if piece.standing else ""
        return label + quote(text, piece, numbers[piece.fragment], language)

    blocks, shown = [], set()
    groups = [(each.name, each.evidence) for each in namesakes(list(evidence), question)]
    if groups:
        blocks.append(
            say(language, es="El nombre corresponde a más de uno:", en="The name fits more than one:")
        )
    for name, pieces in groups or [("", list(evidence))]:
        best = sorted(pieces, key=lambda piece: -piece.score)[: 1 if pieces[0].standing else QUOTED]
        strong = [piece for piece in best if piece.score >= WORTH_QUOTING * best[0].score]
        # A runner-up of a later date may have changed what the best says, in words that code cannot read.
        newer = [piece for piece in best[1:2] if piece.date and piece.date > (best[0].date or piece.date)]
        chosen = [piece for piece in pieces if piece.standing or piece in strong + newer]
        blocks += [f"#### {plain(name)}"] * bool(name) + [quoted(piece) for piece in chosen]
        shown |= {piece.fragment for piece in chosen}
    rest: defaultdict[str, str] = defaultdict(str)
    for piece in evidence:
        if piece.fragment not in shown:
            rest[describe(piece, language)] += f"[{numbers[piece.fragment]}]"
    if rest:
        lines = (f"- {plain(where)} {marks}" for where, marks in rest.items())
        blocks += [say(language, es="También:", en="Also:"), "\n".join(lines)]
    return "\n\n".join(blocks)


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
