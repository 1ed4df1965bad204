"""Cascades, one sentence of its rules at a time."""

from collections import Counter

import pytest
from founding_positions import offers, play, start_from

import rulespec

SPACES = [lane + row for row in "1234" for lane in "abc"]
PLACINGS = [
    f"place {size} on {lane}{row}" for size, lane in [("pawn", "a"), ("drone", "b"), ("queen", "c")] for row in (1, 2)
]
NEUTRALS = ["pawn", "pawn", "drone", "drone", "queen", "queen"]
DEAL = ["2♣", "3♣", "4♣", "5♣", "6♣", "2♥", "3♥", "4♥", "5♥", "6♥"]


@pytest.fixture
def at(tmp_path):
    """Red is to move on this mountain. Climbers are listed from the bottom of each camp up.

    4   drone       queen        queen
    3   pawn        pawn         drone
    2   Blue pawn   Blue drone   Blue queen
    1   Red pawn    Red drone    Red queen
    """

    def start(*climbers, skill="5", hand=("2",), also=(), **settings):
        lines = ["for s in spaces: move first(supply) to s.terrain", f'move card({skill}, "♠") to Red.skill']
        lines += ['move card(9, "♦") to Blue.skill', 'move card(2, "♦") to Blue.hand']
        lines += [f'move card({rank}, "♣") to Red.hand' for rank in hand]
        for team, size, where in map(str.split, climbers):
            place = f"{team}.home" if where == "home" else f"space({'abc'.index(where[0]) + 1}, {where[1]}).camp"
            lines.append(f"move climber({team}, {size}) to {place}")
        return start_from(tmp_path, "cascades", [*lines, *also], **settings)

    return start


@pytest.fixture(scope="module")
def start():
    return rulespec.load("cascades").start()


def seen(state, title, space=None, seat=None):
    values = state.view(seat)[title]
    return values[SPACES.index(space)] if space else values


def steps(state, hindrance, size=""):
    """Where the climbers of one size may go against this hindrance."""
    return {label for label in offers(play(state, "attempt", f"{hindrance}♥")) if size in label} - {"stay"}


def test_the_options_and_variants():
    plain = {"lanes": 3, "ace": 1, "keep_skill": False, "reshuffle": True}
    assert rulespec.load("cascades").options == plain
    for variant, change in {"wide": {"lanes": 4}, "aces_high": {"ace": 11}, "steady": {"keep_skill": True}}.items():
        assert rulespec.load("cascades", variants=[variant]).options == plain | change


def test_two_teams_of_three_sizes_begin_on_the_ground(start):
    sizes = ("pawn", "drone", "queen")
    assert seen(start, "player.ground") == tuple(tuple(f"{team} {size}" for size in sizes) for team in ("Red", "Blue"))


def test_the_terrain_is_one_of_each_size_in_each_colour_and_two_neutral(start):
    coloured = [f"{team} {size}" for team in ("Red", "Blue") for size in set(NEUTRALS)]
    assert Counter(seen(start, "supply")) == Counter(coloured + NEUTRALS)


def test_seat_one_first_places_any_pyramid_on_any_of_three_lanes_four_rows_deep(start):
    assert start.actor == 0
    assert offers(start) == {f"place {size} on {space}" for size in NEUTRALS for space in SPACES}


def test_the_wide_mountain_has_four_lanes_three_rows_deep():
    labels = offers(rulespec.load("cascades", variants=["wide"]).start())
    assert {label[-2:] for label in labels} == {lane + row for lane in "abcd" for row in "123"}


def test_players_take_turns_to_place_on_empty_spaces_in_lanes_without_their_colour(start):
    state = play(start, "place pawn on a1")
    assert state.actor == 1
    assert {label[-2:] for label in offers(state)} == set(SPACES) - {"a1"}
    free = ["b1", "b3", "b4", "c1", "c2", "c3", "c4"]
    assert offers(play(state, "place pawn on b2")) == {f"place {s} on {at}" for s in ("drone", "queen") for at in free}


def test_the_neutral_pyramids_fill_the_other_six_spaces_at_random(start):
    state = play(start, *PLACINGS)
    assert [choice.probability for choice in state.choices()] == [2 / 6] * 3
    assert [choice.probability for choice in play(state, "pawn").choices()] == [1 / 5, 2 / 5, 2 / 5]
    assert seen(play(state, *NEUTRALS), "space.terrain")[6:] == tuple((size,) for size in NEUTRALS)


def test_the_deck_is_a_standard_one_without_kings_or_jokers(start):
    ranks = ["A", *map(str, range(2, 11)), "J", "Q"]
    assert offers(play(start, *PLACINGS, *NEUTRALS)) == {rank + suit for rank in ranks for suit in "♣♦♥♠"}


