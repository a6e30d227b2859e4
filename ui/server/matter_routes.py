"""The routes of briefs and the agenda. A matter's name may hold a slash, as a case number does."""

import datetime as dt
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict

from legajo.agenda import ItemEdit
from legajo.brief_page import BriefPage
from tools.errors import EnglishError
from tools.matters.agenda import Item
from tools.matters.periods import Period
from ui.server.routes import Caller

router = APIRouter()


class Switch(BaseModel):
    model_config = ConfigDict(extra="forbid")

    on: bool


class ItemChange(ItemEdit):
    period: Period | None = None

    def as_edit(self) -> ItemEdit:
        if self.due and self.period:
            raise EnglishError("Give `due` or `period`, not both.")
        return ItemEdit(**self.model_dump(include=set(ItemEdit.model_fields)))


class NewItem(ItemChange):
    collection: str


@router.get("/matters/{collection:path}/brief")
def brief(legajo: Caller, collection: str) -> BriefPage:
    return legajo.matters.page(collection)


@router.get("/matters/{collection:path}/brief/file")
def brief_file(legajo: Caller, collection: str, kind: Literal["md", "docx"] = "docx") -> Response:
    return _download(*legajo.matters.export(collection, kind), "application/octet-stream")


@router.get("/matters/{collection:path}/cost")
def cost(legajo: Caller, collection: str) -> dict[str, Any]:
    return legajo.matters.cost(collection)._asdict() | {"sends": str(legajo.matters.what_is_sent(collection))}


@router.post("/matters/{collection:path}/refresh")
def refresh(legajo: Caller, collection: str) -> BriefPage:
    legajo.matters.refresh(collection)
    return legajo.matters.page(collection)


@router.post("/matters/{collection:path}/keep-current")
def keep_current(legajo: Caller, collection: str, switch: Switch) -> dict[str, Any]:
    legajo.matters.keep_current(collection, switch.on)
    sends = str(legajo.matters.what_is_sent(collection)) if switch.on else None
    return {"keep_current": switch.on, "sends": sends}


@router.get("/agenda")
def list_items(
    legajo: Caller,
    collection: str | None = None,
    everything: Annotated[bool, Query(alias="all")] = False,
    now: dt.datetime | None = None,
) -> list[Item]:
    return legajo.agenda.list(collection, everything, now)


@router.get("/agenda.ics")
def calendar(legajo: Caller, collection: str | None = None, now: dt.datetime | None = None) -> Response:
    return _download("agenda.ics", legajo.agenda.calendar(collection, now), "text/calendar")


@router.post("/agenda")
def add_item(legajo: Caller, new: NewItem) -> Item:
    return legajo.agenda.add(new.collection, new.as_edit(), new.period)


@router.get("/agenda/{item}")
def get_item(legajo: Caller, item: str, now: dt.datetime | None = None) -> Item:
    return legajo.agenda.get(item, now)


@router.patch("/agenda/{item}")
def edit_item(legajo: Caller, item: str, change: ItemChange, now: dt.datetime | None = None) -> Item:
    return legajo.agenda.edit(item, change.as_edit(), now, change.period)


@router.post("/agenda/{item}/accept")
def accept_proposal(legajo: Caller, item: str, now: dt.datetime | None = None) -> Item:
    return legajo.agenda.accept_proposal(item, now)


@router.post("/agenda/{item}/decline")
def decline_proposal(legajo: Caller, item: str, now: dt.datetime | None = None) -> Item:
    return legajo.agenda.decline_proposal(item, now)


def _download(name: str, data: bytes, media_type: str) -> Response:
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(data, headers=saved_as, media_type=media_type)
