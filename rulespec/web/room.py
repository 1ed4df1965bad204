"""A served match: who is connected, what each is shown, and the one way in which the match changes."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from rulespec.errors import Error, RulesError, UsageError
from rulespec.interface.narration import Listener
from rulespec.table.faults import is_fault
from rulespec.table.match import MOST_UNATTENDED, UNATTENDED, Match
from rulespec.table.menu import Menu
from rulespec.table.save_files import save_anywhere
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.seats import HUMAN
from rulespec.web.bot_process import BotProcess
from rulespec.web.hosting import Table
from rulespec.web.new_rules import CarriedOver, carry_over, seats_kept
from rulespec.web.pages import Message, as_text, describe, menu_page, problem_texts, table_page
from rulespec.web.rules_watcher import RulesWatcher, chosen_settings

HOST, SPECTATORS, FIRST_SEAT = range(3)  # positions among the keys
_MOST_UNSENT = 100
_KEY_BYTES = 16
_GENERATION_BYTES = 4
_SECONDS_BETWEEN_LOOKS = 0.25  # at the rules file
_SECONDS_BETWEEN_TRIES = 2  # to save a bot's move
_SECONDS_TO_FINISH = 2  # for a search that nobody needs any more


@dataclass(eq=False)
class Client:
    """One connection. `key` is the position of the key that it came with."""

    key: int
    outbox: asyncio.Queue[str | None] = field(default_factory=asyncio.Queue)
    shown: str = ""
    is_listening: bool = True
    is_waiting_for_hint: bool = False

    def send(self, message: Message | str) -> None:
        """One who reads nothing is let go, and holds nobody up."""
        if self.is_listening:
            self.is_listening = self.outbox.qsize() < _MOST_UNSENT
            text = message if isinstance(message, str) else as_text(message)
            self.outbox.put_nowait(text if self.is_listening else None)


class NotSaved(UsageError):
    """The table's file cannot be written, so nothing has changed."""


