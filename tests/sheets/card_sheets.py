"""A small game with a sheet, and ways to save that sheet."""

import csv
import io

import rulespec
from rulespec.language.naming import name_value

RULES = """\
players: 2
kinds:
  gem: [red, blue]
components:
  card: {from: cards.csv}
define:
  card.worth: card.points + card.cost(red) + (1 if card.rare and card.side is north else 0)
state:
  deck: bag of cards = cards
  player.won: bag of cards
rules:
  turn:
    pick: c in deck
    do: |
      move c to active.won
      if beast in c.tags: say "{c.text}"
end:
  over: {when: deck is empty, winner: most(sum(c.worth for c in p.won) for p in players)}
"""
ROWS = [
    ["name", "copies", "points", "cost", "rare", "side", "tags", "text", "notes"],
    ["Scout", 2, 1, "2 red, 1 blue", True, "north", "beast, spy", 'Look, "quietly".', "dull?"],
    ["Café Owl", 1, -3, "", False, "south", "beast", "Hoot; twice.", 3.5],
    ["Academy", 1, 4, "1 blue", False, "north", "", "", ""],
]
SCOUT = ("Scout", "1", "2 red, 1 blue", "yes", "north", "beast and spy", 'Look, "quietly".')
CARDS = [
    SCOUT,
    SCOUT,
    ("Café Owl", "-3", "nothing", "no", "south", "beast", "Hoot; twice."),
    ("Academy", "4", "1 blue", "no", "north", "nothing", ""),
]


def as_csv(rows=ROWS, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(merged=(), **sheets):
    import openpyxl

    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in (sheets or {"Sheet1": ROWS}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(data)
    return data.getvalue()


def as_ods(merged=(), **sheets):
    import odfdo

    book, data = odfdo.Document("spreadsheet"), io.BytesIO()
    book.body.clear()
    for title, rows in (sheets or {"Sheet1": ROWS}).items():
        table = odfdo.Table(title)
        table.set_values(rows)
        for cells in merged:
            table.set_span(cells)
        book.body.append(table)
    book.save(data)
    return data.getvalue()


def write(folder, data=None, name="cards.csv", rules=RULES):
    data = as_csv() if data is None else data
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    (folder / "game.yaml").write_text(rules.replace("cards.csv", name), encoding="utf-8")
    return folder / "game.yaml"


def column(game, name=None):
    """Of each card, an attribute in words, or its label."""
    kind = next(kind for kind in game.rules.graph.kinds if kind.name == "card")
    return (
        [name_value(kind.attributes[name].type, one) for one in kind.attributes[name].values] if name else [*kind.names]
    )


def cards(game):
    return list(zip(column(game), *(column(game, name) for name in ROWS[0][2:8]), strict=True))


def problems(path, **settings):
    try:
        rulespec.load(path, **settings)
    except rulespec.RulesError as error:
        return error.diagnostics
    return []


def codes(path):
    return [one.code for one in problems(path)]
