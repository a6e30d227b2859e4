"""The answer to a question of fact with no language model: the best passages, and what came later."""

import datetime as dt
import re
from collections.abc import Sequence

from agents.rag.excerpts import Excerpts, amends
from tools.citations.extracts import clip, run_together
from tools.citations.passages import describe, quote
from tools.context.query import Findings, Query
from tools.language.dates.spelling import spell_either, spell_window
from tools.language.identifiers import find_identifiers
from tools.language.sentences import stated_sentences
from tools.messages import Text, say
from tools.result import Evidence, Language, Window
from tools.text.markdown import plain
from tools.timeline.dated import dates_in
from tools.timeline.gist import GIST_WORDS, body_of, facts_of, gist, last_heading
from tools.timeline.namesakes import namesakes
from tools.timeline.standing import statements_on
from tools.timeline.statements import Statement

MOST_WORDS = 400
"""The budget for quotations with their citations. Further passages are only named."""
SHORTEST_QUOTATION = 25
RULE = "---"
CHANGES = {"reply", "amendment", "same_people", "update"}

_YEAR = re.compile(r"\d{4}|\d[/.-]\d")
_STANDING = {
    "current": Text("In force"),
    "earlier": Text("Earlier", context="heading"),
    "later": Text("Later", context="heading"),
    "proposed": Text("Only proposed"),
    "disputed": Text("The sources differ"),
}


def passages(found: Findings, query: Query, language: Language, excerpts: Excerpts, day_first: bool) -> str:
    """The quoted answer as Markdown: any caveat, the best passages, and a list of the others."""
    evidence, blocks = found.evidence, _lacking(found, language)
    quotations = _quotations(
        found, query, language, excerpts, day_first, MOST_WORDS - len(" ".join(blocks).split())
    )
    if groups := namesakes(evidence, query.text):
        blocks.append(say(language, "The name fits more than one:"))
    shown: set[str] = set()
    for name, pieces in [(one.name.shown(language), one.evidence) for one in groups] or [("", evidence)]:
        quoted = [piece for piece in pieces if piece.fragment in quotations]
        blocks += [f"#### {plain(name)}"] * bool(name and quoted)
        labelled = [piece for piece in quoted if piece.standing]
        for first, *later in _with_sequels(quoted):
            blocks.append(quotations[first.fragment])
            label = say(language, "**What came later**")
            blocks += [label, *(quotations[piece.fragment] for piece in later)] if later else []
            # A rule ends the group, so that its label does not seem to cover the passages below.
            blocks += [RULE] if later or first in labelled[-1:] else []
        shown |= {piece.fragment for piece in quoted}
    return "\n\n".join([*blocks, *_also(evidence, shown, language)]).removesuffix(f"\n\n{RULE}")


def nearest(found: Findings, language: Language, excerpts: Excerpts) -> str:
    """Quote the nearest match, which may answer after all. It is not evidence, so it has no number."""
    piece = found.outside[0]
    text = excerpts.of(piece, None, leads=True)
    return quote(text, piece, None, language, excerpts.matching(text))


def is_a_story(evidence: Sequence[Evidence]) -> bool:
    """Whether the evidence can be told in date order: several sources or days, and no conflict."""
    several = len({(piece.source, piece.date) for piece in evidence}) > 1
    return several and not any(each.standing for each in evidence)


def story(evidence: Sequence[Evidence], language: Language) -> str:
    """A line for each passage's gist, in date order."""
    # Two passages of one source can have the same gist, and then share a line.
    lines: dict[str, tuple[str, str]] = {}
    for number, piece in sorted(enumerate(evidence, 1), key=lambda pair: pair[1].date or dt.date.max):
        title, _, details = describe(piece, language).partition(" · ")
        told = clip(run_together(gist(facts_of(piece)) or piece.text), 2 * GIST_WORDS)
        line = f"- **{plain(title)}** · {plain(details)} — {plain(told)}"
        numbers, way = lines.get(line) or ("", _reached_by(piece, evidence, language))
        lines[line] = f"{numbers}[{number}]", way
    told_in_order = "\n".join(f"{line} {numbers}{way}" for line, (numbers, way) in lines.items())
    return say(language, "In date order:") + "\n\n" + told_in_order


