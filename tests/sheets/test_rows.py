"""What rows mean: their columns' types, their names in code, changes to them, and where they travel."""

import json
import pickle

import pytest
from card_sheets import CARDS, ROWS, RULES, as_csv, as_xlsx, cards, codes, column, problems, write

import rulespec
from rulespec.cli.checking.watching import Saves
from rulespec.cli.main import run
from rulespec.language import files
from rulespec.language.model import Settings
from rulespec.playtest.comparing.settings import game_at, settings_of
from rulespec.table.looks import Looks
from rulespec.table.saves import decode, encode, record
from rulespec.verify.survey import survey
from rulespec.web.rules_watcher import RulesWatcher

FRAME = """\
players: 2
about: '{about}'
{more}
components:
  card: {card}
rules:
  turn: {{pick: c in cards, do: 'say "{{c}}"'}}
end:
  over: {{when: yes, winner: active}}
"""


def framed(tmp_path, sheet, about="", card="{from: cards.csv}", more=""):
    return write(tmp_path, sheet, rules=FRAME.format(about=about, card=card, more=more))


GEMS = "kinds: {gem: [red, blue]}"
# A sheet, a text about it, what that must say, and what else the rules have.
MEANINGS = [
    (
        "id,name,rare\n# 1,Ox,0\n# 2,Elk,x\n# Later,Ant,x\n",
        "{c for c in cards where c.rare} {count(cards)}",
        "Elk 2",
        {},
    ),
    ("name,cost\nOx,1.20E+01\n", "{Ox.cost}", "12", {}),
    ("", "{count(cards)}", "5", {"card": "[{name: Ox, qty: 2}, {name: Elk, copies: 3}]"}),
    ("Name,Victory Points\nOld Mill,3\n", '{old_mill.victory_points} {"Old Mill".Victory_Points}', "3 3", {}),
    ("Card,Qty\nOx,3\nElk,\nAnt,0\nBee,-\n", "{count(cards)} {count(cards within Ox)} {Ant in cards}", "4 3 no", {}),
    ("name,cost\nOx,1\nOx,1\n", "{count(cards)}", "2", {}),
    ("name\nOx\nElk\n", "{cards}", "Ox and Elk", {}),
    ("name,type\nOx,Attack\nElk,\n", "{Ox.type is attack} {Elk.type is none} {types}", "yes yes Attack", {}),
    ("name,tags\nOx,wild\nElk,tame\n", "{wild in Ox.tags} {wild in Elk.tags} {count(tags)}", "yes no 2", {}),
    ("name,when\nOx,active\nElk,yes please\nAnt,up\n", "{Ox.when is active} {up.opposite}", "yes down", {}),
    ('name,effect\nOx,"+1 Card, +1 Buy"\n', "{Ox.effect}", "+1 Card, +1 Buy", {}),
    ("name,next\nOx,elk\nElk,\n", "{card(Ox.next) is Elk}", "yes", {}),
    ("name,cost\nOx,2 wood 1 ore\n", "{Ox.cost(ore)} {Ox.cost(wood)}", "1 2", {}),
    ("name,Cost (Red),blue cost\nOx,2,5\n", "{Ox.cost(g) for g in gems}", "2 and 5", {"more": GEMS}),
    ("name,gives\nOx,BLUE\n", "{Ox.gives is last(gems)}", "yes", {"more": GEMS}),
    (
        "name,red,blue\nOx,2,\n",
        "{Ox.cost}",
        "2 red",
        {"more": GEMS, "card": "{from: cards.csv, columns: {cost: amount of gems}}"},
    ),
    ("name,rank\nOx,2\nElk,3\nAnt,K\n", "{Ant.rank > Ox.rank}", "yes", {"more": "kinds: {rank: [2, 3, K]}"}),
    ("name,rank\nOx,2\nAnt,K\n", "{Ant.rank}", "K", {"card": "{from: cards.csv, columns: {rank: value}}"}),
    ("rank,suit\n2,♠\n3,♥\n", "{cards}", "2♠ and 3♥", {"card": "{from: cards.csv, label: '{rank}{suit}'}"}),
    ("Name,Cost\nOx,2\n", "{Ox} {Ox.cost}", "Ox (2) 2", {"card": "{from: cards.csv, label: '{Name} ({cost})'}"}),
    (
        "name,copies\nOx,2\nElk,1\n",
        "{count(c in cards where c is Ox)} {cards}",
        "2 Ox 1, Ox 2 and Elk",
        {"more": "state: {card.hurt: 0..3}"},
    ),
    ("name,copies\nOx,0\nElk,1\n", "{first(cards - Elk) is Ox}", "no", {}),
    (
        "name,copies\nOx,1\nElk,3\n",
        "{count(cards)}",
        "7",
        {"card": "{from: cards.csv, copies: {Ox: 2 * count(players), otherwise: copies}}"},
    ),
    ("name,seat,x,x\nOx,1.5,a,b\nElk,?,,\nAnt,2,,\n", "{player(2).seat}", "2", {}),
    ("name,type\nOx,wild\n", "{types} {card_types} {Ox.type is wild}", "3 wild yes", {"more": "define: {types: 3}"}),
    ("name,side\nOx,north\n", "{Ox}", "Ox", {"more": "look: {north: {colour: blue}}"}),
    (
        "",
        "{Ox.cost(red)} {spy in Ox.tags} {count(cards)}",
        "2 yes 3",
        {"card": "[{name: Ox, qty: 2, cost: {red: 2}, tags: [a, spy]}, {name: Elk}]"},
    ),
    ("", "{Ox.cost} {Elk.cost}", "2 0", {"card": "{Ox: {cost: 2}, Elk: {speed: 1}}"}),
    ("", "{cards}", "red a and blue a", {"more": GEMS, "card": "{from: gems, rows: [a]}"}),
    (
        "",
        "{cards}",
        "ox 3",
        {"more": "define: {name.cost: {ox: 3}}", "card": "{name: [ox], label: '{name} {name.cost}'}"},
    ),
]


