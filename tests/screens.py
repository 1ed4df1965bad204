"""A seat's screen as plain text."""

from rich.text import Text

from rulespec.table.menu import Menu
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.wording import outcome
from rulespec.terminal.numbered_menu import NumberedMenu
from rulespec.terminal.screen import draw_scene, prompt


def screen_text(state, seat, width=80):
    """All that a seat is shown of a position, without colour: the table and, at its decision, the question."""
    scenes = SceneBuilder(state.game)
    lines = draw_scene(scenes.scene_of(state, None, seat), width)
    if seat is not None and state.actor == seat:
        lines += [prompt(scenes, state), *NumberedMenu(Menu.of(state)).lines(width, in_full=True)]
    elif state.actor is None:
        lines.append(Text(outcome(state)))
    return "\n".join(line.plain for line in lines)
