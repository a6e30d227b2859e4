"""The objects that `langgraph.json` names. Servers load this file several times, so it keeps no state."""

from ui.server import host
from ui.server.application import app
from ui.server.auth import auth

__all__ = ["app", "auth", "checkpointer", "graph", "store"]

hosting = host.opened().hosting
graph = hosting.graph(host.authenticated_caller)
checkpointer, store = hosting.checkpointer, hosting.store
