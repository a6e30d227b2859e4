"""Verification: check the model's answer, and decide whether it must write again or look further."""

import re
from collections.abc import Sequence

from agents.rag.abstention import EMPTY_WORKSPACE, NEAREST
from graph.specialists import SUPERVISOR, UTILITIES
from graph.supervisor.drafts import drafted
from graph.supervisor.first_look import READ_CHARACTERS
from graph.supervisor.own_tools import Calculate
from graph.supervisor.prompt import Round, TurnPrompt
from graph.supervisor.state import Outcome, TurnState
from tools.calls import Observation
from tools.citations.checking import CheckedAnswer, check_answer
from tools.citations.numbering import cited, renumber, uncited
from tools.citations.verdicts import ShownToModel
from tools.context.query import Query
from tools.context.reading_order import ThreadFocus
from tools.drafts.matters import drawn_on, matters_in
from tools.language.detection import detect_language
from tools.language.words import fold
from tools.messages import say
from tools.models.chat import ModelReply
from tools.models.prompts import render
from tools.result import Evidence, Language, Result
from tools.scope import Scope
from tools.services import Services
from tools.task import Filters
from tools.turn import Turn

LONGEST_REMARK = 25
"""In words. A longer answer that cites nothing gets a notice; a greeting or a question back needs none."""


def review(state: TurnState, turn: Turn, services: Services) -> Result | None:
    """The answer as it may be shown. None once the prompt is ready for the model to write again."""
    prompt: TurnPrompt = state["prompt"]
    draft: ModelReply = state["draft"]
    checked, language = _check(draft.text, prompt, state["outcomes"], services)
    _announce_check(checked, prompt.task.language, turn)
    if turn.model and turn.model.calls_left > 0 and draft.message and not (draft.calls or draft.cut_short):
        if checked.faults and not prompt.rewritten:
            prompt.rewritten = True
            prompt.rounds.append(
                Round(draft.message, remark=render(__package__, "faults", faults=checked.faults))
            )
            return None
        has_looked = prompt.looked_again or any(
            one.dispatch.id and one.agent != UTILITIES for one in state["outcomes"]
        )
        if checked.missing and not (has_looked or prompt.whole):
            prompt.looked_again = True
            if more := _look_again(prompt, checked, turn, services):
                prompt.rounds.append(Round(draft.message, [(None, more)], render(__package__, "again")))
                return None
    matters = _matters(checked, prompt, turn.scope)
    # A text that was cut short must not take the place of a whole one.
    if not (draft.cut_short and prompt.draft):
        prompt.drafted = drafted(
            checked.stretches, prompt.numbered.passages, next(iter(matters), None), prompt.draft
        )
    return _as_part(checked, language, draft.cut_short, prompt, matters)


def _announce_check(checked: CheckedAnswer, language: Language, turn: Turn) -> None:
    count, faults = len(cited(checked.answer)), len(checked.faults)
    if faults:
        summary = say(
            language,
            "Checked the text. Passages cited: {count}. Faults: {faults}.",
            count=count,
            faults=faults,
        )
    else:
        summary = say(language, "Checked the text. Passages cited: {count}.", count=count)
    turn.trace(SUPERVISOR, "check", summary, faults=faults)


def _look_again(
    prompt: TurnPrompt, checked: CheckedAnswer, turn: Turn, services: Services
) -> Observation | None:
    """Search again, with the question and the model's own words for what it lacks. None if nothing is new."""
    assert turn.model
    task, seen = prompt.task, {fragment for fragment, _ in prompt.printed}
    if not prompt.look.gathered.collections:
        return None
    texts = (task.question, renumber(checked.answer, {}).partition("\n")[0])
    queries = [
        Query(text[:READ_CHARACTERS], task.now, task.filters, earlier_versions=True) for text in texts if text
    ]
    gathered = services.retriever.gather(
        queries, turn.scope, ThreadFocus(seen=sorted(seen)), turn.model.look_tokens // 2
    )
    new = [piece for piece in gathered.passages if piece.fragment not in seen]
    turn.trace(
        SUPERVISOR,
        "look_again",
        say(task.language, "Something is missing: looking again. New passages: {count}.", count=len(new)),
    )
    return Observation(passages=new) if new else None


