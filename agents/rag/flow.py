"""Search, grade, write and check. Each of the two loops runs only when its check fails, and twice at most.

understand -+-> rework (the last answer)
            +-> digest (whole documents)
            +-> search -> [weak? expand] -> write -> [something missing? look_further -> write] -> present
"""

from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from agents.rag.state import MOST_LOOPS, RagState
from agents.rag.steps import RagSteps
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn

WEAK = 0.5


def build(services: Services) -> CompiledStateGraph[RagState, Turn, Assignment, Reply]:
    steps = RagSteps(services)
    flow = StateGraph(RagState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    flow.add_node(steps.understand)
    flow.add_node(steps.rework)
    flow.add_node(steps.digest)
    flow.add_node(steps.search)
    flow.add_node(steps.expand)
    flow.add_node(steps.write)
    flow.add_node(steps.look_further)
    flow.add_node(steps.present)
    flow.add_edge(START, "understand")
    flow.add_conditional_edges("understand", errand_or_question)
    flow.add_conditional_edges("search", grade)
    flow.add_conditional_edges("expand", grade)
    flow.add_conditional_edges("write", complete_or_missing)
    flow.add_conditional_edges("look_further", rewrite_if_new)
    return flow.compile(checkpointer=False)


def errand_or_question(state: RagState) -> Literal["rework", "digest", "search"]:
    request = state["request"]
    if request and request.on_previous:
        return "rework"
    return "digest" if state["documents"] or (request and request.on_attached) else "search"


def grade(state: RagState, runtime: Runtime[Turn]) -> Literal["expand", "write", "present"]:
    found, tries = state["widened"], state["expansions"]
    if not runtime.context.model or "failure" in state or found.shape == "chronology":
        return "present"
    if found.evidence:
        return "expand" if found.shape == "fact" and found.strength < WEAK and not tries else "write"
    # Other wordings cannot fill an empty workspace or an empty period.
    hopeless = not state["has_material"] or found.intent == "temporal"
    return "present" if hopeless or tries >= MOST_LOOPS else "expand"


def complete_or_missing(state: RagState) -> Literal["look_further", "present"]:
    draft = state["draft"]
    lacking = draft and draft.missing and draft.parts == 1 and state["found"].shape == "fact"
    return "look_further" if lacking and state["revisits"] < MOST_LOOPS else "present"


def rewrite_if_new(state: RagState) -> Literal["write", "present"]:
    return "present" if state["draft"] else "write"
