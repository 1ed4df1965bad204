"""Judges which things are too strong and which are dead, each against others of its family and its price."""

from __future__ import annotations

from collections.abc import Callable
from statistics import median

from rulespec.bots.pickables import Family
from rulespec.playtest.statistics import intervals
from rulespec.playtest.worth.effects import Effect, typical
from rulespec.playtest.worth.things import NEXT_TO_NOTHING, SELDOM, WORTH_HAVING, Thing, Verdict

_TESTS_A_THING = 2  # at the report's confidence, which is shared among all of them
_PEERS = 5
_PEERS_OF_MANY = 0.25  # of a large family
_FEWEST_PEERS = 3
# A fair thing's worth grows with some power of its cost. Whichever speaks for the thing on trial is assumed.
_GENTLEST, _STEEPEST = 0.5, 2
_IN_PROPORTION = 1  # for the figure that is reported, and by which a price is set
_NATURAL_SPREAD = 1.25  # fair things differ by such a factor
# Too strong: worth this much more than its peers, and this many times as much.
STRONG_EXCESS = 0.06
_STRONG_RATIO = 2
_EXCESS_AMONG_FEW = 0.12  # where bots use few things, each of them is bound to stand out
_DECISIVE = 0.2  # a worth can hardly be twice this, so the dearest things need a gentler test
_SLACK = 0.02  # bots have quirks, so a smaller gap is not held against a thing, however sure it is
_NEARLY_ALL = 0.7  # a last choice is no decision, and is not counted
_OUTLYING = 4  # times the usual deviation, for a card that is dealt
# Dead or too weak: below these parts
_UNWANTED_RATIO = 1 / 2  # of how often its peers are taken
_IDLE_RATIO = 1 / 3  # of its peers' worth
_HARDLY_OFFERED = 0.07  # of how often its peers are on offer
_UNUSED_RATIO = 3 / 4  # of how readily its peers are used, once a player has them
_SHUNNED_RATIO = 1 / 4  # of how often the other basic cards are taken


def judge(family: Family, things: list[Thing], tested: int) -> None:
    """Sets the verdicts, so surely that a report on so many `tested` things that are all equal seldom has any."""
    cases = _cases(family, things, _TESTS_A_THING * tested)
    # Which things are passed over is known before the experiment, so only they count as tests of being dead.
    passed_over = sum(case.is_passed_over() for case in cases)
    for case in cases:
        case.comparisons_if_passed_over = max(intervals.COMPARISONS, _TESTS_A_THING * passed_over)
        by_experiment, by_the_deal = case.verdict(), case.verdict_on_the_deal()
        if by_experiment in (Verdict.UNWANTED, Verdict.IDLE) and case.is_untried():
            by_experiment = Verdict.UNPROVEN
        case.thing.usual_worth = case.likeliest_usual_worth()
        case.thing.verdict = by_experiment or by_the_deal
        case.thing.is_judged_by_the_deal = bool(by_the_deal and not by_experiment)
    for_sale = [thing for thing in things if thing.is_basic and thing.cost]
    for thing in for_sale:
        thing.verdict = _verdict_on_a_basic_card(thing, [other for other in for_sale if other is not thing], tested)


def _verdict_on_a_basic_card(thing: Thing, others: list[Thing], tested: int) -> Verdict | None:
    """It is meant to be worth much, so one that is too strong shows only by making another dead."""
    used = [other for other in others if other.is_used]
    if not used:
        return None
    if thing.cost >= median(other.cost for other in used) and _is_hardly_offered(thing, used, tested):
        return Verdict.OUT_OF_REACH
    is_shunned = thing.taken < _SHUNNED_RATIO * median(other.taken for other in used)
    is_needless = thing.worth and thing.worth.estimate(tested).is_below(WORTH_HAVING)
    does_harm = thing.forced and _is_surely_positive(thing.forced.times(-1), comparisons=1)
    return Verdict.UNWANTED if is_shunned and is_needless and does_harm else None


