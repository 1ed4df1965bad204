"""A file as people type and save it means what they meant, and its errors point at the right place."""

import unicodedata

import pytest
import yaml
from reading_samples import GAME, labels, reported, saved, with_action

import rulespec
from rulespec.language import outline
from rulespec.language.decoding import decoded
from rulespec.language.files import bundled_games


def test_keys_that_yaml_would_turn_into_truths_and_numbers_stay_as_typed(tmp_path):
    names = ["no", "on", "null", "010", "1:6", "+3", "1e3"]
    game = rulespec.load(saved(tmp_path, with_action("\n".join(f"{name}: stop" for name in names))))
    assert labels(game) == ["go", *names]


@pytest.mark.parametrize(
    ("action", "score"),
    [
        ("rest: score = 010", 10),
        ("rest: score = +3", 3),
        ("rest: score = 5 − 1 – 1", 3),
        ("rest:\tscore\t= 3", 3),
        ("rest:\u00a0score\u00a0=\u00a03", 3),
        ("re\u200bst: score = 3", 3),
        ("rest: score = 3 #why not", 3),
        ("rest:\n  do:\n    score = 2\n    score += 1", 3),
        ("rest:\n  do: >\n    score = 2\n    score += 1", 3),
        ('rest: |\n  say "Score: #1"\n  score = 3', 3),
        ("rest: |\n  say “Don’t”\n  score = 3", 3),
    ],
)
def test_code_means_what_it_looks_like(tmp_path, action, score):
    assert rulespec.load(saved(tmp_path, with_action(action))).start().after("rest").view(0)["score"] == score


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("take: {pick: [n in 1..max(1, 2)]}", ["take 1", "take 2"]),
        ("take:\n  pick: n in 1..2\n  label: {n}", ["1", "2"]),
        ("take:\n  pick: n in 1..2\n  label: “{n} up”", ["1 up", "2 up"]),
        ("take:\n  pick:\n    – n in 1..1\n    • m in 2..2", ["take 1, 2"]),
    ],
)
def test_picks_and_labels_mean_what_they_look_like(tmp_path, action, expected):
    assert labels(rulespec.load(saved(tmp_path, with_action(action))))[1:] == expected


def test_sentences_that_differ_only_in_brackets_are_different_names(tmp_path):
    text = GAME + "invariants:\n  range (low): score >= 0\n  range (high): score < 99\n"
    assert len(rulespec.load(saved(tmp_path, text)).rules.graph.invariants) == 2


SAVINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "UTF-16 from PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big end first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "in a Markdown fence": lambda text: f"```yaml\n{text.partition(chr(10))[2]}```\n",
    "no final newline": str.rstrip,
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "document markers": lambda text: f"---\n{text.partition(chr(10))[2]}...\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_saved_another_way_gives_the_same_game_and_the_same_errors(tmp_path, saving):
    text = bundled_games()["we_must_succeed"].read_text(encoding="utf-8").replace("height", "höhe")
    clean = rulespec.load(saved(tmp_path, text, "clean.yaml"))
    other = rulespec.load(saved(tmp_path, SAVINGS[saving](text)))
    assert (other.about, other.machine.start()) == (clean.about, clean.machine.start())
    assert [passage.about for passage in other.rules.passages] == [passage.about for passage in clean.rules.passages]
    wrong = text.replace("rescuer.höhe", "rescuer.höh")
    one, two = (reported(saved(tmp_path, content)) for content in (wrong, SAVINGS[saving](wrong)))
    assert [(d.line, d.column, d.message) for d in two] == [(d.line, d.column, d.message) for d in one] != []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë", "Café – first", "€", "£5", "Señor Größe", "Ægir’s ½", "# coding: latin-1 é"])
def test_a_short_western_text_is_never_taken_for_another_encoding(tmp_path, name, encoding):
    assert decoded(name.encode(encoding)) == name
    assert rulespec.load(saved(tmp_path, f"name: '{name}'\n{GAME}".encode(encoding))).name == name


@pytest.mark.parametrize("name", ["puntuación", "счёт", "得点", "अंक", "نقاط", "คะแนน"])
def test_names_can_be_in_any_script(tmp_path, name):
    game = rulespec.load(saved(tmp_path, GAME.replace("score", name), f"{name}.yaml"))
    assert game.start().after("go").view(0)[name] == 1


@pytest.mark.parametrize("loader", [outline.LOADER, yaml.BaseLoader])
@pytest.mark.parametrize(
    "action",
    [
        "rest: score = oops",
        "rest: {label: 🎲日本é, do: score = oops}",
        'rest: say "🎲日本é {oops}"',
        "rest:\n  when: score > 1 and\n    oops",
        "rest: |\n  # 🎲\n  if score > 1:\n\n    score = oops",
        "rest: |2-  # a note\n  score = oops",
        "rest:\n  about: >\n    🎲 one\n\n    two {oops}",
        "rest:\n  label: 'it''s ''o'' {oops}'",
        'rest:\n  label: "\\"o\\" \\x6f \\u00e9 \\U0001F3B2 {oops}"',
        'rest:\n  label: "one  \n    two \\\n    three\n\n    {oops}"',
        "rest:\n  pick: [n in 1..max(1, oops)]",
        "rest:\n  label: {oops}",
    ],
)
def test_an_error_points_at_its_word_inside_every_kind_of_value(tmp_path, monkeypatch, loader, action):
    monkeypatch.setattr(outline, "LOADER", loader)
    text = "name: 🎲 日本語 é\n" + with_action(action)
    (found,) = reported(saved(tmp_path, text))
    assert text.split("\n")[found.line - 1][found.column - 1 :][: found.length] == "oops"


def test_mistakes_of_every_stage_are_reported_at_once(tmp_path):
    actions = 'a: say "Score: 3"\nb: {whn: yes}\nc: score +\nd: |\n  scor = 1\n  score = yes\ngo: stop'
    assert [found.line for found in reported(saved(tmp_path, with_action(actions)))] == [10, 11, 12, 14, 15, 16]
