"""From a model's draft to a result that can be relied on."""

from collections.abc import Sequence

from agents.rag.writing import Draft, earlier_answers
from tools.citations.numbering import cited, keep_cited
from tools.result import Evidence, Language, Result
from tools.task import Task
from tools.text.language import say
from tools.turn import Turn


def checked(
    draft: Draft, evidence: Sequence[Evidence], task: Task, turn: Turn, day_first: bool, settled: str = ""
) -> Result:
    """Its citations still count through all of `evidence`."""
    from tools.citations.checking import check_citations  # Slow to load, and idle with no model.

    language = task.language
    outcome = check_citations(
        draft.text,
        evidence,
        language,
        asked=f"{task.message}\n{task.question}\n{task.now.date()}",
        settled="\n".join([settled, *task.memory, *earlier_answers(task)]),
        day_first=day_first,
        keep_numbers=True,
    )
    count, notices = len(cited(outcome.answer)), list(outcome.notices)
    turn.trace(
        "rag",
        "check",
        say(
            language,
            es=f"Comprobé el texto. Pasajes citados: {count}.",
            en=f"Checked the text. Passages cited: {count}.",
        ),
        faults=len(notices),
        parts=draft.parts,
    )
    if draft.cut_short:
        notices.append(
            say(
                language,
                es="El texto del modelo se cortó por su longitud y está incompleto. Pide menos a la vez.",
                en="The model's text was cut for length and is incomplete. Ask for less at a time.",
            )
        )
    return Result(answer=outcome.answer, evidence=list(evidence), notices=notices)


def narrowed(result: Result) -> Result:
    answer, evidence = keep_cited(result.answer, result.evidence)
    return result.model_copy(update={"answer": answer, "evidence": evidence})


def cited_nothing(language: Language) -> str:
    return say(
        language,
        es="El texto del modelo no se apoyaba en ninguna fuente, así que muestro los pasajes.",
        en="The model's text rested on no source, so the passages are shown instead.",
    )


def without_the_model(cause: str, language: Language) -> str:
    return say(language, es=f"Respondí sin el modelo. {cause}", en=f"I answered without the model. {cause}")
