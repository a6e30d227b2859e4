"""The routes of channels. An administrator may add `?user=NAME` to act for someone else."""

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict

from legajo.channels import Channel, Code
from tools.channels.setup import Kind, Setup
from ui.server.routes import Caller

router = APIRouter()


class Summary(BaseModel):
    model_config = ConfigDict(extra="forbid")

    summary_at: str | None


@router.get("/channels")
def list_channels(legajo: Caller) -> list[Channel]:
    return legajo.channels.list()


@router.post("/channels")
def add_channel(legajo: Caller, setup: Setup) -> Channel:
    return legajo.channels.add(setup)


@router.delete("/channels/{kind}", status_code=204)
def remove_channel(legajo: Caller, kind: Kind) -> None:
    legajo.channels.remove(kind)


@router.post("/channels/{kind}/link")
def create_code(legajo: Caller, kind: Kind, user: str | None = None) -> Code:
    return legajo.channels.code(kind, user)


@router.patch("/channels/{kind}/link")
def set_summary(legajo: Caller, kind: Kind, asked: Summary, user: str | None = None) -> Summary:
    return Summary(summary_at=legajo.channels.set_summary(kind, asked.summary_at, user))


@router.delete("/channels/{kind}/link", status_code=204)
def unlink(legajo: Caller, kind: Kind, user: str | None = None) -> None:
    legajo.channels.unlink(kind, user)
