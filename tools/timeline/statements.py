"""Statements that give something a value: a rent, a notice period, the day of a hearing, who has a case."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tools.language.dates.windows import Mention
from tools.language.identifiers import find_identifiers
from tools.language.sentences import Sentence, is_clause_heading, is_dateline, stated_sentences
from tools.language.words import content_words, flatten, words
from tools.result import Evidence
from tools.timeline import vocabulary as says
from tools.timeline.dated import dates_in
from tools.timeline.gist import last_heading
from tools.timeline.parties import file_words, find_entities
from tools.timeline.values import (
    StatedValue,
    ValueKind,
    amounts,
    is_given_outright,
    read_values,
    without,
    without_holders,
)

Names = frozenset[frozenset[str]]

_CLAUSE_BREAK = re.compile(
    r";|,? (?:y|and|pero|but|mientras que|while) (?=(?:el|la|los|las|una?|the|an?|su) )"
)
_AFTER_OF = re.compile(
    r"(?: \w+(?:al|ly))? (?:del?|por|para|of|for|on)(?: (?:el|la|los|las|the))? ([a-z]{3,})"
)
_NUMBERED_MATTER = re.compile(
    r"\b(?:caso|asunto|expediente|cliente|case|matter|client)[ _#nºo.-]*(\d[\d/-]*)"
)
_LONGEST_SENTENCE = 1500
"""Anything longer is a table or a list, which states no one value."""
_ROW_OF_FIGURES = re.compile(r"\d[)%]? [$€£ ]*\(?\d[\d.,]*(?<![.,])[)%]?$")
_PLAIN = re.compile("mensual|anual|month|annual|total|curren|actual|euros|pesos|doll?ar")


@dataclass(frozen=True)
class Statement:
    piece: Evidence
    sentence: Sentence
    kind: ValueKind
    value: str
    attribute: str | None
    """One of `vocabulary.ATTRIBUTES`. Any other is known only by `topic`."""
    topic: frozenset[str]
    qualifier: str | None
    """The word that narrows the attribute: the rent of the *garage*, the *payment* term."""
    names: Names
    """Whom or what it is about: from its sentence, or else from its passage."""
    around: Names
    """Every name that it could be about: its sentence's, or else all of its passage's."""
    titled: Names
    """The names and references in a document's title."""
    matter: str | None
    """The number in a title such as "Despido, caso 4", or the folder in "north/lease.txt"."""
    since: dt.date | None
    until: dt.date | None
    or_since: dt.date | None
    """The other day on which it may start, where its words leave that in doubt."""
    falls_on: dt.date | None
    sets: bool
    """Its words give the value outright: "is 950", "rises to 950"."""
    changes: bool
    amends: bool
    """Its document is an amendment to another."""
    replaces: frozenset[str]
    """The other amounts that a change quotes, as in `"$250,000" is replaced by "$500,000"`."""
    proposed: bool
    hedged: bool


def topic_words(text: str) -> frozenset[str]:
    """A text's words cut to five letters, which stems either language well enough to compare sentences."""
    flat = says.AGREED.sub("", says.PROPOSAL.sub("", says.CHANGE.sub("", flatten(text))))
    kept = (word for word in content_words(flat) if word.isalpha() and not _PLAIN.match(word))
    return frozenset(word.removesuffix("s")[:5] for word in kept)


def read_statements(piece: Evidence, asked: frozenset[str], day_first: bool) -> list[Statement]:
    """A passage's statements. One that names nobody takes the passage's names, preferring those `asked`."""
    if piece.period:
        return []  # What a report says of its year stays true, whatever the next one says.
    statements = list(_stated(piece, asked, day_first))
    # Under the heading "Rent", the first amount is the rent though its sentence does not say so.
    headed = main_attribute(flatten(last_heading(piece)))[0]
    if headed and statements and not any(each.attribute for each in statements):
        statements[0] = replace(statements[0], attribute=headed)
    return statements


def main_attribute(flat: str) -> tuple[str | None, tuple[int, int]]:
    """The first attribute named, and its span. In an English compound the last wins: "rent deposit"."""
    found = sorted(
        (match.span(), name) for name, words in says.ATTRIBUTES.items() for match in words.finditer(flat)
    )
    # "In the meeting we agreed a rent of 900" is about the rent.
    found = [each for each in found if each[1] not in says.DATED - {"term"} | {"holder", "email"}] or found
    if len(found) > 1 and found[0][0][1] + 1 == found[1][0][0] and found[1][1] not in ("term", "holder"):
        del found[0]
    return (found[0][1], found[0][0]) if found else (None, (0, 0))


def _stated(piece: Evidence, asked: frozenset[str], day_first: bool) -> Iterator[Statement]:
    sentences = [
        each
        for each in stated_sentences(piece.text, piece.speakers)
        if len(each.text) <= _LONGEST_SENTENCE and not _ROW_OF_FIGURES.search(each.text)
    ]
    dates = dates_in(sentences, piece, day_first)
    about = _names(piece.title.replace("_", " ")).union(
        *(
            _names(each.stated)
            for each in sentences
            if not (is_clause_heading(each.text) or is_dateline(each.text))
        )
    )
    about -= {frozenset(words(speaker)) for speaker in piece.speakers}
    # "This amendment takes effect on 1 July" speaks for the whole passage.
    starts = [
        mention
        for sentence, mentions in zip(sentences, dates, strict=True)
        for mention in mentions
        if says.TAKES_EFFECT.search(flatten(sentence.text[: mention.start]))
    ]
    for place, sentence in enumerate(sentences):
        replies = [flatten(reply.stated) for reply in sentences[place + 1 : place + 3]]
        accepted = any(says.YES.search(reply) and not says.NOT.search(reply) for reply in replies)
        since = starts[0].span.start if starts else piece.date
        doubts = {
            each.span.start: each.otherwise.start for each in starts[:1] + dates[place] if each.otherwise
        }
        reading = _SentenceReader(piece, sentence, dates[place], about, asked, since, doubts, accepted)
        edges = [0, *(match.end() for match in _CLAUSE_BREAK.finditer(flatten(sentence.text)))]
        for start, end in zip(edges, [*edges[1:], len(sentence.text)], strict=True):
            yield from reading.statements(start, end)


