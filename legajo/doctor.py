"""Every check that `legajo doctor` makes. One that fails does not stop the rest."""

import importlib
import importlib.util
from collections.abc import Callable, Iterator
from functools import partial

from graph.specialists import SPECIALISTS
from tools.channels import health as channel_checks
from tools.checks import Check
from tools.connectors import health as connector_checks
from tools.errors import LegajoError
from tools.library.rereading import stale_sources
from tools.matters import health as matter_checks
from tools.messages import Text, joined
from tools.models import health as model_checks
from tools.readers import checks as reading
from tools.remedies import REINDEX
from tools.scope import Scope
from tools.services import Services

WORKSPACE = Text("Workspace")
EMBEDDER = Text("Embedder")
MOVE = Text("Embedder move")


def examine(services: Services, scope: Scope) -> Iterator[Check]:
    examinations: dict[Text, Callable[[], list[Check]]] = {
        WORKSPACE: lambda: [_check_storage(services)],
        model_checks.NAME: lambda: [model_checks.check_model(services.models, services.model_limits)],
        matter_checks.NAME: lambda: [
            *matter_checks.check_matters(services.workspace, services.models.chosen())
        ],
        connector_checks.NAME: lambda: [*connector_checks.check_connectors(services.workspace, scope)],
        EMBEDDER: lambda: [_check_search_models(services), *_check_move(services)],
        Text("Reading"): lambda: reading.checks(services.settings),
    }
    for agent in sorted(SPECIALISTS.values(), key=lambda agent: agent.package):
        if importlib.util.find_spec(module := f"{agent.package}.checks"):
            examinations[agent.title] = partial(importlib.import_module(module).checks, services, scope)
    if scope.admin:
        examinations[channel_checks.NAME] = partial(
            channel_checks.check_channels, services.workspace, services.secrets
        )
    examinations[model_checks.TRACING] = lambda: [model_checks.check_tracing()]
    for name, examination in examinations.items():
        try:
            yield from examination()
        except LegajoError as error:
            yield Check(name, False, error.text)


def _check_search_models(services: Services) -> Check:
    name, dimensions = services.embedder.name, services.embedder.embed(["ready"]).shape[1]
    services.rerankers.load().scores("Ready?", ["Ready."])
    reranker = services.settings.reranker
    detail = Text(
        "{name}, with {dimensions} dimensions, and {reranker} run on this machine.",
        name=name,
        dimensions=dimensions,
        reranker=reranker,
    )
    return Check(EMBEDDER, True, detail)


def _check_move(services: Services) -> Iterator[Check]:
    embedders = services.embedders
    if not (standing := services.embedder_move.standing()):
        return
    old, new, percent = standing.old, standing.new, standing.percent
    if fault := embedders.attempts.fault(new):
        kept = Text("The workspace stays on {old}.", old=old)
        yield Check(MOVE, False, joined(" ", [kept, fault.text]))
    elif embedders.attempts.fault(old):
        by_words = Text(
            "From {old} to {new}: {percent}%. The first cannot be loaded, so the rest is searched by words"
            " alone.",
            remedy=REINDEX,
            old=old,
            new=new,
            percent=percent,
        )
        yield Check(MOVE, False, by_words)
    else:
        going = Text(
            "From {old} to {new}: {percent}%. Searches use the first until it is complete.",
            remedy=REINDEX,
            old=old,
            new=new,
            percent=percent,
        )
        yield Check(MOVE, True, going)


def _check_storage(services: Services) -> Check:
    workspace, region = services.workspace, services.region
    url = workspace.engine.url
    date_order = Text("day before month") if region.day_first else Text("month before day")
    detail = Text(
        "{folder}, on {backend}; {time_zone}, {date_order}.",
        folder=workspace.folder,
        backend=url.get_backend_name(),
        time_zone=region.time_zone,
        date_order=date_order,
    )
    with workspace.read() as db:
        if stale := stale_sources(db):
            older = Text("Sources that this release would read better: {stale}.", remedy=REINDEX, stale=stale)
            detail = joined(" ", [detail, older])
    material = Text("All material, to the database at {host}.", host=url.host)
    vectors = Text("Vectors, to the Chroma server.")
    sends = [material] * bool(url.host) + [vectors] * bool(services.settings.chroma_url)
    return Check(WORKSPACE, True, detail, joined(" ", sends) or None)
