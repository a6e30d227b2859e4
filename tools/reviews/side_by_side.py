"""Running rows side by side, and fewer at once when the model's server says that it is busy."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from tools.models.failures import ModelBusy, ModelDown, ModelError

T = TypeVar("T")
MOST_FAILURES_IN_A_ROW = 5


def side_by_side(
    items: Iterable[T],
    work: Callable[[T], None],
    at_once: int,
    stop: threading.Event,
    ended: Callable[[], None],
) -> None:
    """One item's failure does not hold the others up: the first is raised once they have ended."""
    waiting, failures, in_a_row = deque(items), list[ModelError](), 0
    running: dict[Future[None], tuple[T, int]] = {}
    with ThreadPoolExecutor(at_once, thread_name_prefix="review") as pool:
        try:
            while waiting or running:
                while waiting and len(running) < at_once:
                    item = waiting.popleft()
                    running[pool.submit(work, item)] = item, at_once
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    item, begun_among = running.pop(future)
                    try:
                        future.result()
                    except ModelError as error:
                        if (
                            isinstance(error, ModelBusy)
                            and not isinstance(error, ModelDown)
                            and begun_among > 1
                        ):
                            at_once = min(at_once, begun_among // 2)
                            waiting.append(item)
                            continue
                        failures.append(error)
                        in_a_row += 1
                        if isinstance(error, ModelDown) or in_a_row >= MOST_FAILURES_IN_A_ROW:
                            waiting.clear()
                    else:
                        in_a_row = 0
                        ended()
        except KeyboardInterrupt:
            stop.set()
            raise
    if failures:
        raise failures[0]
