"""Words what one seat knows of a history."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulespec.interface.game import Game
from rulespec.interface.narration import Line, Listener, Step, opening, step, story
from rulespec.interface.state import CHANCE, Choice
from rulespec.interface.views import Held, type_of
from rulespec.language.naming import joined, name_value, store_name, with_capital
from rulespec_interpreter.graph.nodes import Tone
from rulespec_interpreter.graph.stores import Holder, Variable

_MOST_FACES = 100


class Recollection(NamedTuple):
    """The *deal* is all that chance does before the first decision."""

    dealt: str  # to this seat alone, as in "the J"
    heard: tuple[str, ...]  # the rest of its story, without what it did not see of the deal
    order: tuple[int, ...]  # sorts by what was dealt


def recall(game: Game, history: list[Choice], seat: int) -> Recollection:
    steps = [opening(game)]
    heard: list[str] = []
    own: dict[Tone, list[Choice]] = {Tone.DRAW: [], Tone.CHANCE: []}
    is_dealing = True
    for choice in history:
        taken = step(choice.state, choice)
        lines, public = (story(game, [taken], one, earlier=steps) for one in (seat, Listener.SPECTATOR))
        is_dealing &= choice.state.actor == CHANCE
        is_explained = lines != public or choice.state.actor == seat
        outcome = lines[0] if is_dealing and lines and lines[0].tone in own else None
        if outcome:
            is_seen = outcome == story(game, [taken], Listener.DESIGNER)[0]
            is_own = is_seen and outcome not in public and (outcome.tone is Tone.CHANCE or outcome.seat == seat)
            if is_own:
                own[outcome.tone].append(choice)
            if is_own or not is_seen:
                del lines[0]
        if is_dealing and not is_explained and _is_a_roll_that_only_shows(taken, choice, seat):
            own[Tone.CHANCE].append(choice)
            is_explained = True
        heard += map(_sentence, (line for line in lines if line.tone is not Tone.TURN))
        if not is_explained:
            heard += _only_seen(taken, seat)
        steps.append(taken)
    if not any(holder.shape == "pile" and holder.owner for holder in _holders(game)):
        own[Tone.DRAW].sort(key=lambda choice: choice.picks)  # as a hand is held
    cards, rolls = ([choice.words for choice in choices] for choices in own.values())
    dealt = [f"{words} {joined(things)}" for words, things in (("the", cards), ("a roll of", rolls)) if things]
    order = tuple(pick for choices in own.values() for choice in choices for pick in choice.picks)
    return Recollection(" and ".join(dealt), tuple(heard), order)


def _holders(game: Game) -> Iterator[Holder]:
    return (store for store in game.rules.graph.stores if isinstance(store, Holder))


def _sentence(line: Line) -> str:
    return line.text if line.text.endswith((".", "!", "?")) else f"{line.text}."


def _is_a_roll_that_only_shows(taken: Step, choice: Choice, seat: int) -> bool:
    """Whether the seat, unlike a spectator, can tell it from every other outcome by what it then sees."""
    rolled = choice.state
    if taken.told[0].tell.tone is not Tone.CHANCE or len(rolled.choices()) > _MOST_FACES:
        return False
    after = rolled.after(choice)
    others = [rolled.after(other) for other in rolled.choices() if other != choice]
    can_tell, anyone_can = (all(other.view(one) != after.view(one) for other in others) for one in (seat, None))
    return can_tell and not anyone_can


def _only_seen(taken: Step, seat: int) -> Iterator[str]:
    """The changes in a seat's private view, for a step of which it is told nothing in private."""
    assert taken.before and taken.state
    game = taken.state.game
    was = taken.before.view(seat)
    now = taken.state.view(seat)
    public = taken.state.view(None)
    for store in game.rules.graph.stores:
        by_owner = zip(was.seen(store), now.seen(store), public.seen(store), strict=True)
        for owner, (old, new, shown) in enumerate(by_owner):
            if new in (old, shown):
                continue
            if isinstance(store, Holder) and isinstance(new, Held) and new.components is not None:
                words = joined([store.kind.names[one] for one in new.components] or ["empty"])
            elif isinstance(store, Variable) and isinstance(new, int):
                words = name_value(type_of(store), new, game.machine.program.floor)
            else:
                continue
            name = store_name(store, owner)
            yield f"{with_capital(name)} is {words}."
