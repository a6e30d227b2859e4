"""Search the workspace, then answer from what was found."""

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from tools.citations.passages import quote_passages
from tools.context.query import Query
from tools.result import Result
from tools.services import Services
from tools.task import Assignment, Reply
from tools.text.language import say
from tools.turn import Turn


class RagState(Assignment, Reply):
    pass


def build(services: Services) -> CompiledStateGraph[RagState, Turn, Assignment, Reply]:
    def answer(state: RagState, runtime: Runtime[Turn]) -> Reply:
        task, turn = state["task"], runtime.context
        found = services.retriever.find(Query(task.question, task.now, task.filters), turn.scope)
        turn.trace("rag", "search", say(task.language, es="Busqué.", en="Searched."), **found.audit)
        nothing = say(task.language, es="No lo encontré.", en="I did not find it.")
        return {
            "part": Result(
                answer=quote_passages(found.evidence, task.language) or nothing,
                abstained=not found.evidence,
                intent=found.intent,
                window=found.window,
                evidence=found.evidence,
                outside=found.outside,
            )
        }

    flow = StateGraph(RagState, context_schema=Turn, input_schema=Assignment, output_schema=Reply)
    flow.add_node(answer)
    flow.add_edge(START, "answer")
    return flow.compile(checkpointer=False)
