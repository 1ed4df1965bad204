"""What people add to a match: their names, their time, their notes and their answers to the closing questions."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from time import monotonic
from typing import Any, NamedTuple

from rulespec.errors import UsageError
from rulespec.language.outline import UNPRINTABLE
from rulespec.table.json_entries import entry, seconds_in

LONGEST_NAME = 40
LONGEST_TEXT = 1_000
LONGEST_PAUSE = 600  # seconds; any more is a break, and is not counted
AIDS = ("why", "hint", "undo")  # that a person may ask for before deciding
_MOST_NOTES = 200  # of one seat
_ID_BYTES = 8


def plain(text: str) -> str:
    """On one line, with nothing that could steer a terminal."""
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def typed_text(text: object, what: str, longest: int) -> str:
    if not isinstance(text, str) or len(plain(text)) > longest:
        raise UsageError(f"{what} is text of at most {longest:,} characters.")
    return plain(text)


class Deliberation(NamedTuple):
    """What a person spent on a decision. `asked` holds any of the `AIDS`."""

    seconds: float
    asked: tuple[str, ...] = ()


class Note(NamedTuple):
    """`move` counts from 1, and is 0 before the first. `about` is that move as the writer heard it."""

    seat: int | None
    name: str
    text: str
    move: int = 0
    turn: int = 0
    about: str = ""


class ClosingAnswer(NamedTuple):
    seat: int
    name: str
    question: str
    text: str


@dataclass(frozen=True)
class Journal:
    """`id` is the same in every copy of a match. It and the times are empty until a person has moved."""

    id: str = ""
    began: str = ""
    last_move: str = ""
    seconds: float = 0
    names: dict[int, str] = field(default_factory=dict)  # by seat
    notes: tuple[Note, ...] = ()
    answers: tuple[ClosingAnswer, ...] = ()
    carried: int = 0  # how many of the moves were made under earlier rules

    def with_name(self, seat: int, name: object) -> Journal:
        names = {**self.names, seat: typed_text(name, "A name", LONGEST_NAME)}
        return replace(self, names={seat: name for seat, name in names.items() if name})

    def with_note(self, note: Note) -> Journal:
        if not note.text:
            raise UsageError("The note is empty.")
        if sum(other.seat == note.seat for other in self.notes) >= _MOST_NOTES:
            raise UsageError(f"A seat can write {_MOST_NOTES} notes in one match, and no more.")
        return replace(self, notes=(*self.notes, note))

    def with_answers(self, seat: int, answers: dict[str, str]) -> Journal:
        """They replace any that the seat gave before."""
        given = [ClosingAnswer(seat, self.names.get(seat, ""), *pair) for pair in answers.items() if pair[1]]
        return replace(self, answers=(*(one for one in self.answers if one.seat != seat), *given))

    def without_words(self) -> Journal:
        return replace(self, notes=(), answers=())


def journal_json(journal: Journal) -> dict[str, Any]:
    """Seats count from 1, and a spectator's is 0."""

    def written(words: Note | ClosingAnswer) -> dict[str, Any]:
        return {**words._asdict(), "seat": 0 if words.seat is None else words.seat + 1}

    return {
        **vars(journal),
        "names": [journal.names.get(seat, "") for seat in range(max(journal.names, default=-1) + 1)],
        "notes": list(map(written, journal.notes)),
        "answers": list(map(written, journal.answers)),
    }


def read_journal(top: dict[str, Any]) -> Journal:
    """A saved game may come from anyone, so its texts are made plain again."""

    def text(holder: dict[str, Any], key: str) -> str:
        return plain(entry(holder, key, str, ""))

    def note(one: dict[str, Any]) -> Note:
        seat, move, turn = (entry(one, key, int, 0) for key in ("seat", "move", "turn"))
        return Note(
            seat - 1 if seat > 0 else None, text(one, "name"), text(one, "text"), move, turn, text(one, "about")
        )

    def answer(one: dict[str, Any]) -> ClosingAnswer:
        return ClosingAnswer(entry(one, "seat", int) - 1, text(one, "name"), text(one, "question"), text(one, "text"))

    return Journal(
        text(top, "id"),
        text(top, "began"),
        text(top, "last_move"),
        seconds_in(top),
        {seat: plain(name) for seat, name in enumerate(entry(top, "names", list, [], str)) if plain(name)},
        tuple(map(note, entry(top, "notes", list, [], dict))),
        tuple(map(answer, entry(top, "answers", list, [], dict))),
        entry(top, "carried", int, 0),
    )


class Stopwatch:
    """Times each person's decisions, and the match from the first of them."""

    def __init__(self) -> None:
        self._since: dict[int, float] = {}
        self._asked: dict[int, dict[str, None]] = {}
        self._last_move: float | None = None

    def start(self, seat: int) -> None:
        """When a decision is first put before someone."""
        self._since.setdefault(seat, monotonic())

    def note_asking(self, seat: int, what: str) -> None:
        self._asked.setdefault(seat, {})[what] = None

    def deliberation(self, seat: int) -> Deliberation:
        seconds = monotonic() - self._since.get(seat, monotonic())
        return Deliberation(round(min(max(seconds, 0), LONGEST_PAUSE), 1), tuple(self._asked.get(seat, ())))

    def reset(self, seat: int) -> None:
        self._since.pop(seat, None)
        self._asked.pop(seat, None)

    def after_a_move(self, journal: Journal) -> Journal:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        is_under_way = journal.id and self._last_move is not None
        passed = min(monotonic() - (self._last_move or 0), LONGEST_PAUSE) if is_under_way else 0
        self._last_move = monotonic()
        begun = journal if journal.id else replace(journal, id=secrets.token_hex(_ID_BYTES), began=now)
        return replace(begun, last_move=now, seconds=round(journal.seconds + passed, 2))
