"""What became of a form: its receipt, its place in the queue, or why it did not arrive."""

from tools.dates.spelling import spell_day
from tools.forms import outbox
from tools.forms.drafts import Draft
from tools.forms.form import Form, unnest
from tools.forms.outbox import Submission
from tools.result import FormPart, Language, Result
from tools.scope import Scope
from tools.services import Services
from tools.storage.tables.forms import submissions
from tools.text.language import say
from tools.text.markdown import plain

MOST_SHOWN = 5
_WAITING = (
    "Confirmado y en cola, con la referencia {reference}{problem}. Lo enviaré en cuanto pueda;"
    " pregúntame por el estado de tu solicitud.",
    "Confirmed and queued, with reference {reference}{problem}. I will send it as soon as I can;"
    " ask me for the status of your request.",
)
_SENTENCES = {
    "queued": _WAITING,
    "sending": _WAITING,
    "submitted": ("Enviado. Tu justificante es **{receipt}**.", "Submitted. Your receipt is **{receipt}**."),
    "rejected": (
        "El destino pidió correcciones{problem}. Di «continuar el formulario» para hacerlas.",
        "The target asked for corrections{problem}. Say “continue the form” to make them.",
    ),
    "failed": (
        "No se ha enviado{problem}. Cuando esté resuelto, di «reintentar el formulario».",
        "It was not submitted{problem}. Once that is put right, say “retry the form”.",
    ),
    "unknown": (
        "No sé si ha llegado{problem}, y no lo enviaré otra vez para no duplicarlo."
        " Compruébalo en el destino antes de repetirlo. Referencia: {reference}.",
        "I do not know whether it arrived{problem}, and I will not send it again, in case that doubles it."
        " Check with the target before repeating it. Reference: {reference}.",
    ),
}


def outcome(services: Services, form: Form, draft: Draft, language: Language) -> Result:
    title = f"**{plain(form.title(language))}**"
    submission = None if draft.status == "cancelled" else outbox.latest_for(services, draft)
    if submission is None:
        answer = say(language, es="Cancelado. No he enviado nada.", en="Cancelled. I have sent nothing.")
        return Result(answer=f"{title}: {answer}", form=FormPart(name=form.name, status="cancelled"))
    evidence = {o.evidence.fragment: o.evidence for o in draft.origins.values() if o.evidence}
    marks = "".join(f" [{n}]" for n in range(1, len(evidence) + 1))
    answer = f"{title}: {_sentence(submission, language)}{marks}"
    return Result(answer=answer, form=_part(submission), evidence=list(evidence.values()))


def status(
    services: Services, scope: Scope, forms: dict[str, Form], named: list[Form], language: Language
) -> Result:
    names = [form.name for form in named] or list(forms)
    with services.workspace.read() as db:
        own = (submissions.c.user == scope.user) & submissions.c.collection.in_(scope.readable)
        found = outbox.submissions_where(db, own, submissions.c.form.in_(names), limit=MOST_SHOWN)
    if not found:
        return Result(answer=say(language, es="No tienes ningún envío.", en="You have no submissions."))
    lines = []
    for submission in found:
        moment = services.local_time(submission.confirmed)
        title, when = plain(forms[submission.form].title(language)), spell_day(moment.date(), language)
        lines.append(f"- **{title}** ({when}, {moment:%H:%M}): {_sentence(submission, language)}")
    return Result(answer="\n".join(lines), form=_part(found[0]))


def _sentence(submission: Submission, language: Language) -> str:
    es, en = _SENTENCES[submission.status]
    return say(language, es=es, en=en).format(
        reference=submission.reference,
        receipt=plain(submission.receipt or ""),
        problem=f" ({plain(submission.problem)})" if submission.problem else "",
    )


def _part(submission: Submission) -> FormPart:
    return FormPart(
        name=submission.form,
        values=unnest(submission.payload),
        status=outbox.DRAFT_STATUS[submission.status],
        receipt=submission.receipt,
    )
