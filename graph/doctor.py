"""Every check that `legajo doctor` makes. One that fails does not stop the rest."""

import importlib
import importlib.util
import pkgutil
from collections.abc import Callable, Iterator
from functools import partial

import agents
from tools.checks import Check
from tools.errors import LegajoError
from tools.models.checks import check_embedder, check_model, check_tracing
from tools.models.choice import chosen_model
from tools.readers import checks as reading
from tools.scope import Scope
from tools.services import Services


def examine(services: Services, scope: Scope) -> Iterator[Check]:
    examinations: dict[str, Callable[[], list[Check]]] = {
        "Workspace": lambda: [_check_storage(services)],
        "Language model": lambda: [check_model(chosen_model(services), services)],
        "Embedder": lambda: [check_embedder(services)],
        "Reading": lambda: reading.checks(services.settings),
    }
    for agent in pkgutil.iter_modules(agents.__path__):
        if agent.ispkg and importlib.util.find_spec(module := f"agents.{agent.name}.checks"):
            examinations[agent.name] = partial(importlib.import_module(module).checks, services, scope)
    examinations["LangSmith"] = lambda: [check_tracing()]
    for name, examination in examinations.items():
        try:
            yield from examination()
        except LegajoError as error:
            yield Check(name, False, str(error))


def _check_storage(services: Services) -> Check:
    workspace, region = services.workspace, services.region
    url = workspace.engine.url
    order = "day before month" if region.day_first else "month before day"
    detail = f"{workspace.folder}, on {url.get_backend_name()}; {region.time_zone}, {order}."
    sends = [f"All material, to the database at {url.host}."] if url.host else []
    sends += ["Vectors, to the Chroma server."] if services.settings.chroma_url else []
    return Check("Workspace", True, detail, " ".join(sends) or None)
