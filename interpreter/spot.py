"""A place in a rules file."""

from typing import NamedTuple


class Spot(NamedTuple):
    """The characters `start` up to `end` of a file's text."""

    file: str
    start: int
    end: int

    def through(self, last: "Spot") -> "Spot":
        return Spot(self.file, self.start, last.end)


NOWHERE = Spot("", 0, 0)
