"""From a question to rows: typed and saved queries run at once; any other is written by the model."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from agents.sql.state import SqlState
from agents.sql.steps import SqlSteps
from tools.services import Services
from tools.task import Assignment, Reply
from tools.turn import Turn

MOST_REPAIRS = 2


def build(services: Services) -> CompiledStateGraph[SqlState, Turn, Assignment, Reply]:
    steps = SqlSteps(services)
    flow = StateGraph(SqlState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    for step in (steps.recall, steps.find_tables, steps.write_query, steps.present):
        flow.add_node(step)
    flow.add_sequence([steps.run_query, steps.check_rows])
    flow.add_edge(START, "recall")
    flow.add_conditional_edges("recall", run_or_look, ["run_query", "find_tables", END])
    flow.add_conditional_edges("find_tables", write_or_present)
    flow.add_conditional_edges("write_query", run_or_present)
    flow.add_conditional_edges("check_rows", repair_or_present)
    return flow.compile(checkpointer=False)


def run_or_look(state: SqlState) -> str:
    return END if "part" in state else "run_query" if state["drafts"] else "find_tables"


def write_or_present(state: SqlState, runtime: Runtime[Turn]) -> Literal["write_query", "present"]:
    return "write_query" if runtime.context.model else "present"


def run_or_present(state: SqlState) -> Literal["run_query", "present"]:
    """A notice here says that the model failed, or that it found no answer in these tables."""
    return "present" if state["notices"] else "run_query"


def repair_or_present(state: SqlState) -> Literal["write_query", "present"]:
    drafts = state["drafts"]
    repairable = drafts[-1].origin == "written" and drafts[-1].complaint and len(drafts) <= MOST_REPAIRS
    return "write_query" if repairable else "present"
