"""Works out what the visible effects of one step show of its secret choice, so that the story need not be coy."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rulespec.interface.state import State
from rulespec.interface.views import Held, View
from rulespec_interpreter.graph.expressions import Expr, Local
from rulespec_interpreter.graph.nodes import Tell
from rulespec_interpreter.graph.stores import Holder, Store
from rulespec_interpreter.running.machine import Told
from rulespec_interpreter.secrecy.audiences import Secrecy


class Evident(NamedTuple):
    tellings: tuple[Tell, ...] = ()  # the label of the action, and the designer's words for it
    picks: frozenset[Local] = frozenset()

    def covers(self, blank: Expr, secrecy: Secrecy) -> bool:
        """Whether a value is made from these picks and nothing else."""
        originals = set(map(secrecy.origins.original, blank.free))
        return bool(originals) and originals <= self.picks and not blank.reads_state


NOTHING_EVIDENT = Evident()


def deduce(
    before: State, after: State, heard: list[Told], seat: int | None, names_something_in_sight: Callable[[Told], bool]
) -> Evident:
    """`heard` is what the seat notices of the step, which begins with the label unless that was private."""
    offer = before.game.machine.offer(before.record)
    if not offer or not offer.secret or not heard:
        return NOTHING_EVIDENT
    action = next((action for action in offer.actions if action.label is heard[0].tell), None)
    if not action or not action.clues:
        return NOTHING_EVIDENT
    onlooker = None if seat == before.actor else seat  # the chooser is told whether it has stayed a secret
    was, now = before.view(onlooker), after.view(onlooker)
    clues = action.clues
    is_only_action = len(offer.actions) == 1
    picks = {pick for pick, stores in clues.picks.items() if any(_changes(store, was, now) for store in stores)}
    if is_only_action:
        is_shown = bool(picks) or names_something_in_sight(heard[0])
    else:
        is_said = any(told.tell.at in clues.tellings for told in heard[1:] if told.tell.heard_by is None)
        is_shown = is_said or any(_changes(store, was, now) for store in clues.stores)
    if not is_shown and action.label.heard_by is not None:
        return NOTHING_EVIDENT
    return Evident(tuple(filter(None, (action.label, action.story))), frozenset(picks))


def _changes(store: Store, was: View, now: View) -> bool:
    """Only what is in sight both before and after counts, as sight itself can change."""
    for old, new in zip(was.seen(store), now.seen(store), strict=True):
        if isinstance(store, Holder) and store.seen_by and isinstance(old, Held) and isinstance(new, Held):
            old = old.count
            new = new.count
        if old is not None and new is not None and old != new:
            return True
    return False
