"""What the matches of one version of the rules show: wins, minutes, hesitations, notes and answers."""

from __future__ import annotations

from collections import Counter, defaultdict
from difflib import unified_diff
from statistics import mean, median

from rulespec.interface.game import Game
from rulespec.interface.state import State
from rulespec.language.naming import spaced
from rulespec.language.questions import USUAL_QUESTIONS
from rulespec.playtest.figures import Json, as_json
from rulespec.playtest.statistics.intervals import share
from rulespec.table.evaluator import offer_at
from rulespec.table.feedback import own_questions
from rulespec.table.journal import AIDS, Deliberation
from rulespec.table.playtests.folder import Played, Version, rules_lines
from rulespec_interpreter.graph.nodes import blanks

_MOST_PAUSES = 5
_SECONDS_IN_A_MINUTE = 60


def version_figures(version: Version, previous: Game | None, current: Game) -> Json:
    game = version.game
    finished = [played for played in version.matches if played.match.state.result]
    minutes = [found for played in finished if (found := _minutes(played)) is not None]
    return {
        "version": version.number,
        "is_current": rules_lines(game) == rules_lines(current),
        "changes": _changes(previous, game) if previous else [],
        "players": game.players,
        "variants": list(game.variants),
        "options": dict(game.options),
        "seats": list(game.seats),
        "matches": list(map(_match, version.matches)),
        "finished": len(finished),
        "wins_by_seat": [_share([_result(played, seat) for played in finished]) for seat in range(game.players)],
        "draws": as_json(share(sum(map(_is_a_draw, finished)), len(finished))) if finished else None,
        "against_bots": _against_bots(finished),
        "people": _people(version.matches),
        "median_minutes": median(minutes) if minutes else None,
        "median_turns": median(played.match.state.turn for played in finished) if finished else None,
        "decisions": _decisions(version.matches),
        "longest_pauses": _longest_pauses(version.matches),
        "notes": [_with_seat(note._asdict(), played) for played in version.matches for note in played.journal.notes],
        "questions": _questions(version),
    }


