"""The checks, configuration and environment that start a server, wherever Legajo is installed."""

import json
import os
import uuid
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any

from legajo import Legajo
from tools.errors import EnglishError, NotAllowed
from tools.messages import EnglishText
from ui.loopback import free_address, is_loopback

RUNS_AT_ONCE = 32
ENTRY = Path(__file__).with_name("entry.py")
QUIET = {
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    # Otherwise a LangSmith key, set for some other reason, would turn on tracing and reports of usage.
    "LANGSMITH_CONTROL_PLANE_API_KEY": "",
}
DESCRIPTION = (
    "Answers from the firm's documents, conversations and databases, with citations, in Spanish or English."
    ' Send {"messages": [{"role": "user", "content": "the question"}]}.'
)


def configuration(path: PurePath = ENTRY) -> dict[str, Any]:
    """What `langgraph.json` holds, for `entry.py` at this path."""
    # The server takes a path with no forward slash for a module's name.
    entry = f"{'' if path.is_absolute() else './'}{path.as_posix()}"
    return {
        "dependencies": ["."],
        "graphs": {"legajo": {"path": f"{entry}:graph", "description": DESCRIPTION}},
        "checkpointer": {"path": f"{entry}:checkpointer"},
        "store": {"path": f"{entry}:store"},
        "auth": {"path": f"{entry}:auth", "disable_studio_auth": True},
        "http": {"app": f"{entry}:app", "cors": {"allow_origins": []}},
        "env": QUIET,
    }


def check(legajo: Legajo, host: str, port: int, for_studio: bool = False) -> str:
    """Raise for anything that should stop the server before it listens. Returns the server's URL."""
    settings = legajo.settings
    if not is_loopback(host) and not legajo.accounts.users_exist():
        raise NotAllowed(
            EnglishText(
                f"With no users, anyone who reaches {host} could read it all. See `legajo users add`."
            )
        )
    if settings.redis_url and for_studio:
        raise EnglishError("Workers do not serve Studio. Start them without --studio or LEGAJO_STUDIO.")
    if settings.redis_url and not (settings.database_url and settings.chroma_url):
        raise EnglishError("Workers share their data. Set LEGAJO_DATABASE_URL and LEGAJO_CHROMA_URL too.")
    if settings.redis_url and not find_spec("aegra_api"):
        raise EnglishError(
            "LEGAJO_REDIS_URL asks for Aegra, which is not installed. With Python 3.12, in Legajo's"
            " folder: pip install '.[cluster,postgres]'"
        )
    if not settings.redis_url and not (find_spec("langgraph_api") and find_spec("fastapi")):
        raise EnglishError(
            "LangGraph's server is an extra, under the Elastic licence. In Legajo's folder:"
            " pip install '.[server]'"
        )
    return free_address(host, port)


def plan(legajo: Legajo, host: str, port: int) -> tuple[dict[str, str], Callable[[], None]]:
    """The environment that the server reads, and the call that runs it."""
    folder, settings = legajo.folder, legajo.settings
    shared = QUIET | {"LEGAJO_WORKSPACE": str(folder), "LEGAJO_CACHE": str(settings.cache.absolute())}
    redis, database = settings.redis_url, settings.database_url
    if not (redis and database):
        return shared, lambda: _run_langgraph(host, port, folder)
    # The file is written under another name and then renamed, since workers may share the folder.
    written = folder / f"aegra-{uuid.uuid4()}"
    written.write_text(json.dumps(configuration()))
    aegra = {
        "AEGRA_CONFIG": str(written.replace(folder / "aegra.json")),
        "AEGRA_CHECKPOINT_DURABILITY": "exit",
        "AUTH_TYPE": "custom",
        "CRON_ENABLED": "false",
        "DATABASE_URL": database.get_secret_value(),
        "REDIS_BROKER_ENABLED": "true",
        "REDIS_URL": redis.get_secret_value(),
        "WORKER_COUNT": "1",
        "N_JOBS_PER_WORKER": str(RUNS_AT_ONCE),
    }
    # With Aegra's defaults, a run that a dying worker had just taken waits over two minutes.
    for name, seconds in (("REAPER_INTERVAL_SECONDS", "5"), ("STUCK_PENDING_THRESHOLD_SECONDS", "30")):
        aegra[name] = settings.environment.get(name, seconds)
    return shared | aegra, lambda: _run_aegra(host, port)


def _run_langgraph(host: str, port: int, folder: Path) -> None:
    from langgraph_api.cli import run_server

    # The server makes a folder of its own in the current directory.
    os.chdir(folder)
    named = {key: value for key, value in configuration().items() if key != "dependencies"}
    run_server(
        host, port, n_jobs_per_worker=RUNS_AT_ONCE, disable_persistence=True, allow_blocking=True, **named
    )


def _run_aegra(host: str, port: int) -> None:
    import uvicorn

    uvicorn.run("aegra_api.main:app", host=host, port=port, access_log=False, log_level="warning")
