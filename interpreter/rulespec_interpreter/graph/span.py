"""A place in a rules file."""

from typing import NamedTuple


class Span(NamedTuple):
    """The characters `start` up to `end` of a file's text."""

    file: str
    start: int
    end: int

    def through(self, last: "Span") -> "Span":
        return Span(self.file, self.start, last.end)


NOWHERE = Span("", 0, 0)
