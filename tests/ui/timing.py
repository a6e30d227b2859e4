"""The app's speed as a person meets it, in Chromium, on the demo firm: `python -m tests.ui.timing`."""

import itertools
import json
import statistics
import tempfile
from pathlib import Path

import click

from graph.demo.firm import EXAMPLES, open_demo
from tests.support.browser import Visitor, chromium, running_app
from tools.settings import Settings
from tools.storage.preferences import Region

QUESTIONS = [*EXAMPLES["en"], "How many findings are there by severity?", *EXAMPLES["es"], "What can you do?"]
TURNS, REPEATS = 100, 9

# From the key or the click until the frame after the one in which `selector` has `count` matches.
STOPWATCH = """([event, selector, count]) => {
  window.lap = new Promise((resolve) => document.addEventListener(event, ({ timeStamp }) => {
    const look = () => document.querySelectorAll(selector).length >= count
      ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
    look();
  }, { once: true, capture: true }));
}"""


def lap(visitor, event, selector, count, action):
    visitor.page.wait_for_timeout(1000)
    visitor.settled().page.evaluate(STOPWATCH, [event, selector, count])
    action()
    return visitor.page.evaluate("window.lap")


def leave(visitor):
    visitor.press("New")
    visitor.page.wait_for_selector(".welcome")


def first_step(visitor, question):
    leave(visitor)
    elapsed = lap(visitor, "keydown", ".steps li", 1, lambda: visitor.say(question))
    visitor.answers.wait_for()
    return elapsed


def opening(visitor):
    leave(visitor)
    return lap(
        visitor, "click", ".answer", TURNS, lambda: visitor.press("Long", visitor.page.locator(".threads"))
    )


def redrawing(visitor, rated):
    """A thumb, on the last turns: the page is drawn again from the top before it shows."""
    thumb = visitor.page.get_by_role("button", name="Helpful", exact=True).nth(TURNS - rated)
    return lap(visitor, "click", ".thumb[aria-pressed=true]", rated, thumb.click)


@click.command()
def measure():
    with tempfile.TemporaryDirectory() as folder:
        firm = open_demo(Settings(workspace=Path(folder, "demo")), in_place=True)
        firm.configuration.set(Region())
        for question in itertools.islice(itertools.cycle(QUESTIONS), TURNS):
            firm.chat.ask(question, thread="long")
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
    for name, times in laps.items():
        click.echo(
            json.dumps({name: {"median": round(statistics.median(times)), "worst": round(max(times))}})
        )


if __name__ == "__main__":
    measure()
