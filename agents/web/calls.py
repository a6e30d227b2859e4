"""The tools for the public web."""

from pydantic import Field

from tools.calls import Call
from tools.messages import Text, say
from tools.result import Language
from tools.task import Task
from tools.text.markdown import plain
from tools.web.links import ADDRESS, whole_address

_WITH_FILES = Field(False, description="True to combine what it finds with the firm's own material.")


class SearchWeb(Call):
    """Answer from the public web. Use the user's own words: any other waits for their approval."""

    tool = "search_web"
    title = Text("Searching the web")

    query: str
    with_files: bool = _WITH_FILES

    def offer(self, language: Language) -> str:
        query = plain(self.query)
        return say(language, "Shall I search the web for “{query}”?", query=query)


class ReadPage(Call):
    """Answer from web pages whose addresses the user typed or a search returned."""

    tool = "read_page"
    title = Text("Reading on the web")

    urls: list[str] = Field(min_length=1)
    with_files: bool = _WITH_FILES

    def offer(self, language: Language) -> str:
        urls = plain(", ".join(self.urls))
        return say(language, "Shall I read {urls}?", urls=urls)

    def objection(self, task: Task) -> str | None:
        """Refuse an address that the model made up, since a URL can carry private data out."""
        typed = ADDRESS.findall(" ".join([task.message, *(exchange.message for exchange in task.history)]))
        returned = [piece.url for piece in task.passages if piece.url and piece.source == piece.url]
        known = {whole_address(url).rstrip("/") for url in (*typed, *returned)}
        strange = any(whole_address(url).rstrip("/") not in known for url in self.urls)
        return (
            "Only an address that the user typed, or that a search returned, can be read."
            if strange
            else None
        )


class WriteReport(Call):
    """Research the web and write a long report in sections, on a company, a person or a topic."""

    tool = "write_report"
    title = Text("Preparing a report")
    alone = True

    subject: str = Field(description="In the user's own words.")
    outline: str = Field("", description="The name of one that is listed.")
    sections: list[str] = Field([], description="The user's own, each as `Heading: what to cover`.")
    with_documents: bool = Field(False, description="The user asks to use the firm's documents too.")

    def offer(self, language: Language) -> str:
        subject = plain("; ".join([self.subject, *self.sections]))
        return say(language, "Shall I research “{subject}” on the web, for a report?", subject=subject)


class ResumeReport(Call):
    """Finish the user's latest interrupted report."""

    tool = "resume_report"
    title = Text("Resuming the report")
    alone = True

    id: str = Field("", description="Only if the user gives one.")

    def offer(self, language: Language) -> str:
        return say(language, "Shall I resume the unfinished report?")


TOOLS = (SearchWeb, ReadPage, WriteReport, ResumeReport)
