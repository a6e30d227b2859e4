"""The tools for the firm's databases and spreadsheets."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from tools.calls import Call
from tools.messages import Text, say
from tools.result import Language
from tools.text.markdown import plain


class QueryDatabase(Call):
    """Run one read-only SELECT, in the database's own dialect, and see its rows, which you can cite. Spell
    values as they are stored, and aggregate before a join that repeats rows. :user, :email and :full_name
    stand for the asker."""

    tool = "query_database"
    title = Text("Querying the database")

    sql: str
    """The offline planner leaves this empty, to have a query written from `question`."""
    database: str = ""
    question: str = Field("", description="What it answers, in the user's language, standing alone.")
    origin: SkipJsonSchema[Literal["written", "typed", "chosen"]] = "written"


class DescribeDatabase(Call):
    """Show more tables, with their columns and the stored values that match."""

    tool = "describe_database"
    title = Text("Looking at the tables")

    about: str = Field(description="Tables' names, or what you are looking for.")
    database: str = ""


class RunSavedQuery(Call):
    """Run a saved query, which the firm has approved. Give its question word for word, with other names,
    numbers or dates if need be."""

    tool = "run_saved_query"
    title = Text("Looking for a saved query")

    question: str


class SaveQuery(Call):
    """Save the last answer's query, when the user asks for that."""

    tool = "save_query"
    title = Text("Saving the query")

    question: str = Field("", description="The question to save it under, if the user gives one.")

    def offer(self, language: Language) -> str:
        if title := plain(self.question):
            return say(language, "Shall I save the last query as “{title}”?", title=title)
        return say(language, "Shall I save the last query?")


TOOLS = (QueryDatabase, DescribeDatabase, RunSavedQuery, SaveQuery)
