"""Carries a match over to changed rules: keeps all that can be kept, and says what cannot."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from rulespec import bots
from rulespec.errors import Error, UsageError
from rulespec.interface.game import Game, load_texts
from rulespec.language.compile import player_counts, variant_names, with_variants
from rulespec.language.files import Source
from rulespec.language.model import OptionValue, Settings, as_typed
from rulespec.language.naming import counted, joined, spaced
from rulespec.language.report import Report
from rulespec.table.match import Match
from rulespec.table.saves import SavedMove
from rulespec.table.seats import HUMAN


def nearest_game(source: Source, wanted: Settings) -> Game:
    """With every setting that the rules still allow, and the nearest number of players."""
    with suppress(UsageError):
        return load_texts(source.texts, wanted)
    variants = tuple(name for name in wanted.variants if name in variant_names(source))
    counts = counts_with(source, variants)
    players = min(counts, key=lambda count: abs(count - (wanted.players or 0)))
    settings = Settings(players, variants, wanted.options)
    with suppress(UsageError):
        return load_texts(source.texts, settings)
    kept: dict[str, OptionValue] = {}
    game = load_texts(source.texts, replace(settings, options={}))
    # One option's range can depend on another, so those that failed are tried again after each gain.
    has_gained = True
    while has_gained:
        has_gained = False
        for name in [name for name in wanted.options if name not in kept]:
            with suppress(Error):
                game = load_texts(source.texts, replace(settings, options={**kept, name: wanted.options[name]}))
                kept[name] = wanted.options[name]
                has_gained = True
    return game


def counts_with(source: Source, variants: tuple[str, ...]) -> range:
    report = Report(source.texts)
    counts = range(0)
    with report.catching():
        counts = player_counts(with_variants(source, variants, report), source.top)
    report.stop_on_errors()
    return counts


def seats_kept(seats: tuple[str, ...], players: int) -> list[int]:
    """Which of the old seats remain, in order. Bots leave before people do, and later seats before earlier ones."""
    by_claim = sorted(range(len(seats)), key=lambda seat: seats[seat] != HUMAN)
    return sorted(by_claim[:players])


def reseated(seats: tuple[str, ...], players: int) -> list[str]:
    kept = [seats[seat] for seat in seats_kept(seats, players)]
    return kept + [bots.DEFAULT] * (players - len(kept))


@dataclass(frozen=True)
class CarriedOver:
    """`for_guests` and `summary` say what is kept. They name no choice, as one may be a secret."""

    match: Match
    is_whole: bool
    for_guests: str

    @property
    def summary(self) -> str:
        return f"The rules file has changed. {self.for_guests}"


def carry_over(old: Match, game: Game) -> CarriedOver:
    match = Match(game, reseated(old.seats, game.players), old.seed, old.testing)
    kept = seats_kept(old.seats, game.players)
    has_moved_seats = kept != list(range(len(kept)))  # and so would be handed another player's cards
    made = 0 if has_moved_seats else match.follow(old.moves)
    if match.problems and match.moves:
        made = match.last_decision(range(game.players)) or 0
        match = match.until(made)
    waiting = [*old.moves[max(made, old.waiting_since) :], *old.early]
    is_up_to_date = made >= old.waiting_since and not has_moved_seats
    must_choose_again = _make_again(match, waiting) if is_up_to_date else {move.by for move in waiting}
    is_whole = is_up_to_date and not must_choose_again
    changes = [*_changed_settings(old.game, game), *_changed_seats(old, game)]
    if is_whole and not changes:
        sentences = ["The whole match stays legal."]
    elif is_up_to_date or made == len(old.moves):
        sentences = ["The other moves stay legal." if must_choose_again else "The moves so far stay legal."]
    elif match.last_decision(range(game.players)) is None:
        sentences = ["The match starts again."]
    else:
        reach = f"turn {match.state.turn}" if match.state.turn else "the setup"
        sentences = [f"The match up to {reach} stays legal."]
    if names := [name for seat, name in enumerate(old.game.seats) if seat in must_choose_again]:
        sentences.insert(0, f"What {joined(names)} chose in secret, and is still waiting, cannot be kept.")
    if old.state.result and not match.state.result and match.moves and game.rules.graph.has_secrets:
        sentences.append("Its secrets were shown when it ended.")
    return CarriedOver(match, is_whole, " ".join([*changes, *sentences]))


def _make_again(match: Match, waiting: list[SavedMove]) -> set[int | None]:
    """Makes simultaneous choices again, and gives the seats of those that cannot be."""
    failed: set[int | None] = set()
    for move in waiting:
        state = None if move.by is None or move.by in failed else match.decision(move.by)
        if state and (choice := move.find(state)):
            match.decide(choice, move.deliberation)
        else:
            failed.add(move.by)
    return failed


def _changed_settings(old: Game, new: Game) -> Iterator[str]:
    for name in old.variants:
        if name not in new.variants:
            yield f"The variant {spaced(name)} is gone."
    for name, value in old.options.items():
        if name not in new.options:
            yield f"The option {spaced(name)} is gone."
        elif as_typed(new.options[name]) != as_typed(value):
            yield f"The option {spaced(name)} goes from {as_typed(value)} to {as_typed(new.options[name])}."


def _changed_seats(old: Match, game: Game) -> Iterator[str]:
    if game.players == old.game.players:
        return
    yield f"The game is now for {counted(game.players, 'player')}."
    kept = seats_kept(old.seats, game.players)
    for seat, name in enumerate(old.game.seats):
        if seat not in kept:
            yield f"{name} has no seat, and can only watch." if seat in old.humans else f"The bot {name} leaves."
        elif seat in old.humans and kept.index(seat) != seat:
            yield f"{name} becomes {game.seats[kept.index(seat)]}, with the same link."
    for name in game.seats[len(kept) :]:
        yield f"A bot plays {name}."
