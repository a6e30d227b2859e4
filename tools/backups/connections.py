"""Restoring connected databases, form targets, and the model's and the web's settings.

A restore loosens no limit on these, and points none of them at an address that was given up.
"""

import uuid
from typing import Any

from sqlalchemy import update

from tools.backups.merge import Merge
from tools.backups.passwords import database_secret, secret_section
from tools.forms.definition import read_form
from tools.models.choice import SECRET, ModelSettings, Tested
from tools.sql.addresses import endpoint
from tools.sql.catalog import Limits
from tools.storage.tables.databases import databases
from tools.storage.tables.forms import drafts, forms
from tools.storage.tables.workspace import preferences
from tools.web.settings import WebSettings


def keep_databases(merge: Merge) -> None:
    saved, present = merge.both(databases)
    for name, old in saved.items():
        row, now = dict(old), present.get(name)
        if now and merge.history.touched(now["id"]):
            if endpoint(old["url"]) != endpoint(now["url"]):
                row = now | {"collection": old["collection"]}
                merge.keep_preference(secret_section(database_secret(name)))
                merge.hold("database", name, f"The database {name} keeps its present address and limits.")
            elif _loosens(Limits.model_validate(old["limits"]), Limits.model_validate(now["limits"])):
                # The survey holds samples of whatever its limits left in view.
                notes = {"descriptions": old["limits"].get("descriptions", {})}
                row |= {"id": now["id"], "survey": now["survey"], "limits": now["limits"] | notes}
                merge.hold("database", name, f"The database {name} keeps its present, tighter limits.")
        # Running processes hold a copy of each revision, and any step of a restore may have changed the row.
        merge.put(databases, row | {"revision": uuid.uuid4().hex})


def keep_form_targets(merge: Merge) -> None:
    saved, present = merge.both(forms)
    for name, old in saved.items():
        now = present.get(name)
        if now and merge.history.touched(name) and _target(old) not in (None, _target(now)):
            merge.put(forms, old | {"definition": now["definition"]})
            # A summary shown under the earlier definition can no longer be approved.
            shown = update(drafts).filter_by(form=name, status="confirming")
            merge.saved.execute(shown.values(version=drafts.c.version + 1))
            merge.hold("form", name, f"The form {name} keeps its present definition, as its target changed.")


def keep_settings(merge: Merge) -> None:
    saved, present = (
        {section: row["values"] for section, row in rows.items()} for rows in merge.both(preferences)
    )
    models = [values.get(ModelSettings.section, {}) for values in (saved, present)]
    if merge.history.touched(ModelSettings.section) and any(
        models[0].get(field) != models[1].get(field) for field in ("provider", "base_url", "name")
    ):
        for section in (ModelSettings.section, Tested.section, secret_section(SECRET)):
            merge.keep_preference(section)
        merge.hold("setting", "model", "The choice of a language model stays as it is now.")
    if merge.history.touched(WebSettings.section):
        _keep_web_closed(
            merge,
            saved.get(WebSettings.section, {}),
            WebSettings.model_validate(present.get(WebSettings.section, {})),
        )


def _keep_web_closed(merge: Merge, stored: dict[str, Any], now: WebSettings) -> None:
    old, kept = WebSettings.model_validate(stored), dict(stored)
    if old.enabled and not now.enabled:
        kept["enabled"] = False
        merge.hold("setting", "web.enabled", "The web stays switched off.")
    if dropped := [host for host in old.allowed_hosts if host not in now.allowed_hosts]:
        kept["allowed_hosts"] = [host for host in old.allowed_hosts if host not in dropped]
        merge.hold(
            "setting", "web.allowed_hosts", f"Still not among the allowed hosts: {', '.join(dropped)}."
        )
    merge.put(preferences, {"section": WebSettings.section, "values": kept})


def _loosens(old: Limits, now: Limits) -> bool:
    """Whether going back to the `old` limits would allow anything that the present ones do not."""
    return (
        (now.allowed is not None and (old.allowed is None or not set(old.allowed) <= set(now.allowed)))
        or not set(now.hidden) <= set(old.hidden)
        or not now.own_rows.items() <= old.own_rows.items()
        or any(
            getattr(old, one) > getattr(now, one) for one in ("seconds", "rows", "match_values", "send_rows")
        )
    )


def _target(row: dict[str, Any]) -> str | None:
    target = read_form(row["name"], row["definition"]).target
    return target.url if target else None
