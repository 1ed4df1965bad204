"""What a player may ask: to pick and choose, why not, for a hint, to undo, and to look back."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from rulespec.errors import Error, UsageError
from rulespec.interface.narration import Listener
from rulespec.table.menu import Menu
from rulespec.table.saves import encode, label_of
from rulespec.table.scene import thing_id
from rulespec.table.undo import without_last
from rulespec.table.why import why_not, why_not_thing
from rulespec.web.bot_turns import advice
from rulespec.web.menu_pages import follow, menu_page, without_step
from rulespec.web.pages import Message, as_text, refusal
from rulespec.web.room import Client, Room
from rulespec.web.seating import HOST

_hints: set[asyncio.Task[None]] = set()


def require_fresh(room: Room, client: Client, request: Message) -> None:
    if request.get("moment") != room.moment(room.seat_of(client)):
        raise UsageError("The match has moved on since that was sent, so it was not carried out.")


def require_seat(room: Room, client: Client) -> int:
    if (seat := room.seat_of(client)) is None:
        raise UsageError("You are watching this match, and have no seat.")
    return seat


def _decision(room: Room, client: Client, request: Message) -> tuple[int, Menu]:
    seat = require_seat(room, client)
    require_fresh(room, client, request)
    if (menu := room.menu(seat)) is None:
        raise UsageError("It is not your decision.")
    return seat, menu


def pick(room: Room, client: Client, request: Message) -> Message:
    """With `without`, one step of the path is put back."""
    _, menu = _decision(room, client, request)
    path = request.get("path", "")
    if "without" in request:
        path = without_step(menu, path, request["without"])
    return {"type": "menu", "moment": request["moment"], "menu": menu_page(menu, path)}


def choose(room: Room, client: Client, request: Message) -> None:
    seat, first = _decision(room, client, request)
    menu = follow(first, request.get("path"))
    if menu.choice is None or not request["path"]:
        raise UsageError("That choice is not complete.")
    draft = room.draft()
    draft.decide(menu.choice, room.stopwatch.deliberation(seat))
    room.accept_move(draft, seat)


def why(room: Room, client: Client, request: Message) -> Message:
    """About the actions or, with `targets`, about the first of those things that could follow the `path`."""
    seat, first = _decision(room, client, request)
    menu = follow(first, request.get("path", []))
    targets = request.get("targets", [])
    if not isinstance(targets, list):
        raise UsageError("The targets of that request are not a list.")
    named = [target.partition("@")[0] for target in targets[:2] if isinstance(target, str)]
    kinds = room.match.game.rules.graph.kinds
    things = ((kind, n) for name in named for kind in kinds for n in range(kind.size) if thing_id(kind, n) == name)
    answers = (why_not_thing(menu, *thing) for thing in things)
    refusals = next(filter(None, answers), []) if targets else why_not(menu)
    words = "Every action is on offer. Click a thing, or go to it with the keys, to ask about it."
    if targets:
        words = f"That plays no part in {'the rest of ' if menu.picked else ''}this decision."
    if refusals or not targets:
        room.stopwatch.note_asking(seat, "why")
    return {"type": "why", "refusals": refusals, "text": "" if refusals else words}


def hint(room: Room, client: Client, request: Message) -> None:
    seat, menu = _decision(room, client, request)
    if client.is_waiting_for_hint:
        raise UsageError("A hint is on its way.")
    search = advice(room, seat)

    async def think() -> None:
        try:
            text = f"A bot would choose: {label_of(menu.state.choices()[await search])}"
            client.send({"type": "hint", "moment": request["moment"], "text": text})
        except Error as error:
            client.send(refusal(room.words_for(error, client.key == HOST)))
        finally:
            client.is_waiting_for_hint = False

    room.stopwatch.note_asking(seat, "hint")
    client.is_waiting_for_hint = True
    _hints.add(task := asyncio.create_task(think()))
    task.add_done_callback(_hints.discard)


def undo(room: Room, client: Client, request: Message) -> None:
    seat = require_seat(room, client)
    require_fresh(room, client, request)
    if room.is_closed and room.match.game.rules.graph.has_secrets and not room.match.testing:
        raise UsageError("The match has ended and its secrets are out, so nothing can be taken back.")
    earlier = without_last(room.match, [seat])
    if room.match.state.result:
        room.archive()
    room.accept(earlier, goes_on=False)
    room.stopwatch.note_asking(seat, "undo")


def replay(room: Room, client: Client, request: Message) -> Message:
    """The client stays at that step, whoever moves, until it asks for none."""
    step = request.get("step")
    listener = Listener.DESIGNER if room.is_closed else room.seat_of(client)
    if step is not None and (type(step) is not int or not 0 <= step < len(room.match.replay_stops(listener))):
        raise UsageError("The match has no such step.")
    client.step = step
    page = room.page(client)
    client.shown = as_text(page)
    return page


def download(room: Room, client: Client, request: Message) -> Message:
    if not room.is_closed:
        raise UsageError("That would tell the secrets of a match that is still being played.")
    # The links still serve for a rematch, and the seed if a move is taken back. Notes are for the host alone.
    saved = replace(room.match.saved().without_links(), seed=0)
    if client.key != HOST:
        saved = replace(saved, journal=saved.journal.without_words())
    return {"type": "saved", "text": encode(saved).decode()}


REQUESTS = (pick, choose, why, hint, undo, replay, download)
