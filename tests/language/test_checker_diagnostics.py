"""One mistake in a sound file gets one message, with no follow-on errors. Accept new wording with --snapshot-update."""

import pytest

import rulespec
from rulespec.language.messages import checking
from rulespec.language.model import Settings
from rulespec.verify.survey import survey

SOUND = """\
players: 2
options:
  goal: {range: 1..9, default: 5}
kinds:
  mood: [calm, angry]
board:
  cell:
    grid: {column: 3, row: 3}
  lane: {track: 3}
components:
  card:
    rank: [A, K, Q]
    suit: [red, black]
    copies: 2
define:
  rank.worth: {A: 3, otherwise: 1}
  free: c in cells where c.owner is none
  beats(a, b): a.rank.worth > b.rank.worth
state:
  cell.owner: player or none
  deck: bag of cards = cards
  player.hand: {holds: bag of cards, seen_by: player}
  player.score: 0..goal + 3
  player.temper(mood): 0..1
  weather: mood = calm
rules:
  setup: |
    for p in players:
      draw 2 from deck to p.hand
  turn:
    actions:
      play:
        when: weather is calm
        pick: card in active.hand
        do: |
          let gain = card.rank.worth
          active.score += gain
          move card to deck
          claim(active)
      sulk:
        when: can claim(active) and any(beats(c, card(K, red)) for c in active.hand)
        do: active.temper(weather) = 1
  claim(who):
    by: who
    pick: cell in free
    do: cell.owner = who
end:
  rich:
    when: active.score >= goal
    winner: active
invariants:
  scores never fall: all(p.score >= before(p.score) for p in players)
progress: player.score
targets:
  median turns: 5..9
look:
  lane: {layout: 1 . 2 3}
  cell: {colour: green}
"""

