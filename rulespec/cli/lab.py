"""What `playtest`, `compare` and `sweep` share: their options, the progress bar, and printing a summary."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from rulespec.cli import output
from rulespec.errors import UsageError

if TYPE_CHECKING:
    from rulespec.playtest.runs import Runner
    from rulespec.playtest.tables import Summary


def _option(name: str, metavar: str, help: str, **limits: int) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False, **limits)  # type: ignore[call-overload]


Games = Annotated[
    int | None, _option("--games", "N", "How many games. By default, some seconds' worth.", min=1, max=10**15)
]
Bots = Annotated[
    str | None, _option("--bots", "A,B", "One for all or one each: random, greedy, mcts:N, perfect, FILE.py:CLASS.")
]
Jobs = Annotated[
    int | None, _option("--jobs", "N", "Cores to use; all by default. Never changes a result.", min=1, max=1024)
]
MaxTurns = Annotated[int | None, _option("--max-turns", "N", "Stop a game here, as unfinished.", min=1, max=2 * 10**9)]
Html = Annotated[Path | None, _option("--html", "FILE", "Also write a page with charts.")]
Cluster = Annotated[str | None, _option("--cluster", "ADDRESS", "Play on this Dask scheduler's workers.")]


@contextmanager
def running(jobs: int | None, cluster: str | None) -> Iterator[Runner]:
    from rulespec.playtest.runs import Runner

    runner, screen = Runner(jobs) if jobs else Runner(), output.console(stderr=True)
    # What a user's bot prints must not spoil the report.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        if cluster:
            from rulespec.playtest.cluster import Cluster

            runner.cluster = stack.enter_context(closing(Cluster(cluster)))
        if screen.is_terminal:
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
            bar = stack.enter_context(Progress(*columns, console=screen, transient=True))
            task = bar.add_task("Getting ready", total=1)
            runner.tell = lambda doing, part: bar.update(task, description=doing, completed=min(part, 0.999))
        yield runner


def check_output(path: Path | None, *suffixes: str) -> None:
    """Before any game is played. Asking for the suffix keeps a slip from overwriting a rules file."""
    if path and path.suffix.lower() not in suffixes:
        raise UsageError(f"`{path}` should end in `{suffixes[0]}`.")
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise UsageError(f"Cannot write `{path}`: {'it is a folder' if path.is_dir() else 'there is no such folder'}.")


@contextmanager
def writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """An earlier file is replaced only by a complete one."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("w", encoding=encoding, newline="") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise UsageError(f"Cannot write `{path}`: {error.strerror}.") from None
    finally:
        if partial.exists():
            partial.unlink()


def present(report: dict[str, Any], summary: Summary, as_json: bool, html: Path | None) -> int:
    if as_json:
        output.print_json(report)
    else:
        _print(summary)
    if html:
        from rulespec.playtest.page import page

        with writing(html) as file:
            file.write(page(summary, report))
        output.console(stderr=True).print(f"Wrote {html}", soft_wrap=True)
    return output.INTERRUPTED if report["interrupted"] else output.FINE


def _print(summary: Summary) -> None:
    from rich import box
    from rich.table import Table

    screen, findings = output.console(), Table.grid(padding=(0, 1))
    screen.print(summary.title, style="bold")
    screen.print(summary.subtitle, end="\n\n")
    for finding in summary.findings:
        findings.add_row("*", finding)
    screen.print(findings)
    for table in summary.tables:
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for header in (table.title, *table.headers[1:]):
            grid.add_column(header, overflow="fold")
        for row in table.rows:
            grid.add_row(*row)
        screen.print()
        screen.print(grid)
        if table.note:
            screen.print(table.note, style="dim")
