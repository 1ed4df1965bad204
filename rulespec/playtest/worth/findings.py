"""Names the things that are too strong or dead, and the way to play that they lead to."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.bots.pickables import Family
from rulespec.language.naming import counted, joined, plural_of, spaced
from rulespec.playtest.presentation.wording import Advice, bare_points, number, points, some_of, written
from rulespec.playtest.worth.effects import Effect
from rulespec.playtest.worth.experiment import Worth
from rulespec.playtest.worth.things import Thing, Verdict

_MOST_SENTENCES = 5  # on things that are too strong, in one family
_MOST_NAMED = 20
_MANY_COPIES = 2.5  # a player, in a game
_NO_COPIES = 0.5


def worth_in_words(worth: Worth) -> Iterator[str]:
    for family in worth.tested:
        things = worth.things[family]
        yield from map(Advice, _too_strong(family, things))
        yield from map(Advice, _lucky_deals(family, things))
        yield from map(Advice, _dominant_play(family, things))
        yield from map(Advice, _dead(family, things))
        was_judged = family is worth.tested[0] and family.is_of_components and not family.is_unequal_by_nature
        if was_judged and not any(thing.verdict for thing in things):
            yield _none_stood_out(family, things, worth.games)
    if worth.things and worth.was_out_of_time:
        yield "These bots were too slow to find what each thing is worth. With `--games`, they take the time."


def _none_stood_out(family: Family, things: list[Thing], games: int) -> str:
    kind = spaced(family.kind.name)
    ordinary = [thing for thing in things if thing.offered_in and not thing.is_basic]
    if ordinary and any(thing.is_basic for thing in things) and not any(thing.is_used for thing in ordinary):
        return Advice(f"Bots hardly {family.verb} any {kind} but the basic ones.")
    return f"In {counted(games, 'game')} of experiments, no {kind} stood out as too strong or as dead."


def _with(things: list[Thing], verdict: Verdict) -> list[Thing]:
    return [thing for thing in things if thing.verdict is verdict and not thing.is_judged_by_the_deal]


def _named(family: Family, things: list[Thing]) -> str:
    names = [f"`{thing.name}`" + (f" (cost {thing.cost})" if family.cost_parts else "") for thing in things]
    return some_of(names, spaced(family.kind.name), _MOST_NAMED)


def _payoff(effect: Effect, span: float) -> str:
    return written(effect.estimate().times(span))


def _too_strong(family: Family, things: list[Thing]) -> Iterator[str]:
    strong = sorted(_with(things, Verdict.TOO_STRONG), key=lambda thing: -(thing.worth.value if thing.worth else 0))
    kind = spaced(family.kind.name)
    peer = f"a typical {kind} at that price" if family.cost_parts else f"a typical {kind}"
    for thing in strong[:_MOST_SENTENCES]:
        assert thing.worth
        opening = f"`{thing.name}` is too strong" + (f" for its cost of {thing.cost}" if family.cost_parts else "")
        usual_worth = max(thing.usual_worth or 0, 0)
        lost, usual = f"{points(thing.worth.estimate())} of winning chance", f"{100 * usual_worth:.1f}"
        if span := thing.payoff_span:
            lost, usual = f"{_payoff(thing.worth, span)} of payoff", number(usual_worth * span)
        more = ""
        if thing.forced and thing.best_worth != thing.worth:
            gain = _payoff(thing.forced, span) if span else bare_points(thing.forced.estimate())
            more = f" Bots even underrate it: one that is made to take it gains {gain}."
        yield f"{opening}: doing without it loses a player {lost}, against {usual} for {peer}.{more}"
    if rest := strong[_MOST_SENTENCES:]:
        yield f"Also too strong: {_named(family, rest)}."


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
        it, them = ("it", "it") if len(unwanted) == 1 else ("one", "them")
        why = f"Bots mostly pass {them} over, and do worse when made to {verb} {it}."
        yield f"Dead, at least for these bots: {_named(family, unwanted)}. {why}"
    if idle := _with(things, Verdict.IDLE):
        it = "it" if len(idle) == 1 else "them"
        yield f"Too weak: {_named(family, idle)}. Bots {verb} {it}, but do about as well without {it}, unlike others."
    if dear := _with(things, Verdict.OUT_OF_REACH):
        it = "it" if len(dear) == 1 else "one"
        yield f"Out of reach, and so dead: {_named(family, dear)}. Bots hardly ever get the chance to {verb} {it}."
