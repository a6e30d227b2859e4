from uuid import uuid4

from tools.result import Evidence


def piece(text, date=None, **fields):
    """A piece of evidence that is the whole of a source of its own."""
    name = uuid4().hex
    defaults = {"fragment": name, "source": name, "collection": "general", "title": "Nota"}
    return Evidence(text=text, date=date, **defaults | fields)
