"""A matter's brief as the command line, the server and a file give it: dated, and with its sources."""

import datetime as dt
from collections.abc import Callable

from legajo.transcript import with_citations
from tools.language.dates.spelling import spell_day
from tools.matters.brief import Brief
from tools.messages import say
from tools.result import Result, Usage, Working
from tools.scope import collection_title
from tools.text.markdown import plain


class BriefPage(Brief):
    answer: str
    """Its text, in Markdown. As in a result, `[n]` cites `evidence[n - 1]`."""
    workings: list[Working]
    notices: list[str]
    """Its date, and whether it is behind or its last update failed."""

    @property
    def title(self) -> str:
        name = collection_title(self.collection).shown(self.language)
        return say(self.language, "Brief: {name}", name=name)

    def as_markdown(self) -> str:
        # A model's answer gets the whole list of its sources, even of those that a line names.
        result = Result(
            **{name: getattr(self, name) for name in ("answer", "evidence", "workings", "language")},
            usage=Usage(model_calls=1),
        )
        blocks = [f"# {plain(self.title)}", plain(" ".join(self.notices)), with_citations(result).strip()]
        return "\n\n".join(filter(None, blocks)) + "\n"


def as_page(brief: Brief, text: Result, local_time: Callable[[dt.datetime], dt.datetime]) -> BriefPage:
    """`text` is the brief's own, or what stands in for one that has no lines."""
    shown = {"answer": text.answer, "evidence": text.evidence, "workings": text.workings}
    notices = _standing(brief, brief.written and local_time(brief.written))
    return BriefPage(**dict(brief) | shown, notices=[*notices, *text.notices])


def _standing(brief: Brief, written: dt.datetime | None) -> list[str]:
    language = brief.language
    if written:
        day = spell_day(written.date(), language)
        lines = [say(language, "Written on {day} at {time}.", day=day, time=f"{written:%H:%M}")]
    else:
        lines = [say(language, "No model has written this matter's brief.")]
    if written and brief.unread:
        lines.append(say(language, "Sources that it does not reflect yet: {count}.", count=brief.unread))
    if brief.is_updating:
        lines.append(say(language, "It is being updated now."))
    elif brief.failure:
        lines.append(say(language, "The last update failed."))
    return lines
