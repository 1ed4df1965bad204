"""One step of a menu as a numbered list, from which an answer picks."""

from __future__ import annotations

import math
import re
from itertools import count

from rich.cells import cell_len
from rich.text import Text

from rulespec.table.menu import MOST_LISTED, Menu, MenuItem
from rulespec.table.placing import pictured
from rulespec.terminal.tiles import draw_gallery
from rulespec.terminal.typed_words import having_words, walk, words

_MOST_WHOLE = 15
_MOST_SHOWN = 60
_MOST_IN_ONE_COLUMN = 4
MOST_DIGITS = 9  # in a number that is typed to pick something


class NumberedMenu:
    def __init__(self, menu: Menu) -> None:
        self.asked_about = menu  # with the picks that were typed, and none that went without saying
        while len(steps := _steps(menu)) == 1 and not steps[0].then.choice:
            menu = steps[0].then
        self.menu = menu
        self.options = _numbered(_shown(menu, steps), [step.text for step in steps])

    def lines(self, width: int, in_full: bool = False) -> list[Text]:
        heading = [*self._instruction(), *draw_gallery(pictured(self.menu, _is_whole(self.menu)), width)]
        if len(self.options) > _MOST_SHOWN and not in_full:
            example = list(self.options.values())[len(self.options) // 2].text
            return [*heading, Text(f"There are {len(self.options):,} choices. Type one, such as {example}, or `list`.")]
        digits = max(len(str(key)) for key in self.options)
        items = [Text.assemble((f"{key:>{digits + 2}}) ", "bold cyan"), one.text) for key, one in self.options.items()]
        pitch = max(cell_len(item.plain) for item in items) + 1
        columns = max(width // pitch, 1)
        rows = len(items) if len(items) <= _MOST_IN_ONE_COLUMN else math.ceil(len(items) / columns)
        for item in items:
            item.pad_right(pitch - item.cell_len)
        lines = [Text().join(items[row::rows]) for row in range(rows)]
        for line in lines:
            line.rstrip()
        return [*heading, *lines]

    def _instruction(self) -> list[Text]:
        """None is needed above a list of whole choices."""
        menu = self.menu
        are_all_choices = all(option.then.choice for option in self.options.values())
        if _is_whole(menu) or (are_all_choices and not menu.is_gathering):
            return []
        lead = f"{', '.join(menu.picked)}: now pick" if menu.picked else "Pick"
        if len(menu.actions) > 1:
            return [Text(f"{lead} an action.")]
        several = ", all at once if you like" if menu.is_gathering and not menu.is_midway else ""
        return [Text(f"{lead} {menu.wanted}{several}.")]

    def exact(self, typed: str) -> Menu | None:
        """For a whole label, which comes before any command of the same name."""
        menu = self.menu
        wanted = words(typed)
        options = [*self.options.values(), *(menu.whole if menu.size <= MOST_LISTED else ())]
        found = [option for option in options if option.text == typed]
        found = found or [option for option in options if wanted and words(option.text) == wanted]
        return found[0].then if found else None

    def afresh(self, typed: str) -> Menu | None:
        """Halfway through a decision, only a whole choice, or what begins as one does, may leave the action in hand."""
        if typed.isdigit():
            return None
        actions = self.menu.offered
        starts = [*(action.name for action in actions), *(part for action in actions for part in action.label.text[:1])]
        is_a_start = any(words(start)[:1] == words(typed)[:1] != [] for start in starts if isinstance(start, str))
        return self.answer(typed) if is_a_start else self.exact(typed)

    def answer(self, typed: str) -> Menu | None:
        """What is left of the menu, or None if the answer fits nothing."""
        menu = self.menu
        wanted = words(typed)
        if not typed and len(self.options) == 1:
            return next(iter(self.options.values())).then
        keys = {str(key): option for key, option in self.options.items()}
        if len(wanted) == 1 and wanted[0] in keys:
            return keys[wanted[0]].then
        if not wanted:
            return None
        if found := self.exact(typed):
            return found
        if menu.is_gathering and all(word in keys for word in wanted):
            return walk(menu, [word for key in wanted for word in words(keys[key].text)])
        if len(wanted) == 1 and wanted[0].isdigit():
            return None
        walked = walk(menu, wanted)
        is_listable = not menu.has_subsets and menu.size <= MOST_LISTED
        is_walked_far = walked is not None and len(wanted) > 1
        if is_listable and not is_walked_far and (narrowed := having_words(menu, typed)):
            return narrowed
        begun = [one for one in keys.values() if typed.isalpha() and one.text.casefold().startswith(typed.casefold())]
        return walked or (begun[0].then if len(begun) == 1 else None)


def _is_whole(menu: Menu) -> bool:
    return menu.size <= _MOST_WHOLE and not menu.is_midway


def _steps(menu: Menu) -> list[MenuItem]:
    if _is_whole(menu):
        return menu.distinct
    return menu.actions if len(menu.actions) > 1 else menu.things + menu.finishes


def _shown(menu: Menu, steps: list[MenuItem]) -> list[MenuItem]:
    """A step that leaves one choice is shown as that choice."""
    if _is_whole(menu) or (menu.is_gathering and len(menu.actions) == 1):
        return steps
    wholes = [step.then.whole[0] if step.then.size == 1 else None for step in steps]
    # Beside whole choices, a step that leads to more must not look like one.
    dots = " …" if any(wholes) else ""
    return [whole or step._replace(text=step.text + dots) for whole, step in zip(wholes, steps, strict=True)]


def _numbered(options: list[MenuItem], steps: list[str]) -> dict[int, MenuItem]:
    """A step with a number of its own, such as `bid 5`, is listed under it: there, 5 must never mean a bid of 6."""
    bare = {position: int(text) for position, text in enumerate(steps) if re.fullmatch(r"-?[0-9]{1,10}", text)}
    numbers = [
        [int(word) for word in re.split(r",? ", text) if word.isdecimal() and len(word) <= MOST_DIGITS]
        for text in steps
    ]
    own = {position: found[0] for position, found in enumerate(numbers) if len(found) == 1} | bare
    if len(set(own.values())) < len(own):
        own = bare
    first_with = {number: position for position, number in reversed(own.items())}
    own = {position: number for number, position in first_with.items()}
    spare = (number for number in count(1) if number not in own.values())
    keys = [own[position] if position in own else next(spare) for position in range(len(options))]
    return dict(sorted(zip(keys, options, strict=True), key=lambda pair: pair[0]))
