"""The answer that code writes from what was found: quotations, a list, a chronology or an outline."""

from agents.rag import quotations
from agents.rag.abstention import EMPTY_WORKSPACE, abstention
from agents.rag.chronology import chronology
from agents.rag.excerpts import Excerpts
from agents.rag.offers import has_material
from agents.rag.outlines import outline, side_by_side
from agents.rag.quotations import is_a_story, story
from tools.citations.extracts import clip, extract, run_together, without_headings, without_unasked_asides
from tools.citations.numbering import cited_first, keep_cited
from tools.citations.passages import describe
from tools.context.query import Findings, Query
from tools.language.dates.spelling import spell_window
from tools.messages import say
from tools.result import Evidence, Language, Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Task
from tools.text.markdown import plain
from tools.timeline.periods import list_periods

LIST_EXTRACT_WORDS = 25
LONGEST_LIST_WITH_EXTRACTS = 40


def present(found: Findings, query: Query, task: Task, services: Services, scope: Scope) -> Result:
    """The answer to a search or a listing, in the shape that the findings call for."""
    part = Result(evidence=found.evidence, outside=found.outside, abstained=not found.evidence)
    part.intent, part.window, part.notices = found.intent, found.window, found.notices
    language, day_first = task.language, services.region.day_first

    def excerpts() -> Excerpts:
        return Excerpts(query, found, services.retriever.reranker())

    if not (found.evidence or has_material(services, scope)):
        part.answer, part.commands = task.told(EMPTY_WORKSPACE), [*EMPTY_WORKSPACE.commands, "legajo demo"]
    elif not found.evidence:
        near = quotations.nearest(found, language, excerpts()) if found.doubtful and found.outside else ""
        part.answer = abstention(found, task, near)
    elif found.shape == "chronology":
        events = chronology(found.evidence, language, day_first)
        part.answer, part.downloads = events.markdown, events.downloads
    elif found.shape == "list":
        part.answer = _dated_list(found, query.text, language)
    elif query.hints.story and is_a_story(found.evidence):
        part.answer = story(found.evidence, language)
    else:
        quoted = quotations.passages(found, query, language, excerpts(), day_first)
        part.answer, part.evidence = cited_first(quoted, found.evidence)
    if query.hints.deadlines:
        part.answer = f"{part.answer}\n\n{list_periods(part.evidence, language)}".strip()
    return part


def whole_documents(
    documents: list[list[Evidence]], layout: str, unread: list[str], language: Language
) -> Result:
    """Whole documents as an outline, or side by side for a comparison."""
    written = (side_by_side if layout == "comparison" else outline)(documents, language)
    answer, evidence = keep_cited(written, [piece for pieces in documents for piece in pieces])
    return Result(answer=answer, evidence=evidence, notices=unread)


def _dated_list(found: Findings, question: str, language: Language) -> str:
    evidence, window, count = found.evidence, found.window, len(found.evidence) + found.unlisted
    heading = say(language, "1 match") if count == 1 else say(language, "{count} matches", count=count)
    heading += f" ({spell_window(window, language)})" if window else ""
    if words := ", ".join(map(plain, found.ignored)):
        heading += say(language, ", not narrowed by “{words}”", words=words)
    lines = []
    for number, piece in enumerate(evidence, 1):
        title, _, details = describe(piece, language).partition(" · ")
        line = f"- **{plain(title)}** · {plain(details)}"
        if count <= LONGEST_LIST_WITH_EXTRACTS:
            text = extract(
                without_unasked_asides(without_headings(piece), question), question, LIST_EXTRACT_WORDS
            )
            line += f" — {plain(clip(run_together(text), LIST_EXTRACT_WORDS + 10))}"
        lines.append(f"{line} [{number}]")
    return f"{heading}:\n\n" + "\n".join(lines)