def _quotations(
    found: Findings, query: Query, language: Language, excerpts: Excerpts, day_first: bool, words: int
) -> dict[str, str]:
    """Quotations by fragment: the best passage, whatever changes it, and as many more as fit in `words`."""
    evidence, best = found.evidence, found.evidence[0]
    conflicting = [piece for piece in evidence if piece.standing]
    stated = {each.piece.fragment: each for each in statements_on(conflicting, query.text, day_first)}
    quotations: dict[str, str] = {}
    quoted = {best.fragment: excerpts.of(best, stated.get(best.fragment), leads=True)}

    def amended(piece: Evidence) -> str:
        """The quoted text of the passage that `piece` amends. Its unquoted clauses do not matter."""
        text = quoted.get(piece.path[0], "") if piece.via == ["amendment"] else ""
        return f"{text}\n{headings[piece.path[0]]}" if text else ""

    headings = {piece.fragment: last_heading(piece) for piece in evidence}
    needed = [best, *conflicting, *(piece for piece in evidence if amends(piece.text, amended(piece)))]
    for number, piece in sorted(enumerate(evidence, 1), key=lambda numbered: numbered[1] not in needed):
        is_needed = piece in needed or amends(piece.text, amended(piece))
        # A passage with only a title and a dateline is worth quoting only if the question asks when.
        if not is_needed and (words < SHORTEST_QUOTATION or not (query.hints.when or body_of(piece))):
            continue
        statement = stated.get(piece.fragment)
        text = quoted.get(piece.fragment) or excerpts.of(piece, statement, False, amended(piece))
        block = _label(piece, statement, found.window, language)
        block += quote(text, piece, number, language, excerpts.matching(text))
        block += _days_meant(text, piece, language, day_first) if query.hints.when else ""
        if is_needed or (len(block.split()) <= words and text not in quoted.values()):
            quoted[piece.fragment], quotations[piece.fragment] = text, block
            words -= len(block.split())
    matched = max(evidence, key=lambda piece: piece.score)
    if (statement := stated.get(matched.fragment)) and (text := excerpts.beside(statement)):
        first = quote(text, matched, evidence.index(matched) + 1, language, excerpts.matching(text))
        quotations[best.fragment] = f"{first}\n\n{quotations[best.fragment]}"
    return quotations


def _with_sequels(pieces: list[Evidence]) -> list[list[Evidence]]:
    """Group each passage with its later replies, amendments and the like (`CHANGES`), in order of time."""
    runs: dict[str, list[Evidence]] = {}
    for piece in pieces:
        follows = piece.via and CHANGES.issuperset(piece.via) and not piece.standing
        run = runs.get(piece.path[0]) if follows else None
        if run and piece.date and run[0].date and piece.date > run[0].date:
            run.append(piece)
        else:
            runs[piece.fragment] = [piece]
    return [[first, *sorted(later, key=lambda piece: str(piece.date))] for first, *later in runs.values()]


def _lacking(found: Findings, language: Language) -> list[str]:
    """A warning that the passages may not answer, as when they are about another person or year."""
    periods = (spell_window(window, language) for window in found.untimely)
    if asked := ", ".join(map(plain, [*found.unnamed, *periods])):
        return [
            say(language, "**None of these passages mentions: {asked}.** They are the nearest.", asked=asked)
        ]
    if found.doubtful:
        return [say(language, "**No passage answers clearly.** These are the nearest.")]
    return []


def _label(piece: Evidence, statement: Statement | None, asked: Window | None, language: Language) -> str:
    """A label such as "In force", with the period asked about or else the day that the value starts.

    Without the period, an old rent could be taken for today's.
    """
    if not piece.standing:
        return ""
    label = _STANDING[piece.standing].shown(language)
    starts = Window(start=statement.since) if statement and statement.since != piece.date else None
    starts = None if statement and statement.or_since else starts
    when = {"current": asked or starts, "later": starts}.get(piece.standing)
    return f"**{label}**{f' ({spell_window(when, language)})' if when else ''}\n\n"


def _days_meant(text: str, piece: Evidence, language: Language, day_first: bool) -> str:
    """Which day "yesterday" or "next Friday" was, counted from when it was said."""
    sentences = stated_sentences(text, piece.speakers)
    meant = {
        sentence.text[each.start : each.end]: spell_either([one.window for one in each.readings], language)
        for sentence, mentions in zip(sentences, dates_in(sentences, piece, day_first), strict=True)
        for each in mentions
    }
    told = "; ".join(f"“{plain(said)}”: {when}" for said, when in meant.items() if not _YEAR.search(said))
    counted = say(language, "Counted from that date")
    return f"\n\n*{counted}, {told}.*" if told else ""


def _also(evidence: Sequence[Evidence], shown: set[str], language: Language) -> list[str]:
    """The places that were found and not quoted, each once."""
    quoted = {describe(piece, language) for piece in evidence if piece.fragment in shown}
    rest: dict[str, str] = {}
    for number, piece in enumerate(evidence, 1):
        if (where := describe(piece, language)) not in quoted:
            rest.setdefault(where, f"- {plain(where)} [{number}]{_reached_by(piece, evidence, language)}")
    return [say(language, "Also:"), "\n".join(rest.values())] if rest else []


def _reached_by(piece: Evidence, evidence: Sequence[Evidence], language: Language) -> str:
    """A "by way of" note for a piece that was reached through another source. Empty for any other."""
    before = [each for each in evidence if each.fragment in piece.path[:-1] and each.source != piece.source]
    if not before:
        return ""
    last = max(before, key=lambda each: piece.path.index(each.fragment))
    own = _references(piece)
    others = (last, *(each for each in evidence if each.source != piece.source))
    link = plain(next((own[key] for each in others for key in _references(each) if key in own), last.title))
    return say(language, " *(by way of {link})*", link=link)


def _references(piece: Evidence) -> dict[str, str]:
    text = f"{piece.title}\n{piece.text}"
    return {each.key: text[each.start : each.end] for each in find_identifiers(text) if each.kind != "amount"}
