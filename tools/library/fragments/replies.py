"""Ordering a chat's messages so that each reply is kept with the message that it answers.

The answered message is quoted in the reply's fragment, and never in the reply itself: a message's text must
be the same in every export, whichever other messages that export holds.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tools.language.sentences import split_sentences
from tools.readers.material import Message, Replies
from tools.text.asides import quotation_line

MOST_QUOTED_WORDS = 40
_MOST_QUOTED_CHARACTERS = 400
_MISSING = quotation_line("[…]")


class PlacedMessage(NamedTuple):
    """A message, and how it relates to the one placed before it."""

    message: Message
    number: int
    is_apart: bool = False
    """Whether it belongs to another exchange, and so starts a fragment."""
    follows: bool = False
    """Whether it is a reply that comes right after what it answers."""
    answered: str = ""
    """The lines that quote what it answers."""


def place(
    messages: Sequence[Message], replies: Replies | None, earlier: Sequence[Message]
) -> list[PlacedMessage]:
    """The messages in reading order. `earlier` has the stored messages of a chat that these continue."""
    placed = [PlacedMessage(message, number) for number, message in enumerate(messages, len(earlier) + 1)]
    if replies is None:
        return placed
    return list(_in_threads(placed, earlier) if replies == "threads" else _in_line(placed, earlier))


def _in_threads(placed: list[PlacedMessage], earlier: Sequence[Message]) -> Iterator[PlacedMessage]:
    """Group each thread's messages by day. A reply quotes the thread's opening and the reply before it."""
    chat = sorted([*earlier, *(one.message for one in placed)], key=_instant)
    openings = {message.id: message for message in chat if message.id}
    latest: dict[str, Message] = {}
    previous: dict[Message, Message | None] = {}
    for message in chat:
        if message.reply_to:
            previous[message], latest[message.reply_to] = latest.get(message.reply_to), message

    parts: dict[tuple[dt.date | None, str | int], list[PlacedMessage]] = {}
    for one in placed:
        thread = one.message.reply_to or (one.message.id if one.message.id in latest else None)
        parts.setdefault((_day(one.message), thread or one.number), []).append(one)

    after_thread = False
    for part in parts.values():
        is_thread, above = bool(part[-1].message.reply_to), None
        for one in part:
            message = one.message
            if message.reply_to:
                opening, before = openings.get(message.reply_to), previous[message]
                lines = [_quoted(opening, message), *([_quoted(before, message)] if before else [])]
                one = one._replace(
                    follows=above is not None and above is (before or opening), answered="\n".join(lines)
                )
            yield one._replace(is_apart=above is None and (is_thread or after_thread))
            above = message
        after_thread = is_thread


def _in_line(placed: list[PlacedMessage], earlier: Sequence[Message]) -> Iterator[PlacedMessage]:
    """Keep the chat's order: the messages after a reply often go on from it without saying so."""
    by_id = {message.id: message for message in [*earlier, *(one.message for one in placed)]}
    above = None
    for one in placed:
        message = one.message
        if message.reply_to:
            parent = by_id.get(message.reply_to)
            is_sibling = above is not None and above.reply_to == message.reply_to
            # Every message in one of Telegram's topics answers the notice that opened it.
            follows = above is parent if parent else is_sibling
            one = one._replace(
                is_apart=not (follows or is_sibling), follows=follows, answered=_quoted(parent, message)
            )
        yield one
        above = message


def _quoted(message: Message | None, reply: Message) -> str:
    if message is None:
        return _MISSING
    day = _day(message)
    return quotation_line(_brief(message.text), message.speaker, day if day != _day(reply) else None)


@lru_cache(maxsize=256)
def _brief(text: str) -> str:
    """Shorten a text to one sentence, so no part is quoted without its author. A closing question is kept."""
    size = _MOST_QUOTED_CHARACTERS
    ends = text if len(text) <= 4 * size else f"{text[: 2 * size]} {text[-2 * size :]}"
    sentences = [" ".join(each.text.split()).rstrip(".") for each in split_sentences(ends)]
    whole = "; ".join(sentences)
    question = next((each for each in reversed(sentences[1:]) if each.endswith("?")), "")
    if _clipped(whole, 1) == whole or not question or question in _clipped(whole, 1):
        return _clipped(whole, 1)
    return f"{_clipped(whole, 2)} {_clipped(question, 2)}"


def _clipped(text: str, parts: int) -> str:
    """Clip a text to 1/`parts` of the longest quotation, between words so that no figure is cut."""
    words = text.split()
    kept = words[: MOST_QUOTED_WORDS // parts]
    while len(" ".join(kept)) > _MOST_QUOTED_CHARACTERS // parts:
        kept.pop()
    return text if kept == words else " ".join([*kept, "[…]"])


def _day(message: Message) -> dt.date | None:
    return message.time.date() if message.time else None


def _instant(message: Message) -> float:
    return message.time.timestamp() if message.time else 0
