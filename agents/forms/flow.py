"""Open a draft, extract values, validate them, and then ask, show the summary or submit."""

from typing import Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.forms.steps import FormState, FormSteps
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn


def build(services: Services) -> CompiledStateGraph[FormState, Turn, Assignment, Reply]:
    steps = FormSteps(services)
    flow = StateGraph(FormState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    for step in (steps.open, steps.extract, steps.validate, steps.ask, steps.confirm, steps.submit):
        flow.add_node(step)
    flow.add_edge(START, "open")
    flow.add_conditional_edges("open", lambda state: "__end__" if "part" in state else "extract")
    flow.add_conditional_edges("extract", lambda state: "__end__" if "part" in state else "validate")
    flow.add_conditional_edges("validate", after_validation)
    return flow.compile(checkpointer=False)


def after_validation(state: FormState) -> Literal["ask", "confirm", "submit"]:
    dialogue = state["dialogue"]
    if not state["review"].complete or dialogue.doubts or dialogue.question:
        return "ask"
    return "submit" if dialogue.approved and dialogue.unchanged else "confirm"
