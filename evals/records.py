"""The figures of past runs, kept as JSON files in the workspace's folder."""

import datetime as dt
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from tools.errors import EnglishError

FOLDER = "evaluations"


class RunRecord(BaseModel):
    """One run's figures, with no question, passage or answer, so a removed source leaves nothing here."""

    kind: Literal["eval", "bench"]
    suite: str
    cases: int
    systems: dict[str, dict[str, float]]
    data: str | None = None
    """The folder given with `--data`."""
    at: dt.datetime = Field(default_factory=lambda: dt.datetime.now(dt.UTC))


def keep_record(record: RunRecord, workspace: Path) -> Path:
    workspace = workspace.expanduser()
    path = workspace / FOLDER / f"{record.at:%Y%m%d-%H%M%S-%f}-{record.suite}.json"
    unfinished = path.with_suffix(".part")
    try:
        workspace.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
        unfinished.write_text(record.model_dump_json(indent=2), encoding="utf-8")
        unfinished.replace(path)
    except OSError as error:
        raise EnglishError(
            f"The figures could not be kept in {workspace}: {error.strerror}. Choose another --workspace."
        ) from error
    return path


def list_records(workspace: Path) -> list[RunRecord]:
    """Newest first."""
    return [_read(path) for path in sorted((workspace.expanduser() / FOLDER).glob("*.json"), reverse=True)]


def _read(path: Path) -> RunRecord:
    try:
        return RunRecord.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise EnglishError(
            f"{path} is not the record of an evaluation. Move it out of that folder."
        ) from error
