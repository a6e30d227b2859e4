"""What a turn may do when anyone could have written its message, as with a mail known only by its From line.

It may read, and begin a form. Any other call becomes an offer, which goes to the real user for a yes.
"""

from graph.supervisor.pending import offer_of_a_call
from graph.supervisor.state import Dispatch, Outcome, TurnState
from tools.messages import say
from tools.result import Result
from tools.text.markdown import plain

# The web is not here: which page is fetched can tell its owner what the documents say.
HARMLESS = {
    *("search", "find", "read", "list_sources", "list_agenda", "read_brief"),
    *("query_database", "describe_database", "run_saved_query"),
    *("describe_form", "help", "calculate", "list_notes"),
}


def held_back(dispatch: Dispatch) -> TurnState | None:
    """The outcome of a task that must wait for the user's yes. None if it can run."""
    task, call = dispatch.task, dispatch.task.call
    if call is None:
        return {"outcomes": [Outcome(dispatch)]}
    if call.tool in HARMLESS or (call.tool == "fill_form" and not task.pending):
        return None
    question = say(task.language, "Did you ask for this? “{message}”", message=plain(task.message))
    offer = offer_of_a_call(dispatch.agent, call, task, otherwise=question)
    assert offer
    return {"outcomes": [Outcome(dispatch, Result(answer=offer.prompt, pending=offer, route=["chat"]))]}
