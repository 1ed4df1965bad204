"""Names the actions between which players choose."""

from __future__ import annotations

from rulespec.interface.game import Game
from rulespec.language.naming import spaced
from rulespec_interpreter.graph.nodes import Action, Offer


def action_names(game: Game) -> dict[int, str]:
    """By number, the actions that a player can be offered beside others."""
    numbers = game.rules.graph.action_numbers()
    names = {}
    for offer in game.rules.graph.offers():
        for action in offer.actions if offer.actor and len(offer.actions) > 1 else ():
            names[numbers[action.at, action.name]] = _action_name(offer, action), offer.name
    plain = [name for name, _ in names.values()]
    return {
        number: name if plain.count(name) == 1 else f"{name} (in {spaced(rule)})"
        for number, (name, rule) in sorted(names.items())
    }


def _action_name(offer: Offer, action: Action) -> str:
    if offer.name != "agree":
        return spaced(action.name)
    deed = "".join(part if isinstance(part, str) else "…" for part in offer.prompt[1:-1])
    return f"{'agree' if action.name == 'yes' else 'refuse'} to {deed}"


def ways_to_decline(game: Game) -> set[int]:
    """The actions that pick nothing where the only other picks something, such as `finish` beside `buy`."""
    numbers = game.rules.graph.action_numbers()
    pairs = (offer.actions for offer in game.rules.graph.offers() if len(offer.actions) == 2)
    choices = (pair for pair in pairs if any(action.picks for action in pair))
    return {numbers[action.at, action.name] for pair in choices for action in pair if not action.picks}
