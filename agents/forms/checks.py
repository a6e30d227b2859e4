"""What `legajo doctor` says of forms. It sends nothing to any target."""

from tools.checks import Check
from tools.forms.delivery import missing_credentials
from tools.forms.outbox import submissions_where
from tools.forms.registry import visible_forms
from tools.messages import Text
from tools.scope import Scope
from tools.services import Services
from tools.storage.tables.forms import submissions


def checks(services: Services, scope: Scope) -> list[Check]:
    found = []
    for name, form in visible_forms(services.workspace, scope).items():
        title = Text("Form {name}", name=name)
        if form.target is None:
            kept = Text("Kept as the workspace's own records.")
            found.append(Check(title, True, kept))
            continue
        with services.workspace.read() as db:
            statuses = [
                submission.status
                for submission in submissions_where(
                    db, submissions.c.form == name, submissions.c.status != "submitted"
                )
            ]
        missing = missing_credentials(form.target, services.settings.environment)
        queued, unknown = statuses.count("queued"), statuses.count("unknown")
        detail = Text("{queued} queued, {unknown} with an unknown outcome.", queued=queued, unknown=unknown)
        if missing:
            variable = missing[0]
            detail = Text("Set the environment variable {variable}.", variable=variable)
        url = form.target.url
        sends = Text("Confirmed values go to {url}.", url=url)
        found.append(Check(title, not missing, detail, sends))
    return found