@pytest.mark.parametrize(("sheet", "about", "said", "rest"), MEANINGS, ids=range(len(MEANINGS)))
def test_what_rows_mean(sheet, about, said, rest, tmp_path):
    assert rulespec.load(framed(tmp_path, sheet, about, **rest)).about == said


MISTAKES = [
    ("name\nOx\n", "", {"card": "{from: cards.csv, rows: [{name: Elk}]}"}, "rows-and-sheet"),
    ("name,cost\nOx,1\nElk,2.5\n", "{Ox.cost}", {}, "bad-cell"),
    ('name,cost\nOx,"1,000"\n', "{Ox.cost}", {}, "bad-cell"),
    ("name,qty\nOx,-1\n", "", {}, "bad-cell"),
    ("name,rare\nOx,yes\nElk,no\nAnt,maybe\n", "{Ox.rare}", {}, "bad-cell"),
    ("name,gem\nOx,green\n", "{Ox.gem}", {"more": GEMS}, "bad-cell"),
    ("name,cost\nOx,1 red\nElk,2 bleu\n", "{Ox.cost(red)}", {"more": GEMS}, "bad-cell"),
    ("name,cost\nOx,1 red\nElk,2.5 red\n", "{Ox.cost(red)}", {"more": GEMS}, "bad-cell"),
    ("name,cost\nOx,1\nElk,2\n", "{Ox.cost(red)}", {"more": GEMS}, "bad-cell"),
    ("name,cost,Cost\nOx,1,2\n", "{Ox.cost}", {}, "repeated-column"),
    ("name,cost\nOx,1\nOx,2\n", "{Ox.cost}", {}, "repeated-name"),
    ("name,cost\nOx,1\n,2\n", "{Ox.cost}", {}, "no-name"),
    ("name,qty,cost\nBeasts\nOx,1,1\n", "{Ox.cost}", {}, "only-a-name"),
    ("animal,cost\nOx,1\n", "{Ox.cost}", {}, "no-name-column"),
    ("name,cost\nOx,1\n", "{Ox.cots}", {}, "unknown-field"),
    ("name,cost\nOx,1\n", "", {"card": "{from: cards.csv, columns: {cost: numbr}}"}, "column-type"),
    ("name,cost\nOx,1\n", "", {"card": "{from: cards.csv, columns: {cots: number}}"}, "no-such-column"),
    ("name,cost\nOx,1\n", "", {"card": "{from: cards.csv, Ox: {cots: 2}}"}, "no-such-column"),
    ("name,cost\nOx,1\n", "{Ox.cost}", {"card": "{from: cards.csv, Oxx: {cost: 2}}"}, "no-such-row"),
    ("name,cost\nOx,1\n", "", {"card": "{from: cards.csv, shet: Beasts}"}, "row-key"),
]


@pytest.mark.parametrize(("sheet", "about", "rest", "code"), MISTAKES, ids=[code for *_, code in MISTAKES])
def test_a_mistake_gets_only_its_own_error(sheet, about, rest, code, tmp_path):
    assert set(codes(framed(tmp_path, sheet, about, **rest))) == {code}


def test_a_bad_cell_is_told_by_file_row_and_column(tmp_path):
    (problem,) = problems(framed(tmp_path, 'Draft\nname,text,Cost\nOx,"a\nb",1\n\nElk,,two\n', "{Ox.cost}"))
    assert (problem.file, problem.line) == (str(tmp_path / "cards.csv"), 5)
    assert problem.message == "Row 5, column C (Cost) has `two`, which is not a whole number."
    assert problem.quote[problem.column - 1 :][: problem.length] == "two"


def test_a_name_with_numbered_copies_does_not_say_which_to_move(tmp_path):
    rules = RULES.replace("move c to", "move Scout to").replace("state:", "state:\n  card.hurt: 0..3")
    assert codes(write(tmp_path, rules=rules)) == ["which-copy"]


