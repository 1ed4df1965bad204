"""A match played at one keyboard."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress

from rich.text import Text

from rulespec.cards.faces import Face
from rulespec.errors import RulesError, UsageError
from rulespec.interface.state import Choice
from rulespec.language.report import did_you_mean
from rulespec.rulebook.effects import Effects
from rulespec.table.feedback import with_note
from rulespec.table.journal import AIDS, Journal, Stopwatch
from rulespec.table.match import MOST_UNATTENDED, UNATTENDED, Match
from rulespec.table.match_scene import match_scene
from rulespec.table.menu import Menu
from rulespec.table.save_files import SaveFile
from rulespec.table.saves import label_of
from rulespec.table.scene_builder import SceneBuilder
from rulespec.table.seats import HUMAN
from rulespec.table.undo import without_last
from rulespec.table.wording import outcome
from rulespec.terminal import lookups
from rulespec.terminal.closing import ask_closing_questions
from rulespec.terminal.keyboard import Keyboard
from rulespec.terminal.numbered_menu import NumberedMenu
from rulespec.terminal.saving import Saver
from rulespec.terminal.screen import draw_faces, draw_scene, draw_story, prompt

_HELP = """\
Type the number of a choice, or its words. A few words are enough if only one choice has them.
  rules      the rules of this game
  why        why an action is not on offer; also `why b2` for a cell, card or piece
  hint       what a bot would do
  look       the table again, with every heap, card and tile in full; also `look NAME` for one
  story      all that has happened
  list       every choice, where there are many
  back       start this decision again
  undo       take back your last move
  name       give your name: `name Ann`
  note       tell the designer something about the last move: `note this was confusing`
  save       save the match; also `save FILE`
  quit       save and leave"""
_TAKING_WORDS = ("why", "save", "look", "name", "note")
_HIDING_THE_MENU = ("back", "look", "rules", "story")  # which is put again after them
_MOST_RETOLD = 40
_MOST_NEW_FACES = 30


class Quit(Exception):
    """The player has asked to leave."""


class KeyboardMatch:
    def __init__(self, match: Match, file: SaveFile | None, keyboard: Keyboard) -> None:
        self.match = match
        self.keyboard = keyboard
        self.scenes = SceneBuilder(match.game)
        self._effects = Effects(match.game)
        self.saver = Saver(file, keyboard)
        self._is_shared = len(match.humans) > 1 and match.game.rules.graph.has_secrets
        # Whose secrets may be on the screen. With several people, nobody's until the keyboard has been handed over.
        self._viewer = match.humans[0] if len(match.humans) == 1 else None
        self._told: dict[int | None, int] = {}
        self._faces_told: dict[int | None, set[Face]] = {}
        self._are_bots_ready = False
        self._stopwatch = Stopwatch()

    def run(self) -> None:
        """Plays to the end. However it stops, the match is saved."""
        try:
            with suppress(Quit, EOFError):
                self._play()
                return
            self._leave()
        except RulesError as error:
            self._leave()
            raise RulesError(self.match.as_told(error.diagnostics)) from None
        except BaseException:
            # A closed window ends the input and also sends a signal, which may come while the match is being saved.
            self._leave()
            raise

    def _play(self) -> None:
        attended = len(self.match.moves)
        while True:
            self.match.settle()
            match = self.match
            seat = self.match.actor
            if seat is None:
                break
            if self._is_shared and any(match.state.view(other).actor is None for other in match.humans):
                self._go_round(seat)
                attended = len(self.match.moves)
            elif match.seats[seat] == HUMAN:
                self._hand_to(seat)
                self._decide(seat)
                attended = len(self.match.moves)
            elif len(match.moves) - attended >= MOST_UNATTENDED:
                self.keyboard.say(UNATTENDED)
                raise Quit
            else:
                self._let_bot_move(seat)
        self.saver.keep_up(match)
        self._hand_to(None)
        self._tell()
        self._draw()
        if match.problems:
            raise RulesError(match.problems)
        self.keyboard.say(outcome(match.state), "bold")
        if match.humans and not self.saver.file:
            self.saver.write(self.match)
        for journal in ask_closing_questions(match, self.keyboard):
            match.journal = journal
            self.saver.write(self.match)
        if self.saver.file:
            self.keyboard.say_unbroken(f"To step through it: {self.saver.command()}")

    def _let_bot_move(self, seat: int) -> None:
        self.saver.keep_up_with_bots(self.match)
        if not self._is_shared:
            self._tell()
        self.match.play(self._think(self.match.seats[seat]))
        if self.match.journal.id:
            self.match.journal = self._stopwatch.after_a_move(self.match.journal)

    def _think(self, bot: str = "") -> Choice:
        if not self.match.humans or not self.keyboard.console.is_terminal:
            return self.match.advice(bot)
        with self.keyboard.console.status("Thinking…"):
            return self.match.advice(bot)

    def _hand_to(self, seat: int | None) -> None:
        """Lets the last person read what came of their move, and then hides it from the next."""
        if not self._is_shared or seat == self._viewer:
            return
        if self._viewer is not None:
            if self._tell():
                self._wait("Press Enter to hide the screen.")
            self.keyboard.clear_screen()
        self._viewer = None
        if seat is not None:
            self._wait(f"Pass the keyboard to {self.match.game.seats[seat]}, who presses Enter.")
        self._viewer = seat

    def _wait(self, words: str) -> None:
        self.saver.keep_up(self.match)
        self.keyboard.say(words, "bold")
        if self.keyboard.ask().casefold() in ("quit", "exit"):
            raise Quit

    def _go_round(self, decider: int) -> None:
        """Who decides is a secret, so the keyboard goes to everyone."""
        if decider not in self.match.humans:
            self._let_bot_move(decider)
        for seat in self.match.humans:
            self._hand_to(seat)
            if seat == decider and self._decide(seat):
                self.match.settle()
            elif seat != decider:
                self._tell()
                self._wait("There is nothing for you to decide. Press Enter, and say nothing.")

    def _tell(self) -> bool:
        heard = self.match.heard(self._viewer)
        told = self._told.get(self._viewer)
        news = self.match.story(self._viewer)[-_MOST_RETOLD:] if told is None else heard[told:]
        self._told[self._viewer] = len(heard)
        self.keyboard.show(draw_story(self.scenes, news))
        return bool(news)

    def _draw(self, in_full: bool = False) -> None:
        scene = match_scene(self.scenes, self.match, self._viewer)
        told = self._faces_told.setdefault(self._viewer, set())
        faces = list(dict.fromkeys(piece.card for piece in scene.pieces() if piece.card))
        new = faces if in_full else [face for face in faces if face not in told][:_MOST_NEW_FACES]
        told.update(new)
        if new:
            self.keyboard.show([Text(), *draw_faces(map(self._effects.on, new), self.keyboard.width)])
        if in_full and (tiles := lookups.draw_tiles(scene.pieces(), self.keyboard.width)):
            self.keyboard.show([Text(), *tiles])
        self.keyboard.show([Text(), *draw_scene(scene, self.keyboard.width, in_full), Text()])

    def _look(self, name: str) -> None:
        pieces = lookups.every_drawn_piece(self.match.game) if name else []
        if pieces:
            self.keyboard.show(lookups.pieces_called(name, pieces, self._effects, self.keyboard.width))
        else:
            self._draw(in_full=True)

    def _decide(self, seat: int) -> bool:
        """False if a move was taken back instead."""
        match = self.match
        self.saver.keep_up(match)
        self._tell()
        self._draw()
        step = first = NumberedMenu(Menu.of(match.state))
        self._put(step)
        self._stopwatch.start(seat)
        while self.match is match:
            typed = self._ask()
            word, _, rest = typed.partition(" ")
            word = word.casefold()
            commands = self._commands(seat, step, rest.strip())
            if word in commands and _is_meant_as_a_command(word, typed, step):
                self._obey(word, commands[word], seat)
                if word == "back":
                    step = first
                if word in _HIDING_THE_MENU:
                    self._put(step)
            elif (menu := step.answer(typed) or first.afresh(typed)) is None:
                self._complain(typed, [*(option.text for option in step.options.values()), *commands])
            elif menu.choice:
                self._play_for(seat, menu.choice)
                return True
            else:
                step = NumberedMenu(menu)
                self.keyboard.show(step.lines(self.keyboard.width))
        return False

    def _put(self, step: NumberedMenu) -> None:
        self.keyboard.show([prompt(self.scenes, self.match.state), *step.lines(self.keyboard.width)])

    def _obey(self, word: str, command: Callable[[], object], seat: int) -> None:
        if word in AIDS:
            self._stopwatch.note_asking(seat, word)
        try:
            command()
        except UsageError as error:
            self.keyboard.say(str(error), "yellow")

    def _complain(self, typed: str, known: list[str]) -> None:
        start = f"{lookups.echo(typed)} is not one of the choices. " if typed else ""
        advice = did_you_mean(typed, known) or "Type a number from the list, `why`, or `help`."
        self.keyboard.mistake(start + advice)

    def _play_for(self, seat: int, choice: Choice) -> None:
        match = self.match
        self.keyboard.understood()
        if match.game.rules.tree.memory:
            self.keyboard.clear_screen()
        match.play(choice, deliberation=self._stopwatch.deliberation(seat))
        match.journal = self._stopwatch.after_a_move(match.journal)
        self._stopwatch.reset(seat)
        self.saver.keep_up(match)

    def _ask(self) -> str:
        """While a person reads the first prompt, the bots get ready."""
        if self._are_bots_ready or not self.keyboard.is_person:
            return self.keyboard.ask()
        self._are_bots_ready = True
        warming = threading.Thread(target=self.match.prepare_bots, daemon=True)
        warming.start()
        typed = self.keyboard.ask()
        warming.join()
        return typed

    def _commands(self, seat: int, step: NumberedMenu, rest: str) -> dict[str, Callable[[], object]]:
        keyboard = self.keyboard
        return {
            "help": lambda: keyboard.say(_HELP),
            "?": lambda: keyboard.say(_HELP),
            "rules": lambda: keyboard.show(lookups.rules(self.match.game)),
            "why": lambda: keyboard.show(lookups.why(step.asked_about, rest, keyboard.width)),
            "hint": lambda: keyboard.say(f"A bot would choose: {label_of(self._think())}"),
            "look": lambda: self._look(rest),
            "story": lambda: keyboard.show(draw_story(self.scenes, self.match.story(self._viewer))),
            "list": lambda: keyboard.show(step.lines(keyboard.width, in_full=True)),
            "back": lambda: None,
            "undo": self._undo,
            "name": lambda: self._name(seat, rest),
            "note": lambda: self._note(seat, rest),
            "save": lambda: self.saver.save_as(self.match, rest),
            "quit": _quit,
            "exit": _quit,
        }

    def _name(self, seat: int, name: str) -> None:
        if not name:
            raise UsageError("Type your name after it: `name Ann`.")
        self._keep(self.match.journal.with_name(seat, name), "Your name is kept with the match.")

    def _note(self, seat: int, text: str) -> None:
        last = next(reversed(self.match.known_moves(seat)), None)
        self._keep(with_note(self.match, seat, text, last), "The note is kept with the match, for its designer.")

    def _keep(self, journal: Journal, words: str) -> None:
        self.match.journal = journal
        self.saver.keep_up(self.match)
        self.keyboard.say(words)

    def _undo(self) -> None:
        self.match = without_last(self.match, self.match.humans)
        self._told = {reader: min(told, len(self.match.heard(reader))) for reader, told in self._told.items()}
        self.keyboard.say("The last move has been taken back.", "bold")

    def _leave(self) -> None:
        if not self.match.moves and not self.match.journal.notes and not self.saver.file:
            return
        is_kept = False
        while not is_kept:
            with suppress(KeyboardInterrupt):
                self.saver.write(self.match)
                is_kept = True
        if self._is_shared and self._viewer is not None:
            self.keyboard.clear_screen()
        verb = "step through it" if self.match.actor is None else "resume"
        option = " --replay" if self.match.problems and not self.match.tells_faults else ""
        self.keyboard.say_unbroken(f"\nThe match is saved. To {verb}: {self.saver.command()}{option}")


def _is_meant_as_a_command(word: str, typed: str, step: NumberedMenu) -> bool:
    """A choice of the same name comes first."""
    if " " not in typed:
        return step.exact(typed) is None
    choice = step.answer(typed) if word in ("name", "note") else step.exact(typed)
    return word in _TAKING_WORDS and choice is None


def _quit() -> None:
    raise Quit
