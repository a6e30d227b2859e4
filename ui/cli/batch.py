"""`--batch`: JSON Lines in, and one result a line out, in order."""

import datetime as dt
import json
import logging
from collections.abc import Callable
from typing import IO, Any

from pydantic import BaseModel, ConfigDict, ValidationError

from tools.errors import EnglishError, LegajoError
from tools.result import Result
from tools.text.decoding import decode
from ui.cli.printing import note, print_json

log = logging.getLogger(__name__)


class BatchLine(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Any = None
    question: str
    now: dt.datetime | None = None
    agent: str | None = None
    thread: str | None = None


def run_batch(file: IO[bytes], answer: Callable[[BatchLine], Result]) -> None:
    """Answer each line. One that fails prints a result with an `error`, and the exit status is then 1."""
    # Not splitlines(), which also breaks at separators that JSON allows inside a string.
    lines = [(number, line) for number, line in enumerate(decode(file.read()).split("\n"), 1) if line.strip()]
    failures = 0
    for number, line in lines:
        fields: Any = None
        try:
            fields = json.loads(line)
            result = answer(BatchLine.model_validate(fields))
        except Exception as error:  # noqa: BLE001 - it is reported, and the other lines still run
            result = Result(answer=_explain(error), failed=True)
        printed = {"id": fields.get("id") if isinstance(fields, dict) else None, **result.model_dump()}
        if result.failed:
            failures += 1
            printed["error"] = result.answer
            note(f"Line {number}: {result.answer}")
        print_json(printed)
    if failures:
        raise EnglishError(f"{failures} of {len(lines)} lines failed. Each has an `error` that says why.")


def _explain(error: Exception) -> str:
    if isinstance(error, LegajoError):
        return str(error)
    if isinstance(error, json.JSONDecodeError):
        return f'It is not JSON ({error.msg}). Write one {{"id": ..., "question": ...}} on each line.'
    if isinstance(error, ValidationError) and error.title == BatchLine.__name__:
        first = error.errors()[0]
        return f"Its {first['loc'][0] if first['loc'] else 'shape'} is wrong: {first['msg']}."
    log.error("A line failed", exc_info=error)
    return f"It failed through a fault in Legajo ({type(error).__name__}). The log has the details."
