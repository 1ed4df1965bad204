"""Reports name the card that is too strong or dead, and none among equals. Each game here is small enough to reckon."""

import base64
import json
import re
from pathlib import Path

import pytest
from lab_runs import ask, timeless

import rulespec
from rulespec.bots.pickables import LOTS, Lots
from rulespec.playtest.comparing.sweep_findings import sweep_findings
from rulespec.playtest.comparing.sweep_results import Question
from rulespec.playtest.presentation.wording import in_order
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota
from rulespec.playtest.worth.effects import Effects
from rulespec.playtest.worth.prices import fair_values_in_words

# A fair card gives 2 points for each coin.
BAZAAR = """
    players: 2
    components:
      card:
        Apple: {cost: 1, points: 2}
        Bread: {cost: 2, points: 4}
        Cheese: {cost: 2, points: 4}
        Dates: {cost: 2, points: 4}
        Eggs: {cost: 3, points: 6}
        Figs: {cost: 3, points: 6}
        Grapes: {cost: 3, points: 6}
        Honey: {cost: 4, points: 8}
        Ice: {cost: 4, points: 8}
    state:
      deck: bag of cards = cards
      row: bag of cards
      player.score: 0..999
      purse: 0..9
      clock: 0..20
    rules:
      turn: |
        clock += 1
        move row to deck
        draw 3 from deck to row
        purse = random(1..6)
        shop()
      shop:
        actions:
          buy:
            pick: card in row where card.cost <= purse
            do: active.score += card.points
          rest: active.score += 1
    end:
      over: {when: clock is 10, winner: most(p.score for p in players)}
    progress: player.score
"""
# Money is plentiful and meant to be bought, curses are free and meant not to be.
SUPPLY = """
    players: 2
    components:
      card:
        Silver: {copies: 40, cost: 3, points: 3}
        Curse: {copies: 12, cost: 0, points: -2}
        Academy: {copies: 12, cost: 3, points: 0}
        Mill: {copies: 12, cost: 2, points: 1}
        Barn: {copies: 12, cost: 2, points: 1}
        Well: {copies: 12, cost: 2, points: 1}
    state: {supply: bag of cards = cards, box: bag of cards, player.score: -99..999, purse: 0..9, clock: 0..20}
    rules:
      turn: |
        clock += 1
        purse = random(2..5)
        active.score += random(0..3)
        shop()
      shop:
        actions:
          buy:
            pick: card in supply where card.cost <= purse
            do: active.score += card.points; move card to box
    end:
      over: {when: clock is 10, winner: most(p.score for p in players)}
    progress: player.score
"""
# The first player wins with gold, and otherwise on the toss of a coin.
ONE_CHOICE = """
    players: 2
    kinds: {prize: [gold, tin, lead]}
    state: {player.score: 0..9}
    rules:
      turn:
        pick: p in prizes
        do: |
          active.score = 9 if p is gold else 0 if p is lead else 4
          active.next.score = 1 + 4 * random(0..1)
    end:
      over: {when: yes, winner: most(p.score for p in players)}
    progress: player.score
"""
# Every card that is dealt gets played, in whatever order.
HANDS = """
    players: 2
    components:
      card: {Ant: {points: 3}, Bee: {points: 3}, Cat: {points: 3}, Dog: {points: 3}, Elk: {points: 3}, Fox: {points: 3},
        Gnu: {points: 3}, Hen: {points: 3}, Ibis: {points: 3}, Jay: {points: 3}}
    state: {deck: bag of cards = cards, box: bag of cards, player.hand: bag of cards, player.score: 0..99}
    rules:
      setup: |
        for p in players: draw 3 from deck to p.hand
      turn:
        pick: card in active.hand
        do: active.score += card.points + random(0..3); move card to box
    end:
      over: {when: count(box) is 6, winner: most(p.score for p in players)}
    progress: player.score
"""
# The Forge is the best card by far, but pays only later. A greedy bot sees no reason to buy it, or to play it.
WORKSHOP = """
    players: 2
    components:
      card:
        Axe: {cost: 2, worth: 2, gain: 3}
        Saw: {cost: 2, worth: 2, gain: 3}
        Awl: {cost: 2, worth: 2, gain: 3}
        File: {cost: 2, worth: 2, gain: 3}
        Rag: {cost: 2, worth: 0, gain: 1}
        Forge: {cost: 2, worth: 0, gain: -1, later: 30}
    state:
      deck: bag of cards = cards
      player.tool: bag of cards
      player.score: -99..999
      player.due: 0..999
      clock: 0..20
    rules:
      turn: |
        clock += 1
        active.score += random(0..2)
        shop()
        work()
        move active.tool to deck
      shop:
        actions:
          buy: {pick: card in deck where card.cost <= 2, do: active.score += card.worth; move card to active.tool}
      work:
        actions:
          play: {pick: card in active.tool, do: active.score += card.gain; active.due += card.later}
          rest: active.score += 0
    end:
      over: {when: clock is 6, winner: most(p.score + p.due for p in players)}
    progress: player.score
"""
GREEDY = ("--bots", "greedy", "--games", 1500, "--seed", 1)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_no_other_experiments(monkeypatch):
    for name in ("on_skill", "on_balance", "on_actions"):
        monkeypatch.setattr(f"rulespec.playtest.experiments.playtest._Experiments.{name}", lambda *_: None)
    monkeypatch.setattr("rulespec.playtest.experiments.best_play._MOST_STATES", 1)