def _check(
    text: str, prompt: TurnPrompt, outcomes: Sequence[Outcome], services: Services
) -> tuple[CheckedAnswer, Language]:
    task = prompt.task
    worked_out = [f"{one.result} ; {one.steps}" for earlier in prompt.thread for one in earlier.workings]
    typed = (
        [uncited(one) for version in prompt.draft.versions for one in version.typed] if prompt.draft else []
    )
    material = ShownToModel(
        prompt.numbered.passages,
        services.region,
        task.now.date(),
        asked="\n".join([*(earlier.message for earlier in prompt.thread), *typed, task.message]),
        settled="\n".join(
            [*task.memory, *worked_out, *(one.text for one in prompt.observations if one.reliable)]
        ),
        earlier="\n".join(
            [*(one.answer for one in prompt.thread), *(one.text for one in prompt.look.glimpses.values())]
        ),
        calculated=[
            one.strip("{} ") for o in outcomes if isinstance(o.call, Calculate) for one in o.call.formulas
        ],
        pictured={picture.source for picture in prompt.pictures},
    )
    own_words = re.sub(r"(?s)<draft\b.*?(?:</draft>|\Z)|\{\{.*?\}\}", "", text)
    language = detect_language(own_words, task.language) if len(own_words.split()) > 3 else task.language
    return check_answer(text, material, language), language


def _as_part(
    checked: CheckedAnswer, language: Language, cut_short: bool, prompt: TurnPrompt, matters: list[str]
) -> Result:
    """The checked answer as a result with its notices, or an abstention if nothing of it is left."""
    answer, evidence = checked.narrowed(prompt.numbered.passages)
    notices = [*checked.notices, *prompt.look.gathered.notices]
    commands: list[str] = []
    found_nothing = prompt.look.tokens and not (evidence or prompt.look.gathered.collections)
    if checked.missing and found_nothing and prompt.task.filters == Filters():
        notices.append(prompt.task.told(EMPTY_WORKSPACE))
        commands += EMPTY_WORKSPACE.commands
    if cut_short:
        notices.append(
            say(language, "The model's text was cut for length and is incomplete. Ask for less at a time.")
        )
    unmarked = " ".join(one.text for one in checked.stretches if not one.mark)
    from_a_tool = any(one.reliable or one.exhibit for one in prompt.observations if one.text)
    if not (evidence or checked.missing or from_a_tool) and len(unmarked.split()) > LONGEST_REMARK:
        notices.append(say(language, "This is the model's own: it cites none of your files."))
    if len(matters) > 1:
        own, others = matters[0], ", ".join(matters[1:])
        notices.append(
            say(
                language,
                "The draft is about {own}, but cites or names something of {others}. Check it before"
                " sending.",
                own=own,
                others=others,
            )
        )
    if not answer:
        refusal = say(language, "I could not reach an answer that the sources bear out.")
        numbers = (number for fault in checked.faults for number in cited(fault.sentence))
        near = [
            prompt.numbered.passages[n - 1]
            for n in dict.fromkeys(numbers)
            if 0 < n <= len(prompt.numbered.passages)
        ]
        found = [piece for one in prompt.found for piece in one.passages]
        outside = [piece for piece in near or found[:NEAREST] if not piece.query]
        return Result(
            answer=refusal,
            route=["rag"],
            abstained=True,
            outside=outside,
            notices=notices,
            commands=commands,
        )
    return Result(
        answer=answer,
        route=list(dict.fromkeys(map(_specialist, evidence))) or ["chat"],
        abstained=checked.missing,
        window=prompt.look.window,
        evidence=evidence,
        notices=notices,
        commands=commands,
        workings=checked.workings,
        language=language,
    )


def _specialist(piece: Evidence) -> str:
    return "sql" if piece.query else "web" if piece.source == piece.url else "rag"


def _matters(checked: CheckedAnswer, prompt: TurnPrompt, scope: Scope) -> list[str]:
    """For a drafted text: its own matter, then the others that it draws on."""
    draft = "\n".join(one.text for one in checked.stretches if one.mark == "draft")
    if not draft:
        return []
    matters, passages = matters_in(scope), prompt.numbered.passages
    texts = [(piece.collection, fold(piece.text)) for piece in passages if not piece.query]
    uses = drawn_on(
        draft,
        [passages[number - 1] for number in cited(draft) if 0 < number <= len(passages)],
        matters,
        lambda name: {collection for collection, text in texts if fold(name) in text},
    )
    used = [use.matter for use in uses]
    likeliest = next((name for name in prompt.look.gathered.matters if name in matters), None)
    # The look may have missed the matter, which the user then named.
    named = [name for name in used if fold(name) in fold(prompt.task.message)]
    own = likeliest if likeliest in used or not named else named[0]
    if prompt.draft and not any("new" in one.attributes for one in checked.stretches):
        own = prompt.draft.collection or own
    return list(dict.fromkeys(filter(None, [own, *used])))
