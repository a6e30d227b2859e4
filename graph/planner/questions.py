"""Reading a question as a query: its time, its topic and the kind of answer that it wants."""

import datetime as dt
import re
from itertools import accumulate, combinations_with_replacement, dropwhile
from math import exp, inf
from zoneinfo import ZoneInfo

from graph.planner.framing import Frame, load_framing
from tools.context.query import Hints, Query, Shape
from tools.context.question.wording import QueryWord, QueryWording, without_markup, wording_of
from tools.context.settings import GraphSettings
from tools.errors import LegajoError
from tools.language.dates.windows import covering_window, find_windows
from tools.language.identifiers import find_identifiers
from tools.language.words import flatten, fold
from tools.messages import figure
from tools.services import Services
from tools.storage.preferences import Region

MOST_CHARACTERS = 20_000
# In log odds. Most questions are of fact, but a period with no topic leaves little for one to be about.
LEAST_FOR_A_LIST, LEAST_WITH_NO_TOPIC = 0.5, -2.0
EVEN_LISTING, FOR_A_RECORD = 2.5, 2.0
BENEFIT_OF_DOUBT, SURE, DOUBT_OF_AN_ASIDE = 0.7, 1.5, 0.8


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_ASKS_WHEN = _cue(r"cuando|que (?:dia|fecha|mes|ano)|when|(?:what|which) (?:day|date|month|year)|how long")
_ASKS_CHRONOLOGY = _cue(r"cronolog\w+|linea (?:de|del) tiempo|linea temporal|chronolog\w+|time ?line")
_ASKS_WHAT_CHANGED = _cue(
    r"cambi(?:o|os|ado|aron)|modific\w+|anterior(?:es|mente)?|original(?:mente|ly)?|versione?s?"
    r"|changed?s?|amended|earlier|previous(?:ly)?|used to|antes(?! del? )|before(?=\W*$)"
)
_ASKS_WHAT_HAPPENS = _cue(
    r"pas(?:o|a|ara)|ocurr\w+|suced\w+|venc\w+|previst\w+|programad\w+|happen\w*|due|scheduled|expir\w+"
)
_ASKS_WHAT_WAS_SAID = _cue(r"habl\w+|discut\w+|dij\w+|convers\w+|trat\w+|discuss\w+|talk\w*|said|say|spoke")
_ASKS_A_STORY = _cue(
    r"que (?:ha )?(?:pas(?:a|o|ado)|ocurri(?:o|do)|sucedi(?:o|do)) con|que (?:fue|ha sido) del?"
    r"|(?:como|en que) (?:ha )?(?:acab|termin|qued)(?:o|ado)|como va|en que (?:estado|punto) esta"
    r"|what(?:'s| has)? (?:happened|became|become) (?:to|with|of)|status of"
    r"|(?:how|where) (?:did|does) .+ (?:end|turn out|stand)"
)
_ASKS_FOR_DEADLINES = _cue(
    r"plazos?|venc(?:e|en|era|eran|ia|io|imientos?|id[oa]s?)|caduc\w+|prescri(?:be|ben|pcion)|expir\w+"
    r"|fechas? (?:limite|tope)|hasta cuando|para cuando|cuant[oa]s? (?:tiempo|dias"
    r"|meses) (?:\w+ )?(?:hay|t[ie]\w+|qued\w+)"
    r"|deadlines?|due(?! to| dilig| process)|overdue|time limits?|time.barred|limitation periods?"
    r"|notice periods?"
    r"|by when|until when|how (?:long|much time|many (?:\w+ )?days) (?:\w+ ){1,4}(?:have|got|left)"
)
_BREAK = re.compile(r"[,.;:?!]")


def read_question(question: str, now: dt.datetime, services: Services) -> Query:
    if len(question) > MOST_CHARACTERS:
        raise LegajoError(
            "The question is over {most} characters. Add long texts as files.", most=figure(MOST_CHARACTERS)
        )
    chosen = services.workspace.preferences.all()
    region, settings = chosen.get(Region), chosen.get(GraphSettings)
    local, plain = now.replace(tzinfo=ZoneInfo(region.time_zone)), without_markup(question)
    found = find_windows(plain, local, region.day_first) if settings.uses("window") else []
    dates, windows = tuple((one.start, one.end) for one in found), [one.window for one in found]
    wording = wording_of(Query(question, now, hints=Hints(dates)), settings)
    said, flat, window = fold(wording.text), flatten(plain), covering_window(windows)
    frame = load_framing(services.embedder, services.settings.cache).read(wording)

    today, deadlines = now.date(), asks_for_deadlines(question)
    ahead = bool(window and window.start and window.start > today)
    open_still = bool(window and (window.end is None or window.end > today))
    to_come = bool(window and window.end and not window.start and window.end > today)
    shape, topic, doubt = _shape_and_topic(wording, frame, deadlines, ahead or to_come)
    spoken = frame.records or _ASKS_WHAT_WAS_SAID.search(said)
    hints = Hints(
        dates=dates,
        topic=tuple(word.start for word in topic),
        period_only=doubt,
        listing=_how_surely(frame),
        counts_mentions=ahead or bool(_ASKS_WHAT_HAPPENS.search(said)) or (open_still and not spoken),
        when=bool(_ASKS_WHEN.search(said)),
        deadlines=deadlines,
        story=bool(_ASKS_A_STORY.search(flat)),
    )
    return Query(
        question,
        now,
        windows=tuple(windows),
        shape="chronology" if _ASKS_CHRONOLOGY.search(said) else shape,
        earlier_versions=bool(_ASKS_WHAT_CHANGED.search(said)),
        type=frame.type,
        hints=hints,
    )


