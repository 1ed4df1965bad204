"""Names the things that are too strong or dead, and the way to play that they lead to."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

from rulespec.bots.pickables import Family
from rulespec.interface.game import Game
from rulespec.language.naming import counted, joined, plural_of, spaced
from rulespec.playtest.presentation.wording import Advice, bare_points, number, points, some_of, written
from rulespec.playtest.worth.effects import Effect
from rulespec.playtest.worth.experiment import Worth
from rulespec.playtest.worth.things import Thing, Verdict

_MOST_SENTENCES = 5  # on things that are too strong, in one family
_MOST_NAMED = 20
_MANY_COPIES = 2.5  # a player, in a game
_NO_COPIES = 0.5
_DEARER_PRICES = 4  # that are worth a sweep
_DETECTABLE = 2  # a gap of so many margins of error is nearly always found
_ROUGH_MARGIN = 0.05


def worth_in_words(worth: Worth, game: Game) -> Iterator[str]:
    for family in worth.tested:
        things = worth.things[family]
        yield from map(Advice, _too_strong(family, things, game))
        yield from map(Advice, _lucky_deals(family, things))
        yield from map(Advice, _dominant_play(family, things))
        yield from map(Advice, _dead(family, things))
        yield from _rather_strong(family, things)
        yield from _unproven(family, things)
        was_judged = family is worth.tested[0] and family.is_of_components and not family.is_unequal_by_nature
        if was_judged and not any(thing.verdict for thing in things):
            yield _none_stood_out(family, things, worth.games)
    if worth.was_out_of_time:
        kind = spaced(worth.leading[0].kind.name)
        yield f"These bots were too slow to find what each {kind} is worth. With `--games`, they take the time."


def _none_stood_out(family: Family, things: list[Thing], games: int) -> str:
    kind = spaced(family.kind.name)
    ordinary = [thing for thing in things if thing.offered_in and not thing.is_basic]
    if ordinary and any(thing.is_basic for thing in things) and not any(thing.is_used for thing in ordinary):
        return (
            f"Bots hardly {family.verb} any {kind} but the basic ones. The others may be too weak, or the bots may "
            "not have learned to use them. Before you change any, try more `--training`, or a strategy that uses them."
        )
    found = f"In {counted(games, 'game')} of experiments, no {kind} stood out as too strong or as dead."
    margins = [thing.worth.margin() for thing in ordinary if thing.worth]
    if margins and median(margins) > _ROUGH_MARGIN:
        gap = _amount(_DETECTABLE * median(margins), ordinary[0])
        return f"{found} So few could miss one that is out of line by {gap}; more `--games` would look closer."
    return found


def _with(things: list[Thing], verdict: Verdict) -> list[Thing]:
    return [thing for thing in things if thing.verdict is verdict and not thing.is_judged_by_the_deal]


def _named(family: Family, things: list[Thing]) -> str:
    names = [f"`{thing.name}`" + (f" (cost {thing.cost})" if family.cost_parts else "") for thing in things]
    return some_of(names, spaced(family.kind.name), _MOST_NAMED)


def _payoff(effect: Effect, span: float) -> str:
    return written(effect.estimate().times(span))


def _amount(size: float, thing: Thing) -> str:
    """In the unit of this thing's effects."""
    return (
        f"{number(size * thing.payoff_span)} of payoff" if thing.payoff_span else f"{100 * size:.0f} percentage points"
    )


def _loss_without(family: Family, thing: Thing) -> str:
    assert thing.worth
    usual_worth = max(thing.usual_worth or 0, 0)
    lost, usual = f"{points(thing.worth.estimate())} of winning chance", f"{100 * usual_worth:.1f}"
    if span := thing.payoff_span:
        lost, usual = f"{_payoff(thing.worth, span)} of payoff", number(usual_worth * span)
    return f"doing without it loses a player {lost}, against {usual} for {_peer(family)}."


def _peer(family: Family) -> str:
    return f"a typical {spaced(family.kind.name)}" + (" at that price" if family.cost_parts else "")


def _strongest_first(things: list[Thing]) -> list[Thing]:
    """Those that are too strong."""
    return sorted(_with(things, Verdict.TOO_STRONG), key=lambda thing: -(thing.worth.value if thing.worth else 0))


def _too_strong(family: Family, things: list[Thing], game: Game) -> Iterator[str]:
    strong = _strongest_first(things)
    for thing in strong[:_MOST_SENTENCES]:
        price = f" for its cost of {thing.cost}" if family.cost_parts else ""
        words = f"`{thing.name}` is too strong{price}: {_loss_without(family, thing)}"
        if thing.forced and thing.best_worth != thing.worth:
            span = thing.payoff_span
            gain = _payoff(thing.forced, span) if span else bare_points(thing.forced.estimate())
            words += f" Bots even underrate it: one that is made to take it gains {gain}."
        if thing is strong[0] and (prices := _dearer_prices(family, thing, game)):
            words += f" To find a fair price, run `rulespec sweep` on the same game, and add `--vary {prices}`."
        yield words
    if rest := strong[_MOST_SENTENCES:]:
        yield f"Also too strong: {_named(family, rest)}."


