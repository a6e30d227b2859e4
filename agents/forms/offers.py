"""The forms that a user can fill, for routing and for help."""

from tools.forms.intent import asks_status, asks_to_fill, asks_to_resume, named_forms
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
        )
        for form in visible_forms(services, scope).values()
    ]


def touches(services: Services, scope: Scope, message: str) -> float:
    """Naming a form's subject says little: "how many findings are open?" is for the database."""
    forms = visible_forms(services, scope).values()
    if forms and asks_status(message, forms):
        return 1.0
    if not named_forms(forms, message):
        return 0.0
    return 0.9 if asks_to_fill(message) or asks_to_resume(message, forms) else 0.2
