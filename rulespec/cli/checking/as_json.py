"""Puts what `check` found into JSON."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from rulespec.cli import output
from rulespec.cli.checking.lemmas import lemmas_as_text
from rulespec.cli.checking.ranges import Values
from rulespec.interface.game import Game
from rulespec.verify.checkup import Checkup
from rulespec.verify.doubts import doubt_located
from rulespec.verify.properties import CAN_END
from rulespec.verify.verdicts import Findings, Verdict

Lists = dict[str, list[dict[str, Any]]]


def checkups_as_json(done: Iterable[tuple[Values, Checkup]], with_lemmas: bool) -> Lists:
    """Each entry says which values of the options it is for, if any were varied."""
    joined: Lists = defaultdict(list)
    for values, checkup in done:
        varied = {"options": values} if values else {}
        for key, entries in _checkup_as_json(checkup, with_lemmas).items():
            joined[key] += [entry | varied for entry in entries]
    return dict(joined)


def _checkup_as_json(checkup: Checkup, with_lemmas: bool) -> Lists:
    lists: Lists = {
        "diagnostics": [output.as_json(one) for one in checkup.diagnostics],
        "verdicts": [
            {"file": checkup.file, **_verdict_as_json(findings, verdict)}
            for findings in checkup.findings
            for verdict in findings.verdicts
        ],
        "unreached": [
            {"kind": part.kind, "name": part.name, "file": at.file, "line": at.line, "certain": checkup.is_exhaustive}
            for part, at in checkup.unreached
        ],
    }
    if with_lemmas:
        lists["lemmas"] = [
            {"file": checkup.file, **_way_to_play(game), "at": lemmas} for game, lemmas in lemmas_as_text(checkup)
        ]
    return lists


def _way_to_play(game: Game) -> dict[str, Any]:
    return {"variant": ", ".join(game.variants) or None, "players": game.players}


def _verdict_as_json(findings: Findings, verdict: Verdict) -> dict[str, Any]:
    effort = findings.effort
    hole = verdict.hole
    found = {"property": verdict.property, **_way_to_play(findings.game), "verdict": verdict.verdict}
    if hole:
        trace = [str(choice) for choice in hole.choices]
        return found | {"trace": trace, "shortest": hole.is_shortest, "turn": hole.turn, "code": hole.problem.code}
    if verdict.verdict == "proved":
        return found | {"method": verdict.method, "states": effort.states} | _length(findings, verdict)
    doubts = [doubt_located(findings.game, doubt)._asdict() for doubt in verdict.doubts]
    return found | asdict(effort) | {"limit": effort.limit and effort.limit.value, "open": doubts}


def _length(findings: Findings, verdict: Verdict) -> dict[str, Any]:
    proof = findings.proof
    if verdict.property == CAN_END and proof and proof.must_end:
        return {"must_end": True, "most_turns": proof.most_turns}
    return {}
