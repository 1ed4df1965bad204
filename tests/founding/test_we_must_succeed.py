"""We (I) Must Succeed!, one sentence of its rules at a time."""

import pytest
from founding_positions import offers, play, start_from

import rulespec

GAME = "we_must_succeed"
PIECES = ("+3", "+2", "+1", "-1", "-2")
MOVES = {f"move {piece}" for piece in PIECES}
SLIP = ("move +1", "tails")


@pytest.fixture
def at(tmp_path):
    """The first seat is to move, with the players at these heights."""

    def start(*heights, used=(), **options):
        lines = [f"player({seat}).height = {height}" for seat, height in enumerate(heights, 1)]
        lines += [f"move piece({piece}) to face_down" for piece in used]
        return start_from(tmp_path, GAME, lines, players=len(heights), options=options)

    return start


def heights(state):
    return state.view(None)["player.height"]


def active_pieces(state):
    return state.view(None)["face_up"]


def test_two_to_five_mountaineers_all_begin_on_start():
    for players in (2, 3, 4, 5):
        assert heights(rulespec.load(GAME, players).start()) == (0,) * players
    for players in (1, 6):
        with pytest.raises(rulespec.UsageError, match="2 to 5"):
            rulespec.load(GAME, players)


def test_the_options_and_the_long_game():
    assert rulespec.load(GAME).options == {"squares": 9, "ask_after_refusal": True, "free_camp": True}
    assert rulespec.load(GAME, variants=["long"]).options == {
        "squares": 18,
        "ask_after_refusal": True,
        "free_camp": True,
    }
    for squares in (0, 31):
        with pytest.raises(rulespec.UsageError, match="from 1 to 30"):
            rulespec.load(GAME, options={"squares": squares})


def test_each_player_draws_a_different_piece_at_random():
    start = rulespec.load(GAME, 3).start()
    assert {str(choice): choice.probability for choice in start.choices()} == dict.fromkeys(PIECES, 0.2)
    assert offers(play(start, "+2", "-1")) == {"+3", "+1", "-2"}


@pytest.mark.parametrize(
    ("draws", "first"), [(("-2", "+1", "-1"), 0), (("+3", "+1", "+2"), 1), (("+1", "+3", "-1"), 2)]
)
def test_the_lowest_draw_goes_first_with_all_five_pieces_active(draws, first):
    state = play(rulespec.load(GAME, 3).start(), *draws)
    assert (state.actor, state.turn, active_pieces(state)) == (first, 1, PIECES)


def test_the_draw_has_no_other_effect_on_play():
    start = rulespec.load(GAME, 3).start()
    assert play(start, "-2", "+1", "+3") == play(start, "+1", "+3", "+2")


def test_play_passes_in_seat_order():
    state = play(rulespec.load(GAME, 3).start(), "+3", "-2", "+1")
    assert [state.actor, play(state, "move -1").actor, play(state, "move -1", "move -2").actor] == [1, 2, 0]


def test_a_turn_is_one_move_for_each_active_piece_and_base_camp_and_nobody_may_pass(at):
    assert offers(at(0, 0, used=["+2", "-1"])) == {"move +3", "move +1", "move -2", "base camp"}


def test_a_piece_becomes_inactive_as_soon_as_it_is_chosen(at):
    chosen = play(at(0, 0), "move +2")
    for state in (chosen, play(chosen, "heads"), play(chosen, "tails", "fall")):
        assert active_pieces(state) == ("+3", "+1", "-1", "-2")


@pytest.mark.parametrize(("height", "piece", "lands"), [(5, "-2", 3), (5, "-1", 4), (1, "-2", 0), (0, "-1", 0)])
def test_a_negative_piece_moves_you_down_without_a_flip_but_never_below_start(at, height, piece, lands):
    state = play(at(height, 0), f"move {piece}")
    assert (heights(state), state.actor) == ((lands, 0), 1)


def test_a_positive_piece_needs_a_flip_and_on_heads_you_climb(at):
    state = play(at(2, 0), "move +3")
    assert {str(choice): choice.probability for choice in state.choices()} == {"heads": 0.5, "tails": 0.5}
    assert heights(play(state, "heads")) == (5, 0)


@pytest.mark.parametrize("squares", [9, 18])
def test_landing_exactly_on_end_wins_and_only_one_can_win(at, squares):
    state = play(at(squares - 1, squares, 0, squares=squares), "move +2", "heads")
    assert (heights(state)[0], state.result, state.turn) == (squares + 1, (1, 0, 0), 1)


