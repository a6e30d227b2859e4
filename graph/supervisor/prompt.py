"""The model's prompt: all that it is shown in one turn, cut to fit its context.

What is stable comes first, so that providers' caches hit: the instructions, a matter that is shown whole, the
thread, and then what was gathered for this message.
"""

import base64
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from graph.history import History
from graph.supervisor.drafts import Drafted
from graph.supervisor.first_look import FirstLook
from graph.supervisor.passages import NumberedPassages, PassageKey, inert, passage_key, without_tags
from tools.calls import Observation, Picture, Schema
from tools.citations.marks import tagged
from tools.citations.numbering import cited, renumber
from tools.drafts.versions import Draft
from tools.models.chat import Model, TooLong, count_tokens, prompt_tokens
from tools.models.prompts import render
from tools.result import Evidence, Result, Working
from tools.services import Services
from tools.task import Filters, Task

SHARE_OF_A_RESULT, SHARE_OF_THE_THREAD, SHARE_OF_THE_CATALOGUE = 0.4, 0.5, 0.06
"""Each is a share of the first look's budget."""
SHARE_OF_A_DRAFT = 0.3
"""The most that a draft may take of the model's context."""
MOST_COLLECTIONS = 60
CUTS = ((1, 1, 1), (0.6, 0.6, 1), (0.3, 0.4, 1), (0, 0.3, 1), (0, 0.2, 0.5), (0, 0.1, 0.25), (0, 0, 0.1))
"""Tried in order until the prompt fits: the shares kept of the look, the thread and the tools' results."""


@dataclass(frozen=True)
class EarlierTurn:
    message: str
    answer: str
    evidence: list[Evidence]
    workings: list[Working]


@dataclass
class Round:
    """What the model said, and what it was told in return."""

    said: AIMessage
    observed: list[tuple[str | None, Observation]] = field(default_factory=list)
    """Each with the id of the tool call that it answers."""
    remark: str = ""


