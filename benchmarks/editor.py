"""Types a line into Cascades and the deck-builder, a key at a time, through a real `rulespec lsp`.

The targets are 150 ms from a keystroke to its diagnostics, and 50 ms to its completions. The server's processor time
is given beside the clock's, as only that means much on a busy machine. It is read from /proc, so this needs Linux.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
BETWEEN_KEYS = 0.1  # seconds, after the diagnostics
TYPED = [
    ("cascades.yaml", "          climb()\n", "          move first(active.hand) to discards"),
    ("deck_builder.yaml", "      move card to place\n", "      purse += card.cost + count(player.hand)"),
    ("deck_builder.csv", "others.draws(1)", "; purse += count(active.hand)"),
]


class Client:
    def __init__(self):
        command = [sys.executable, "-m", "rulespec", "lsp"]
        self.server = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", {"capabilities": {}})

    def close(self):
        self.server.stdin.close()
        self.server.wait()

    def tell(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def wait_for(self, is_wanted):
        while True:
            headers = dict(line.decode().split(": ") for line in iter(self.server.stdout.readline, b"\r\n"))
            if is_wanted(message := json.loads(self.server.stdout.read(int(headers["Content-Length"])))):
                return message

    def ask(self, method, params):
        self.tell(method, params, id=method)
        return self.wait_for(lambda message: message.get("id") == method)["result"]

    def wait_for_diagnostics(self, uri):
        self.wait_for(lambda message: message.get("params", {}).get("uri") == uri)

    def wait_until_idle(self):
        """As between two keys. The server answers once it has tidied up after the last."""
        time.sleep(BETWEEN_KEYS)
        self.ask("textDocument/documentSymbol", {"textDocument": {"uri": "file:///none.csv"}})

    def clocks(self):
        """In milliseconds: the wall's, and that of the server's main thread."""
        return time.perf_counter() * 1e3, int(Path(f"/proc/{self.server.pid}/schedstat").read_text().split()[0]) / 1e6


def keystrokes(client, file, after, line, completes):
    """How long each took, by both clocks."""
    uri = (ROOT / "games" / file).as_uri()
    head, _, tail = (ROOT / "games" / file).read_text(encoding="utf-8").partition(after)
    ending = "\n" * after.endswith("\n")
    opened = {"uri": uri, "languageId": "yaml", "version": 0, "text": head + after + tail}
    client.tell("textDocument/didOpen", {"textDocument": opened})
    client.wait_for_diagnostics(uri)
    for length in range(len(line) - len(line.lstrip()) + 1, len(line) + 1):
        typed = head + after + line[:length]
        document = {"uri": uri, "version": length}
        cursor = {"line": typed.count("\n"), "character": len(typed.rpartition("\n")[2])}
        client.wait_until_idle()
        began = client.clocks()
        changes = [{"text": typed + ending + tail}]
        client.tell("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        if completes:
            client.ask("textDocument/completion", {"textDocument": document, "position": cursor})
            ended = client.clocks()
        client.wait_for_diagnostics(uri)
        yield [end - start for start, end in zip(began, ended if completes else client.clocks(), strict=True)]
    client.tell("textDocument/didClose", {"textDocument": {"uri": uri}})


def main():
    client = Client()
    print(f"{'ms':32}{'clock: median':>14}{'worst':>7}{'processor: median':>20}{'worst':>7}{'target':>8}")
    for file, after, line in TYPED:
        for what, target in (("diagnostics", 150), ("completion", 50)):
            wall, processor = zip(*keystrokes(client, file, after, line, what == "completion"), strict=True)
            by_the_clock = f"{statistics.median(wall):14.0f}{max(wall):7.0f}"
            print(
                f"{file:19}{what:13}{by_the_clock}{statistics.median(processor):20.0f}{max(processor):7.0f}{target:8}"
            )
    client.close()


if __name__ == "__main__":
    main()
