"""Follow-up questions: making "¿y en 2024?" stand alone, from the last question and with no model."""

import datetime as dt
import re
from dataclasses import dataclass

from graph.planner.classifier import load_follow_up_classifier
from graph.planner.text_requests import read_text_request
from tools.language.dates.windows import FoundWindow, find_windows
from tools.language.identifiers import find_identifiers
from tools.language.names import find_names
from tools.language.words import WORD, blanked, content_words, words
from tools.scope import Scope
from tools.services import Services

Span = tuple[int, int]

_OPENER = re.compile(
    r"^[\s¿¡]*(?:(?:ok(?:ay)?|vale|bien|bueno|thanks|gracias)\b[\s,.¿]*)?"
    r"(?:(?:(?:and|y)\s)?(?:what about|how about|qu[eé] hay|qu[eé] tal|(?:the )?same(?: thing)?|lo mismo)"
    r"|and|y|e|but|pero|now|ahora|also|tambi[eé]n|only|just|s[oó]lo)\b[\s,¿]*(?:(?:only|just|s[oó]lo)\s)?",
    re.IGNORECASE,
)
_ASKING = re.compile(
    r"\b(?:what|who|whom|whose|when|where|why|how|which|is|are|was|were|did|does|do|can|has|have"
    r"|qué|qui[eé]n(?:es)?|cu[aá]ndo|d[oó]nde|cómo|cu[aá]l(?:es)?|cu[aá]nt[oa]s?|hay|hubo)\b|^que\b",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:its|he|she|him|his|her|they|their|él|ellas?|ellos|sus?)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(
    r"\b(?:them|those|these|es[oae]s?|aquel|dich[oa]s?)\b|\bit\b(?! (?:true|possible|legal|necessary)\b)"
    r"|\b(?:of|about|in|on|for|with|was|is|does|did) that\b"
    r"|^\W*\w+ (?:lo|la|le|les) \w+\W*$",
    re.IGNORECASE,
)
_MORE = re.compile(
    r"(?:(?:\w+ )?\w*me )?(?:more|m[aá]s)(?: (?:deta\w+|sources|fuentes))?|what else|qu[eé] m[aá]s",
    re.IGNORECASE,
)
_ENDS_POINTING = re.compile(r"\b(?:it|that(?: one)?|eso|ello|al respecto)\W*$", re.IGNORECASE)
_PREPOSITION = r"(?:by|per|for|in|on|about|with|from|of|at|por|para|en|sobre|con|del?)"
_ARTICLE = r"(?:el|la|los|las|the|an?|una?)\s"
_ADJECTIVE = re.compile(r"\w+(?:ed|[ai]d[oa]s?|ert[oa]s?|ntes?|ores|ales)", re.IGNORECASE)
_OF_A_YEAR = re.compile(r"(?: (?:del?|of))? \d{4}\b|\b(?:year|año)\b", re.IGNORECASE)
_WITH_SUBJECT = re.compile(r"(?P<message>.*) \((?P<subject>[^()]+)\)", re.DOTALL)
_SHORT, _SHORT_AFTER_OPENER = 6, 10
_MOST_INHERITED = 8
_ALIKE = 0.55
"""The least cosine for one phrase to replace another. Unrelated single words reach about a half."""
_LEANS, _SURELY_LEANS = 0.5, 3.0
"""Log-odds of being a follow-up. Both are above even, since most questions in a thread stand alone."""


@dataclass(frozen=True)
class FollowUp:
    question: str
    elliptical: bool
    """The message is only a piece of a question, so it goes to the specialist that had the last one."""
    exact: bool = False
    """One date or name took another's place, or the message can mean nothing by itself."""
    names_another: bool = False
    """The message brings a name of its own, which may be in other sources."""


