"""Takes an installed rulespec through a designer's main job, in an empty folder, on any system.

`.ci/installed` runs it on Linux and on Windows Python. On a real Windows or Mac, install pytest and rulespec with its
extra `editor`, and give pytest this file.
"""

import http.client
import json
import os
import re
import subprocess
import sys
import urllib.parse
import urllib.request
from pathlib import Path
from xml.etree import ElementTree

import pytest

RULESPEC = [sys.executable, "-m", "rulespec"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems have nothing like it")

TOO_LARGE_TO_LIST = """
players: 2
components: {card: {number: 1..40}}
state: {deck: bag of cards = cards, player.hand: bag of cards}
rules:
  turn:
    actions:
      take: draw 1 from deck to active.hand
      grab: draw 2 from deck to active.hand
end:
  out: {when: count(deck) < 2, winner: active}
invariants:
  no card is lost: count(deck) + sum(count(p.hand) for p in players) is 40
"""

WIPING_A_CONSOLE = """
import ctypes, sys
from rulespec.cli.output import console
from rulespec.terminal.keyboard import Keyboard

def on_screen():
    text, kernel = ctypes.create_unicode_buffer(20_000), ctypes.windll.kernel32
    kernel.ReadConsoleOutputCharacterW(kernel.GetStdHandle(-11), text, len(text) - 1, 0, ctypes.byref(ctypes.c_ulong()))
    return text.value.split()

keyboard = Keyboard(console())
keyboard.say("ace" + "\\n" * 60 + "king")
before = on_screen()
keyboard.clear_screen()
open("seen", "w").write(repr([before, on_screen()]))
"""


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's games"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("RULESPEC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("RULESPEC_TRAINING", "0.05")
    monkeypatch.setenv("RULESPEC_DEBUG", "1")


def rulespec(command, typed="", status=0):
    """Gives what it wrote when redirected to a file."""
    with open("output", "wb") as file:
        done = subprocess.run([*RULESPEC, *command.split()], input=typed.encode(), stdout=file, stderr=subprocess.PIPE)
    printed, complaints = Path("output").read_text(encoding="utf-8"), done.stderr.decode()
    assert done.returncode == status and "Traceback" not in complaints, printed + complaints
    return complaints if status else printed


def saved_labels(file):
    return [move["label"] for move in json.loads(Path(file).read_bytes())["moves"]]


def send(server, **message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def receive(server):
    return json.loads(server.stdout.read(int(http.client.parse_headers(server.stdout)["Content-Length"])))


def test_it_is_not_the_checkout_that_runs():
    place = subprocess.check_output([sys.executable, "-c", "import rulespec; print(ascii(rulespec.__file__))"])
    assert b"site-packages" in place


def test_a_pattern_checks_each_new_game():
    rulespec("new cards mine")
    rulespec("new tiles roads")
    assert rulespec("check --static *.yaml").count("no errors") == 2


def test_check_proves_by_induction():
    Path("large.yaml").write_text(TOO_LARGE_TO_LIST)
    verdicts = json.loads(rulespec("check large.yaml --time 200 --memory 1 --json"))["verdicts"]
    assert {(one["verdict"], one["method"]) for one in verdicts} == {("proved", "induction")}
    assert list(Path(os.environ["RULESPEC_CACHE"]).glob("lemmas/*.json"))


def test_check_finds_a_hole_to_step_through():
    Path("holed.yaml").write_text(TOO_LARGE_TO_LIST.replace("< 2", "< 1").replace("40", "3"))
    rulespec("check holed.yaml --time 200 --save hole.json", status=1)
    assert "which is empty" in rulespec("play hole.json", "end\nquit\n")


def test_solve_finds_the_draw():
    assert "draw" in rulespec("solve tic_tac_toe").lower()


def test_a_killed_match_resumes():
    with subprocess.Popen([*RULESPEC, "play", "tic_tac_toe", "--seats", "human"], **PIPES) as process:
        process.stdin.write(b"b2\na1\na2\n")
        process.stdin.flush()
        for _ in range(2):
            next(line for line in process.stdout if line.startswith(b"O: "))
        process.kill()
    with open("tic_tac_toe.save.json", "ab") as saved:
        saved.write(b'{"moves": [{"by": 2, "la')  # as a crash in the middle of a save leaves it
    assert "X has three in a line" in rulespec("play tic_tac_toe.save.json", "b1\nc2\n")
    assert saved_labels("tic_tac_toe.save.json") == ["b2", "a1", "a2", "b1", "c2"]
    assert sorted(os.listdir()) == ["output", "tic_tac_toe.save.json"]


def test_piped_words_keep_their_accents():
    rulespec("play pig --save pig.json", "name Zoë ♣\nquit\n")
    assert json.loads(Path("pig.json").read_bytes())["playtest"]["names"] == ["Zoë ♣"]


def test_the_learned_bot_beats_random():
    asked = "playtest connect_four --bots learned,random --games 100 --seed 1 --jobs 2"
    report = json.loads(rulespec(f"{asked} --json --html report.html --csv games.csv"))
    assert report["wins_by_bot"][0] > 0.75
    assert "data:image" in Path("report.html").read_text(encoding="utf-8")
    assert len(Path("games.csv").read_text(encoding="utf-8").splitlines()) == 101


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("games", "hearts"),
        ("schema", '"players"'),
        ("compare pig kalah --bots random --games 20", "20 bot games a side"),
        ("sweep pig --vary goal=10..11 --bots random --games 20 --results sweep.json", "goal"),
        ("tournament deck_builder --bots money,random --games 10", "money"),
    ],
)
def test_another_command_runs(command, expected):
    assert expected in rulespec(command)


