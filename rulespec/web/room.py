"""A served match: who is connected, what each is shown, and the one way in which the match changes."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rulespec.errors import Error, UsageError
from rulespec.narration import Listener
from rulespec.table.match import MOST_UNATTENDED, UNATTENDED, Match
from rulespec.table.menu import Menu
from rulespec.table.opening import Opened
from rulespec.table.save_files import keep
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.seats import HUMAN
from rulespec.web.bot_process import BotProcess
from rulespec.web.pages import Message, as_text, menu_page, table_page
from rulespec.web.rules_watcher import RulesWatcher, carried_over, chosen_settings

HOST, SPECTATORS, FIRST_SEAT = range(3)  # positions among the keys
_MOST_UNSENT = 100
_LOOK_EVERY = 0.25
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


class Room:
    def __init__(self, opened: Opened, rules_file: str | None, pause: float, report: Callable[[str], None]) -> None:
        self.match, self.file, self.pause, self.report = opened.match, opened.file, pause, report
        self.is_record = opened.saved is not None and not opened.saved.seats
        self.scenes, self.watcher, self.bot_process = (
            SceneBuilder(self.match.game),
            RulesWatcher(rules_file, self.match.game),
            BotProcess(),
        )
        self.hint_process = BotProcess()  # gives hints while a bot is thinking
        self.clients: set[Client] = set()
        self.bot_error = ""
        self._generation = secrets.token_hex(4)
        self._menus: dict[int | None, Menu | None] = {}
        self._changed = asyncio.Event()
        self._offered: tuple[object, str] = None, ""
        self._give_keys(self.match)
        if not opened.is_record:
            self.accept(self.match)

    def _give_keys(self, match: Match) -> None:
        missing = range(len(self.match.keys), FIRST_SEAT + match.game.players)
        match.keys, match.served = (*self.match.keys, *(secrets.token_urlsafe(16) for _ in missing)), self.match.served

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
        keys, names = self.match.keys, self.match.game.seats
        return [
            *((names[seat], keys[FIRST_SEAT + seat]) for seat in self.match.humans),
            ("Spectators", keys[SPECTATORS]),
        ]

    @property
    def is_closed(self) -> bool:
        """Whether play has stopped, so that there are no secrets left to keep."""
        return self.is_record or self.match.actor is None

    def moment(self, seat: int | None) -> str:
        """Names a seat's next decision. It counts that seat's own moves: how many others were made may be a secret."""
        return f"{self._generation}-{sum(move.by == seat for move in (*self.match.moves, *self.match.early))}"

    def menu(self, seat: int | None) -> Menu | None:
        if seat is None or self.is_closed:
            return None
        if seat not in self._menus:
            state = self.match.decision(seat)
            self._menus[seat] = Menu.of(state) if state else None
        return self._menus[seat]

    def draft(self) -> Match:
        return self.match.until(len(self.match.moves))

    def accept(self, match: Match, goes_on: bool = True) -> None:
        """Saves a match, and only then makes it the table's. Unless it `goes_on`, requests on their way are stale."""
        match.settle()
        # A position that the rules cannot show is refused while the old one still stands.
        for seat in range(match.game.players):
            match.state.view(seat)
        menus: dict[int | None, Menu | None] = {}
        if match.actor in match.humans:
            menus[match.actor] = Menu.of(match.state)
        self._give_keys(match)
        before, self.file = self.file, keep(match.saved(), self.file)
        if before and before is not self.file:
            self.report(f"`{before.path}` cannot be used, so the match is kept in `{self.file.path}`.")
        if match.game is not self.match.game:
            self.scenes, self.watcher.offer, self.watcher.settings = (
                SceneBuilder(match.game),
                None,
                chosen_settings(match.game),
            )
        self.match, self.is_record, self.bot_error, self._menus = match, False, "", menus
        self._generation = self._generation if goes_on else secrets.token_hex(4)
        self._changed.set()
        self.show_all()

    def replace_match(self, match: Match) -> None:
        """A match that people were still playing is put aside, not lost."""
        old = self.match
        if (
            not self.is_closed
            and old.last_decision(old.humans) is not None
            and match.moves[: len(old.moves)] != old.moves
        ):
            self.report(f"The match so far is saved in `{keep(replace(old.saved(), keys=(), served=''), None).path}`.")
        self.accept(match, goes_on=False)

    def page(self, client: Client, step: int | None = None) -> Message:
        """The table now or, in a replay, at a step. While play goes on, a replay shows only what the seat saw."""
        seat, match = self.seat_of(client), self.match
        listener = Listener.DESIGNER if self.is_closed else seat
        stops = match.replay_stops(listener) if self.is_closed or step is not None else []
        if step is None:
            page, menu = table_page(self.scenes, match, seat, seat), self.menu(seat)
        elif 0 <= step < len(stops):
            page, menu = table_page(self.scenes, match.until(stops[step]), None, listener), None
        else:
            raise UsageError("The match has no such step.")
        page |= {"moment": self.moment(seat), "menu": menu and menu_page(menu, []), "is_closed": self.is_closed}
        page |= {"step": step, "steps": len(stops)}
        if stops and page["deciders"]:
            page["status"] = f"{match.game.seats[page['deciders'][0]]} is about to decide"
        if client.key == HOST:
            watcher = {
                "offer": self._offer(),
                "errors": self.watcher.errors or self.bot_error,
                "form": self.watcher.form(match),
            }
            page["host"] = {"links": self.links(), **watcher}
        return page

    def _offer(self) -> str:
        game, old = self.watcher.offer, self.match
        if game is None:
            return ""
        if self._offered[0] != (game, old.steps[-1]):
            try:
                new = carried_over(old, game)
                reach = f"turn {new.state.turn}" if new.state.turn else "the setup"
                fate = "The whole match" if len(new.moves) == len(old.moves) else f"The match up to {reach}"
                self._offered = (game, old.steps[-1]), f"The rules file has changed. {fate} stays legal."
            except Error as error:
                self.watcher.offer, self.watcher.errors = None, str(error)
                return ""
        return self._offered[1]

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
            match, seat = self.match, self.match.actor
            if seat is None or self.is_record or match.seats[seat] == HUMAN:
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
            except Exception as error:  # a bot may be the user's own code
                await self._stall(f"The bot in seat {seat + 1} cannot move: {error}")

    async def _stall(self, bot_error: str) -> None:
        """Says why the bots have stopped, and waits for the match to change."""
        self.bot_error = bot_error
        self.report(bot_error)
        self.show_all()
        await self._changed.wait()

    def _is_at(self, match: Match) -> bool:
        return self.match.steps[-1] is match.steps[-1]

    async def _bot_ticket(self, match: Match, bot: str) -> int | None:
        """After an undo or a new match, a long search is dropped, or the next one would have to wait for it."""
        search = asyncio.create_task(self.bot_process.ticket(match, bot))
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
            await asyncio.sleep(_LOOK_EVERY)