class TurnPrompt:
    """The look, the thread and the rounds of tool calls so far, from which `messages` builds each prompt."""

    def __init__(
        self,
        task: Task,
        look: FirstLook,
        thread: Sequence[EarlierTurn],
        numbered: NumberedPassages,
        draft: Draft | None = None,
    ) -> None:
        self.task, self.look, self.thread, self.numbered = task, look, thread, numbered
        self.draft = draft
        """The thread's current draft, as it stood when the turn began."""
        self.drafted: list[Drafted] = []
        """The drafts in the checked answer, which are stored with the turn."""
        self.found: list[Observation] = []
        """The observations from calls that the planner made, not the model."""
        self.rounds: list[Round] = []
        self.printed: set[PassageKey] = set()
        """The passages in the last prompt."""
        self.whole = False
        """Whether the last prompt held the whole of the likeliest matter."""
        self.outcomes_read = 0
        self.rewritten = self.looked_again = False

    @property
    def observations(self) -> list[Observation]:
        return [*self.found, *(observation for one in self.rounds for _, observation in one.observed)]

    @property
    def pictures(self) -> list[Picture]:
        return [
            *self.look.pictures,
            *(one for observation in self.observations for one in observation.pictures),
        ]

    def revise(self, revised: Callable[[Observation], Observation]) -> None:
        self.found = list(map(revised, self.found))
        for one in self.rounds:
            one.observed = [(call, revised(observation)) for call, observation in one.observed]

    def messages(self, model: Model, tools: Sequence[Schema]) -> list[BaseMessage]:
        for cuts in CUTS:
            messages = self._messages(model, bool(tools), *cuts)
            if prompt_tokens(messages, tools) <= model.context_tokens:
                return messages
        raise TooLong

    def _messages(
        self, model: Model, leads: bool, look: float, thread: float, results: float
    ) -> list[BaseMessage]:
        numbered, gathered, budget = self.numbered, self.look.gathered, model.look_tokens
        tokens = int(look * min(self.look.tokens, budget))
        chosen = numbered.fitting(gathered.passages, int(tokens * (1 - SHARE_OF_THE_CATALOGUE)))
        self.printed = set(map(passage_key, chosen))
        self.whole = self._is_whole(chosen)
        matter = [piece for piece in chosen if self.whole and piece.collection == gathered.matters[0]]
        stable = render(
            __package__,
            "matter",
            collections=self._collections(),
            name=matter and numbered.collection(matter[0].collection),
            passages=numbered.printed(matter),
        )
        turns, recalled = self._thread(int(thread * SHARE_OF_THE_THREAD * budget))
        others = numbered.printed(
            [
                *(piece for piece in chosen if not matter or piece.collection != matter[0].collection),
                *recalled,
            ]
        )
        request = render(
            __package__,
            "request",
            task=self.task,
            passages=others,
            catalogue=self._catalogue(int(tokens * SHARE_OF_THE_CATALOGUE)),
            glimpses=[inert(one.text) for one in self.look.glimpses.values()] if look else [],
            name=inert(numbered.scope.full_name or ""),
            notes=map(inert, self.task.memory),
            attached=[
                numbered.handles[source] for source in self.task.attached if source in numbered.handles
            ],
            found=[self._observed(one, model, results) for one in self.found],
            leads=leads,
            draft=self._draft(),
        )
        messages: list[BaseMessage] = [SystemMessage(render(__package__, "leading" if leads else "writing"))]
        messages += [HumanMessage(stable, additional_kwargs={"stable": True})] if stable else []
        for earlier, answer in turns:
            numbers = {
                old: numbered.number(piece)
                for old, piece in enumerate(earlier.evidence, 1)
                if passage_key(piece) in self.printed
            }
            messages += [HumanMessage(earlier.message), AIMessage(renumber(answer, numbers))]
        pictures = [*self.look.pictures, *(picture for one in self.found for picture in one.pictures)]
        messages.append(self._with_pictures(request, pictures))
        for one in self.rounds:
            messages += self._round(one, model, results)
        return messages

    def _draft(self) -> dict[str, str] | None:
        """The current draft, citing its passages by this turn's numbers."""
        if not self.draft:
            return None
        version = self.draft.current
        numbers = {old: self.numbered.number(piece) for old, piece in version.citations.items()}
        return {"subject": inert(version.subject), "text": without_tags(renumber(version.text, numbers))}

    def _round(self, one: Round, model: Model, share: float) -> list[BaseMessage]:
        messages: list[BaseMessage] = [one.said]
        told = []
        for call, observation in one.observed:
            text = self._observed(observation, model, share)
            if call:
                messages.append(ToolMessage(text, tool_call_id=call))
            else:
                told.append(f"<material>\n{text}\n</material>")
        pictures = [picture for _, observation in one.observed for picture in observation.pictures]
        if told or one.remark or pictures:
            messages.append(self._with_pictures("\n".join([*told, one.remark]).strip(), pictures))
        return messages

    def _observed(self, observation: Observation, model: Model, share: float) -> str:
        numbered, passages = self.numbered, observation.passages
        room = model.context_tokens if observation.reading == "all" else SHARE_OF_A_RESULT * model.look_tokens
        numbers = {
            old: numbered.number(passages[old - 1]) for old in cited(observation.text) if old <= len(passages)
        }
        lines = [_clipped(renumber(observation.text, numbers), int(share * model.context_tokens))]
        if observation.reading != "none":
            known = [piece for piece in passages if passage_key(piece) in self.printed]
            new = numbered.fitting(
                [piece for piece in passages if passage_key(piece) not in self.printed], int(share * room)
            )
            self.printed |= set(map(passage_key, new))
            lines.append(numbered.printed(new))
            lines.append(
                f"Shown before: {''.join(f'[{numbered.number(one)}]' for one in known[:12])}." * bool(known)
            )
            if (left := len(passages) - len(known) - len(new)) and (
                observation.reading == "all" or observation.text
            ):
                lines.append(f"Passages that did not fit: {left}.")
        return "\n".join(filter(None, lines)) or "Nothing was found."

    def _thread(self, tokens: int) -> tuple[list[tuple[EarlierTurn, str]], list[Evidence]]:
        """The latest turns that fit in `tokens`, and as many of the passages that they cited as then fit."""
        turns: list[tuple[EarlierTurn, str]] = []
        for earlier in reversed(self.thread):
            tokens -= count_tokens(earlier.message)
            if tokens <= 0 or (turns and count_tokens(earlier.answer) > tokens):
                break
            turns.insert(0, (earlier, _clipped(earlier.answer, tokens)))
            tokens -= count_tokens(turns[0][1])
        cited_before = {passage_key(one): one for earlier, _ in reversed(turns) for one in earlier.evidence}
        if self.draft:
            cited_before = {
                passage_key(one): one for one in self.draft.current.citations.values()
            } | cited_before
        recalled = self.numbered.fitting(
            [one for at, one in cited_before.items() if at not in self.printed], tokens
        )
        self.printed |= set(map(passage_key, recalled))
        return turns, recalled

    def _is_whole(self, chosen: list[Evidence]) -> bool:
        gathered, shown = (
            self.look.gathered,
            Counter(piece.source for piece in chosen if not piece.superseded),
        )
        is_all = gathered.matters and len(gathered.latest) == gathered.collections.get(gathered.matters[0])
        return bool(is_all) and all(shown[source.id] >= source.fragments for source in gathered.latest)

    def _collections(self) -> list[str]:
        held = self.look.gathered.collections
        named = [f"{inert(self.numbered.collection(name))} ({count})" for name, count in held.items()]
        return named[:MOST_COLLECTIONS] + [f"and {len(named) - MOST_COLLECTIONS} more"] * (
            len(named) > MOST_COLLECTIONS
        )

    def _catalogue(self, tokens: int) -> dict[str, Any] | None:
        """The sources of the likeliest matter that the model has seen only in part, or not at all."""
        gathered, numbered = self.look.gathered, self.numbered
        if self.whole or not gathered.matters:
            return None
        shown = Counter(piece.source for piece in numbered.passages if passage_key(piece) in self.printed)
        sources = numbered.sources(shown)
        partly = [numbered.handle(one.id) for one in sources if shown[one.id] < one.fragments]
        unseen = []
        for source in (one for one in gathered.latest if one.id not in shown):
            if (
                tokens := tokens - count_tokens(f"S00: Mon {source.date} · {source.title} · {source.file}")
            ) < 0:
                break
            unseen.append(numbered.listed(source))
        name = gathered.matters[0]
        left = gathered.collections[name] - sum(one.collection == name for one in sources)
        return {"name": inert(numbered.collection(name)), "partly": partly, "unseen": unseen, "left": left}

    def _with_pictures(self, text: str, pictures: Sequence[Picture]) -> HumanMessage:
        if not pictures:
            return HumanMessage(text)
        blocks: list[Any] = []
        for picture in pictures:
            data = base64.b64encode(picture.data).decode()
            blocks.append({"type": "text", "text": f"The picture {self.numbered.handle(picture.source)}:"})
            blocks.append({"type": "image", "base64": data, "mime_type": picture.media_type})
        return HumanMessage(blocks + ([{"type": "text", "text": text}] if text else []))


