"""Which draft a message is for: the one that waits, an earlier one, or a new one."""

from agents.forms import outcomes
from agents.forms.dialogue import Dialogue
from tools.forms import intent, outbox
from tools.forms.drafts import OPEN, Draft, own_drafts
from tools.forms.form import Form
from tools.forms.registry import visible_forms
from tools.result import Result
from tools.services import Services
from tools.task import Task
from tools.text.consent import read_consent
from tools.text.language import say
from tools.text.markdown import plain
from tools.text.words import words
from tools.turn import Turn

BRIEF = 8
"""Words in a message that is an order about a form, and no more."""


def open_dialogue(services: Services, task: Task, turn: Turn) -> Dialogue | Result:
    """A result when there is nothing to fill: a receipt, a status, or the list of forms."""
    forms, message = visible_forms(services, turn.scope), task.message
    awaited = task.decision or task.pending
    with services.workspace.read() as db:
        found = (
            own_drafts(db, turn.scope, id=awaited.id)
            if awaited
            else own_drafts(db, turn.scope, thread=turn.thread)
        )
    current = found[0] if found else None

    def dialogue(draft: Draft, resumed: bool = False) -> Dialogue:
        return Dialogue(services, task, turn, forms[draft.form], draft, resumed)

    if awaited and current is None:
        gone = say(
            task.language,
            es="Ese formulario ya no está disponible. No he enviado nada.",
            en="That form is no longer available. I have sent nothing.",
        )
        return Result(answer=gone)
    if current and current.status not in OPEN and (awaited or read_consent(message)):
        return outcomes.outcome(services, forms[current.form], current, task.language)
    filling = current if current and current.status in OPEN else None
    if filling and task.decision:
        return dialogue(filling)

    named = intent.named_forms(forms.values(), message)
    describing = filling and len(words(message)) > BRIEF and _awaits_description(forms[filling.form], filling)
    if not describing and intent.asks_status(message, forms.values()):
        if rejected := _earlier(services, turn, named, only_rejected=True):
            return dialogue(rejected, resumed=True)
        status = outcomes.status(services, turn.scope, forms, named, task.language)
        status.pending = task.pending
        status.answer += f"\n\n{task.pending.prompt}" if task.pending else ""
        return status
    another = len(named) == 1 and not (
        filling and (describing or intent.named_forms([forms[filling.form]], message))
    )
    resuming = intent.asks_to_resume(message, forms.values())
    if resuming and (earlier := filling if filling and not another else _earlier(services, turn, named)):
        return dialogue(earlier, resumed=len(words(message)) <= BRIEF)
    if filling and not (another and intent.asks_to_fill(message)):
        return dialogue(filling)
    candidates = named or intent.named_forms(forms.values(), task.question) or list(forms.values())
    if len(candidates) == 1:
        return dialogue(Draft(form=candidates[0].name, user=turn.scope.user, thread=turn.thread))
    return Result(answer=_menu(candidates, task))


def _awaits_description(form: Form, draft: Draft) -> bool:
    return any(form.fields[name].kind == "prose" for name in draft.asked if name in form.fields)


def _earlier(services: Services, turn: Turn, named: list[Form], only_rejected: bool = False) -> Draft | None:
    """The user's latest draft that can be taken up again, from any thread."""
    with services.workspace.read() as db:
        drafts = own_drafts(db, turn.scope)
    for draft in drafts:
        if named and draft.form not in [form.name for form in named]:
            continue
        if only_rejected:
            return draft if draft.status in OPEN and draft.objections else None
        sent = outbox.latest_for(services, draft) if draft.status == "failed" else None
        # One whose outcome is unknown is never reopened, since the target may already have it.
        if draft.status in OPEN or (sent and sent.status == "failed"):
            return draft
    return None


def _menu(forms: list[Form], task: Task) -> str:
    if not forms:
        return say(
            task.language,
            es="No tienes ningún formulario. Un administrador los añade con `legajo forms add`.",
            en="You have no forms. An administrator adds them with `legajo forms add`.",
        )
    titles = [form.title(task.language) for form in forms]
    lines = [
        f"- {plain(title)}" + (f" ({plain(form.name)})" if titles.count(title) > 1 else "")
        for form, title in zip(forms, titles, strict=True)
    ]
    question = say(task.language, es="¿Qué formulario quieres?", en="Which form would you like?")
    return "\n".join([question, "", *lines])