def test_a_large_state_runs_natively():
    """Its stack frames take several pages, which Windows wants touched one by one."""
    report = json.loads(rulespec("playtest chess --bots random --games 20 --seed 1 --json"))
    assert (report["games"], report["unfinished"]) == (20, 0)


def test_a_redirected_rulebook_and_chart_are_whole():
    assert "2♣" in rulespec("rulebook hearts")
    Path("signs.yaml").write_text(TOO_LARGE_TO_LIST.replace("take", "pêche♣"), encoding="utf-8")
    rulespec("graph signs.yaml --format svg")
    assert "pêche♣" in "".join(ElementTree.parse("output").getroot().itertext())


def test_print_makes_a_kit():
    rulespec("new cards mine")
    rulespec("print mine.yaml --pdf kit.pdf --tabletop table")
    assert len(re.findall(rb"/Type\s*/Page\b", Path("kit.pdf").read_bytes())) >= 5  # a cover, 24 cards, the rules
    assert list(Path("table").rglob("*.png"))


def test_serve_answers():
    with subprocess.Popen([*RULESPEC, "serve", "pig", "--seats", "human", "--port", "0", "--json"], **PIPES) as process:
        try:
            link = next(line for line in process.stdout if b'"host"' in line).split(b'"')[3].decode()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            page = direct.open(link).read().decode()
            script = direct.open(urllib.parse.urljoin(link, re.search(r'src="(\S+\.js)', page)[1]))
            assert script.headers.get_content_type() == "text/javascript"
        finally:
            process.kill()


def test_the_language_server_finds_the_sheet_and_a_mistake():
    rulespec("new cards mine")
    uri = re.sub("(?<=^file:///)(.):", lambda drive: f"{drive[1].lower()}%3A", Path("mine.yaml").resolve().as_uri())
    text = Path("mine.yaml").read_text(encoding="utf-8").replace("card.points", "card.pionts")
    document = {"uri": uri, "languageId": "yaml", "version": 1, "text": text}  # as Visual Studio Code spells it
    with subprocess.Popen([*RULESPEC, "lsp"], **PIPES) as server:
        try:
            send(server, id=1, method="initialize", params={"capabilities": {}})
            receive(server)
            send(server, method="textDocument/didOpen", params={"textDocument": document})
            told = receive(server)
            while not told.get("params", {}).get("diagnostics"):
                told = receive(server)
        finally:
            server.kill()
    assert told["params"]["uri"] == uri
    assert "`points`" in told["params"]["diagnostics"][0]["message"]


def test_losing_the_reader_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*RULESPEC, "rulebook", "hearts"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (130, b"")


@only_on_windows
def test_a_file_that_stays_open_is_kept_and_named():
    Path("pig.html").write_text("earlier")
    with open("pig.html") as earlier:
        assert "open in another program" in rulespec("rulebook pig --html pig.html", status=2)
        assert earlier.read() == "earlier"


@only_on_windows
def test_the_classic_console_is_wiped():
    subprocess.run([sys.executable, "-c", WIPING_A_CONSOLE], creationflags=subprocess.CREATE_NO_WINDOW, check=True)
    assert Path("seen").read_text() == "[['ace', 'king'], []]"
