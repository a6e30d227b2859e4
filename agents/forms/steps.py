"""The form agent's steps."""

from typing import TypedDict

from langgraph.runtime import Runtime

from agents.forms import outcomes, replies
from agents.forms.dialogue import Dialogue
from agents.forms.extraction import apply_edits, apply_message, apply_reply
from agents.forms.opening import open_dialogue
from agents.forms.prefill import own_part, prefill
from tools.forms import intent, outbox
from tools.forms.drafts import OPEN, own_drafts
from tools.forms.registry import find_form
from tools.forms.review import Review
from tools.result import Result
from tools.services import Services
from tools.task import Task
from tools.text.consent import read_consent
from tools.turn import Turn


class FormState(TypedDict, total=False):
    task: Task
    dialogue: Dialogue
    review: Review
    part: Result | None


class FormSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def open(self, state: FormState, runtime: Runtime[Turn]) -> FormState:
        opened = open_dialogue(self.services, state["task"], runtime.context)
        if isinstance(opened, Result):
            return {"part": opened}
        opened.draft.thread = runtime.context.thread
        _, collection = find_form(self.services, runtime.context.scope, opened.form.name)
        title = opened.form.title(state["task"].language)
        opened.trace("open", es=f"Formulario: {title}.", en=f"Form: {title}.", collections=[collection])
        return {"dialogue": opened}

    def extract(self, state: FormState) -> FormState:
        """The only place where anything is approved, and only from the user's own words or button."""
        dialogue = state["dialogue"]
        task, draft, form = dialogue.task, dialogue.draft, dialogue.form
        if _cancels(dialogue):
            return {"part": self._cancel(dialogue)}
        if task.decision:
            dialogue.approved = task.decision.action == "approve" and dialogue.was_shown
            if task.decision.version == draft.version:
                apply_edits(dialogue, task.decision.values)
        elif not draft.version:
            apply_message(dialogue, own_part(task.message))
            prefill(dialogue)
        elif dialogue.was_shown and intent.approves(task.message, form, dialogue.digressed):
            dialogue.approved = True
        elif not dialogue.resumed and not apply_reply(dialogue) and task.pending:
            return {"part": None}
        changed = [name for name in form.fields if draft.values.get(name) != dialogue.stored.values.get(name)]
        titles = ", ".join(form.fields[name].title(task.language) for name in changed)
        if changed:
            dialogue.trace("extract", es=f"Anotado: {titles}.", en=f"Noted: {titles}.", fields=changed)
        return {}

    def validate(self, state: FormState) -> FormState:
        dialogue = state["dialogue"]
        review = dialogue.reviewer.review(dialogue.draft)
        applying = [field.name for field in review.fields]
        dialogue.doubts = {name: doubt for name, doubt in dialogue.doubts.items() if name in applying}
        missing, wrong = len(review.missing), len(review.errors | dialogue.doubts)
        dialogue.trace(
            "validate",
            es=f"Sin rellenar: {missing}. Por corregir: {wrong}.",
            en=f"Missing: {missing}. Wrong: {wrong}.",
        )
        return {"review": review}

    def ask(self, state: FormState) -> FormState:
        return {"part": replies.ask(state["dialogue"], state["review"])}

    def confirm(self, state: FormState) -> FormState:
        dialogue = state["dialogue"]
        if dialogue.stored.status == "confirming" and not dialogue.resumed:
            dialogue.remarks.append(dialogue.say(es="Aún no he enviado nada.", en="I have sent nothing yet."))
        dialogue.trace("confirm", es="Espero tu confirmación.", en="Waiting for your confirmation.")
        return {"part": replies.show_for_confirmation(dialogue, state["review"])}

    def submit(self, state: FormState) -> FormState:
        dialogue = state["dialogue"]
        form, services = dialogue.form, self.services
        dialogue.trace("submit", es="Confirmado: lo envío.", en="Confirmed: submitting it.")
        key = outbox.confirm(services, form, dialogue.draft)
        if key and form.target and form.target.mode == "sync":
            outbox.send(services, key)
        with services.workspace.read() as db:
            [draft] = own_drafts(db, dialogue.turn.scope, id=dialogue.draft.id)
        if draft.status not in OPEN:
            outcome = outcomes.outcome(services, form, draft, dialogue.task.language)
            outcome.notices, outcome.unanswered = dialogue.notices, intent.afterthought(dialogue.task.message)
            return {"part": outcome}
        # The target objected to a field, or the draft was changed elsewhere at the last moment.
        again = Dialogue(services, dialogue.task, dialogue.turn, form, draft)
        again.remarks.append(again.say(es="No se ha enviado.", en="It has not been submitted."))
        review = again.reviewer.review(draft)
        return {"part": (replies.show_for_confirmation if review.complete else replies.ask)(again, review)}

    def _cancel(self, dialogue: Dialogue) -> Result:
        draft = dialogue.draft
        draft.status, draft.values, draft.origins, draft.unplaced = "cancelled", {}, {}, {}
        dialogue.save()
        return outcomes.outcome(self.services, dialogue.form, draft, dialogue.task.language)


def _cancels(dialogue: Dialogue) -> bool:
    task, draft = dialogue.task, dialogue.draft
    if task.decision:
        return task.decision.action == "reject"
    second_no = (
        draft.status == "collecting" and read_consent(task.message) == "no" and dialogue.is_under_review
    )
    return bool(draft.version) and (second_no or intent.cancels(task.message, dialogue.form))
