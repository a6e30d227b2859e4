"""The app in a process of its own, and Chromium to drive it."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import free_port

LEGAJO = Path(sys.executable).with_name("legajo")
PATIENCE_SECONDS = 90
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@contextmanager
def running_app(workspace, command="ui", port=None, **environment):
    """Yields its address. The "own workspace" to which a demo leads lies beside `workspace`."""
    port = port or free_port()
    arguments = [LEGAJO, command, "--no-browser", f"--port={port}", f"--workspace={workspace}"]
    own = {"LEGAJO_WORKSPACE": str(workspace.with_name("own")), "LEGAJO_KEYLESS_SEARCH_URL": "none"}
    process = subprocess.Popen(arguments, env=os.environ | own | environment, cwd=workspace.parent)
    try:
        url = f"http://127.0.0.1:{port}"
        _wait_for(url, process)
        yield url
    finally:
        process.kill()
        process.wait()


def _wait_for(url, process):
    give_up = time.monotonic() + 3 * PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < give_up:
        try:
            if httpx.get(f"{url}/_stcore/health", trust_env=False).is_success:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.2)
    raise RuntimeError("The app did not start.")


@contextmanager
def chromium(*flags):
    """The one on PATH, or else Playwright's own (`playwright install chromium`)."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=flags)


class Visitor:
    """One person at one browser window. It notes every address that the page asks for."""

    def __init__(self, browser, url, context=None, **options):
        self.url, self.requests = url, []
        context = context or browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.panel = self.page.get_by_role("dialog")
        self.main = self.page.locator(".st-key-chat, .st-key-screen")
        self.way_in = self.page.locator("main.sign-in:has(nav)")
        self.answers = self.page.locator(".answer:not(.draft)")

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self.settled()

    def another_tab(self):
        return Visitor(None, self.url, self.page.context)

    def sign_in(self, token):
        self.page.locator("#token").fill(token)
        with self.page.expect_navigation():
            self.page.locator("#token").press("Enter")
        return self.settled()

    def settled(self):
        drawn = "window.legajoClicks && document.querySelector('.legajo')"
        self.page.wait_for_function(f"() => Boolean({drawn} || document.querySelector('main.sign-in'))")
        self.page.wait_for_selector('[data-test-script-state="notRunning"], main.sign-in')
        return self

    def still(self):
        self.settled().page.wait_for_function("document.getAnimations().length == 0")
        return self

    def press(self, name, within=None, first=False):
        """A button's name may begin with its icon's. One in a section that is still unfolding would move."""
        self.page.wait_for_function("() => !document.querySelector('details[style*=overflow]')")
        found = (within or self.page).get_by_role("button", name=re.compile(rf"(^|\s){re.escape(name)}$"))
        (found.first if first else found.last).click()

    def go(self, screen, tab=None):
        self.page.get_by_role("link", name=screen).click()
        if screen != "Chat":
            expect(self.page.get_by_role("heading", name=screen, exact=True)).to_be_visible()
        if tab:
            self.settled().tab(tab)
        return self.settled()

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        expect(
            self.page.get_by_role("tabpanel", name=name, exact=True).locator("div div").first
        ).to_be_visible()

    def fill(self, label, text):
        box = self.page.get_by_label(label, exact=True).locator("visible=true").last
        box.fill(text)
        box.blur()

    def unfold(self, title):
        self.main.locator("summary").get_by_text(title, exact=True).click()

    def choose(self, label, option):
        """A list closes when the page scrolls or moves, so that is let to end first."""
        box = self.still().page.get_by_role("combobox", name=label).last
        box.scroll_into_view_if_needed()
        box.click()
        self.page.get_by_role("option").first.wait_for()
        if not self.page.get_by_role("option", name=option).count():
            # A long list draws only the options in sight.
            box.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    @contextmanager
    def stalled(self):
        """As on a busy machine: all that is done meanwhile reaches the app at once."""
        self.page.evaluate("""() => {
          const send = WebSocket.prototype.send, held = [];
          WebSocket.prototype.send = function (data) { held.push(send.bind(this, data.slice())); };
          window.release = () => { WebSocket.prototype.send = send; held.forEach((one) => one()); };
        }""")
        yield
        self.page.evaluate("new Promise((go) => setTimeout(go, 200)).then(window.release)")

    def upload(self, *files):
        with self.page.expect_response(re.compile("upload_file")):
            self.page.locator("input[type=file]").set_input_files(files)
        expect(self.page.get_by_test_id("stFileChip")).to_have_count(len(files))
        expect(self.page.get_by_test_id("stFileChipIconSpinner")).to_have_count(0)

    def say(self, message):
        box = self.page.get_by_test_id("stChatInputTextArea")
        box.fill(message)
        box.press("Enter")

    def answer_to(self, action):
        before = self.answers.count()
        action()
        expect(self.answers).to_have_count(before + 1)
        self.settled()
        return self.answers.last

    def ask(self, message):
        return self.answer_to(lambda: self.say(message))

    def download(self, name):
        self.still()
        with self.page.expect_download() as caught:
            self.press(name)
        return caught.value.path().read_bytes()

    def close_panel(self):
        self.panel.get_by_role("button", name="Close").click()
        expect(self.panel).to_have_count(0)
        self.settled()
