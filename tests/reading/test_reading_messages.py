"""Every message of the reader, beside the source that causes it. Accept changes with `pytest --snapshot-update`."""

from pathlib import Path

import pytest
from reading_samples import GAME, reported, saved, with_action

from rulespec.language.messages.reading import MESSAGES

# A case is named by the one code that it must give, and then perhaps by what sets it apart.
IN_AN_ACTION = {
    "tab": "rest:\n\tdo: stop",
    "unprintable": "rest: sto\x07p",
    "unprintable, escaped": 'rest: {label: "\\e[31m"}',
    "colon-in-text": 'rest:\n  do: say "Score: 3"',
    "colon-in-text, in curly quotes": "rest:\n  label: “Score: 3”",
    "colon-in-text, in a list": "rest:\n  pick:\n    - n in 1..3 where n: 2",
    "special-start": "rest:\n  when: {score} == {1}",
    "special-start, a dash": "rest:\n  label: - one",
    "stray-colon": "rest:\n  pick:\n    - n in 1..3:",
    "in-brackets": "rest: {pick: n in {1, 2}}",
    "text-after-bar": "rest:\n  do: | stop",
    "apostrophe": "rest:\n  label: 'it's over'",
    "backslash": 'rest:\n  label: "up\\down"',
    "no-space": "rest:\n  when:score > 1",
    "no-space, beside other keys": "rest:stop",
    "no-space, in braces": "rest: {do:stop}",
    "no-space, a wide colon": "rest：stop",
    "not-indented": "rest: |\nstop",
    "under-a-value": "rest:\n  about: Take a breath.\n    Note: nothing happens.",
    "no-colon": "rest stop",
    "needs-bar": "rest:\n  do:\n    if score > 1:\n      stop",
    "needs-bar, after a plain line": "rest:\n  score += 1\n  if score > 1:\n    stop",
    "needs-bar, with dashes": "rest:\n  do:\n    - score += 1\n    - stop",
    "outline": "rest: stop\n- stop",
    "exclamation": "rest:\n  when: ! score > 1",
    "alias": "rest:\n  label: &x y",
    "hash": 'rest: say "You are #1"',
    "hash, as the whole value": "rest:\n  label: #1 fan",
    "comma": "rest: {about: After a move, draw}",
    "odd-key": "[a, b]: stop",
    "repeated-key": "go: stop",
    "unknown-key": "rest:\n  whn: score > 1",
    "wants-text": "rest:\n  label: [one]",
    "blank": 'rest: say "{}"',
    "decimal": "rest: score += 0.5",
    "odd-sign": "rest:\n  when: score > 1 && score < 5",
    "unclosed-text": 'rest: say "hello',
    "unclosed": "rest: score = max(1, 2",
    "unclosed, in the outline": "rest: {do: stop\nwait: stop",
    "unopened": "rest: score = 1)",
    "brace": 'rest: say "{score"',
    "missing-colon": "rest: |\n  if score > 1\n    stop",
    "unfinished": "rest: score = 1 +",
    "unfinished, no else": "rest: score = 1 if score > 1",
    "unexpected": "rest: |\n  while score > 1:\n    stop",
    "unexpected, a chain": "rest:\n  when: 1 < score < 5",
    "lone-equals": "rest:\n  when: score = 1",
    "indentation": "rest: |\n  stop\n    stop",
    "indentation, of a key": "rest:\n    when: yes\n  do: stop",
    "indentation, beside the key": "rest: score += 1\n  score += 2",
    "empty-block": "rest: |\n  if score > 1:\n  stop",
    "stray-else": "rest: |\n  else:\n    stop",
    "stray-case": "rest: |\n  score > 1:\n    stop",
    "wants-case": "rest: |\n  depending on score:\n    stop",
    "misplaced": "rest: active takes a turn",
    "does-nothing": "rest: score + 1",
}
AT_THE_END = {
    "two-documents": "---\nname: Another",
    "version": "rulespec: 2",
    "wants-keys": "invariants:\n  - score >= 0",
    "wants-list": "kinds:\n  size: small",
    "wants-truth": "    secret: perhaps",
    "wants-range": "options:\n  goal: {range: 9, default: 3}",
    "missing-key": "options:\n  goal: {range: 1..9}",
    "not-allowed": "look:\n  score: {colour: rad}",
    "no-base": "extends: cascade",
    "extends-itself": "extends: game.yaml",
    "nothing-to-remove": "variants:\n  short:\n    end: {wan: remove}",
    "nothing-to-remove, an action": "variants:\n  short:\n    rules: {go: remove}",
    "nothing-to-change": "variants:\n  short:\n    state: {scores: {starts: 1}}",
    "no-such-option": "options: {goal: 3}\nvariants:\n  short:\n    options: {gaol: 2}",
    "past-limit": "about: " + "[" * 21 + "]" * 21,
}
WHOLE_FILES = {
    "encoding": b"\x89PNG\x81",
    "encoding, UTF-16 without its mark": "name: Race".encode("utf-16-le"),
    "rich-text": "{\\rtf1\\ansi players: 2}",
    "not-a-game": "Dear diary",
    "not-a-game, empty": "",
    "no-colon, a title": "My game\n\nplayers: 2",
    "missing-section": "name: Race",
    "players": "players: many",
    "replaces-statements": "extends: cascades\nrules: {turn: {actions: {rest: stop}}}",
    "nothing-to-remove, from the wrong rule": "extends: cascades\nrules: {turn: {actions: {sabotage: remove}}}",
    "nothing-to-change, as printed": "extends: cascades\nend: {all home: count(active.home) >= 2}",
    "nothing-to-change, without its owner": "extends: cascades\nstate: {hand: {seen_by: everyone}}",
}
CASES = (
    {name: (text, with_action(text).replace(" " * 6 + "\t", "\t")) for name, text in IN_AN_ACTION.items()}
    | {name: (text, GAME + text + "\n") for name, text in AT_THE_END.items()}
    | {name: (repr(text), text) for name, text in WHOLE_FILES.items()}
)


@pytest.mark.parametrize("name", CASES)
def test_message(name, tmp_path, monkeypatch, snapshot):
    shown, content = CASES[name]
    monkeypatch.chdir(tmp_path)
    diagnostics = reported(saved(Path(), content))
    assert [diagnostic.code for diagnostic in diagnostics] == [name.partition(",")[0]]
    assert f"{shown.replace(chr(7), '<bell>')}\n\n{diagnostics[0]}" == snapshot


def test_every_message_has_a_case():
    assert set(MESSAGES) == {name.partition(",")[0] for name in CASES}
