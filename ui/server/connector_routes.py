"""The routes of connectors. A connector goes by its id or its name."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from tools.connectors.registry import ConnectorState
from ui.server.routes import Caller

router = APIRouter()


class NewFolder(BaseModel):
    model_config = ConfigDict(extra="forbid")

    path: str
    collection: str | None = None
    per_folder: bool = False
    prune: bool = False
    name: str | None = None


class ConnectorChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    paused: bool | None = None
    prune: bool | None = None


@router.get("/connectors")
def list_connectors(legajo: Caller) -> list[ConnectorState]:
    return legajo.connectors.list()


@router.post("/connectors/folder")
def add_folder(legajo: Caller, asked: NewFolder) -> ConnectorState:
    return legajo.connectors.add_folder(**dict(asked))


@router.get("/connectors/{connector}")
def get_connector(legajo: Caller, connector: str) -> ConnectorState:
    return legajo.connectors.get(connector)


@router.patch("/connectors/{connector}")
def change_connector(legajo: Caller, connector: str, asked: ConnectorChange) -> ConnectorState:
    return legajo.connectors.change(connector, **dict(asked))


@router.post("/connectors/{connector}/sync", status_code=202)
def sync_connector(legajo: Caller, connector: str) -> ConnectorState:
    """Answers at once. The run is over when `last_run` changes."""
    return legajo.connectors.sync_soon(connector)


@router.delete("/connectors/{connector}", status_code=204)
def remove_connector(legajo: Caller, connector: str) -> None:
    legajo.connectors.remove(connector)
