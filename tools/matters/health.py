"""What `legajo doctor` says of matters: which are kept current, and so are sent to the model."""

from collections.abc import Iterator

from sqlalchemy import select

from tools.checks import Check
from tools.messages import Text, joined
from tools.models.choice import ModelChoice
from tools.remedies import CHOOSE_MODEL
from tools.scope import collection_title
from tools.storage.tables.matters import matters
from tools.storage.workspace import Workspace

NAME = Text("Matters")


def check_matters(workspace: Workspace, choice: ModelChoice | None) -> Iterator[Check]:
    with workspace.read() as db:
        kept = sorted(db.scalars(select(matters.c.collection).where(matters.c.keep_current)))
    if not kept:
        return
    names = joined(", ", map(collection_title, kept))
    if choice is None:
        waiting = Text("To be kept current once there is a model: {names}.", remedy=CHOOSE_MODEL, names=names)
        yield Check(NAME, True, waiting)
        return
    detail = Text("Kept current, so {model} reads each new source: {names}.", model=choice.name, names=names)
    sends = Text(
        "The whole text of each source in {names}, and the facts read from it, to {model}.",
        names=names,
        model=choice.name,
    )
    yield Check(NAME, True, detail, None if choice.is_local else sends)
