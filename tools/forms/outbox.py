"""The outbox of confirmed submissions: each is written once, then sent by whoever holds its lease."""

import datetime as dt
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, Connection, insert, select, update

from tools.errors import Busy
from tools.forms.definition import read_form
from tools.forms.drafts import Draft, drafts_where, save_draft
from tools.forms.form import Bilingual, Form, Target, nest
from tools.messages import Text
from tools.result import FormStatus
from tools.storage import audit
from tools.storage.lease import Lease
from tools.storage.tables.forms import drafts, forms, submissions
from tools.storage.workspace import Workspace

if TYPE_CHECKING:
    from tools.forms.delivery import Outcome

Status = Literal["queued", "sending", "submitted", "rejected", "failed", "unknown"]
"""`rejected` sent field errors back to its draft. `failed` did not arrive. `unknown` may have."""
UNSETTLED = ("queued", "sending")
BATCH = 20
LONGEST_WAIT = 3600
DRAFT_STATUS: dict[Status, FormStatus] = {
    "queued": "queued", "sending": "queued", "submitted": "submitted", "rejected": "collecting",
    "failed": "failed", "unknown": "failed",
}  # fmt: skip


class Submission(BaseModel):
    key: str
    """Its idempotency key: the draft and the version that were confirmed."""
    draft: str
    form: str
    collection: str
    user: str
    payload: dict[str, Any]
    target: Target | None = Field(exclude=True)
    confirmed: dt.datetime
    status: Status
    attempts: int
    may_have_arrived: bool
    receipt: str | None
    problem: Text | None

    @property
    def reference(self) -> str:
        """The start of the key, short enough to read aloud."""
        return self.key[:10].upper()


def submissions_where(
    db: Connection, *conditions: ColumnElement[bool], limit: int | None = None, start: int = 0
) -> list[Submission]:
    """The submissions that meet the conditions, the latest first."""
    order = (submissions.c.confirmed.desc(), submissions.c.key.desc())
    chosen = select(submissions).where(*conditions).order_by(*order).limit(limit).offset(start or None)
    rows = db.execute(chosen).mappings()
    return [Submission.model_validate(dict(row)) for row in rows]


def latest_for(workspace: Workspace, draft: Draft) -> Submission | None:
    with workspace.read() as db:
        return next(iter(submissions_where(db, submissions.c.draft == draft.id, limit=1)), None)


def confirm(workspace: Workspace, form: Form, draft: Draft) -> str | None:
    """Queue this version of the draft and return its key. None: it was changed or confirmed meanwhile."""
    now, key = workspace.clock().timestamp(), f"{draft.id}-{draft.version:04d}"
    try:
        with workspace.write() as db:
            save_draft(db, draft.model_copy(update={"status": "queued" if form.target else "submitted"}))
            row = {
                "key": key,
                "draft": draft.id,
                "form": form.name,
                "collection": db.scalar(select(forms.c.collection).where(forms.c.name == form.name)),
                "user": draft.user,
                "payload": nest({name: draft.values[name] for name in form.fields if name in draft.values}),
                "target": form.target.model_dump() if form.target else None,
                "confirmed": now,
                "status": "queued" if form.target else "submitted",
                "attempts": 0,
                "due": now,
                "may_have_arrived": False,
                "receipt": None if form.target else key[:10].upper(),
            }
            db.execute(insert(submissions), row)
            audit.record(db, draft.user, "confirm form", f"{form.name}/{key}")
    except Busy:
        return None
    return key


def send_due(workspace: Workspace) -> int:
    """Try one batch of what is waiting, or was abandoned by a process that died. Returns how many."""
    query = select(submissions.c.key).where(_due(workspace)).order_by(submissions.c.due).limit(BATCH)
    with workspace.read() as db:
        keys = db.scalars(query).all()
    return sum(send(workspace, key) for key in keys)


