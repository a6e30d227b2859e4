"""One section of a report: write queries, search, compile and reflect, search once more, revise.

The steps that write queries see the subject, the outline and fetched pages. Only `revise`, after which
nothing leaves the machine, sees the workspace's documents.
"""

from typing import Any, TypeVar

from langgraph.runtime import Runtime
from pydantic import BaseModel

from agents.web.digest import section_digest
from agents.web.privacy import private_words
from agents.web.research import WORDS, Researcher, as_query, interleave
from agents.web.state import Halt, SectionState
from agents.web.writer import LANGUAGE_NAMES, checked_answer, uncited_notice, with_passages
from tools.context.query import Query
from tools.language.words import fold, words
from tools.messages import Text, say
from tools.models.chat import ModelError
from tools.models.prompts import render
from tools.result import Evidence
from tools.services import Services
from tools.turn import Turn
from tools.web.links import keep_fetched_links
from tools.web.outlines import bundled_words
from tools.web.reports import ReportStore, Stage

QUERIES = 2
GAP_WORDS = 500
DOCUMENT_WORDS = 500


class Queries(BaseModel):
    queries: list[str]


class Draft(BaseModel):
    text: str
    missing: str = ""


class Reflection(Draft):
    queries: list[str] = []


D = TypeVar("D", bound=Draft)


class SectionSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def write_queries(self, state: SectionState, runtime: Runtime[Turn]) -> dict[str, Any]:
        work = SectionWork(self.services, state, runtime.context)
        model, section = work.turn.model, work.section
        if model and not work.commission.borrowed:
            try:
                written = model.decide(work.prompt("queries", most=QUERIES), work.assignment, Queries)
                section.queries = work.fresh(written.queries)
            except ModelError as error:
                section.notices.append(error.text.shown(work.language, work.task.admin))
        section.queries = section.queries or work.fresh([f"{work.commission.subject} {work.topic.heading}"])
        return work.saved("search")

    def search(self, state: SectionState, runtime: Runtime[Turn]) -> dict[str, Any]:
        work = SectionWork(self.services, state, runtime.context)
        section, verdict = work.section, state["verdict"]
        subject, borrowed = work.commission.subject, work.commission.borrowed
        # A saved report has its outline's headings, which then look like names in the sources.
        stock = bundled_words().intersection(words(work.topic.line)) - {*words(subject), *borrowed}
        private = [
            word
            for query in section.queries
            if query not in verdict
            for word in private_words(query, borrowed, work.task, self.services, work.turn.scope)
            if fold(word) not in stock
        ]
        if private:
            work.researcher.trace("approval", Text("It awaits your approval."))
            return {"halt": Halt(section.queries, private)}
        queries = list(filter(None, (verdict.get(query, query) for query in section.queries)))
        reading = work.researcher.search(queries)
        if reading.blocked and not reading.pages and not section.passages:
            section.missing = reading.why_empty(work.language)
            return work.saved("search") | {"halt": Halt([], [])}
        wanted = GAP_WORDS if section.passages else WORDS
        about = " ".join(queries) if section.passages else f"{work.commission.subject} {work.topic.line}"
        ranked = work.researcher.rank(reading, about, wanted)
        section.outdated = not {piece.text for piece in section.passages}.issuperset(
            piece.text for piece in ranked
        )
        section.passages = interleave(section.evidence, ranked, section.passages)
        section.notices += reading.notices
        section.queries, section.sent, section.rounds = [], [*section.sent, *queries], section.rounds + 1
        if not section.text:
            declined = say(work.language, "You declined the search.")
            section.missing = reading.why_empty(work.language) if queries else declined
        return work.saved("compile" if section.rounds == 1 and queries else "revise")

    def compile(self, state: SectionState, runtime: Runtime[Turn]) -> dict[str, Any]:
        work = SectionWork(self.services, state, runtime.context)
        section = work.section
        reflection = work.write(Reflection, section.passages, most=QUERIES)
        if reflection:
            section.queries = work.fresh(reflection.queries)
        elif not section.text:
            section.queries = work.fresh(
                [f"{work.commission.subject} {work.topic.brief or work.topic.heading}"]
            )
        if section.queries:
            lacking = section.missing if reflection else work.topic.line
            work.researcher.trace("reflect", Text("Still lacking: {lacking}", lacking=lacking))
        return work.saved("search" if section.queries else "revise")

    def revise(self, state: SectionState, runtime: Runtime[Turn]) -> dict[str, Any]:
        work = SectionWork(self.services, state, runtime.context)
        section = work.section
        own = work.documents()
        if own or section.outdated:
            work.write(Draft, interleave(own, section.passages), most=0)
        section.passages = []
        if section.text:
            work.researcher.trace("section", Text("Section written."), filled=True)
        else:
            work.researcher.trace("section", Text("Section not filled."), filled=False)
        return work.saved("done")


