"""What `legajo doctor` says of forms. It sends nothing to any target."""

from tools.checks import Check
from tools.forms.delivery import missing_credentials
from tools.forms.outbox import submissions_where
from tools.forms.registry import visible_forms
from tools.scope import Scope
from tools.services import Services
from tools.storage.tables.forms import submissions


def checks(services: Services, scope: Scope) -> list[Check]:
    found = []
    for name, form in visible_forms(services, scope).items():
        if form.target is None:
            found.append(Check(f"Form {name}", True, "Kept as the workspace's own records."))
            continue
        with services.workspace.read() as db:
            statuses = [
                submission.status
                for submission in submissions_where(
                    db, submissions.c.form == name, submissions.c.status != "submitted"
                )
            ]
        missing = missing_credentials(form.target, services.settings.environment)
        detail = f"{statuses.count('queued')} queued, {statuses.count('unknown')} with an unknown outcome."
        if missing:
            detail = f"Set the environment variable {missing[0]}."
        found.append(Check(f"Form {name}", not missing, detail, f"Confirmed values go to {form.target.url}."))
    return found