def _matter(title: str) -> str | None:
    found = _NUMBERED_MATTER.search(flatten(title)) or re.fullmatch(r"(\D+)/[^/]+\.\w+", title)
    return found[1] if found else None


def _names(text: str) -> Names:
    codes = (frozenset([found.key]) for found in find_identifiers(text) if found.kind != "amount")
    numbered = (frozenset([f"#{number}"]) for number in says.NUMBERED.findall(flatten(text)))
    return frozenset([*(name.words for name in find_entities(text)), *codes, *numbered])


@dataclass(frozen=True)
class _SentenceReader:
    """One sentence, with what its passage adds to it."""

    piece: Evidence
    sentence: Sentence
    dates: list[Mention]
    about: Names
    asked: frozenset[str]
    since: dt.date | None
    doubts: dict[dt.date, dt.date]
    """The other reading of each day that is in doubt."""
    accepted: bool

    def statements(self, start: int, end: int) -> Iterator[Statement]:
        text = self.sentence.stated[:end].replace("\n", " ")
        text = " " * start + text[start:]
        flat, whole = flatten(text), flatten(self.sentence.stated)
        attribute, where = main_attribute(flat)
        amends = not self.piece.speakers and bool(says.AMENDMENT.search(self._label))
        changes = amends or bool(says.CHANGE.search(f"{whole} {flatten(self.piece.title)}"))
        changes = changes or any(mention.side == "since" for mention in self.dates)
        if not changes and (says.TRANSACTION.search(flat) or says.ALSO.search(flat)):
            return
        dates = [mention for mention in self.dates if start <= mention.start < end]
        for value in read_values(text, attribute, where, dates):
            rest = without(without(text, [value]), dates)
            names = _names(rest if value.kind != "person" else without_holders(rest))
            if says.MINE.search(flat) and value.kind == "amount" and not names:
                names = self._own_name()
            around = names or self.about - {frozenset(value.key.split())}
            since, until = self._in_force(value, changes)
            falls_on = dt.date.fromisoformat(value.key[:10]) if value.kind == "date" else None
            yield Statement(
                piece=self.piece,
                sentence=self.sentence,
                kind=value.kind,
                value=value.key,
                attribute=attribute,
                topic=topic_words(without(rest, find_entities(rest))),
                qualifier=_qualifier(flatten(without(rest, find_entities(rest))), where),
                names=names or frozenset(name for name in around if name & self.asked) or around,
                around=around,
                titled=frozenset() if self.piece.speakers else _names(self.piece.title),
                matter=_matter(self.piece.title),
                since=since,
                until=until,
                or_since=since and self.doubts.get(since),
                falls_on=falls_on,
                sets=is_given_outright(value, flat),
                changes=changes,
                amends=amends,
                replaces=frozenset(each.key for each in amounts(text) if changes) - {value.key},
                proposed=self._is_proposed(whole),
                hedged=bool(says.HEDGE.search(whole)),
            )

    @property
    def _label(self) -> str:
        return f"{flatten(self.piece.title)} {file_words(self.piece)}"

    def _own_name(self) -> Names:
        """Whom "my salary" is about: its speaker or, if unnamed, someone known only in that conversation."""
        return _names(self.sentence.speaker or "") or frozenset([frozenset([self.piece.source])])

    def _is_proposed(self, flat: str) -> bool:
        title = flatten(self.piece.title)
        if says.UNSETTLED.search(flat) or says.DRAFT.search(self._label):
            return True
        agreed = says.AGREED.search(flat) and not says.NOT.search(flat) and "?" not in flat
        offered = "?" in flat or says.PROPOSAL.search(flat) or says.PROPOSAL.search(title)
        return bool(offered) and not (agreed or self.accepted)

    def _in_force(self, value: StatedValue, changes: bool) -> tuple[dt.date | None, dt.date | None]:
        since, until = self.since, None
        for mention in self.dates if value.kind != "date" else ():
            span = mention.span
            phrase = flatten(self.sentence.text[: mention.end])
            if mention.side in ("until", "before"):
                until = mention.window.end
            elif mention.side or says.TAKES_EFFECT.search(phrase[: mention.start]):
                since = mention.window.start
            elif re.search(r"\b(?:al?|to|hasta|until|through|y|and)\b|-", phrase[mention.start + 2 :]):
                since, until = span
            elif changes or phrase.startswith("from", mention.start):
                since = span.start
            elif (span.end - span.start).days > 27:
                # "The budget for 2024" holds for that year alone. "In June the rent is 950" goes on.
                since, until = (span.start, None) if re.match("[ei]n ", phrase[mention.start :]) else span
        return since, until


def _qualifier(flat: str, where: tuple[int, int]) -> str | None:
    after = _AFTER_OF.match(flat, where[1])
    before = re.search(r"(?:^|\b(?:the|our|their) )([a-z]{3,}) $", flat[: where[0]])
    return min(topic_words((after or before or ["", ""])[1]), default=None) if where[1] else None