class Room:
    def __init__(self, table: Table, pause: float, report: Callable[[str], None]) -> None:
        self.table = table
        self.pause = pause
        self.report = report
        self.match = table.opened.match
        self.scenes = SceneBuilder(self.match.game)
        self.watcher = RulesWatcher(table.command.rules_file, self.match.game)
        self.bot_process = BotProcess()
        self.hint_process = BotProcess()  # gives hints while a bot is thinking
        self.clients: set[Client] = set()
        self.stoppage = ""  # why the match stands still, for the host
        self._generation = secrets.token_hex(_GENERATION_BYTES)
        self._menus: dict[int, Menu] = {}  # of the people who can decide now
        self._menu_pages: dict[int, Message] = {}  # the first step of each
        self._changed = asyncio.Event()
        self._carried_over: tuple[object, CarriedOver] | None = None
        self._give_keys(self.match)
        if not table.is_record:
            self.accept(self.match)

    def _give_keys(self, match: Match) -> None:
        keys = match.keys or self.match.keys
        missing = range(len(keys), FIRST_SEAT + match.game.players)
        match.keys = (*keys, *(secrets.token_urlsafe(_KEY_BYTES) for _ in missing))

    def admit(self, key: str) -> Client | None:
        given = key.encode(errors="replace")
        found = [n for n, known in enumerate(self.match.keys) if secrets.compare_digest(known.encode(), given)]
        return Client(found[0]) if found else None

    def seat_of(self, client: Client) -> int | None:
        """The host plays the first human seat."""
        humans = self.match.humans
        seat = next(iter(humans), None) if client.key == HOST else client.key - FIRST_SEAT
        return seat if seat in humans else None

    def links(self) -> list[tuple[str, str]]:
        """Whom each key is for, but for the host's."""
        keys = self.match.keys
        names = self.match.game.seats
        return [
            *((names[seat], keys[FIRST_SEAT + seat]) for seat in self.match.humans),
            ("Spectators", keys[SPECTATORS]),
        ]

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

    def accept(self, match: Match, goes_on: bool = True) -> None:
        """Saves a match, and only then makes it the table's. Unless it `goes_on`, requests on their way are stale."""
        match.settle()
        # A position that the rules cannot show is refused while the old one still stands.
        for seat in range(match.game.players):
            match.state.view(seat)
        menus = {seat: Menu.of(state) for seat in match.humans if (state := match.decision(seat))}
        menu_pages = {seat: menu_page(menu, []) for seat, menu in menus.items()}
        self._give_keys(match)
        try:
            self.table.save(match)
        except UsageError as error:
            raise NotSaved(f"Nothing can happen at this table until it can be saved. {error}") from None
        if match.game is not self.match.game:
            self.scenes = SceneBuilder(match.game)
            self.watcher.offer = None
            self.watcher.settings = chosen_settings(match.game)
        if match.keys != self.match.keys:
            for client in self.clients:
                client.key = match.keys.index(self.match.keys[client.key])
        self.match = match
        self._menus = menus
        self._menu_pages = menu_pages
        self.stoppage = ""
        if not goes_on:
            self._generation = secrets.token_hex(_GENERATION_BYTES)
        self._changed.set()
        self.show_all()

    def archive(self) -> None:
        """Saves the match under a name of its own, unless it has one already or has hardly begun."""
        match = self.match
        players = match.humans or range(match.game.players)
        has_begun = bool(match.early) or match.last_decision(players) is not None
        if not self.table.is_record and (has_begun or match.actor is None):
            file = save_anywhere(match.saved().without_links())
            self.report(f"The {'finished match' if match.state.result else 'match so far'} is saved in `{file.path}`.")

    def replace_match(self, match: Match) -> None:
        self.archive()
        self.accept(match, goes_on=False)

    def keys_for(self, players: int) -> tuple[str, ...]:
        """The keys in such an order that each person's link follows them, if seats are taken away."""
        keys = self.match.keys
        kept = [keys[FIRST_SEAT + seat] for seat in seats_kept(self.match.seats, players)]
        return (*keys[:FIRST_SEAT], *kept, *(key for key in keys[FIRST_SEAT:] if key not in kept))

    def words_for(self, error: Exception, is_for_host: bool) -> str:
        """An error as it can be told at the table."""
        if not isinstance(error, RulesError) or not any(map(is_fault, error.diagnostics)):
            return str(error)
        if not is_for_host:
            self.report(self.words_for(error, is_for_host=True))
        return "\n\n".join(problem_texts(self.match, error.diagnostics, is_for_host))

    def page(self, client: Client, step: int | None = None) -> Message:
        """The table now or, in a replay, at a step. While play goes on, a replay shows only what the seat saw."""
        seat = self.seat_of(client)
        match = self.match
        listener = Listener.DESIGNER if self.is_closed else seat
        stops = match.replay_stops(listener) if self.is_closed or step is not None else []
        if step is None:
            page = table_page(self.scenes, match, seat, seat)
            menu = None if seat is None else self._menu_pages.get(seat)
        elif 0 <= step < len(stops):
            page = table_page(self.scenes, match.until(stops[step]), None, listener)
            menu = None
        else:
            raise UsageError("The match has no such step.")
        page |= {"moment": self.moment(seat), "menu": menu, "is_closed": self.is_closed}
        page |= {"step": step, "steps": len(stops), "faces": self.watcher.drawings.of(page["scene"])}
        if stops and page["deciders"]:
            page["status"] = f"{match.game.seats[page['deciders'][0]]} is about to decide"
        if self.is_closed:
            page["problems"] = list(map(describe, match.problems if step in (None, len(stops) - 1) else []))
        else:
            page["problems"] = problem_texts(match, match.problems, client.key == HOST)
        if client.key == HOST:
            page["host"] = self._host_page()
        return page

    def _host_page(self) -> Message:
        carried = self.carried_over()
        rules_errors = self.watcher.errors and f"The match goes on under its old rules.\n\n{self.watcher.errors}"
        return {
            "links": self.links(),
            "offer": carried.summary if carried else "",
            "errors": "\n\n".join(filter(None, (rules_errors, self.stoppage))),
            "form": self.watcher.form(self.match),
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
        pages: dict[int, str] = {}
        for client in self.clients:
            if client.key not in pages:
                pages[client.key] = as_text(self.page(client))
            if client.shown != pages[client.key]:
                client.shown = pages[client.key]
                client.send(client.shown)

    async def run_bots(self) -> None:
        if not self.is_closed:
            self.bot_process.prepare(self.match)
        attended = len(self.match.moves)
        while True:
            self._changed.clear()
            match = self.match
            seat = self.match.actor
            if seat is None or self.table.is_record or match.seats[seat] == HUMAN:
                await self._changed.wait()
                attended = len(self.match.moves)
                continue
            if len(match.moves) - attended >= MOST_UNATTENDED:
                await self._stall(UNATTENDED)
                attended = len(self.match.moves)
                continue
            try:
                ticket, _ = await asyncio.gather(self._bot_ticket(match, match.seats[seat]), asyncio.sleep(self.pause))
                if ticket is not None and self._is_at(match):
                    draft = self.draft()
                    draft.play(draft.state.choices()[ticket])
                    self.accept(draft)
            except NotSaved as error:
                self.tell_host(str(error))
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)
            except Exception as error:  # a bot may be the user's own code
                who = f"The bot in seat {seat + 1}" if match.state.view(None).actor == seat else "A bot"
                await self._stall(f"{who} cannot move: {self.words_for(error, is_for_host=True)}")

    def tell_host(self, stoppage: str) -> None:
        if stoppage != self.stoppage:
            self.stoppage = stoppage
            self.report(stoppage)
            self.show_all()

    async def _stall(self, stoppage: str) -> None:
        """Says why the bots have stopped, and waits for the match to change."""
        self.tell_host(stoppage)
        await self._changed.wait()

    def _is_at(self, match: Match) -> bool:
        return self.match.steps[-1] is match.steps[-1]

    async def _bot_ticket(self, match: Match, bot: str) -> int | None:
        """After an undo or a new match, a long search is dropped, or the next one would have to wait for it."""
        search = asyncio.create_task(self.bot_process.ticket(match, bot, match.choices))
        try:
            while not (await asyncio.wait([search], timeout=_SECONDS_TO_FINISH))[0]:
                if not self._is_at(match):
                    self.bot_process.close()
                    return None
            return search.result()
        finally:
            search.cancel()

    async def watch_rules(self) -> None:
        while True:
            if self.watcher.has_changed():
                await asyncio.to_thread(self.watcher.reread, self.match.game)
                self.show_all()
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
