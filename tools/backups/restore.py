"""The steps of a restore, in order. It never widens access or repeats an act without saying so."""

from typing import Any

from sqlalchemy import delete, select

from tools.backups import accounts, connections, removals
from tools.backups.channels import keep_channels
from tools.backups.connectors import keep_connectors
from tools.backups.mailboxes import keep_filing_narrow, keep_mail_removed
from tools.backups.merge import Merge, rows_of
from tools.backups.moves import keep_moves
from tools.backups.passwords import keep_secrets
from tools.backups.removals import ToRecover
from tools.backups.report import counted
from tools.forms.drafts import forget_sources
from tools.forms.outbox import UNSETTLED
from tools.storage.tables.forms import drafts, forms, submissions
from tools.storage.tables.matters import matters
from tools.storage.tables.sources import sources


def carry_forward(merge: Merge, wanted: ToRecover) -> None:
    """Apply to the backup's copy the workspace's later revocations, removals and submissions."""
    accounts.keep_users(merge)
    accounts.keep_grants_revoked(merge)
    accounts.keep_tokens_revoked(merge)

    removals.keep_sources_erased(merge, wanted)
    removals.keep_mails_pruned(merge, wanted)
    removals.keep_databases_disconnected(merge, wanted)
    removals.keep_forms_removed(merge, wanted)
    removals.keep_queries_removed(merge)
    removals.keep_reviews_deleted(merge)
    removals.keep_threads_deleted(merge)
    removals.keep_reports_deleted(merge)
    removals.keep_drafts_deleted(merge)

    keep_moves(merge)
    connections.keep_databases(merge)
    connections.keep_form_targets(merge)
    connections.keep_settings(merge)
    keep_secrets(merge)
    keep_filing_narrow(merge)
    keep_connectors(merge)
    keep_channels(merge)
    keep_mail_removed(merge)

    _keep_submissions(merge)
    _keep_matters_switched_off(merge)
    merge.history.write(merge.saved)


def _keep_matters_switched_off(merge: Merge) -> None:
    """A restore must not start sending a matter to a model again, nor take in an update that is under way."""
    saved, present = merge.both(matters)
    for name, old in saved.items():
        now = present.get(name, old)
        is_off = old["keep_current"] and not now["keep_current"]
        changes = {"resets": max(old["resets"], now["resets"]) + 1, "leased_until": 0}
        merge.put(matters, old | changes | ({"keep_current": False} if is_off else {}))
        if is_off:
            merge.hold("matter", name, f"The brief of {name} is still not kept current.")


def _keep_submissions(merge: Merge) -> None:
    """Keep the furthest state of each submission, so that none is sent twice.

    Call it after the sources and the forms are settled.
    """
    saved, present = merge.both(submissions)
    later = []
    for key in saved.keys() | present.keys():
        old, now = saved.get(key), present.get(key)
        if now and (not old or _progress(now) >= _progress(old)):
            if now != old:
                merge.put(submissions, now)
            if not old or _progress(now) > _progress(old):
                later.append(now)
        elif old and old["status"] in UNSETTLED:
            # Nothing here says whether it was sent after the backup.
            merge.put(submissions, old | {"may_have_arrived": True})
    if later:
        _keep_drafts(merge, {row["draft"] for row in later})
        what = counted(len(later), "submission")
        merge.hold(
            "submission", None, f"Kept, so that nothing is sent twice: {what} confirmed or sent since."
        )


def _progress(row: dict[str, Any]) -> tuple[bool, bool, int, bool]:
    """A key that orders a submission's states. The last step is to have its values erased."""
    return row["status"] == "submitted", row["status"] not in UNSETTLED, row["attempts"], not row["payload"]


def _keep_drafts(merge: Merge, ids: set[str]) -> None:
    """Take these drafts from the workspace, as the backup's would still be waiting for confirmation."""
    present, known = rows_of(merge.present, drafts), set(merge.saved.scalars(select(forms.c.name)))
    for draft in ids:
        merge.saved.execute(delete(drafts).filter_by(id=draft))
        if draft in present and present[draft]["form"] in known:
            merge.put(drafts, present[draft])
    kept, had = (set(db.scalars(select(sources.c.id))) for db in (merge.saved, merge.present))
    forget_sources(merge.saved, had - kept)
