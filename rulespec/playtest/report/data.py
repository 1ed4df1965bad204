"""Turns a playtest into the report: plain data, from which the summary and the page are made."""

from __future__ import annotations

from collections import Counter

from rulespec.playtest.experiments.actions import action_names
from rulespec.playtest.experiments.challenge import challenge_as_json
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.figures import (
    Json,
    Known,
    as_json,
    figures,
    lead_of_first_bot,
    length_quantile,
    mean_payoffs,
    metric_figure,
    of_ratio,
    shares,
)
from rulespec.playtest.presentation.headings import setup_of, targets_of
from rulespec.playtest.presentation.measure_groups import groups_of
from rulespec.playtest.presentation.wording import in_order
from rulespec.playtest.report.actions import loss
from rulespec.playtest.report.fairness import judged
from rulespec.playtest.report.findings import findings
from rulespec.playtest.running.contest import Match
from rulespec.playtest.running.plan import PHASES
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.worth.table import picks_as_json

_PERCENTILES = 10, 50, 90
_BARS = 30
_CHARTED = 0.995  # of the games, so that one freak does not squash the bars
_SHAPE = {"decisions": False, "choices": False, "stakes": False, "lead_changes": False, "out_of_turn": True}


def report(playtest: Playtest) -> Json:
    run = playtest.main
    game = run.game
    tally = run.tally
    found = figures(run)
    is_share = shares(game)
    estimates = _wins_and_payoffs(run)
    has_balance = bool(playtest.weaker or playtest.stronger)
    has_shape = run.plan.is_measured and tally.finished and tally.is_nearly_all_finished
    return {
        "game": game.name,
        **setup_of(game),
        "seats": list(game.seats),
        "bots": list(run.plan.bots),
        "seed": run.plan.seed,
        "max_turns": run.plan.max_turns,
        "games": tally.games,
        "unfinished": tally.unfinished,
        "interrupted": playtest.is_interrupted,
        "seconds": run.seconds,
        "mean_turns": found["mean turns"].value if tally.finished else None,
        **{key: listed and [one.value for one in listed] for key, listed in estimates.items()},
        **in_order(findings(playtest)),
        "confidence": intervals.CONFIDENCE,
        "has_turn_order": game.rules.graph.has_turn_order,
        "intervals": {key: listed and list(map(as_json, listed)) for key, listed in estimates.items()},
        "figures": {name: as_json(estimate) for name, estimate in found.items()},
        "shares": [name for name in found if is_share[name]],
        "measure_groups": groups_of(game),
        "endings": _endings(run),
        "lengths": _lengths(run),
        "best_play": playtest.best_play.by_turn_order,
        "best_play_payoff_by_seat": playtest.best_play.payoff_by_seat,
        "balance": [_balance(table) for table in playtest.tables_by_strength] if has_balance else [],
        "skill": [_skill(trial) for trial in playtest.skill if trial.tally.games],
        "contest": [_match(match) for match in run.plan.contest.matches] if run.plan.contest else [],
        "challenger": challenge_as_json(playtest.challenge),
        "is_weak": playtest.is_weak,
        "actions": _actions(playtest) if run.plan.is_measured else [],
        "picks": picks_as_json(playtest.worth),
        "shape": _shape(run) if has_shape else None,
        "early_leader_wins": as_json(metric_figure(run, "early leader wins", Known.NOT_AT_ALL, True)),
        "targets": [
            stated | {"verdict": judged(playtest, target)}
            for stated, target in zip(targets_of(game), game.rules.measures.targets, strict=True)
        ],
    }


def _wins_and_payoffs(run: Run) -> dict[str, list[Estimate] | None]:
    """By keys such as `wins_by_seat`."""
    tally = run.tally
    orders = {"by_seat": "seat", "by_turn_order": "turn order", "by_bot": "bot"}
    found = {
        f"wins_{key}": list(map(tally.share, tally.wins(by))) if tally.finished else None for key, by in orders.items()
    }
    if run.game.rules.graph.has_payoffs:
        found |= {f"payoff_{key}": mean_payoffs(tally, by) or None for key, by in orders.items()}
    return found


def _endings(run: Run) -> Json:
    tally = run.tally
    return {
        ending.name: as_json(tally.share(tally.count(lambda result: result.ending == number)))
        for number, ending in enumerate(run.game.rules.graph.endings)
        if tally.finished
    }


def _lengths(run: Run) -> Json | None:
    lengths = run.tally.lengths
    if not run.tally.games:
        return None
    return {
        "shortest": min(lengths, default=None),
        "longest": None if run.tally.unfinished else max(lengths),
        "percentiles": {str(part): as_json(length_quantile(run, part / 100)) for part in _PERCENTILES},
        "histogram": _histogram(lengths) if lengths else None,
    }


def _histogram(lengths: Counter[int]) -> Json:
    """Of the finished games. The last bar holds every one that is longer still."""
    shortest = min(lengths)
    span = int(intervals.quantile(lengths, _CHARTED).value) - shortest
    width = span // _BARS + 1
    counts = [0] * (span // width + 1)
    for turns, count in lengths.items():
        counts[min((turns - shortest) // width, len(counts) - 1)] += count
    return {"start": shortest, "width": width, "counts": counts}


def _balance(table: Run) -> Json:
    tally = table.tally
    return {
        "bots": table.plan.bots[0],
        "games": tally.games,
        "unfinished": tally.unfinished,
        "wins_by_seat": [as_json(tally.share(count)) for count in tally.wins_by_seat()],
        "wins_by_turn_order": [as_json(tally.share(count)) for count in tally.wins_by_turn_order()],
    }


def _skill(trial: Run) -> Json:
    tally = trial.tally
    return {
        "bot": trial.plan.bots[0],
        "against": trial.plan.bots[1],
        "games": tally.games,
        "unfinished": tally.unfinished,
        "wins": as_json(tally.share(tally.wins_by_bot()[0])),
        "lead": as_json(lead_of_first_bot(trial)),
    }


def _match(match: Match) -> Json:
    played = {"bot": match.bot, "against": match.rival, "games": match.games}
    return played | {"score": as_json(match.score), "rival_score": match.fair_share}


def _actions(playtest: Playtest) -> list[Json]:
    ratios = playtest.main.ratios
    listed = []
    for number, name in action_names(playtest.main.game).items():
        if not ratios[f"offered/{number}"].numerator:
            continue
        trial = playtest.forbidding.get(number)
        listed.append(
            {
                "name": name,
                "offered_a_game": as_json(metric_figure(playtest.main, f"offered/{number}", Known.AT_LEAST, False)),
                "taken": as_json(of_ratio(ratios[f"taken/{number}"], True)),
                "loss_if_forbidden": as_json(loss(playtest, number)),
                "games_forbidden": trial.tally.games if trial else 0,
                "unfinished_forbidden": trial.tally.unfinished if trial else 0,
            }
        )
    return listed


def _shape(run: Run) -> Json:
    """Of the finished games, as only they have thirds."""
    return {
        phase: {
            what: as_json(of_ratio(run.ratios[f"{phase}/{what}"], is_share))
            for what, is_share in _SHAPE.items()
            if run.game.rules.graph.has_turn_order or what != "out_of_turn"
        }
        for phase in PHASES
    }
