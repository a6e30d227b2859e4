"""What `legajo doctor` says of the workspace and its search."""

from tools.checks import Check
from tools.context.query import Query
from tools.scope import Scope
from tools.services import Services

NAME = "Workspace search"


def checks(services: Services, scope: Scope) -> list[Check]:
    sources = [source for source in services.library.sources(scope) if source.fragments]
    if not sources:
        return [Check(NAME, True, "There are no sources yet. Add some with `legajo add PATH`.")]
    opening = " ".join(services.retriever.read(sources[-1].id, scope)[0].text.split()[:30])
    if not services.retriever.search(Query(opening, services.local_time()), scope).evidence:
        return [Check(NAME, False, "A search for a stored passage found nothing. Run `legajo reindex`.")]
    unread = sum(bool(source.unread) for source in sources)
    detail = f"A trial search worked. Sources: {len(sources):,}, of which {unread:,} have unread parts."
    return [Check(NAME, True, detail)]
