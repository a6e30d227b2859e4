"""The app's speed as a person meets it, in Chromium: `python -m tests.ui.timing [--workspace DIR]`."""

import itertools
import json
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

import click
import psutil

from legajo.demo.firm import EXAMPLES, open_demo
from tests.support.browser import Visitor, chromium, running_app
from tools.settings import Settings
from tools.storage.preferences import Region

QUESTIONS = [*EXAMPLES["en"], "How many findings are there by severity?", *EXAMPLES["es"], "What can you do?"]
SCREENS = [
    "Matters",
    "Agenda",
    "Sources",
    "Connectors",
    "Reviews",
    "Graph",
    "Activity",
    "Settings",
    "People",
    "Chat",
]
TURNS, REPEATS = 100, 5
DRAWN = '[data-test-script-state="notRunning"]'

# From the key or the press until the frame after the one in which a redraw has made `selector` match.
STOPWATCH = """(selector) => {
  let began, answered, redrawn;
  window.lap = null;
  for (const event of ["keydown", "pointerdown"]) {
    addEventListener(event, ({ timeStamp }) => (began ??= timeStamp), { once: true, capture: true });
  }
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    this.addEventListener("message", () => (answered = true), { once: true });
    (WebSocket.prototype.send = send).call(this, data);
  };
  // A quick redraw on a busy machine is painted at once, and is never seen running.
  const observer = new MutationObserver((changes) => {
    redrawn ||= answered || changes.some(({ attributeName }) => attributeName);
  });
  const watched = { subtree: true, childList: true, attributeFilter: ["data-test-script-state"] };
  observer.observe(document.body, watched);
  const look = () => began && redrawn && document.querySelector(selector)
    ? setTimeout(() => (observer.disconnect(), window.lap = performance.now() - began))
    : requestAnimationFrame(look);
  look();
}"""


def cpu_ms():
    """Of the app and the browser together. On a busy machine it says more than the clock does."""
    return 1000 * sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def lap(visitor, action, until=DRAWN):
    visitor.page.wait_for_timeout(700)
    visitor.settled().page.evaluate(STOPWATCH, until)
    before = cpu_ms()
    action()
    return visitor.page.wait_for_function("window.lap").json_value(), cpu_ms() - before


def leave(visitor):
    visitor.press("New")
    visitor.page.wait_for_selector(".welcome")


def chatting(visitor):
    page = visitor.page
    visitor.ask(QUESTIONS[0])
    for question in QUESTIONS[:REPEATS]:
        leave(visitor)
        page.get_by_test_id("stChatInputTextArea").fill(question)
        yield "first_step_ms", lap(visitor, lambda: page.keyboard.press("Enter"), ".steps li")
        visitor.answers.wait_for()
    for _ in range(REPEATS):
        leave(visitor)
        yield (
            "open_100_turns_ms",
            lap(visitor, page.locator(".threads [title=Long]").click, f"{DRAWN} .answer"),
        )
        yield "redraw_100_turns_ms", lap(visitor, page.locator(".thumb[aria-pressed=false]").last.click)


def touring(visitor):
    """Each screen and each of its tabs, three times. The worst is usually the first."""
    visitor.page.get_by_text("EN", exact=True).click()
    visitor.go("Sources").go("Chat")
    for screen in SCREENS * 3:
        yield screen, lap(visitor, visitor.page.get_by_role("link", name=screen).click)
        if screen == "Graph":
            yield from opening_the_graph(visitor)
        for tab in visitor.page.get_by_role("tab").all()[1:]:
            yield f"{screen}: {tab.inner_text()}", lap(visitor, tab.click)


def opening_the_graph(visitor):
    """Into the first group at each level, down to the rows, and back."""
    groups, depth = visitor.page.locator(".graph .mark:has(.group)"), 0
    visitor.tab("By source")
    visitor.page.wait_for_selector(".graph, .empty")
    while groups.count():
        depth += 1
        yield f"Graph: a group, {depth} deep", lap(visitor, groups.first.click)
        visitor.settled()
    if depth:
        visitor.press("Everything")


def long_thread(folder):
    firm = open_demo(Settings(workspace=folder), in_place=True)
    firm.configuration.set(Region())
    for question in itertools.islice(itertools.cycle(QUESTIONS), TURNS):
        assert not firm.chat.ask(question, thread="long").failed, question
    firm.threads.rename("long", "Long")
    firm.services.close()
    return folder


@click.command()
@click.option(
    "--workspace",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="Time every screen on this workspace, which has no users. By default, the chat on the demo firm.",
)
def measure(workspace):
    laps = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as folder,
        running_app(workspace or long_thread(Path(folder, "demo"))) as url,
        chromium() as browser,
    ):
        for name, measured in (touring if workspace else chatting)(Visitor(browser, url).open()):
            laps[name].append(measured)
    for name, measured in laps.items():
        clock, cpu = zip(*measured, strict=True)
        figures = {"median": statistics.median(clock), "worst": max(clock), "cpu": statistics.median(cpu)}
        click.echo(json.dumps({name: {kind: round(value) for kind, value in figures.items()}}))


if __name__ == "__main__":
    measure()
