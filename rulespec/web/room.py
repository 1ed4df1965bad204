"""A served match: who is connected, what each is shown, and the one way in which the match changes."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from rulespec.errors import Error, RulesError, UsageError
from rulespec.table.faults import is_fault
from rulespec.table.journal import Stopwatch
from rulespec.table.match import Match
from rulespec.table.menu import Menu
from rulespec.table.save_files import SaveFile, save_anywhere
from rulespec.table.scene_builder import SceneBuilder
from rulespec.web.addresses import Address
from rulespec.web.bot_process import BotProcess
from rulespec.web.clock import TurnClock
from rulespec.web.hosting import HostedTable
from rulespec.web.menu_pages import menu_page
from rulespec.web.new_rules import CarriedOver, carry_over
from rulespec.web.pages import Message, as_text, match_page, problem_texts
from rulespec.web.rules_watcher import RulesWatcher, chosen_settings
from rulespec.web.seating import FIRST_SEAT, HOST, SPECTATORS, former_key, give_keys, seat_of

_MOST_UNSENT = 100
_GENERATION_BYTES = 4
_SECONDS_BETWEEN_LOOKS = 0.25  # at the rules file


@dataclass(eq=False)
class Client:
    """One connection. `key` is the position of the key that it came with, and `step` is where it is in a replay."""

    key: int
    outbox: asyncio.Queue[str | None] = field(default_factory=asyncio.Queue)
    step: int | None = None
    shown: str = ""
    people_shown: object = None
    is_listening: bool = True
    is_waiting_for_hint: bool = False

    def send(self, message: Message | str) -> None:
        """One who reads nothing is let go, and holds nobody up."""
        if self.outbox.qsize() >= _MOST_UNSENT:
            self.let_go()
        if self.is_listening:
            self.outbox.put_nowait(message if isinstance(message, str) else as_text(message))

    def let_go(self) -> None:
        if self.is_listening:
            self.is_listening = False
            self.outbox.put_nowait(None)


class NotSaved(UsageError):
    """The table's file cannot be written, so nothing has changed."""