def test_five_cards_are_dealt_to_each_private_hand(start):
    state = play(start, *PLACINGS, *NEUTRALS, *DEAL)
    assert seen(state, "player.hand", seat=0) == (tuple(DEAL[:5]), (...,) * 5)
    assert seen(state, "player.hand", seat=1) == ((...,) * 5, tuple(DEAL[5:]))


def test_both_pick_a_skill_card_in_secret_then_both_are_shown_and_seat_one_moves_first(start):
    dealt = play(start, *PLACINGS, *NEUTRALS, *DEAL)
    assert offers(dealt) == {f"lay {card}" for card in DEAL[:5]}
    assert play(dealt, "lay 2♣").view(1) == play(dealt, "lay 6♣").view(1)
    state = play(dealt, "lay 6♣", "lay 3♥")
    assert (seen(state, "player.skill"), state.actor, state.turn) == ((("6♣",), ("3♥",)), 0, 1)


@pytest.mark.parametrize(
    ("rank", "variants", "worth"), [("J", [], 10), ("Q", [], 10), ("7", [], 7), ("A", [], 1), ("A", ["aces_high"], 11)]
)
def test_what_a_card_is_worth(at, rank, variants, worth):
    state = play(at(skill=rank, variants=variants), "attempt", f"{rank}♥")
    assert f"skill is {worth} against a hindrance of {worth}." in state.view(0).prompt


def test_a_player_whose_hand_is_empty_begins_by_drawing_four(at):
    state = play(at(hand=[]), *DEAL[:4])
    assert (state.actor, seen(state, "player.hand", seat=0)[0]) == (0, tuple(DEAL[:4]))


def test_the_discards_become_the_deck_whenever_a_card_is_needed_and_it_is_empty(at):
    state = at(hand=[], also=["move deck to discards", 'move card(2, "♣") to deck'])
    assert offers(state) == {"2♣"}
    assert (len(offers(play(state, "2♣"))), seen(play(state, "2♣"), "discards")) == (44, ())


def test_as_written_the_hole_is_a_draw_from_an_empty_deck():
    state = rulespec.load("as_written/cascades").start()
    with pytest.raises(rulespec.RulesError) as hole:
        for _ in range(500):
            state = state.after(state.choices()[-1])
    assert [diagnostic.code for diagnostic in hole.value.diagnostics] == ["draw-from-nothing"]


@pytest.mark.parametrize(
    ("climbers", "hand", "actions"),
    [
        (["Blue pawn b2"], ["2"], set()),
        (["Blue pawn b2"], ["Q"], {"miracle"}),
        (["Blue pawn b2"], ["J"], {"sabotage"}),
        (["Blue pawn b2"], ["J", "Q"], {"miracle", "sabotage"}),
        ([], ["J"], set()),
        (["Blue pawn a4", "Red pawn a3", "Red drone b4"], ["J"], set()),
    ],
)
def test_a_miracle_needs_a_queen_and_sabotage_a_jack_and_a_legal_push(at, climbers, hand, actions):
    assert offers(at(*climbers, hand=hand)) == {"attempt", *actions}


def test_the_hindrance_is_face_up_before_the_destination_is_picked_and_you_may_always_stay(at):
    assert seen(play(at(), "attempt", "2♥"), "hindrance") == ("2♥",)
    assert "stay" in offers(play(at(), "attempt", "2♥"))
    assert offers(play(at(), "attempt", "10♥")) == {"stay"}


@pytest.mark.parametrize(
    ("origin", "to", "bonus"),
    [
        ("a2", "a3", 0),
        ("c2", "c3", -1),
        ("b3", "b4", -2),
        ("b1", "b2", -1),  # the other team's colour gives nothing
        (None, "a1", 1),
        (None, "b1", 0),
        (None, "c1", -1),
    ],
)
def test_a_step_forward_needs_skill_plus_the_destinations_bonus_above_the_hindrance(at, origin, to, bonus):
    state = at(*[f"Red pawn {origin}"] * bool(origin))
    assert f"advance pawn to {to}" in steps(state, 5 + bonus - 1)
    assert f"advance pawn to {to}" not in steps(state, 5 + bonus)


def test_a_step_to_the_side_needs_at_least_a_tie(at):
    state = at("Red pawn b3")
    assert [steps(state, hindrance, "traverse") for hindrance in (4, 5, 6)] == [
        {"traverse pawn to a3", "traverse pawn to c3"},
        {"traverse pawn to a3"},
        set(),
    ]


def test_there_is_no_step_back_diagonal_or_wrap_around(at):
    assert steps(at("Red pawn a2", skill="10"), "A", "pawn") == {"advance pawn to a3", "traverse pawn to b2"}


def test_from_the_ground_each_team_steps_onto_any_space_of_its_nearest_row_and_never_sideways(at):
    assert steps(at(), "A", "pawn") == {f"advance pawn to {lane}1" for lane in "abc"}
    assert steps(at(also=["Blue goes next"]), "A", "pawn") == {f"advance pawn to {lane}4" for lane in "abc"}


