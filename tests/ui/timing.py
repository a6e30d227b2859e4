"""The app's speed as a person meets it, in Chromium, on the demo firm: `python -m tests.ui.timing`."""

import itertools
import json
import statistics
import tempfile
from pathlib import Path

import click
import psutil

from graph.demo.firm import EXAMPLES, open_demo
from tests.support.browser import Visitor, chromium, running_app
from tools.settings import Settings
from tools.storage.preferences import Region

QUESTIONS = [*EXAMPLES["en"], "How many findings are there by severity?", *EXAMPLES["es"], "What can you do?"]
TURNS, REPEATS = 100, 5

# From the key or the click until the frame after the one in which `selector` has `count` matches.
STOPWATCH = """([event, selector, count]) => {
  window.lap = new Promise((resolve) => document.addEventListener(event, ({ timeStamp }) => {
    const look = () => document.querySelectorAll(selector).length >= count
      ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
    look();
  }, { once: true, capture: true }));
}"""


def cpu_ms():
    """Of the app and the browser together. On a busy machine it says more than the clock does."""
    return 1000 * sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def lap(visitor, event, selector, count, action):
    visitor.page.wait_for_timeout(1500)
    visitor.settled().page.evaluate(STOPWATCH, [event, selector, count])
    before = cpu_ms()
    action()
    return visitor.page.evaluate("window.lap"), cpu_ms() - before


def pressing(visitor, button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return lambda: visitor.page.mouse.click(box["x"] + 5, box["y"] + 5)


def leave(visitor):
    visitor.press("New")
    visitor.page.wait_for_selector(".welcome")


def first_step(visitor, question):
    leave(visitor)
    visitor.page.get_by_test_id("stChatInputTextArea").fill(question)
    elapsed = lap(visitor, "keydown", ".steps li", 1, lambda: visitor.page.keyboard.press("Enter"))
    visitor.answers.wait_for()
    return elapsed


def opening(visitor):
    leave(visitor)
    thread = visitor.settled().page.locator(".threads [title=Long]")
    return lap(visitor, "click", ".answer", TURNS, pressing(visitor, thread))


def redrawing(visitor, rated):
    """A thumb on one of the last turns shows only when the thread has been drawn again down to it."""
    thumb = visitor.settled().page.locator(".thumb[title=Helpful]").nth(TURNS - rated)
    return lap(visitor, "click", ".thumb[aria-pressed=true]", rated, lambda: thumb.dispatch_event("click"))


@click.command()
def measure():
    with tempfile.TemporaryDirectory() as folder:
        firm = open_demo(Settings(workspace=Path(folder, "demo")), in_place=True)
        firm.configuration.set(Region())
        for question in itertools.islice(itertools.cycle(QUESTIONS), TURNS):
            assert not firm.chat.ask(question, thread="long").failed, question
        firm.threads.rename("long", "Long")
        firm.services.close()
        with running_app(Path(folder, "demo")) as url, chromium() as browser:
            visitor = Visitor(browser, url).open()
            visitor.ask(QUESTIONS[0])
            laps = {
                "first_step_ms": [first_step(visitor, question) for question in QUESTIONS[:REPEATS]],
                "open_100_turns_ms": [opening(visitor) for _ in range(REPEATS)],
                "redraw_100_turns_ms": [redrawing(visitor, rated + 1) for rated in range(REPEATS)],
            }
    for name, measured in laps.items():
        clock, cpu = zip(*measured, strict=True)
        figures = {"median": statistics.median(clock), "worst": max(clock), "cpu": statistics.median(cpu)}
        click.echo(json.dumps({name: {kind: round(value) for kind, value in figures.items()}}))


if __name__ == "__main__":
    measure()
