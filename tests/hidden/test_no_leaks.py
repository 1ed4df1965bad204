"""Change only what a seat cannot know, and its view, screen, narration and choices stay the same."""

import random
import re
from functools import cache
from pathlib import Path

import pytest
from language.tiny_games import RECIPES
from screens import screen_text

import rulespec
from rulespec.interface import narration, views
from rulespec.interface.game import load_game
from rulespec.language.files import bundled_games
from rulespec.language.model import Settings
from rulespec.table.standings import final_scores
from rulespec.verify.alternative_plays import alternative_play, random_play
from rulespec.verify.secrets import choices_that_give_secrets_away
from rulespec_interpreter.graph.expressions import Expr, Local, Op, contents, use
from rulespec_interpreter.graph.nodes import Tone, blanks
from rulespec_interpreter.graph.stores import Fact, Holder
from rulespec_interpreter.graph.things import Form, Type, members, thing

TRAPS = {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("rules/*.yaml"))}
MOVES_COMPARED = 250


class Entitlement:
    """What a seat may know, read from the file's declarations and not from the code that keeps the secrets."""

    def __init__(self, game, seat, hears_rolls_and_answers):
        self.game, self.seat, self.hears_rolls_and_answers = game, seat, hears_rolls_and_answers
        self.readers = [(store, self.reader(store)) for store in game.rules.graph.stores]
        self.in_sight = cache(self.in_sight)

    def reader(self, store):
        owner = Local("", thing(store.owner)) if store.owner else None
        owners = [use(owner)] if owner else []
        if isinstance(store, Holder):
            value = contents(Expr(Op.PLACE, Type(Form.PLACE, store.kind), *owners, data=store))
        else:
            value = (
                store.of(*owners or [None])
                if isinstance(store, Fact)
                else Expr(Op.READ, store.type, *owners, data=store)
            )
        everyone = self.game.viewer.secrecy.everyone
        seers = [store.seen_by, getattr(store, "count_seen_by", None)]
        return self.game.machine.query(
            [value, *(one.of(*owners or [None]) if one else everyone for one in seers)], *filter(None, [owner])
        )

    def is_in(self, audience):
        return bool(audience >> self.seat & 1)

    def in_sight(self, state):
        """The visible state, and the components in it."""
        found, components = [], set()
        for store, read in self.readers:
            for value, seers, counters in (read(state.record, owner) for owner in range(store.size)):
                if not isinstance(store, Holder):
                    found.append(value if self.is_in(seers) else None)
                elif self.is_in(seers):
                    found.append(tuple(store.kind.names[one] for one in members(value)))
                    components |= {(store.kind, one) for one in members(value)}
                else:
                    found.append(value.bit_count() if self.is_in(counters) else None)
        return tuple(found), components

    def of_a_choice(self, told, state):
        """Of components that the seat cannot see, it may know how many were picked."""
        for blank, value in zip(blanks(told.tell.text), told.values, strict=True):
            picked = list(members(value)) if blank.type.is_set else [value]
            lies_somewhere = blank.type.is_component and blank.type.kind.holders
            is_hidden = lies_somewhere and not {(blank.type.kind, one) for one in picked} <= self.in_sight(state)[1]
            yield len(picked) if is_hidden else (value,)

    def is_face_up(self, drawn):
        holder, _ = drawn.tell.subject.type.of.places[drawn.subject]
        return holder.seen_by is None

    def in_circle(self, state):
        offer = self.game.machine.offer(state.record)
        return not offer or not offer.circle or self.is_in(self.circle(offer)(state.record, 0)[0])

    @cache  # noqa: B019
    def circle(self, offer):
        return self.game.machine.query([offer.circle])

    def __call__(self, move):
        offer, heard = self.game.machine.offer(move.before.record), []
        is_open = self.in_circle(move.before)
        is_open &= self.hears_rolls_and_answers or offer.name not in ("chance", "agree")
        for told in move.step.told:
            tone = told.tell.tone
            if tone in (Tone.CHOICE, Tone.CHANCE) and offer.secret:
                heard += [told.tell.at] if is_open and self.is_in(told.heard_by) else []
            elif (is_open and tone in (Tone.CHOICE, Tone.CHANCE)) or (tone is Tone.REVEAL and self.is_in(told.to)):
                heard.append((told.tell.at, *self.of_a_choice(told, move.before)))
            elif (tone is Tone.SHOW and self.is_in(told.to)) or (tone is Tone.DRAW and self.is_face_up(told)):
                heard.append(self.game.viewer.words(told.tell.text, told.values, told.audiences, rulespec.CHANCE))
        own = str(move.choice) if move.before.actor == self.seat else None
        next_up = move.after.actor if self.in_circle(move.after) else "somebody"
        # The scores that decide a game are counted in the open, once it is over.
        ending = move.after.result and (move.after.result, tuple(final_scores(move.after).items()))
        return own, tuple(heard), self.in_sight(move.after)[0], next_up, ending, move.after.turn


