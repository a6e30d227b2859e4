"""The routes for drafts. None of them calls a model, or sends a draft anywhere."""

from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from legajo.drafts import CheckedDraft, FileKind
from tools.drafts.conversations import Mail
from tools.drafts.versions import Draft, DraftVersion
from ui.server.routes import Caller

router = APIRouter(prefix="/drafts")


class NewDraft(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = ""
    subject: str = ""
    collection: str | None = None
    thread: str | None = None


class DraftEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    base: int
    subject: str | None = None


class DraftDetails(BaseModel):
    model_config = ConfigDict(extra="forbid")

    collection: str | None = None
    recipient: str | None = None
    reply_to: str | None = None


@router.get("")
def list_drafts(legajo: Caller, thread: str | None = None) -> Sequence[Draft]:
    return legajo.drafts.list(thread)


@router.post("")
def new_draft(legajo: Caller, new: NewDraft) -> CheckedDraft:
    return legajo.drafts.new(**new.model_dump())


@router.get("/template")
def get_template(legajo: Caller) -> dict[str, str | None]:
    return {"template": legajo.drafts.template()}


@router.post("/template")
def set_template(
    legajo: Caller, file: Annotated[list[UploadFile], Field(min_length=1, max_length=1)]
) -> dict[str, bool]:
    return {
        "placeholder": legajo.drafts.set_template(file[0].filename or "template.docx", file[0].file.read())
    }


@router.delete("/template", status_code=204)
def remove_template(legajo: Caller) -> None:
    legajo.drafts.remove_template()


@router.get("/{draft}")
def get_draft(legajo: Caller, draft: str) -> CheckedDraft:
    return legajo.drafts.get(draft)


@router.patch("/{draft}")
def change_draft(legajo: Caller, draft: str, details: DraftDetails) -> CheckedDraft:
    return legajo.drafts.change(draft, **details.model_dump())


@router.delete("/{draft}", status_code=204)
def delete_draft(legajo: Caller, draft: str) -> None:
    legajo.drafts.delete(draft)


@router.get("/{draft}/versions")
def list_draft_versions(legajo: Caller, draft: str) -> Sequence[DraftVersion]:
    return legajo.drafts.versions(draft)


@router.post("/{draft}/versions")
def edit_draft(legajo: Caller, draft: str, edit: DraftEdit) -> CheckedDraft:
    return legajo.drafts.edit(draft, **edit.model_dump())


@router.post("/{draft}/versions/{number}/restore")
def restore_draft_version(legajo: Caller, draft: str, number: int) -> CheckedDraft:
    return legajo.drafts.restore(draft, number)


@router.get("/{draft}/mails")
def list_draft_mails(legajo: Caller, draft: str) -> Sequence[Mail]:
    return legajo.drafts.mails(draft)


@router.get("/{draft}/export")
def export_draft(legajo: Caller, draft: str, kind: FileKind = "docx") -> Response:
    """`Legajo-Warnings` counts the warnings, which `GET /drafts/{draft}` lists."""
    made = legajo.drafts.export(draft, kind)
    saved_as = f"attachment; filename*=UTF-8''{quote(made.name, safe='')}"
    headers = {"Content-Disposition": saved_as, "Legajo-Warnings": str(len(made.warnings))}
    return Response(made.data, headers=headers, media_type="application/octet-stream")