def send(workspace: Workspace, key: str) -> bool:
    """Make one attempt, if it is due and nobody else is making it."""
    from tools.forms.delivery import Outcome, deliver

    if (claimed := _claim(workspace, key)) is None:
        return False
    submission, target = claimed
    if submission.may_have_arrived and not target.idempotent:
        outcome = Outcome("unknown", Text("interrupted while sending"))
    else:
        outcome = deliver(target, key, submission.payload, workspace.settings.environment)
    _settle(workspace, submission, target, outcome)
    return True


def _lease(workspace: Workspace) -> Lease:
    """The lease on `due`, which holds a submission back both during an attempt and until the next."""
    return Lease(submissions.c.due, lambda: workspace.clock().timestamp())


def _due(workspace: Workspace) -> ColumnElement[bool]:
    return submissions.c.status.in_(UNSETTLED) & _lease(workspace).is_free()


def _claim(workspace: Workspace, key: str) -> tuple[Submission, Target] | None:
    with workspace.write() as db:
        found = submissions_where(db, submissions.c.key == key, _due(workspace))
        if not found or not (target := found[0].target):
            return None
        sending = {
            "status": "sending",
            "attempts": found[0].attempts + 1,
            "may_have_arrived": found[0].may_have_arrived or found[0].status == "sending",
        }
        # Connecting, writing, waiting and reading may each take the whole time limit.
        if not _lease(workspace).take(
            db, 4 * target.timeout + 5, _same_attempt(found[0]), _due(workspace), **sending
        ):
            return None
    return found[0].model_copy(update=sending), target


def _same_attempt(submission: Submission) -> ColumnElement[bool]:
    """Matches the submission's row only while no later attempt has claimed it."""
    return (submissions.c.key == submission.key) & (submissions.c.attempts == submission.attempts)


def _settle(workspace: Workspace, submission: Submission, target: Target, outcome: "Outcome") -> None:
    """Record an attempt's outcome: queue a retry, or set the final status here and in the draft."""
    unsure = submission.may_have_arrived or outcome.kind == "unknown"
    again = (
        outcome.kind != "refused"
        and submission.attempts < target.attempts
        and (target.idempotent or not unsure)
    )
    accepted = outcome.kind == "accepted"
    with workspace.write() as db:
        draft = next(iter(drafts_where(db, drafts.c.id == submission.draft)), None)
        objections = _objections(db, submission.form, outcome.field_errors) if draft else {}
        status: Status
        if accepted or again:
            status = "submitted" if accepted else "queued"
        else:
            status = "unknown" if unsure else "rejected" if objections else "failed"
        wait = max(outcome.wait, min(2.0 * 3 ** (submission.attempts - 1), LONGEST_WAIT))
        row = {
            "status": status,
            "may_have_arrived": unsure,
            "due": workspace.clock().timestamp() + wait,
            "problem": outcome.problem and outcome.problem.stored(),
            "receipt": (outcome.receipt or submission.reference) if accepted else None,
        }
        # An acceptance is recorded even when its sender was too slow and lost the lease.
        mine = (submissions.c.key == submission.key) if accepted else _same_attempt(submission)
        changed = db.execute(
            update(submissions).where(mine, submissions.c.status != "submitted"), row
        ).rowcount
        if changed and status != "queued":
            audit.record(db, submission.user, f"form {status}", f"{submission.form}/{submission.key}")
            if draft:
                draft.status = DRAFT_STATUS[status]
                draft.objections = objections if status == "rejected" else {}
                save_draft(db, draft)


def _objections(db: Connection, name: str, errors: dict[str, str]) -> dict[str, Bilingual]:
    """The target's errors that name a field which the user can change."""
    if not errors:
        return {}
    form = read_form(name, db.execute(select(forms.c.definition).where(forms.c.name == name)).scalar_one())
    return {
        field.name: Bilingual(en=message)
        for path, message in errors.items()
        for field in form.fields.values()
        if f".{path}".lower().endswith(f".{field.name}".lower()) and not field.read_only
    }
