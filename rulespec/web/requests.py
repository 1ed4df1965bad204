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
from rulespec.web.pages import Message, follow, menu_page
from rulespec.web.room import HOST, Guest, Room
from rulespec.web.workbench import carried_over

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


def answer(room: Room, guest: Guest, text: str | None) -> None:
    try:
        request = parse(text)
        if request["type"] not in _HANDLERS:
            raise UsageError("There is no such request.")
        if request.get("seat", room.seat_of(guest)) != room.seat_of(guest):
            raise UsageError("Your link is not for that seat.")
        if reply := _HANDLERS[request["type"]](room, guest, request):
            guest.send(reply)
    except Error as error:
        guest.send(refusal(error))


def refusal(error: Exception) -> Message:
    return {"type": "refused", "text": str(error)}


def _fresh(room: Room, guest: Guest, request: Message) -> None:
    if request.get("moment") != room.moment(room.seat_of(guest)):
        raise UsageError("The match has moved on since that was sent, so it was not carried out.")


def _seat(room: Room, guest: Guest, request: Message) -> int:
    if (seat := room.seat_of(guest)) is None:
        raise UsageError("You are watching this match, and have no seat.")
    _fresh(room, guest, request)
    return seat


def _menu(room: Room, guest: Guest, request: Message) -> Menu:
    if (menu := room.menu(_seat(room, guest, request))) is None:
        raise UsageError("It is not your decision.")
    return menu


def _as_host(room: Room, guest: Guest, request: Message) -> None:
    if guest.key != HOST:
        raise UsageError("Only the host can restart the match or change its rules.")
    _fresh(room, guest, request)


def _pick(room: Room, guest: Guest, request: Message) -> Message:
    menu = follow(_menu(room, guest, request), request.get("path"))
    return {"type": "menu", "moment": request["moment"], "menu": menu_page(menu, request["path"])}


def _choose(room: Room, guest: Guest, request: Message) -> None:
    menu = follow(_menu(room, guest, request), request.get("path"))
    if menu.choice is None or not request["path"]:
        raise UsageError("That choice is not complete.")
    draft = room.draft()
    draft.decide(menu.choice)
    room.accept(draft)


def _why(room: Room, guest: Guest, request: Message) -> Message:
    """About the actions or, with `targets`, about the first of those things that the decision could involve."""
    menu, targets = _menu(room, guest, request), request.get("targets", [])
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


def _hint(room: Room, guest: Guest, request: Message) -> None:
    menu, seat = _menu(room, guest, request), _seat(room, guest, request)
    if guest.is_waiting_for_hint:
        raise UsageError("A hint is on its way.")
    match, lead_up = room.match, room.match.lead_up(seat)
    assert lead_up

    async def think() -> None:
        try:
            thinker = room.adviser if room.thinker.thoughts else room.thinker
            ticket = await thinker.ticket(match, bots.DEFAULT, lead_up[0])
            text = f"A bot would choose: {label_of(menu.state.choices()[ticket])}"
            guest.send({"type": "hint", "moment": request["moment"], "text": text})
        except Error as error:
            guest.send(refusal(error))
        finally:
            guest.is_waiting_for_hint = False

    guest.is_waiting_for_hint = True
    _hints.add(task := asyncio.create_task(think()))
    task.add_done_callback(_hints.discard)


def _undo(room: Room, guest: Guest, request: Message) -> None:
    seat = _seat(room, guest, request)
    if room.is_closed and room.match.game.rules.graph.has_secrets and not room.match.testing:
        raise UsageError("The match has ended and its secrets are out, so nothing can be taken back.")
    room.accept(room.match.without_last([seat]), goes_on=False)


def _rematch(room: Room, guest: Guest, request: Message) -> None:
    _as_host(room, guest, request)
    room.replace_match(Match(room.bench.offer or room.match.game, room.match.seats, None, room.match.testing))


def _restart(room: Room, guest: Guest, request: Message) -> None:
    _as_host(room, guest, request)
    room.replace_match(room.bench.new_match(request, room.match))


def _adopt(room: Room, guest: Guest, request: Message) -> None:
    _as_host(room, guest, request)
    if room.bench.offer is None:
        raise UsageError("There are no new rules to use.")
    room.replace_match(carried_over(room.match, room.bench.offer))


def _replay(room: Room, guest: Guest, request: Message) -> Message:
    step = request.get("step")
    if step is not None and type(step) is not int:
        raise UsageError("The match has no such step.")
    return room.page(guest, step)


def _download(room: Room, guest: Guest, request: Message) -> Message:
    if not room.is_closed:
        raise UsageError("That would tell the secrets of a match that is still being played.")
    # The links still serve for a rematch, and the seed if a move is taken back.
    return {"type": "saved", "text": encode(replace(room.match.saved(), keys=(), served="", seed=0)).decode()}


_HANDLERS: dict[str, Callable[[Room, Guest, Message], Message | None]] = {
    handler.__name__.lstrip("_"): handler
    for handler in (_pick, _choose, _why, _hint, _undo, _rematch, _restart, _adopt, _replay, _download)
}
