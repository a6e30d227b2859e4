"""Search, find, read or list, and report it: to the model as passages, or to the user as quotations."""

from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.rag.calls import TOOLS
from agents.rag.matter_steps import MatterSteps
from agents.rag.review_steps import ReviewSteps
from agents.rag.steps import RagState, RagSteps
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn


def build(services: Services) -> CompiledStateGraph[RagState, Turn, Assignment, Reply]:
    steps, matters = RagSteps(services), MatterSteps(services)
    flow = StateGraph(RagState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    for step in (steps.search, steps.widen, steps.find, steps.read, steps.list_sources, steps.take_notes):
        flow.add_node(step)
    flow.add_node(matters.list_agenda)
    flow.add_node(matters.read_brief)
    flow.add_node(ReviewSteps(services).review_documents)
    flow.add_conditional_edges(START, tool_called, [call.tool for call in TOOLS])
    flow.add_conditional_edges("search", widen_if_weak)
    flow.add_conditional_edges("read", notes_if_long)
    flow.add_conditional_edges("list_sources", notes_if_long)
    return flow.compile()


def tool_called(state: Assignment) -> str:
    assert state["task"].call
    return state["task"].call.tool


def widen_if_weak(state: RagState) -> Literal["widen", "__end__"]:
    return "widen" if state.get("weak") else "__end__"


def notes_if_long(state: RagState) -> Literal["take_notes", "__end__"]:
    return "take_notes" if state.get("too_long") else "__end__"
