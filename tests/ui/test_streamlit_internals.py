"""What `streamlit_internals` assumes, checked against Streamlit's own server with a socket for a browser."""

import subprocess
import sys
import time
from contextlib import suppress

import httpx
import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.support.servers import free_port
from ui.app import streamlit_internals as internals
from ui.app.streamlit_internals import Redraw

APP = """
import sys
import numpy as np
import streamlit as st
from ui.app.streamlit_internals import user_header_option

def draw():
    st.text(f"session={st.user.get('session')} pressed={st.button('Save')}")
    st.download_button("Download", "the file", "a.txt")
    st.image(np.zeros((2, 2)))
    st.markdown("/media/typed-by-a-user.txt")

options = {"server.address": "127.0.0.1", "server.port": int(sys.argv[1]), "server.headless": True}
options |= {"browser.gatherUsageStats": False, "logger.hideWelcomeMessage": True}
st.App(draw).run(config=options | user_header_option("X-Session", "session"))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    script, port = tmp_path_factory.mktemp("streamlit") / "app.py", free_port()
    script.write_text(APP)
    with (
        subprocess.Popen([sys.executable, script, str(port)]) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as client,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    client.get("/")
                    break
                time.sleep(0.1)
            yield client
        finally:
            process.kill()


@pytest.fixture
def socket(server):
    address = f"ws://127.0.0.1:{server.base_url.port}{internals.ENDPOINTS}stream"
    with connect(address, proxy=None, additional_headers={"X-Session": "s3cret"}) as opened:
        yield opened


def request(*widgets, **fields):
    return BackMsg(rerun_script={"widget_states": {"widgets": widgets}, **fields}).SerializeToString()


def redraw(socket, asked):
    """Every message of one redraw."""
    socket.send(asked)
    told = [socket.recv(30)]
    while internals.redraw_stage(told[-1]) != "ended":
        told.append(socket.recv(30))
    return told


def test_a_redraw_begins_before_anything_is_drawn_and_ends_after_it(socket):
    told = redraw(socket, request())

    seen = [internals.redraw_stage(one) or ("drawn" if b"pressed=" in one else None) for one in told]
    assert [stage for stage in seen if stage] == ["begun", "drawn", "ended"]


def test_what_counts_as_a_press_is_one_to_the_script(socket):
    elements = [ForwardMsg.FromString(one).delta.new_element for one in redraw(socket, request())]
    (button,) = (element.button.id for element in elements if element.HasField("button"))
    press = request({"id": button, "trigger_value": True})

    assert internals.redraw_request(press).is_press
    assert b"pressed=True" in b"".join(redraw(socket, press))


def test_the_script_sees_the_header(socket):
    assert b"session=s3cret" in b"".join(redraw(socket, request()))


def test_the_files_given_to_a_tab_are_found_and_typed_addresses_are_not(socket, server):
    found = {address for one in redraw(socket, request()) for address in internals.file_addresses(one)}

    assert all(address.startswith(internals.FILES) for address in found)
    kinds = sorted(server.get(address).raise_for_status().headers["content-type"] for address in found)
    assert [kind.partition("/")[0] for kind in kinds] == ["image", "text"]


def test_its_own_addresses_are_where_the_guard_expects(server):
    health, host_config = (server.get(path) for path in internals.STATUS_PATHS)

    assert (health.text, "allowedOrigins" in host_config.json()) == ("ok", True)
    assert f"{internals.STATIC}js/" in server.get("/").text


@pytest.mark.parametrize(
    ("message", "read"),
    [
        (request(page_script_hash="chat"), Redraw("chat")),
        (request({"string_value": "typed"}, {"trigger_value": False}), Redraw(values=2)),
        (request({"json_trigger_value": "[{}]"}), Redraw(values=1, is_press=True)),
        (request({"chat_input_value": {"data": ""}}), Redraw(values=1, is_press=True)),
        (request(is_auto_rerun=True), None),
        (BackMsg(stop_script=True).SerializeToString(), None),
        (b"", None),
    ],
    ids=["page", "values", "component", "chat", "timer", "other", "empty"],
)
def test_a_request_is_read(message, read):
    assert internals.redraw_request(message) == read


def test_the_reload_is_a_redirect_to_the_same_page():
    """tests/ui/test_sessions.py checks that a browser obeys it."""
    message = ForwardMsg.FromString(internals.reload_message())

    assert (message.WhichOneof("type"), message.auth_redirect.url) == ("auth_redirect", "")