def verdicts(report):
    return {thing["name"]: thing["verdict"] for thing in report["picks"][0]["things"] if thing["verdict"]}


def test_worth_is_what_can_be_reckoned(rules_file):
    lots = Lots(withholding=(LOTS // 3, 0, 0), forcing=(0, 0, LOTS // 3))
    plan = Plan(("greedy",) * 2, 1, 10, lots=lots)
    effects = Effects([Runner(1).run(rulespec.load(rules_file(ONE_CHOICE)), plan, Quota(4000)).picks])
    # Lead is forced in a third of games, and those never want gold; without gold, a third of the rest toss a coin.
    for effect, truth in ((effects.worth(0), 0.5 * 2 / 3), (effects.forced(2), -(1 - 0.5 / 3))):
        assert effect.value == pytest.approx(truth, abs=0.03) and effect.estimate().high - effect.value < 0.03


def test_planted_cards_are_named_and_no_others(rules_file):
    plants = "--set", "Bread.points=10", "--set", "Eggs.points=0", "--set", "Ice.cost=9"
    report = ask("playtest", rules_file(BAZAAR), *plants, *GREEDY, "--full", "--html", "page.html")
    assert verdicts(report) == {"Bread": "too strong", "Eggs": "dead", "Ice": "out of reach"}
    strong, dead, dear = report["to_change"][:3]
    assert "`Bread` is too strong for its cost of 2" in strong and "`Eggs`" in dead and "`Ice`" in dear
    apple = next(thing for thing in report["picks"][0]["things"] if thing["name"] == "Apple")
    # It is in a third of a player's five rows, and there is always money for it.
    assert apple["offers_a_game"] == pytest.approx(5 / 3, abs=0.06) and apple["turn"] == pytest.approx(5.5, abs=0.3)
    assert apple["offered"]["value"] == pytest.approx(1 - (2 / 3) ** 5, abs=0.02)
    chart = base64.b64decode(re.search('base64,([^"]*)', Path("page.html").read_text("utf-8"))[1]).decode()
    assert all(words in chart for words in ("cost", "Bread", "too strong"))


@pytest.mark.parametrize("seed", range(4))
def test_fairly_priced_cards_are_not_named(rules_file, seed):
    report = ask("playtest", rules_file(BAZAAR), *GREEDY[:3], 600, "--full", "--seed", seed)
    assert not verdicts(report) and "no card stood out" in " ".join(report["findings"])


def test_basic_cards_are_not_blamed_and_a_dominant_play_is_told(rules_file):
    plain = ask("playtest", rules_file(SUPPLY), *GREEDY, "--full")
    assert verdicts(plain) == {"Academy": "dead"}
    planted = ask("playtest", rules_file(SUPPLY), "--set", "Academy.points=6", *GREEDY, "--full")
    assert "The strongest play buys 4 Academies and no Silvers." in planted["to_change"]


def test_a_card_that_is_dealt_from_a_deck_is_no_victory_pile_however_many_copies_it_has(rules_file):
    rules = BAZAAR.replace(", points:", ", copies: 5, fame:").replace("card.points", "card.fame + card.points")
    report = ask("playtest", rules_file(rules.replace("Bread: {", "Bread: {points: 6, ")), *GREEDY, "--full")
    assert verdicts(report) == {"Bread": "too strong"}


def test_a_victory_pile_beside_a_shuffled_deck_is_basic(rules_file):
    rules = BAZAAR.replace(", points:", ", fame:").replace("card.points", "card.fame + card.points")
    rules = rules.replace("Bread: {", "Bread: {copies: 9, points: 1, ").replace("card in row", "card in row + supply")
    rules = rules.replace("= cards", "= cards - Bread\n      supply: bag of cards = Bread")
    (cards,) = ask("playtest", rules_file(rules), *GREEDY[:3], 200, "--full", "--seed", 1)["picks"]
    assert [thing["name"] for thing in cards["things"] if thing["is_basic"]] == ["Bread"]


def test_options_without_a_cost_are_judged_too_whatever_the_jobs(rules_file):
    one, three = (ask("playtest", rules_file(ONE_CHOICE), *GREEDY, "--full", "--jobs", jobs) for jobs in (1, 3))
    assert timeless(one) == timeless(three) and verdicts(one)["gold"] == "too strong"


def test_cards_that_are_all_played_are_judged_by_the_deal(rules_file):
    command = "playtest", rules_file(HANDS), *GREEDY, "--full"
    assert not verdicts(ask(*command))
    planted = ask(*command, "--set", "Cat.points=9", "--set", "Dog.points=0")
    assert verdicts(planted) == {"Cat": "too strong", "Dog": "too weak"}
    assert "`Cat` is too strong: a player who gets it wins" in planted["to_change"][0]


def test_the_centre_of_a_board_is_worth_most_and_is_not_blamed():
    report = ask("playtest", "tic_tac_toe", "--bots", "mcts:20", "--games", 600, "--full", "--seed", 1)
    centre = max(report["picks"][0]["things"], key=lambda thing: thing["worth"]["value"])
    assert centre["name"] == "b2" and not verdicts(report)


def test_a_card_far_dearer_than_the_rest_is_measured_against_them_in_proportion(rules_file):
    rules = rules_file(BAZAAR.replace("random(1..6)", "9"))
    (cards,) = ask("playtest", rules, "--set", "Ice.cost=9", "--set", "Ice.points=18", *GREEDY, "--full")["picks"]
    ice = next(thing for thing in cards["things"] if thing["name"] == "Ice")
    for_each_coin = [thing["worth"]["value"] / thing["cost"] for thing in cards["things"] if thing is not ice]
    assert 0 < ice["usual_worth"] <= 9 * max(for_each_coin)


@pytest.mark.parametrize(
    ("costs", "opening", "ending"),
    [
        ("678", "The fair price of `Ice` is 7,", "rather strong at 6; fair at 7; rather weak at 8."),
        ("68", "No price that was tried makes `Ice` quite fair, and 6 comes nearest.", "something else about it."),
        ("6", "No price that was tried makes `Ice` quite fair,", "Try higher prices."),
    ],
)
def test_a_price_at_which_a_card_is_far_from_its_peers_is_not_called_fair(costs, opening, ending):
    values = {"6": 0.28, "7": 0.15, "8": 0.05}
    worths = {cost: {"value": value, "low": value - 0.03, "high": value + 0.03} for cost, value in values.items()}
    ice = {"name": "Ice", "verdict": None, "taken": {"value": 1}, "usual_worth": 0.2, "is_basic": False}
    rows = [{"setting": {"Ice.cost": cost}, "things": [ice | {"worth": worths[cost]}]} for cost in costs]
    (sentence,) = fair_values_in_words(rows, "Ice.cost", "Ice", list(costs))
    assert sentence.startswith(opening) and sentence.endswith(ending)


@pytest.mark.parametrize(
    ("at_1", "used", "outplayed_by", "is_advised"),
    [
        (None, 0.9, [], False),
        (None, None, [], True),
        ("too strong", 0.9, [], True),
        ("too strong", 0.9, ["money"], False),
    ],
)
def test_a_lower_price_is_advised_only_by_bots_that_can_use_the_card(at_1, used, outplayed_by, is_advised):
    def row(cost, taken, verdict=None):
        ice = {"name": "Ice", "cost": cost, "verdict": verdict, "taken": {"value": taken}, "used": used}
        ice |= {"worth": {"value": 0.03, "low": 0, "high": 0.06}, "usual_worth": 0.03, "is_basic": False}
        played = {"games": 99, "unfinished": 0, "figures": {}, "targets": {}, "best_play": None}
        return played | {"setting": {"Ice.cost": str(cost)}, "things": [ice], "outplayed_by": outplayed_by}

    rows = [row(2, 0.5), row(1, 0.9, at_1), row(3, 0.01)]
    question = Question(rulespec.load("pig"), "learned", None, None)
    findings = list(sweep_findings(rows, {"Ice.cost": ["1", "2", "3"]}, {"Ice.cost": "Ice"}, question))
    assert bool(in_order(findings)["to_change"]) == is_advised
    assert "fair price of `Ice` is " in " ".join(findings)


def test_a_sweep_finds_the_fair_price_and_keeps_it(rules_file):
    command = "sweep", rules_file(BAZAAR), "--vary", "Honey.cost=1,4,9", *GREEDY, "--results", "kept.json"
    report = ask(*command, "--html", "page.html")
    assert report["best"] == {"Honey.cost": "4"} and report == ask(*command)
    assert report["findings"][0].startswith("The fair price of `Honey` is 4")
    assert report["findings"][0].endswith("too strong at 1; fair at 4; out of reach at 9.")

    kept = json.loads(Path("kept.json").read_text())
    kept["settings"][0]["things"][0]["worth"] = "much"
    Path("kept.json").write_text(json.dumps(kept))
    assert "not the results" in ask(*command, status=2)["error"]


def test_a_card_that_bots_hold_and_do_not_play_is_not_called_dead(rules_file):
    game = rules_file(WORKSHOP)
    report = ask("playtest", game, *GREEDY, "--full")
    assert verdicts(report) == {"Rag": "dead", "Forge": "unproven"}
    assert "Forge" not in " ".join(report["to_change"])
    assert any(finding.startswith("These bots cannot judge `Forge`") for finding in report["findings"])

    sweep = ask("sweep", game, "--vary", "Forge.cost=1,2", *GREEDY)
    assert not sweep["to_change"] and sweep["findings"][0].startswith("For these bots, no price that was tried")


@pytest.mark.parametrize(
    ("effect", "verdict"),
    [
        ("active.due += 0", "dead"),
        ("active chooses n in 0..1; active.score -= n", "unproven"),
        ("tinker()", "unproven"),
    ],
)
def test_an_unused_card_is_dead_if_it_fails_when_used_and_takes_no_skill(rules_file, effect, verdict):
    rules = WORKSHOP.replace("later: 30}", f"later: 0, effect: '{effect}'}}")
    rules = rules.replace("card.later}", "card.later; card.effect()}")
    more = "      card.effect:\n      tinker: active chooses n in 0..1; active.score -= n\n"
    report = ask("playtest", rules_file(rules.replace("      shop:\n", more + "      shop:\n")), *GREEDY, "--full")
    assert verdicts(report) == {"Rag": "dead", "Forge": verdict}


def test_a_basic_card_can_be_dead_or_out_of_reach(rules_file):
    more = "Gold: {copies: 40, cost: 3, points: 5}\n        Gem: {copies: 40, cost: 9, points: 9}\n        Curse:"
    rules = SUPPLY.replace("Curse:", more).replace("Well: {", "Shed: {copies: 12, cost: 2, points: 1}\n        Well: {")
    found = verdicts(ask("playtest", rules_file(rules), *GREEDY, "--full"))
    assert (found["Silver"], found["Gem"]) == ("dead", "out of reach") and not {"Gold", "Curse"} & set(found)


def test_a_dear_card_that_decides_games_is_pointed_out(rules_file):
    rules = rules_file(BAZAAR.replace("random(1..6)", "random(1..9)"))
    report = ask("playtest", rules, "--set", "Ice.cost=8", "--set", "Ice.points=28", *GREEDY, "--full")
    assert verdicts(report) == {"Ice": "rather strong"} and "Ice" not in " ".join(report["to_change"])
    assert any("`Ice` may be too strong for its cost of 8" in finding for finding in report["findings"])


def test_a_card_without_copies_is_swept_where_it_has_some(rules_file):
    rules = BAZAAR.replace(
        "components:", "options: {stall: {choices: [plain, sweet], default: plain}}\n    components:"
    )
    game = rules_file(rules.replace("Apple:", "copies: 0 if name is honey and stall is plain else 1\n        Apple:"))
    command = "sweep", game, "--vary", "Honey.cost=1,4", *GREEDY
    caveat, price, *_ = ask(*command)["findings"]
    assert caveat.endswith("with `--set stall=sweet`.") and price.startswith("The fair price of `Honey` is 4")
    assert "no copies of `Honey`" in ask(*command, "--set", "stall=plain", status=2)["error"]
    assert "no copies of `Honey`" in ask("playtest", game, "--set", "Honey.cost=1", *GREEDY)["findings"][0]


def test_boxes_that_everyone_fills_once_get_no_verdict(rules_file):
    game = rules_file("""
        players: 2
        kinds: {box: [big, one, two, three, four, five]}
        state: {player.filled: set of boxes, player.score: 0..99}
        rules:
          turn:
            pick: b in boxes - active.filled
            do: |
              active.filled += b
              active.score += random(0..2) + (6 if b is big and count(active.filled) < 6 else 0)
        end:
          over: {when: all(count(p.filled) is 6 for p in players), winner: most(p.score for p in players)}
        progress: player.score
        """)
    report = ask("playtest", game, *GREEDY, "--full")
    assert report["picks"][0]["things"][0]["worth"]["low"] > 0.2 and not verdicts(report)


@pytest.mark.parametrize(
    ("grid", "start", "has_a_table"), [("{column: 3, row: 3}", "b2", True), ("endless", "centre", False)]
)
def test_the_cells_of_an_endless_map_get_no_table(rules_file, grid, start, has_a_table):
    game = rules_file(f"""
        players: 2
        board:
          spot: {{grid: {grid}}}
        state: {{spot.owner: player or none}}
        define:
          laid: s in spots where s.owner is not none
        rules:
          turn:
            pick: s in (neighbours(laid) - laid) otherwise {start}
            do: s.owner = active
        end:
          over: {{when: count(laid) is 3, winner: active}}
        """)
    (spots,) = ask("playtest", game, "--bots", "greedy", "--games", 10, "--full", "--seed", 1)["picks"]
    assert spots["is_leading"] == has_a_table
