"""One seat's screen, as lines of text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from rich.cells import chop_cells
from rich.text import Text

from rulespec.cards.faces import Face
from rulespec.interface.narration import Line, Listener
from rulespec.interface.state import State
from rulespec.table.scene import Area, Board, Piece, Scene
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.why import Refusal
from rulespec.terminal.boards import draw_board
from rulespec.terminal.styling import contents, entry, styled, without_controls
from rulespec.terminal.tiles import key_to
from rulespec_interpreter.graph.nodes import Tone

_MOST_IN_A_LINE = 6


def position(state: State, listener: int | Listener | None, width: int = 80) -> Text:
    """The table alone."""
    return without_controls(
        Text("\n").join(draw_scene(SceneBuilder(state.game).scene_of(state, None, listener), width))
    )


def prompt(scenes: SceneBuilder, state: State) -> Text:
    assert state.actor is not None
    token = scenes.tokens[state.actor]
    line = Text.assemble(styled(token), ": ", state.view(state.actor).prompt or "Your move.")
    line.stylize("bold")
    return line


def draw_scene(scene: Scene, width: int, in_full: bool = False) -> list[Text]:
    lines = []
    for board in scene.boards:
        drawing = draw_board(board, width)
        lines += [*drawing, *_legend(scene, board, drawing, width), Text()]
    areas = [*scene.players, *scene.shared]
    titles = [_title(area, bool(scene.boards)) for area in areas]
    sheets = [heap.title for heap in scene.players[0].heaps if _sheet(scene.players, heap.title, width)]
    for name in sheets:
        lines += [*_sheet(scene.players, name, width), Text()]
    loose = [[one for one in area.heaps if not (area.token and one.parts and one.title in sheets)] for area in areas]
    rows = [
        [entry(heap, in_full or area.is_mine) for heap in heaps if not heap.is_empty]
        for area, heaps in zip(areas, loose, strict=True)
    ]
    if not any(rows[: len(scene.players)]):
        lines += _flowed(Text(), titles[: len(scene.players)], width)
        del areas[: len(scene.players)], titles[: len(scene.players)], rows[: len(scene.players)]
    indent = min(max((title.cell_len for title in titles), default=0) + 2, width // 3)
    for area, title, row in zip(areas, titles, rows, strict=True):
        if row or area.token:
            title.pad_right(max(indent - title.cell_len, 1))
            lines += _flowed(title, row, width)
    return lines


def draw_faces(faces: Iterable[Face], width: int) -> list[Text]:
    """What each card says, beside its name."""
    said = [face for face in dict.fromkeys(faces) if face.summary]
    names = [styled(Piece(face.name, "", "card", face.colour)) for face in said]
    indent = min(max((name.cell_len for name in names), default=0) + 2, width // 3)
    lines = []
    for face, name in zip(said, names, strict=True):
        name.stylize("bold")
        if name.cell_len >= indent:
            lines.append(name)
            name = Text()
        name.pad_right(indent - name.cell_len)
        parts = (part for word in face.summary.split() for part in chop_cells(word, max(width - indent - 1, 2)))
        lines += _flowed(name, [Text(" ".join(parts))], width)
    return lines


def _sheet(players: list[Area], name: str, width: int) -> list[Text]:
    """An entry with many values for each player, as a grid with a column each. Empty if it is short, or too wide."""
    heaps = [
        heap for area in players for heap in area.heaps if heap.title == name and len(heap.parts) > _MOST_IN_A_LINE
    ]
    if len(heaps) != len(players):
        return []
    columns = [[Text.assemble((name, "bold")), *(Text.assemble((part.title, "dim")) for part in heaps[0].parts)]]
    for area, heap in zip(players, heaps, strict=True):
        assert area.token
        columns.append([styled(area.token), *(Text("-") if part.is_empty else contents(part) for part in heap.parts)])
    for number, column in enumerate(columns):
        span = max(words.cell_len for words in column)
        for words in column:
            words.align("right" if number else "left", span)
    lines = [Text("  ").join(row) for row in zip(*columns, strict=True)]
    return lines if lines[0].cell_len <= width else []


def _title(area: Area, with_mark: bool) -> Text:
    title = styled(area.token) if area.token else Text(area.title)
    title.stylize("bold")
    if area.token and with_mark and area.token.mark not in area.title:
        title = styled(area.token, area.token.mark + " ") + title
    remarks = ["you"] * area.is_mine + ["out"] * area.is_out
    return title + f" ({', '.join(remarks)})" if remarks else title


def _legend(scene: Scene, board: Board, drawing: list[Text], width: int) -> list[Text]:
    """Says what the marks on a board stand for, unless they are spelt out or are those of the players."""
    drawn = "\n".join(line.plain for line in drawing)
    heaps = [heap for cell in board.cells for heap in cell.heaps]
    pieces = {piece.mark: piece for heap in heaps for piece in heap.pieces}
    tags = {heap.tag: heap.title for heap in heaps if heap.tag and (heap.value or heap.face_down)}
    players = {area.title for area in scene.players}
    items = [
        styled(piece, mark) + Text.assemble((f" {piece.name}", "dim"))
        for mark, piece in sorted(pieces.items())
        if piece.name not in players and piece.name not in drawn
    ]
    items += [Text.assemble(tag, (f" {title}", "dim")) for tag, title in sorted(tags.items()) if title not in drawn]
    items += key_to(board)
    regions = dict.fromkeys(region for cell in board.cells for region in cell.regions)
    colours = Counter(region.colour for region in regions)
    for region in regions:
        cells = ", ".join(cell.name for cell in board.cells if region in cell.regions)
        items.append(styled(region) + (f": {cells}" if colours[region.colour] > 1 else ""))
    if line := [cell.name for cell in board.cells if cell.wins]:
        items.append(Text(f"The winning line: {', '.join(line)}", "bold"))
    return _flowed(Text(), items, width) if items else []


def draw_refusals(refusals: Iterable[Refusal], width: int) -> list[Text]:
    lines = []
    for refusal in refusals:
        lines.append(Text(refusal.heading, "bold"))
        lines += [line for reason in refusal.reasons for line in indented(reason, width)]
        lines += indented(refusal.about, width, "dim") if refusal.about else []
    return lines


def indented(words: str, width: int, style: str = "") -> list[Text]:
    return _flowed(Text("  "), [Text.assemble((words, style))], width)


def _flowed(head: Text, items: Iterable[Text], width: int) -> list[Text]:
    """Items side by side after a heading. A long one breaks at a space."""
    indent = head.cell_len
    lines = [head]
    for item in items:
        is_first = lines[-1].cell_len == indent
        if not is_first and lines[-1].cell_len + 3 + item.cell_len > width:
            lines.append(Text(" " * indent))
        elif not is_first:
            lines[-1] += "   "
        for word in item.divide(found.end() for found in re.finditer(" ", item.plain)):
            if lines[-1].cell_len > indent and lines[-1].cell_len + word.cell_len > width:
                lines.append(Text(" " * indent))
            lines[-1] += word
    for line in lines:
        line.rstrip()
    return lines


def draw_story(scenes: SceneBuilder, story: Iterable[Line]) -> list[Text]:
    lines = []
    for line in story:
        text = Text(f"── {line.text} ──", "dim") if line.tone is Tone.TURN else Text(f"  {line.text}")
        if line.seat is not None and (start := text.plain.find(name := scenes.tokens[line.seat].name)) >= 0:
            text = text[:start] + styled(scenes.tokens[line.seat]) + text[start + len(name) :]
        lines.append(text)
    return lines