@pytest.mark.parametrize("height", [8, 9])
def test_a_climb_that_would_pass_end_stops_on_the_square_before_it(at, height):
    state = play(at(height, 0), "move +3", "heads")
    assert (heights(state), state.result) == ((9, 0), None)


def test_on_tails_you_may_ask_each_player_strictly_above_for_rope_or_fall(at):
    state = play(at(4, 5, 4, 3, 9), *SLIP)
    assert (state.actor, offers(state)) == (0, {"ask Player 2 for rope", "ask Player 5 for rope", "fall"})


def test_the_player_asked_answers_and_on_yes_you_flip_again_for_the_same_move(at):
    asked = play(at(1, 0, 5), "move +3", "tails", "ask Player 3 for rope")
    assert (asked.actor, offers(asked)) == (2, {"yes", "no"})
    assert heights(play(asked, "yes", "heads")) == (4, 0, 5)


@pytest.mark.parametrize("answer", [("yes", "tails"), ("no",)])
def test_after_tails_again_or_a_no_you_may_ask_someone_else(at, answer):
    state = play(at(1, 5, 5), *SLIP, "ask Player 2 for rope", *answer)
    assert (state.actor, state.turn, offers(state)) == (0, 1, {"ask Player 3 for rope", "fall"})


def test_a_player_may_be_asked_again_in_a_later_turn(at):
    state = play(at(0, 5), *SLIP, "ask Player 2 for rope", "no", "fall", "move -1", "move +2", "tails")
    assert offers(state) == {"ask Player 2 for rope", "fall"}


def test_without_ask_after_refusal_a_no_means_that_you_fall_at_once(at):
    state = play(at(1, 5, 5, ask_after_refusal=False), *SLIP, "ask Player 2 for rope", "no")
    assert "step down" in state.view(1).prompt
    assert heights(play(state, "no", "no")) == (0, 5, 5)


@pytest.mark.parametrize("position", [(4, 4, 7), (0, 3, 7)])
def test_a_fall_does_nothing_on_a_shared_space_or_on_start(at, position):
    state = play(at(*position), *SLIP, "fall")
    assert (heights(state), state.turn) == (position, 2)


def test_rescuers_are_asked_in_turn_order_after_you_until_one_steps_down(at):
    falling = play(at(9, 3, 4, 2, 6), "move -1", *SLIP, "fall")
    assert [falling.actor, play(falling, "no").actor, play(falling, "no", "no").actor] == [2, 4, 0]
    saved = play(falling, "no", "yes")
    assert (heights(saved), saved.turn) == ((8, 3, 4, 2, 5), 3)


def test_otherwise_you_slide_to_the_nearest_occupied_space_below_or_to_start(at):
    assert heights(play(at(6, 2, 4, 8), *SLIP, "fall", "no")) == (4, 2, 4, 8)
    assert heights(play(at(6, 8), *SLIP, "fall", "no")) == (0, 8)


def test_base_camp_is_offered_only_while_some_piece_is_inactive(at):
    assert offers(at(0, 0)) == MOVES


def test_base_camp_needs_every_other_player_in_turn_order_and_uses_your_turn(at):
    vote = play(at(0, 0, 0), "move -1", "base camp")
    assert [vote.actor, play(vote, "yes").actor] == [2, 0]
    camped = play(vote, "yes", "yes")
    assert (active_pieces(camped), camped.actor, camped.turn) == (PIECES, 2, 3)


def test_the_first_no_ends_the_vote_and_you_choose_among_the_moves_in_the_same_turn(at):
    state = play(at(0, 0, 0, used=["+3"]), "base camp", "no")
    assert (state.actor, state.turn, offers(state)) == (0, 1, MOVES - {"move +3"})


def test_with_no_piece_active_base_camp_happens_without_a_vote(at):
    stuck = at(0, 0, used=PIECES)
    assert offers(stuck) == {"base camp"}
    camped = play(stuck, "base camp")
    assert (active_pieces(camped), camped.actor, camped.turn) == (PIECES, 1, 2)


def test_as_written_a_lost_vote_leaves_a_player_with_nothing_to_do_on_turn_six():
    state = play(rulespec.load(f"as_written/{GAME}").start(), "-2", "-1", "move -1", "move -2")
    state = play(state, "move +1", "heads", "move +2", "heads", "move +3", "heads", "base camp")
    assert state.turn == 6
    with pytest.raises(rulespec.RulesError) as hole:
        play(state, "no").choices()
    assert [diagnostic.code for diagnostic in hole.value.diagnostics] == ["no-choice"]
