"""Finds the picks and the choices that some typed words name."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from rulespec.language.naming import spaced
from rulespec.table.menu import Menu, MenuItem

_SUITS = str.maketrans("♣♦♥♠−", "cdhs-")


def words(text: str) -> list[str]:
    """Case and punctuation do not matter, and `5h` is the `5♥`."""
    plain = unicodedata.normalize("NFKC", spaced(text).replace("…", "")).casefold().translate(_SUITS)
    return re.findall(r"(?:(?<!\w)[-+](?=\d))?\w+|[^\w\s\x21-\x7e]", plain)


def having_words(menu: Menu, typed: str) -> Menu | None:
    """What is left of a menu if only the choices with all these words are kept."""
    wanted = Counter(words(typed))
    fitting = [option for option in menu.distinct if wanted <= Counter(words(option.text))]
    if len(fitting) <= 1:
        return fitting[0].then if fitting else None
    if len(fitting) == len(menu.distinct):
        return menu
    return Menu.of(menu.state, [option.then.choices()[0] for option in fitting], (f"With {typed}",))


def walk(first: Menu, typed: list[str]) -> Menu | None:
    """Follows words through the steps of a menu, passing over those that every label has."""
    texts = [part for action in first.offered for part in action.label.text if isinstance(part, str)]
    filler = {"and", *words(" ".join(texts))}
    menu = first
    wanted = typed
    last: list[str] = []
    while wanted:
        fitting = _named_whole(menu, wanted, last)
        if not fitting and wanted[0] not in filler:
            fitting = _named_in_part(menu, wanted[0], may_finish=menu is first)
        if fitting:
            used, option = max(fitting, key=lambda pair: pair[0])
            menu = option.then
            last = wanted[:used]
            wanted = wanted[used:]
        elif wanted[0] in filler:
            wanted = wanted[1:]
        else:
            return None
    if len(typed) > 1 and menu.is_midway and len(menu.finishes) == 1:
        return menu.finishes[0].then
    return None if menu is first else menu


def _next_steps(menu: Menu) -> list[MenuItem]:
    return menu.things + (menu.actions if len(menu.actions) > 1 else []) + menu.finishes


def _named_whole(menu: Menu, wanted: list[str], last: list[str]) -> list[tuple[int, MenuItem]]:
    """The steps whose names the words begin with, and how many words each takes. `last` named the step before."""
    named = [(words(option.text), option) for option in _next_steps(menu)]
    found = [(len(name), option) for name, option in named if name and wanted[: len(name)] == name]
    if last and _picks_a_pose(menu):  # its name begins with that of the piece, which is typed only once
        both = last + wanted
        found += [(len(name) - len(last), option) for name, option in named if both[: len(name)] == name]
    return found


def _named_in_part(menu: Menu, word: str, may_finish: bool) -> list[tuple[int, MenuItem]]:
    """The only step with this word. A word too many must not be taken for a part of the label of what is picked."""
    steps = (option for option in _next_steps(menu) if may_finish or option not in menu.finishes)
    found = [(1, option) for option in steps if word in words(option.text)]
    return found if len(found) == 1 else []


def _picks_a_pose(menu: Menu) -> bool:
    kinds = (pick.local.type.kind for action in menu.offered for pick in action.picks[len(menu.made) :][:1])
    return any(kind and kind.poses for kind in kinds)
