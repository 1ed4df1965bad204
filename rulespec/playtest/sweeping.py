"""Plays a game at every combination of some options and player counts, and ranks them by the designer's targets."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import product
from pathlib import Path

from rulespec.bots.names import read_name
from rulespec.bots.own import source_of
from rulespec.errors import UsageError
from rulespec.game import Game, load_texts
from rulespec.language.measures import Target
from rulespec.language.naming import counted, joined
from rulespec.playtest.figures import Json, as_json, figures, needs_watching, shares, verdict
from rulespec.playtest.intervals import Estimate
from rulespec.playtest.plan import Plan, default_max_turns, line_up
from rulespec.playtest.runs import Runner
from rulespec.playtest.study import quota
from rulespec.playtest.tally import is_nearly_all_finished
from rulespec.playtest.wording import setting_in_words, written

FORMAT = 1
MOST_SETTINGS = 1_000
_WORK_A_SETTING = 150_000_000
_MOST_NAMED = 6

Setting = dict[str, str]


def settings_of(varied: tuple[str, ...]) -> list[Setting]:
    """From texts such as `squares=5..12`, `goal=20..100 by 20` or `ace=1,11`."""
    axes: dict[str, list[str]] = {}
    for text in varied:
        name, _, listed = (part.strip() for part in text.partition("="))
        values: list[str] = []
        for part in filter(None, map(str.strip, listed.split(","))):
            if ends := re.fullmatch(r"(-?[0-9]{1,9}) ?\.\. ?(-?[0-9]{1,9})(?: by ([1-9][0-9]{0,8}))?", part):
                values += map(str, range(int(ends[1]), int(ends[2]) + 1, int(ends[3] or 1))[: MOST_SETTINGS + 1])
            else:
                values.append(part)
        if not values or (name == "players" and not all(re.fullmatch("[0-9]{1,2}", value) for value in values)):
            raise UsageError(f"`--vary {text}` needs values, as in `--vary {name}=2..5` or `--vary {name}=2,4`.")
        axes[name] = list(dict.fromkeys(axes.get(name, []) + values))
    if math.prod(map(len, axes.values())) > MOST_SETTINGS:
        raise UsageError(f"A sweep can have at most {MOST_SETTINGS:,} settings.")
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def game_at(game: Game, setting: Setting) -> Game:
    options = {name: value for name, value in setting.items() if name != "players"}
    players = int(setting.get("players", game.players))
    return load_texts(game.source.texts, replace(game.settings, players=players, options=game.options | options))


def question(game: Game, bots: str, games: int | None, max_turns: int | None) -> str:
    """Stands for all that a setting's figures depend on, but the seed."""
    own = [source_of(name) for name in map(str.strip, bots.split(",")) if read_name(name).kind == "own"]
    return blake2b(repr((game.identity, bots, games, max_turns, *own)).encode(), digest_size=8).hexdigest()


def resume(path: Path, asked: str, seed: int | None) -> Json | None:
    """The results so far, if there are any."""
    if not path.exists():
        return None
    try:
        stored: Json = json.loads(path.read_text("utf-8-sig"))
        version = stored["rulespec_sweep"]
        if version > FORMAT:
            raise UsageError(f"`{path}` was written by a later version of rulespec.")
        if stored["question"] != asked or seed not in (None, stored["seed"]):
            raise UsageError(
                f"`{path}` holds a sweep of other rules, bots, games or seed. Name another with `--results`."
            )
        for row in stored["settings"]:
            _rank(row), setting_in_words(row["setting"]), [written(figure) for figure in row["figures"].values()]
    except UsageError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise UsageError(f"`{path}` is not the results of a sweep. Name another with `--results`.") from None
    return stored


