"""Steps through a finished or saved game."""

from __future__ import annotations

from rich.text import Text

from rulespec.interface.narration import Listener
from rulespec.table.match import Match
from rulespec.table.match_scene import match_scene
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.why import why_stuck
from rulespec.table.wording import outcome
from rulespec.terminal.keyboard import Keyboard
from rulespec.terminal.numbered_menu import MOST_DIGITS
from rulespec.terminal.screen import draw_refusals, draw_scene, draw_story

_MOST_TOLD = 2_000  # lines, after a jump
_HELP = "Enter goes on. Or type a step's number, `back`, `end`, `play` to play on from here, or `quit`."


def replay(match: Match, keyboard: Keyboard, is_open: bool) -> Match | None:
    """Gives the match so far, if asked to play on. Unless it `is_open`, it keeps its secrets."""
    scenes = SceneBuilder(match.game)
    sole_player = match.humans[0] if len(match.humans) == 1 else None
    listener = Listener.DESIGNER if is_open else sole_player
    stops = match.replay_stops(listener)
    told = 0
    # A record with a note is a trace, and what the note speaks of is at its end.
    at = len(stops) - 1 if match.note and not match.state.result else 0
    keyboard.say(_HELP, "dim")
    while True:
        now = match.until(stops[at])
        story = now.story(listener)
        scene = match_scene(scenes, now, listener)
        if (skipped := len(story) - told - _MOST_TOLD) > 0:
            keyboard.say(f"... {skipped:,} earlier lines; type a step's number to go there", "dim")
        keyboard.show(
            [*draw_story(scenes, story[told:][-_MOST_TOLD:]), Text(), *draw_scene(scene, keyboard.width), Text()]
        )
        told = len(story)
        is_last = at == len(stops) - 1
        if now.state.actor is None:
            keyboard.say(outcome(now.state), "bold")
        for problem in now.problems if is_open else now.as_told(now.problems):
            keyboard.say_unbroken(str(problem))
        if is_open:
            keyboard.show(draw_refusals(why_stuck(now), keyboard.width))
        keyboard.say(f"Step {at} of {len(stops) - 1}{'. Enter leaves.' if is_last else ''}", "bold")
        while True:
            try:
                word = keyboard.ask().casefold()
            except EOFError:
                # With nobody to ask, the game is told to its end.
                word = "quit" if is_last or keyboard.is_person else "end"
            steps = {"": at + 1, "next": at + 1, "back": at - 1, "start": 0, "end": len(stops) - 1}
            if word in ("quit", "exit") or (is_last and not word):
                return None
            if word == "play" and now.actor is not None and (is_open or is_last):
                return now
            if word in steps or (word.isdecimal() and len(word) <= MOST_DIGITS):
                at = max(0, min(steps[word] if word in steps else int(word), len(stops) - 1))
                break
            is_barred = word == "play" and not is_open
            keyboard.mistake("While a match is unfinished, that would tell its secrets." if is_barred else _HELP)
