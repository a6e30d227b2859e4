"""Places on a page, in points from its lower left corner."""

from typing import NamedTuple


class Box(NamedTuple):
    left: float
    foot: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.foot

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.foot + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.foot <= y <= self.top

    def touches(self, other: "Box") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        return min(across, min(self.top, other.top) - max(self.foot, other.foot)) > -1


class Frame(NamedTuple):
    """The page, turned so that most of its text runs from left to right."""

    page: Box
    turns: int = 0
    """How many quarter turns anticlockwise that text is from upright, in the page as stored."""

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, foot, right, top = self.page
        if self.turns % 2:
            return (y - foot, right - x) if self.turns == 1 else (top - y, x - left)
        return (right - x, top - y) if self.turns else (x, y)

    def box(self, left: float, foot: float, right: float, top: float) -> Box:
        xs, ys = zip(self.point(left, foot), self.point(right, top), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def stored(self, box: Box) -> Box:
        """The box in the coordinates of the page as stored: the reverse of `box`."""
        if not self.turns:
            return box
        left, foot, right, top = Frame(self.box(*self.page), 4 - self.turns).box(*box)
        return Box(left + self.page.left, foot + self.page.foot, right + self.page.left, top + self.page.foot)