def _dearer_prices(family: Family, thing: Thing, game: Game) -> str | None:
    """As `--vary` takes them, if the price is one number in a cell."""
    rows = game.rules.rows.get(family.kind.name)
    if not rows or len(family.cost_parts) != 1 or family.cost_parts[0] not in rows.headings:
        return None
    prices = f"{thing.name}.{family.cost_parts[0]}={thing.cost + 1}..{thing.cost + _DEARER_PRICES}"
    return prices if thing.name.isalnum() else f'"{prices}"'


def _rather_strong(family: Family, things: list[Thing]) -> Iterator[str]:
    for thing in _with(things, Verdict.RATHER_STRONG):
        yield (
            f"`{thing.name}` may be too strong for its cost of {thing.cost}: {_loss_without(family, thing)} "
            "Few others cost as much, so this is fair only if games are meant to turn on who gets it."
        )


def _lucky_deals(family: Family, things: list[Thing]) -> Iterator[str]:
    for thing in things:
        if thing.verdict and thing.dealt and thing.is_judged_by_the_deal:
            more, edge = ("more", thing.dealt) if thing.dealt.value > 0 else ("less", thing.dealt.times(-1))
            span = thing.payoff_span
            fares = f"is paid {_payoff(edge, span)} {more}" if span else f"wins {points(edge.estimate())} {more} often"
            yield (
                f"`{thing.name}` is {thing.verdict.value}: a player who gets it {fares} "
                f"than one who gets a typical {spaced(family.kind.name)}."
            )


def _dominant_play(family: Family, things: list[Thing]) -> Iterator[str]:
    """Bots have favourites even among equals, so this is said only of what has been proved too strong."""
    heaped = [thing for thing in _with(things, Verdict.TOO_STRONG) if thing.takes_a_game >= _MANY_COPIES]
    heaped = [thing for thing in heaped if not thing.dealt]  # the deal, and not the player, says how many come
    if not heaped:
        return
    shunned = [thing for thing in things if thing.is_basic and thing.cost and thing.takes_a_game < _NO_COPIES]
    shunned = [thing for thing in shunned if thing.offered_in and thing.copies > max(one.copies for one in heaped)]
    verb = family.verb
    does = plural_of(verb) if verb.isalpha() else "takes"
    if family.is_of_components and all(thing.copies > 1 for thing in heaped):
        amounts = [f"{thing.takes_a_game:.0f} {plural_of(thing.name)}" for thing in heaped]
        amounts += [f"no {plural_of(thing.name)}" for thing in shunned]
    else:
        amounts = [f"`{thing.name}` {thing.takes_a_game:.0f} times a game" for thing in heaped]
    yield f"The strongest play {does} {joined(amounts)}."


def _dead(family: Family, things: list[Thing]) -> Iterator[str]:
    verb = family.verb
    if unwanted := _with(things, Verdict.UNWANTED):
        one, them = _pronouns(unwanted)
        why = f"Bots mostly pass {them} over, and do worse when made to {verb} {one}."
        yield f"Dead, at least for these bots: {_named(family, unwanted)}. {why}{_doubt(unwanted, things)}"
    if idle := _with(things, Verdict.IDLE):
        _, them = _pronouns(idle)
        each = "it" if len(idle) == 1 else "each"
        why = f"Bots {verb} {them}, but {each} is worth under a third as much as {_peer(family)}."
        yield f"Too weak, at least for these bots: {_named(family, idle)}. {why}{_doubt(idle, things)}"
    if dear := _with(things, Verdict.OUT_OF_REACH):
        one, _ = _pronouns(dear)
        yield f"Out of reach, and so dead: {_named(family, dear)}. Bots hardly ever get the chance to {verb} {one}."


def _pronouns(things: list[Thing]) -> tuple[str, str]:
    """For any of them, and for all."""
    return ("it", "it") if len(things) == 1 else ("one", "them")


def _doubt(blamed: list[Thing], things: list[Thing]) -> str:
    """What else could make these things look weak."""
    _, them = _pronouns(blamed)
    if strong := [f"`{thing.name}`" for thing in _strongest_first(things)]:
        return f" Fix {some_of(strong, 'one')} first, which may be crowding {them} out."
    if any(thing.follow_up for thing in blamed):
        return f" Bots miss combinations, so try a strategy that uses {them} before you change {them}."
    return ""


def _unproven(family: Family, things: list[Thing]) -> Iterator[str]:
    unproven = _with(things, Verdict.UNPROVEN)
    follow_ups = [thing.follow_up for thing in unproven if thing.follow_up]
    if not follow_ups:
        return
    one, them = _pronouns(unproven)
    share = f"{'only' if len(unproven) == 1 else 'no more than'} {max(use.share for use in follow_ups):.0%}"
    yield (
        f"These bots cannot judge {_named(family, unproven)}. When made to {family.verb} {one}, they "
        f"{follow_ups[0].verb} it at {share} of their chances. That happens with a useless {spaced(family.kind.name)}, "
        f"and also with a strong one that they have not learned to use. Before you change {them}, try more "
        f"`--training`, or a strategy that uses {them}."
    )
