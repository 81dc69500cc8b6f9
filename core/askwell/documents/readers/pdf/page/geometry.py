"""Places on a page. They are in points, and grow to the right and downward as the text is read."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

Item = TypeVar("Item")


class Placed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, items: Iterable[Placed]) -> "Box":
        left, top, right, bottom = zip(*((it.left, it.top, it.right, it.bottom) for it in items), strict=True)
        return cls(min(left), min(top), max(right), max(bottom))

    @classmethod
    def from_pdf(cls, left: float, bottom: float, right: float, top: float) -> "Box":
        """From PDF's own coordinates, which grow upward."""
        return cls(min(left, right), -max(top, bottom), max(left, right), -min(top, bottom))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def holds(self, item: Placed) -> bool:
        """Going by the item's centre."""
        x, y = (item.left + item.right) / 2, (item.top + item.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def meets(self, item: Placed) -> bool:
        return (
            self.left <= item.right and item.left <= self.right and self.top <= item.bottom and item.top <= self.bottom
        )

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def turned(self, degrees: int) -> "Box":
        """Its place for a reader of text that runs at this angle, counted anticlockwise."""
        if not degrees % 360:
            return self
        cos, sin = direction(degrees)
        corners = [(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]
        xs, ys = [x * cos - y * sin for x, y in corners], [x * sin + y * cos for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))


class Sheet(NamedTuple):
    box: Box
    rotation: int
    """Text at this angle is upright when the page is shown."""

    def shown(self, box: Box, turn: int) -> Box:
        """The place of something among text at an angle, in fractions of the page as it is shown."""
        box, page = box.turned(self.rotation - turn), self.box.turned(self.rotation)
        left, right = ((x - page.left) / (page.width or 1) for x in (box.left, box.right))
        top, bottom = ((y - page.top) / (page.height or 1) for y in (box.top, box.bottom))
        return Box(max(left, 0), max(top, 0), min(right, 1), min(bottom, 1))


@cache
def direction(degrees: int) -> tuple[float, float]:
    return round(math.cos(math.radians(degrees)), 9), round(math.sin(math.radians(degrees)), 9)


def overlap(one: Placed, other: Placed) -> float:
    """From left to right. Below zero, it is the gap between the two."""
    return min(one.right, other.right) - max(one.left, other.left)


def centre(item: Placed) -> float:
    return (item.left + item.right) / 2


def clusters(items: Iterable[Item], key: Callable[[Item], float], tolerance: float) -> list[list[Item]]:
    """The items in order, in groups whose keys lie within `tolerance` of the group's first."""
    groups: list[list[Item]] = []
    limit = -math.inf
    for item in sorted(items, key=key):
        if key(item) > limit:
            groups.append([])
            limit = key(item) + tolerance
        groups[-1].append(item)
    return groups
