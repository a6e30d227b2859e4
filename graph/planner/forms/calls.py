"""Which form tool a message calls for, and with what."""

from agents.forms.calls import CancelForm, Doubts, FillForm, FormStatus, ResumeForm, Value
from agents.forms.dialogue import Dialogue
from agents.forms.draft_lookup import current_draft, menu, unfinished_draft
from graph.planner.forms import intent
from graph.planner.forms.prefill import own_part, prefill
from graph.planner.forms.values import apply_message, apply_reply
from tools.calls import Call
from tools.forms.drafts import OPEN, Draft
from tools.forms.form import Form
from tools.forms.registry import visible_forms
from tools.language.consent import read_consent
from tools.language.words import words
from tools.result import Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Task
from tools.turn import Turn

BRIEF = 8
"""The most words in a message that is only an order about a form, and holds no values."""


def form_call(task: Task, services: Services, turn: Turn) -> Call | Result | None:
    """The call, or a result that asks which form is meant. None if the message digresses from the form."""
    forms, message, awaited = visible_forms(services.workspace, turn.scope), task.message, task.pending
    current = current_draft(services, turn, awaited.id if awaited else None)
    if awaited and current is None:
        return FillForm(form="", draft=awaited.id)
    if current and current.status not in OPEN and (awaited or read_consent(message)):
        return FormStatus(form=current.form, draft=current.id)

    def filled(draft: Draft) -> Call | None:
        return _read(Dialogue(services, task, turn, forms[draft.form], draft))

    filling = current if current and current.status in OPEN else None
    named = intent.named_forms(forms.values(), message)
    only = named[0] if len(named) == 1 else None
    describing = filling and len(words(message)) > BRIEF and _awaits_description(forms[filling.form], filling)
    if not describing and intent.asks_status(message, forms.values()):
        return FormStatus(form=only.name if only else "")
    another = only and not (filling and (describing or intent.named_forms([forms[filling.form]], message)))
    if intent.asks_to_resume(message, forms.values()):
        earlier = filling if filling and not another else unfinished_draft(services, turn.scope, only)
        if earlier:
            return ResumeForm(form=earlier.form) if len(words(message)) <= BRIEF else filled(earlier)
    if filling and not (another and intent.asks_to_fill(message)):
        return filled(filling)
    candidates = named or intent.named_forms(forms.values(), task.question) or list(forms.values())
    if len(candidates) == 1:
        return filled(Draft(form=candidates[0].name, user=turn.scope.user, thread=turn.thread))
    return menu(candidates, task)


def touches(services: Services, scope: Scope, message: str) -> float:
    """How strongly the message points to a form, from 0 to 1.

    Only naming a form's subject says little: "how many findings are open?" is for the database.
    """
    forms = visible_forms(services.workspace, scope).values()
    if forms and intent.asks_status(message, forms):
        return 1.0
    if not intent.named_forms(forms, message):
        return 0.0
    return 0.9 if intent.asks_to_fill(message) or intent.asks_to_resume(message, forms) else 0.2


def _read(dialogue: Dialogue) -> Call | None:
    """Read the message into a draft that is never saved, and return a call that holds the changes."""
    task, draft, stored = dialogue.task, dialogue.draft, dialogue.stored
    second_no = (
        draft.status == "collecting" and read_consent(task.message) == "no" and dialogue.is_under_review
    )
    if draft.version and (second_no or intent.cancels(task.message, dialogue.form)):
        return CancelForm()
    if not draft.version:
        apply_message(dialogue, own_part(task.message))
        prefill(dialogue)
    elif not apply_reply(dialogue) and task.pending:
        return None
    values = [
        Value(field=name, value=draft.values.get(name), origin=origin)
        for name, origin in draft.origins.items()
        if name in dialogue.given
    ]
    doubts = Doubts(
        fields=dialogue.doubts,
        readings=dialogue.offered,
        unplaced=dialogue.unplaced,
        question=dialogue.question,
        remarks=dialogue.remarks,
    )
    return FillForm(form=draft.form, values=values, draft=draft.id if stored.version else None, doubts=doubts)


def _awaits_description(form: Form, draft: Draft) -> bool:
    return any(form.fields[name].kind == "prose" for name in draft.asked if name in form.fields)
