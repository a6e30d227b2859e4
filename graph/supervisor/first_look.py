"""The first look: the material that a message probably needs, gathered before the model is called.

A "matter" is a collection that the message seems to be about.
"""

from dataclasses import dataclass, field, replace

from graph.history import History
from graph.planner.classifier import load_classifier
from graph.planner.questions import read_question
from graph.specialists import DEFAULT, SPECIALISTS, SUPERVISOR, Offers
from tools.calls import Picture
from tools.context.query import Gathered, Query
from tools.context.reading_order import ThreadFocus
from tools.language.dates.windows import covering_window
from tools.language.words import words
from tools.library.pictures import pictures_of
from tools.messages import say
from tools.models.chat import count_tokens
from tools.result import Window
from tools.scope import DEFAULT_COLLECTION, private_collection
from tools.services import Services
from tools.task import Glimpse, Task
from tools.turn import Turn

READ_CHARACTERS = 1000
"""A request is at the start of a message; the rest of a long one is pasted text."""
MESSAGES_BACK = 2
LONGEST_SMALL_TALK, LONGEST_FORM_REPLY = 5, 12
"""In words."""
PLAINLY_SMALL_TALK = 2.0
"""How far, in log odds, small talk must lead every other kind of message for the look to be skipped."""
SHARE_FOR_A_REPLY = 0.15
"""The share of the look's budget that a short reply to a form gets."""


@dataclass
class FirstLook:
    gathered: Gathered = field(default_factory=Gathered)
    tokens: int = 0
    """The budget for the passages and for the catalogue of sources not shown."""
    glimpses: dict[str, Glimpse] = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    window: Window | None = None


def first_look(
    task: Task, history: History, agents: list[str], offers: Offers, turn: Turn, services: Services
) -> FirstLook:
    """Gather passages, and the specialists' own summaries. `agents` are those that the model can use."""
    assert turn.model
    look, retriever = FirstLook(), services.retriever
    message = task.question[:READ_CHARACTERS]
    before = [past.message[: READ_CHARACTERS // 2] for past in history.shown[-MESSAGES_BACK:]]
    share = _share_needed(task, history, services)
    in_its_thread = task.model_copy(update={"question": " ".join([message, *before[-1:]])})
    for name in agents:
        if share == 1 or name == "form":
            with offers.noting_failure(name):
                if (glimpse := SPECIALISTS[name].look(services, in_its_thread, turn)) and glimpse.text:
                    look.glimpses[name] = glimpse
    if DEFAULT not in agents:
        return look
    look.tokens = int(share * turn.model.look_tokens) - sum(
        count_tokens(one.text) for one in look.glimpses.values()
    )
    if not share:
        look.gathered.collections = retriever.holdings(turn.scope, task.filters)
        return look
    look.tokens = max(look.tokens, int(share * turn.model.look_tokens) // 2)
    query = replace(read_question(message, task.now, services), filters=task.filters, shape="fact")
    cited = (past.result.evidence for past in reversed(history.shown))
    last_cited = next((pieces for pieces in cited if pieces), [])
    thread = Query(" ".join([*before, message]), task.now, task.filters) if before else None
    focus = ThreadFocus(thread, list(dict.fromkeys(piece.source for piece in last_cited)), task.attached)
    look.gathered, look.window = (
        retriever.gather([query], turn.scope, focus, look.tokens),
        covering_window(query.windows),
    )
    if turn.model.takes_pictures:
        look.pictures = pictures_of(
            retriever.described(task.attached, turn.scope).values(), services.library, turn.scope
        )
    return look


def announce_look(look: FirstLook, count: int, whole: bool, task: Task, turn: Turn) -> None:
    """Trace the look. `count` is of the sources shown, and `whole` says that they are the whole matter."""
    matter = next(iter(look.gathered.matters), None)
    if whole and matter not in (DEFAULT_COLLECTION, private_collection(turn.scope.user)):
        summary = say(
            task.language, "First look. Sources: {count}. The whole of {matter}.", count=count, matter=matter
        )
    else:
        summary = say(task.language, "First look. Sources: {count}.", count=count)
    window = look.window and look.window.model_dump(mode="json")
    turn.trace(SUPERVISOR, "look", summary, matter=matter, window=window)


def _share_needed(task: Task, history: History, services: Services) -> float:
    """The share of the look's budget to spend, from 0 to 1. A model that needs more can call its tools."""
    said = len(words(task.message))
    if history.waiting and history.waiting[-1].agent == "form":
        return SHARE_FOR_A_REPLY if said <= LONGEST_FORM_REPLY and "?" not in task.message else 1
    if said > LONGEST_SMALL_TALK or task.attached:
        return 1
    scores = load_classifier(services.embedder, services.settings.cache).scores(task.message)
    return 0 if scores.pop("chat") - max(scores.values()) >= PLAINLY_SMALL_TALK else 1
