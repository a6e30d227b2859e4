"""The model's loop: send it the prompt, then verify its answer or dispatch its tool calls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from langgraph.types import Command

from agents.rag.notes import as_notes, fits
from graph.planner.planner import Planner
from graph.provenance import as_details, viewer_of
from graph.specialists import SUPERVISOR
from graph.supervisor import planner_loop
from graph.supervisor.first_look import announce_look, first_look
from graph.supervisor.passages import NumberedPassages, passage_key
from graph.supervisor.pending import offer_of_a_call
from graph.supervisor.prompt import Round, TurnPrompt, draft_to_show, earlier_turns
from graph.supervisor.specialist_nodes import announce, for_agent
from graph.supervisor.state import Dispatch, Next, Outcome, TurnState
from graph.supervisor.toolbox import Toolbox
from tools.calls import Observation, Schema
from tools.citations.marks import untagged
from tools.citations.numbering import cited, renumber
from tools.drafts.store import DraftStore
from tools.messages import Text, say
from tools.models.chat import ModelError, ModelReply, NoTools, TooLong
from tools.result import Result
from tools.services import Services
from tools.task import Task
from tools.turn import Turn

RESERVED_CALLS = 2
"""Model calls kept in reserve: one to answer, and one to rewrite the answer."""
OUT_OF_CALLS = "There are no calls left. Answer with what you have, and say what you could not check."


def start_prompt(state: TurnState, agents: list[str], turn: Turn, services: Services) -> TurnPrompt:
    """Take the first look, and make the turn's prompt from it and from the thread."""
    task, history = state["task"], state["history"]
    # The planner has made a follow-up stand alone.
    question = state["plan"].stages[-1][0].question if "plan" in state else task.question
    look = first_look(
        task.model_copy(update={"question": question}), history, agents, state["offers"], turn, services
    )
    assert turn.model
    # The user's whole scope decides what is withheld, as it does for the thread's turns.
    viewer = viewer_of(services.workspace.scope(turn.scope.user), services)
    with services.workspace.read() as db:
        current = next(iter(DraftStore(db, viewer).all(turn.thread, limit=1)), None)
    return TurnPrompt(
        task,
        look,
        earlier_turns(history, task.filters, services),
        NumberedPassages(services, turn.scope),
        draft_to_show(current, turn.model, services),
    )


def ask_the_model(state: TurnState, planner: Planner, turn: Turn, leads: bool) -> Next:
    """Call the model once, and choose the next node. It is offered tools only if it `leads`."""
    prompt: TurnPrompt = state["prompt"]
    toolbox = Toolbox(state["offers"], state["forced"])
    _observe(prompt, state["outcomes"])
    try:
        written = _converse(prompt, turn, toolbox.declarations if leads else [])
    except ModelError as error:
        if leads and turn.model and (isinstance(error, NoTools) or not turn.model.can_lead):
            return Command(goto="supervisor", update=planner_loop.begin(state, planner, turn))
        return _without_the_model(error.text, state)
    if not written.calls:
        return Command(goto="verify", update={"draft": written})
    run, held = _dispatches(written, state, toolbox, planner, turn)
    # What a model says beside its calls is mostly "let me look". It is kept only if it cites.
    update: TurnState = {
        "round": state["round"] + 1,
        "outcomes": held,
        "draft": written if cited(written.text) else None,
    }
    return Command(goto=[dispatch.send for dispatch in run] or "supervisor", update=update)


def _without_the_model(cause: Text, state: TurnState) -> Next:
    """Go on after the model fails. An earlier draft still stands, as far as it passes the checks."""
    prompt, draft = state["prompt"], state.get("draft")
    if draft and not draft.calls:
        prompt.rewritten = prompt.looked_again = True
        return Command(goto="verify", update={"notices": [cause]})
    notice = Text("I answered without the model. {cause}", cause=cause)
    has_acted = any(one.is_final and one.dispatch.id for one in state["outcomes"])
    return Command(
        goto="verify" if has_acted else "supervisor",
        update={"failure": cause, "draft": None, "notices": [notice]},
    )


