"""A quick answer: search, read and answer, with another hop when one fact depends on another.

The model here sees the question and fetched pages only, since the next query is its to write.
"""

import re
from collections.abc import Callable
from typing import Any

from langgraph.runtime import Runtime

from agents.web.approval import ask_approval
from agents.web.digest import answer_digest
from agents.web.privacy import private_words
from agents.web.research import PagesRead, Researcher, as_query, interleave
from agents.web.state import Inquiry, WebState
from agents.web.writer import LANGUAGE_NAMES, checked_answer, uncited_notice, with_passages
from tools.calls import Observation
from tools.messages import Text, say
from tools.models.chat import Model, ModelError, ModelReply
from tools.models.prompts import render
from tools.result import Evidence, Result
from tools.services import Services
from tools.task import Reply, Task
from tools.text.markdown import plain
from tools.turn import Turn
from tools.web.settings import WebSettings

_SEARCH = re.compile(r"^[`*]*SEARCH:[`* ]*(.*?)[`* ]*$", re.MULTILINE)
_NOTHING = re.compile(r"\W*NOTHING\b")
_LONGEST_SIGNAL = len("**NOTHING")


class QuickSteps:
    def __init__(self, services: Services) -> None:
        self.services = services

    def look_up(self, state: WebState, runtime: Runtime[Turn]) -> dict[str, Any]:
        task, inquiry, turn = state["task"], state["inquiry"].model_copy(deep=True), runtime.context
        researcher = Researcher(self.services, turn, task, inquiry.language)
        query, verdict = inquiry.query, state["verdict"]
        if not query:
            reading = researcher.read(inquiry.urls, PagesRead())
        elif query in verdict:
            query = verdict[query]
            reading = researcher.search([query] if query else [])
        elif private := private_words(query, inquiry.borrowed, task, self.services, turn.scope):
            researcher.trace(
                "approval",
                Text("The search awaits your approval."),
            )
            provider = self.services.web_search.name
            resume = inquiry.model_dump(mode="json")
            return {"part": ask_approval([query], private, provider, inquiry.language, inquiry=resume)}
        else:
            reading = researcher.search([query])
        if inquiry.query and not query:
            inquiry.declined = True
        inquiry.passages = interleave(researcher.rank(reading, query or inquiry.question), inquiry.passages)
        inquiry.searched += [query] if query else []
        inquiry.notices = list(dict.fromkeys([*inquiry.notices, *reading.notices]))
        inquiry.why_empty = reading.why_empty(inquiry.language)
        inquiry.blocked = bool(reading.blocked)
        return {"inquiry": inquiry}

    def answer(self, state: WebState, runtime: Runtime[Turn]) -> dict[str, Any]:
        inquiry, turn = state["inquiry"], runtime.context
        language = inquiry.language
        if not inquiry.passages:
            return {"part": _abstain(inquiry)}
        if turn.model is None:
            return {"part": self._digest(inquiry)}
        hops = self.services.workspace.preferences.get(WebSettings).hops
        may_search = len(inquiry.searched) < hops and not (inquiry.blocked or inquiry.declined)
        turn.trace("web", "answer", say(language, "Writing the answer."))
        try:
            written, shown = _write(turn, turn.model, state["task"], inquiry, may_search)
        except ModelError as error:
            return {"part": self._digest(inquiry, error.text.shown(language, turn.scope.admin))}
        if wanted := _SEARCH.search(written.text):
            query = as_query(wanted[1])
            if may_search and query and query not in inquiry.searched:
                turn.model.allow(1)
                return {"inquiry": inquiry.model_copy(update={"query": query})}
            stopped = say(language, "The search ended without a whole answer; these are the best passages.")
            return {"part": self._digest(inquiry, stopped)}
        if _NOTHING.match(written.text):
            return {"part": _abstain(inquiry)}
        checked = checked_answer(written.text, shown, language)
        if not checked.evidence:
            return {"part": self._digest(inquiry, uncited_notice(language))}
        notices = [*inquiry.notices, *checked.notices]
        if written.cut_short:
            notices.append(say(language, "The answer was cut for length."))
        return {"part": checked.model_copy(update={"notices": notices, "language": language})}

    def hand_over(self, state: WebState, runtime: Runtime[Turn]) -> Reply:
        """Pass the answer to the supervisor's model, if it is to be combined with the firm's own material."""
        part = state["part"]
        if not (part and runtime.context.model and state["inquiry"].with_files):
            return {}
        return {"observation": Observation(" ".join([part.answer, *part.notices]), part.evidence)}

    def _digest(self, inquiry: Inquiry, *notices: str) -> Result:
        inquiry = inquiry.model_copy(update={"notices": [*inquiry.notices, *notices]})
        # A page that the user named is on the subject, whatever words they asked with.
        text, evidence = answer_digest(
            inquiry.passages,
            inquiry.searched[0] if inquiry.searched else inquiry.question,
            inquiry.language,
            self.services,
            any_fit=bool(inquiry.urls),
        )
        if not evidence:
            return _abstain(inquiry)
        lead = say(inquiry.language, "The passages that fit best, from the pages read:")
        return Result(
            answer=f"{lead}\n\n{text}", evidence=evidence, notices=inquiry.notices, language=inquiry.language
        )


def _abstain(inquiry: Inquiry) -> Result:
    lead = say(inquiry.language, "I have no answer from the web.")
    answer = f"{lead} {plain(inquiry.why_empty)}"
    return Result(
        answer=answer,
        abstained=not inquiry.blocked,
        failed=inquiry.blocked,
        notices=inquiry.notices,
        language=inquiry.language,
    )


def _write(
    turn: Turn, model: Model, task: Task, inquiry: Inquiry, may_search: bool
) -> tuple[ModelReply, list[Evidence]]:
    system = render(
        __package__,
        "answer",
        today=task.now.date(),
        language=LANGUAGE_NAMES[inquiry.language],
        may_search=may_search,
        searched=inquiry.searched,
    )
    return with_passages(
        inquiry.passages,
        lambda passages: model.write(
            system, f"{passages}\n\nQuestion: {inquiry.question}", on_token=_drafting(turn)
        ),
    )


def _drafting(turn: Turn) -> Callable[[str], None]:
    """A token callback that streams the answer, but not a SEARCH or NOTHING signal."""
    text, shown = "", 0

    def show(token: str) -> None:
        nonlocal text, shown
        text += token
        if len(text) >= _LONGEST_SIGNAL and not (_SEARCH.match(text) or _NOTHING.match(text)):
            turn.draft("web", text[shown:])
            shown = len(text)

    return show