class SectionWork:
    """One step's copy of a section, with the means to search, write and save it."""

    def __init__(self, services: Services, state: SectionState, turn: Turn) -> None:
        self.services, self.turn, self.task = services, turn, state["task"]
        self.report, self.position = state["report"], state["position"]
        self.section = state["section"].model_copy(deep=True)
        self.commission = self.report.commission
        self.language = self.commission.language
        self.topic = self.commission.outline.sections[self.position]
        self.researcher = Researcher(services, turn, self.task, self.language, self.topic.heading)
        self.store = ReportStore(services.workspace, turn.scope)

    @property
    def assignment(self) -> str:
        others = [topic.heading for topic in self.commission.outline.sections if topic is not self.topic]
        return (
            f"Subject: {self.commission.subject}\nSection: {self.topic.line}\n"
            f"Left to other sections: {', '.join(others)}"
        )

    def prompt(self, name: str, **variables: object) -> str:
        language = LANGUAGE_NAMES[self.language]
        return render(__package__, name, today=self.commission.day, language=language, **variables)

    def fresh(self, queries: list[str]) -> list[str]:
        """The first few of these queries that the section has not sent yet."""
        cleaned = dict.fromkeys(map(as_query, queries))
        return [query for query in cleaned if query and query not in self.section.sent][:QUERIES]

    def saved(self, stage: Stage) -> dict[str, Any]:
        """Store the section with its next stage, so that an interrupted report resumes there."""
        self.section.stage = stage
        self.store.save(self.report.id, self.position, self.section)
        return {"section": self.section}

    def documents(self) -> list[Evidence]:
        """Passages for this section from the firm's documents, if the report may use them."""
        filters, retriever, scope = self.commission.documents, self.services.retriever, self.turn.scope
        if filters is None:
            return []
        subject, now = self.commission.subject, self.task.now
        if not filters.sources:
            on_subject = retriever.find(Query(subject, now, filters), scope).evidence
            if not on_subject:
                self.section.notices.append(
                    say(self.language, "Your documents say nothing of {subject}.", subject=subject)
                )
                return []
            filters = filters.within(sorted({piece.source for piece in on_subject}))
        found = retriever.search(
            Query(f"{subject} {self.topic.line}", now, filters), scope, DOCUMENT_WORDS
        ).evidence
        self.store.draws_on(self.report.id, found)
        self.researcher.trace(
            "documents",
            Text("Passages from your documents: {count}.", count=len(found)),
            sources=sorted({piece.source for piece in found}),
        )
        return found

    def write(self, form: type[D], passages: list[Evidence], most: int) -> D | None:
        """Sets the section's text: a model's if there is one and it passes the checks, or else a digest."""
        model, section = self.turn.model, self.section
        section.outdated = False
        if not passages:
            return None
        if model:
            self.researcher.trace("compile", Text("Writing."))
            system = self.prompt("section", most=most, searched=section.sent)
            try:
                draft, shown = with_passages(
                    passages, lambda text: model.decide(system, f"{text}\n\n{self.assignment}", form)
                )
            except ModelError as error:
                section.notices.append(error.text.shown(self.language, self.task.admin))
            else:
                if self._accept(draft, shown):
                    return draft
        if not (model and section.text):
            self._digest(passages)
        return None

    def _accept(self, draft: Draft, shown: list[Evidence]) -> bool:
        section = self.section
        if not draft.text.strip():
            return True
        checked = checked_answer(draft.text, shown, self.language)
        if not checked.evidence:
            section.notices += [] if section.text else [uncited_notice(self.language)]
            return False
        section.text, section.evidence, section.findings = checked.answer, checked.evidence, checked.notices
        section.missing = keep_fetched_links(" ".join(draft.missing.split()), [])[0]
        return True

    def _digest(self, passages: list[Evidence]) -> None:
        text, evidence = section_digest(passages, self.commission, self.position, self.services)
        if evidence:
            self.section.text, self.section.evidence, self.section.missing = text, evidence, ""
