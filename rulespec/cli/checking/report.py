"""Puts what `check` found into words."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from rulespec.cli import output
from rulespec.cli.checking.overview import properties_table, way_to_play, ways_table
from rulespec.errors import RulesError
from rulespec.interface import narration
from rulespec.language.naming import counted, joined
from rulespec.shell import quoted
from rulespec.verify.checkup import Checkup
from rulespec.verify.holes import Hole
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.nodes import Tone

_OPENING_LINES, _CLOSING_LINES = 12, 48  # of a story too long to tell whole
_MOST_UNREACHED = 12


def print_checkup(screen: Console, checkup: Checkup, is_first: bool) -> None:
    if not is_first:
        screen.print()
    told = set[tuple[str, tuple[int, ...]]]()
    for diagnostic in checkup.diagnostics:
        output.print_diagnostics(screen, [diagnostic])
        if hole := checkup.stories.get(diagnostic):
            story = way_to_play(hole.game), tuple(hole.way)
            if story in told:
                screen.print(indented(Text("The way there is the same as above.", "bold")))
                screen.print()
            else:
                _print_story(screen, hole)
            told.add(story)
    if checkup.findings:
        _print_verdicts(screen, checkup)
    screen.print(_summary(checkup), soft_wrap=True)


def how_to_replay(save: Path | None) -> str:
    if save:
        return f"To step through the first hole: rulespec play {quoted(save)}"
    return "To step through it in `rulespec play`, check again with `--save hole.save.json`."


def indented(part: RenderableType, depth: int = 2) -> Padding:
    return Padding(part, (0, 0, 0, depth), expand=False)


def _print_story(screen: Console, hole: Hole) -> None:
    steps = counted(len(hole.choices), "step")
    if not hole.choices:
        heading = "It is so before anybody has chosen anything"
    elif hole.is_shortest:
        heading = f"The shortest way there takes {steps}"
    else:
        heading = f"This way there takes {steps}, and a shorter one may exist"
    screen.print(indented(Text(f"{heading} ({way_to_play(hole.game)}):", "bold")))
    lines = narration.story(hole.game, hole.steps, narration.Listener.DESIGNER)
    left_out = range(_OPENING_LINES, len(lines) - _CLOSING_LINES)
    for number, line in enumerate(lines):
        if len(left_out) < _OPENING_LINES or number not in left_out:
            is_turn = line.tone is Tone.TURN
            screen.print(indented(Text(line.text, "cyan" if is_turn else ""), 4 if is_turn else 6))
        elif number == left_out.start:
            screen.print(indented(Text(f"... {len(left_out):,} lines; `--json` and `--save` have them all", "dim"), 4))
    moment = f"On turn {hole.turn:,}" if hole.turn else "At the start"
    screen.print(indented(Text(f"{moment}: {hole.problem.message}", "bold red"), 4))
    screen.print()
    _print_position(screen, hole)


def _print_position(screen: Console, hole: Hole) -> None:
    from rulespec.terminal.screen import position

    with suppress(RulesError, Fault):  # in a broken position, a value that is only displayed may be at fault too
        if state := hole.position:
            drawn = position(state, narration.Listener.DESIGNER, screen.width - 4)
            heading = "The position before the last step:" if hole.breaks_halfway else "The position:"
            screen.print(indented(Text(heading, "bold")))
            screen.print(indented(drawn, 4))
            screen.print()


def _print_verdicts(screen: Console, checkup: Checkup) -> None:
    screen.print(Text(checkup.games[0].name, "bold"))
    for table in (properties_table(checkup), ways_table(checkup.findings)):
        screen.print(indented(table))
        screen.print()
    unreached = [(part, at) for part, at in checkup.unreached if at not in checkup.diagnostics]
    if unreached and not checkup.stories:
        screen.print(indented(Text("In the play that was searched:")))
        for part, at in unreached[:_MOST_UNREACHED]:
            quote = f": {at.quote.strip()}" if part.kind == "branch" else "."
            screen.print(f"    {at.file}:{at.line}: {part}{quote}", soft_wrap=True)
        if len(unreached) > _MOST_UNREACHED:
            screen.print(f"    ... and {len(unreached) - _MOST_UNREACHED} more, which `--json` lists.")
        screen.print()


def _summary(checkup: Checkup) -> Text:
    errors = sum(diagnostic.severity == "error" for diagnostic in checkup.diagnostics)
    holes = len(checkup.stories)
    warnings = len(checkup.diagnostics) - errors
    tallies = [
        counted(count, word)
        for count, word in ((holes, "hole"), (errors - holes, "error"), (warnings, "warning"))
        if count
    ]
    if errors:
        return Text(f"{checkup.file}: {joined(tallies)}.", "bold red")
    parts = [f"no errors{''.join(f', {tally}' for tally in tallies)}"]
    if checkup.examples:
        parts.append(counted(checkup.examples, "example passes", "examples pass"))
    proved = sum(one.is_proved for one in checkup.findings)
    ways = len(checkup.findings) + checkup.left_out
    advice = ""
    if checkup.findings and proved == ways:
        parts.append("everything checked is proved")
    elif checkup.findings:
        parts.append(f"no hole found{f', and proved for {proved} of {ways} ways to play' if proved else ''}")
        seed = checkup.findings[0].effort.seed
        advice = f"\nWhat is open may yet have a hole. `--time` tries for longer. The seed was {seed}."
    return Text.assemble(
        (f"{checkup.file}: {'; '.join(parts)}.", "bold yellow" if advice else "bold green"), (advice, "dim")
    )
