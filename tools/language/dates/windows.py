"""The date grammar's entry points: the days that a question or a passage speaks of."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from tools.language.dates import composed, named, relative, shorthand
from tools.language.dates.direction import DateReading, Lean, choose, read_lean
from tools.language.dates.rewriting import Utterance, rewrite
from tools.language.dates.tense import read_tense
from tools.language.dates.terms import DAY, Doubt, Span, Term, days
from tools.language.dates.tokens import Token, may_hold_dates, tokenize
from tools.language.words import flatten
from tools.result import Window

Side = Literal["since", "after", "until", "before"]
Preference = Literal["past", "future"]


class FoundWindow(NamedTuple):
    window: Window
    start: int
    end: int


class Mention(NamedTuple):
    """A date phrase: the days that it names, and which side of them it means, as in "since March"."""

    span: Span
    side: Side | None
    start: int
    end: int
    otherwise: Span | None = None
    """The other days that it may mean, where its passage does not say whether it looks back or ahead."""

    @property
    def readings(self) -> list["Mention"]:
        """One mention for each possible reading, the likelier first."""
        return [self._replace(span=span, otherwise=None) for span in (self.span, self.otherwise) if span]

    @property
    def window(self) -> Window:
        first, end = self.span
        sides = {"since": (first, None), "after": (end, None), "until": (None, end), "before": (None, first)}
        opens, closes = sides[self.side] if self.side else self.span
        return Window(start=opens, end=closes)


_RULES = shorthand.RULES + named.RULES + relative.RULES + composed.RULES
_SIDES: dict[str, Side] = {"since": "since", "after": "after", "until": "until", "before": "before"}
_TRAILING_SIDES: dict[str, Side] = {"onwards": "since", "backwards": "until"}
_LEADS = {*_SIDES, "in", "of", "for", "from", "to", "between"}
# With no verb to go by, a question means the past, unless the day, week or weekend begins within so many
# days. The keys are a term's cycle and grain.
_SOON = {("year", "day"): 14, ("year", "week"): 42, ("week", "days"): 7}
# A date may take its year from a full date at most so many tokens before it, and so many days earlier.
_TOLD_WITHIN, _STORY = 20, dt.timedelta(days=183)
# "Before the end of March" leaves all of March in.
_AN_END = re.compile(r"^(?:fin|final|finales|antes de que|eo[wmqy]|(?:year|quarter|month)?[ -]?end)\b")
_SOUTHERN_ZONES = re.compile(
    "Argentina|Buenos_Aires|Santiago|Chile|Montevideo|Asuncion|La_Paz|Lima|Sao_Paulo|Australia|Auckland|Johannesburg"
)


def find_windows(
    text: str, now: dt.datetime, day_first: bool, prefer: Preference | None = None
) -> list[FoundWindow]:
    """A question's date phrases, each with its preposition, in order. `now` is in the user's time zone.

    `prefer` chooses between last Friday and the coming one. Left out, the sentence's tense does.
    """
    mentions = find_mentions(text, now.date(), day_first, prefer, str(now.tzinfo), asking=True)
    return [FoundWindow(mention.window, mention.start, mention.end) for mention in mentions]


def mentioned_windows(
    text: str, said_on: dt.date | None, day_first: bool, time_zone: str = ""
) -> list[Window]:
    """The closed windows that a passage may name, each once. Without `said_on`, only absolute dates."""
    mentions = find_mentions(text, said_on, day_first, None, time_zone)
    spans = (reading.span for mention in mentions for reading in mention.readings)
    return [Window(start=span.start, end=span.end) for span in dict.fromkeys(spans)]


def covering_window(windows: Sequence[Window]) -> Window | None:
    """The one window that covers them all. "After March but before June" is what lies between."""
    starts = [window.start for window in windows if window.start]
    ends = [window.end for window in windows if window.end]
    if len(starts) == len(ends) == 1 and starts[0] < ends[0]:
        return Window(start=starts[0], end=ends[0])
    if not windows:
        return None
    return Window(
        start=min(starts) if len(starts) == len(windows) else None,
        end=max(ends) if len(ends) == len(windows) else None,
    )


def find_mentions(
    text: str,
    said_on: dt.date | None,
    day_first: bool,
    prefer: Preference | None = None,
    time_zone: str = "",
    asking: bool = False,
) -> list[Mention]:
    """Every date phrase, in order. `asking` is for a user's message, as against a source's passage."""
    flat = flatten(text)
    if not may_hold_dates(flat):
        return []
    utterance = Utterance(text, flat, said_on, day_first, bool(_SOUTHERN_ZONES.search(time_zone)), asking)
    tokens = tokenize(text, flat)
    named.read_numeric_dates(tokens, utterance)
    edge = Token("_", 0, 0)
    tokens = [edge, edge, *rewrite(tokens, _RULES, utterance), edge, edge]
    found: dict[int, Mention] = {}
    # Backwards, since in "March and April 2023" the first takes its year from the second.
    for place in range(len(tokens) - 3, 1, -1):
        before, token, after = tokens[place - 1 : place + 2]
        if token.symbol == "todate" and said_on and not utterance.follows(token, r" (?:de|del|from)\b"):
            found[place] = Mention(days(said_on), "until", token.start, token.end)
        if token.term is None or before.symbol == "every":
            continue
        try:
            reading = _from_next_in_list(tokens, place, found) or _resolved(tokens, place, utterance, prefer)
        except (ValueError, OverflowError):  # No such day, or nothing to count it from.
            continue
        if reading:
            mention = _with_preposition(reading.span, before, token, after, utterance)
            found[place] = mention._replace(otherwise=reading.otherwise)
    return list(reversed(found.values()))


def _from_next_in_list(tokens: list[Token], place: int, found: dict[int, Mention]) -> DateReading | None:
    """Complete a date from the next one in its list, as March is in "March and April 2023"."""
    token, link, following = tokens[place : place + 3]
    if place + 2 not in found or following.term is None or token.meaning.cycle in (None, "week"):
        return None
    goes_on = link.symbol == "comma" and tokens[place + 3].symbol in ("and", "or", "comma")
    if token.meaning.grain != following.meaning.grain or not (
        link.symbol in ("and", "or", "slash") or goes_on
    ):
        return None
    if token.symbol == "DAY" and not following.text[0].isdigit():
        return None
    are_months = token.symbol == following.symbol == "MONTH"  # "Julio y agosto" are not people.
    has_year = not following.meaning.cycle and re.search(r"\d\d|ano|year", following.text)
    if not (are_months or has_year or token.symbol == "DAY"):
        return None

    def before(later: Span) -> Span:
        if are_months:
            return token.meaning.last(later.start, lambda span: span < later)
        return token.meaning.last(later.end - DAY, lambda span: span.start < later.end)

    return DateReading(*(before(each.span) for each in found[place + 2].readings))


def _resolved(
    tokens: list[Token], place: int, utterance: Utterance, prefer: Preference | None
) -> DateReading | None:
    before, token = tokens[place - 1 : place + 1]
    term = token.meaning
    alone = len(utterance.flat) < 40 and utterance.flat.strip(" .?!¿") == token.text
    introduced = before.symbol in _LEADS - {"to"} and before.text not in ("por", "sobre", "over", "at")
    if token.symbol == "YEAR":
        introduced = before.symbol in (*_SIDES, "in") and before.text != "by"
    if term.doubt == Doubt.LONGER_PHRASE or (term.doubt and not introduced and not alone):
        return None
    if term.cycle is None:
        return DateReading(term.place(dt.date.min))
    if utterance.asking:
        return DateReading(_in_question(token, before, utterance, prefer))
    return _in_passage(token, tokens[max(place - _TOLD_WITHIN, 0) : place], utterance)


def _in_passage(token: Token, earlier: list[Token], utterance: Utterance) -> DateReading:
    """Which occurrence of a recurring date a passage means, by the dates before it and by its verbs."""
    term, today = token.meaning, utterance.today
    given: list[Span] = []
    for each in earlier:
        with suppress(ValueError, OverflowError):
            given += [each.term.place(dt.date.min)] if each.term and _is_given(each.term) else []
    if term.cycle == "week" and given and any(each.term for each in earlier[-2:]):
        beside = term.place(given[-1].start)
        if beside == given[-1]:  # "Hoy jueves", "mañana, viernes".
            return DateReading(beside)
    first, link = earlier[-2:]
    if (
        term.cycle == "week"
        and link.symbol in ("and", "or")
        and first.term
        and first.term.weekday is not None
    ):
        day = _in_passage(first, earlier[:-2], utterance).span.start  # "El lunes 23 o el martes".
        return DateReading(term.first(day, lambda span: span.start > day))
    lean = read_lean(utterance.text, token.opening, token.end)
    reading = choose(term, today, lean)
    if term.cycle == "year" and given and lean <= Lean.NEITHER and term.weekday is None:
        # A story that began on a day of another year may go on in that year.
        start = given[-1].start
        then = term.first(start, lambda span: span.end > start)
        if then.start - start < _STORY and then < reading.span:
            return DateReading(reading.span, then)
    return reading


def _is_given(term: Term) -> bool:
    return not term.cycle and not term.doubt and term.grain != "year"


def _in_question(token: Token, before: Token, utterance: Utterance, prefer: Preference | None) -> Span:
    """Which occurrence of a recurring date a question means, by its tense."""
    term = token.meaning
    tense = prefer or read_tense(utterance.text, token.start)
    if tense == "future" and (term.cycle, term.grain) == ("week", "range"):
        return term.first(utterance.today, lambda span: span.start >= utterance.today)
    if tense == "future":
        ahead = 9999
    elif tense == "past" or (before.symbol in ("since", "of") and term.grain != "day"):
        ahead = 0
    elif tense == "present":
        ahead = 92
    else:
        ahead = _SOON.get((str(term.cycle), term.grain), 0)
    return term.nearest(utterance.today, ahead)


def _with_preposition(span: Span, before: Token, token: Token, after: Token, utterance: Utterance) -> Mention:
    start = before.start if before.symbol in _LEADS else token.opening
    if after.symbol in _TRAILING_SIDES:
        return Mention(span, _TRAILING_SIDES[after.symbol], start, after.end)
    if before.text == "from" and after.text == "on" and utterance.follows(after, r"\s*(?:$|[.,;?!])"):
        return Mention(span, "since", start, after.end)
    side = _SIDES.get(token.meaning.grain) or _SIDES.get(before.symbol)
    if before.text in ("antes", "despues"):  # "Después, el lunes" is Monday.
        side = None
    if side == "before" and _AN_END.search(token.text):
        side = "until"
    return Mention(span, side, start, token.end)
