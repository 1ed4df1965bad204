"""Saved games: the rules text, and every choice and chance outcome, as versioned JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, NamedTuple

from rulespec.errors import UsageError
from rulespec.interface.game import Game, load_texts
from rulespec.interface.state import CHANCE, Choice, State
from rulespec.language.files import MOST_TEXTS, SAVE_MARK
from rulespec.language.model import Settings
from rulespec.language.upgrade import upgraded
from rulespec.table.journal import Deliberation, Journal, journal_json, read_journal
from rulespec.table.json_entries import entry, seconds_in

VERSION = 2
LARGEST_FILE = 50_000_000
_MOST_NUMBERED = 300
_ADDITION_START = '{"moves"'
_NO_SPACE = re.compile(r"\S")
_decoder = json.JSONDecoder()
_dumps = json.JSONEncoder(ensure_ascii=False).encode


class SavedMove(NamedTuple):
    """A choice or a chance outcome. The label says which it was; `near` only says where to look first."""

    by: int | None
    label: str
    near: int = 0
    deliberation: Deliberation | None = None  # if a person made it

    @staticmethod
    def of(choice: Choice, deliberation: Deliberation | None = None) -> SavedMove:
        return SavedMove(choice.state.actor, label_of(choice), choice.ticket, deliberation)

    def find(self, state: State) -> Choice | None:
        """None if this move cannot be made here."""
        if self.by not in (None, state.actor):
            return None
        choices = state.choices()
        if choices and label_of(near := choices.holding(self.near)) == self.label:
            return near
        return next((choice for choice in choices if label_of(choice) == self.label), None)


def label_of(choice: Choice) -> str:
    """Telling equal labels apart means listing them all, which a vast decision cannot afford."""
    return str(choice) if len(choice.state.choices()) <= _MOST_NUMBERED else choice.words


class Served(NamedTuple):
    """By which the command that served a table finds it again."""

    identity: str = ""
    port: int | None = None


class Hosting(NamedTuple):
    """How the host has set a table. `seat` is their own: -1 for none, and None until the table is first served."""

    seat: int | None = None
    clock: int = 0  # the seconds for a decision, or 0 for no limit
    former_keys: tuple[str, ...] = ()  # of each seat that has been given a new link


NOT_SERVED = Served()
NOT_HOSTED = Hosting()


@dataclass(frozen=True)
class Saved:
    """Without `seats`, it is a record to step through rather than a match that someone left."""

    texts: dict[str, str]
    settings: Settings
    moves: tuple[SavedMove, ...]
    seats: tuple[str, ...] = ()
    seed: int = 0
    testing: bool = False
    note: str = ""
    keys: tuple[str, ...] = ()  # of the links to a served table: the host's, the spectators', then each seat's
    served: Served = NOT_SERVED
    early: tuple[SavedMove, ...] = ()  # simultaneous choices that wait for those of earlier seats
    hosting: Hosting = NOT_HOSTED
    journal: Journal = field(default_factory=Journal)

    def game(self) -> Game:
        return load_texts(self.texts, self.settings)

    def without_links(self) -> Saved:
        return replace(self, keys=(), served=NOT_SERVED, hosting=NOT_HOSTED)


def portable_texts(game: Game) -> dict[str, str]:
    """The rules under their file names alone: a saved game is passed around, and folders are private."""
    texts: dict[str, str] = {}
    for position, (file, text) in enumerate(game.source.texts.items()):
        name = PurePath(file).name
        texts[f"{position}/{name}" if name in texts else name] = text
    return texts


def record(game: Game, choices: Iterable[Choice], note: str = "", seed: int = 0) -> Saved:
    """A game from its start, chance included. The last choice may be one that breaks the rules."""
    return Saved(portable_texts(game), game.settings, tuple(map(SavedMove.of, choices)), seed=seed, note=note)


def encode(saved: Saved) -> bytes:
    """One line for each key and for each move, so that a person can read it."""
    plain = {
        SAVE_MARK: VERSION,
        "note": saved.note,
        "players": saved.settings.players,
        "variants": saved.settings.variants,
        "options": dict(saved.settings.options),
        **({} if saved.settings.merges_copies else {"copies_apart": True}),
        "seats": saved.seats,
        "seed": saved.seed,
        "testing": saved.testing,
        "keys": saved.keys,
        "served": saved.served.identity,
        **({} if saved.served.port is None else {"port": saved.served.port}),
        **({} if saved.hosting.seat is None else {"host": _hosting_json(saved.hosting)}),
        **({} if saved.journal == Journal() else {"playtest": journal_json(saved.journal)}),
        "rules": [{"file": file, "text": text} for file, text in saved.texts.items()],
    }
    entries = {key: _dumps(value) for key, value in plain.items()}
    entries |= {"early": _listing(saved.early), "moves": _listing(saved.moves)}
    body = ",\n".join(f'  "{key}": {value}' for key, value in entries.items())
    return f"{{\n{body}\n}}\n".encode(errors="backslashreplace")


def addition(earlier: Saved, saved: Saved) -> bytes | None:
    """The line which, after the text of an earlier save, makes it this one. None unless only play has gone on."""
    count = len(earlier.moves)
    clock = {"last_move": saved.journal.last_move, "seconds": saved.journal.seconds}
    journal = replace(saved.journal, last_move=earlier.journal.last_move, seconds=earlier.journal.seconds)
    if replace(saved, moves=saved.moves[:count], early=earlier.early, journal=journal) != earlier:
        return None
    line: dict[str, Any] = {"moves": list(map(_move_json, saved.moves[count:]))}
    if saved.early != earlier.early:
        line["early"] = list(map(_move_json, saved.early))
    if saved.journal != earlier.journal:
        line["playtest"] = clock
    return f"{json.dumps(line)}\n".encode("ascii")  # so that no letter can be cut in two


def _listing(moves: tuple[SavedMove, ...]) -> str:
    rows = ",\n".join(f"    {_dumps(_move_json(move))}" for move in moves)
    return f"[\n{rows}\n  ]" if moves else "[]"


def _move_json(move: SavedMove) -> dict[str, Any]:
    by = "chance" if move.by == CHANCE else None if move.by is None else move.by + 1
    row: dict[str, Any] = {"by": by, "label": move.label, "near": move.near}
    if move.deliberation:
        row["seconds"] = move.deliberation.seconds
    if move.deliberation and move.deliberation.asked:
        row["asked"] = move.deliberation.asked
    return row


def _hosting_json(hosting: Hosting) -> dict[str, Any]:
    return {**hosting._asdict(), "seat": (hosting.seat or 0) + 1}


def _hosting(top: dict[str, Any]) -> Hosting:
    if not (host := entry(top, "host", dict, {})):
        return NOT_HOSTED
    former_keys = tuple(entry(host, "former_keys", list, [], str))
    return Hosting(entry(host, "seat", int) - 1, max(entry(host, "clock", int, 0), 0), former_keys)


def _move(move: dict[str, Any]) -> SavedMove:
    by = move.get("by")
    if by not in (None, "chance") and (type(by) is not int or by < 1):
        raise UsageError('`by` should be a seat, counted from 1, or "chance".')
    seat = CHANCE if by == "chance" else by and by - 1
    deliberation = (
        Deliberation(seconds_in(move), tuple(entry(move, "asked", list, [], str))) if "seconds" in move else None
    )
    return SavedMove(seat, entry(move, "label", str), max(entry(move, "near", int, 0), 0), deliberation)


def _json_values(text: str) -> Iterator[Any]:
    """One after another. An addition that a crash cut short was never shown to anyone, and is left out."""
    value, end = _decoder.raw_decode(text, _after_space(text, 0))
    yield value
    while (start := _after_space(text, end)) < len(text):
        try:
            value, end = _decoder.raw_decode(text, start)
        except json.JSONDecodeError:
            rest = text[start:].rstrip("\0")  # which is what a disk has for blocks that it never wrote
            if "\n" not in rest and _ADDITION_START.startswith(rest[: len(_ADDITION_START)]):
                return
            raise
        yield value


def _after_space(text: str, start: int) -> int:
    found = _NO_SPACE.search(text, start)
    return found.start() if found else len(text)


def _with_additions(data: bytes) -> dict[str, Any]:
    """The first object of a file, brought up to date by those that follow it."""
    try:
        top, *additions = _json_values(data.decode(json.detect_encoding(data), "surrogatepass"))
    except json.JSONDecodeError as error:
        raise UsageError(f"it is not whole JSON (line {error.lineno}, column {error.colno}: {error.msg}).") from None
    except UnicodeDecodeError:
        raise UsageError("it is not UTF-8 text.") from None
    except (ValueError, RecursionError):
        raise UsageError("it has a number that is too long, or brackets that go too deep.") from None
    if not isinstance(top, dict) or SAVE_MARK not in top:
        raise UsageError(f"it has no `{SAVE_MARK}` key.")
    for added in additions:
        if not isinstance(added, dict) or SAVE_MARK in added:
            raise UsageError("something other than more moves follows the game.")
        entry(top, "moves", list).extend(entry(added, "moves", list))
        top["early"] = added.get("early", top.get("early", []))
        top["playtest"] = entry(top, "playtest", dict, {}) | entry(added, "playtest", dict, {})
    return top


def decode(data: bytes) -> Saved:
    if len(data) > LARGEST_FILE:
        raise UsageError(f"it is larger than {LARGEST_FILE // 1_000_000} MB.")
    top = _with_additions(data)
    if (version := entry(top, SAVE_MARK, int)) not in range(1, VERSION + 1):
        raise UsageError(
            f"it is in format {version}, and this rulespec reads up to format {VERSION}. Upgrade rulespec."
        )
    texts = {entry(one, "file", str): entry(one, "text", str) for one in entry(top, "rules", list, of=dict)}
    if not 1 <= len(texts) <= MOST_TEXTS or not all(file and file.isprintable() for file in texts):
        raise UsageError(f"`rules` should hold 1 to {MOST_TEXTS} files, each with a name.")
    options = entry(top, "options", dict, {})
    if any(type(value) not in (int, bool, str) for value in options.values()):
        raise UsageError("each of the `options` should be a whole number, a word, true or false.")
    merges_copies = not entry(top, "copies_apart", bool, version == 1)
    variants = tuple(entry(top, "variants", list, [], str))
    settings = Settings(entry(top, "players", int), variants, options, merges_copies)
    return Saved(
        upgraded(texts, settings) if version == 1 else texts,
        settings,
        tuple(map(_move, entry(top, "moves", list, of=dict))),
        tuple(entry(top, "seats", list, [], str)),
        entry(top, "seed", int, 0),
        entry(top, "testing", bool, False),
        entry(top, "note", str, ""),
        tuple(entry(top, "keys", list, [], str)),
        Served(entry(top, "served", str, ""), entry(top, "port", int) if "port" in top else None),
        tuple(map(_move, entry(top, "early", list, [], dict))),
        _hosting(top),
        read_journal(entry(top, "playtest", dict, {})),
    )
