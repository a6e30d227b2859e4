"""All that the app's Python assumes of Streamlit beyond its public API: its addresses and socket messages.

Streamlit has no hook for what passes between a tab and the server, where the guard and the presses must act.
pyproject.toml bounds its version, and tests/ui/test_streamlit_internals.py checks these against its server.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from google.protobuf.message import Message
from streamlit.delta_generator import DeltaGenerator
from streamlit.proto.AuthRedirect_pb2 import AuthRedirect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg, ForwardMsgMetadata

Container: TypeAlias = DeltaGenerator
"""What `st.container` and `st.columns` return, which has no name in `streamlit.typing`."""

FILES = "/media/"
"""Where Streamlit serves pictures and downloads."""
STATIC = "/static/"
"""Streamlit's own scripts and fonts."""
ENDPOINTS = "/_stcore/"
STATUS_PATHS = (f"{ENDPOINTS}health", f"{ENDPOINTS}host-config")
"""What a tab asks for before it connects."""


@dataclass(frozen=True)
class Redraw:
    """A tab's request to run the script again."""

    page: str = ""
    values: int = 0
    """How many widgets' values it carries."""
    is_press: bool = False


def redraw_request(from_tab: bytes) -> Redraw | None:
    """The redraw that a tab asks for. None for other messages, and for a fragment's timer."""
    message = BackMsg.FromString(from_tab)
    if not message.HasField("rerun_script") or message.rerun_script.is_auto_rerun:
        return None
    widgets = message.rerun_script.widget_states.widgets
    is_press = any(
        widget.trigger_value or widget.json_trigger_value or widget.HasField("chat_input_value")
        for widget in widgets
    )
    return Redraw(message.rerun_script.page_script_hash, len(widgets), is_press)


def redraw_stage(to_tab: bytes) -> Literal["begun", "ended"] | None:
    message = ForwardMsg.FromString(to_tab)
    if message.HasField("new_session"):
        return "begun"
    return "ended" if message.HasField("script_finished") else None


def file_addresses(to_tab: bytes) -> set[str]:
    """The files that a message gives to a tab. Only `url` fields count: a user can have any text drawn."""
    return set(_urls(ForwardMsg.FromString(to_tab))) if FILES.encode() in to_tab else set()


def reload_message() -> bytes:
    """Makes a tab load its page again, as a redirect to an empty address does."""
    redirect = ForwardMsg(auth_redirect=AuthRedirect(url=""), metadata=ForwardMsgMetadata())
    return bytes(redirect.SerializeToString())


def user_header_option(header: str, key: str) -> dict[str, str]:
    """The setting, still experimental, that shows a socket's header to the script as `st.user[key]`."""
    return {"server.trustedUserHeaders": json.dumps({header: key})}


def _urls(message: Message) -> Iterator[str]:
    for field, value in message.ListFields():
        if field.name == "url":
            yield value
        elif field.message_type:
            for part in value if field.is_repeated else [value]:
                if isinstance(part, Message):
                    yield from _urls(part)
