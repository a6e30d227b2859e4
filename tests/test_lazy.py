import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from tools.lazy import close_parts, lazy


class Owner:
    def __init__(self):
        self.log = []

    def build(self, name):
        time.sleep(0.01)
        self.log.append(f"built {name}")
        return SimpleNamespace(close=lambda: self.log.append(f"closed {name}"))

    @lazy
    def base(self):
        return self.build("base")

    @lazy
    def top(self):
        return self.base and self.build("top")

    @lazy
    def unused(self):
        return self.build("unused")


def test_a_part_is_built_once_and_closed_before_what_it_stands_on():
    owner = Owner()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: owner.top, range(8)))

    close_parts(owner)

    assert owner.log == ["built base", "built top", "closed top", "closed base"]
