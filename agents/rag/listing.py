"""A complete list of sources, each with its date and a few of its words."""

from tools.citations.extracts import clip, extract, run_together, without_headings, without_unasked_asides
from tools.citations.passages import describe
from tools.context.query import Findings
from tools.dates.spelling import spell_window
from tools.result import Language
from tools.text.language import say
from tools.text.markdown import plain

LIST_EXTRACT_WORDS = 25
LONGEST_LIST_WITH_EXTRACTS = 40


def dated_list(found: Findings, question: str, language: Language) -> str:
    evidence, window, count = found.evidence, found.window, len(found.evidence)
    es, en = ("1 resultado", "1 match") if count == 1 else (f"{count} resultados", f"{count} matches")
    heading = say(language, es=es, en=en) + (f" ({spell_window(window, language)})" if window else "")
    if words := ", ".join(map(plain, found.ignored)):
        heading += say(language, es=f", sin filtrar por «{words}»", en=f", not narrowed by “{words}”")
    lines = []
    for number, piece in enumerate(evidence, 1):
        title, _, details = describe(piece, language).partition(" · ")
        line = f"- **{plain(title)}** · {plain(details)}"
        if count <= LONGEST_LIST_WITH_EXTRACTS:
            text = extract(
                without_unasked_asides(without_headings(piece), question), question, LIST_EXTRACT_WORDS
            )
            line += f" — {plain(clip(run_together(text), LIST_EXTRACT_WORDS + 10))}"
        lines.append(f"{line} [{number}]")
    return f"{heading}:\n\n" + "\n".join(lines)
