"""A firm's agenda and briefs, on the data of the `firms` suite."""

from pathlib import Path
from statistics import mode
from typing import Any

from evals.firms.agenda import agenda_cases, firm_folders, listed, matter_of, refresh_matters, score_agenda
from evals.firms.office import Office, office_of, users_model
from evals.lab import Lab
from evals.suite import Case, Output, Scores, Share, Suite, Target, plain, read_lines


def read_cases(data: Path) -> list[Case]:
    briefings = [
        Case(
            row["id"],
            {"firm": folder.name, "matter": mode(matter_of(piece["file"]) for piece in row["evidence"])},
            {"must": row["must"]},
        )
        for folder in firm_folders(data)
        for row in read_lines(folder / "questions.jsonl", "id", "kind", "must", "evidence")
        if row["kind"] == "briefing" and row["evidence"]
    ]
    return [*agenda_cases(data), *briefings]


def legajo(lab: Lab) -> Target:
    choice = lab.shared(users_model)

    def answer(inputs: dict[str, Any]) -> Output:
        office = office_of(lab, inputs["firm"])
        work = lab.shared(_refreshed, office) if choice else {}
        if "agenda" in inputs:
            return work | listed(office)
        return {"brief": office.legajo.matters.brief(inputs["matter"]).as_result().answer} if choice else {}

    return answer


def score(case: Case, output: Output | None) -> Scores:
    if "agenda" in case.inputs:
        scores = dict(score_agenda(case, output))
        if output and "model_calls" in output:
            scores |= {name: output[name] for name in ("model_calls", "input_tokens")}
            scores["matters_failed"] = len(output["failures"])
        return scores
    if output == {}:
        return {}
    brief = plain(output["brief"]) if output else ""
    found = [any(plain(spelling) in brief for spelling in spellings) for spellings in case.expected["must"]]
    return {"briefing_facts": Share(sum(found), len(found)), "briefing_whole": all(found)}


def _refreshed(lab: Lab, office: Office) -> Output:
    if choice := lab.shared(users_model):
        office.legajo.configuration.borrow_model(choice)
    return refresh_matters(office)


SUITE = Suite(
    read_cases,
    {"legajo": legajo},
    score,
    faults=("closed_shown_open", "matters_failed"),
    notes=("items_per_real", "model_calls", "input_tokens"),
    default_data="firms",
)