def _converse(prompt: TurnPrompt, turn: Turn, tools: Sequence[Schema]) -> ModelReply:
    model, language = turn.model, prompt.task.language
    assert model
    must_answer = bool(tools) and model.calls_left <= RESERVED_CALLS
    if must_answer and prompt.rounds and not prompt.rounds[-1].remark:
        prompt.rounds[-1].remark = OUT_OF_CALLS
    while True:
        context = model.context_tokens
        is_first = not prompt.numbered.passages
        messages = prompt.messages(model, tools)
        if is_first and prompt.printed:
            announce_look(
                prompt.look,
                len({one.source for one in prompt.numbered.passages}),
                prompt.whole,
                prompt.task,
                turn,
            )
        turn.trace(
            SUPERVISOR,
            "write",
            say(language, "Asking the model"),
            **_provenance_details(prompt),
        )
        try:
            written = model.converse(messages, tools, must_answer=must_answer, on_token=_draft_streamer(turn))
        except TooLong:
            # A server that refuses a prompt has told us that its context is smaller.
            if model.context_tokens >= context or (tools and not model.can_lead):
                raise
            prompt.revise(lambda one: _within_the_context(one, prompt.task, turn))
        else:
            if written.calls and (must_answer or not tools):
                raise ModelError(
                    "The model went on calling tools, and gave no answer. Ask for less at a time."
                )
            return written


def _within_the_context(observation: Observation, task: Task, turn: Turn) -> Observation:
    """The observation, condensed into notes if it must be read whole and no longer fits the context."""
    assert turn.model
    overflows = observation.reading == "all" and not fits(observation.passages, turn.model)
    return as_notes(observation, task.question, task, turn) if overflows else observation


def _provenance_details(prompt: TurnPrompt) -> dict[str, list[str]]:
    """The sources, tables and forms in the prompt, as the trace details that provenance reads."""
    sheets = {piece.source for piece in prompt.numbered.passages if piece.query and piece.file}
    recorded: dict[str, list[str]] = {"sources": [*prompt.numbered.handles, *sorted(sheets)]}
    shown = [glimpse.shows for glimpse in prompt.look.glimpses.values()]
    for details in [*shown, as_details(prompt.draft.current.grounds if prompt.draft else ())]:
        for kind, names in details.items():
            recorded[kind] = [*recorded.get(kind, []), *names]
    return recorded


def _with_references(task: Task, prompt: TurnPrompt) -> Task:
    """The task, with the passage numbers and source handles by which the model refers to things."""
    numbered = prompt.numbered
    known = {
        "planned": False,
        "passages": list(numbered.passages),
        "seen": [piece.fragment for piece in numbered.passages if passage_key(piece) in prompt.printed],
        "handles": {handle: source for source, handle in numbered.handles.items()},
    }
    return task.model_copy(update=known)


def _dispatches(
    written: ModelReply, state: TurnState, toolbox: Toolbox, planner: Planner, turn: Turn
) -> tuple[list[Dispatch], list[Outcome]]:
    """The calls to run, and the outcomes of those that are refused or must be offered first."""
    prompt: TurnPrompt = state["prompt"]
    task, this_round = _with_references(state["task"], prompt), state["round"] + 1
    assert written.message
    prompt.rounds.append(Round(written.message))
    run, held = [], []
    for request in toolbox.read(written.calls, task):
        unrun = Dispatch(request.agent, task, this_round, request.id)
        if request.call is None:
            turn.trace(
                SUPERVISOR,
                "refused",
                say(task.language, "The model asked for what cannot be done"),
                refusal=request.refusal,
            )
            held.append(Outcome(unrun, observation=Observation(request.refusal)))
            continue
        announce(request.agent, request.call, task, turn)
        offer = offer_of_a_call(request.agent, request.call, task)
        if offer and not planner.agrees(request.agent, request.call, state["task"], state["awaited"]):
            held.append(Outcome(unrun, Result(answer=offer.prompt, pending=offer, route=["chat"])))
        else:
            asked = {"question": getattr(request.call, "question", "") or task.question}
            own = for_agent(task.model_copy(update=asked), request.agent, request.call, state)
            run.append(replace(unrun, task=own))
    return run, held


def _observe(prompt: TurnPrompt, outcomes: Sequence[Outcome]) -> None:
    """Add to the prompt the outcomes that it does not have yet."""
    for outcome in outcomes[prompt.outcomes_read :]:
        observation = outcome.observation
        if observation is None and outcome.dispatch.id:
            observation = Observation(_do_not_repeat(outcome.part))
        if observation and outcome.dispatch.id:
            prompt.rounds[-1].observed.append((outcome.dispatch.id, observation))
        elif observation and (observation.text or observation.passages):
            prompt.found.append(observation)
    prompt.outcomes_read = len(outcomes)


def _do_not_repeat(part: Result | None) -> str:
    told = part.answer if part and not part.sql else ""
    return f"Code will show the user this under your answer, so do not repeat it:\n{renumber(told, {})}"


def _draft_streamer(turn: Turn) -> Callable[[str], None]:
    """A callback that streams the model's text to the user, without the tags that are meant for code."""
    text, sent = "", 0

    def show(token: str) -> None:
        nonlocal text, sent
        text += token
        if len(visible := untagged(text)) > sent:
            turn.draft(SUPERVISOR, visible[sent:])
            sent = len(visible)

    return show
