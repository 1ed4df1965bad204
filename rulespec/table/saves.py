"""Saved games: the rules text, and every choice and chance outcome, as versioned JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, NamedTuple

from rulespec.errors import UsageError
from rulespec.interface.game import Game, load_texts
from rulespec.interface.state import CHANCE, Choice, State
from rulespec.language.files import MOST_TEXTS, SAVE_MARK
from rulespec.language.model import Settings
from rulespec.language.upgrade import upgraded

VERSION = 2
LARGEST_FILE = 50_000_000
_MOST_NUMBERED = 300


class SavedMove(NamedTuple):
    """A choice or a chance outcome. The label says which it was; `near` only says where to look first."""

    by: int | None
    label: str
    near: int = 0

    @staticmethod
    def of(choice: Choice) -> SavedMove:
        return SavedMove(choice.state.actor, label_of(choice), choice.ticket)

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


NOT_SERVED = Served()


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

    def game(self) -> Game:
        return load_texts(self.texts, self.settings)

    def without_links(self) -> Saved:
        return replace(self, keys=(), served=NOT_SERVED)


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
    dumps = json.JSONEncoder(ensure_ascii=False).encode

    def listing(moves: tuple[SavedMove, ...]) -> str:
        rows = (
            f'    {{"by": {dumps("chance" if by == CHANCE else by if by is None else by + 1)}, '
            f'"label": {dumps(label)}, "near": {near}}}'
            for by, label, near in moves
        )
        return "[\n" + ",\n".join(rows) + "\n  ]" if moves else "[]"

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
        "rules": [{"file": file, "text": text} for file, text in saved.texts.items()],
    }
    entries = {key: dumps(value) for key, value in plain.items()}
    entries |= {"early": listing(saved.early), "moves": listing(saved.moves)}
    body = ",\n".join(f'  "{key}": {value}' for key, value in entries.items())
    return f"{{\n{body}\n}}\n".encode(errors="backslashreplace")


_REQUIRED: Any = object()
_WORDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "a set of keys and values"}


def _entry(holder: Any, key: str, kind: type[Any], default: Any = _REQUIRED, of: type | None = None) -> Any:
    value: Any = holder.get(key, default)
    if value is _REQUIRED:
        raise UsageError(f"`{key}` is missing.")
    if value.__class__ != kind:
        raise UsageError(f"`{key}` should be {_WORDS[kind]}.")
    if of and any(type(item) is not of for item in value):
        raise UsageError(f"each item of `{key}` should be {_WORDS[of]}.")
    return value


def _move(entry: dict[str, Any]) -> SavedMove:
    by = entry.get("by")
    if by not in (None, "chance") and (type(by) is not int or by < 1):
        raise UsageError('`by` should be a seat, counted from 1, or "chance".')
    seat = CHANCE if by == "chance" else by and by - 1
    return SavedMove(seat, _entry(entry, "label", str), max(_entry(entry, "near", int, 0), 0))


def decode(data: bytes) -> Saved:
    if len(data) > LARGEST_FILE:
        raise UsageError(f"it is larger than {LARGEST_FILE // 1_000_000} MB.")
    try:
        top = json.loads(data)
    except json.JSONDecodeError as error:
        raise UsageError(f"it is not whole JSON (line {error.lineno}, column {error.colno}: {error.msg}).") from None
    except UnicodeDecodeError:
        raise UsageError("it is not UTF-8 text.") from None
    except (ValueError, RecursionError):
        raise UsageError("it has a number that is too long, or brackets that go too deep.") from None
    if not isinstance(top, dict) or SAVE_MARK not in top:
        raise UsageError(f"it has no `{SAVE_MARK}` key.")
    if (version := _entry(top, SAVE_MARK, int)) not in range(1, VERSION + 1):
        raise UsageError(
            f"it is in format {version}, and this rulespec reads up to format {VERSION}. Upgrade rulespec."
        )
    texts = {_entry(one, "file", str): _entry(one, "text", str) for one in _entry(top, "rules", list, of=dict)}
    if not 1 <= len(texts) <= MOST_TEXTS or not all(file and file.isprintable() for file in texts):
        raise UsageError(f"`rules` should hold 1 to {MOST_TEXTS} files, each with a name.")
    options = _entry(top, "options", dict, {})
    if any(type(value) not in (int, bool, str) for value in options.values()):
        raise UsageError("each of the `options` should be a whole number, a word, true or false.")
    merges_copies = not _entry(top, "copies_apart", bool, version == 1)
    variants = tuple(_entry(top, "variants", list, [], str))
    settings = Settings(_entry(top, "players", int), variants, options, merges_copies)
    return Saved(
        upgraded(texts, settings) if version == 1 else texts,
        settings,
        tuple(map(_move, _entry(top, "moves", list, of=dict))),
        tuple(_entry(top, "seats", list, [], str)),
        _entry(top, "seed", int, 0),
        _entry(top, "testing", bool, False),
        _entry(top, "note", str, ""),
        tuple(_entry(top, "keys", list, [], str)),
        Served(_entry(top, "served", str, ""), _entry(top, "port", int) if "port" in top else None),
        tuple(map(_move, _entry(top, "early", list, [], dict))),
    )
