"""Variants, and files that extend others."""

import pytest
from reading_samples import labels, reported, saved

import rulespec

BASE = """\
players: 2
seats: [Ann, Bob]
options:
  goal: {range: 1..20, default: 3}
state:
  score: {holds: 0..99, starts: 1}
rules:
  turn:
    actions:
      walk: stride()
      leap: {when: score > 1, label: jump, do: score += 5}
  stride: score += 1
end:
  won: {when: score >= goal, winner: active}
invariants:
  small: score < 50
progress: score
"""


@pytest.fixture(params=["variant", "extends"])
def changed(request, tmp_path):
    def load(changes):
        if request.param == "variant":
            return rulespec.load(saved(tmp_path, f"{BASE}variants:\n  v: {{{changes}}}"), variants=["v"])
        saved(tmp_path, BASE, "base.yaml")
        return rulespec.load(saved(tmp_path, f"{{extends: base.yaml, {changes}}}"))

    return load


@pytest.mark.parametrize(
    ("changes", "offered"),
    [
        ("rules: {turn: {actions: {rest: stop}}}", ["walk", "rest"]),
        ("rules: {turn: {actions: {leap: {do: stop}}}}", ["walk", "leap"]),
        ("rules: {turn: {actions: {leap: {when: yes}}}}", ["walk", "jump"]),
        ("rules: {turn: {actions: {leap: {when: remove}, walk: remove}}}", ["jump"]),
        ("rules: {turn: {pick: n in 1..2, do: stride()}}", ["1", "2"]),
        ("state: {score: {starts: 2}}", ["walk", "jump"]),
    ],
)
def test_an_entry_is_added_replaced_amended_or_removed(changed, changes, offered):
    assert labels(changed(changes)) == offered


@pytest.mark.parametrize("old", ["{1: 10, '2, 3': 20}", "{about: Prices., value: {1: 10, '2, 3': 20}}"])
@pytest.mark.parametrize(
    ("new", "prices"),
    [("{2: 5}", [10, 5, 20]), ("{value: {1: 5}}", [5, 20, 20]), ("{2: 5, otherwise: 0}", [0, 5, 0]), ("7", [7, 7, 7])],
)
def test_a_table_is_changed_row_by_row_unless_it_has_an_otherwise(old, new, prices, tmp_path):
    text = f"""\
players: 1
define:
  price(n): {old}
rules: {{turn: {{pick: n in 1..3, label: "{{n}} for {{price(n)}}"}}}}
end: {{won: {{when: yes, winner: active}}}}
variants: {{v: {{define: {{price(n): {new}}}}}}}
"""
    game = rulespec.load(saved(tmp_path, text), variants=["v"])
    assert labels(game) == [f"{n} for {price}" for n, price in enumerate(prices, 1)]


def test_a_comma_in_round_brackets_does_not_end_a_value(changed):
    game = changed("rules: {turn: {actions: {leap: {when: max(0, 1, score) is min(1, 2), label: hop}}}}")
    assert labels(game) == ["walk", "hop"]


def kind_size(tmp_path, changes, name):
    game = rulespec.load(saved(tmp_path, changes))
    return next(kind.size for kind in game.rules.graph.kinds if kind.name == name)


def test_a_component_keeps_the_attributes_that_are_not_listed(tmp_path):
    saved(tmp_path, "extends: cheat\nlook: {♠: {colour: blue}}", "base.yaml")
    house = "extends: base.yaml\ncomponents: {card: {rank: [A, 2, 3]}}"
    assert kind_size(tmp_path, house, "card") == 12
    assert kind_size(tmp_path, house.replace("]}", "], shade: [pale, dark]}"), "card") == 6


def test_a_board_can_be_given_holes(tmp_path):
    assert kind_size(tmp_path, "extends: reversi\nboard: {square: {where: row > 1}}", "square") == 56