def _is_hardly_offered(thing: Thing, peers: list[Thing], comparisons: int) -> bool:
    usual = int(median(peer.offered_in_all for peer in peers))
    return intervals.share(min(thing.offered_in_all, usual), usual, comparisons).is_below(_HARDLY_OFFERED)


def suspects(family: Family, things: list[Thing]) -> dict[int, Verdict | None]:
    """By number, what more games may well find."""
    return {case.thing.number: case.verdict() for case in _cases(family, things, comparisons=None)}


def _cases(family: Family, things: list[Thing], comparisons: int | None) -> list[_Case]:
    if family.is_unequal_by_nature:
        return []
    rivals = [thing for thing in things if thing.offered_in and not thing.is_basic]
    used = [thing for thing in rivals if thing.is_used]
    return [_Case(thing, rivals, used, comparisons) for thing in things if not thing.is_basic]


def _is_surely_positive(effect: Effect, comparisons: int | None) -> bool:
    if comparisons is None:
        return effect.value > NEXT_TO_NOTHING
    return effect.estimate(comparisons).is_above(0) and effect.value > _SLACK


def _is_passed_over(thing: Thing, peers: list[Thing]) -> bool:
    """Where the last cards of a pack must go to someone, even the worst is taken now and then."""
    if not peers or not thing.offered_in:
        return False
    return thing.taken < _UNWANTED_RATIO * median(peer.taken for peer in peers)


