"""Says why an action is not on offer, or a thing cannot be picked. It uses only what the deciding seat can see."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulespec.language.naming import joined, spaced
from rulespec.table.evaluator import Bound, Evaluator
from rulespec.table.menu import Menu
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.nodes import Action, Pick
from rulespec_interpreter.graph.things import Form, Kind, Role

_MOST_TRIED = 16
_MOST_REASONS = 6


class _Reason(NamedTuple):
    cause: str
    picked: str = ""  # the earlier picks with which it arises


_HIDDEN = _Reason("it depends on something that you cannot see")


@dataclass(frozen=True)
class Refusal:
    """`about` is the designer's own account of the rule."""

    heading: str
    about: str
    reasons: tuple[str, ...]


def why_not(menu: Menu, name: str = "") -> list[Refusal]:
    """For every action that is not on offer; or for the action, cell, component or player of this name."""
    offer = menu.state.game.machine.offer(menu.state.record)
    assert offer
    explainer = _Explainer(menu)
    wanted = " ".join(spaced(name).casefold().split())
    if actions := [action for action in offer.actions if wanted in ("", spaced(action.name).casefold())]:
        return [
            Refusal(
                f"{spaced(action.name)} is {'' if action in menu.offered else 'not '}on offer.", action.about, found
            )
            for action in actions
            if (found := explainer.of_action(action)) or wanted
        ]
    things = (
        (kind, thing)
        for kind in menu.state.game.rules.graph.kinds
        for thing, known in enumerate(kind.names)
        if wanted == spaced(known).casefold()
    )
    return next(filter(None, (why_not_thing(menu, *found) for found in things)), [])


def why_not_thing(menu: Menu, kind: Kind, thing: int) -> list[Refusal]:
    """One entry for each action that picks things of this kind."""
    offer = menu.state.game.machine.offer(menu.state.record)
    explainer = _Explainer(menu)
    assert offer
    refusals = []
    for action in offer.actions:
        if any(pick.local.type.kind is kind for pick in action.picks):
            reasons = explainer.of_thing(action, kind, thing)
            verb = "cannot" if reasons else "can"
            purpose = f" to {spaced(action.name)}" if len(offer.actions) > 1 else ""
            heading = f"{kind.names[thing]} {verb} be picked{purpose}."
            refusals.append(Refusal(heading, action.about or offer.about, reasons))
    return refusals