def test_an_about_is_not_inherited_by_a_changed_rule(tmp_path):
    def ending(changes):
        game = rulespec.load(saved(tmp_path, f"extends: pig\nend: {{goal_reached: {changes}}}"))
        return game.rules.graph.endings[0].about

    assert (ending("active.score > 5"), ending("{say: Done.}")) == ("", "The first to bank 100 points wins.")


def test_a_wrong_option_that_sizes_the_board_is_one_error(tmp_path):
    assert [found.code for found in reported(saved(tmp_path, "extends: cascades\noptions: {lanes: 6}"))] == [
        "option-value"
    ]


def test_removing_do_keeps_the_rest_of_an_action(changed):
    state = changed("rules: {turn: {actions: {leap: {do: remove}}}}").start().after("walk")
    assert state.after("jump").view(0)["score"] == 2


def test_actions_take_the_place_of_a_rules_statements(changed):
    state = changed("rules: {stride: {actions: {far: score += 2}}}").start().after("walk")
    assert state.after("far").view(0)["score"] == 3


def test_a_state_entry_with_holds_starts_afresh(changed):
    assert changed("state: {score: 0..9}").start().view(0)["score"] == 0


def test_an_option_keeps_its_range_when_its_default_changes(changed):
    assert changed("options: {goal: 7}").options == {"goal": 7}
    with pytest.raises(rulespec.RulesError, match="1 to 20"):
        changed("options: {goal: 21}")


@pytest.mark.parametrize("ending", ["score > 1", "{when: score > 1}"])
def test_an_ending_changes_only_what_is_listed(changed, ending):
    assert changed(f"end: {{won: {ending}}}").start().after("walk").result == (1, 0)


def test_players_seats_invariants_and_progress_can_change(changed):
    game = changed("players: 3, seats: remove, invariants: {small: remove}, progress: remove")
    graph = game.rules.graph
    assert (game.seats, graph.invariants, graph.progress) == (("Player 1", "Player 2", "Player 3"), [], None)


def test_variants_apply_in_the_order_given(tmp_path):
    path = saved(tmp_path, BASE + "variants:\n  a: {options: {goal: 5}}\n  b: {options: {goal: 6}}")
    assert [rulespec.load(path, variants=order).options["goal"] for order in (["a", "b"], ["b", "a"])] == [6, 5]


def test_a_chain_of_files_is_followed_from_each_files_own_folder(tmp_path):
    (tmp_path / "house").mkdir()
    saved(tmp_path, BASE + "variants:\n  a: {options: {goal: 5}}\n  b: {}", "base.yaml")
    saved(tmp_path / "house", "extends: ..\\base.yaml\noptions: {goal: 8}\nvariants: {b: remove}", "rules.yaml")
    path = saved(tmp_path, "extends: house/rules.yaml\nname: Mine")
    assert [rulespec.load(path, variants=variants).options["goal"] for variants in ([], ["a"])] == [8, 5]
    with pytest.raises(rulespec.UsageError, match="no variant `b`"):
        rulespec.load(path, variants=["b"])


def test_each_error_is_placed_in_its_own_file(tmp_path):
    base = saved(tmp_path, BASE.replace("score += 5", "scor += 5"), "base.yaml")
    house = saved(tmp_path, "extends: base.yaml\nrules:\n  stride: score += gaol\n")
    assert [(found.file, found.line) for found in reported(house)] == [(str(base), 11), (str(house), 3)]


def test_an_error_that_only_a_variant_causes_names_it(tmp_path):
    (found,) = reported(saved(tmp_path, BASE + "variants:\n  v:\n    rules: {stride: remove}"))
    assert (found.line, "variant v" in found.message) == (10, True)


def test_files_that_extend_each_other_are_refused(tmp_path):
    saved(tmp_path, "extends: game.yaml", "other.yaml")
    assert [found.code for found in reported(saved(tmp_path, "extends: other.yaml"))] == ["extends-itself"]


def test_a_base_may_have_its_suffix_in_capitals(tmp_path):
    saved(tmp_path, "extends: pig\nname: Hog", "BASE.YAML")
    assert rulespec.load(saved(tmp_path, "extends: BASE.YAML")).name == "Hog"
