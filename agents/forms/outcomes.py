"""What became of a form: its receipt, its place in the queue, or why it did not arrive."""

from contextlib import suppress

from agents.forms.dialogue import AGENT
from agents.forms.wording import values_listed
from tools.errors import LegajoError
from tools.forms import outbox
from tools.forms.drafts import Draft
from tools.forms.form import Form, unnest
from tools.forms.outbox import Submission
from tools.forms.review import Reviewer
from tools.language.dates.spelling import spell_day
from tools.messages import say
from tools.result import FormPart, Language, Result
from tools.services import Services
from tools.storage.tables.forms import submissions
from tools.task import Task
from tools.text.markdown import plain
from tools.turn import Turn

MOST_SHOWN = 5


def outcome(reviewer: Reviewer, draft: Draft, task: Task, turn: Turn) -> Result:
    form, language = reviewer.form, task.language
    title = f"**{plain(form.title(language))}**"
    submission = (
        None if draft.status == "cancelled" else outbox.latest_for(reviewer.databases.workspace, draft)
    )
    if submission is None:
        answer = say(language, "Cancelled. I have sent nothing.")
        return Result(answer=f"{title}: {answer}", form=FormPart(name=form.name, status="cancelled"))
    evidence = {o.evidence.fragment: o.evidence for o in draft.origins.values() if o.evidence}
    marks = "".join(f" [{n}]" for n in range(1, len(evidence) + 1))
    answer = _receipt(f"{title}: {_sentence(submission, language)}{marks}", submission, reviewer, task, turn)
    return Result(answer=answer, form=_part(submission), evidence=list(evidence.values()))


def status(services: Services, forms: list[Form], task: Task, turn: Turn) -> Result:
    """The receipts of the user's latest submissions of these forms."""
    scope, language = turn.scope, task.language
    reviewers = {form.name: Reviewer(services.databases, scope, form, task.now.date()) for form in forms}
    with services.workspace.read() as db:
        own = (submissions.c.user == scope.user) & submissions.c.collection.in_(scope.readable)
        found = outbox.submissions_where(db, own, submissions.c.form.in_(reviewers), limit=MOST_SHOWN)
    if not found:
        return Result(answer=say(language, "You have no submissions."))
    receipts = []
    for submission in found:
        reviewer, moment = reviewers[submission.form], services.local_time(submission.confirmed)
        title, when = plain(reviewer.form.title(language)), spell_day(moment.date(), language)
        heading = f"**{title}** ({when}, {moment:%H:%M}): {_sentence(submission, language)}"
        receipts.append(_receipt(heading, submission, reviewer, task, turn))
    return Result(answer="\n\n".join(receipts), form=_part(found[0]))


def _receipt(heading: str, submission: Submission, reviewer: Reviewer, task: Task, turn: Turn) -> str:
    """The heading and the values, which are read back from the submission to show what was really sent."""
    form, values = reviewer.form, unnest(submission.payload)
    looked_up = {}
    for name in values.keys() & form.fields.keys():
        # The user must learn the outcome, even if a field's choices can no longer be read.
        with suppress(LegajoError):
            looked_up[name] = reviewer.choices(form.fields[name], values)
    reference = submission.reference
    told = say(task.language, "Submission {reference}", reference=reference)
    turn.trace(
        AGENT, "receipt", told, forms=[form.name], collections=[submission.collection], **reviewer.exposure()
    )
    return f"{heading}\n\n{values_listed(form, values, task.language, looked_up)}".rstrip()


def _sentence(submission: Submission, language: Language) -> str:
    reference, receipt = submission.reference, plain(submission.receipt or "")
    problem = f" ({plain(submission.problem.shown(language))})" if submission.problem else ""
    match submission.status:
        case "queued" | "sending":
            return say(
                language,
                "Confirmed and queued, with reference {reference}{problem}. I will send it as soon as I can;"
                " ask me for the status of your request.",
                reference=reference,
                problem=problem,
            )
        case "submitted":
            return say(language, "Submitted. Your receipt is **{receipt}**.", receipt=receipt)
        case "rejected":
            return say(
                language,
                "The target asked for corrections{problem}. Say “continue the form” to make them.",
                problem=problem,
            )
        case "failed":
            return say(
                language,
                "It was not submitted{problem}. Once that is put right, say “retry the form”.",
                problem=problem,
            )
        case "unknown":
            return say(
                language,
                "I do not know whether it arrived{problem}, and I will not send it again, in case that"
                " doubles it. Check with the target before repeating it. Reference: {reference}.",
                problem=problem,
                reference=reference,
            )


def _part(submission: Submission) -> FormPart:
    return FormPart(
        name=submission.form,
        values=unnest(submission.payload),
        status=outbox.DRAFT_STATUS[submission.status],
        receipt=submission.receipt,
    )
