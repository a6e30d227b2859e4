"""The form agent's steps."""

from langgraph.runtime import Runtime

from agents.forms import outcomes, replies
from agents.forms.calls import DescribeForm, FillForm
from agents.forms.dialogue import AGENT, Dialogue
from agents.forms.draft_lookup import form_named, open_dialogue
from agents.forms.edits import apply_call, apply_edits
from agents.forms.look import describe
from tools.calls import Observation
from tools.forms import outbox
from tools.forms.drafts import OPEN, own_drafts
from tools.forms.registry import visible_forms
from tools.forms.review import Reviewer
from tools.messages import Text, say
from tools.result import Result
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn


class FormState(Assignment, Reply, total=False):
    dialogue: Dialogue


class FormSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def describe(self, state: Assignment, runtime: Runtime[Turn]) -> Reply:
        """List a form's fields for the model. It also answers a call that names a field the form lacks."""
        task, scope = state["task"], runtime.context.scope
        assert isinstance(task.call, DescribeForm | FillForm)
        form = form_named(task.call.form, visible_forms(self.services.workspace, scope))
        assert form
        reviewer = Reviewer(self.services.databases, scope, form, task.now.date())
        choices = {name: reviewer.choices(field, {}) for name, field in form.fields.items()}
        told = say(task.language, "Reading the form's fields")
        runtime.context.trace(AGENT, "describe", told, forms=[form.name], **reviewer.exposure())
        refused = "Nothing was filled. Use only these fields.\n" * isinstance(task.call, FillForm)
        return {"observation": Observation(refused + describe(form, task.language, choices))}

    def open(self, state: Assignment, runtime: Runtime[Turn]) -> Reply | FormState:
        task, turn = state["task"], runtime.context
        opened = open_dialogue(self.services, task, turn)
        if isinstance(opened, Result):
            return {"part": opened}
        opened.draft.thread = turn.thread
        title = opened.form.title(task.language)
        opened.trace("open", Text("Form: {title}.", title=title), forms=[opened.form.name])
        return {"task": task, "dialogue": opened}

    def fill(self, state: FormState) -> Reply:
        """Apply the call's values or the user's edits. Only here, by their decision, is a form approved."""
        dialogue = state["dialogue"]
        task, draft, form = dialogue.task, dialogue.draft, dialogue.form
        if task.decision:
            dialogue.approved = task.decision.action == "approve" and dialogue.was_shown
            if task.decision.version == draft.version:
                apply_edits(dialogue, task.decision.values)
            elif task.decision.values:
                dialogue.remarks.append(
                    say(
                        dialogue.language,
                        "The form was changed elsewhere, so I have not applied your changes.",
                    )
                )
        elif isinstance(task.call, FillForm):
            apply_call(dialogue, task.call)
        changed = [name for name in form.fields if draft.values.get(name) != dialogue.stored.values.get(name)]
        titles = ", ".join(form.fields[name].title(task.language) for name in changed)
        if changed:
            dialogue.trace("fill", Text("Noted: {titles}.", titles=titles), fields=changed)
        return {}

    def validate(self, state: FormState) -> Reply:
        dialogue = state["dialogue"]
        review = dialogue.review = dialogue.reviewer.review(dialogue.draft)
        applying = [field.name for field in review.fields]
        dialogue.doubts = {name: doubt for name, doubt in dialogue.doubts.items() if name in applying}
        missing, wrong = len(review.missing), len(review.errors | dialogue.doubts)
        dialogue.trace(
            "validate",
            Text("Missing: {missing}. Wrong: {wrong}.", missing=missing, wrong=wrong),
        )
        return {}

    def ask(self, state: FormState) -> Reply:
        return {"part": replies.ask(state["dialogue"], state["dialogue"].review)}

    def confirm(self, state: FormState) -> Reply:
        dialogue = state["dialogue"]
        if dialogue.stored.status == "confirming" and not dialogue.resumed:
            dialogue.remarks.append(say(dialogue.language, "I have sent nothing yet."))
        dialogue.trace("confirm", Text("Waiting for your confirmation."))
        return {"part": replies.show_for_confirmation(dialogue, state["dialogue"].review)}

    def submit(self, state: FormState) -> Reply:
        dialogue = state["dialogue"]
        form, services = dialogue.form, self.services
        dialogue.trace("submit", Text("Confirmed: submitting it."))
        key = outbox.confirm(services.workspace, form, dialogue.draft)
        if key and form.target and form.target.mode == "sync":
            outbox.send(services.workspace, key)
        with services.workspace.read() as db:
            [draft] = own_drafts(db, dialogue.turn.scope, id=dialogue.draft.id)
        if draft.status not in OPEN:
            return {"part": outcomes.outcome(dialogue.reviewer, draft, dialogue.task, dialogue.turn)}
        # The target objected to a field, or the draft was changed elsewhere at the last moment.
        again = Dialogue(services, dialogue.task, dialogue.turn, form, draft)
        again.remarks.append(say(again.language, "It has not been submitted."))
        review = again.reviewer.review(draft)
        return {"part": (replies.show_for_confirmation if review.complete else replies.ask)(again, review)}

    def cancel(self, state: FormState) -> Reply:
        dialogue = state["dialogue"]
        draft = dialogue.draft
        draft.status, draft.values, draft.origins, draft.unplaced = "cancelled", {}, {}, {}
        dialogue.save()
        return {"part": outcomes.outcome(dialogue.reviewer, draft, dialogue.task, dialogue.turn)}
