"""The supervisor's graph, which answers one turn.

pending -> look -> supervisor -+-> rag | sql | web | form | help | utilities, side by side, and back
                     ^   |
                     |   v
                     verify
"""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from graph.specialists import SPECIALISTS, UTILITIES
from graph.supervisor import specialist_nodes
from graph.supervisor.state import Dispatch, TurnState
from graph.supervisor.steps import SupervisorSteps
from tools.services import Services
from tools.turn import Turn


def build(
    services: Services, whole: bool = False
) -> CompiledStateGraph[TurnState, Turn, TurnState, TurnState]:
    """`whole` builds each specialist's subgraph now, as drawing needs, instead of at its first call."""
    steps, tools = SupervisorSteps(services), (*SPECIALISTS, UTILITIES)
    flow = StateGraph(TurnState, context_schema=Turn)
    flow.add_sequence([steps.pending, steps.look])
    flow.add_node(steps.supervisor, destinations=(*tools, "look", "verify"))
    flow.add_node(steps.verify, destinations=("supervisor", END))
    flow.add_node(UTILITIES, specialist_nodes.utilities(services), input_schema=Dispatch)
    for name in SPECIALISTS:
        flow.add_node(name, specialist_nodes.specialist(name, services, whole), input_schema=Dispatch)
    flow.add_edge(START, "pending")
    for name in ("look", *tools):
        flow.add_edge(name, "supervisor")
    return flow.compile(name="turn")