def test_the_far_ground_gives_one_holds_any_number_and_is_out_of_play(at):
    state = at("Red queen home", "Red pawn b4")
    assert (steps(state, 5, "descend"), steps(state, 6, "descend")) == ({"descend pawn"}, set())
    assert steps(state, "A", "queen") == set()
    assert seen(play(state, "attempt", "5♥", "descend pawn"), "player.home")[0] == ("Red pawn", "Red queen")


def test_the_first_to_bring_all_three_down_wins_at_once(at):
    state = at("Blue queen home", "Blue drone home", "Blue pawn c1", also=["Blue goes next"])
    assert play(state, "attempt", "2♥", "descend pawn").result == (0, 1)


@pytest.mark.parametrize("step", ["stay", "advance pawn to a1"])
def test_after_every_attempt_both_cards_are_discarded_and_you_lay_a_new_skill_card(at, step):
    laying = play(at(hand=["2", "7"]), "attempt", "3♥", step)
    assert offers(laying) == {"lay 2♣", "lay 7♣"}
    state = play(laying, "lay 7♣")
    assert (seen(state, "discards"), seen(state, "player.skill")[0], state.actor) == (("3♥", "5♠"), ("7♣",), 1)


def test_with_keep_skill_keep_is_one_more_choice(at):
    laying = play(at(variants=["steady"]), "attempt", "3♥", "stay")
    assert offers(laying) == {"lay 2♣", "keep"}
    state = play(laying, "keep")
    assert (seen(state, "discards"), seen(state, "player.skill")[0]) == (("3♥",), ("5♠",))


def test_a_climber_enters_an_empty_space_or_joins_a_larger_one_of_its_own_team(at):
    state = at("Red queen a1", "Red pawn b1")
    assert steps(state, "A", "drone") == {"advance drone to a1", "advance drone to c1"}


def test_a_climber_never_enters_a_space_that_the_other_team_holds(at):
    assert steps(at("Blue queen a1"), "A", "pawn") == {"advance pawn to b1", "advance pawn to c1"}


def test_the_top_climbers_size_counts_and_the_one_beneath_is_pinned(at):
    state = at("Red queen a1", "Red pawn a1")
    assert "advance drone to a1" not in steps(state, "A")
    assert steps(state, "A", "queen") == set()


def test_a_miracle_is_any_unordered_pair_of_spaces_with_no_more_than_one_climber(at):
    assert len(offers(play(at("Red pawn a1", hand=["Q"]), "miracle"))) == 66
    crowded = offers(play(at("Red queen a1", "Red pawn a1", hand=["Q"]), "miracle"))
    assert len(crowded) == 55
    assert not any("a1" in label for label in crowded)


def test_a_miracle_swaps_terrain_and_climber_together(at):
    state = play(at("Red pawn a1", "Blue drone c4", hand=["Q"]), "miracle", "swap a1 and c4")
    assert [seen(state, "space.terrain", space) for space in ("a1", "c4")] == [("queen",), ("Red pawn",)]
    assert [seen(state, "space.camp", space) for space in ("a1", "c4")] == [("Blue drone",), ("Red pawn",)]


def test_sabotage_pushes_an_opposing_climber_forward_back_or_to_the_side(at):
    pushing = play(at("Blue pawn b2", "Red pawn c4", hand=["J"]), "sabotage")
    assert offers(pushing) == {f"push pawn to {space}" for space in ("b1", "b3", "a2", "c2")}
    assert seen(play(pushing, "push pawn to b3"), "space.camp", "b3") == ("Blue pawn",)


def test_no_push_goes_off_the_mountain_or_moves_a_pinned_climber(at):
    pushing = play(at("Blue queen a1", "Blue pawn a1", hand=["J"]), "sabotage")
    assert offers(pushing) == {"push pawn to b1", "push pawn to a2"}


def test_the_camp_rule_applies_to_a_pushed_climber(at):
    pushing = play(at("Blue drone a1", "Blue pawn b1", "Red queen a2", "Red pawn c1", hand=["J"]), "sabotage")
    assert offers(pushing) == {"push pawn to a1", "push pawn to b2"}


@pytest.mark.parametrize(
    ("rank", "labels"), [("Q", ["miracle", "swap a1 and b1"]), ("J", ["sabotage", "push pawn to a2"])]
)
def test_a_miracle_or_sabotage_spends_one_card_and_ends_the_turn_with_the_skill_card_kept(at, rank, labels):
    state = play(at("Blue pawn b2", hand=[rank], also=[f'move card({rank}, "♥") to Red.hand']), *labels)
    assert (state.actor, state.turn, seen(state, "player.skill")[0]) == (1, 2, ("5♠",))
    assert [card[0] for card in seen(state, "discards")] == [rank]
