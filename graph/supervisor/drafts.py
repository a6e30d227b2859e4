"""The texts that a model drafts in a turn: reading them from its checked answer, and storing them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, update

from tools.citations.marks import Stretch
from tools.citations.numbering import keep_cited, uncited
from tools.drafts.store import LONGEST_LINE, DraftStore, merge_notice, one_line, tidied
from tools.drafts.versions import Draft, DraftVersion
from tools.errors import NotFound
from tools.result import DraftPart, Evidence
from tools.storage.grounds import Ground, Viewer
from tools.storage.tables.threads import grounds, turns
from tools.storage.threads import PastTurn


@dataclass(frozen=True)
class Drafted:
    """A checked text on its way to being stored."""

    version: DraftVersion
    matter: str | None
    continues: Draft | None
    """The draft as the model was shown it, unless this is a separate one."""


def drafted(
    stretches: Sequence[Stretch], passages: Sequence[Evidence], matter: str | None, shown: Draft | None
) -> list[Drafted]:
    """An answer's drafts. The first that is not marked as new is the next version of the one `shown`."""
    found = []
    for stretch in (one for one in stretches if one.mark == "draft"):
        continues, shown = (None, shown) if "new" in stretch.attributes else (shown, None)
        # The check escapes "<" for the answer's Markdown. The editor and the exports need no escape.
        text, evidence = keep_cited(tidied(stretch.text).replace("\\<", "<"), passages)
        subject = one_line(uncited(stretch.attributes.get("subject", ""))[:LONGEST_LINE])
        subject = subject or (continues.current.subject if continues else "")
        version = DraftVersion(author="model", subject=subject, text=text, evidence=evidence)
        found.append(Drafted(version, matter, continues))
    return found


def save_drafts(
    db: Connection, viewer: Viewer, turn: PastTurn, texts: Sequence[Drafted], pinned: str | None
) -> PastTurn:
    """Store the drafts of a turn that was just stored, on its grounds. Its result names the last."""
    store, result = DraftStore(db, viewer), turn.result.model_copy(deep=True)
    position = select(turns.c.position).filter_by(id=turn.id).scalar_subquery()
    resting = select(grounds.c.kind, grounds.c.name).where(
        grounds.c.thread == turn.thread, grounds.c.last >= position
    )
    seen = {Ground(*row) for row in db.execute(resting)}
    for one in texts:
        version = one.version.model_copy(update={"grounds": _grounds(one.version, seen)})
        draft = _continued(store, one.continues, version) or store.begin(
            version, pinned or one.matter, turn.thread
        )
        result.draft = DraftPart(id=draft.id, version=draft.current.number)
        if (
            draft.current.text != version.text
            and draft.current.author == "model"
            and (notice := merge_notice(draft.current))
        ):
            result.notices.append(notice.shown(result.language or "en"))
    stored = result.model_dump(mode="json", exclude={"sql": {"rows"}})
    db.execute(update(turns).filter_by(id=turn.id), {"result": stored})
    return turn.model_copy(update={"result": result})


def _grounds(version: DraftVersion, seen: set[Ground]) -> dict[Ground, bool]:
    """Which of the turn's grounds the version cites. Cited rows may be of any table that the turn saw."""
    cited = {Ground("source", piece.source) for piece in version.evidence}
    has_rows = any(piece.query for piece in version.evidence)
    return {ground: ground in cited or (has_rows and ground.kind == "table") for ground in seen}


def _continued(store: DraftStore, shown: Draft | None, version: DraftVersion) -> Draft | None:
    try:
        return store.save(shown.id, shown.current.number, version) if shown else None
    except NotFound:
        # The draft was deleted while the model wrote, so its text begins another.
        return None