def earlier_turns(history: History, filters: Filters, services: Services) -> list[EarlierTurn]:
    """The thread as a model may see it: without the rows of databases that send none to a model."""
    turns = []
    for turn in history.shown:
        result = turn.result
        answer, evidence = tagged(result.answer), result.evidence
        if result.sql and result.sql.query and result.sql.query not in answer:
            answer += f"\n\n(The query was: {result.sql.query})"
        if shows_private_rows(result, services):
            query = result.sql.query if result.sql else None
            answer, evidence = f"(The user was shown rows that you may not see. The query was: {query})", []
        elif filters != Filters():
            # The evidence was found without the filters that are set now.
            evidence = []
        turns.append(EarlierTurn(turn.message, answer or "…", evidence, result.workings))
    return turns


def draft_to_show(draft: Draft | None, model: Model, services: Services) -> Draft | None:
    """The draft, unless it leaves the model no room to write it again, or cites rows that it may not see."""
    if not draft or count_tokens(draft.current.text) > SHARE_OF_A_DRAFT * model.context_tokens:
        return None
    return None if shows_private_rows(Result(evidence=draft.current.evidence), services) else draft


def shows_private_rows(result: Result, services: Services) -> bool:
    if not (result.sql or any(piece.query for piece in result.evidence)):
        return False

    private = {one.name for one in services.databases.connected() if not one.sends_rows}
    used = {piece.source.removeprefix("database:") for piece in result.evidence if piece.query}
    if result.sql and result.sql.query:
        # Typed SQL is run on every database that it fits.
        used |= (
            private if result.sql.question is None and not result.usage.model_calls else {result.sql.database}
        )
    return not used.isdisjoint(private)


def _clipped(text: str, tokens: int) -> str:
    size = count_tokens(text)
    return text if size <= tokens else f"{text[: len(text) * max(tokens, 0) // size]} […]"
