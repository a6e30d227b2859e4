"""Which of several conflicting statements is in force. Evidence is marked and reordered, never dropped."""

import datetime as dt
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from tools.language.dates.terms import DAY
from tools.language.words import flatten, words
from tools.result import Evidence, Window
from tools.timeline.parties import may_be_one
from tools.timeline.statements import Names, Statement, main_attribute, read_statements, topic_words
from tools.timeline.values import amounts
from tools.timeline.vocabulary import (
    ASKS_A_MEASURE,
    ASKS_HOW_MUCH,
    ASKS_WHEN,
    ASKS_WHO_OR_WHY,
    CHANGE,
    FIRST_VALUE,
)

Standing = Literal["current", "earlier", "later", "proposed", "disputed"]
OneMatter = Callable[[Statement, Statement], bool]
"""Whether an amendment is to that agreement, judged by their whole texts."""

_ORDER = ("current", "disputed", "later", "earlier", "proposed")
_QUARREL = dt.timedelta(days=14)
"""Two people who give different values this close together, with no word of a change, simply disagree."""
MOST_CHANGE = 2
"""An amount over this many times larger or smaller than the old one may be a difference, not a new total."""
_MOST_UNNAMED = 3
"""More sources than this, with nothing to tie them together, are probably about different matters."""


def settle(
    evidence: list[Evidence],
    question: str,
    as_of: dt.date,
    window: Window | None,
    day_first: bool,
    one_matter: OneMatter | None = None,
) -> list[Evidence]:
    """The same pieces, with `standing` set where they conflict and the one in force ahead of its rivals.

    "In force" is on `as_of`, or in the `window` that the question asks about.
    """
    day = _day_asked(window, as_of)
    standings: dict[str, Standing] = {piece.fragment: "earlier" for piece in evidence if piece.superseded}
    places = {
        piece.fragment: (place + len(evidence) * piece.superseded, 0) for place, piece in enumerate(evidence)
    }
    wants_first = day == as_of and FIRST_VALUE.search(flatten(question))
    settled: set[str] = set()
    for group in _groups(statements_on(evidence, question, day_first), one_matter):
        fragments = {statement.piece.fragment for statement in group}
        if len({statement.value for statement in group}) < 2 or fragments & settled:
            continue
        judged = _judge(group, as_of if group[0].kind == "date" else day)
        if not _is_certain(judged):
            continue
        judged.sort(key=lambda pair: _recency(pair[0]), reverse=not wants_first)
        judged.sort(key=lambda pair: -1 if wants_first and pair[1] == "earlier" else _ORDER.index(pair[1]))
        first = min(places[fragment][0] for fragment in fragments)
        for rank, (statement, standing) in enumerate(judged):
            places[statement.piece.fragment] = first, rank
            if standing != "current" or day < as_of or not _may_have_changed(statement, group, evidence):
                standings[statement.piece.fragment] = standing
        settled |= fragments
    return [
        piece.model_copy(update={"standing": standings.get(piece.fragment)})
        for piece in sorted(evidence, key=lambda piece: places[piece.fragment])
    ]


def statements_on(evidence: list[Evidence], question: str, day_first: bool) -> list[Statement]:
    """The statements on what the question asks about: from each piece, the best and latest of each kind."""
    flat = flatten(question)
    attribute, asked = main_attribute(flat)[0], topic_words(question)
    named = frozenset(words(question))

    def fit(statement: Statement) -> tuple[int, bool]:
        shared = len(asked & statement.topic) + sum(bool(name & named) for name in statement.names)
        return shared, not statement.proposed

    def on_topic(statement: Statement) -> bool:
        if not _could_answer(statement, flat):
            return False
        if attribute:
            return statement.attribute == attribute
        # "What is the landlord's address?" is not about the rent, though the landlord is named beside it.
        if statement.attribute and not (ASKS_HOW_MUCH.search(flat) or CHANGE.search(flat)):
            return False
        if statement.attribute and statement.kind == "amount" and ASKS_A_MEASURE.search(flat):
            return False  # "¿Cuánto mide la nave?" is not about the rent either.
        return bool(fit(statement)[0] or statement.changes)

    read = [read_statements(piece, named, day_first) for piece in evidence]
    known = {each.value: each for statements in read for each in statements if each.attribute}
    chosen: list[Statement] = []
    for statements in read:
        fitting = filter(on_topic, (_with_attribute(statement, known) for statement in statements))
        chosen += {statement.kind: statement for statement in sorted(fitting, key=fit)}.values()
    return sorted(chosen, key=lambda statement: (not statement.names, not statement.qualifier))


