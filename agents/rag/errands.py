"""Everyday requests: working on whole documents, or on the last answer."""

from agents.rag.outlining import name, outline, side_by_side
from agents.rag.requests import Kind
from agents.rag.vetting import checked, cited_nothing, narrowed, without_the_model
from agents.rag.writing import Draft, Writer
from tools.citations.extracts import extract, without_headings
from tools.citations.numbering import cited, keep_cited, renumber
from tools.citations.passages import quote
from tools.models.chat import ModelError
from tools.models.prompts import render
from tools.result import Evidence, Language, Result
from tools.task import Task
from tools.text.language import say
from tools.text.markdown import plain
from tools.turn import Turn

KEY_EXTRACTS = 3


def digest(documents: list[list[Evidence]], kind: Kind, task: Task, turn: Turn, day_first: bool) -> Result:
    evidence = [piece for pieces in documents for piece in pieces]
    notices = [needs_a_model(task.language)]
    if turn.model:
        job = kind if kind in ("summarise", "compare") else "draft"
        try:
            result = checked(
                Writer(task, turn, turn.model, job).write(evidence), evidence, task, turn, day_first
            )
            if cited(result.answer):
                names = "".join(f"**{plain(name(pieces[0], task.language))}**\n\n" for pieces in documents)
                result.answer = (names if kind == "summarise" else "") + result.answer
                return narrowed(result)
            notices = [cited_nothing(task.language)]
        except ModelError as error:
            notices = [without_the_model(error.told(task.language), task.language)]
    answer = (side_by_side if kind == "compare" else outline)(documents, task.language)
    return narrowed(Result(answer=answer, evidence=evidence, notices=notices))


def rework(task: Task, turn: Turn, day_first: bool) -> Result:
    """The last answer shortened, translated or made into an email, with its citations."""
    previous, language = task.previous, task.language
    lost = previous and any(
        not each.url and each.collection not in turn.scope.readable for each in previous.evidence
    )
    if not previous or not previous.answer or lost:
        return Result(answer=nothing_to_work_on(language), abstained=True)
    cause = needs_a_model(language)
    if turn.model:
        try:
            system = render("agents.rag", "rework", language=language)
            user = f"<text>\n{previous.answer}\n</text>\n\nRequest: {task.message}"
            written = Writer(task, turn, turn.model, "rework").streamed(system, user)
            draft = Draft(written.text, (), written.cut_short)
            result = checked(draft, previous.evidence, task, turn, day_first, renumber(previous.answer, {}))
            if cited(result.answer) or (result.answer and not cited(previous.answer)):
                return narrowed(result)
            cause = cited_nothing(language)
        except ModelError as error:
            cause = without_the_model(error.told(language), language)
    return _key_extracts(previous, cause, language)


def _key_extracts(previous: Result, cause: str, language: Language) -> Result:
    answer, evidence = keep_cited(previous.answer, previous.evidence)
    quotes = [
        quote(extract(without_headings(piece), answer, 30), piece, number, language)
        for number, piece in enumerate(evidence[:KEY_EXTRACTS], 1)
    ]
    lead = say(
        language, es="Los primeros extractos de la última respuesta:", en="The last answer's first extracts:"
    )
    return Result(
        answer="\n\n".join([cause, *([lead, *quotes] if quotes else [])]),
        evidence=evidence[:KEY_EXTRACTS],
        abstained=not quotes,
    )


def needs_a_model(language: Language) -> str:
    return say(
        language,
        es="Para redactar, resumir o traducir hace falta un modelo de lenguaje:"
        " `legajo config model.name NOMBRE`.",
        en="Drafting, summarising and translating need a language model: `legajo config model.name NAME`.",
    )


def nothing_to_work_on(language: Language) -> str:
    return say(
        language,
        es="No sé a qué texto te refieres. Adjunta el documento, dime su título o haz antes una pregunta.",
        en="I don't know which text you mean. Attach the document, give its title, or ask a question first.",
    )