# The code, what was right, and what was typed instead.
MISTAKES = [
    ("fixed-count", "let gain = card.rank.worth", "let gain = card.rank.worth + count(red)"),
    (
        "active-together",
        "to p.hand\n",
        "to p.hand\n    together for p in players: vote()\n  vote: {pick: m in moods}\n",
    ),
    ("active-score", "winner: active", "winner: most(sum(active.score for c in p.hand) for p in players)"),
    ("passed-on", "move card to deck", "for p in players: move p.hand to p.next.hand"),
    ("never-taken-out", "move card to deck", "draw up to 1 from deck to active.hand"),
    ("deed-as-question", "move card to deck", 'if active agrees to "Discard it?": move card to deck'),
    ("bad-name", "  weather: mood = calm", "  weather: mood = calm\n  high score: 0..9"),
    ("end-of-set", "move card to deck", "move max(active.hand) to deck"),
    ("name-taken", "  weather: mood = calm", "  weather: mood = calm\n  free: 0..9"),
    ("parameters", "claim(who):", "claim(who, who):"),
    ("parameters", "beats(a, b):", "beats(a b):"),
    ("state-brackets", "player.temper(mood)", "player.temper(mood, suit)"),
    ("unknown-name", "+= gain", "+= gian"),
    ("unknown-name", "active.score >= goal", "score >= goal"),
    ("unknown-name", "pick: cell in free", "pick: cell in cell"),
    ("unknown-name", "c in cells where", "c in sells where"),
    ("unknown-name", "  cell: {colour", "  cel: {colour"),
    ("unknown-name", "card.rank.worth", "2d6"),
    ("unknown-value", "weather is calm", 'weather is "clam"'),
    ("unknown-field", "card.rank.worth", "card.worth"),
    ("unknown-field", "let gain = card.rank.worth", "let gain = active.hand.rank"),
    ("unknown-field", "move card to deck", "move deck.top to deck"),
    ("no-such-field", "  claim(who):", "  burn(p): p.scoer = 0\n  claim(who):"),
    ("unknown-owner", "player.score:", "plaeyr.score:"),
    ("unknown-owner", "temper(mood)", "temper(mod)"),
    ("unknown-function", "card.rank.worth", "len(deck)"),
    ("unknown-rule", "      claim(active)\n", "      clam(active)\n"),
    ("unknown-kind", "pick: cell in free", "pick: cell in empty"),
    ("ambiguous", "  weather: mood = calm", "  weather: mood = calm\n  odd: yes or no = position(red) is 1"),
    ("which-copy", "move card to deck", "move card(K, red) to deck"),
    ("circular", "c in cells where c.owner is none", "c in free where c.owner is none"),
    ("unused", "  weather: mood = calm", "  weather: mood = calm\n  rounds: 0..9"),
    ("type", "when: weather is calm", "when: active.hand"),
    ("type", "when: weather is calm", "when: free and neighbours(a1)"),
    ("type", "+= gain", "+= card"),
    ("type", "move card to deck", "move card to active"),
    ("type", "cell.owner = who", "cell.owner = 1"),
    ("type", "by: who", "by: others"),
    ("type", "weather is calm", "weather is {calm, angry}"),
    ("type", "temper(weather)", "temper(active)"),
    ("never-empty", "weather is calm", "active.next is empty"),
    ("or-value", "weather is calm", "weather is calm or angry"),
    ("range-brackets", "let gain = card.rank.worth", "let gain = random(1..6 - {3})"),
    ("set-of-truths", "weather is calm", "any({c.rank is A for c in deck})"),
    ("wants-binder", "pick: card in active.hand", "pick: active.hand"),
    ("wants-binder", "for p in players:", "for players:"),
    ("arguments", "      claim(active)\n", "      claim()\n"),
    ("arguments", "card(K, red)", "card(K)"),
    ("arguments", "weather is calm", "has_line(free)"),
    ("arguments", "active.temper(weather) =", "active.temper ="),
    ("arguments", "active.score += gain", "active.score(weather) += gain"),
    ("arguments", "card.rank.worth", "count(c.rank is A for c in deck)"),
    ("rule-as-value", "can claim(active)", "claim(active)"),
    ("not-fixed", "0..goal + 3", "0..count(deck)"),
    ("table-subject", "free: c in cells where c.owner is none", "free: {A: a1, otherwise: a2}"),
    ("unchangeable", "active.score += gain", "goal += gain"),
    ("unchangeable", "move card to deck", "deck += card"),
    ("unchangeable", "move card to deck", "active = active.next"),
    ("cannot-pause", "weather is calm", "random(1..6) > 3"),
    ("not-a-pile", "move card to deck", "shuffle deck"),
    ("option-value", "default: 5", "default: 50"),
    ("empty-range", "0..goal + 3", "9..0"),
    ("repeated-value", "[A, K, Q]", "[A, K, K]"),
    ("no-things", "copies: 2", "copies: 0"),
    ("board", "    grid: {column: 3, row: 3}", "    about: Nine squares."),
    ("grid", "{column: 3, row: 3}", "{size: 3}"),
    ("holds", "0..goal + 3", "number or none"),
    ("holds", "0..goal + 3", "0"),
    ("holds", "deck: bag of cards", "deck: stack of cards"),
    ("holds", "weather: mood = calm", "weather: [sun, rain]"),
    ("no-start", "mood = calm", "mood"),
    ("bad-start", "0..goal + 3", "0..goal + 3 = 20"),
    ("two-places", "{holds: bag of cards, seen", "{holds: bag of cards, starts: cards, seen"),
    ("not-components", "cell.owner: player or none", "cell.owner: slot of players"),
    ("target", "5..9", "about 7"),
    ("no-turn", "  turn:", "  trun:"),
    ("ending", "    winner: active\n", ""),
    (
        "recursion",
        "    do: cell.owner = who",
        "    do: |\n      together for p in players: nest(p)\n  nest(p): |\n    nest(p)\n    nest(p)",
    ),
    ("beside-actions", "    actions:", "    when: yes\n    actions:"),
    ("steps-beside-actions", "    actions:", "    do: stop\n    actions:"),
    ("no-actions", "    pick: cell in free\n    do: cell.owner = who", "    actions: {}"),
    ("when-before-pick", "when: weather is calm", "when: card.rank is A"),
    ("can", "can claim(active)", "can setup()"),
    ("can-subsets", "cell in free\n    do: cell.owner = who", "two in 2 of free where has_line(two, 2)"),
    ("misplaced", "move card to deck", "privately among active: active takes a turn"),
    ("misplaced", "move card to deck", "active takes a turn"),
    ("misplaced", "weather is calm", "before(weather) is calm"),
    ("misplaced", "mood = calm", "mood = calm if can claim(player(1)) else angry"),
    ("list-in-text", "move card to deck", 'say "{n for n in 1..3}"'),
    ("layout", "1 . 2 3", "1 . 2 1"),
    ("layout", "1 . 2 3", "1 . 2"),
    ("unknown-name", "1 . 2 3", "1 . 2 4"),
    ("misplaced", "lane: {layout", "card: {layout"),
    ("misplaced", "{track: 3}", "{track: 3, where: yes}"),
    ("no-things", "row: 3}\n", "row: 3}\n    where: row > 3\n"),
    ("type", "weather is calm", "active.hand > 3"),
    ("type", "weather is calm", "first(active.hand) is red"),
    ("type", "winner: active", "winner: max(p.score for p in players)"),
    ("unknown-name", "move card to deck", "player.score += 1"),
    ("unknown-name", "move card to deck", "opponent.score += 1"),
    ("unknown-name", "seen_by: player", "seen_by: owner"),
    ("unknown-key", "winner: active", "loser: active"),
    ("never-empty", "weather is calm", "count(deck) is empty"),
    ("does-nothing", "move card to deck", "pass"),
    ("unclosed-text", "move card to deck", "active's score += 1"),
    ("odd-sign", "move card to deck", "active.score += 10%"),
    ("unexpected", "move card to deck", "active wins"),
    ("unexpected", "move card to deck", "add 1 to active.score"),
    ("unexpected", "move card to deck", "if weather is calm then stop"),
    ("unexpected", "move card to deck", "shuffle active.hand into deck"),
    ("unexpected", "weather is calm", "weather is dead calm"),
    ("unexpected", "winner: active", "winner: highest score"),
    ("unexpected", "cell in free", "a cell from free"),
    ("together", "for p in players:", "together for p in players:"),
    ("special-name", "  setup: |", "  Setup: |"),
    ("special-name", "  setup: |", "  set_up: |"),
    ("special-name", "  setup: |", "  ROUND: |"),
    ("misplaced", "move card to deck", "reveal choices"),
    ("trial", "weather is calm", "weather is calm after 2"),
    ("trial-pauses", "weather is calm", "weather is calm after claim(active)"),
    ("trial-pauses", "weather is calm", "weather is calm after setup()"),
    ("unexpected", "weather is calm", "weather is calm after active.score += 1"),
    ("unchangeable", "move card to deck", "turn_number += 1"),
    (
        "trial-brackets",
        "  claim(who):",
        "  gain: active.score += 1\n  look: |\n    if active.score > 1 and any(deck) after gain(): stop\n  claim(who):",
    ),
    ("trial-recursion", "  claim(who):", "  spin: spin()\n  look: weather = weather after spin()\n  claim(who):"),
    ("trial-circular", "  claim(who):", "  spin: weather = weather after spin()\n  claim(who):"),
    ("repetitions", "+= gain", "+= repetitions(cell.owner, gain)"),
    ("misplaced", "move card to deck", "together for p in players:\n            together for q in p: claim(q)"),
]


def diagnose(text, rules_file):
    path = rules_file(text)
    return survey(path, Settings()).report.diagnostics(), str(path)


def test_the_file_is_sound(rules_file):
    assert diagnose(SOUND, rules_file)[0] == []


def test_a_value_that_is_only_shown_is_held_to_the_limits_too(rules_file):
    deep = "sum(" * 13 + "1" + " for n in 1..player.score)" * 13
    with pytest.raises(rulespec.RulesError, match="12 searches"):
        rulespec.load(rules_file(SOUND.replace("progress: player.score", f"progress: {deep}")))


def test_every_message_has_a_mistake():
    assert {code for code, *_ in MISTAKES} >= set(checking.MESSAGES)


@pytest.mark.parametrize(("code", "right", "wrong"), MISTAKES, ids=[code for code, *_ in MISTAKES])
def test_a_mistake(code, right, wrong, rules_file, snapshot):
    assert right in SOUND
    text = SOUND.replace(right, wrong, 1)
    diagnostics, path = diagnose(text.replace("angry", "red") if code == "ambiguous" else text, rules_file)
    shown = "\n".join(map(str, diagnostics)).replace(path, "game.yaml")
    assert [one.code for one in diagnostics] == [code], shown
    assert shown == snapshot
