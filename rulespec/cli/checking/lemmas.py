"""Shows the lemmas of the proofs by induction, to one who asks."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from rulespec.interface.game import Game
from rulespec.verify.checkup import Checkup
from rulespec.verify.survey import circumstances


def lemmas_as_text(checkup: Checkup) -> Iterator[tuple[Game, dict[str, list[str]]]]:
    """For each way to play that was proved by induction, those at each decision or chance event."""
    for findings in checkup.findings:
        if findings.proof and findings.proof.is_checked and not findings.holes:
            from rulespec_interpreter.induction.formulas import as_text

            lemmas = findings.proof.lemmas
            yield findings.game, {station: list(map(as_text, lemmas[station])) for station in lemmas}


def print_lemmas(screen: Console, checkup: Checkup) -> None:
    proofs = list(lemmas_as_text(checkup))
    if not proofs:
        screen.print("Nothing was proved by induction, so there are no lemmas.")
    for game, by_station in proofs:
        way = circumstances(game.variants, game.players)
        screen.print(Text(f"\nLemmas {way}:{'' if by_station else ' none were needed.'}", "bold"))
        for station, lemmas in by_station.items():
            screen.print(Text(f"  At `{station}`:"))
            for lemma in lemmas:
                screen.print(Text(f"    {lemma}"), soft_wrap=True)
