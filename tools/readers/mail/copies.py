"""Removing duplicate quoted mail: a quotation is kept once, and dropped if the original is there."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rapidfuzz.fuzz import partial_ratio

from tools.language.detection import detect_language
from tools.language.sentences import split_sentences
from tools.language.words import words
from tools.readers.blocks.marks import Aside, answered_lines
from tools.readers.material import Message
from tools.text.asides import inner_text, is_aside

HISTORY = "history:"
"""The prefix of the id of a mail quoted with no `>`, into which the replier may have typed answers."""

# Programs add these when they turn one another's HTML into text.
_NOISE = re.compile(r"<[^<>\s]+>|\[(?:cid|image):[^][]*\]|^\W*\d\d?[.)] ", re.MULTILINE)
_NOTE = re.compile(r"\[[^][]*\]")
# A quotation shows the hour of whoever quotes it, with no zone, and may show when the mail arrived.
_HOURS_APART = 20
_NEAR_MINUTES = 10 * 60
_MINUTES_LATE = 2
_ALIKE = 90
_SHORT, _LONGEST = 4, 1000


@dataclass
class Deduplicated:
    messages: list[Message] = field(default_factory=list)
    originals: list[Message] = field(default_factory=list)
    """The messages that the dropped quotations were copies of."""


class _MessageText:
    """A message's text, prepared for comparing with another's."""

    def __init__(self, message: Message) -> None:
        self.message = message

    @cached_property
    def sentences(self) -> list[tuple[str, str]]:
        """Each sentence as written and as bare words, less the signature and Legajo's bracketed notes."""
        lines = (inner_text(line, "quoted") for line in self.message.text.split("\n"))
        text = "\n".join(line for line in lines if not (is_aside(line) or _NOTE.fullmatch(line)))
        found = ((one.text, _bare(one.text)) for one in split_sentences(text))
        return [(written, bare) for written, bare in found if bare]

    @cached_property
    def whole(self) -> str:
        return f" {_bare(self.message.text)} "

    def holds(self, bare: str) -> bool:
        """Whether the message has these words. A few letters, as "No", must be a whole sentence of it."""
        if bare.count(" ") + 1 < _SHORT:
            return any(bare == own for _, own in self.sentences) or (
                len(bare) > 8 and f" {bare} " in self.whole
            )
        return f" {bare} " in self.whole

    def resembles(self, bare: str) -> bool:
        """Whether it has nearly these words: as a program changed them, but also with a "not" added."""
        is_sentence = bare.count(" ") + 1 >= _SHORT and len(bare) <= min(len(self.whole), _LONGEST)
        return self.holds(bare) or (is_sentence and partial_ratio(bare, self.whole) >= _ALIKE)


def drop_repeated_quotations(messages: Sequence[Message], others: Iterable[Message] = ()) -> Deduplicated:
    """`messages`, less the quotations that repeat another of them or one of `others`."""
    quoters = {one.id: one for one in messages if not one.quoted_by}
    known = [_MessageText(one) for one in (*others, *quoters.values())]
    quotes = {one.id: one for one in reversed(messages) if one.quoted_by}
    settled, originals = Deduplicated(), {}
    kept: list[Message] = []
    # The longest first, as an inline reply quotes only a part.
    for quote in sorted(map(_MessageText, quotes.values()), key=lambda one: -len(one.whole)):
        quoter = quoters.get(quote.message.quoted_by)
        if original := next((one for one in known if _is_copy(quote, one, quoter)), None):
            originals[quote.message.id] = original.message
            kept += _typed_into(quote, original, quoter) if quoter else []
        else:
            known.append(quote)
            kept.append(quote.message)
    order = {one.id: at for at, one in reversed(list(enumerate(messages)))}
    for one in sorted(
        [*quoters.values(), *kept], key=lambda one: order.get(one.id, order.get(one.reply_to, 0))
    ):
        settled.messages.append(
            replace(one, reply_to=originals[one.reply_to].id) if one.reply_to in originals else one
        )
    settled.originals = list(originals.values())
    return settled


def is_typed_into(message: Message) -> bool:
    """Whether the message is text that a mail's sender typed between the lines of a mail that it quotes."""
    return (message.id or "").startswith(f"{message.reply_to}+")


def _is_copy(quote: _MessageText, other: _MessageText, quoter: Message | None) -> bool:
    one, original = quote.message, other.message
    if original.id == one.id:
        return True
    if original.id == one.quoted_by or not _could_be(one, original):
        return False
    is_then = _same_minute(one, original)
    if all(other.holds(bare) for _, bare in quote.sentences):
        return bool(quote.sentences) or is_then
    # A quotation with extra words is a copy only of the very mail that it is known to quote.
    is_answered = quoter and quoter.reply_to == original.id
    if original.quoted_by or not (
        is_answered or (is_then and abs(_minutes_apart(one, original)) < _NEAR_MINUTES)
    ):
        return False
    alike = sum(len(bare) for _, bare in quote.sentences if other.resembles(bare))
    return 2 * alike > min(sum(len(bare) for _, bare in said.sentences) for said in (quote, other))


def _could_be(quote: Message, original: Message) -> bool:
    """Whether the authors and times allow the quotation to be of that mail."""
    names = [set(words(one.speaker)) for one in (quote, original) if one.speaker and "@" not in one.speaker]
    if len(names) == 2 and len(names[0] & names[1]) < min(2, *map(len, names)):
        return False
    if not (quote.time and original.time):
        return not quote.time
    # A heading with no hour gives midnight.
    is_that_day = quote.time.time() == dt.time() and quote.time.date() == original.time.date()
    return is_that_day or abs(_minutes_apart(quote, original)) <= _HOURS_APART * 60


def _same_minute(quote: Message, original: Message) -> bool:
    """Whether the two times could be the same minute, seen from different time zones."""
    return bool(quote.time and original.time) and (
        (_minutes_apart(quote, original) + _MINUTES_LATE) % 30 <= 2 * _MINUTES_LATE
    )


def _minutes_apart(one: Message, other: Message) -> float:
    assert one.time and other.time
    return (one.time.replace(tzinfo=None) - other.time.replace(tzinfo=None)).total_seconds() / 60


def _typed_into(quote: _MessageText, original: _MessageText, quoter: Message) -> list[Message]:
    """What the quoter added to a quotation, as a message.

    Outlook has no `>`, so people answer by typing between the lines of the mail that they quote.
    """
    points: list[tuple[str, list[str]]] = []
    unsure: list[str] = []
    for written, bare in quote.sentences:
        if original.resembles(bare):
            points.append((written, []))
            unsure += [] if original.holds(bare) else [written]
        elif points:
            points[-1][1].append(written)
    lines: list[str] = []
    is_history = (quote.message.id or "").startswith(HISTORY)
    for place, (point, typed) in enumerate(points, 1):
        # What follows its last line may have been added by a mail server.
        if typed and is_history and (place < len(points) or point.endswith("?")):
            lines += [*answered_lines(original.message.speaker, point), *typed]
        else:
            unsure += typed
    lines += Aside("quoted", "\n".join(unsure)).lines(detect_language(" ".join(unsure)))
    text, id = "\n".join(lines), f"{quoter.id}+{quote.message.id}"
    return [Message(quoter.speaker, text, id, quoter.time, quoter.id)] if lines else []


def _bare(text: str) -> str:
    return " ".join(words(_NOISE.sub(" ", text)))
