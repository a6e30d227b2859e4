"""The web agent's flow: a quick answer in hops, or a report whose sections run side by side."""

from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from agents.web.intake import Intake
from agents.web.quick_answer import QuickSteps
from agents.web.report import ReportSteps
from agents.web.sections import SectionSteps
from agents.web.state import SectionState, WebState
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn


def build(services: Services) -> CompiledStateGraph[Any, Turn, Any, Any]:
    quick, report = QuickSteps(services), ReportSteps(services, build_section(services))
    flow = StateGraph(WebState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    flow.add_node(Intake(services).understand)
    flow.add_edge(START, "understand")
    flow.add_conditional_edges("understand", answer_or_report, ["look_up", "research_sections", END])

    flow.add_node(quick.look_up)
    flow.add_node(quick.answer)
    flow.add_conditional_edges("look_up", is_settled, {True: END, False: "answer"})
    flow.add_node(quick.hand_over)
    flow.add_conditional_edges("answer", is_settled, {True: "hand_over", False: "look_up"})

    flow.add_sequence([report.research_sections, report.assemble_report])
    return flow.compile()


def build_section(services: Services) -> CompiledStateGraph[Any, Turn, Any, Any]:
    steps = SectionSteps(services)
    flow = StateGraph(SectionState, context_schema=Turn)
    flow.add_node(steps.write_queries)
    flow.add_node(steps.search)
    flow.add_node(steps.compile)
    flow.add_node(steps.revise)
    # A section that is resumed starts where it stopped.
    flow.add_conditional_edges(START, next_stage, ["write_queries", "search", "compile", "revise"])
    flow.add_edge("write_queries", "search")
    flow.add_conditional_edges("search", next_stage, ["compile", "revise", END])
    flow.add_conditional_edges("compile", next_stage, ["search", "revise"])
    return flow.compile(checkpointer=False)


def answer_or_report(state: WebState) -> str:
    if is_settled(state):
        return END
    return "research_sections" if "report" in state else "look_up"


def is_settled(state: WebState) -> bool:
    return "part" in state


def next_stage(state: SectionState) -> str:
    return END if "halt" in state else state["section"].stage
