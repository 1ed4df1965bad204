"""Guesses what was meant by a key that the format does not have."""

from __future__ import annotations

from rulespec.language.report import did_you_mean, nearest
from rulespec.language.syntax_errors import TIE_BREAK

_SYNONYMS = {
    "credit": "author authors designer designers by",
    "name": "title game",
    "about": "description summary overview goal objective text",
    "state": "variables resources zones",
    "components": "pieces",
    "end": "ending endings victory win game_over",
    "when": "if condition requires requirement",
    "do": "effect effects then steps action",
    "pick": "choose select target",
    "seen_by": "visible visible_to visibility",
    "starts": "start initial default",
}
_FINAL_SCORING = "Define the final score, as `player.score` under `define`. Or count it in `turn`, under an `if`."
# By a key that can stand there: words for what is written another way.
_ADVICE = {
    "winner": {
        "tiebreak tie_break tiebreaker tie_breaker": TIE_BREAK,
        "do score scoring final_scoring": _FINAL_SCORING,
    },
    "rules": {
        "setup turn round": "Indent it under `rules`.",
        "actions": "Indent it under `turn`, and that under `rules`.",
        "phases rounds": "Write each as a rule, and call them in order from `turn`, or from a rule called `round`.",
        "cards tiles tokens deck": "Under `components`, write `card: {from: cards.csv}`, or list them.",
        "score scoring final_scoring": _FINAL_SCORING,
    },
    "pick": {"cost": "Test it with `when: active.coins >= 2`, and pay it under `do`: `active.coins -= 2`."},
    "seen_by": {"hidden secret private face_down": "Write `seen_by: player`, or `seen_by: nobody`."},
}


def what_was_meant(key: str, known: list[str]) -> tuple[str | None, str]:
    """The key to read it as, if any, and a hint."""
    word = key.casefold().replace(" ", "_")
    if word in ("loser", "losers") and "winner" in known:
        return "winner", "Say who wins instead: `winner: others`, or `winner: players - ...`."
    for beside, advice in _ADVICE.items():
        for words, hint in advice.items():
            if beside in known and word in words.split():
                return None, hint
    for meant, words in _SYNONYMS.items():
        if meant in known and word in words.split():
            return meant, f"Did you mean `{meant}`?"
    return nearest(key, known), did_you_mean(key, known, True)