class Room:
    """`address` is where friends reach it."""

    def __init__(self, table: HostedTable, pause: float, report: Callable[[str], None], address: Address) -> None:
        self.table = table
        self.pause = pause
        self.report = report
        self.address = address
        self.match = table.opened.match
        self.scenes = SceneBuilder(self.match.game)
        self.watcher = RulesWatcher(table.command.rules_file, self.match.game)
        self.bot_process = BotProcess()
        self.hint_process = BotProcess()  # gives hints while a bot is thinking
        self.clock = TurnClock()
        self.stopwatch = Stopwatch()
        self.clients: set[Client] = set()
        self.changed = asyncio.Event()
        self.stoppage = ""  # why the match stands still, for the host
        self.archived: tuple[Match, SaveFile] | None = None  # the last match, whose questions may still be answered
        self._news: dict[str, str] = {}  # by key, until its holder next moves
        self._generation = secrets.token_hex(_GENERATION_BYTES)
        self._menus: dict[int, Menu] = {}  # of the people who can decide now
        self._menu_pages: dict[int, Message] = {}  # the first step of each
        self._carried_over: tuple[object, CarriedOver] | None = None
        give_keys(self.match)
        if not table.is_record:
            self.accept(self.match)

    def admit(self, key: str) -> Client | None:
        given = key.encode(errors="replace")
        found = [n for n, known in enumerate(self.match.keys) if secrets.compare_digest(known.encode(), given)]
        return Client(found[0]) if found else None

    def seat_of(self, client: Client) -> int | None:
        return seat_of(self.match, client.key)

    @property
    def is_closed(self) -> bool:
        """Whether play has stopped, with no secrets left to keep."""
        return self.table.is_record or self.match.is_open

    def moment(self, seat: int | None) -> str:
        """Names a seat's next decision. It counts that seat's own moves: how many others were made may be a secret."""
        return f"{self._generation}-{sum(move.by == seat for move in (*self.match.moves, *self.match.early))}"

    def menu(self, seat: int | None) -> Menu | None:
        return None if seat is None else self._menus.get(seat)

    def draft(self) -> Match:
        return self.match.until(len(self.match.moves))

    def accept_move(self, match: Match, person: int | None = None, news: str = "") -> None:
        """`person` is the seat that moved, unless a bot's did, and `news` is for them alone."""
        if person is not None or match.journal.id:
            match.journal = self.stopwatch.after_a_move(match.journal)
        self._install(match)
        if person is not None:
            self.stopwatch.reset(person)
            self._news |= {key: news for n, key in enumerate(match.keys) if seat_of(match, n) == person}
        self.show_all()

    def accept(self, match: Match, goes_on: bool = True, news: str = "") -> None:
        """Unless the match `goes_on`, requests on their way are stale. `news` is for the guests."""
        self._install(match)
        if not goes_on:
            self._generation = secrets.token_hex(_GENERATION_BYTES)
            self._news = dict.fromkeys(match.keys[SPECTATORS:], news)
            for client in self.clients:
                client.step = None
        self.show_all()

    def _install(self, match: Match) -> None:
        """Saves a match, and only then makes it the table's."""
        match.settle()
        # A position that the rules cannot show is refused while the old one still stands.
        for seat in range(match.game.players):
            match.state.view(seat)
        menus = {seat: Menu.of(state) for seat in match.humans if (state := match.decision(seat))}
        menu_pages = {seat: menu_page(menu, []) for seat, menu in menus.items()}
        try:
            self.table.save(match)
        except UsageError as error:
            raise NotSaved(f"Nothing can happen at this table until it can be saved. {error}") from None
        if match.game is not self.match.game:
            self.scenes = SceneBuilder(match.game)
            self.watcher.offer = None
            self.watcher.settings = chosen_settings(match.game)
        for client in list(self.clients):
            if (key := self.match.keys[client.key]) in match.keys:
                client.key = match.keys.index(key)
            else:
                client.let_go()
                self.clients.remove(client)
        for seat in self._menus.keys() - menus.keys():
            self.stopwatch.reset(seat)
        self.match = match
        self._menus = menus
        self._menu_pages = menu_pages
        self.stoppage = ""
        self.changed.set()

    def archive(self) -> None:
        """Saves the match under a name of its own, unless it has one already or has hardly begun."""
        match = self.match
        players = match.humans or range(match.game.players)
        has_begun = bool(match.early or match.journal.notes) or match.last_decision(players) is not None
        if not self.table.is_record and (has_begun or match.actor is None):
            file = save_anywhere(match.saved().without_links())
            self.archived = match, file
            self.report(f"The {'finished match' if match.state.result else 'match so far'} is saved in `{file.path}`.")

    def replace_match(self, match: Match, news: str) -> None:
        self.archive()
        self.stopwatch = Stopwatch()
        self.accept(match, goes_on=False, news=news)

    def words_for(self, error: Exception, is_for_host: bool) -> str:
        """An error as it can be told at the table."""
        if not isinstance(error, RulesError) or not any(map(is_fault, error.diagnostics)):
            return str(error)
        if not is_for_host:
            self.report(self.words_for(error, is_for_host=True))
        return "\n\n".join(problem_texts(self.match, error.diagnostics, is_for_host))

    def page(self, client: Client) -> Message:
        seat = self.seat_of(client)
        page = match_page(self.scenes, self.match, seat, client.step, self.table.is_record, client.key == HOST)
        page |= {
            "moment": self.moment(seat),
            "menu": self._menu_pages.get(seat) if seat is not None and client.step is None else None,
            "is_my_turn": seat in self._menus,
            "faces": self.watcher.drawings.of(page["scene"], self.match.game),
            "news": self._news_for(client),
        }
        if client.key == HOST:
            page["host"] = self._host_page()
        return page

    def _news_for(self, client: Client) -> str:
        news = self._news.get(self.match.keys[client.key], "")
        is_unseated = client.key >= FIRST_SEAT and self.seat_of(client) is None and not self.is_closed
        return f"{news} You are watching, until the host gives you a seat.".strip() if is_unseated else news

    def _host_page(self) -> Message:
        match = self.match
        carried = self.carried_over()
        rules_errors = self.watcher.errors and f"The match goes on under its old rules.\n\n{self.watcher.errors}"
        seats = range(match.game.players)
        return {
            "address": self.address.url,
            "has_name": bool(self.address.given),
            "seat": match.hosting.seat,
            "keys": match.keys[FIRST_SEAT:][: len(seats)],
            "has_former_link": [bool(former_key(match, seat)) for seat in seats],
            "spectators": match.keys[SPECTATORS],
            "offer": carried.summary if carried else "",
            "errors": "\n\n".join(filter(None, (rules_errors, self.stoppage))),
        }

    def carried_over(self) -> CarriedOver | None:
        """The match as it would be under the new rules, if there are any."""
        game = self.watcher.offer
        old = self.match
        if game is None:
            return None
        position = game, old.steps[-1], tuple(old.early)
        if self._carried_over is None or self._carried_over[0] != position:
            try:
                self._carried_over = position, carry_over(old, game)
            except Error as error:
                self.watcher.offer = None
                self.watcher.errors = self.words_for(error, is_for_host=True)
                return None
        return self._carried_over[1]

    def show_all(self) -> None:
        """Whoever would see nothing new is sent nothing, as a message would tell that a secret move was made."""
        present = {seat for client in self.clients if (seat := self.seat_of(client)) is not None}
        self._keep_time(present)
        people = self._people(present)
        pages: dict[tuple[int, int | None], str] = {}
        for client in self.clients:
            self._show_people(client, people)
            if (which := (client.key, client.step)) not in pages:
                pages[which] = as_text(self.page(client))
            if client.shown != pages[which]:
                client.shown = pages[which]
                client.send(client.shown)

    def _keep_time(self, present: set[int]) -> None:
        """The clock stands still at an empty table, which it would otherwise play to the end."""
        for seat in self._menus:
            if seat in present:
                self.stopwatch.start(seat)
        self.clock.follow({seat: self.moment(seat) for seat in self._menus if present}, self.match.hosting.clock)

    def _people(self, present: set[int]) -> Message:
        match = self.match
        return {
            "type": "people",
            "names": [match.journal.names.get(seat, "") for seat in range(match.game.players)],
            "here": sorted(present),
            "clock": match.hosting.clock,
        }

    def _show_people(self, client: Client, people: Message) -> None:
        """Another's clock would tell when they make a secret move."""
        deadlines = self.clock.deadlines
        if self.match.game.rules.graph.has_secrets:
            deadlines = {seat: at for seat, at in deadlines.items() if seat == self.seat_of(client)}
        if client.key == HOST:
            people = {**people, "watching": sum(other.key == SPECTATORS for other in self.clients)}
        if client.people_shown != (people, deadlines):
            client.people_shown = people, deadlines
            client.send({**people, "seconds_left": {seat: at - monotonic() for seat, at in deadlines.items()}})

    def tell_host(self, stoppage: str) -> None:
        if stoppage != self.stoppage:
            self.stoppage = stoppage
            self.report(stoppage)
            self.show_all()

    async def watch_rules(self) -> None:
        while True:
            if self.watcher.has_changed():
                await asyncio.to_thread(self.watcher.reread, self.match.game)
                self.show_all()
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
