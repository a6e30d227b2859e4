"""What `legajo doctor` says of the workspace and its search."""

from tools.checks import Check
from tools.context.query import Query
from tools.messages import Text, figure
from tools.remedies import ADD_SOURCES, REINDEX
from tools.scope import Scope
from tools.services import Services

NAME = Text("Workspace search")


def checks(services: Services, scope: Scope) -> list[Check]:
    sources = [source for source in services.library.sources(scope) if source.fragments]
    if not sources:
        return [Check(NAME, True, Text("There are no sources yet.", remedy=ADD_SOURCES))]
    opening = " ".join(services.retriever.read(sources[-1].id, scope)[0].text.split()[:30])
    if not services.retriever.search(Query(opening, services.local_time()), scope).evidence:
        return [
            Check(
                NAME,
                False,
                Text("A search for a stored passage found nothing.", remedy=REINDEX),
            )
        ]
    unread = sum(bool(source.unread) for source in sources)
    detail = Text(
        "A trial search worked. Sources: {count}, of which {unread} have unread parts.",
        count=figure(len(sources)),
        unread=figure(unread),
    )
    return [Check(NAME, True, detail)]
