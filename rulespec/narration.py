"""Tells what happened in the game's own words, to one seat at a time and without its secrets."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from itertools import groupby

from interpreter.expressions import Expr
from interpreter.faults import Fault
from interpreter.graph import Tone
from interpreter.machine import Told
from interpreter.things import NONE, Role
from rulespec.game import Game
from rulespec.language.naming import counted, joined, name_value, place_name, spaced, with_article
from rulespec.state import Choice, State
from rulespec.views import among


class Listener(Enum):
    SPECTATOR = "knows what every player knows"
    DESIGNER = "knows everything"


@dataclass(frozen=True)
class Line:
    """One sentence of the story. `seat` is the player that it is about, if any."""

    tone: Tone
    text: str
    seat: int | None = None


@dataclass(frozen=True)
class Step:
    """All that one choice set off, secrets included. After a fault, `state` is None."""

    told: tuple[Told, ...]
    state: State | None
    fault: Fault | None = None


def opening(game: Game, start: int = 0) -> Step:
    told: list[Told] = []
    try:
        state = State(game, game.machine.start(start, told))
    except Fault as fault:
        return Step(tuple(told), None, fault)
    return Step(tuple(told), state)


def step(state: State, choice: Choice) -> Step:
    told: list[Told] = []
    try:
        after = State(state.game, state.game.machine.narrated(state.record, choice.ticket, told))
    except Fault as fault:
        return Step(tuple(told), None, fault)
    return Step(tuple(told), after)


def story(game: Game, steps: list[Step], listener: int | Listener, turn: int = 0) -> list[Line]:
    """The lines that a listener hears of some steps in a row. `turn` is the number of the turn before the first."""
    heard: list[tuple[Told, _Hearing]] = []
    for one in steps:
        hearing = _Hearing(game, one, listener)
        heard += [(told, hearing) for told in one.told if told.tell.tone is not Tone.MOVE]
    lines: list[Line] = []
    # Cards drawn to one place, one after another, are told together.
    for _, run in groupby(
        heard, lambda pair: (pair[0].tell, pair[0].subject, pair[0].to) if pair[0].tell.tone is Tone.DRAW else object()
    ):
        (told, hearing), *more = run
        turn += told.tell.tone is Tone.TURN
        if not hearing.knows(told.to) or (told.tell.tone is Tone.STORY and not hearing.knows(told.heard_by)):
            continue
        if told.tell.tone is Tone.STORY:
            lines.pop()
        lines.append(_drawn([(told, hearing), *more]) if told.tell.tone is Tone.DRAW else hearing.line(told, turn))
    return lines


class _Hearing:
    """One listener's knowledge of one step."""

    def __init__(self, game: Game, step: Step, listener: int | Listener) -> None:
        self.game, self.listener = game, listener
        self.in_sight: dict[object, int] = {}  # by kind: the components that were put where the listener sees them
        for told in step.told:
            if told.tell.tone is Tone.MOVE and self.knows(told.heard_by) and told.tell.subject:
                kind = told.tell.subject.type.kind
                self.in_sight[kind] = self.in_sight.get(kind, 0) | told.values[0]

    def knows(self, audience: int) -> bool:
        if self.listener is Listener.DESIGNER:
            return True
        seat = None if isinstance(self.listener, Listener) else self.listener
        return among(audience, seat, self.game.rules.graph.players.everything)

    def may_know(self, told: Told, blank: int) -> bool:
        key = told.tell.keys[blank] if told.tell.keys else None
        came_into_sight = (
            key is not None and told.keys[blank] > 0 and not told.keys[blank] & ~self.in_sight.get(key.type.kind, 0)
        )
        return self.knows(told.audiences[blank]) or came_into_sight

    def words(self, told: Told) -> str:
        parts, blank = [], 0
        for part in told.tell.text:
            if isinstance(part, Expr):
                value = told.values[blank]
                is_known = self.may_know(told, blank)
                parts.append(
                    name_value(part.type, value, self.game.machine.program.floor) if is_known else _veiled(part)
                )
                blank += 1
            else:
                parts.append(part)
        return "".join(parts).strip()

    def line(self, told: Told, turn: int) -> Line:
        tone = told.tell.tone
        seat = told.subject if told.subject != NONE else None
        name = "" if seat is None else self.game.seats[seat]
        match tone:
            case Tone.TURN:
                text = f"Turn {turn}: {name}" if name else f"Turn {turn}"
            case Tone.CHOICE if not self.knows(told.heard_by):
                text = f"{name} chooses in secret."
            case Tone.CHOICE:
                text = f"{name}: {self.words(told)}"
            case Tone.REVEAL:
                text = f"{name} chose: {self.words(told)}"
            case Tone.CHANCE if not self.knows(told.heard_by):
                text = "Chance decides something in secret."
            case Tone.CHANCE:
                rolled = told.tell.text[0]
                kind = rolled.type.kind if isinstance(rolled, Expr) else None
                source = spaced(kind.name) if kind and kind.role is Role.VALUE else "chance"
                text = _sentence(f"{source}: {self.words(told)}")
            case _:
                text = self.words(told)
        return Line(tone, _sentence(text) if tone in (Tone.SAY, Tone.STORY) else text, seat)


def _veiled(blank: Expr) -> str:
    """What is said in place of a secret. It depends on the type alone, so it cannot give the value away."""
    kind = blank.type.kind
    if kind is None:
        return "(secret)"
    return f"some {spaced(kind.plural)}" if blank.type.is_set else with_article(spaced(kind.name))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _drawn(draws: list[tuple[Told, _Hearing]]) -> Line:
    place, first = draws[0][0].tell.subject, draws[0][0]
    assert place
    kind = place.type.of
    known = [kind.names[told.values[0]] for told, hearing in draws if hearing.may_know(told, 0)]
    unknown = len(draws) - len(known)
    hidden = [with_article(spaced(kind.name)) if unknown == 1 else counted(unknown, "", spaced(kind.plural))] * bool(
        unknown
    )
    return Line(Tone.DRAW, f"Drawn to {place_name(kind, first.subject)}: {joined(known + hidden)}.")
