"""Reading one version of a source into facts. The model sees no other source, so erasing one spares these."""

import datetime as dt
import time
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from tools.citations.passages import for_prompt
from tools.library.vectors import fragment_key
from tools.matters.checking import Checker
from tools.matters.facts import Fact, FactKind
from tools.models.chat import Model, count_tokens
from tools.models.prompts import render
from tools.result import Evidence, Language
from tools.storage.preferences import Region
from tools.text.digest import digest
from tools.text.packing import packed

TOKENS_A_CALL = 6000
"""More would fit, but a model reports less of a longer text."""
EARLIER_MESSAGES = 0.25
"""The share of a call for the messages that came before, without which a short reply means nothing."""
LONGEST_NAME = 200


class Reported(BaseModel):
    kind: FactKind
    text: str
    passages: list[int]
    who: str = Field("", description="For a commitment: who owes it, or must attend.")
    due: str = Field("", description="For a commitment: YYYY-MM-DD, or a formula.")
    time: str = Field("", description="HH:MM, if one is given.")
    lapses: bool = Field(
        False, description="It is over once its day has passed: a meeting, a hearing, an offer."
    )


class Extract(BaseModel):
    facts: list[Reported]


def room_for_passages(model: Model) -> int:
    return min(TOKENS_A_CALL, model.context_tokens // 2)


def extract(
    own: Sequence[Evidence], earlier: Sequence[Evidence], model: Model, region: Region, language: Language
) -> list[Fact]:
    """`own` are a version's fragments, and `earlier` those of the same conversation before it."""
    room, found, before = room_for_passages(model), list[Fact](), list(earlier)
    for part in _parts(own, room):
        # A document's opening names its parties. A conversation's latest messages are what a reply answers.
        near = before[::-1] if part[0].speakers else before[:2]
        context = next(_parts(near, int(room * EARLIER_MESSAGES)), [])
        context.sort(key=before.index)
        request = render(
            __package__, "passages", earlier=for_prompt(context), new=for_prompt(part, len(context) + 1)
        )
        model.allow(2)
        reply = model.decide(render(__package__, "extraction", language=language), request, Extract)
        found += _checked(reply, [*context, *part], len(context), region, language)
        before += part
    unique = {fact.id: fact for fact in found}
    return [fact.model_copy(update={"position": at}) for at, fact in enumerate(unique.values())]


def _parts(pieces: Sequence[Evidence], room: int) -> Iterator[list[Evidence]]:
    return packed(pieces, room, lambda piece: count_tokens(for_prompt([piece])))


def _checked(
    reply: Extract, passages: Sequence[Evidence], earlier: int, region: Region, language: Language
) -> Iterator[Fact]:
    checker, now = Checker(passages, region, language), time.time()
    for reported in reply.facts:
        statement = checker.statement(reported.text, reported.passages)
        # What the earlier passages alone say has been read before.
        if not statement or max(statement.numbers) <= earlier:
            continue
        due = checker.due(reported.due, statement.numbers) if reported.kind == "commitment" else None
        cited = [
            passages[number - 1] for number in sorted({*statement.numbers, *(due.numbers if due else ())})
        ]
        version, _ = fragment_key(passages[-1].fragment)
        yield Fact(
            id=digest(repr((version, statement.plain, due and due.day)))[:12],
            version=version,
            position=0,
            stored_at=now,
            kind="question" if reported.kind == "commitment" and not due else reported.kind,
            text=statement.plain,
            said=cited[-1].date,
            fragments=[piece.fragment for piece in cited],
            who=" ".join(reported.who.split())[:LONGEST_NAME],
            due=due and due.day,
            time=clock_time(reported.time),
            lapses=reported.lapses,
            is_sure=not due or due.is_sure,
            working=due and due.working,
        )


def clock_time(written: str) -> str:
    """`HH:MM`, or nothing if that is not what was written."""
    try:
        return dt.datetime.strptime(written.strip(), "%H:%M").strftime("%H:%M")
    except ValueError:
        return ""