def asks_for_the_agenda(query: Query) -> bool:
    """Whether it asks what is due, or what is on in days to come, and about nothing in particular."""
    flat, window = flatten(without_markup(query.text)), covering_window(query.windows)
    if window and window.end and window.end <= query.now.date():
        return False
    cues = [found.span() for found in _ASKS_FOR_DEADLINES.finditer(flat)]
    topic = [at for at in query.hints.topic or () if not any(start <= at < end for start, end in cues)]
    is_ahead = query.shape == "list" and window is not None and query.hints.counts_mentions
    return not (topic or query.type or find_identifiers(query.text)) and (query.hints.deadlines or is_ahead)


def asks_for_deadlines(question: str) -> bool:
    asked = re.sub(r"\b(?:corto|medio|largo) plazo|plazo fijo", "", flatten(question))
    return bool(_ASKS_FOR_DEADLINES.search(asked))


def _shape_and_topic(
    wording: QueryWording, frame: Frame, deadlines: bool, ahead: bool
) -> tuple[Shape, list[QueryWord], float]:
    """Fact or list, the topic's words, and how likely it is that they are only a new way of asking."""
    odds = {word: odds for word, odds in frame.topical.items() if not _ASKS_CHRONOLOGY.match(word.folded)}
    words, dated = list(odds), bool(wording.hints.dates)
    common = [word for word in words if word not in frame.names]
    new = [word for word in common if word not in frame.asking]
    # A word that the examples lack gets the benefit of the doubt: the search shows whether it is a topic.
    topic = _likeliest_run(words, [odds[word] + BENEFIT_OF_DOUBT * (word in new) for word in words])
    topic = [word for word in topic if word in common] or sorted(new, key=odds.__getitem__)[-1:]
    surest = max((odds[word] for word in topic), default=-inf)
    is_bare = surest < SURE and (dated or wording.identifiers) and not frame.names
    is_list = frame.listing > (LEAST_WITH_NO_TOPIC if is_bare else LEAST_FOR_A_LIST) if words else dated
    # "What did we decide?" asks for every decision, and "what price did we decide?" for one.
    is_list |= bool(frame.type) and surest < 0 and not new
    # What is due, or is yet to come, is stated in some passage and is seldom the subject of a whole source.
    if not is_list or (not frame.records and (deadlines or (ahead and not is_bare))):
        return "fact", list(dropwhile(lambda word: word.filler, wording.topic)) or wording.topic, 0.0
    if surest < SURE and (dated or wording.identifiers) and set(topic) <= set(frame.records):
        topic = []
    # With nothing else to narrow the list there is no doubt, as nobody asks for the whole workspace.
    narrowed = dated or frame.names or frame.type or wording.identifiers
    doubt = min(max((SURE - surest) / (2 * SURE), 0.0), 1.0) if topic and narrowed else 0.0
    if dated and topic and frame.records and all(_are_apart(topic, one, wording) for one in frame.records):
        doubt = max(doubt, DOUBT_OF_AN_ASIDE)
    return "list", [word for word in words if word in topic or word in frame.names], doubt


def _how_surely(frame: Frame) -> float:
    """How surely a list is wanted, from 0 to 1."""
    odds = max(frame.listing, 0) + FOR_A_RECORD * bool(frame.records)
    return 1 / (1 + exp((EVEN_LISTING - odds) / 2))


def _are_apart(topic: list[QueryWord], record: QueryWord, wording: QueryWording) -> bool:
    """Whether the topic is in another clause than the record, and may be a reason: "For the audit, list…"."""
    return all(_BREAK.search(wording.text, *sorted((word.start, record.start))) for word in topic)


def _likeliest_run(words: list[QueryWord], odds: list[float]) -> list[QueryWord]:
    """The run of words with the highest total odds. A topic is one stretch, so words amid it belong to it."""
    sums = [0.0, *accumulate(odds)]
    runs = combinations_with_replacement(range(len(sums)), 2)
    start, end = max(runs, key=lambda run: sums[run[1]] - sums[run[0]])
    return words[start:end]
