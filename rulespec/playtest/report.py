"""Turns a study into the report: plain data, from which the summary and the page are made."""

from __future__ import annotations

from rulespec.playtest import findings, intervals
from rulespec.playtest.figures import Json, as_json, figures, lead_of_first_bot, of_ratio, shares, verdict
from rulespec.playtest.plan import PHASES
from rulespec.playtest.runs import Run
from rulespec.playtest.study import Study, action_names

_BARS = 30
_SHAPE = {"decisions": False, "choices": False, "stakes": False, "lead_changes": False, "out_of_turn": True}


def report(study: Study) -> Json:
    run, game, tally = study.main, study.main.game, study.main.tally
    found, is_share, ordered = figures(run), shares(game), game.rules.graph.has_turn_order
    wins = {key: getattr(tally, key)() for key in ("wins_by_seat", "wins_by_turn_order", "wins_by_bot")}
    estimates = {
        key: [intervals.share(count, tally.finished) for count in counts] if tally.finished else None
        for key, counts in wins.items()
    }
    return {
        "game": game.name,
        "players": game.players,
        "seats": list(game.seats),
        "variants": list(game.variants),
        "options": game.options,
        "bots": list(run.plan.bots),
        "seed": run.plan.seed,
        "max_turns": run.plan.max_turns,
        "games": tally.games,
        "unfinished": tally.unfinished,
        "interrupted": study.is_interrupted,
        "seconds": run.seconds,
        "mean_turns": found["mean turns"].value if tally.finished else None,
        **{key: listed and [one.value for one in listed] for key, listed in estimates.items()},
        "findings": list(findings.findings(study, ordered)),
        "confidence": intervals.CONFIDENCE,
        "has_turn_order": ordered,
        "intervals": {key: listed and list(map(as_json, listed)) for key, listed in estimates.items()},
        "figures": {name: as_json(estimate) for name, estimate in found.items()},
        "shares": [name for name in found if is_share[name]],
        "endings": _endings(run),
        "lengths": _lengths(run),
        "best_play": study.best_play,
        "skill": [_skill(trial) for trial in study.skill if trial.tally.finished],
        "actions": _actions(study) if run.plan.watched and tally.finished else [],
        "shape": _shape(run, ordered) if run.plan.watched and tally.finished else None,
        "early_leader_wins": as_json(of_ratio(run.ratios["early leader wins"], True)),
        "targets": [
            {"name": target.name, "target": target.text, "verdict": verdict(target, found.get(target.name))}
            for target in game.rules.measures.targets
        ],
    }


def _endings(run: Run) -> Json:
    tally = run.tally
    return {
        ending.name: as_json(intervals.share(tally.count(lambda result: result.ending == number), tally.finished))
        for number, ending in enumerate(run.game.rules.graph.endings)
        if tally.finished
    }


def _lengths(run: Run) -> Json | None:
    """The last bar holds every game that is longer still."""
    lengths = run.tally.lengths
    if not lengths:
        return None
    shortest, reach = min(lengths), int(intervals.quantile(lengths, 0.995).value)
    width = (reach - shortest) // _BARS + 1
    counts = [0] * ((reach - shortest) // width + 1)
    for turns, count in lengths.items():
        counts[min((turns - shortest) // width, len(counts) - 1)] += count
    return {
        "shortest": shortest,
        "longest": max(lengths),
        "percentiles": {str(part): as_json(intervals.quantile(lengths, part / 100)) for part in (10, 50, 90)},
        "histogram": {"start": shortest, "width": width, "counts": counts},
    }


def _skill(trial: Run) -> Json:
    tally = trial.tally
    return {
        "bot": trial.plan.bots[0],
        "against": trial.plan.bots[1],
        "games": tally.games,
        "unfinished": tally.unfinished,
        "wins": as_json(intervals.share(tally.wins_by_bot()[0], tally.finished)),
        "lead": as_json(lead_of_first_bot(trial)),
    }


def _actions(study: Study) -> list[Json]:
    ratios, listed = study.main.ratios, []
    for number, name in action_names(study.main.game).items():
        if not ratios[f"offered/{number}"].top:
            continue
        trial = study.forbidding.get(number)
        listed.append(
            {
                "name": name,
                "offered_a_game": as_json(ratios[f"offered/{number}"].estimate()),
                "taken": as_json(of_ratio(ratios[f"taken/{number}"], True)),
                "loss_if_forbidden": as_json(findings.loss(study, number)),
                "games_forbidden": trial.tally.games if trial else 0,
                "unfinished_forbidden": trial.tally.unfinished if trial else 0,
            }
        )
    return listed


def _shape(run: Run, ordered: bool) -> Json:
    return {
        phase: {
            what: as_json(of_ratio(run.ratios[f"{phase}/{what}"], is_share))
            for what, is_share in _SHAPE.items()
            if ordered or what != "out_of_turn"
        }
        for phase in PHASES
    }
