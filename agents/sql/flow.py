"""From a call to rows. A query that comes with it runs at once; for a bare question, the model writes one."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from agents.sql.steps import SqlState, SqlSteps
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn

MOST_REPAIRS = 2


def build(services: Services) -> CompiledStateGraph[SqlState, Turn, Assignment, Reply]:
    steps = SqlSteps(services)
    flow = StateGraph(SqlState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    for step in (steps.prepare, steps.find_tables, steps.write_query, steps.present):
        flow.add_node(step)
    flow.add_sequence([steps.run_query, steps.check_rows])
    flow.add_edge(START, "prepare")
    flow.add_conditional_edges("prepare", run_or_look, ["run_query", "find_tables", END])
    flow.add_conditional_edges("find_tables", write_or_present)
    flow.add_conditional_edges("write_query", run_or_present)
    flow.add_conditional_edges("check_rows", repair_or_present)
    return flow.compile()


def run_or_look(state: SqlState) -> str:
    return END if "work" not in state else "run_query" if state["work"].drafts else "find_tables"


def write_or_present(state: SqlState, runtime: Runtime[Turn]) -> Literal["write_query", "present"]:
    return "write_query" if runtime.context.model and state["task"].planned else "present"


def run_or_present(state: SqlState) -> Literal["run_query", "present"]:
    """A notice here says that the model failed, or that it found no answer in these tables."""
    return "present" if state["work"].notices else "run_query"


def repair_or_present(state: SqlState) -> Literal["write_query", "present"]:
    """Only the planner's calls are repaired here. A model that called the tool is told, and decides."""
    drafts = state["work"].drafts
    repairable = drafts[-1].origin == "written" and drafts[-1].complaint and len(drafts) <= MOST_REPAIRS
    return "write_query" if repairable and state["task"].planned else "present"
