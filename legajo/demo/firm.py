"""The demo firm's files, database and forms, in a workspace that never mixes with the user's own."""

import sqlite3
from contextlib import closing
from pathlib import Path

import yaml

from legajo import Legajo
from legajo.demo.current_work import add_current_work
from tools.errors import EnglishError
from tools.result import Language
from tools.settings import Settings

DATABASE = "quality"
COLLECTION = "firm"
DATABASE_FILES = Path(__file__).parent / "quality"
FORM_FILES = Path(__file__).parent / "form_files"
MATERIAL = Path(__file__).parent / "material"
YEARLY_LEAVE = 23
MARKER = "DEMO"
"""The file that marks a workspace as the demo's."""
NO_SERVERS = {"database_url": None, "chroma_url": None}
"""Settings that keep a workspace out of the servers that hold the user's own."""

EXAMPLES: dict[Language, list[str]] = {
    "en": [
        "What was Northwind Marine's operating profit in 2025?",
        "What did we discuss in March 2025?",
        "By when must Harbor Foods give notice on the olive oil agreement?",
        "What did the internal audit find about court deadlines?",
    ],
    "es": [
        "¿Cuál es la renta de la nave de Bodegas Valdeluz?",
        "¿Qué pasó con el contrato CT-2024-031?",
        "¿Qué casos de despido tratamos en 2024?",
        "¿Cuándo es la audiencia previa del procedimiento 412/2025?",
    ],
}

_BALANCES = """
INSERT INTO leave_balances
SELECT e.id, :year, :days - COALESCE(SUM(r.days), 0) FROM employees AS e LEFT JOIN leave_requests AS r
ON r.employee_id = e.id AND r.status = 'approved' AND r.starts_on LIKE :year || '%' GROUP BY e.id
"""


def open_demo(settings: Settings, in_place: bool = False) -> Legajo:
    """Open the demo in a folder beside the workspace of `settings`, and fill it.

    That workspace itself is used if it is already the demo's, or with `in_place` if it is empty.
    """
    folder = settings.workspace.expanduser().resolve()
    if not ((folder / MARKER).exists() or (in_place and _is_empty(folder))):
        folder = folder.parent / f"{folder.name}-demo"
        if not ((folder / MARKER).exists() or _is_empty(folder)):
            raise EnglishError(f"{folder} holds other files. Give the demo a new folder with --workspace.")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The marker is written first, so that an interrupted run can be resumed.
        (folder / MARKER).write_text("This workspace holds Legajo's demo. It is safe to delete.\n")
    except OSError as error:
        raise EnglishError(
            f"The demo cannot be kept in {folder}: {error.strerror}. Choose another folder with --workspace."
        ) from error
    legajo = Legajo.open(settings.model_copy(update={"workspace": folder, **NO_SERVERS}))
    fill_demo(legajo)
    add_current_work(legajo)
    return legajo


def fill_demo(legajo: Legajo) -> None:
    """Add the firm's files, database and forms. Whatever is there already stays as it is."""
    if failed := legajo.sources.add([MATERIAL], per_folder=True).failed:
        raise EnglishError(f"The demo's own files could not be read: {failed[0].reason}")
    install_database(legajo)
    install_forms(legajo)


def is_demo(legajo: Legajo) -> bool:
    return (legajo.services.workspace.folder / MARKER).exists()


def install_database(legajo: Legajo) -> None:
    setup = yaml.safe_load((DATABASE_FILES / "setup.yaml").read_text(encoding="utf-8"))
    if DATABASE not in [database.name for database in legajo.databases.list()]:
        path = legajo.services.workspace.folder / f"{DATABASE}.sqlite"
        create_database(path, legajo.services.local_time().year)
        legajo.databases.connect(
            DATABASE, f"sqlite:///{path}", COLLECTION, setup["description"], **setup["limits"]
        )
    saved = {query.template.question for query in legajo.databases.queries(DATABASE)}
    for query in setup["queries"]:
        for question in query["questions"]:
            if question not in saved:
                legajo.databases.save(DATABASE, question, query["sql"])


def create_database(path: Path, year: int) -> None:
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("BEGIN;" + (DATABASE_FILES / "database.sql").read_text(encoding="utf-8"))
        # Future years get balances too, so that "this year" has an answer for as long as the demo is kept.
        db.executemany(_BALANCES, [{"year": one, "days": YEARLY_LEAVE} for one in range(2024, year + 10)])


def install_forms(legajo: Legajo) -> None:
    present = {form.name for form in legajo.forms.list()}
    for file in sorted(FORM_FILES.glob("*.yaml")):
        if file.stem not in present:
            legajo.forms.add(file, collection=COLLECTION)


def _is_empty(folder: Path) -> bool:
    return not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
