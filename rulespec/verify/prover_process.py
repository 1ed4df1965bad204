"""Proves by induction in a process of its own. The solver cannot be interrupted, but a process can be ended."""

from __future__ import annotations

import gc
import multiprocessing
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING

from rulespec.child_process import exit_with_the_parent
from rulespec.interface.game import Game
from rulespec.verify import kept_lemmas
from rulespec.verify.readings import machine_with_readings

if TYPE_CHECKING:
    from rulespec_interpreter.induction.proof import Proof

_POLL_SECONDS = 0.05
_DEEPEST_RECURSION = 20_000
_MOST_GARBAGE = 1_000_000  # objects; collecting takes as long as a small proof
_STACK_BYTES = 255 << 20  # Windows refuses 256 MB


class ProverProcess:
    """Takes one game at a time. Its process starts when it is first needed, and again after `close`."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, Connection] | None = None

    def proofs(self, game: Game, is_wanted: Callable[[], bool]) -> Iterator[Proof]:
        """Ever better ones, for as long as they are wanted. If the process dies, there are no more."""
        pipe = self._pipe()
        with suppress(EOFError, OSError):
            pipe.send((pickle.dumps(game), kept_lemmas.recall(game)))
            while is_wanted():
                if pipe.poll(_POLL_SECONDS):
                    if (proof := pipe.recv()) is None:
                        return
                    if proof.is_checked:
                        kept_lemmas.keep(game, proof.lemmas)
                    yield proof
        self.close()

    def _pipe(self) -> Connection:
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_start, args=(theirs,), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        return self._running[1]

    def close(self) -> None:
        running = self._running
        self._running = None
        if running:
            running[0].kill()
            running[0].join()


def _start(pipe: Connection) -> None:
    """Ctrl-C is the parent's business, and a parent that was killed leaves no prover behind."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(_DEEPEST_RECURSION)
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_serve, args=(pipe,), daemon=True).start()
    exit_with_the_parent()


def _serve(pipe: Connection) -> None:
    from rulespec_interpreter.induction.proof import prove

    gc.disable()  # a proof makes many objects, and needs them until it ends
    gc.freeze()
    with pipe, suppress(EOFError, OSError):
        while True:
            game, kept = pipe.recv()
            for proof in prove(machine_with_readings(pickle.loads(game)), kept):
                pipe.send(proof)
            pipe.send(None)
            if gc.get_count()[0] > _MOST_GARBAGE:
                gc.collect()
