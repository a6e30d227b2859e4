"""One user's drafts. Every save names the version that it began from, so that no change is lost."""

import datetime as dt
import re
import time
import uuid
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, update

from tools.citations.numbering import CITATION, keep_cited, renumber
from tools.drafts.merging import Merged, merge
from tools.drafts.rows import read_versions, write_version
from tools.drafts.versions import Draft, DraftVersion, reduced, sentences
from tools.errors import LegajoError, NotFound
from tools.messages import Text, figure
from tools.result import Evidence
from tools.storage.database import batches
from tools.storage.grounds import Ground, Viewer
from tools.storage.tables.access import collections
from tools.storage.tables.forms import forms
from tools.storage.tables.sources import sources
from tools.storage.tables.text_drafts import text_drafts

LONGEST_TEXT, LONGEST_LINE = 100_000, 300
"""In characters: of a draft, and of its subject or recipient."""

_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class DraftStore:
    """It works in its caller's transaction, so that a model's draft is stored with its turn or not at all."""

    def __init__(self, db: Connection, viewer: Viewer) -> None:
        self._db, self._viewer, self._scope = db, viewer, viewer.scope
        self._own = select(text_drafts).filter_by(owner=viewer.scope.user)

    def all(self, thread: str | None = None, limit: int | None = None) -> list[Draft]:
        """Those that the user may read, with the one last worked on first."""
        chosen = self._own.filter_by(thread=thread) if thread else self._own
        rows = self._db.execute(chosen.order_by(text_drafts.c.updated.desc()).limit(limit)).all()
        return [draft for row in rows if (draft := self._as_shown(row))]

    def get(self, draft_id: str, lock: bool = False) -> Draft:
        chosen = self._own.filter_by(id=one_line(draft_id))
        row = self._db.execute(chosen.with_for_update() if lock else chosen).first()
        if draft := row and self._as_shown(row):
            return draft
        raise _no_such(draft_id)

    def begin(self, first: DraftVersion, collection: str | None, thread: str | None) -> Draft:
        draft_id = uuid.uuid4().hex[:10]
        row = {"id": draft_id, "owner": self._scope.user, "collection": collection, "thread": thread}
        self._db.execute(insert(text_drafts), row | {"length": 0, "updated": time.time()})
        self._append(draft_id, first)
        return self.get(draft_id)

    def save(self, draft_id: str, base: int, edit: DraftVersion) -> Draft:
        """Add `edit`, which began from the version `base`, and merge it with what was saved meanwhile."""
        draft = self.get(draft_id, lock=True)
        began, latest = version_of(draft, base), draft.current
        if _is_same(edit, latest) or (_is_same(edit, began) and began is not latest):
            return draft
        edit = self._append(draft.id, edit, began)
        if began is not latest:
            self._append(draft.id, _merged(began, latest, edit), edit, latest)
        return self.get(draft.id)

    def restore(self, draft_id: str, number: int) -> Draft:
        draft = self.get(draft_id, lock=True)
        if (old := version_of(draft, number)) is not draft.current:
            again: dict[str, Any] = {"author": "user", "typed": [], "merges": [], "overruled": None}
            self._append(draft.id, old.model_copy(update=again))
        return self.get(draft.id)

    def change(self, draft_id: str, **columns: str | None) -> Draft:
        """Set its matter, thread, recipient or mail. It becomes its thread's current draft."""
        own = text_drafts.c.id == self.get(draft_id).id
        self._db.execute(update(text_drafts).where(own), {**columns, "updated": time.time()})
        return self.get(draft_id)

    def delete(self, draft_id: str) -> None:
        """Delete it, even if it is withheld."""
        own = delete(text_drafts).filter_by(id=one_line(draft_id), owner=self._scope.user)
        if not self._db.execute(own).rowcount:
            raise _no_such(draft_id)

    def _append(self, draft_id: str, version: DraftVersion, *parents: DraftVersion) -> DraftVersion:
        grown = (
            update(text_drafts)
            .filter_by(id=draft_id)
            .values(length=text_drafts.c.length + 1, updated=time.time())
        )
        number = self._db.scalar(grown.returning(text_drafts.c.length))
        grounds: dict[Ground, bool] = {}
        for ground, is_cited in (pair for one in (version, *parents) for pair in one.grounds.items()):
            grounds[ground] = is_cited or grounds.get(ground, False)
        version = version.model_copy(
            update={"number": number, "at": dt.datetime.now(dt.UTC), "grounds": grounds}
        )
        write_version(self._db, draft_id, version)
        return version

    def _as_shown(self, row: Row[Any]) -> Draft | None:
        """The draft as its owner may see it now. None if they have lost its matter, or every version."""
        matter = row.collection
        if matter and matter not in self._scope.readable:
            if self._db.scalar(select(collections.c.name).filter_by(name=matter)):
                return None
            matter = None
        stored = read_versions(self._db, row.id)
        grounds = {ground for version in stored for ground in version.grounds}
        homes = self._homes(grounds)
        lost = {ground for ground in grounds if not self._may_read(ground, homes)}
        touched = {version.number for version in stored if not lost.isdisjoint(version.grounds)}
        shown = [
            _as_it_stands(version, lost, homes)
            for version in reduced(stored, touched)
            if version.number not in touched or (version.text and not any(map(version.grounds.get, lost)))
        ]
        if not shown:
            return None
        about = {name: row._mapping[name] for name in ("id", "thread", "recipient", "reply_to")}
        return Draft(**about, title=shown[-1].title, collection=matter, current=shown[-1], versions=shown)

    def _homes(self, grounds: Collection[Ground]) -> dict[Ground, str]:
        """The collections that hold these sources and forms now."""
        homes: dict[Ground, str] = {}
        for kind, key in (("source", sources.c.id), ("form", forms.c.name)):
            named = {ground.name: ground for ground in grounds if ground.kind == kind}
            for some in batches(sorted(named)):
                found = self._db.execute(select(key, key.table.c.collection).where(key.in_(some)))
                homes |= {named[name]: collection for name, collection in found}
        return homes

    def _may_read(self, ground: Ground, homes: Mapping[Ground, str]) -> bool:
        if ground.kind == "table":
            return self._viewer.sees_table(ground.name)
        home = ground.name if ground.kind == "collection" else homes.get(ground)
        return home is None or home in self._scope.readable


