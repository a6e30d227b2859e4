"""The tool for questions about Legajo itself."""

from tools.calls import Call
from tools.messages import Text


class Help(Call):
    """Look up Legajo's own manual, and what is set up for this user. It is not for the firm's procedures."""

    tool = "help"
    title = Text("Looking for help")

    question: str


TOOLS = (Help,)