@pytest.mark.parametrize(
    ("card", "warnings"),
    [
        ("{name: [Ox, Elk], cost: [2, 3]}", ["parallel-lists"]),
        ("{colour: [red, blue], size: [1, 2]}", []),
        ("{name: [Ox, Elk], cost: [2, 3, 4]}", []),
    ],
)
def test_parallel_lists_get_a_warning(card, warnings, tmp_path):
    found = survey(framed(tmp_path, "", card=card), Settings(), to_play=False)
    assert [one.code for one in found.report.diagnostics()] == warnings


def test_a_card_is_marked_by_its_name(tmp_path):
    rules = rulespec.load(write(tmp_path)).rules
    kind = next(kind for kind in rules.graph.kinds if kind.name == "card")
    assert [piece.mark for piece in Looks(rules).pieces(kind)] == ["S", "S", "C", "A"]


VARIANTS = """\
variants:
  dear: {components: {card: {Academy: {points: 9, cost (red): 3}}}}
  fewer: {components: {card: {Scout: remove, Academy: {copies: 2}, Imp: {copies: 1, points: 7, tags: beast}}}}
  plainer: {components: {card: {Imp: remove}}}
  other: {components: {card: {from: other.csv}}}
"""


def test_variants_and_house_rules_change_cells(tmp_path):
    (tmp_path / "other.csv").write_bytes(as_csv(ROWS[:2]))
    path = write(tmp_path, rules=RULES + VARIANTS)
    assert cards(rulespec.load(path, variants="dear"))[3][:3] == ("Academy", "9", "3 red, 1 blue")
    assert column(rulespec.load(path, variants=["dear", "fewer"]), "points") == ["-3", "9", "9", "7"]
    assert column(rulespec.load(path, variants=["fewer", "plainer"])) == ["Café Owl", "Academy", "Academy"]
    (tmp_path / "house").mkdir()
    (tmp_path / "house" / "rules.yaml").write_text("extends: ../game.yaml\ncomponents: {card: {Scout: {points: 5}}}")
    game = rulespec.load(tmp_path / "house" / "rules.yaml", variants="other")
    assert column(game, "points") == column(decode(encode(record(game, []))).game(), "points") == ["5", "5"]


def test_rows_and_set_cells_travel_without_their_file(tmp_path):
    path = write(tmp_path, as_xlsx(), "cards.xlsx")
    game = rulespec.load(path, options={"café_owl.points": "6", "card.Scout.copies": 1})
    (tmp_path / "cards.xlsx").unlink()
    saved = encode(record(game, []))
    assert tmp_path.name not in saved.decode()
    for copy in (pickle.loads(pickle.dumps(game)), decode(saved).game()):
        assert column(copy, "points") == ["1", "6", "4"]
        assert copy.identity == game.identity
    swept = [game_at(game, setting) for setting in settings_of(("Academy.points=2..3",))]
    assert [column(one, "points") for one in swept] == [["1", "6", "2"], ["1", "6", "3"]]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("Acadmy.points", 1, "Did you mean `Academy`"),
        ("Academy.pints", 1, "Did you mean `points`"),
        ("Academy.points", "lots", "`lots` is not a whole number"),
        ("Academy.cost(green)", 1, "`green` is not a gem"),
    ],
)
def test_a_cell_cannot_be_set_wrongly(name, value, words, tmp_path):
    with pytest.raises(rulespec.UsageError, match=words):
        rulespec.load(write(tmp_path), options={name: value})


def test_watching_and_serving_follow_the_sheet_even_while_it_is_missing(tmp_path):
    path = write(tmp_path, as_xlsx(Heroes=ROWS), "cards.xlsx", RULES.replace("cards.csv", "cards.csv, sheet: Heroes"))
    game = rulespec.load(path, options={"Scout.points": 8})
    (tmp_path / "cards.xlsx").unlink()
    saves, watcher = Saves([path], None), RulesWatcher(str(path), game)
    watcher.reread(game)
    assert "There is no file" in watcher.errors
    assert not saves._has_changed() and not watcher.has_changed()
    (tmp_path / "cards.xlsx").write_bytes(as_xlsx(Heroes=ROWS[:3]))
    assert saves._has_changed() and watcher.has_changed()
    watcher.reread(game)
    assert column(watcher.offer, "points") == ["8", "8", "-3"]


def test_new_copies_the_sheet_and_overwrites_none(tmp_path, monkeypatch, capsys):
    (tmp_path / "games").mkdir()
    write(tmp_path / "games", as_xlsx(), "cards.xlsx")
    monkeypatch.setattr(files, "GAMES", tmp_path / "games")
    monkeypatch.chdir(tmp_path)
    assert run(["new", "game", "my, own", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["sheets"] == ["my, own_cards.xlsx"]
    assert cards(rulespec.load("my, own.yaml")) == CARDS
    (tmp_path / "next_cards.xlsx").write_text("mine")
    assert run(["new", "game", "next"]) != 0
    assert (tmp_path / "next_cards.xlsx").read_text() == "mine"
    assert not (tmp_path / "next.yaml").exists()
