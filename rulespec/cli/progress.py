"""The progress bar of a search. It is drawn only on a terminal, and leaves nothing behind."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

from rulespec.cli import output
from rulespec.game import Game


@contextmanager
def bar(total: float | None) -> Iterator[Callable[[float, str], None]]:
    """Gives a function that shows how much is done, with a few words."""
    from rich.progress import BarColumn, Progress, TextColumn

    screen = output.console(stderr=True)
    columns = BarColumn(20), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal) as progress:
        task = progress.add_task("", total=total)
        yield lambda done, words: progress.update(task, completed=done, description=words)


@contextmanager
def searching(
    seconds: float, meanwhile: Callable[[], None] | None
) -> Iterator[Callable[[list[Game]], Callable[[int, int], None]]]:
    with ExitStack() as stack:

        def begin(games: list[Game]) -> Callable[[int, int], None]:
            show, began = stack.enter_context(bar(seconds)), monotonic()

            def tell(settled: int, states: int) -> None:
                show(monotonic() - began, f"{states:,} states; {settled} of {len(games)} ways to play settled")
                if meanwhile:
                    meanwhile()

            return tell

        yield begin