class _Case:
    """Without a number of `comparisons`, what is likely counts as sure."""

    def __init__(self, thing: Thing, rivals: list[Thing], used: list[Thing], comparisons: int | None) -> None:
        self.thing = thing
        self._others = [other for other in rivals if other is not thing]
        self._used = [other for other in used if other is not thing]
        self._peer_count = max(_PEERS, int(_PEERS_OF_MANY * len(self._others)))
        self._comparisons = self.comparisons_if_passed_over = comparisons

    def verdict(self) -> Verdict | None:
        if not self._others or self._is_only_a_matter_of_order():
            return None
        tests: list[tuple[Verdict, Callable[[], bool]]] = [
            (Verdict.TOO_STRONG, self._is_too_strong),
            (Verdict.RATHER_STRONG, self._is_rather_strong),
            (Verdict.OUT_OF_REACH, self._is_out_of_reach),
            (Verdict.UNWANTED, self._is_unwanted),
            (Verdict.IDLE, self._is_idle),
        ]
        return next((verdict for verdict, holds in tests if holds()), None)

    def _is_only_a_matter_of_order(self) -> bool:
        """Everyone takes everything once, as with the boxes of a score sheet. Withholding one only puts it last."""
        things = [self.thing, *self._others]
        return all(not thing.cost and thing.taken > _NEARLY_ALL and thing.takes == thing.taken_in for thing in things)

    def _nearest_in_cost(self, candidates: list[Thing]) -> list[Thing]:
        gaps = [abs(other.cost - self.thing.cost) for other in candidates]
        reach = max(sorted(gaps)[: self._peer_count], default=0)
        return [other for other, gap in zip(candidates, gaps, strict=True) if gap <= reach]

    def _usual_worth(self, peers: list[Thing], of_cheaper: float, of_dearer: float) -> Effect | None:
        """Each peer's worth is brought to this thing's cost, as if it grew with one of those powers of the cost."""
        worths = []
        for peer in peers:
            ratio = max(self.thing.cost, 1) / max(peer.cost, 1)
            if peer.worth:
                worths.append(peer.worth.times(ratio ** (of_cheaper if ratio > 1 else of_dearer)))
        return typical(worths) if worths else None

    def _strong_peers(self) -> list[Thing]:
        """The things that bots do take, and that cost as much or a little more."""
        dearer = [other for other in self._used if other.cost >= self.thing.cost]
        peers = dearer if len(dearer) >= self._peer_count else self._used
        return self._nearest_in_cost(peers if len(peers) >= _FEWEST_PEERS else self._others)

    def likeliest_usual_worth(self) -> float | None:
        if not self._others or not self.thing.worth or self._is_only_a_matter_of_order():
            return None
        usual = self._usual_worth(self._strong_peers(), _IN_PROPORTION, _IN_PROPORTION)
        return usual.value if usual else None

    def _is_too_strong(self) -> bool:
        return self._stands_out(of_cheaper=_STEEPEST)

    def _is_rather_strong(self) -> bool:
        worth = self.thing.best_worth
        return bool(worth and worth.value >= _DECISIVE) and self._stands_out(of_cheaper=_IN_PROPORTION)

    def _stands_out(self, of_cheaper: float) -> bool:
        worth, usual = self.thing.best_worth, self._usual_worth(self._strong_peers(), of_cheaper, _GENTLEST)
        if not worth or not usual:
            return False
        excess = STRONG_EXCESS if len(self._used) >= _FEWEST_PEERS else _EXCESS_AMONG_FEW
        is_large = worth.value >= max(usual.value, 0) + excess and worth.value >= _STRONG_RATIO * usual.value
        return is_large and _is_surely_positive(worth - usual.times(_NATURAL_SPREAD), self._comparisons)

    def _is_out_of_reach(self) -> bool:
        """A cheap thing that is never on offer is not for sale."""
        thing = self.thing
        is_dear = thing.cost >= median(other.cost for other in self._others) and thing.cost > 0
        return is_dear and _is_hardly_offered(thing, self._nearest_in_cost(self._others), self._comparisons or 1)

    def is_untried(self) -> bool:
        """A card that is never played does nothing, however good it is."""
        if self.thing.forced_and_used and self.thing.forced_and_used.estimate().is_below(WORTH_HAVING):
            return False
        own = self.thing.follow_up
        usual = [other.follow_up.share for other in self._used if other.follow_up]
        return bool(own and usual and own.share < _UNUSED_RATIO * median(usual))

    def is_passed_over(self) -> bool:
        return _is_passed_over(self.thing, self._nearest_in_cost(self._used))

    def _is_unwanted(self) -> bool:
        """Among equals, bots have favourites. So it must also hurt more to take than those that they do take."""
        thing, comparisons = self.thing, self.comparisons_if_passed_over
        if not self.is_passed_over() or comparisons is None:
            return self.is_passed_over()
        peers = self._nearest_in_cost(self._used)
        usual = [peer.forced for peer in peers if peer.forced and not _is_passed_over(peer, peers)]
        if not thing.forced or not usual or (thing.worth and thing.worth.value > WORTH_HAVING):
            return False
        harm = thing.forced.times(-1)
        return _is_surely_positive(harm, comparisons) and _is_surely_positive(harm + typical(usual), comparisons)

    def _is_idle(self) -> bool:
        worth = self.thing.best_worth
        usual = self._usual_worth(self._nearest_in_cost(self._used), _GENTLEST, _STEEPEST)
        if not worth or not usual or usual.value < WORTH_HAVING or len(self._used) < _FEWEST_PEERS:
            return False
        is_idle = self.thing.taken >= SELDOM and worth.value < _IDLE_RATIO * usual.value
        return is_idle and _is_surely_positive(usual.times(1 / _NATURAL_SPREAD) - worth, self._comparisons)

    def verdict_on_the_deal(self) -> Verdict | None:
        """Where every card in a hand gets played, only the deal can tell them apart."""
        dealt = self.thing.dealt
        deviations = [abs(other.dealt.value) for other in self._others if other.dealt]
        if not dealt or len(deviations) < _FEWEST_PEERS:
            return None
        is_large = abs(dealt.value) >= max(STRONG_EXCESS, _OUTLYING * median(deviations))
        if not is_large or not dealt.estimate(self._comparisons or 1).differs_from(0):
            return None
        return Verdict.TOO_STRONG if dealt.value > 0 else Verdict.IDLE