def _changes(old: Game, new: Game) -> list[str]:
    lines = list(unified_diff(rules_lines(old), rules_lines(new), n=0))[2:]
    return [f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-"]


def _minutes(played: Played) -> float | None:
    return round(played.journal.seconds / _SECONDS_IN_A_MINUTE, 2) if played.journal.id else None


def _result(played: Played, seat: int) -> float:
    assert played.match.state.result
    return played.match.state.result[seat]


def _is_a_draw(played: Played) -> bool:
    return max(_result(played, seat) for seat in range(played.match.game.players)) == 0.5


def _share(results: list[float]) -> Json | None:
    """Of wins, which score 1."""
    return as_json(share(results.count(1), len(results))) if results else None


def _match(played: Played) -> Json:
    state = played.match.state
    people = played.people()
    seats = range(state.game.players)
    return {
        "file": played.file,
        "when": played.when,
        "minutes": _minutes(played),
        "turns": state.turn,
        "ending": state.ending,
        "result": state.result and list(state.result),
        "is_person": [seat in people for seat in seats],
        "names": [played.name_of(seat) if seat in people else "" for seat in seats],
    }


def _against_bots(finished: list[Played]) -> Json | None:
    """In the matches that had both: how often a person won, and how often one would if all seats were equal."""
    mixed = [(one, people) for one in finished if 0 < len(people := one.people()) < one.match.game.players]
    if not mixed:
        return None
    return {
        "matches": len(mixed),
        "people_win": _share([max(_result(played, seat) for seat in people) for played, people in mixed]),
        "share_of_seats": mean(len(people) / played.match.game.players for played, people in mixed),
    }


def _people(matches: list[Played]) -> list[Json]:
    """By name. All who gave none are counted together."""
    results: defaultdict[str, list[float | None]] = defaultdict(list)
    seconds: defaultdict[str, list[float]] = defaultdict(list)
    for played in matches:
        for seat in played.people():
            results[played.name_of(seat)].append(_result(played, seat) if played.match.state.result else None)
            deliberations = (move.deliberation for move in played.match.moves if move.by == seat)
            seconds[played.name_of(seat)] += [deliberation.seconds for deliberation in deliberations if deliberation]
    return [
        {
            "name": name,
            "matches": len(scores),
            "wins": scores.count(1),
            "draws": scores.count(0.5),
            "unfinished": scores.count(None),
            "median_seconds": median(seconds[name]) if seconds[name] else None,
        }
        for name, scores in sorted(results.items())
    ]


def _decision_name(state: State) -> str:
    """Its question or, if that has blanks or there is none, its rule."""
    offer = offer_at(state)
    asked = "".join(part if isinstance(part, str) else "…" for part in offer.prompt)
    return spaced(offer.name) if not asked or (offer.is_a_rule and blanks(offer.prompt)) else asked


def _timed(matches: list[Played]) -> list[tuple[Played, int, Deliberation]]:
    numbered = ((played, n) for played in matches for n in played.moves_by_people())
    return [(played, n, deliberation) for played, n in numbered if (deliberation := played.match.moves[n].deliberation)]


def _decisions(matches: list[Played]) -> list[Json]:
    """The slowest first."""
    deliberations: defaultdict[str, list[Deliberation]] = defaultdict(list)
    for played, move, deliberation in _timed(matches):
        deliberations[_decision_name(played.match.state_before(move))].append(deliberation)
    rows: list[Json] = [
        {
            "decision": name,
            "made": len(made),
            "median_seconds": median(deliberation.seconds for deliberation in made),
            "longest_seconds": max(deliberation.seconds for deliberation in made),
            **{what: sum(what in deliberation.asked for deliberation in made) for what in AIDS},
        }
        for name, made in deliberations.items()
    ]
    return sorted(rows, key=lambda row: -row["median_seconds"])


def _longest_pauses(matches: list[Played]) -> list[Json]:
    slowest = sorted(_timed(matches), key=lambda timed: -timed[2].seconds)[:_MOST_PAUSES]
    return [_pause(*timed) for timed in slowest]


def _pause(played: Played, position: int, deliberation: Deliberation) -> Json:
    state = played.match.state_before(position)
    assert state.actor is not None
    moment = {"seat": state.actor, "name": played.name_of(state.actor), "move": position + 1, "turn": state.turn}
    choice = {"decision": _decision_name(state), "chose": played.match.moves[position].label}
    return _with_seat({**moment, **choice, "seconds": deliberation.seconds, "asked": list(deliberation.asked)}, played)


def _with_seat(entry: Json, played: Played) -> Json:
    """With its file and its seat in words. A name that was given later still counts."""
    seat = entry["seat"]
    words = dict(enumerate(played.match.game.seats)).get(seat, "a spectator")
    return {**entry, "file": played.file, "seat": words, "name": entry["name"] or played.name_of(seat)}


def _questions(version: Version) -> list[Json]:
    own = own_questions(version.game)
    choices = dict(USUAL_QUESTIONS if own is None else own)
    answers: defaultdict[str, list[Json]] = defaultdict(list)
    for played in version.matches:
        for answer in played.journal.answers:
            answers[answer.question].append(_with_seat({"seat": answer.seat, "name": answer.name}, played))
            answers[answer.question][-1]["text"] = answer.text
    return [_question(words, choices.get(words, ()), given) for words, given in answers.items()]


def _question(words: str, choices: tuple[str, ...], answers: list[Json]) -> Json:
    counts = Counter(answer["text"] for answer in answers)
    is_a_scale = all(text in choices and text.removeprefix("-").isdecimal() for text in counts)
    return {
        "question": words,
        "counts": {choice: counts[choice] for choice in choices},
        "mean": mean(map(int, counts.elements())) if is_a_scale else None,
        "answers": answers,
    }
