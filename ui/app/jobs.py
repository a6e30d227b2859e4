"""Background jobs. Streamlit abandons its script at every click, so slow work runs in a thread instead."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from tools.errors import LegajoError
from tools.messages import Text
from ui.app.visit import legajo

T = TypeVar("T")
log = logging.getLogger(__name__)
UNEXPECTED = Text("Something failed unexpectedly. Try again; if it happens again, the server's log says why.")


@dataclass(eq=False)
class Job(Generic[T]):
    state: T
    """The work's progress so far, which the screen draws."""
    error: Text | None = None
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def running(self) -> bool:
        return not self.finished.is_set()


_jobs: dict[tuple[Path, str, str], list[Job[object]]] = {}


def jobs(subject: str) -> list[Job]:  # type: ignore[type-arg]
    """The visitor's jobs on that subject, in whichever tab they were begun. The list is live, not a copy."""
    return _jobs.setdefault((legajo().folder, legajo().user, subject), [])


def start(subject: str, state: T, work: Callable[[], object]) -> Job[T]:
    """Run `work` in a thread, replacing the subject's finished jobs. `work` must not touch Streamlit."""
    job = Job(state)

    def run() -> None:
        try:
            work()
        except LegajoError as error:
            job.error = error.text
        except Exception:
            log.exception("The app's background work failed.")
            job.error = UNEXPECTED
        finally:
            job.finished.set()

    kept = jobs(subject)
    kept[:] = [*(other for other in kept if other.running), job]
    threading.Thread(target=run, name="legajo-job", daemon=True).start()
    return job
