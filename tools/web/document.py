"""A report's sections put together in outline order, under one numbering of citations."""

import re

from tools.citations.numbering import renumber
from tools.language.dates.spelling import spell_day
from tools.language.words import words
from tools.messages import say
from tools.result import Download, Evidence, Result
from tools.text.markdown import plain
from tools.web.links import source_line
from tools.web.reports import Report, ReportRequest

_HEADING = re.compile(r"^#{1,2}(?= )", re.MULTILINE)


def title_of(commission: ReportRequest) -> str:
    kind = commission.outline.name or say(commission.language, "Report")
    return f"{kind}: {commission.subject}"


def file_name(report: Report, suffix: str) -> str:
    name = "-".join(words(title_of(report.commission)))[:60].rstrip("-")
    return f"{report.commission.day}-{name}.{suffix}"


def assemble(report: Report) -> Result:
    commission, language = report.commission, report.commission.language
    day = spell_day(commission.day, language)
    parts = [f"# {plain(title_of(commission))}", say(language, "Date: {day}", day=day)]
    evidence: dict[tuple[str, str], Evidence] = {}
    unfilled = []
    for topic, section in zip(commission.outline.sections, report.sections, strict=True):
        parts.append(f"## {plain(topic.heading)}")
        numbers = {}
        for number, piece in enumerate(section.evidence, 1):
            evidence.setdefault((piece.source, piece.text), piece)
            numbers[number] = list(evidence).index((piece.source, piece.text)) + 1
        if not section.text:
            unfilled.append(topic.heading)
            why = section.missing or say(language, "It is not researched yet.")
            label = say(language, "Not filled.")
            parts.append(f"*{label} {plain(why)}*")
            continue
        parts.append(_HEADING.sub("###", renumber(section.text, numbers)))
        if section.missing:
            label = say(language, "Not found:")
            parts.append(f"*{label} {plain(section.missing)}*")
    notices = list(
        dict.fromkeys(
            notice for section in report.sections for notice in (*section.findings, *section.notices)
        )
    )
    if unfilled:
        label = say(language, "Sections not filled")
        notices.insert(0, f"{label}: {', '.join(unfilled)}.")
    result = Result(
        answer="\n\n".join(parts), evidence=list(evidence.values()), notices=notices, language=language
    )
    result.report = report.id
    whole = _with_sources(result, commission)
    result.downloads = [Download(name=file_name(report, "md"), media_type="text/markdown", text=whole)]
    return result


def _with_sources(result: Result, commission: ReportRequest) -> str:
    """The report as a file: it is read apart from the chat, so it lists its sources and caveats."""
    language = commission.language
    sources = [source_line(number, piece, language) for number, piece in enumerate(result.evidence, 1)]
    parts = [result.answer]
    if sources:
        parts += [say(language, "## Sources"), "\n".join(sources)]
    if result.notices:
        parts.append(say(language, "## Caveats"))
        parts.append("\n".join(f"- {plain(notice)}" for notice in result.notices))
    return "\n\n".join(parts) + "\n"
