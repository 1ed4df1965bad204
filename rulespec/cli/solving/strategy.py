"""The best mixed play of a game with secrets, as sentences and as JSON."""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from typing import Any

from rich.padding import Padding

from rulespec.cli import output
from rulespec.cli.solving.figures import at_most, print_worth
from rulespec.language.naming import counted, joined, with_capital
from rulespec.solve.advice import NEVER, ChoiceAdvice, Situation, commonest_situations, never_worth_making
from rulespec.solve.equilibrium import Equilibrium

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNNOTICED = 0.005  # of a probability
_MOST_NAMED = 6
_ANSWERS = ("yes", "no")


def as_json(solved: Equilibrium, situations: int) -> dict[str, Any]:
    never = never_worth_making(solved)
    return {
        "histories": solved.tree.histories,
        "information_sets": solved.information_sets,
        "never_worth_making": [never.get(seat, []) for seat in range(solved.game.players)],
        "strategy": [
            {
                "seat": one.seat,
                "probability": one.probability,
                "dealt": one.known.dealt,
                "heard": one.known.heard,
                "question": one.question,
                "choices": {option.label: option.probability for option in one.options},
                "losses": {option.label: option.loss for option in one.options},
                "never_worth_making": [option.label for option in one.options if option.is_never_worth_making],
            }
            for one in commonest_situations(solved, situations)
        ],
    }


def print_equilibrium(solved: Equilibrium, most: int) -> None:
    screen = output.console()
    seats = solved.game.seats
    print_worth(solved, "a draw")
    never = never_worth_making(solved)
    for seat, labels in never.items():
        screen.print(f"\nFor {seats[seat]}, it is never worth choosing {_some(labels)}.")
    situations = commonest_situations(solved, most)
    by_story = defaultdict[tuple[int, tuple[str, ...]], list[Situation]](list)
    for one in situations:
        by_story[one.seat, one.known.heard].append(one)
    for (seat, heard), alike in sorted(by_story.items(), key=lambda pair: len(pair[0][1])):
        story = " ".join(heard)
        screen.print(f"\n{seats[seat]}, {f'after: {story}' if heard else 'at the start:'}", style="bold")
        by_advice = defaultdict(list)
        for one in sorted(alike, key=lambda one: one.known.order):
            by_advice[_advice(one)].append(one.known.dealt)
        for advice, deals in by_advice.items():
            words = f"With {_alternatives(deals)}, {advice}" if all(deals) else advice
            screen.print(Padding(with_capital(words), (0, 0, 0, 2), expand=False))
    if left := sum(play.side.sets for play in solved.plays) - len(situations):
        screen.print(f"\nLeft out: {counted(left, 'rarer situation')}. `--situations N` tells more.")
    screen.print()
    if never or any(option.is_never_worth_making for one in situations for option in one.options):
        screen.print(
            f'"Never" marks a choice that loses against this play, by so much that no best strategy makes it in more '
            f"than one game in {NEVER}."
        )
    screen.print(
        f"From {counted(solved.information_sets, 'information set')}. The exploitability is at most "
        f"{at_most(solved.exploitability)}, and before rounding each figure is within {at_most(solved.error_bound)}."
    )
    if solved.falls_short:
        screen.print("That is short of the aim. `--exploitability X` with a longer `--time` goes further.")


def _alternatives(deals: list[str]) -> str:
    different = dict.fromkeys(deals)
    return ", or with ".join(different) if any(" and " in deal for deal in deals) else joined(different, "or")


def _advice(situation: Situation) -> str:
    made = [option for option in situation.options if option.probability >= _UNNOTICED] or situation.options
    made.sort(key=lambda option: -round(option.probability, 2))
    words = _mix(made)
    if {option.label for option in situation.options} == set(_ANSWERS):
        words = f'to "{situation.question}", {words}'
    never = [option.label for option in situation.options if option.is_never_worth_making]
    if len(never) > 1 and len(never) + len(made) == len(situation.options):
        return f"{words}. Never anything else."
    return f"{words}. Never {_any_of(never)}." if never else f"{words}."


def _mix(made: list[ChoiceAdvice]) -> str:
    """The commonest is first."""
    if len(made) == 1:
        return _any_of([made[0].label])
    if len(made) == 2:
        rarer = made[1]
        how_often = _how_often(rarer.probability)
        if rarer.label[-1:].isdigit() and how_often[0].isdigit():
            how_often = f"({how_often})"
        return f"{_any_of([rarer.label])} {how_often}, and otherwise {made[0].label}"
    if made[0].probability - made[-1].probability < _UNNOTICED:
        return f"{_any_of([option.label for option in made])}, each {_how_often(made[0].probability)}"
    return f"mix {_some([f'{option.label} ({option.probability:.0%})' for option in made], 'and')}"


def _any_of(labels: list[str]) -> str:
    """A label in small letters is most often a verb, and can stand as an order."""
    verb = "say " if labels[0] in _ANSWERS else "" if labels[0][:1].islower() else "choose "
    return verb + _some(labels)


def _how_often(probability: float) -> str:
    near = Fraction(probability).limit_denominator(len(_NUMBERS) - 1)
    if not 0 < near < 1 or abs(near - probability) >= _UNNOTICED:
        return f"{100 * probability:.{0 if probability >= _UNNOTICED else 2}f}% of the time"
    return f"{_NUMBERS[near.numerator]} {'time' if near.numerator == 1 else 'times'} in {_NUMBERS[near.denominator]}"


def _some(labels: list[str], joint: str = "or") -> str:
    if len(labels) > _MOST_NAMED + 1:
        labels = [*labels[:_MOST_NAMED], f"{len(labels) - _MOST_NAMED} others"]
    return joined(labels, joint)
