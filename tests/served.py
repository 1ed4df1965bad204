"""Runs `rulespec serve` on loopback, and talks to it as a page does."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from websockets.sync.client import connect

ROOT = Path(__file__).parents[1]
PATIENCE = 60


class Server(ExitStack):
    def __init__(self, folder, *arguments, port=0, quiet=False):
        super().__init__()
        command = [sys.executable, "-m", "rulespec", "serve", *map(str, arguments), "--port", str(port)]
        self.process = subprocess.Popen(
            [*command, "--pause", "0", "--json"],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            text=True,
        )
        self.callback(self.kill)
        lines = []
        while not lines or lines[-1] not in ("}\n", ""):
            lines.append(self.process.stdout.readline())
        links = json.loads("".join(lines))
        self.host, self.spectators, self.seats = links["host"], links["spectators"], list(links["seats"].values())
        self.address = self.host.partition("#")[0]
        self.port = int(self.address.rstrip("/").rpartition(":")[2])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def socket(self, **options):
        return self.enter_context(connect(f"ws://127.0.0.1:{self.port}/socket", proxy=None, close_timeout=0, **options))

    def join(self, link):
        return Visitor(self.socket(), link.partition("#")[2])


class Visitor:
    def __init__(self, socket, key):
        self.socket, self.heard, self.page = socket, [], None
        socket.send(json.dumps({"type": "hello", "key": key}))
        self.first = self.listen()

    def listen(self):
        self.heard.append(self.socket.recv(PATIENCE))
        message = json.loads(self.heard[-1])
        if message["type"] == "table":
            self.page = message
        return message

    def until(self, holds):
        while not holds(self.page):
            self.listen()
        return self.page

    def ask(self, type, **details):
        self.socket.send(json.dumps({"type": type, "moment": self.page["moment"], **details}))
        return self.listen()

    def choose(self, pick=lambda options: 0):
        """Picks options until the choice is complete, and gives the reply."""
        menu = self.until(lambda page: page["menu"])["menu"]
        while True:
            path = [*menu["path"], position := pick(menu["options"])]
            if menu["options"][position]["is_final"]:
                return self.ask("choose", path=path)
            reply = self.ask("pick", path=path)
            while reply["type"] != "menu":
                reply = self.listen()
            menu = reply["menu"]