class FollowUpReader:
    def __init__(self, services: Services, scope: Scope, now: dt.datetime) -> None:
        self._services, self._scope, self._now = services, scope, now

    def follow_up(self, message: str, last: str) -> FollowUp | None:
        """The message completed from the `last` question, or None when it stands alone."""
        opener = _OPENER.match(message)
        rest = message[opener.end() if opener else 0 :].strip(" ¿?¡!.")
        if not words(rest) or len(content_words(rest)) > (_SHORT_AFTER_OPENER if opener else _SHORT):
            return None
        if _MORE.fullmatch(rest):
            return FollowUp(last, elliptical=True)
        asks, points = _ASKING.search(rest), _POINTS_BACK.search(rest)
        if not asks and (opener or self.only_a_date(rest)):
            filled = self._beyond_its_date(rest, last) or (None if points else self._fill_in(rest, last))
            if filled:
                return filled
            named = bool(self._names(message))
            return FollowUp(self._about(message, last), elliptical=not points, names_another=named)
        leaning = load_follow_up_classifier(self._services.embedder, self._services.settings.cache).score(
            message
        )
        sure = leaning >= _SURELY_LEANS
        named = bool(self._names(message) or (not sure and self._known_names(message)))
        # A pronoun that comes after a noun of its own sentence means that noun.
        pronoun = _PRONOUN.search(rest)
        refers = points or (pronoun and len(content_words(rest[: pronoun.start()])) < 2)
        if named:
            goes_on = bool(opener) and leaning > 0
        else:
            goes_on = bool(opener or refers or (asks and not content_words(rest))) or leaning >= _LEANS
        if not (goes_on or _ENDS_POINTING.search(rest)):
            return None
        return FollowUp(self._about(message, last), False, exact=sure and bool(asks), names_another=named)

    def dangles(self, message: str) -> bool:
        """Whether the message is just an opener and a date ("and in March?"), so cannot stand alone."""
        rest = _OPENER.sub("", message)
        return rest != message and bool(words(rest)) and self.only_a_date(rest)

    def only_a_date(self, text: str) -> bool:
        dates = self._dates(text)
        return bool(dates) and not content_words(blanked(text, dates))

    def _fill_in(self, piece: str, last: str) -> FollowUp | None:
        """The last question, with `piece` in place of its part of the same kind."""
        piece = self._in_year_of(last, f"y {piece}")[2:]
        padded = f"y {piece}"
        dates, names = self._dates(padded), self._any_names(padded)
        if not content_words(blanked(padded, dates + names)[2:]) and (dates or names):
            question, exact = last, True
            for new, find in ((dates, self._dates), (names, self._any_names)):
                if new:
                    old = find(question)
                    exact = exact and len(old) <= 1
                    question = _put(question, padded[new[0][0] : new[-1][1]], old[-1] if old else None)
            return FollowUp(question, elliptical=True, exact=exact, names_another=bool(names))
        if dates or _WITH_SUBJECT.fullmatch(last):
            return None
        if leading := re.match(rf"{_PREPOSITION}\b", piece, re.IGNORECASE):
            masked = blanked(last, self._dates(last) + self._any_names(last), "?")
            phrase = re.search(rf"\b{leading[0]}\s(?:{_ARTICLE})?\w+", masked, re.IGNORECASE)
            question = _put(last, piece, phrase.span() if phrase else None)
            return FollowUp(question, elliptical=True, names_another=bool(names))
        bare = re.sub(rf"^{_ARTICLE}", "", piece, flags=re.IGNORECASE)
        place = self._counterpart(bare, last)
        return place and FollowUp(_put(last, bare, place), elliptical=True, names_another=bool(names))

    def _beyond_its_date(self, piece: str, last: str) -> FollowUp | None:
        """After a question on March, "and before that?" is about the time before March."""
        if len(dates := self._dates(last)) != 1 or len(content_words(piece)) > 1 or self._dates(piece):
            return None
        date = re.sub(rf"^{_PREPOSITION}\s", "", last[slice(*dates[0])], flags=re.IGNORECASE)
        for phrase in (f"{word}{link}{date}" for word in WORD.findall(piece) for link in (" de ", " ")):
            found = self._whole_date(phrase)
            if found and not (found.window.start and found.window.end):
                return None if self._is_today(last) else FollowUp(_put(last, phrase, dates[0]), True, True)
        return None

    def _counterpart(self, piece: str, last: str) -> Span | None:
        """The phrase of the last question that is nearest in meaning: "open" for "closed"."""
        names, adjective = self._any_names(last), _ADJECTIVE.fullmatch(piece)
        if not (names or adjective) or words(piece) != content_words(piece):
            return None  # With no name to keep, the phrase that gave way might be the whole subject.
        masked = blanked(last, self._dates(last) + names, "?")
        masked = re.sub(
            r"\w+", lambda word: word[0] if content_words(word[0]) else "?" * len(word[0]), masked
        )
        # An adjective takes the place of one word, and a noun that of a whole phrase.
        phrases = list(re.finditer(r"\w+" if adjective else r"\w+(?: \w+)*", masked))
        if not phrases or (len(phrases) > 1 and not adjective):
            return None
        own, *others = self._services.embedder.embed([piece, *(phrase[0] for phrase in phrases)])
        likeness, place = max(
            (float(own @ other), one.span()) for other, one in zip(others, phrases, strict=True)
        )
        return place if likeness >= _ALIKE else None

    def _about(self, message: str, last: str) -> str:
        """The message, plus the last question's other words in brackets, and its dates if it has none."""
        message = self._in_year_of(last, message)
        dates = self._dates(last)
        undated = blanked(last, dates)
        if earlier := _WITH_SUBJECT.fullmatch(undated):
            # The words that began the subject stay, however long the thread goes on.
            undated = " ".join([*earlier["subject"].split()[:_MOST_INHERITED], earlier["message"]])
        request = read_text_request(last)
        kept = set(content_words(request.subject if request else undated)) - set(words(message))
        subject = [word for word in re.findall(r"\w[\w/-]*", undated) if kept.intersection(words(word))]
        if not (self._dates(message) or self._is_today(last)):
            subject += [last[start:end] for start, end in dates]
        return f"{message} ({' '.join(dict.fromkeys(subject))})" if subject else message

    def _in_year_of(self, last: str, text: str) -> str:
        """The text, with the last question's year added to any month or day that lacks one."""
        for old in self._windows(last):
            said, start = _OF_A_YEAR.search(last, old.start, old.end), old.window.start
            if not (said and (day := start or old.window.end)):
                continue
            year = said[0] if said[0][-1].isdigit() else f" {day.year}"
            for new in reversed(self._windows(text)):
                phrase = text[new.start : new.end]
                if not _OF_A_YEAR.search(f" {phrase}") and self._whole_date(phrase + year):
                    text = _put(text, phrase + year, (new.start, new.end))
        return text

    def _is_today(self, text: str) -> bool:
        """Whether the only date is today, which asks for the present value and is no part of a subject."""
        today = self._now.date()
        days = [(found.window.start, found.window.end) for found in self._windows(text)]
        return days == [(today, today + dt.timedelta(1))]

    def _whole_date(self, phrase: str) -> FoundWindow | None:
        return next((one for one in self._windows(phrase) if (one.start, one.end) == (0, len(phrase))), None)

    def _windows(self, text: str) -> list[FoundWindow]:
        return find_windows(text, self._now, self._services.region.day_first)

    def _dates(self, text: str) -> list[Span]:
        return [(found.start, found.end) for found in self._windows(text)]

    def _names(self, text: str) -> list[Span]:
        """Identifiers, and capitalised words that neither open a sentence nor belong to a date."""
        codes = [(found.start, found.end) for found in find_identifiers(text)]
        masked = blanked(text, codes + self._dates(text))
        return sorted(codes + [(name.start, name.end) for name in find_names(masked)])

    def _known_names(self, text: str) -> list[Span]:
        """Words that the sources write as names, however they were typed."""
        masked = blanked(text, self._dates(text))
        known = self._services.retriever.private_words(masked, self._scope)
        return [word.span() for word in WORD.finditer(masked) if word[0] in known]

    def _any_names(self, text: str) -> list[Span]:
        """Names, or else known names not after an article: contracts capitalise "the Tenant" too."""
        return self._names(text) or [
            (start, end)
            for start, end in self._known_names(text)
            if not re.search(r"\b(?:el|la|los|las|the) $", text[:start], re.IGNORECASE)
        ]


def _put(question: str, piece: str, place: Span | None) -> str:
    """The question with `piece` at `place` or, with no place, at the end before the question mark."""
    if place is None:
        body = question.rstrip("?.! ")
        return f"{body} {piece}{question[len(body) :]}"
    return question[: place[0]] + piece + question[place[1] :]
