"""Long PDF reports, with a heading, prose and often a table on each page."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from evals.workload.writer import Writer
from tools.result import Language


def write_report(
    writer: Writer, pages: int, language: Language, file: Path, facts: Mapping[int, str] | None = None
) -> Path:
    """Write a PDF report. `facts` are sentences to put on given pages, for a question to find."""
    styles = getSampleStyleSheet()
    story: list[Any] = []
    for page in range(1, pages + 1):
        with_table = page % 3 == 0
        paragraphs = [writer.passage(6, language) for _ in range(3 if with_table else 5)]
        if facts and page in facts:
            paragraphs[1] += f" {facts[page]}"
        story.append(Paragraph(writer.fill(f"{page}. {{company}}: {{topic}}", language), styles["Heading2"]))
        story += [Paragraph(text, styles["BodyText"]) for text in paragraphs]
        if with_table:
            rows = [writer.fill("{item}|{amount}|{amount}", language).split("|") for _ in range(10)]
            story.append(Table([["EUR", "2025", "2024"], *rows], colWidths=(180, 90, 90)))
        story.append(PageBreak())
    SimpleDocTemplate(str(file), title=file.stem, invariant=True).build(story)
    return file
