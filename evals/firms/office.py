"""One firm's files, database and forms, in a workspace of their own."""

import datetime as dt
import json
import math
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from evals.lab import Lab
from legajo import Legajo
from legajo.demo.firm import MATERIAL
from tools.errors import LegajoError
from tools.library import importing
from tools.models.choice import ModelChoice
from tools.storage.preferences import Region

ARCHIVE = "archivo"


@dataclass(frozen=True)
class Office:
    legajo: Legajo
    now: dt.datetime
    database: Path | None
    matters: tuple[str, ...]
    """The names of the folders of its material."""


def open_office(lab: Lab, folder: Path, flat: bool) -> Office:
    """A workspace with a collection for each folder, and one for the legal suite's conversations.

    With `flat`, everything goes in one collection.
    """
    about = json.loads((folder / "about.json").read_bytes())
    legajo = lab.workspace()
    legajo.configuration.set(Region(time_zone=about["timezone"], day_first=about["day_first"]))
    material = folder / "material" if (folder / "material").is_dir() else MATERIAL
    # An import commits by the clock, and sorts the mail of each commit. With only one, every run stores the
    # sources in the same order, and so writes the same prompts.
    with patch.object(importing, "COMMIT_SECONDS", math.inf):
        failed = legajo.sources.add([material], per_folder=not flat).failed
    if material != MATERIAL and (archive := folder.parents[1] / "legal" / "conversations.json").exists():
        failed += legajo.sources.add([archive], None if flat else ARCHIVE).failed
    if failed:
        raise LegajoError(failed[0].reason)
    database = lab.folder() / "firm.sqlite" if (folder / "firm.sql").exists() else None
    if database:
        with closing(sqlite3.connect(database)) as db:
            db.executescript((folder / "firm.sql").read_text(encoding="utf-8"))
        legajo.databases.connect("firm", f"sqlite:///{database}")
    for form in sorted(folder.glob("forms/*")):
        legajo.forms.add(form)
    matters = tuple(sorted(path.name for path in material.iterdir() if path.is_dir()))
    return Office(legajo, dt.datetime.fromisoformat(about["now"]), database, matters)


def office_of(lab: Lab, firm: str, flat: bool = False, shared: bool = True) -> Office:
    folder = (lab.data / firm if (lab.data / firm).is_dir() else lab.data).resolve()
    return lab.shared(open_office, folder, flat) if shared else open_office(lab, folder, flat)


def users_model(lab: Lab) -> ModelChoice | None:
    own = Legajo.open(lab.settings)
    lab.callback(own.services.close)
    return own.services.models.chosen()
