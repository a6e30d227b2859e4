"""Merging a new export of a chat with what is stored, so that no message is lost or doubled."""

from collections import Counter
from collections.abc import Hashable, Sequence

from rapidfuzz.fuzz import ratio

from tools.readers.material import Message
from tools.text.digest import digest

# Similarity, out of 100. A message less alike, such as "This message was deleted", is added and is no edit.
ALIKE_TO_BE_AN_EDIT = 70

Chat = Sequence[Message]


def fingerprint(message: Message) -> str:
    return digest(f"{message.speaker}\n{message.time}\n{' '.join(message.text.split())}")


def times(chat: Chat) -> list[str]:
    return sorted(message.time.isoformat() for message in chat if message.time)


def another_chat(stored: Chat, export: Chat) -> bool:
    """Whether an export is of a different chat, with other people and no message in common.

    Its file name cannot tell, as phones give every export the same one.
    """
    if not any(message.time for message in export):
        return False
    before, now = ({message.speaker for message in chat} - {None} for chat in (stored, export))
    related = before <= now or now <= before or len(before & now) > 1
    return not related and not {*map(fingerprint, stored)} & {*map(fingerprint, export)}


def merge(stored: Chat, export: Chat, outdated: bool = False) -> tuple[list[Message], bool]:
    """The messages to store, and whether they supersede the stored ones instead of joining them.

    An `outdated` export adds the messages that were missing, but does not undo later edits.
    """
    before, now = _marks(stored), _marks(export)
    new = {at: export[at] for at in _beyond(now, before)}
    if not new:
        return [], False
    if not any(message.time or message.id for message in export):
        # With neither times nor ids the export is plain text, which was either continued or edited.
        return (list(new.values()), False) if now[: len(before)] == before else (list(export), True)
    edits = _edits(stored, export, before, now)
    edited = {was: new.pop(at) for was, at in edits.items()}
    if outdated or not edited:
        return list(new.values()), False
    return [*(edited.get(at, message) for at, message in enumerate(stored)), *new.values()], True


def _marks(chat: Chat) -> list[Hashable]:
    """What identifies each message.

    Some exports renumber theirs, so an id counts only if there is no time.
    """
    return [(fingerprint(message), None if message.time else message.id) for message in chat]


def _beyond(marks: Sequence[Hashable], others: Sequence[Hashable]) -> list[int]:
    """Positions of the marks that `others` lacks. Two "ok" in one minute are two messages."""
    left, beyond = Counter(others), []
    for at, mark in enumerate(marks):
        left[mark] -= 1
        if left[mark] < 0:
            beyond.append(at)
    return beyond


def _places(chat: Chat) -> list[Hashable]:
    """Each message's id, or else its time and its turn among those of that time."""
    seen: Counter[Hashable] = Counter()
    places: list[Hashable] = []
    for message in chat:
        seen[label := message.id or message.time] += 1
        places.append((label, seen[label]))
    return places


def _edits(stored: Chat, export: Chat, before: list[Hashable], now: list[Hashable]) -> dict[int, int]:
    """Map the position of each stored message that was edited to that of its new wording in the export."""
    old_places, new_places = _places(stored), _places(export)
    was, stands = dict(zip(before, old_places, strict=True)), dict(zip(now, new_places, strict=True))
    shared = was.keys() & stands.keys()
    # Places identify messages only if the messages in common have kept theirs.
    if any(was[mark] != stands[mark] for mark in shared) or not (shared or times(stored) == times(export)):
        return {}
    vacated = {old_places[at]: at for at in _beyond(before, now)}
    pairs = ((vacated[new_places[at]], at) for at in _beyond(now, before) if new_places[at] in vacated)
    return {old: new for old, new in pairs if _same_message(stored[old], export[new])}


def _same_message(old: Message, new: Message) -> bool:
    return bool(new.id) or (old.speaker == new.speaker and ratio(old.text, new.text) >= ALIKE_TO_BE_AN_EDIT)
