"""One row's cells: a model's answers held to the passages that they cite or, with no model, passages."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from tools.citations.extracts import extract, run_together, without_headings
from tools.citations.numbering import cited, keep_cited, standard_marks
from tools.citations.passages import for_prompt, inert
from tools.matters.checking import Checker
from tools.models.chat import Model, count_tokens
from tools.models.prompts import render
from tools.result import Evidence, Language
from tools.reviews.table import LABELS, Cell, Status
from tools.storage.preferences import Region
from tools.text.markdown import plain
from tools.text.packing import packed

INSTRUCTION_TOKENS = 800
"""With the schema, a title, and the remark that follows a reply in the wrong form."""
CLOSE_MATCH = 0.7
"""A share of the best match's score."""
MOST_QUOTED = 2


class Answer(BaseModel):
    column: int = Field(description="The question's number.")
    stated: bool = True
    answer: str = ""
    passages: list[int] = []

    @property
    def numbers(self) -> list[int]:
        return list(dict.fromkeys([*cited(standard_marks(self.answer)), *self.passages]))


class RowAnswers(BaseModel):
    cells: list[Answer]


def overhead(questions: Sequence[str]) -> int:
    """The tokens of a call that are not passages."""
    return INSTRUCTION_TOKENS + count_tokens("\n0. ".join(questions))


def in_parts(pieces: Sequence[Evidence], room: int) -> list[list[Evidence]]:
    return [*packed(pieces, room, lambda piece: count_tokens(for_prompt([piece], len(pieces))) + 1)] or [[]]


@dataclass(frozen=True)
class RowReader:
    pieces: Sequence[Evidence]
    """The document's fragments, and then those of its amendments."""
    is_whole: bool
    language: Language
    region: Region
    today: dt.date
    search: Callable[[str], list[Evidence]]
    """The passages among them that answer a question, best first, or none if retrieval abstains."""
    before_a_call: Callable[[], None]

    def by_search(self, questions: Sequence[str]) -> list[Cell]:
        return [self._best_passage(question) for question in questions]

    def by_model(self, questions: Sequence[str], model: Model) -> list[Cell]:
        """A question that the model skips gets no cell."""
        room = model.context_tokens - overhead(questions)
        if len(parts := in_parts(self.pieces, room)) == 1:
            found = self._answered(questions, self.pieces, model)
        else:
            found = self._from_parts(questions, parts, room, model)
        return [cell.model_copy(update={"by_model": True}) for cell in found]

    def _from_parts(
        self, questions: Sequence[str], parts: list[list[Evidence]], room: int, model: Model
    ) -> list[Cell]:
        """Every part is read for what bears on each question, and then those passages are read together."""
        bearing, skipped = {question: set[str]() for question in questions}, set[str]()
        for part in parts:
            answers = self._ask(questions, part, model, is_part=True)
            skipped |= set(questions) - answers.keys()
            for question, answer in answers.items():
                if answer.stated:
                    pieces = _cited(answer, part) or self.search(question) or part[:1]
                    bearing[question] |= {piece.fragment for piece in pieces}

        def passages(asked: Sequence[str]) -> list[Evidence]:
            return [one for one in self.pieces if any(one.fragment in bearing[each] for each in asked)]

        read = [question for question in questions if question not in skipped]
        found = [self._absent(question) for question in read if not bearing[question]]
        asked = [question for question in read if bearing[question]]
        together = asked and len(in_parts(passages(asked), room)) == 1
        for group in [asked] if together else [[question] for question in asked]:
            if len(in_parts(shown := passages(group), room)) > 1:
                found.append(self._quoted(group[0], "passage", [shown[0], shown[-1]]))
                continue
            found += [
                cell if cell.evidence else self._quoted(cell.column, "unverified", passages([cell.column]))
                for cell in self._answered(group, shown, model)
            ]
        return found

    def _answered(self, questions: Sequence[str], shown: Sequence[Evidence], model: Model) -> list[Cell]:
        checker, found = Checker(shown, self.region, self.language), []
        for question, answer in self._ask(questions, shown, model).items():
            if not answer.stated:
                found.append(self._absent(question))
            elif answer.answer.strip() and (held := checker.statement(answer.answer, answer.passages)):
                text, evidence = keep_cited(held.text, shown)
                found.append(
                    Cell(
                        column=question,
                        status="answered",
                        answer=text,
                        evidence=evidence,
                        workings=held.workings,
                    )
                )
            else:
                pieces = _cited(answer, shown) or self.search(question)[:1]
                found.append(self._quoted(question, "unverified", pieces))
        return found

    def _ask(
        self, questions: Sequence[str], shown: Sequence[Evidence], model: Model, is_part: bool = False
    ) -> dict[str, Answer]:
        first = self.pieces[0]
        own = sum(piece.source == first.source for piece in shown)
        system = render(__package__, "cells", language=self.language, today=self.today, is_part=is_part)
        request = render(
            __package__,
            "row",
            title=inert(first.title),
            own=for_prompt(shown[:own]),
            changes=for_prompt(shown[own:], own + 1),
            questions=questions,
        )
        self.before_a_call()
        model.allow(2)
        reply = model.decide(system, request, RowAnswers)
        return {questions[one.column - 1]: one for one in reply.cells if 0 < one.column <= len(questions)}

    def _best_passage(self, question: str) -> Cell:
        if not (found := self.search(question) if self.pieces else []):
            return self._absent(question)
        # The best match may be the clause as it first stood, so the latest change that matches comes too.
        order = list(dict.fromkeys(piece.source for piece in self.pieces))
        close = (
            one for one in found if one.via == ["amendment"] or (not one.via and one.score >= CLOSE_MATCH)
        )
        latest = max([found[0], *close], key=lambda piece: order.index(piece.source))
        return self._quoted(question, "passage", [found[0]] if latest is found[0] else [latest, found[0]])

    def _absent(self, question: str) -> Cell:
        return self._quoted(question, "not_stated" if self.is_whole else "not_found", [])

    def _quoted(self, question: str, status: Status, pieces: Sequence[Evidence]) -> Cell:
        evidence = list(pieces[:MOST_QUOTED])
        quoted = " ".join(f"“{plain(quotation(one, question))}” [{at}]" for at, one in enumerate(evidence, 1))
        answer = ": ".join(filter(None, [LABELS[status].shown(self.language), quoted]))
        return Cell(column=question, status=status, answer=answer, evidence=evidence)


def quotation(piece: Evidence, question: str) -> str:
    """The sentences of a passage that bear most on the question."""
    return run_together(extract(without_headings(piece), question, heading=piece.heading or ""))


def _cited(answer: Answer, shown: Sequence[Evidence]) -> list[Evidence]:
    return [shown[number - 1] for number in answer.numbers if 0 < number <= len(shown)]
