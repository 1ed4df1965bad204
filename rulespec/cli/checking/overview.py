"""The verdicts at a glance: what is broken, proved and open, and what was done for each way to play."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from rulespec.interface.game import Game
from rulespec.language.naming import counted
from rulespec.verify.checkup import Checkup
from rulespec.verify.doubts import doubt_located
from rulespec.verify.properties import CAN_END
from rulespec.verify.verdicts import Findings, Limit, Verdict

VERDICT_STYLES = {"broken": "bold red", "proved": "bold green", "open": "bold yellow"}
_LIMITS = {Limit.TIME: "out of time", Limit.MEMORY: "out of memory", Limit.GROWTH: "too many states"}
_MILLION = 1_000_000
_MOST_WAYS_NAMED = 2
_MOST_DOUBTS = 6  # for each property

_Ways = list[tuple[Findings, Verdict]]


def way_to_play(game: Game) -> str:
    return ", ".join([*game.variants, counted(game.players, "player")])


def properties_table(checkup: Checkup) -> Table:
    """A property is broken if it is so for any way to play, and proved only if it is so for all."""
    verdicts = defaultdict[str, _Ways](list)
    for findings in checkup.findings:
        for verdict in findings.verdicts:
            verdicts[verdict.property].append((findings, verdict))
    lines: dict[str, list[Text]] = {heading: [] for heading in VERDICT_STYLES}
    hidden_by_holes = 0
    for name, ways in verdicts.items():
        broken = [findings for findings, verdict in ways if verdict.hole]
        proved = [findings for findings, verdict in ways if verdict.verdict == "proved"]
        if broken:
            lines["broken"].append(_noted(name, f"for {_some_of(broken, ways)}" if len(broken) < len(ways) else ""))
        elif len(proved) == len(ways):
            lines["proved"].append(_noted(name, _length(proved) if name == CAN_END else ""))
        elif checkup.stories:
            hidden_by_holes += 1
        else:
            lines["open"] += [_noted(name, f"proved for {_some_of(proved, ways)}" if proved else ""), *_doubts(ways)]
    if hidden_by_holes:
        others = counted(hidden_by_holes, "other property", "other properties")
        lines["open"].append(_noted(others, "play stops at a hole, so fix that and check again"))
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True, min_width=len("Proved"))
    table.add_column(overflow="fold")
    for heading, group in lines.items():
        if group:
            table.add_row(Text(heading.capitalize(), VERDICT_STYLES[heading]), Text("\n").join(group))
    return table


def _noted(name: str, note: str) -> Text:
    return Text.assemble(name, (f" ({note})" if note else "", "dim"))


def _some_of(some: list[Findings], ways: _Ways) -> str:
    if len(some) > _MOST_WAYS_NAMED:
        return f"{len(some)} of {len(ways)} ways to play"
    return " and for ".join(way_to_play(findings.game) for findings in some)


def _length(proved: list[Findings]) -> str:
    """What holds of every one of these ways to play."""
    proofs = [findings.proof for findings in proved if findings.proof and findings.proof.must_end]
    if len(proofs) < len(proved):
        return ""
    turns = [proof.most_turns for proof in proofs if proof.most_turns]
    return "it must end" + (f" within {counted(max(turns), 'turn')}" if len(turns) == len(proofs) else "")


def _doubts(ways: _Ways) -> Iterator[Text]:
    located = sorted({doubt_located(findings.game, doubt) for findings, verdict in ways for doubt in verdict.doubts})
    for file, line, _, message in located[:_MOST_DOUBTS]:
        yield Text(f"  {file}:{line}: {message}", "dim")
    if len(located) > _MOST_DOUBTS:
        yield Text(f"  ... and {len(located) - _MOST_DOUBTS} more, which `--json` lists.", "dim")


def ways_table(every_findings: list[Findings]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold", max_width=30)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for findings in every_findings:
        table.add_row(Text(way_to_play(findings.game)), _standing(findings), Text(_what_was_done(findings), "dim"))
    return table


def _standing(findings: Findings) -> Text:
    verdicts = findings.verdicts
    proved = sum(verdict.verdict == "proved" for verdict in verdicts)
    standing = "broken" if findings.holes else "proved" if proved == len(verdicts) else "open"
    words = f"{proved} of {len(verdicts)} proved" if standing == "open" and proved else standing
    return Text(words, VERDICT_STYLES[standing])


def _what_was_done(findings: Findings) -> str:
    effort = findings.effort
    if findings.holes:
        steps = min(len(hole.choices) for hole in findings.holes)
        return f"after {counted(steps, 'step')}" if steps else "at the start"
    if effort.limit is None:
        return f"by listing all {effort.states:,} states" if effort.states != 1 else "by listing its one state"
    if findings.is_proved:
        length = _length([findings])
        return f"by induction; {length}" if length else "by induction"
    if not effort.states:
        return "there was no time to begin"
    tried = (
        f"{effort.steps / _MILLION:,.1f} million steps" if effort.steps >= _MILLION else counted(effort.steps, "step")
    )
    return f"no hole in {tried}; {_LIMITS[effort.limit]} at depth {effort.depth:,}"
