"""What happened and when, from evidence, with a citation for each event."""

import datetime as dt
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

from tools.citations.passages import describe
from tools.language.dates.spelling import spell_either
from tools.language.dates.terms import DAY, Span, holding
from tools.language.dates.windows import Mention
from tools.language.sentences import Sentence
from tools.messages import say
from tools.result import Download, Evidence, Language, Window
from tools.text.markdown import plain, table
from tools.text.spreadsheet import to_csv
from tools.timeline.dated import dates_in
from tools.timeline.gist import facts_of, gist, is_telling

EXCERPT = 320

_THIS = re.compile(r"(?i)\b(?:est[ae]|this)\b")


@dataclass
class Event:
    when: Window | None
    text: str
    stated: bool
    """Whether the text itself gives the date. If not, `when` is the date of the source."""
    otherwise: Window | None = None
    """The other day that the text may mean."""
    cites: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Chronology:
    events: list[Event]
    markdown: str
    """A table in which `[n]` cites `evidence[n - 1]`."""
    downloads: list[Download]


def chronology(evidence: list[Evidence], language: Language, day_first: bool) -> Chronology:
    """The events, oldest first and the undated last. One that several sources repeat is listed once."""
    unique: dict[tuple[Window | None, str], Event] = {}
    opened: set[tuple[str, dt.date | None]] = set()
    for number, piece in enumerate(evidence, 1):
        is_first = (piece.source, piece.date) not in opened
        for event in _events(piece, day_first, is_first):
            opened |= set() if event.stated else {(piece.source, piece.date)}
            cites = unique.setdefault((event.when, event.text), event).cites
            cites += [number] if number not in cites else []
    events = sorted(unique.values(), key=lambda event: (event.when and event.when.start) or dt.date.max)
    if not events:
        return Chronology([], "", [])

    markdown = _table(events, evidence, language)
    title = say(language, "Chronology")
    sources = (f"- [{number}] {plain(describe(piece, language))}" for number, piece in enumerate(evidence, 1))
    document = "\n".join([f"# {title}", "", markdown, "", *sources, ""])
    name = say(language, "chronology")
    downloads = [
        Download(name=f"{name}.md", media_type="text/markdown", text=document),
        Download(name=f"{name}.csv", media_type="text/csv", text=_csv(events, evidence, language)),
    ]
    return Chronology(events, markdown, downloads)


def _events(piece: Evidence, day_first: bool, is_first: bool) -> Iterator[Event]:
    """A passage's events: its sentences about other days and, once for each source and day, its gist."""
    own = holding(piece.date, piece.precision) if piece.date else None
    told: list[Sentence] = []
    dated = False
    sentences = facts_of(piece)
    for sentence, mentions in zip(sentences, dates_in(sentences, piece, day_first), strict=True):
        spans = {each.span: each.otherwise for each in mentions if not _is_now(each, own, sentence.text)}
        for span, otherwise in spans.items():
            dated = True
            yield Event(_window(span), _short(sentence.spoken), True, _window(otherwise))
        told += [] if spans else [sentence]
    if is_first and (not dated or (own and any(map(_is_news, told)))):
        yield Event(_window(own), _short(gist(told) or piece.title), False)


def _window(span: Span | None) -> Window | None:
    return Window(start=span.start, end=span.end) if span else None


def _is_news(sentence: Sentence) -> bool:
    return is_telling(sentence) or (not sentence.speaker and " | " not in sentence.text)


def _is_now(mention: Mention, own: Span | None, sentence: str) -> bool:
    """Whether a mention, such as "today" or "this week", only repeats the source's own date."""
    around = own and mention.span.start <= own.start < mention.span.end
    return mention.span == own or bool(around and _THIS.search(sentence[mention.start : mention.end]))


def _short(text: str) -> str:
    return textwrap.shorten(text.lstrip("#*- "), EXCERPT, placeholder="…")


def _table(events: list[Event], evidence: list[Evidence], language: Language) -> str:
    def row(event: Event) -> list[str]:
        when = spell_either([event.when, event.otherwise], language)
        when = when or say(language, "undated")
        return [when, event.text, describe(evidence[event.cites[0] - 1], language)]

    columns = say(language, "Date Event Source").split()
    header, rule, *rows = table(columns, map(row, events)).split("\n")
    # The citations are added afterwards, as `table` escapes brackets.
    cited = (
        f"{line.removesuffix('|')}{''.join(f'[{number}]' for number in event.cites)} |"
        for line, event in zip(rows, events, strict=True)
    )
    return "\n".join([header, rule, *cited])


def _csv(events: list[Event], evidence: list[Evidence], language: Language) -> str:
    def row(event: Event) -> list[object]:
        when = event.when
        origin = say(language, "the text")
        origin = origin if event.stated else say(language, "the source")
        if event.otherwise:
            either = spell_either([when, event.otherwise], language)
            origin += say(language, ", in doubt: {either}", either=either)
        sources = "; ".join(describe(evidence[number - 1], language) for number in event.cites)
        return [
            when and when.start,
            when and when.end and when.end - DAY,
            event.text,
            sources,
            when and origin,
        ]

    columns = say(language, "From,To,Event,Sources,Dated by")
    return to_csv(columns.split(","), map(row, events))
