"""The tools for the firm's forms. None of them submits anything: only the user's yes does."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from tools.calls import Call
from tools.forms.drafts import Origin
from tools.forms.form import Bilingual, Values
from tools.messages import Text, say
from tools.result import Language


class Value(BaseModel):
    field: str
    value: Annotated[Any, WithJsonSchema({"type": "string"})] = Field(
        None,
        description="Dates as YYYY-MM-DD, times as HH:MM, numbers in plain digits, true or false, a choice by"
        " its label, a list with semicolons. Leave it out to empty the field.",
    )
    passages: list[int] = Field([], description="Those that it comes from. None if the user said it.")
    origin: SkipJsonSchema[Origin | None] = None
    """Set only by the offline planner, whose `value` is already of the field's kind."""


class Doubts(BaseModel):
    """What the offline planner could not settle, for the form to ask."""

    fields: dict[str, Bilingual] = {}
    readings: dict[str, list[Any]] = {}
    unplaced: Values = {}
    question: str | None = None
    remarks: list[str] = []


class FillForm(Call):
    """Open a form or change the open one, with every value that the user or the files give. Code validates
    them, asks for the rest and shows a summary, which only the user can confirm. That ends your turn, so look
    up what you need first."""

    tool = "fill_form"
    title = Text("Filling in the form")
    alone = True

    form: str = Field(description="Its name.")
    values: list[Value] = []
    draft: SkipJsonSchema[str | None] = None
    doubts: SkipJsonSchema[Doubts] = Doubts()


class DescribeForm(Call):
    """Show a form's fields and choices."""

    tool = "describe_form"
    title = Text("Looking at the form")

    form: str


class FormStatus(Call):
    """Show the user their latest submissions, with status and receipts."""

    tool = "form_status"
    title = Text("Checking the submissions")
    alone = True

    form: str = ""
    draft: SkipJsonSchema[str | None] = None


class ResumeForm(Call):
    """Take up the user's unfinished or failed form, from any thread."""

    tool = "resume_form"
    title = Text("Going back to the form")
    alone = True

    form: str = ""


class CancelForm(Call):
    """Discard the open form, when the user asks for that."""

    tool = "cancel_form"
    title = Text("Cancelling the form")
    alone = True

    def offer(self, language: Language) -> str:
        return say(language, "Shall I discard the open form?")


TOOLS = (FillForm, DescribeForm, FormStatus, ResumeForm, CancelForm)
