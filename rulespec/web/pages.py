"""All that a browser is sent of a match. It is made from one seat's view and story, and from the rules."""

from __future__ import annotations

import json
from typing import Any

from rulespec.errors import Diagnostic, UsageError
from rulespec.interface.narration import Line, Listener, view_for
from rulespec.language.naming import joined
from rulespec.table.match import Match
from rulespec.table.menu import Menu, Option
from rulespec.table.saves import label_of
from rulespec.table.scene import Piece, Scene
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.wording import outcome, rules_in_words, title
from rulespec_interpreter.graph.nodes import Tone

Message = dict[str, Any]

_MOST_BUTTONS = 12
_MOST_LINES = 500


def _fields(part: object) -> Message:
    if isinstance(part, Piece):
        drawn = {"label": part.label, "pips": part.pips, "copy_number": part.copy_number}
        return {**vars(part), **drawn, "card": part.card is not None}
    return vars(part)


def as_text(message: Message) -> str:
    return json.dumps(message, default=_fields, separators=(",", ":"))


def table_page(scenes: SceneBuilder, match: Match, seat: int | None, listener: int | Listener | None) -> Message:
    game = match.game
    state = match.state
    story = match.story(listener)
    deciders = _deciders(match, view_for(state, listener).actor)
    if seat is not None and seat != match.actor:
        story = [*story, *match.early_story(seat)]
        state = match.decision(seat) or state
    scene = scenes.scene_of(state, match.before_last_move(listener), listener)
    return {
        "type": "table",
        "title": title(game),
        "note": match.note,
        "seat": seat,
        "seats": [name if name == "human" else "bot" for name in match.seats],
        "rules": [section._asdict() for section in rules_in_words(game)],
        "scene": scene,
        "story": [{"tone": line.tone.value, "text": line.text, "seat": line.seat} for line in story[-_MOST_LINES:]],
        "roll": None if _has_dice(scene) else _roll(story),
        "deciders": deciders,
        "status": _status(match, seat, deciders),
        "is_over": match.actor is None,
    }


def _deciders(match: Match, known_actor: int | None) -> list[int]:
    if known_actor is None or match.actor is None:
        return []
    return [seat for seat in range(match.game.players) if seat == known_actor or match.preview(seat).decision]


def problem_texts(match: Match, diagnostics: list[Diagnostic], is_for_host: bool) -> list[str]:
    """Even the line that broke can tell a secret, so only the host, who has to mend it, is told which."""
    if match.game.rules.graph.has_secrets and not match.is_open and not is_for_host:
        return ["The rules have broken, and the host has been told where."] if diagnostics else []
    return [describe(problem) for problem in match.as_told(diagnostics)]


def describe(problem: Diagnostic) -> str:
    return f"{problem.message}\n{problem.line} | {problem.quote}\n{problem.hint}".strip()


def _status(match: Match, seat: int | None, deciders: list[int]) -> str:
    if match.problems:
        return "The rules have broken, so the match cannot go on."
    if match.actor is None:
        return outcome(match.state)
    if seat is not None and match.decision(seat):
        return "Your decision"
    names = [match.game.seats[other] for other in deciders if other != seat]
    return f"Waiting for {joined(names)}" if names else "Waiting for something to be decided"


def _has_dice(scene: Scene) -> bool:
    heaps = (one for area in (*scene.players, *scene.shared) for heap in area.heaps for one in (heap, *heap.parts))
    return any(piece.shape == "die" for heap in heaps for piece in heap.pieces)


def _roll(story: list[Line]) -> Message | None:
    """The last die or coin, if it fell in this turn or the one before."""
    turns = 0
    for line in reversed(story):
        turns += line.tone is Tone.TURN
        if turns > 1:
            break
        if line.tone is Tone.CHANCE:
            return {"text": line.text, "face": line.face} if line.face else None
    return None


def _options(menu: Menu) -> list[tuple[Option, str]]:
    """Each with its role: a `thing` is clicked on the table, if it is there; a `button` is always a button."""
    things = [(option, "thing") for option in menu.things]
    if menu.size <= _MOST_BUTTONS and not menu.is_midway:
        return [(option, "shortcut") for option, _ in things] + [(option, "button") for option in menu.distinct]
    actions = [option for option in menu.actions if len(menu.actions) > 1 and not option.then.choice]
    # Under several actions, a thing that is not on the table is reached through its action.
    shown = [(option, "shortcut") for option, _ in things] if len(actions) > 1 else things
    return shown + [(option, "button") for option in actions + menu.finishes]


def _is_final(menu: Menu, option: Option, role: str) -> bool:
    """A subset is confirmed with a button, as a slip among several cards is easily made."""
    return option.then.choice is not None and (role == "button" or not menu.is_gathering)


def _words(menu: Menu, option: Option, role: str) -> str:
    return label_of(option.then.choice) if option.then.choice and _is_final(menu, option, role) else option.text


def follow(menu: Menu, path: object) -> Menu:
    """A path is the position of each option that was picked."""
    if not isinstance(path, list):
        raise UsageError("That request has no path.")
    is_complete = False
    for position in path:
        options = [] if is_complete else _options(menu)
        if type(position) is not int or not 0 <= position < len(options):
            raise UsageError("That is not one of the choices.")
        option, role = options[position]
        is_complete = _is_final(menu, option, role)
        menu = option.then
    return menu


def menu_page(menu: Menu, path: list[int]) -> Message:
    assert menu.state.actor is not None
    return {
        "path": path,
        "prompt": menu.state.view(menu.state.actor).prompt,
        "picked": menu.picked,
        "wanted": menu.wanted,
        "is_midway": menu.is_midway,
        "options": [
            {
                "text": _words(menu, option, role),
                "role": role,
                "targets": option.targets,
                "is_final": _is_final(menu, option, role),
            }
            for option, role in _options(menu)
        ],
    }
