"""Which draft a call is for: the one that waits, an earlier one, or a new one."""

from agents.forms import outcomes
from agents.forms.calls import CancelForm, FillForm, FormStatus, ResumeForm
from agents.forms.dialogue import Dialogue
from tools.errors import NotFound
from tools.forms import outbox
from tools.forms.drafts import OPEN, Draft, own_drafts
from tools.forms.form import Form
from tools.forms.registry import visible_forms
from tools.language.words import words
from tools.messages import Text, say
from tools.remedies import ADD_FORM
from tools.result import Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Task
from tools.text.markdown import plain
from tools.turn import Turn


def open_dialogue(services: Services, task: Task, turn: Turn) -> Dialogue | Result:
    """The dialogue for the call, or a result if there is nothing to fill: a receipt, a status or a menu."""
    forms, call = visible_forms(services.workspace, turn.scope), task.call
    awaited = (
        task.decision.id if task.decision else call.draft if isinstance(call, FillForm | FormStatus) else None
    )
    current = current_draft(services, turn, awaited or (task.pending.id if task.pending else None))
    filling = current if current and current.status in OPEN else None
    named = form_named(call.form, forms) if isinstance(call, FillForm | FormStatus | ResumeForm) else None

    def dialogue(draft: Draft, resumed: bool = False) -> Dialogue:
        return Dialogue(services, task, turn, forms[draft.form], draft, resumed)

    if awaited or isinstance(call, CancelForm):
        if current and (filling or (isinstance(call, FillForm) and _failed(services, current))):
            return dialogue(current)
        if current:
            return outcomes.outcome(dialogue(current).reviewer, current, task, turn)
        return Result(answer=say(task.language, "That form is no longer available. I have sent nothing."))
    if isinstance(call, FormStatus):
        latest = next(iter(_drafts_of(services, turn.scope, named)), None)
        if latest and latest.status in OPEN and latest.objections:
            return dialogue(latest, resumed=True)
        status = outcomes.status(services, [named] if named else [*forms.values()], task, turn)
        status.pending = task.pending
        status.answer += f"\n\n{task.pending.prompt}" if task.pending else ""
        return status
    if filling and (named is None or filling.form == named.name):
        return dialogue(filling, resumed=isinstance(call, ResumeForm))
    if isinstance(call, ResumeForm) and (earlier := unfinished_draft(services, turn.scope, named)):
        return dialogue(earlier, resumed=True)
    if named:
        return dialogue(Draft(form=named.name, user=turn.scope.user, thread=turn.thread))
    return menu(list(forms.values()), task)


def form_named(name: str, forms: dict[str, Form]) -> Form | None:
    """The form with this name or title. None for an empty name; an unknown one raises `NotFound`."""
    for form in (*filter(None, [forms.get(name)]), *forms.values()):
        if name and words(name) in map(words, (form.name, *form.title.both)):
            return form
    if name:
        names = ", ".join(forms)
        raise NotFound("There is no form called {name}. The forms are: {names}.", name=name, names=names)
    return None


def current_draft(services: Services, turn: Turn, awaited: str | None) -> Draft | None:
    """The draft whose id is `awaited`, or with no id the thread's latest."""
    with services.workspace.read() as db:
        found = (
            own_drafts(db, turn.scope, id=awaited)
            if awaited
            else own_drafts(db, turn.scope, thread=turn.thread)
        )
    return next(iter(found), None)


def unfinished_draft(services: Services, scope: Scope, form: Form | None) -> Draft | None:
    """The user's latest open or failed draft, from any thread."""
    drafts = _drafts_of(services, scope, form)
    return next((draft for draft in drafts if draft.status in OPEN or _failed(services, draft)), None)


def menu(forms: list[Form], task: Task) -> Result:
    if not forms:
        return task.reply(Text("You have no forms.", remedy=ADD_FORM))
    titles = [form.title(task.language) for form in forms]
    lines = [
        f"- {plain(title)}" + (f" ({plain(form.name)})" if titles.count(title) > 1 else "")
        for form, title in zip(forms, titles, strict=True)
    ]
    question = say(task.language, "Which form would you like?")
    return Result(answer="\n".join([question, "", *lines]))


def _drafts_of(services: Services, scope: Scope, form: Form | None) -> list[Draft]:
    with services.workspace.read() as db:
        return [draft for draft in own_drafts(db, scope) if form is None or draft.form == form.name]


def _failed(services: Services, draft: Draft) -> bool:
    """Whether sending surely failed. An unknown outcome does not count: the target may have the form."""
    sent = outbox.latest_for(services.workspace, draft) if draft.status == "failed" else None
    return bool(sent and sent.status == "failed")
