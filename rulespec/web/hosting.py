"""Gives a table its identity and its one file, so that the same command goes on with the same match and links."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from pathlib import Path

from rulespec.disk import FileInUse
from rulespec.errors import Error, UsageError
from rulespec.language.files import locate
from rulespec.language.model import Settings
from rulespec.language.report import listed
from rulespec.table.match import Match
from rulespec.table.opening import Opened, game_for, open_match, resumed
from rulespec.table.save_files import SUFFIX, SaveFile, free_names, looks_saved
from rulespec.table.saves import NOT_HOSTED, Saved, Served, portable_texts
from rulespec.table.seats import runs_no_code, seating

_MOST_NAMED = 5


@dataclass(frozen=True)
class ServeCommand:
    """What `serve` was asked for. `port` is the one that it got."""

    name: str
    settings: Settings
    seats: list[str]
    seed: int | None
    testing: bool
    save: str | None
    port: int

    @cached_property
    def rules_file(self) -> str | None:
        """None for a saved game. A rules file may have gone since, and its match goes on all the same."""
        if looks_saved(self.name):
            return None
        return self.name if Path(self.name).suffix else str(locate(self.name))

    @cached_property
    def written_at(self) -> int:
        """When the saved game that it names was written, or 0 if it names rules."""
        return 0 if self.rules_file else os.stat(self.name).st_mtime_ns

    @property
    def stem(self) -> str:
        return f"{Path(self.name).name.split('.')[0]}-table"

    def identity(self, table_file: Path) -> str:
        """Of the table that this command keeps in a file. It takes in the file's name, so a copy is another table."""
        settings = self.settings
        setup = settings.players, settings.variants, dict(settings.options), self.seats, self.seed, self.testing
        return _digest(json.dumps([table_file.name, self._source(table_file), setup], sort_keys=True))

    def _source(self, table_file: Path) -> object:
        """What is played, in a form that outlasts an upgrade, and a move of the folder with the rules in it."""
        source = Path(os.path.realpath(self.name))
        home = Path(os.path.realpath(table_file))
        if source == home:
            return str(source)  # the keys in a file from elsewhere are known elsewhere
        if self.rules_file is None:
            return str(source), self.written_at  # a trace that is written again is a new trace
        if Path(self.rules_file) != Path(self.name):
            return self.name  # a bundled game
        return source.relative_to(home.parent).as_posix() if source.is_relative_to(home.parent) else str(source)

    def owns(self, path: Path, saved: Saved) -> bool:
        if saved.served.port is not None:
            return saved.served.identity == self.identity(path)
        is_up_to_date = path.stat().st_mtime_ns >= self.written_at
        return bool(saved.keys) and is_up_to_date and (self.has_digest_of(saved) or self._sets_up(saved))

    def has_digest_of(self, saved: Saved) -> bool:
        """A table saved without a port has a digest of its command, with the full path of the rules."""
        players = self.settings.players
        variants = self.settings.variants
        options = self.settings.options
        settings = f"Settings(players={players!r}, variants={variants!r}, options={options!r})"
        path = os.path.realpath(self.rules_file or self.name)
        command = f"({path!r}, {settings}, {self.seats!r}, {self.seed!r}, {self.testing!r})"
        return saved.served.identity == _digest(command)

    def _sets_up(self, saved: Saved) -> bool:
        """That path changes when rulespec is installed afresh, so such a table is also known by how it is set up."""
        if self.rules_file is None or self.testing != saved.testing or self.seed not in (None, saved.seed):
            return False
        try:
            game = game_for(self.name, self.settings, self.seats)
            is_same_game = list(portable_texts(game)) == list(saved.texts) and game.name == saved.game().name
            return is_same_game and game.settings == saved.settings and seating(game, self.seats) == saved.seats
        except Error:
            return False


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


