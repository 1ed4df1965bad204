"""`rulespec print`"""

from __future__ import annotations

import os.path
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from rulespec.cli import options, output
from rulespec.disk import unwritable
from rulespec.errors import Error, UsageError
from rulespec.interface.game import Game, load_game, load_texts
from rulespec.language.compile import open_rules, player_counts, with_variants
from rulespec.language.model import Settings
from rulespec.printing.options import CARD_SIZES, PAPERS, USUAL_BLEED, PrintOptions

_MOST_SHIFT = 10


def _shift(context: click.Context, option: click.Parameter, typed: str | None) -> tuple[float, float] | None:
    if typed is None:
        return None
    with suppress(ValueError):
        right, down = map(float, typed.split(","))
        if abs(right) <= _MOST_SHIFT and abs(down) <= _MOST_SHIFT:
            return right, down
    raise UsageError(f"`--back-shift` takes two numbers of millimetres, up to {_MOST_SHIFT} each, such as `0.5,-1`.")


def _folder(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and not os.path.isdir(path) and (os.path.exists(path) or not os.path.isdir(path.parent)):
        raise unwritable(path, "it is a file" if os.path.exists(path) else f"there is no folder `{path.parent}`")
    return path


@click.command("print")
@options.file
@options.output_file("--pdf", "Write a print-and-play kit.", ".pdf")
@click.option(
    "--tabletop",
    metavar="FOLDER",
    type=options.ANY_PATH,
    callback=_folder,
    help="Write files for Tabletop Simulator and Screentop, and a picture of each card.",
)
@click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", show_default=True)
@click.option(
    "--card-size", type=click.Choice(list(CARD_SIZES), case_sensitive=False), default="poker", show_default=True
)
@options.flag("--bleed", "Run each card's colours an eighth of an inch past its edge.")
@click.option("--cut-lines/--no-cut-lines", default=True, help="Draw the lines to cut along. On by default.")
@options.flag("--backs", "Put the backs behind each sheet, for two-sided printing.")
@click.option("--back-shift", metavar="RIGHT,DOWN", callback=_shift, help="Move the backs by so many millimetres.")
@options.flag("--low-ink", "Outlines in place of colours, and no pictures.")
@click.option("--changed-since", metavar="FILE", help="Only the cards that differ from a rules file or a saved game.")
@options.game_settings
@options.as_json
def print_kit(
    file: str,
    pdf: Path | None,
    tabletop: Path | None,
    changed_since: str | None,
    asked: Settings,
    as_json: bool,
    **how: Any,
) -> None:
    """Make a print-and-play kit, or files for a virtual table.

    FILE is a rules file, or the name of a bundled game. Unless told, the kit is for the most players.

    \b
    Example: rulespec print duel --pdf duel.pdf --paper letter --backs
    """
    if pdf is None and (tabletop is None or changed_since):
        raise UsageError(
            f"Say where the kit goes: `--pdf FILE.pdf`{'' if changed_since else ' or `--tabletop FOLDER`'}."
        )
    from rulespec.printing.folder import write_bytes, write_folder
    from rulespec.printing.kit import changed_cards, whole_kit
    from rulespec.printing.press import Press
    from rulespec.printing.tabletop import tabletop_files

    game = _for_the_most(file, asked)
    chosen = _print_options(**how)
    result: dict[str, Any] = {}
    with TemporaryDirectory() as scratch:
        press = Press(game.source, Path(scratch))
        if pdf:
            earlier = _earlier(changed_since, game.players) if changed_since else None
            kit = changed_cards(game, earlier, chosen, press) if earlier else whole_kit(game, chosen, press)
            write_bytes(pdf, kit.pdf)
            result |= {"pdf": str(pdf), "contents": kit.contents}
        if tabletop:
            files = tabletop_files(game, chosen, press, tabletop)
            write_folder(tabletop, files)
            result |= {"tabletop": str(tabletop), "files": list(files)}
    result["warnings"] = list(press.warnings)
    if as_json:
        output.print_json(result)
    else:
        _report(result)


def _print_options(
    paper: str,
    card_size: str,
    bleed: bool,
    cut_lines: bool,
    backs: bool,
    back_shift: tuple[float, float] | None,
    low_ink: bool,
) -> PrintOptions:
    return PrintOptions(
        PAPERS[paper],
        CARD_SIZES[card_size],
        bleed=USUAL_BLEED if bleed else 0,
        has_cut_lines=cut_lines,
        has_backs=backs or back_shift is not None,
        back_shift=back_shift or (0, 0),
        is_low_ink=low_ink,
    )


def _for_the_most(file: str, asked: Settings) -> Game:
    """A box has the pieces for a full table."""
    source, report = open_rules(file)
    if asked.players is None:
        with report.catching():
            most = player_counts(with_variants(source, asked.variants, report), source.top)[-1]
            asked = replace(asked, players=most)
    return load_game(file, asked)


def _earlier(file: str, players: int) -> Game:
    """For as many players as now, if it allows them."""
    from rulespec.table.save_files import SaveFile, looks_saved

    saved = SaveFile(Path(file)).read() if looks_saved(file) else None
    with suppress(Error):
        return (
            load_texts(saved.texts, replace(saved.settings, players=players))
            if saved
            else load_game(file, Settings(players))
        )
    return saved.game() if saved else _for_the_most(file, Settings())


def _report(result: dict[str, Any]) -> None:
    for warning in result["warnings"]:
        output.console(stderr=True).print(f"warning: {warning}", soft_wrap=True)
    lines = []
    if "pdf" in result:
        lines += [
            f"The kit is in {result['pdf']}.",
            *(f"  {one}" for one in result["contents"] or ["No card has changed."]),
        ]
    if "tabletop" in result:
        saved_object = Path(result["tabletop"], result["files"][-1])
        lines += [
            f"The pictures are in {result['tabletop']}.",
            f"  Tabletop Simulator's saved object is {saved_object}.",
        ]
    output.console().print("\n".join(lines), soft_wrap=True)
