"""Presents what `playtest`, `compare` and `sweep` found."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulespec.cli import output
from rulespec.cli.output_files import Spool, deliver

if TYPE_CHECKING:
    from rulespec.playtest.presentation.layout import Summary


def present(
    report: dict[str, Any], summary: Summary, as_json: bool, html: Path | None, failure: str, rows: Spool | None = None
) -> int:
    """Gives the exit status. The files are written even if nobody reads the output.

    A `failure` is what cut the run short.
    """
    try:
        if as_json:
            output.print_json(report | {"error": failure} if failure else report)
        else:
            _print(summary)
    finally:
        are_written = [rows.deliver()] if rows else []
        if html:
            from rulespec.playtest.page import page

            text = page(summary, report)
            are_written.append(deliver(html, lambda file: file.write(text)))
    if failure:
        output.console(stderr=True).print(f"{failure} The report covers the games played until then.", soft_wrap=True)
    if failure or not all(are_written):
        return output.REFUSED
    return output.INTERRUPTED if report["interrupted"] else output.FINE


def _print(summary: Summary) -> None:
    from rich import box
    from rich.table import Table

    screen = output.console()
    screen.print(summary.title, style="bold")
    screen.print(summary.subtitle)
    for heading, findings in summary.sections.items():
        bullets = Table.grid(padding=(0, 1))
        for finding in findings:
            bullets.add_row("*", finding)
        screen.print()
        screen.print(heading, style="bold")
        screen.print(bullets)
    for table in summary.tables:
        grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for header in (table.title, *table.headers[1:]):
            grid.add_column(header, overflow="fold")
        for row in table.rows[: table.most_in_a_terminal]:
            grid.add_row(*row)
        screen.print()
        screen.print(grid)
        if rest := len(table.rows) - grid.row_count:
            screen.print(f"and {rest:,} more, which `--html` and `--json` list")
        if table.note:
            screen.print(table.note, style="dim")
