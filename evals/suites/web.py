"""Saved pages, served on loopback: does the text that is read hold the article, and nothing around it?"""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from evals.lab import Lab
from evals.loopback_web import LoopbackWeb, Response
from evals.suite import Case, Output, Scores, Share, Suite, Target, read_lines


def read_cases(data: Path) -> list[Case]:
    return [
        Case(row["id"], {"file": row["file"]}, {"with": row["with"], "without": row["without"]})
        for row in read_lines(data / "pages.jsonl", "id", "file", "with", "without")
    ]


def legajo(lab: Lab) -> Target:
    web = lab.enter_context(LoopbackWeb())
    assistant = lab.workspace(**web.settings())
    web.allow(assistant.services)

    def read(inputs: dict[str, Any]) -> Output:
        url = web.add("/" + quote(inputs["file"]), Response((lab.data / inputs["file"]).read_bytes()))
        page = assistant.reports.read_page(url)
        return {"text": "\n".join(f"{block.header}\n{block.text}".strip() for block in page.blocks)}

    return read


def whole_page(lab: Lab) -> Target:
    """All the visible text, as a plain web loader gives it."""
    from trafilatura import load_html

    def read(inputs: dict[str, Any]) -> Output:
        page = load_html((lab.data / inputs["file"]).read_bytes())
        visible = "//body//text()[not(ancestor::script or ancestor::style)]"
        return {"text": "" if page is None else "".join(page.xpath(visible))}

    return read


def library_defaults(lab: Lab) -> Target:
    from trafilatura import extract

    return lambda inputs: {"text": extract((lab.data / inputs["file"]).read_bytes()) or ""}


def score(case: Case, output: Output | None) -> Scores:
    text = " ".join(output["text"].split()) if output else ""
    kept, leaked = (
        sum(" ".join(snippet.split()) in text for snippet in case.expected[kind])
        for kind in ("with", "without")
    )
    wanted = len(case.expected["with"])
    return {
        "extraction_f1": Share(2 * kept, kept + leaked + wanted),
        "precision": Share(kept, kept + leaked),
        "recall": Share(kept, wanted),
    }


SUITE = Suite(
    read_cases, {"legajo": legajo, "whole_page": whole_page, "trafilatura": library_defaults}, score
)
