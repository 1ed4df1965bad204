"""One step of a decision as a browser is sent it. A path is the position of each option that was picked."""

from __future__ import annotations

from typing import NamedTuple

from rulespec.errors import UsageError
from rulespec.table.menu import Menu, MenuItem
from rulespec.table.saves import label_of
from rulespec.web.pages import Message
from rulespec.web.placing_pages import placing_page

_MOST_BUTTONS = 12


class _Step(NamedTuple):
    menu: Menu
    option: MenuItem
    role: str


def _options(menu: Menu) -> list[tuple[MenuItem, str]]:
    """Each with its role: a `thing` is clicked on the table, if it is there; a `button` is always a button."""
    things = [(option, "thing") for option in menu.things]
    if menu.size <= _MOST_BUTTONS and not menu.is_midway:
        return [(option, "shortcut") for option, _ in things] + [(option, "button") for option in menu.distinct]
    actions = [option for option in menu.actions if len(menu.actions) > 1 and not option.then.choice]
    # Under several actions, a thing that is not on the table is reached through its action.
    shown = [(option, "shortcut") for option, _ in things] if len(actions) > 1 else things
    return shown + [(option, "button") for option in actions + menu.finishes]


def _is_final(menu: Menu, option: MenuItem, role: str) -> bool:
    """A slip among several cards is easily made, so a subset is confirmed. So is taking a piece off the board."""
    return option.then.choice is not None and (role == "button" or not (menu.is_gathering or option.then.destination))


def _words(menu: Menu, option: MenuItem, role: str) -> str:
    return label_of(option.then.choice) if option.then.choice and _is_final(menu, option, role) else option.text


def _walk(menu: Menu, path: object) -> list[_Step]:
    if not isinstance(path, list):
        raise UsageError("That request has no path.")
    steps: list[_Step] = []
    for position in path:
        options = [] if steps and _is_final(*steps[-1]) else _options(menu)
        if type(position) is not int or not 0 <= position < len(options):
            raise UsageError("That is not one of the choices.")
        steps.append(_Step(menu, *options[position]))
        menu = steps[-1].option.then
    return steps


def follow(first: Menu, path: object) -> Menu:
    steps = _walk(first, path)
    return steps[-1].option.then if steps else first


def without_step(first: Menu, path: list[int], number: object) -> list[int]:
    """The path with one pick put back. Later members of the same subset stay picked, as far as they can."""
    steps = _walk(first, path)
    if type(number) is not int or not 0 <= number < len(steps):
        raise UsageError("That was not picked.")
    kept = path[:number]
    menu = steps[number].menu
    for step in steps[number + 1 :] if menu.is_gathering else ():
        options = _options(menu)
        same = [n for n, (one, role) in enumerate(options) if role != "button" and _is_alike(one, step.option)]
        if step.menu.is_midway and same:
            kept.append(same[0])
            menu = options[same[0]][0].then
    return kept


def _is_alike(one: MenuItem, other: MenuItem) -> bool:
    return (one.text, one.targets) == (other.text, other.targets)


def menu_page(first: Menu, path: list[int]) -> Message:
    steps = _walk(first, path)
    menu = steps[-1].option.then if steps else first
    assert menu.state.actor is not None
    return {
        "path": path,
        "trail": [step.option.targets for step in steps],
        "prompt": menu.state.view(menu.state.actor).prompt,
        "picked": menu.picked,
        "wanted": menu.wanted,
        "is_midway": menu.is_midway,
        "placing": placing_page(menu, [option for option, _ in _options(menu)]),
        "options": [
            {
                "text": _words(menu, option, role),
                "role": role,
                "targets": option.then.destination if role == "button" and menu.made else option.targets,
                "is_final": _is_final(menu, option, role),
            }
            for option, role in _options(menu)
        ],
    }