def sweep(game: Game, settings: list[Setting], stored: Json, runner: Runner, keep: Callable[[Json], None]) -> Json:
    """Plays the settings that `stored` lacks, and hands it to `keep` after each. Gives the report."""
    done = [row["setting"] for row in stored["settings"]]
    waiting = [setting for setting in settings if setting not in done]
    # Each value is tried first, so that a bad one is refused before hours of play.
    for pair in dict.fromkeys(pair for setting in waiting for pair in setting.items()):
        line_up(stored["bots"], game_at(game, next(one for one in waiting if pair in one.items())))
    try:
        for position, setting in enumerate(waiting, len(settings) - len(waiting) + 1):
            row = _play(
                game_at(game, setting), stored, runner, f"{setting_in_words(setting)} ({position} of {len(settings)})"
            )
            if runner.is_interrupted:
                break
            stored["settings"].append({"setting": setting, **row})
            keep(stored)
    except KeyboardInterrupt:
        runner.is_interrupted = True
    rows = sorted((row for row in stored["settings"] if row["setting"] in settings), key=_rank)
    return {
        "game": game.name,
        **{key: stored[key] for key in ("bots", "seed")},
        "interrupted": runner.is_interrupted,
        "findings": list(_findings(rows, len(settings), stored["bots"])),
        "varied": {name: list(dict.fromkeys(setting[name] for setting in settings)) for name in settings[0]},
        "shares": [name for name, is_share in shares(game).items() if is_share],
        "settings": rows,
    }


def _play(game: Game, stored: Json, runner: Runner, doing: str) -> Json:
    bots = line_up(stored["bots"], game)
    max_turns = stored["max_turns"] or default_max_turns(bots)
    plan = Plan(bots, stored["seed"], max_turns, needs_watching(game), has_default_cap=not stored["max_turns"])
    run = runner.run(game, plan, quota(plan, stored["games"], _WORK_A_SETTING), doing)
    found, targets = figures(run), game.rules.measures.targets
    # Draws and shared wins change what a fair share is.
    average = sum(run.tally.wins_by_seat()) / game.players / max(run.tally.finished, 1)
    fair = Target("first mover wins", "", average, average)
    return {
        "games": run.tally.games,
        "unfinished": run.tally.unfinished,
        "figures": {name: as_json(estimate) for name, estimate in found.items()},
        "targets": {target.name: verdict(target, found.get(target.name)) for target in targets},
        "distance": sum(
            _distance(target, found.get(target.name), run.tally.unfinished / max(run.tally.games, 1))
            for target in targets or [fair]
        ),
    }


def _distance(target: Target, figure: Estimate | None, unfinished: float) -> float:
    """How far a figure is from its target, from 0 to 1, so that figures of any size can be added.

    A figure that the `unfinished` share of the games could still change is at least that share away, unless it is met.
    """
    if figure is None:
        return 1
    nearest = min(max(figure.value, target.low), target.high)
    distance = abs(figure.value - nearest) / (abs(figure.value) + abs(nearest)) if figure.value != nearest else 0
    is_open = (figure.at_least or figure.finished_only) and verdict(target, figure) != "met"
    return max(distance, unfinished) if is_open else distance


def _rank(row: Json) -> tuple[int, float, int]:
    verdicts = list(row["targets"].values())
    return verdicts.count("missed") + verdicts.count("not measured"), float(row["distance"]), -verdicts.count("met")


def _some_of(rows: list[Json]) -> str:
    named = [setting_in_words(row["setting"]) for row in rows]
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1:,} more settings"]
    return joined(named)


def _findings(rows: list[Json], wanted: int, bots: str) -> Iterator[str]:
    if len(rows) < wanted:
        yield f"Interrupted after {len(rows)} of {counted(wanted, 'setting')}. The same command goes on from there."
    if not rows:
        return
    if stalled := [row for row in rows if not is_nearly_all_finished(row["games"], row["unfinished"])]:
        yield (
            f"Games were stopped unfinished with {_some_of(stalled)}. Each counts as at least that long, and as "
            "open to any result. `--max-turns` moves the limit, and has every game played."
        )
    if unplayed := [row for row in rows if not row["games"]]:
        yield f"No game ended in time with {_some_of(unplayed)}. Name a number of `--games` to wait for them."
    if not rows[0]["targets"]:
        yield "The file has no `targets`, so settings are ranked by how near the first mover is to a fair share."
        return
    met = [setting_in_words(row["setting"]) for row in rows if set(row["targets"].values()) == {"met"}]
    unclear = [
        setting_in_words(row["setting"]) for row in rows if _rank(row)[0] == 0 and "unclear" in row["targets"].values()
    ]
    if met:
        yield f"With {bots} bots, every target is met by {joined(met)}."
    if unclear:
        yield f"With {bots} bots, it takes more `--games` to tell whether every target is met by {joined(unclear)}."
    if not met and not unclear:
        yield f"With {bots} bots, no setting meets every target."
