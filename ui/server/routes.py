"""Legajo's own routes, beside LangGraph's. Each is one call to the facade, as the request's user."""

import datetime as dt
from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Query, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from legajo import Legajo
from legajo.hosting import LONGEST_MESSAGE
from tools.errors import LegajoError
from tools.forms.outbox import Submission
from tools.library.catalogue import Source
from tools.library.history import Version
from tools.library.report import ImportReport, Removed
from tools.result import Evidence, Result
from tools.storage.threads import PastTurn
from tools.task import Filters
from ui.server.auth import admitted
from ui.server.host import acting_as

router = APIRouter()


async def _caller() -> Legajo:
    return acting_as(admitted.get())


Caller = Annotated[Legajo, Depends(_caller)]


class Search(BaseModel):
    model_config = ConfigDict(extra="forbid")

    query: str = Field(min_length=1, max_length=LONGEST_MESSAGE)
    words: int = Field(1500, ge=1, le=50_000)
    now: dt.datetime | None = None
    filters: Filters = Filters()


class Rating(BaseModel):
    model_config = ConfigDict(extra="forbid")

    turn: str
    helpful: bool | None = None
    agent: str | None = None
    correction: str | None = None


@router.get("/ok")
async def alive() -> dict[str, bool]:
    return {"ok": True}


@router.get("/me")
def me(legajo: Caller) -> dict[str, Any]:
    roles = {collection.name: collection.role for collection in legajo.accounts.collections()}
    return legajo.accounts.me().model_dump(exclude={"identity", "disabled"}) | {"collections": roles}


@router.get("/sources")
def list_sources(legajo: Caller, collection: str | None = None) -> list[Source]:
    return legajo.sources.list(collection)


@router.post("/sources")
def add_source(
    legajo: Caller,
    file: Annotated[list[UploadFile], Field(min_length=1, max_length=1)],
    collection: Annotated[str | None, Form()] = None,
    replace: Annotated[bool, Form()] = False,
    private: Annotated[bool, Form()] = False,
    wait: Annotated[bool, Form()] = True,
) -> ImportReport:
    report = legajo.sources.upload(
        file[0].filename or "", file[0].file.read(), collection, replace, private, wait
    )
    if report.failed:
        raise LegajoError(report.failed[0].reason)
    return report


@router.post("/sources/search")
def search(legajo: Caller, asked: Search) -> Result:
    return legajo.sources.search(asked.query, asked.now, asked.words, asked.filters)


@router.get("/sources/{source}")
def get_source(legajo: Caller, source: str) -> Source:
    return legajo.sources.get(source)


@router.get("/sources/{source}/original")
def original(legajo: Caller, source: str, version: int | None = None) -> Response:
    name, data = legajo.sources.original(source, version=version)
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, headers=saved_as, media_type="application/octet-stream")


@router.get("/sources/{source}/versions")
def list_versions(legajo: Caller, source: str) -> list[Version]:
    return legajo.sources.versions(source)


@router.post("/sources/{source}/versions")
def add_version(
    legajo: Caller,
    source: str,
    file: Annotated[list[UploadFile], Field(min_length=1, max_length=1)],
    wait: Annotated[bool, Form()] = True,
) -> ImportReport:
    return legajo.sources.upload_version(source, file[0].filename or "", file[0].file.read(), wait)


@router.get("/sources/{source}/versions/{number}")
def read_version(legajo: Caller, source: str, number: int) -> list[Evidence]:
    return legajo.sources.read_version(source, number)


@router.post("/sources/{source}/versions/{number}/restore")
def restore_version(legajo: Caller, source: str, number: int) -> Version:
    return legajo.sources.restore_version(source, number)


@router.delete("/sources/{source}")
def remove_source(legajo: Caller, source: str) -> list[Removed]:
    return legajo.sources.remove([source])


@router.post("/feedback", status_code=204)
def feedback(legajo: Caller, rating: Rating) -> None:
    legajo.threads.rate(rating.turn, rating.helpful, rating.agent, rating.correction)


@router.get("/submissions")
def submissions(legajo: Caller, form: str | None = None) -> list[Submission]:
    return legajo.forms.submissions(form)


@router.get("/threads/{thread_id}/turns")
def turns(
    legajo: Caller, thread_id: str, last: Annotated[int | None, Query(ge=1, lt=2**31)] = None
) -> Sequence[PastTurn]:
    """The whole thread, with its traces. The graph's state holds only the latest messages."""
    return legajo.threads.turns(legajo.threads.get(thread_id).id, last)


@router.post("/threads/{thread_id}/stop")
def stop(legajo: Caller, thread_id: str) -> dict[str, bool]:
    return {"stopped": legajo.chat.stop(thread_id)}


@router.delete("/threads/{thread_id}", status_code=204)
def delete_thread(legajo: Caller, thread_id: str) -> None:
    """In place of the server's own, which would leave the workspace's turns behind."""
    legajo.threads.delete(thread_id)
