"""Mails as sources: a thread is a conversation, and its attachments are sources of their own."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace

from tools.messages import Text
from tools.readers.containers.attachments import attach, read_enclosed
from tools.readers.documents.metadata import title_from_name
from tools.readers.mail.copies import drop_repeated_quotations
from tools.readers.mail.letter import Letter, people
from tools.readers.mail.quotations import receivers_note, split_body
from tools.readers.material import MAIL, Material, Message
from tools.readers.options import ReadOptions, Unreadable

_NOTES = re.compile(r"(?:\n\[[^\n]*\])*\Z")


def read_threads(name: str, letters: list[Letter], options: ReadOptions) -> list[Material]:
    if not any({"from", "to", "subject", "date"} & letter.headers.keys() for letter in letters):
        raise Unreadable(
            "is not an email: it has no sender, subject or date. Save it again from your mail program."
        )
    roots: dict[str, str] = {}
    by_root: dict[str, dict[str, Letter]] = {}
    for letter in sorted(letters, key=lambda one: one.time.timestamp() if one.time else 0):
        earlier = letter.earlier
        root = roots[letter.id] = roots.get(earlier[0], earlier[0]) if earlier else letter.id
        by_root.setdefault(root, {})[letter.id] = letter
    return [
        found
        for root, thread in by_root.items()
        for found in _thread(name, root, list(thread.values()), options)
    ]


def split_stored(stored: Sequence[Message], but: Container[str | None], day_first: bool) -> list[Message]:
    """Split the quotations out of mails that were stored whole, and whose file is gone.

    The mails whose id is in `but` are not split.
    """
    messages = []
    for mail in stored:
        if mail.id in but:
            messages.append(mail)
            continue
        notes = _NOTES.search(mail.text)
        assert notes
        *quoted, own = split_body(replace(mail, text=mail.text[: notes.start()]), True, day_first, [])
        messages += [*quoted, replace(own, text=(own.text + notes[0]).strip())]
    return drop_repeated_quotations(messages).messages


def _thread(name: str, root: str, letters: list[Letter], options: ReadOptions) -> list[Material]:
    conversation = Material("conversation", letters[0].subject or title_from_name(name), f"{MAIL}{root}")
    materials, notices, messages = [conversation], list[Text](), []
    for letter in letters:
        time = options.local(letter.time) if letter.time else None
        speaker = ", ".join(people(letter.headers.get("from", ""))) or None
        mail = Message(speaker, letter.body, letter.id, time, next(reversed(letter.earlier), None))
        *quoted, own = split_body(mail, letter.is_reply, options.day_first, notices)
        is_renamed = letter.subject and letter.subject.casefold() != conversation.title.casefold()
        notes = [
            f"[{one}]" for one in [letter.subject] * bool(is_renamed) + [file for file, _ in letter.files]
        ]
        notes += receivers_note(
            [who for kind in ("to", "cc") for who in people(letter.headers.get(kind, ""))]
        )
        messages += [*quoted, replace(own, text="\n".join([own.text or conversation.title, *notes]))]
        conversation.unread += letter.unread
        for position, (file, data) in enumerate(letter.files, 1):
            enclosed = read_enclosed(f"{letter.id}/{position}/{file}", data, options, conversation.unread)
            attach(enclosed, conversation, time)
            materials += enclosed
    conversation.messages = drop_repeated_quotations(messages).messages
    if any(message.quoted_by for message in conversation.messages):
        conversation.notices += dict.fromkeys(notices)
    return materials
