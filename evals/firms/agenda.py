"""A firm's agenda as Legajo lists it, scored against the firm's `agenda.jsonl`."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath

from evals.firms.office import Office
from evals.suite import Case, Output, Scores, Share, read_lines
from tools.models.failures import ModelError

MATTERS_AT_ONCE = 8


def firm_folders(data: Path) -> list[Path]:
    return sorted(path.parent for path in data.glob("*/about.json")) or [data]


def matter_of(file: str) -> str:
    """The folder of a file in `material/`."""
    return PurePosixPath(file).parts[0]


def agenda_cases(data: Path) -> list[Case]:
    """One case for each firm that has an agenda. An item is known by its place: `MATTER DAY`."""
    cases = []
    for folder in firm_folders(data):
        if (file := folder / "agenda.jsonl").exists():
            expected: dict[str, list[str]] = {"open": [], "closed": []}
            for row in read_lines(file, "due", "status", "file"):
                place = f"{matter_of(row['file'])} {row['due']}"
                expected["open" if row["status"] == "open" else "closed"].append(place)
            cases.append(Case(f"{folder.name}-agenda", {"firm": folder.name, "agenda": True}, expected))
    return cases


def refresh_matters(office: Office) -> Output:
    """What it cost. A model's failure stops only its own matter, so that the rest are still scored."""

    def refresh(matter: str) -> Output:
        try:
            usage = office.legajo.matters.refresh(matter)
        except ModelError as error:
            return {"failure": f"{matter}: {error}"}
        return {"calls": usage.model_calls, "input_tokens": usage.input_tokens}

    with ThreadPoolExecutor(MATTERS_AT_ONCE) as pool:
        outcomes = list(pool.map(refresh, office.matters))
    return {
        "model_calls": sum(one.get("calls", 0) for one in outcomes),
        "input_tokens": sum(one.get("input_tokens", 0) for one in outcomes),
        "failures": [one["failure"] for one in outcomes if "failure" in one],
    }


def listed(office: Office) -> Output:
    places: dict[str, list[str]] = {"open": [], "unconfirmed": []}
    for matter in office.matters:
        for item in office.legajo.agenda.list(matter, now=office.now):
            places[item.status].append(f"{matter} {item.due}")
    return places


def score_agenda(case: Case, output: Output | None) -> Scores:
    real, closed = Counter(case.expected["open"]), Counter(case.expected["closed"])
    if output is None:
        return {"agenda_found": Share(0, real.total()), "closed_shown_open": Share(*[closed.total()] * 2)}
    shown_open: Counter[str] = Counter(output["open"])
    pending, beyond = shown_open + Counter(output["unconfirmed"]), shown_open - real
    return {
        "agenda_found": Share((real & pending).total(), real.total()),
        "closed_shown_open": Share((closed & beyond).total(), closed.total()),
        "items_per_real": Share(pending.total(), real.total()),
    }