def by_hand(text: str, subject: str | None = None, base: DraftVersion | None = None) -> DraftVersion:
    """What the user typed, as a version. Its marks keep the numbers of `base`, which the editor shows."""
    if len(text) > LONGEST_TEXT:
        raise LegajoError(
            "A draft holds at most {most} characters. Shorten it, or split it in two.",
            most=figure(LONGEST_TEXT),
        )
    base = base or DraftVersion(author="user", text="")
    known = range(1, len(base.evidence) + 1)
    # A number in brackets that cites nothing is the user's own text, and must never become a citation.
    text = CITATION.sub(lambda found: found[0] if int(found[1]) in known else f"\\{found[0]}", tidied(text))
    before = set(sentences(base.text))
    return DraftVersion(
        author="user",
        subject=base.subject if subject is None else one_line(subject),
        text=text,
        evidence=base.evidence,
        typed=[sentence for sentence in sentences(text) if sentence not in before],
    )


def version_of(draft: Draft, number: int) -> DraftVersion:
    for version in draft.versions:
        if version.number == number:
            return version
    raise NotFound(
        "The draft has no version {number} that you can read. Begin again from its latest version.",
        number=number,
    )


def merge_notice(version: DraftVersion) -> Text | None:
    """What the user is told of a version that is a merge."""
    if version.overruled:
        return Text(
            "Two edits changed the same words, and the latest made by hand was kept. The other is version"
            " {number}, which you can restore.",
            number=version.overruled,
        )
    return (
        Text("The draft had changed meanwhile. Both sets of changes were kept.") if version.merges else None
    )


def tidied(text: str) -> str:
    """The text without control characters, or spaces at the ends of its lines."""
    return "\n".join(line.rstrip() for line in _NOT_TEXT.sub("", text).splitlines()).strip("\n")


def one_line(text: str) -> str:
    if len(line := " ".join(tidied(text).split())) > LONGEST_LINE:
        raise LegajoError(
            "A subject or a name holds at most {most} characters. Shorten it.", most=LONGEST_LINE
        )
    return line


def _no_such(draft_id: str) -> NotFound:
    return NotFound(
        "That draft no longer exists, is not yours, or rests on something that you can no longer read.",
        cli="You have no draft {id} that you can read. See `legajo drafts`.",
        id=one_line(draft_id),
    )


def _as_it_stands(
    version: DraftVersion, lost: Collection[Ground], homes: Mapping[Ground, str]
) -> DraftVersion:
    """The version with its evidence in the collections that hold it now, and without the grounds it lost."""
    evidence = [
        piece.model_copy(update={"collection": homes.get(Ground("source", piece.source), piece.collection)})
        for piece in version.evidence
    ]
    grounds = {ground: is_cited for ground, is_cited in version.grounds.items() if ground not in lost}
    return version.model_copy(update={"evidence": evidence, "grounds": grounds})


def _is_same(one: DraftVersion, other: DraftVersion) -> bool:
    _, (first, second) = _one_numbering(one, other)
    return (first, one.subject) == (second, other.subject)


def _merged(base: DraftVersion, latest: DraftVersion, edit: DraftVersion) -> DraftVersion:
    """Both sets of changes. Where they clash, a hand edit beats the model's, and the newer of two wins."""
    winner, other = (edit, latest) if edit.author == "user" else (latest, edit)
    evidence, texts = _one_numbering(base, winner, other)
    body = merge(*texts)
    subjects = [one.subject for one in (winner, other) if one.subject != base.subject]
    subject = Merged(next(iter(subjects), base.subject), len(set(subjects)) > 1)
    text, evidence = keep_cited(body.text, evidence)
    return DraftVersion(
        author=edit.author,
        subject=subject.text,
        text=text,
        evidence=evidence,
        merges=[latest.number, edit.number],
        overruled=other.number if body.clashed or subject.clashed else None,
    )


def _one_numbering(*versions: DraftVersion) -> tuple[list[Evidence], list[str]]:
    """All their evidence, and their texts citing it, so that a mere change of number is no edit."""
    pieces = {(piece.fragment, piece.text): piece for version in versions for piece in version.evidence}
    numbers = {key: number for number, key in enumerate(pieces, 1)}
    texts = [
        renumber(
            one.text, {old: numbers[piece.fragment, piece.text] for old, piece in enumerate(one.evidence, 1)}
        )
        for one in versions
    ]
    return list(pieces.values()), texts
