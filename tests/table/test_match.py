import random

import pytest
from screens import screen_text

import rulespec
from rulespec.language.files import bundled_games
from rulespec.table.match import Match
from rulespec.table.menu import Menu
from rulespec.table.undo import without_last
from rulespec.table.why import why_not
from rulespec.terminal.numbered_menu import NumberedMenu


def after(name, *labels, seats=("human",), seed=1, testing=False, **how):
    match = Match(rulespec.load(name, **how), seats, seed, testing)
    match.settle()
    for label in labels:
        match.play(match.state.choices()[label] if isinstance(label, int) else match.state.choice(label))
        match.settle()
    return match


def reachable(menu):
    if menu.choice:
        return {menu.choice}
    return {choice for option in menu.things + menu.finishes for choice in reachable(option.then)}


@pytest.mark.parametrize("name", bundled_games())
def test_every_game_draws_in_80_columns_and_every_choice_can_be_clicked_and_typed(name):
    match, picker = after(name), random.Random(2)
    for step in range(24):
        if match.actor is None:
            break
        state, choice = match.state, picker.choice(match.state.choices())
        if step % 3 == 0:
            assert max(map(len, screen_text(state, state.actor).splitlines())) <= 80
            if len(state.choices()) < 300:
                assert reachable(Menu.of(state)) == set(state.choices())
            assert all(refusal.reasons for refusal in why_not(Menu.of(state)))
        assert NumberedMenu(Menu.of(state)).answer(str(choice).upper()).choice == choice
        match.play(choice)
        match.settle()


def test_a_vast_decision_is_never_listed(sample, monkeypatch):
    match = after(sample("vast"))
    machine, asked = match.game.machine, []
    monkeypatch.setattr(machine, "label", lambda *given, label=machine.label: asked.append(1) or label(*given))
    question = NumberedMenu(Menu.of(match.state))
    assert len(match.state.choices()) > 300_000
    for typed in ("lay", "13s 2h 7c", "2"):
        menu = question.answer(typed)
        question = NumberedMenu(menu)
    match.play(menu.choice)
    assert Match.resume(match.saved()).state.view(0)["laid"] == ("2♥", "7♣", "13♠")
    assert match.state.view(0)["claim"] == 2 and len(asked) < 20_000


def test_copies_are_one_choice_until_they_part(sample):
    def guards(match):
        return [one.text for one in Menu.of(match.state).things if one.text.startswith("guard")]

    assert guards(after(sample("realms"))) == ["guard"]
    assert sorted(guards(after(sample("realms"), "march guard, 3", "run"))) == ["guard", "guard in the watch of 3"]


def test_a_choice_with_a_number_is_listed_under_it():
    full_column = after("connect_four", *["2"] * 6)
    question = NumberedMenu(Menu.of(full_column.state))
    assert list(question.options) == [1, 3, 4, 5, 6, 7]
    assert question.answer("2") is None and str(question.answer("3").choice) == "3"


def test_undo_takes_back_the_bots_reply_too():
    match = after("tic_tac_toe", "a1", "b1", "a2", "b2", seats=["human", "random"])
    assert [move.label for move in without_last(match, [0]).moves] == ["a1", "b1"]


def test_undo_does_not_take_back_another_persons_move():
    with pytest.raises(rulespec.UsageError, match="another player"):
        without_last(after("tic_tac_toe", "a1", "b1"), [0])


def test_undo_works_among_secrets_while_none_comes_out():
    match = after("cascades", 0)
    assert without_last(match, [0]).state == match.game.start()
    laid = after("cascades", *[0] * 7)
    assert without_last(laid, [0]).actor == 0


def test_undo_stops_at_chance_and_at_reveals_unless_testing(sample):
    cases = [
        ("pig", ["roll"]),
        ("cascades", [0] * 8),  # the skill cards are turned up
        ("hearts", [0] * 6),  # a card is played from a hand
        (sample("guess"), ["hide 1", "hide 2", "guess 1"]),  # nothing is shown, but a wrong guess tells something
    ]
    for name, labels in cases:
        with pytest.raises(rulespec.UsageError, match="cannot be taken back"):
            without_last(after(name, *labels), range(4))
        assert without_last(after(name, *labels, testing=True), range(4)).state == after(name, *labels[:-1]).state


def test_simultaneous_choices_come_in_any_order():
    match = after("goofspiel", players=3)
    for seat, bid in ((2, "bid 9"), (1, "bid 4")):
        state = match.decision(seat)
        match.decide(state.choice(bid))
        assert match.decision(seat) is None
    match = Match.resume(match.saved())
    match.decide(match.state.choice("bid 7"))
    match.settle()
    assert match.state == after("goofspiel", "bid 7", "bid 4", "bid 9", players=3).state


def test_secret_choices_in_turn_are_not_simultaneous(sample):
    assert after(sample("guess")).decision(1) is None


def test_why_names_the_condition_that_fails():
    (refusal,) = why_not(Menu.of(after("kuhn_poker").state), "fold")
    assert refusal.reasons == ("Player 2's stake is 1, not 2.", "It needs `active.next.stake is 2`.")
    (refusal,) = why_not(Menu.of(after("hex", "c3").state), "C3")
    assert refusal.heading == "c3 cannot be picked." and refusal.reasons[0] == "The stone of c3 is Red."


def test_why_tells_no_secret(sample):
    def answers(code):
        match = after(sample("guess"), "hide 1", f"hide {code}")
        return why_not(Menu.of(match.state))

    assert answers(1) == answers(3) and "active.paces > 0" in answers(3)[0].reasons[-1]


def test_endless_chance_is_noticed_early_at_its_line(rules_file):
    text = "players: 1\nstate: {n: 0..6}\nrules: {turn: n = random(1..6)}\nend: {e: {when: n is 0, winner: active}}"
    match = after(rules_file(text))
    assert (match.problems[0].code, match.problems[0].line) == ("endless-chance", 3) and len(match.moves) < 2000


def test_a_game_of_endless_chance_stops(rules_file, monkeypatch):
    monkeypatch.setattr("rulespec.table.match.MOST_CHANCE_IN_A_ROW", 50)
    text = "players: 1\nstate: {n: 0..6}\nrules: {turn: n = random(1..6)}\nend: {e: {when: n is 0, winner: active}}"
    assert "no decision" in after(rules_file(text)).problems[0].message


def test_steps_on_a_board_are_grouped_by_their_origin(sample):
    state = after(sample("harbour")).state
    bows = Menu.of(state).things[0].then.things
    assert [one.text for one in bows[1].then.things] == ["c1", "b2"] and len(bows) == 15
    assert reachable(Menu.of(state)) == set(state.choices())


def test_why_finds_a_yes_or_no_and_says_who_ranks_first(rules_file):
    path = rules_file("""
        players: 2
        state: {player.gold: 0..9 = 3 if player.seat is 1 else 1}
        rules:
          turn:
            actions:
              bet: {pick: bold in yes or no where bold or active.gold > 3}
              beg: {when: active not in most(p.gold for p in players)}
        end: {over: {when: turn_number is 4, winner: active}}
    """)
    menu = Menu.of(after(path).state)
    (refusal,) = why_not(menu, "no")
    assert refusal.heading == "no cannot be picked to bet." and "your gold is 3" in refusal.reasons[0].lower()
    assert why_not(menu, "yes")[0].heading == "yes can be picked to bet."
    assert why_not(menu, "beg")[0].reasons[0] == "Player 1 ranks first, as your gold is 3."