def perceived(move, seat, with_screen):
    state = move.after
    choices = state.choices() if state.actor == seat else []
    return {
        "view": state.view(seat),
        "screen": screen_text(state, seat) if with_screen else None,
        "narration": narration.story(state.game, [move.step], seat),
        "choices": (len(choices), [str(choice) for choice in choices[:60]]),
    }


def face_down_draws(moves, entitlements):
    """In some games these are the only secrets, and too rare to be met by chance."""
    draws = ((number, told) for number, move in enumerate(moves) for told in move.step.told)
    draws = ((number, told) for number, told in draws if told.tell.tone is Tone.DRAW)
    return [number for number, told in draws if not all(one.is_face_up(told) for one in entitlements)]


def leaks(game, hears_rolls_and_answers=True):
    """The ways in which twins gave themselves away, and how many moves were compared."""
    dice, found, compared = random.Random(1), {}, 0
    entitlements = [Entitlement(game, seat, hears_rolls_and_answers) for seat in range(game.players)]
    for _ in range(40 if game.rules.graph.has_secrets else 1):
        moves = random_play(game, dice, dice.choice([8, 30, 120]))
        for fork in [*dice.sample(range(len(moves)), min(len(moves), 8)), *face_down_draws(moves, entitlements)[-1:]]:
            seat = dice.randrange(game.players)
            for move, other in zip(
                moves[fork:], alternative_play(moves, fork, seat, entitlements[seat], dice), strict=False
            ):
                # Screens are slow to draw, so take a sample, with more of those that have a question on them.
                with_screen = compared % (2 if move.after.actor == seat else 8) == 0
                one, two = perceived(move, seat, with_screen), perceived(other, seat, with_screen)
                found |= {way: (one[way], two[way]) for way in one if one[way] != two[way]}
                compared += 1
        if compared > MOVES_COMPARED:
            break
    return found, compared


def assert_keeps_its_secrets(game, **entitled):
    found, compared = leaks(game, **entitled)
    assert found == {}
    assert list(choices_that_give_secrets_away(game)) == []
    return compared


@pytest.mark.parametrize("name", bundled_games())
def test_a_bundled_game_keeps_its_secrets(name):
    game = rulespec.load(name)
    assert (assert_keeps_its_secrets(game) > 50) == game.rules.graph.has_secrets


def test_werewolves_who_know_each_other_keep_their_secrets():
    assert assert_keeps_its_secrets(rulespec.load("werewolf", players=8)) > 50


@pytest.mark.parametrize("name", [name for name, text in RECIPES.items() if re.search("seen_by: (?!everyone)", text)])
def test_a_recipe_keeps_its_secrets(name, rules_file):
    # Where all that is hidden is alike, two plays differ only if its copies are kept apart.
    games = (load_game(rules_file(RECIPES[name]), Settings(merges_copies=merges)) for merges in (True, False))
    assert any(map(assert_keeps_its_secrets, games))


@pytest.mark.parametrize("name", TRAPS)
def test_a_file_that_invites_a_leak_keeps_its_secrets(name, rules_file):
    assert assert_keeps_its_secrets(rulespec.load(rules_file(TRAPS[name])), hears_rolls_and_answers=False) > 10


def test_a_leak_planted_in_narration_is_found(monkeypatch):
    monkeypatch.setattr(narration._Knowledge, "may_know", lambda *_: True)
    assert set(leaks(rulespec.load("hearts"))[0]) == {"narration"}


def test_a_leak_planted_in_views_is_found(monkeypatch):
    monkeypatch.setattr(views, "among", lambda *_: True)
    assert {"view", "screen"} <= set(leaks(rulespec.load("kuhn_poker"))[0])


PEEKING = """
    extends: kuhn_poker
    rules:
      turn:
        actions:
          {}
"""


@pytest.mark.parametrize(
    ("action", "quoted"),
    [
        ("bet: {when: active.next.stake is 1 and active.next.hand.rank is not K}", "active.next.hand.rank is not K"),
        ("point: {pick: card in deck}", "card in deck"),
        ("guess: {pick: r in ranks where r > active.next.hand.rank}", "r in ranks where r > active.next.hand.rank"),
    ],
)
def test_choices_that_depend_on_a_secret_are_found(action, quoted, rules_file):
    game = rulespec.load(rules_file(PEEKING.format(action)))
    assert "choices" in leaks(game)[0]
    (warning,) = choices_that_give_secrets_away(game)
    assert (warning.code, game.quote(warning.at)) == ("depends-on-secret", quoted)


@pytest.mark.parametrize(
    "action",
    [
        "name: {pick: card in deck + active.next.hand}",  # the two cards that are not yours
        "look: |\n            show deck to active\n            active chooses card in deck",
    ],
)
def test_choices_that_a_player_could_work_out_are_no_alarm(action, rules_file):
    assert list(choices_that_give_secrets_away(rulespec.load(rules_file(PEEKING.format(action))))) == []