class _Explainer(Evaluator):
    def __init__(self, menu: Menu) -> None:
        super().__init__(menu.state)
        self.offered = menu.offered
        self.quote = menu.state.game.quote

    def of_action(self, action: Action) -> tuple[str, ...]:
        if action in self.offered:
            return ()
        # A condition that cannot be seen is passed over: that it held would itself be news.
        for condition in action.conditions:
            if self.known(condition) == 0:
                return (f"It needs {self._unmet(condition, ())}.",)
        if action.last_resort and self.offered:
            return ("It is on offer only when no earlier action is.",)
        return _fewest(self._dead_ends(action.picks, ()) or [_HIDDEN])

    def of_thing(self, action: Action, kind: Kind, thing: int) -> tuple[str, ...]:
        is_barred = action.last_resort or any(self.known(condition) == 0 for condition in action.conditions)
        if is_barred and (reasons := self.of_action(action)):
            return reasons
        copies = [one for one, first in enumerate(kind.first_copies) if first == kind.first_copies[thing]]
        found = [
            list(self._obstacles(action.picks, n, one, ())) for n in _positions(action.picks, kind) for one in copies
        ]
        if any(None in reasons for reasons in found):
            return self.of_action(action)
        # Which copy lies where is a secret, so not even the order of the reasons may depend on it.
        obstacles = [reason for reasons in found for reason in reasons if reason]
        return _fewest(sorted(obstacles) if copies[1:] else obstacles) or self.of_action(action)

    def _obstacles(self, picks: list[Pick], position: int, thing: int, bound: Bound) -> Iterator[_Reason | None]:
        """For each way to make the picks before one, what keeps a thing from being that one. None if nothing does."""
        pick = picks[0]
        rest = picks[1:]
        among = self.known(pick.among, bound)
        if among is None:
            yield _HIDDEN
        elif position and pick.sizes:
            yield _Reason(f"that depends on which {spaced(pick.local.name)} you pick")
        elif position:
            for value in self.members(pick.among.type, among):
                yield from self._obstacles(rest, position - 1, thing, (*bound, (pick.local, value)))
        elif not among >> thing & 1:
            failed = self._failed(pick.among, thing, bound)
            yield self._with(bound, f"it needs {failed}" if failed else f"it does not fit `{self.quote(pick.at)}`")
        else:
            dead_ends = [] if pick.sizes else self._dead_ends(rest, (*bound, (pick.local, thing)))
            yield from dead_ends
            if not dead_ends:
                yield None

    def _dead_ends(self, picks: list[Pick], bound: Bound) -> list[_Reason]:
        """Why the picks cannot be made. Empty if they can."""
        if not picks:
            return []
        pick = picks[0]
        among = self.known(pick.among, bound)
        noun = _noun(pick.local)
        if among is None:
            return [_HIDDEN]
        if pick.sizes:
            least = self.known(pick.sizes[0], bound)
            is_short = pick.condition or least is None or among.bit_count() < least
            return [self._with(bound, f"there is no way to pick `{self.quote(pick.at)}`")] if is_short else []
        if among:
            values = self.members(pick.among.type, among)
            found = [self._dead_ends(picks[1:], (*bound, (pick.local, value))) for value in values]
            return [reason for reasons in found for reason in reasons] if all(found) else []
        source = self.known(pick.among.args[0], bound) if pick.among.op is Op.FILTER else None
        if source == 0 and pick.among.args[0].op is not Op.FILTER and pick.among.args[0].at.file:
            return [self._with(bound, f"`{self.quote(pick.among.args[0].at)}` has no {noun}")]
        by_cause: dict[str | None, list[str]] = {}
        for value in self.members(pick.among.type, source or 0)[:_MOST_TRIED]:
            by_cause.setdefault(self._failed(pick.among, value, bound), []).append(self.name(pick.local.type, value))
        if not by_cause or None in by_cause or (source or 0).bit_count() > _MOST_TRIED:
            return [self._with(bound, f"no {noun} fits `{self.quote(pick.at)}`")]
        return [self._with(bound, f"{joined(names, 'or')} would need {cause}") for cause, names in by_cause.items()]

    def _failed(self, among: Expr, value: int, bound: Bound) -> str | None:
        """The part of a `where` that a member of its set does not meet."""
        if among.op is not Op.FILTER:
            return None
        source = self.known(among.args[0], bound)
        if source is None or value not in self.members(among.type, source):
            return self._failed(among.args[0], value, bound)
        bound = (*bound, (among.data, value))
        unmet = (part for part in _parts(among.args[1]) if part.at.file and self.known(part, bound) == 0)
        return next((self._unmet(part, bound) for part in unmet), None)

    def _unmet(self, condition: Expr, bound: Bound) -> str:
        """A condition and, for a comparison of numbers, how they stand."""
        test = condition
        at = condition.at
        while test.op in (Op.QUOTE, Op.SEEN_BY, Op.NOT):
            test = test.args[0]
        sides = [
            f"`{self.quote(side.at)}` is {value}"
            for side in (test.args if test.op in (Op.LESS, Op.EQUAL) else ())
            if side.type.form is Form.NUMBER and side.op is not Op.CONST
            if side.at.file == at.file and at.start <= side.at.start < side.at.end <= at.end
            if (value := self.known(side, bound)) is not None
        ]
        return f"`{self.quote(at)}`" + (f", but {joined(sides)}" if sides else "")

    def _with(self, bound: Bound, cause: str) -> _Reason:
        return _Reason(cause, joined(self.name(local.type, value) for local, value in bound) if bound else "")


def _noun(local: Local) -> str:
    kind = local.type.kind
    return "number" if kind is None else "player" if kind.role is Role.PLAYER else spaced(kind.name)


def _positions(picks: list[Pick], kind: Kind) -> list[int]:
    return [n for n, pick in enumerate(picks) if pick.local.type.kind is kind]


def _parts(condition: Expr) -> list[Expr]:
    return [part for side in condition.args for part in _parts(side)] if condition.op is Op.AND else [condition]


def _fewest(reasons: Iterable[_Reason]) -> tuple[str, ...]:
    """Each cause is told once. Those that name a condition say the most, so they come first."""
    causes: dict[str, list[str]] = {}
    for cause, picked in sorted(dict.fromkeys(reasons), key=lambda reason: " need" not in reason.cause):
        causes.setdefault(cause, []).extend(filter(None, [picked]))
    found = []
    for cause, picks in causes.items():
        names = picks if len(picks) <= _MOST_REASONS else [*picks[:3], f"{len(picks) - 3} others"]
        is_own_words = cause.startswith(("it ", "no ", "there ", "that "))
        sentence = cause[0].upper() + cause[1:] if is_own_words else cause
        found.append(f"With {joined(names, 'or')}, {cause}." if names else f"{sentence}.")
    more = [f"And so on, in {len(found) - _MOST_REASONS} more ways."] if len(found) > _MOST_REASONS + 1 else []
    return (*(found[:_MOST_REASONS] if more else found), *more)
