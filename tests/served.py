"""Runs `rulespec serve` on loopback, and talks to it as a page does."""

import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from websockets.sync.client import connect

from rulespec.language.model import Settings
from rulespec.web.addresses import address_of
from rulespec.web.hosting import ServeCommand, open_table
from rulespec.web.pages import as_text
from rulespec.web.requests import answer
from rulespec.web.room import Room
from rulespec.web.seating import FIRST_SEAT, HOST, SPECTATORS

ROOT = Path(__file__).parents[1]
PATIENCE = 60


class Server(ExitStack):
    def __init__(self, folder, *arguments, port=0, quiet=False):
        super().__init__()
        command = [sys.executable, "-m", "rulespec", "serve", *map(str, arguments), "--port", str(port)]
        self.process = subprocess.Popen(
            [*command, "--pause", "0", "--json"],
            cwd=folder,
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
        self.port = port or int(self.address.rstrip("/").rpartition(":")[2])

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
        if message["type"] == "people":  # which comes whenever anyone joins or leaves
            return self.listen()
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


class Table(ExitStack):
    """A table in this process and the current folder, with no socket, and no bots running."""

    def __init__(self, name, seats="human", port=1, save=None, seed=None, testing=False, **settings):
        super().__init__()
        self.table = open_table(
            ServeCommand(str(name), Settings(**settings), seats.split(","), seed, testing, save, port)
        )
        self.callback(self.table.close)
        self.printed = list(self.table.opened.notices)
        self.room = Room(self.table, 0, self.printed.append, address_of("127.0.0.1", port, []))
        self.host, self.spectator = self.join(HOST), self.join(SPECTATORS)
        self.seats = [self.join(FIRST_SEAT + seat) for seat in range(self.room.match.game.players)]

    def join(self, position):
        client = self.room.admit(self.room.match.keys[position])
        self.room.clients.add(client)
        return client

    @property
    def labels(self):
        return [move.label for move in self.room.match.moves if move.by >= 0]

    def page(self, client):
        return json.loads(as_text(self.room.page(client)))

    def sent(self, client):
        """The last message of each type that it has not yet read."""
        texts = filter(None, [client.outbox.get_nowait() for _ in range(client.outbox.qsize())])
        return {message["type"]: message for message in map(json.loads, texts)}

    def replies(self, client, type, **details):
        answer(self.room, client, json.dumps({"type": type, "moment": self.page(client)["moment"], **details}))
        return self.sent(client)

    def ask(self, client, type, **details):
        """Gives the words of the refusal, if there is one."""
        return self.replies(client, type, **details).get("refused", {}).get("text")

    def choose(self, seat, label):
        options = self.page(self.seats[seat])["menu"]["options"]
        return self.ask(self.seats[seat], "choose", path=[[option["text"] for option in options].index(label)])

    def play(self, labels):
        for label in labels.split():
            assert self.choose(self.room.match.actor, label) is None

    def edit(self, old, new):
        """Changes the rules file, and gives what the host is then offered."""
        path = Path(self.table.command.rules_file)
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
        self.room.watcher.reread(self.room.match.game)
        host = self.page(self.host)["host"]
        assert not host["errors"]
        return host["offer"]
