"""Checks a file for each value of some options, and sums up for which of them each property holds."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulespec.cli.checking.overview import VERDICT_STYLES
from rulespec.cli.checking.report import indented, print_checkup
from rulespec.errors import RulesError, UsageError
from rulespec.interface.game import load_game
from rulespec.language.model import Settings, as_typed
from rulespec.language.report import did_you_mean
from rulespec.verify.checkup import Checkup

Values = dict[str, str]  # one for each option that is varied

_RANGE = re.compile(r"\s*-?\d+\s*\.\.\s*-?\d+\s*")


def each_setting(path: Path, asked: Settings, varied: Sequence[str]) -> list[tuple[Values, Settings]]:
    """`--set NAME=1..5` varies an option too. One that is varied without values takes all that it can have."""
    ranges = {name: value for name, value in asked.options.items() if _RANGE.fullmatch(str(value))}
    if not varied and not ranges:
        return [({}, asked)]
    from rulespec.playtest.comparing.settings import settings_of

    fixed = replace(asked, options={name: value for name, value in asked.options.items() if name not in ranges})
    axes = [f"{name}={''.join(str(value).split())}" for name, value in ranges.items()]
    with suppress(RulesError):  # which a plain check then reports
        axes += [text if "=" in text else _whole_range(path, fixed, text.strip()) for text in varied]
        if any(axis.partition("=")[0].strip() == "players" for axis in axes):
            raise UsageError("`check` takes every number of players anyway. `--players` picks one.")
        settings = [(one, replace(fixed, options={**fixed.options, **one})) for one in settings_of(tuple(axes))]
        with suppress(RulesError):
            load_game(path, settings[-1][1])  # so that a range that goes too far is refused at once
        return settings
    return [({}, fixed)]


def _whole_range(path: Path, asked: Settings, name: str) -> str:
    options = {option.name: option.allowed for option in load_game(path, asked).rules.options}
    if name not in options and name != "players":
        raise UsageError(f"There is no option `{name}`. {did_you_mean(name, options, True)}".strip())
    allowed = options.get(name, ())
    if allowed is None:
        raise UsageError(f"The option `{name}` has no range. Give its values, as in `--vary {name}=1..5`.")
    values = f"{allowed[0]}..{allowed[-1]}" if isinstance(allowed, range) else ",".join(map(as_typed, allowed))
    return f"{name}={values}"


def in_words(values: Values) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _runs(some: list[Values]) -> str:
    """Numbers in a row are told as a range."""
    name, *others = some[0]
    if others or not all(re.fullmatch(r"-?\d+", values[name]) for values in some):
        return "; ".join(map(in_words, some))
    numbers = sorted(int(values[name]) for values in some)
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return f"{name} = " + ", ".join(f"{run[0]}..{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def print_latest(screen: Console, done: Sequence[tuple[Values, Checkup]]) -> None:
    """In full, only if it has an error or a warning that none before it had."""
    *earlier, (values, checkup) = done
    known = {(one.code, one.file, one.line) for _, other in earlier for one in other.diagnostics}
    if any((one.code, one.file, one.line) not in known for one in checkup.diagnostics):
        screen.print(Text(f"With {in_words(values)}:", "bold"))
        print_checkup(screen, checkup, is_first=True)
        screen.print()
        return
    verdicts = [one.verdict for findings in checkup.findings for one in findings.verdicts]
    tally = f"{verdicts.count('proved')} of {len(verdicts)} proved" if verdicts else "no errors"
    has_errors = any(one.severity == "error" for one in checkup.diagnostics)
    screen.print(Text(f"With {in_words(values)}: {'the same errors' if has_errors else tally}."))


def print_summary(screen: Console, done: Sequence[tuple[Values, Checkup]]) -> None:
    """A property counts as proved for a value only if it is so for every way to play."""
    standings: dict[str, dict[str, list[Values]]] = defaultdict(lambda: defaultdict(list))
    names = dict.fromkeys(one.property for _, checkup in done for way in checkup.findings for one in way.verdicts)
    for values, checkup in done:
        for name in names:
            verdicts = {one.verdict for way in checkup.findings for one in way.verdicts if one.property == name}
            is_proved = verdicts == {"proved"} and not checkup.left_out
            standings[name]["broken" if "broken" in verdicts else "proved" if is_proved else "open"].append(values)
    table = Table.grid(padding=(0, 2))
    for name, by_standing in standings.items():
        found = [standing for standing in VERDICT_STYLES if standing in by_standing]
        lines = [Text.assemble((one, VERDICT_STYLES[one]), f" for {_runs(by_standing[one])}") for one in found]
        table.add_row(Text(name), Text("\n").join(lines))
    if failing := [values for values, checkup in done if not checkup.games]:
        table.add_row(Text("the file has errors", "bold red"), Text(f"for {_runs(failing)}"))
    screen.print(Text(f"{done[0][1].file}, over {len(done)} settings:", "bold"), soft_wrap=True)
    screen.print(indented(table))
