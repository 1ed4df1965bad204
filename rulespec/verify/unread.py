"""Finds values in a `say` that are so secret that every player would read "(secret)"."""

from __future__ import annotations

import random
from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.interface.narration import opening
from rulespec.language.report import Problem
from rulespec.verify.alternative_plays import sampled_plays
from rulespec_interpreter.graph.nodes import Tell, Tone
from rulespec_interpreter.graph.span import Span


def sayings_that_nobody_can_read(game: Game) -> Iterator[Problem]:
    """By a short, seeded sample of play. A component is left alone: "a card" may be just what was meant."""
    suspects = {tell.at for tell in game.rules.graph.effects() if isinstance(tell, Tell) and _guarded_blanks(tell)}
    unread: dict[Span, None] = {}
    dice = random.Random(0)
    for moves in sampled_plays(game, dice, lambda: bool(suspects)):
        steps = [opening(game), *(move.step for move in moves)]
        for told in (told for step in steps for told in step.told if told.tell.at in suspects):
            guarded = _guarded_blanks(told.tell)
            if any(not told.audiences[number] for number in guarded):
                unread[told.tell.at] = None
            elif guarded:
                suspects.remove(told.tell.at)
    return (Problem("nobody-can-read", at) for at in unread if at in suspects)


def _guarded_blanks(tell: Tell) -> list[int]:
    """Those of a `say` that have an audience, and that no component coming into sight can make known."""
    parts = zip(tell.audiences, tell.keys, strict=True) if tell.tone is Tone.SAY else ()
    return [number for number, (audience, key) in enumerate(parts) if audience and not key]
