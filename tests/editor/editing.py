"""An editor's questions, put straight to the server's logic. `‸` in a text marks the cursor."""

import textwrap

from rulespec.language.unsaved import identity
from rulespec.lsp import navigation, rename
from rulespec.lsp.buffers import Buffers
from rulespec.lsp.completion import complete
from rulespec.lsp.findings import findings
from rulespec.lsp.hover import hover
from rulespec.lsp.rename_checks import applied
from rulespec.lsp.snapshot import Snapshot

ORCHARD = """\
rulespec: 1
name: Orchard 🍎
players: 2
seats: [Ann, Bob]
options:
  goal: {default: 6, about: "First to {goal} wins."}
kinds:
  season: [spring, autumn]
components:
  card: {from: cards.csv}
state:
  weather: season = spring
  deck: {holds: bag of cards, starts: cards, seen_by: nobody}
  discards: pile of cards
  player.hand: {about: The cards that you hold., holds: bag of cards, seen_by: player}
  player.score: 0..99
define:
  card.worth: card.fruit + (1 if card.ripe is weather else 0)
  player.prospects: sum(c.worth for c in player.hand)
  beats(a, b): a.worth > b.worth
rules:
  turn: |
    draw up to 1 from deck to active.hand
    act()
  act:
    actions:
      harvest:
        pick: card in active.hand
        say: "🍎é {active} takes {card.worth}"
        do: |
          let crop = card.worth
          reward(active, amount = crop)
          move card to discards
          card.effect()
      rest: {when: "not any(c in active.hand where beats(c, first(cards)))", do: weather = autumn}
  reward(who, amount): who.score += amount
  card.effect: {about: What the card does.}
end:
  full: {when: active.score >= goal or deck is empty, winner: most(p.score + p.prospects for p in players)}
variants:
  short:
    options: {goal: 3}
    rules:
      reward(who, amount): who.score += amount + goal
strategies:
  keen:
    prefers:
      - harvest Apple if player.score < goal
      - harvest card with the highest card.worth
look:
  hand: {side: near}
  Apple: {colour: red}
  spring: {colour: green}
  card: {face: {corner: [fruit]}}
examples:
  an apple is worth two:
    options: {goal: 2}
    given: move first(cards within apple) to deck; move cards - apple to discards
    play: [Apple, harvest Apple]
    expect: Ann.score is 2
    ending: full
"""
CARDS = """\
Name,Copies,Fruit,Ripe,Text,Effect
Apple,3,2,autumn,"Gain {fruit}, ""crisp"" 🍏.",
Old Pear,2,1,spring,,"if weather is spring:
  active.score += 1"
Plum,2,3,autumn,,"reward(active.next, 1)"
"""


class Editor:
    """The files are on disk as first given. Whatever is typed later is only in the buffers."""

    def __init__(self, folder, **files):
        self.folder = folder
        self.texts = {}
        for name, text in ({"game_yaml": ORCHARD, "cards_csv": CARDS} | files).items():
            (folder / ".".join(name.rsplit("_", 1))).write_bytes(textwrap.dedent(text).encode())
        self.snapshot = Snapshot(Buffers({}), [str(folder)])

    def path(self, file):
        return identity(self.folder / file)

    def text(self, file="game.yaml"):
        return self.snapshot.buffers.text(self.path(file))

    def hold(self, texts):
        self.snapshot = Snapshot(self.snapshot.buffers.changing(texts), [str(self.folder)])

    def type(self, old, new, file="game.yaml"):
        """Gives the offset of the cursor."""
        assert old in self.text(file), old
        text = self.text(file).replace(old, new, 1)
        self.hold({self.path(file): text.replace("‸", "")})
        return text.find("‸")

    def at(self, marked, file="game.yaml"):
        offset = self.text(file).index(marked.replace("‸", "")) + marked.index("‸")
        return self.snapshot, self.snapshot.game_of(self.path(file)), self.path(file), offset

    def shown(self, extent):
        """As `file:line:word`."""
        text = self.snapshot.buffers.text(extent.path)
        file = extent.path.replace("\\", "/").rpartition("/")[2]
        return f"{file}:{text.count(chr(10), 0, extent.start) + 1}:{text[extent.start : extent.end]}"

    def findings(self, file="game.yaml"):
        game = self.snapshot.game_of(self.path(file))
        return list(findings(game, game.diagnostics))

    def offers(self, old, new, file="game.yaml"):
        earlier = self.snapshot.game_of(self.path(file))
        offset = self.type(old, new, file)
        return [
            offer.label
            for offer in complete(self.snapshot.buffers, earlier.path, self.path(file), offset, earlier).suggestions
        ]

    def hover(self, marked, file="game.yaml"):
        found = hover(*self.at(marked, file))
        return found and found[0]

    def definitions(self, marked, file="game.yaml"):
        return list(map(self.shown, navigation.definitions(*self.at(marked, file))))

    def references(self, marked, file="game.yaml"):
        return list(map(self.shown, navigation.references(*self.at(marked, file), with_declarations=True)))

    def rename(self, marked, new, file="game.yaml"):
        self.hold(applied(rename.rename(*self.at(marked, file), new), self.snapshot))

    def save(self):
        for path, text in self.snapshot.buffers.texts.items():
            with open(path, "wb") as stream:
                stream.write(text.encode())
