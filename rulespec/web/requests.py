"""What a browser may ask of a room. A request that is refused changes nothing."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from dataclasses import replace

from rulespec import bots
from rulespec.errors import Error, UsageError
from rulespec.table.match import Match
from rulespec.table.menu import Menu
from rulespec.table.saves import encode, label_of
from rulespec.table.scene import thing_id
from rulespec.table.why import why_not, why_not_thing
from rulespec.web.new_rules import reseated
from rulespec.web.pages import Message, follow, menu_page
from rulespec.web.room import HOST, Client, NotSaved, Room

LONGEST_REQUEST = 8_000
_hints: set[asyncio.Task[None]] = set()


def parse(text: str | None) -> Message:
    if text is None or len(text) > LONGEST_REQUEST:
        raise UsageError(f"A request is text of at most {LONGEST_REQUEST:,} characters.")
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        raise UsageError("That request is not JSON.") from None
    if not isinstance(request, dict) or not isinstance(request.get("type"), str):
        raise UsageError("That request has no type.")
    return request


def answer(room: Room, client: Client, text: str | None) -> None:
    try:
        request = parse(text)
        if request["type"] not in _HANDLERS:
            raise UsageError("There is no such request.")
        if request.get("seat", room.seat_of(client)) != room.seat_of(client):
            raise UsageError("Your link is not for that seat.")
        if reply := _HANDLERS[request["type"]](room, client, request):
            client.send(reply)
    except NotSaved as error:
        client.send(refusal(str(error)))
        room.tell_host(str(error))
    except Error as error:
        client.send(refusal(room.words_for(error, client.key == HOST)))


def refusal(text: str) -> Message:
    return {"type": "refused", "text": text}


def _fresh(room: Room, client: Client, request: Message) -> None:
    if request.get("moment") != room.moment(room.seat_of(client)):
        raise UsageError("The match has moved on since that was sent, so it was not carried out.")


def _seat(room: Room, client: Client, request: Message) -> int:
    if (seat := room.seat_of(client)) is None:
        raise UsageError("You are watching this match, and have no seat.")
    _fresh(room, client, request)
    return seat


def _menu(room: Room, client: Client, request: Message) -> Menu:
    if (menu := room.menu(_seat(room, client, request))) is None:
        raise UsageError("It is not your decision.")
    return menu


def _as_host(room: Room, client: Client, request: Message) -> None:
    if client.key != HOST:
        raise UsageError("Only the host can restart the match or change its rules.")
    _fresh(room, client, request)


def _pick(room: Room, client: Client, request: Message) -> Message:
    menu = follow(_menu(room, client, request), request.get("path"))
    return {"type": "menu", "moment": request["moment"], "menu": menu_page(menu, request["path"])}


def _choose(room: Room, client: Client, request: Message) -> None:
    menu = follow(_menu(room, client, request), request.get("path"))
    if menu.choice is None or not request["path"]:
        raise UsageError("That choice is not complete.")
    draft = room.draft()
    draft.decide(menu.choice)
    room.accept(draft)


def _why(room: Room, client: Client, request: Message) -> Message:
    """About the actions or, with `targets`, about the first of those things that the decision could involve."""
    menu = _menu(room, client, request)
    targets = request.get("targets", [])
    if not isinstance(targets, list):
        raise UsageError("The targets of that request are not a list.")
    named = [target.partition("@")[0] for target in targets[:2] if isinstance(target, str)]
    kinds = room.match.game.rules.graph.kinds
    things = ((kind, n) for name in named for kind in kinds for n in range(kind.size) if thing_id(kind, n) == name)
    answers = (why_not_thing(menu, *thing) for thing in things)
    refusals = next(filter(None, answers), []) if targets else why_not(menu)
    words = (
        "That plays no part in this decision."
        if targets
        else "Every action is on offer. Click a thing to ask about it."
    )
    return {"type": "why", "refusals": refusals, "text": "" if refusals else words}


def _hint(room: Room, client: Client, request: Message) -> None:
    menu = _menu(room, client, request)
    seat = _seat(room, client, request)
    if client.is_waiting_for_hint:
        raise UsageError("A hint is on its way.")
    match = room.match
    history = match.history_for(seat)

    async def think() -> None:
        try:
            bot_process = room.hint_process if room.bot_process.pending else room.bot_process
            ticket = await bot_process.ticket(match, bots.DEFAULT, history)
            text = f"A bot would choose: {label_of(menu.state.choices()[ticket])}"
            client.send({"type": "hint", "moment": request["moment"], "text": text})
        except Error as error:
            client.send(refusal(room.words_for(error, client.key == HOST)))
        finally:
            client.is_waiting_for_hint = False

    client.is_waiting_for_hint = True
    _hints.add(task := asyncio.create_task(think()))
    task.add_done_callback(_hints.discard)


def _undo(room: Room, client: Client, request: Message) -> None:
    seat = _seat(room, client, request)
    if room.is_closed and room.match.game.rules.graph.has_secrets and not room.match.testing:
        raise UsageError("The match has ended and its secrets are out, so nothing can be taken back.")
    earlier = room.match.without_last([seat])
    if room.match.state.result:
        room.archive()
    room.accept(earlier, goes_on=False)


def _rematch(room: Room, client: Client, request: Message) -> None:
    _as_host(room, client, request)
    game = room.watcher.offer or room.match.game
    match = Match(game, reseated(room.match.seats, game.players), None, room.match.testing)
    match.keys = room.keys_for(game.players)
    room.replace_match(match)


def _restart(room: Room, client: Client, request: Message) -> None:
    _as_host(room, client, request)
    room.replace_match(room.watcher.new_match(request, room.match))


def _adopt(room: Room, client: Client, request: Message) -> None:
    _as_host(room, client, request)
    carried = room.carried_over()
    if carried is None:
        raise UsageError("There are no new rules to use.")
    if request.get("offer", carried.summary) != carried.summary:
        raise UsageError("What can be kept has changed since that was sent. Read it again first.")
    match = carried.match.until(len(carried.match.moves))
    match.keys = room.keys_for(match.game.players)
    if not carried.is_whole or room.match.state.result:
        room.archive()
    room.accept(match, goes_on=False)


def _replay(room: Room, client: Client, request: Message) -> Message:
    step = request.get("step")
    if step is not None and type(step) is not int:
        raise UsageError("The match has no such step.")
    return room.page(client, step)


def _download(room: Room, client: Client, request: Message) -> Message:
    if not room.is_closed:
        raise UsageError("That would tell the secrets of a match that is still being played.")
    # The links still serve for a rematch, and the seed if a move is taken back.
    return {"type": "saved", "text": encode(replace(room.match.saved().without_links(), seed=0)).decode()}


_HANDLERS: dict[str, Callable[[Room, Client, Message], Message | None]] = {
    handler.__name__.lstrip("_"): handler
    for handler in (_pick, _choose, _why, _hint, _undo, _rematch, _restart, _adopt, _replay, _download)
}
