"""The two things that an unfinished form says: a question, or the exact values to confirm."""

from agents.forms.dialogue import AGENT, Dialogue
from agents.forms.wording import MOST_LISTED, listed, origin_in_words, question_for, shown
from tools.forms.review import Review
from tools.messages import say
from tools.result import Evidence, FormPart, Pending, Result
from tools.text.markdown import plain


def ask(dialogue: Dialogue, review: Review) -> Result:
    """Ask for one field at a time: the wrong ones first, then the missing ones."""
    draft, fields, language = dialogue.draft, dialogue.form.fields, dialogue.language
    wanted = list(dict.fromkeys([*dialogue.doubts, *review.errors, *review.missing]))
    stuck = [name for name in wanted if fields[name].read_only]
    wanted = [name for name in wanted if name not in stuck]
    draft.status, draft.asked, draft.offered = "collecting", [], []
    draft.unplaced = dialogue.unplaced
    if dialogue.question:
        prompt = dialogue.question
    elif wanted:
        field = fields[wanted[0]]
        choices = dialogue.reviewer.choices(field, draft.values)
        options = dialogue.offered.get(field.name) or [c.value for c in choices if field.kind == "choice"]
        draft.asked, draft.offered = [field.name], options if len(options) <= MOST_LISTED else []
        labels = [shown(field, option, choices, language) for option in draft.offered]
        prompt = question_for(field, labels, len(options), language)
    else:
        titles = listed([f"**{plain(fields[name].title(language))}**" for name in stuck], language)
        prompt = say(
            language, "Only an administrator can put {titles} right. Ask one, or say “cancel”.", titles=titles
        )
    errors = {
        name: text for name, error in (review.errors | dialogue.doubts).items() if (text := error(language))
    }
    problems = [
        f"**{plain(fields[name].title(language))}**: {plain(error)}" for name, error in errors.items()
    ]
    later = [plain(fields[name].title(language)) for name in wanted[1:] if name in review.missing]
    if later and not dialogue.stored.version:
        fields_left = listed(later, language)
        problems.append(say(language, "I will also need: {fields_left}.", fields_left=fields_left))
    summary, evidence = _summary(dialogue, review, cite=True)
    heading = f"**{plain(dialogue.form.title(language))}**"
    paragraphs = [heading, summary, *dialogue.remarks, *problems, prompt]
    return _result(dialogue, review, paragraphs, f"{heading}: {prompt}", errors, evidence)


def show_for_confirmation(dialogue: Dialogue, review: Review) -> Result:
    draft, language = dialogue.draft, dialogue.language
    draft.status, draft.asked, draft.offered, draft.unplaced = "confirming", [], [], {}
    heading = f"**{plain(dialogue.form.title(language))}**"
    spare = [
        plain(f.title(language)) for f in review.fields if f.name not in draft.values and not f.read_only
    ]
    question = say(language, "Shall I submit it? Say “yes”, tell me what to change, or say “cancel”.")
    titles = listed(spare, language)
    optional = say(language, "You can also add: {titles}.", titles=titles)
    summary, evidence = _summary(dialogue, review, cite=True)
    paragraphs = [*dialogue.remarks, heading, summary, optional if spare else "", question]
    # After a digression the values are shown again, since a yes must follow what it approves.
    prompt = "\n\n".join([heading, _summary(dialogue, review, cite=False)[0], question])
    return _result(dialogue, review, paragraphs, prompt, {}, evidence)


def _summary(dialogue: Dialogue, review: Review, cite: bool) -> tuple[str, list[Evidence]]:
    draft, language = dialogue.draft, dialogue.language
    evidence: list[Evidence] = []
    lines = []
    sound = dialogue.reviewer.sound(draft.values)
    for field in review.fields:
        if field.name in sound:
            origin = draft.origins[field.name]
            value = shown(field, sound[field.name], dialogue.reviewer.choices(field, sound), language)
            if origin.evidence and origin.evidence not in evidence:
                evidence.append(origin.evidence)
            citation = f" [{evidence.index(origin.evidence) + 1}]" if origin.evidence and cite else ""
            source = plain(origin_in_words(origin, language))
            lines.append(f"- {plain(field.title(language))}: {value} *({source})*{citation}")
    return "\n".join(lines), evidence


def _result(
    dialogue: Dialogue,
    review: Review,
    paragraphs: list[str],
    prompt: str,
    errors: dict[str, str],
    evidence: list[Evidence],
) -> Result:
    dialogue.save()
    draft, language = dialogue.draft, dialogue.language
    values = dialogue.reviewer.sound(draft.values)
    return Result(
        answer="\n\n".join(filter(None, paragraphs)),
        evidence=evidence,
        form=FormPart(
            name=draft.form,
            values=values,
            missing=review.missing,
            errors=errors,
            status=draft.status,
            origins={name: origin_in_words(draft.origins[name], language) for name in values},
        ),
        pending=Pending(
            agent=AGENT,
            id=draft.id,
            version=draft.version,
            confirm=draft.status == "confirming",
            prompt=prompt,
        ),
    )