def _is_certain(judged: list[tuple[Statement, Standing]]) -> bool:
    """Whether each new value surely replaces the one before, and is not a sum added to it or taken off."""
    binding = sorted((each for each, standing in judged if standing != "proposed"), key=_recency)
    return all(_takes_the_place(new, old) for old, new in pairwise(binding) if new.value != old.value)


def _takes_the_place(new: Statement, old: Statement) -> bool:
    if new.kind != "amount" or old.value in new.replaces or old.piece.superseded:
        return True
    smaller, larger = sorted(abs(float(each.value)) for each in (new, old))
    return larger <= MOST_CHANGE * smaller and (new.sets or new.topic == old.topic)


def _may_have_changed(latest: Statement, group: list[Statement], evidence: list[Evidence]) -> bool:
    """Whether later evidence holds another such value, in words that could not be read as a statement."""
    known, read = {each.value for each in group}, {each.piece.fragment for each in group}
    for piece in evidence:
        is_later = not (piece.date and latest.piece.date) or piece.date >= latest.piece.date
        is_on_it = main_attribute(flatten(piece.text))[0] in (None, latest.attribute) or not latest.attribute
        if is_later and is_on_it and piece.fragment not in read and piece.source != latest.piece.source:
            if latest.kind == "amount":
                if any(each.key not in known for each in amounts(piece.text)):
                    return True
            elif piece.via or any(map(str.isdigit, piece.text)):
                return True
    return False


def _day_asked(window: Window | None, today: dt.date) -> dt.date:
    if window is None or window.holds(today):
        return today
    return window.end - DAY if window.end else window.start or today


def _could_answer(statement: Statement, flat_question: str) -> bool:
    """Whether a statement's kind of value suits the question: an amount does not say who pays, or when."""
    if CHANGE.search(flat_question) or ASKS_HOW_MUCH.search(flat_question):
        return True
    if ASKS_WHO_OR_WHY.search(flat_question):
        return statement.kind in ("person", "text")
    return statement.kind in ("date", "length") or not ASKS_WHEN.search(flat_question)


def _with_attribute(statement: Statement, by_value: dict[str, Statement]) -> Statement:
    """A change that only quotes the old amount is about whatever that amount was."""
    old = next((by_value[value] for value in sorted(statement.replaces) if value in by_value), None)
    return replace(statement, attribute=old.attribute) if old and not statement.attribute else statement


def _groups(statements: list[Statement], one_matter: OneMatter | None) -> list[list[Statement]]:
    """Statements on one subject and attribute. One that could belong to two groups joins neither."""
    groups: list[list[Statement]] = []
    for statement in statements:
        fitting = [
            group
            for group in groups
            if all(
                _rivals(statement, other) and _same_subject(statement, other, one_matter) for other in group
            )
        ]
        if len(fitting) == 1:
            fitting[0].append(statement)
        elif not fitting:
            groups.append([statement])
    return [
        group
        for group in groups
        if len({each.piece.source for each in group if not (each.names or each.changes)}) <= _MOST_UNNAMED
    ]


