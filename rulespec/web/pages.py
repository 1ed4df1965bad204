"""All that a browser is sent of a match. It is made from one seat's view and story, and from the rules."""

from __future__ import annotations

import json
from typing import Any

from rulespec.cards.tile_drawing import draw_tile
from rulespec.errors import Diagnostic
from rulespec.interface.narration import Line, Listener, view_for
from rulespec.language.naming import joined
from rulespec.language.questions import USUAL_QUESTIONS, Question
from rulespec.table.feedback import own_questions
from rulespec.table.match import Match
from rulespec.table.match_scene import match_scene
from rulespec.table.scene import Piece, Scene
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.seats import HUMAN
from rulespec.table.why import why_stuck
from rulespec.table.wording import outcome, rules_in_words, title
from rulespec_interpreter.graph.nodes import Tone

Message = dict[str, Any]

_MOST_LINES = 500


def _fields(part: object) -> Message:
    if isinstance(part, Piece):
        drawn = {"label": part.label, "pips": part.pips, "copy_number": part.copy_number}
        tile = part.tile and {"drawing": draw_tile(part.tile, part.colour), "has_sides": part.tile.has_sides}
        return {**vars(part), **drawn, "card": part.card is not None, "tile": tile}
    return vars(part)


def as_text(message: Message) -> str:
    return json.dumps(message, default=_fields, separators=(",", ":"))


def refusal(text: str) -> Message:
    return {"type": "refused", "text": text}


def match_page(
    scenes: SceneBuilder, match: Match, seat: int | None, step: int | None, is_record: bool, is_for_host: bool
) -> Message:
    """The table now or, in a replay, at a step. While play goes on, a replay shows only what the seat saw."""
    is_closed = is_record or match.is_open
    listener = Listener.DESIGNER if is_closed else seat
    stops = match.replay_stops(listener) if is_closed or step is not None else []
    if step is not None:
        step = min(step, len(stops) - 1)
        page = _table_page(scenes, match.until(stops[step]), None, listener)
    elif is_record or (is_closed and match.problems):
        page = _table_page(scenes, match, None, listener) | {"seat": seat}
    else:
        page = _table_page(scenes, match, seat, seat)
    if stops and page["deciders"]:
        page["status"] = f"{match.game.seats[page['deciders'][0]]} is about to decide"
    is_last = step in (None, len(stops) - 1)
    if not is_closed:
        problems = problem_texts(match, match.problems, is_for_host)
    else:
        problems = list(map(describe, match.problems)) if is_last else []
    is_note_new = is_last and not any(match.note in problem for problem in problems)
    return page | {
        "is_closed": is_closed,
        "step": step,
        "steps": len(stops),
        "problems": problems,
        "barred": why_stuck(match) if is_closed and is_last else [],
        "note": match.note if is_note_new else "",
        "closing": None if is_record or seat is None or not match.state.result else _closing(match, seat),
    }


def closing_questions(match: Match) -> list[Question]:
    own = own_questions(match.game)
    return USUAL_QUESTIONS if own is None else own


def _closing(match: Match, seat: int) -> Message:
    given = {answer.question: answer.text for answer in match.journal.answers if answer.seat == seat}
    questions = [{**one._asdict(), "given": given.get(one.words, "")} for one in closing_questions(match)]
    return {"match": match.journal.id, "questions": questions}


def _table_page(scenes: SceneBuilder, match: Match, seat: int | None, listener: int | Listener | None) -> Message:
    game = match.game
    story = match.story(listener)
    deciders = _deciders(match, view_for(match.state, listener).actor)
    if seat is not None and seat != match.actor:
        story = [*story, *match.early_story(seat)]
    scene = match_scene(scenes, match, listener)
    return {
        "type": "table",
        "title": title(game),
        "seat": seat,
        "seats": [HUMAN if name == HUMAN else "bot" for name in match.seats],
        "rules": [section._asdict() for section in rules_in_words(game)],
        "scene": scene,
        "story": [{"tone": line.tone.value, "text": line.text, "seat": line.seat} for line in story[-_MOST_LINES:]],
        "untold": max(len(story) - _MOST_LINES, 0),
        "chosen": [] if seat is None else [move.label for move in match.waiting_moves(seat)],
        "roll": None if _has_dice(scene) else _roll(story),
        "deciders": deciders,
        "status": _status(match, seat, deciders),
        "is_over": match.actor is None,
    }


def _deciders(match: Match, known_actor: int | None) -> list[int]:
    if known_actor is None or match.actor is None:
        return []
    return [seat for seat in range(match.game.players) if seat == known_actor or match.early_part(seat).decision]


def problem_texts(match: Match, diagnostics: list[Diagnostic], is_for_host: bool) -> list[str]:
    """Even the line that broke can tell a secret, so only the host, who has to mend it, is told which."""
    if match.game.rules.graph.has_secrets and not match.is_open and not is_for_host:
        return ["The rules have broken, and the host has been told where."] if diagnostics else []
    return [describe(problem) for problem in match.as_told(diagnostics)]


def describe(problem: Diagnostic) -> str:
    return f"{problem.message}\n{problem.line} | {problem.quote}\n{problem.hint}".strip()


def called(match: Match, seat: int) -> str:
    """A seat, with the name of the person in it."""
    name = match.journal.names.get(seat) if seat in match.humans else None
    return f"{match.game.seats[seat]} ({name})" if name else match.game.seats[seat]


def _status(match: Match, seat: int | None, deciders: list[int]) -> str:
    if match.problems:
        return "The rules have broken, so the match cannot go on."
    if match.actor is None:
        return outcome(match.state)
    if seat is not None and match.decision(seat):
        return "Your decision"
    names = [called(match, other) for other in deciders if other != seat]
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
            return {"text": line.text, "face": line.face, "title": f"last {line.rolled}"} if line.face else None
    return None
