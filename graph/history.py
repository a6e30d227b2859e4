"""A thread's history as a turn sees it, read from the stored turns and never from the graph's state."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from graph.planner.text_requests import points_at_attachment, read_text_request
from graph.state import TurnRequest
from tools.language.detection import detect_language
from tools.result import FormPart, Language, Pending
from tools.services import Services
from tools.storage.threads import PastTurn
from tools.task import Exchange, Filters, Task

RECENT_TURNS, TURNS_FOR_A_MODEL = 6, 20
"""How many earlier turns a turn reads, without and with a model, however long the thread is."""
REMEMBERED_CHARACTERS = 1500


@dataclass(frozen=True)
class History:
    recent: list[PastTurn]
    """Oldest first."""

    @property
    def last(self) -> PastTurn | None:
        return self.recent[-1] if self.recent else None

    @property
    def shown(self) -> list[PastTurn]:
        return [turn for turn in self.recent if not turn.withheld]

    @property
    def previous(self) -> PastTurn | None:
        """The last answer from a specialist: "shorter" after "thanks" means the one before."""
        if self.waiting and self.waiting[-1].confirm:
            # Small talk is not skipped here: "perfect, thanks" after a note is not a yes to the form.
            return self.last
        return next(self._answers(), None)

    @property
    def last_question(self) -> str | None:
        """The question that a follow-up refers to. Requests to shorten or translate are skipped."""
        for turn in self._answers():
            if not ((errand := read_text_request(turn.message)) and errand.on_previous):
                return turn.question
        return None

    @property
    def waiting(self) -> list[Pending]:
        return self.last.waiting if self.last else []

    @property
    def attached(self) -> list[str]:
        return next((turn.attached for turn in reversed(self.recent) if not turn.withheld), [])

    @property
    def on_attachment(self) -> bool:
        """Whether the last question pointed at the attached files, or was answered from them."""
        for turn in self._answers():
            if points_at_attachment(turn.message):
                return bool(turn.attached) and turn.attached == self.attached
            if turn.result.evidence:
                return turn.result.evidence[0].source in self.attached
            if turn.question == turn.message:  # A follow-up that found nothing leaves the subject as it was.
                break
        return False

    @property
    def forms(self) -> dict[str, FormPart]:
        """The forms shown in recent turns, by the id of the `Pending` that each came with."""
        results = (turn.result for turn in self.recent)
        return {result.pending.id: result.form for result in results if result.pending and result.form}

    def task(self, request: TurnRequest, services: Services, admin: bool) -> Task:
        kept, attached = slice(REMEMBERED_CHARACTERS), request.attached or self.attached
        limits = request.filters.model_dump(exclude_defaults=True)
        return Task(
            message=request.message,
            question=request.message,
            now=services.local_time(request.now),
            language=self._language(request.message, services.region.language),
            admin=admin,
            filters=Filters(**limits, attached=attached if limits else []),
            attached=attached,
            outline=request.outline,
            history=[
                Exchange(message=turn.message[kept], answer=turn.result.answer[kept]) for turn in self.shown
            ],
            previous=self.previous and self.previous.result,
            decision=request.decision,
        )

    def _answers(self) -> Iterator[PastTurn]:
        """The turns that a specialist answered, newest first, stopping at the first withheld turn."""
        shown = takewhile(lambda turn: not turn.withheld, reversed(self.recent))
        return (turn for turn in shown if turn.result.route not in (["chat"], []))

    def _language(self, message: str, usual: Language) -> Language:
        """The language to answer in. A short reply to a question (a name, a date, "ok") keeps the last."""
        spoken = (self.last and self.last.result.language) or usual
        ordinary_words = re.findall(r"(?<!\S)[a-záéíóúñ]+(?![\w@]|\.\w)", message)
        return spoken if self.waiting and len(ordinary_words) < 2 else detect_language(message, spoken)