def _rivals(one: Statement, other: Statement) -> bool:
    """Whether two statements give values to the same thing, so that only one can be in force."""
    if (one.piece.collection, one.kind, one.attribute) != (
        other.piece.collection,
        other.kind,
        other.attribute,
    ):
        return False
    # Without a known attribute most words must agree: of the shorter statement, if one speaks of a change.
    wording = (
        min(one.topic, other.topic, key=len) if one.changes or other.changes else one.topic | other.topic
    )
    if one.attribute is None and len(one.topic & other.topic) * 3 < max(len(wording), 1) * 2:
        return False
    if (
        one.qualifier
        and other.qualifier
        and one.qualifier not in other.topic
        and other.qualifier not in one.topic
    ):
        return False
    if one.matter and other.matter and one.matter != other.matter:
        return False
    if one.until and other.until and one.since != other.since and not (one.changes or other.changes):
        return False  # Both hold, like the budgets of two years.
    if one.kind == "person":
        return bool((one.names and other.names) or (one.qualifier and other.qualifier))
    first, last = sorted((one, other), key=_recency)
    if one.kind == "date" and not last.changes and one.value != other.value:
        # Once a hearing has been held the next one is another, and meetings are many.
        pending = bool(first.falls_on and last.piece.date and last.piece.date < first.falls_on)
        return pending and one.attribute != "meeting"
    return True


def _same_subject(one: Statement, other: Statement, one_matter: OneMatter | None) -> bool:
    """Whether both are about the same parties or things.

    An amendment seldom repeats the names in the clause that it changes, so titles and whole texts count too.
    """
    original, amendment = sorted((one, other), key=lambda each: each.amends)
    if not amendment.amends:
        return not _clash(one.names, other.names)
    if _clash(*(frozenset(name for name in each.names if "#" in min(name)) for each in (one, other))):
        return False  # Unit 4 and unit 7.
    titles_agree = not _clash(one.titled, other.titled)
    if one_matter and titles_agree and not (original.amends or original.piece.speakers):
        return one_matter(amendment, original)
    return (titles_agree and bool(one.titled & other.titled)) or not _clash(one.around, other.around)


def _clash(one: Names, other: Names) -> bool:
    """Whether each set names someone whom the other does not."""
    return all(
        any(not any(may_be_one(name, its) for its in theirs) for name in ours)
        for ours, theirs in ((one, other), (other, one))
    )


def _recency(statement: Statement) -> tuple[dt.date, dt.date, bool]:
    return statement.since or dt.date.min, statement.piece.date or dt.date.min, statement.changes


def _judge(group: list[Statement], day: dt.date) -> list[tuple[Statement, Standing]]:
    def timing(statement: Statement) -> Standing | None:
        if statement.piece.superseded or (statement.until and statement.until <= day):
            return "earlier"
        if statement.proposed:
            return "proposed"
        return "later" if statement.since and statement.since > day else None

    group = [_unless_in_doubt(statement, day) for statement in group]
    standing = [statement for statement in group if timing(statement) is None]
    latest = max(standing, key=_recency, default=None)
    # An amendment with retroactive effect starts before what it replaces.
    for each in sorted(standing, key=lambda each: each.piece.date or dt.date.min):
        if each.amends and each.piece.date and latest and each.piece.date > max(_recency(latest)[:2]):
            latest = each
    doubters = {each.value for each in standing if latest and _disputes(each, latest)}

    def verdict(statement: Statement) -> Standing:
        if latest and statement.value == latest.value:
            return "disputed" if doubters else "current"
        return "disputed" if statement.value in doubters else "earlier"

    return [(statement, timing(statement) or verdict(statement)) for statement in group]


def _unless_in_doubt(statement: Statement, day: dt.date) -> Statement:
    """The statement, marked as hedged if it may or may not have started by `day`."""
    starts = sorted(filter(None, (statement.since, statement.or_since)))
    in_doubt = starts and starts[0] <= day < starts[-1]
    return replace(statement, since=day, hedged=True) if in_doubt else statement


def _disputes(statement: Statement, latest: Statement) -> bool:
    """Whether it is unsafe to say that `latest` replaced `statement`."""
    if statement.value == latest.value:
        return False
    if latest.hedged or _recency(statement) == _recency(latest):
        return True
    if latest.changes and not (statement.changes and statement.since is None):
        return False
    if statement.since is None or latest.since is None or statement.kind == "person":
        return True
    others = {statement.sentence.speaker, latest.sentence.speaker} - {None}
    return len(others) == 2 and latest.since - statement.since <= _QUARREL
