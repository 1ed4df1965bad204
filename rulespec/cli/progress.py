"""Progress bars. Each is drawn only on a terminal, and leaves nothing behind."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from time import monotonic
from typing import TYPE_CHECKING

from rulespec.cli import output
from rulespec.interface.game import Game

if TYPE_CHECKING:
    from rulespec.playtest.running.runs import Runner


@contextmanager
def bar(total: float | None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function that shows how much is done, with a few words."""
    screen = output.console(stderr=True)
    if not screen.is_terminal:
        yield lambda done, words: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(20), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=screen, transient=True) as progress:
        task = progress.add_task("", total=total)
        yield lambda done, words: progress.update(task, completed=done, description=words)


@contextmanager
def searching(
    seconds: float, meanwhile: Callable[[], None] | None
) -> Iterator[Callable[[list[Game]], Callable[[int, int], None]]]:
    with ExitStack() as stack:

        def begin(games: list[Game]) -> Callable[[int, int], None]:
            show = stack.enter_context(bar(seconds))
            began = monotonic()

            def tell(settled: int, states: int) -> None:
                show(monotonic() - began, f"{states:,} states; {settled} of {len(games)} ways to play settled")
                if meanwhile:
                    meanwhile()

            return tell

        yield begin


@contextmanager
def playing(jobs: int | None, cluster: str | None) -> Iterator[Runner]:
    from rulespec.playtest.running.runs import Runner

    runner = Runner(jobs) if jobs else Runner()
    # What a user's bot prints must not spoil the report.
    with redirect_stdout(sys.stderr), ExitStack() as stack:
        if cluster:
            from rulespec.playtest.running.cluster import Cluster

            runner.cluster = stack.enter_context(closing(Cluster(cluster)))
        show = stack.enter_context(bar(1))
        show(0, "Getting ready")
        runner.show_progress = lambda doing, part: show(min(part, 0.999), doing)
        runner.warn = lambda words: output.console(stderr=True).print(words, soft_wrap=True)
        yield runner
