"""The forms that a user can fill, for routing and for help."""

from tools.forms.registry import visible_forms
from tools.scope import Scope
from tools.services import Services
from tools.task import Offer


def offers(services: Services, scope: Scope) -> list[Offer]:
    return [
        Offer(
            name=form.name,
            description=" / ".join(form.title.both),
            terms=[*form.title.both, *form.words, *(t for f in form.fields.values() for t in f.title.both)],
            examples=list(form.examples or form.title.both),
            shows={"forms": [form.name]},
        )
        for form in visible_forms(services.workspace, scope).values()
    ]