@dataclass
class HostedTable:
    """Its file is locked while it runs. A record has none, until someone plays on from it."""

    command: ServeCommand
    opened: Opened
    is_resumed: bool = False
    is_record: bool = False

    def save(self, match: Match) -> None:
        """To the table's own file or not at all: a restart would not look anywhere else."""
        file = self.opened.file or _lock_free_name(self.command.stem)
        served = Served(self.command.identity(file.path), self.command.port)
        try:
            file.write(replace(match.saved(), served=served))
        except UsageError:
            if file is not self.opened.file:
                file.unlock()
            raise
        self.opened.file = file
        self.is_record = False

    def close(self) -> None:
        if self.opened.file:
            self.opened.file.unlock()


def _lock_free_name(stem: str) -> SaveFile:
    files = map(SaveFile, free_names(stem))
    while True:
        with suppress(FileInUse):
            file = next(files)
            file.lock()
            return file


def open_table(command: ServeCommand) -> HostedTable:
    named = command.save or (command.name if command.rules_file is None else None)
    if named and looks_saved(named):
        file = SaveFile(Path(named))
        if command.owns(file.path, saved := file.read()):
            return _resume(command, file, saved)
    if command.save:
        return _open_afresh(command)
    tables, damage = _read_tables(command.stem)
    for file, saved in _own_tables(command, tables):
        if damage and saved.served.port != command.port:
            break
        with suppress(FileInUse):
            table = _resume(command, file, saved)
            table.opened.notices += damage
            return table
    if damage and command.rules_file:
        raise UsageError(f"{damage[0]} It may be this table's. Mend it or move it away, or give --save another file.")
    table = _open_afresh(command)
    table.opened.notices += damage
    if tables:
        others = listed(str(file.path) for file, _ in tables[-_MOST_NAMED:])
        table.opened.notices.append(f"This is a new table. Other tables, left as they are: {others}.")
    return table


def _read_tables(stem: str) -> tuple[list[tuple[SaveFile, Saved]], list[str]]:
    """The tables in this folder, in the order of their numbers, and what is wrong with those that cannot be read."""
    pattern = re.compile(rf"{re.escape(stem)}(-[0-9]+)?{re.escape(SUFFIX)}")
    names = sorted(filter(pattern.fullmatch, os.listdir()), key=lambda name: (len(name), name))
    tables = []
    damage = []
    for name in names:
        file = SaveFile(Path(name))
        try:
            tables.append((file, file.read()))
        except UsageError as error:
            damage.append(str(error))
    return tables, damage


def _own_tables(command: ServeCommand, tables: list[tuple[SaveFile, Saved]]) -> list[tuple[SaveFile, Saved]]:
    """One command can serve several tables at once. The one that it last served at this port comes first."""
    by_host_key: dict[tuple[str, ...], tuple[SaveFile, Saved]] = {}
    for file, saved in tables:
        if command.owns(file.path, saved):
            by_host_key.setdefault(saved.keys[:1], (file, saved))

    def doubts(table: tuple[SaveFile, Saved]) -> tuple[bool, bool]:
        _, saved = table
        is_known_by_setup_alone = saved.served.port is None and not command.has_digest_of(saved)
        return saved.served.port != command.port, is_known_by_setup_alone

    return sorted(by_host_key.values(), key=doubts)


def _resume(command: ServeCommand, file: SaveFile, saved: Saved) -> HostedTable:
    file.lock()
    # The page may have changed the seats since. Only a bot of the user's own needs the command line again.
    is_vouched_for = all(runs_no_code(name) or name in command.seats for name in saved.seats)
    opened = resumed(file, list(saved.seats) if is_vouched_for else [], command.testing)
    opened.file = file
    return HostedTable(command, opened, is_resumed=True)


def _open_afresh(command: ServeCommand) -> HostedTable:
    opened = open_match(command.name, command.settings, command.seats, command.seed, command.testing, command.save)
    opened.match.keys = ()
    opened.match.hosting = NOT_HOSTED
    if opened.file:
        opened.file.lock()
    return HostedTable(command, opened, is_record=opened.is_record)
