"""How much a user may send to the server."""

from pydantic import Field

from tools.storage.preferences import Section


class ServerLimits(Section):
    section = "server"

    requests_a_minute: int = Field(1200, ge=1, description="For each user, on each worker.")
    messages_a_minute: int = Field(120, ge=1, description="How many of those may start a run or add a file.")
    upload_megabytes: int = Field(100, ge=1, le=500, description="The largest upload.")
